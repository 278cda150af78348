#pragma once

#include <wits/goals/brain_registry.hpp>
#include <wits/goals/composite_goal.hpp>
#include <wits/goals/think.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/goals/impl.hpp>
#endif
