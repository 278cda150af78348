#include "terrain.hpp"

#include <algorithm>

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

bool Terrain::finds_thin_zones() const {
  return !profile.costs.empty() &&
         std::ranges::any_of(map.zones().all(), [&](const Zone& zone) { return is_thin(zone, frame); });
}

float Terrain::dearest_thin_zone(Vec3 from, Vec3 to) const {
  float dearest = 0;
  ZoneShapes::for_each_near(map.zones(), from, to, 0, [&](const Zone& zone, const ZoneShape& shape) {
    const float cost = is_thin(zone, frame) ? profile.cost_of(shape.label) : 0;
    if (cost > math::larger(dearest, 1.0F) && math::is_finite(cost) &&
        first_contact(zone, shape, from, to, 0, false))
      dearest = cost;
  });
  return dearest;
}

double Terrain::cost_of_walk(Vec3 from, Vec3 to) const {
  const int samples = 1 + static_cast<int>(2 * ground_distance(from, to) / frame.size);
  const auto ahead_at = [&](double sample) {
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
    // A thin zone may lie between two samples.
    const double margin = has_thin_zones_ ? 0.5 : 0;
    const Vec3 first = ahead_at(sample - margin);
    while (alike > 1 && crosses_outline(map.zones(), first, ahead_at(sample + alike - 1 + margin)))
      alike /= 2;
    const float cost = cost_at(place, [&](float limit) { return map.surface_clearance(place, limit); });
    sum += alike * double{math::larger(cost, thin_cost(place + (first - ahead), place + (ahead - first)))};
  }
  return sum * distance(from, to) / samples;
}

}  // namespace wits::detail
