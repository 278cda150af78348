#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <wits/encounters/formation.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr Vec3 player{10, 3, -20};

Vec3 polar(double radius, double angle) {
  return {static_cast<float>(radius * std::cos(angle)), 0, static_cast<float>(radius * std::sin(angle))};
}

void check_offsets(const SpawnFormation& formation, const std::vector<Vec3>& offsets,
                   const FormationConstraints& constraints = {}) {
  const FormationResult result = *generate_formation(formation, player, 1, constraints);
  CHECK(result.complete);
  REQUIRE(result.positions.size() == offsets.size());
  for (std::size_t at = 0; at < offsets.size(); ++at)
    CHECK(result.positions[at] == Near{player + offsets[at]});
}

}  // namespace

TEST_CASE("the five formations stand where their formulas say") {
  using enum SpawnPattern;
  check_offsets({ring, 4}, {{6, 0, 0}, {0, 0, 6}, {-6, 0, 0}, {0, 0, -6}});
  check_offsets({ambush, 1}, {{-6, 0, 0}});
  check_offsets({ambush, 3}, {polar(6, 0.55 * math::pi), {-6, 0, 0}, polar(6, 1.45 * math::pi)});
  check_offsets({line, 3}, {{6, 0, -1.5F}, {6, 0, 0}, {6, 0, 1.5F}});
  check_offsets({.pattern = line, .count = 2, .facing = math::pi / 2}, {{0.75F, 0, 6}, {-0.75F, 0, 6}});
  check_offsets({wedge, 5}, {{6, 0, 0}, {7.5F, 0, -1.5F}, {7.5F, 0, 0}, {7.5F, 0, 1.5F}, {9, 0, -3}});
  check_offsets({scatter, 1}, {polar(6 * (0.55 + 0.65 * 67634689 / 0x1p32), math::two_pi * 270369 / 0x1p32)});
  check_offsets({.pattern = line, .count = 2, .radius = 0, .spacing = 0},
                {{0.5F, 0, -0.125F}, {0.5F, 0, 0.125F}});
  check_offsets({ring, 0}, {});
}

TEST_CASE("a refused point is tried again farther out and turned") {
  check_offsets({SpawnPattern::ring, 2}, {{-6, 0, 0}, polar(6.9, math::pi + 0.31)},
                {.is_walkable = [](Vec3 point) { return point.x < player.x; }});
  check_offsets({SpawnPattern::ambush, 1}, {polar(7.8, math::pi + 0.34)}, {.min_distance = 7});
  CHECK(generate_formation({.count = 50}, player, 1, {.min_distance = 6, .max_distance = 6})->complete);
}

TEST_CASE("constraints are tested in order and the result counts what each turned down") {
  int looked = 0;
  FormationConstraints constraints{.is_walkable = [](Vec3 point) { return point.x > player.x; },
                                   .is_visible = [&](Vec3) { return ++looked > 0; },
                                   .avoid_visible = true,
                                   .max_distance = 6.5};
  const FormationResult result = *generate_formation({.count = 2}, player, 1, constraints);
  CHECK(to_json(result) ==
        R"({"positions":[],"complete":false,"out_of_range":22,"unwalkable":1,"visible":1,"crowded":0})");
  CHECK(looked == 1);
  constraints.avoid_visible = false;
  constraints.max_attempts = 1;
  const FormationResult one_round = *generate_formation({.count = 2}, player, 1, constraints);
  CHECK(one_round.positions.size() + one_round.unwalkable == 2);
  CHECK(one_round.out_of_range == 0);
  CHECK(looked == 1);
  CHECK(generate_formation({.count = 100, .radius = 0.5}, player, 1)->crowded > 0);
}

TEST_CASE("every point of any formation keeps its constraints") {
  Random random("formations");
  FormationResult result;
  int broken = 0;
  std::size_t points = 0;
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    const SpawnFormation formation{static_cast<SpawnPattern>(seed % 5), 1 + random.below(20),
                                   random.between(0, 9), random.between(0, 3), random.between(-7, 7)};
    const FormationConstraints constraints{.is_walkable = [](Vec3 point) { return point.x < player.x + 4; },
                                           .is_visible = [](Vec3 point) { return point.z > player.z + 4; },
                                           .avoid_visible = true,
                                           .min_distance = 2,
                                           .max_distance = 12};
    generate_formation(formation, player, seed, constraints, result).value();
    broken += result.complete != (result.positions.size() == formation.count) ? 1 : 0;
    broken += result.positions != generate_formation(formation, player, seed, constraints)->positions ? 1 : 0;
    for (const Vec3& point : result.positions) {
      const float apart = ground_distance(point, player);
      const bool fits = apart > 1.999F && apart < 12.001F && point.y == player.y &&
                        constraints.is_walkable(point) && !constraints.is_visible(point);
      broken += fits ? 0 : 1;
      for (const Vec3& other : result.positions)
        broken += &other != &point && distance(other, point) < 0.0999F ? 1 : 0;
    }
    points += result.positions.size();
  }
  CHECK(broken == 0);
  CHECK(points > 2000);
  CHECK(count_allocations([&] { generate_formation({.count = 8}, player, 1, {}, result).value(); }) == 0);
}

TEST_CASE("a bad formation is refused by name") {
  CHECK(refusal(generate_formation({.count = 2000}, player, 1)) == Has{"formation.count"});
  CHECK(refusal(generate_formation({}, {math::infinity, 0, 0}, 1)) == Has{"origin[0]"});
  CHECK(refusal(generate_formation({}, player, 1, {.min_distance = 2, .max_distance = 1})) ==
        Has{"max_distance"});
  CHECK(refusal(generate_formation({}, player, 1, {.avoid_visible = true})) == Has{"constraints.is_visible"});
}
