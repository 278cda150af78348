#include <cstddef>
#include <cstdint>
#include <string>
#include <wits/tactics/wall_cover.hpp>

#include "field.hpp"
#include "tactics/house.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a soldier shoots what a ray reaches, and nothing else") {
  for (const View& view : house_views) {
    INFO(view.what);
    Field field;
    field.troops.set_map(house()).value();
    field.spawn({.position = view.from, .heading = on_ground(view.to - view.from)});
    field.dummy(view.to);
    CHECK(field.until([&] { return field.count("shot") > 0; }, 3) == view.is_seen);
  }
}

TEST_CASE("a soldier crouches behind a crate, stands to shoot, and leaves when the crate is blown up") {
  Field field;
  test::Level level;
  level.floor({0, 0, 0}, {12, 0, 16});
  const Shared<NavMap> map = storeys_of(test::Level(level).box({4, 0, 5}, {8, 0.9F, 6}));
  field.troops.set_map(map).value();
  add_wall_cover(field.places, *map).value();
  field.spawn({.position = {6, 0, 3}});
  field.foe = field.dummy({6, 0, 11});
  field.body(field.foe).heading = {0, 0, -1};
  auto& senses = *field.world.find<PerceptionSystem>();
  senses.add_observer(field.foe).value();
  const auto is_seen = [&] { return senses.sees(field.foe, field.me); };

  REQUIRE(field.until([&] { return field.soldier().is_crouching && !is_seen(); }, 10));
  const Vec3 behind = field.position();
  const std::size_t shots = field.count("shot");
  const std::string crouched = field.world.save();
  REQUIRE(field.until([&] { return field.count("shot") > shots && is_seen(); }, 10));
  CHECK_FALSE(field.soldier().is_crouching);
  CHECK(distance(field.position(), behind) < 0.3F);

  const std::uint64_t tick = field.world.tick();
  const std::uint64_t hash = field.world.hash();
  REQUIRE_OK(field.world.load(crouched));
  while (field.world.tick() < tick) field.step();
  CHECK(field.world.hash() == hash);

  REQUIRE(field.until([&] { return field.soldier().is_crouching; }, 10));
  map->change_level(level.mesh).value();
  field.run(0.5);
  CHECK(field.places.size() == 0);
  CHECK_FALSE(field.soldier().in_cover);
  CHECK(senses.target_options(field.me)->height == 1);
}

TEST_CASE("a soldier runs from a grenade on its own storey alone") {
  const float floor = GENERATE(0.0F, 3.0F);
  Field field;
  field.troops.set_map(house()).value();
  field.spawn({.position = {24, floor, 10}});
  field.danger("grenade", {24.5F, 0, 10}, 4);
  CHECK(field.reaches("evade_grenade", 1) == (floor == 0));
}
