#pragma once

#include <wits/fsm/state_chart.hpp>
#include <wits/fsm/state_machine.hpp>
