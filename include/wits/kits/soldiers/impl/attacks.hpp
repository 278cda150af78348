#pragma once

// Weapons, blows, grenades and healing.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/characters/detail/reach.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/tactics/danger.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

/// Metres that a target may have moved since it was last seen.
inline constexpr float stride_since_look = 1;

/// Short enough to be made without allocating.
inline Name grenade_id(EntityId thrower, std::uint32_t left) {
  std::array<char, 32> text{'g', '/'};
  char* end = std::to_chars(text.data() + 2, text.data() + 12, thrower.index).ptr;
  *end = '/';
  end = std::to_chars(end + 1, end + 11, left).ptr;
  return std::string_view(text.data(), static_cast<std::size_t>(end - text.data()));
}

}  // namespace detail

WITS_IMPL float Self::reach() const {
  float farthest = 0;
  for (const WeaponSlot& slot : soldier.inventory.slots) {
    const Weapon* weapon = slot.rounds() > 0 ? kind.armory.find(slot.weapon) : nullptr;
    if (weapon != nullptr) farthest = math::larger(farthest, weapon->max_range);
  }
  return farthest;
}

WITS_IMPL std::optional<std::size_t> Self::best_slot(float distance, bool in_range) const {
  std::array<Carried, 2> carried{};
  for (std::size_t index = 0; index < carried.size(); ++index) {
    const WeaponSlot& slot = soldier.inventory.slots[index];
    const Weapon* weapon = kind.armory.find(slot.weapon);
    if (weapon != nullptr && (!in_range || distance <= weapon->max_range))
      carried[index] = {weapon, slot.rounds()};
  }
  return kind.armory.choose(carried, distance, knows.visible_enemies, health());
}

WITS_IMPL bool Self::shoot(EntityId target, Vec3 position, double interval) const {
  if (!soldier.next.attack.ready(now) || context_.dt <= 0) return false;
  const std::optional<std::size_t> index = best_slot(detail::reach_between(body.position, position), true);
  if (!index) return false;
  soldier.inventory.held = static_cast<std::uint32_t>(*index);
  WeaponSlot& slot = soldier.inventory.slots[*index];
  const Weapon& weapon = *kind.armory.find(slot.weapon);
  const bool fires = slot.loaded > 0;
  double wait = math::larger(1 / weapon.rate, interval);
  if (fires) {
    const Result<BlowOutcome> shot = system_.characters_.strike(
        {id, target, BlowKind::shot, weapon.damage, weapon.name, position},
        {.reach = weapon.max_range + detail::stride_since_look, .event = event_names::shot});
    if (!shot || *shot != BlowOutcome::struck) return false;
    if (kind.combat.gunfire_range > 0) {
      (void)system_.perception_.make_noise(
          {.position = body.position, .kind = "gunfire", .source = id, .range = kind.combat.gunfire_range});
    }
    if (kind.uses.ammunition) --slot.loaded;
  }
  if (slot.loaded == 0 && slot.spare > 0) {
    slot.loaded = math::smaller(slot.spare, weapon.magazine);
    slot.spare -= slot.loaded;
    wait = math::larger(wait, weapon.reload_time);
    announce(event_names::reloading, {}, {}, weapon.name, weapon.reload_time);
    say(Voice::reload);
  }
  soldier.next.attack.start(now, wait);
  return fires;
}

WITS_IMPL Status Self::engage() const {
  face(knows.enemy.position);
  if (!knows.enemy.position) {
    stand();
    return Status::succeeded;
  }
  shoot_enemy();
  std::optional<float> keep;
  if (const auto slot = knows.enemy.in_view ? best_slot(enemy_distance(), false) : std::nullopt) {
    const Weapon& weapon = *kind.armory.find(soldier.inventory.slots[*slot].weapon);
    keep = math::smaller(math::larger(kind.combat.range, weapon.min_range), 0.9F * weapon.max_range);
  }
  if (!keep || enemy_distance() > *keep || must_move()) return advance_on(*knows.enemy.position);
  stand();
  return Status::succeeded;
}

WITS_IMPL bool Self::strike(EntityId victim, const Name& how, double multiplier, float range) const {
  if (!victim || context_.dt <= 0) return false;
  const bool takes_turns = how == "melee";
  const Result<BlowOutcome> blow = system_.characters_.strike(
      {id, victim, BlowKind::melee, kind.combat.melee_damage * multiplier, how},
      {range, takes_turns ? kind.combat.melee_interval : 0, takes_turns, event_names::melee_hit});
  if (!blow || *blow != BlowOutcome::struck) return false;
  soldier.next.attack.start(now, kind.combat.melee_interval);
  return true;
}

WITS_IMPL void Self::psi_blast() const {
  if (!knows.enemy.position) return;
  const EntityManager& entities = system_.stage_.entities();
  entities.find_near(*knows.enemy.position, kind.psi.radius, system_.nearby_);
  for (const EntityId other : system_.nearby_) {
    if (other != knows.enemy.entity && !system_.characters_.is_foe(id, other)) continue;
    (void)system_.characters_.strike(
        {id, other, BlowKind::melee, kind.combat.melee_damage * kind.psi.damage, "psi"},
        {.reach = math::infinity, .event = event_names::melee_hit});
  }
}

WITS_IMPL bool Self::can_throw() const {
  if (soldier.inventory.grenades == 0 || !soldier.next.grenade.ready(now) || !knows.enemy.position)
    return false;
  if (enemy_distance() <= kind.grenade.radius) return false;
  const Vec3 target = *knows.enemy.position;
  const auto has_floor_between = [&](EntityId one, Vec3 feet) {
    return detail::storey_gap(system_.nav_, feet, target) > 0 &&
           !detail::has_line_to(system_.stage_, one, {}, target);
  };
  if (has_floor_between(id, body.position)) return false;
  system_.stage_.entities().find_near(target, kind.grenade.radius, system_.nearby_);
  return std::ranges::none_of(system_.nearby_, [&](EntityId other) {
    const Vehicle* ally = living(other);
    return ally != nullptr && system_.relations_.is_friendly(id, other) &&
           !has_floor_between(other, ally->position);
  });
}

WITS_IMPL void Self::throw_grenade() const {
  if (soldier.inventory.grenades == 0 || !knows.enemy.position) return;
  const GrenadeOptions& grenade = kind.grenade;
  const Name zone = detail::grenade_id(id, --soldier.inventory.grenades);
  (void)system_.characters_.strike({id, knows.enemy.entity, BlowKind::blast, grenade.damage, "grenade",
                                    *knows.enemy.position, grenade.radius, static_cast<float>(grenade.fuse)},
                                   {.event = event_names::grenade_thrown});
  say(Voice::grenade_throw);
  if (grenade.radius <= 0) return;
  (void)system_.nav_.set_zone(
      danger_zone({zone, "grenade", *knows.enemy.position, grenade.radius, 1, grenade.fuse}, now));
}

WITS_IMPL void Self::heal(double amount, const Name& how) const {
  const double before = character.health;
  character.health = math::smaller(before + amount, 1.0);
  announce(event_names::healed, {}, {}, how, character.health - before);
}

WITS_IMPL void Self::use_medkit() const {
  if (soldier.inventory.medkits == 0) return;
  --soldier.inventory.medkits;
  soldier.next.medkit.start(now, kind.medkit.interval);
  heal(kind.medkit.heals, "medkit");
}

WITS_IMPL EntityId Self::find_meal() const {
  const EntityManager& entities = system_.stage_.entities();
  entities.find_near(body.position, kind.eat_corpse.range, system_.nearby_);
  Vector<Contact>& meals = system_.contacts_;
  meals.clear();
  for (const EntityId other : system_.nearby_) {
    const Character* actor = system_.actor(other);
    if (actor != nullptr && actor->is_dead() && actor->food > 0)
      meals.push_back({other, entities[other].position});
  }
  const Contact* nearest = closest(meals, body.position);
  return nearest != nullptr ? nearest->entity : EntityId{};
}

WITS_IMPL void Self::eat(EntityId corpse) const {
  Character* meal = system_.characters_.edit(corpse);
  if (meal == nullptr || !meal->is_dead() || meal->food == 0) return;
  announce(event_names::ate, corpse);
  heal(std::exchange(meal->food, 0), "meal");
  system_.shift_morale(id, *system_.soldiers_.find(id), kind.eat_corpse.morale);
}

}  // namespace wits::soldiers
