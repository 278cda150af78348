#pragma once

#include <wits/actions.hpp>
#include <wits/kits/creatures/animation.hpp>
#include <wits/kits/creatures/creature_system.hpp>
#include <wits/kits/creatures/presets.hpp>
#include <wits/kits/creatures/species.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/kits/creatures/impl.hpp>
#endif
