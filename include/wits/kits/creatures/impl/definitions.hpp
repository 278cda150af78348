#pragma once

// Species, and changing them under the creatures that live by them.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/definitions.hpp>
#include <wits/core/detail/name_set.hpp>
#include <wits/kits/creatures/detail/creatures.hpp>
#include <wits/kits/creatures/presets.hpp>
#include <wits/perception/detail/group_names.hpp>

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

WITS_IMPL Creatures::Creatures(Stage& world) : Habitat(world), names(NameBook::of(world)) {
  stage.keep_definitions(this, [this] { return copy_definitions(); });
  stage.provide(*this);
  characters.add_kit(mind_name, *this);
  characters.brains().define(mind_name, Brain{}).value();
  creature::enter_creature_names(*names);
  for (const Species& species : built_in_species()) install(species);
}

WITS_IMPL RestoreDefinitions Creatures::copy_definitions() {
  Vector<Named<Breed>> copies = copy_entries(breeds);
  for (Named<Breed>& copy : copies) copy.value.policy = LearnedPolicy(copy.value.blank_policy);
  return [this, kept_breeds = std::move(copies), kept_behaviors = behaviors, kept_layers = layers,
          inputs = declared_inputs] {
    // A mind with no breed is made afresh as it is loaded.
    minds.for_each(entities(), [](EntityId, Mind& mind) { mind.breed = nullptr; });
    restore_entries(breeds, kept_breeds);
    behaviors = kept_behaviors;
    layers = kept_layers;
    declared_inputs = inputs;
    rehash();
  };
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

WITS_IMPL creature::SpeciesSet Creatures::present_species() const {
  creature::SpeciesSet present{.vocabulary = vocabulary()};
  for (const Named<Shared<Breed>>& breed : breeds.entries()) present.species.push_back(breed.value->species);
  return present;
}

WITS_IMPL Result<void> Creatures::admit_names(const Trail& file, const Name& origin) {
  NameList listed;
  creature::note_species(listed, file);
  return names->admit(listed, origin, [&](NameList& in_play) {
    note_groups_in_play(in_play, relations, entities());
    places.for_each([&](PlaceId, const Place& spot) { in_play.note(spot.kind, NameKind::place); });
    minds.for_each(entities(), [&](EntityId, const Mind& mind) {
      for (const Named<double>& input : mind.inputs) in_play.note(input.name, NameKind::input);
    });
  });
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
  stage.note_redefinition(this);
  declared_inputs = std::move(inputs);
  rehash();
}

WITS_IMPL void Creatures::install(const Species& species) {
  stage.note_redefinition(this);
  Breed* breed = find_breed(species.id);
  if (breed != nullptr && breed->hash == hash_of(species)) return;
  Breed next = creature::make_breed(species, behaviors);
  perception.define_senses(next.senses, senses_of(species)).value();
  {
    const NameBook::Pause pause(*names);
    relations.define_species(species.id, relations_of(species)).value();
  }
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
  const std::uint32_t was = index_by_name(mind.breed->plans, mind.selector->action().view());
  const std::uint32_t is = index_by_name(next.plans, mind.selector->action().view());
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
  if (mind.has_own_figures) return;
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
  const Value listing = to_value(species);
  const Name origin = detail::concat("species/", species.id);
  WITS_TRY(creatures_->admit_names(detail::Trail(&listing), origin));
  creatures_->layers.keep_call(origin, [species](detail::creature::SpeciesSet& set) -> Result<void> {
    set.set(species);
    return {};
  });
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
  const detail::creature::SpeciesSet present = creatures_->present_species();
  const auto ids = make_shared_object<Vector<Name>>();
  const auto change = [tree, ids, name = Name(file), behaviors = present.vocabulary.behaviors](
                          detail::creature::SpeciesSet& set) -> Result<void> {
    set.vocabulary.behaviors = behaviors;
    Result<Vector<Name>> read = detail::creature::read_species_file(tree, name, set, false);
    WITS_TRY(read);
    *ids = std::move(*read);
    return {};
  };
  const Result<detail::creature::SpeciesSet> next = creatures_->layers.with_file(file, change, present);
  WITS_TRY(next);
  const Name origin = file.empty() ? detail::concat("patch/", ids->empty() ? Name{} : ids->front())
                                   : detail::concat("file/", file);
  WITS_TRY(creatures_->admit_names(detail::Trail(&tree, file), origin));
  creatures_->layers.keep_file(file, change, present);
  creatures_->set_declared_inputs(next->vocabulary.inputs);
  for (const Species& species : next->species) creatures_->install(species);
  return *ids;
}

WITS_IMPL Result<Value> CreatureSystem::check_species_value(const Value& tree, std::string_view file) {
  detail::creature::SpeciesSet set{built_in_species()};
  const Result<Vector<Name>> ids = detail::creature::read_species_file(tree, file, set, true);
  WITS_TRY(ids);
  detail::NameBook book;
  detail::creature::enter_creature_names(book);
  detail::NameList names;
  detail::creature::note_species(names, detail::Trail(&tree, file));
  WITS_TRY(book.admit(names, {}));
  Vector<Species> given;
  for (const Name& id : *ids) given.push_back(*std::ranges::find(set.species, id, &Species::id));
  return Value::object({{"species", to_value(*ids)},
                        {"inputs", to_value(set.vocabulary.inputs)},
                        {"behaviors", detail::name_set(set.vocabulary.behaviors)},
                        {"hash", detail::to_hex(hash_of(given))}});
}

WITS_IMPL std::string CreatureSystem::save_species() const {
  Value species = Value::array();
  for (const auto& breed : creatures_->breeds.entries()) species.push_back(to_value(breed.value->species));
  Value file = Value::object({{"schema", Species::schema},
                              {"version", 1},
                              {"inputs", to_value(creatures_->declared_inputs)},
                              {"behaviors", to_value(creatures_->vocabulary().behaviors)},
                              {"species", std::move(species)}});
  const detail::NameSet& meant = creatures_->names->declared();
  if (!meant.empty()) file.set("names", to_value(Vector<Name>(meant.begin(), meant.end())));
  return file.to_json(2);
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
  creatures_->names->close();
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
  const Value listing = Value::object({{"inputs", Value::array({input})}});
  const Name origin = detail::concat("input/", input);
  WITS_TRY(creatures_->admit_names(detail::Trail(&listing), origin));
  creatures_->layers.keep_call(origin, [input, start](detail::creature::SpeciesSet& set) {
    return set.vocabulary.declare({input, start});
  });
  creatures_->set_declared_inputs(std::move(vocabulary.inputs));
  return {};
}

WITS_IMPL Result<void> CreatureSystem::define_behavior(const Name& behavior, Task task) {
  if (detail::creature::manner_of(behavior) != detail::creature::Manner::games_own)
    return Error(ErrorCode::duplicate, "behavior", detail::quote(behavior) + " is built in");
  creatures_->stage.note_redefinition(creatures_.get());
  return creatures_->behaviors.add(behavior, std::move(task));
}

}  // namespace wits
