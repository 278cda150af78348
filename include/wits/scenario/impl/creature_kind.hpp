#pragma once

// The kinds "creature" and "actor", and the script lines for them.
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/kits/creatures/creature_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

inline CreatureSystem& creatures_of(const ScenarioSetup& setup) {
  characters_of(setup);
  return setup.world.add_system<CreatureSystem>();
}

inline Name read_species_id(Archive& archive, const CreatureSystem& creatures) {
  Name species;
  archive.field("species", species, limits::name.required());
  if (!archive.ok() || creatures.find_species(species) != nullptr) return species;
  NearestName nearest(species);
  for (const Name& known : creatures.species_ids()) nearest.consider(known);
  archive.refuse(ErrorCode::unknown_name, "species", nearest.unknown("species"));
  return species;
}

/// The needs, moods and inputs that a file gives a creature.
struct Feelings {
  Vector<Named<double>> needs{};
  Vector<Named<double>> moods{};
  Vector<Named<double>> inputs{};

  /// `species` is null if it is not known.
  void read(Archive& archive, const Species* species) {
    archive.field("needs", needs, limits::fraction);
    archive.field("moods", moods, limits::fraction);
    archive.field("inputs", inputs, Limits::between(-1e6, 1e6).at_most_count(Species::max_inputs));
    for (const Named<double>& need : needs) {
      if (species != nullptr && index_by_name(species->needs, need.name) == no_index)
        archive.refuse(ErrorCode::unknown_name, "needs", unknown_among(species->needs, need.name, "need"));
    }
    Temperament known;
    archive.field("moods", known);
  }

  Result<void> give_to(EntityId entity, CreatureSystem& creatures) const {
    for (const Named<double>& need : needs) WITS_TRY(creatures.set_need(entity, need.name, need.value));
    for (const Named<double>& mood : moods) WITS_TRY(creatures.set_mood(entity, mood.name, mood.value));
    for (const Named<double>& input : inputs) WITS_TRY(creatures.set_input(entity, input.name, input.value));
    return {};
  }
};

struct ScriptedCreature {
  CreatureSystem& creatures;
  EntityId entity{};

  static ScriptedCreature read(Archive& archive, const ScenarioSetup& setup) {
    const ScriptedCreature line{creatures_of(setup), read_agent(archive)};
    const Creature* creature = line.creatures.find(line.entity);
    archive.require(creature != nullptr && !creature->is_actor, "agent", "must be a creature");
    return line;
  }

  [[nodiscard]] const Species* species() const {
    const Creature* creature = creatures.find(entity);
    return creature != nullptr ? creatures.find_species(creature->species) : nullptr;
  }

  template <class Run>
  [[nodiscard]] ScriptAction unless_gone(const Run& run) const {
    return [line = *this, run]() -> Result<void> {
      return line.creatures.find(line.entity) != nullptr ? run(line.creatures, line.entity) : Result<void>{};
    };
  }
};

inline ScriptAction read_feel(Archive& archive, const ScenarioSetup& setup) {
  const ScriptedCreature line = ScriptedCreature::read(archive, setup);
  Feelings feelings;
  feelings.read(archive, line.species());
  return line.unless_gone(
      [feelings](CreatureSystem& creatures, EntityId entity) { return feelings.give_to(entity, creatures); });
}

inline ScriptAction read_teach(Archive& archive, const ScenarioSetup& setup) {
  const ScriptedCreature line = ScriptedCreature::read(archive, setup);
  Name action;
  archive.field("action", action, limits::name.required());
  if (const Species* species = line.species(); species != nullptr && archive.ok()) {
    LearnedPolicy trial = *line.creatures.policy(species->id);
    if (const Result<void> taught = trial.add_example(Vector<double>(trial.features().size()), action);
        !taught)
      archive.refuse(taught.error().code, "action", taught.error().cause);
  }
  return line.unless_gone(
      [action](CreatureSystem& creatures, EntityId entity) { return creatures.teach(entity, action); });
}

inline ScriptAction read_learn(Archive& archive, const ScenarioSetup& setup) {
  CreatureSystem& creatures = creatures_of(setup);
  return [&creatures, species = read_species_id(archive, creatures)]() -> Result<void> {
    WITS_TRY(creatures.learn(species));
    return {};
  };
}

inline ScriptAction read_unlearn(Archive& archive, const ScenarioSetup& setup) {
  CreatureSystem& creatures = creatures_of(setup);
  return [&creatures, species = read_species_id(archive, creatures)] { return creatures.unlearn(species); };
}

inline ScriptAction read_wind(Archive& archive, const ScenarioSetup& setup) {
  Vec3 wind{};
  archive.field("wind", wind, Limits::between(-1000, 1000).required());
  return
      [wind, &perception = setup.world.add_system<PerceptionSystem>()] { return perception.set_wind(wind); };
}

WITS_IMPL AgentMaker read_creature(Archive& archive, const ScenarioSetup& setup) {
  CreatureSystem& creatures = creatures_of(setup);
  const Name species = read_species_id(archive, creatures);
  std::optional<Vec3> home;
  std::uint32_t team = 0;
  std::optional<Order> order;
  Feelings feelings;
  archive.field("home", home, limits::coordinate);
  archive.field("team", team);
  archive.field("order", order);
  feelings.read(archive, creatures.find_species(species));
  Side side;
  side.read(archive, setup);
  return [=, &creatures, &world = setup.world](EntityId entity) -> Result<void> {
    side.enrol(entity, world);
    WITS_TRY(creatures.add(entity, species));
    WITS_TRY(creatures.relations().set_group(entity, side.faction));
    WITS_TRY(creatures.relations().set_team(entity, team));
    if (home) WITS_TRY(creatures.set_home(entity, *home));
    if (order) WITS_TRY(creatures.order(entity, *order));
    return feelings.give_to(entity, creatures);
  };
}

WITS_IMPL AgentMaker read_actor(Archive& archive, const ScenarioSetup& setup) {
  CreatureSystem& creatures = creatures_of(setup);
  const Name species = read_species_id(archive, creatures);
  std::uint32_t team = 0;
  archive.field("team", team);
  return [=, &creatures, make_scripted = read_scripted(archive, setup),
          &world = setup.world](EntityId entity) -> Result<void> {
    // In this order, it has its species' size and footsteps.
    WITS_TRY(creatures.add_actor(entity, species));
    WITS_TRY(make_scripted(entity));
    world.entities()[entity].bounding_radius = creatures.find_species(species)->radius;
    return creatures.relations().set_team(entity, team);
  };
}

WITS_IMPL Result<void> read_species(const Value& tree, std::string_view file, const ScenarioSetup& setup) {
  WITS_TRY(creatures_of(setup).load_species_value(tree, file));
  return {};
}

WITS_IMPL void read_spot(Archive& archive, const ScenarioSetup& setup) {
  Place spot{.radius = 1.5F, .capacity = Place::unlimited};
  const Value* kind = archive.source("kind");
  if (kind == nullptr || *kind == Value("cover")) spot = {};
  spot.fields(archive);
  if (!archive.ok()) return;
  if (const Result<PlaceId> added = setup.world.add_system<PlaceSystem>().add(spot); !added)
    archive.refuse(added.error().code, {}, added.error().message);
}

WITS_IMPL void add_creature_script_actions(Registry<ScriptReader>& script) {
  script.add("feel", &read_feel).value();
  script.add("teach", &read_teach).value();
  script.add("learn", &read_learn).value();
  script.add("unlearn", &read_unlearn).value();
  script.add("wind", &read_wind).value();
}

}  // namespace wits::detail
