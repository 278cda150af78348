#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>
#include <wits/nav/map.hpp>

namespace wits {

/// A scenario's map, and the places that the map's file names.
struct Level {
  Shared<NavMap> map{};       ///< null for open ground
  Shared<const Grid> grid{};  ///< what `map` lies on, if that is a plain grid
  Vector<Named<Vec3>> points{};
  Vector<Named<Vector<Vec3>>> routes{};

  static Level of(Grid cells) {
    Shared<const Grid> shared = share(std::move(cells));
    return {make_nav_map(shared), shared};
  }
};

/// A map file, as a scenario asks for it.
struct LevelSource {
  std::string_view bytes{};
  std::string_view file{};
  std::optional<float> cell_size{};    ///< metres
  Value options{};                     ///< the scenario's `map.options`, for a reader that takes any
  std::string_view options_file{};     ///< the scenario, for errors in `options`
  FileResolver read_file{};            ///< for the files that the map names
  bool is_from_1_0_recording = false;  ///< if so, what `options` leaves out must be as it was in wits 1.0
};

using LevelReader = Function<Result<Level>(const LevelSource&)>;

/// Reads a Moving AI map. The readers of other formats are adapters.
Result<Level> read_grid_level(const LevelSource& source);

}  // namespace wits
