#include <cli/thread_pool.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <support/test.hpp>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Arrival {
  float overshoot = 0;  ///< metres past the target, along the line from the start
  float facing = 0;     ///< the cosine between that line and the last heading
  float miss = 0;       ///< metres from the target at the end
  float most_force = 0;
  bool rests = false;
};

/// Runs until the vehicle has stood still for ten steps.
Arrival watch_arrival(Field& field, EntityId id, Vec3 target, double dt, double most_seconds = 1500) {
  const Vehicle& body = field[id];
  const Vec3 line = unit(target - body.position);
  Arrival seen;
  int still = 0;
  for (int step = 0; step * dt < most_seconds && still < 10; ++step) {
    const Vehicle before = body;
    field.run(1, dt);
    if (body.moved_by_game) field[id].position += body.velocity * static_cast<float>(dt);
    seen.overshoot = math::larger(seen.overshoot, dot(body.position - target, line));
    seen.most_force = math::larger(seen.most_force, length(field.steering.force(id)));
    const bool stands =
        body.velocity == Vec3{} && body.position == before.position && body.heading == before.heading;
    still = stands ? still + 1 : 0;
  }
  seen.facing = dot(body.heading, line);
  seen.miss = distance(body.position, target);
  seen.rests = still == 10;
  return seen;
}

void check_clean(const Arrival& seen) {
  CHECK(seen.rests);
  CHECK(seen.overshoot <= 0.05F);
  CHECK(seen.facing > 0.99F);
  CHECK(seen.miss < 0.002F);
}

void check_seeded_arrival(std::uint32_t seed) {
  INFO("seed " << seed);
  Dice dice{Random::mixed(seed, 1)};
  Vehicle body = dice.vehicle();
  const Vec3 bearing = dice.direction();
  const Vec3 target = body.position + bearing * dice.scale(0.5, 100);
  const bool starts_askew = dice.chance(0.4);
  body.velocity = starts_askew ? dice.direction() : unit(target - body.position);
  body.velocity *= dice.chance(0.3) ? 0 : dice.between(0, body.max_speed);
  const float deceleration = dice.chance(0.4) ? 3 : dice.scale(0.02, 10);
  const float tolerance = dice.chance(0.8) ? 0 : dice.scale(0.01, 0.3);

  Field field;
  const EntityId id = field.add(body, {Arrive{target, {}, deceleration, tolerance}});
  const Arrival seen = watch_arrival(field, id, target, dice.step());
  CHECK(seen.rests);
  CHECK(seen.miss <= tolerance + 0.002F + float_gap_at(target));
  CHECK(seen.most_force <= body.max_force * 1.001F);
  if (length_squared(body.velocity) * body.mass / (2 * body.max_force) > distance(body.position, target))
    return;
  CHECK(seen.overshoot <= 0.05F);
  // One that starts askew comes in on a curve.
  CHECK(seen.facing > (starts_askew ? 0 : 0.99F));
}

/// A behaviour of the game's own that arrives.
struct Dock {
  static constexpr std::string_view kind = "dock";
  static constexpr Vec3 berth{7, 0, -9};

  static Vec3 force(const SteeringContext& context) { return arrive_force(context.vehicle(), berth, 2, 0); }
  static std::optional<Destination> destination(const SteeringContext& /*context*/) {
    return Destination{.point = berth, .deceleration = 2};
  }
};

void add_travelers(Field& field, int count) {
  Dice dice{Random::mixed(5, 2)};
  for (int index = 0; index < count; ++index) {
    const Vehicle body = dice.vehicle();
    const Vec3 target = body.position + dice.direction() * 2.0F;
    const EntityId id = field.add(body, {Separation{}});
    if (index % 2 == 0) {
      field.steering.add(id, Arrive{.target = target, .deceleration = 0.3F}).value();
    } else {
      follow_waypoints(field.steering, id, {target, body.position, target + dice.direction()}).value();
    }
  }
}

}  // namespace

TEST_CASE("a vehicle that arrives comes to rest facing the way it came") {
  const double rate = GENERATE(10, 30, 60, 240);
  const Vec3 target{-9, 0, 12};
  Field field;
  const EntityId id = field.add({.position = {3, 0, -4}, .max_speed = 5, .max_force = 10}, {Arrive{target}});
  check_clean(watch_arrival(field, id, target, 1 / rate, 12));
}

TEST_CASE("seeded vehicles arrive without overshooting") {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) check_seeded_arrival(seed);
}

TEST_CASE("many seeded vehicles arrive without overshooting", "[slow]") {
  for (std::uint32_t seed = 21; seed <= 600; ++seed) check_seeded_arrival(seed);
}

TEST_CASE("every behaviour that arrives comes to rest") {
  Field field;
  const auto post = [&](Vec3 position) { return *field.world.entities().add({.position = position}); };
  const Vehicle lorry{.mass = 20, .max_speed = 8, .max_force = 60, .moved_by_game = GENERATE(false, true)};
  const Vec3 end = Dock::berth;
  const Vec3 aside{2, 0, 1};
  for (const Behavior& behavior :
       {Behavior(Arrive{.other = post(end)}), Behavior(Arrive{end}, 0.4F), Behavior(Arrive{end}, 5),
        Behavior(OffsetPursuit{post(end - aside), aside}),
        Behavior(Interpose{post(end - aside), post(end + aside)}), Behavior(FollowPath{}),
        Behavior(Dock{})}) {
    INFO(behavior.kind());
    const EntityId id = field.add(lorry, {behavior});
    REQUIRE_OK(field.steering.set_path(id, Path{{end}}));
    check_clean(watch_arrival(field, id, end, 0.05));
  }
}

TEST_CASE("a vehicle at rest follows a target that moves on") {
  Field field;
  const EntityId target = field.add({.position = {4, 0, 0}});
  const EntityId id = field.add({.max_speed = 3}, {Arrive{.other = target, .deceleration = 1}});
  check_clean(watch_arrival(field, id, {4, 0, 0}, 0.05));
  field[target].position.z = 0.1F;
  check_clean(watch_arrival(field, id, {4, 0, 0.1F}, 0.05));

  field[target].velocity = {0, 0, 1};
  field.run(400);
  CHECK(field[id].velocity == Near{{0, 0, 1}, 0.01F});
  CHECK(distance(field[id].position, field[target].position) < 1.1F);
  field[target].velocity = {};
  check_clean(watch_arrival(field, id, field[target].position, 0.05));
}

TEST_CASE("other behaviours still move a vehicle that has arrived") {
  const bool flees = GENERATE(false, true);
  Field field;
  const Vec3 home{4, 0, 0};
  const EntityId visitor = field.add({.position = {50, 0, 0}});
  const Behavior shy = flees ? Behavior(Flee{.other = visitor, .panic_distance = 2}) : Behavior(Separation{});
  const EntityId id = field.add({.max_speed = 3, .neighborhood_radius = 2}, {shy, Arrive{home}});
  check_clean(watch_arrival(field, id, home, 0.05));

  field[visitor].position = home + Vec3{0, 0, 0.5F};
  field.run(40);
  CHECK(field[id].position.z < -1);
  field[visitor].position = {50, 0, 0};
  const Arrival back = watch_arrival(field, id, home, 0.05);
  CHECK(back.rests);
  CHECK(back.miss < 0.002F);
}

TEST_CASE("heavy vehicles that keep apart still brake for their targets") {
  Field field;
  const auto add = [&](float x) {
    return field.add({.position = {x, 0, 0}, .mass = 30, .max_speed = 6, .neighborhood_radius = 5},
                     {Behavior(Separation{}, 0.1F), Arrive{{x, 0, 30}}});
  };
  const EntityId left = add(-1);
  add(1);
  CHECK(watch_arrival(field, left, {-1, 0, 30}, 0.05, 60).overshoot <= 0.05F);
  CHECK(distance(field[left].position, {-1, 0, 30}) < 0.5F);
}

TEST_CASE("arrivals give the same bits at every width and thread count and after a load") {
  const auto hash_with = [](std::uint32_t lanes, unsigned threads, bool reloads) {
    cli::ThreadPool pool(threads);
    Field field({.parallel_for = pool.parallel_for(), .max_vector_lanes = lanes});
    add_travelers(field, 1100);
    field.run(20);
    if (!reloads) {
      field.run(20);
      return field.world.hash();
    }
    const std::string save = field.world.save();
    CHECK(save == Has{"\"remainder\""});
    field.run(3);
    REQUIRE_OK(field.world.load(save));
    field.run(20);
    return field.world.hash();
  };
  const std::uint64_t portable = hash_with(1, 1, false);
  for (const std::uint32_t lanes : {4U, 8U, 16U}) CHECK(hash_with(lanes, 2, false) == portable);
  CHECK(hash_with(16, 1, true) == portable);
}
