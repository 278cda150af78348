#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "graph.hpp"

namespace wits::detail::navmesh {
namespace {

constexpr auto any_cell = [](CellRef /*cell*/) { return true; };

bool is_within(std::span<const Corner> corners, Vec3 point, float tolerance) {
  return std::ranges::all_of(corners,
                             [&](const Corner& corner) { return corner.depth_of(point) >= -tolerance; });
}

/// Follows a line through every portal that it touches, farthest first. Paths run through corners and along
/// edges, where picking a single exit from each cell would go wrong.
class LineWalk {
 public:
  LineWalk(View view, Vec3 from, Vec3 to)
      : view_(view),
        from_(from),
        to_(to),
        length_(ground_distance(from, to)),
        way_(length_ > 0 ? on_ground(to - from) * (1 / length_) : Vec3{1, 0, 0}),
        tolerance_(tolerance_at(from)) {}

  Trace run(CellRef start, FunctionRef<bool(CellRef)> may_enter) {
    result_.cell = start;
    enter(start, 0);
    float farthest = 0;
    for (std::size_t stalled = 0; waiting_ > 0 && stalled < memory; ++stalled) {
      Entry& best = *std::max_element(open_.data(), open_.data() + waiting_,
                                      [](const Entry& a, const Entry& b) { return a.metres < b.metres; });
      const Entry entry = std::exchange(best, open_[--waiting_]);
      if (entry.metres > farthest) stalled = 0;
      farthest = math::larger(farthest, entry.metres);
      const Layer& layer = entry.tile->layer(view_);
      const Cell& cell = layer.cells[entry.index];
      if (ends_in({entry.tile, entry.index}, layer, cell)) break;
      for (const Portal& portal : layer.portals_of(cell)) {
        const float metres = touch(portal, entry.metres);
        if (metres >= 0 && !has_seen(portal.to) && may_enter(portal.to)) enter(portal.to, metres);
      }
    }
    return result_;
  }

 private:
  static constexpr std::size_t memory = 64;

  struct Entry {
    const Tile* tile;
    std::uint32_t index;
    float metres;
  };

  void enter(CellRef cell, float metres) {
    const Entry entry{cell.tile, cell.index, metres};
    if (waiting_ == memory) waiting_ = 0;
    open_[waiting_++] = entry;
    seen_[seen_count_++ % memory] = entry;
  }

  [[nodiscard]] bool has_seen(CellRef cell) const {
    for (std::size_t back = 1; back <= math::smaller(seen_count_, memory); ++back) {
      const Entry& entry = seen_[(seen_count_ - back) % memory];
      if (entry.index == cell.index && entry.tile == cell.tile) return true;
    }
    return false;
  }

  /// Metres along the line, from `passed` on, at which it first touches the portal; negative if it does not.
  [[nodiscard]] float touch(const Portal& portal, float passed) const {
    const Vec3 left = portal.left - from_;
    const Vec3 right = portal.right - from_;
    const float left_off = left.x * way_.z - left.z * way_.x;
    const float right_off = right.x * way_.z - right.z * way_.x;
    if (math::smaller(left_off, right_off) > tolerance_ || math::larger(left_off, right_off) < -tolerance_)
      return -1;
    float first = dot(left, way_);
    float last = dot(right, way_);
    if (left_off != right_off) {
      const float slope = (last - first) / (right_off - left_off);
      first += (math::clamp(left_off, -tolerance_, tolerance_) - left_off) * slope;
      last += (math::clamp(right_off, -tolerance_, tolerance_) - right_off) * slope;
    }
    if (first > last) std::swap(first, last);
    return last < passed - 2 * tolerance_ || first > length_ + tolerance_ ? -1 : math::larger(first, passed);
  }

  /// Notes where the line leaves the cell, if it does.
  bool ends_in(CellRef place, const Layer& layer, const Cell& cell) {
    const Corner* exit = nullptr;
    float exit_share = 0;
    float soonest = math::infinity;
    for (const Corner& corner : layer.corners_of(cell)) {
      const float end_depth = corner.depth_of(to_);
      if (end_depth >= -tolerance_) continue;
      const float depth = math::larger(corner.depth_of(from_), 0.0F);
      const float share = depth / (depth - end_depth);
      // At a corner, a wall says more than a portal does.
      const float metres = share * length_ + (corner.is_open ? 2 * tolerance_ : 0);
      if (metres >= soonest) continue;
      soonest = metres;
      exit_share = share;
      exit = &corner;
    }
    if (exit == nullptr) {
      if (!grown(cell.box, 2 * tolerance_).covers(to_)) return false;
      const float rise = to_.y - place.tile->height_on(cell.polygon, to_);
      result_ = {rise >= -place.tile->step() && rise <= math::larger(place.tile->step(), Zone::headroom), 1,
                 place};
      return true;
    }
    const float score = exit_share * length_ - (exit->is_open ? 2 * tolerance_ : 0);
    if (score > best_score_) {
      best_score_ = score;
      result_ = {false, exit_share, place, {exit->in_x, 0, exit->in_z}};
    }
    return false;
  }

  View view_;
  Vec3 from_;
  Vec3 to_;
  float length_;
  Vec3 way_;
  float tolerance_;
  Trace result_;
  float best_score_ = -math::infinity;
  std::size_t waiting_ = 0;
  std::size_t seen_count_ = 0;
  std::array<Entry, memory> open_;  // Both are written before they are read.
  std::array<Entry, memory> seen_;
};

Place end_of(const Trace& trace, Vec3 from, Vec3 to) {
  return {trace.cell, closest_in(View::ground, trace.cell, between(from, to, trace.fraction))};
}

/// A walk that ends just past a portal counts as ending before it. That is nothing to a stride, but it would
/// make a wall of every portal for short steps, and far from the origin, where floats are coarse.
Place end_of_step(const Graph& graph, const Trace& trace, Vec3 from, Vec3 to) {
  Place end = end_of(trace, from, to);
  float missed = ground_distance(end.at, to);
  if (trace.fraction < 1 || missed <= math::smaller(1.5e-3F, ground_distance(from, to) / 4)) return end;
  graph.for_each_cell(View::ground, grown({to, to}, missed), [&](CellRef place, const Cell& /*cell*/) {
    const Vec3 at = closest_in(View::ground, place, to);
    if (ground_distance(at, to) >= missed || std::abs(at.y - end.at.y) > place.tile->step()) return;
    missed = ground_distance(at, to);
    end = {place, at};
  });
  return end;
}

bool is_in_portal(std::span<const Portal> portals, std::uint32_t side, Vec3 point) {
  return std::ranges::any_of(portals, [&](const Portal& portal) {
    return portal.side == side && ground_distance(closest_from_above(portal.left, portal.right, point),
                                                  point) <= tolerance_at(point);
  });
}

/// How many times farther from the mesh the floor reaches in a corner than along a wall.
constexpr float corner_reach = 1.5F;

}  // namespace

Vec3 closest_in(View view, CellRef cell, Vec3 point) {
  const Layer& layer = cell.tile->layer(view);
  const Cell& shape = layer.cells[cell.index];
  const std::span<const Corner> corners = layer.corners_of(shape);
  Vec3 closest = point;
  if (!shape.box.covers(point) || !is_within(corners, point, 0)) {
    double best = math::infinity;
    Vec3 from = corners.back().at;
    for (const Corner& corner : corners) {
      const Vec3 place = closest_from_above(std::exchange(from, corner.at), corner.at, point);
      const double x = double{place.x} - point.x;
      const double z = double{place.z} - point.z;
      if (x * x + z * z >= best) continue;
      best = x * x + z * z;
      closest = place;
    }
  }
  closest.y = cell.tile->height_on(shape.polygon, closest);
  return closest;
}

float distance_squared_to(const NavBounds& box, Vec3 point) {
  return distance_squared(
      point, {math::clamp(point.x, box.low.x, box.high.x), math::clamp(point.y, box.low.y, box.high.y),
              math::clamp(point.z, box.low.z, box.high.z)});
}

std::optional<Place> floor_under(const Graph& graph, View view, Vec3 point, SpotTest accepts) {
  if (!is_in_world(point)) return {};
  const float tolerance = tolerance_at(point);
  std::optional<Place> best;
  graph.for_each_cell(view, grown({point, point}, tolerance), [&](CellRef place, const Cell& cell) {
    if (!is_within(place.tile->layer(view).corners_of(cell), point, tolerance)) return;
    Place spot{place, {point.x, place.tile->height_on(cell.polygon, point), point.z}};
    if (spot.at.y > point.y + place.tile->step()) return;
    if (best && std::abs(spot.at.y - point.y) >= std::abs(best->at.y - point.y)) return;
    if (accepts(spot) && spot.at.x == point.x && spot.at.z == point.z) best = spot;
  });
  return best;
}

std::optional<Place> nearest_spot(const Graph& graph, View view, Vec3 point, float max_distance,
                                  SpotTest accepts) {
  std::optional<Place> best = floor_under(graph, view, point, accepts);
  if (best && std::abs(best->at.y - point.y) <= math::smaller(max_distance, Zone::headroom)) return best;
  best.reset();
  if (!is_in_world(point)) return best;
  const NavBounds& all = graph.bounds();
  const float limit = math::smaller(max_distance, distance(point, all.low) + distance(all.low, all.high) + 1);
  float best_squared = limit * limit;
  float reach = 0.5F;
  while (!(best && best_squared <= reach * reach)) {
    reach = math::smaller(reach * 4, limit);
    graph.for_each_cell(view, grown({point, point}, reach), [&](CellRef place, const Cell& cell) {
      if (distance_squared_to(cell.box, point) > best_squared) return;
      Place spot{place, closest_in(view, place, point)};
      if (distance_squared(spot.at, point) > best_squared || !accepts(spot) ||
          distance_squared(spot.at, point) > best_squared)
        return;
      best = spot;
      best_squared = distance_squared(spot.at, point);
    });
    if (reach >= limit) break;
  }
  return best;
}

bool is_on_rim(const Graph& graph, View view, const Place& edge, Vec3 point) {
  const Tile& tile = *edge.cell.tile;
  const float reach = tile.rim + tolerance_at(point);
  const float gap = ground_distance(edge.at, point);
  if (gap <= reach || gap > corner_reach * reach) return gap <= reach;
  // In a corner, the point is on the rim of an edge that ends near here.
  const float nearby = reach - tile.radius;
  bool is_in_corner = false;
  graph.for_each_cell(view, grown({edge.at, edge.at}, nearby), [&](CellRef place, const Cell& cell) {
    const std::span<const Corner> corners = place.tile->layer(view).corners_of(cell);
    for (std::size_t side = 0; side < corners.size(); ++side) {
      const Vec3 wall =
          closest_from_above(corners[side].at, corners[(side + 1) % corners.size()].at, edge.at);
      const float beyond = -corners[side].depth_of(point);
      is_in_corner = is_in_corner || (!corners[side].is_open && beyond > 0 && beyond <= reach &&
                                      ground_distance(wall, edge.at) <= nearby &&
                                      std::abs(wall.y - edge.at.y) <= tile.step());
    }
  });
  return is_in_corner;
}

std::optional<Place> storey_of(const Graph& graph, View view, Vec3 point, SpotTest accepts) {
  const std::optional<Place> floor = floor_under(graph, view, point, accepts);
  if (!floor || point.y - floor->at.y <= Zone::headroom) return floor;
  const std::optional<Place> edge = nearest_spot(
      graph, view, point, corner_reach * graph.widest_rim() + floor->cell.tile->step(),
      [&](Place& spot) { return std::abs(spot.at.y - point.y) <= spot.cell.tile->step() && accepts(spot); });
  return edge && is_on_rim(graph, view, *edge, point) ? edge : floor;
}

Trace trace_line(View view, const Place& from, Vec3 to, FunctionRef<bool(CellRef)> may_enter) {
  LineWalk walk(view, from.at, to);
  return walk.run(from.cell, may_enter);
}

NavHit line_on(const Graph& graph, Vec3 from, Vec3 to) {
  const std::optional<Place> start = floor_under(graph, View::ground, from);
  if (!start || !is_in_world(to)) return {false, 0, start ? start->at : from};
  Trace trace = trace_line(View::ground, *start, to, any_cell);
  const Place end = end_of(trace, from, to);
  if (!trace.is_clear && trace.fraction == 1) {
    // A goal in the air belongs to the floor that it would fall to.
    const std::optional<Place> floor = storey_of(graph, View::ground, to);
    trace.is_clear = floor && std::abs(floor->at.y - end.at.y) <= end.cell.tile->step();
  }
  return {trace.is_clear, trace.fraction, end.at, trace.normal};
}

Vec3 slide_on(const Graph& graph, Vec3 from, Vec3 to) {
  std::optional<Place> spot = storey_of(graph, View::ground, from);
  if (!spot) spot = nearest_spot(graph, View::ground, from, math::infinity);
  if (!spot || !is_in_world(to)) return spot ? spot->at : from;
  const Vec3 wanted = on_ground(to - spot->at);
  constexpr int most_contacts = 6;
  Vec3 move = wanted;
  for (int contact = 0; contact < most_contacts && dot(move, wanted) > 0; ++contact) {
    const Trace trace = trace_line(View::ground, *spot, spot->at + move, any_cell);
    spot = end_of_step(graph, trace, spot->at, spot->at + move);
    move *= 1 - trace.fraction;
    move -= trace.normal * dot(move, trace.normal);
  }
  return spot->at;
}

void follow_on(const Graph& graph, Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit) {
  std::optional<Place> spot = floor_under(graph, View::ground, from);
  if (!spot || !is_in_world(to)) return;
  constexpr float bend = 0.02F;  // metres
  const int steps = 1 + static_cast<int>(math::smaller(ground_distance(from, to), 1000.0F));
  float leg_rise = 0;
  for (int step = 1; step <= steps; ++step) {
    const Vec3 before = spot->at;
    const Vec3 next = between(from, to, static_cast<float>(step) / static_cast<float>(steps));
    spot = end_of(trace_line(View::ground, *spot, next, any_cell), before, next);
    const float rise = spot->at.y - before.y;
    if (step > 1 && std::abs(rise - leg_rise) <= bend) continue;
    if (step > 1) visit(before);
    leg_rise = rise;
  }
}

float clearance_on(const Graph& graph, Vec3 point, float limit) {
  const std::optional<Place> spot = floor_under(graph, View::ground, point);
  if (!spot) return 0;
  // The mesh's edge is already an agent's radius from the wall.
  const float radius = spot->cell.tile->radius;
  if (limit <= radius) return limit;
  float nearest = math::smaller(limit - radius, 4 * world_extent);
  graph.for_each_cell(View::ground, grown({point, point}, nearest), [&](CellRef place, const Cell& cell) {
    const Layer& ground = place.tile->ground;
    const std::span<const Corner> corners = ground.corners_of(cell);
    for (std::uint32_t side = 0; side < corners.size(); ++side) {
      Vec3 wall = closest_from_above(corners[side].at, corners[(side + 1) % corners.size()].at, point);
      const float gap = ground_distance(wall, point);
      if (gap >= nearest || is_in_portal(ground.portals_of(cell), side, wall)) continue;
      wall.y = place.tile->height_on(cell.polygon, wall);
      if (trace_line(View::ground, *spot, wall, any_cell).is_clear) nearest = gap;
    }
  });
  return math::smaller(nearest + radius, limit);
}

}  // namespace wits::detail::navmesh
