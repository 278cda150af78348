#pragma once

#include <wits/world/world.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/world/impl.hpp>
#endif
