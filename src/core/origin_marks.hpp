#pragma once

#include <string_view>

/// JSON that was made from another notation says where each value came from, as C's `#line` does: it starts
/// with `origins_header`, and has `/*@line:column*/` before each value.
namespace wits::detail {

inline constexpr std::string_view origins_header = "/*origins*/";
inline constexpr std::string_view origin_mark = "/*@";

}  // namespace wits::detail
