#pragma once

#include <wits/replay/describe.hpp>
