#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace wits::detail {

/// The path of a file that another names, from that one's folder.
inline std::string path_beside(std::string_view file, std::string_view relative) {
  std::string path(relative);
  std::ranges::replace(path, '\\', '/');
  const bool is_absolute = path.starts_with('/') || path.find(':') == 1;
  return is_absolute ? path : std::string(file.substr(0, file.find_last_of("/\\") + 1)) + path;
}

}  // namespace wits::detail
