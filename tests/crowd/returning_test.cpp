// Idle agents that were moved aside: how they get home, and what they do when they cannot.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>
#include <wits/replay/describe.hpp>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Whether nobody moves for some seconds on end, before this many have passed.
bool comes_to_rest(Plaza& plaza, double seconds) {
  double moved_at = plaza.world.now();
  return plaza.run_until(seconds, [&] {
    plaza.world.entities().for_each([&](EntityId, const Vehicle& body) {
      if (length(body.velocity) > 0.02F) moved_at = plaza.world.now();
    });
    return plaza.world.now() > moved_at + 8;
  });
}

bool is_near(Plaza& plaza, EntityId agent, Vec3 place) {
  return distance(plaza[agent].position, place) < 0.5F;
}

}  // namespace

TEST_CASE("one that is driven past another's goal gets home and leaves the other there") {
  const std::vector<std::string> between_rooms{"#####################", "#...#############...#",
                                               "#...................#", "#...#############...#",
                                               "#####################"};
  const std::vector<std::string> dead_end{"#####################", "#...#################",
                                          "#...................#", "#...#################",
                                          "#####################"};
  const std::vector<std::string> ring{"#####################", "#####################",
                                      "#...................#", "#.#################.#",
                                      "#...................#", "#####################"};
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 180U : 18U); ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 22);
    FloorPlan plan(seed % 3 == 0 ? between_rooms : seed % 3 == 1 ? dead_end : ring);
    plan.cell = static_cast<float>(random.between(1, 1.5));
    plan.is_mirrored = random.below(2) == 0;
    Plaza plaza(plan.map(static_cast<Ground>(seed / 3 % 3)));
    const Vec3 post = plan.center({pick(random, 6, 10), 2});
    const Vec3 goal = plan.center({pick(random, 12, 15), 2});
    const EntityId idler = plaza.crowd.spawn(post).value();
    if (random.below(2) == 0) REQUIRE_OK(plaza.crowd.go_to(idler, post));
    const EntityId mover = plaza.send(plan.center({2, 2}), goal);
    CHECK(comes_to_rest(plaza, 90));
    CHECK(is_near(plaza, idler, post));
    CHECK(is_near(plaza, mover, goal));
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("one that cannot get home stands as near as it can and says so until the way is free") {
  FloorPlan plan(22, 3);
  plan.dig({1, 1}, {20, 1});
  Plaza plaza(plan.map(Ground::grid));
  const EntityId idler = plaza.crowd.spawn(plan.center({6, 1})).value();
  const EntityId mover = plaza.send(plan.center({1, 1}), plan.center({12, 1}));
  CHECK(comes_to_rest(plaza, 40));
  CHECK(is_near(plaza, mover, plan.center({12, 1})));
  CHECK(distance(plaza[idler].position, plaza[mover].position) < 1.3F);
  CHECK(plaza.crowd.explain(idler)["cannot_return"] == Value(true));
  CHECK(plaza.crowd.explain(idler)["blocked_by"] == to_value(mover));
  const auto sentences = describe(plaza.world, plaza.world.explain(idler));
  for (const char* opening : {"Was moved aside, and cannot get back to ", "The way is blocked by "})
    CHECK(
        std::ranges::any_of(sentences, [&](const Sentence& each) { return each.text.starts_with(opening); }));

  REQUIRE_OK(plaza.crowd.go_to(mover, plan.center({1, 1})));
  CHECK(comes_to_rest(plaza, 40));
  CHECK(is_near(plaza, idler, plan.center({6, 1})));
  CHECK(plaza.crowd.explain(idler)["cannot_return"].is_null());
}

TEST_CASE("in small mazes everyone comes to rest at its own place or says that it cannot") {
  const std::uint32_t mazes = sweeps_all() ? 400U : 30U;
  std::uint32_t left_away = 0;
  for (std::uint32_t seed = 0; seed < mazes; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 23);
    FloorPlan plan = joined_rooms(random, 5, 5, 1);
    const GridCell room{1 + 2 * pick(random, 0, 3), 1 + 2 * pick(random, 0, 3)};
    plan.dig(room, {room.x + 2, room.y + 2});
    plan.cell = static_cast<float>(random.between(1, 1.5));
    Plaza plaza(plan.map(Ground::grid));
    std::vector<GridCell> cells = plan.floor_cells();
    shuffle(cells, random);
    std::vector<EntityId> agents;
    for (std::size_t index = 0; index < 2 + seed % 4; ++index) {
      const bool idles = index > 0 && random.below(3) == 0;
      const Vec3 place = plan.center(cells[index]);
      agents.push_back(idles ? plaza.crowd.spawn(place).value()
                             : plaza.send(plan.center(cells[index + 8]), place));
    }
    CHECK(comes_to_rest(plaza, 400));
    CHECK(plaza.count("unreachable") == 0);
    bool is_anyone_away = false;
    for (std::size_t index = 0; index < agents.size(); ++index) {
      if (distance(plaza[agents[index]].position, plan.center(cells[index])) < 1.2F) continue;
      is_anyone_away = true;
      CHECK(plaza.crowd.explain(agents[index])["cannot_return"] == Value(true));
    }
    left_away += is_anyone_away ? 1 : 0;
  }
  CHECK(left_away <= mazes / 50);
}

TEST_CASE("those in a cell make way over its link and come back") {
  const LinkKind kind =
      GENERATE(LinkKind::door, LinkKind::stairs, LinkKind::ladder, LinkKind::jump, LinkKind::teleporter);
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 54U : 9U); ++seed) {
    INFO("kind " << static_cast<int>(kind) << ", seed " << seed);
    Random random = Random::mixed(seed, 24);
    const int end = pick(random, 12, 18);
    FloorPlan plan(end + 2, 9);
    plan.dig({1, 1}, {5, 7});
    plan.dig({7, 4}, {end, 4});
    const auto add_to = [&](Plaza& plaza) {
      plaza.crowd.set_map(plan.map(static_cast<Ground>(seed / 3 % 3)));
      REQUIRE_OK(plaza.nav.set_link(
          {.id = "way", .kind = kind, .from = plan.center({5, 4}), .to = plan.center({7, 4})}));
    };
    Plaza plaza;
    Plaza twin;
    add_to(plaza);
    add_to(twin);
    // One leaves or enters past an idle agent, or leaves past one that is coming in.
    const Vec3 inside = plan.center({end, 4});
    const Vec3 outside = plan.center({2, pick(random, 1, 7)});
    const Vec3 post = plan.center({pick(random, 9, end - 2), 4});
    const EntityId mover = seed % 3 == 1 ? plaza.send(outside, inside) : plaza.send(inside, outside);
    const EntityId other =
        seed % 3 == 2 ? plaza.send(plan.center({8, 4}), post) : plaza.crowd.spawn(post).value();
    for (int round = 0; round < 12; ++round) {
      REQUIRE_OK(twin.world.load(plaza.world.save()));
      plaza.run(0.65);
      twin.run(0.65);
      REQUIRE(twin.world.hash() == plaza.world.hash());
    }
    CHECK(comes_to_rest(plaza, 60));
    CHECK(is_near(plaza, mover, seed % 3 == 1 ? inside : outside));
    CHECK(is_near(plaza, other, post));
    CHECK(plaza.count("unreachable") == 0);
    CHECK(plaza.count("link_started") == plaza.count("link_finished"));
    CHECK(plaza.deepest <= 0.05F);
  }
}
