#pragma once

#include <wits/fsm/impl/state_chart.hpp>
#include <wits/fsm/impl/state_machine.hpp>
