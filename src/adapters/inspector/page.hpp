#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <wits/replay/detail/camera.hpp>

#include "clip_maker.hpp"

namespace wits::detail::inspector {

/// The whole HTML file. `data` is `PageData` of viewer/types.ts.
std::string page_with(const Value& data);

/// The last part of a path.
inline std::string_view file_name_in(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

/// Makes a page of a world as it runs.
class PageMaker {
 public:
  /// Takes the first tick. `ticks` is how many will follow. `ground` is as in `Camera::show_ground`.
  PageMaker(const World& world, std::uint64_t ticks, Shared<const NavMap> ground);

  /// Call after each step.
  void add(const World& world);
  /// `note` is shown under the title.
  std::string page(const Name& title, std::string_view note = {});

 private:
  [[nodiscard]] Effort effort_for(const World& world) const;

  std::uint64_t ticks_;
  std::uint64_t shots_ = 0;
  Camera camera_;
  ClipMaker clips_;
};

}  // namespace wits::detail::inspector
