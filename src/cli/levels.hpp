#pragma once

#include <wits/scenario/scenario.hpp>

namespace wits::cli {

/// Reads a map of any format that this build knows, told by its content and failing that by its name.
Result<Level> read_level(const LevelSource& source);

/// Has a scenario reach the disk and every map format.
ScenarioOptions scenario_options(std::string_view file);

}  // namespace wits::cli
