// The queries of `Floors` that look at its true walls.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "floors.hpp"

namespace wits::detail {
namespace {

/// Cells by which sums that should be equal may differ.
constexpr double wall_rounding = 1e-4;

bool is_on_storey(const Floors& floors, Node node, Place spot, const TrueWall& wall, Place away) {
  constexpr double steepest_stair = 2;
  const float rise = std::abs(wall.height - floors.nodes[node].sample.height);
  if (rise <= floors.walls.step) return true;
  if (rise > floors.walls.knee + steepest_stair * floors.frame.size * away.length()) return false;
  const Node beside = floors.trace(node, spot, away * -1, [](Node, double, double) { return true; }).node;
  return std::abs(wall.height - floors.nodes[beside].sample.height) <= floors.walls.knee;
}

template <class Visit>
void visit_true_walls(const Floors& floors, Node node, Place spot, double least, double most, Visit visit) {
  const double least_squared = least > 0 ? least * least : 0;
  double most_squared = most * most;
  const auto visit_row = [&](std::int32_t row, double off_z) {
    if (off_z * off_z >= most_squared || row < 0 || row >= floors.frame.depth) return false;
    const double half = math::sqrt(most_squared - off_z * off_z);
    const auto column = [&](double x) {
      return static_cast<std::int32_t>(math::clamp(x, 0.0, floors.frame.width - 0.5));
    };
    for (const TrueWall& wall : floors.walls.in(row, column(spot.x - half), column(spot.x + half))) {
      const Place away = wall.to(spot);
      const double squared = away.dot(away);
      if (squared < most_squared && squared >= least_squared && is_on_storey(floors, node, spot, wall, away))
        most_squared = math::smaller(most_squared, visit(wall, away));
    }
    return true;
  };
  const std::int32_t own = floors.nodes[node].z;
  visit_row(own, 0);
  for (std::int32_t rows = 1;; ++rows) {
    const bool goes_on = visit_row(own + rows, own + rows - spot.z);
    if (!visit_row(own - rows, spot.z - (own - rows + 1)) && !goes_on) return;
  }
}

std::optional<Place> from_nearest_true_wall(const Floors& floors, Node node, Place spot, double least,
                                            double most) {
  std::optional<Place> nearest;
  visit_true_walls(floors, node, spot, least, most, [&](const TrueWall& /*wall*/, Place away) {
    nearest = away;
    return away.dot(away);
  });
  return nearest;
}

/// How far a spot must go, straight out from a wall that is `gap` away, for a facing wall to be as near.
double way_to_middle(const TrueWall& facing, Place spot, Place out, double gap) {
  constexpr double least_facing = 0.2;  // the cosine of the angle between the walls
  constexpr int newton_steps = 3;       // one is exact, except at the end of a wall
  double shift = 0;
  for (int step = 0; step < newton_steps && shift <= Floors::half_diagonal; ++step) {
    const Place away = facing.to(spot + out * shift);
    const double size = away.length();
    const double closing = -away.dot(out) / size;
    if (step == 0 && !(closing > least_facing)) return endless;
    shift += (size - gap - shift) / (1 + closing);
  }
  return shift;
}

}  // namespace

void Floors::for_each_true_wall(Node node, Place spot, double most,
                                FunctionRef<void(const TrueWall&)> visit) const {
  visit_true_walls(*this, node, spot, 0, most, [&](const TrueWall& wall, Place /*away*/) {
    visit(wall);
    return endless;
  });
}

std::optional<Place> Floors::from_true_wall(Node node, Place spot, double limit) const {
  const double off_center = (spot - center_of(node)).length() + wall_rounding;
  const double least = nodes[node].clearance - off_center;
  if (least >= limit) return {};
  if (least <= 0 && way_off_drop(node, spot)) return Place{};
  const double doubt = nodes[node].clearance < exact_clearance ? 0 : 4 * half_diagonal;
  const double likely = math::smaller(nodes[node].clearance + doubt + off_center, limit);
  const std::optional<Place> away = from_nearest_true_wall(*this, node, spot, least, likely);
  return away || likely == limit ? away : from_nearest_true_wall(*this, node, spot, least, limit);
}

/// A spot is over a drop if it is behind the nearest one, or behind both where two are nearest at their
/// corner.
std::optional<Place> Floors::way_off_drop(Node node, Place spot) const {
  if (nodes[node].clearance > half_diagonal) return {};
  const float height = height_at(node, spot);
  double least = endless;
  int votes = 0;
  bool is_in_front = false;
  Place back;
  visit_true_walls(*this, node, spot, 0, 1, [&](const TrueWall& wall, Place away) {
    const double gap = away.length();
    if (wall.kind != TrueWall::Kind::drop || std::abs(wall.height - height) > walls.step ||
        gap > least + wall_rounding)
      return endless;
    if (gap < least - wall_rounding) {
      least = gap;
      votes = 0;
      is_in_front = false;
      back = away * -1;
    }
    const double depth = -wall.along().cross(away);
    is_in_front = is_in_front || depth < -wall_rounding;
    if (depth > 0) votes += depth > gap - wall_rounding ? 2 : 1;
    back = back + wall.along().left() * (1.0 / 64);
    return endless;
  });
  return votes >= 2 && !is_in_front ? std::optional(back) : std::nullopt;
}

/// A true wall is within a cell of a closed side, which keeps the search for it short.
double Floors::measure_clearance(Node node) const {
  const Place center = center_of(node);
  const double margin = frame.has_true_walls ? 2 * half_diagonal : 0;
  const std::optional<Place> side = from_closed_side(node, center, kept_clearance + margin);
  if (!side) return kept_clearance;
  if (!frame.has_true_walls) return side->length();
  if (side->length() - margin >= exact_clearance) return side->length() - margin;
  const double most = side->length() + margin;
  const std::optional<Place> away =
      from_nearest_true_wall(*this, node, center, side->length() - margin, most);
  if (!away) return most;
  return away->length() < half_diagonal && way_off_drop(node, center) ? 0 : away->length();
}

/// The centre moves straight away from its nearest wall until one that faces it is as near.
std::optional<Place> Floors::tight_spot(Node& node, double radius) const {
  constexpr double enough_spare = 0.15;
  const Place center = center_of(node);
  if (const float kept = nodes[node].clearance; kept < exact_clearance) {
    const auto is_much_roomier = [&](Node next) {
      return next != no_node && nodes[next].clearance > kept + 0.7F;
    };
    // No second wall is near if the room grows as fast as it does beside a lone one.
    if (kept < radius - half_diagonal || std::ranges::any_of(nodes[node].next, is_much_roomier))
      return kept >= radius ? std::optional(center) : std::nullopt;
  }
  const std::optional<Place> away = from_true_wall(node, center, radius + half_diagonal);
  if (!away) return center;
  const double gap = away->length();
  if (gap == 0) return {};
  if (gap >= radius + enough_spare) return center;
  const Place out = *away * (1 / gap);
  double shift = endless;
  visit_true_walls(*this, node, center, gap - wall_rounding, gap + 2 * half_diagonal,
                   [&](const TrueWall& wall, Place other) {
                     if (other.dot(out) < 0)
                       shift = math::smaller(shift, way_to_middle(wall, center, out, gap));
                     return endless;
                   });
  if (shift <= half_diagonal && gap + shift >= radius) {
    const Sweep moved = sweep(node, center, out * shift, 2 * slack, 0);
    const Place spot = center + out * shift;
    if (!moved.has_hit() && !from_true_wall(moved.node, spot, math::larger(radius, gap))) {
      node = moved.node;
      return spot;
    }
  }
  return gap >= radius ? std::optional(center) : std::nullopt;
}

}  // namespace wits::detail
