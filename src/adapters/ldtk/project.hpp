#pragma once

#include <adapters/tiles/canvas.hpp>
#include <adapters/tiles/rules.hpp>
#include <cstdint>
#include <list>
#include <map>
#include <string_view>
#include <utility>
#include <wits/adapters/ldtk.hpp>

namespace wits::detail::ldtk {

struct ChosenLevel {
  const Document* document = nullptr;  ///< the project, or the level's own file
  const Value* node = nullptr;
  Name name{};
  tiled::Point corner{};  ///< pixels from that of the first level
  tiled::Point size{};    ///< pixels
};

/// What each value of an IntGrid, or each tile id plus one, says of its cell.
using Palette = std::map<std::uint32_t, tiled::Effect>;

/// A project's file: its definitions, and the levels that the options ask for.
class Project {
 public:
  Project(ReadingState& state, std::string_view bytes, std::string_view file, const LdtkOptions& options);

  [[nodiscard]] const Document& document() const { return documents_.front(); }

  /// Opens those that have files of their own. Adds a note if some of a world's levels are left out.
  Vector<ChosenLevel> choose_levels(Vector<Name>& notes);

  /// Of a layer in a level. It lasts as long as the project.
  const Palette& palette_of(const Document& level, const Value& layer, tiled::Rules& rules);

 private:
  const Document& add_document(std::string_view bytes, std::string_view file);
  /// Gives a level's node and no world, or else a world's.
  std::pair<const Value*, const Value*> find_wanted();
  Vector<const Value*> joined_levels(const Value& world, Vector<Name>& notes) const;
  ChosenLevel open(const Value& level, const Value& first);
  void read_values(const Value& layer, tiled::Rules& rules, Palette& into) const;
  void read_tileset(const Value& tileset, tiled::Rules& rules, Palette& into) const;

  ReadingState& state_;
  const LdtkOptions& options_;
  std::list<Document> documents_;
  /// Layers and tilesets, by their kind and uid.
  using Key = std::pair<std::string_view, std::int64_t>;
  std::map<Key, const Value*> definitions_;
  std::map<Key, Palette> palettes_;
};

/// The fields of a level or an entity that have values, by name.
Value fields_of(const Document& document, const Value& node);

}  // namespace wits::detail::ldtk
