#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <type_traits>
#include <vector>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Node = TreeNode;

/// A game's system in each of its releases.
template <int Release>
class Weather final : public System {
 public:
  struct Cloud {
    int size = 1;
    int height = 5;

    void fields(Archive& archive) {
      archive.field("size", size);
      if (Release >= 2) archive.field("height", height);
    }
  };

  explicit Weather(Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "weather"; }
  void fields(Archive& archive) override {
    version = Release >= 3 ? archive.format("weather", 2) : 1;
    archive.field(version >= 2 ? "rainfall" : "rain", rain);
    archive.field("clouds", clouds);
    archive.field(Release >= 2 ? "wind" : "fog", air);
  }

  std::uint32_t version = 0;
  int rain = 0;
  int air = 7;
  Vector<Cloud> clouds;
};

/// What the game's tasks take and give back.
class Keys final : public System {
 public:
  explicit Keys(Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "keys"; }
  void free_holdings(EntityId /*entity*/) override { held = 0; }
  void fields(Archive& archive) override {
    archive.field("held", held);
    archive.field("stops", stops);
  }

  int held = 0;
  int stops = 0;
};

struct HoldKey {
  static void start(const TaskContext& context) { ++context.get<Keys>().held; }
  static Status update(const TaskContext& /*context*/) { return Status::running; }
  static void stop(const TaskContext& context) {
    --context.get<Keys>().held;
    ++context.get<Keys>().stops;
  }
};
struct Loiter {
  static Status update(const TaskContext& /*context*/) { return Status::running; }
};

namespace cook {
struct HoldKey : Loiter {};
}  // namespace cook
template <int Number>
struct Hold : HoldKey {};

template <class Extra>
struct Dig {
  static constexpr std::string_view kind = "dig";
  int speed = 7;
  int depth = 0;
  Extra extra{};

  Status update(const TaskContext& /*context*/) {
    depth += speed;
    return Status::running;
  }
  void fields(Archive& archive) {
    archive.field("speed", speed);
    archive.field("depth", depth);
    archive.require(depth <= 10 * speed, "depth", "is too deep for the speed");
    if (!std::is_same_v<Extra, char>) archive.field("extra", extra);
  }
};

/// One agent with one brain.
struct Game {
  explicit Game(const Task& brain) {
    world.provide(trace);
    brains.define("brain", brain).value();
    brains.assign(agent, "brain").value();
  }
  explicit Game(const Node& root) : Game(Task(BehaviorTree::create(root).value())) {}

  std::string play(int steps = 1) {
    for (int step = 0; step < steps; ++step) world.step(0.1).value();
    return world.save();
  }

  Trace trace;
  World world;
  Keys& keys = world.add_system<Keys>();
  BrainRegistry& brains = world.add_system<BrainRegistry>();
  EntityId agent = world.entities().add({}).value();
};

/// The same save as 1.0 would have written it.
Value without_notes(const Value& tree) {
  if (!tree.is_object() && !tree.is_array()) return tree;
  Value bare = tree.is_array() ? Value::array() : Value::object();
  for (const Value& element : tree.elements()) bare.push_back(without_notes(element));
  for (const Value::Member& member : tree.members()) {
    if (member.name != "notes" && member.name != "seal")
      bare.append(member.name, without_notes(member.value));
  }
  return bare;
}
std::string as_version_1_0(const std::string& save) {
  return without_notes(parse_json(save).value()).to_json();
}

std::string replaced(std::string text, std::string_view part, std::string_view by) {
  return text.replace(text.find(part), part.size(), by);
}

/// A tree that can be edited. Its leaves are probes and other deciders.
struct Sketch {
  std::uint32_t type = 0;
  std::uint32_t amount = 0;
  Name name{};
  std::vector<Sketch> children{};

  static constexpr std::uint32_t leaf_types = 3;
  static constexpr std::uint32_t types = 17;

  static Sketch draw(Random& random, int depth) {
    Sketch sketch{random.below(depth > 0 ? types : leaf_types), 1 + random.below(9),
                  detail::concat('n', random.below(6))};
    for (std::uint32_t count = sketch.type < leaf_types ? 0 : 1 + random.below(3); count > 0; --count)
      sketch.children.push_back(draw(random, depth - 1));
    return sketch;
  }

  void edit(Random& random) {
    if (!children.empty() && random.below(4) != 0) return child(random).edit(random);
    const std::uint32_t change = random.below(7);
    if (change == 0) amount = 1 + random.below(9);
    if (change == 1) name = detail::concat('n', random.below(6));
    if (change == 2) *this = draw(random, 1);
    if (change == 3) *this = {leaf_types + random.below(types - leaf_types), amount, name, {*this}};
    if (children.empty()) return;
    if (change == 4) children.insert(children.begin(), draw(random, 1));
    if (change == 5) *this = Sketch(child(random));
    if (change == 6) type = leaf_types + random.below(types - leaf_types);
  }
  Sketch& child(Random& random) {
    return children[random.below(static_cast<std::uint32_t>(children.size()))];
  }

  [[nodiscard]] Node build() const {
    if (type == 0) return Node::wait(amount * 0.1).named(name);
    if (type < leaf_types) return Node::task(name, Probe{name, type == 1 ? static_cast<int>(amount) : -1});
    Node::Children nodes;
    for (const Sketch& each : children) nodes.push_back(each.build());
    if (type > 11) return Node::task(name, decider(nodes));
    const Node all = Node::sequence(nodes);
    const std::vector<Node> choices{all,
                                    all.named(name),
                                    Node::selector(nodes).named(name),
                                    Node::reactive_sequence(nodes),
                                    Node::parallel(nodes).named(name),
                                    Node::timeout(amount * 0.2, all).named(name),
                                    Node::cooldown(amount * 0.1, all),
                                    Node::repeat(amount, all),
                                    Node::invert(all)};
    return choices.at(type - leaf_types);
  }

  [[nodiscard]] Task decider(const Node::Children& nodes) const {
    StateChart chart;
    ThinkOptions think;
    UtilityOptions utility;
    CompositeGoalOptions composite;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const Name label = detail::concat(children[index].name, '-', index);
      const Task task = BehaviorTree::create(nodes[index]).value();
      chart.state(label, task);
      think.evaluators.push_back(
          {label, [](const TaskContext& context) { return context.random().next(); }, task});
      utility.actions.push_back({label, task, {}, 1.0 + children[index].amount});
      composite.subgoals.add(label, task).value();
    }
    composite.activate = [names = composite.subgoals](const TaskContext&, CompositeGoal& self) {
      for (const Named<Task>& subgoal : names.entries()) (void)self.add(subgoal.name);
    };
    if (type == 12) return chart.build().value();
    if (type == 13) return Think::create(think).value();
    if (type == 14) return UtilitySelector::create(utility).value();
    if (type == 15) return CompositeGoal::create(composite).value();
    return BehaviorTree::create(Node::sequence(nodes)).value();
  }
};

}  // namespace

TEST_CASE("a game's system keeps its save when it gains or loses a field") {
  World old;
  auto& before = old.add_system<Weather<1>>();
  before.rain = 3;
  before.clouds = {{2}};
  for (const std::string& save : {old.save(), as_version_1_0(old.save())}) {
    World patched;
    auto& after = patched.add_system<Weather<2>>();
    after.air = 99;
    after.clouds = {{9, 9}};
    const LoadReport report = patched.load(save).value();
    CHECK(report.changed ==
          Vector<Name>{"systems.weather.clouds[0].height", "systems.weather.wind", "systems.weather.fog"});
    CHECK(to_json(after) == R"({"rain":3,"clouds":[{"size":2,"height":5}],"wind":7})");

    World versioned;
    const auto& latest = versioned.add_system<Weather<3>>();
    REQUIRE_OK(versioned.load(save));
    CHECK(latest.version == 1);
    CHECK(latest.rain == 3);
    REQUIRE_OK(versioned.load(versioned.save()));
    CHECK(latest.version == 2);
  }
}

TEST_CASE("a save that has lost a key is told from one that never had it") {
  World world;
  world.add_system<Weather<1>>();
  world.add_system<BrainRegistry>();
  CHECK(refusal(world.load(replaced(world.save(), R"("rain":0,)", ""))) ==
        Has{"the key \"rain\" is missing"});
  CHECK(refusal(world.load(replaced(world.save(), R"("rain":0)", R"("rain":0,"snow":1)"))) ==
        Has{"unknown key \"snow\""});
  CHECK(refusal(world.load(replaced(as_version_1_0(world.save()), R"(,"agents":[])", ""))) ==
        Has{"\"agents\" is missing"});
  CHECK(refusal(world.load(replaced(world.save(), R"("schema":"wits-world","version":1,)", ""))) ==
        Has{"\"schema\" is missing"});
}

TEST_CASE("a running task keeps the fields that it still has") {
  const std::string save = Game(Dig<int>{}).play(3);
  for (const std::string& text : {save, as_version_1_0(save)}) {
    Game fewer(Dig<char>{});
    CHECK(fewer.world.load(text).value().restarted.empty());
    CHECK(fewer.brains.find<Dig<char>>(fewer.agent)->depth == 21);

    Game retyped(Dig<Vec3>{.extra = {1, 2, 3}});
    REQUIRE_OK(retyped.world.load(text));
    CHECK(retyped.brains.find<Dig<Vec3>>(retyped.agent)->depth == 21);
    CHECK(retyped.brains.find<Dig<Vec3>>(retyped.agent)->extra == Vec3{1, 2, 3});

    Game more(Dig<int>{.extra = 4});
    const LoadReport report = more.world.load(fewer.world.save()).value();
    CHECK(report.changed.back() == "systems.brains.agents[0].task.state.extra");
    CHECK(more.brains.find<Dig<int>>(more.agent)->depth == 21);
    CHECK(more.brains.find<Dig<int>>(more.agent)->extra == 4);
  }
}

TEST_CASE("a retuned parameter reaches the running task, which keeps its progress") {
  Game patched(Node::task(Dig<char>{.speed = 20}));
  CHECK(patched.world.load(Game(Node::task(Dig<char>{})).play(3)).value().restarted.empty());
  patched.play();
  CHECK(patched.brains.find<BehaviorTree>(patched.agent)->running_as<Dig<char>>()->depth == 41);

  const auto waiting = [](double seconds) {
    return Node::sequence({Node::wait(seconds), Node::task(Probe{"go"})});
  };
  Game longer(waiting(2));
  REQUIRE_OK(longer.world.load(Game(waiting(0.7)).play(5)));
  longer.play(14);
  CHECK(longer.trace.starts == 0);
  longer.play();
  CHECK(longer.trace.starts == 1);
}

TEST_CASE("a task with another subject is stopped for the old one and started for the new") {
  Game patched(Node::task("visit", Probe{"mill"}));
  CHECK(patched.world.load(Game(Node::task("visit", Probe{"well"})).play()).value().restarted.size() == 1);
  patched.play();
  CHECK(patched.trace.take() == "!well +mill mill");
}

TEST_CASE("a task that a patch has moved is stopped before it starts afresh") {
  const std::string save = Game(Node::task("hold", HoldKey{})).play();
  const Node wrapped = Node::timeout(5, Node::task("hold", HoldKey{}));
  for (const std::string& text : {save, as_version_1_0(save)}) {
    Game patched(wrapped);
    const LoadReport report = patched.world.load(text).value();
    REQUIRE(report.restarted.size() == 1);
    CHECK(report.restarted[0].agent == patched.agent);
    CHECK(report.restarted[0].task == "hold");
    CHECK(report.restarted[0].path == "systems.brains.agents[0].task.state.nodes.hold.task");
    CHECK(patched.keys.stops == 0);

    // What is still to be stopped is state like any other.
    Game again(wrapped);
    CHECK(again.world.load(patched.world.save()).value().restarted.empty());
    Checkpoint checkpoint;
    again.world.checkpoint(checkpoint);
    again.play();
    again.world.rewind(checkpoint);
    CHECK(again.world.hash() == patched.world.hash());
    CHECK(again.play() == patched.play());
    CHECK(patched.keys.stops == 1);
    CHECK(patched.keys.held == 1);
  }
}

TEST_CASE("what a replaced task held is freed, by its stop if its type is still known") {
  const std::string save = Game(Node::task("busy", HoldKey{})).play();
  const Node replacement = Node::task(GENERATE("busy", "idle"), Loiter{});
  Game forgotten(replacement);
  CHECK(forgotten.world.load(save).value().restarted.size() == 1);
  forgotten.play();
  CHECK(forgotten.keys.held == 0);
  CHECK(forgotten.keys.stops == 0);

  Game known(replacement);
  TaskRegistry retired;
  retired.add("hold", HoldKey{}).value();
  known.world.provide(retired);
  REQUIRE_OK(known.world.load(save));
  known.world.entities().remove(known.agent);
  CHECK(known.keys.held == 0);
  CHECK(known.keys.stops == 1);

  Game other_brain(Loiter{});
  other_brain.brains.define("warden", HoldKey{}).value();
  REQUIRE_OK(other_brain.world.load(Game(HoldKey{}).play()));
  other_brain.play();
  CHECK(other_brain.keys.stops == 1);
}

TEST_CASE("a task of another scope or template argument is not taken for the one that was saved") {
  Game elsewhere(cook::HoldKey{});
  CHECK(elsewhere.world.load(Game(HoldKey{}).play()).value().restarted.size() == 1);
  Game second(Hold<2>{});
  CHECK(second.world.load(Game(Hold<1>{}).play()).value().restarted.size() == 1);
  CHECK(second.world.load(Game(Hold<2>{}).play()).value().restarted.empty());
}

TEST_CASE(
    "a task beside one that has vanished takes again what is freed, and one that holds nothing carries on") {
  const Node keeper = Node::task("keep", StateChart().state("keep", Hold<1>{}).build().value());
  const Node digger = Node::task(Dig<char>{});
  Game after(Node::parallel({keeper, digger}));
  const std::string save = Game(Node::parallel({keeper, digger, Node::task("gone", Hold<2>{})})).play(2);
  CHECK(after.world.load(save).value().restarted.size() == 2);
  after.play();
  CHECK(after.keys.stops == 1);
  CHECK(after.keys.held == 1);
  CHECK(after.brains.find<BehaviorTree>(after.agent)->running_as<Dig<char>>()->depth == 21);
}

TEST_CASE("a task is stopped though the decider round it is of a kind that is gone") {
  Game after(HoldKey{});
  REQUIRE_OK(after.world.load(Game(Task(StateChart().state("hold", HoldKey{}).build().value())).play()));
  after.play();
  CHECK(after.keys.stops == 1);
  CHECK(after.keys.held == 1);
}

TEST_CASE("a task whose progress does not fit a retuned parameter restarts") {
  Game after(Dig<char>{.speed = 1});
  CHECK(after.world.load(Game(Dig<char>{}).play(3)).value().restarted.size() == 1);
  CHECK(after.brains.find<Dig<char>>(after.agent)->depth == 0);
}

TEST_CASE("a replaced task with no stop takes nothing from its agent") {
  Game before(Node::task("idle", Loiter{}));
  before.keys.held = 1;
  Game after(Node::wait(9));
  REQUIRE_OK(after.world.load(before.play()));
  after.play();
  CHECK(after.keys.held == 1);
}

TEST_CASE("a tree that is edited at random loads every save, and its starts and stops stay paired") {
  // One of each type stays known, as it would in a game's library of tasks.
  TaskRegistry library;
  for (std::uint32_t type = 12; type < Sketch::types; ++type) {
    const Sketch sketch{type, 1, "spare", {{1, 1, "spare"}}};
    library.add(sketch.decider({sketch.children[0].build()})).value();
  }
  std::size_t restarts = 0;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(seed, 15);
    Sketch sketch = Sketch::draw(random, 3);
    std::string save;
    int open = 0;
    for (int release = 0; release < 5; ++release) {
      Game game(sketch.build());
      game.world.provide(library);
      game.trace.open = open;
      if (release > 0) {
        const Result<LoadReport> report = game.world.load(seed % 4 == 0 ? as_version_1_0(save) : save);
        REQUIRE_OK(report);
        REQUIRE(game.trace.text.empty());
        restarts += report->restarted.size();
      }
      save = game.play(static_cast<int>(random.below(8)));
      open = game.trace.open;
      game.brains.reset();
      REQUIRE(game.trace.open == 0);
      for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) sketch.edit(random);
    }
  }
  CHECK(restarts > 100);
}
