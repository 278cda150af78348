#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <support/test.hpp>
#include <wits/actions.hpp>
#include <wits/kits/combat.hpp>
#include <wits/world.hpp>

#include "tactics/house.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a guard sees and shoots where a ray is clear, with senses or without") {
  const bool has_senses = GENERATE(false, true);
  for (const View& view : house_views) {
    CAPTURE(view.what, has_senses);
    World world;
    auto& combat = world.add_system<CombatSystem>();
    combat.set_map(house()).value();
    const EntityId hero = world.entities().add({.position = view.to}).value();
    const EntityId guard = combat
                               .spawn({.position = view.from,
                                       .heading = on_ground(view.to - view.from),
                                       .speed = 0,
                                       .target = hero,
                                       .senses = has_senses ? std::optional(Senses{}) : std::nullopt,
                                       .rules = {.attack_range = 8, .chase_range = 9}})
                               .value();
    std::size_t blows = 0;
    for (int tick = 0; tick < 20; ++tick) {
      world.step(0.05).value();
      blows += combat.attacks().size();
    }
    CHECK(combat.find(guard)->focus.in_view == view.is_seen);
    CHECK((blows > 0) == view.is_seen);
  }
}

TEST_CASE("no blow lands through a wall or a floor, or on a storey that is out of reach") {
  const View view = GENERATE(View{"the wall", {3.5F, 0, 13.5F}, {3.5F, 0, 14.7F}, false},
                             View{"the deck", {24, 0, 10}, {24, 3, 10.5F}, false},
                             View{"up to its edge", {18.5F, 0, 10}, {20.1F, 3, 10}, false},
                             View{"the window", {6, 0, 13.5F}, {6, 0, 14.7F}, true},
                             View{"the crate", {6, 0, 3.5F}, {6, 0.9F, 4.5F}, true});
  INFO(view.what);
  World world;
  auto& brains = world.add_system<BrainRegistry>();
  use_map(world, house()).value();
  const EntityId hero = world.entities().add({.position = view.to, .bounding_radius = 0.4F}).value();
  const EntityId brute = world.add_system<CrowdSystem>().spawn(view.from).value();
  brains.define("strike", actions::Strike{.subject = {.other = hero}, .closes_in = false}).value();
  brains.assign(brute, "strike").value();
  world.step(0.05).value();
  CHECK(std::ranges::count(world.events(), Name("attack"), &Event::name) == (view.is_seen ? 1 : 0));
}
