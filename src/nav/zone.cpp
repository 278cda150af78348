#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/time.hpp>
#include <wits/nav/zone.hpp>

#include "by_id.hpp"
#include "zone_shape.hpp"

namespace wits {
namespace {

using detail::first_contact;
using detail::for_each_strip;
using detail::gap_at;
using detail::gap_to;
using detail::holds;
using detail::is_priced;
using detail::slack_at;
using detail::ZoneGap;
using detail::ZoneShape;

/// A flat marking still holds a floor that is baked a little above it.
constexpr double marking_thickness = 0.25;

/// A sloping leg only comes near the floor, so it must pass over or under an obstacle with some to spare,
/// unless it begins or ends that close.
bool bars_leg(const Zone& zone, const ZoneShape& shape, Vec3 from, Vec3 to, double radius) {
  constexpr double spare = 0.3;
  ZoneShape taller = shape;
  taller.bottom -= spare;
  taller.top += spare;
  const bool needs_spare =
      from.y != to.y && gap_to(zone, taller, from) >= radius && gap_to(zone, taller, to) >= radius;
  return first_contact(zone, needs_spare ? taller : shape, from, to, radius, false).has_value();
}

/// Whether the zone is a keep-out zone or a priced one that the profile may not enter.
bool is_refused(const Zone& zone, const ZoneShape& shape, const NavProfile& profile) {
  return is_priced(zone) ? !math::is_finite(profile.cost_of(shape.label))
                         : zone.kind == ZoneKind::keep_out && profile.obeys_restrictions;
}

/// Where a point that is in a zone would last be in it, or a little sooner.
std::optional<ZoneHit> last_contact(const Zone& zone, const ZoneShape& shape, Vec3 from, Vec3 to) {
  const double before = gap_to(zone, shape, from) + 2 * slack_at(from);
  ZoneGap after = gap_at(zone, shape, to.x, to.z);
  after.metres += 2 * slack_at(from);
  if (after.metres <= math::larger(before, 0.0)) return {};
  return ZoneHit{before < 0 ? static_cast<float>(before / (before - after.metres)) : 0,
                 Vec3{-after.x, 0, -after.z}};
}

void keep_first(std::optional<ZoneHit>& first, const std::optional<ZoneHit>& hit) {
  if (hit && (!first || hit->fraction < first->fraction)) first = hit;
}

}  // namespace

NavBounds Zone::bounds() const {
  const float reach = radius + (kind == ZoneKind::keep_out ? margin : 0);
  const auto sine = static_cast<float>(std::abs(math::sin(yaw)));
  const auto cosine = static_cast<float>(std::abs(math::cos(yaw)));
  const Vec3 half{half_size.x * cosine + half_size.y * sine + reach, math::smaller(half_height, world_extent),
                  half_size.x * sine + half_size.y * cosine + reach};
  return {center - half, center + half};
}

void Zone::fields(Archive& archive) {
  constexpr Limits size = Limits::between(0, 1e6);
  archive.field("id", id, limits::name.required());
  archive.field("kind", kind);
  archive.field("center", center, limits::coordinate);
  archive.field("radius", radius, size);
  archive.field("half_size", half_size, size);
  archive.field("half_height", half_height, Limits::at_least(0).or_infinite());
  archive.field("yaw", yaw, Limits::between(-1e6, 1e6));
  archive.field("label", label);
  archive.field("tag", tag);
  archive.field("active", active);
  archive.field("margin", margin, size);
  archive.field("expires", expires, limits::duration.or_infinite());
  archive.field("follows", follows);
  archive.field("offset", offset, limits::coordinate);
  archive.field("move_threshold", move_threshold, size);
  archive.field("threat", threat, size);
  archive.require(radius > 0 || half_size.x > 0 || half_size.y > 0, "radius",
                  "a zone needs a radius or a half size");
  archive.require(kind != ZoneKind::cost || !label.empty(), "label", "a cost zone needs a label");
}

void ZoneSet::place(std::size_t index) {
  const Zone& zone = zones_[index];
  shapes_[index] = {
      .sine = math::sin(zone.yaw),
      .cosine = math::cos(zone.yaw),
      .reach = double{zone.radius} + (zone.kind == ZoneKind::keep_out ? zone.margin : 0),
      .label = zone.label.empty() && zone.kind == ZoneKind::danger ? Name("Danger") : zone.label};
  set_heights(index, {double{zone.center.y} - zone.half_height, double{zone.center.y} + zone.half_height});
  Strips& strips = strips_[index / 64];
  const std::uint64_t bit = std::uint64_t{1} << (index % 64);
  const bool is_everywhere = zone.active && zone.kind == ZoneKind::keep_in;
  for (std::uint64_t& strip : strips) strip = is_everywhere ? strip | bit : strip & ~bit;
  if (!zone.active) return;
  const NavBounds box = zone.bounds();
  const double slack = slack_at(box.low) + slack_at(box.high);
  for_each_strip(box.low.x - slack, box.high.x + slack, [&](std::size_t strip) { strips[strip] |= bit; });
  for_each_strip(box.low.z - slack, box.high.z + slack,
                 [&](std::size_t strip) { strips[64 + strip] |= bit; });
}

void ZoneSet::set_heights(std::size_t index, ZoneHeights heights) {
  shapes_[index].body = heights;
  shapes_[index].bottom = heights.underside - Zone::headroom;
  shapes_[index].top = heights.top + (zones_[index].kind == ZoneKind::obstacle ? 0 : marking_thickness);
}

void ZoneSet::merge(const ZoneSet& given, std::span<const Zone> extra) {
  if (extra.empty()) {
    *this = given;
    return;
  }
  zones_.clear();
  std::ranges::merge(given.zones_, extra, std::back_inserter(zones_), {}, &Zone::id, &Zone::id);
  place_all();
}

void ZoneSet::place_all() {
  shapes_.resize(zones_.size());
  strips_.assign((zones_.size() + 63) / 64, {});
  for (std::size_t index = 0; index < zones_.size(); ++index) place(index);
  note_kinds();
}

void ZoneSet::note_kinds() {
  kinds_ = 0;
  for (const Zone& zone : zones_) kinds_ |= zone.active ? 1U << static_cast<unsigned>(zone.kind) : 0;
}

/// Moves the bits of the zones from `index` on one place up, or those after it one place down.
void ZoneSet::shift_strips(std::size_t index, bool is_up) {
  const std::size_t first = index / 64;
  const std::uint64_t staying = (std::uint64_t{1} << (index % 64)) - 1;
  const Strips before = strips_[first];
  const Strips none{};
  for (std::size_t count = first; count < strips_.size(); ++count) {
    const std::size_t block = is_up ? strips_.size() - 1 - (count - first) : count;
    const bool is_at_end = is_up ? block == first : block + 1 == strips_.size();
    const Strips& beside = is_at_end ? none : strips_[is_up ? block - 1 : block + 1];
    for (std::size_t strip = 0; strip < none.size(); ++strip) {
      std::uint64_t& bits = strips_[block][strip];
      bits = is_up ? bits << 1U | beside[strip] >> 63U : bits >> 1U | beside[strip] << 63U;
    }
  }
  for (std::size_t strip = 0; strip < none.size(); ++strip)
    strips_[first][strip] = (before[strip] & staying) | (strips_[first][strip] & ~staying);
}

Result<void> ZoneSet::set(const Zone& zone) {
  const Zone* old = find(zone.id);
  const bool may_end_a_kind = old != nullptr && (old->kind != zone.kind || !zone.active);
  const Result<std::size_t> index = detail::set_by_id(zones_, zone, max_zones);
  WITS_TRY(index);
  if (old == nullptr) {
    shapes_.emplace(shapes_.begin() + static_cast<std::ptrdiff_t>(*index));
    strips_.resize((zones_.size() + 63) / 64);
    shift_strips(*index, true);
  }
  place(*index);
  kinds_ |= zones_[*index].active ? 1U << static_cast<unsigned>(zones_[*index].kind) : 0;
  if (may_end_a_kind) note_kinds();
  return {};
}

Result<void> ZoneSet::set_all(std::span<const Zone> zones) {
  WITS_TRY(detail::set_all_by_id(zones_, zones, max_zones));
  place_all();
  return {};
}

template <class Goes>
std::size_t ZoneSet::remove_if(Goes goes) {
  const std::size_t removed = std::erase_if(zones_, std::move(goes));
  if (removed > 0) place_all();
  return removed;
}

bool ZoneSet::remove(std::string_view id) {
  const Zone* zone = find(id);
  if (zone == nullptr) return false;
  const std::ptrdiff_t index = zone - zones_.data();
  zones_.erase(zones_.begin() + index);
  shapes_.erase(shapes_.begin() + index);
  shift_strips(static_cast<std::size_t>(index), false);
  strips_.resize((zones_.size() + 63) / 64);
  note_kinds();
  return true;
}

// It copies the name, which may be part of a zone that moves.
std::size_t ZoneSet::remove_tagged(std::string_view tag) {
  return remove_if([gone = Name(tag)](const Zone& zone) { return zone.tag == gone; });
}

std::size_t ZoneSet::remove_expired(double now) {
  return remove_if([&](const Zone& zone) { return time_reached(now, zone.expires); });
}

const Zone* ZoneSet::find(std::string_view id) const { return detail::find_by_id(zones_, id); }

void ZoneSet::transfer(Archive& archive) {
  detail::transfer_by_id(archive, zones_, max_zones);
  if (archive.is_loading() && archive.ok()) place_all();
}

bool ZoneSet::is_accessible(Vec3 point) const {
  const NavProfile anyone{.radius = 0};
  return math::is_finite(cost_at(point, anyone));
}

void ZoneSet::for_each_at(Vec3 point, FunctionRef<void(const Zone&)> visit) const {
  for_each_near(point, point, 0, [&](const Zone& zone, const ZoneShape& shape) {
    if (holds(zone, shape, point)) visit(zone);
  });
}

bool ZoneSet::is_dangerous(Vec3 point) const {
  bool is_held = false;
  for_each_near(point, point, 0, [&](const Zone& zone, const ZoneShape& shape) {
    is_held = is_held || (zone.kind == ZoneKind::danger && holds(zone, shape, point));
  });
  return is_held;
}

std::optional<Vec3> ZoneSet::safe_direction(Vec3 point) const {
  std::optional<Vec3> away;
  for_each_near(point, point, 0, [&](const Zone& zone, const ZoneShape& shape) {
    if ((zone.kind != ZoneKind::keep_out && zone.kind != ZoneKind::danger) || !holds(zone, shape, point))
      return;
    const Vec3 offset = on_ground(point - zone.center);
    if (!away || length_squared(offset) < length_squared(*away)) away = offset;
  });
  if (!away) return {};
  return length_squared(*away) > 0 ? unit(*away) : Vec3{1, 0, 0};
}

void ZoneSet::filter(Vector<Vec3>& waypoints) const {
  std::erase_if(waypoints, [&](Vec3 point) { return !is_accessible(point); });
}

float ZoneSet::cost_at(Vec3 point, const NavProfile& profile) const {
  float dearest = 0;
  for_each_near(point, point, profile.radius, [&](const Zone& zone, const ZoneShape& shape) {
    if (is_priced(zone)) {
      if (holds(zone, shape, point)) dearest = math::larger(dearest, profile.cost_of(shape.label));
    } else if (zone.kind == ZoneKind::obstacle) {
      if (gap_to(zone, shape, point) < profile.radius - slack_at(point)) dearest = math::infinity;
    } else if (profile.obeys_restrictions && holds(zone, shape, point) == (zone.kind == ZoneKind::keep_out)) {
      dearest = math::infinity;
    }
  });
  return dearest > 0 ? dearest : 1;
}

float ZoneSet::least_cost(const NavProfile& profile) const {
  float least = 1;
  for (std::size_t index = 0; index < zones_.size() && !profile.costs.empty(); ++index) {
    if (zones_[index].active && is_priced(zones_[index]))
      least = math::smaller(least, profile.cost_of(shapes_[index].label));
  }
  return least;
}

bool ZoneSet::allows(Vec3 from, Vec3 to, const NavProfile& profile) const {
  bool is_barred = false;
  for_each_near(from, to, profile.radius, [&](const Zone& zone, const ZoneShape& shape) {
    if (is_barred) return;
    if (zone.kind == ZoneKind::obstacle) {
      is_barred = bars_leg(zone, shape, from, to, profile.radius);
    } else if (zone.kind == ZoneKind::keep_in) {
      is_barred = profile.obeys_restrictions && holds(zone, shape, from) && !holds(zone, shape, to);
    } else if (is_refused(zone, shape, profile)) {
      is_barred = !holds(zone, shape, from) &&
                  (holds(zone, shape, to) || first_contact(zone, shape, from, to, 0, false));
    }
  });
  return !is_barred;
}

float ZoneSet::obstacle_distance(Vec3 point, float limit) const {
  double nearest = limit;
  for_each_near(point, point, limit, [&](const Zone& zone, const ZoneShape& shape) {
    if (zone.kind == ZoneKind::obstacle) nearest = math::smaller(nearest, gap_to(zone, shape, point));
  });
  return static_cast<float>(math::larger(nearest, 0.0));
}

std::optional<ZoneHit> ZoneSet::sweep(Vec3 from, Vec3 to, float radius, bool may_leave) const {
  std::optional<ZoneHit> first;
  for_each_near(from, to, radius, [&](const Zone& zone, const ZoneShape& shape) {
    if (zone.kind == ZoneKind::obstacle)
      keep_first(first, first_contact(zone, shape, from, to, radius, may_leave));
  });
  return first;
}

std::optional<ZoneHit> ZoneSet::sweep_out(Vec3 from, Vec3 to, float radius) const {
  std::optional<ZoneHit> first;
  for_each_near(from, to, radius, [&](const Zone& zone, const ZoneShape& shape) {
    if (zone.kind == ZoneKind::obstacle && !holds(zone, shape, from))
      keep_first(first, first_contact(zone, shape, from, to, radius, true));
  });
  return first;
}

std::optional<ZoneHit> ZoneSet::sweep_bounds(Vec3 from, Vec3 to, const NavProfile& profile) const {
  std::optional<ZoneHit> first;
  for_each_near(from, to, 0, [&](const Zone& zone, const ZoneShape& shape) {
    if (is_refused(zone, shape, profile)) {
      keep_first(first, first_contact(zone, shape, from, to, 2 * slack_at(from), true));
    } else if (zone.kind == ZoneKind::keep_in && profile.obeys_restrictions) {
      keep_first(first, last_contact(zone, shape, from, to));
    }
  });
  return first;
}

std::optional<RayHit> ZoneSet::cast_ray(Vec3 from, Vec3 to) const {
  return cast_ray(from, to, [](const Zone& /*zone*/) { return true; });
}

std::optional<RayHit> ZoneSet::cast_ray(Vec3 from, Vec3 to, FunctionRef<bool(const Zone&)> counts) const {
  if (!has(ZoneKind::obstacle)) return {};
  std::optional<RayHit> first;
  for_each_near(from, to, 0, [&](const Zone& zone, const ZoneShape& shape) {
    if (zone.kind != ZoneKind::obstacle || !counts(zone)) return;
    const double skin = slack_at(from);
    const ZoneShape body{shape.sine, shape.cosine, shape.reach, shape.body.underside - skin,
                         shape.body.top - skin};
    if (zone.follows && (gap_to(zone, body, from) < -skin || gap_to(zone, body, to) < -skin)) return;
    const std::optional<ZoneHit> hit = first_contact(zone, body, from, to, 0, false);
    if (!hit || (first && first->distance <= distance(from, to) * hit->fraction)) return;
    const Vec3 point = from + (to - from) * hit->fraction;
    const bool is_by_lid = hit->fraction > 0 && gap_at(zone, body, point.x, point.z).metres < -4 * skin;
    first = {distance(from, to) * hit->fraction, point,
             is_by_lid ? Vec3{0, to.y < from.y ? 1 : -1, 0} : hit->normal};
  });
  return first;
}

}  // namespace wits
