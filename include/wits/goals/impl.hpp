#pragma once

#include <wits/goals/impl/brain_registry.hpp>
#include <wits/goals/impl/brain_reloading.hpp>
#include <wits/goals/impl/composite_goal.hpp>
#include <wits/goals/impl/think.hpp>
