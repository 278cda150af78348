#pragma once

#include <optional>
#include <wits/characters/detail/reach.hpp>
#include <wits/scenario/detail/fight_system.hpp>
#include <wits/scenario/detail/referee.hpp>

namespace wits::detail {

WITS_IMPL Referee::Referee(Stage& stage)
    : stage_(stage),
      characters_(stage.add_system<CharacterSystem>()),
      random_(stage.random_for({}, "referee")) {
  grenades_.reserve(16);
}

// Fighters come and go as the scenario runs, and are known by their entries.
WITS_IMPL Toughness Referee::toughness_of(EntityId entity) const {
  const auto* fights = stage_.find<FightSystem>();
  if (const Fighter* fighter = fights != nullptr ? fights->find(entity) : nullptr)
    return {fighter->entry->hit_points, std::nullopt};
  const Toughness* declared = toughness_.find(entity);
  return declared != nullptr ? *declared : Toughness{};
}

WITS_IMPL void Referee::hurt(EntityId victim, EntityId attacker, double damage, const Name& cause) {
  const Character* character = characters_.is_alive(victim) ? characters_.find(victim) : nullptr;
  const std::optional<double> hit_points = toughness_of(victim).hit_points;
  if (character == nullptr || !hit_points) return;
  const double left = character->health - damage / *hit_points;
  (void)stage_.raise(
      {event_names::hurt, victim, attacker, stage_.entities()[victim].position, cause, damage});
  (void)characters_.report_hit(victim, attacker, left > 1e-9 ? left : 0);
}

WITS_IMPL bool Referee::hits(const Blow& shot) {
  constexpr float half_range = 20;  // metres at which the chance is halved
  constexpr float moving = 1;       // metres a second
  constexpr float cover_reach = 1.5F;
  constexpr double on_the_move = 0.5;
  constexpr double past_cover = 0.35;
  const EntityManager& entities = stage_.entities();
  const Vehicle* shooter = entities.find(shot.attacker);
  const Vehicle* target = entities.find(shot.target);
  const std::optional<double> accuracy = toughness_of(shot.attacker).accuracy;
  if (!accuracy) return true;
  const double draw = random_.next();
  if (shooter == nullptr || target == nullptr ||
      !has_line_to(stage_, shot.attacker, shot.target, target->position)) {
    return false;
  }
  double chance = *accuracy * half_range / (half_range + distance(shooter->position, target->position));
  if (length(shooter->velocity) > moving) chance *= on_the_move;
  const PlaceSystem& places = characters_.places();
  const Place* cover = places.find(places.place_at(target->position, "cover", cover_reach));
  const bool is_shielded =
      cover != nullptr && (length_squared(cover->facing) == 0 ||
                           dot(unit(cover->facing), unit(shooter->position - cover->position)) > 0.5F);
  return draw < (is_shielded ? chance * past_cover : chance);
}

WITS_IMPL void Referee::explode(const Grenade& grenade) {
  constexpr float heard_over = 30;                    // metres
  const Vec3 burst = raised(grenade.position, 0.5F);  // A baked floor may be a little inside the real one.
  (void)stage_.raise({event_names::exploded, grenade.thrower, {}, grenade.position, {}, grenade.radius});
  (void)characters_.perception().make_noise(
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
  for (const Blow& blow : characters_.blows()) {
    if (blow.kind == BlowKind::blast) {
      grenades_.push_back({blow.attacker, blow.position, math::smaller(blow.radius, 1e6F),
                           math::smaller(blow.damage, 1e9), stage_.now() - stage_.dt() + blow.delay});
    } else if (blow.kind == BlowKind::melee || hits(blow)) {
      hurt(blow.target, blow.attacker, blow.damage, blow.weapon);
    }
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
  archive.field("due", due, limits::any.or_infinite());
}

WITS_IMPL void Referee::fields(Archive& archive) {
  archive.field("random", random_);
  archive.field("grenades", grenades_);
}

}  // namespace wits::detail
