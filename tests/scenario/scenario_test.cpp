#include <algorithm>
#include <array>
#include <cli/read_file.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/scenario.hpp>
#include <wits/steering.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Scenario open(const std::string& path, ScenarioOptions options = {}) {
  options.file = path;
  options.read_file = [](std::string_view file) { return cli::read_file(file); };
  Result<Scenario> scenario = Scenario::read(read_file(path), options);
  REQUIRE_OK(scenario);
  return std::move(*scenario);
}

std::string guards_file() { return source_folder() + "/examples/scenarios/guards.json"; }

Result<Scenario> from_members(const std::string& members) {
  return Scenario::read(
      "{\"schema\": \"wits-scenario\", \"version\": 1, \"dt\": 0.1, \"ticks\": 50,\n" + members + '}',
      {.file = "s.json"});
}

void advance(Scenario& scenario, std::uint64_t ticks) {
  for (std::uint64_t tick = 0; tick < ticks; ++tick) scenario.step().value();
}

/// A steering case is a scenario once its vehicles have ids and paths.
Scenario scenario_of_case(const Value& item) {
  Value agents = Value::array();
  for (Value vehicle : item["vehicles"].elements()) {
    agents.push_back(vehicle.set("id", agents.elements().size()).set("path", item["path"]));
  }
  const Value file =
      Value::object({{"schema", Scenario::schema}, {"version", 1}, {"dt", item["dt"]}, {"agents", agents}});
  Result<Scenario> scenario = Scenario::read(file.to_json());
  REQUIRE_OK(scenario);
  return std::move(*scenario);
}

void check_steering_case(const Value& item, float tolerance) {
  Scenario scenario = scenario_of_case(item);
  const EntityManager& entities = scenario.world().entities();
  const auto& steering = *scenario.world().find<SteeringSystem>();
  const auto id_of = [&](const Value& index) {
    return entities.id_at(static_cast<std::uint32_t>(index.as_number()));
  };
  for (int step = 1; step <= item["steps"].as_number(); ++step) {
    std::vector<const Value*> rows;
    for (const Value& row : item["expected"].elements()) {
      if (row["step"] == Value(step)) rows.push_back(&row);
      if (row["step"] != Value(step) || !row["neighbors"].is_array()) continue;
      Vector<EntityId> found;
      entities.find_neighbors(id_of(row["vehicle"]), found);
      Vector<EntityId> wanted;
      for (const Value& index : row["neighbors"].elements()) wanted.push_back(id_of(index));
      CHECK(found == wanted);
    }
    advance(scenario, 1);
    for (const Value* row : rows) {
      const EntityId id = id_of((*row)["vehicle"]);
      const auto wanted = [&](std::string_view key) {
        return Near{*from_value<Vec3>((*row)[key]), tolerance};
      };
      CHECK(steering.force(id) == wanted("force"));
      CHECK(entities[id].velocity == wanted("velocity"));
      CHECK(entities[id].position == wanted("position"));
      CHECK(entities[id].heading == wanted("heading"));
      if ((*row)["path_index"].is_number())
        CHECK(steering.path(id)->index == (*row)["path_index"].as_number());
    }
  }
}

/// Returns the tick on which a guard first chased, or 0.
std::uint64_t watch_guards(Scenario& scenario, std::uint64_t ticks) {
  const Grid& map = *scenario.level().grid;
  std::uint64_t first_chase = 0;
  for (std::uint64_t tick = 1; tick <= ticks; ++tick) {
    advance(scenario, 1);
    for (const EntityId agent : scenario.agents()) {
      const Vehicle& body = scenario.world().entities()[agent];
      if (body.name.view().starts_with("bird")) continue;
      if (body.position.y != 0 || !map.is_walkable(map.cell_at(body.position)))
        FAIL(body.name.str() << " left the floor");
      if (first_chase == 0 && scenario.state(agent) == "chase") first_chase = tick;
    }
  }
  return first_chase;
}

}  // namespace

TEST_CASE("steering matches the numbers recorded from Yuka", "[cases]") {
  for (const std::string& file : case_files("", "steering-cases.json")) {
    const Value cases = *parse_json(read_file(file));
    REQUIRE_FALSE(cases["cases"].elements().empty());
    for (const Value& item : cases["cases"].elements()) {
      INFO(item["name"].to_json());
      const double tolerance = cases["absolute_tolerance"][item["kind"].as_string().view()].as_number();
      if (item["obstacles"].is_null()) check_steering_case(item, static_cast<float>(tolerance));
    }
  }
}

TEST_CASE("guards give chase on any map and keep out of its walls", "[cases]") {
  for (const std::string& map : case_files("movingai", ".map")) {
    INFO(map);
    Scenario scenario = open(guards_file(), {.map_file = map});
    CHECK(watch_guards(scenario, 600) > 0);
  }
}

TEST_CASE("guards give chase on any seed") {
  Scenario scenario = open(guards_file(), {.seed = GENERATE(range(1, 9))});
  CHECK(watch_guards(scenario, 600) > 0);
}

TEST_CASE("every shipped scenario meets its expectations and resumes from a save or a checkpoint") {
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() + "/examples/scenarios")) {
    // Maps, species and the like lie beside them.
    if (entry.path().extension() != ".json" ||
        read_file(entry.path().string()).find(Scenario::schema) == std::string::npos)
      continue;
    // A baked level needs the tool's adapters, so the tool's tests run that.
    if (read_file(entry.path().string()).find(".obj\"") != std::string::npos) continue;
    INFO(entry.path().string());
    Scenario whole = open(entry.path().string());
    Random random(whole.ticks());
    Checkpoint checkpoint;
    while (whole.world().tick() < whole.ticks()) {
      Scenario resumed = open(entry.path().string(), {.max_vector_lanes = 4});
      const Result<LoadReport> report = resumed.world().load(whole.world().save());
      REQUIRE_OK(report);
      CHECK(report->changed.empty());
      const std::uint64_t ticks =
          std::min<std::uint64_t>(whole.ticks() - whole.world().tick(),
                                  1 + random.below(static_cast<std::uint32_t>(whole.ticks() / 4)));
      whole.world().checkpoint(checkpoint);
      advance(whole, 20);
      whole.world().rewind(checkpoint);
      advance(whole, ticks);
      advance(resumed, ticks);
      REQUIRE(resumed.world().hash() == whole.world().hash());
    }
    REQUIRE_FALSE(whole.expectations().empty());
    for (const ExpectationResult& result : whole.expectations())
      CHECK(to_json(result.status) + result.description == Has{"\"met\""});
  }
}

TEST_CASE("a steady step of the guards allocates nothing") {
  Scenario scenario = open(guards_file());
  advance(scenario, 1500);
  CHECK(count_allocations([&] { advance(scenario, 600); }) == 0);
}

TEST_CASE("a damaged save is refused whole or loads into a world that steps") {
  Scenario scenario = open(guards_file());
  advance(scenario, 200);
  for (const EntityId agent : scenario.agents()) {
    if (agent.index > 8) scenario.world().entities().remove(agent);
  }
  const std::string save = scenario.world().save();
  Random random(4);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    std::string damaged = save;
    const std::size_t digit =
        damaged.find_first_of("0123456789", random.below(static_cast<std::uint32_t>(save.size() - 40)));
    damaged.replace(digit, 1, std::array{"9", "-1", "0", "77777", "1e30"}[random.below(5)]);
    const std::uint64_t before = scenario.world().hash();
    if (scenario.world().load(damaged)) {
      advance(scenario, 5);
      REQUIRE_OK(validate(scenario.world()));
    } else {
      ++refused;
      REQUIRE(scenario.world().hash() == before);
    }
  }
  CHECK(refused > 10);
}

TEST_CASE("a script runs by tick and expectations are judged when their time is up") {
  Result<Scenario> scenario = from_members(R"(
    "map": {"rows": ["......", ".####.", "......"]},
    "agents": [{"id": "ann", "kind": "scripted", "position": [0.5, 0, 0.5], "steps": [{"do": "go_to", "target": [3.5, 0, 2.5]}]},
               {"id": "bob", "kind": "guard", "position": [5.5, 0, 0.5]}, {"id": "fly", "count": 3, "scatter": {"height": 2}}],
    "script": [{"tick": 20, "do": "remove", "agent": "fly-2"}, {"tick": 10, "do": "state", "agent": "bob", "state": "dead"},
               {"tick": 5, "do": "teleport", "agent": "fly-1", "position": [9, 9, 9]}],
    "expect": [{"agent": "ann", "state": "done", "near": [3.5, 0, 2.5]}, {"event": "state_changed", "detail": "dead", "at_most": 1},
               {"agent": "fly", "near": [9, 9, 9], "at_least": 46}, {"event": "attack"}, {"state": "dead", "at_most": 0}])");
  REQUIRE_OK(scenario);
  const auto statuses = [&] {
    std::string letters;
    for (const ExpectationResult& result : scenario->expectations()) letters += to_json(result.status)[1];
    return letters;
  };
  advance(*scenario, 10);
  CHECK(statuses() == "uuuuf");
  advance(*scenario, 40);
  CHECK(statuses() == "mmmff");
  CHECK(scenario->agents().size() == 4);
}

TEST_CASE("a broken scenario is refused with its place and cause") {
  const auto broken = GENERATE(table<std::string, std::string>({
      {R"("agnets": [])", R"(s.json:2:11: unknown key "agnets"; did you mean "agents"?)"},
      {R"("agents": [{"id": "a", "max_sped": 1}])",
       R"(agents[0]: unknown key "max_sped"; did you mean "max_speed"?)"},
      {R"("agents": [{"id": "a", "mass": 0}])", "s.json:2:32: agents[0].mass: must be from"},
      {R"("agents": [{"id": "a"}, {"id": "a"}])", R"(agents[1].id: another agent has the id "a")"},
      {R"("agents": [{"kind": "guard"}])", R"(agents[0]: the key "id" is missing)"},
      {R"("agents": [7])", "agents[0]: must be an object"},
      {R"("agents": [{"id": "a", "kind": "gaurd"}])", R"(did you mean "guard"?)"},
      {R"("agents": [{"id": "a", "count": 1e12}])", "at most 1000000 agents"},
      {R"("agents": [{"id": "a", "count": -1}])", "agents[0].count: must be from 0"},
      {R"("agents": [{"id": "a", "behaviors": [{"type": "seke"}]}])",
       R"(unknown behavior "seke"; did you mean "seek"?)"},
      {R"("agents": [{"id": "a", "behaviors": [{"type": "seek"}]}])", R"(the key "target" is missing)"},
      {R"("agents": [{"id": "ann", "behaviors": [{"type": "evade", "other": "an"}]}])",
       R"(other: unknown agent "an")"},
      {R"("agents": [{"id": "a", "scatter": {"around": "b"}}, {"id": "b"}])", "listed earlier"},
      {R"("agents": [{"id": "a", "kind": "scripted", "steps": [{"do": "wait", "next": "x"}]}])",
       R"(unknown state "x")"},
      {R"("agents": [{"id": "a", "kind": "guard"}], "script": [{"tick": 1, "do": "state", "agent": "a", "state": "ded"}])",
       R"(did you mean "dead"?)"},
      {R"("map": {"rows": ["##"]}, "agents": [{"id": "a", "scatter": {}}])", "the map has no walkable cell"},
      {R"("map": {"rows": ["..", "."]})", "map.rows"},
      {R"("expect": [{"event": "x", "by_tick": 3, "from_tick": 4}])", "expect[0].from_tick"},
  }));
  CHECK(refusal(from_members(std::get<0>(broken))) == Has{std::get<1>(broken)});
}

TEST_CASE("a guard far from every viewer looks and decides late") {
  const auto ticks_until_chase = [](const std::string& detail) {
    Result<Scenario> scenario =
        Scenario::read(R"({"schema": "wits-scenario", "version": 1, "dt": 0.1, "agents": [
      {"id": "guard", "kind": "guard", "speed": 0, "senses": {}, "target": "thief"}, {"id": "camera", "position": [90, 0, 0]},
      {"id": "thief", "position": [0, 0, 8]}], "detail": )" +
                       detail + '}');
    REQUIRE_OK(scenario);
    while (scenario->state(scenario->agents()[0]) != Name("chase") && scenario->world().tick() < 200)
      scenario->step().value();
    return scenario->world().tick();
  };
  const std::string slow = R"({"viewers": ["camera"], "levels": [{"beyond": 50, "rate": 0.2}])";
  CHECK(ticks_until_chase(R"({"viewers": ["thief"]})") <= 3);
  CHECK(ticks_until_chase(slow + R"(, "exempt": ["guard"]})") <= 3);
  const std::uint64_t slowed = ticks_until_chase(slow + '}');
  CHECK((slowed > 10 && slowed <= 100));
}

TEST_CASE("a scripted step can be a behaviour tree") {
  const auto with_task = [](const std::string& name) {
    return from_members(R"("agents": [{"id": "a", "kind": "scripted", "steps": [{"do": "tree", "root":
        {"type": "selector", "children": [{"type": "compare", "key": "tired"}, {"type": "subtree", "name": "walk"}]},
        "subtrees": {"walk": {"type": "task", "name": ")" +
                        name + R"(", "parameters": {"target": [4, 0, 0]}}}}]}])");
  };
  Result<Scenario> scenario = with_task("go_to");
  REQUIRE_OK(scenario);
  advance(*scenario, 5);
  REQUIRE_OK(scenario->world().load(scenario->world().save()));
  advance(*scenario, 45);
  const EntityId agent = scenario->agents().front();
  CHECK(scenario->state(agent) == "done");
  CHECK(scenario->world().entities()[agent].position.x > 3);

  const Result<Scenario> misspelt = with_task("go_too");
  REQUIRE(!misspelt);
  CHECK(misspelt.error().message == Has{"s.json:4:55: agents[0].steps[0].subtrees.walk.name"});
  CHECK(misspelt.error().message == Has{"\"go_to\""});
}

TEST_CASE("links zones styles and orders are read and their mistakes named") {
  const std::string level = R"("map": {"rows": ["...#...", "...#..."]},
    "agents": [{"id": "a", "kind": "nav", "position": [0.5, 0, 1]}], )";
  const std::string link = R"({"id": "gate", "kind": "door", "from": [2.5, 0, 1], "to": [4.5, 0, 1]})";
  Result<Scenario> scenario =
      from_members(level + R"("links": [)" + link + R"(], "styles": {"quick": {"speed": 5}},
    "script": [{"tick": 1, "do": "style", "agent": "a", "style": "quick"},
               {"tick": 1, "do": "link", "link": "gate", "door": "closed"},
               {"tick": 2, "do": "send", "agent": "a", "target": [6.5, 0, 1]},
               {"tick": 20, "do": "link", "link": "gate", "door": "open"},
               {"tick": 45, "do": "zone", "id": "mud", "label": "Mud", "radius": 1},
               {"tick": 45, "do": "pause", "agent": "a"}])");
  REQUIRE_OK(scenario);
  const EntityId agent = scenario->world().entities().id_at(0);
  for (const auto& [ticks, activity] : {std::pair{19U, "moving"}, {24U, "arrived"}, {5U, "paused"}}) {
    advance(*scenario, ticks);
    CHECK(scenario->world().activity(agent) == activity);
  }

  const auto refusal_of = [&](const std::string& members) { return refusal(from_members(level + members)); };
  CHECK(refusal_of(R"("links": [)" + link + ',' + link + ']') == Has{"element 1 repeats an earlier id"});
  CHECK(refusal_of(R"("links": [{"id": "far", "from": [1, 0, 1], "to": [40, 0, 1]}])") ==
        Has{"no walkable ground"});
  CHECK(refusal_of(R"("script": [{"tick": 1, "do": "link", "link": "gate"}])") == Has{"unknown link"});
  CHECK(refusal_of(R"("script": [{"tick": 1, "do": "style", "agent": "a", "style": "hevy"}])") ==
        Has{"did you mean \"heavy\"?"});
}
