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

RoutineSchedule state_aware(Vector<RoutineSlot> slots) {
  for (RoutineSlot& slot : slots) slot.map_id = "town";
  return {.entries = std::move(slots), .slot_selection = SlotSelection::state_aware};
}

/// The slot's id, or the refusal.
std::string chosen(const RoutineSchedule& schedule, const RoutineObservation& observation) {
  const Result<RoutineTarget> target = resolve_routine_target(schedule, observation);
  return target ? target->id.str() : target.error().message;
}

RoutineObservation busy_noon() {
  return {.day = 2,
          .minute_of_day = 720,
          .map_id = "town",
          .phase_id = "work",
          .active_cue_ids = {"bell", "gate"},
          .public_state = Value::object({{"open", true}, {"coins", 1}, {"owner", nullptr}})};
}

RoutinePrecondition has_key(const Name& key) { return {key, RoutineOperator::exists}; }

RoutineSlot random_slot(Random& random, const Name& id) {
  RoutineSlot slot{.id = id, .fallback = random.below(5) == 0};
  for (const char* phase : {"work", "rest", "play"}) {
    if (random.below(2) == 0) slot.when.phase_ids.emplace_back(phase);
  }
  if (random.below(3) == 0) slot.when.required_cue_ids = {"bell"};
  if (random.below(2) == 0) slot.when.public_preconditions = {has_key("open")};
  if (random.below(2) == 0) slot.start_minute = random.below(800);
  return slot;
}

}  // namespace

TEST_CASE("clock windows wrap midnight and the first match wins and home is the rest") {
  RoutineSchedule schedule{
      .home = RoutineDestination{"cottage"},
      .entries = {{"lunch", 720, 780, "inn"}, {"work", 480, 1020, "town"}, {"watch", 1380, 60, "wall"}}};
  const std::vector<std::pair<std::uint32_t, std::string>> day{
      {0, "watch"},   {59, "watch"}, {60, "home"},   {479, "home"},   {480, "work"},
      {720, "lunch"}, {780, "work"}, {1020, "home"}, {1380, "watch"}, {1439, "watch"}};
  for (const auto& [minute, id] : day) CHECK(chosen(schedule, {0, minute, "town"}) == id);
  schedule.entries.push_back({"all-day", 300, 300, "town"});
  for (const std::uint32_t minute : {299U, 300U, 1100U})
    CHECK(chosen(schedule, {0, minute, "town"}) == "all-day");
}

TEST_CASE("a state aware window may be open at either end and home is ignored") {
  RoutineSchedule schedule =
      state_aware({{.id = "early", .end_minute = 300}, {.id = "late", .start_minute = 900}});
  schedule.home = RoutineDestination{"cottage"};
  CHECK(chosen(schedule, {0, 299, "town"}) == "early");
  CHECK(chosen(schedule, {0, 900, "town"}) == "late");
  CHECK(chosen(schedule, {3, 300, "town"}) == "entries: no slot matches day 3, minute 300");
  CHECK(resolve_routine_target(schedule, {3, 300, "town"}).error().code == ErrorCode::not_found);
}

TEST_CASE("preconditions compare scalars strictly and all but missing need the key") {
  using enum RoutineOperator;
  const std::vector<std::pair<RoutinePrecondition, bool>> cases{
      {{"open", equals, true}, true},
      {{"open", equals, 1}, false},
      {{"coins", equals, 1.0}, true},
      {{"coins", equals, "1"}, false},
      {{"owner", equals, nullptr}, true},
      {{"none", equals, nullptr}, false},
      {{"coins", not_equals, 2}, true},
      {{"coins", not_equals, 1}, false},
      {{"none", not_equals, 2}, false},
      {{"coins", one_of, {}, {2, 1}}, true},
      {{"coins", one_of, {}, {2, 3}}, false},
      {{"coins", not_one_of, {}, {2, 3}}, true},
      {{"coins", not_one_of, {}, {2, 1}}, false},
      {{"none", not_one_of, {}, {2, 3}}, false},
      {{"owner", exists}, true},
      {{"none", exists}, false},
      {{"owner", missing}, false},
      {{"none", missing}, true},
  };
  for (const auto& [precondition, holds] : cases) {
    INFO(to_json(precondition));
    const RoutineSchedule schedule =
        state_aware({{.id = "yes", .when = {.public_preconditions = {precondition}}}, {.id = "no"}});
    CHECK(chosen(schedule, busy_noon()) == (holds ? "yes" : "no"));
  }
}

TEST_CASE("specificity ranks primaries and then state and phases and preconditions and time") {
  Vector<RoutineSlot> strongest_first{
      {.id = "three",
       .when = {.phase_ids = {"work", "rest"}, .required_cue_ids = {"bell"}, .forbidden_cue_ids = {"fire"}}},
      {.id = "two", .when = {.required_cue_ids = {"bell", "gate"}}},
      {.id = "cue", .when = {.required_cue_ids = {"bell"}, .public_preconditions = {has_key("open")}}},
      {.id = "narrow", .when = {.phase_id = "work"}},
      {.id = "broad", .when = {.phase_ids = {"work", "rest"}, .public_preconditions = {has_key("open")}}},
      {.id = "facts", .when = {.public_preconditions = {has_key("open"), has_key("coins")}}},
      {.id = "fact", .when = {.public_preconditions = {has_key("open")}}},
      {.id = "day-and-window", .start_minute = 1, .end_minute = 900, .when = {.days = {2, 5}}},
      {.id = "window", .start_minute = 1, .end_minute = 900},
      {.id = "bound", .start_minute = 1},
      {.id = "all-day", .start_minute = 5, .end_minute = 5},
      {.id = "good-fallback",
       .when = {.phase_id = "work", .required_cue_ids = {"bell", "gate"}},
       .fallback = true},
      {.id = "fallback", .fallback = true},
  };
  for (; !strongest_first.empty(); strongest_first.erase(strongest_first.begin())) {
    const Vector<RoutineSlot> reversed(strongest_first.rbegin(), strongest_first.rend());
    CHECK(chosen(state_aware(reversed), busy_noon()) == strongest_first.front().id.str());
  }
}

TEST_CASE("equally specific slots conflict before the mapper runs and each slot is explained") {
  int mapped = 0;
  const RoutineSchedule schedule =
      state_aware({{.id = "z", .when = {.phase_id = "work"}},
                   {.id = "a", .when = {.required_cue_ids = {"bell"}}},
                   {.id = "weak"},
                   {.id = "night", .end_minute = 300},
                   {.id = "rest", .when = {.phase_id = "rest"}},
                   {.id = "sunday", .when = {.days = {7}}},
                   {.id = "alarm", .when = {.required_cue_ids = {"bell", "fire"}}},
                   {.id = "quiet", .when = {.forbidden_cue_ids = {"gate"}}},
                   {.id = "rich", .when = {.public_preconditions = {has_key("gold")}}}});
  const RoutineAgent agent = *RoutineAgent::create(share(schedule), [&](const auto&, const auto&) {
    ++mapped;
    return Intent::action("go");
  });
  RoutineObservation observation = busy_noon();
  observation.map_id = "elsewhere";
  CHECK(agent.decide(observation).error().code == ErrorCode::conflict);
  const RoutineReport report = *agent.explain(observation);
  CHECK(report.refusal == "entries: equally specific slots match: \"a\", \"z\"");
  CHECK_FALSE(report.decision);
  CHECK(mapped == 0);
  std::string verdicts;
  for (const SlotReport& slot : report.slots)
    verdicts += to_value(slot.verdict).as_string().str() + ":" + slot.detail.str() + " ";
  CHECK(verdicts ==
        "conflict: conflict: outranked: clock: phase: day: missing-cue:fire forbidden-cue:gate "
        "precondition:gold ");

  observation.phase_id = {};
  const Value settled = to_value(*agent.explain(observation));
  CHECK(settled["slots"][1]["verdict"] == "selected");
  CHECK(settled["decision"]["step"] == "transfer");
}

TEST_CASE("state aware selection ignores the order of the slots and the winner beats each rival alone") {
  Random random("slots");
  int winners = 0;
  int differences = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Vector<RoutineSlot> slots;
    for (const char* id : {"a", "b", "c", "d", "e", "f"}) slots.push_back(random_slot(random, id));
    const std::string first = chosen(state_aware(slots), busy_noon());
    for (int swap = 0; swap < 8; ++swap) {
      std::swap(slots[0], slots[1 + random.below(5)]);
      differences += chosen(state_aware(slots), busy_noon()) != first ? 1 : 0;
    }
    for (const RoutineSlot& winner : slots) {
      if (winner.id != first) continue;
      ++winners;
      for (const RoutineSlot& rival : slots) {
        differences +=
            rival.id != first && chosen(state_aware({rival, winner}), busy_noon()) != first ? 1 : 0;
      }
    }
  }
  CHECK(differences == 0);
  CHECK(winners > 300);
  CHECK(winners < 500);
}

TEST_CASE("a schedule is read from a file in the spelling of either library") {
  const Result<RoutineSchedule> schedule = RoutineSchedule::read(R"({
    "slotSelection": "state-aware", "arrival_radius": 2,
    "entries": [
      { "id": "keep-work", "mapId": "keep", "anchorId": "desk", "position": {"x": 4, "y": 0, "z": 6},
        "action": "write", // all day
        "when": { "phaseIds": ["work", "rest"], "days": [2, 5.0], "requiredCueIds": ["gate"],
                  "forbiddenCueIds": ["blocked"],
                  "publicPreconditions": [{"key": "open", "operator": "equals", "value": true},
                                          {"key": "coins", "operator": "not_one_of", "values": [0, null]}] } },
      { "id": "staging", "fallback": true, "start_minute": 480, "end_minute": 1020, "map_id": "town",
        "position": [10, 0, 8], },
    ]})");
  REQUIRE_OK(schedule);
  CHECK(resolve_routine_target(*schedule, busy_noon())->position == Vec3{4, 0, 6});
  CHECK(chosen(*schedule, {0, 500, "town"}) == "staging");
  const RoutineAgent agent = *RoutineAgent::create(share(*schedule));
  CHECK(agent.decide({0, 500, "town", {12, 0, 8}})->step == RoutineStep::dwell);
  CHECK(hash_of(*from_json<RoutineSchedule>(to_json(*schedule))) == hash_of(*schedule));
  CHECK(hash_of(*RoutineSchedule::read(to_json(*schedule))) == hash_of(*schedule));
}

TEST_CASE("a bad schedule is refused with its file and path and cause") {
  const auto read = [](const std::string& head, const std::string& slot) {
    return refusal(RoutineSchedule::read(
        "{" + head + R"("entries": [{"id": "a", "mapId": "m", "position": [0, 0, 0],)" + "\n" + slot + "}]}",
        "day.json"));
  };
  const std::string aware = R"("slotSelection": "state-aware",)";
  const std::vector<std::pair<std::string, std::string>> conditions{
      {R"("phaseId": "a", "phaseIds": ["b"])", "must not be given together"},
      {R"("phaseIds": [])", "must not be empty"},
      {R"("phaseIds": ["a", "a"])", "element 1 repeats"},
      {R"("days": [])", "when.days: must not be empty"},
      {R"("days": [1, 1])", "when.days: element 1 repeats"},
      {R"("days": [-1])", "when.days[0]"},
      {R"("requiredCueIds": ["a", "a"])", "element 1 repeats"},
      {R"("requiredCueIds": ["a"], "forbiddenCueIds": ["a"])", "\"a\" is also required"},
      {R"("publicPreconditions": [{"key": "k", "operator": "equal"}])", "did you mean \"equals\""},
      {R"("publicPreconditions": [{"key": "k", "operator": "equals"}])", "\"value\" is missing"},
      {R"("publicPreconditions": [{"key": "k", "operator": "equals", "value": {}}])", "must not be an array"},
      {R"("publicPreconditions": [{"key": "k", "operator": "one-of", "values": []}])",
       "values: must not be empty"},
      {R"("publicPreconditions": [{"key": "k", "operator": "exists", "value": 1}])", "unknown key \"value\""},
      {R"("publicPreconditions": [{"key": "k", "operator": "exists"}, {"key": "k", "operator": "missing"}])",
       "repeats an earlier key"},
  };
  for (const auto& [when, error] : conditions) {
    const std::string message = read(aware, "\"when\": {" + when + "}");
    CHECK(message == Has{error});
    CHECK(message == Has{"day.json:2:"});
  }
  const std::string window = R"("startMinute": 1, "endMinute": 2)";
  CHECK(read(aware, R"("endMinute": 1440)") == Has{"entries[0].endMinute: must be from 0 to 1439"});
  CHECK(read("", R"("endMinute": 2)") == Has{"entries[0]: needs start_minute and end_minute"});
  CHECK(read("", window + R"(, "fallback": true)") == Has{"entries[0].fallback: is allowed only"});
  CHECK(read("", window + R"(, "when": {"days": [1]})") == Has{"entries[0].when: is allowed only"});
  CHECK(read("", window) == Has{"home: is needed"});
  CHECK(chosen(state_aware({{.id = "a"}, {.id = "a"}}), busy_noon()) == Has{"repeats an earlier id"});
}
