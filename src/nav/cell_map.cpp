#include "cell_map.hpp"

#include <cmath>
#include <cstdint>
#include <optional>

namespace wits::detail {

namespace {

/// The cells of the frame that are exactly `ring` from `middle` along the farther axis.
template <class Consider>
void for_each_in_ring(const CellFrame& cells, GridCell middle, std::int32_t ring, const Consider& consider) {
  for (const std::int32_t side : {-ring, ring}) {
    const GridCell last{math::smaller(middle.x + ring, cells.width - 1),
                        math::smaller(middle.y + ring - 1, cells.depth - 1)};
    if (cells.contains({0, middle.y + side})) {
      for (std::int32_t x = math::larger(middle.x - ring, 0); x <= last.x; ++x)
        consider({x, middle.y + side});
    }
    if (cells.contains({middle.x + side, 0})) {
      for (std::int32_t y = math::larger(middle.y - ring + 1, 0); y <= last.y; ++y)
        consider({middle.x + side, y});
    }
  }
}

}  // namespace

Node CellMap::nearest_node(Vec3 point, Stance stance, double max_distance, FunctionRef<bool(Vec3)> accepts,
                           Node joined_to) const {
  const CellFrame cells = frame();
  if (node_count() == 0) return no_node;
  const GridCell middle = cells.nearest_cell(point);
  const double outside =
      math::larger(ground_distance(point, cells.point_in(middle, 0.5, 0)) - cells.size, 0.0);
  Node best = no_node;
  double best_squared = max_distance * max_distance;
  const auto consider = [&](GridCell cell) {
    const NodeRange nodes = nodes_in(cell);
    for (Node node = nodes.first; node < nodes.end; ++node) {
      if (joined_to != no_node && !are_joined(node, joined_to)) continue;
      const Vec3 place = cells.point_in(cell, stance.inset(), floor_of(node, stance.inset()));
      const Vec3 off = place - point;
      const double squared = double{off.x} * off.x + double{off.y} * off.y + double{off.z} * off.z;
      if (squared >= best_squared) continue;
      const std::optional<Standing> standing = standing_at(node, stance);
      if (!standing || !accepts(standing->place)) continue;
      best = node;
      best_squared = squared;
    }
  };
  consider(middle);
  for (std::int32_t ring = 1; ring < math::larger(cells.width, cells.depth); ++ring) {
    const double inside = (ring - 1) * cells.size;
    if (inside * inside + outside * outside >= best_squared) break;
    for_each_in_ring(cells, middle, ring, consider);
  }
  return best;
}

Vec3 CellMap::edge_towards(Vec3 place, Vec3 target, float radius, FunctionRef<bool(Vec3)> accepts) const {
  // A point keeps a hair's breadth from walls, so that rounding cannot put it in one.
  const float kept = math::larger(radius, static_cast<float>(frame().size / 1024 + 2 * frame().slack()));
  const auto reach = static_cast<float>(1.5 * frame().size);
  Vec3 way{math::clamp(target.x - place.x, -reach, reach), 0, math::clamp(target.z - place.z, -reach, reach)};
  Vec3 best = place;
  constexpr int halvings = 8;
  for (int attempt = 0; attempt < halvings; ++attempt, way *= 0.5F) {
    const Vec3 tried = slide(best, best + way, kept);
    if (ground_distance(tried, target) >= ground_distance(best, target)) continue;
    if (!accepts(tried) || !is_clear(place, tried, radius)) continue;
    best = tried;
    if (attempt == 0) break;
  }
  return best;
}

std::optional<Vec3> CellMap::surface_nearest(Vec3 point, float radius, float max_distance,
                                             FunctionRef<bool(Vec3)> accepts) const {
  if (plain_grid() != nullptr) point.y = plain_grid()->placement().origin.y;
  const CellFrame cells = frame();
  const Stance stance(cells, radius);
  const std::optional<float> floor = height(point);
  const Vec3 below{point.x, floor.value_or(point.y), point.z};
  const float drop = std::abs(below.y - point.y);
  const bool is_on_floor = floor && drop <= (below.y > point.y ? ground_tolerance : Zone::headroom);
  const bool has_room =
      floor && drop <= max_distance && surface_is_clear(below, below, radius) && accepts(below);
  if (has_room && is_on_floor) return below;

  // Stay on this side of a thin wall if there is room nearby.
  const double reach = (has_room ? drop : max_distance) + 1.5 * cells.size;
  Node node = no_node;
  if (is_on_floor) {
    node = nearest_node(below, stance, math::smaller(reach, radius + 2 * cells.size),
                        [&](Vec3 place) { return accepts(place) && surface_is_clear(below, place, 0); });
  }
  if (node == no_node) node = nearest_node(point, stance, reach, accepts);
  if (node != no_node) {
    const Vec3 edge = edge_towards(place_of(node, stance), point, radius, accepts);
    if (distance(edge, point) <= (has_room ? drop : max_distance)) return edge;
  }
  return has_room ? std::optional(below) : std::nullopt;
}

}  // namespace wits::detail
