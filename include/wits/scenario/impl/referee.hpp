#pragma once

#include <utility>
#include <wits/actions/reach.hpp>
#include <wits/scenario/detail/referee.hpp>

namespace wits::detail {

WITS_IMPL Referee::Referee(Stage& stage)
    : stage_(stage), soldiers_(stage.add_system<SoldierSystem>()), random_(stage.random_for({}, "referee")) {
  grenades_.reserve(16);
}

WITS_IMPL void Referee::hurt(EntityId victim, EntityId attacker, double damage, const Name& cause) {
  const soldiers::Actor* actor = stage_.entities().contains(victim) ? soldiers_.actor(victim) : nullptr;
  const Toughness* toughness = toughness_.find(victim);
  if (actor == nullptr || toughness == nullptr || actor->is_dead()) return;
  const double left = actor->health - damage / toughness->hit_points;
  (void)stage_.raise(
      {event_names::hurt, victim, attacker, stage_.entities()[victim].position, cause, damage});
  (void)soldiers_.report_hit(victim, attacker, left > 1e-9 ? left : 0);
  if (!actor->is_dead() || soldiers_.find(victim) != nullptr) return;
  stage_.find<BrainRegistry>()->remove(victim);
  stage_.find<CrowdSystem>()->remove(victim);
  stage_.entities()[victim].velocity = {};
}

WITS_IMPL double Referee::chance_of(const Event& shot) const {
  constexpr float half_range = 20;  // metres at which the chance is halved
  constexpr float moving = 1;       // metres a second
  constexpr float cover_reach = 1.5F;
  constexpr double on_the_move = 0.5;
  constexpr double past_cover = 0.35;
  const EntityManager& entities = stage_.entities();
  const Vehicle* shooter = entities.find(shot.agent);
  const Vehicle* target = entities.find(shot.other);
  const Toughness* toughness = toughness_.find(shot.agent);
  if (shooter == nullptr || target == nullptr || toughness == nullptr ||
      !has_line_to(stage_, shot.agent, shot.other, target->position)) {
    return 0;
  }
  double chance =
      toughness->accuracy * half_range / (half_range + distance(shooter->position, target->position));
  if (length(shooter->velocity) > moving) chance *= on_the_move;
  const PlaceSystem& places = *stage_.find<PlaceSystem>();
  const Place* cover = places.find(places.place_at(target->position, "cover", cover_reach));
  const bool is_shielded =
      cover != nullptr && (length_squared(cover->facing) == 0 ||
                           dot(unit(cover->facing), unit(shooter->position - cover->position)) > 0.5F);
  return is_shielded ? chance * past_cover : chance;
}

WITS_IMPL void Referee::explode(const Grenade& grenade) {
  constexpr float heard_over = 30;                    // metres
  const Vec3 burst = raised(grenade.position, 0.5F);  // A baked floor may be a little inside the real one.
  (void)stage_.raise({event_names::exploded, grenade.thrower, {}, grenade.position, {}, grenade.radius});
  (void)stage_.find<PerceptionSystem>()->make_noise(
      {.position = grenade.position, .kind = "explosion", .range = heard_over});
  stage_.entities().find_near(grenade.position, grenade.radius, nearby_);
  for (const EntityId victim : nearby_) {
    const Vec3 there = stage_.entities()[victim].position;
    if (grenade.radius > 0 && stage_.find<NavSystem>()->is_visible(burst, aim_at(stage_, victim, there)))
      hurt(victim, grenade.thrower,
           grenade.damage * (1 - distance(grenade.position, there) / (2 * grenade.radius)), "grenade");
  }
}

WITS_IMPL void Referee::sense() {
  for (const Event& event : stage_.events()) {
    if (event.amount < 0) continue;
    if (event.name == event_names::melee_hit ||
        (event.name == event_names::shot && random_.next() < chance_of(event)))
      hurt(event.other, event.agent, event.amount, event.detail);
    const soldiers::Soldier* thrower =
        event.name == event_names::grenade_thrown ? soldiers_.find(event.agent) : nullptr;
    if (thrower == nullptr) continue;
    const soldiers::GrenadeOptions& grenade = soldiers_.find_kind(thrower->kind)->grenade;
    grenades_.push_back({event.agent, event.position, grenade.radius, math::smaller(event.amount, 1e9),
                         stage_.now() - stage_.dt() + grenade.fuse});
  }
  const auto is_due = [&](const Grenade& grenade) { return time_reached(stage_.now(), grenade.due); };
  for (const Grenade& grenade : grenades_) {
    if (is_due(grenade)) explode(grenade);
  }
  std::erase_if(grenades_, is_due);
}

WITS_IMPL void Referee::Grenade::fields(Archive& archive) {
  archive.field("thrower", thrower);
  archive.field("position", position, limits::coordinate);
  archive.field("radius", radius, Limits::between(0, 1e6));
  archive.field("damage", damage, Limits::between(0, 1e9));
  archive.field("due", due);
}

WITS_IMPL void Referee::fields(Archive& archive) {
  archive.field("random", random_);
  archive.field("grenades", grenades_);
}

WITS_IMPL void Referee::draw(DebugDraw& draw) const {
  for (const Event& event : stage_.events()) {
    const Vehicle* body = std::as_const(stage_).entities().find(event.agent);
    if (body != nullptr && event.name == event_names::shot)
      draw.line(body->position, event.position, {"shots", 0xFFF3B0, 1, event.agent});
  }
}

}  // namespace wits::detail
