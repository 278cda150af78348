#pragma once

// What characters know and do, for games, tools and the viewer.
#include <utility>
#include <wits/characters/character_system.hpp>

namespace wits {
namespace detail {

inline Value describe_knowledge(const Knowledge& knows, Vec3 here, double now) {
  Value known = Value::object({{"visible_enemies", knows.visible_enemies}});
  if (knows.enemy.position) {
    known.append("enemy", to_value(knows.enemy.entity)).append("in_view", knows.enemy.in_view);
    known.append("last_known", *knows.enemy.position)
        .append("distance", ground_distance(here, *knows.enemy.position));
    known.append("source", to_value(knows.lead)).append("age", now - knows.news_at);
  }
  if (knows.is_out_of_reach())
    known.append("gave_up_chase", knows.lost_chase.was_outrun ? "too_far" : "unreachable");
  if (knows.noise && knows.has_new_noise())
    known.append("noise", *knows.noise).append("noise_age", now - knows.noise_at);
  return known;
}

inline Value describe_assault(const Assault& assault, double now) {
  Value attack = Value::object({{"target", to_value(assault.target)}});
  if (!assault.token.ready(now)) attack.append("holds_token", true);
  if (assault.waiting_since) attack.append("waits_for_token", now - *assault.waiting_since);
  if (assault.lacks_room) attack.append("waits_for_room", true);
  return attack;
}

}  // namespace detail

WITS_IMPL Name CharacterSystem::activity(EntityId entity) const {
  const Character* character = find(entity);
  return character != nullptr && character->is_dead() ? Name(state_names::dead) : Name{};
}

WITS_IMPL Value CharacterSystem::explain(EntityId entity) const {
  const Character* character = find(entity);
  if (character == nullptr) return {};
  const double now = stage_.now();
  const Knowledge& knows = character->knows;
  Value why = Value::object(
      {{"mind", character->mind}, {"health", character->health}, {"dead", character->is_dead()}});
  if (knows.attacker) why.append("attacker", to_value(knows.attacker));
  if (knows.hit_at != Knowledge::never) why.append("hit_at", knows.hit_at);
  if (character->is_dead()) return why;
  if (!character->mind.empty())
    why.append("knows",
               detail::describe_knowledge(knows, std::as_const(stage_).entities()[entity].position, now));
  if (character->assault.target) why.append("attack", detail::describe_assault(character->assault, now));
  Value zones;
  for (const ZoneStay& stay : character->zones) {
    if (stay.is_inside) zones.push_back(stay.zone);
  }
  if (!zones.is_null()) why.append("zones", std::move(zones));
  return why;
}

WITS_IMPL void CharacterSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  characters_.for_each(entities, [&](EntityId entity, const Character& character) {
    if (character.is_dead()) return;
    const Vehicle& body = entities[entity];
    if (const Focus& enemy = character.knows.enemy; enemy.position) {
      draw.line(body.position, *enemy.position,
                {"targets", enemy.in_view ? 0xE5484DU : 0xF5A524U, enemy.in_view ? 0.7F : 0.35F, entity});
    }
    if (character.health == 1) return;
    const Vec3 width{2 * body.bounding_radius + 1, 0, 0};
    const Vec3 left = body.position + Vec3{-width.x / 2, 0, body.bounding_radius + 0.5F};
    const Vec3 split = left + width * static_cast<float>(character.health);
    draw.line(left, split, {.layer = "health", .color = 0x66DD77, .entity = entity});
    draw.line(split, left + width, {.layer = "health", .color = 0xAA3333, .entity = entity});
  });
  for (const Blow& blow : blows_) {
    const Vehicle* body = entities.find(blow.attacker);
    const bool is_shot = blow.kind == BlowKind::shot;
    if (body != nullptr && blow.kind != BlowKind::blast)
      draw.line(body->position, blow.position,
                {is_shot ? "shots" : "blows", is_shot ? 0xFFF3B0U : 0xFFB74DU, 1, blow.attacker});
  }
}

}  // namespace wits
