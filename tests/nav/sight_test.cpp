#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/characters/walls.hpp>
#include <wits/crowd.hpp>
#include <wits/world.hpp>

#include "level.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A crate, a balcony at 3 m over x = 12 to 20, and a wall along z = 10 with a window at x = 2 to 3 and a
/// doorway at x = 6 to 8.
Level stealth_house() {
  Level level =
      Level().floor({0, 0, 0}, {20, 0, 20}).box({4, 0, 4}, {5, 0.9F, 5}).box({12, 2.8F, 0}, {20, 3, 9});
  level.box({0, 0, 10}, {2, 3, 10.5F}).box({2, 0, 10}, {3, 1, 10.5F}).box({2, 2, 10}, {3, 3, 10.5F});
  return level.box({3, 0, 10}, {6, 3, 10.5F}).box({8, 0, 10}, {20, 3, 10.5F});
}

struct Watch {
  explicit Watch(const Shared<NavMap>& map) { use_map(world, map).value(); }

  bool sees(Vec3 guard_at, Vec3 thief_at) {
    const EntityId guard =
        *world.entities().add({.position = guard_at, .heading = unit(on_ground(thief_at - guard_at))});
    const EntityId thief = *world.entities().add({.position = thief_at});
    senses.add_observer(guard).value();
    senses.add_target(thief).value();
    for (int step = 0; step < 3; ++step) world.step(0.25).value();
    const bool is_seen = senses.sees(guard, thief);
    world.entities().remove(guard);
    world.entities().remove(thief);
    return is_seen;
  }

  World world;
  PerceptionSystem& senses = world.add_system<PerceptionSystem>();
  NavSystem& nav = world.add_system<NavSystem>();
};

/// A game's own kind of map, which has a surface and no geometry.
class BareSurface final : public NavMap {
 public:
  explicit BareSurface(Shared<NavMap> ground) : ground_(std::move(ground)) {}

  [[nodiscard]] std::string_view kind() const override { return "bare"; }
  [[nodiscard]] NavBounds bounds() const override { return ground_->bounds(); }
  [[nodiscard]] std::uint64_t hash() const override { return ground_->hash(); }
  [[nodiscard]] std::optional<float> height(Vec3 point) const override { return ground_->height(point); }
  void for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const override {
    ground_->for_each_polygon(visit);
  }
  [[nodiscard]] Shared<NavSearcher> make_searcher() const override { return ground_->make_searcher(); }

 private:
  [[nodiscard]] std::uint64_t surface_changes() const override { return 0; }
  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override {
    return ground_->clearance(point, limit);
  }
  [[nodiscard]] std::optional<Vec3> surface_nearest(Vec3 point, float radius, float max_distance,
                                                    FunctionRef<bool(Vec3)> /*accepts*/) const override {
    return ground_->nearest_point(point, radius, max_distance);
  }
  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float radius) const override {
    return ground_->clear_line(from, to, radius);
  }
  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const override {
    return ground_->slide(from, to, radius);
  }

  Shared<NavMap> ground_;
};

Shared<NavMap> storeys_of(const Level& level) {
  return bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value();
}

}  // namespace

TEST_CASE("a guard sees whatever a ray from its eye reaches") {
  const Level level = stealth_house();
  const NavBakeOptions options{.kind = GENERATE(NavMapKind::grid, NavMapKind::multi_level),
                               .bounds = NavBounds{{0, -1, 0}, {20, 6, 20}}};
  Watch watch(
      (GENERATE(false, true) ? bake_nav_map(level.rays(), options) : bake_nav_map(level.mesh, options))
          .value());
  CHECK(watch.sees({1, 0, 4.5F}, {7, 0, 4.5F}));        // over the crate
  CHECK(watch.sees({1, 0, 4.5F}, {4.5F, 0.9F, 4.5F}));  // on it
  CHECK(watch.sees({12.5F, 3, 4}, {7, 0, 4}));          // from the balcony
  CHECK(watch.sees({2.5F, 0, 7}, {2.5F, 0, 13}));       // through the window
  CHECK(watch.sees({7, 0, 7}, {7, 0, 13}));             // through the doorway
  CHECK(watch.sees({10, 0, 5}, {10, 0, 10}));           // against the wall
  CHECK_FALSE(watch.sees({10, 0, 7}, {10, 0, 13}));     // behind it
  CHECK_FALSE(watch.sees({13, 3, 4}, {19, 0, 4}));      // under the balcony
  const RayHit hit = watch.nav.cast_ray({10, 1, 7}, {10, 1, 13}).value();
  CHECK(hit.distance == Approx(3));
  CHECK(hit.normal == Near{{0, 0, -1}});
}

TEST_CASE("sound is muffled by what a ray meets") {
  Watch watch(storeys_of(stealth_house()));
  const auto& occlusion = detail::Internals::walls(watch.senses).occlusion;
  CHECK(occlusion({8, -0.1F, 4.5F}, {1, 1.6F, 4.5F}, {}) == 1);
  CHECK(occlusion({15, 3, 4}, {17, 1.6F, 4}, {}) == 0.5);
  CHECK(occlusion({10, 0, 13}, {10, 1.6F, 7}, {}) == 0.5);
}

TEST_CASE("the game's terrain hides, and its excluded colliders do not") {
  const Level level = Level().quad({2, 0, 0}, {2, 9, 0}, {2, 9, 9}, {2, 0, 9});
  LevelRays rays = level.rays();
  rays.terrain = [](float x, float) { return std::optional(math::larger(0.0F, 3 - std::abs(x - 10))); };
  const Shared<NavMap> map =
      bake_nav_map(rays, {.bounds = NavBounds{{0, -1, 0}, {20, 9, 9}}, .exclude = {0}}).value();
  CHECK(map->is_visible({1, 0, 4}, {6, 0, 4}));
  CHECK(map->cast_ray({1, 1, 4}, {19, 1, 4})->point == Near{{8, 1, 4}, 0.02F});
  CHECK(map->is_visible({1, 4, 4}, {19, 4, 4}));
}

TEST_CASE("a map with no geometry hides only what is under a floor") {
  const Shared<NavMap> real = storeys_of(stealth_house().floor({4, 0, 0}, {12, 3, 3}));
  BareSurface bare(real);
  CHECK_FALSE(bare.is_visible({13, 4.6F, 4}, {19, 1, 4}));
  CHECK(refusal(bare.rebake({})) == Has{"no level"});
  Random random = Random::mixed(1, 7);
  const auto head = [&] {
    const std::array<double, 4> draws{random.next(), random.next(), random.next(), random.next()};
    return real->nearest_point(Vec3(20 * draws[0], 4 * draws[1], 20 * draws[2])).value() +
           Vec3(0, 2 * draws[3], 0);
  };
  for (int round = 0; round < 1500; ++round) {
    const Vec3 from = head();
    const Vec3 to = head();
    if (real->is_visible(from, to)) REQUIRE(bare.is_visible(from, to));
  }
}

TEST_CASE("water stops feet and not sight") {
  Grid grid = Grid::from_rows({".~.#."}).value();
  Watch watch(make_nav_map(share(grid)));
  CHECK(watch.sees(at(0, 0), at(2, 0)));
  CHECK(watch.sees(at(0, 0), {3, 0, 0.5F}));
  CHECK_FALSE(watch.sees(at(0, 0), at(4, 0)));
  CHECK_FALSE(watch.nav.find_map()->is_clear(at(0, 0), at(2, 0)));
  CHECK(watch.nav.cast_ray(at(4, 0), at(0, 0))->point == Vec3{4, 0, 0.5F});
  CHECK_FALSE(watch.nav.is_visible(at(4, 0), {1e9F, 0, 0}));
  CHECK(grid.hash() != Grid::from_rows({".#.#."})->hash());
  REQUIRE_OK(grid.set_see_through({1, 0}, false));
  CHECK(grid.hash() == Grid::from_rows({".#.#."})->hash());
  CHECK(refusal(grid.set_see_through({5, 0}, true)) == Has{"outside"});
}

TEST_CASE("an obstacle hides within its height, and never its own body") {
  Watch watch(GENERATE(false, true) ? storeys_of(stealth_house()) : nullptr);
  REQUIRE_OK(watch.nav.set_zone(Zone::box("bale", ZoneKind::obstacle, {{4, 0, 14}, {5, 0.9F, 16}})));
  CHECK(watch.sees({1, 0, 15}, {8, 0, 15}));
  CHECK(watch.nav.cast_ray({1, 0.5F, 15}, {8, 0.5F, 15})->point == Near{{4, 0.5F, 15}, 1e-3F});
  CHECK(watch.nav.cast_ray({4.5F, 2, 15}, {4.5F, 0.1F, 15})->normal == Vec3{0, 1, 0});
  const EntityId cart = *watch.world.entities().add({.position = {12, 0, 15}});
  REQUIRE_OK(watch.nav.set_zone({.id = "cart", .kind = ZoneKind::obstacle, .radius = 1, .follows = cart}));
  CHECK(watch.nav.is_visible({9, 1, 15}, {12, 1, 15}));
  CHECK_FALSE(watch.sees({9, 0, 15}, {15, 0, 15}));
}

TEST_CASE("a zone with no height keeps to its storey") {
  const Shared<NavMap> map = storeys_of(stealth_house());
  Watch watch(map);
  const float own = GENERATE(0.0F, 3.0F);
  const float other = 3 - own;
  REQUIRE_OK(
      watch.nav.set_zone({.id = "crate", .kind = ZoneKind::obstacle, .center = {16, own, 4}, .radius = 1}));
  REQUIRE_OK(watch.nav.set_zone(
      {.id = "grenade", .kind = ZoneKind::danger, .center = {own > 0 ? 13 : 11, own, 4}, .radius = 4}));
  for (int round = 0; round < 2; ++round) {
    for (const float y : {own, other}) {
      CHECK(map->is_clear({14, y, 4}, {18, y, 4}) == (y == other));
      CHECK(watch.sees({14, y, 4}, {18, y, 4}) == (y == other));
      CHECK(watch.nav.zones().is_dangerous({13, y, 4}) == (y == own));
    }
    REQUIRE_OK(watch.world.load(watch.world.save()));
  }
  REQUIRE_OK(map->change_level(Level().floor({0, 0, 0}, {20, 0, 20}).mesh));
  CHECK(map->zones().heights(*map->zones().find("crate")) == ZoneHeights{});
  const Shared<NavMap> hill = storeys_of(Level().floor({0, 0, 0}, {20, 10, 20}));
  lay(*hill, {}, {{.id = "fog", .kind = ZoneKind::danger, .center = {10, 0, 10}, .radius = 9}});
  CHECK((hill->zones().is_dangerous({2, 1, 10}) && hill->zones().is_dangerous({18, 9, 10})));
}

TEST_CASE("a locked door in an open doorway stops feet and sight") {
  Grid grid = Grid::create(20, 20).value();
  for (int x = 0; x < 20; ++x) grid.set_walkable({x, 10}, x == 6 || x == 7).value();
  const Shared<NavMap> map = GENERATE(false, true) ? storeys_of(stealth_house()) : make_nav_map(share(grid));
  Watch watch(map);
  REQUIRE_OK(watch.nav.set_link(
      {.id = "door", .kind = LinkKind::door, .from = {6.5F, 0, 9.5F}, .to = {6.5F, 0, 13}}));
  REQUIRE_OK(watch.world.add_system<CrowdSystem>().set_door("door", DoorMode::open));
  for (const bool locked : {false, true, false}) {
    REQUIRE_OK(watch.nav.set_locked("door", locked));
    CHECK(watch.sees({7.7F, 0, 7}, {7.7F, 0, 14}) == !locked);
    CHECK((map->find_path({7, 0, 7}, {7, 0, 14}).status == PathStatus::found) == !locked);
    CHECK((map->slide({7.5F, 0, 9}, {7.5F, 0, 12}, 0.3F).z > 11) == !locked);
    CHECK(map->is_clear({2, 0, 12}, {18, 0, 12}, 0.4F));
  }
  REQUIRE_OK(watch.nav.set_link(
      {.id = "door", .kind = LinkKind::door, .from = {10, 0, 9}, .to = {10, 0, 12}, .locked = true}));
  CHECK(map->zones().all().empty());  // The wall itself shuts this one.
}
