#pragma once

#include <string_view>
#include <wits/actions/catalog.hpp>
#include <wits/core/detail/decider.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits {

WITS_IMPL ScenarioKinds::ScenarioKinds() {
  agents.add("vehicle", &detail::read_vehicle).value();
  agents.add("nav", &detail::read_nav_agent).value();
  agents.add("agent", &detail::read_character).value();
  agents.add("guard", &detail::read_guard).value();
  agents.add("scripted", &detail::read_scripted).value();
  agents.add("fighter", &detail::read_fighter).value();
  agents.add("traveller", &detail::read_traveller).value();
  agents.add("villager", &detail::read_villager).value();
  agents.add("creature", &detail::read_creature).value();
  agents.add("actor", &detail::read_actor).value();
  agents.add("soldier", &detail::read_soldier).value();
  agents.add("intruder", &detail::read_intruder).value();
  detail::add_built_in_script_actions(script);
  detail::add_crowd_script_actions(script);
  detail::add_creature_script_actions(script);
  detail::add_soldier_script_actions(script);
  actions::register_all(tasks).value();
  detail::add_built_in_outcomes(*this);
}

WITS_IMPL detail::WalkerBody detail::WalkerBody::read(Archive& archive) {
  WalkerBody walker;
  archive.field("speed", walker.speed, limits::speed);
  archive.field("radius", walker.radius, NavProfile::radius_limits);
  return walker;
}

WITS_IMPL Result<void> detail::WalkerBody::give_to(EntityId entity, World& world) const {
  Vehicle& body = world.entities()[entity];
  body.max_speed = speed;
  body.max_force = 4 * speed;
  body.bounding_radius = radius;
  body.neighborhood_radius = 2.25F * radius;
  return world.find<CrowdSystem>()->adopt(entity);
}

WITS_IMPL void detail::read_route(Archive& archive, std::string_view key, const Level& level,
                                  Vector<Vec3>& route) {
  archive.member(key, limits::any, [&] {
    if (!archive.source()->is_string()) return archive.value(route, limits::coordinate);
    if (const Vector<Vec3>* named = read_named(archive, level.routes, "route")) route = *named;
  });
}

}  // namespace wits
