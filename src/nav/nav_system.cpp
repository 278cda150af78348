#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/definitions.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/nav/detail/level.hpp>
#include <wits/nav/nav_system.hpp>

#include "baked_map.hpp"
#include "carried_maps.hpp"
#include "map_era.hpp"

namespace wits {
namespace {

/// Beyond this many in one step, changes are merged and no more events are raised.
constexpr std::size_t most_changes = 1024;

struct CarriedMap {
  std::uint64_t hash = 0;
  const NavMap* map = nullptr;  ///< null when loading
  JumpOptions jumps{};
  Value contents{};

  void fields(Archive& archive) {
    archive.field("hash", hash);
    if (archive.seldom("jumps", jumps.finds_any())) archive.field("jumps", jumps);
    if (!archive.is_validating()) return;
    if (map != nullptr) contents = map->contents();
    archive.field("contents", contents);
  }
};

/// The map keeps its level, so it is of one of wits's own kinds. Saves of 1.0 know a bake by its floors
/// alone.
bool is_hash_of(const Value& saved, const NavMap& map) {
  return saved == Value(detail::to_hex(map.hash())) ||
         (map.kind() == "multi_level" &&
          saved == Value(detail::to_hex(static_cast<const detail::BakedMap&>(map).floors_hash())));
}

bool is_obstacle(const Zone& zone) { return zone.active && zone.kind == ZoneKind::obstacle; }

}  // namespace

NavSystem::NavSystem(Stage& stage, const NavOptions& options)
    : stage_(stage), era_(make_shared_object<detail::MapEra>()) {
  set_options(options).value();
  stage.keep_definitions(this, [this] {
    return [this, kept_maps = maps_, profiles = profiles_, era = era_] {
      detail::MapEra::go_to(era_, era);
      maps_ = kept_maps;
      profiles_ = profiles;
    };
  });
}

Result<void> NavSystem::set_options(const NavOptions& options) {
  WITS_TRY(validate(options));
  options_ = options;
  return {};
}

Result<void> NavSystem::set_map(const Name& name, Shared<NavMap> map) {
  if (!map) return Error(ErrorCode::invalid_value, "map", "must not be null");
  const Name kept = name.view();  // The name may be the entry's own.
  NavMap& added = *map;
  if (const Shared<NavMap>* old = maps_.find(kept)) detail::MapEra::pass(era_, *old);
  detail::MapEra::pass(era_, map);
  stage_.note_redefinition(this);
  maps_.remove(kept);
  WITS_TRY(maps_.add(kept, std::move(map)));
  added.apply(overlay_, kept);
  const auto at = std::ranges::lower_bound(seen_, kept, {}, &SeenMap::name);
  if (at == seen_.end() || at->name != kept) seen_.insert(at, {kept});
  take_storeys();
  return {};
}

bool NavSystem::remove_map(std::string_view name) {
  const Name gone = name;
  const Shared<NavMap>* map = maps_.find(gone);
  if (map == nullptr) return false;
  detail::MapEra::pass(era_, *map);
  stage_.note_redefinition(this);
  note_change({NavChangeKind::baked, gone, (*map)->bounds()});
  std::erase_if(seen_, [&](const SeenMap& seen) { return seen.name == gone; });
  maps_.remove(gone);
  take_storeys();
  return true;
}

const NavMap* NavSystem::find_map(std::string_view name) const {
  if (name.empty() && maps().size() == 1) return maps().front().value.get();
  const Shared<NavMap>* map = maps_.find(name.empty() ? "default" : name);
  return map != nullptr ? map->get() : nullptr;
}

const Name& NavSystem::map_at(Vec3 point) const {
  if (maps().size() <= 1) return maps().empty() ? no_map_ : maps().front().name;
  const Name* best = &maps().front().name;
  std::tuple best_rank{math::infinity, math::infinity};
  for (const auto& [named, map] : maps()) {
    NavBounds box = map->bounds();
    box.low.y -= Zone::headroom;
    box.high.y += Zone::headroom;
    Vec3 inside = point;
    for (int axis = 0; axis < 3; ++axis)
      inside[axis] = math::clamp(point[axis], box.low[axis], box.high[axis]);
    const Vec3 size = box.high - box.low;
    const std::tuple rank{distance_squared(point, inside), size.x * size.z};
    if (!(rank < best_rank)) continue;
    best = &named;
    best_rank = rank;
  }
  return *best;
}

Result<void> NavSystem::define_profile(const Name& name, const NavProfile& profile) {
  WITS_TRY(validate(profile));
  const Name kept = name.view();
  Profile definition{profile, hash_of(profile)};
  stage_.note_redefinition(this);
  profiles_.remove(kept);
  return profiles_.add(kept, std::move(definition));
}

const NavProfile* NavSystem::find_profile(std::string_view name) const {
  const Profile* definition = profiles_.find(name);
  return definition != nullptr ? &definition->profile : nullptr;
}

void NavSystem::note_change(const NavChange& change) {
  if (coming_changes_.size() >= most_changes) {
    for (NavChange& earlier : coming_changes_) {
      if (earlier.kind != change.kind || earlier.map != change.map) continue;
      earlier.area.include(change.area);
      return;
    }
  }
  coming_changes_.push_back(change);
}

void NavSystem::lay_overlay(NavChangeKind kind) {
  for (const auto& [named, map] : maps()) {
    for (const NavBounds& area : map->apply(overlay_, named)) {
      if (area.overlaps(map->bounds())) note_change({kind, named, area});
    }
  }
  take_storeys();
}

void NavSystem::lay_zone(const Name& id) {
  for (const auto& [named, map] : maps()) {
    for (const NavBounds& area : map->apply_zone(overlay_, id, named)) {
      if (area.overlaps(map->bounds())) note_change({NavChangeKind::zone, named, area});
    }
  }
  if (const Zone* zone = zones().find(id)) take_storey(*zone);
}

/// A zone with no height has the storey that the map at its centre gave it.
void NavSystem::take_storey(const Zone& zone) {
  if (math::is_finite(zone.half_height)) return;
  const NavMap* map = maps().empty() ? nullptr : find_map(map_at(zone.center));
  const Zone* laid = map != nullptr ? map->zones().find(zone.id) : nullptr;
  overlay_.zones.set_heights(static_cast<std::size_t>(&zone - zones().all().data()),
                             laid != nullptr ? map->zones().heights(*laid) : ZoneHeights{});
}

void NavSystem::take_storeys() {
  for (const Zone& zone : zones().all()) take_storey(zone);
}

namespace {

Result<void> check_label(Stage& stage, const Name& label) {
  return detail::NameBook::of(stage)->vet(detail::NameKind::label, label, "label");
}

}  // namespace

Result<void> NavSystem::set_link(const NavLink& link) {
  WITS_TRY(check_label(stage_, link.label));
  WITS_TRY(overlay_.links.set(link));
  lay_overlay(NavChangeKind::link);
  return {};
}

Result<void> NavSystem::set_links(std::span<const NavLink> links) {
  for (const NavLink& link : links) WITS_TRY(check_label(stage_, link.label));
  WITS_TRY(overlay_.links.set_all(links));
  lay_overlay(NavChangeKind::link);
  return {};
}

namespace {

Error unknown_link(const LinkSet& links, std::string_view id) {
  NearestName nearest(id);
  for (const NavLink& link : links.all()) nearest.consider(link.id);
  return {ErrorCode::unknown_name, "link", nearest.unknown("link")};
}

}  // namespace

Result<void> NavSystem::set_locked(std::string_view link, bool locked) {
  if (links().find(link) == nullptr) return unknown_link(links(), link);
  NavLink changed = *links().find(link);
  changed.locked = locked;
  return set_link(changed);
}

bool NavSystem::remove_link(std::string_view id) {
  if (!overlay_.links.remove(id)) return false;
  lay_overlay(NavChangeKind::link);
  return true;
}

Result<void> NavSystem::check_link(std::string_view id, float radius) const {
  const NavLink* link = links().find(id);
  if (link == nullptr) return unknown_link(links(), id);
  const Name home = link->map.empty() ? map_at(link->from) : link->map;
  for (const auto& [named, map] : maps()) {
    if (map->links().find(id) != nullptr && map->check_link(*link, radius)) return {};
  }
  if (const Shared<NavMap>* map = maps_.find(home)) return (*map)->check_link(*link, radius);
  return Error(ErrorCode::unknown_name, "map", home.empty() ? "there are no maps" : maps_.unknown(home));
}

void NavSystem::note_obstacle(const Zone& zone, bool is_there) {
  if (coming_events_.size() == most_changes) return;
  coming_events_.push_back({.name = "obstacle_moved",
                            .other = zone.follows,
                            .position = zone.center,
                            .detail = zone.id,
                            .amount = is_there ? 1.0 : 0.0});
}

Result<void> NavSystem::center_on_followed(Zone& zone) const {
  if (!zone.follows) return {};
  WITS_TRY(stage_.entities().expect(zone.follows, "follows"));
  zone.center = std::as_const(stage_).entities()[zone.follows].position + zone.offset;
  return {};
}

Result<void> NavSystem::set_zones(std::span<const Zone> zones) {
  for (const Zone& zone : zones) WITS_TRY(check_label(stage_, zone.label));
  Vector<Zone> placed(zones.begin(), zones.end());
  for (std::size_t index = 0; index < placed.size(); ++index) {
    if (const Result<void> found = center_on_followed(placed[index]); !found)
      return found.error().within(detail::concat('[', index, ']'));
  }
  const ZoneSet before = overlay_.zones;
  WITS_TRY(overlay_.zones.set_all(placed));
  for (const Zone& zone : overlay_.zones.all()) {
    const Zone* old = before.find(zone.id);
    if (old != nullptr && *old == zone) continue;
    if (is_obstacle(zone) || (old != nullptr && is_obstacle(*old))) note_obstacle(zone, is_obstacle(zone));
  }
  lay_overlay(NavChangeKind::zone);
  return {};
}

Result<void> NavSystem::set_zone(Zone zone) {
  WITS_TRY(center_on_followed(zone));
  const Zone* old = zones().find(zone.id);
  if (old != nullptr && *old == zone) return {};
  WITS_TRY(check_label(stage_, zone.label));
  const bool was_obstacle = old != nullptr && is_obstacle(*old);
  WITS_TRY(overlay_.zones.set(zone));
  if (was_obstacle || is_obstacle(zone)) note_obstacle(zone, is_obstacle(zone));
  lay_zone(zone.id);
  return {};
}

template <class Goes, class Remove>
std::size_t NavSystem::remove_zones(Goes goes, Remove remove) {
  for (const Zone& zone : zones().all()) {
    if (is_obstacle(zone) && goes(zone)) note_obstacle(zone, false);
  }
  const std::size_t removed = remove();
  if (removed > 0) lay_overlay(NavChangeKind::zone);
  return removed;
}

bool NavSystem::remove_zone(std::string_view id) {
  const Zone* zone = zones().find(id);
  if (zone == nullptr) return false;
  if (is_obstacle(*zone)) note_obstacle(*zone, false);
  const Name gone = id;
  overlay_.zones.remove(gone);
  lay_zone(gone);
  return true;
}

std::size_t NavSystem::remove_zones_tagged(std::string_view tag) {
  return remove_zones([&](const Zone& zone) { return zone.tag == tag; },
                      [&] { return overlay_.zones.remove_tagged(tag); });
}

void NavSystem::forget(EntityId entity) {
  cancel(entity);
  clients_.erase(entity);
  for (std::size_t index = 0; index < zones().all().size();) {
    const Zone& zone = zones().all()[index];
    if (zone.follows != entity || !remove_zone(zone.id)) ++index;
  }
}

void NavSystem::follow_entities() {
  bool has_moved = false;
  for (const Zone& zone : zones().all()) {
    const Vehicle* body = std::as_const(stage_).entities().find(zone.follows);
    if (body == nullptr || !(distance(body->position + zone.offset, zone.center) > zone.move_threshold))
      continue;
    Zone moved = zone;
    moved.center = body->position + zone.offset;
    if (!is_in_world(moved.center)) continue;
    overlay_.zones.set(moved).value();
    if (is_obstacle(moved)) note_obstacle(moved, true);
    has_moved = true;
  }
  if (has_moved) lay_overlay(NavChangeKind::zone);
}

void NavSystem::notice_bakes() {
  std::erase_if(seen_, [&](const SeenMap& seen) { return maps_.find(seen.name) == nullptr; });
  for (std::size_t index = 0; index < maps().size(); ++index) {
    const auto& [named, map] = maps()[index];
    if (index == seen_.size() || seen_[index].name != named)
      seen_.insert(seen_.begin() + static_cast<std::ptrdiff_t>(index), {named});
    detail::KeptLevel* level = map->kept_level_.get();
    if (level != nullptr) level->stage = &stage_;
    map->update();
    if (level != nullptr) level->stage = nullptr;
    map->catch_up();
    if (!map->is_ready()) continue;
    const std::optional<NavBounds> news =
        level != nullptr ? level->take_news(seen_[index].hash) : std::nullopt;
    const bool is_new = seen_[index].hash != detail::split_hash(map->hash());
    if (!is_new && !news) continue;
    seen_[index].hash = detail::split_hash(map->hash());
    note_change({NavChangeKind::baked, named, news.value_or(map->bounds())});
    if (is_new) coming_events_.push_back({.name = event_names::baked, .detail = named});
    take_storeys();
  }
}

void NavSystem::refresh(double now) {
  remove_zones([&](const Zone& zone) { return time_reached(now, zone.expires); },
               [&] { return overlay_.zones.remove_expired(now); });
  follow_entities();
  notice_bakes();
  changes_ = coming_changes_;
  coming_changes_.clear();
  // A bare stage never publishes events, so they would only pile up.
  for (std::size_t index = 0; index < coming_events_.size() && stage_.is_stepping(); ++index)
    stage_.raise(coming_events_[index]).value();
  coming_events_.clear();
}

void NavSystem::update(double now) {
  refresh(now);
  move();
}

void NavSystem::seen_fields(Archive& archive, SeenMap& seen) {
  const auto level_of = [&]() -> detail::KeptLevel* {
    const Shared<NavMap>* map = maps_.find(seen.name);
    if (map == nullptr || !(*map)->kept_level_) return nullptr;
    (*map)->kept_level_->catch_up();
    return (*map)->kept_level_.get();
  };
  const detail::KeptLevel* held = archive.is_loading() ? nullptr : level_of();
  bool has_level = held != nullptr ? held->has_state() : archive.source("level") != nullptr;
  if (!archive.is_validating()) {
    // No map has an empty name, so a checkpoint says with one that a level follows.
    Name first = has_level ? Name{} : seen.name;
    archive.value(first);
    has_level = first.empty();
    if (!has_level) seen.name = std::move(first);
  }
  if (archive.is_validating() || has_level) archive.field("name", seen.name, limits::name);
  archive.field("announced", seen.hash);
  const NavMap* map = seen.name.empty() ? nullptr : find_map(seen.name);
  if (map == nullptr && archive.is_loading() && archive.is_validating())
    archive.refuse(ErrorCode::unknown_name, "name", maps_.unknown(seen.name));
  detail::KeptLevel* level = archive.ok() ? level_of() : nullptr;
  if (level != nullptr && has_level) {
    archive.field("level", *level);
  } else if (level != nullptr && archive.is_loading()) {
    const Value* saved = archive.source("hash");
    level->load_unchanged(saved != nullptr && is_hash_of(*saved, *map));
  }
  archive.definition("hash", map != nullptr ? map->hash() : 0);
}

void NavSystem::map_fields(Archive& archive) {
  const auto each = [&](std::size_t index) {
    archive.as_object([&] {
      seen_fields(archive, seen_[index]);
      archive.require(index == 0 || seen_[index - 1].name < seen_[index].name, "name",
                      "maps must be listed once each, in name order");
    });
  };
  archive.list("maps", seen_.size(), [&](std::size_t count) { seen_.resize(count); }, each);
}

void NavSystem::definitions(Archive& archive) {
  detail::list_definitions(
      archive, "profiles", profiles_, [](const Profile& held) -> const NavProfile& { return held.profile; },
      [&](const Name& named, const NavProfile& profile) { return define_profile(named, profile); });
  const auto first_hash = [](const NavMap& map) {
    return map.kept_level_ ? map.kept_level_->first_hash() : map.hash();
  };
  const auto is_carried = [&](const NavMap& map, std::uint64_t hash) {
    // Recordings of 1.0 know a map by its surface.
    return first_hash(map) == hash || (map.hash() == hash && !map.kept_level_->has_state());
  };
  const auto define_map = [&](const Name& named, const CarriedMap& carried) -> Result<void> {
    const Shared<NavMap>* held = maps_.find(named);
    if (held != nullptr && is_carried(**held, carried.hash)) return (*held)->find_jumps(carried.jumps);
    if (carried.contents.is_null()) {
      return Error(ErrorCode::not_found, "",
                   detail::concat("the map ", detail::quote(named),
                                  " is of a kind that recordings do not hold, so the game must supply it"));
    }
    Result<Shared<NavMap>> map = detail::rebuild_map(carried.contents);
    WITS_TRY(map);
    WITS_TRY((*map)->find_jumps(carried.jumps));
    return set_map(named, std::move(*map));
  };
  detail::list_definitions(
      archive, "maps", maps_,
      [&](const Shared<NavMap>& map) { return CarriedMap{first_hash(*map), map.get(), map->jump_options()}; },
      define_map);
  for (std::size_t index = maps().size(); archive.is_loading() && archive.ok() && index-- > 0;) {
    if (archive.source("maps")->find(maps()[index].name) == nullptr) remove_map(maps()[index].name);
  }
}

void NavSystem::draw(DebugDraw& draw) const {
  for (const auto& [named, map] : maps()) {
    if (draw.wants("map")) map->draw(draw);
    draw_overlay({map->jumps()}, draw);
  }
  draw_overlay(overlay_, draw);
}

}  // namespace wits
