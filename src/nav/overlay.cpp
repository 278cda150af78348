// Fits the game's links and zones to a map: zones to storeys, doors to doorways, and jumps to obstacles.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/nav/map.hpp>

#include "areas.hpp"
#include "barriers.hpp"
#include "by_id.hpp"

namespace wits {
namespace {

/// Metres. Floors that are nearer than this, one over the other, are one storey.
constexpr float least_storey = 1.5F;

/// Metres from a door's link within which its walls must be.
constexpr float widest_half = 8;
/// Metres by which a leaf is wider than the floor on each side. A baked floor ends short of the real wall.
constexpr float into_walls = 0.6F;

std::optional<float> floor_above(const NavMap& map, Vec3 feet) {
  const float lowest = feet.y + least_storey;
  std::optional<float> found = map.height({feet.x, map.bounds().high.y + least_storey, feet.z});
  if (!found || *found < lowest) return {};
  constexpr int most_probes = 64;
  for (int probe = 1; probe <= most_probes; ++probe) {
    const float from = feet.y + least_storey * static_cast<float>(probe);
    const std::optional<float> floor = map.height({feet.x, from, feet.z});
    if (floor && *floor >= lowest) return floor;
  }
  return found;
}

/// A zone ends only where one floor lies over another, so on a hill it still reaches up and down the slope.
ZoneHeights storey_of(const NavMap& map, const Zone& zone) {
  constexpr float slab = 0.5F;
  constexpr int spacing = 3;  // samples on each side of the centre
  const NavBounds whole = map.bounds();
  const NavBounds box = zone.bounds();
  ZoneHeights heights;
  if (whole.high.y - whole.low.y < least_storey || !whole.overlaps(box)) return heights;
  const std::optional<float> under_center = map.height(zone.center);
  const float floor = under_center.value_or(zone.center.y);
  const auto look_at = [&](float x, float z) {
    const std::optional<float> own = map.height({x, floor, z});
    if (!own) return;
    if (const std::optional<float> above = floor_above(map, {x, math::larger(*own, floor), z}))
      heights.top = math::smaller<double>(heights.top, *above - slab);
    const std::optional<float> below = map.height({x, *own - least_storey, z});
    if (below && *below < math::smaller(*own, floor) - least_storey) heights.underside = floor;
  };
  const auto across = [&](int axis, int index) {
    const float low = math::larger(box.low[axis], whole.low[axis]);
    const float high = math::smaller(box.high[axis], whole.high[axis]);
    return low + (high - low) * static_cast<float>(index + spacing) / (2 * spacing);
  };
  look_at(zone.center.x, zone.center.z);
  for (int row = -spacing; row <= spacing; ++row) {
    for (int column = -spacing; column <= spacing; ++column) look_at(across(0, column), across(2, row));
  }
  return heights;
}

/// Holds all that a door's leaf depends on.
NavBounds surroundings(const NavLink& door) {
  const Vec3 reach{distance(door.from, door.to) + 2 * widest_half};
  return {door.from - reach, door.from + reach};
}

/// The radius of the widest body that gets between the walls on each side of a leaf.
float room_in(const NavMap& map, const Zone& leaf) {
  constexpr float give = 0.01F;  // metres
  if (map.triangles() == nullptr)
    return map.kind() == "grid" ? leaf.half_size.x - into_walls + give : leaf.half_size.x;
  const Vec3 side = local_frame(direction_of_yaw(leaf.yaw)).side * (2 * leaf.half_size.x);
  const std::optional<RayHit> left = map.triangles()->cast_ray(leaf.center, leaf.center + side);
  const std::optional<RayHit> right = map.triangles()->cast_ray(leaf.center, leaf.center - side);
  return left && right ? (left->distance + right->distance) / 2 + give : math::infinity;
}

void lock_barred_jumps(std::span<NavLink> links, const LinkSet& given, const ZoneSet& zones, float radius) {
  if (!zones.has(ZoneKind::obstacle)) return;
  for (NavLink& link : links) {
    if (link.kind != LinkKind::jump || link.locked || !link.enabled) continue;
    link.locked = given.find(link.id) != nullptr ? detail::bars_given_jump(zones, link)
                                                 : detail::bars_found_jump(zones, link, radius);
  }
}

}  // namespace

/// A thin obstacle from wall to wall, where the link's way is narrowest. None where the level shuts the
/// doorway itself, or there are no walls for a door to stand between.
std::optional<Zone> NavMap::leaf_of(const NavLink& door) const {
  constexpr float door_height = 2.5F;
  constexpr int sections = 8;  // on each side of the middle
  const Vec3 way = on_ground(door.to - door.from);
  if (length_squared(way) == 0) return {};
  const Vec3 chest{0, 1, 0};
  const bool is_open =
      surface_is_clear(door.from, door.to, 0) ||
      (triangles() != nullptr && triangles()->is_visible(door.from + chest, door.to + chest));
  if (!is_open) return {};
  const Vec3 side = local_frame(unit(way)).side;
  std::optional<Zone> leaf;
  for (int turn = 0; turn <= 2 * sections; ++turn) {
    const int section = turn % 2 == 0 ? turn / 2 : -(turn + 1) / 2;
    Vec3 middle =
        door.from + (door.to - door.from) * (0.5F + static_cast<float>(section) / (2 * sections + 2));
    // In a doorway too narrow for the bake, the only floor may be on top of the wall.
    if (const std::optional<float> floor = height(middle);
        floor && std::abs(*floor - middle.y) < least_storey)
      middle.y = *floor;
    const NavHit left = surface_line(middle, middle + side * widest_half, 0);
    const NavHit right = surface_line(middle, middle - side * widest_half, 0);
    const float half = (left.fraction + right.fraction) * widest_half / 2 + into_walls;
    if (left.fraction == 1 || right.fraction == 1 || (leaf && half > leaf->half_size.x - 0.01F)) continue;
    leaf = Zone{.kind = ZoneKind::obstacle,
                .center = middle + side * ((left.fraction - right.fraction) * widest_half / 2),
                .half_size = {half, 0.05F},
                .yaw = static_cast<float>(yaw_of(way))};
  }
  if (!leaf) return {};
  leaf->id = detail::concat("door ", door.id.view());
  const double room = storey_of(*this, *leaf).top - leaf->center.y;
  leaf->half_height = static_cast<float>(math::smaller<double>(room, door_height)) / 2;
  leaf->center.y += leaf->half_height;
  return leaf;
}

void NavMap::hang_doors(const std::optional<NavBounds>& new_surface) {
  Vector<Doorway> hung;
  Vector<Zone> swinging;
  door_leaves_.clear();
  for (const NavLink& door : given_.links.all()) {
    if (door.kind != LinkKind::door || !door.enabled) continue;
    const auto old =
        std::ranges::partition_point(doorways_, [&](const Doorway& each) { return each.door.id < door.id; });
    const bool is_kept = old != doorways_.end() && old->door.id == door.id && old->door.from == door.from &&
                         old->door.to == door.to &&
                         !(new_surface && new_surface->overlaps(surroundings(door)));
    hung.push_back({door, is_kept ? old->leaf : leaf_of(door)});
    if (!hung.back().leaf) continue;
    hung.back().door.max_radius = is_kept ? old->door.max_radius : room_in(*this, *hung.back().leaf);
    (door.locked ? door_leaves_ : swinging).push_back(*hung.back().leaf);
    if (!door.locked) swinging.back().tag = door.id;
  }
  doorways_ = std::move(hung);
  swinging_leaves_.merge({}, swinging);
}

std::span<const NavBounds> NavMap::apply(const NavOverlay& overlay, std::string_view map_name) {
  catch_up();
  given_.links.links_.clear();
  for (const NavLink& link : overlay.links.all()) {
    if (link.map.empty() || link.map == map_name) given_.links.links_.push_back(link);
  }
  if (!std::ranges::equal(given_.zones.all(), overlay.zones.all())) {
    given_.zones = overlay.zones;
  } else if (given_.links.links_ == overlay_.links.links_) {
    return {};
  }
  return lay_given(false);
}

void NavMap::fit_links(const std::optional<NavBounds>& new_surface) {
  fitted_links_.links_.clear();
  std::ranges::set_union(given_.links.all(), jumps_.all(), std::back_inserter(fitted_links_.links_), {},
                         &NavLink::id, &NavLink::id);
  const auto narrow_doors = [&] {
    auto doorway = doorways_.begin();
    for (NavLink& link : fitted_links_.links_) {
      if (link.kind != LinkKind::door) continue;
      while (doorway != doorways_.end() && doorway->door.id < link.id) ++doorway;
      link.max_radius = given_.links.find(link.id)->max_radius;
      if (doorway != doorways_.end() && doorway->door.id == link.id && doorway->leaf)
        link.max_radius = math::smaller(link.max_radius, doorway->door.max_radius);
    }
  };
  narrow_doors();
  bool has_new_door = false;
  detail::for_each_difference(links().all(), fitted_links_.all(), [&](const NavLink& link) {
    has_new_door = has_new_door || link.kind == LinkKind::door;
  });
  const auto needs_new_leaf = [&](const Doorway& each) {
    return new_surface && new_surface->overlaps(surroundings(each.door));
  };
  if (has_new_door || std::ranges::any_of(doorways_, needs_new_leaf)) {
    hang_doors(new_surface);
    narrow_doors();
  }
}

std::span<const NavBounds> NavMap::lay_given(bool is_new_surface) {
  changed_areas_.clear();
  const auto note = [&](const NavBounds& area) {
    if (changed_areas_.empty() || changed_areas_.back() != area) changed_areas_.push_back(area);
  };
  std::optional<NavBounds> new_surface;
  if (is_new_surface) new_surface = change_log_[(logged_ - 1) % change_log_.size()].area;
  const auto is_on_new_surface = [&](const NavBounds& box) {
    return new_surface && new_surface->overlaps(box);
  };
  fit_links(new_surface);
  fitted_zones_.merge(given_.zones, door_leaves_);
  detail::for_each_difference(zones().all(), fitted_zones_.all(), [&](const Zone& zone) {
    note(zone.kind == ZoneKind::keep_in ? bounds() : zone.bounds());
  });
  for (std::size_t index = 0; index < fitted_zones_.all().size(); ++index) {
    const Zone& zone = fitted_zones_.all()[index];
    if (math::is_finite(zone.half_height) || zone.kind == ZoneKind::keep_in) continue;
    const Zone* old = zones().find(zone.id);
    const bool is_same = old != nullptr && *old == zone;
    const ZoneHeights storey =
        is_same && !is_on_new_surface(zone.bounds()) ? zones().heights(*old) : storey_of(*this, zone);
    fitted_zones_.set_heights(index, storey);
    if (is_same && storey != zones().heights(*old)) note(zone.bounds());
  }
  lock_barred_jumps(fitted_links_.links_, given_.links, fitted_zones_, jump_options_.radius);
  // The links' areas are listed first.
  const auto zone_areas = std::ssize(changed_areas_);
  detail::for_each_difference(links().all(), fitted_links_.all(), [&](const NavLink& link) {
    NavBounds area{link.from, link.from};
    area.include(link.to);
    note({area.low - Vec3{link.snap_distance}, area.high + Vec3{link.snap_distance}});
  });
  std::ranges::rotate(changed_areas_, changed_areas_.begin() + zone_areas);
  if (changed_areas_.empty()) return {};

  overlay_.links = fitted_links_;
  overlay_.zones = fitted_zones_;
  hashed_.capture(overlay_.links);
  overlay_hash_ = links().all().empty() ? 0 : hashed_.hash();
  for (const Zone& zone : zones().all()) overlay_hash_ += hash_of_part(zone);
  return announce_changed_areas();
}

std::uint64_t NavMap::hash_of_part(const Zone& zone) {
  hashed_.capture(zone);
  return hashed_.hash();
}

std::span<const NavBounds> NavMap::announce_changed_areas() {
  ++overlay_changes_;
  log_change(detail::box_round(changed_areas_));
  overlay_changed(changed_areas_);
  return changed_areas_;
}

bool NavMap::may_bar_a_jump(const Zone* zone) const {
  if (zone == nullptr || zone->kind != ZoneKind::obstacle) return false;
  const NavBounds box = zone->bounds();
  const Vec3 reach{jump_options_.radius + 1};
  return std::ranges::any_of(links().all(), [&](const NavLink& link) {
    if (link.kind != LinkKind::jump) return false;
    NavBounds way{link.from, link.from};
    way.include(link.to);
    return box.overlaps({way.low - reach, way.high + reach});
  });
}

std::span<const NavBounds> NavMap::apply_zone(const NavOverlay& overlay, const Name& id,
                                              std::string_view map_name) {
  catch_up();
  const Zone* old = given_.zones.find(id);
  const Zone* zone = overlay.zones.find(id);
  const bool may_be_a_leaf = id.view().starts_with("door ");
  const bool is_too_many = zones().all().size() >= ZoneSet::max_zones;
  if (may_be_a_leaf || is_too_many || may_bar_a_jump(old) || may_bar_a_jump(zone))
    return apply(overlay, map_name);
  changed_areas_.clear();
  for (const Zone* form : {old, zone}) {
    if (form == nullptr) continue;
    const NavBounds area = form->kind == ZoneKind::keep_in ? bounds() : form->bounds();
    if (changed_areas_.empty() || changed_areas_.back() != area) changed_areas_.push_back(area);
  }
  if (old != nullptr) overlay_hash_ -= hash_of_part(*zones().find(id));
  for (ZoneSet* set : {&given_.zones, &overlay_.zones})
    zone != nullptr ? set->set(*zone).value() : (void)set->remove(id);
  if (const Zone* laid = zones().find(id)) {
    overlay_hash_ += hash_of_part(*laid);
    if (!math::is_finite(laid->half_height) && laid->kind != ZoneKind::keep_in)
      overlay_.zones.set_heights(static_cast<std::size_t>(laid - zones().all().data()),
                                 storey_of(*this, *laid));
  }
  return announce_changed_areas();
}

}  // namespace wits
