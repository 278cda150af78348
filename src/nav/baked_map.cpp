#include "baked_map.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace wits::detail {

NodeRange BakedMap::column_at(Place spot) const {
  if (!(spot.x >= 0 && spot.z >= 0 && spot.x < plan_.frame.width && spot.z < plan_.frame.depth)) return {};
  return floors_->in({static_cast<std::int32_t>(spot.x), static_cast<std::int32_t>(spot.z)});
}

Node BakedMap::node_at(Place spot, float feet) const {
  const NodeRange column = column_at(spot);
  for (Node node = column.end; node-- > column.first;) {
    if (floors_->height_at(node, spot) <= feet + knee_) return node;
  }
  return no_node;
}

double BakedMap::in_cells(float radius) const {
  WITS_ASSERT(math::is_finite(radius) && radius >= 0, "a radius must be a number, 0 or more");
  return radius / plan_.frame.size;
}

std::array<Node, 8> BakedMap::neighbours(Node node) const {
  std::array<Node, 8> around{};
  for (std::size_t side = 0; side < 4; ++side) {
    around[side] = floors_->nodes[node].next[side];
    around[4 + side] = floors_->diagonal(node, side);
  }
  return around;
}

std::optional<Standing> BakedMap::standing_at(Node node, Stance stance) const {
  const double radius = stance.radius / plan_.frame.size;
  if (!floors_->meets_true_walls(radius)) {
    return plan_.frame.has_true_walls ? Standing{point_of(node, floors_->center_of(node))}
                                      : CellMap::standing_at(node, stance);
  }
  const float roomy = stance.roomy(plan_.frame);
  if (room_at(node, false, roomy) >= roomy) return Standing{point_of(node, floors_->center_of(node))};
  const std::optional<Place> spot = floors_->tight_spot(node, radius - slack_ / 2);
  return spot ? std::optional(Standing{point_of(node, *spot), true}) : std::nullopt;
}

/// Below every floor, the lowest is the answer.
std::optional<float> BakedMap::height(Vec3 point) const {
  const Place spot = spot_of(point);
  if (const Node node = node_at(spot, point.y); node != no_node) return floors_->height_at(node, spot);
  const NodeRange column = column_at(spot);
  return column.first < column.end ? std::optional(floors_->height_at(column.first, spot)) : std::nullopt;
}

float BakedMap::surface_clearance(Vec3 point, float limit) const {
  const Place spot = spot_of(point);
  const Node node = node_at(spot, point.y);
  if (node == no_node) return 0;
  const std::optional<Place> away = floors_->from_wall(node, spot, limit / plan_.frame.size);
  return away ? static_cast<float>(away->length() * plan_.frame.size) : limit;
}

NavHit BakedMap::surface_line(Vec3 from, Vec3 to, float radius) const {
  // Even a point is stopped by a corner that it would graze.
  constexpr double hair = 1e-7;
  const double size = in_cells(radius) - slack_;
  const Place start = spot_of(from);
  const Node node = node_at(start, from.y);
  if (node == no_node || !is_in_world(to)) return {.point = from};
  if (size > 0 && floors_->nodes[node].clearance < floors_->ample_clearance(size) &&
      floors_->from_wall(node, start, size))
    return {.point = point_of(node, start)};

  const Place end = spot_of(to);
  Sweep swept = floors_->sweep(node, start, end - start, math::larger(size, hair), 0);
  if (!swept.has_hit()) {
    const Node meant = node_at(end, to.y);
    const float reached = floors_->height_at(swept.node, end);
    const bool is_same_floor = meant == no_node || meant == swept.node || meant == node_at(end, reached);
    return {is_same_floor, 1, {to.x, reached, to.z}};
  }
  // Back off, so that the stop still has room once it is rounded to floats.
  const double back = slack_ / math::larger(-(end - start).dot(swept.normal), slack_);
  const double fraction = math::larger(swept.fraction - back, 0.0);
  const Place way = (end - start) * fraction;
  const Node last = floors_->trace(node, start, way, [](Node, double, double) { return true; }).node;
  return {false, static_cast<float>(fraction), point_of(last, start + way),
          Vec3{swept.normal.x, 0, swept.normal.z}};
}

Vec3 BakedMap::surface_slide(Vec3 from, Vec3 to, float radius) const {
  const double size = math::larger(in_cells(radius), 2 * slack_);
  const Place start = spot_of(from);
  Node node = node_at(start, from.y);
  if (node == no_node) {
    if (!is_in_world(from)) return from;
    const auto anywhere = [](Vec3) { return true; };
    const Stance stance(plan_.frame, radius);
    node = nearest_node(from, stance, endless, anywhere);
    if (node != no_node) return place_of(node, stance);
    node = nearest_node(from, {}, endless, anywhere);
    return node != no_node ? place_of(node, {}) : from;
  }
  const Place way = is_in_world(to) ? spot_of(to) - start : Place{};
  const double spare = floors_->nodes[node].clearance - floors_->ample_clearance(size);
  if (spare > 0 && way.dot(way) < spare * spare && is_in_world(to)) {
    node = floors_->trace(node, start, way, [](Node, double, double) { return true; }).node;
    return {to.x, floors_->height_at(node, start + way), to.z};
  }
  const Node first = node;
  const Place slid = floors_->slide(node, start, way, size, slack_ / 2);
  const Vec3 end = point_of(node, slid);
  // Rounding would let a disc that presses into a wedge creep deeper with each step.
  // These are volatile because GCC 12's vectoriser can drop that rounding from a double that becomes a float
  // and back.
  const volatile float end_x = end.x;
  const volatile float end_z = end.z;
  const bool loses_room = floors_->from_wall(node, spot_of({end_x, 0, end_z}), size - slack_) &&
                          !floors_->from_wall(first, start, size - slack_);
  return loses_room ? point_of(first, start) : end;
}

/// Splits the leg where it strays farthest from the floor, and then each half.
void BakedMap::follow_ground(Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit) const {
  const Place start = spot_of(from);
  const Place way = spot_of(to) - start;
  const Node first = node_at(start, from.y);
  if (first == no_node || way.dot(way) < 1) return;
  const double end_share = 0.25 / way.length();
  double worst = ground_tolerance;
  std::optional<Vec3> split;
  floors_->trace(first, start, way, [&](Node node, double entered, double left) {
    const double share = (entered + left) / 2;
    const double stray =
        std::abs(floors_->height_at(node, start + way * share) - (from.y + (to.y - from.y) * share));
    if (stray > worst && share > end_share && share < 1 - end_share) {
      worst = stray;
      split = point_of(node, start + way * share);
    }
    return true;
  });
  if (!split) return;
  follow_ground(from, *split, visit);
  visit(*split);
  follow_ground(*split, to, visit);
}

/// One quadrilateral for each run of floors in a row that lie in one plane.
void BakedMap::for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const {
  const auto runs_on = [&](Node node, Node next) {
    if (node == no_node || next == no_node) return false;
    const FloorSample& one = floors_->nodes[node].sample;
    const FloorSample& other = floors_->nodes[next].sample;
    return std::abs(one.height + one.rise_x - other.height) + std::abs(one.rise_x - other.rise_x) +
               std::abs(one.rise_z - other.rise_z) <
           1e-3F;
  };
  for (Node first = 0; first < floors_->nodes.size(); ++first) {
    if (runs_on(floors_->nodes[first].next[2], first)) continue;
    Node last = first;
    while (runs_on(last, floors_->nodes[last].next[0])) last = floors_->nodes[last].next[0];
    const auto corner = [&](Node node, Place in) { return point_of(node, floors_->corner_of(node) + in); };
    visit(
        std::array{corner(first, {0, 0}), corner(first, {0, 1}), corner(last, {1, 1}), corner(last, {1, 0})});
  }
}

/// Whether the floor is narrower than the agent, straight across from a closed side.
bool BakedMap::is_too_narrow(Node node, std::size_t side) const {
  const Stance stance(plan_.frame, plan_.options.agent_radius);
  for (int width = 0; width < 2 * in_cells(stance.radius); ++width) {
    if (node == no_node) return true;
    if (plan_.frame.has_true_walls && standing_at(node, stance)) return false;
    node = floors_->nodes[node].next[(side + 2) % 4];
  }
  return false;
}

/// The edges of the floors: green on the ground, blue above it, and amber beside a gap that is too narrow.
void BakedMap::draw(DebugDraw& draw) const {
  for (Node node = 0; node < floors_->nodes.size(); ++node) {
    for (std::size_t side = 0; side < 4; ++side) {
      if (floors_->nodes[node].next[side] != no_node) continue;
      const std::uint32_t color = is_too_narrow(node, side)                  ? 0xFFB224
                                  : floors_->in(cell_of(node)).first == node ? 0x46A758
                                                                             : 0x3E8EDE;
      const Place out{0.5 * cell_moves[side].x, 0.5 * cell_moves[side].y};
      const Place middle = floors_->center_of(node) + out;
      draw.line(point_of(node, middle + Place{out.z, out.x}), point_of(node, middle - Place{out.z, out.x}),
                {"map", color});
    }
  }
  if (waypoints() != nullptr) draw_waypoints(draw);
}

void BakedMap::draw_waypoints(DebugDraw& draw) const {
  const Stance stance(plan_.frame, plan_.options.agent_radius);
  for (const Node node : waypoints()->nodes) {
    waypoints()->for_each_near(cell_of(node), [&](Node other) {
      if (other > node && surface_is_clear(place_of(node, stance), place_of(other, stance), stance.radius))
        draw.line(place_of(node, stance), place_of(other, stance), {"waypoints", 0x2EC4D6, 0.5F});
    });
  }
}

}  // namespace wits::detail
