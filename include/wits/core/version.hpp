#pragma once

#include <string_view>

namespace wits {

/// Equal versions, seeds and inputs give equal bits.
inline constexpr std::string_view version = "1.1.0";

}  // namespace wits
