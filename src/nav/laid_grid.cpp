#include "laid_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "by_id.hpp"
#include "grid/moves.hpp"
#include "zone_shape.hpp"

namespace wits::detail {
namespace {

/// Cells. No move is longer, even after rounding.
constexpr double longest_move = 1.46;

/// Visits the cells in a box whose `gap_of` is from `least` to `most`. A gap is in metres from an outline, so
/// it tells how many cells can be passed over.
template <class GapOf, class Visit>
void for_each_by_outline(const CellFrame& frame, const NavBounds& box, double least, double most,
                         GapOf gap_of, Visit visit) {
  const GridCell first = frame.nearest_cell(box.low - Vec3{static_cast<float>(most)});
  const GridCell last = frame.nearest_cell(box.high + Vec3{static_cast<float>(most)});
  for (GridCell cell = first; cell.y <= last.y; ++cell.y) {
    for (cell.x = first.x; cell.x <= last.x;) {
      const double gap = gap_of(cell);
      const double off = math::larger(gap - most, least - gap);
      if (off <= 0) visit(cell);
      cell.x += static_cast<std::int32_t>(math::clamp<double>(off / frame.size, 1, frame.width));
    }
  }
}

double classes_for(const Terrain& terrain) {
  constexpr std::size_t large = 1U << 20U;
  return terrain.map.node_count() > large ? 4 : LaidGrid::radius_classes;
}

}  // namespace

std::size_t LaidGrid::class_of(const Terrain& terrain) {
  const double classes = classes_for(terrain);
  const double above = std::ceil(2 * classes * terrain.profile.radius / terrain.frame.size);
  return static_cast<std::size_t>(math::clamp(above, 1.0, classes)) - 1;
}

void LaidGrid::lay(const Terrain& terrain, std::span<const LinkEdge> links, const Tolls* tolls) {
  const Grid& grid = *terrain.map.plain_grid();
  bare_ = &Internals::storage(grid);
  if (!surface_hash_ || frame_ != terrain.frame || level_ != grid.placement().origin.y ||
      (surface_hash_ != grid.hash() && !follow_edits())) {
    frame_ = terrain.frame;
    const double range = frame_.size / 2 / classes_for(terrain);
    least_radius_ = static_cast<double>(class_of(terrain)) * range;
    most_radius_ = least_radius_ + range;
    start_from(grid);
  }
  surface_hash_ = grid.hash();
  if (content_hash_ != terrain.map.content_hash()) lay_zones(terrain.map.zones());
  content_hash_ = terrain.map.content_hash();
  lay_trip(terrain, links, tolls);
}

void LaidGrid::start_from(const Grid& grid) {
  content_hash_.reset();
  level_ = grid.placement().origin.y;
  cells_.width = bare_->width;
  cells_.height = bare_->height;
  cells_.stride = bare_->stride;
  cells_.moves = bare_->moves;
  cells_.jumps = bare_->jumps;
  marks_.assign(cells_.moves.size(), 0);
  bare_open_.resize(marks_.size() / 64 + 1);
  for (std::uint32_t word = 0; word < bare_open_.size(); ++word)
    bare_open_[word] = bare_->jumps.open_from(64 * word) & in_grid(word);
  const ZoneSet none;
  zones_ = none;
  trip_cells_.clear();
  constexpr std::size_t usual_cells = 1024;
  trip_cells_.reserve(usual_cells);
  gathered_.reserve(usual_cells);
}

std::uint64_t LaidGrid::in_grid(std::uint32_t word) const {
  return word + 1 < bare_open_.size() ? UINT64_MAX : (std::uint64_t{1} << (marks_.size() % 64)) - 1;
}

bool LaidGrid::follow_edits() {
  gathered_.clear();
  const auto stride = static_cast<std::uint32_t>(cells_.stride);
  for (std::uint32_t word = 0; word < bare_open_.size(); ++word) {
    const std::uint64_t open = bare_->jumps.open_from(64 * word) & in_grid(word);
    for (std::uint64_t edited = open ^ std::exchange(bare_open_[word], open); edited != 0;
         edited &= edited - 1) {
      const std::uint32_t slot = 64 * word + static_cast<std::uint32_t>(std::countr_zero(edited));
      const GridCell cell{static_cast<std::int32_t>(slot % stride) - 1,
                          static_cast<std::int32_t>(slot / stride) - 1};
      for (std::int32_t around = 0; around < 25; ++around) {
        gathered_.push_back({math::clamp(cell.x + around % 5 - 2, 0, cells_.width - 1),
                             math::clamp(cell.y + around / 5 - 2, 0, cells_.height - 1)});
      }
    }
    if (gathered_.size() > marks_.size() / 16) return false;
  }
  mark_gathered();
  return true;
}

void LaidGrid::gather_outline(const ZoneSet& zones, const Zone& zone) {
  const ZoneShape& shape = ZoneShapes::of(zones, zone);
  if (!zone.active || level_ < shape.bottom || level_ > shape.top) return;
  const double move = longest_move * frame_.size;
  const bool is_obstacle = zone.kind == ZoneKind::obstacle;
  // These are the cells whose marks or moves the zone has a say in, and a little over.
  const double margin = frame_.size / 16;
  for_each_by_outline(
      frame_, zone.bounds(), (is_obstacle ? -3 : -1) * move - margin,
      move + margin + (is_obstacle ? most_radius_ + move : 0),
      [&](GridCell cell) { return gap_to(zone, shape, place_of(cell)); },
      [&](GridCell cell) {
        if (bare_->jumps.is_open(cells_.slot(cell))) gathered_.push_back(cell);
      });
}

void LaidGrid::lay_zones(const ZoneSet& zones) {
  gathered_.clear();
  for_each_difference(zones_.all(), zones.all(), [&](const Zone& zone) {
    const bool is_old = !zones_.all().empty() && std::less_equal()(&zones_.all().front(), &zone) &&
                        std::less_equal()(&zone, &zones_.all().back());
    gather_outline(is_old ? zones_ : zones, zone);
  });
  zones_ = zones;
  mark_gathered();
}

void LaidGrid::mark_gathered() {
  for (const GridCell cell : gathered_) mark_by_zones(cell);
  for (const GridCell cell : gathered_) mark_irregular_moves(cell);
  for (const GridCell cell : gathered_) {
    set_mark(cell, by_barred, is_by_barred_move(cell));
    update_moves_at(cell);
  }
}

/// A run skips the cells that it takes for granted can be reached another way. A barred move spoils that for
/// any cell that is beside both of its ends.
bool LaidGrid::is_by_barred_move(GridCell cell) const {
  const std::uint32_t slot = cells_.slot(cell);
  const auto is_barred = [&](GridCell step) {
    return (marks_[cells_.slot({cell.x + step.x, cell.y + step.y})] & barred) != 0;
  };
  return bare_->jumps.is_open(slot) && (marks_[slot] & blocked) == 0 &&
         std::ranges::count_if(grid_steps, is_barred) >= 2;
}

void LaidGrid::set_mark(GridCell cell, unsigned mark, bool is_set) {
  std::uint8_t& marks = marks_[cells_.slot(cell)];
  marks = static_cast<std::uint8_t>(is_set ? marks | mark : marks & ~mark);
}

void LaidGrid::mark_by_zones(GridCell cell) {
  const Vec3 place = place_of(cell);
  const double move = longest_move * frame_.size;
  set_mark(cell, blocked | outline | irregular | barred | fence, false);
  if (!bare_->jumps.is_open(cells_.slot(cell))) return;
  ZoneShapes::for_each_near(zones_, place, place, static_cast<float>(move),
                            [&](const Zone& zone, const ZoneShape& shape) {
                              const double gap = gap_to(zone, shape, place);
                              if (std::abs(gap) > move) return;
                              if (is_priced(zone)) {
                                set_mark(cell, is_thin(zone, frame_) ? outline | fence : outline, true);
                              } else if (zone.kind != ZoneKind::obstacle) {
                                set_mark(cell, irregular | fence, true);
                              } else if (gap < least_radius_ - 2 * slack_at(place)) {
                                set_mark(cell, blocked, true);
                              }
                            });
}

/// A move between open cells may clip an obstacle, and a diagonal past a blocked cell may miss it.
void LaidGrid::mark_irregular_moves(GridCell cell) {
  const auto is_blocked = [&](GridCell at) { return (marks_[cells_.slot(at)] & blocked) != 0; };
  if (is_blocked(cell)) return;
  const Vec3 place = place_of(cell);
  const double reach = most_radius_ + longest_move * frame_.size;
  near_obstacles_.clear();
  ZoneShapes::for_each_near(
      zones_, place, place, static_cast<float>(reach), [&](const Zone& zone, const ZoneShape& shape) {
        if (zone.kind != ZoneKind::obstacle) return;
        if (const double gap = gap_to(zone, shape, place); gap < reach && gap > -longest_move * frame_.size)
          near_obstacles_.push_back({&zone, &shape});
      });
  const auto is_barred = [&](GridCell from, GridCell to, double radius) {
    return std::ranges::any_of(near_obstacles_, [&](const NearObstacle& near) {
      return first_contact(*near.zone, *near.shape, place_of(from), place_of(to), radius, false).has_value();
    });
  };
  for (unsigned direction = 0; direction < 8 && !near_obstacles_.empty(); ++direction) {
    const GridCell next = stepped(cell, direction);
    if ((unsigned{bare_->moves[cells_.slot(cell)]} >> direction & 1U) == 0 || is_blocked(next)) continue;
    const bool cuts_corner = is_blocked({next.x, cell.y}) || is_blocked({cell.x, next.y});
    if (cuts_corner) {
      if (!is_barred(cell, next, least_radius_)) set_mark(cell, irregular, true);
    } else if (is_barred(cell, next, most_radius_)) {
      return set_mark(cell, barred, true);
    }
  }
}

void LaidGrid::update_moves_at(GridCell cell) {
  set_moves(cells_, cell, halts_at(cells_.slot(cell)),
            [&](std::uint32_t slot) { return bare_->jumps.is_open(slot) && (marks_[slot] & blocked) == 0; });
}

void LaidGrid::lay_trip(const Terrain& terrain, std::span<const LinkEdge> links, const Tolls* tolls) {
  gathered_.clear();
  for (const LinkEdge& link : links) gathered_.push_back(terrain.map.cell_of(link.from));
  const double move = longest_move * frame_.size;
  Tolls::for_each(
      tolls != nullptr ? tolls->where(Tolls::every, [](const NavToll&) { return true; }) : 0,
      [&](std::size_t index) {
        const NavToll& toll = (*tolls)[index];
        for_each_by_outline(
            frame_, {toll.center - Vec3{toll.radius}, toll.center + Vec3{toll.radius}}, -move, move,
            [&](GridCell cell) { return ground_distance(place_of(cell), toll.center) - toll.radius; },
            [&](GridCell cell) { gathered_.push_back(cell); });
      });
  if (gathered_ == trip_cells_) return;
  for (const bool is_set : {false, true}) {
    if (is_set) trip_cells_ = gathered_;
    for (const GridCell cell : trip_cells_) {
      set_mark(cell, for_trip, is_set);
      update_moves_at(cell);
    }
  }
}

}  // namespace wits::detail
