#pragma once

#include <string_view>

#include "levels.hpp"

/// OBJ levels and saved navmeshes for the tool. Without the adapter that one needs, it is refused by name.
namespace wits::cli {

bool is_mesh(std::string_view bytes);
Result<Level> read_mesh_level(const LevelSource& source);
Result<Value> summarise_mesh(std::string_view bytes, std::string_view file);

}  // namespace wits::cli
