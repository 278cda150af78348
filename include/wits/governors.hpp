#pragma once

#include <wits/governors/class_governor.hpp>
#include <wits/governors/classes.hpp>
#include <wits/governors/decision.hpp>
#include <wits/governors/observation.hpp>
#include <wits/governors/options.hpp>
#include <wits/governors/playthrough.hpp>
#include <wits/governors/policy.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/governors/impl.hpp>
#endif
