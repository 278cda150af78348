#pragma once

#include <wits/routines/routine_agent.hpp>
#include <wits/routines/schedule.hpp>
#include <wits/routines/selection.hpp>
