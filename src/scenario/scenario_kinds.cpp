#include <wits/actions/catalogue.hpp>
#include <wits/core/detail/decider.hpp>

#include "built_in_kinds.hpp"

namespace wits {

ScenarioKinds::ScenarioKinds() {
  agents.add("vehicle", &read_vehicle).value();
  agents.add("nav", &read_nav_agent).value();
  agents.add("guard", &read_guard).value();
  agents.add("scripted", &read_scripted).value();
  agents.add("fighter", &read_fighter).value();
  agents.add("traveller", &read_traveller).value();
  agents.add("villager", &read_villager).value();
  agents.add("creature", &read_creature).value();
  agents.add("actor", &read_actor).value();
  agents.add("soldier", &read_soldier).value();
  agents.add("intruder", &read_intruder).value();
  add_built_in_script_actions(script);
  add_crowd_script_actions(script);
  add_creature_script_actions(script);
  add_soldier_script_actions(script);
  actions::register_all(tasks).value();
}

WalkerBody WalkerBody::read(Archive& archive) {
  WalkerBody walker;
  archive.field("speed", walker.speed, limits::speed);
  archive.field("radius", walker.radius, NavProfile::radius_limits);
  return walker;
}

Result<void> WalkerBody::give_to(EntityId entity, World& world) const {
  Vehicle& body = world.entities()[entity];
  body.max_speed = speed;
  body.max_force = 4 * speed;
  body.bounding_radius = radius;
  body.neighborhood_radius = 2.25F * radius;
  return world.find<CrowdSystem>()->adopt(entity);
}

void read_route(Archive& archive, std::string_view key, const Level& level, Vector<Vec3>& route) {
  archive.member(key, limits::any, [&] {
    if (!archive.source()->is_string()) return archive.value(route, limits::coordinate);
    if (const Vector<Vec3>* named = read_named(archive, level.routes, "route")) route = *named;
  });
}

}  // namespace wits
