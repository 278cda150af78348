#pragma once

// What perception, relations, squads and orders say becomes the enemy that each character has in mind.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/characters/detail/reach.hpp>

namespace wits {

class CharacterSystem::Picker {
 public:
  Picker(CharacterSystem& system, EntityId entity, Character& character, Vec3 here, const Senses* senses)
      : system_(system),
        id_(entity),
        character_(character),
        rules_(character.rules),
        knows_(character.knows),
        senses_(senses),
        here_(here),
        now_(system.stage_.now()),
        order_(rules_.heeds_orders ? system.orders_.current(entity) : nullptr),
        squad_(rules_.heeds_squad ? system.squads_.squad_of(entity) : nullptr) {}

  void run() {
    const bool was_in_view = std::exchange(knows_.enemy.in_view, false);
    const bool has_lost_enemy = knows_.enemy.entity && !system_.is_alive(knows_.enemy.entity);
    if (has_lost_enemy) forget_noise_of(knows_.enemy.entity);
    if (has_lost_enemy || is_forgotten()) knows_.drop();
    system_.in_view_.clear();
    senses_ != nullptr ? look() : know_without_senses();
    knows_.visible_enemies = static_cast<std::uint32_t>(system_.in_view_.size());
    if (senses_ != nullptr) listen();
    if (!knows_.enemy.in_view && !knows_.enemy.is_known) {
      if (senses_ != nullptr) remember(has_lost_enemy);
      if (squad_ != nullptr) listen_to_squad(has_lost_enemy);
    }
    take_order();
    if (knows_.enemy.position && !is_in_territory(*knows_.enemy.position)) knows_.drop();
    if (knows_.is_out_of_reach()) reconsider_chase();
    if (squad_ != nullptr) tell_squad(!was_in_view);
  }

 private:
  [[nodiscard]] bool is_foe(EntityId other) const { return system_.is_foe(id_, character_, order_, other); }
  [[nodiscard]] bool is_in_territory(Vec3 point) const {
    return !rules_.territory || ground_distance(point, *rules_.territory) <= rules_.territory_radius;
  }
  [[nodiscard]] bool is_made_out(EntityId other) const {
    if (!senses_->awareness) return true;
    const std::optional<Awareness> awareness = system_.perception_.awareness(id_, other);
    return awareness && awareness->spotted;
  }
  [[nodiscard]] double last_news() const { return math::larger(knows_.news_at, knows_.gave_up_at); }
  [[nodiscard]] bool is_forgotten() const {
    return knows_.lead != Lead::none && now_ - knows_.news_at > rules_.memory;
  }

  /// What a dead enemy was heard doing needs no looking into.
  void forget_noise_of(EntityId dead) {
    const std::optional<HeardNoise> heard = system_.perception_.last_heard(id_);
    const bool is_another =
        heard && heard->event.time == knows_.noise_at && heard->event.source.entity() != dead;
    if (!knows_.noise || is_another) return;
    knows_.noise.reset();
    knows_.is_posted = false;
  }

  void know_without_senses() {
    if (rules_.sight_without_senses == 0) return;
    const bool is_ordered = order_ != nullptr && order_->kind == OrderKind::attack;
    const EntityId quarry = is_ordered ? order_->target : rules_.target ? rules_.target : knows_.enemy.entity;
    const Vehicle* body = is_foe(quarry) ? std::as_const(system_.stage_).entities().find(quarry) : nullptr;
    if (body == nullptr || !body->active) {
      if (knows_.enemy.is_known) knows_.drop();
      return;
    }
    const bool in_view = ground_distance(here_, body->position) <= rules_.sight_without_senses &&
                         detail::has_line_to(system_.stage_, id_, quarry, body->position);
    knows_.take(in_view ? Lead::sight : Lead::game, quarry, body->position, now_);
    knows_.enemy.is_known = true;
    if (!in_view) return;
    knows_.seen_at = now_;
    system_.in_view_.push_back({quarry, body->position});
  }

  void look() {
    for (const VisibleTarget& seen : system_.perception_.visible_targets(id_)) {
      if (!is_foe(seen.entity)) {
        // Peace has been made with it.
        if (seen.entity == knows_.enemy.entity && knows_.lead <= Lead::memory) knows_.drop();
      } else if (is_made_out(seen.entity) && is_in_territory(seen.position)) {
        system_.in_view_.push_back(seen);
      }
    }
    if (system_.in_view_.empty()) return;
    if (knows_.lost_chase.stands && system_.in_view_.size() > 1) pass_over_unreachable();
    const VisibleTarget& target = pick_target();
    if (target.entity != knows_.enemy.entity) knows_.commitment.start(now_, rules_.commitment);
    knows_.take(Lead::sight, target.entity, target.position, now_);
    knows_.seen_at = now_;
  }

  void pass_over_unreachable() {
    std::erase_if(system_.in_view_,
                  [&](const VisibleTarget& seen) { return seen.entity == knows_.lost_chase.enemy; });
  }

  /// The ordered one, or else the present one unless another is much nearer.
  [[nodiscard]] const VisibleTarget& pick_target() const {
    const Vector<VisibleTarget>& enemies = system_.in_view_;
    const auto in_view = [&](EntityId entity) -> const VisibleTarget* {
      const auto found = std::ranges::find(enemies, entity, &VisibleTarget::entity);
      return found != enemies.end() ? &*found : nullptr;
    };
    const VisibleTarget* present = in_view(knows_.enemy.entity);
    const VisibleTarget* ordered = order_ != nullptr ? in_view(order_->target) : nullptr;
    if (ordered != nullptr && order_->tier != Order::squad_tier) return *ordered;
    if (present != nullptr && !knows_.commitment.ready(now_)) return *present;
    const auto gap_to = [&](const VisibleTarget& enemy) { return distance(here_, enemy.position); };
    const VisibleTarget& nearest = *std::ranges::min_element(enemies, {}, gap_to);
    if (ordered != nullptr && gap_to(*ordered) <= 2 * gap_to(nearest)) return *ordered;
    return present != nullptr && gap_to(*present) <= 1.5F * gap_to(nearest) ? *present : nearest;
  }

  /// A shot or a shout matters whoever made it, and footsteps only if they may be a foe's.
  void listen() {
    const std::optional<HeardNoise> heard = system_.perception_.last_heard(id_);
    if (!heard || heard->event.time <= knows_.noise_at) return;
    const EntityId source = heard->event.source.entity();
    if (source && (rules_.target || heard->event.kind == "footstep") && !is_foe(source)) return;
    knows_.noise = heard->event.position;
    knows_.noise_at = heard->event.time;
    knows_.is_posted = false;
  }

  /// Follows its enemy by ear. With none it may take up a foe that it has sensed, and when one has just died
  /// it turns to the nearest that it remembers.
  void remember(bool has_lost_enemy) {
    const EntityId present = knows_.enemy.entity;
    if (!present && !rules_.tracks && !has_lost_enemy) return;
    const double since = has_lost_enemy ? now_ - rules_.news_lifetime - 1e-9 : last_news();
    const bool may_turn = !present || (rules_.tracks && now_ - knows_.news_at >= rules_.loyalty);
    const auto wants = [&](EntityId other) { return (other == present || may_turn) && is_foe(other); };
    float nearest = math::infinity;
    system_.perception_.memory(id_)->for_each_since(since, wants, [&](EntityId other, const SensedAt& sign) {
      // A glimpse of one that it has not made out is no lead.
      if (other != present && sign.sense == Sense::sight && !has_lost_enemy && !is_made_out(other)) return;
      const float gap = other == present ? 0 : distance(here_, sign.position);
      if (gap >= nearest || !is_in_world(sign.position)) return;
      nearest = gap;
      knows_.take(Lead::memory, other, sign.position, sign.time);
    });
  }

  void turn_to_squads_nearest() {
    float nearest = math::infinity;
    for (const SharedTarget& known : squad_->enemies) {
      const float gap = distance(here_, known.position);
      if (gap >= nearest || now_ - known.time > rules_.news_lifetime || !is_foe(known.target)) continue;
      nearest = gap;
      knows_.take(Lead::squad, known.target, known.position, known.time);
    }
  }

  void listen_to_squad(bool has_lost_enemy) {
    if (has_lost_enemy && !knows_.enemy.position) turn_to_squads_nearest();
    // It stays with its own enemy for as long as anyone has news of that one.
    const auto own = std::ranges::find(squad_->enemies, knows_.enemy.entity, &SharedTarget::target);
    const bool is_busy = knows_.enemy.entity && now_ - knows_.news_at < rules_.loyalty;
    const SharedTarget* word = is_busy && own != squad_->enemies.end() ? &*own : nullptr;
    if (!is_busy && squad_->target) word = &*squad_->target;
    if (word == nullptr || word->time <= last_news() || now_ - word->time > rules_.news_lifetime) return;
    if (!word->target || system_.is_alive(word->target))
      knows_.take(Lead::squad, word->target, word->position, word->time);
  }

  void take_order() {
    knows_.has_new_order = false;
    if (order_ == nullptr) return;
    const std::uint32_t serial = system_.orders_.record(id_)->serial;
    knows_.has_new_order = std::exchange(knows_.order_serial, serial) != serial;
    const bool is_attack = order_->kind == OrderKind::attack;
    if (is_attack && !system_.is_alive(order_->target)) {
      system_.orders_.finish(id_);
      return;
    }
    if ((!is_attack && order_->kind != OrderKind::flee) || knows_.enemy.is_known) return;
    const bool is_off_course =
        is_attack && knows_.enemy.entity != order_->target && now_ - knows_.news_at >= rules_.share_interval;
    const bool overrules =
        (knows_.has_new_order || is_off_course) && order_->tier != Order::squad_tier && !knows_.enemy.in_view;
    if (overrules || !knows_.enemy.position) {
      knows_.take(Lead::order, system_.is_alive(order_->target) ? order_->target : EntityId{},
                  order_->position, now_);
    }
  }

  /// It must wait, and then something must have changed. One that outran it must also have come nearer, and
  /// need not be waited for if there is a straight way to it.
  void reconsider_chase() {
    LostChase& lost = knows_.lost_chase;
    const bool has_waited = time_reached(now_, lost.until);
    constexpr float moved_far = 2;  // metres
    constexpr float close_by = 15;
    const Vec3 there = knows_.enemy.position.value_or(here_);
    const bool has_moved = distance(there, lost.position) > moved_far;
    const bool is_nearer =
        distance(here_, there) <= math::larger(close_by, 0.8F * distance(here_, lost.position));
    const bool is_worth_a_try = lost.was_blocked || (has_moved && (is_nearer || !lost.was_outrun));
    lost.stands = !has_waited || (!is_worth_a_try && system_.level_at(here_) == lost.level);
    if (!lost.stands || !lost.was_outrun || !is_nearer || (!has_waited && !has_moved)) return;
    const NavMap* map = system_.crowd_.map();
    const float radius = 0.9F * std::as_const(system_.stage_).entities()[id_].bounding_radius;
    lost.stands = std::abs(there.y - here_.y) > detail::arms_height ||
                  (map != nullptr && !map->is_clear(here_, there, radius));
  }

  void tell_squad(bool is_first_sight) {
    if (!knows_.enemy.in_view || !knows_.enemy.position || (!is_first_sight && !knows_.report.ready(now_)))
      return;
    knows_.report.start(now_, rules_.share_interval);
    SquadSystem& squads = system_.squads_;
    for (const VisibleTarget& enemy : system_.in_view_)
      (void)squads.report_enemy(id_, enemy.entity, enemy.position);
    (void)squads.share_target(id_, knows_.enemy.entity, *knows_.enemy.position);
    (void)squads.raise_alert(id_, PackLevel::combat);
  }

  CharacterSystem& system_;
  EntityId id_;
  const Character& character_;
  const EnemyRules& rules_;
  Knowledge& knows_;
  const Senses* senses_;
  Vec3 here_;
  double now_;
  const Order* order_;
  const Squad* squad_;
};

WITS_IMPL bool CharacterSystem::is_foe(EntityId entity, const Character& character, const Order* order,
                                       EntityId other) const {
  if (other == entity || !is_alive(other)) return false;
  if (order != nullptr && order->kind == OrderKind::attack && order->target == other) return true;
  const EnemyRules& rules = character.rules;
  if (rules.target) return other == rules.target;
  const auto [attitude, rule] = relations_.relation(entity, other);
  if (rules.foes == Foes::strangers && rule == AttitudeRule::otherwise) return attitude != Attitude::friendly;
  return is_enmity(attitude) && (rules.foes != Foes::hostile_factions || !relations_.faction(other).empty());
}

WITS_IMPL bool CharacterSystem::is_foe(EntityId character, EntityId other) const {
  const Character* found = find(character);
  return found != nullptr &&
         is_foe(character, *found, found->rules.heeds_orders ? orders_.current(character) : nullptr, other);
}

WITS_IMPL Result<void> CharacterSystem::alert(EntityId character, Vec3 position, EntityId enemy) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  WITS_TRY(validate("position", position, limits::coordinate));
  if (enemy != EntityId{}) WITS_TRY(stage_.entities().expect(enemy, "enemy"));
  Knowledge& knows = (*found)->knows;
  if (!knows.enemy.in_view && !(*found)->is_dead() && (*found)->rules.foes != Foes::none)
    knows.take(Lead::game, enemy, position, stage_.now());
  return {};
}

WITS_IMPL std::uint64_t CharacterSystem::level_at(Vec3 position) const {
  const NavMap* map = nav_.maps().empty() ? nullptr : nav_.find_map(nav_.map_at(position));
  return map != nullptr ? map->content_hash() : 0;
}

WITS_IMPL void CharacterSystem::give_up_chase(EntityId character, bool was_outrun) {
  Character* found = stage_.entities().contains(character) ? edit(character) : nullptr;
  if (found == nullptr || !found->knows.enemy.entity || !found->knows.enemy.position) return;
  // The wait doubles with each failure in a row, from 4 s to about two minutes.
  constexpr double first_wait = 4;
  constexpr unsigned most_doublings = 5;
  const Focus& enemy = found->knows.enemy;
  LostChase& lost = found->knows.lost_chase;
  const unsigned before =
      lost.enemy == enemy.entity ? math::smaller<unsigned>(lost.count, most_doublings) : 0;
  const NavAgent* walker = crowd_.find(character);
  lost = {.enemy = enemy.entity,
          .level = level_at(stage_.entities()[character].position),
          .until = stage_.now() + first_wait * (1U << before),
          .position = *enemy.position,
          .count = static_cast<std::uint8_t>(before + 1),
          .stands = true,
          .was_outrun = was_outrun,
          .was_blocked = walker != nullptr && walker->reason == "stuck"};
  (void)stage_.raise(
      {event_names::gave_up, character, enemy.entity, lost.position, was_outrun ? "too_far" : "unreachable"});
}

}  // namespace wits
