#include <algorithm>
#include <cli/read_file.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/scenario.hpp>

#include "duels.hpp"
#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string path_of(const std::string& name) { return source_folder() + "/examples/scenarios/" + name; }
Value shipped(const std::string& name) {
  return parse_json(read_file(path_of(name)), {.authored = true}).value();
}

Result<Scenario> load(const Value& file, std::optional<std::uint64_t> seed = {}) {
  const std::string path = path_of("edited.json");
  return Scenario::read(file.to_json(),
                        {.file = path,
                         .read_file = [](std::string_view name) { return cli::read_file(std::string(name)); },
                         .seed = seed});
}

void run_to_end(Scenario& scenario, const std::function<void()>& after_step = [] {}) {
  while (scenario.world().tick() < scenario.ticks()) {
    scenario.step().value();
    after_step();
  }
}

/// Counts each soldier's changes of state since it last attacked, was hurt or moved a metre.
class Watchdog {
 public:
  std::string fault;
  std::uint64_t last_attack = 0;

  void look(World& world) {
    for (const Event& event : world.events()) {
      if (!event.agent) continue;
      Progress& progress = progress_[event.agent];
      const Vec3 here = std::as_const(world).entities()[event.agent].position;
      const bool has_fought = event.name == "shot" || event.name == "melee_hit" || event.name == "hurt";
      if (has_fought) last_attack = world.tick();
      if (has_fought || distance(here, progress.place) > 1) progress = {here};
      if (event.name != "state_changed") continue;
      progress.states += ' ' + event.detail.str();
      if (++progress.changes > 10) note(world, event.agent, "cycles:" + progress.states);
    }
    std::map<PlaceId, std::uint32_t> users;
    const SoldierSystem& troops = *world.find<SoldierSystem>();
    const PlaceSystem& places = *world.find<PlaceSystem>();
    std::as_const(world).entities().for_each([&](EntityId entity, const Vehicle&) {
      const soldiers::Soldier& soldier = *troops.find(entity);
      const PlaceId held = places.held_by(entity);
      if (held && (held != soldier.cover || ++users[held] > places.find(held)->capacity))
        note(world, entity, "holds a lock too many");
      if (soldier.in_cover && !held) note(world, entity, "is in cover that it does not hold");
    });
  }

 private:
  struct Progress {
    Vec3 place{};
    int changes = 0;
    std::string states{};
  };

  void note(const World& world, EntityId entity, const std::string& what) {
    if (fault.empty())
      fault = detail::concat(world.entities()[entity].name, " at tick ", world.tick(), ' ', what);
  }

  std::map<EntityId, Progress> progress_;
};

void check_battles(std::uint64_t first_seed, std::uint64_t last_seed) {
  const Value file = shipped("squad.json");
  for (std::uint64_t seed = first_seed; seed <= last_seed; ++seed) {
    INFO("seed " << seed);
    Scenario scenario = load(file, seed).value();
    Watchdog watchdog;
    run_to_end(scenario, [&] { watchdog.look(scenario.world()); });
    INFO(watchdog.fault);
    CHECK(watchdog.fault.empty());
    CHECK(watchdog.last_attack + 200 < scenario.ticks());
    CHECK(survivors(scenario).size() <= 1);
  }
}

int count_wins(const Duel& duel, std::uint64_t first_seed, std::uint64_t count) {
  int wins = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    Scenario scenario = duel.set_up(path_of("squad.json"), seed);
    if (duel.is_won(scenario)) ++wins;
  }
  return wins;
}

void meddle_and_step(World& world, const Vector<EntityId>& agents, Random& random) {
  SoldierSystem& troops = *world.find<SoldierSystem>();
  const auto anyone = [&] { return agents[random.below(static_cast<std::uint32_t>(agents.size()))]; };
  const EntityId agent = anyone();
  const EntityId other = anyone();
  const std::uint32_t deed = random.below(400);
  if (const StateMachine* machine = troops.machine(agent); machine != nullptr && deed < 120) {
    const auto states = machine->chart().states();
    const Name& state = states[random.below(static_cast<std::uint32_t>(states.size()))].name;
    if (state != "dead") (void)troops.set_state(agent, state);
  }
  if (deed >= 120 && deed < 160)
    (void)world.find<OrderSystem>()->give(agent,
                                          {static_cast<OrderKind>(random.below(6)), other, {28, 0, 23}});
  if (deed >= 160 && deed < 170) (void)troops.report_hit(agent, other, random.next());
  if (deed == 170) world.entities().remove(agent);
  if (deed == 171) (void)troops.remove(agent);
  if (deed == 172 && world.entities().contains(agent)) world.entities()[agent].active = false;
  world.step(deed == 173 ? 0 : deed == 174 ? 30 : 0.05).value();
}

}  // namespace

TEST_CASE("both scenarios meet their expectations, and resume from a save bit for bit") {
  const std::string name = GENERATE("squad.json", "stealth.json");
  INFO(name);
  const Value file = shipped(name);
  Scenario whole = load(file).value();
  std::vector<std::string> saves;
  std::vector<std::uint64_t> hashes{0};
  std::size_t saves_with_locks = 0;
  run_to_end(whole, [&] {
    hashes.push_back(whole.world().hash());
    if (whole.world().tick() % 97 != 0 || whole.world().tick() > 1400) return;
    saves.push_back(whole.world().save());
    const auto has_lock = [&](EntityId agent) {
      return bool(whole.world().find<PlaceSystem>()->held_by(agent));
    };
    if (std::ranges::any_of(whole.agents(), has_lock)) ++saves_with_locks;
  });
  REQUIRE(whole.expectations().size() > 5);
  for (const ExpectationResult& result : whole.expectations()) {
    INFO(result.description << ": " << result.count);
    CHECK(result.status == ExpectationStatus::met);
  }
  CHECK((saves_with_locks > 0) == (name == "squad.json"));
  for (const std::string& save : saves) {
    Scenario resumed = load(file).value();
    REQUIRE_OK(resumed.world().load(save));
    const std::uint64_t end = &save == &saves[2] ? whole.ticks() : resumed.world().tick() + 120;
    while (resumed.world().tick() < end) resumed.step().value();
    INFO("tick " << end);
    CHECK(resumed.world().hash() == hashes[end]);
  }
}

TEST_CASE("a battle rewinds, and once warm allocates nothing") {
  // Nobody dies, because a rewind gives the risen new rows, which must grow again.
  Value file = shipped("squad.json");
  Value agents = Value::array();
  for (Value agent : file["agents"].elements()) agents.push_back(agent.set("hit_points", 1e6));
  Scenario scenario = load(file.set("agents", agents)).value();
  World& world = scenario.world();
  const auto fight = [&] {
    for (int tick = 0; tick < 800; ++tick) scenario.step().value();
  };
  // By then the pack is up, and everyone has asked for a first path.
  while (world.tick() < 560) scenario.step().value();
  Checkpoint start;
  world.checkpoint(start);
  fight();
  const std::uint64_t end = world.hash();
  world.rewind(start);
  fight();
  CHECK(world.hash() == end);
  world.rewind(start);
  CHECK(count_allocations(fight) == 0);
}

TEST_CASE("in the depot walls muffle, and the guards search apart") {
  Scenario scenario = load(shipped("stealth.json")).value();
  std::map<EntityId, Vec3> first_places;
  double suspicion = 0;
  const EntityId gate = scenario.world().entities().find_by_name("gate");
  run_to_end(scenario, [&] {
    if (scenario.world().tick() < 150)
      suspicion = scenario.world().find<SoldierSystem>()->find(gate)->suspicion.level();
    for (const Event& event : scenario.world().events()) {
      if (event.name == "searching") first_places.emplace(event.agent, event.position);
    }
  });
  CHECK(suspicion > 0.2);
  REQUIRE(first_places.size() == 3);
  for (const auto& [guard, place] : first_places) {
    CHECK((scenario.state(guard) == "idle" || scenario.state(guard) == "patrol"));
    for (const auto& [other, other_place] : first_places)
      CHECK((guard == other || distance(place, other_place) > 4));
  }

  std::string thin_walls = shipped("stealth.json").to_json();
  const std::string key = "\"sound_through_walls\":0.2";
  thin_walls.replace(thin_walls.find(key), key.size(), "\"sound_through_walls\":1");
  Scenario overheard = load(parse_json(thin_walls).value()).value();
  while (overheard.world().tick() < 200) overheard.step().value();
  CHECK(overheard.expectations().at(1).status == ExpectationStatus::failed);
}

TEST_CASE("a scenario's soldiers are checked, and its script reaches them") {
  const auto scenario_of = [](const std::string& keys, const std::string& script = "") {
    return load(
        parse_json(R"({"schema": "wits-scenario", "version": 1, "dt": 0.05, "ticks": 200, "agents": [)"
                   R"({"id": "stone"}, {"id": "a", "kind": "soldier")" +
                   keys + "}], \"script\": [" + script + "]}")
            .value());
  };
  CHECK(refusal(scenario_of(R"(, "type": "mutnat")")) == Has{"did you mean \"mutant\""});
  CHECK(refusal(scenario_of(R"(, "file": "absent.json")")) == Has{"absent.json"});
  CHECK(refusal(scenario_of(R"(, "figures": {"body": {"sped": 1}})")) == Has{"did you mean \"speed\""});
  CHECK(refusal(scenario_of(R"(, "squad_options": {})")) == Has{"needs a \"squad\""});
  CHECK(refusal(scenario_of("", R"({"tick": 1, "do": "hurt", "agent": "stone"})")) ==
        Has{"has no hit points"});
  CHECK(refusal(scenario_of("", R"({"tick": 1, "do": "squad", "squad": "x"})")) == Has{"unknown squad"});

  Scenario scenario = scenario_of(R"(, "squad": "s")", R"(
    {"tick": 1, "do": "squad", "squad": "s", "goal": [6, 0, 0]},
    {"tick": 50, "do": "state", "agent": "a", "state": "sleep"},
    {"tick": 199, "do": "hurt", "agent": "a", "damage": 30})")
                          .value();
  const EntityId soldier = scenario.world().entities().find_by_name("a");
  run_to_end(scenario, [&] {
    const Vec3 here = scenario.world().entities()[soldier].position;
    if (scenario.world().tick() == 49) CHECK(here == Near{{6, 0, 0}, 1.1F});
    if (scenario.world().tick() == 50) CHECK(scenario.state(soldier) == "sleep");
  });
  CHECK(scenario.world().find<SoldierSystem>()->actor(soldier)->health == Approx(0.7));
}

TEST_CASE("whatever the game does in a battle, the world steps and its save loads") {
  const Value file = shipped("squad.json");
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Scenario scenario = load(file, seed).value();
    World& world = scenario.world();
    Random random = Random::mixed(seed, 0);
    const Vector<EntityId> agents = scenario.agents();
    for (int tick = 0; tick < 600; ++tick) {
      meddle_and_step(world, agents, random);
      if (tick % 50 != 0) continue;
      const std::uint64_t before = world.hash();
      REQUIRE_OK(world.load(world.save()));
      CHECK(world.hash() == before);
    }
  }
}

TEST_CASE("in squad.json no cover is over capacity, nobody cycles, and the fight ends") {
  check_battles(1, 4);
}

TEST_CASE("the same holds up to seed 100", "[slow]") { check_battles(5, 100); }

TEST_CASE("a squad with cover and commands beats an equal one without in 70 of 100 seeds", "[slow]") {
  const Name type = GENERATE("human", "rifleman");
  const Name trained = GENERATE("red", "blue");
  INFO(type.view() << ", " << trained.view());
  CHECK(count_wins({type, trained}, 1001, 100) >= 70);
}

TEST_CASE("default humans do so among other walls and crates too", "[slow]") {
  const double share_of_crates = GENERATE(0.0, 0.5, 1.0);
  INFO("crates: " << share_of_crates);
  int wins = 0;
  for (std::uint64_t field = 101; field <= 110; ++field) {
    const Shared<NavMap> map = strewn_field(field, share_of_crates);
    for (const char* trained : {"red", "blue"}) wins += count_wins({"human", trained, map}, 10 * field, 5);
  }
  CHECK(wins >= 70);
}
