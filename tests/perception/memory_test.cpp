#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>
#include <wits/perception.hpp>

#include "scene.hpp"

using namespace wits;
using namespace wits::test;

namespace {

HeardNoise step_of(const TargetId& source, Vec3 position, double time) {
  return {.event = {.position = position, .kind = "step", .time = time, .source = source}, .perceived = 0.25};
}

std::string recalled(const PerceptionMemory& memory, double now) {
  Vector<MemoryRecord> records;
  memory.recall(now, records);
  std::string ids;
  for (const MemoryRecord& record : records) ids += record.target.text().str() + " ";
  return ids;
}

const std::string yuka_snapshot =
    R"({"schema":"arcade-ai-yuka-perception-memory","version":1,"halfLife":8,"forgetBelow":0.05,"capacity":2,)"
    R"("hearingConfidence":0.5,"records":[{"targetId":"mummy","confidence":0.8408964152537145,"lastSensedTime":3,)"
    R"("lastSeen":{"position":{"x":0.3333333333333333,"y":0,"z":-2.1},"time":1},"lastHeard":{"position":)"
    R"({"x":4,"y":5,"z":6},"time":3,"loudness":0.25,"kind":"step"}},{"targetId":"rat","confidence":1,)"
    R"("lastSensedTime":2,"lastSeen":{"position":{"x":1,"y":2,"z":3},"time":2},"lastHeard":null}]})";

std::string damaged(std::string_view from, std::string_view to) {
  std::string json = yuka_snapshot;
  return json.replace(json.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("a target id is a name or an entity and survives as text") {
  const TargetId entity = EntityId{12, 3};
  CHECK(entity.text() == "#12.3");
  CHECK(TargetId("#12.3").entity() == EntityId{12, 3});
  CHECK(TargetId(EntityId{UINT32_MAX, UINT32_MAX}).text() == "#4294967295.4294967295");
  for (const char* name : {"#", "#12", "#12.", "#012.3", "#12.0", "#12.3x", "#12,3", "#4294967296.1"}) {
    CHECK(TargetId(name).name() == name);
  }
  CHECK_FALSE(TargetId(EntityId{4, 0}));
  CHECK(TargetId(EntityId{9, 1}) < TargetId(EntityId{10, 1}));
  CHECK(TargetId("\U0001F600") < TargetId("\uFF5E"));
  CHECK(count_allocations([&] { (void)entity.text(); }) == 0);
}

TEST_CASE("confidence halves each half life and reading changes nothing") {
  PerceptionMemory memory = *PerceptionMemory::create({.half_life = 2, .forget_below = 0.25});
  REQUIRE_OK(memory.record_sighting("mummy", {1, 2, 3}, 10));
  const std::uint64_t before = hash_of(memory);
  CHECK(memory.get("mummy", 5)->confidence == 1);
  CHECK(memory.get("mummy", 11)->confidence == Approx(0.70710678));
  CHECK(memory.get("mummy", 14)->confidence == 0.25);
  CHECK_FALSE(memory.get("mummy", 14.01));
  CHECK_FALSE(memory.strongest(1e300));
  CHECK_FALSE(memory.last_known_position("mummy", 15));
  CHECK(recalled(memory, 15).empty());
  CHECK(memory.get("mummy", 12)->confidence == 0.5);
  CHECK(hash_of(memory) == before);
  CHECK(memory.prune(14) == 0);
  CHECK(memory.prune(15) == 1);
  CHECK(memory.size() == 0);
}

TEST_CASE("new evidence takes the larger confidence and both senses are kept") {
  PerceptionMemory memory;
  REQUIRE_OK(memory.record_sighting("mummy", {1, 0, 0}, 0));
  REQUIRE_OK(memory.record_noise(step_of("mummy", {2, 0, 0}, 4)));
  const MemoryRecord record = *memory.get("mummy", 4);
  CHECK(record.confidence == Approx(0.70710678));
  CHECK(record.last_sensed_time == 4);
  CHECK(record.last_seen->position == Vec3{1, 0, 0});
  CHECK(record.last_heard->loudness == 0.25);
  CHECK(record.last_heard->kind == "step");
  CHECK(memory.last_known_position("mummy", 4)->sense == Sense::hearing);

  REQUIRE_OK(memory.record_noise(step_of("mummy", {3, 0, 0}, 16)));
  CHECK(memory.get("mummy", 16)->confidence == 0.5);
  REQUIRE_OK(memory.record_sighting("mummy", {4, 0, 0}, 16, 0.1));
  CHECK(memory.last_known_position("mummy", 16)->position == Vec3{4, 0, 0});
  REQUIRE_OK(memory.record_noise(step_of("mummy", {}, 16), {.target = "rat", .confidence = 0.9}));
  CHECK(memory.get("rat", 16)->confidence == 0.9);
  CHECK_FALSE(memory.get("rat", 16)->last_seen);
}

TEST_CASE("late evidence decays to the newest time and never moves time back") {
  PerceptionMemory memory;
  REQUIRE_OK(memory.record_sighting("mummy", {1, 0, 0}, 10, 0.2));
  REQUIRE_OK(memory.record_sighting("mummy", {2, 0, 0}, 2));
  REQUIRE_OK(memory.record_noise(step_of("mummy", {3, 0, 0}, 9)));
  REQUIRE_OK(memory.record_noise(step_of("mummy", {4, 0, 0}, 8)));
  const MemoryRecord record = *memory.get("mummy", 10);
  CHECK(record.confidence == 0.5);
  CHECK(record.last_sensed_time == 10);
  CHECK(record.last_known.position == Vec3{1, 0, 0});
  CHECK(record.last_heard->position == Vec3{3, 0, 0});
}

TEST_CASE("recall orders by confidence then recency then id") {
  PerceptionMemory memory;
  REQUIRE_OK(memory.record_sighting("old", {}, 0));
  for (const char* id : {"b", "a"}) REQUIRE_OK(memory.record_sighting(id, {}, 8, 0.5));
  CHECK(memory.strongest(8)->target == TargetId("a"));
  REQUIRE_OK(memory.record_sighting(EntityId{3, 1}, {}, 8, 0.6));
  CHECK(recalled(memory, 8) == "#3.1 a b old ");
  CHECK(memory.strongest(8)->target.entity() == EntityId{3, 1});
}

TEST_CASE("a full memory evicts the weakest then the oldest then the smallest id") {
  PerceptionMemory memory = *PerceptionMemory::create({.capacity = 2});
  REQUIRE_OK(memory.record_sighting("old", {}, 0));
  for (const char* id : {"a", "b"}) REQUIRE_OK(memory.record_sighting(id, {}, 8, 0.5));
  CHECK(recalled(memory, 8) == "a b ");
  REQUIRE_OK(memory.record_sighting("c", {}, 8, 0.5));
  CHECK(recalled(memory, 8) == "b c ");
  REQUIRE_OK(memory.record_sighting("faint", {}, 8, 0.1));
  REQUIRE_OK(memory.record_sighting("late", {}, -8));
  CHECK(recalled(memory, 8) == "b c ");
}

TEST_CASE("forgetting what was never remembered does nothing") {
  PerceptionMemory memory;
  for (const char* id : {"a", "b", "c"}) REQUIRE_OK(memory.record_sighting(id, {}, 0));
  CHECK(memory.forget("a"));
  CHECK_FALSE(memory.forget("a"));
  CHECK_FALSE(memory.forget("z"));
  CHECK(recalled(memory, 0) == "b c ");
}

TEST_CASE("bad evidence is refused by name and leaves no record") {
  PerceptionMemory memory;
  CHECK(refusal(memory.record_sighting("", {}, 0)) == "target: must name someone");
  CHECK(refusal(memory.record_sighting("\xFF", {}, 0)) == Has{"not valid UTF-8"});
  CHECK(refusal(memory.record_sighting("a", {math::infinity, 0, 0}, 0)) == Has{"position[0]"});
  CHECK(refusal(memory.record_sighting("a", {}, std::numeric_limits<double>::infinity())) == Has{"time"});
  CHECK(refusal(memory.record_sighting("a", {}, 0, 1.5)) == Has{"confidence"});
  CHECK(refusal(memory.record_noise(step_of({}, {}, 0))) == Has{"no source"});
  CHECK(refusal(memory.record_noise(step_of("a", {}, std::numeric_limits<double>::infinity()))) ==
        Has{"heard.event.time"});
  CHECK(memory.size() == 0);
  CHECK(refusal(PerceptionMemory::create({.half_life = 0})) == Has{"half_life"});
}

TEST_CASE("a snapshot in the shape of yuka-kit goes back out unchanged") {
  const PerceptionMemory memory = *PerceptionMemory::restore(*parse_json(yuka_snapshot));
  CHECK(memory.snapshot().to_json() == yuka_snapshot);
  CHECK(memory.options().capacity == 2);
  CHECK(memory.get("mummy", 3)->last_known.position == Vec3{4, 5, 6});
  const auto unsorted = from_json<PerceptionMemory>(damaged("rat", "bat"));
  CHECK(unsorted->snapshot()["records"][0]["targetId"] == "bat");
  CHECK(unsorted->get("bat", 2));
}

TEST_CASE("a damaged memory snapshot is refused with its path") {
  const std::vector<std::array<std::string, 3>> cases{
      {"perception-memory", "fsm", "schema: expected"},
      {R"("version":1)", R"("version":2)", "version"},
      {R"("halfLife":8)", R"("halfLife":0)", "halfLife"},
      {R"("halfLife":8,)", "", "\"halfLife\" is missing"},
      {R"("capacity":2)", R"("capacity":1)", "records: has 2 elements"},
      {R"("capacity":2)", R"("capacity":2,"extra":1)", "unknown key \"extra\""},
      {R"("rat")", R"("mummy")", "records: element 1 repeats an earlier targetId"},
      {R"("rat")", R"("")", "records[1].targetId"},
      {R"("rat")", "null", "records[1].targetId"},
      {R"("confidence":1)", R"("confidence":2)", "records[1].confidence"},
      {R"("lastSensedTime":3)", R"("lastSensedTime":2)", "records[0].lastHeard: is later"},
      {R"("lastSensedTime":2)", R"("lastSensedTime":1)", "records[1].lastSeen: is later"},
      {R"({"position":{"x":1,"y":2,"z":3},"time":2})", "null", "records[1]: needs lastSeen or lastHeard"},
      {R"("x":4)", R"("x":"4")", "records[0].lastHeard.position.x"},
      {R"("step")", R"("")", "records[0].lastHeard.kind"},
  };
  PerceptionMemory live;
  REQUIRE_OK(live.record_sighting("kept", {}, 0));
  const std::string before = to_json(live);
  for (const auto& [from, to, error] : cases) {
    CHECK(refusal(validate_perception_memory_snapshot_json(damaged(from, to))) == Has{error});
    CHECK_FALSE(load_json(live, damaged(from, to)));
    CHECK(to_json(live) == before);
  }
}

TEST_CASE("every memory snapshot written is accepted back") {
  const std::array<TargetId, 7> ids{"a",
                                    "a name too long to be held in place",
                                    "\U0001F600",
                                    "\uFF5E",
                                    "#x",
                                    EntityId{9, 1},
                                    EntityId{10, 2}};
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random = Random::mixed(seed, 0);
    PerceptionMemory memory = *PerceptionMemory::create({.capacity = 1 + random.below(7)});
    PerceptionMemory copy;
    for (int turn = 0; turn < 30; ++turn) {
      const TargetId& id = ids[random.below(ids.size())];
      const Vec3 position{static_cast<float>(random.between(-99, 99)), 0, 0};
      const double time = turn + random.between(-5, 5);
      const double confidence = random.next();
      (random.below(2) == 0 ? memory.record_sighting(id, position, time, confidence)
                            : memory.record_noise(step_of(id, position, time)))
          .value();
      REQUIRE_OK(validate_perception_memory_snapshot(memory.snapshot()));
      REQUIRE_OK(load_json(copy, to_json(memory)));
      REQUIRE(hash_of(copy) == hash_of(memory));
      REQUIRE(memory.size() <= memory.options().capacity);
    }
  }
}

TEST_CASE_METHOD(PerceptionScene, "after a touch, a snapshot is dated by the newest sighting or noise") {
  Senses senses = keen;
  senses.touch_range = 2;
  const EntityId guard = add_guard({}, senses);
  const EntityId hero = add_hero({0, 0, 5});
  step(0.5);
  const double seen_at = perception.recall(guard, hero)->last_seen->time;
  body(hero).position = {0, 0, -0.5F};
  for (int look = 0; look < 4; ++look) step(0.5);
  REQUIRE(perception.recall(guard, hero)->last_known.sense == Sense::touch);

  const Value record = perception.memory(guard)->snapshot()["records"][0];
  CHECK(record["lastSensedTime"] == Value(seen_at));
  CHECK(record["lastSeen"]["time"] == Value(seen_at));
  CHECK(record["confidence"] == Value(1));
}

TEST_CASE("a snapshot dated after its evidence opens, and goes out with the same decay") {
  const auto memory = from_json<PerceptionMemory>(
      damaged(R"("confidence":1,"lastSensedTime":2)", R"("confidence":0.25,"lastSensedTime":10)"));
  REQUIRE_OK(memory);
  const Value record = memory->snapshot()["records"][1];
  CHECK((record["lastSensedTime"] == Value(2) && record["confidence"] == Value(0.5)));
  CHECK(PerceptionMemory::restore(memory->snapshot())->get("rat", 18)->confidence ==
        memory->get("rat", 18)->confidence);
}
