#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/world.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A ledge along the top, whose only way down is at the far end.
Grid ledge() {
  Grid grid = Grid::create(34, 21).value();
  for (int x = 0; x < 31; ++x) grid.set_walkable({x, 10}, false).value();
  return grid;
}

/// Twenty chasers ask every step for a path to a target that moves, past a crate that moves too.
struct Chase {
  World world;
  NavSystem& nav = world.add_system<NavSystem>(NavOptions{.budget = 150});
  Vector<EntityId> chasers;
  EntityId crate;
  Vector<int> answers = Vector<int>(20);
  int wrong_answers = 0;
  std::array<std::array<int, 20>, 20> answered_since{};  ///< how often each was, since each other was
  int most_turns_in_a_wait = 0;

  explicit Chase(bool has_crate) {
    nav.set_map("level", make_nav_map(share(ledge()))).value();
    nav.define_profile("heavy", {.radius = 0.8F, .costs = {{"Mud", 3}}}).value();
    for (int index = 0; index < 20; ++index)
      chasers.push_back(*world.entities().add({.position = at(1 + index % 5, 2 + index / 5)}));
    crate = *world.entities().add({.position = at(15, 5)});
    if (has_crate)
      nav.set_zone({.id = "crate", .kind = ZoneKind::obstacle, .radius = 1, .follows = crate}).value();
  }

  void step() {
    const int turn = static_cast<int>(world.tick() % 4);
    world.entities()[crate].position = at(15 + turn, 5);
    for (std::size_t index = 0; index < chasers.size(); ++index) {
      const Vec3 from = world.entities()[chasers[index]].position;
      nav.request(chasers[index],
                  {.from = from, .to = at(2 + turn, 15), .profile = index % 2 == 0 ? "heavy" : ""})
          .value();
    }
    world.step(0.05).value();
    for (std::size_t index = 0; index < chasers.size(); ++index) {
      const PathAnswer* answer = nav.take_answer(chasers[index]);
      if (answer == nullptr) continue;
      ++answers[index];
      for (auto& waiter : answered_since)
        most_turns_in_a_wait = std::max(most_turns_in_a_wait, ++waiter[index]);
      answered_since[index] = {};
      if (answer->path.status != PathStatus::found || answer->path.length < 50 ||
          answer->path.points.back().position != answer->goal)
        ++wrong_answers;
    }
  }
};

}  // namespace

TEST_CASE("no chaser starves under a small budget though the target and a crate move every step") {
  Chase chase(GENERATE(false, true));
  for (int step = 0; step < 400; ++step) chase.step();
  CHECK(std::ranges::min(chase.answers) >= 2);
  // Those answered in one step ask again in id order, so one can get ahead of another once.
  CHECK(chase.most_turns_in_a_wait <= 2);
  CHECK(chase.wrong_answers == 0);
  CHECK(chase.nav.stats().expansions <= 400 * 150 + 34 * 21);
}

TEST_CASE("the queue resumes bit for bit from a save or a checkpoint at any step") {
  const bool has_crate = GENERATE(false, true);
  Chase original(has_crate);
  REQUIRE_OK(original.nav.set_link(
      {.id = "door", .kind = LinkKind::door, .from = at(3, 9), .to = at(3, 11), .locked = true}));
  for (int round = 0; round < 9; ++round) {
    Chase loaded(false);
    const std::string save = original.world.save();
    REQUIRE_OK(loaded.world.load(save));
    REQUIRE(loaded.world.hash() == original.world.hash());
    CHECK(loaded.nav.find_map()->content_hash() == original.nav.find_map()->content_hash());
    Checkpoint checkpoint;
    original.world.checkpoint(checkpoint);
    for (int step = 0; step < 3; ++step) original.step();
    original.world.rewind(checkpoint);
    REQUIRE(original.world.save() == save);
    for (int step = 0; step < 7; ++step) {
      original.step();
      loaded.step();
      REQUIRE(loaded.world.hash() == original.world.hash());
    }
  }
}

TEST_CASE("a warm queue allocates nothing") {
  Chase chase(GENERATE(false, true));
  for (int step = 0; step < 900; ++step) chase.step();
  Checkpoint checkpoint;
  chase.world.checkpoint(checkpoint);
  const std::size_t allocations = count_allocations([&] {
    for (int step = 0; step < 100; ++step) chase.step();
    chase.world.rewind(checkpoint);
  });
  CHECK(allocations == 0);
}

TEST_CASE("a removed entity loses its search and its place and its zones") {
  Chase chase(true);
  chase.step();
  REQUIRE(chase.world.explain(chase.chasers[0])["nav"]["searching"]["map"] == Value("level"));
  CHECK(chase.world.explain(chase.chasers[3])["nav"]["queued"]["ahead"] == Value(2));
  for (const EntityId gone : {chase.chasers[0], chase.chasers[1], chase.crate})
    chase.world.entities().remove(gone);
  CHECK(chase.nav.queued() == 18);
  CHECK(chase.nav.zones().all().empty());
  CHECK(chase.nav.find_map()->is_walkable(at(15, 5)));
  for (int step = 0; step < 150; ++step) REQUIRE_OK(chase.world.step(0.05));
  CHECK(chase.nav.stats().plans == 18);
  REQUIRE_OK(chase.world.load(chase.world.save()));
}

TEST_CASE("the system works on a bare stage and picks the smallest map") {
  Stage stage;
  auto& nav = stage.add_system<NavSystem>();
  const EntityId agent = *stage.entities().add({});
  REQUIRE_OK(nav.request(agent, {.from = at(0, 0), .to = at(2, 0)}));
  nav.update();
  CHECK(nav.take_answer(agent)->path.reason == PathReason::no_map);
  CHECK(nav.take_answer(agent) == nullptr);

  REQUIRE_OK(nav.set_map("default", make_nav_map(share(ledge()))));
  REQUIRE_OK(nav.set_map("hut", map_of({"...", "..."})));
  CHECK(nav.map_at(at(1, 1)) == "hut");
  CHECK(nav.map_at(at(9, 1)) == "default");
  CHECK(nav.map_at(at(99, 1)) == "default");
  CHECK(nav.find_map() == nav.find_map("default"));
  REQUIRE_OK(nav.request(agent, {.from = at(0, 0), .to = at(2, 0)}));
  nav.update();
  const PathAnswer* answer = nav.take_answer(agent);
  CHECK(answer->map == "hut");
  CHECK(answer->path.length == 2);
  CHECK(nav.remove_map("hut"));
  CHECK_FALSE(nav.remove_map("hut"));
}

TEST_CASE("changes are published for one step with their events") {
  World world;
  auto& nav = world.add_system<NavSystem>();
  const auto grid = make_shared_object<Grid>(ledge());
  REQUIRE_OK(nav.set_map("level", make_nav_map(grid)));
  const auto step = [&] {
    world.step(1).value();
    std::string seen;
    for (const NavChange& change : nav.changes()) seen += to_json(change.kind);
    for (const Event& event : world.events()) seen += " " + event.name.str() + ":" + event.detail.str();
    return seen;
  };
  CHECK(step() == R"("baked" baked:level)");
  CHECK(step().empty());
  REQUIRE_OK(nav.set_zone(
      {.id = "fire", .kind = ZoneKind::obstacle, .center = at(5, 5), .radius = 1, .expires = 5}));
  CHECK(step() == R"("zone" obstacle_moved:fire)");
  CHECK(step().empty());
  CHECK(step() == R"("zone" obstacle_moved:fire)");
  CHECK(nav.zones().all().empty());
  REQUIRE_OK(nav.set_link({.id = "door", .kind = LinkKind::door, .from = at(3, 9), .to = at(3, 11)}));
  CHECK(step() == R"("link")");
  const PathRequest down{.from = at(3, 5), .to = at(3, 15)};
  CHECK(links_of(**nav.find_path(down)) == "door");
  REQUIRE_OK(nav.set_locked("door", true));
  CHECK((*nav.find_path(down))->length > 50);
  const std::string save = world.save();
  REQUIRE_OK(grid->set_walkable({3, 10}, true));
  CHECK((*nav.find_path(down))->length == 10);
  CHECK(world.load(save)->changed.empty());
  CHECK_FALSE(grid->is_walkable({3, 10}));
  // Another map is a patch, and not a change to undo.
  REQUIRE_OK(grid->set_walkable({3, 10}, true));
  REQUIRE_OK(nav.set_map("level", make_nav_map(share(*grid))));
  CHECK(world.load(save)->changed == Vector<Name>{"systems.nav.maps[0].hash"});
  CHECK(step() == R"("link""baked" baked:level)");
}

TEST_CASE("bad requests and links and zones and saves are refused by name") {
  Chase chase(true);
  chase.step();
  NavSystem& nav = chase.nav;
  const std::string save = chase.world.save();
  const EntityId agent = chase.chasers[0];
  CHECK(refusal(nav.request(agent, {.to = {std::nanf(""), 0, 0}})) == Has{"to[0]"});
  CHECK(refusal(nav.request(agent, {.profile = "haevy"})) == Has{R"(did you mean "heavy")"});
  CHECK(refusal(nav.request(agent, {.map = "levle"})) == Has{R"(did you mean "level")"});
  CHECK(refusal(nav.request({}, {})) == Has{"agent"});
  CHECK(refusal(nav.define_profile("heavy", {.costs = {{"Mud", 0}}})) == Has{"costs.Mud"});
  CHECK(refusal(nav.set_link({})) == Has{"id"});
  CHECK(refusal(nav.set_locked("gate", true)) == Has{"gate"});
  CHECK(refusal(nav.set_zone({.id = "mud", .radius = 1})) == Has{"needs a label"});
  CHECK(refusal(nav.set_zone({.id = "dot", .kind = ZoneKind::danger})) == Has{"needs a radius"});
  CHECK(refusal(nav.set_map("level", nullptr)) == Has{"null"});
  CHECK(refusal(nav.set_options({.budget = 0})) == Has{"budget"});
  const auto load_with = [&](std::string_view from, std::string_view to) {
    std::string changed = save;
    return refusal(chase.world.load(changed.replace(changed.find(from), from.size(), to)));
  };
  CHECK(load_with(R"("name":"level")", R"("name":"cave")") == Has{"unknown map"});
  CHECK(load_with(R"("profile":"heavy")", R"("profile":"light")") == Has{"unknown nav profile"});
  CHECK(load_with(R"("served":[0,1])", R"("served":[20,1])") != "accepted");
  CHECK(load_with(R"("next_ticket":21)", R"("next_ticket":3)") == Has{"ticket"});
  CHECK(chase.world.save() == save);

  REQUIRE_OK(nav.set_link({.id = "zip", .from = at(3, 3), .to = at(60, 3)}));
  CHECK(refusal(nav.check_link("zip")) == Has{R"(to: link "zip" has no walkable ground)"});
}

TEST_CASE("many zones and links at once are the same as one by one, and all or none") {
  Random random(5);
  Vector<Zone> zones;
  Vector<NavLink> links;
  const auto id = [&] { return Name(std::to_string(random.below(40))); };
  const auto place = [&] { return Vec3(random.between(1, 30), 0, random.between(1, 9)); };
  for (int count = 0; count < 60; ++count) {
    zones.push_back({.id = id(), .kind = ZoneKind::obstacle, .center = place(), .radius = 0.3F});
    links.push_back({.id = id(), .kind = LinkKind::jump, .from = place(), .to = place()});
  }
  std::array<World, 2> worlds;
  auto& singly = worlds[0].add_system<NavSystem>();
  auto& at_once = worlds[1].add_system<NavSystem>();
  for (NavSystem* nav : {&singly, &at_once})
    REQUIRE_OK(nav->set_map("default", make_nav_map(share(ledge()))));
  for (const Zone& zone : zones) REQUIRE_OK(singly.set_zone(zone));
  for (const NavLink& link : links) REQUIRE_OK(singly.set_link(link));
  for (const std::size_t half : {0U, 30U}) {
    REQUIRE_OK(at_once.set_zones(std::span(zones).subspan(half, 30)));
    REQUIRE_OK(at_once.set_links(std::span(links).subspan(half, 30)));
  }
  CHECK(at_once.find_map()->content_hash() == singly.find_map()->content_hash());
  CHECK(at_once.zones().obstacle_distance(zones.back().center, 1) == 0);

  const std::uint64_t before = worlds[1].hash();
  zones[0].id = links[0].id = "new";
  zones[7].radius = -1;
  links[8].id = {};
  CHECK(refusal(at_once.set_zones(zones)) == Has{"[7].radius"});
  CHECK(refusal(at_once.set_links(links)) == Has{"[8].id"});
  CHECK(worlds[1].hash() == before);
}
