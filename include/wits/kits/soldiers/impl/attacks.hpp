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
#include <wits/actions/reach.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/tactics/danger.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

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
  const std::optional<std::size_t> index = best_slot(ground_distance(body.position, position), true);
  if (!index) return false;
  soldier.inventory.held = static_cast<std::uint32_t>(*index);
  WeaponSlot& slot = soldier.inventory.slots[*index];
  const Weapon& weapon = *kind.armory.find(slot.weapon);
  const bool fires = slot.loaded > 0;
  double wait = math::larger(1 / weapon.rate, interval);
  if (fires) {
    announce(event_names::shot, target, position, weapon.name, weapon.damage);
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
  const Vehicle* target = living(victim);
  if (target == nullptr || context_.dt <= 0 || distance(body.position, target->position) > range ||
      !detail::has_line_to(system_.stage_, id, victim, target->position) ||
      detail::is_blow_stopped(system_.stage_, id, victim, target->position)) {
    return false;
  }
  announce(event_names::melee_hit, victim, target->position, how, kind.combat.melee_damage * multiplier);
  soldier.next.attack.start(now, kind.combat.melee_interval);
  return true;
}

WITS_IMPL void Self::psi_blast() const {
  if (!knows.enemy.position) return;
  const EntityManager& entities = system_.stage_.entities();
  entities.find_near(*knows.enemy.position, kind.psi.radius, system_.nearby_);
  for (const EntityId other : system_.nearby_) {
    if (living(other) == nullptr) continue;
    if (other != knows.enemy.entity && !is_enemy(system_.relations_.attitude(id, other))) continue;
    announce(event_names::melee_hit, other, entities[other].position, "psi",
             kind.combat.melee_damage * kind.psi.damage);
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
  announce(event_names::grenade_thrown, knows.enemy.entity, knows.enemy.position, "grenade", grenade.damage);
  say(Voice::grenade_throw);
  if (grenade.radius <= 0) return;
  (void)system_.nav_.set_zone(
      danger_zone({zone, "grenade", *knows.enemy.position, grenade.radius, 1, grenade.fuse}, now));
}

WITS_IMPL void Self::heal(double amount, const Name& how) const {
  const double before = actor_.health;
  actor_.health = math::smaller(before + amount, 1.0);
  announce(event_names::healed, {}, {}, how, actor_.health - before);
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
    const Actor* actor = system_.actor(other);
    if (actor != nullptr && actor->is_dead() && actor->food > 0)
      meals.push_back({other, entities[other].position});
  }
  const Contact* nearest = closest(meals, body.position);
  return nearest != nullptr ? nearest->entity : EntityId{};
}

WITS_IMPL void Self::eat(EntityId corpse) const {
  Actor* meal = system_.actors_.find(corpse);
  if (meal == nullptr || !meal->is_dead() || meal->food == 0) return;
  announce(event_names::ate, corpse);
  heal(std::exchange(meal->food, 0), "meal");
  system_.shift_morale(id, *system_.soldiers_.find(id), kind.eat_corpse.morale);
}

}  // namespace wits::soldiers
