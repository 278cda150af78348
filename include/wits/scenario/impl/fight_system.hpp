#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/actions/reach.hpp>
#include <wits/scenario/detail/entry_rows.hpp>
#include <wits/scenario/detail/fight_system.hpp>

namespace wits::detail {

inline constexpr double dash_seconds = 0.7;
inline constexpr float dash_speed_factor = 3;
inline constexpr double corpse_seconds = 3;
inline constexpr float stroll_radius = 3;

/// A preset only chooses. These are the goals that a scenario gives its choices.
inline Intent preset_intent(const Name& choice, const CombatObservation& seen) {
  if (choice == "wander" || !seen.target) return Intent::wait();
  if (choice == "chase") return Intent::move_to(*seen.target);
  if (choice == "flee") return Intent::move_away(*seen.target);
  if (choice == "melee_attack") return seen.attack_ready ? Intent::action("attack") : Intent::stop();
  if (seen.attack_ready) return Intent::action("shoot");
  return distance(seen.position, *seen.target) < 6 ? Intent::move_away(*seen.target) : Intent::stop();
}

WITS_IMPL Result<void> FightSystem::enlist(EntityId entity, const Shared<const FighterEntry>& entry) {
  WITS_TRY(crowd_.adopt(entity));
  crowd_.stop(entity);
  Vehicle& body = stage_.entities()[entity];
  body.max_speed = entry->speed;
  body.max_force = 8 * entry->speed;
  body.bounding_radius = entry->radius;
  Fighter& fighter = fighters_.emplace(entity, Fighter::of(entry));
  fighter.home = body.position;
  fighter.random = stage_.random_for(entity, name());
  if (entry->mind.tactics && entry->mind.tactics->options().tactic == CombatTactic::ambush)
    fighter.state = "lurk";
  return {};
}

WITS_IMPL void FightSystem::spawn(const Shared<const FighterEntry>& entry, SpawnFormation formation,
                                  std::uint32_t seed, EntityId owner) {
  const Vehicle& center = body_of(owner);
  formation.facing = math::wrap_angle(formation.facing + math::atan2(center.heading.z, center.heading.x));
  const auto is_open = [&](Vec3 place) { return crowd_.is_line_clear(center.position, place); };
  const Result<FormationResult> placed =
      generate_formation(formation, center.position, seed, {.is_walkable = is_open});
  if (!placed) return;
  for (const Vec3 place : placed->positions) {
    const Result<EntityId> made = stage_.entities().add(
        {.position = place, .heading = center.position - place, .name = concat(entry->id, '#', ++spawned_)});
    if (!made || !enlist(*made, entry)) continue;
    fighters_.find(*made)->owner = owner;
    (void)stage_.raise({event_names::spawned, owner, *made, place, entry->id});
  }
}

WITS_IMPL void FightSystem::tell(Name event, EntityId entity, EntityId other, Name detail, double amount) {
  (void)stage_.raise({std::move(event), entity, other, body_of(entity).position, std::move(detail), amount});
}

WITS_IMPL EntityId FightSystem::nearest_foe(EntityId entity, const Fighter& fighter) {
  const Name& team = fighter.entry->team;
  if (!fighter.is_alive() || team.empty()) return {};
  const Vec3 here = body_of(entity).position;
  stage_.entities().find_near(here, fighter.entry->sight, nearby_);
  EntityId nearest;
  float least = math::infinity;
  for (const EntityId candidate : nearby_) {
    const Fighter* other = fighters_.find(candidate);
    if (other == nullptr || !other->is_alive() || other->state == "lurk") continue;
    if (other->entry->team.empty() || other->entry->team == team) continue;
    const float gap = distance_squared(here, body_of(candidate).position);
    if (gap >= least || !has_line_to(stage_, entity, candidate, body_of(candidate).position)) continue;
    least = gap;
    nearest = candidate;
  }
  return nearest;
}

WITS_IMPL void FightSystem::sense() {
  fighters_.for_each(stage_.entities(), [&](EntityId entity, Fighter& fighter) {
    const EntityId foe = nearest_foe(entity, fighter);
    if (foe && !fighter.target) tell(event_names::spotted, entity, foe);
    fighter.target = foe;
  });
}

WITS_IMPL CombatObservation FightSystem::observe(EntityId entity, const Fighter& fighter) const {
  const FighterEntry& entry = *fighter.entry;
  const bool can_attack = fighter.attack.ready(stage_.now());
  const bool has_special = fighter.special.ready(stage_.now());
  return {.position = body_of(entity).position,
          .target = fighter.target ? std::optional(body_of(fighter.target).position) : std::nullopt,
          .health = math::smaller(fighter.hit_points / entry.hit_points, 1.0),
          .attack_ready = can_attack,
          .charge_ready = has_special,
          .ranged_ready = can_attack,
          .summon_ready = has_special && entry.summons && fighter.summonings < entry.summon_times};
}

WITS_IMPL Intent FightSystem::think(EntityId entity, Fighter& fighter, CombatObservation& seen) {
  const TaskContext context = TaskContext::of(stage_, entity);
  FighterMind& mind = fighter.mind;
  if (mind.preset) {
    mind.preset->arbitrate(context.with(seen));
    const Name choice = mind.preset->choice();
    const bool is_keen = mind.preset->score(choice).value_or(0) > 0;
    fighter.state = is_keen ? choice : Name("dormant");
    return is_keen ? preset_intent(choice, seen) : Intent::wait();
  }
  if (mind.tactics) {
    const bool was_sprung = mind.tactics->is_sprung();
    const TacticalDecision decision = *mind.tactics->decide(seen);
    if (mind.tactics->is_sprung() && !was_sprung) tell(event_names::ambush, entity, fighter.target);
    const bool is_dashing =
        decision.behavior == TacticalBehavior::approach && !fighter.dash.ready(stage_.now());
    fighter.state =
        is_dashing ? "charge" : enum_names(decision.behavior)[static_cast<std::size_t>(decision.behavior)];
    return decision.intent;
  }
  const std::uint32_t before = mind.boss->brain().phase();
  const BossDecision decision = *mind.boss->decide(seen, context);
  if (decision.phase != before)
    tell(event_names::phase_changed, entity, {}, concat("phase-", decision.phase + 1), seen.health);
  fighter.state = decision.behavior ? mind.boss->brain().activity() : Name("dormant");
  return decision.intent;
}

/// What one with nobody to fight does: follows its route, strolls, or stands.
WITS_IMPL void FightSystem::pass_time(EntityId entity, Fighter& fighter) {
  const Vector<Vec3>& route = fighter.entry->route;
  const Vec3 here = body_of(entity).position;
  if (fighter.next_waypoint < route.size() && ground_distance(here, route[fighter.next_waypoint]) <= 1) {
    if (++fighter.next_waypoint == route.size()) tell(event_names::arrived, entity);
  }
  if (fighter.next_waypoint < route.size()) {
    fighter.state = "travel";
    (void)crowd_.go_to(entity, route[fighter.next_waypoint]);
  } else if (fighter.state != "wander") {
    crowd_.stop(entity);
  } else if (fighter.pause.ready(stage_.now())) {
    fighter.pause.start(stage_.now(), fighter.random.between(2, 5));
    const Vec3 place = crowd_.random_point_near(entity, fighter.home, stroll_radius, fighter.random);
    (void)crowd_.go_to(entity, place, {.pace = 0.4F});
  }
}

WITS_IMPL void FightSystem::carry_out(EntityId entity, Fighter& fighter, const Intent& intent) {
  const Vec3 here = body_of(entity).position;
  if (fighter.state == "dormant" || fighter.state == "wander") return pass_time(entity, fighter);
  // Minds measure over the ground, but no arm reaches another storey.
  if (intent.kind == IntentKind::action && intent.name == "attack" && fighter.target) {
    const Vec3 there = body_of(fighter.target).position;
    if (storey_gap(*stage_.find<NavSystem>(), here, there) > 0) return (void)crowd_.go_to(entity, there);
  }
  if (intent.kind == IntentKind::move_to) {
    // Bodies stop short of each other.
    const bool is_at_target = fighter.target && intent.position == body_of(fighter.target).position;
    const float touch = is_at_target ? fighter.entry->radius + body_of(fighter.target).bounding_radius : 0.3F;
    (void)crowd_.go_to(entity, intent.position, {.tolerance = touch});
  } else if (intent.kind == IntentKind::move_away) {
    const Vec3 away = unit(on_ground(here - intent.position));
    (void)crowd_.go_to(entity, here + (length_squared(away) > 0 ? away : Vec3{1, 0, 0}) * 3.0F);
  } else {
    crowd_.stop(entity);
  }
  if (intent.kind == IntentKind::action) deeds_.push_back({entity, intent.name});
}

WITS_IMPL void FightSystem::decide() {
  deeds_.clear();
  fighters_.for_each(stage_.entities(), [&](EntityId entity, Fighter& fighter) {
    if (!fighter.is_alive()) return;
    if (!stage_.entities().contains(fighter.target)) fighter.target = {};
    CombatObservation seen = observe(entity, fighter);
    carry_out(entity, fighter, think(entity, fighter, seen));
  });
}

WITS_IMPL void FightSystem::strike(EntityId entity, Fighter& fighter, const Name& action) {
  fighter.attack.start(stage_.now(), fighter.entry->cooldown);
  Fighter* victim = fighters_.find(fighter.target);
  if (victim == nullptr || !victim->is_alive()) return;
  victim->hit_points = math::larger(victim->hit_points - fighter.entry->damage, 0.0);
  tell(event_names::hit, entity, fighter.target, action, fighter.entry->damage);
  if (victim->is_alive()) return;
  victim->state = "dead";
  victim->pause.start(stage_.now(), corpse_seconds);
  crowd_.stop(fighter.target);
  Vehicle& body = stage_.entities()[fighter.target];
  body.velocity = {};
  body.active = false;
  tell(event_names::died, fighter.target);
}

WITS_IMPL void FightSystem::act(EntityId entity, const Name& action) {
  Fighter& fighter = *fighters_.find(entity);
  if (action != "charge" && action != "summon") return strike(entity, fighter, action);
  fighter.special.start(stage_.now(), fighter.entry->special_cooldown);
  tell(action, entity, action == "charge" ? fighter.target : EntityId{});
  if (action == "charge") return fighter.dash.start(stage_.now(), dash_seconds);
  ++fighter.summonings;
  spawn(fighter.entry->summons, {.count = fighter.entry->summon_count, .radius = 2.5, .facing = math::pi / 2},
        fighter.random.next_uint32(), entity);
}

// A blow that was decided lands even if its dealer falls in the same step, so id order favours nobody.
WITS_IMPL void FightSystem::commit() {
  for (const Deed& deed : deeds_) act(deed.entity, deed.action);
  EntityManager& entities = stage_.entities();
  fighters_.for_each(entities, [&](EntityId entity, const Fighter& fighter) {
    entities[entity].max_speed = fighter.entry->speed * (fighter.state == "charge" ? dash_speed_factor : 1);
    if (!fighter.is_alive() && fighter.owner && fighter.pause.ready(stage_.now())) entities.remove(entity);
  });
}

WITS_IMPL void FightSystem::fields(Archive& archive) {
  archive.field("spawned", spawned_);
  fighters_.fields(archive, "fighters", stage_.entities(), [&](EntityId, Fighter& fighter) {
    if (list_entry(archive, entries, fighter)) fighter.list(archive);
  });
}

WITS_IMPL Name FightSystem::activity(EntityId entity) const {
  const Fighter* fighter = fighters_.find(entity);
  return fighter != nullptr ? fighter->state : Name{};
}

WITS_IMPL Value FightSystem::explain(EntityId entity) const {
  const Fighter* fighter = fighters_.find(entity);
  if (fighter == nullptr) return {};
  const Vehicle* target = std::as_const(stage_).entities().find(fighter->target);
  return Value::object({{"hit_points", fighter->hit_points},
                        {"target", target != nullptr ? Value(target->name) : Value{}},
                        {"brain", fighter->mind.explain()}});
}

WITS_IMPL void FightSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  fighters_.for_each(entities, [&](EntityId entity, const Fighter& fighter) {
    if (!fighter.is_alive()) return;
    const FighterEntry& entry = *fighter.entry;
    const Vec3 here = entities[entity].position;
    const Vec3 width{2 * entry.radius + 1, 0, 0};
    const Vec3 left = here + Vec3{-width.x / 2, 0, entry.radius + 0.5F};
    const Vec3 split =
        left + width * static_cast<float>(math::smaller(fighter.hit_points / entry.hit_points, 1.0));
    draw.line(left, split, {.layer = "health", .color = 0x66DD77, .entity = entity});
    draw.line(split, left + width, {.layer = "health", .color = 0xAA3333, .entity = entity});
    const bool has_just_struck = fighter.attack.remaining(stage_.now()) > 0.75 * entry.cooldown;
    if (has_just_struck && entities.contains(fighter.target))
      draw.line(here, entities[fighter.target].position,
                {.layer = "blows", .color = 0xFFB74D, .entity = entity});
  });
}

}  // namespace wits::detail
