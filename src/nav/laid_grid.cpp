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

}  // namespace

std::size_t LaidGrid::class_of(const Terrain& terrain) {
  const double eighths = std::ceil(8 * terrain.profile.radius / terrain.frame.size);
  return static_cast<std::size_t>(math::clamp<double>(eighths, 1, radius_classes)) - 1;
}

void LaidGrid::lay(const Terrain& terrain, std::span<const LinkEdge> links, const Tolls* tolls) {
  const Grid& grid = *terrain.map.plain_grid();
  bare_ = &Internals::storage(grid);
  if (!surface_hash_ || frame_ != terrain.frame || level_ != grid.placement().origin.y ||
      (surface_hash_ != grid.hash() && !follow_edits())) {
    frame_ = terrain.frame;
    least_radius_ = static_cast<double>(class_of(terrain)) * frame_.size / 8;
    most_radius_ = least_radius_ + frame_.size / 8;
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
      for (std::int32_t around = 0; around < 9; ++around) {
        gathered_.push_back({math::clamp(cell.x + around % 3 - 1, 0, cells_.width - 1),
                             math::clamp(cell.y + around / 3 - 1, 0, cells_.height - 1)});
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
      frame_, zone.bounds(), (is_obstacle ? -2 : -1) * move - margin,
      move + margin + (is_obstacle ? most_radius_ : 0),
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
  for (const GridCell cell : gathered_) {
    set_mark(cell, irregular, needs_tests(cells_.slot(cell)) || has_irregular_move(cell));
    update_moves_at(cell);
  }
}

void LaidGrid::set_mark(GridCell cell, unsigned mark, bool is_set) {
  std::uint8_t& marks = marks_[cells_.slot(cell)];
  marks = static_cast<std::uint8_t>(is_set ? marks | mark : marks & ~mark);
}

void LaidGrid::mark_by_zones(GridCell cell) {
  const Vec3 place = place_of(cell);
  const double move = longest_move * frame_.size;
  set_mark(cell, blocked | outline | irregular, false);
  if (!bare_->jumps.is_open(cells_.slot(cell))) return;
  ZoneShapes::for_each_near(
      zones_, place, place, static_cast<float>(move), [&](const Zone& zone, const ZoneShape& shape) {
        const double gap = gap_to(zone, shape, place);
        if (std::abs(gap) > move) return;
        if (zone.kind != ZoneKind::obstacle) {
          set_mark(cell, zone.kind == ZoneKind::cost || zone.kind == ZoneKind::danger ? outline : irregular,
                   true);
        } else if (gap < least_radius_ - 2 * slack_at(place)) {
          set_mark(cell, blocked, true);
        }
      });
}

/// A move between open cells may clip an obstacle, and a diagonal may be the only way between two.
bool LaidGrid::has_irregular_move(GridCell cell) {
  const auto is_blocked = [&](GridCell at) { return (marks_[cells_.slot(at)] & blocked) != 0; };
  if (is_blocked(cell)) return false;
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
    const GridCell across{next.x, cell.y};
    const GridCell down{cell.x, next.y};
    const auto leads_round = [&](GridCell side) {
      return !is_blocked(side) && !is_barred(cell, side, most_radius_) &&
             !is_barred(side, next, most_radius_);
    };
    if (is_blocked(across) || is_blocked(down)
            ? !leads_round(across) && !leads_round(down) && !is_barred(cell, next, least_radius_)
            : is_barred(cell, next, most_radius_))
      return true;
  }
  return false;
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
