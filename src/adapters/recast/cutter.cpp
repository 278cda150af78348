#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tile.hpp"

namespace wits::detail::navmesh {
namespace {

/// Metres that a zone's outline stands out from its rectangle. Paths run along outlines, so those that bar
/// the way get a little to spare.
float outline_reach(const Zone& zone, const Tile& tile) {
  const float spare = 4 * (tolerance_at(tile.box.low) + tolerance_at(tile.box.high));
  if (zone.kind == ZoneKind::keep_in) return zone.radius * 0.995F - spare;
  if (zone.kind == ZoneKind::keep_out) return zone.radius + zone.margin + spare;
  return zone.radius + spare + (zone.kind == ZoneKind::obstacle ? tile.radius : 0);
}

bool acts_between(const Zone& zone, ZoneHeights heights, float low, float high) {
  constexpr float marking = 0.25F;
  return high >= static_cast<float>(heights.underside) - Zone::headroom &&
         low <= static_cast<float>(heights.top) + (zone.kind == ZoneKind::obstacle ? 0 : marking);
}

}  // namespace

void Cutter::set_zones(const ZoneSet& zones) {
  shapes_.clear();
  for (const Zone& zone : zones.all()) {
    if (!zone.active) continue;
    shapes_.push_back({&zone, zone.bounds(), zones.heights(zone), static_cast<float>(math::sin(zone.yaw)),
                       static_cast<float>(math::cos(zone.yaw))});
  }
}

/// The part of a piece on the inner side of a line.
Cutter::Piece Cutter::keep_side(const Piece& piece, const Corner& line, float tolerance) {
  Piece kept = piece;
  kept.first = corners_.size();
  for (std::size_t index = 0; index < piece.count; ++index) {
    const Corner from = corners_[piece.first + index];
    const Vec3 to = corners_[piece.first + (index + 1) % piece.count].at;
    const float from_depth = line.depth_of(from.at);
    const float to_depth = line.depth_of(to);
    const bool leaves = to_depth < -tolerance;
    if (from_depth >= -tolerance)
      corners_.push_back({from.at, leaves && from_depth <= tolerance ? line.side : from.side});
    if ((from_depth > tolerance && leaves) || (from_depth < -tolerance && to_depth > tolerance))
      corners_.push_back(
          {between(from.at, to, from_depth / (from_depth - to_depth)), leaves ? line.side : from.side});
  }
  kept.count = corners_.size() - kept.first;
  return kept;
}

/// Trims a piece to the shape, and adds the offcuts to `next_pieces_`. Returns whether any is left.
bool Cutter::trim(Piece& piece, const Shape& shape, float reach) {
  const Zone& zone = *shape.zone;
  const float tolerance = tolerance_at(corners_[piece.first].at);
  const bool is_round = reach > 0.1F || zone.radius > 0;
  const unsigned sides = !is_round ? 4 : (reach < 2 && zone.kind != ZoneKind::keep_in ? 16 : 32);
  // The four sides come first and then ever finer bevels, so that the small offcuts stay near the zone.
  for (unsigned number = 0; number < sides; ++number) {
    const unsigned round = number < 4 ? 0 : std::bit_floor(number);
    const double turns = number < 4 ? number / 4.0 : (number - round + 0.5) / round;
    const auto local_x = static_cast<float>(math::cos(turns * math::two_pi));
    const auto local_z = static_cast<float>(math::sin(turns * math::two_pi));
    const Vec3 out{local_x * shape.cosine + local_z * shape.sine, 0,
                   local_z * shape.cosine - local_x * shape.sine};
    const float offset = zone.half_size.x * std::abs(local_x) + zone.half_size.y * std::abs(local_z) + reach;
    const Corner line{zone.center + out * offset, next_side_, -out.x, -out.z};
    float least = math::infinity;
    float most = -math::infinity;
    for (std::size_t index = 0; index < piece.count; ++index) {
      const float depth = line.depth_of(corners_[piece.first + index].at);
      least = math::smaller(least, depth);
      most = math::larger(most, depth);
    }
    if (least >= -tolerance) continue;
    if (most <= tolerance) return false;
    next_pieces_.push_back(keep_side(piece, {line.at, next_side_ + 1, out.x, out.z}, tolerance));
    piece = keep_side(piece, line, tolerance);
    next_side_ += 2;
  }
  return true;
}

void Cutter::cut_piece(Tile& tile, std::uint32_t polygon, Piece piece, const Shape& shape) {
  const Zone& zone = *shape.zone;
  const std::size_t first_offcut = next_pieces_.size();
  Piece inside = piece;
  bool is_touched = trim(inside, shape, outline_reach(zone, tile));
  if (is_touched) {
    float low = math::infinity;
    float high = -math::infinity;
    for (std::size_t index = 0; index < inside.count; ++index) {
      const float height = tile.height_on(polygon, corners_[inside.first + index].at);
      low = math::smaller(low, height);
      high = math::larger(high, height);
    }
    is_touched = acts_between(zone, shape.heights, low, high);
  }
  if (!is_touched) {
    next_pieces_.resize(first_offcut);
    next_pieces_.push_back(piece);
  }
  for (std::size_t index = first_offcut; index < next_pieces_.size(); ++index)
    next_pieces_[index].is_restricted = piece.is_restricted || zone.kind == ZoneKind::keep_in;
  if (!is_touched || zone.kind == ZoneKind::obstacle) return;
  if (zone.kind == ZoneKind::keep_out) {
    inside.is_restricted = true;
  } else if (zone.kind != ZoneKind::keep_in) {
    tile.marks.push_back({zone.label.empty() ? Name("Danger") : zone.label, inside.mark});
    inside.mark = static_cast<std::uint32_t>(tile.marks.size() - 1);
  }
  next_pieces_.push_back(inside);
}

void Cutter::cut(Tile& tile) {
  const auto may_touch = [&](const Shape& shape, const NavBounds& box) {
    return shape.zone->kind == ZoneKind::keep_in ||
           grown(shape.box, 2 * outline_reach(*shape.zone, tile) - 1.9F * shape.zone->radius).overlaps(box);
  };
  nearby_.clear();
  for (const Shape& shape : shapes_) {
    if (may_touch(shape, tile.box)) nearby_.push_back(&shape);
  }
  tile.marks.resize(tile.ground_marks);
  tile.cut.cells.clear();
  tile.cut.corners.clear();
  tile.first_piece.assign(1, 0);
  for (const Cell& whole : tile.ground.cells) {
    const std::span<const Corner> outline = tile.ground.corners_of(whole);
    corners_.assign(outline.begin(), outline.end());
    pieces_.assign(outline.empty() ? 0 : 1, {0, outline.size(), whole.mark});
    next_side_ = Corner::first_cut;
    for (const Shape* shape : nearby_) {
      if (!may_touch(*shape, whole.box)) continue;
      next_pieces_.clear();
      for (const Piece& piece : pieces_) cut_piece(tile, whole.polygon, piece, *shape);
      pieces_ = next_pieces_;
    }
    for (std::size_t index = outline.size(); index < corners_.size(); ++index)
      corners_[index].at.y = tile.height_on(whole.polygon, corners_[index].at);
    for (const Piece& piece : pieces_) {
      const Vec3 first = corners_[piece.first].at;
      tile.cut.add({.box = {{first.x, whole.box.low.y, first.z}, {first.x, whole.box.high.y, first.z}},
                    .polygon = whole.polygon,
                    .mark = piece.mark,
                    .is_restricted = piece.is_restricted},
                   {corners_.data() + piece.first, piece.count});
    }
    tile.first_piece.push_back(static_cast<std::uint32_t>(tile.cut.cells.size()));
  }
  tile.cut.fill_buckets(tile.box);
}

}  // namespace wits::detail::navmesh
