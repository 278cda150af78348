#pragma once

// Every module but the adapters.
#include <wits/actions.hpp>
#include <wits/brains.hpp>
#include <wits/characters.hpp>
#include <wits/commands.hpp>
#include <wits/core.hpp>
#include <wits/crowd.hpp>
#include <wits/encounters.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/goap.hpp>
#include <wits/governors.hpp>
#include <wits/grid.hpp>
#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/nav.hpp>
#include <wits/perception.hpp>
#include <wits/replay.hpp>
#include <wits/routines.hpp>
#include <wits/scenario.hpp>
#include <wits/steering.hpp>
#include <wits/tactics.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>
#include <wits/world.hpp>
