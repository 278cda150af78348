#pragma once

#include <wits/goap/explanation.hpp>
#include <wits/goap/plan_task.hpp>
#include <wits/goap/planner.hpp>
#include <wits/goap/problem.hpp>
#include <wits/goap/pursue.hpp>
#include <wits/goap/search.hpp>
