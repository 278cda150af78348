// Moving, sensing, the kits and replay, as 1.0 offers them.
#include <wits/actions.hpp>
#include <wits/crowd.hpp>
#include <wits/grid.hpp>
#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/nav.hpp>
#include <wits/perception.hpp>
#include <wits/replay.hpp>
#include <wits/steering.hpp>
#include <wits/tactics.hpp>

#include "game.hpp"

namespace {

wits::Grid court() {
  return wits::Grid::from_rows({"......", "......", "..##..", "......", "......"}, {.cell_size = 3}).value();
}

void use_steering() {
  wits::World world;
  auto& steering = world.add_system<wits::SteeringSystem>();
  const wits::EntityId moth = world.entities().add({.max_speed = 2}).value();
  wits::add_flocking_behaviors(steering, moth).value();
  steering.add(moth, wits::Seek{.target = {0, 30, 0}}).value();
  pass(world, 3);
  EXPECT(world.entities()[moth].position.y > 3);
}

void use_grid_and_nav() {
  wits::Grid grid = court();
  const wits::GridPath round = wits::astar(grid, {2, 1}, {2, 3});
  EXPECT(round.status == wits::PathStatus::found && round.cells.size() == 5);
  grid.build_index();
  wits::GridSearch search;
  EXPECT(search.find(grid, {2, 1}, {2, 3}, {.method = wits::GridMethod::indexed}).cost == round.cost);

  const wits::TriangleMesh deck{{{0, 0, 0}, {0, 0, 30}, {30, 0, 0}}, {{{0, 1, 2}}}};
  wits::World world;
  auto& nav = world.add_system<wits::NavSystem>();
  nav.set_map("deck", wits::bake_nav_map(deck, {.kind = wits::NavMapKind::multi_level}).value()).value();
  nav.set_zone({.id = "mast", .kind = wits::ZoneKind::obstacle, .center = {7, 0, 7}, .half_size = {1, 1}})
      .value();
  const wits::EntityId sailor = world.entities().add({}).value();
  nav.request(sailor, {.from = {3, 0, 3}, .to = {11, 0, 11}}).value();
  world.step(0.1).value();
  const wits::PathAnswer* answer = nav.take_answer(sailor);
  EXPECT(answer != nullptr && answer->path.points.size() > 2);
}

void use_crowd_and_actions() {
  wits::World world;
  auto& crowd = world.add_system<wits::CrowdSystem>();
  crowd.set_map(wits::make_nav_map(wits::share(court())));
  const wits::EntityId page = crowd.spawn({9, 0, 2}, {.style = "walker"}).value();
  crowd.go_to(page, {9, 0, 13}).value();
  EXPECT(happens(world, "arrived"));

  auto& brains = world.add_system<wits::BrainRegistry>();
  brains.define("home", wits::actions::GoTo{.subject = {.target = wits::Vec3{2, 0, 2}}}).value();
  brains.assign(page, "home").value();
  pass(world, 20);
  EXPECT(wits::distance(world.entities()[page].position, {2, 0, 2}) < 1);
}

void use_perception() {
  wits::World world;
  auto& perception = world.add_system<wits::PerceptionSystem>();
  const wits::EntityId owl = world.entities().add({}).value();
  const wits::EntityId mouse = world.entities().add({.position = {0, 0, 6}}).value();
  perception.define_senses("owl", {.sight = {.range = 9}}).value();
  perception.add_observer(owl, "owl").value();
  perception.add_target(mouse).value();
  pass(world, 1);
  EXPECT(perception.sees(owl, mouse));
  perception.set_line_of_sight([](const wits::SightLine&) { return false; });
  pass(world, 1);
  EXPECT(!perception.sees(owl, mouse) && perception.recall(owl, mouse));
}

void use_tactics() {
  wits::World world;
  auto& places = world.add_system<wits::PlaceSystem>();
  auto& squads = world.add_system<wits::SquadSystem>();
  const wits::EntityId sentry = world.entities().add({}).value();
  const wits::PlaceId post = places.add({.position = {1, 0, 1}}).value();
  places.claim(post, sentry).value();
  squads.set_squad("watch", {}).value();
  squads.join("watch", sentry).value();
  squads.set_goal("watch", wits::Vec3{30, 0, 0}).value();
  pass(world, 1);
  EXPECT(places.held_by(sentry) == post);
  EXPECT(world.add_system<wits::OrderSystem>().current(sentry) != nullptr);
}

void use_soldiers() {
  wits::World world;
  auto& troops = world.add_system<wits::SoldierSystem>();
  world.find<wits::Relations>()->define_group("reds", {.hostile_to = {"blues"}}).value();
  const wits::EntityId blue = world.entities().add({.position = {0, 0, 6}}).value();
  troops.add_actor(blue, "blues").value();
  const wits::EntityId red = troops.spawn({.faction = "reds"}).value();
  EXPECT(happens(world, "shot"));
  troops.report_hit(red, blue, 0).value();
  EXPECT(happens(world, "died"));
}

void use_creatures() {
  wits::World world;
  auto& creatures = world.add_system<wits::CreatureSystem>();
  creatures.spawn("sheep", {}).value();
  creatures.spawn("dog", {.position = {0, 0, 3}, .is_actor = true}).value();
  EXPECT(happens(world, "scared"));
}

void use_combat_and_replay() {
  wits::World world;
  auto& combat = world.add_system<wits::CombatSystem>();
  const wits::EntityId knight = world.entities().add({.position = {5, 0, 0}}).value();
  const wits::EntityId ghoul = combat.spawn({.speed = 4, .target = knight}).value();
  std::string tape;
  const auto append = [&](std::string_view bytes) -> wits::Result<void> {
    tape += bytes;
    return {};
  };
  wits::Recorder recorder = wits::Recorder::start(world, {.write = append}).value();
  pass(world, 4);
  recorder.finish().value();
  EXPECT(combat.state(ghoul) == "attack");

  const wits::Recording recording = wits::Recording::read(tape).value();
  wits::Playback playback = wits::Playback::start(recording).value();
  playback.seek(79).value();
  EXPECT(!wits::describe(playback.world(), playback.world().explain(ghoul)).empty());
  playback.seek(recording.last_tick()).value();
  EXPECT(playback.world().hash() == world.hash());
}

}  // namespace

int main() {
  use_steering();
  use_grid_and_nav();
  use_crowd_and_actions();
  use_perception();
  use_tactics();
  use_soldiers();
  use_creatures();
  use_combat_and_replay();
}
