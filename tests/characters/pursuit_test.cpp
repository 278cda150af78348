// Surrounding, taking turns, chasing and fleeing, on generated ground.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "crowd/layouts.hpp"
#include "play.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string attackers(int kind, int count, float reach) {
  const std::string range = std::to_string(reach);
  const std::string keys =
      kind == 0 ? R"("kind": "guard", "target": "hero", "rules": {"attack_range": )" + range +
                      R"(, "chase_range": )" + std::to_string(reach + 0.5F) + "}"
      : kind == 1 ? R"("kind": "agent", "target": "hero", "senses": null, )" +
                        tree(task("attack", R"("range": )" + range))
                  : R"("kind": "fighter", "sight": 30, "tactics": {"detection_range": 30, "attack_range": )" +
                        range + "}";
  return R"({"id": "foe", "count": )" + std::to_string(count) +
         R"(, "scatter": {"around": [10, 0, 10], "radius": 3}, )" + keys + "}";
}

/// One who cannot be pushed or killed.
Play besiege(const std::string& map, Vec3 hero, const std::string& foes, std::uint32_t seed) {
  Play play(
      map + R"(, "seed": )" + std::to_string(seed) +
      R"(, "agents": [{"id": "hero", "kind": "intruder", "faction": "heroes", "hit_points": 1e9, "position": )" +
      to_json(hero) + "}, " + foes + "]");
  play.characters().crowd().set_paused(play.id("hero"), true).value();
  return play;
}

std::string rows_of(const Grid& grid) {
  std::vector<Name> rows;
  for (int y = 0; y < grid.height(); ++y) {
    std::string row;
    for (int x = 0; x < grid.width(); ++x) row += grid.is_walkable({x, y}) ? '.' : '#';
    rows.emplace_back(row);
  }
  return R"("map": {"rows": )" + to_json(rows) + "}";
}

/// Rooms of `side` cells, each joined to the next in its row, and each row to the next, by one door.
Grid rooms(Random& random, int across, int side) {
  const int size = across * (side + 1) + 1;
  Grid grid = Grid::create(size, size).value();
  for (int index = 0; index < size * size; ++index)
    grid.set_walkable({index % size, index / size},
                      index % size % (side + 1) != 0 && index / size % (side + 1) != 0)
        .value();
  for (int row = 0; row < across; ++row) {
    for (int column = 1; column < across; ++column)
      grid.set_walkable({column * (side + 1), row * (side + 1) + pick(random, 1, side)}, true).value();
    const int below = pick(random, 0, across - 1) * (side + 1) + pick(random, 1, side);
    if (row > 0) grid.set_walkable({below, row * (side + 1)}, true).value();
  }
  return grid;
}

}  // namespace

TEST_CASE("attackers who come from one side spread round their target until all strike") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 300U : 24U); ++seed) {
    Random random = Random::mixed(seed, 5);
    const auto reach = static_cast<float>(random.between(1.1, 2.6));
    const bool is_by_a_wall = seed % 4 == 3;
    // Bodies of 0.8 m, with a little to spare.
    const int fit = static_cast<int>((is_by_a_wall ? math::pi : math::two_pi) * (reach - 0.1F) / 0.9F);
    const int count = pick(random, std::min(fit, 3), std::min(fit, 12));
    INFO("seed " << seed << ": " << count << " at " << reach);
    Play play = besiege(room(40, 30), {20, 0, is_by_a_wall ? 0.5F : 15},
                        attackers(static_cast<int>(seed % 3), count, reach), seed);
    play.run(25);
    CHECK(play.agents_that(seed % 3 == 2 ? "hit" : "attack", 15) == static_cast<std::size_t>(count));
  }
}

TEST_CASE("attackers take fair turns, by as many tokens as their target has") {
  const std::uint32_t tokens = GENERATE(1U, 3U, 8U);
  Play play = besiege(room(40, 30), {20, 0, 15}, attackers(GENERATE(0, 1), 8, 2.5F), 1);
  REQUIRE_OK(play.characters().set_attack_tokens(play.id("hero"), tokens));
  play.run(42);
  std::vector<double> times;
  std::map<EntityId, int> blows;
  for (const Play::Told& told : play.told) {
    if (told.event.name != "attack") continue;
    times.push_back(told.time);
    blows[told.event.agent] += told.time > 10 ? 1 : 0;
  }
  for (std::size_t index = tokens; index < times.size(); ++index)
    REQUIRE(times[index] - times[index - tokens] > 0.99);
  REQUIRE(blows.size() == 8);
  for (const auto& [agent, count] : blows) CHECK(count == Approx(4.0 * tokens).margin(1.5));
}

TEST_CASE("in a corridor the first attacker strikes, and the rest wait without giving up") {
  std::vector<Name> rows(21, std::string(20, '.') + std::string(20, '#'));
  rows[10] = std::string(40, '.');
  Play play =
      besiege(R"("map": {"rows": )" + to_json(rows) + "}", {24.5F, 0, 10.5F}, attackers(1, 4, 1.2F), 1);
  play.run(30);
  CHECK(play.agents_that("attack", 20) == 1);
  CHECK(play.count("attack") >= 20);
  CHECK(play.count("gave_up") == 0);
}

TEST_CASE("one who flees from any place in any rooms gets to safety") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 400U : 40U); ++seed) {
    Random random = Random::mixed(seed, 6);
    const int side = seed % 4 == 0 ? 30 : pick(random, 4, 9);
    const Grid grid = rooms(random, seed % 4 == 0 ? 1 : 6, side);
    const auto anywhere = [&](int from, int to) {
      for (;;) {
        const GridCell cell{pick(random, from, to), pick(random, from, to)};
        if (cell.x % (side + 1) > 1 && cell.y % (side + 1) > 1) return grid.center_of(cell);
      }
    };
    const Vec3 threat = anywhere(1, side);
    const Vec3 start = anywhere(1, side) - Vec3{1, 0, 1};
    if (distance(threat, start) < 1) continue;
    INFO("seed " << seed);
    Play play(rows_of(grid) + R"(, "agents": [{"id": "threat", "kind": "nav", "position": )" +
              to_json(threat) + R"(}, {"id": "one", "kind": "scripted", "position": )" + to_json(start) +
              R"(, "steps": [{"do": "flee", "other": "threat", "safe_distance": 15}]}])");
    CHECK(play.run_until(40, [&] { return play.state("one") == "done"; }));
    CHECK(distance(play.at("one"), play.at("threat")) > 14.9F);
  }
}

TEST_CASE("one who flees takes the door that is away from the threat, and fails if it is cornered") {
  const bool has_doors = GENERATE(true, false);
  std::vector<Name> rows(41, std::string(41, '.'));
  for (std::size_t y = 16; y <= 24; ++y) {
    const char wall = has_doors && y == 20 ? '.' : '#';
    rows[y] = std::string(16, '.') + wall + std::string(7, y == 16 || y == 24 ? '#' : '.') + wall +
              std::string(16, '.');
  }
  Play play(R"("map": {"rows": )" + to_json(rows) + R"(}, "agents": [
    {"id": "threat", "kind": "nav", "position": [18, 0, 20.5]},
    {"id": "one", "kind": "scripted", "position": [21, 0, 18], "steps": [{"do": "flee", "other": "threat", "safe_distance": 12}]}])");
  float nearest = math::infinity;
  CHECK(play.run_until(15, [&] {
    nearest = std::min(nearest, distance(play.at("one"), play.at("threat")));
    return play.state("one") == "done";
  }));
  CHECK(nearest > 3);
  CHECK(distance(play.at("one"), play.at("threat")) > (has_doors ? 12 : 6));
}

TEST_CASE("a chase follows a detour of any length, and is begun once") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 60U : 8U); ++seed) {
    Random random = Random::mixed(seed, 7);
    const auto length = static_cast<std::size_t>(pick(random, 20, 90));
    std::vector<Name> rows(15, std::string(length + 3, '.'));
    for (std::size_t y = 6; y < 9; ++y) rows[y] = std::string(length, '~') + "...";
    const bool is_guard = seed % 2 == 0;
    INFO("seed " << seed);
    Play play(R"("map": {"rows": )" + to_json(rows) + R"(}, "agents": [
      {"id": "hero", "kind": "scripted", "position": [3, 0, 12]},
      {"id": "one", "position": [3, 0, 3], "route": [[3, 0, 3], [4, 0, 3]], "target": "hero", )" +
              (is_guard ? R"("kind": "guard")"
                        : R"("kind": "agent", "senses": null, )" +
                              tree(R"({"type": "sequence", "children": ["chase", "attack"]})")) +
              "}]");
    CHECK(play.run_until(90, [&] { return play.count("attack") > 0; }));
    CHECK(play.count("state_changed", "one", "chase") <= 1);
    CHECK(play.count("gave_up") == 0);
  }
}

TEST_CASE("a chase with no way is given up once, and taken up when a way opens") {
  std::vector<Name> rows(15, std::string(20, '.'));
  for (std::size_t y = 6; y < 10; ++y) rows[y] = std::string(20, '~');
  const std::string hunter = GENERATE(as<std::string>{}, R"("kind": "guard")",
                                      R"("kind": "guard", "senses": {"sight": {"half_angle": 3.14}})",
                                      R"("kind": "agent", "senses": {"sight": {"half_angle": 3.14}}, )" +
                                          tree(R"({"type": "reactive_selector", "children": [
           {"type": "sequence", "children": ["chase", "attack"]}, "investigate", "patrol"]})"));
  INFO(hunter);
  Play play(R"("map": {"rows": )" + to_json(rows) + R"(}, "agents": [
      {"id": "hero", "kind": "scripted", "position": [9, 0, 12]},
      {"id": "one", "position": [9, 0, 2], "route": [[6, 0, 2], [12, 0, 2]], "target": "hero", )" +
            hunter + "}]");
  play.run(90);
  CHECK(play.count("gave_up", "one", "unreachable") == 1);
  CHECK(play.count("state_changed", "one", "chase") <= 1);
  CHECK(play.state("one") == "patrol");
  CHECK(play.world().explain(play.id("one"))["characters"]["knows"]["gave_up_chase"] == Value("unreachable"));

  REQUIRE_OK(play.world().find<NavSystem>()->set_link({.id = "plank", .from = {3, 0, 5}, .to = {3, 0, 11}}));
  CHECK(play.run_until(30, [&] { return play.count("attack") > 0; }));
}

TEST_CASE("one who outruns a chase is let go, and chased again when it comes back") {
  Play play(room(120, 9) + R"(, "agents": [
      {"id": "hero", "kind": "scripted", "speed": 8, "position": [12, 0, 4], "steps": [
         {"do": "go_to", "target": [110, 0, 4]}, {"do": "wait", "seconds": 5}, {"do": "go_to", "target": [8, 0, 4]}]},
      {"id": "one", "kind": "guard", "position": [3, 0, 4], "route": [[3, 0, 4], [4, 0, 4]], "target": "hero"}])");
  CHECK(play.run(12).count("gave_up", "one", "too_far") == 1);
  CHECK(play.state("one") == "patrol");
  CHECK(play.run(30).count("state_changed", "one", "chase") == 2);
  CHECK(play.count("attack") > 0);
}

TEST_CASE("one that has been outrun does not set off again after an enemy that stays far away") {
  const std::string ground = GENERATE(as<std::string>{}, "", room(120, 9) + ", ");
  const std::string brain = GENERATE(R"({"type": "selector", "children": ["attack", "wait"]})",
                                     R"({"type": "reactive_selector", "children": ["chase", "patrol"]})");
  Play play(ground + R"("agents": [
      {"id": "hero", "kind": "scripted", "speed": 6, "position": [10, 0, 4], "steps": [{"do": "go_to", "target": [110, 0, 4]}]},
      {"id": "one", "kind": "agent", "speed": 2, "position": [3, 0, 4], "target": "hero", "senses": null, )" +
            tree(brain) + "}]");
  CHECK(play.run(60).count("gave_up", "one", "too_far") == 1);
  CHECK(play.at("one").x < 30);
}

TEST_CASE("a chase with no way is given up though the enemy keeps walking") {
  const float speed = GENERATE(1.0F, 3.0F, 6.0F);
  Play play(R"("map": {"rows": )" + to_json(std::vector<Name>(30, "............##............")) +
            R"(}, "agents": [
      {"id": "hero", "kind": "scripted", "speed": )" +
            to_json(speed) + R"(, "position": [20, 0, 2], "loop": true,
       "steps": [{"do": "go_to", "target": [20, 0, 28]}, {"do": "go_to", "target": [20, 0, 2]}]},
      {"id": "one", "kind": "agent", "position": [5, 0, 5], "target": "hero", "senses": null, )" +
            tree(R"({"type": "selector", "children": ["attack", "wait"]})") + "}]");
  CHECK(play.run(20).count("gave_up", "one", "unreachable") >= 1);
  // The waits double.
  CHECK(play.run(100).count("gave_up", "one") <= 5);
}

TEST_CASE("attackers queue in a passage, and do not drive their target along it") {
  const int count = GENERATE(3, 5, 8);
  Play play(room(60, 1) + R"(, "agents": [
      {"id": "hero", "kind": "agent", "hit_points": 1e6, "position": [25.5, 0, 0.5], "brain": {"name": "wait", "parameters": {"seconds": 999}}},
      {"id": "one", "kind": "agent", "target": "hero", "senses": null, "count": )" +
            to_json(count) + R"(,
       "scatter": {"around": [8, 0, 0.5], "radius": 7}, "brain": "attack"}])");
  CHECK(play.run(30).count("hurt", "hero") > 15);
  CHECK(std::abs(play.at("hero").x - 25.5F) < 1);
}

TEST_CASE("one whose only way out is through its enemy is cornered") {
  Play play(room(40, 1) + R"(, "agents": [
      {"id": "hero", "kind": "agent", "position": [4.5, 0, 0.5], "brain": {"name": "wait", "parameters": {"seconds": 999}}},
      {"id": "one", "kind": "agent", "target": "hero", "senses": null, "position": [0.5, 0, 0.5], )" +
            tree(R"({"type": "selector", "children": ["flee", "attack"]})") + "}]");
  CHECK(play.run(8).count("attack", "one") > 0);
}
