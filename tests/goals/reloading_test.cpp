#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/goap.hpp>
#include <wits/replay.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Node = TreeNode;

/// The doors that agents hold.
struct Doors final : System {
  explicit Doors(Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "doors"; }
  void free_holdings(EntityId entity) override {
    std::erase_if(held, [&](const Name& hold) { return hold.view().starts_with(key(entity, "").view()); });
    ++sweeps;
  }
  void fields(Archive& archive) override { archive.field("held", held); }
  static Name key(EntityId entity, const Name& door) { return detail::concat(entity.index, ':', door); }

  Vector<Name> held;
  int sweeps = 0;
  int faults = 0;  ///< doors taken twice, or freed while not held
};

/// Its door is a parameter, and so is not among its fields.
template <int Variant>
struct Hold {
  Name door{};
  std::uint32_t updates = 1000;
  std::uint32_t done = 0;

  void start(const TaskContext& context) const {
    auto& doors = context.get<Doors>();
    doors.faults += static_cast<int>(std::erase(doors.held, Doors::key(context.self, door)));
    doors.held.push_back(Doors::key(context.self, door));
  }
  Status update(const TaskContext& /*context*/) {
    return ++done < updates ? Status::running : Status::succeeded;
  }
  void stop(const TaskContext& context) const {
    auto& doors = context.get<Doors>();
    if (std::erase(doors.held, Doors::key(context.self, door)) != 1) ++doors.faults;
  }
  void parameters(Archive& archive) { archive.field("door", door); }
  void fields(Archive& archive) {
    archive.field("updates", updates);
    archive.field(Variant == 0 ? "done" : "count", done);
  }
};

struct Studio {
  Trace trace;
  World world{{.seed = 3}};
  Doors& doors = world.add_system<Doors>();
  BrainRegistry& brains = world.add_system<BrainRegistry>();

  Studio() { world.provide(trace); }

  void define(const Task& brain, const BrainOptions& options = {}) {
    brains.define("npc", brain, options).value();
  }
  EntityId spawn() {
    const EntityId entity = *world.entities().add({});
    brains.assign(entity, "npc").value();
    return entity;
  }
  EntityId start(const Task& brain, const BrainOptions& options = {}) {
    define(brain, options);
    const EntityId entity = spawn();
    step();
    return entity;
  }
  std::string step(int count = 1) {
    for (int index = 0; index < count; ++index) world.step(0.1).value();
    return trace.take();
  }
};

Task tree_of(const Node& root) { return BehaviorTree::create(root).value(); }
Node probe(const char* name, int updates = -1) { return Node::task(name, Probe{name, updates}); }
Task machine_of(const Task& only) { return StateChart().state("only", only).build().value(); }

/// Brains of every sort, nested in one another. Each choice comes from its place and a list of edits, so a
/// further edit changes a few choices and leaves the rest.
class BrainMaker {
 public:
  explicit BrainMaker(std::uint64_t seed) : edits_{seed} {}

  void edit(std::uint64_t seed) { edits_.push_back(seed); }
  [[nodiscard]] Task make() const { return decider("", 2); }

 private:
  [[nodiscard]] std::uint32_t pick(const std::string& place, std::uint32_t count) const {
    std::uint32_t choice = 0;
    for (std::size_t index = 0; index < edits_.size(); ++index) {
      Random random = Random::mixed(edits_[index], hash_of(Name(place)));
      if (index == 0 || random.below(10) == 0) choice = random.below(count);
    }
    return choice;
  }

  void for_parts(const std::string& place, FunctionRef<void(const Name&, const std::string&)> visit) const {
    const std::uint32_t first = pick(place + "first", 3);
    for (std::uint32_t index = 0; index <= pick(place + "count", 3); ++index) {
      const std::string name(1, static_cast<char>('a' + (first + index) % 3));
      visit(name, place + name + '/');
    }
  }

  [[nodiscard]] Task task(const std::string& place, int depth) const {
    if (depth > 0 && pick(place + "nests", 2) == 0) return decider(place, depth - 1);
    const Name door = detail::concat(place, pick(place + "door", 2));
    const std::uint32_t updates = 1 + pick(place + "updates", 9);
    if (pick(place + "type", 2) == 0) return Hold<0>{door, updates};
    return Hold<1>{door, updates};
  }

  [[nodiscard]] Task decider(const std::string& place, int depth) const {
    const std::uint32_t sort = pick(place + "sort", 6);
    if (sort == 0) return machine(place, depth);
    if (sort == 1) return utility(place, depth);
    if (sort == 2) return plan(place, depth);
    return sort == 3 ? think(place, depth) : tree(place, depth);
  }

  [[nodiscard]] Task tree(const std::string& place, int depth) const {
    Node::Children children;
    for_parts(place, [&](const Name&, const std::string& inner) {
      const Node leaf = Node::task("leaf", task(inner, depth));
      const std::uint32_t wrap = pick(inner + "wrap", 6);
      const double span = 0.1 * (1 + pick(inner + "seconds", 8));
      if (wrap < 2) return children.push_back(wrap == 0 ? Node::cooldown(span, leaf) : Node::repeat(2, leaf));
      children.push_back(wrap == 2 ? Node::timeout(span, leaf) : leaf);
    });
    const std::uint32_t sort = pick(place + "root", 3);
    if (sort == 0) return tree_of(Node::parallel(children));
    return tree_of(sort == 1 ? Node::sequence(children) : Node::reactive_selector(children));
  }

  [[nodiscard]] Task machine(const std::string& place, int depth) const {
    StateChart chart;
    std::vector<Name> names;
    for_parts(place, [&](const Name& name, const std::string& inner) {
      chart.state(name, task(inner, depth));
      names.push_back(name);
    });
    for (std::size_t index = 0; index < names.size(); ++index)
      chart.on_success(names[index], names[(index + 1) % names.size()]);
    if (pick(place + "global", 2) == 0) chart.global(task(place + "global/", 0));
    return chart.build().value();
  }

  static double whim(const TaskContext& context) { return context.random().next(); }

  [[nodiscard]] Task utility(const std::string& place, int depth) const {
    UtilityOptions options{.interval = 0.4};
    for_parts(place, [&](const Name& name, const std::string& inner) {
      options.actions.push_back({.name = name,
                                 .task = task(inner, depth),
                                 .considerations = {{.input = "whim", .read = &whim}},
                                 .cooldown = 0.2 * pick(inner + "cooldown", 3)});
    });
    return UtilitySelector::create(options).value();
  }

  [[nodiscard]] Task think(const std::string& place, int depth) const {
    ThinkOptions options{.interval = 0.5};
    for_parts(place, [&](const Name& name, const std::string& inner) {
      options.evaluators.push_back({name, &whim, task(inner, depth), 1.0 + pick(inner + "bias", 3)});
    });
    return Think::create(options).value();
  }

  [[nodiscard]] Task plan(const std::string& place, int depth) const {
    const auto actions = make_shared_object<goap::ActionRegistry>();
    goap::Goal goal("all");
    for_parts(place, [&](const Name& name, const std::string& inner) {
      const double cost = 1 + pick(inner + "cost", 3);
      actions->add({goap::Action(name).cost(cost).sets(name, true), task(inner, depth)}).value();
      goal.needs(name, true);
    });
    return goap::PlanTask::create({.actions = actions,
                                   .goals = {{goal}},
                                   .sense = [](const TaskContext&, goap::State&) {},
                                   .max_replans = pick(place + "replans", 3)})
        .value();
  }

  std::vector<std::uint64_t> edits_;
};

}  // namespace

TEST_CASE_METHOD(Studio, "a reloaded tree keeps its running branch, blackboard and cooldowns") {
  const auto version = [](int updates, const Node& last) {
    return tree_of(
        Node::sequence({Node::succeed(Node::cooldown(60, probe("shout", 1))), probe("walk", 4),
                        Node::task("hold", Hold<0>{"door", static_cast<std::uint32_t>(updates)}), last}));
  };
  const EntityId agent = start(version(1000, probe("rest", 1)));
  const BlackboardKey<double> fear{"fear"};
  REQUIRE_OK(brains.blackboard(agent)->set(fear, 0.5));
  define(version(1000, probe("eat", 1)));
  CHECK(step(5) == "walk walk walk -walk");
  define(version(4, probe("eat", 1)));
  CHECK(step(2) == "+eat eat -eat +walk walk");
  CHECK(brains.blackboard(agent)->get(fear) == 0.5);
}

TEST_CASE_METHOD(Studio, "what no longer fits is stopped once, as it was defined, before anything starts") {
  int old_stops = 0;
  const Probe old{.name = "old", .on_stop = [&](const TaskContext&) { ++old_stops; }};
  const Task before = GENERATE(true, false) ? Task(old) : tree_of(Node::task("step", old));
  const EntityId agent = start(before);
  const bool is_reloaded_twice = GENERATE(false, true);
  REQUIRE_OK(brains.set_paused(agent, true));
  if (is_reloaded_twice) define(tree_of(Node::sequence({Node::task("step", Probe{"between"})})));
  define(machine_of(tree_of(Node::task("step", Probe{"new"}))));
  CHECK(step().empty());
  REQUIRE_OK(brains.set_paused(agent, false));
  CHECK(step(2) == "!old +new new new");
  CHECK(old_stops == 1);
  CHECK(doors.sweeps == 0);
}

TEST_CASE_METHOD(Studio, "a task with another subject or type frees what it took") {
  start(machine_of(Hold<0>{"north"}));
  define(machine_of(Hold<0>{"south"}));
  step();
  CHECK(doors.held == Vector<Name>{"0:south"});
  define(machine_of(Hold<1>{"south", 2}));
  step();
  CHECK(doors.held == Vector<Name>{"0:south"});
  CHECK(doors.faults + doors.sweeps == 0);
}

TEST_CASE_METHOD(Studio, "the same brain again changes nothing but its callbacks") {
  std::string calls;
  const auto version = [&](char mark) {
    return machine_of(Probe{.name = "p", .on_update = [&calls, mark](const TaskContext&) { calls += mark; }});
  };
  start(version('a'));
  const std::uint64_t before = world.hash();
  define(version('b'));
  CHECK(world.hash() == before);
  CHECK(step() == "p");
  CHECK(calls == "ab");
}

TEST_CASE_METHOD(Studio, "a retuned bias reaches those who have none of their own") {
  const auto version = [](double bias) {
    return Think::create({{{"a", [](const TaskContext&) { return 1.0; }, Probe{"a"}, bias}}}).value();
  };
  const EntityId plain = start(version(1));
  const EntityId special = spawn();
  REQUIRE_OK(brains.find<Think>(special)->set_bias("a", 5));
  define(version(2));
  CHECK(brains.find<Think>(plain)->bias("a") == 2);
  CHECK(brains.find<Think>(special)->bias("a") == 5);
}

TEST_CASE_METHOD(Studio, "new options take effect at once") {
  start(Probe{"p", 1}, {.rate = 0.001, .repeat = false});
  define(Probe{"p", 1}, {.repeat = false});
  CHECK(step(2) == "p -p");
  define(Probe{"p", 1});
  CHECK(step() == "+p p -p");
}

TEST_CASE_METHOD(Studio, "a reload that is refused changes nothing") {
  std::vector<std::string> refusals;
  const Probe::Hook reload = [&](const TaskContext&) {
    refusals.push_back(refusal(brains.define("npc", Probe{"new"})));
  };
  const EntityId agent = start(Probe{.name = "old", .on_update = reload});
  const std::uint64_t before = world.hash();
  REQUIRE_OK(brains.visit<Probe>(agent, [&](Probe&, const TaskContext& context) { reload(context); }));
  REQUIRE(refusals.size() == 2);
  for (const std::string& cause : refusals) CHECK(cause == Has{"\"npc\" cannot be replaced during a step"});
  CHECK(refusal(brains.define("npc", Probe{"new"}, {.rate = 0})) == Has{"rate"});
  CHECK(world.hash() == before);
  CHECK(step() == "old");
}

TEST_CASE_METHOD(Studio, "a reload keeps no brain that has nothing left to stop") {
  const auto first = make_shared_object<int>(0);
  start(Probe{.name = "first", .on_stop = [first](const TaskContext&) { ++*first; }});
  define(machine_of(Probe{"second"}));
  step();
  define(Probe{"third"});
  CHECK(*first == 1);
  CHECK(first.use_count() == 1);
}

TEST_CASE_METHOD(Studio, "a save made just after a reload frees what a type that is gone had held") {
  start(machine_of(Hold<0>{"north"}));
  define(machine_of(Probe{"new"}));
  Studio later;
  later.define(machine_of(Probe{"new"}));
  REQUIRE(later.world.load(world.save())->changed.empty());
  CHECK(later.step() == "+new new");
  CHECK(later.doors.held.empty());
}

TEST_CASE_METHOD(Studio, "a recording plays through reloads if it is given each version") {
  std::vector<Task> versions;
  BrainMaker maker(5);
  for (std::uint64_t edit = 0; edit < 6; ++edit) {
    versions.push_back(maker.make());
    maker.edit(edit);
  }
  start(versions[0]);
  std::string bytes;
  const auto write = [&](std::string_view more) -> Result<void> {
    bytes += more;
    return {};
  };
  Recorder recorder = Recorder::start(world, {.write = write, .checkpoint_interval = 7}).value();
  std::vector<std::uint64_t> hashes{0, world.hash()};
  for (std::size_t tick = 0; tick < 60; ++tick) {
    if (tick % 10 == 0) define(versions[tick / 10]);
    step();
    hashes.push_back(world.hash());
  }
  REQUIRE_OK(recorder.finish());
  const Recording recording = Recording::read(bytes).value();
  const auto play = [&](std::size_t count) {
    const auto set_up = [&versions, count](World& copy) -> Result<void> {
      copy.add_system<Doors>();
      for (std::size_t index = 0; index < count; ++index)
        WITS_TRY(copy.add_system<BrainRegistry>().define("npc", versions[index]));
      return {};
    };
    return Playback::start(recording, {.set_up = set_up}).value();
  };
  Playback whole = play(versions.size());
  for (std::size_t turn = 0; turn < 120; ++turn) {
    const std::size_t tick = 1 + (turn < 60 ? turn : turn * 37 % 61);
    REQUIRE_OK(whole.seek(tick));
    CHECK(whole.world().hash() == hashes[tick]);
  }
  Playback partial = play(1);
  REQUIRE_OK(partial.seek(11));
  CHECK(refusal(partial.seek(61)) == Has{"see set_up"});
}

TEST_CASE("brains that are edited at random keep their starts and stops paired, and rewind and save") {
  std::set<std::uint64_t> brains_seen;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 1);
    BrainMaker maker(seed);
    Studio studio;
    studio.start(maker.make());
    studio.spawn();
    for (int round = 0; round < 8; ++round) {
      INFO("round " << round);
      const std::uint64_t undisturbed = studio.world.hash();
      studio.define(maker.make());
      REQUIRE(studio.world.hash() == undisturbed);

      Checkpoint before;
      studio.world.checkpoint(before);
      studio.step(3);
      const std::uint64_t unedited = studio.world.hash();
      studio.world.rewind(before);

      maker.edit(random.below(1000000));
      const Task edited = maker.make();
      brains_seen.insert(edited.fingerprint());
      const int steps = static_cast<int>(random.below(6));
      const auto reload = [&] {
        studio.define(edited);
        studio.step(steps);
        return studio.world.hash();
      };
      const std::uint64_t reloaded = reload();
      studio.world.rewind(before);
      studio.step(3);
      REQUIRE(studio.world.hash() == unedited);
      studio.world.rewind(before);
      REQUIRE(reload() == reloaded);
      REQUIRE(studio.doors.faults + studio.doors.sweeps == 0);

      Studio later;
      later.define(edited);
      REQUIRE_OK(later.world.load(studio.world.save()));
      if (steps > 0) REQUIRE(later.world.hash() == reloaded);
    }
    studio.brains.reset();
    REQUIRE(studio.doors.held.empty());
    REQUIRE(studio.doors.faults + studio.doors.sweeps == 0);
  }
  CHECK(brains_seen.size() > 600);
}
