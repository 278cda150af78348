#include "wall_tracer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

namespace wits::detail {
namespace {

/// Cells. Shorter pieces come of rounding.
constexpr double shortest_wall = 2e-4;
/// Metres between two floors that lie in one plane.
constexpr double flush = 1e-3;

Place from_above(const CutCorner& corner) { return {corner[0], corner[2]}; }

}  // namespace

inline void WallTracer::Stretch::keep(const Slope& number, double least) {
  const double spare = number.at(origin) - least;
  const double gain = number.rise.dot(along);
  const bool keeps_first = spare + gain * first >= 0;
  const bool keeps_last = spare + gain * last >= 0;
  if (is_empty() || (keeps_first && keeps_last)) return;
  if (keeps_first == keeps_last) {
    last = first;
  } else {
    (keeps_first ? last : first) = math::clamp(-spare / gain, first, last);
  }
}

bool WallTracer::Plate::comes_near(Place center, double half) const {
  return std::ranges::all_of(depths, [&](const Slope& depth) {
    return depth.at(center) + half * (std::abs(depth.rise.x) + std::abs(depth.rise.z)) >= 0;
  });
}

WallTracer::WallTracer(const BakePlan& plan, const Vector<CutTriangle>& triangles)
    : plan_(plan),
      triangles_(triangles),
      step_(no_walls_yet(plan).step),
      hair_(1.0 / 256 + plan.frame.slack() / plan.frame.size),
      crack_(math::smaller(0.1 / plan.frame.size, 0.4) + hair_) {}

WallTracer::Plate WallTracer::plate_of(const CutTriangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  Plate plate{.triangle = &triangle,
              .low_y = math::smaller(a[1], math::smaller(b[1], c[1])),
              .high_y = math::larger(a[1], math::larger(b[1], c[1]))};
  const Place u = from_above(b) - from_above(a);
  const Place v = from_above(c) - from_above(a);
  const double area = u.cross(v);
  if (std::abs(area) <= 1e-6 * (u.length() + v.length())) {
    const double depth = triangle.inwards.dot(from_above(a));
    plate.depths = {{{triangle.inwards, -depth}, {triangle.inwards * -1, depth}}};
    return plate;
  }
  plate.winding = area > 0 ? 1 : -1;
  plate.height.rise = (u.left() * (c[1] - a[1]) - v.left() * (b[1] - a[1])) * (1 / area);
  plate.height.base = a[1] - plate.height.rise.dot(from_above(a));
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const Place from = from_above(triangle.corners[edge]);
    const Place way = from_above(triangle.corners[(edge + 1) % 3]) - from;
    const Place inwards = way.left() * (plate.winding / way.length());
    plate.depths[edge] = {inwards, -inwards.dot(from)};
  }
  return plate;
}

void WallTracer::begin_row(std::int32_t row) {
  std::erase_if(row_plates_, [&](const Plate& plate) { return plate.triangle->last_row < row; });
  for (; next_triangle_ < triangles_.size() && triangles_[next_triangle_].first_row <= row;
       ++next_triangle_) {
    if (triangles_[next_triangle_].last_row >= row)
      row_plates_.push_back(plate_of(triangles_[next_triangle_]));
  }
  const double rim = crack_ + hair_;
  for (Plate& plate : row_plates_) {
    plate.low_x = endless;
    plate.high_x = -endless;
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const Place from = from_above(plate.triangle->corners[edge]);
      Stretch part{from, from_above(plate.triangle->corners[(edge + 1) % 3]) - from, 0, 1};
      part.keep({{0, 1}}, row - rim);
      part.keep({{0, -1}}, -(row + 1 + rim));
      if (part.is_empty()) continue;
      for (const double x : {part.at(part.first).x, part.at(part.last).x}) {
        plate.low_x = math::smaller(plate.low_x, x - rim);
        plate.high_x = math::larger(plate.high_x, x + rim);
      }
    }
  }
  std::ranges::sort(row_plates_, {}, &Plate::low_x);
  next_plate_ = 0;
  plates_.clear();
}

void WallTracer::trace(GridCell cell, FunctionRef<bool(float)> is_wanted, Vector<TrueWall>& walls) {
  if (cell.y != cell_.y) begin_row(cell.y);
  cell_ = cell;
  for (; next_plate_ < row_plates_.size() && row_plates_[next_plate_].low_x <= cell.x + 1; ++next_plate_)
    plates_.push_back(&row_plates_[next_plate_]);
  std::erase_if(plates_, [&](const Plate* plate) { return plate->high_x < cell.x; });
  const Place center{cell.x + 0.5, cell.y + 0.5};
  nearby_.clear();
  for (const Plate* plate : plates_) {
    if (plate->comes_near(center, 0.5 + crack_)) nearby_.push_back(plate);
  }
  found_.clear();
  for (const Plate* floor : nearby_) {
    if (floor->triangle->floor && floor->winding != 0 &&
        is_wanted(static_cast<float>(floor->height.at(center))))
      trace_floor(*floor, center);
  }
  merge_found(walls);
}

void WallTracer::trace_floor(const Plate& floor, Place center) {
  const double tilt = (std::abs(floor.height.rise.x) + std::abs(floor.height.rise.z)) * (0.5 + crack_);
  const double lowest = floor.height.at(center) - tilt;
  const double highest = floor.height.at(center) + tilt;
  const auto reaches = [&](const Plate& plate, double low) {
    return &plate != &floor && plate.high_y >= lowest + low &&
           plate.low_y <= highest + plan_.options.agent_height;
  };
  walkable_.clear();
  steep_.clear();
  for (const Plate* plate : nearby_) {
    if (plate->winding != 0 && reaches(*plate, -plan_.knee() - step_))
      (plate->triangle->floor ? walkable_ : steep_).push_back(plate);
  }
  find_drops(floor);
  for (const Plate* solid : nearby_) {
    if (reaches(*solid, step_) && solid->comes_near(center, 0.5 + shortest_wall)) find_outline(floor, *solid);
  }
}

WallTracer::Stretch WallTracer::in_column(Place from, Place to) const {
  if (math::larger(from.x, to.x) < cell_.x - shortest_wall ||
      math::smaller(from.x, to.x) > cell_.x + 1 + shortest_wall ||
      math::larger(from.z, to.z) < cell_.y - shortest_wall ||
      math::smaller(from.z, to.z) > cell_.y + 1 + shortest_wall)
    return {};
  const double length = (to - from).length();
  if (length < shortest_wall) return {};
  Stretch line{from, (to - from) * (1 / length), 0, length};
  constexpr double overlap = shortest_wall / 4;
  line.keep({{1, 0}}, cell_.x - overlap);
  line.keep({{-1, 0}}, -(cell_.x + 1 + overlap));
  line.keep({{0, 1}}, cell_.y - overlap);
  line.keep({{0, -1}}, -(cell_.y + 1 + overlap));
  return line.last - line.first < shortest_wall ? Stretch{} : line;
}

/// Where along a line the other triangle is between two heights above the floor.
inline WallTracer::Stretch WallTracer::part_near(const Plate& floor, Stretch line, double low, double high,
                                                 const Plate& other) {
  for (std::size_t edge = 0; edge < 3; ++edge) {
    line.keep(other.depths[edge], 0);
    if (line.is_empty()) return line;
  }
  const Slope above{other.height.rise - floor.height.rise, other.height.base - floor.height.base};
  line.keep(above, low);
  line.keep({above.rise * -1, -above.base}, -high);
  return line;
}

/// Strikes out those parts. Returns whether one triangle takes the whole line, and then forgets them.
bool WallTracer::strike_where(const Plate& floor, const Stretch& probe, double low, double high,
                              std::span<const Plate* const> others) {
  for (const Plate* other : others) {
    const Stretch part = part_near(floor, probe, low, high, *other);
    if (part.first == probe.first && part.last == probe.last) {
      struck_.clear();
      return true;
    }
    if (!part.is_empty()) struck_.push_back({part.first, part.last});
  }
  return false;
}

/// Nobody stands on the floor to the left of a line where it lies under another, or has no headroom.
bool WallTracer::strike_covered(const Plate& floor, const Stretch& line) {
  const double head = plan_.options.agent_height - flush;
  return strike_where(floor, line.moved_left(hair_), step_, head, steep_) ||
         strike_where(floor, line.moved_left(hair_), flush, head, walkable_);
}

bool WallTracer::is_bank(const Plate& floor, const Stretch& line) const {
  return std::ranges::any_of(steep_, [&](const Plate* other) {
    return other->winding == floor.winding &&
           !part_near(floor, line.moved_left(-crack_), -step_, step_, *other).is_empty();
  });
}

void WallTracer::keep_unstruck(const Plate& floor, Stretch line, TrueWall::Kind kind) {
  struck_.push_back({line.last, line.last});
  std::ranges::sort(struck_);
  for (const auto& [first, last] : struck_) {
    line.last = first;
    if (line.last - line.first >= shortest_wall)
      found_.push_back({line, floor.height.at(line.at((line.first + line.last) / 2)), kind});
    line.first = math::larger(line.first, last);
  }
  struck_.clear();
}

void WallTracer::find_drops(const Plate& floor) {
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const Place one = from_above(floor.triangle->corners[edge]);
    const Place other = from_above(floor.triangle->corners[(edge + 1) % 3]);
    const Stretch line = floor.winding > 0 ? in_column(one, other) : in_column(other, one);
    const auto goes_on = [&](double beyond) {
      return strike_where(floor, line.moved_left(-beyond), -step_, step_, walkable_);
    };
    // Without the nearest probe, a stub would be left of each seam that ends at a drop.
    if (line.is_empty() || std::ranges::any_of(std::array{1e-7, hair_, crack_}, goes_on) ||
        strike_covered(floor, line))
      continue;
    keep_unstruck(floor, line, is_bank(floor, line) ? TrueWall::Kind::bank : TrueWall::Kind::drop);
  }
}

/// The floor is to the left of the face, and may stop a crack short of it.
void WallTracer::add_face(const Plate& floor, Place from, Place to) {
  Stretch line = in_column(from, to);
  for (std::size_t edge = 0; edge < 3 && !line.is_empty(); ++edge) line.keep(floor.depths[edge], -crack_);
  if (line.is_empty() || strike_covered(floor, line)) return;
  // Between two treads, the ground is seen through a crack.
  if (strike_where(floor, line.moved_left(crack_), flush, plan_.options.agent_height - flush, walkable_))
    return;
  strike_overhang(floor, line.moved_left(hair_));
  keep_unstruck(floor, line, TrueWall::Kind::face);
}

/// Beyond its own edges, such as those of a rail's top, a floor has no say over one that lies below it.
void WallTracer::strike_overhang(const Plate& floor, const Stretch& probe) {
  Stretch own = probe;
  for (const Slope& depth : floor.depths) own.keep(depth, 0);
  for (const Stretch& beyond : {Stretch{probe.origin, probe.along, probe.first, own.first},
                                Stretch{probe.origin, probe.along, own.last, probe.last}}) {
    if (beyond.is_empty()) continue;
    for (const Plate* other : walkable_) {
      const Stretch part = part_near(floor, beyond, -plan_.knee() - step_, -flush, *other);
      if (!part.is_empty()) struck_.push_back({part.first, part.last});
    }
  }
}

void WallTracer::find_outline(const Plate& floor, const Plate& solid) {
  const auto above = [&](const CutCorner& corner) { return corner[1] - floor.height.at(from_above(corner)); };
  CutPolygon whole{{}, 3};
  std::ranges::copy(solid.triangle->corners, whole.corners.begin());
  const CutPolygon part =
      whole.cut([&](const CutCorner& corner) { return above(corner) - step_; })
          .cut([&](const CutCorner& corner) { return plan_.options.agent_height - flush - above(corner); });
  const auto corners = std::span(part.corners).first(part.count);
  if (corners.empty()) return;
  if (solid.winding == 0) {
    const Place along = solid.triangle->inwards.left();
    const auto [first, last] = std::ranges::minmax(
        corners, {}, [&](const CutCorner& corner) { return from_above(corner).dot(along); });
    add_face(floor, from_above(first), from_above(last));
    return add_face(floor, from_above(last), from_above(first));
  }
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Place one = from_above(corners[index]);
    const Place other = from_above(corners[(index + 1) % corners.size()]);
    solid.winding > 0 ? add_face(floor, other, one) : add_face(floor, one, other);
  }
}

/// Each triangle of a wall finds it again for each triangle of the floor, so the longest take in the rest.
void WallTracer::merge_found(Vector<TrueWall>& walls) {
  std::ranges::sort(found_, {}, [](const Found& found) {
    const Stretch& line = found.line;
    return std::tuple(found.kind, line.first - line.last, found.height, line.first, line.origin.x,
                      line.origin.z, line.along.x, line.along.z);
  });
  const auto takes_in = [&](Found& kept, const Found& other) {
    Stretch& line = kept.line;
    const Place one = other.line.at(other.line.first) - line.origin;
    const Place two = other.line.at(other.line.last) - line.origin;
    const double first = math::smaller(one.dot(line.along), two.dot(line.along));
    const double last = math::larger(one.dot(line.along), two.dot(line.along));
    if (math::larger(std::abs(line.along.cross(one)), std::abs(line.along.cross(two))) > shortest_wall ||
        std::abs(kept.height - other.height) > step_ / 2 || first > line.last + shortest_wall ||
        last < line.first - shortest_wall)
      return false;
    if (kept.kind != other.kind)
      return kept.kind == TrueWall::Kind::drop && first > line.first - shortest_wall &&
             last < line.last + shortest_wall;
    if (kept.kind != TrueWall::Kind::face && line.along.dot(other.line.along) < 0) return false;
    line.first = math::smaller(line.first, first);
    line.last = math::larger(line.last, last);
    return true;
  };
  std::size_t count = 0;
  for (const Found& found : found_) {
    if (std::ranges::none_of(std::span(found_).first(count),
                             [&](Found& kept) { return takes_in(kept, found); }))
      found_[count++] = found;
  }
  for (const auto& [line, height, kind] : std::span(found_).first(count)) {
    const Place from = line.at(line.first);
    walls.push_back({static_cast<float>(from.x - cell_.x), static_cast<float>(from.z - cell_.y),
                     static_cast<float>(line.along.x), static_cast<float>(line.along.z),
                     static_cast<float>(line.last - line.first), static_cast<float>(height),
                     static_cast<std::uint16_t>(cell_.x), static_cast<std::uint16_t>(cell_.y), kind});
  }
}

}  // namespace wits::detail
