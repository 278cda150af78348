#include "inference.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "words.hpp"

namespace wits::detail::tiled {
namespace {

enum class MaskMeans : std::uint8_t { unsettled, walls, floor };

std::size_t count_open(std::span<const float> costs) {
  return static_cast<std::size_t>(
      std::count_if(costs.begin(), costs.end(), [](float cost) { return cost > 0; }));
}

bool has_fence(Canvas& canvas) { return !canvas.fences().empty(); }

std::set<std::size_t> actor_cells(const Evidence& evidence, const Canvas& canvas) {
  std::set<std::size_t> cells;
  for (const Foothold& foothold : evidence.footholds) {
    const std::optional<std::size_t> cell = canvas.index_of(foothold.at);
    if (foothold.is_actor && cell) cells.insert(*cell);
  }
  return cells;
}

/// A layer called "wall" is only a picture where something else marks walls, and it would bury the floor that
/// those leave, or most of the actors.
void settle_backdrops(const Evidence& evidence, Canvas& canvas, Vector<Name>& notes) {
  Vector<const LayerFacts*> doubtful;
  for (const LayerFacts& layer : evidence.layers) {
    if (!layer.is_mask && !layer.pending.empty()) doubtful.push_back(&layer);
  }
  if (doubtful.empty()) return;
  std::ranges::sort(doubtful, {}, [](const LayerFacts* layer) { return std::pair(layer->cells, layer); });
  const std::span<float> costs = canvas.costs();
  std::size_t open = count_open(costs);
  const bool has_true_walls = open < evidence.area || has_fence(canvas);
  const std::set<std::size_t> actors =
      has_true_walls ? actor_cells(evidence, canvas) : std::set<std::size_t>();
  for (const LayerFacts* layer : doubtful) {
    std::size_t buried = 0;
    std::size_t buried_actors = 0;
    for (const std::uint32_t cell : layer->pending) {
      buried += costs[cell] > 0 ? 1U : 0U;
      buried_actors += costs[cell] > 0 ? actors.count(cell) : 0;
    }
    const bool buries_floor =
        has_true_walls ? buried * 20 > open * 19 : buried == open && open < evidence.area;
    if (buries_floor || buried_actors * 2 > actors.size()) {
      notes.emplace_back(concat("the layer ", quote(layer->path),
                                " was taken for a backdrop, because as walls it would bury ",
                                buries_floor ? "the floor" : "the actors", "; wall_layers overrules that"));
      continue;
    }
    if (has_true_walls && buried * 2 > open) {
      notes.emplace_back(concat(
          "the layer ", quote(layer->path),
          " blocks most of the floor that the other walls leave; if it is a backdrop, set wall_layers"));
    }
    for (const std::uint32_t cell : layer->pending) costs[cell] = 0;
    open -= buried;
  }
}

MaskMeans meaning_of_mask(const Evidence& evidence, const Canvas& canvas, const Vector<bool>& marked) {
  std::size_t on = 0;
  std::size_t off = 0;
  for (const Foothold& foothold : evidence.footholds) {
    if (const std::optional<std::size_t> cell = canvas.index_of(foothold.at)) ++(marked[*cell] ? on : off);
  }
  const auto has = [&](Words names) {
    return std::any_of(evidence.layers.begin(), evidence.layers.end(),
                       [&](const LayerFacts& layer) { return is_one_of(folded(layer.name), names); });
  };
  // With these layers the map follows Andor's Trail, whose "Walkable" marks where one cannot walk.
  if (has({"ground"}) && has({"objects", "above"}))
    return on > 0 && off == 0 ? MaskMeans::unsettled : MaskMeans::walls;
  const bool is_lowest =
      std::find_if(evidence.layers.begin(), evidence.layers.end(), [](const LayerFacts& layer) {
        return layer.cells > 0;
      })->is_mask;
  if (off > 2 * on && !(is_lowest && on > 0)) return MaskMeans::walls;
  return on > 2 * off || is_lowest ? MaskMeans::floor : MaskMeans::unsettled;
}

void settle_mask(const Evidence& evidence, Canvas& canvas, Vector<Name>& notes) {
  const std::span<float> costs = canvas.costs();
  Vector<bool> marked;
  Name name;
  for (const LayerFacts& layer : evidence.layers) {
    if (!layer.is_mask || layer.pending.empty()) continue;
    name = layer.name;
    marked.resize(costs.size());
    for (const std::uint32_t cell : layer.pending) marked[cell] = true;
  }
  if (marked.empty() || std::cmp_greater_equal(std::count(marked.begin(), marked.end(), true), evidence.area))
    return;
  const MaskMeans means = meaning_of_mask(evidence, canvas, marked);
  const bool has_walls = count_open(costs) < evidence.area || has_fence(canvas);
  if (means == MaskMeans::unsettled || (means == MaskMeans::floor && has_walls)) return;
  for (std::size_t cell = 0; cell < costs.size(); ++cell) {
    if (marked[cell] == (means == MaskMeans::walls)) costs[cell] = 0;
  }
  notes.emplace_back(concat("the layer ", quote(name), " was taken to mark ",
                            means == MaskMeans::walls ? "walls; floor_layers" : "the floor; wall_layers",
                            " overrules that"));
}

std::string layer_names(const Evidence& evidence, const TiledMap& map) {
  constexpr std::size_t most = 24;
  std::set<Name> seen;
  std::string names;
  const auto add = [&](const Name& name) {
    if (!seen.insert(name).second || seen.size() > most) return;
    names += concat(names.empty() ? "" : ", ", quote(name));
  };
  for (const LayerFacts& layer : evidence.layers) add(layer.name);
  for (const TiledObject& object : map.objects) add(object.layer);
  if (seen.size() > most) names += concat(" and ", seen.size() - most, " more");
  return names.empty() ? "it has no layers" : "its layers are " + names;
}

/// Whether all that has no known meaning is one full layer.
bool is_plain_ground(const Evidence& evidence) {
  std::set<Name> names;
  std::size_t cells = 0;
  for (const LayerFacts& layer : evidence.layers) {
    if (layer.unexplained == 0) continue;
    names.insert(layer.name);
    cells += layer.cells;
  }
  return !evidence.has_unexplained_shapes && (names.empty() || (names.size() == 1 && cells == evidence.area));
}

}  // namespace

void settle_layers(const Evidence& evidence, Canvas& canvas, Vector<Name>& notes) {
  settle_backdrops(evidence, canvas, notes);
  settle_mask(evidence, canvas, notes);
}

void judge_level(const Evidence& evidence, const TiledOptions& options, std::string_view file,
                 TiledMap& map) {
  const std::size_t open = (map.fences.empty() ? map.grid : map.fences.ground).walkable_count();
  const bool is_settled = options.wall_layers || !options.floor_layers.empty();
  if (open > 0 && (open < evidence.area || !map.fences.empty() || is_settled)) return;
  const std::string cause =
      open == 0 ? concat("the map has no floor: every cell is a wall; ", layer_names(evidence, map),
                         "; set wall_layers to those that are truly walls, or to [] with wall_tiles if only "
                         "some tiles are")
                : concat("the map has no walls: no layer was taken for walls; ", layer_names(evidence, map),
                         "; set wall_layers to those that are walls, or to [] if none is, or floor_layers to "
                         "those that can be walked on");
  map.notes.emplace_back(cause);
  if (open == 0 || !is_plain_ground(evidence))
    map.usable = Error(ErrorCode::invalid_value, place_in_text({}, 0, file), cause);
}

}  // namespace wits::detail::tiled
