#include "quarter.hpp"

#include <algorithm>
#include <cli/read_file.hpp>
#include <cstdint>
#include <string>
#include <utility>
#include <wits/actions.hpp>
#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/tactics/wall_cover.hpp>

namespace wits::bench {

Quarter::Quarter(Streets town, std::uint32_t count, WorldOptions options)
    : streets(std::move(town)), world(std::move(options)) {
  auto& all = world.add_system<CharacterSystem>();
  all.set_map(make_nav_map(streets.grid())).value();
  world.add_system<NavSystem>().set_options({.budget = NavOptions{}.budget / 1000 * count}).value();
  const std::string sentry = cli::read_file(WITS_SOURCE_DIR "/examples/scenarios/heist-sentry.json").value();
  all.brains().define("sentry", actions::library().read(sentry).value()).value();
  all.relations().define_group("watch", {.hostile_to = {"runners"}}).value();
  all.relations().define_group("red", {.hostile_to = {"blue"}}).value();
  all.relations().define_group("blue", {.hostile_to = {"red"}}).value();
}

void Quarter::spawn(Folk folk, std::uint32_t index, Vec3 position) {
  auto& all = world.add_system<CharacterSystem>();
  if (folk == Folk::soldiers) {
    const std::string side = index / 5 % 2 == 0 ? "red" : "blue";
    characters.push_back(
        *world.add_system<SoldierSystem>().spawn({.position = position,
                                                  .faction = side,
                                                  .squad = side + std::to_string(index / 5),
                                                  .rank = static_cast<std::int32_t>(1 + index % 5)}));
  } else if (folk == Folk::creatures) {
    characters.push_back(
        *world.add_system<CreatureSystem>().spawn(index % 5 == 0 ? "dog" : "sheep", {.position = position}));
  } else if (index % 10 == 0) {
    runners_.push_back(*all.crowd().spawn(position, {.speed = 4}));
    if (folk == Folk::sentries) world.add_system<Relations>().set_group(runners_.back(), "runners").value();
    all.perception().add_target(runners_.back()).value();
  } else if (folk == Folk::guards) {
    characters.push_back(*world.add_system<CombatSystem>().spawn({.position = position, .senses = Senses{}}));
  } else {
    characters.push_back(*all.spawn({.position = position,
                                     .brain = "sentry",
                                     .faction = "watch",
                                     .route = {position, streets.near(position, 10)}}));
  }
}

Shared<Quarter> Quarter::of(Folk folk, std::uint32_t count, WorldOptions options) {
  const Shared<Quarter> quarter =
      make_shared_object<Quarter>(Streets::of_area(100.0 * count), count, std::move(options));
  if (folk == Folk::soldiers)
    add_wall_cover(quarter->world.add_system<PlaceSystem>(),
                   *quarter->world.add_system<NavSystem>().find_map(), {.corners_only = true})
        .value();
  Vec3 squad_place{};
  for (std::uint32_t index = 0; index < count; ++index) {
    if (folk != Folk::soldiers || index % 5 == 0) squad_place = quarter->streets.anywhere();
    quarter->spawn(folk, index, folk == Folk::soldiers ? quarter->streets.near(squad_place, 5) : squad_place);
  }
  quarter->run(300);
  return quarter;
}

void Quarter::run(int steps) {
  auto& crowd = world.add_system<CrowdSystem>();
  for (int step = 0; step < steps; ++step) {
    for (const EntityId runner : runners_) {
      if (crowd.status(runner) != TripStatus::under_way)
        crowd.go_to(runner, streets.near(world.entities()[runner].position, 40)).value();
    }
    world.step(dt).value();
  }
}

double Quarter::roused() const {
  const auto is_roused = [&](EntityId entity) {
    const Character* character = world.find<CharacterSystem>()->find(entity);
    return character != nullptr && (character->knows.enemy.position || world.activity(entity) == "flee");
  };
  return static_cast<double>(std::ranges::count_if(characters, is_roused)) /
         static_cast<double>(characters.size());
}

}  // namespace wits::bench
