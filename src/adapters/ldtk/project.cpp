#include "project.hpp"

#include <adapters/tiles/words.hpp>
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::ldtk {
namespace {

using tiled::Effect;
using tiled::Point;

constexpr std::size_t max_fields = 1024;
constexpr std::size_t max_joined_levels = 4096;
constexpr double max_pixels = 1e9;

Result<Value> parse_file(std::string_view bytes, std::string_view file, std::size_t max_bytes) {
  WITS_TRY(check_size(bytes, file, max_bytes));
  return parse_json(bytes, {.file = file, .authored = true});
}

Point corner_of(const Document& document, const Value& level) {
  return {document.number(level, "worldX", 0, -max_pixels, max_pixels),
          document.number(level, "worldY", 0, -max_pixels, max_pixels)};
}

Point size_of(const Document& document, const Value& level) {
  return {document.number(level, "pxWid", std::nullopt, 1, max_pixels),
          document.number(level, "pxHei", std::nullopt, 1, max_pixels)};
}

bool any_overlap(const Document& document, std::span<const Value* const> levels) {
  Vector<std::array<Point, 2>> boxes;
  for (const Value* level : levels) {
    const Point low = corner_of(document, *level);
    const Point size = size_of(document, *level);
    const Point high{low[0] + size[0], low[1] + size[1]};
    for (const auto& [other_low, other_high] : boxes) {
      if (low[0] < other_high[0] && other_low[0] < high[0] && low[1] < other_high[1] &&
          other_low[1] < high[1])
        return true;
    }
    boxes.push_back({low, high});
  }
  return false;
}

std::uint32_t tile_number(const Document& document, const Value& id) {
  const std::optional<std::uint64_t> number = id.to_uint64();
  if (number && *number < TiledChunk::id_mask) return static_cast<std::uint32_t>(*number) + 1;
  document.refuse(id, "a tile's id must be a whole number from 0, not " + shown(id));
  return 0;
}

}  // namespace

Value fields_of(const Document& document, const Value& node) {
  Value fields = Value::object();
  const std::span<const Value> given = document.list(node, "fieldInstances");
  if (given.size() > max_fields) {
    document.refuse(node["fieldInstances"], concat("there are more than ", max_fields, " fields"),
                    ErrorCode::limit_exceeded);
    return fields;
  }
  for (const Value& field : given) {
    if (!field["__value"].is_null()) fields.set(document.text(field, "__identifier"), field["__value"]);
  }
  return fields;
}

Project::Project(ReadingState& state, std::string_view bytes, std::string_view file,
                 const LdtkOptions& options)
    : state_(state), options_(options) {
  const Document& project = add_document(bytes, file);
  for (const std::string_view kind : {"layers", "tilesets"}) {
    for (const Value& definition : project.list(project.root()["defs"], kind))
      definitions_[{kind, project.whole(definition, "uid", -1, -1, INT32_MAX)}] = &definition;
  }
}

const Document& Project::add_document(std::string_view bytes, std::string_view file) {
  return documents_.emplace_back(state_, file, parse_file(bytes, file, options_.map.max_bytes));
}

std::pair<const Value*, const Value*> Project::find_wanted() {
  const Document& project = document();
  const Value& root = project.root();
  const std::string wanted = tiled::folded(options_.level);
  NearestName nearest(options_.level);
  const auto is_wanted = [&](const Value& node) {
    const Name name = project.text(node, "identifier");
    if (!name.empty()) nearest.consider(name);
    return tiled::folded(name) == wanted || project.text(node, "iid") == options_.level;
  };
  const bool is_level_file = root.find("layerInstances") != nullptr;
  if (is_level_file && (wanted.empty() || is_wanted(root))) return {&root, nullptr};
  const std::span<const Value> worlds = project.list(root, "worlds");
  for (const Value& world : worlds.empty() ? std::span(&root, 1) : worlds) {
    const std::span<const Value> levels = project.list(world, "levels");
    if (!levels.empty() && (wanted.empty() || (&world != &root && is_wanted(world))))
      return {nullptr, &world};
    const auto found = std::find_if(levels.begin(), levels.end(), is_wanted);
    if (found != levels.end()) return {&*found, nullptr};
  }
  if (wanted.empty()) project.refuse(root, "the file has no LDtk levels", ErrorCode::missing_key);
  if (project.ok()) {
    state_.outcome = Error(ErrorCode::unknown_name, SourcePlace{.path = "level", .file = project.file()},
                           nearest.unknown("level"));
  }
  return {};
}

Vector<const Value*> Project::joined_levels(const Value& world, Vector<Name>& notes) const {
  const Document& project = document();
  const std::span<const Value> levels = world["levels"].elements();
  const bool is_linear = project.text(world, "worldLayout").view().starts_with("Linear");
  Vector<const Value*> joined;
  for (const Value& level : is_linear ? levels.first(1) : levels) {
    if (project.number(level, "worldDepth", 0) == project.number(levels[0], "worldDepth", 0))
      joined.push_back(&level);
  }
  if (joined.size() > max_joined_levels) {
    project.refuse(world["levels"],
                   concat("more than ", max_joined_levels, " levels cannot be joined; set level to one"),
                   ErrorCode::limit_exceeded);
  }
  if (!project.ok()) return {};
  if (any_overlap(project, joined)) joined.resize(1);
  const Name first = project.text(levels[0], "identifier");
  if (joined.size() < levels.size()) {
    notes.emplace_back(concat("only ", joined.size(), " of the ", levels.size(),
                              " levels can lie on one map with ", quote(first),
                              "; set level to read another"));
  }
  if (const std::size_t worlds = project.root()["worlds"].elements().size();
      worlds > 1 && options_.level.empty())
    notes.emplace_back(concat("only the first of ", worlds, " worlds was read; set level to read another"));
  return joined;
}

ChosenLevel Project::open(const Value& level, const Value& first) {
  const Document& project = document();
  const Point corner = corner_of(project, level);
  const Point first_corner = corner_of(project, first);
  ChosenLevel chosen{&project,
                     &level,
                     project.text(level, "identifier"),
                     {corner[0] - first_corner[0], corner[1] - first_corner[1]},
                     size_of(project, level)};
  if (!level["layerInstances"].is_null()) return chosen;
  const Value& named = level["externalRelPath"];
  const std::string path = project.path_to(project.text(level, "externalRelPath").view());
  if (named.is_null()) {
    project.refuse(level, "the level has neither \"layerInstances\" nor \"externalRelPath\"",
                   ErrorCode::missing_key);
  } else if (!options_.map.external_files) {
    project.refuse(named, "the level has a file of its own, but external_files is false");
  } else if (std::ranges::find(documents_, path, &Document::file) != documents_.end()) {
    project.refuse(named, concat("the file ", shown(named), " is named twice"), ErrorCode::duplicate);
  }
  const std::optional<std::string> bytes = project.fetch(named, path, "level");
  if (!bytes) return chosen;
  chosen.document = &add_document(*bytes, path);
  chosen.node = &chosen.document->root();
  if ((*chosen.node)["layerInstances"].is_null())
    chosen.document->refuse(*chosen.node, "this is no LDtk level: it has no \"layerInstances\"",
                            ErrorCode::missing_key);
  return chosen;
}

Vector<ChosenLevel> Project::choose_levels(Vector<Name>& notes) {
  const auto [level, world] = find_wanted();
  if (!document().ok()) return {};
  const Vector<const Value*> wanted =
      world != nullptr ? joined_levels(*world, notes) : Vector<const Value*>{level};
  Vector<ChosenLevel> chosen;
  for (const Value* node : wanted) chosen.push_back(open(*node, *wanted.front()));
  return chosen;
}

/// In a layer of walls a ladder is none. Nor is grass, where other values are called walls.
void Project::read_values(const Value& layer, tiled::Rules& rules, Palette& into) const {
  const Document& project = document();
  std::map<std::int64_t, Name> groups;
  for (const Value& group : project.list(layer, "intGridValuesGroups"))
    groups[project.whole(group, "uid", std::nullopt, 0, INT32_MAX)] = project.text(group, "identifier");
  Vector<Effect*> terrain;
  bool names_walls = false;
  for (const Value& value : project.list(layer, "intGridValues")) {
    const Name name = project.text(value, "identifier");
    Effect& effect =
        into[static_cast<std::uint32_t>(project.whole(value, "value", std::nullopt, 1, TiledChunk::id_mask))];
    effect = rules.effect_of_value(name, groups[project.whole(value, "groupUid", 0, 0, INT32_MAX)]);
    names_walls |= effect.wall == true;
    if (!effect.wall && tiled::sort_of(name) == tiled::Sort::floor) effect.wall = false;
    if (!effect.wall && tiled::sort_of(name) == tiled::Sort::terrain) terrain.push_back(&effect);
  }
  for (Effect* effect : names_walls ? std::span(terrain) : std::span<Effect*>()) effect->wall = false;
}

/// A tag is like a tile's class. Custom data is properties if it is a JSON object, and otherwise a class too.
void Project::read_tileset(const Value& tileset, tiled::Rules& rules, Palette& into) const {
  const Document& project = document();
  for (const Value& tag : project.list(tileset, "enumTags")) {
    const Effect effect = rules.effect_of_value(project.text(tag, "enumValueId"), {});
    for (const Value& id : project.array(tag, "tileIds")) {
      Effect& tile = into[tile_number(project, id)];
      tile = tile.wall == true ? tile : effect.over(tile);
    }
  }
  for (const Value& entry : project.list(tileset, "customData")) {
    const Name data = project.text(entry, "data");
    const Result<Value> parsed = parse_json(data, {.authored = true});
    Value properties = Value::object();
    for (auto [name, value] : parsed ? parsed->members() : std::span<const Value::Member>()) {
      value.set_origin(entry["data"].line(), entry["data"].column());
      if (!value.is_null()) properties.append(name, value);
    }
    Effect& tile = into[tile_number(project, entry.find("tileId") != nullptr ? entry["tileId"] : entry)];
    tile = rules.effect_of(project, properties, parsed ? Name() : data).over(tile);
  }
}

const Palette& Project::palette_of(const Document& level, const Value& layer, tiled::Rules& rules) {
  const bool has_values = level.text(layer, "__type") == "IntGrid";
  const std::string_view uid = has_values ? "layerDefUid" : "__tilesetDefUid";
  const Key key{has_values ? "layers" : "tilesets",
                layer[uid].is_null() ? -1 : level.whole(layer, uid, -1, -1, INT32_MAX)};
  const auto [entry, is_new] = palettes_.try_emplace(key);
  const auto definition = definitions_.find(key);
  if (!is_new || definition == definitions_.end()) return entry->second;
  if (has_values) {
    read_values(*definition->second, rules, entry->second);
  } else {
    read_tileset(*definition->second, rules, entry->second);
  }
  return entry->second;
}

}  // namespace wits::detail::ldtk
