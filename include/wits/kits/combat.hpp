#pragma once

#include <wits/characters.hpp>
#include <wits/kits/combat/boss_tactical_agent.hpp>
#include <wits/kits/combat/combat_chart.hpp>
#include <wits/kits/combat/combat_system.hpp>
#include <wits/kits/combat/presets.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/kits/combat/impl.hpp>
#endif
