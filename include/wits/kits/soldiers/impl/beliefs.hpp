#pragma once

// The sense phase: what perception, squads, orders and zones say becomes what each soldier knows.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/tactics/danger.hpp>

namespace wits {

class SoldierSystem::Senser {
 public:
  Senser(SoldierSystem& system, EntityId entity, Row& row)
      : system_(system),
        id_(entity),
        row_(row),
        soldier_(row.soldier),
        knows_(row.soldier.knows),
        kind_(row.definition->kind),
        here_(std::as_const(system.stage_).entities()[entity].position),
        now_(system.stage_.now()),
        order_(kind_.uses.orders ? system.orders_.current(entity) : nullptr) {}

  void run() {
    pass_time(system_.stage_.dt());
    mind_zones();
    keep_cover();
    const bool was_in_view = std::exchange(knows_.enemy.in_view, false);
    const bool has_lost_enemy = knows_.enemy.entity && !is_alive(knows_.enemy.entity);
    if (has_lost_enemy) soldiers::drop_lead(knows_);
    look();
    if (!knows_.enemy.in_view) {
      notice_glimpses();
      remember(has_lost_enemy);
      listen_to_squad(has_lost_enemy);
    }
    take_order();
    if (knows_.enemy.position && !is_in_territory(*knows_.enemy.position)) soldiers::drop_lead(knows_);
    if (kind_.uses.squad) report(!was_in_view);
  }

 private:
  [[nodiscard]] bool is_alive(EntityId other) const {
    const soldiers::Actor* actor = system_.actor(other);
    return system_.stage_.entities().contains(other) && (actor == nullptr || !actor->is_dead());
  }
  [[nodiscard]] bool is_foe(EntityId other) const {
    const bool is_named = order_ != nullptr && order_->kind == OrderKind::attack && order_->target == other;
    return is_named || soldiers::is_enemy(system_.relations_.attitude(id_, other));
  }
  [[nodiscard]] bool is_wounded(EntityId other) const {
    const soldiers::Actor* actor = system_.actor(other);
    return actor != nullptr && actor->health < kind_.combat.wounded_health;
  }
  /// A human who is out of the fight until someone heals it.
  [[nodiscard]] bool is_crippled(EntityId other) const {
    const Row* row = system_.soldiers_.find(other);
    return row != nullptr && !row->definition->kind.is_monster() && row->soldier.inventory.medkits == 0 &&
           system_.actor(other)->health < row->definition->kind.rules.wounded_health;
  }
  [[nodiscard]] bool is_in_territory(Vec3 point) const {
    return !soldier_.lair || ground_distance(point, *soldier_.lair) <= kind_.lair.chase;
  }
  [[nodiscard]] bool is_made_out(EntityId other) const {
    if (!kind_.senses.awareness) return true;
    const std::optional<Awareness> awareness = system_.perception_.awareness(id_, other);
    return awareness && awareness->spotted;
  }
  [[nodiscard]] bool is_news(double time) const { return time > knows_.news_at && time > knows_.gave_up_at; }

  void suspect(double amount, Vec3 where) {
    if (kind_.uses.suspicion) soldier_.suspicion.add(amount, where, kind_.suspicion);
  }

  void pass_time(double dt) {
    soldier_.morale.update(dt, kind_.morale);
    system_.shift_morale(id_, row_, 0);
    soldier_.suspicion.update(dt, kind_.suspicion);
    if (kind_.uses.conditions) soldier_.conditions.update(dt);
  }

  void mind_zones() {
    const ZoneSet& zones = system_.nav_.zones();
    const float threat = kind_.uses.danger && zones.has(ZoneKind::danger) ? threat_at(zones, here_) : 0;
    const float hazard = threat > 0 ? threat_at(zones, here_, "anomaly") : 0;
    knows_.near_hazard = hazard >= dangerous_threat;
    knows_.in_danger = threat - hazard >= dangerous_threat;
    knows_.near_grenade = knows_.in_danger && is_threatened(zones, here_, "grenade");
  }

  void keep_cover() {
    PlaceSystem& places = system_.places_;
    if (!soldier_.cover || places.renew(soldier_.cover, id_) || places.is_claiming(soldier_.cover, id_))
      return;
    soldier_.cover = {};
    soldier_.in_cover = false;
    soldier_.next.cover.clear();
  }

  void look() {
    Vector<soldiers::Contact>& enemies = system_.contacts_;
    enemies.clear();
    knows_.wounded_ally = knows_.wounded_enemy = {};
    knows_.found_body = false;
    float nearest_ally = math::infinity;
    for (const VisibleTarget& seen : system_.perception_.visible_targets(id_)) {
      if (!is_alive(seen.entity)) {
        notice_body(seen);
      } else if (is_foe(seen.entity)) {
        if (is_made_out(seen.entity) && is_in_territory(seen.position))
          enemies.push_back({seen.entity, seen.position});
      } else if (is_wounded(seen.entity) && distance(here_, seen.position) < nearest_ally &&
                 system_.relations_.is_friendly(id_, seen.entity)) {
        nearest_ally = distance(here_, seen.position);
        knows_.wounded_ally = seen.entity;
      }
    }
    knows_.visible_enemies = static_cast<std::uint32_t>(enemies.size());
    if (enemies.empty()) return;
    if (std::ranges::all_of(enemies,
                            [&](const soldiers::Contact& enemy) { return is_wounded(enemy.entity); }))
      knows_.wounded_enemy = soldiers::closest(enemies, here_)->entity;
    const soldiers::Contact& target = pick_target(enemies);
    if (target.entity != knows_.enemy.entity) soldier_.next.target.start(now_, kind_.combat.target_lock);
    soldiers::set_lead(knows_, soldiers::Lead::sight, target.entity, target.position, now_);
    knows_.seen_at = now_;
    soldier_.suspicion.clear();
  }

  /// The ordered one if its weapons carry that far, or else the present one unless another is much nearer.
  [[nodiscard]] const soldiers::Contact& pick_target(std::span<const soldiers::Contact> enemies) const {
    const auto in_view = [&](EntityId entity) -> const soldiers::Contact* {
      const auto found = std::ranges::find(enemies, entity, &soldiers::Contact::entity);
      return found != enemies.end() ? &*found : nullptr;
    };
    const soldiers::Contact* present = in_view(knows_.enemy.entity);
    const soldiers::Contact* ordered = order_ != nullptr ? in_view(order_->target) : nullptr;
    if (ordered != nullptr && order_->tier != Order::squad_tier) return *ordered;
    if (present != nullptr && !soldier_.next.target.ready(now_)) return *present;
    const soldiers::Contact& nearest = *soldiers::closest(enemies, here_);
    const float gap = distance(here_, nearest.position);
    if (ordered != nullptr && distance(here_, ordered->position) <= 2 * gap) return *ordered;
    return present != nullptr && distance(here_, present->position) <= 1.5F * gap ? *present : nearest;
  }

  void notice_body(const VisibleTarget& seen) {
    const soldiers::Actor* actor = system_.actor(seen.entity);
    auto& known = knows_.bodies;
    if (actor == nullptr || actor->death <= known[0] || std::ranges::count(known, actor->death) > 0) return;
    if (!is_made_out(seen.entity)) return;
    known[0] = actor->death;
    std::ranges::sort(known);
    // One that falls in a fight that it is part of is no discovery.
    if (now_ - knows_.seen_at < kind_.search.intel_age) return;
    knows_.found_body = true;
    suspect(kind_.suspicion.body, seen.position);
    (void)system_.stage_.raise({event_names::body_found, id_, seen.entity, seen.position});
  }

  void notice_glimpses() {
    if (!kind_.senses.awareness) return;
    system_.perception_.for_each_awareness(id_, [&](const Awareness& sign) {
      if (sign.stimulus > 0 && is_alive(sign.target) && is_foe(sign.target))
        suspect(kind_.suspicion.glimpse * sign.stimulus * system_.stage_.dt(), sign.position);
    });
  }

  /// Follows its enemy by ear, and when that one is dead turns to the next that it remembers.
  void remember(bool needs_enemy) {
    const PerceptionMemory* memory = system_.perception_.memory(id_);
    if (memory == nullptr) return;
    if (knows_.enemy.entity) {
      const std::optional<MemoryRecord> record = memory->get(knows_.enemy.entity, now_);
      if (record && is_news(record->last_sensed_time))
        soldiers::set_lead(knows_, soldiers::Lead::memory, knows_.enemy.entity, record->last_known.position,
                           record->last_sensed_time);
    }
    if (!needs_enemy) return;
    memory->recall(now_, system_.recalled_);
    system_.contacts_.clear();
    for (const MemoryRecord& record : system_.recalled_)
      system_.contacts_.push_back(
          {record.target.entity(), record.last_known.position, true, record.last_sensed_time});
    turn_to_nearest(soldiers::Lead::memory);
  }

  void listen_to_squad(bool needs_enemy) {
    const Squad* squad = kind_.uses.squad ? system_.squads_.squad_of(id_) : nullptr;
    if (squad == nullptr) return;
    if (needs_enemy && !knows_.enemy.position) {
      system_.contacts_.clear();
      for (const SharedTarget& known : squad->enemies)
        system_.contacts_.push_back({known.target, known.position, true, known.time});
      turn_to_nearest(soldiers::Lead::squad);
    }
    // It stays with its own enemy for as long as anyone has news of that one.
    const auto own = std::ranges::find(squad->enemies, knows_.enemy.entity, &SharedTarget::target);
    const bool is_busy = knows_.enemy.entity && now_ - knows_.news_at < kind_.rules.lost_sight;
    const SharedTarget* word = is_busy && own != squad->enemies.end() ? &*own : nullptr;
    if (!is_busy && squad->target) word = &*squad->target;
    if (word == nullptr || !is_news(word->time) || now_ - word->time > kind_.search.intel_age) return;
    if (!word->target || is_alive(word->target))
      soldiers::set_lead(knows_, soldiers::Lead::squad, word->target, word->position, word->time);
  }

  void turn_to_nearest(soldiers::Lead lead) {
    Vector<soldiers::Contact>& known = system_.contacts_;
    soldiers::keep_fresh(known, now_, kind_.search.intel_age);
    soldiers::keep_hostile(known, system_.relations_, id_);
    std::erase_if(known, [&](const soldiers::Contact& other) { return !is_alive(other.entity); });
    if (const soldiers::Contact* next = soldiers::closest(known, here_))
      soldiers::set_lead(knows_, lead, next->entity, next->position, next->time);
  }

  void take_order() {
    if (order_ == nullptr) return;
    const std::uint32_t serial = system_.orders_.record(id_)->serial;
    const bool is_new = std::exchange(soldier_.order_serial, serial) != serial;
    if (is_new) {
      soldier_.next.walk.clear();
      soldiers::speak(system_.stage_, id_, soldier_, kind_, soldiers::Voice::acknowledge);
    }
    if (order_->kind == OrderKind::attack && !is_alive(order_->target)) {
      system_.orders_.finish(id_);
      return;
    }
    // One who is well clear already has nothing to fall back from.
    if (order_->kind == OrderKind::flee && is_new && !knows_.enemy.in_view &&
        ground_distance(here_, order_->position) >= kind_.flight.safe_distance) {
      system_.orders_.finish(id_);
      return;
    }
    const bool names_enemy = order_->kind == OrderKind::attack || order_->kind == OrderKind::flee;
    const bool is_off_course = order_->kind == OrderKind::attack && knows_.enemy.entity != order_->target &&
                               now_ - knows_.news_at >= kind_.search.share_interval;
    const bool overrules =
        (is_new || is_off_course) && order_->tier != Order::squad_tier && !knows_.enemy.in_view;
    if (names_enemy && (overrules || !knows_.enemy.position))
      soldiers::set_lead(knows_, soldiers::Lead::order,
                         is_alive(order_->target) ? order_->target : EntityId{}, order_->position, now_);
  }

  void report(bool is_first_sight) {
    SquadSystem& squads = system_.squads_;
    if (squads.squad_of(id_) == nullptr) return;
    if (!soldier_.next.report.ready(now_) && !(is_first_sight && knows_.enemy.in_view)) return;
    soldier_.next.report.start(now_, kind_.search.share_interval);
    (void)squads.report(id_, soldier_.morale.value(), soldier_.in_cover);
    if (is_crippled(squads.squad_of(id_)->leader()) && !is_crippled(id_)) (void)squads.set_leader(id_);
    if (!knows_.enemy.in_view) return;
    for (const soldiers::Contact& enemy : system_.contacts_)
      (void)squads.report_enemy(id_, enemy.entity, enemy.position);
    (void)squads.share_target(id_, knows_.enemy.entity, *knows_.enemy.position);
    (void)squads.raise_alert(id_, PackLevel::combat);
  }

  SoldierSystem& system_;
  EntityId id_;
  Row& row_;
  soldiers::Soldier& soldier_;
  soldiers::Beliefs& knows_;
  const soldiers::Kind& kind_;
  Vec3 here_;
  double now_;
  const Order* order_;
};

WITS_IMPL void SoldierSystem::hear(const Event& noise) {
  Row* row = soldiers_.find(noise.agent);
  if (row == nullptr || !row->definition->kind.uses.suspicion) return;
  if (noise.detail == "footstep" && noise.other && relations_.is_friendly(noise.agent, noise.other)) return;
  const soldiers::SuspicionOptions& options = row->definition->kind.suspicion;
  row->soldier.suspicion.add(options.of_noise(noise.detail) * math::smaller(noise.amount, 1.0),
                             noise.position, options);
}

WITS_IMPL void SoldierSystem::sense() {
  // Enough for a few searches, and for each soldier's share of a battle.
  query_budget_ = 1024 + 16 * static_cast<std::int64_t>(soldiers_.size());
  const Name heard = "heard";
  for (const Event& event : stage_.events()) {
    if (event.name == heard) hear(event);
  }
  const EntityManager& entities = stage_.entities();
  soldiers_.for_each(entities, [&](EntityId entity, Row& row) {
    if (entities[entity].active && !actors_.find(entity)->is_dead()) Senser(*this, entity, row).run();
  });
}

}  // namespace wits
