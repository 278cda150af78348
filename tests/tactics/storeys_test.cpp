#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>
#include <wits/tactics.hpp>
#include <wits/world.hpp>

#include "house.hpp"
#include "replay/reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

bool passes_at(const PositionFilter& filter, const NavMap& map, Vec3 point, Vec3 threat) {
  return filter.accepts({.position = point}, {.threats = std::span(&threat, 1), .map = &map});
}

/// By the triangles alone.
bool has_clear_ray(const test::Level& level, Vec3 from, Vec3 to) {
  return !level.raycast(from, unit(to - from), distance(from, to));
}

enum class Source : std::uint8_t { grid, mesh, rays };

/// A long hall whose four walls come and go. On two storeys, two of them are upstairs.
struct Hall {
  static NavBounds wall(std::uint32_t index, Source source) {
    const bool is_upstairs = source != Source::grid && index >= 2;
    const Vec3 low(2 + 5 * index, is_upstairs ? 3 : 0, 3);
    return {low, low + Vec3{3, index % 2 == 0 ? 2.5F : 0.9F, 1}};
  }

  explicit Hall(Source made_of) : source(made_of) {
    build(0b0101);
    const NavBakeOptions options{
        .kind = NavMapKind::multi_level, .bounds = NavBounds{{0, -1, 0}, {44, 8, 7}}, .cell_size = 0.5F};
    map = source == Source::grid   ? make_nav_map(share(grid))
          : source == Source::mesh ? bake_nav_map(level.mesh, options).value()
                                   : bake_nav_map(level.rays(), options).value();
    world.add_system<NavSystem>().set_map("default", map).value();
    add_wall_cover(places, *map, {.max_thickness = 2}).value();
    far_cover = places.nearest({39, 0, 2}, 3);
    holder = world.entities().add({}).value();
    REQUIRE(places.lock(far_cover, holder, math::infinity).value());
  }

  void build(std::uint32_t standing) {
    walls = standing;
    level = test::Level()
                .floor({0, 0, 0}, {44, 0, 7})
                .floor({11, 3, 0}, {22, 3, 7})
                .box({38, 0, 3}, {41, 2.5F, 4});
    for (int x = 38; x < 41; ++x) grid.set_walkable({x, 3}, false).value();
    for (std::uint32_t index = 0; index < 4; ++index) {
      const NavBounds box = wall(index, source);
      if (stands(index)) level.box(box.low, box.high);
      for (int x = 0; x < 3; ++x)
        grid.set_walkable({static_cast<int>(box.low.x) + x, 3}, !stands(index)).value();
    }
  }

  void toggle(std::uint32_t index) {
    build(walls ^ 1U << index);
    (source == Source::grid   ? map->change_level(grid)
     : source == Source::mesh ? map->change_level(level.mesh)
                              : map->rebake(wall(index, source)))
        .value();
  }

  [[nodiscard]] bool stands(std::uint32_t index) const { return (walls >> index & 1U) != 0; }

  [[nodiscard]] int cover_along(std::uint32_t index) const {
    const NavBounds box = wall(index, source);
    int count = 0;
    places.for_each([&](PlaceId, const Place& spot) {
      if (!box.covers(spot.position + unit(spot.facing) * 1.25F)) return;
      CHECK(spot.position.y == Approx(box.low.y).margin(0.05));
      CHECK(spot.is_low() == (source != Source::grid && index % 2 == 1));
      ++count;
    });
    return count;
  }

  Source source;
  std::uint32_t walls = 0;
  test::Level level;
  Grid grid = Grid::create(44, 7).value();
  Shared<NavMap> map;
  World world;
  PlaceSystem& places = world.add_system<PlaceSystem>();
  PlaceId far_cover;
  EntityId holder;
};

}  // namespace

TEST_CASE("a point is hidden only where no ray reaches it") {
  const Shared<NavMap> map = house();
  for (const View& view : house_views) {
    INFO(view.what);
    CHECK(passes_at(query::hidden(), *map, view.to, view.from) == !view.is_seen);
    CHECK(passes_at(query::sees_threat(), *map, view.from, view.to) == view.is_seen);
  }
  CHECK(passes_at(query::hidden(stature::crouching), *map, {6, 0, 6.5F}, {6, 0, 1}));
  CHECK_FALSE(passes_at(query::hidden(), *map, {24, 0, 10}, {15, 0, 10}));
  CHECK(passes_at(query::hidden(), *map, {24, 0, 10}, {21, 3, 10}));
}

TEST_CASE("cover has the height of its wall, and a rail or a drop is none") {
  const Shared<NavMap> map = house();
  PlaceRegistry places;
  REQUIRE_OK(add_wall_cover(places, *map));
  std::array<int, 2> counts{};
  places.for_each([&](PlaceId, const Place& spot) {
    INFO(to_json(spot));
    CHECK(spot.position.x < 11);
    CHECK(spot.position.y == Approx(0).margin(0.01));
    const bool is_at_crate = spot.position.z < 10;
    if (is_at_crate) CHECK(spot.height == Approx(0.9).margin(0.02));
    if (!is_at_crate) CHECK((spot.height > 3 || std::abs(spot.position.x - 6) <= 1));
    ++counts.at(is_at_crate ? 0 : 1);
  });
  CHECK(std::ranges::min(counts) >= 4);

  const Vec3 enemy{6, 0, 0.5F};
  PositionSearch search;
  const QueryContext context{
      .origin = {6, 0, 8}, .threats = std::span(&enemy, 1), .places = &places, .map = map.get()};
  const Candidate* best =
      search.find(cover_query(CoverType::closest, {.must_hide = true}).value(), context).value();
  REQUIRE(best != nullptr);
  const Place spot = *places.find(best->place);
  CHECK(spot.is_low());
  CHECK(best_loophole(wall_loopholes(*map, spot), spot, enemy, map.get()).value().position == spot.position);
  CHECK(from_json<Place>(to_json(spot)).value().height == spot.height);
  CHECK(refusal(places.add({.height = -1})) == Has{"height"});
}

TEST_CASE("water on a grid is no cover") {
  CHECK(find_wall_cover(*map_of({".....", ".....", ".~~~.", ".....", "....."})).value().empty());
  CHECK_FALSE(find_wall_cover(*map_of({".....", ".....", ".###.", ".....", "....."})).value().empty());
}

TEST_CASE("a crate or a grenade downstairs keeps to its storey") {
  World world;
  auto& nav = world.add_system<NavSystem>();
  const Shared<NavMap> map = house();
  REQUIRE_OK(nav.set_map("default", map));
  REQUIRE_OK(nav.set_zone(danger_zone({.id = "grenade", .center = {24, 0, 7}, .radius = 4}, 0)));
  REQUIRE_OK(
      nav.set_zone({.id = "crate", .kind = ZoneKind::obstacle, .center = {24, 0, 13}, .half_size = {1, 1}}));
  for (const float floor : {0.0F, 3.0F}) {
    const Vec3 here{24, floor, 8};
    CHECK(is_threatened(nav.zones(), here) == (floor == 0));
    CHECK((escape_point(nav.zones(), here, map.get()) == here) == (floor > 0));
    CHECK(passes_at(query::hidden(), *map, {24, floor, 15}, {24, floor, 11}) == (floor == 0));
  }
  for (const Place& spot : find_wall_cover(*map).value()) CHECK(spot.position.y < 1);
}

TEST_CASE("on generated storeys, hiding and cover agree with the triangles") {
  Random random(GENERATE(11U, 12U, 13U));
  const auto between = [&](double low, double high) { return static_cast<float>(random.between(low, high)); };
  test::Level level;
  level.floor({0, 0, 0}, {14, 0, 12}).box({5, 2.8F, 0}, {14, 3, 12});
  for (int index = 0; index < 6; ++index) {
    const Vec3 low{between(index % 2 == 0 ? 1 : 6, 11), index % 2 == 0 ? 0 : 3, between(1, 9)};
    level.box(low, low + Vec3{between(0.3, 2.5), between(0.3, 2.6), between(1, 2.5)});
  }
  const Shared<NavMap> map = storeys_of(level);
  const auto somewhere = [&] {
    return map->nearest_point({between(0, 14), 3 * random.below(2), between(0, 12)}, 0.4F).value();
  };
  const auto is_in_box = [&](Vec3 point) {
    return std::ranges::any_of(level.boxes, [&](const NavBounds& box) {
      return box.covers(point) && point.y > box.low.y && point.y < box.high.y;
    });
  };
  for (int pair = 0; pair < 100; ++pair) {
    const Vec3 point = somewhere();
    const Vec3 threat = somewhere();
    if (is_in_box(threat + Vec3{0, 1.6F, 0})) continue;
    CHECK(passes_at(query::hidden(), *map, point, threat) ==
          !has_clear_ray(level, threat + Vec3{0, 1.6F, 0}, point + Vec3{0, 1, 0}));
  }
  const Vector<Place> found = find_wall_cover(*map).value();
  CHECK(found.size() > 5);
  for (const Place& spot : found) {
    INFO(to_json(spot));
    const auto is_open = [&](float height, float reach) {
      const Vec3 from = spot.position + Vec3{0, height, 0};
      return has_clear_ray(level, from, from + spot.facing * reach);
    };
    CHECK_FALSE(is_open(stature::crouching, 2));
    CHECK_FALSE(is_open(math::smaller(spot.height, stature::eye) - 0.01F, 3));
    if (spot.is_low()) CHECK(is_open(spot.height + 0.02F, 1.2F));
  }
}

TEST_CASE("cover comes and goes with its wall, and rewinds, saves and plays back") {
  const Source source = GENERATE(Source::grid, Source::mesh, Source::rays);
  const std::uint64_t seed = GENERATE(3U, 4U);
  CAPTURE(source, seed);
  constexpr std::uint32_t ticks = 8;
  const auto play_tick = [&](Hall& hall) {
    Random random = Random::mixed(seed, hall.world.tick());
    if (random.below(4) > 0) hall.toggle(random.below(4));
    hall.world.step(0.1).value();
    return hall.world.hash();
  };
  Hall hall(source);
  Reel reel(hall.world, 4);
  std::array<Checkpoint, ticks> checkpoints;
  std::vector<std::string> saves;
  std::vector<std::uint32_t> walls;
  std::vector<std::uint64_t> hashes;
  for (Checkpoint& checkpoint : checkpoints) {
    hall.world.checkpoint(checkpoint);
    saves.push_back(hall.world.save());
    walls.push_back(hall.walls);
    hashes.push_back(play_tick(hall));
    for (std::uint32_t index = 0; index < 4; ++index) {
      CAPTURE(hall.world.tick(), hall.walls, index);
      const int count = hall.cover_along(index);
      CHECK((hall.stands(index) ? count >= 2 && count <= 8 : count == 0));
    }
    CHECK(hall.places.holds(hall.far_cover, hall.holder));
  }
  Playback playback = Playback::start(reel.finish()).value();
  while (!playback.at_end()) REQUIRE_OK(playback.step());
  CHECK(playback.world().hash() == hashes.back());

  Hall other(source);
  REQUIRE_OK(other.world.load(saves[4]));
  other.build(walls[4]);
  for (std::uint32_t tick = 4; tick < ticks; ++tick) REQUIRE(play_tick(other) == hashes[tick]);
  for (const std::uint32_t back : {5U, 0U}) {
    hall.world.rewind(checkpoints[back]);
    hall.build(walls[back]);
    for (std::uint32_t tick = back; tick < ticks; ++tick) REQUIRE(play_tick(hall) == hashes[tick]);
  }
}

TEST_CASE("a blast costs as many rays on a large map as on a small one, and spares the wall that is left") {
  const auto work_on = [](int size) {
    const Shared<Grid> grid = make_shared_object<Grid>(Grid::create(size, size).value());
    for (int z = 4; z < size - 2; z += 6) {
      for (int x = 0; x < size; ++x) grid->set_walkable({x, z}, x % 10 >= 8).value();
    }
    const Shared<NavMap> map = make_nav_map(grid);
    int asked = 0;
    const auto is_solid = [&](Vec3, Vec3) { return ++asked > 0; };
    World world;
    auto& places = world.add_system<PlaceSystem>();
    add_wall_cover(places, *map, {.is_solid = is_solid}).value();
    world.add_system<NavSystem>().set_map("default", map).value();
    asked = 0;
    world.step(0.1).value();
    CHECK(asked == 0);
    const PlaceId beside = places.nearest({10.5F, 0, 9.5F}, 1.5F);
    const EntityId holder = world.entities().add({}).value();
    REQUIRE(places.lock(beside, holder).value());
    for (int x = 14; x < 18; ++x) grid->set_walkable({x, 10}, true).value();
    world.step(0.1).value();
    CHECK(places.holds(beside, holder));
    CHECK_FALSE(places.nearest({16.5F, 0, 10.5F}, 1.9F));
    return asked;
  };
  const int small = work_on(40);
  CHECK(small > 0);
  CHECK(work_on(70) == small);
}

TEST_CASE("without a world, cover is updated by a call") {
  const Shared<Grid> grid = make_shared_object<Grid>(Grid::create(40, 9).value());
  const Shared<NavMap> map = make_nav_map(grid);
  PlaceRegistry places;
  const NavBounds area{{3, 0, 4}, {6, 0, 5}};
  for (const bool is_built : {true, false}) {
    for (int x = 3; x < 6; ++x) grid->set_walkable({x, 4}, !is_built).value();
    CHECK(update_wall_cover(places, *map, area).value() >= 4);
    CHECK(places.size() == find_wall_cover(*map).value().size());
    CHECK(update_wall_cover(places, *map, area).value() == 0);
  }
  CHECK(refusal(update_wall_cover(places, *map, {.low = {NAN, 0, 0}})) == Has{"area"});
}
