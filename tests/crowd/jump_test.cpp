#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/replay.hpp>

#include "nav/level.hpp"
#include "support.hpp"

namespace wits::test {
namespace {

/// A block whose top is 4 metres square, and beyond a gap another that is lower by `drop`.
Level two_blocks(float gap, float drop, float shift = 0) {
  return Level()
      .box({shift, -9, 0}, {shift + 4, 0, 4})
      .box({shift + 4 + gap, -9, 0}, {shift + 9 + gap, -drop, 4});
}

Shared<NavMap> with_jumps(const Level& level, const JumpOptions& jumps = {.across = 3, .down = 2}) {
  const Shared<NavMap> map = bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value();
  map->find_jumps(jumps).value();
  return map;
}

TEST_CASE("jumps are found over generated gaps and ledges that are within the limits, and no others") {
  Random random(20);
  for (int round = 0; round < 24; ++round) {
    const float gap = round % 4 == 0 ? 0.0F : static_cast<float>(random.between(0.6F, 4));
    const float drop = round % 4 == 1 ? 0.0F : static_cast<float>(random.between(0.7F, 2.8F));
    const auto shift = static_cast<float>(random.between(-20, 20));
    if (is_between(gap, 2.95F, 3.05F) || is_between(drop, 2, 2.15F)) continue;
    CAPTURE(gap, drop, shift);
    const Level level = two_blocks(gap, drop, shift);
    Plaza plaza(with_jumps(level));
    const Vec3 high{shift + 1, 0, 2};
    const Vec3 low{shift + 8 + gap, -drop, 2};
    const bool is_within = gap <= 3 && drop <= 2;
    REQUIRE(plaza.crowd.map()->jumps().all().empty() == !is_within);
    CHECK((plaza.crowd.map()->find_path(low, high).status == PathStatus::found) == (is_within && drop == 0));
    if (!is_within) continue;
    const EntityId agent = plaza.send(high, low);
    float nearest = math::infinity;
    CHECK(plaza.run_until(10, [&] {
      const Vec3 hips = plaza[agent].position + Vec3{0, 0.55F, 0};
      nearest = std::min(nearest, plaza.crowd.map()->triangles()->nearest(hips)->distance);
      return plaza.crowd.status(agent) == TripStatus::arrived;
    }));
    CHECK(nearest > 0.33F);
    CHECK(plaza.count("link_finished", "jump") == 1);
  }
}

TEST_CASE("no jump is found through a wall, rail or ceiling, or beside a short walk") {
  const auto count = [](const Level& level) { return with_jumps(level)->jumps().all().size(); };
  CHECK(count(two_blocks(2, 0)) > 0);
  CHECK(count(two_blocks(2, 0).box({4.95F, -9, -2}, {5.05F, 5, 6})) == 0);
  CHECK(count(two_blocks(2, 0).box({3.95F, 0.85F, -1}, {4, 0.9F, 5})) == 0);
  CHECK(count(two_blocks(2, 0).box({-1, 2.1F, -1}, {12, 9, 5})) == 0);
  CHECK(count(two_blocks(2, 0).box({4, -1, 1}, {6, 0, 3})) == 0);
  CHECK(with_jumps(two_blocks(2, 0), {})->jumps().all().empty());
  CHECK(refusal(two_doors()->find_jumps({.across = 3})) == Has{"not made from triangles"});
}

TEST_CASE("found jumps follow changes of level as a new bake would, and rewind and play back") {
  const Level open =
      two_blocks(2, 1).box({60, -9, 0}, {64, 0, 4}).box({66, -9, 0}, {70, 0, 4}).box({80, 0, 0}, {81, 6, 1});
  const Level walled = Level(open).box({4.9F, -9, 0}, {5.1F, 5, 4});
  Plaza plaza(with_jumps(open));
  NavMap& map = *plaza.nav.find_map();
  const Vector<NavLink> before(map.jumps().all().begin(), map.jumps().all().end());
  std::string bytes;
  Recorder recorder = Recorder::start(plaza.world, {.write = [&](std::string_view more) -> Result<void> {
                                        bytes += more;
                                        return {};
                                      }})
                          .value();
  const EntityId agent = plaza.send({1, 0, 2}, {10, -1, 2});
  plaza.run(0.1);
  Checkpoint whole;
  plaza.world.checkpoint(whole);
  const std::uint64_t changes = map.changes();
  REQUIRE_OK(map.change_level(walled.mesh));
  CHECK(map.changed_since(changes)->high.x < 20);
  CHECK(is_between(static_cast<float>(map.jumps().all().size()), 0, static_cast<float>(before.size())));
  CHECK(std::ranges::equal(map.jumps().all(), with_jumps(walled)->jumps().all()));
  CHECK_FALSE(plaza.arrives(agent, 5));
  plaza.world.rewind(whole);
  CHECK(std::ranges::equal(map.jumps().all(), before));
  CHECK(plaza.arrives(agent, 10));
  REQUIRE_OK(recorder.finish());
  Playback playback = Playback::start(Recording::read(bytes, "jump.wits").value(), {}).value();
  REQUIRE_OK(playback.seek(plaza.world.tick() - 1));
  CHECK(std::ranges::equal(playback.world().find<NavSystem>()->find_map()->jumps().all(), before));
}

TEST_CASE("an obstacle zone bars a jump for as long as it is there, and that rewinds") {
  const bool is_found = GENERATE(true, false);
  Plaza plaza(with_jumps(two_blocks(2.5F, 0), {.across = is_found ? 3.0F : 0}));
  if (!is_found)
    REQUIRE_OK(
        plaza.nav.set_link({.id = "j", .kind = LinkKind::jump, .from = {3.5F, 0, 2}, .to = {7, 0, 2}}));
  const auto has_way = [&] {
    return plaza.crowd.map()->find_path({1, 0, 2}, {10, 0, 2}).status == PathStatus::found;
  };
  const auto put_wall = [&](float top) {
    return plaza.nav.set_zone(Zone::box("z", ZoneKind::obstacle, {{5, -1, -3}, {5.5F, top, 7}}));
  };
  REQUIRE_OK(put_wall(0.2F));
  CHECK(has_way());
  REQUIRE_OK(put_wall(1.3F));
  CHECK(has_way() == !is_found);
  const EntityId agent = plaza.send({1, 0, 2}, {10, 0, 2});
  plaza.run(0.1);
  REQUIRE_OK(put_wall(4));
  CHECK_FALSE(plaza.arrives(agent, 5));
  CHECK(plaza.count("link_started") == 0);
  CHECK(plaza.count("unreachable") == 1);
  Checkpoint barred;
  plaza.world.checkpoint(barred);
  REQUIRE(plaza.nav.remove_zone("z"));
  CHECK(plaza.arrives(agent, 10));
  plaza.world.rewind(barred);
  CHECK_FALSE(has_way());
}

TEST_CASE("no jump is taken through a door that is locked or closed") {
  Level level = Level().box({0, -9, 0}, {6.9F, 0, 8}).box({6.9F, -9, 0}, {12, -1.5F, 8});
  level.box({5.9F, 0, 0}, {6.1F, 4, 3}).box({5.9F, 0, 5}, {6.1F, 4, 8});
  Plaza plaza(with_jumps(level));
  REQUIRE_OK(plaza.nav.set_link(
      {.id = "d", .kind = LinkKind::door, .from = {5, 0, 4}, .to = {6.4F, 0, 4}, .locked = true}));
  REQUIRE_OK(plaza.nav.set_link({.id = "j", .kind = LinkKind::jump, .from = {4, 0, 4}, .to = {9, -1.5F, 4}}));
  const EntityId agent = plaza.send({1, 0, 4}, {11, -1.5F, 4});
  CHECK_FALSE(plaza.arrives(agent, 5));
  CHECK(plaza.count("unreachable") == 1);
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::closed));
  REQUIRE_OK(plaza.nav.set_locked("d", false));
  CHECK_FALSE(plaza.arrives(agent, 10));
  CHECK(plaza.count("link_started") == 0);
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::automatic));
  CHECK(plaza.arrives(agent, 10));
}

}  // namespace
}  // namespace wits::test
