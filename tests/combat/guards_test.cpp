#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/actions.hpp>
#include <wits/grid.hpp>
#include <wits/kits/combat.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Shared<const Grid> two_rooms() {
  return share(
      *Grid::from_rows({"............", "............", "............", "#########..#", "............",
                        "............", "............", "............", "............"}));
}

struct Level {
  explicit Level(const Shared<const Grid>& grid = {}, std::uint64_t seed = 1)
      : world({.seed = seed}), map(grid) {
    combat.set_map(map).value();
  }

  /// Steps until `done`, for at most this long. No guard may be in a wall on the way.
  template <class Done>
  bool run_until(double seconds, Done done) {
    for (const double end = world.now() + seconds; !time_reached(world.now(), end);) {
      world.step(0.05).value();
      blows += combat.attacks().size();
      world.entities().for_each([&](EntityId id, const Vehicle& body) {
        if (map && combat.find(id) != nullptr && !map->is_walkable(map->cell_at(body.position)))
          FAIL("in a wall");
      });
      if (done()) return true;
    }
    return false;
  }
  void run(double seconds) {
    run_until(seconds, [] { return false; });
  }
  bool reaches(EntityId guard, std::string_view state, double seconds) {
    return run_until(seconds, [&] { return combat.state(guard) == state; });
  }
  Vehicle& operator[](EntityId id) { return world.entities()[id]; }

  World world;
  Shared<const Grid> map;
  CombatSystem& combat = world.add_system<CombatSystem>();
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  std::size_t blows = 0;
};

}  // namespace

TEST_CASE("without senses a combatant changes state at yuka-kit's ranges") {
  Level level;
  const EntityId hero = *level.world.entities().add({});
  const EntityId slime = *level.combat.spawn({.speed = 0, .target = hero});
  const auto state_at = [&](float metres, float height = 1.5F) {
    level[hero].position = {metres, height, 0};
    level.run(0.05);
    return level.combat.state(slime).str();
  };
  const auto steers_by = [&] { return level.world.find<SteeringSystem>()->behaviors(slime); };
  const auto has = [&](std::string_view kind) {
    return std::ranges::count(steers_by(), kind, &Behavior::kind) == 1;
  };
  CHECK(state_at(15.1F) == "patrol");
  CHECK(has("wander"));
  CHECK(state_at(15) == "chase");
  CHECK(state_at(25) == "chase");
  CHECK((has("pursuit") && has("separation") && !has("wander")));
  CHECK(state_at(2.5F, 40) == "chase");
  CHECK(state_at(2.5F) == "attack");
  CHECK(state_at(4) == "attack");
  CHECK(has("arrive"));
  CHECK(state_at(4.1F) == "chase");
  CHECK(state_at(25.1F) == "patrol");
  REQUIRE_OK(level.combat.set_state(slime, "flee"));
  CHECK(state_at(20) == "flee");
  CHECK(has("flee"));
  CHECK(state_at(20.1F) == "patrol");
}

TEST_CASE("a combatant strikes at once and then once a cooldown until its target is gone") {
  Level level;
  const EntityId hero = *level.world.entities().add({.position = {8, 0, 0}});
  const EntityId slime = *level.combat.spawn({.speed = 3, .target = hero});
  CHECK(level[slime].max_force == 6);
  REQUIRE(level.reaches(slime, "attack", 5));
  level.run(0.05);
  REQUIRE(level.combat.attacks().size() == 1);
  CHECK(level.combat.attacks()[0].target == hero);
  level.run(3);
  CHECK(level.blows == 4);
  level.world.entities().remove(hero);
  CHECK(level.reaches(slime, "patrol", 0.2));
}

TEST_CASE("the dead lie still until they are revived") {
  Level level;
  const EntityId slime = *level.combat.spawn({});
  level.run(1);
  REQUIRE_OK(level.combat.set_state(slime, "dead"));
  const Vec3 grave = level[slime].position;
  level.run(1);
  CHECK(level[slime].position == grave);
  CHECK_FALSE(level[slime].active);
  REQUIRE_OK(level.combat.set_state(slime, "patrol"));
  level.run(1);
  CHECK(level[slime].position != grave);
}

TEST_CASE("bad options and unknown states are refused and change nothing") {
  Level level;
  const EntityId slime = *level.combat.spawn({});
  const std::uint64_t before = level.world.hash();
  CHECK(refusal(level.combat.set_state(slime, "chsae")) ==
        Has{"unknown state \"chsae\"; did you mean \"chase\"?"});
  CHECK(refusal(level.combat.spawn({.speed = -1})) == Has{"speed: must be"});
  CHECK(refusal(level.combat.spawn({.target = {7, 1}})) == Has{"target: entity #7.1"});
  CHECK(refusal(level.combat.spawn({.rules = {.attack_range = 9}})) == Has{"rules.chase_range"});
  CHECK(refusal(level.combat.spawn({.machine = "comabt"})) == Has{"did you mean \"combat\"?"});
  CHECK(refusal(level.combat.add(slime, {})) == Has{"already"});
  CHECK(level.world.hash() == before);
}

TEST_CASE("a rewired machine takes the game's own arrows") {
  Level level;
  REQUIRE_OK(level.combat.define_machine("coward", combat_chart().reroute("patrol", "detected", "flee")));
  const EntityId hero = *level.world.entities().add({.position = {3, 0, 0}});
  const EntityId coward = *level.combat.spawn({.target = hero, .machine = "coward"});
  CHECK(level.reaches(coward, "flee", 0.1));
  CHECK(level.reaches(coward, "patrol", 15));
  CHECK(level[coward].position.x < -15);
}

TEST_CASE("a guard paths round a wall and never strikes through it") {
  Level level(two_rooms());
  const EntityId hero = *level.world.entities().add({.position = {1.5F, 0, 4.5F}});
  const EntityId guard = *level.combat.spawn({.position = {1.5F, 0, 2.5F}, .target = hero});
  level.run(4);
  CHECK(level.blows == 0);
  CHECK(level.reaches(guard, "attack", 8));
  CHECK(level[guard].position.z > 4);
}

TEST_CASE("a guard searches where it last saw its target and then gives up") {
  Level level(two_rooms());
  const Vec3 last_seen{5.5F, 0, 0.5F};
  const EntityId hero = *level.world.entities().add({.position = last_seen});
  const EntityId guard = *level.combat.spawn({.position = {0.5F, 0, 0.5F},
                                              .heading = {1, 0, 0},
                                              .target = hero,
                                              .senses = Senses{},
                                              .rules = {.search_time = 3, .search_radius = 1},
                                              .route = {{0.5F, 0, 0.5F}}});
  REQUIRE(level.reaches(guard, "chase", 0.3));
  level[hero].position = {5.5F, 0, 8.5F};
  REQUIRE(level.reaches(guard, "search", 2));
  CHECK(level.combat.find(guard)->focus.position == last_seen);
  REQUIRE(level.run_until(3, [&] { return distance(level[guard].position, last_seen) <= 0.75F; }));
  const double arrived = level.world.now();
  REQUIRE(level.reaches(guard, "patrol", 4));
  CHECK(level.world.now() - arrived == Approx(3).margin(0.15));
  CHECK_FALSE(level.run_until(10, [&] { return level.combat.state(guard) != "patrol"; }));
  CHECK(level.blows == 0);
}

TEST_CASE("a guard ignores what it has not sensed and looks into a noise") {
  Level level(two_rooms());
  const EntityId hero = *level.world.entities().add({.position = {0.5F, 0, 4.5F}});
  const EntityId guard = *level.combat.spawn(
      {.position = {0.5F, 0, 2.5F}, .target = hero, .senses = Senses{}, .route = {{0.5F, 0, 2.5F}}});
  CHECK_FALSE(level.run_until(3, [&] { return level.combat.state(guard) != "patrol"; }));
  const bool is_stone = GENERATE(false, true);
  REQUIRE_OK(level.world.find<PerceptionSystem>()->make_noise(
      {.position = {0.5F, 0, 5.5F}, .source = is_stone ? TargetId{} : hero}));
  CHECK(level.reaches(guard, "search", 0.1));
  CHECK(level.reaches(guard, "attack", 12));
  CHECK(level.combat.find(guard)->focus.in_view);
}

TEST_CASE("a walker goes as near as it can and sets off again when the way opens") {
  const Shared<Grid> map = make_shared_object<Grid>(*two_rooms());
  for (const int x : {9, 10}) REQUIRE_OK(map->set_walkable({x, 3}, false));
  Level level(Shared<const Grid>{map});
  const EntityId walker = *level.world.entities().add(
      {.position = {6.5F, 0, 0.5F}, .max_speed = 3, .max_force = 8, .bounding_radius = 0.4F});
  const auto trip_ends = [&] { return level.crowd.status(walker) != TripStatus::under_way; };
  REQUIRE_OK(level.crowd.go_to(walker, {1.5F, 0, 7.5F}));
  REQUIRE(level.run_until(10, trip_ends));
  CHECK(level.crowd.status(walker) == TripStatus::unreachable);
  CHECK(level.world.explain(walker)["crowd"]["reason"] == Value("disconnected"));
  CHECK(distance(level[walker].position, {1.5F, 0, 2.5F}) < 0.5F);
  REQUIRE_OK(map->set_walkable({10, 3}, true));
  REQUIRE(level.run_until(3.1, [&] { return !trip_ends(); }));
  REQUIRE(level.run_until(15, trip_ends));
  CHECK(level.crowd.status(walker) == TripStatus::arrived);
}

TEST_CASE("walkers cross random mazes at any frame rate") {
  const int seed = GENERATE(range(1, 13));
  Random random = Random::mixed(static_cast<std::uint64_t>(seed), 1);
  Grid grid = *Grid::create(24, 24, {.cell_size = seed % 2 == 0 ? 1.0F : 2.5F});
  for (int wall = 0; wall < 170; ++wall) {
    const auto cell = static_cast<std::int32_t>(random.below(24 * 24));
    REQUIRE_OK(grid.set_walkable({cell % 24, cell / 24}, false));
  }
  const GridCell from = *nearest_walkable(grid, GridCell{12, 12});
  const Vec3 goal = grid.center_of(*nearest_reachable(grid, from, {seed % 3 * 11, 0}));
  Level level(share(grid));
  const EntityId walker = *level.world.entities().add(
      {.position = grid.center_of(from), .max_speed = 4, .max_force = 8, .bounding_radius = 0.4F});
  REQUIRE_OK(level.crowd.go_to(walker, goal));
  while (level.crowd.status(walker) == TripStatus::under_way && level.world.now() < 90) {
    level.world.step(seed % 4 == 0 ? 0.25 : 1.0 / 60).value();
    if (!grid.is_walkable(grid.cell_at(level[walker].position))) FAIL("in a wall");
  }
  CHECK(level.crowd.status(walker) == TripStatus::arrived);
}

TEST_CASE("a save made mid-chase with a wait a search and a message pending carries on bit for bit") {
  const auto set_up = [](Level& level) {
    level.world.find<NavSystem>()->set_options({.budget = 1}).value();
    level.world.find<BrainRegistry>()->define("waiter", actions::Wait{.seconds = 1}).value();
  };
  Level first(two_rooms());
  set_up(first);
  const EntityId hero = *first.world.entities().add({.position = {1.5F, 0, 7.5F}});
  const EntityId guard = *first.combat.spawn({.position = {1.5F, 0, 0.5F}, .target = hero});
  REQUIRE_OK(first.world.find<BrainRegistry>()->assign(hero, "waiter"));
  REQUIRE_OK(first.world.send({.name = "relief", .receiver = guard}, 3));
  first.run(0.4);
  REQUIRE(first.combat.state(guard) == "chase");
  REQUIRE(first.crowd.is_planning(guard));

  Level second(two_rooms(), 99);
  set_up(second);
  TransitionListeners listeners;
  int transitions = 0;
  listeners.add([&](const TaskContext&, const Transition&) { ++transitions; });
  second.world.provide(listeners);
  REQUIRE_OK(second.world.load(first.world.save()));
  CHECK(transitions == 0);
  for (int tick = 0; tick < 1800; ++tick) {
    first.run(0.05);
    second.run(0.05);
    if (first.world.hash() != second.world.hash()) FAIL("parted on tick " << tick);
  }
  CHECK(second.blows > 0);
  CHECK(transitions > 0);
}

TEST_CASE("a guard picks the same search spots after each load whatever other worlds do") {
  Level first(two_rooms());
  const EntityId guard = *first.combat.spawn({.position = {1.5F, 0, 6.5F}, .senses = Senses{}});
  REQUIRE_OK(first.world.find<PerceptionSystem>()->make_noise({.position = {5.5F, 0, 6.5F}}));
  first.run(1);
  const std::string save = first.world.save();
  const auto ends_at = [&](bool with_neighbour) {
    Level loaded(two_rooms());
    loaded.world.load(save).value();
    loaded.run_until(5, [&] {
      if (with_neighbour) first.run(0.1);
      return false;
    });
    return loaded[guard].position;
  };
  const Vec3 alone = ends_at(false);
  CHECK(distance(alone, {5.5F, 0, 6.5F}) > 0.8F);
  CHECK(ends_at(true) == alone);
}

TEST_CASE("a guard removed in mid-search leaves nothing behind") {
  Level level(two_rooms());
  REQUIRE_OK(level.world.find<NavSystem>()->set_options({.budget = 2}));
  const EntityId hero = *level.world.entities().add({.position = {1.5F, 0, 7.5F}});
  const EntityId first = *level.combat.spawn({.position = {1.5F, 0, 0.5F}, .target = hero});
  const EntityId second = *level.combat.spawn({.position = {3.5F, 0, 0.5F}, .target = hero});
  level.run(0.2);
  REQUIRE(level.crowd.is_planning(first));
  level.world.entities().remove(first);
  REQUIRE_OK(level.world.load(level.world.save()));
  CHECK(level.reaches(second, "attack", 15));
}

TEST_CASE("walkers pass each other head on and part when they start on one spot") {
  Level level;
  std::vector<EntityId> walkers;
  for (const Vec3 start : {Vec3{-5, 0, 0}, Vec3{5, 0, 0}, Vec3{0, 0, 9}, Vec3{0, 0, 9}}) {
    walkers.push_back(*level.world.entities().add(
        {.position = start, .max_speed = 3, .max_force = 12, .bounding_radius = 0.4F}));
    REQUIRE_OK(level.crowd.go_to(walkers.back(), {-start.x, 0, start.z}));
  }
  level.run(8);
  CHECK(level.crowd.status(walkers[0]) == TripStatus::arrived);
  CHECK(level.crowd.status(walkers[1]) == TripStatus::arrived);
  CHECK(distance(level[walkers[2]].position, level[walkers[3]].position) >= 0.8F);
}

TEST_CASE("a guard that was stuck tries again and one that flees goes round corners") {
  Level level(share(*Grid::from_rows({"............", "###########.", "............"})));
  const EntityId hero = *level.world.entities().add({.position = {11.5F, 0, 0.5F}});
  const EntityId crate = *level.world.entities().add({.position = {4.5F, 0, 0.5F}, .bounding_radius = 0.4F});
  REQUIRE_OK(level.crowd.add_body(crate));
  const EntityId guard =
      *level.combat.spawn({.position = {0.5F, 0, 0.5F}, .target = hero, .rules = {.safe_range = 9}});
  REQUIRE(level.run_until(15, [&] { return level.crowd.status(guard) == TripStatus::unreachable; }));
  level.world.entities().remove(crate);
  CHECK(level.reaches(guard, "attack", 10));
  level[hero].position = {6.5F, 0, 0.5F};
  REQUIRE_OK(level.combat.set_state(guard, "flee"));
  CHECK(level.run_until(15, [&] { return level[guard].position.z > 2; }));
}
