// The geometry of zones: how far a point is from an outline, and which zones are near.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <wits/nav/zone.hpp>

namespace wits {
namespace detail {

/// The signed distance from a zone's outline, seen from above, and the way out.
struct ZoneGap {
  double metres = 0;
  double x = 1;
  double z = 0;
};

inline ZoneGap gap_at(const Zone& zone, const ZoneShape& shape, double x, double z) {
  const double local_x = (x - zone.center.x) * shape.cosine - (z - zone.center.z) * shape.sine;
  const double local_z = (x - zone.center.x) * shape.sine + (z - zone.center.z) * shape.cosine;
  const double over_x = std::abs(local_x) - zone.half_size.x;
  const double over_z = std::abs(local_z) - zone.half_size.y;
  ZoneGap gap = over_x >= over_z ? ZoneGap{over_x, 1, 0} : ZoneGap{over_z, 0, 1};
  if (over_x > 0 && over_z > 0) {
    const double corner = math::sqrt(over_x * over_x + over_z * over_z);
    gap = {corner, over_x / corner, over_z / corner};
  }
  const double out_x = local_x < 0 ? -gap.x : gap.x;
  const double out_z = local_z < 0 ? -gap.z : gap.z;
  return {gap.metres - shape.reach, out_x * shape.cosine + out_z * shape.sine,
          out_z * shape.cosine - out_x * shape.sine};
}

inline double gap_to(const Zone& zone, const ZoneShape& shape, Vec3 point) {
  if (point.y < shape.bottom || point.y > shape.top) return std::numeric_limits<double>::infinity();
  return gap_at(zone, shape, point.x, point.z).metres;
}

/// Whether the zone adds to the cost of a route through it.
inline bool is_priced(const Zone& zone) {
  return zone.kind == ZoneKind::cost || zone.kind == ZoneKind::danger;
}

inline bool holds(const Zone& zone, const ZoneShape& shape, Vec3 point) {
  const double gap = gap_to(zone, shape, point);
  return zone.kind == ZoneKind::keep_out || zone.kind == ZoneKind::obstacle ? gap < 0 : gap <= 0;
}

/// Metres by which a disc that was put against a zone may, once rounded to floats, overlap it.
inline double slack_at(Vec3 point) {
  return 1e-4 + math::larger(std::abs(point.x), std::abs(point.z)) * 0x1p-21;
}

/// Distance is convex along a line, so Newton's steps never pass the first contact.
inline std::optional<ZoneHit> first_contact(const Zone& zone, const ZoneShape& shape, Vec3 from, Vec3 to,
                                            double radius, bool may_leave) {
  const double along_x = double{to.x} - from.x;
  const double along_z = double{to.z} - from.z;
  const double rise = double{to.y} - from.y;
  double fraction = 0;
  double last = 1;
  if (rise != 0) {
    fraction = math::larger(0.0, ((rise > 0 ? shape.bottom : shape.top) - from.y) / rise);
    last = math::smaller(1.0, ((rise > 0 ? shape.top : shape.bottom) - from.y) / rise);
  } else if (from.y < shape.bottom || from.y > shape.top) {
    return {};
  }
  const double slack = slack_at(from);
  for (int step = 0; step < 32 && fraction <= last; ++step) {
    const ZoneGap gap = gap_at(zone, shape, from.x + along_x * fraction, from.z + along_z * fraction);
    const double room = gap.metres - radius + (may_leave ? 0 : slack);
    const double closing = -(gap.x * along_x + gap.z * along_z);
    if (room < 1e-6 && (!may_leave || fraction > 0 || closing > 0))
      return ZoneHit{static_cast<float>(fraction), Vec3{gap.x, 0, gap.z}};
    if (closing <= 0 || room < 1e-6) return {};
    fraction += room / closing;
  }
  return {};
}

inline constexpr double strip_width = 4;  // metres

/// Calls `visit` with each of the 64 strips that a stretch of one axis touches.
template <class Visit>
void for_each_strip(double low, double high, Visit visit) {
  const bool is_short = high - low < 63 * strip_width && std::abs(low) < 1e12;
  const auto strip_of = [](double metres) {
    const auto towards_zero = static_cast<std::int64_t>(metres / strip_width);
    return towards_zero - (static_cast<double>(towards_zero) * strip_width > metres ? 1 : 0);
  };
  const std::int64_t first = is_short ? strip_of(low) : 0;
  const std::int64_t last = is_short ? strip_of(high) : 63;
  for (std::int64_t strip = first; strip <= last; ++strip) visit(static_cast<std::size_t>(strip) % 64);
}

/// Reaches a set's shapes, for the searches.
struct ZoneShapes {
  /// `zone` is one of the set's.
  static const ZoneShape& of(const ZoneSet& zones, const Zone& zone) {
    return zones.shapes_[static_cast<std::size_t>(&zone - zones.zones_.data())];
  }
  /// Visits each active zone that may come within `reach` metres of the line, with its shape.
  template <class Visit>
  static void for_each_near(const ZoneSet& zones, Vec3 from, Vec3 to, float reach, Visit visit) {
    zones.for_each_near(from, to, reach, visit);
  }
};

}  // namespace detail

template <class Visit>
void ZoneSet::for_each_near(Vec3 from, Vec3 to, float reach, Visit visit) const {
  for (std::size_t word = 0; word < strips_.size(); ++word) {
    std::uint64_t across_x = 0;
    std::uint64_t across_z = 0;
    detail::for_each_strip(double{math::smaller(from.x, to.x)} - reach,
                           double{math::larger(from.x, to.x)} + reach,
                           [&](std::size_t strip) { across_x |= strips_[word][strip]; });
    detail::for_each_strip(double{math::smaller(from.z, to.z)} - reach,
                           double{math::larger(from.z, to.z)} + reach,
                           [&](std::size_t strip) { across_z |= strips_[word][64 + strip]; });
    for (std::uint64_t both = across_x & across_z; both != 0; both &= both - 1) {
      const std::size_t index = word * 64 + static_cast<std::size_t>(std::countr_zero(both));
      visit(zones_[index], shapes_[index]);
    }
  }
}

}  // namespace wits
