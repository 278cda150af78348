#include <bench/flock_workload.hpp>
#include <cli/thread_pool.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/world.hpp>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Too large to be held in place, and not marked thread-safe.
struct Gusts {
  static constexpr std::string_view kind = "gusts";
  Vector<Vec3> forces{};
  std::uint32_t blown = 0;

  Vec3 force(const SteeringContext& /*context*/) {
    return forces.empty() ? Vec3{} : forces[blown++ % forces.size()];
  }
  void fields(Archive& archive) {
    archive.field("forces", forces);
    archive.field("blown", blown);
  }
};

struct Broken {
  static constexpr std::string_view kind = "broken";
  static Vec3 force(const SteeringContext& /*context*/) { return {std::nanf(""), 0, 0}; }
};

/// Mixed radii, heights and behaviours, in a clump, a line and far-flung pairs.
void add_awkward_flock(Field& field, std::uint32_t seed, int count) {
  Random random = Random::mixed(seed, 0);
  const auto spread = [&](double reach) { return static_cast<float>(random.between(-reach, reach)); };
  for (int index = 0; index < count; ++index) {
    Vec3 position{spread(seed % 3 == 0 ? 0.5 : 12), seed % 2 == 0 ? spread(2) : 0, spread(12)};
    if (seed % 4 == 1 && index % 7 == 0) position += Vec3{1e5F, 0, -3e4F} * static_cast<float>(index % 3);
    const float radius = index == 5 ? 40 : std::abs(spread(3));
    const EntityId id = field.add({.position = position,
                                   .heading = {spread(1), 0, 0.1F},
                                   .max_speed = 3,
                                   .neighborhood_radius = radius},
                                  {Separation{}, Alignment{}, Cohesion{}});
    if (index % 11 == 3) field.steering.add(id, Gusts{{{1, 0, 0}, {0, 0, 2}}}).value();
    if (index % 13 == 4) field.steering.release(id);
    if (index % 17 == 6) field[id].active = false;
  }
}

}  // namespace

TEST_CASE("the flock workload starts as published") {
  Field field;
  bench::add_birds(field.world, bench::make_birds(1000));
  const EntityId first = field.world.entities().id_at(0);
  CHECK(field[first].position == Near{{4.018429F, 0, -15.724878F}, 1e-6F});
  field.run(1, 1.0 / 60);
  CHECK(field[first].velocity == Near{{0.0618379F, 0, 0.8436592F}, 1e-6F});
}

TEST_CASE("the kernel finds the forces that a scan of all pairs does") {
  const auto seed = static_cast<std::uint32_t>(GENERATE(range(1, 13)));
  Field field;
  add_awkward_flock(field, seed, 150);
  std::vector<std::pair<EntityId, Vec3>> wanted;
  field.world.entities().for_each([&](EntityId id, Vehicle& self) {
    self.max_force = math::infinity;
    if (!self.active || field.steering.behaviors(id).size() != 3) return;
    Vec3 repulsion{};
    Vec3 headings{};
    Vec3 offsets{};
    float count = 0;
    std::as_const(field.world).entities().for_each([&](EntityId other_id, const Vehicle& other) {
      const Vec3 away = self.position - other.position;
      if (other_id == id || !other.active || length(away) > self.neighborhood_radius) return;
      if (length_squared(away) > 0) repulsion += away / length_squared(away);
      headings += other.heading;
      offsets -= away;
      ++count;
    });
    wanted.emplace_back(id, count > 0 ? repulsion + headings / count - self.heading + unit(offsets) : Vec3{});
  });
  field.run(1);
  for (const auto& [id, force] : wanted) REQUIRE(field.steering.force(id) == Near{force, 2e-3F});
}

TEST_CASE("every vector width and thread count gives the same bits") {
  const auto seed = static_cast<std::uint32_t>(GENERATE(1, 2, 3));
  const auto hash_with = [&](std::uint32_t lanes, unsigned threads) {
    cli::ThreadPool pool(threads);
    Field field({.parallel_for = pool.parallel_for(), .max_vector_lanes = lanes});
    REQUIRE(field.steering.kernel_lanes() <= lanes);
    add_awkward_flock(field, seed, 1100);
    field.run(5);
    return field.world.hash();
  };
  const std::uint64_t portable = hash_with(1, 1);
  for (const std::uint32_t lanes : {4U, 8U, 16U}) CHECK(hash_with(lanes, 1) == portable);
  CHECK(hash_with(16, 2) == portable);
}

TEST_CASE("a flock allocates through the hook within its budget and not at all once steady") {
  static std::size_t live = 0;
  const AllocatorHooks before = set_allocator(
      {.allocate = [](std::size_t size, std::size_t, void*) { return live += size, ::operator new(size); },
       .deallocate = [](void* block, std::size_t size, std::size_t,
                        void*) { live -= size, ::operator delete(block); }});
  std::size_t bytes_each = 0;
  std::size_t allocations = 0;
  {
    Field field;
    bench::add_birds(field.world, bench::make_birds(4000));
    field.run(2);
    allocations = count_allocations([&] { field.run(10); });
    bytes_each = live / 4000;
  }
  set_allocator(before);
  CHECK(allocations == 0);
  CHECK(bytes_each > sizeof(Vehicle));
  CHECK(bytes_each <= 512);
  CHECK(live == 0);
}

TEST_CASE("bad values are refused by name and a step of 0 moves nothing") {
  Field field;
  const EntityId id = field.add({.velocity = {1, 0, 0}}, {Wander{}});
  const std::uint64_t before = field.world.hash();
  CHECK(refusal(field.steering.add(id, Arrive{.deceleration = 0})) ==
        Has{"arrive.deceleration: must be from"});
  CHECK(refusal(field.steering.set(id, Seek{.target = {std::nanf(""), 0, 0}})) == Has{"seek.target[0]"});
  CHECK(refusal(field.steering.add(id, Pursuit{})) == "pursuit.other: must name an entity");
  CHECK(refusal(field.steering.add(id, Separation{}, math::infinity)) == Has{"separation.weight"});
  CHECK(refusal(field.steering.add(EntityId{9, 1}, Wander{})) == "vehicle: entity #9.1 does not exist");
  CHECK(refusal(add_base_behaviors(field.steering, id, {.obstacle_avoidance = std::nanf("")})) ==
        Has{"obstacle_avoidance"});
  CHECK(refusal(field.steering.set_path(id, Path{.waypoints = {{}}, .index = 1})) ==
        Has{"past the last waypoint"});
  CHECK(field.world.hash() == before);
  field.run(3, 0);
  CHECK(field[id].position == Vec3{});
  CHECK(field[id].velocity == Vec3{1, 0, 0});
}

TEST_CASE("no NaN is stored whatever the behaviours ask for") {
  Field field;
  const EntityId still = field.add({.max_speed = 0});
  const EntityId stacked = field.add({.max_speed = 0}, {Pursuit{still}, Evade{still}, Interpose{still, still},
                                                        Separation{}, Cohesion{}, FollowPath{}, OnPath{}});
  const EntityId rocket = field.add({.mass = 1e-6F, .max_speed = 1e6F, .max_force = math::infinity},
                                    {Flee{.panic_distance = math::infinity}, Broken{}});
  REQUIRE_OK(field.steering.set_smoothing(stacked, 5));
  field.run(3, 1e6);
  REQUIRE_OK(validate(field.world));
  CHECK(field[stacked].heading == Vec3{0, 0, 1});
  CHECK(field[rocket].position.z == world_extent);
  REQUIRE(field.world.events().size() == 1);
  CHECK(field.world.events()[0].name == "bad_force");
  CHECK(field.world.events()[0].detail == "broken");
}

TEST_CASE("a vehicle turns the short way at its turn rate and then stays") {
  Field field;
  const EntityId id = field.add({.heading = direction_of_yaw(math::radians(350)),
                                 .max_turn_rate = static_cast<float>(math::radians(5))});
  REQUIRE_OK(field.steering.face(id, direction_of_yaw(math::radians(10))));
  for (const double degrees : {-5, 0, 5, 10, 10, 10}) {
    field.run(1, 1);
    CHECK(yaw_of(field[id].heading) == Approx(math::radians(degrees)).margin(1e-5));
  }
  CHECK(turn_towards({0, 0, 1}, {0, 0, -1}, math::pi / 2) == Near{{1, 0, 0}});
}

TEST_CASE("wander spreads the same at any frame rate") {
  const auto spread_at = [](int rate) {
    Field field;
    constexpr int count = 600;
    for (int index = 0; index < count; ++index)
      field.add({.velocity = {0, 0, 3}, .max_speed = 3}, {Wander{.bearing = {0, 1}}});
    field.run(rate, 1.0 / rate);
    double sum = 0;
    field.world.entities().for_each(
        [&](EntityId, const Vehicle& body) { sum += yaw_of(body.heading) * yaw_of(body.heading); });
    return std::sqrt(sum / count);
  };
  const double usual = spread_at(60);
  CHECK(usual > 0.02);
  CHECK(spread_at(15) == Approx(usual).epsilon(0.15));
  CHECK(spread_at(240) == Approx(usual).epsilon(0.15));
}

TEST_CASE("obstacle avoidance is the same to either side and ignores what is overhead") {
  const auto track = [](Vec3 obstacle) {
    Field field;
    const EntityId rock =
        *field.world.entities().add({.position = obstacle, .bounding_radius = 1, .active = false});
    field.steering.add_obstacle(rock).value();
    const EntityId id = field.add({.velocity = {0, 0, 3}, .max_speed = 3, .bounding_radius = 0.4F},
                                  {ObstacleAvoidance{}, Seek{{0, 0, 40}}});
    std::vector<Vec3> positions;
    for (int step = 0; step < 120; ++step) {
      field.run(1);
      positions.push_back(field[id].position);
      REQUIRE(distance(positions.back(), obstacle) > 1);
    }
    return positions;
  };
  const float offset = GENERATE(0.1F, 0.6F, 1.2F);
  const std::vector<Vec3> left = track({offset, 0, 10});
  const std::vector<Vec3> right = track({-offset, 0, 10});
  for (std::size_t step = 0; step < left.size(); ++step)
    REQUIRE(left[step] == Near{right[step] * Vec3{-1, 1, 1}});
  CHECK(left[60].x < -0.1F);
  CHECK(track({0, 0, 10})[60].x > 0.1F);
  CHECK(track({offset, 30, 10}).back().x == 0);
}

TEST_CASE("the helpers add yuka-kit's behaviours and removing an absent one does nothing") {
  Field field;
  const EntityId id = field.add({.max_speed = 2, .max_force = 4});
  const auto listed = [&] {
    std::string text;
    for (const Behavior& behavior : field.steering.behaviors(id))
      text += detail::concat(behavior.kind(), ' ', behavior.weight(), ';');
    return text;
  };
  REQUIRE_OK(add_base_behaviors(field.steering, id));
  REQUIRE_OK(add_flocking_behaviors(field.steering, id));
  const BehaviorId seek = *field.steering.add(id, Seek{});
  clear_directional_behaviors(field.steering, id);
  CHECK_FALSE(field.steering.remove(id, seek));
  const std::string group = "separation 0.6;obstacle_avoidance 0.3;alignment 0.3;cohesion 0.4;";
  CHECK(listed() == group);

  REQUIRE_OK(follow_waypoints(field.steering, id, {{0, 0, 0}, {0, 0, 4}, {4, 0, 4}}));
  CHECK(listed() == group + "follow_path 1;on_path 1;");
  while (!field.steering.path(id)->is_finished()) field.run(1);
  CHECK(distance(field[id].position, {4, 0, 4}) > 2);
  field.run(400);
  CHECK(distance(field[id].position, {4, 0, 4}) < 0.3F);
  clear_waypoints(field.steering, id);
  CHECK(listed() == group);
}

TEST_CASE("the game's physics may own a body and steering works without a world") {
  Stage stage;
  auto& steering = stage.add_system<SteeringSystem>();
  const EntityId id = *stage.entities().add({.max_force = 0.5F, .moved_by_game = true});
  const BehaviorId first = *steering.add(id, Seek{{9, 0, 0}});
  REQUIRE_OK(steering.add(id, Flee{.target = {0, 0, 1}}));
  const Value reasons = steering.explain(id)["behaviors"];
  CHECK(reasons[1]["asks"] == Value(Vec3{0, 0, -1}));
  CHECK(reasons[1]["gets"] == Value(Vec3{}));
  REQUIRE_OK(steering.update(1));
  CHECK(stage.entities()[id].velocity == Vec3{0.5F, 0, 0});
  CHECK(stage.entities()[id].position == Vec3{});
  REQUIRE_OK(steering.set_active(id, first, false));
  REQUIRE_OK(steering.update(1));
  CHECK(steering.force(id).z < 0);
}

TEST_CASE("every tunable and a behaviour of the game's own come back from a save") {
  Field first;
  const EntityId other = first.add({.position = {9, 1, 2}, .velocity = {1, 0, 0}});
  const Vehicle tuned{{1, 2, 3}, {0.5F, 0, 0}, {1, 0, 0}, 2,     3,  math::infinity, 4,
                      0.5F,      20,           true,      false, 99, "tuned"};
  const EntityId id = first.add(tuned, {{Seek{{1, 1, 1}}, 0.3F},
                                        Flee{{2, 2, 2}, {}, math::infinity},
                                        Arrive{{3, 3, 3}, {}, 2, 0.5F},
                                        Pursuit{other, 2},
                                        Evade{other, 30, 3},
                                        OffsetPursuit{other, {1, 0, 2}},
                                        Interpose{other, other, 4},
                                        Separation{},
                                        Alignment{},
                                        Cohesion{},
                                        Wander{2, 3, 4},
                                        FollowPath{2},
                                        OnPath{3, 4},
                                        ObstacleAvoidance{5, 0.7F},
                                        Gusts{{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}}});
  REQUIRE_OK(first.steering.set_path(id, Path{{{0, 0, 0}, {5, 0, 5}}, true, 1}));
  REQUIRE_OK(first.steering.set_smoothing(id, 4));
  REQUIRE_OK(first.steering.add_obstacle(other));
  first.run(7);
  const std::string save = first.world.save();

  Field second;
  second.add({}, {Wander{}});
  const std::uint64_t before = second.world.hash();
  CHECK(refusal(second.world.load(save)) == Has{"behaviors[14].type: unknown behavior \"gusts\""});
  CHECK(second.world.hash() == before);
  REQUIRE_OK(second.steering.register_behavior(Gusts{}));
  REQUIRE_OK(second.world.load(save));
  CHECK(second[id].max_force == math::infinity);
  CHECK(second.steering.find<Evade>(id)->prediction_factor == 3);
  CHECK(second.steering.find<Gusts>(id)->blown == 7);
  first.run(50);
  second.run(50);
  CHECK(second.world.hash() == first.world.hash());
}

TEST_CASE("a loaded seeker follows its target and not where that was") {
  Field first;
  const EntityId target = first.add({.position = {10, 0, 0}});
  const EntityId seeker = first.add({.max_speed = 3}, {Seek{.other = target}});
  first.run(10);
  Field second;
  REQUIRE_OK(second.world.load(first.world.save()));
  second[target].position = {0, 0, -50};
  second.run(100);
  CHECK(second[seeker].velocity.z < -2.5F);
}
