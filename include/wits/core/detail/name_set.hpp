#pragma once

#include <algorithm>
#include <wits/core/serialize.hpp>

namespace wits::detail {

inline void sort_once_each(Vector<Name>& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

/// The names that a file uses, sorted and each once, for its summary.
inline Value name_set(Vector<Name> names) {
  sort_once_each(names);
  return to_value(names);
}

}  // namespace wits::detail
