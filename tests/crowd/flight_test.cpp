#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <wits/replay.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Boxes, turned about the vertical. Its own sums say what is solid, with no help from the library.
struct Blocks {
  [[nodiscard]] Vec3 placed(Vec3 local) const {
    return {local.x * std::cos(yaw) + local.z * std::sin(yaw), local.y,
            local.z * std::cos(yaw) - local.x * std::sin(yaw)};
  }
  [[nodiscard]] float clearance(Vec3 point) const {
    const Vec3 local = Blocks{-yaw}.placed(point);
    float least = math::infinity;
    for (const NavBounds& box : boxes) {
      Vec3 out{};
      for (int axis = 0; axis < 3; ++axis)
        out[axis] = std::max({box.low[axis] - local[axis], local[axis] - box.high[axis], 0.0F});
      least = std::min(least, length(out));
    }
    return least;
  }
  /// A slab that is thin along `axis`, with a square hole of this width if that is above 0.
  void add(NavBounds slab, int axis = 0, Vec3 center = {}, float width = 0) {
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      if (width == 0) return boxes.push_back(slab);
      NavBounds before = slab;
      NavBounds after = slab;
      before.high[across] = slab.low[across] = center[across] - width / 2;
      after.low[across] = slab.high[across] = center[across] + width / 2;
      boxes.insert(boxes.end(), {before, after});
    }
  }
  [[nodiscard]] TriangleMesh mesh() const {
    constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
        {{2, 6, 7, 3}, {0, 1, 5, 4}, {0, 4, 6, 2}, {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    TriangleMesh all;
    for (const auto& [low, high] : boxes) {
      const auto first = static_cast<std::uint32_t>(all.vertices.size());
      for (int corner = 0; corner < 8; ++corner) {
        all.vertices.push_back(placed({corner % 2 == 0 ? low.x : high.x, corner % 4 < 2 ? low.y : high.y,
                                       corner < 4 ? low.z : high.z}));
      }
      for (const auto& face : faces) {
        all.triangles.push_back({first + face[0], first + face[1], first + face[2]});
        all.triangles.push_back({first + face[0], first + face[2], first + face[3]});
      }
    }
    return all;
  }
  [[nodiscard]] Shared<NavMap> map(bool by_rays = false) const {
    if (!by_rays) return bake_nav_map(mesh(), {.kind = NavMapKind::multi_level, .cell_size = 1}).value();
    const auto raycast = [tree = TriangleTree::create(mesh()).value()](Vec3 from, Vec3 way, float metres) {
      const std::optional<RayHit> hit = tree.cast_ray(from, from + way * metres);
      return hit ? std::optional(LevelHit{hit->distance, hit->normal}) : std::nullopt;
    };
    return bake_nav_map(LevelRays{raycast}, {.kind = NavMapKind::multi_level,
                                             .bounds = NavBounds{{-10, -1, -10}, {10, 10, 10}},
                                             .cell_size = 1})
        .value();
  }

  float yaw = 0;
  std::vector<NavBounds> boxes{};
};

/// Storeys of two rooms. Between neighbours is a hole that is just wider or just narrower than the flier, so
/// which rooms it can reach follows from the plan.
struct Tower : Blocks {
  static constexpr std::size_t rooms = 6;

  Tower(std::uint32_t seed, float radius, float share_of_narrow) {
    Random random(seed * 2654435761U);
    const auto between = [&](float low, float high) {
      return low + (high - low) * static_cast<float>(random.next());
    };
    yaw = between(0, 6.28F);
    const float half = between(0.03F, 0.25F);
    std::vector<std::array<std::size_t, 2>> ways;
    const auto width_between = [&](std::size_t one, std::size_t other) {
      if (between(0, 1) < share_of_narrow) return 2 * radius * 0.96F;
      ways.push_back({one, other});
      return 2 * radius * 1.05F;
    };
    add({{-4, -0.3F, -2}, {4, 0, 2}});
    add({{-4, 9, -2}, {4, 9.3F, 2}});
    for (const float side : {-1.0F, 1.0F}) {
      add(NavBounds::around({4.1F * side, 4.5F, 0}, {0.2F, 9.6F, 4.4F}));
      add(NavBounds::around({0, 4.5F, 2.1F * side}, {8.4F, 9.6F, 0.2F}));
    }
    for (std::size_t room = 0; room < rooms; ++room) {
      const Vec3 floor = floor_of(room);
      const Vec3 hole{floor.x + between(-0.8F, 0.8F), floor.y + between(1, 1.7F), between(-1, 1)};
      if (room % 2 == 0)
        add({{-half, floor.y, -2}, {half, floor.y + 3, 2}}, 0, hole, width_between(room, room + 1));
      if (room >= 2)
        add({floor - Vec3{2, 2 * half, 2}, floor + Vec3{2, 0, 2}}, 1, hole, width_between(room, room - 2));
    }
    for (std::size_t round = 0; round < rooms; ++round) {
      for (const auto [one, other] : ways) is_open[one] = is_open[other] = is_open[one] || is_open[other];
    }
  }

  static Vec3 floor_of(std::size_t room) {
    const std::size_t storey = room / 2;
    return {room % 2 == 0 ? -2 : 2, 3 * static_cast<float>(storey), 0};
  }
  [[nodiscard]] Vec3 air_of(std::size_t room) const {
    return placed(floor_of(room) + Vec3{0.5F, 1.3F, 0.6F});
  }

  std::array<bool, rooms> is_open{true};
};

/// Runs until the trip ends, and returns the least room that the flier had.
float fly_out(Plaza& plaza, EntityId flier, const Blocks& blocks) {
  float least = math::infinity;
  plaza.run_until(90, [&] {
    least = std::min(least, blocks.clearance(plaza[flier].position));
    return plaza.crowd.status(flier) != TripStatus::under_way;
  });
  return least;
}

void check_towers(std::uint32_t first_seed, std::uint32_t count) {
  for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    const float radius = std::array{0.5F, 0.3F, 0.65F}[seed % 3];
    const Tower tower(seed, radius, 0.3F);
    Plaza plaza(tower.map());
    plaza.dt = seed % 2 == 0 ? 0.05 : 1.0 / 30;
    const EntityId flier = plaza.crowd.spawn(tower.air_of(0), {.style = "flier", .radius = radius}).value();
    for (const std::size_t room : {5U, 2U, 1U}) {
      CAPTURE(seed, room);
      plaza.events.clear();
      REQUIRE_OK(plaza.crowd.go_to(flier, tower.air_of(room)));
      CHECK(fly_out(plaza, flier, tower) > 0.99F * radius);
      CHECK(plaza.count("arrived") == (tower.is_open[room] ? 1 : 0));
      CHECK(plaza.count("unreachable", "disconnected") == (tower.is_open[room] ? 0 : 1));
      CHECK((distance(plaza[flier].position, tower.air_of(room)) < 0.45F) == tower.is_open[room]);
    }
  }
}

}  // namespace

TEST_CASE("a flier reaches just the rooms that its size allows", "[flight]") { check_towers(1, 3); }

TEST_CASE("a flier does so in many buildings", "[flight][slow]") { check_towers(100, 30); }

TEST_CASE("a flier hovers under the ceiling over a goal on a floor", "[flight]") {
  const bool by_rays = GENERATE(false, true);
  CAPTURE(by_rays);
  const Tower tower(7, 0.65F, 0);
  Plaza plaza(tower.map(by_rays));
  const Vec3 goal = tower.placed(Tower::floor_of(2) + Vec3{-1.4F, 0, 1.4F} * 1.05F);
  const EntityId flier =
      plaza.send(tower.placed(Tower::floor_of(1)), goal, {.style = "flier", .radius = 0.4F});
  plaza.run(0.5);
  CHECK(fly_out(plaza, flier, tower) > (by_rays ? 0.3F : 0.39F));
  CHECK(plaza.count("arrived") == 1);
  CHECK(ground_distance(plaza[flier].position, goal) < 0.4F);
  CHECK(is_between(plaza[flier].position.y, 4.4F, 5.6F));
}

TEST_CASE("nothing pushes a flier into the level", "[flight]") {
  const Tower tower(3, 0.5F, 1);
  Plaza plaza(tower.map());
  plaza.dt = GENERATE(0.05, 1.0);
  std::vector<EntityId> fliers(6);
  for (EntityId& flier : fliers) flier = plaza.crowd.spawn(tower.air_of(0), {.style = "flier"}).value();
  REQUIRE_OK(plaza.crowd.drive(fliers[0], tower.placed({300, 0, 100}), {.seconds = 9, .at_once = true}));
  REQUIRE_OK(plaza.crowd.follow(fliers[1], fliers[0], {.tolerance = 0}));
  REQUIRE_OK(plaza.crowd.follow_route(fliers[2], std::array{tower.air_of(3)}));
  float least = math::infinity;
  plaza.run(4, [&] {
    for (const EntityId flier : fliers) least = std::min(least, tower.clearance(plaza[flier].position));
  });
  CHECK(least > 0.495F);
  for (const EntityId flier : fliers) CHECK(Blocks{-tower.yaw}.placed(plaza[flier].position).x < 0);
  CHECK(plaza.crowd.status(fliers[2]) != TripStatus::arrived);
}

TEST_CASE("a flier keeps the heights of a route", "[flight]") {
  Plaza plaza;
  const std::array<Vec3, 3> route{{{5, 8, 0}, {10, 1, 0}, {10, 6, 0}}};
  const EntityId flier = plaza.crowd.spawn({0, 2, 0}, {.style = "flier"}).value();
  REQUIRE_OK(plaza.crowd.follow_route(flier, route, {}, 0.3F));
  for (const Vec3 point : route)
    CHECK(plaza.run_until(6, [&] { return distance(plaza[flier].position, point) < 0.5F; }));
  CHECK(plaza.arrives(flier, 2));
  plaza.run(2);
  CHECK(plaza[flier].position == Near{route.back(), 0.35F});
}

TEST_CASE("a flier goes round an obstacle that has no top", "[flight]") {
  Plaza plaza(GENERATE(false, true) ? two_doors() : nullptr);
  const Vec3 center{10, 0, 10};
  REQUIRE_OK(plaza.nav.set_zone({.id = "tower", .kind = ZoneKind::obstacle, .center = center, .radius = 3}));
  const EntityId flier = plaza.send({2, 0, 10}, {28, 0, 10}, {.style = "flier"});
  float least = math::infinity;
  plaza.run(15, [&] { least = std::min(least, ground_distance(plaza[flier].position, center)); });
  CHECK(least > 3.49F);
  CHECK(plaza[flier].position == Near{{28, 3, 10}, 0.4F});
  CHECK(plaza.count("arrived") == 1);
}

TEST_CASE("a flier tries again when the level changes", "[flight]") {
  const Tower shut(5, 0.5F, 1);
  const Tower open(5, 0.5F, 0);
  Plaza plaza(shut.map());
  const EntityId flier = plaza.send(shut.air_of(0), shut.air_of(1), {.style = "flier"});
  plaza.run(1);
  CHECK(plaza.count("unreachable") == 1);
  REQUIRE_OK(plaza.nav.find_map()->change_level(open.mesh()));
  CHECK(plaza.arrives(flier, 20));
}

TEST_CASE("a flight saves and rewinds in mid-search and in mid-air", "[flight]") {
  const Tower tower(11, 0.5F, 0);
  Plaza plaza(tower.map());
  REQUIRE_OK(plaza.nav.set_options({.budget = 100}));
  const EntityId flier = plaza.send(tower.air_of(0), tower.air_of(3), {.style = "flier"});
  for (const bool is_searching : {true, false}) {
    if (!is_searching) REQUIRE(plaza.run_until(60, [&] { return !plaza.crowd.is_planning(flier); }));
    plaza.run(0.2);
    REQUIRE(plaza.crowd.is_planning(flier) == is_searching);
    CHECK((!is_searching || plaza.nav.stats().expansions <= 408));
    Checkpoint before;
    plaza.world.checkpoint(before);
    Plaza other(tower.map());
    REQUIRE_OK(other.world.load(plaza.world.save()));
    other.run(30);
    plaza.run(30);
    CHECK(plaza.crowd.status(flier) == TripStatus::arrived);
    CHECK(plaza.world.hash() == other.world.hash());
    plaza.world.rewind(before);
    plaza.run(30);
    CHECK(plaza.world.hash() == other.world.hash());
    plaza.world.rewind(before);
  }
}

TEST_CASE("a locked door stops a flier until it is unlocked", "[flight]") {
  Blocks house;
  house.add({{-4, -0.3F, -2}, {4, 0, 2}});
  house.add({{0, 2.4F, -2}, {4, 2.6F, 2}});
  house.add({{3.8F, 0, -2}, {4, 2.4F, 2}});
  house.add({{0, 0, -2}, {4, 2.4F, -1.8F}});
  house.add({{0, 0, 1.8F}, {4, 2.4F, 2}});
  house.add({{0, 0, -2}, {0.2F, 2.4F, -0.75F}});
  house.add({{0, 0, 0.75F}, {0.2F, 2.4F, 2}});
  Plaza plaza(bake_nav_map(house.mesh(), {.kind = NavMapKind::multi_level}).value());
  REQUIRE_OK(plaza.nav.set_link(
      {.id = "door", .kind = LinkKind::door, .from = {-0.9F, 0, 0}, .to = {1.1F, 0, 0}, .locked = true}));
  const EntityId flier = plaza.send({-3, 1, 0}, {2.5F, 1, 0}, {.style = "flier"});
  plaza.run(3);
  CHECK(plaza.count("unreachable", "disconnected") == 1);
  CHECK(plaza[flier].position.x < 0);
  REQUIRE_OK(plaza.nav.set_locked("door", false));
  CHECK(plaza.arrives(flier, 10));
}

TEST_CASE("a flight by the game's raycast plays back without the game", "[flight]") {
  Blocks yard;
  yard.add({{-8, -0.3F, -8}, {8, 0, 8}});
  yard.add({{0, 0, -8}, {0.2F, 4, 8}});
  Plaza plaza(yard.map(true));
  REQUIRE_OK(plaza.nav.set_options({.budget = 100}));
  std::string bytes;
  const auto write = [&](std::string_view more) -> Result<void> {
    bytes += more;
    return {};
  };
  Recorder recorder = Recorder::start(plaza.world, {.write = write}).value();
  REQUIRE(plaza.arrives(plaza.send({-2, 1, 0}, {2, 1, 0}, {.style = "flier"}), 20));
  REQUIRE_OK(recorder.finish());
  const Recording recording = Recording::read(bytes).value();
  Playback playback = Playback::start(recording).value();
  REQUIRE_OK(playback.seek(plaza.world.tick()));
  CHECK(playback.world().hash() == plaza.world.hash());
}
