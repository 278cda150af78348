#pragma once

// The agent kinds "soldier" and "intruder", and the script lines "hurt" and "squad".
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/kits/soldiers/detail/names.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/tactics/detail/wall_watch.hpp>

namespace wits::detail {

inline SoldierSystem& troops_of(Archive& archive, const ScenarioSetup& setup) {
  characters_of(setup);
  auto& troops = setup.world.add_system<SoldierSystem>();
  std::optional<double> through_walls;
  archive.field("sound_through_walls", through_walls, limits::fraction);
  if (archive.ok() && through_walls) troops.set_map(setup.level.map, *through_walls).value();
  return troops;
}

inline Result<void> load_roster(const ScenarioSetup& setup, const Name& file) {
  const std::string path = setup.path_of(file);
  const Result<std::string> bytes = read_named_file(setup.read_file, path);
  WITS_TRY(bytes);
  const Result<soldiers::Roster> roster = read_roster(*bytes, path, *NameBook::of(setup.world));
  WITS_TRY(roster);
  return setup.world.find<SoldierSystem>()->define_roster(*roster);
}

/// The name of the entry's kind: its `type`, or one made from that and its `figures`.
inline Name read_soldier_type(Archive& archive, const ScenarioSetup& setup, SoldierSystem& troops) {
  Name file;
  archive.field("file", file, limits::name);
  if (archive.ok() && !file.empty()) refuse_unless(archive, "file", load_roster(setup, file));
  Name type = "human";
  archive.field("type", type, limits::name);
  if (const Result<void> known = troops.expect_kind(type); !known)
    archive.refuse(known.error().code, "type", known.error().cause);
  if (!archive.ok()) return {};
  soldiers::Kind kind = *troops.find_kind(type);
  archive.object("figures", [&] {
    kind.read(archive);
    type = concat(type, '/', setup.entry);
    if (archive.ok()) refuse_unless(archive, {}, troops.define_kind(type, kind));
  });
  return type;
}

/// Finds cover for the first entry that wants it, and again for one that asks for other options.
inline void read_wall_cover(Archive& archive, const ScenarioSetup& setup, bool is_wanted) {
  PlaceSystem& places = *setup.world.find<PlaceSystem>();
  std::optional<WallCoverOptions> walls = WallCoverOptions{.corners_only = true};
  archive.field("wall_cover", walls);
  if (!archive.ok() || !walls || !setup.level.map) return;
  std::uint64_t& last_asked = WallWatch::last_asked(places);
  if (archive.source("wall_cover") == nullptr) {
    if (!is_wanted || last_asked != 0) return;
    places.for_each([&](PlaceId, const Place& spot) { is_wanted = is_wanted && spot.tag != "walls"; });
    if (!is_wanted) return;
  }
  if (std::exchange(last_asked, hash_of(*walls)) == hash_of(*walls)) return;
  if (const Result<std::size_t> added = add_wall_cover(places, *setup.level.map, *walls); !added)
    archive.refuse(added.error().code, "wall_cover", concat(added.error().message, "; null does without it"));
}

inline void read_squad(Archive& archive, SquadSystem& squads, const Name& squad, bool is_pack) {
  const Squad* known = squads.find(squad);
  SquadOptions options = known != nullptr ? known->options : SquadOptions{.gives_orders = !is_pack};
  archive.field("squad_options", options);
  archive.require(!squad.empty() || archive.source("squad_options") == nullptr, "squad_options",
                  "needs a \"squad\"");
  if (archive.ok() && !squad.empty()) refuse_unless(archive, "squad", squads.set_squad(squad, options));
}

inline ScriptAction read_hurt(Archive& archive, const ScenarioSetup& setup) {
  const EntityId agent = read_agent(archive);
  auto* referee = setup.world.find<Referee>();
  archive.require(referee != nullptr && referee->toughness_of(agent).hit_points, "agent",
                  "has no hit points");
  EntityId attacker;
  double damage = 1e9;
  archive.field("by", attacker);
  archive.field("damage", damage, Limits::between(0, 1e9));
  return [=]() -> Result<void> {
    referee->hurt(agent, attacker, damage, "script");
    return {};
  };
}

inline ScriptAction read_squad_line(Archive& archive, const ScenarioSetup& setup) {
  auto& squads = setup.world.add_system<SquadSystem>();
  Name squad;
  std::optional<SquadCommand> command;
  std::optional<Vec3> goal;
  archive.field("squad", squad, limits::name.required());
  if (squads.find(squad) == nullptr)
    archive.refuse(ErrorCode::unknown_name, "squad", unknown_among(squads.squads(), squad, "squad"));
  archive.field("command", command);
  archive.field("goal", goal, limits::coordinate);
  return [=, &squads]() -> Result<void> {
    if (goal) WITS_TRY(squads.set_goal(squad, goal));
    return squads.command(squad, command);
  };
}

WITS_IMPL AgentMaker read_soldier(Archive& archive, const ScenarioSetup& setup) {
  SoldierSystem& troops = troops_of(archive, setup);
  soldiers::SoldierOptions options{.kind = read_soldier_type(archive, setup, troops)};
  if (!archive.ok()) return {};
  const soldiers::Kind& kind = *troops.find_kind(options.kind);
  if (const Value* type = archive.source("type")) options.creature = type->as_string();
  options.list_character(archive);
  read_route(archive, "route", setup.level, options.route);
  Side side{.toughness = {100}};
  side.read(archive, setup);
  options.faction = side.faction;
  archive.field("accuracy", side.toughness.accuracy, limits::fraction);
  read_squad(archive, *setup.world.find<SquadSystem>(), options.squad, kind.is_monster());
  read_wall_cover(archive, setup, kind.uses.cover);
  return [=, &troops, &world = setup.world](EntityId entity) {
    side.enrol(entity, world);
    return troops.add(entity, options);
  };
}

WITS_IMPL AgentMaker read_intruder(Archive& archive, const ScenarioSetup& setup) {
  troops_of(archive, setup);
  return read_steps(archive, setup, {.toughness = {100}});
}

WITS_IMPL void add_soldier_script_actions(Registry<ScriptReader>& script) {
  script.add("hurt", &read_hurt).value();
  script.add("squad", &read_squad_line).value();
}

}  // namespace wits::detail
