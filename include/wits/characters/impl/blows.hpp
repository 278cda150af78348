#pragma once

// The one blow, and the tokens by which attackers take turns.
#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/characters/detail/reach.hpp>

namespace wits {
namespace detail {

/// Seconds without asking after which an attacker loses its place and its turn. A distant one thinks once a
/// second.
inline constexpr double assault_lapse = 1.2;
/// Seconds for which a token is kept after a blow, if the recovery is no shorter.
inline constexpr double token_seconds = 1;

}  // namespace detail

WITS_IMPL Result<void> CharacterSystem::set_attack_tokens(EntityId character, std::uint32_t count) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  WITS_TRY(validate("count", count, Limits::at_least(1)));
  (*found)->attack_tokens = count;
  return {};
}

WITS_IMPL std::uint32_t CharacterSystem::tokens_of(EntityId target) const {
  const Character* found = find(target);
  return found != nullptr ? found->attack_tokens : Character::default_attack_tokens;
}

WITS_IMPL void CharacterSystem::press(Character& attacker, EntityId target) const {
  if (attacker.assault.target != target) attacker.assault = {.target = target};
  attacker.assault.pressed_at = stage_.now();
}

// Free tokens go to those who have waited longest. Any that are left are there for the taking.
WITS_IMPL void CharacterSystem::hand_out_tokens(std::span<Attacker> attackers) {
  const double now = stage_.now();
  Siege siege{attackers[0].target};
  for (const Attacker& one : attackers) {
    const bool holds = !one.assault->token.ready(now);
    one.assault->has_turn = one.assault->has_turn && holds;
    siege.tokens_out += holds ? 1 : 0;
  }
  const auto wait_of = [](const Attacker& one) {
    return one.assault->waiting_since.value_or(math::infinity);
  };
  for (const std::uint32_t tokens = tokens_of(siege.target); siege.tokens_out < tokens; ++siege.tokens_out) {
    detail::Assault& next = *std::ranges::min_element(attackers, {}, wait_of)->assault;
    if (!next.waiting_since) break;
    next.waiting_since.reset();
    next.has_turn = true;
    next.token.start(now, detail::assault_lapse);
  }
  sieges_.push_back(siege);
}

WITS_IMPL bool CharacterSystem::take_token(Character& attacker, EntityId target, double recovery) {
  press(attacker, target);
  detail::Assault& assault = attacker.assault;
  if (!std::exchange(assault.has_turn, false) && assault.token.ready(stage_.now()) && stage_.is_stepping()) {
    auto siege = std::ranges::lower_bound(sieges_, target, {}, &Siege::target);
    if (siege == sieges_.end() || siege->target != target) siege = sieges_.insert(siege, {target});
    if (siege->tokens_out >= tokens_of(target)) {
      if (!assault.waiting_since) assault.waiting_since = stage_.now();
      return false;
    }
    ++siege->tokens_out;
  }
  assault.waiting_since.reset();
  assault.token.start(stage_.now(), math::smaller(recovery, detail::token_seconds));
  return true;
}

WITS_IMPL void CharacterSystem::restore_blows(std::string_view event, BlowKind kind,
                                              FunctionRef<void(Blow&)> complete) {
  for (const Event& told : stage_.events()) {
    if (told.name != event || told.amount < 0) continue;
    const Character* attacker = find(told.agent);
    Blow blow{told.agent, told.other, kind, told.amount, told.detail, told.position};
    if (attacker != nullptr) blow.mind = attacker->mind;
    complete(blow);
    blows_.insert(std::ranges::upper_bound(blows_, blow.attacker, {}, &Blow::attacker), std::move(blow));
  }
}

WITS_IMPL BlowOutcome CharacterSystem::judge(const Blow& blow, const BlowRules& rules) const {
  const Character* attacker = find(blow.attacker);
  if (attacker != nullptr && rules.recovery > 0 && !attacker->recovery.ready(stage_.now()))
    return BlowOutcome::recovering;
  if (blow.kind == BlowKind::blast) return BlowOutcome::struck;
  const Vec3 here = std::as_const(stage_).entities()[blow.attacker].position;
  if (!(detail::reach_between(here, blow.position) <= rules.reach)) return BlowOutcome::out_of_reach;
  const bool is_stopped = blow.kind == BlowKind::melee
                              ? detail::is_blow_stopped(stage_, blow.attacker, blow.target, blow.position)
                              : !detail::has_line_to(stage_, blow.attacker, blow.target, blow.position);
  return is_stopped ? BlowOutcome::stopped : BlowOutcome::struck;
}

WITS_IMPL Result<BlowOutcome> CharacterSystem::strike(Blow blow, const BlowRules& rules) {
  const EntityManager& entities = stage_.entities();
  const auto can_fight = [&](EntityId entity) { return is_alive(entity) && entities[entity].active; };
  const bool is_aimed = blow.target && blow.kind != BlowKind::blast;
  if (!can_fight(blow.attacker) || (is_aimed && !can_fight(blow.target))) return BlowOutcome::no_target;
  if (is_aimed) blow.position = entities[blow.target].position;
  WITS_TRY(validate(blow));
  WITS_TRY(validate(rules));
  if (const BlowOutcome outcome = judge(blow, rules); outcome != BlowOutcome::struck) return outcome;

  if (Character* attacker = edit(blow.attacker)) {
    if (rules.takes_turns && is_aimed && !take_token(*attacker, blow.target, rules.recovery))
      return BlowOutcome::waiting_for_turn;
    if (rules.recovery > 0) attacker->recovery.start(stage_.now(), rules.recovery);
    if (attacker->knows.lost_chase.enemy == blow.target && blow.kind == BlowKind::melee)
      attacker->knows.lost_chase = {};
    blow.mind = attacker->mind;
  }
  WITS_TRY(stage_.raise({rules.event, blow.attacker, blow.target, blow.position, blow.weapon, blow.damage}));
  pending_blows_.insert(std::ranges::upper_bound(pending_blows_, blow.attacker, {}, &Blow::attacker),
                        std::move(blow));
  return BlowOutcome::struck;
}

}  // namespace wits
