#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <wits/perception.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr Vec3 origin{0, 0, 0};
constexpr Vec3 north{0, 0, 1};
const float not_a_number = std::nanf("");

struct Ray {
  Vec3 origin{};
  Vec3 direction{};
  float range = 0;
};

/// Physics in which every ray meets `first`, if it is within `at` metres.
struct OneThingAhead {
  std::string first = "hero";
  float at = 5;
  std::vector<Ray> rays{};

  VisionRaycast<std::string> raycast() {
    return [this](Vec3 from, Vec3 direction, float range) -> std::optional<std::string> {
      rays.push_back({from, direction, range});
      if (at > range) return {};
      return first;
    };
  }
};

bool is_hero(const std::string& hit) { return hit == "hero"; }

Vec3 anywhere(Random& random, double reach) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<float>(random.between(-reach, reach));
  return point;
}

}  // namespace

TEST_CASE("a cone includes its range and its edges") {
  CHECK(in_vision_cone(origin, north, {0, 0, 10}, 10, 0.5));
  CHECK_FALSE(in_vision_cone(origin, north, {0, 0, 10.001F}, 10, 0.5));
  CHECK(in_vision_cone(origin, north, {3, 0, 3}, 10, math::pi / 4));
  CHECK_FALSE(in_vision_cone(origin, north, {3.001F, 0, 3}, 10, math::pi / 4));
  CHECK(in_vision_cone(origin, north, {-3, 0, 0}, 10, math::pi / 2));
  CHECK(in_vision_cone(origin, north, {0, 0, -3}, 10, math::pi));
  CHECK(in_vision_cone(origin, north, {0, 0, 3}, 10, 0));
  CHECK_FALSE(in_vision_cone(origin, north, {0, 0, -3}, 10, 0));
  CHECK_FALSE(in_vision_cone(origin, north, {0, 5, 1}, 10, 1));
  CHECK(in_vision_cone(origin, north * 1e-20F, {0, 0, 3}, 10, 0.1));
}

TEST_CASE("a zero heading sees only a target in the same place and NaN sees nothing") {
  CHECK(in_vision_cone(north, origin, north, 0, 0));
  CHECK_FALSE(in_vision_cone(origin, origin, north, 10, math::pi));
  CHECK_FALSE(in_vision_cone(origin, north, {not_a_number, 0, 1}, 10, 3));
  CHECK_FALSE(in_vision_cone(origin, {not_a_number, 0, 1}, north, 10, 3));
  CHECK_FALSE(in_vision_cone(origin, north, north, not_a_number, 3));
  CHECK_FALSE(in_vision_cone(origin, north, north, 10, not_a_number));
}

TEST_CASE("the cone agrees with the angle between the directions") {
  Random random(11);
  int wrong = 0;
  int seen = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Vec3 forward = anywhere(random, 1);
    const Vec3 target = anywhere(random, 5);
    const double half_angle = random.between(0, math::pi);
    const double angle = std::acos(std::clamp(dot(unit(forward), unit(target)), -1.0F, 1.0F));
    if (std::abs(angle - half_angle) < 1e-3) continue;
    const bool found = in_vision_cone(origin, forward, target, 100, half_angle);
    wrong += found != (angle < half_angle) ? 1 : 0;
    seen += found ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(seen == Approx(10000).margin(500));
}

TEST_CASE("light scales the range and is clamped") {
  CHECK(*light_scaled_range(0.5, {.range = 10}) == 5);
  CHECK(*light_scaled_range(0.5, {.range = 10, .min_range = 2, .exponent = 2}) == 4);
  CHECK(*light_scaled_range(3, {.range = 10}) == 10);
  CHECK(*light_scaled_range(-1, {.range = 10, .min_range = 2, .exponent = 0.5}) == 2);
  CHECK(refusal(light_scaled_range(std::numeric_limits<double>::infinity(), {})) ==
        "light: must be finite, but is inf");
  CHECK(refusal(light_scaled_range(1, {.range = 1, .min_range = 2})) == Has{"min_range: must not be more"});
  CHECK(refusal(light_scaled_range(1, {.exponent = 0})) == Has{"exponent: must be above 0"});
}

TEST_CASE("a lit cone uses the light on the target and says what hid it") {
  const SightOptions sight{.range = 10, .half_angle = 1, .min_range = 2};
  const auto lamp_to_the_east = [](Vec3 at) { return at.x > 0 ? 1.0 : 0.0; };
  CHECK(in_lit_vision_cone(origin, north, {1, 0, 8}, sight, lamp_to_the_east));
  CHECK_FALSE(in_lit_vision_cone(origin, north, {-1, 0, 8}, sight, lamp_to_the_east));
  CHECK(in_lit_vision_cone(origin, north, {0, 0, 2}, sight, lamp_to_the_east));

  const auto why = [&](Vec3 target) {
    return *explain_sight(origin, north, target, sight, lamp_to_the_east);
  };
  CHECK(why({1, 0, 8}).verdict == SenseVerdict::sensed);
  CHECK(why({1, 0, 20}).verdict == SenseVerdict::range);
  CHECK(why({5, 0, 0}).verdict == SenseVerdict::cone);
  CHECK(why({5, 0, 0}).angle == Approx(math::pi / 2));
  CHECK(why({-1, 0, 8}).verdict == SenseVerdict::darkness);
  CHECK(why({-1, 0, 8}).range == 2);

  const auto broken = [](Vec3) { return double{not_a_number}; };
  CHECK_FALSE(in_lit_vision_cone(origin, north, {0, 0, 3}, sight, broken));
  CHECK(refusal(explain_sight(origin, north, north, sight, broken)) == Has{"light: must be a number"});
  CHECK(broken_assert([&] { in_lit_vision_cone(origin, north, north, {.range = -1}, broken); }) ==
        Has{"range"});
}

TEST_CASE("a vision sensor sees a target only if the ray meets it first") {
  OneThingAhead physics;
  const auto sensor =
      *VisionSensor<std::string>::create(physics.raycast(), {.range = 8, .is_target = is_hero});
  CHECK(sensor.sees_target({1, 2, 3}, {0, 0, 4}));
  CHECK(physics.rays.back().origin == Vec3{1, 2, 3});
  CHECK(physics.rays.back().direction == north);
  CHECK(physics.rays.back().range == 8);
  physics.first = "wall";
  CHECK_FALSE(sensor.sees_target(origin, north));
  physics = {.at = 9};
  CHECK_FALSE(sensor.sees_target(origin, north));
  CHECK_FALSE(sensor.sees_target(origin, origin));
  CHECK(physics.rays.size() == 1);
  CHECK(refusal(VisionSensor<std::string>::create(physics.raycast(), {})) == "is_target: must be set");
  CHECK(refusal(VisionSensor<std::string>::create({}, {.is_target = is_hero})) == "raycast: must be set");
}

TEST_CASE("a lit vision sensor casts a unit ray and skips a target out of range") {
  OneThingAhead physics;
  double light = 0.5;
  const auto sensor = *LitVisionSensor<std::string>::create(
      physics.raycast(), {.range = 12, .is_target = is_hero, .light_at = [&](Vec3) { return light; }});
  CHECK(*sensor.range_for(north) == 6);
  CHECK(sensor.sees_target(origin, {3, 0, 4}));
  CHECK(physics.rays.back().direction == Near{{0.6F, 0, 0.8F}});
  CHECK(physics.rays.back().range == 6);
  light = 0;
  CHECK_FALSE(sensor.sees_target(origin, {3, 0, 4}));
  CHECK(sensor.sees_target(north, north));
  CHECK(physics.rays.size() == 1);
  light = not_a_number;
  CHECK(refusal(sensor.range_for(north)) == Has{"light"});
  CHECK(refusal(LitVisionSensor<std::string>::create(physics.raycast(), {.is_target = is_hero})) ==
        "light_at: must be set");
}

TEST_CASE("a sighting changes state once") {
  std::string state = "patrol";
  int changes = 0;
  const auto change_to = [&](std::string_view next) {
    state = next;
    ++changes;
  };
  CHECK_FALSE(apply_perception(false, state, "chase", change_to));
  CHECK(apply_perception(true, state, "chase", change_to));
  CHECK_FALSE(apply_perception(true, state, "chase", change_to));
  CHECK(state == "chase");
  CHECK(changes == 1);
}

TEST_CASE("a box blocks sight only when entered between the ends") {
  const std::array boxes{Aabb2D{{5, 0}, {2, 2}}};
  CHECK_FALSE(has_aabb_line_of_sight_2d({0, 0}, {10, 0}, boxes));
  CHECK_FALSE(has_aabb_line_of_sight_2d({10, 3}, {0, -3}, boxes));
  CHECK_FALSE(has_aabb_line_of_sight_2d({5, -9}, {5, 9}, boxes));
  CHECK(has_aabb_line_of_sight_2d({0, 1.5F}, {10, 1.5F}, boxes));
  CHECK_FALSE(has_aabb_line_of_sight_2d({0, 1.5F}, {10, 1.5F}, boxes, 0.6F));
  CHECK(has_aabb_line_of_sight_2d({5, 0}, {10, 0}, boxes));
  CHECK(has_aabb_line_of_sight_2d({0, 0}, {4.02F, 0}, boxes));
  CHECK(has_aabb_line_of_sight_2d({3.95F, 0}, {20, 0}, boxes));
  CHECK(has_aabb_line_of_sight_2d({7, 0}, {10, 0}, boxes));
  CHECK(has_aabb_line_of_sight_2d({5, 0}, {5, 0}, boxes));
  CHECK_FALSE(has_aabb_line_of_sight_2d({not_a_number, 0}, {5, 0}, {}));
  CHECK(broken_assert([&] { has_aabb_line_of_sight_2d({}, {}, boxes, -1); }) == Has{"padding"});
}

TEST_CASE("a projectile needs room from muzzle to impact") {
  const std::array boxes{Aabb2D{{5, 0}, {2, 2}}};
  const auto is_clear = [&](Vec2 from, Vec2 to, const ProjectileClearanceOptions& options) {
    return has_aabb_projectile_clearance_2d(from, to, boxes, options);
  };
  CHECK(is_clear({0, 1.5F}, {10, 1.5F}, {.radius = 0.4F}));
  CHECK_FALSE(is_clear({0, 1.5F}, {10, 1.5F}, {.radius = 0.5F}));
  CHECK_FALSE(is_clear({6.2F, 0}, {10, 0}, {.radius = 0.3F}));
  CHECK(is_clear({6.2F, 0}, {10, 0}, {.radius = 0.3F, .muzzle_offset = 0.2F}));
  CHECK(is_clear({0, 0}, {4.4F, 0}, {.radius = 0.1F, .target_radius = 0.5F}));
  CHECK_FALSE(is_clear({0, 0}, {4.4F, 0}, {.radius = 0.1F, .target_radius = 0.3F}));
  CHECK(is_clear({0, 0}, {2, 0}, {.muzzle_offset = 5}));
  CHECK_FALSE(is_clear({5, 0}, {5, 0}, {}));
  CHECK(broken_assert([&] { is_clear({}, {}, {.radius = -1}); }) == Has{"radius"});
}

TEST_CASE("the three distance models give their gains") {
  using enum DistanceModel;
  CHECK(*attenuate_noise(0) == 1);
  CHECK(*attenuate_noise(4) == 0.25);
  CHECK(*attenuate_noise(6, {.ref_distance = 2, .rolloff_factor = 0.5}) == 0.5);
  CHECK(*attenuate_noise(4, {.model = exponential, .rolloff_factor = 2}) == 1.0 / 16);
  CHECK(*attenuate_noise(8, {.model = exponential, .ref_distance = 2, .rolloff_factor = 1.5}) ==
        Approx(0.125));
  CHECK(*attenuate_noise(6, {.model = linear, .max_distance = 11}) == 0.5);
  CHECK(*attenuate_noise(99, {.model = linear, .max_distance = 11, .rolloff_factor = 0.25}) == 0.75);
  CHECK(*attenuate_noise(99, {.model = linear, .max_distance = 11, .rolloff_factor = 3}) == 0);
  CHECK(*attenuate_noise(5000.5, {.model = linear}) == 0.5);
  CHECK(refusal(attenuate_noise(-1)) == Has{"distance"});
  CHECK(refusal(attenuate_noise(1, {.model = linear, .max_distance = 1})) == Has{"max_distance"});
}

TEST_CASE("a noise is heard when what gets through reaches the threshold") {
  const NoiseEvent bang{.position = {4, 0, 0}, .loudness = 2};
  CHECK(perceive_noise(origin, bang, {.threshold = 0.5})->distance == 4);
  CHECK_FALSE(perceive_noise(origin, bang, {.threshold = 0.51}));
  CHECK_FALSE(perceive_noise(origin, {.loudness = 0}, {.threshold = 0}));
  CHECK_FALSE(perceive_noise({not_a_number, 0, 0}, bang, {.threshold = 0}));

  int asked = 0;
  double passes = 0.5;
  const auto wall = [&](Vec3 from, Vec3 to, const NoiseEvent& event) {
    asked += from == bang.position && to == origin && event == bang ? 1 : 100;
    return passes;
  };
  const HeardNoise heard = *perceive_noise(origin, bang, {.threshold = 0.25}, wall);
  CHECK(heard.perceived == 0.25);
  CHECK(heard.transmission == 0.5);
  CHECK_FALSE(perceive_noise(origin, bang, {.threshold = 0.3}, wall));
  CHECK_FALSE(perceive_noise(origin, bang, {.threshold = 0.6}, wall));
  CHECK(asked == 2);
  passes = 7;
  CHECK(perceive_noise(origin, bang, {}, wall)->transmission == 1);
  passes = not_a_number;
  CHECK_FALSE(perceive_noise(origin, bang, {}, wall));
  CHECK(refusal(HearingSensor::create({}, wall)->explain(origin, bang)) ==
        Has{"occlusion: must be a number"});
  passes = 0;
  CHECK(HearingSensor::create({}, wall)->explain(origin, bang)->verdict == SenseVerdict::wall);
  CHECK(HearingSensor::create({.threshold = 1}, wall)->explain(origin, bang)->verdict == SenseVerdict::range);
}

TEST_CASE("a sensor lists noises loudest first, and breaks each tie by a fixed rule") {
  Vector<NoiseEvent> events{{.kind = "b", .source = "b"}, {.kind = "b", .source = "a"},
                            {.kind = "a", .source = "z"}, {.kind = "z", .time = 1},
                            {.loudness = 0.01},           {.loudness = 2, .kind = "z"}};
  for (int index = 0; index < 40; ++index) {
    events.push_back({.position = {static_cast<float>((index * 7) % 40) / 64, 0, 0}, .loudness = 0.5});
  }
  const HearingSensor sensor = *HearingSensor::create({.threshold = 0.1});
  Vector<HeardNoise> heard;
  REQUIRE_OK(sensor.hear(origin, events, heard));
  REQUIRE(heard.size() == 45);
  const std::array<std::size_t, 5> order{5, 3, 2, 1, 0};
  for (std::size_t at = 0; at < heard.size(); ++at) {
    CHECK(heard[at].event == events[at < 5 ? order[at] : at + 1]);
    CHECK(heard[at].distance == heard[at].event.position.x);
  }
  CHECK(count_allocations([&] { sensor.hear(origin, events, heard).value(); }) == 0);
  events[3].loudness = -1;
  CHECK(refusal(sensor.hear(origin, events, heard)) == "events[3].loudness: must be at least 0, but is -1");
  CHECK(heard.size() == 45);
  CHECK(refusal(HearingSensor::create({.threshold = -1})) == Has{"threshold"});
}

TEST_CASE("a noise buffer keeps noises for their time and drops the oldest when full") {
  NoiseBuffer buffer = *NoiseBuffer::create({.ttl = 2, .capacity = 3});
  for (const double time : {3, 1, 5}) REQUIRE_OK(buffer.emit({.time = time}));
  const auto times_at = [&](double now) {
    Vector<NoiseEvent> found;
    buffer.active(now, found);
    std::vector<double> times;
    for (const NoiseEvent& event : found) times.push_back(event.time);
    return times;
  };
  CHECK(times_at(3) == std::vector<double>{3, 1});
  CHECK(times_at(3.5) == std::vector<double>{3});
  REQUIRE_OK(buffer.emit({.time = 4}));
  REQUIRE_OK(buffer.emit({.time = 2}));
  CHECK(times_at(3) == std::vector<double>{3});
  CHECK(times_at(5) == std::vector<double>{3, 5, 4});
  CHECK(buffer.prune(6) == 1);
  CHECK(buffer.size() == 2);
  CHECK(refusal(buffer.emit({.kind = ""})) == "kind: must not be empty");
  CHECK(refusal(NoiseBuffer::create({.capacity = 0})) == Has{"capacity"});
  CHECK(NoiseBuffer().options().capacity == 256);
}
