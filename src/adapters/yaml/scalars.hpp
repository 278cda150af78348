#pragma once

#include <string_view>
#include <wits/core/value.hpp>

namespace wits::detail {

/// What unquoted text means in YAML 1.2's core schema. Refuses NaN and a number that is too large.
Result<Value> resolve_plain_scalar(std::string_view text);

}  // namespace wits::detail
