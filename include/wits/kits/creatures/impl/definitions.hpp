#pragma once

// Species, and changing them under the creatures that live by them.
#include <wits/core/detail/authored_task.hpp>
#include <wits/kits/creatures/detail/creatures.hpp>
#include <wits/kits/creatures/presets.hpp>

namespace wits {
namespace detail {

inline Senses senses_of(const Species& species) {
  const CreatureSenses& given = species.senses;
  constexpr std::uint32_t remembered = 8;
  return {.sight = {.range = given.sight_range,
                    .half_angle = math::radians(given.fov_degrees / 2),
                    .graded = true},
          .hearing = {.keenness = given.hearing},
          .memory = {.capacity = remembered},
          .eye_height = given.eye_height,
          .touch_range = given.touch_range,
          .smell = given.smell,
          .awareness = AwarenessOptions{given.awareness_gain, given.awareness_decay, given.memory_seconds}};
}

inline GroupRelations relations_of(const Species& species) {
  GroupRelations relations = species.relations;
  relations.otherwise = species.temperament.curiosity > 0.25 ? Attitude::curious : Attitude::ignore;
  return relations;
}

/// A selector's state, less the actions that have gone.
inline Value state_for(const UtilitySelector& selector, const creature::Breed& next) {
  Value state = to_value(selector);
  Value kept = Value::object();
  for (const Value::Member& action : state["actions"].members()) {
    if (index_by_name(next.plans, action.name) != no_index) kept.append(action.name, action.value);
  }
  return state.set("actions", std::move(kept));
}

WITS_IMPL Creatures::Creatures(Stage& world) : Habitat(world) {
  for (const Species& species : built_in_species()) install(species);
}

WITS_IMPL creature::Vocabulary Creatures::vocabulary() const {
  creature::Vocabulary known{declared_inputs};
  for (const Named<Task>& behavior : behaviors.entries()) known.behaviors.push_back(behavior.name);
  return known;
}

WITS_IMPL Result<void> Creatures::can_define() const {
  if (stage.is_stepping()) return Error(ErrorCode::wrong_state, "species", "cannot be changed during a step");
  return {};
}

WITS_IMPL Creatures::Breed* Creatures::find_breed(std::string_view id) const {
  const Shared<Breed>* found = breeds.find(id);
  return found != nullptr ? found->get() : nullptr;
}

WITS_IMPL Result<Creatures::Breed*> Creatures::expect_breed(std::string_view id) const {
  if (Breed* breed = find_breed(id)) return breed;
  return Error(ErrorCode::unknown_name, "species", breeds.unknown(id));
}

WITS_IMPL void Creatures::rehash() {
  DefinitionHash hash;
  hash.add(hash_of(declared_inputs));
  for (const Named<Shared<Breed>>& breed : breeds.entries()) hash.add(breed.value->hash);
  definitions_hash = hash.value();
}

WITS_IMPL void Creatures::set_declared_inputs(Vector<Named<double>> inputs) {
  declared_inputs = std::move(inputs);
  rehash();
}

WITS_IMPL void Creatures::install(const Species& species) {
  Breed* breed = find_breed(species.id);
  if (breed != nullptr && breed->hash == hash_of(species)) return;
  Breed next = creature::make_breed(species, behaviors);
  perception.define_senses(next.senses, senses_of(species)).value();
  relations.define_group(species.id, relations_of(species)).value();
  if (breed == nullptr) {
    breeds.add(species.id, make_shared_object<Breed>(std::move(next))).value();
    return rehash();
  }
  stage.defer_removals([&] {
    minds.for_each(entities(), [&](EntityId entity, Mind& mind) {
      if (mind.breed == breed && mind.selector) carry_over(entity, mind, next);
    });
    breed->policy.refit(next.policy.features(), next.policy.actions()).value();
    next.policy = std::move(breed->policy);
    next.members = breed->members;
    *breed = std::move(next);
    minds.for_each(entities(), [&](EntityId entity, const Mind& mind) {
      if (mind.breed == breed) fit_body(entity, mind);
    });
  });
  rehash();
}

WITS_IMPL void Creatures::carry_over(EntityId entity, Mind& mind, const Breed& next) {
  const std::uint32_t was = index_by_name(mind.breed->plans, mind.selector->action());
  const std::uint32_t is = index_by_name(next.plans, mind.selector->action());
  if (was != no_index && (is == no_index || next.plans[is].behavior != mind.breed->plans[was].behavior))
    stop_task(entity, mind);
  UtilitySelector selector = next.selector;
  if (!load_value(selector, state_for(*mind.selector, next))) stop_task(entity, mind);
  mind.selector.emplace(std::move(selector));
  mind.must_think = true;

  DriveBank needs = next.needs;
  for (const Named<double>& need : mind.needs.levels()) {
    if (index_by_name(next.species.needs, need.name) != no_index) needs.set(need.name, need.value).value();
  }
  mind.needs = std::move(needs);
}

WITS_IMPL void Creatures::fit_body(EntityId entity, const Mind& mind) {
  const Species& species = mind.species();
  Vehicle& body = stage.entities()[entity];
  body.bounding_radius = species.radius;
  if (!mind.shown.is_actor) {
    body.max_speed = math::larger(species.run_speed, species.walk_speed);
    // So that a chicken gives way to a cow.
    const float bulk = math::larger(species.radius / 0.4F, 0.1F);
    body.mass = bulk * bulk;
    body.max_force = species.acceleration * body.mass;
    body.max_turn_rate = static_cast<float>(math::radians(species.turn_rate_degrees));
  }
  const PerceivableOptions* known = perception.target_options(entity);
  PerceivableOptions seen = known != nullptr ? *known : PerceivableOptions{};
  seen.height = math::larger(species.radius, 0.3F);
  seen.footsteps_walk = species.footsteps_walk;
  seen.footsteps_run = species.footsteps_run;
  seen.runs_above = 1.3F * species.walk_speed;
  seen.scent = math::smaller(species.scent, 1.0F);
  // A damaged save may list a creature that perception does not have.
  (void)perception.add_target(entity, seen);
}

}  // namespace detail

WITS_IMPL Result<void> CreatureSystem::define_species(const Species& species) {
  WITS_TRY(creatures_->can_define());
  WITS_TRY(creatures_->vocabulary().check_names(species));
  creatures_->install(Species(species));
  return {};
}

WITS_IMPL Result<Vector<Name>> CreatureSystem::load_species(std::string_view json, std::string_view file) {
  const Result<Value> tree = parse_json(json, {.file = file, .authored = true});
  WITS_TRY(tree);
  return load_species_value(*tree, file);
}

WITS_IMPL Result<Vector<Name>> CreatureSystem::load_species_value(const Value& tree, std::string_view file) {
  WITS_TRY(creatures_->can_define());
  const auto find = [&](std::string_view id) -> const Species* {
    if (const Species* exact = find_species(id)) return exact;
    for (const auto& breed : creatures_->breeds.entries()) {
      if (detail::same_key(breed.name, id)) return &breed.value->species;
    }
    return nullptr;
  };
  const auto read = detail::creature::read_species_file(tree, file, creatures_->vocabulary(), find, false);
  WITS_TRY(read);
  creatures_->set_declared_inputs(read->vocabulary.inputs);
  Vector<Name> ids;
  for (const Species& species : read->species) {
    creatures_->install(species);
    ids.push_back(species.id);
  }
  return ids;
}

WITS_IMPL Result<Value> CreatureSystem::check_species_value(const Value& tree, std::string_view file) {
  const Vector<Species> built_in = built_in_species();
  const auto find = [&](std::string_view id) {
    const auto found =
        std::ranges::find_if(built_in, [&](const Species& known) { return detail::same_key(known.id, id); });
    return found != built_in.end() ? &*found : nullptr;
  };
  const auto read = detail::creature::read_species_file(tree, file, {}, find, true);
  WITS_TRY(read);
  Vector<Name> ids;
  for (const Species& species : read->species) ids.push_back(species.id);
  return Value::object({{"species", to_value(ids)},
                        {"inputs", to_value(read->vocabulary.inputs)},
                        {"behaviors", detail::name_set(read->vocabulary.behaviors)},
                        {"hash", detail::to_hex(hash_of(read->species))}});
}

WITS_IMPL std::string CreatureSystem::save_species() const {
  Value species = Value::array();
  for (const auto& breed : creatures_->breeds.entries()) species.push_back(to_value(breed.value->species));
  return Value::object({{"schema", Species::schema},
                        {"version", 1},
                        {"inputs", to_value(creatures_->declared_inputs)},
                        {"behaviors", to_value(creatures_->vocabulary().behaviors)},
                        {"species", std::move(species)}})
      .to_json(2);
}

WITS_IMPL void CreatureSystem::definitions(Archive& archive) {
  if (!archive.is_validating()) return archive.value(creatures_->definitions_hash);
  Vector<Named<double>> inputs = creatures_->declared_inputs;
  Vector<Species> all;
  for (const auto& breed : creatures_->breeds.entries()) {
    if (!archive.is_loading()) all.push_back(breed.value->species);
  }
  detail::list_declared_inputs(archive, inputs);
  archive.field("species", all, limits::any.at_most_count(65536));
  if (!archive.is_loading() || !archive.ok()) return;
  creatures_->set_declared_inputs(std::move(inputs));
  for (const Species& species : all) {
    if (const Result<void> defined = define_species(species); !defined)
      return archive.refuse(defined.error().code, "species", defined.error().message);
  }
}

WITS_IMPL const Species* CreatureSystem::find_species(std::string_view id) const {
  const detail::creature::Breed* breed = creatures_->find_breed(id);
  return breed != nullptr ? &breed->species : nullptr;
}

WITS_IMPL Vector<Name> CreatureSystem::species_ids() const {
  Vector<Name> ids;
  for (const auto& breed : creatures_->breeds.entries()) ids.push_back(breed.name);
  return ids;
}

WITS_IMPL Result<void> CreatureSystem::declare_input(const Name& input, double start) {
  detail::creature::Vocabulary vocabulary = creatures_->vocabulary();
  WITS_TRY(vocabulary.declare({input, start}));
  creatures_->set_declared_inputs(std::move(vocabulary.inputs));
  return {};
}

WITS_IMPL Result<void> CreatureSystem::define_behavior(const Name& behavior, Task task) {
  if (detail::creature::manner_of(behavior) != detail::creature::Manner::games_own)
    return Error(ErrorCode::duplicate, "behavior", detail::quote(behavior) + " is built in");
  return creatures_->behaviors.add(behavior, std::move(task));
}

}  // namespace wits
