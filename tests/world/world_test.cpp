#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/core/level_of_detail.hpp>
#include <wits/goals.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

/// A game's own system: it draws a number each step, and notes the order of the phases.
class Dice final : public System {
 public:
  explicit Dice(Stage& stage) : stage_(stage) {}

  [[nodiscard]] std::string_view name() const override { return "dice"; }
  void sense() override { phases += 's'; }
  void decide() override {
    phases += 'd';
    total += stage_.random().below(6);
    if (on_decide) on_decide();
  }
  void move() override { phases += 'm'; }
  void commit() override { phases += 'c'; }
  void fields(Archive& archive) override { archive.field("total", total); }

  std::string phases;
  std::uint32_t total = 0;
  Function<void()> on_decide;

 private:
  Stage& stage_;
};

struct Counts {
  std::array<int, 3> updates{};
  std::array<int, 3> stops{};
};

/// The third agent removes the other two, and adds one.
struct Purge {
  static Status update(const TaskContext& context) {
    ++context.get<Counts>().updates.at(context.self.index);
    EntityManager& entities = context.stage->entities();
    if (context.self.index != 2) return Status::running;
    entities.remove(entities.id_at(0));
    entities.remove(entities.id_at(1));
    entities.add({}).value();
    return Status::running;
  }
  static void stop(const TaskContext& context) {
    if (!context.body().name.empty()) ++context.get<Counts>().stops.at(context.self.index);
  }
};

/// Counts its turns and their seconds, by slot.
struct Turns {
  std::array<int, 128> count{};
  std::array<double, 128> seconds{};
  int this_step = 0;
};
struct TakeTurn {
  static Status update(const TaskContext& context) {
    Turns& turns = context.get<Turns>();
    ++turns.count.at(context.self.index);
    turns.seconds.at(context.self.index) += context.dt;
    ++turns.this_step;
    return Status::running;
  }
};

}  // namespace

TEST_CASE("a step runs the four phases in order") {
  World world;
  const Dice& dice = world.add_system<Dice>();
  CHECK(&world.add_system<Dice>() == &dice);
  REQUIRE_OK(world.step(0.25));
  REQUIRE_OK(world.step(0));
  CHECK(dice.phases == "sdmcsdmc");
  CHECK(world.tick() == 2);
  CHECK(world.now() == 0.25);
}

TEST_CASE("a bad step or body is refused by name and changes nothing") {
  World world;
  auto& dice = world.add_system<Dice>();
  const EntityId bird = *world.entities().add({.name = "bird"});
  const std::uint64_t before = world.hash();
  CHECK(refusal(world.step(-1)) == "dt: must be from 0 to 1000000, but is -1");
  CHECK(refusal(world.step(std::nan(""))) == "dt: must be a number, but is NaN");
  CHECK(refusal(world.entities().add({.mass = 0})) == Has{"mass: must be from 1e-06"});
  CHECK(refusal(world.entities().add({.position = {0, std::nanf(""), 0}})) ==
        "position[1]: must be a number, but is NaN");
  CHECK(refusal(world.entities().add({.heading = {}})) == "heading: must not be zero");
  CHECK(refusal(world.send({.name = "late"}, -1)) == Has{"delay: must be"});
  CHECK(refusal(world.raise({.name = "odd", .amount = std::nan("")})) == Has{"event.amount"});
  world.entities()[bird].velocity.x = std::nanf("");
  CHECK(refusal(world.step(0.1)) == "entities[\"bird\"].velocity[0]: must be a number, but is NaN");
  CHECK(world.step(0.1).error().entity == bird);
  world.entities()[bird].velocity.x = 0;
  CHECK(world.hash() == before);

  std::string inner;
  dice.on_decide = [&] { inner = refusal(world.step(0.1)); };
  REQUIRE_OK(world.step(0.1));
  CHECK(inner == "step: cannot be called during a step");
}

TEST_CASE("an agent may remove others while it updates") {
  World world;
  Counts counts;
  world.provide(counts);
  auto& brains = world.add_system<BrainRegistry>();
  REQUIRE_OK(brains.define("purge", Purge{}));
  std::vector<EntityId> ids;
  for (const char* name : {"a", "b", "c"}) {
    ids.push_back(*world.entities().add({.name = name}));
    REQUIRE_OK(brains.assign(ids.back(), "purge"));
  }
  const Vehicle* third = world.entities().find(ids[2]);
  REQUIRE_OK(world.step(0.1));
  CHECK(counts.updates == std::array{1, 1, 1});
  CHECK(counts.stops == std::array{1, 1, 0});

  const EntityId reused = *world.entities().add({});
  for (int more = 0; more < 1000; ++more) world.entities().add({}).value();
  CHECK(reused.index == ids[0].index);
  CHECK(world.entities().find(ids[0]) == nullptr);
  CHECK_FALSE(brains.contains(reused));
  CHECK(world.entities().find(ids[2]) == third);
}

TEST_CASE("removing twice does nothing and the removed leave the index at once") {
  EntityManager entities;
  const EntityId a = *entities.add({.position = {0.5F, 0, 0}});
  const EntityId b = *entities.add({.user_id = 77});
  const EntityId c = *entities.add({.position = {0, 0, 1}, .name = "c"});
  Vector<EntityId> found;
  entities.find_neighbors(b, found);
  CHECK(found == Vector<EntityId>{a, c});
  CHECK(entities.remove(a));
  CHECK_FALSE(entities.remove(a));
  entities.find_neighbors(b, found);
  CHECK(found == Vector<EntityId>{c});
  CHECK(entities.size() == 2);
  CHECK(entities.find_by_user_id(77) == b);
  CHECK(entities.find_by_name("c") == c);

  const EntityId d = *entities.add({});
  entities.find_neighbors(b, found);
  CHECK(found == Vector<EntityId>{d, c});
  entities[c].position.z = 50;
  entities.find_neighbors(b, found);
  CHECK(found == Vector<EntityId>{d});
  CHECK(broken_assert([&] { (void)entities[a]; }) == "the entity does not exist");
}

TEST_CASE("each delayed message arrives once and on time") {
  World world;
  const EntityId ann = *world.entities().add({});
  const EntityId gone = *world.entities().add({});
  REQUIRE_OK(world.send({.name = "soon", .receiver = ann}, 1));
  REQUIRE_OK(world.send({.name = "late", .receiver = ann, .data = 42}, 5));
  REQUIRE_OK(world.send({.name = "lost", .receiver = gone}, 2));
  world.entities().remove(gone);
  std::string log;
  for (int step = 0; step < 600; ++step) {
    REQUIRE_OK(world.step(1.0 / 60));
    for (const Message& message : world.messages())
      log += detail::concat(message.name, ' ', world.tick(), ' ', message.data.to_json(), ';');
  }
  CHECK(log == "soon 60 null;late 300 42;");
}

TEST_CASE("events and intents come out in id order") {
  World world;
  const EntityId first = *world.entities().add({});
  const EntityId second = *world.entities().add({});
  world.add_system<Dice>().on_decide = [&] {
    for (const Event& event : {Event{"c", second}, Event{"a", first}, Event{"b", first}})
      world.raise(event).value();
    world.intend(second, Intent::stop()).value();
    world.intend(first, Intent::action("wave")).value();
  };
  REQUIRE_OK(world.step(0.1));
  std::string order;
  for (const Event& event : world.events()) order += event.name.view();
  CHECK(order == "abc");
  REQUIRE(world.intents().size() == 2);
  CHECK(world.intents()[0].intent == Intent::action("wave"));
}

TEST_CASE("a loaded or rewound world carries on as the first would") {
  World first({.seed = 9});
  first.add_system<Dice>();
  const EntityId removed = *first.entities().add({});
  first.entities().add({}).value();
  first.entities().remove(removed);
  REQUIRE_OK(first.send({.name = "ping", .data = Value::object({{"x", 0.1F}})}, 0.55));
  REQUIRE_OK(first.step(0.1));
  const std::string save = first.save();
  Checkpoint checkpoint;
  first.checkpoint(checkpoint);
  const auto finish = [](World& world) {
    world.entities().add({}).value();
    for (int step = 0; step < 5; ++step) world.step(0.1).value();
    return world.hash();
  };
  const std::uint64_t wanted = finish(first);

  World second({.seed = 1});
  second.add_system<Dice>();
  REQUIRE_OK(second.load(save));
  CHECK(second.save() == save);
  CHECK(finish(second) == wanted);
  first.rewind(checkpoint);
  CHECK(finish(first) == wanted);
}

TEST_CASE("a save loads into a world with more systems but not with fewer") {
  World plain;
  World with_dice;
  const Dice& dice = with_dice.add_system<Dice>();
  for (int step = 0; step < 9; ++step) REQUIRE_OK(with_dice.step(0.1));
  CHECK(refusal(plain.load(with_dice.save(), "a.save")) == Has{"system_names: unknown system \"dice\""});
  CHECK(plain.tick() == 0);
  std::string newer = plain.save();
  newer.replace(newer.find("\"version\":1"), 11, "\"version\":2");
  CHECK(refusal(plain.load(newer)) == Has{"version 2 is newer"});

  REQUIRE(dice.total > 0);
  const Result<LoadReport> report = with_dice.load(plain.save());
  REQUIRE_OK(report);
  CHECK(report->changed == Vector<Name>{"systems.dice"});
  CHECK(dice.total == 0);
}

TEST_CASE("a renderer that draws only lines gets every shape") {
  struct Lines final : DebugDraw {
    float total = 0;
    void line(Vec3 from, Vec3 to, const DrawStyle& /*style*/) override { total += distance(from, to); }
  } lines;
  lines.circle({}, 1, {});
  CHECK(lines.total == Approx(math::two_pi).epsilon(0.01));
  lines.total = 0;
  lines.cone({}, {1, 0, 0}, 2, 0.5F, {});
  CHECK(lines.total == Approx(6).epsilon(0.01));
}

TEST_CASE("distant agents think less often and in turn but lose no time") {
  World world;
  Turns turns;
  world.provide(turns);
  auto& brains = world.add_system<BrainRegistry>();
  auto& detail = world.add_system<LevelOfDetail>();
  REQUIRE_OK(brains.define("counter", TakeTurn{}));
  const auto agent_at = [&](float x) {
    const EntityId id = *world.entities().add({.position = {x, 0, 0}});
    brains.assign(id, "counter").value();
    return id;
  };
  const EntityId player = agent_at(0);
  const EntityId middling = agent_at(50);
  const EntityId boss = agent_at(500);
  const EntityId distant = agent_at(500);
  while (world.entities().size() < 124) agent_at(200);
  REQUIRE_OK(detail.add_viewer(player));
  REQUIRE_OK(detail.set_exempt(boss, true));
  int busiest = 0;
  const auto run = [&](int steps) {
    turns = {};
    for (int step = 0; step < steps; ++step) {
      world.step(1.0 / 60).value();
      busiest = std::max(busiest, std::exchange(turns.this_step, 0));
    }
  };

  run(600);
  CHECK(turns.count[player.index] == 600);
  CHECK(turns.count[boss.index] == 600);
  CHECK(turns.count[middling.index] == 50);
  CHECK(turns.count[distant.index] == 10);
  CHECK(turns.seconds[distant.index] > 9);
  CHECK(busiest <= 7);
  CHECK(world.explain(distant)["detail"]["rate_limit"] == Value(1));

  const std::string save = world.save();
  world.entities()[distant].position = {};
  run(5);
  CHECK(turns.count[distant.index] == 5);
  world.entities().remove(player);
  run(5);
  CHECK(turns.count[middling.index] == 5);
  REQUIRE_OK(world.load(save));
  CHECK(detail.rate_limit(middling) == 5);

  const std::uint64_t hash = world.hash();
  CHECK(refusal(detail.set_levels({{.beyond = 9, .rate = 2}, {.beyond = 9, .rate = 1}})) ==
        Has{"further off"});
  CHECK(refusal(detail.set_levels({{.beyond = 9, .rate = 0}})) == Has{"levels[0].rate"});
  CHECK(refusal(detail.add_viewer({})) == Has{"viewer"});
  CHECK(world.hash() == hash);
}
