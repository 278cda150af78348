#pragma once

// The sense phase: each character's enemy, blackboard and zones, and then the attacks under way.
#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <wits/characters/impl/blows.hpp>
#include <wits/characters/impl/enemy_picker.hpp>
#include <wits/characters/keys.hpp>

namespace wits {
namespace detail {

template <class T>
void post_entry(Blackboard& board, const BlackboardKey<T>& key, const std::optional<T>& value) {
  if (value) {
    (void)board.set(key, *value);
  } else {
    board.erase(key.name);
  }
}

/// The entry for a zone that is being entered: its old one, a new one, or the one that was left longest ago.
inline ZoneStay* room_for_zone(Vector<ZoneStay>& stays, const Name& zone) {
  if (const auto known = std::ranges::find(stays, zone, &ZoneStay::zone); known != stays.end())
    return &*known;
  if (stays.size() < Character::max_zones) return &stays.emplace_back(ZoneStay{.is_inside = false});
  const auto oldest = std::ranges::min_element(
      stays, {}, [](const ZoneStay& stay) { return std::pair(stay.is_inside, stay.since); });
  return oldest->is_inside ? nullptr : &*oldest;
}

}  // namespace detail

WITS_IMPL void CharacterSystem::post(EntityId entity, Knowledge& knows) {
  knows.is_posted = true;
  Blackboard* board = brains_.blackboard(entity);
  if (board == nullptr) return;
  const EntityId enemy = knows.enemy.entity;
  detail::post_entry(*board, character_keys::enemy(), enemy ? std::optional(enemy) : std::nullopt);
  detail::post_entry(*board, character_keys::enemy_position(), knows.enemy.position);
  detail::post_entry(*board, character_keys::noise_position(), knows.noise);
}

WITS_IMPL void CharacterSystem::watch_zones(EntityId entity, Character& character) {
  const Vec3 here = std::as_const(stage_).entities()[entity].position;
  std::array<const Zone*, Character::max_zones> around{};
  std::size_t count = 0;
  nav_.zones().for_each_at(here, [&](const Zone& zone) {
    if (zone.follows != entity && count < around.size()) around[count++] = &zone;
  });
  const std::span<const Zone* const> inside(around.data(), count);
  for (ZoneStay& stay : character.zones) {
    if (!stay.is_inside || std::ranges::find(inside, stay.zone, &Zone::id) != inside.end()) continue;
    stay.is_inside = false;
    stay.since = stage_.now();
    (void)stage_.raise({event_names::zone_left, entity, {}, here, stay.zone});
  }
  for (const Zone* zone : inside) {
    ZoneStay* stay = detail::room_for_zone(character.zones, zone->id);
    if (stay == nullptr || stay->is_inside) continue;
    *stay = {zone->id, zone->label, stage_.now()};
    (void)stage_.raise({event_names::zone_entered, entity, {}, here, zone->id});
  }
}

WITS_IMPL void CharacterSystem::sense() {
  const EntityManager& entities = stage_.entities();
  const bool has_zones = nav_.zones().has_active();
  characters_.for_each(entities, [&](EntityId entity, Character& character) {
    characters_.prefetch(entity, 2);
    // A task that was running when it died may have given the crowd another order.
    if (character.is_dead()) return leave_crowd(entity);
    const Vehicle& body = entities[entity];
    const Senses* senses = perception_.senses_of(entity);
    has_watchers_ = has_watchers_ || (senses != nullptr && character.rules.foes != Foes::strangers);
    if (body.active && character.rules.foes != Foes::none)
      Picker(*this, entity, character, body.position, senses).run();
    if (!character.knows.is_posted) post(entity, character.knows);
    if ((has_zones || !character.zones.empty()) && (character.mind.empty() || character.mind == own_mind))
      watch_zones(entity, character);

    detail::Assault& assault = character.assault;
    if (!assault.target) return;
    if (stage_.now() - assault.pressed_at > detail::assault_lapse || !is_alive(assault.target)) {
      assault = {};
    } else {
      attackers_.push_back({assault.target, entity, &assault});
    }
  });

  std::ranges::sort(attackers_, {}, [](const Attacker& one) { return std::tie(one.target, one.entity); });
  for (std::span<Attacker> rest = attackers_; !rest.empty();) {
    const auto end =
        std::ranges::find_if(rest, [&](const Attacker& one) { return one.target != rest[0].target; });
    const std::span<Attacker> same_target(rest.begin(), end);
    hand_out_tokens(same_target);
    give_out_places(same_target);
    rest = rest.subspan(same_target.size());
  }
  attackers_.clear();
}

WITS_IMPL void CharacterSystem::commit() {
  has_watchers_ = false;
  sieges_.clear();
  blows_.swap(pending_blows_);
  pending_blows_.clear();
}

}  // namespace wits
