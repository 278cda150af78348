#pragma once

#include <wits/utility/impl/learned_policy.hpp>
#include <wits/utility/impl/response_curve.hpp>
#include <wits/utility/impl/utility_options.hpp>
#include <wits/utility/impl/utility_selector.hpp>
