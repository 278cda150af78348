#include <bit>
#include <cstdint>
#include <replay/reel.hpp>
#include <string>
#include <wits/perception.hpp>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A guard who faces +z, in a game that is dark where x is over 2 and has a wall where x is under -2.
struct Yard {
  Yard() {
    senses.add_observer(guard, Senses{.sight = {.range = 20, .half_angle = 1}}).value();
    senses.add_target(thief).value();
    senses.set_light([](Vec3 at) { return at.x > 2 ? 0.05 : 1; });
    senses.set_line_of_sight([](const SightLine& line) { return line.to.x > -2; });
    senses.set_occlusion([](Vec3 from, Vec3, const NoiseEvent&) { return from.x > -2 ? 1 : 0.01; });
  }

  /// For ten ticks, and noisily.
  void stand_at(Vec3 position) {
    for (int tick = 0; tick < 10; ++tick) {
      world.entities()[thief].position = position;
      senses.make_noise({.position = position, .loudness = 2, .kind = "cough", .source = thief}).value();
      world.step(0.15).value();
    }
  }

  World world;
  PerceptionSystem& senses = world.add_system<PerceptionSystem>();
  EntityId guard = world.entities().add({.user_id = 7, .name = "guard"}).value();
  EntityId thief = world.entities().add({.name = "thief"}).value();
};

}  // namespace

TEST_CASE_METHOD(Tool, "explain names what hid a target from a recording alone") {
  Yard yard;
  Reel reel(yard.world, 19);
  for (const Vec3 place : {Vec3{0, 0, 90}, {0, 0, -5}, {4, 0, 12}, {-4, 0, 8}, {0, 0, 6}})
    yard.stand_at(place);
  reel.finish();
  write("bug.wits", reel.bytes());

  const auto verdicts = [&](const std::string& tick, const std::string& words) {
    CHECK(run({"explain", "bug.wits", "--agent", "guard", "--tick", tick}).out == Has{words});
    const Value target =
        run({"explain", "bug.wits", "--agent", "7", "--target", "thief", "--tick", tick, "--json"})
            .json()["target"];
    return target["sight"]["verdict"].as_string().str() + ' ' +
           target["hearing"]["verdict"].as_string().str();
  };
  CHECK(verdicts("10", "Does not see thief: it is out of range, 90 m away") == "range range");
  CHECK(verdicts("20", "Does not see thief: it is outside the vision cone, 180 degrees") == "cone sensed");
  CHECK(verdicts("30", "Does not see thief: it is hidden by darkness") == "darkness sensed");
  CHECK(verdicts("40", "but a wall blocks the line of sight") == "wall wall");
  CHECK(verdicts("50", "Sees thief, 6 m away") == "sensed sensed");
  CHECK(run({"explain", "bug.wits", "--agent", "guard", "--tick", "20"}).out ==
        Has{"Knows of thief at (0, 0, -5) by hearing"});
  CHECK(run({"explain", "bug.wits", "--agent", "#0.1"}).out == Has{"Tick 41: spotted thief"});
  CHECK(run({"explain", "bug.wits", "--agent", "guard", "--tick", "11"}).out ==
        Has{"Lately:\n  Tick 11: heard thief"});

  const Outcome misspelt = run({"explain", "bug.wits", "--agent", "gaurd"});
  CHECK(misspelt.status == 2);
  CHECK(misspelt.errors == Has{"did you mean \"guard\"?"});
  CHECK(run({"explain", "bug.wits", "--agent", "guard", "--tick", "51"}).errors == Has{"runs from 0 to 50"});
  CHECK(run({"explain", "bug.wits", "--agent", "thief", "--target", "guard"}).errors == Has{"has no senses"});
}

TEST_CASE_METHOD(Tool, "diff names the tick and entity and field of one planted bit") {
  for (const std::uint32_t bit : {0U, 1U}) {
    Yard yard;
    Reel reel(yard.world);
    yard.stand_at({0, 0, 5});
    yard.stand_at({std::bit_cast<float>(std::bit_cast<std::uint32_t>(1.5F) ^ bit), 0, 5});
    reel.finish();
    write(bit == 0 ? "a.wits" : "b.wits", reel.bytes());
  }
  const Outcome parted = run({"diff", "a.wits", "b.wits", "--json"});
  CHECK(parted.status == 1);
  CHECK(parted.json()["tick"] == Value(11));
  CHECK(parted.json()["entity"] == Value("thief"));
  CHECK(parted.json()["field"] == Value("entities[1].vehicle.position[0]"));
  CHECK(run({"diff", "a.wits", "b.wits"}).out ==
        Has{"thief, entities[1].vehicle.position[0]: 1.5 and 1.5000001"});
  CHECK(run({"diff", "a.wits", "a.wits"}).status == 0);
  CHECK(run({"diff", "a.wits", "absent.wits"}).status == 2);
}

TEST_CASE_METHOD(Tool, "a recorded run needs none of its files again and is checked to its last whole tick") {
  const std::string scenarios = source_folder() + "/examples/scenarios/";
  write("guards.json", read_file(scenarios + "guards.json"));
  write("keep.map", read_file(scenarios + "keep.map"));
  const Value hash = run({"run", "guards.json", "--json"}).json()["hash"];
  CHECK(run({"run", "guards.json", "--record", "a.wits", "--json"}).json()["hash"] == hash);
  CHECK(run({"run", "guards.json", "--ticks", "100", "--save", "early.json"}).errors.empty());
  CHECK(run({"run", "guards.json", "--load", "early.json", "--threads", "2", "--record", "b.wits"}).status ==
        0);
  write("guards.json", "");
  write("keep.map", "");

  CHECK(run({"diff", "a.wits", "b.wits"}).out == Has{"the same from tick 100"});
  const Value whole = run({"check", "a.wits", "--json"}).json();
  CHECK(whole["kind"] == Value("recording"));
  CHECK(whole["hash"] == hash);
  CHECK(whole["unplayed"].is_null());

  std::string bytes = read("a.wits");
  write("cut.wits", bytes.substr(0, bytes.size() * 2 / 3));
  CHECK(run({"check", "cut.wits", "--json"}).json()["end"] == Value("cut_short"));
  bytes[bytes.size() * 2 / 3] ^= 1;
  write("damaged.wits", bytes);
  CHECK(run({"check", "damaged.wits"}).status == 2);
  CHECK(run({"diff", "a.wits", "damaged.wits"}).errors == Has{"damaged after tick"});
}
