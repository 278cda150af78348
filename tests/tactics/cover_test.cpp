#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/tactics.hpp>

#include "nav/level.hpp"
#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Calls `check` with the cells of each row of one of alife's tables.
void for_each_row(std::string_view table, FunctionRef<void(std::span<const Value>)> check) {
  for (const std::string& file : case_files("", "alife-cases.json")) {
    const Value cases = parse_json(read_file(file)).value();
    const std::span<const Value> rows = cases["tables"][table]["rows"].elements();
    REQUIRE(rows.size() > 100);
    for (const Value& row : rows) {
      INFO(row.to_json());
      check(row.elements());
    }
  }
}

Vec3 from_pixels(const Value& xy) {
  return Vec3{xy.elements()[0].as_number(), 0, xy.elements()[1].as_number()} / 32.0F;
}

std::uint32_t count_in(const Value& cell) { return static_cast<std::uint32_t>(cell.as_number()); }

Shared<NavMap> courtyard() {
  return map_of({"............",  //
                 "............",  //
                 "............",  //
                 "............",  //
                 "...######...",  //
                 "............",  //
                 "............",  //
                 "............",  //
                 ".........###",  //
                 ".........#..",  //
                 ".........#.."});
}

}  // namespace

TEST_CASE("cover scores match alife's, but for its defective close score", "[cases]") {
  for_each_row("cover_scores", [](std::span<const Value> row) {
    Vector<Vec3> enemies;
    for (const Value& enemy : row[3].elements()) enemies.push_back(from_pixels(enemy));
    const Vec3 facing = row[2].is_null() ? Vec3{} : direction_of_yaw(math::pi / 2 - row[2].as_number());
    for (std::size_t type = 0; type < 6; ++type) {
      const double wanted = type == 0 && row[10].as_bool() ? 0 : row[4 + type].as_number();
      CHECK(cover_score(static_cast<CoverType>(type), from_pixels(row[0]), from_pixels(row[1]), facing,
                        enemies) == Approx(wanted).margin(1e-5));
    }
  });
}

TEST_CASE("the recommended cover matches alife's", "[cases]") {
  for_each_row("recommend_cover_type", [](std::span<const Value> row) {
    CHECK(to_value(recommend_cover(
              {row[0].as_number(), row[1].as_number(), count_in(row[2]), row[3].as_bool()})) == row[4]);
  });
}

TEST_CASE("a squad's assessment matches alife's", "[cases]") {
  for_each_row("squad_command", [](std::span<const Value> row) {
    const SquadSituation situation{count_in(row[0]), count_in(row[1]), row[2].as_number(), row[3].as_bool()};
    CHECK(to_value(assess_situation(situation).command) == row[4]);
  });
}

TEST_CASE("a cover search takes the best available point, and the earliest of equals") {
  PlaceRegistry places;
  const PlaceId beyond = places.add({.position = {210.0F / 32, 0, 0}}).value();
  const PlaceId first = places.add({.position = {0, 0, 1}}).value();
  const PlaceId second = places.add({.position = {0, 0, -1}}).value();
  REQUIRE_OK(places.add({.kind = "food"}));
  const CoverQueries queries;
  PositionSearch search;
  ZoneSet zones;
  const std::array threats{Vec3{-6, 0, 0}};
  const QueryContext context{.self = {1, 1}, .threats = threats, .places = &places, .zones = &zones};
  const auto pick = [&](CoverType type) {
    const Candidate* best = search.find(queries[type], context).value();
    return best != nullptr ? best->place : PlaceId{};
  };
  CHECK(pick(CoverType::closest) == first);
  CHECK(pick(CoverType::farthest) == beyond);
  REQUIRE(places.lock(first, context.self).value());
  CHECK(pick(CoverType::closest) == first);
  places.release_all(context.self);
  REQUIRE(places.lock(first, {2, 1}).value());
  CHECK(pick(CoverType::closest) == second);
  CHECK(count_allocations([&] { pick(CoverType::safe); }) == 0);

  REQUIRE_OK(zones.set(danger_zone({.id = "grenade", .center = {0, 0, -1}}, 0)));
  CHECK_FALSE(pick(CoverType::closest));
  CHECK(search.explain()["rejected"] == Value::object({{"min_score", 1}, {"available", 1}, {"safe", 1}}));
  CHECK(refusal(cover_query(CoverType::ambush, {.ambush_max_distance = 1})) == Has{"ambush_max_distance"});
}

TEST_CASE("a query gives one answer however it is sliced or saved") {
  const Shared<NavMap> map = courtyard();
  const std::array threats{at(6, 0)};
  const PositionQuery query{.generators = {query::lattice(8, 1)},
                            .filters = {query::walkable(), query::away_from_threats(2)},
                            .scorers = {query::close_to_self(12), query::close_to_walls(2, 0.1)},
                            .final_filters = {query::hidden(), query::reachable(20)},
                            .slack = GENERATE(0.0, 0.2)};
  Random random(5);
  const QueryContext context{.origin = at(6, 2), .threats = threats, .map = map.get(), .random = &random};
  PositionSearch whole;
  const Candidate* best = whole.find(query, context).value();
  REQUIRE(best != nullptr);
  CHECK_FALSE(map->is_clear(best->position, threats[0]));
  if (query.slack == 0) CHECK(best->position == at(6, 5));

  random = Random(5);
  PositionSearch sliced;
  REQUIRE_OK(sliced.start(query, context));
  int slices = 0;
  for (std::int64_t budget = 40; sliced.resume(query, context, budget).value() == QueryStatus::running;
       budget = 40) {
    CHECK(budget <= 0);
    sliced = from_json<PositionSearch>(to_json(sliced)).value();
    ++slices;
  }
  CHECK(slices > 15);
  CHECK(hash_of(sliced) == hash_of(whole));
  CHECK(refusal(from_json<PositionSearch>(replaced(to_json(whole), R"("best":)", R"("best":999)"))) ==
        Has{"best"});
}

TEST_CASE("a query passes over what cannot be reached or scored, and refuses bad input") {
  const Shared<NavMap> map = courtyard();
  PlaceRegistry places;
  REQUIRE_OK(places.add({.position = at(10, 9)}));
  const PlaceId open = places.add({.position = at(6, 7)}).value();
  PositionSearch search;
  const QueryContext context{.origin = at(10, 7), .places = &places, .map = map.get()};
  CHECK(search.find(cover_query(CoverType::closest, {.max_path = 30}).value(), context).value()->place ==
        open);
  CHECK(search.find(cover_query(CoverType::closest, {.max_path = 3}).value(), context).value() == nullptr);

  const std::array threats{at(5, 1)};
  PositionQuery flank{.generators = {query::ring(4, 4)},
                      .filters = {query::walkable(), query::sees_threat()},
                      .scorers = {query::far_from_threats(20)}};
  CHECK(search.find(flank, {.origin = at(5, 3), .threats = threats, .map = map.get()}).value()->position ==
        Near{at(9, 3)});
  flank.filters.clear();
  flank.scorers[0].score = [](const Candidate&, const QueryContext&) { return NAN; };
  CHECK(search.find(flank, {}).value() == nullptr);
  CHECK(refusal(search.find(flank, {.origin = {NAN, 0, 0}})) == Has{"context.origin"});
  flank.filters.emplace_back();
  CHECK(refusal(search.find(flank, {})) == Has{"query.filters[0]"});
  CHECK(broken_assert([] { query::lattice(100, 0.1F); }) == Has{"spacing"});
}

TEST_CASE("loopholes are spread round a point, and the best faces the enemy") {
  const Place spot{.position = {2, 0, 3}};
  std::array<int, 4> counts{};
  for (std::uint32_t number = 1; number <= 90; ++number) {
    const Loopholes made = make_loopholes({number}, spot);
    ++counts.at(made.count);
    CHECK(made.items[0].position == make_loopholes({number}, spot).items[0].position);
    for (const Loophole& loophole : made.all()) {
      CHECK(distance(loophole.position, spot.position) == Approx(0.5).margin(1e-5));
      CHECK(best_loophole(made, spot, spot.position + loophole.direction * 9.0F)->position ==
            loophole.position);
    }
    if (made.count == 1) CHECK_FALSE(best_loophole(made, spot, spot.position - made.items[0].direction));
    if (made.count == 3)
      CHECK(angle_between(made.items[0].direction, made.items[1].direction) > math::radians(83));
  }
  CHECK(counts[0] == 0);
  CHECK(std::min({counts[1], counts[2], counts[3]}) > 15);
}

TEST_CASE("cover is found along a map's walls, but not along its edge") {
  const Shared<NavMap> map = courtyard();
  const Vector<Place> found = find_wall_cover(*map).value();
  int south_of_wall = 0;
  for (const Place& spot : found) {
    INFO(to_json(spot));
    CHECK(map->is_walkable(spot.position, 0.4F));
    CHECK_FALSE(map->is_walkable(spot.position + spot.facing * 0.6F));
    CHECK(map->bounds().covers(spot.position + spot.facing * 1.6F));
    for (const Place& other : found)
      CHECK((&other == &spot || distance(other.position, spot.position) > 0.79F));
    south_of_wall += spot.position.z == 5.5F && spot.facing.z < 0 ? 1 : 0;
  }
  CHECK(south_of_wall == 3);

  PlaceRegistry places;
  REQUIRE_OK(places.add({.kind = "food"}));
  CHECK(add_wall_cover(places, *map).value() == found.size());
  const std::size_t corners = add_wall_cover(places, *map, {.corners_only = true}).value();
  CHECK(corners < found.size());
  CHECK(places.size() == corners + 1);

  const std::array threats{at(3, 0)};
  PositionSearch search;
  const Candidate* best =
      search
          .find(cover_query(CoverType::best, {.must_hide = true}).value(),
                {.origin = at(2, 6), .threats = threats, .places = &places, .map = map.get()})
          .value();
  REQUIRE(best != nullptr);
  const Place& spot = *places.find(best->place);
  const std::optional<Loophole> peek = best_loophole(wall_loopholes(*map, spot), spot, threats[0], map.get());
  REQUIRE(peek);
  CHECK(map->is_clear(peek->position, threats[0]));
  CHECK(map->is_clear(spot.position, peek->position, 0.4F));

  CHECK(find_wall_cover(*map, {.is_solid = [](Vec3, Vec3) { return false; }}).value().empty());
  CHECK(refusal(add_wall_cover(places, *map, {.tag = ""})) == Has{"tag"});
}

TEST_CASE("a map with too much edge to search for cover is refused") {
  Grid grid = Grid::create(1000, 1000, {.cell_size = 22}).value();
  CHECK(find_wall_cover(*make_nav_map(share(Grid(grid)))).value().empty());
  for (int cell = 0; cell < 500 * 1000; ++cell)
    grid.set_walkable({cell % 1000, cell / 1000 * 2}, false).value();
  const Shared<NavMap> map = make_nav_map(make_shared_object<Grid>(std::move(grid)));
  CHECK(refusal(find_wall_cover(*map)) == Has{"more than 20000 km of edges"});
}

TEST_CASE("cover is found round baked boxes and obstacles, but not at a drop") {
  Level level;
  level.floor({0, 0, 0}, {30, 0, 20}).box({4, 0, 4}, {8, 2, 5}).floor({20, 3, 4}, {26, 3, 10});
  const NavMapKind kind = GENERATE(NavMapKind::grid, NavMapKind::multi_level);
  const Shared<NavMap> map = bake_nav_map(level.mesh, {.kind = kind}).value();
  lay(*map, {},
      {{.id = "crate", .kind = ZoneKind::obstacle, .center = {6, 0, 14}, .half_size = {1, 1}, .yaw = 0.5F},
       {.id = "tank", .kind = ZoneKind::obstacle, .center = {14, 0, 14}, .radius = 1.5F}});
  const std::array<Vec3, 3> things{{{6, 0, 4.5F}, {6, 0, 14}, {14, 0, 14}}};
  std::array<int, 3> counts{};
  for (const Place& spot : find_wall_cover(*map).value()) {
    INFO(to_json(spot));
    const auto* thing =
        std::ranges::min_element(things, {}, [&](Vec3 at) { return distance(at, spot.position); });
    CHECK(distance(*thing, spot.position) < 3.1F);
    CHECK(dot(*thing - spot.position, spot.facing) > 0);
    CHECK(spot.position.y == Approx(0).margin(0.01));
    ++counts.at(static_cast<std::size_t>(thing - things.data()));
  }
  CHECK(std::ranges::min(counts) >= 4);
}

TEST_CASE("threats add up, push away by their weights, and expire") {
  ZoneSet zones;
  REQUIRE_OK(zones.set(danger_zone({"a", "grenade", {-1, 0, 0}, 2, 0.75F, 3}, 10)));
  REQUIRE_OK(zones.set(danger_zone({"b", "corpse", {0, 0, -2}, 2, 0.0625F}, 10)));
  CHECK(threat_at(zones, {}) == 0.8125F);
  CHECK(threat_at(zones, {}, "corpse") == 0.0625F);
  CHECK_FALSE(is_threatened(zones, {}, "corpse"));
  CHECK(away_from_danger(zones, {}) == Near{unit({0.75F, 0, 0.0625F})});
  CHECK(away_from_danger(zones, {9, 0, 0}) == Vec3{});
  CHECK(zones.remove_expired(13) == 1);
  CHECK_FALSE(is_threatened(zones, {}));
  CHECK(refusal(zones.set(danger_zone({.id = "c", .threat = -1}, 0))) == Has{"threat"});
}

TEST_CASE("an escape ends just outside the zone, and leads back into a keep-in zone") {
  ZoneSet zones;
  REQUIRE_OK(zones.set(danger_zone({.id = "grenade", .center = at(5, 6), .radius = 2}, 0)));
  CHECK(escape_point(zones, at(0, 0)) == at(0, 0));
  const Vec3 from = at(5, 5);
  CHECK(escape_point(zones, from).value() == Near{{5.5F, 0, 4}, 0.05F});
  const Shared<NavMap> map = courtyard();
  const Vec3 along_wall = escape_point(zones, from, map.get()).value();
  CHECK(map->is_clear(from, along_wall));
  CHECK_FALSE(is_threatened(zones, along_wall));
  CHECK_FALSE(escape_point(zones, from, nullptr, {.range = 0.5F}));

  REQUIRE_OK(zones.set({.id = "camp", .kind = ZoneKind::keep_in, .center = {500, 0, 0}, .radius = 10}));
  CHECK(escape_point(zones, {}).value() == Near{{490.5F, 0, 0}, 0.1F});
}

TEST_CASE("critical health asks for the closest cover, however many enemies there are") {
  CHECK(recommend_cover({.health = 0.15, .enemies = 3}) == CoverType::closest);
  CHECK(recommend_cover({.health = 0.15, .enemies = 3}, {.critical_health = 0}) == CoverType::safe);
}
