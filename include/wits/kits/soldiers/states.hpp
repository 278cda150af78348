#pragma once

// The kit's states, for a game that builds a chart of its own from them.
#include <wits/kits/soldiers/states/calm.hpp>
#include <wits/kits/soldiers/states/cover.hpp>
#include <wits/kits/soldiers/states/fighting.hpp>
#include <wits/kits/soldiers/states/flight.hpp>
#include <wits/kits/soldiers/states/monster.hpp>
#include <wits/kits/soldiers/states/wary.hpp>
