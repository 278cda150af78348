#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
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

/// Nobody sees one that lurks, or that takes no part.
inline PerceivableOptions looks_of(const Fighter& fighter) {
  return {.mask = fighter.state == "lurk" || fighter.entry->faction.empty() ? 0U : 1U};
}

WITS_IMPL FightSystem::FightSystem(Stage& stage)
    : stage_(stage), characters_(stage.add_system<CharacterSystem>()), crowd_(characters_.crowd()) {
  characters_.add_kit(name(), *this);
  characters_.brains().define(name(), Brain{}).value();
}

WITS_IMPL Result<void> FightSystem::give_mind(EntityId entity, const FighterEntry& entry) {
  constexpr float short_memory = 3;  // seconds
  characters_.enlist(entity, {name(),
                              entry.faction,
                              {},
                              {.foes = Foes::hostile_factions,
                               .sight_without_senses = 0,
                               .commitment = 0,
                               .memory = short_memory,
                               .tracks = false}});
  PerceptionSystem& perception = characters_.perception();
  WITS_TRY(perception.add_target(entity, looks_of(*fighters_.find(entity))));
  if (!entry.faction.empty()) WITS_TRY(perception.add_observer(entity, concat("fighter/", entry.id)));
  return give_brain(characters_.brains(), entity, name());
}

WITS_IMPL Result<void> FightSystem::enlist(EntityId entity, const Shared<const FighterEntry>& entry) {
  WITS_TRY(crowd_.adopt(entity));
  crowd_.stop(entity);
  Vehicle& body = stage_.entities()[entity];
  body.max_speed = entry->speed;
  body.max_force = 8 * entry->speed;
  body.bounding_radius = entry->radius;
  Fighter& fighter = fighters_.emplace(entity, Fighter::of(entry));
  fighter.random = stage_.random_for(entity, name());
  if (entry->mind.tactics && entry->mind.tactics->options().tactic == CombatTactic::ambush)
    fighter.state = "lurk";
  return give_mind(entity, *entry);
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

WITS_IMPL CombatObservation FightSystem::observe(EntityId entity, const Fighter& fighter) const {
  const FighterEntry& entry = *fighter.entry;
  const Character& character = *characters_.find(entity);
  const Knowledge& knows = character.knows;
  const bool was_struck = knows.lead == Lead::hit && characters_.is_foe(entity, knows.enemy.entity);
  const bool has_target = characters_.is_alive(knows.enemy.entity) && (knows.enemy.in_view || was_struck);
  const bool can_attack = character.recovery.ready(stage_.now());
  const bool has_special = fighter.special.ready(stage_.now());
  return {.position = body_of(entity).position,
          .target = has_target ? knows.enemy.position : std::nullopt,
          .health = character.health,
          .target_visible = !was_struck,
          .alerted = was_struck,
          .attack_ready = can_attack,
          .charge_ready = has_special,
          .ranged_ready = can_attack,
          .summon_ready = has_special && entry.summons && fighter.summonings < entry.summon_times};
}

WITS_IMPL Intent FightSystem::think(const TaskContext& context, Fighter& fighter, CombatObservation& seen) {
  const EntityId entity = context.self;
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
    if (mind.tactics->is_sprung() && !was_sprung)
      tell(event_names::ambush, entity, characters_.find(entity)->knows.enemy.entity);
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
    const Vec3 place =
        crowd_.random_point_near(entity, characters_.find(entity)->home, stroll_radius, fighter.random);
    (void)crowd_.go_to(entity, place, {.pace = 0.4F});
  }
}

WITS_IMPL void FightSystem::approach(const TaskContext& context, const Fighter& fighter, Vec3 goal) {
  const Focus& enemy = characters_.find(context.self)->knows.enemy;
  const Vehicle* other =
      goal == enemy.position ? std::as_const(stage_).entities().find(enemy.entity) : nullptr;
  if (other != nullptr && take_stand(context, enemy, fighter.entry->melee_range)) return;
  // Bodies stop short of each other.
  const float touch = other != nullptr ? fighter.entry->radius + other->bounding_radius : 0.3F;
  (void)crowd_.go_to(context.self, goal, {.tolerance = touch});
}

WITS_IMPL void FightSystem::act(const TaskContext& context, Fighter& fighter, const Name& action) {
  const FighterEntry& entry = *fighter.entry;
  const Focus& enemy = characters_.find(context.self)->knows.enemy;
  if (action == "charge" || action == "summon") {
    fighter.special.start(context.now, entry.special_cooldown);
    tell(action, context.self, action == "charge" ? enemy.entity : EntityId{});
    return action == "charge" ? fighter.dash.start(context.now, dash_seconds)
                              : summoners_.push_back(context.self);
  }
  // Its mind has judged the distance, by where it last saw the other.
  constexpr float stride = 0.75F;  // metres
  const bool is_melee = action == "attack";
  const Result<BlowOutcome> blow = characters_.strike(
      {context.self, enemy.entity, is_melee ? BlowKind::melee : BlowKind::shot, entry.damage, action},
      {is_melee ? entry.melee_range + stride : math::infinity, entry.cooldown, is_melee, event_names::hit});
  const bool must_come_nearer = blow && (*blow == BlowOutcome::out_of_reach || *blow == BlowOutcome::stopped);
  if (must_come_nearer && enemy.position) approach(context, fighter, *enemy.position);
}

WITS_IMPL void FightSystem::carry_out(const TaskContext& context, Fighter& fighter, const Intent& intent) {
  if (fighter.state == "dormant" || fighter.state == "wander") return pass_time(context.self, fighter);
  if (intent.kind == IntentKind::move_to) return approach(context, fighter, intent.position);
  if (intent.kind == IntentKind::move_away) {
    constexpr float step_back = 3;  // metres
    const float gap = ground_distance(context.body().position, intent.position);
    fighter.flight.subject.target = intent.position;
    fighter.flight.safe_distance = math::smaller(
        math::larger(gap + step_back, fighter.state == "flee" ? fighter.entry->sight : 0), world_extent);
    fighter.flight.update(context);
    return;
  }
  const Focus& enemy = characters_.find(context.self)->knows.enemy;
  const bool is_in_melee = enemy.position && ground_distance(context.body().position, *enemy.position) <=
                                                 fighter.entry->melee_range;
  if (!is_in_melee || !take_stand(context, enemy, fighter.entry->melee_range)) crowd_.stop(context.self);
  if (intent.kind == IntentKind::action) act(context, fighter, intent.name);
}

WITS_IMPL void FightSystem::take_turn(const TaskContext& context, Fighter& fighter) {
  const std::uint32_t mask = looks_of(fighter).mask;
  const FighterEntry& entry = *fighter.entry;
  if (actions::Obey::can_start(context)) {
    fighter.state = state_names::obey;
    fighter.obey.strike.range = entry.melee_range;
    fighter.obey.strike.cooldown = entry.cooldown;
    fighter.obey.strike.damage = entry.damage;
    fighter.obey.update(context);
  } else {
    if (fighter.state == state_names::obey) actions::Obey::stop(context);
    CombatObservation seen = observe(context.self, fighter);
    carry_out(context, fighter, think(context, fighter, seen));
  }
  context.body().max_speed = entry.speed * (fighter.state == "charge" ? dash_speed_factor : 1);
  if (looks_of(fighter).mask != mask)
    (void)characters_.perception().add_target(context.self, looks_of(fighter));
}

WITS_IMPL Status FightSystem::Brain::update(const TaskContext& context) {
  auto& fights = context.get<FightSystem>();
  if (Fighter* fighter = fights.fighters_.find(context.self)) fights.take_turn(context, *fighter);
  return Status::running;
}

WITS_IMPL void FightSystem::lay_to_rest(EntityId dead) {
  characters_.brains().remove(dead);
  stage_.entities()[dead].active = false;
  Fighter* fighter = fighters_.find(dead);
  if (fighter == nullptr) return;
  fighter->state = state_names::dead;
  fighter->pause.start(stage_.now(), corpse_seconds);
}

WITS_IMPL void FightSystem::commit() {
  for (const EntityId summoner : summoners_) {
    Fighter& fighter = *fighters_.find(summoner);
    ++fighter.summonings;
    spawn(fighter.entry->summons,
          {.count = fighter.entry->summon_count, .radius = 2.5, .facing = math::pi / 2},
          fighter.random.next_uint32(), summoner);
  }
  summoners_.clear();
  fighters_.for_each(stage_.entities(), [&](EntityId entity, const Fighter& fighter) {
    if (fighter.owner && !characters_.is_alive(entity) && fighter.pause.ready(stage_.now()))
      stage_.entities().remove(entity);
  });
}

// In version 1, a fighter was no character, and had its own sight and hit points.
WITS_IMPL void FightSystem::load_version_1(Archive& archive, EntityId entity, Fighter& fighter) {
  fighter.obey = {};
  fighter.flight = {};
  if (const Result<void> given = give_mind(entity, *fighter.entry); !given)
    return archive.refuse(given.error().code, {}, given.error().message);
  Character& character = *characters_.edit(entity);
  double hit_points = 0;
  EntityId target;
  archive.field("hit_points", hit_points, Limits::between(0, 1e9));
  archive.field("target", target);
  archive.field("home", character.home, limits::coordinate);
  archive.field("attack", character.recovery);
  character.health = math::smaller(hit_points / fighter.entry->hit_points, 1.0);
  if (stage_.entities().contains(target))
    character.knows.take(Lead::hit, target, body_of(target).position, stage_.now());
  if (hit_points > 0) return;
  character.death = 1;
  characters_.brains().remove(entity);
  characters_.perception().remove_observer(entity);
}

WITS_IMPL void FightSystem::fields(Archive& archive) {
  const bool is_version_1 = archive.format("fights", 2) == 1;
  archive.field("spawned", spawned_);
  fighters_.fields(archive, "fighters", stage_.entities(), [&](EntityId entity, Fighter& fighter) {
    if (!list_entry(archive, entries, fighter)) return;
    fighter.list(archive);
    if (is_version_1) return load_version_1(archive, entity, fighter);
    archive.require(characters_.find(entity) != nullptr, "entity", "a fighter must be a character");
    archive.field("obey", fighter.obey);
    archive.field("flight", fighter.flight);
  });
}

WITS_IMPL Name FightSystem::activity(EntityId entity) const {
  const Fighter* fighter = fighters_.find(entity);
  return fighter != nullptr ? fighter->state : Name{};
}

WITS_IMPL Value FightSystem::explain(EntityId entity) const {
  const Fighter* fighter = fighters_.find(entity);
  return fighter != nullptr ? Value::object({{"brain", fighter->mind.explain()}}) : Value{};
}

}  // namespace wits::detail
