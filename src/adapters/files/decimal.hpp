#pragma once

#include <optional>
#include <string_view>

namespace wits::detail {

/// A finite number such as `5`, `+5.`, `-.5` or `5e-1`, in any locale. One too small for a double is 0.
std::optional<double> read_decimal(std::string_view word);

}  // namespace wits::detail
