// The readers that give a whole world.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/scenario.hpp>

#include "reader.hpp"

namespace wits::fuzz {
namespace {

constexpr std::string_view scenario_folder = "examples/scenarios";

class FiniteDraw final : public DebugDraw {
 public:
  void line(Vec3 from, Vec3 to, const DrawStyle& /*style*/) override {
    insist(!std::isnan(from.x + from.z + to.x + to.z), "no NaN is drawn");
  }
};

Result<Scenario> load_scenario(std::string_view bytes) {
  static const auto shipped = files_in(scenario_folder);
  const auto read_shipped = [](std::string_view path) -> Result<std::string> {
    for (const auto& [name, contents] : shipped) {
      if (name == path) return contents;
    }
    return Error(ErrorCode::io, SourcePlace{}, "no such file");
  };
  return Scenario::read(bytes, {.read_file = read_shipped, .max_agents = 500});
}

/// A step may be refused, as by a script line that cannot be carried out, but leaves a valid world.
void run_briefly(Scenario& scenario) {
  World& world = scenario.world();
  for (int tick = 0; tick < 6; ++tick) {
    if (!accepted(scenario.step())) break;
  }
  for (const EntityId agent : scenario.agents()) (void)world.explain(agent);
  FiniteDraw draw;
  world.draw(draw);
  const std::uint64_t hash = world.hash();
  insist_ok(world.load(world.save()), "a world's own save loads");
  insist(world.hash() == hash, "a world's own save changes nothing");
}

Inputs scenarios() {
  Inputs all;
  for (auto& [name, bytes] : files_in(scenario_folder, ".json")) {
    if (load_scenario(bytes)) all.push_back(std::move(bytes));
  }
  return all;
}

bool use_scenario(std::string_view bytes) {
  Result<Scenario> scenario = load_scenario(bytes);
  if (accepted(scenario)) run_briefly(*scenario);
  return static_cast<bool>(scenario);
}

struct Stocked {
  Scenario scenario;
  Checkpoint start;
};

std::map<std::string, Stocked, std::less<>>& shipped_worlds() {
  static auto worlds = [] {
    std::map<std::string, Stocked, std::less<>> loaded;
    for (const auto& [name, bytes] : files_in(scenario_folder, ".json")) {
      Result<Scenario> scenario = load_scenario(bytes);
      if (!scenario) continue;
      Stocked& stocked = loaded.emplace(name, Stocked{std::move(*scenario), {}}).first->second;
      stocked.scenario.world().checkpoint(stocked.start);
    }
    return loaded;
  }();
  return worlds;
}

/// Each is its scenario's file name, and then a save on the next line.
Inputs saves() {
  Inputs all;
  for (auto& [name, stocked] : shipped_worlds()) {
    Scenario& scenario = stocked.scenario;
    scenario.world().rewind(stocked.start);
    for (const std::uint64_t tick :
         {std::uint64_t{2}, math::smaller<std::uint64_t>(scenario.ticks() / 2, 250)}) {
      while (scenario.world().tick() < tick) scenario.step().value();
      all.push_back(name + '\n' + scenario.world().save());
    }
  }
  return all;
}

bool use_save(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  const auto found = shipped_worlds().find(bytes.substr(0, end));
  if (found == shipped_worlds().end()) return false;
  World& world = found->second.scenario.world();
  world.rewind(found->second.start);
  if (accepted(world.load(bytes.substr(end + 1)))) {
    run_briefly(found->second.scenario);
    return true;
  }
  insist(world.hash() == found->second.start.hash(), "a refused load changes nothing");
  return false;
}

Inputs species_files() {
  World world;
  auto& creatures = world.add_system<CreatureSystem>();
  Species pig = *creatures.find_species("pig");
  pig.actions = default_actions(pig);
  return {to_json(pig), to_json(*creatures.find_species("sheep")),
          files_in(scenario_folder, "-species.json").front().second};
}

/// The file is loaded under creatures that are already about, and then more are made from it.
bool use_species(std::string_view bytes) {
  World world;
  auto& creatures = world.add_system<CreatureSystem>();
  const auto spawn_and_step = [&](const Vector<Name>& ids) {
    for (std::size_t index = 0; index < ids.size() && index < 12; ++index)
      insist_ok(creatures.spawn(ids[index], {.position = {static_cast<float>(index), 0, 1}}),
                "a species spawns");
    for (int tick = 0; tick < 6; ++tick) insist_ok(world.step(0.2), "creatures step");
  };
  spawn_and_step({"pig", "sheep", "sheep", "dog"});
  const Result<Vector<Name>> ids = creatures.load_species(bytes);
  if (accepted(ids)) spawn_and_step(*ids);
  insist_ok(world.load(world.save()), "a world's own save loads");
  insist_ok(creatures.load_species(creatures.save_species()), "saved species load");
  return static_cast<bool>(ids);
}

Inputs style_files() {
  return {
      R"({"schema": "wits-styles", "version": 1, "all": )" + to_json(MoveStyle{}) + '}',
      R"({"van": {"base": "cart", "speed": 7}, "cart": {"base": "wheeled", "costs": {"Ramp": 2}}, "moth": {"base": "flier"}})"};
}

bool use_styles(std::string_view bytes) {
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(share(*Grid::create(16, 16)));
  if (!accepted(crowd.load_styles(bytes))) return false;
  const Vector<Name> names = crowd.style_names();
  for (std::size_t index = 0; index < names.size() && index < 14; ++index) {
    const Result<EntityId> agent =
        crowd.spawn({static_cast<float>(index + 1), 0, 2}, {.style = names[index]});
    insist_ok(agent, "a style spawns");
    insist_ok(crowd.go_to(*agent, {8, 0, 12}), "an agent takes an order");
  }
  for (int tick = 0; tick < 6; ++tick) insist_ok(world.step(0.1), "agents step");
  insist_ok(world.load(world.save()), "a world's own save loads");
  return true;
}

Inputs rosters() {
  Inputs all;
  for (auto& [name, bytes] : files_in(scenario_folder, ".json")) {
    if (soldiers::Roster::read(bytes)) all.push_back(std::move(bytes));
  }
  all.push_back(R"({"schema": "wits-soldiers", "version": 1, "kinds": {"all": )" + to_json(soldiers::Kind{}) +
                "}}");
  return all;
}

/// Two of each kind fight.
bool use_roster(std::string_view bytes) {
  const Result<soldiers::Roster> roster = soldiers::Roster::read(bytes);
  if (!accepted(roster)) return false;
  World world;
  auto& troops = world.add_system<SoldierSystem>();
  insist_ok(troops.define_roster(*roster), "a roster that was read can be defined");
  for (std::size_t index = 0; index < 2 * roster->kinds.size() && index < 8; ++index) {
    const Result<EntityId> soldier = troops.spawn({.position = Vec3(0, 0, 3 * index),
                                                   .kind = roster->kinds[index / 2].name,
                                                   .rank = index % 2 == 0 ? 3 : 6});
    if (accepted(soldier)) world.find<Relations>()->set_team(*soldier, index % 2 == 0 ? 1 : 2).value();
  }
  for (int tick = 0; tick < 12; ++tick) insist_ok(world.step(0.3), "soldiers step");
  insist_ok(world.load(world.save()), "a world's own save loads");
  return true;
}

Inputs policies() {
  LearnedPolicy policy = LearnedPolicy::create({"fear", "hunger"}, {"flee", "graze"}, 2).value();
  policy.add_example(std::array{1.0, 0.0}, "flee").value();
  policy.train(1).value();
  return {policy.save()};
}

bool use_policy(std::string_view bytes) {
  Result<LearnedPolicy> policy = LearnedPolicy::read(bytes);
  if (!accepted(policy)) return false;
  Vector<double> chances(policy->actions().size());
  policy->predict(Vector<double>(policy->features().size(), 0.5), chances);
  for (const double chance : chances) insist(chance >= 0 && chance <= 1, "a probability is from 0 to 1");
  if (accepted(policy->train(1))) insist_ok(LearnedPolicy::read(policy->save()), "a trained policy loads");
  return true;
}

}  // namespace

std::vector<Reader> world_readers() {
  return {{"scenario", use_scenario, scenarios},   {"save", use_save, saves},
          {"species", use_species, species_files}, {"styles", use_styles, style_files},
          {"soldiers", use_roster, rosters},       {"policy", use_policy, policies}};
}

}  // namespace wits::fuzz
