#include "terrain.hpp"

#include "zone_shape.hpp"

namespace wits::detail {
namespace {

/// Obstacles aside. Every zone is convex, so a line with both ends in one stays in it.
bool crosses_outline(const ZoneSet& zones, Vec3 from, Vec3 to) {
  bool crosses = false;
  ZoneShapes::for_each_near(zones, from, to, 0, [&](const Zone& zone, const ZoneShape& shape) {
    if (crosses || zone.kind == ZoneKind::obstacle) return;
    crosses = holds(zone, shape, from) ? !holds(zone, shape, to)
                                       : first_contact(zone, shape, from, to, 0, false).has_value();
  });
  return crosses;
}

}  // namespace

double Terrain::cost_of_walk(Vec3 from, Vec3 to) const {
  const int samples = 1 + static_cast<int>(2 * ground_distance(from, to) / frame.size);
  const auto ahead_at = [&](int sample) {
    return from + (to - from) * static_cast<float>((sample + 0.5) / samples);
  };
  const bool may_skip = is_flat_and_uniform();
  double sum = 0;
  Vec3 place = from;
  // Samples with no outline between them are alike, so it takes as many at once as it can.
  for (int sample = 0, alike = samples; sample < samples; sample += alike, alike *= 2) {
    const Vec3 ahead = ahead_at(sample);
    place = {ahead.x, map.height({ahead.x, place.y, ahead.z}).value_or(place.y), ahead.z};
    alike = may_skip ? math::smaller(alike, samples - sample) : 1;
    while (alike > 1 && crosses_outline(map.zones(), ahead, ahead_at(sample + alike - 1))) alike /= 2;
    sum += alike * double{cost_at(place, [&](float limit) { return map.surface_clearance(place, limit); })};
  }
  return sum * distance(from, to) / samples;
}

}  // namespace wits::detail
