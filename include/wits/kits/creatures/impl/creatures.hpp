#pragma once

// Who is a creature, their step, and their saved state.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/kits/creatures/detail/creatures.hpp>

namespace wits::detail {

inline constexpr double thoughts_a_second = 4;

inline void start_thinking(creature::Mind& mind) {
  mind.selector.reset();
  if (mind.shown.is_actor) return;
  mind.selector.emplace(mind.breed->selector);
  mind.needs = mind.breed->needs;
  mind.reserve();
}

inline Animation animation_of(const creature::Mind& mind, const Vehicle& body, double now) {
  constexpr float standing_speed = 0.15F;
  const float speed = length(on_ground(body.velocity));
  const float walk = mind.species().walk_speed;
  if (mind.is_dead) return Animation::rest;
  if (!body.active) return Animation::idle;
  if (!mind.attack_pose.ready(now)) return Animation::attack;
  // A nudge from a neighbour does not make it get up.
  if (mind.pose && speed < math::larger(standing_speed, 0.5F * walk)) return *mind.pose;
  if (speed < standing_speed) return Animation::idle;
  return speed > 1.4F * walk ? Animation::run : Animation::walk;
}

WITS_IMPL Creatures::Mind* Creatures::find_mind(EntityId entity) {
  return entities().contains(entity) ? minds.find(entity) : nullptr;
}

WITS_IMPL Result<Creatures::Mind*> Creatures::expect_creature(EntityId entity) {
  WITS_TRY(entities().expect(entity, "creature"));
  if (Mind* mind = minds.find(entity)) return mind;
  return Error(ErrorCode::unknown_name, "creature", "the entity is no creature");
}

WITS_IMPL Result<Creatures::Mind*> Creatures::expect_thinker(EntityId entity) {
  Result<Mind*> mind = expect_creature(entity);
  if (!mind || (*mind)->selector) return mind;
  return Error(ErrorCode::wrong_state, "creature", "it is an actor, which the game decides for");
}

WITS_IMPL EntityId Creatures::find_by_user_id(std::uint64_t user_id) const {
  auto found = std::ranges::lower_bound(by_user_id_, user_id, {}, &KnownId::first);
  for (; found != by_user_id_.end() && found->first == user_id; ++found) {
    if (entities().contains(found->second)) return found->second;
  }
  return {};
}

WITS_IMPL Result<void> Creatures::expect_unused(std::uint64_t user_id, EntityId claimant) const {
  const EntityId holder = find_by_user_id(user_id);
  if (!holder || holder == claimant) return {};
  return Error(ErrorCode::duplicate, "user_id", concat("another creature has the id ", user_id));
}

WITS_IMPL void Creatures::enrol(EntityId entity, const Mind& mind) {
  ++mind.breed->members;
  const KnownId known{mind.user_id, entity};
  if (mind.user_id != 0) by_user_id_.insert(std::ranges::lower_bound(by_user_id_, known), known);
}

WITS_IMPL Result<void> Creatures::enlist(EntityId entity, Breed& breed, bool is_actor, const Name& faction) {
  const Enlisting how{is_actor ? "" : mind_name, faction, breed.species.id, {.foes = Foes::none}};
  WITS_TRY(entities().expect(entity));
  WITS_TRY(validate(entities()[entity]));
  const Mind* old = minds.find(entity);
  if (old != nullptr && (stage.is_stepping() || running_brains > 0))
    return Error(ErrorCode::wrong_state, "entity", "cannot be given a new mind during a step");
  const bool was_thinking = old != nullptr && old->selector;
  // One of its own may be given a new mind.
  WITS_TRY(characters.can_enlist(entity, {was_thinking ? Name{} : how.mind, how.faction, how.species}));
  const std::uint64_t user_id = entities()[entity].user_id;
  WITS_TRY(expect_unused(user_id, entity));
  const bool has_own_figures =
      is_actor && (old != nullptr ? old->has_own_figures : characters.find(entity) != nullptr);
  // Perception refuses while it is sensing, and then nothing has changed yet.
  if (!perception.is_target(entity)) WITS_TRY(perception.add_target(entity));

  if (was_thinking) characters.brains().remove(entity);
  dismiss(entity);
  WITS_TRY(entities().expect(entity));
  Mind& mind = minds.emplace(entity, Mind{});
  mind.shown = {.species = breed.species.id, .is_actor = is_actor, .home = entities()[entity].position};
  mind.breed = &breed;
  mind.user_id = user_id;
  mind.has_own_figures = has_own_figures;
  enrol(entity, mind);
  fit_body(entity, mind);
  if (is_actor && was_thinking) {
    characters.edit(entity)->mind = {};
    perception.remove_observer(entity);
    orders.cancel(entity);
    WITS_TRY(crowd.add_body(entity));
  }
  if (is_actor) return characters.add_actor(entity, {.faction = faction, .species = how.species});
  characters.enlist(entity, how);
  start_thinking(mind);
  mind.random = stage.random_for(entity, "creature");
  mind.thinking = Regulator(stage.now() + mind.random.next() / thoughts_a_second);
  mind.restless = mind.random.next();
  mind.restless_for.start(stage.now(), mind.random.between(4, 12));
  WITS_TRY(perception.add_observer(entity, breed.senses, {.expected_targets = 2}));
  // One that is in the crowd already keeps its style and map.
  NavAgentOptions moving = crowd.find(entity) != nullptr ? crowd.find(entity)->options : NavAgentOptions{};
  moving.own_body = moving.quiet = true;
  WITS_TRY(crowd.add(entity, moving));
  // Most never have an enemy, so no room is kept for one on the blackboard.
  return characters.brains().assign(entity, mind_name);
}

WITS_IMPL void Creatures::dismiss(EntityId entity) {
  Mind* mind = minds.find(entity);
  if (mind == nullptr) return;
  stage.defer_removals([&] {
    stop_task(entity, *mind);
    --mind->breed->members;
    const auto known = std::ranges::lower_bound(by_user_id_, KnownId{mind->user_id, entity});
    if (known != by_user_id_.end() && known->second == entity) by_user_id_.erase(known);
    minds.erase(entity);
  });
}

WITS_IMPL void Creatures::note_hit(EntityId victim, EntityId attacker) {
  Mind* mind = minds.find(victim);
  if (mind == nullptr || attacker == victim || !entities().contains(attacker)) return;
  (void)perception.tell(victim, attacker, entities()[attacker].position, stage.now());
  mind->must_think = true;
}

WITS_IMPL void Creatures::note_death(EntityId dead, EntityId /*killer*/) {
  if (Mind* mind = minds.find(dead)) mind->is_dead = true;
}

WITS_IMPL void Creatures::lay_to_rest(EntityId dead) {
  characters.brains().remove(dead);
  Mind* mind = minds.find(dead);
  if (mind == nullptr) return;
  mind->shown.action = state_names::dead;
  mind->shown.focus = {};
  mind->shown.look_at.reset();
}

WITS_IMPL Status Creatures::Brain::update(const TaskContext& context) {
  auto& creatures = context.get<Creatures>();
  Mind* mind = creatures.minds.find(context.self);
  if (mind != nullptr && mind->selector && context.body().active)
    creatures.act(context.self, *mind, context.dt);
  return Status::running;
}

WITS_IMPL void Creatures::Brain::stop(const TaskContext& context) {
  auto& creatures = context.get<Creatures>();
  if (Mind* mind = creatures.minds.find(context.self)) creatures.stop_task(context.self, *mind);
}

WITS_IMPL bool Creatures::Brain::receive(const TaskContext& context, const Message& message) {
  auto& creatures = context.get<Creatures>();
  Mind* mind = creatures.minds.find(context.self);
  if (mind == nullptr || !mind->selector) return false;
  bool handled = false;
  creature::Turn turn(creatures, context.self, *mind);
  creatures.with_context(
      turn, context.dt, [&](const TaskContext& inner) { handled = mind->selector->receive(inner, message); });
  return handled;
}

WITS_IMPL void Creatures::with_context(creature::Turn& turn, double dt,
                                       FunctionRef<void(const TaskContext&)> run) {
  const bool has_games_tasks = !behaviors.entries().empty();
  Focus focus = has_games_tasks ? turn.locate(turn.chief_concern()) : Focus{};
  const TaskContext own = TaskContext{.dt = dt, .now = stage.now(), .self = turn.self, .stage = &stage}
                              .with(turn.mind.random)
                              .with(focus)
                              .with(turn);
  Blackboard* board = has_games_tasks ? characters.brains().blackboard(turn.self) : nullptr;
  ++running_brains;
  run(board != nullptr ? own.with(*board) : own);
  --running_brains;
}

WITS_IMPL void Creatures::stop_task(EntityId entity, Mind& mind) {
  if (!mind.selector) return;
  creature::Turn turn(*this, entity, mind);
  with_context(turn, stage.dt(), [&](const TaskContext& context) { mind.selector->stop(context); });
}

WITS_IMPL std::span<const double> Creatures::features_of(const creature::Outlook& outlook,
                                                         const Breed& breed) {
  features_.clear();
  for (const creature::Input& feature : breed.features) features_.push_back(outlook.read(feature));
  return features_;
}

WITS_IMPL std::span<const double> Creatures::lessons_for(const creature::Outlook& outlook,
                                                         const Breed& breed) {
  if (!breed.policy.is_trained()) return {};
  lessons_.resize(breed.policy.actions().size());
  breed.policy.predict(features_of(outlook, breed), lessons_);
  return lessons_;
}

WITS_IMPL void Creatures::notice_orders(EntityId entity, Mind& mind) {
  const OrderRecord* record = orders.record(entity);
  const bool stands = record != nullptr && record->status == OrderStatus::active;
  const std::optional<std::uint32_t> serial = stands ? std::optional(record->serial) : std::nullopt;
  if (serial == std::exchange(mind.order_serial, serial)) return;
  mind.must_think = true;
  // How the last trip ended says nothing of the new order.
  const TripStatus trip = crowd.status(entity);
  if (trip == TripStatus::arrived || trip == TripStatus::unreachable) crowd.stop(entity);
}

// A fright should not wait a quarter of a second for its turn.
WITS_IMPL void Creatures::notice_newcomers(EntityId entity, Mind& mind) const {
  std::uint32_t spotted = 0;
  perception.for_each_awareness(entity, [&](const Awareness& known) { spotted += known.spotted ? 1 : 0; });
  if (spotted > std::exchange(mind.spotted, spotted)) mind.must_think = true;
}

WITS_IMPL void Creatures::think(creature::Turn& turn) {
  Mind& mind = turn.mind;
  mind.must_think = false;
  if (mind.restless_for.ready(stage.now())) {
    mind.restless = mind.random.next();
    mind.restless_for.start(stage.now(), mind.random.between(5, 15));
  }
  mind.appraisal = turn.appraise();
  name_enemy(turn);
  turn.lessons = lessons_for(turn, *mind.breed);
  mind.selector->rethink();
}

// Its temperament and its hunger have a say in who its enemy is, so it names that one itself.
WITS_IMPL void Creatures::name_enemy(const creature::Turn& turn) {
  const creature::Appraisal& appraisal = turn.mind.appraisal;
  const Focus enemy = turn.locate(appraisal.foe.who ? appraisal.foe.who : appraisal.prey.who);
  Knowledge& knows = characters.edit(turn.self)->knows;
  if (!enemy.position) return knows.drop();
  knows.take(enemy.in_view ? Lead::sight : Lead::memory, enemy.entity, *enemy.position, stage.now());
  if (enemy.in_view) knows.seen_at = stage.now();
}

WITS_IMPL void Creatures::act(EntityId entity, Mind& mind, double dt) {
  creature::Turn turn(*this, entity, mind);
  mind.needs.update(dt);
  notice_orders(entity, mind);
  notice_newcomers(entity, mind);
  const bool is_due = mind.thinking.ready(stage.now(), thoughts_a_second);
  if (is_due || mind.must_think || mind.selector->action().empty()) think(turn);

  mind.shown.focus = {};
  mind.shown.look_at.reset();
  mind.pose.reset();
  with_context(turn, dt, [&](const TaskContext& context) { mind.selector->update(context); });
  if (mind.is_dead) return;
  mind.persistence = turn.persistence;

  const Name action = mind.selector->action();
  if (!action.empty() && action != mind.shown.action) {
    mind.shown.action = action;
    turn.raise(event_names::action_changed, mind.shown.focus, turn.body.position, action);
  }
  const std::uint32_t plan =
      behaviors.entries().empty() ? no_index : index_by_name(mind.breed->plans, action);
  if (plan != no_index && mind.breed->plans[plan].manner == creature::Manner::games_own) return;
  if (const NavAgent* agent = crowd.find(entity); agent != nullptr && agent->facing != turn.facing)
    (void)crowd.face(entity, turn.facing);
}

WITS_IMPL void Creatures::commit() {
  minds.for_each(entities(), [&](EntityId entity, Mind& mind) {
    mind.shown.animation = animation_of(mind, entities()[entity], stage.now());
  });
}

WITS_IMPL void Creatures::list_mind(Archive& archive, Mind& mind) {
  Creature& shown = mind.shown;
  archive.field("species", shown.species, limits::name);
  archive.field("is_actor", shown.is_actor);
  if (archive.is_loading() && archive.ok()) {
    Breed* breed =
        mind.breed != nullptr && mind.species().id == shown.species ? mind.breed : find_breed(shown.species);
    if (breed == nullptr)
      return archive.refuse(ErrorCode::unknown_name, "species", breeds.unknown(shown.species));
    if (breed != mind.breed || shown.is_actor == mind.selector.has_value()) {
      Mind fresh;
      fresh.shown = shown;
      fresh.breed = breed;
      mind = std::move(fresh);
      start_thinking(mind);
    }
  }
  archive.field("user_id", mind.user_id);
  archive.field("home", shown.home, limits::coordinate);
  archive.field("action", shown.action);
  archive.field("animation", shown.animation);
  archive.field("focus", shown.focus);
  archive.field("look_at", shown.look_at, limits::coordinate);
  mind.has_own_figures = archive.seldom("has_own_figures", mind.has_own_figures);
  if (mind.has_own_figures) archive.field("has_own_figures", mind.has_own_figures);
  if (!shown.is_actor && archive.ok()) mind.list_thoughts(archive);
}

// In version 1, a creature was no character, ran in no brain, and had its species for its group.
WITS_IMPL void Creatures::enlist_from_version_1(Archive& archive, EntityId entity, const Mind& mind) {
  const NameBook::Pause pause(*names);
  if (relations.faction(entity) == mind.shown.species) relations.set_group(entity, {}).value();
  relations.set_species(entity, mind.shown.species).value();
  Character& character = characters.restore(entity, mind.shown.is_actor ? "" : mind_name);
  if (mind.shown.is_actor) return;
  archive.field("attack", character.recovery);
  if (!characters.brains().contains(entity)) give_brain(characters.brains(), entity, mind_name).value();
}

// Only species that have been taught are listed, so that the state does not depend on those never used.
WITS_IMPL void Creatures::list_lessons(Archive& archive) {
  const bool is_raw_load = archive.is_loading() && !archive.is_validating();
  Name next;
  if (is_raw_load) archive.value(next);
  for (const auto& [id, breed] : breeds.entries()) {
    const LearnedPolicy& blank = breed->blank_policy;
    LearnedPolicy& policy = breed->policy;
    const bool was_taught =
        policy.is_trained() || !policy.examples().empty() || policy.hidden() != blank.hidden();
    const bool is_taught = archive.is_loading() ? next == id || archive.source(id) != nullptr : was_taught;
    if (archive.is_validating()) {
      if (is_taught || archive.is_loading()) archive.field(id, policy, limits::any.optional());
    } else if (is_taught) {
      if (!is_raw_load) archive.value(const_cast<Name&>(id));
      archive.value(policy);
      if (is_raw_load) archive.value(next);
    }
    if (!archive.is_loading() || !archive.ok()) continue;
    if (!is_taught && was_taught) policy = blank;
    policy.refit(blank.features(), blank.actions()).value();
  }
  if (!archive.is_loading() && !archive.is_validating()) archive.value(next);
}

WITS_IMPL void Creatures::fields(Archive& archive) {
  const bool is_version_1 = archive.format("creatures", 2) == 1;
  minds.fields(archive, "minds", entities(), [&](EntityId entity, Mind& mind) {
    list_mind(archive, mind);
    if (is_version_1 && archive.ok()) enlist_from_version_1(archive, entity, mind);
    archive.require(characters.find(entity) != nullptr, "entity", "a creature must be a character");
    if (archive.is_loading()) mind.is_dead = !characters.is_alive(entity);
  });
  if (!archive.ok()) return;
  if (archive.is_loading()) {
    by_user_id_.clear();
    for (const auto& breed : breeds.entries()) breed.value->members = 0;
    minds.for_each(entities(), [&](EntityId entity, const Mind& mind) {
      ++mind.breed->members;
      if (mind.user_id != 0) by_user_id_.emplace_back(mind.user_id, entity);
    });
    std::ranges::sort(by_user_id_);
  }
  archive.object("species", [&] {
    for (const auto& [id, breed] : breeds.entries()) {
      if (breed->members == 0 || !archive.definition(id, breed->hash)) continue;
      minds.for_each(entities(), [&, changed = breed.get()](EntityId entity, Mind& mind) {
        if (mind.breed != changed) return;
        fit_body(entity, mind);
        mind.must_think = true;
      });
    }
  });
  archive.object("lessons", [&] { list_lessons(archive); });
}

}  // namespace wits::detail
