#pragma once

#include <wits/utility/drives.hpp>
#include <wits/utility/learned_policy.hpp>
#include <wits/utility/response_curve.hpp>
#include <wits/utility/utility_options.hpp>
#include <wits/utility/utility_selector.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/utility/impl.hpp>
#endif
