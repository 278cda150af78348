#pragma once

#include <wits/world/impl/world.hpp>
