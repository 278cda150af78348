#pragma once

#include <wits/brains/brain_library.hpp>
#include <wits/brains/nested.hpp>
