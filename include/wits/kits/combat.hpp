#pragma once

#include <wits/kits/combat/combat_chart.hpp>
#include <wits/kits/combat/combat_system.hpp>
