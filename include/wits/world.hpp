#pragma once

#include <wits/world/world.hpp>
