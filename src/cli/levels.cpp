#include "levels.hpp"

#include "read_file.hpp"

namespace wits::cli {

Result<Level> read_level(const LevelSource& source) { return read_grid_level(source); }

ScenarioOptions scenario_options(std::string_view file) {
  return {.file = file,
          .read_file = [](std::string_view path) { return read_file(path); },
          .read_level = &read_level};
}

}  // namespace wits::cli
