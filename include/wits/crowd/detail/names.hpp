#pragma once

#include <array>
#include <wits/core/detail/name_book.hpp>

namespace wits::detail {

inline constexpr std::array style_label_names{NameRule{"costs/@", NameKind::label},
                                              NameRule{"refuses/*", NameKind::label}};

/// `styles` has the keys of a file of styles.
inline void note_styles(NameList& names, const Trail& styles) {
  if (styles.key("names").value().is_array()) names.declare(styles);
  styles.each("*", [&](const Trail& style) { names.note(style, style_label_names); });
}

}  // namespace wits::detail
