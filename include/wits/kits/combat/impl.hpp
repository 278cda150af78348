#pragma once

#include <wits/actions.hpp>
#include <wits/characters.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/kits/combat/impl/boss_brain.hpp>
#include <wits/kits/combat/impl/combat_system.hpp>
#include <wits/kits/combat/impl/evaluators.hpp>
#include <wits/kits/combat/impl/tactical_agents.hpp>
#include <wits/perception.hpp>
