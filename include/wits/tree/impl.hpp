#pragma once

#include <wits/tree/impl/build.hpp>
#include <wits/tree/impl/run.hpp>
#include <wits/tree/impl/save.hpp>
