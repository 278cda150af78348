#pragma once

#include <wits/fsm/state_chart.hpp>
#include <wits/fsm/state_machine.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/fsm/impl.hpp>
#endif
