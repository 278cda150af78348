#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/grid/geometry.hpp>

#include "plane.hpp"

namespace wits {
namespace {

using detail::GridPoint;

/// A line's entry into a cell.
struct Crossing {
  GridCell cell{};
  GridCell step{};        ///< from the cell before
  double fraction = 0;    ///< of the whole line
  bool is_graze = false;  ///< the line only passes the cell's corner
};

/// Visits the cells after the first, in order, while `visit` returns true. Within `slack` of a corner,
/// the line grazes the cells on both sides.
template <class Visit>
bool trace(GridPoint from, GridPoint to, double slack, Visit visit) {
  GridCell cell = detail::cell_under(from);
  const GridCell last = detail::cell_under(to);
  const GridCell step{to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
  const GridPoint span{std::abs(to.x - from.x), std::abs(to.y - from.y)};
  const double tie = slack * (span.x + span.y);
  GridPoint edge{step.x > 0 ? cell.x + 1 - from.x : from.x - cell.x,
                 step.y > 0 ? cell.y + 1 - from.y : from.y - cell.y};
  while (cell != last) {
    const double y_lead = edge.x * span.y - edge.y * span.x;
    const bool along_x = cell.x != last.x && (cell.y == last.y || y_lead <= tie);
    const bool along_y = cell.y != last.y && (cell.x == last.x || y_lead >= -tie);
    const double fraction = along_x && (!along_y || y_lead <= 0) ? edge.x / span.x : edge.y / span.y;
    if (along_x && along_y &&
        !(visit(Crossing{{cell.x + step.x, cell.y}, {step.x, 0}, fraction, true}) &&
          visit(Crossing{{cell.x, cell.y + step.y}, {0, step.y}, fraction, true}))) {
      return false;
    }
    const GridCell taken{along_x ? step.x : 0, along_y ? step.y : 0};
    cell = {cell.x + taken.x, cell.y + taken.y};
    edge = edge + GridPoint{along_x ? 1.0 : 0.0, along_y ? 1.0 : 0.0};
    if (!visit(Crossing{cell, taken, fraction})) return false;
  }
  return true;
}

/// Too large for a line that crosses the cell.
double gap_squared(GridPoint from, GridPoint to, GridCell cell) {
  double gap = math::smaller((from - detail::clamp_to_cell(from, cell)).squared(),
                             (to - detail::clamp_to_cell(to, cell)).squared());
  const GridPoint along = to - from;
  if (along.squared() == 0) return gap;
  for (const GridPoint corner : {GridPoint{0, 0}, GridPoint{1, 0}, GridPoint{0, 1}, GridPoint{1, 1}}) {
    const GridPoint offset = GridPoint{cell.x + corner.x, cell.y + corner.y} - from;
    const double fraction =
        math::clamp((offset.x * along.x + offset.y * along.y) / along.squared(), 0.0, 1.0);
    gap = math::smaller(gap, (offset - along * fraction).squared());
  }
  return gap;
}

/// Whether the line has a point that is `depth` or more inside the cell.
bool cuts_into(GridPoint from, GridPoint to, GridCell cell, double depth) {
  const double half = 0.5 - depth;
  const GridPoint along = (to - from) * 0.5;
  const GridPoint off = from + along - GridPoint{cell.x + 0.5, cell.y + 0.5};
  const GridPoint span{std::abs(along.x), std::abs(along.y)};
  return std::abs(off.x) <= half + span.x && std::abs(off.y) <= half + span.y &&
         std::abs(off.x * along.y - off.y * along.x) <= half * (span.x + span.y);
}

/// Visits the blocked cells within `margin` of a line, and some beyond, while `visit` returns true. It reads
/// whole rows or columns of bits, whichever are fewer. The margin may reach one cell past the grid.
template <class Visit>
WITS_INLINE bool visit_walls_near(const Grid& grid, GridPoint from, GridPoint to, double margin,
                                  Visit visit) {
  const bool by_rows = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
  if (!by_rows) {
    from = {from.y, from.x};
    to = {to.y, to.x};
  }
  if (to.y < from.y) std::swap(from, to);
  const double rise = to.y - from.y;
  const bool is_level = rise < 1e-6;
  const double slope = is_level ? 0 : (to.x - from.x) / rise;
  const auto floor_of = [](double place) { return static_cast<std::int32_t>(place + 2) - 2; };
  const detail::StopLines& lines = detail::Internals::storage(grid).jumps;
  for (std::int32_t line = floor_of(from.y - margin), last_line = floor_of(to.y + margin); line <= last_line;
       ++line) {
    const double entry = from.x + slope * math::larger(line - margin - from.y, 0.0);
    const double exit = is_level ? to.x : from.x + slope * math::smaller(line + 1 + margin - from.y, rise);
    const std::int32_t last = floor_of(math::larger(entry, exit) + margin);
    for (std::int32_t first = floor_of(math::smaller(entry, exit) - margin); first <= last; first += 64) {
      const std::uint64_t open =
          lines.open_from(by_rows ? lines.position({first, line}, 0) : lines.position({line, first}, 2));
      std::uint64_t walls = ~open & UINT64_MAX >> static_cast<unsigned>(63 - math::smaller(last - first, 63));
      for (; walls != 0; walls &= walls - 1) {
        const std::int32_t place = first + std::countr_zero(walls);
        if (!visit(by_rows ? GridCell{place, line} : GridCell{line, place})) return false;
      }
    }
  }
  return true;
}

/// Cells. A line that is no nearer than this to a wall's edge needs no tracing, on either side of that edge.
double doubt_of(const Grid& grid) { return 2 * detail::rounding_slack(grid) + 1e-3; }

double corner_slack(const Grid& /*grid*/, GridCell /*exact*/) { return 0; }
double corner_slack(const Grid& grid, Vec3 /*rounded*/) { return detail::rounding_slack(grid); }

template <class Position>
bool is_clear(const Grid& grid, Position start, Position end, float radius) {
  const double room = detail::radius_in_cells(grid, radius) - detail::rounding_slack(grid);
  GridPoint from = detail::to_plane(grid, start);
  GridPoint to = detail::to_plane(grid, end);
  if (!detail::is_inside(grid, from) || !detail::is_inside(grid, to)) return false;
  if (to.x < from.x || (to.x == from.x && to.y < from.y)) std::swap(from, to);
  if (room > 0 && (from.x - room < 0 || math::smaller(from.y, to.y) - room < 0 ||
                   to.x + room > grid.width() || math::larger(from.y, to.y) + room > grid.height()))
    return false;
  const double doubt = doubt_of(grid);
  bool needs_trace = false;
  const auto may_pass = [&](GridCell wall) {
    needs_trace = needs_trace || room <= 4 * doubt;
    return !cuts_into(from, to, wall, doubt) && !(room > 0 && gap_squared(from, to, wall) < room * room);
  };
  if (!visit_walls_near(grid, from, to, math::larger(room, 0.0) + doubt, may_pass)) return false;
  return !needs_trace || (grid.is_walkable(detail::cell_under(from)) &&
                          trace(from, to, corner_slack(grid, start),
                                [&](const Crossing& crossing) { return grid.is_walkable(crossing.cell); }));
}

/// What walking some straight legs costs.
struct Toll {
  double total = 0;
  float dearest = 0;

  template <class Position>
  void add(const Grid& grid, Position start, Position end) {
    const GridPoint from = detail::to_plane(grid, start);
    const GridPoint to = detail::to_plane(grid, end);
    if (!detail::is_inside(grid, from) || !detail::is_inside(grid, to)) return;
    const double length = (to - from).length();
    float cost = grid.cost(detail::cell_under(from));
    double paid = 0;
    const auto pay_up_to = [&](double fraction) {
      if (fraction > paid) total += (fraction - paid) * length * cost;
      paid = fraction;
      dearest = math::larger(dearest, cost);
    };
    trace(from, to, corner_slack(grid, start), [&](const Crossing& crossing) {
      if (crossing.is_graze) return true;
      pay_up_to(crossing.fraction);
      cost = grid.cost(crossing.cell);
      return true;
    });
    pay_up_to(1);
  }
};

template <class Position>
bool can_skip(const Grid& grid, std::span<const Position> stretch, float radius) {
  if (!is_clear(grid, stretch.front(), stretch.back(), radius)) return false;
  if (grid.is_uniform()) return true;
  Toll direct;
  direct.add(grid, stretch.front(), stretch.back());
  Toll around;
  for (std::size_t leg = 1; leg < stretch.size(); ++leg) around.add(grid, stretch[leg - 1], stretch[leg]);
  return direct.dearest <= around.dearest && direct.total <= around.total * (1 + 1e-6);
}

/// Finds each shortcut by doubling its reach and then halving, so a long straight costs few tests.
template <class Position>
void pull_tight(const Grid& grid, Vector<Position>& points, float radius) {
  std::size_t kept = 1;
  for (std::size_t anchor = 0; anchor + 1 < points.size();) {
    const std::span<const Position> rest = std::span(points).subspan(anchor);
    std::size_t good = 1;
    std::size_t bad = rest.size();
    while (good + 1 < bad) {
      const std::size_t tried = bad == rest.size() ? math::smaller(2 * good, bad - 1) : (good + bad) / 2;
      (can_skip(grid, rest.first(tried + 1), radius) ? good : bad) = tried;
    }
    anchor += good;
    points[kept++] = points[anchor];
  }
  points.resize(math::smaller(kept, points.size()));
}

template <class Position>
void smooth(const Grid& grid, Vector<Position>& points, float radius) {
  for (std::size_t before = SIZE_MAX; points.size() < before;) {
    before = points.size();
    pull_tight(grid, points, radius);
  }
}

}  // namespace

bool line_of_sight(const Grid& grid, Vec3 from, Vec3 to, float radius) {
  return is_clear(grid, from, to, radius);
}

bool line_of_sight(const Grid& grid, GridCell from, GridCell to, float radius) {
  return is_clear(grid, from, to, radius);
}

void smooth_path(const Grid& grid, Vector<GridCell>& cells, float radius) { smooth(grid, cells, radius); }
void smooth_path(const Grid& grid, Vector<Vec3>& points, float radius) { smooth(grid, points, radius); }

bool is_visible(const Grid& grid, Vec3 from, Vec3 to) {
  if (to.x < from.x || (to.x == from.x && to.z < from.z)) std::swap(from, to);
  const GridPoint start = detail::to_plane(grid, from);
  const GridPoint end = detail::to_plane(grid, to);
  const double doubt = doubt_of(grid);
  bool needs_trace = !detail::is_inside(grid, start) || !detail::is_inside(grid, end) || !is_in_world(to);
  const auto may_pass = [&](GridCell wall) {
    if (grid.is_see_through(wall)) return true;
    needs_trace = true;
    return !cuts_into(start, end, wall, doubt);
  };
  if (!needs_trace && !visit_walls_near(grid, start, end, doubt, may_pass)) return false;
  return !needs_trace || !cast_sight(grid, from, to);
}

std::optional<GridHit> cast_sight(const Grid& grid, Vec3 from, Vec3 to) {
  const GridHit at_once{.point = from, .cell = grid.cell_at(from)};
  const GridPoint start = detail::to_plane(grid, from);
  const bool is_near =
      start.x >= -1 && start.y >= -1 && start.x <= grid.width() + 1 && start.y <= grid.height() + 1;
  if (!is_near || !is_in_world(to)) return at_once;
  const auto stops_sight = [&](GridCell cell) {
    return !grid.is_walkable(cell) && !grid.is_see_through(cell);
  };
  GridPoint end = detail::to_plane(grid, to);
  const double whole = (end - start).length();
  // Beyond this the line has left the grid, and its cells might have no numbers.
  const double cells = math::smaller(whole, grid.width() + grid.height() + 4.0);
  if (cells < whole) end = start + (end - start) * (cells / whole);
  const double slack = detail::rounding_slack(grid);
  const double skin = slack + 1e-4;
  bool starts_in_wall = stops_sight(at_once.cell);
  std::optional<GridHit> hit;
  trace(start, end, slack, [&](const Crossing& crossing) {
    const double gone = crossing.fraction * cells;
    if (gone <= skin) {
      if (!crossing.is_graze) starts_in_wall = stops_sight(crossing.cell);
      return true;
    }
    if (starts_in_wall || cells - gone <= skin) return false;
    if (!stops_sight(crossing.cell)) return true;
    const auto share = static_cast<float>(gone / whole);
    hit = {
        distance(from, to) * share,
        detail::to_world(grid, start + (end - start) * crossing.fraction, from.y + (to.y - from.y) * share),
        unit(Vec3{-crossing.step.x, 0, -crossing.step.y}), crossing.cell};
    return false;
  });
  return starts_in_wall ? at_once : hit;
}

std::optional<GridHit> raycast(const Grid& grid, Vec3 origin, Vec3 direction, float max_distance) {
  if (!(max_distance >= 0)) return {};
  if (const GridCell first = grid.cell_at(origin); !grid.is_walkable(first))
    return GridHit{.point = origin, .cell = first};
  const GridPoint heading{direction.x, direction.z};
  if (!is_finite(direction) || heading.squared() == 0) return {};

  const double size = math::sqrt(heading.squared() + double{direction.y} * direction.y);
  const double cells_per_meter = heading.length() / size / grid.cell_size();
  const double reach = math::smaller<double>(max_distance, (grid.width() + grid.height()) / cells_per_meter);
  const GridPoint from = detail::to_plane(grid, origin);
  const GridPoint along = heading * (reach / size / grid.cell_size());
  std::optional<GridHit> hit;
  trace(from, from + along, detail::rounding_slack(grid), [&](const Crossing& crossing) {
    if (grid.is_walkable(crossing.cell)) return true;
    const double distance = crossing.fraction * reach;
    const auto height = static_cast<float>(origin.y + direction.y * (distance / size));
    hit = {static_cast<float>(distance), detail::to_world(grid, from + along * crossing.fraction, height),
           unit(Vec3{-crossing.step.x, 0, -crossing.step.y}), crossing.cell};
    return false;
  });
  return hit;
}

}  // namespace wits
