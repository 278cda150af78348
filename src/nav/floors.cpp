#include "floors.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace wits::detail {
namespace {

constexpr std::size_t plus_x = 0;
constexpr std::size_t plus_z = 1;
constexpr std::size_t minus_x = 2;
constexpr std::size_t minus_z = 3;

/// Finds a moving disc's first contact with the walls that it is shown.
struct Contact {
  Place from;
  Place way;
  double radius;
  double end_radius;
  Sweep first{.fraction = endless};

  void meet_end(Place end) {
    const Place off = from - end;
    const double closing = -off.dot(way);
    const double across = off.x * way.z - off.z * way.x;
    const double depth_squared = end_radius * end_radius * way.dot(way) - across * across;
    if (closing <= 1e-12 || depth_squared <= 0) return;
    const double fraction = math::larger((closing - math::sqrt(depth_squared)) / way.dot(way), 0.0);
    if (fraction >= first.fraction) return;
    const Place away = off + way * fraction;
    first = {fraction, away * (1 / away.length())};
  }

  /// The wall on one side of the cell with this centre.
  void meet_wall(Place center, std::size_t side) {
    const Place out{1.0 * cell_moves[side].x, 1.0 * cell_moves[side].y};
    const Place along{-out.z, out.x};
    const Place middle = center + out * 0.5;
    const double gap = (middle - from).dot(out);
    if (const double closing = way.dot(out); closing > 1e-12 && gap >= 0) {
      const double fraction = math::larger((gap - radius) / closing, 0.0);
      if (fraction < first.fraction && std::abs((from + way * fraction - middle).dot(along)) <= 0.5)
        first = {fraction, out * -1};
    }
    meet_end(middle + along * 0.5);
    meet_end(middle - along * 0.5);
  }

  void meet_wall(const TrueWall& wall) {
    const Place along = wall.along() * (1 / wall.along().length());
    const Place off = from - wall.from();
    const Place normal = along.left() * (along.cross(off) < 0 ? -1 : 1);
    if (const double closing = -way.dot(normal); closing > 1e-12) {
      const double fraction = math::larger((off.dot(normal) - radius) / closing, 0.0);
      const double passed = (off + way * fraction).dot(along);
      if (fraction < first.fraction && passed >= 0 && passed <= wall.length) first = {fraction, normal};
    }
    meet_end(wall.from());
    meet_end(wall.from() + along * wall.length);
  }
};

/// Visits the floors up to `reach` steps along z and then along x. While a disc centred in the first cell
/// is clear, those include every floor that it covers.
template <class Visit>
void comb(const Floors& floors, Node node, int reach, Visit visit) {
  const auto walk = [&](Node first, std::size_t side, auto each) {
    Node at = floors.nodes[first].next[side];
    for (int step = 0; step < reach && at != no_node; ++step, at = floors.nodes[at].next[side]) each(at);
  };
  const auto row = [&](Node middle) {
    visit(middle);
    walk(middle, plus_x, visit);
    walk(middle, minus_x, visit);
  };
  row(node);
  walk(node, plus_z, row);
  walk(node, minus_z, row);
}

}  // namespace

std::optional<Place> Floors::from_closed_side(Node node, Place spot, double limit) const {
  const Place in = spot - corner_of(node);
  std::optional<Place> nearest;
  double least_squared = limit * limit;
  const auto consider = [&](Place away) {
    if (away.dot(away) >= least_squared) return;
    nearest = away;
    least_squared = away.dot(away);
  };
  const auto consider_run = [&](const std::array<std::uint16_t, 2>& run, double off_z) {
    consider({in.x - 1 - run[0], off_z});
    consider({in.x + run[1], off_z});
  };
  consider_run(nodes[node].open_run, 0);
  for (const std::size_t side : {plus_z, minus_z}) {
    const double step = side == plus_z ? -1 : 1;
    double off_z = side == plus_z ? in.z - 1 : in.z;
    for (Node at = node; off_z * off_z < least_squared; off_z += step) {
      const Node beyond = nodes[at].next[side];
      if (beyond == no_node) {
        consider({0, off_z});
        break;
      }
      consider_run(nodes[side == plus_z ? beyond : at].edge_run, off_z);
      at = beyond;
    }
  }
  return nearest;
}

Sweep Floors::sweep(Node node, Place from, Place way, double radius, double give) const {
  const bool is_wide = meets_true_walls(radius);
  const double core = is_wide ? slack + give : radius;
  const int reach = static_cast<int>(std::ceil(math::smaller(core, 65536.0)));
  const double ample = ample_clearance(radius);
  std::optional<Sweep> stop;
  const Sweep traced = trace(node, from, way, [&](Node at, double entered, double left) {
    if (nodes[at].clearance >= ample) return true;
    const Place middle = from + way * ((entered + left) / 2);
    const double half = (left - entered) / 2 * way.length();
    Contact contact{from, way, core, core - give};
    const auto meet = [&](const auto&... wall) {
      const Sweep before = contact.first;
      contact.meet_wall(wall...);
      // This wall is another floor's, which the disc has passed over or under.
      if (contact.first.fraction < entered - 1e-9) contact.first = before;
    };
    if (from_closed_side(at, middle, core + half)) {
      comb(*this, at, reach, [&](Node other) {
        for (std::size_t side = 0; side < 4; ++side) {
          if (nodes[other].next[side] == no_node) meet(center_of(other), side);
        }
      });
    }
    if (is_wide && nodes[at].clearance < radius + half + (middle - center_of(at)).length()) {
      contact = {from, way, radius, radius - give, contact.first};
      for_each_true_wall(at, middle, radius + half, [&](const TrueWall& wall) { meet(wall); });
    }
    if (contact.first.fraction > left || contact.first.fraction >= 1) return true;
    stop = {contact.first.fraction, contact.first.normal, at};
    return false;
  });
  return stop.value_or(traced);
}

Place Floors::slide(Node& node, Place from, Place way, double radius, double give) const {
  const auto move = [&](Place by, double size) {
    const Sweep swept = sweep(node, from, by, size, give);
    from = from + by * swept.fraction;
    node = swept.node;
    return swept;
  };
  if (const std::optional<Place> back = meets_true_walls(radius) ? way_off_drop(node, from) : std::nullopt)
    move(*back, 2 * give);
  constexpr int most_pushes = 4;
  std::optional<Place> away = from_wall(node, from, radius - give);
  for (int push = 0; away && push < most_pushes; ++push) {
    const double gap = away->length();
    const Place by = gap > 0 ? *away * ((radius - gap) / gap) : (center_of(node) - from) * (1.0 / 64);
    // Between two walls, go halfway to the second, and then along it and out of the wedge.
    const Sweep trial = sweep(node, from, by, math::larger(gap, 2 * give), give);
    move(by * (trial.has_hit() ? trial.fraction / 2 : 1), 2 * give);
    if (trial.has_hit()) move(by - trial.normal * by.dot(trial.normal), math::larger(gap, 2 * give));
    away = from_wall(node, from, radius - give);
  }
  if (away) radius = math::larger(away->length() + give, 2 * give);

  const Place wanted = way;
  constexpr int most_contacts = 5;
  for (int contact = 0; contact < most_contacts && way.dot(wanted) > 1e-18; ++contact) {
    const Sweep swept = move(way, radius);
    if (!swept.has_hit()) break;
    way = way * (1 - swept.fraction);
    way = way - swept.normal * way.dot(swept.normal);
  }
  return from;
}

}  // namespace wits::detail
