#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/routines.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr Vec3 forge{12, 0, 8};

RoutineSchedule smith_schedule(const Name& id = "forge-shift") {
  return {.home = RoutineDestination{.map_id = "cottage", .position = {2, 0, 2}, .action = "sleep"},
          .entries = {{.id = id,
                       .start_minute = 480,
                       .end_minute = 1020,
                       .map_id = "town",
                       .position = forge,
                       .action = "work-forge",
                       .payload = Value::object({{"item", "nails"}}),
                       .anchor_id = "anvil"}}};
}

RoutineAgent smith(RoutineTransitionMapper mapper = {}) {
  return *RoutineAgent::create(share(smith_schedule()), std::move(mapper));
}

RoutineObservation at_forge(std::uint32_t day) { return {day, 600, "town", forge}; }

std::string snapshot_of(const std::string& keys) {
  return R"({"schema":"arcade-ai-yuka-routine","version":1,"completedActivities":[)" + keys + "]}";
}

}  // namespace

TEST_CASE("an agent transfers and travels and acts and dwells and goes home") {
  RoutineAgent agent = smith();
  CHECK(agent.decide({1, 480, "cottage", forge})->intent == Intent::transfer_map("town", forge));
  CHECK(agent.decide({1, 480, "town", {12.51F, 0, 8}})->intent == Intent::move_to(forge));
  const RoutineDecision work = *agent.decide({1, 480, "town", {12.5F, 30, 8}});
  CHECK(work.intent == Intent::action("work-forge", Value::object({{"item", "nails"}})));
  CHECK(work.activity_key() == "1:forge-shift");
  REQUIRE_OK(agent.acknowledge(work, true));
  CHECK(agent.decide(at_forge(1))->intent == Intent::wait("routine-dwell"));
  CHECK(agent.decide(at_forge(1))->activity_key().empty());

  const RoutineDecision leave = *agent.decide({1, 1020, "town", forge});
  CHECK(leave.target.is_home);
  CHECK(leave.intent == Intent::transfer_map("cottage", {2, 0, 2}));
  CHECK(agent.decide({1, 1020, "cottage", {2, 0, 2}})->activity_key() == "1:home");
}

TEST_CASE("an activity is proposed until it is accepted and then once a day") {
  RoutineAgent agent = smith();
  const RoutineDecision work = *agent.decide(at_forge(1));
  REQUIRE_OK(agent.acknowledge(work, false));
  REQUIRE_OK(agent.acknowledge(*agent.decide({1, 600, "town"}), true));
  CHECK(agent.decide(at_forge(1))->step == RoutineStep::activity);
  REQUIRE_OK(agent.acknowledge(work, true));
  REQUIRE_OK(agent.acknowledge(work, true));
  CHECK(agent.decide(at_forge(1))->step == RoutineStep::dwell);
  CHECK(agent.decide(at_forge(11))->step == RoutineStep::activity);
  REQUIRE_OK(agent.acknowledge(*agent.decide(at_forge(11)), true));
  CHECK(agent.reset_day(1) == 1);
  CHECK(agent.decide(at_forge(1))->step == RoutineStep::activity);
  CHECK(agent.decide(at_forge(11))->step == RoutineStep::dwell);
}

TEST_CASE("a mapper turns a change of map into an action and nothing else") {
  Intent answer;
  int calls = 0;
  const RoutineAgent agent = smith([&](const RoutineTarget& target, const RoutineObservation& observation) {
    ++calls;
    answer.payload =
        Value::array({target.id, target.map_id, target.anchor_id, *observation.observation_tick});
    return answer;
  });
  const RoutineObservation away{.minute_of_day = 600, .map_id = "cottage", .observation_tick = 42};
  answer = Intent::action("request-transition");
  CHECK(agent.decide(away)->intent.payload.to_json() == R"(["forge-shift","town","anvil",42])");
  CHECK(agent.decide(away)->activity_key().empty());
  CHECK(agent.decide(at_forge(0))->step == RoutineStep::activity);
  CHECK(calls == 2);
  for (const Intent& wrong : {Intent::transfer_map("town", forge), Intent::action(""), Intent::action(" ")}) {
    answer = wrong;
    CHECK(refusal(agent.decide(away)) == "mapper: must return an action intent with a name");
  }
}

TEST_CASE("a snapshot is written sorted and a restored agent repeats no work") {
  RoutineAgent agent = smith();
  for (const std::uint32_t day : {2U, 10U, 1U})
    REQUIRE_OK(agent.acknowledge(*agent.decide(at_forge(day)), true));
  CHECK(to_json(agent.snapshot()) == snapshot_of(R"("10:forge-shift","1:forge-shift","2:forge-shift")"));

  RoutineAgent loaded;
  CHECK(refusal(loaded.decide(at_forge(3))) == "schedule: the agent has none");
  REQUIRE_OK(load_json(loaded, snapshot_of(R"("4:x","3:forge-shift","0:y")")));
  REQUIRE_OK(loaded.set_schedule(agent.schedule()));
  CHECK(loaded.decide(at_forge(3))->step == RoutineStep::dwell);
  REQUIRE_OK(
      agent.restore(*validate_routine_agent_snapshot_json(snapshot_of(R"("4:x","3:forge-shift","0:y")"))));
  CHECK(hash_of(agent) == hash_of(loaded));
  CHECK(agent.decide(at_forge(2))->step == RoutineStep::activity);
}

TEST_CASE("a damaged routine snapshot is refused with its path and changes nothing") {
  RoutineAgent agent = smith();
  REQUIRE_OK(agent.restore({{"1:kept"}}));
  const std::vector<std::pair<std::string, std::string>> cases{
      {snapshot_of(R"("a","b","a")"), "completedActivities: element 2 repeats"},
      {snapshot_of(R"("a","")"), "completedActivities[1]: must not be empty"},
      {snapshot_of("1"), "completedActivities[0]: must be a string"},
      {snapshot_of(R"(],"extra":[)"), "unknown key \"extra\""},
      {R"({"schema":"arcade-ai-yuka-routine","version":1})", "\"completedActivities\" is missing"},
      {R"({"schema":"arcade-ai-yuka-fsm","version":1,"state":"a"})", "schema: expected"},
  };
  for (const auto& [json, error] : cases) {
    CHECK(refusal(validate_routine_agent_snapshot(*parse_json(json))) == Has{error});
    CHECK_FALSE(load_json(agent, json));
  }
  CHECK_FALSE(agent.restore({{"a", "a"}}));
  CHECK(to_json(agent) == snapshot_of(R"("1:kept")"));
}

TEST_CASE("at the limit a repeat is still accepted and a new activity waits for a reset") {
  RoutineAgentSnapshot full{{"1:forge-shift"}};
  for (int index = 1; index < 100000; ++index)
    full.completed_activities.emplace_back("0:" + std::to_string(index));
  RoutineAgent agent = smith();
  const RoutineDecision repeat = *agent.decide(at_forge(1));
  const RoutineDecision next = *agent.decide(at_forge(2));
  REQUIRE_OK(agent.restore(full));
  REQUIRE_OK(agent.acknowledge(repeat, true));
  CHECK(refusal(agent.acknowledge(next, true)) == Has{"the limit is 100000"});
  CHECK(agent.reset_day(0) == 99999);
  REQUIRE_OK(agent.acknowledge(next, true));
  full.completed_activities.emplace_back("one more");
  CHECK(refusal(agent.restore(full)) == Has{"the limit is 100000"});
}

TEST_CASE("every routine snapshot written is accepted back") {
  const std::array<Name, 6> ids{"a", "a:b", "1:a", "\U0001F600", "\uFF5E", "a slot with a name that is long"};
  Random random("routines");
  RoutineAgent agent;
  RoutineAgent copy;
  std::array<std::array<bool, 6>, 12> done{};
  for (int turn = 0; turn < 400; ++turn) {
    const std::uint32_t day = random.below(12);
    const std::uint32_t slot = random.below(6);
    REQUIRE(copy.has_completed(day, ids[slot]) == done[day][slot]);
    if (random.below(8) == 0) {
      agent.reset_day(day);
      done[day] = {};
    } else {
      agent.acknowledge({.target = {.id = ids[slot]}, .step = RoutineStep::activity, .day = day}, true)
          .value();
      done[day][slot] = true;
    }
    REQUIRE_OK(load_json(copy, to_json(agent.snapshot())));
    REQUIRE(hash_of(copy) == hash_of(agent));
  }
}

TEST_CASE("a bad observation is refused by name") {
  const RoutineAgent agent = smith();
  CHECK(refusal(agent.decide({0, 1440, "town"})) == Has{"observation.minute_of_day: must be from 0 to 1439"});
  CHECK(refusal(agent.decide({})) == "observation.map_id: must not be empty");
  CHECK(refusal(agent.decide({0, 0, "town", {math::infinity, 0, 0}})) == Has{"observation.position[0]"});
  CHECK(refusal(agent.decide({.map_id = "town", .active_cue_ids = {"a", "a"}})) == Has{"active_cue_ids"});
  CHECK(refusal(agent.decide({.map_id = "town", .public_state = 3})) ==
        Has{"public_state: must be an object"});
  CHECK(
      refusal(agent.explain({.map_id = "town", .public_state = Value::object({{"bag", Value::array()}})})) ==
      Has{"\"bag\" must not be an array"});
  CHECK(refusal(RoutineAgent::create(nullptr)) == "schedule: must be set");
  CHECK(refusal(RoutineAgent::create(share(RoutineSchedule{}))) == Has{"schedule.home: is needed"});
}

TEST_CASE("deciding allocates nothing") {
  RoutineAgent agent = *RoutineAgent::create(share(smith_schedule("a shift with a name that is long")));
  REQUIRE_OK(agent.acknowledge(*agent.decide(at_forge(1)), true));
  RoutineObservation observation = at_forge(0);
  observation.active_cue_ids = {"a", "b"};
  observation.public_state = Value::object({{"open", true}});
  const auto live_three_days = [&] {
    for (std::uint32_t hour = 0; hour < 72; ++hour) {
      observation.day = hour / 24;
      observation.minute_of_day = hour % 24 * 60;
      agent.decide(observation).value();
    }
  };
  CHECK(count_allocations(live_three_days) == 0);
}

TEST_CASE("an agent that is never reset holds a month of records") {
  RoutineAgent agent = smith();
  REQUIRE_OK(agent.restore({{"the game's own key"}}));
  for (std::uint32_t day = 0; day < 400; ++day) {
    REQUIRE_OK(agent.acknowledge(*agent.decide(at_forge(day)), true));
    REQUIRE(agent.decide(at_forge(day))->step == RoutineStep::dwell);
  }
  CHECK(agent.snapshot().completed_activities.size() == 33);
  CHECK((agent.has_completed(368, "forge-shift") && !agent.has_completed(367, "forge-shift")));
  REQUIRE_OK(agent.acknowledge(*agent.decide(at_forge(1)), true));
  CHECK(to_json(agent) == snapshot_of(R"("1:forge-shift","the game's own key")"));
}
