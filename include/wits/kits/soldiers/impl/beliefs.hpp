#pragma once

// The sense phase: what each soldier notices, beside the enemy that the character layer has picked.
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
  Senser(SoldierSystem& system, EntityId entity, Row& row, Knowledge& knows)
      : system_(system),
        id_(entity),
        row_(row),
        soldier_(row.soldier),
        knows_(knows),
        notices_(row.soldier.notices),
        kind_(row.definition->kind),
        here_(std::as_const(system.stage_).entities()[entity].position),
        now_(system.stage_.now()) {}

  void run() {
    pass_time(system_.stage_.dt());
    mind_zones();
    keep_cover();
    look();
    knows_.enemy.in_view ? soldier_.suspicion.clear() : notice_glimpses();
    if (knows_.has_new_order) acknowledge_order();
    if (kind_.uses.squad) report();
  }

 private:
  [[nodiscard]] bool is_foe(EntityId other) const { return system_.characters_.is_foe(id_, other); }
  [[nodiscard]] bool is_wounded(EntityId other) const {
    const Character* actor = system_.actor(other);
    return actor != nullptr && (actor->is_dead() || actor->health < kind_.combat.wounded_health);
  }
  /// A human who is out of the fight until someone heals it.
  [[nodiscard]] bool is_crippled(EntityId other) const {
    const Row* row = system_.soldiers_.find(other);
    return row != nullptr && !row->definition->kind.is_monster() && row->soldier.inventory.medkits == 0 &&
           system_.actor(other)->health < row->definition->kind.rules.wounded_health;
  }
  [[nodiscard]] bool is_made_out(EntityId other) const {
    if (!kind_.senses.awareness) return true;
    const std::optional<Awareness> awareness = system_.perception_.awareness(id_, other);
    return awareness && awareness->spotted;
  }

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
    notices_.near_hazard = hazard >= dangerous_threat;
    notices_.in_danger = threat - hazard >= dangerous_threat;
    notices_.near_grenade = notices_.in_danger && is_threatened(zones, here_, "grenade");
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
    notices_.wounded_ally = notices_.wounded_enemy = {};
    notices_.found_body = false;
    float nearest_ally = math::infinity;
    float nearest_enemy = math::infinity;
    std::uint32_t wounded_enemies = 0;
    const auto keep_nearest = [&](const VisibleTarget& seen, float& nearest, EntityId& kept) {
      if (distance(here_, seen.position) >= nearest) return;
      nearest = distance(here_, seen.position);
      kept = seen.entity;
    };
    for (const VisibleTarget& seen : system_.perception_.visible_targets(id_)) {
      if (!system_.is_hurt_[seen.entity.index] || !is_wounded(seen.entity)) continue;
      if (system_.actor(seen.entity)->is_dead()) {
        notice_body(seen);
      } else if (is_foe(seen.entity)) {
        if (!is_made_out(seen.entity)) continue;
        ++wounded_enemies;
        keep_nearest(seen, nearest_enemy, notices_.wounded_enemy);
      } else if (system_.relations_.is_friendly(id_, seen.entity)) {
        keep_nearest(seen, nearest_ally, notices_.wounded_ally);
      }
    }
    if (knows_.visible_enemies == 0 || wounded_enemies < knows_.visible_enemies) notices_.wounded_enemy = {};
  }

  void notice_body(const VisibleTarget& seen) {
    const Character* actor = system_.actor(seen.entity);
    auto& known = notices_.bodies;
    if (actor == nullptr || actor->death <= known[0] || std::ranges::count(known, actor->death) > 0) return;
    if (!is_made_out(seen.entity)) return;
    known[0] = actor->death;
    std::ranges::sort(known);
    // One that falls in a fight that it is part of is no discovery.
    if (now_ - knows_.seen_at < kind_.search.intel_age) return;
    notices_.found_body = true;
    suspect(kind_.suspicion.body, seen.position);
    (void)system_.stage_.raise({event_names::body_found, id_, seen.entity, seen.position});
  }

  void notice_glimpses() {
    if (!kind_.senses.awareness) return;
    system_.perception_.for_each_awareness(id_, [&](const Awareness& sign) {
      if (sign.stimulus > 0 && is_foe(sign.target))
        suspect(kind_.suspicion.glimpse * sign.stimulus * system_.stage_.dt(), sign.position);
    });
  }

  void acknowledge_order() {
    soldier_.next.walk.clear();
    soldiers::speak(system_.stage_, id_, soldier_, kind_, soldiers::Voice::acknowledge);
    // One who is well clear already has nothing to fall back from.
    const Order* order = system_.orders_.current(id_);
    if (order == nullptr || order->kind != OrderKind::flee || knows_.enemy.in_view ||
        ground_distance(here_, order->position) < kind_.flight.safe_distance) {
      return;
    }
    system_.orders_.finish(id_);
    if (knows_.lead == Lead::order && knows_.news_at == now_) knows_.drop();
  }

  void report() {
    SquadSystem& squads = system_.squads_;
    if (squads.squad_of(id_) == nullptr || !soldier_.next.report.ready(now_)) return;
    soldier_.next.report.start(now_, kind_.search.share_interval);
    (void)squads.report(id_, soldier_.morale.value(), soldier_.in_cover);
    if (is_crippled(squads.squad_of(id_)->leader()) && !is_crippled(id_)) (void)squads.set_leader(id_);
  }

  SoldierSystem& system_;
  EntityId id_;
  Row& row_;
  soldiers::Soldier& soldier_;
  Knowledge& knows_;
  soldiers::Notices& notices_;
  const soldiers::Kind& kind_;
  Vec3 here_;
  double now_;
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
  is_hurt_.assign(entities.slot_count(), false);
  characters_.for_each([&](EntityId entity, const Character& character) {
    is_hurt_[entity.index] = character.health < 1 || character.is_dead();
  });
  soldiers_.for_each(entities, [&](EntityId entity, Row& row) {
    soldiers_.prefetch(entity, 3);
    Character& character = *characters_.edit(entity);
    if (entities[entity].active && !character.is_dead()) Senser(*this, entity, row, character.knows).run();
  });
}

}  // namespace wits
