#pragma once

#include "levels.hpp"

/// Tiled maps for the tool. Without the adapter, each is refused by name.
namespace wits::cli {

bool is_tiled(std::string_view bytes);
Result<Level> read_tiled_level(const LevelSource& source);
Result<Value> summarise_tiled(std::string_view bytes, std::string_view file);

}  // namespace wits::cli
