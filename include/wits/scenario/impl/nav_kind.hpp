#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <wits/core/detail/list_checks.hpp>
#include <wits/crowd/crowd_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

inline CrowdSystem& crowd_of(const ScenarioSetup& setup) {
  auto& crowd = setup.world.add_system<CrowdSystem>();
  if (crowd.map() != setup.level.map.get()) crowd.set_map(setup.level.map);
  return crowd;
}

inline void read_style(Archive& archive, const CrowdSystem& crowd, Name& style, const Limits& limits) {
  archive.field("style", style, limits);
  if (crowd.find_style(style) != nullptr) return;
  NearestName nearest(style);
  for (const Name& known : crowd.style_names()) nearest.consider(known);
  archive.refuse(ErrorCode::unknown_name, "style", nearest.unknown("style"));
}

/// Where an agent is sent: to a place, after another agent, along a route, or nowhere.
struct Errand {
  std::optional<Vec3> target;
  EntityId followed;
  Vector<Vec3> route;
  TripOptions trip;

  void read(Archive& archive, const Level& level) {
    archive.member("target", limits::any, [&] {
      if (!archive.source()->is_string()) return archive.value(target, limits::coordinate);
      if (const Vec3* point = read_named(archive, level.points, "point")) target = *point;
    });
    archive.field("follow", followed);
    read_route(archive, "route", level, route);
    archive.require(!followed || !target, "follow", "cannot be given with \"target\"");
    archive.require(route.empty() || (!followed && !target), "route",
                    "cannot be given with \"target\" or \"follow\"");
    float follow_distance = 2;
    archive.field("arrive_distance", trip.tolerance, limits::distance);
    archive.field("follow_distance", follow_distance, limits::distance);
    archive.field("pace", trip.pace, Limits::above(0, 1));
    if (followed) trip.tolerance = follow_distance;
  }

  [[nodiscard]] bool leads_anywhere(EntityId agent, const World& world) const {
    return target || !route.empty() || (world.entities().contains(followed) && followed != agent);
  }

  Result<void> give_to(EntityId agent, const World& world, CrowdSystem& crowd) const {
    if (!leads_anywhere(agent, world)) return {};
    if (target) return crowd.go_to(agent, *target, trip);
    return route.empty() ? crowd.follow(agent, followed, trip) : crowd.follow_route(agent, route, trip);
  }
};

/// Reads the `agent` of a script line, and has `act` run for as long as that exists.
template <class Act>
ScriptAction for_agent(Archive& archive, const ScenarioSetup& setup, const Act& act) {
  const EntityId agent = read_agent(archive);
  return [=, &world = setup.world, &crowd = crowd_of(setup)]() -> Result<void> {
    return world.entities().contains(agent) ? act(crowd, agent) : Result<void>{};
  };
}

inline ScriptAction read_send(Archive& archive, const ScenarioSetup& setup) {
  Errand errand;
  errand.read(archive, setup.level);
  return for_agent(archive, setup, [errand, &world = setup.world](CrowdSystem& crowd, EntityId agent) {
    if (!errand.leads_anywhere(agent, world)) crowd.stop(agent);
    return errand.give_to(agent, world, crowd);
  });
}

inline ScriptAction read_pause(Archive& archive, const ScenarioSetup& setup) {
  bool paused = true;
  archive.field("paused", paused);
  return for_agent(archive, setup,
                   [=](CrowdSystem& crowd, EntityId agent) { return crowd.set_paused(agent, paused); });
}

inline ScriptAction read_restyle(Archive& archive, const ScenarioSetup& setup) {
  Name style = "walker";
  read_style(archive, crowd_of(setup), style, limits::name.required());
  return for_agent(archive, setup,
                   [=](CrowdSystem& crowd, EntityId agent) { return crowd.set_style(agent, style); });
}

inline ScriptAction read_link_change(Archive& archive, const ScenarioSetup& setup) {
  auto& crowd = crowd_of(setup);
  auto& nav = *setup.world.find<NavSystem>();
  Name id;
  std::optional<bool> locked;
  std::optional<DoorMode> door;
  archive.field("link", id, limits::name.required());
  archive.field("locked", locked);
  archive.field("door", door);
  const NavLink* link = nav.links().find(id);
  if (link == nullptr && archive.ok())
    archive.refuse(ErrorCode::unknown_name, "link", nav.check_link(id).error().cause);
  archive.require(!door || link == nullptr || link->kind == LinkKind::door, "door", "the link is no door");
  return [=, &crowd, &nav]() -> Result<void> {
    if (locked) WITS_TRY(nav.set_locked(id, *locked));
    return door ? crowd.set_door(id, *door) : Result<void>{};
  };
}

inline ScriptAction read_lift_change(Archive& archive, const ScenarioSetup& setup) {
  auto& crowd = crowd_of(setup);
  Name id;
  std::optional<bool> locked;
  std::optional<Vec3> position;
  archive.field("lift", id, limits::name.required());
  archive.field("locked", locked);
  archive.field("position", position, limits::coordinate);
  const Lift* lift = crowd.find_lift(id);
  if (lift == nullptr && archive.ok())
    archive.refuse(ErrorCode::unknown_name, "lift", crowd.check_lift(id).error().cause);
  archive.require(!position || lift == nullptr || lift->moved_by_game || lift->stops.empty(), "position",
                  "needs a lift that is \"moved_by_game\"");
  return [=, &crowd]() -> Result<void> {
    if (locked) WITS_TRY(crowd.set_lift_locked(id, *locked));
    return position ? crowd.move_lift(id, *position) : Result<void>{};
  };
}

inline void read_lifts(Archive& archive, const ScenarioSetup& setup) {
  const auto read = [&] {
    Lift lift;
    lift.fields(archive);
    if (!archive.ok()) return;
    CrowdSystem& crowd = crowd_of(setup);
    if (crowd.find_lift(lift.id) != nullptr)
      return archive.refuse(ErrorCode::duplicate, "id", "an earlier lift has this id");
    Result<void> done = crowd.set_lift(lift);
    if (done) done = crowd.check_lift(lift.id);
    refuse_unless(archive, {}, done);
  };
  archive.list(
      "lifts", 0, [](std::size_t) {}, [&](std::size_t) { archive.as_object(read); },
      limits::any.at_most_count(Lift::max_lifts));
}

inline ScriptAction read_zone_change(Archive& archive, const ScenarioSetup& setup) {
  crowd_of(setup);
  Zone zone;
  zone.fields(archive);
  return [=, &world = setup.world]() -> Result<void> {
    return zone.follows && !world.entities().contains(zone.follows) ? Result<void>{}
                                                                    : world.find<NavSystem>()->set_zone(zone);
  };
}

WITS_IMPL AgentMaker read_nav_agent(Archive& archive, const ScenarioSetup& setup) {
  CrowdSystem& crowd = crowd_of(setup);
  NavAgentOptions options;
  read_style(archive, crowd, options.style, limits::name);
  archive.field("speed", options.speed, limits::speed);
  archive.field("radius", options.radius, NavProfile::radius_limits);
  archive.field("turn_rate", options.turn_rate, Limits::above(0));
  archive.field("group", options.group);
  archive.field("avoidance", options.avoidance);
  archive.field("retry", options.retry);
  archive.field("paused", options.paused);
  Errand errand;
  errand.read(archive, setup.level);

  return [=, &world = setup.world, &crowd](EntityId entity) -> Result<void> {
    WITS_TRY(crowd.add(entity, options));
    return errand.give_to(entity, world, crowd);
  };
}

WITS_IMPL Result<void> read_styles(const Value& tree, const ScenarioSetup& setup) {
  const Result<void> loaded = crowd_of(setup).load_styles_value(tree, setup.file);
  return loaded ? loaded : loaded.error().within("styles");
}

WITS_IMPL void read_links_and_zones(Archive& archive, const ScenarioSetup& setup) {
  Vector<NavLink> links;
  Vector<Zone> zones;
  archive.field("links", links, limits::any.at_most_count(LinkSet::max_links));
  require_unique(archive, "links", links, &NavLink::id, "id");
  archive.field("zones", zones, limits::any.at_most_count(ZoneSet::max_zones));
  require_unique(archive, "zones", zones, &Zone::id, "id");
  if (!archive.ok() || (links.empty() && zones.empty())) return read_lifts(archive, setup);

  crowd_of(setup);
  NavSystem& nav = *setup.world.find<NavSystem>();
  refuse_unless(archive, "links", nav.set_links(links));
  // Through the list again, so that a refusal has the link's own place.
  const auto check = [&](std::size_t index) {
    if (index < links.size()) refuse_unless(archive, {}, nav.check_link(links[index].id));
  };
  archive.list("links", 0, [](std::size_t) {}, check, limits::any.at_most_count(LinkSet::max_links));
  refuse_unless(archive, "zones", nav.set_zones(zones));
  read_lifts(archive, setup);
}

WITS_IMPL void add_crowd_script_actions(Registry<ScriptReader>& script) {
  script.add("send", &read_send).value();
  script.add("pause", &read_pause).value();
  script.add("style", &read_restyle).value();
  script.add("link", &read_link_change).value();
  script.add("lift", &read_lift_change).value();
  script.add("zone", &read_zone_change).value();
}

}  // namespace wits::detail
