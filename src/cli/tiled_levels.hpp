#pragma once

#include <cstdint>
#include <string_view>

#include "levels.hpp"

/// Maps of tiles, from Tiled or LDtk, for the tool. Without the adapter that one needs, it is refused by
/// name.
namespace wits::cli {

/// What to do with a map that has no floor or no walls.
enum class Doubts : std::uint8_t { refuse, ignore };

bool is_tiled(std::string_view bytes);
bool is_ldtk(std::string_view bytes);
Result<Level> read_tiled_level(const LevelSource& source, MapFormat format, Doubts doubts);
Result<CellLevel> read_tiled_cells(const LevelSource& source, MapFormat format);
Result<Value> summarise_tiled(std::string_view bytes, std::string_view file, MapFormat format);

}  // namespace wits::cli
