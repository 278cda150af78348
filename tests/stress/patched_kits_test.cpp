// Saves that load after a patch, with the built-in systems holding things for the tasks that go.
#include <array>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/wits.hpp>

using namespace wits;
using namespace wits::test;

namespace {

struct SitDown {
  PlaceId seat{};

  void start(const TaskContext& context) const {
    context.get<PlaceSystem>().lock(seat, context.self, math::infinity).value();
  }
  static Status update(const TaskContext& /*context*/) { return Status::running; }
  void stop(const TaskContext& context) const { context.get<PlaceSystem>().release(seat, context.self); }
  void fields(Archive& archive) { archive.field("seat", seat); }
};

struct Tavern {
  World world;
  PlaceSystem& places = world.add_system<PlaceSystem>();
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  BrainRegistry& brains = world.add_system<BrainRegistry>();
  PlaceId seat = places.add({.kind = "seat"}).value();
  EntityId guest = crowd.spawn({}).value();

  void think(const TreeNode& root) {
    brains.define("guest", BehaviorTree::create(root).value()).value();
    brains.assign(guest, "guest").value();
  }
  void play(int steps) {
    for (int step = 0; step < steps; ++step) world.step(0.05).value();
  }
};

}  // namespace

TEST_CASE("a lock and a trip end with the task that a patch took away") {
  Tavern before;
  before.think(TreeNode::parallel({TreeNode::task("sit", SitDown{before.seat}),
                                   TreeNode::task(actions::GoTo{.subject = {.target = Vec3{90, 0, 0}}})}));
  before.play(10);
  REQUIRE(before.places.lock_count(before.seat) == 1);

  Tavern after;
  const TreeNode later = TreeNode::sequence(
      {TreeNode::wait(9), TreeNode::task("sit", SitDown{after.seat}), TreeNode::task(actions::GoTo{})});
  after.think(GENERATE(true, false) ? later : TreeNode::wait(9));
  CHECK(after.world.load(before.world.save()).value().restarted.size() == 2);
  after.play(40);
  CHECK(after.places.lock_count(after.seat) == 0);
  CHECK(after.world.entities()[after.guest].velocity == Vec3{});
}

TEST_CASE("a guard whose state a patch took away loads, and starts from its first") {
  const auto set_up = [](World& world, const StateChart& chart) {
    auto& combat = world.add_system<CombatSystem>();
    combat.define_machine("sentry", chart).value();
    return combat.spawn({.machine = "sentry"}).value();
  };
  World before;
  const EntityId guard = set_up(before, combat_chart().state("nap", actions::Wait{.seconds = 99}));
  REQUIRE_OK(before.find<CombatSystem>()->set_state(guard, "nap"));
  REQUIRE_OK(before.step(0.1));

  World after;
  set_up(after, combat_chart());
  const LoadReport report = after.load(before.save()).value();
  REQUIRE(report.restarted.size() == 1);
  CHECK(report.restarted[0].agent == guard);
  CHECK(report.restarted[0].task == "nap");
  REQUIRE_OK(after.step(0.1));
  CHECK(after.find<CombatSystem>()->state(guard) == state_names::patrol);
}

TEST_CASE("a system that a kit has added already takes the options that the game then gives") {
  World world;
  world.add_system<CombatSystem>();
  CHECK(world.add_system<CrowdSystem>(CrowdOptions{.door_seconds = 3}).options().door_seconds == 3);
  CHECK(world.add_system<NavSystem>(NavOptions{.budget = 77}).options().budget == 77);
}

TEST_CASE("a sliced search ends while its map keeps changing") {
  const auto grid =
      make_shared_object<Grid>(Grid::from_rows(std::vector<std::string>(40, std::string(40, '.'))).value());
  const Shared<NavMap> map = make_nav_map(grid);
  for (int y = 1; y < 40; ++y) grid->set_walkable({20, y}, false).value();
  NavSearch search;
  REQUIRE_OK(search.start({0.5F, 0, 39.5F}, {39.5F, 0, 39.5F}));
  int calls = 0;
  for (; calls < 20 && search.is_searching(); ++calls) {
    grid->set_walkable({5, 5}, calls % 2 != 0).value();
    search.resume(*map, 1);
  }
  CHECK(calls > 1);
  CHECK(search.path().status == PathStatus::found);
}

TEST_CASE(
    "a retuned style or kind reaches saved agents, and a soldier whose weapon is gone is issued another") {
  const auto set_up = [](World& world, float speed, const Name& weapon) {
    auto& troops = world.add_system<SoldierSystem>();
    auto& crowd = world.add_system<CrowdSystem>();
    soldiers::Kind kind = *troops.find_kind("human");
    kind.body.speed = speed;
    kind.armory.weapons.push_back(kind.armory.weapons.front());
    kind.armory.weapons.back().name = weapon;
    kind.armory.loadouts = {{.loadout = {.primary = weapon}}};
    troops.define_kind("archer", kind).value();
    crowd.define_style("porter", {.speed = speed}).value();
    return std::array{troops.spawn({.kind = "archer"}).value(),
                      crowd.spawn({5, 0, 0}, {.style = "porter"}).value(), crowd.spawn({9, 0, 0}).value()};
  };
  World before;
  const auto [archer, porter, hurried] = set_up(before, 1, "crossbow");
  before.entities()[hurried].max_speed = 9;
  World after;
  set_up(after, 4, "longbow");
  REQUIRE_OK(after.load(before.save()));
  CHECK(after.entities()[archer].max_speed == 4);
  CHECK(after.entities()[porter].max_speed == 4);
  CHECK(after.entities()[hurried].max_speed == 9);
  CHECK(after.find<SoldierSystem>()->find(archer)->inventory.slots[0].weapon == "longbow");
}

TEST_CASE("an expectation keeps its count when a scenario is made longer, and another edit is reported") {
  const auto scenario = [](int ticks, std::string_view bounds) {
    return Scenario::read(
               detail::concat(
                   R"({"schema": "wits-scenario", "version": 1, "dt": 0.05, "ticks": )", ticks,
                   R"(, "agents": [{"id": "ann", "kind": "nav", "position": [0, 0, 0], "target": [2, 0, 0]}],
        "expect": [{"event": "arrived", )",
                   bounds, "}]}"))
        .value();
  };
  Scenario before = scenario(100, R"("at_most": 0)");
  while (before.world().tick() < 100) before.step().value();
  Scenario longer = scenario(300, R"("at_least": 2)");
  CHECK(longer.world().load(before.world().save()).value().changed.empty());
  CHECK(longer.expectations().at(0).count == 1);
  Scenario later = scenario(300, R"("from_tick": 90)");
  CHECK(later.world().load(before.world().save()).value().changed == Vector<Name>{"expect[0]"});
}

TEST_CASE("WITS_TRY passes on a lock that was not granted") {
  Tavern tavern;
  const auto sit = [&](EntityId guest) -> Result<void> {
    WITS_TRY(tavern.places.lock(tavern.seat, guest));
    return {};
  };
  REQUIRE_OK(sit(tavern.guest));
  CHECK(sit(tavern.crowd.spawn({}).value()).error().code == ErrorCode::conflict);
}
