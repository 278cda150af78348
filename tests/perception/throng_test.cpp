#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "scene.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Observers with a memory of eight, who see all round for 40 m and are of one faction.
struct Throng : PerceptionScene {
  Throng(std::uint32_t count, double side, std::uint32_t seed, const WorldOptions& options = {})
      : PerceptionScene{World(options)} {
    Random random = Random::mixed(seed, 0);
    Senses senses{
        .sight = {.range = 40, .half_angle = math::pi}, .memory = {.capacity = 8}, .rate = keen.rate};
    senses.awareness.emplace();
    relations.define_group("sheep", {.fears = {"wolves"}}).value();
    while (members.size() < count) {
      const double x = random.between(0, side);
      members.push_back(add_guard(Vec3(x, 0, random.between(0, side)), senses));
      perception.add_target(members.back()).value();
      relations.set_group(members.back(), "sheep").value();
    }
  }

  Relations& relations = world.add_system<Relations>();
  std::vector<EntityId> members;
};

}  // namespace

TEST_CASE("in a throng, a look casts few rays, and still finds those who matter from afar") {
  Throng flock(400, 20, 1);
  const EntityId wolf = flock.add_hero({-10, 0, 10});
  flock.relations.set_group(wolf, "wolves").value();
  const EntityId stranger = flock.add_hero({30, 0, 10});
  flock.relations.set_attitude(flock.members[0], stranger, Attitude::hostile).value();
  std::size_t rays = 0;
  flock.perception.set_line_of_sight([&](const SightLine&) { return ++rays > 0; });
  flock.step();
  CHECK(rays < 30 * flock.members.size());
  for (const EntityId member : flock.members) {
    CHECK(flock.perception.sees(member, wolf));
    CHECK(flock.perception.visible_targets(member).size() > 8);
  }
  CHECK(flock.perception.sees(flock.members[0], stranger));
}

TEST_CASE("a throng that thins out goes on alike after a load") {
  for (std::uint32_t seed = 1; seed <= 5; ++seed) {
    Throng flock(150, 15 * seed, seed);
    flock.step();
    for (const EntityId member : flock.members) flock.body(member).position *= seed % 2 == 0 ? 0.2F : 4.0F;
    Throng loaded(150, 15 * seed, seed);
    REQUIRE_OK(loaded.world.load(flock.world.save()));
    CHECK(flock.step() == loaded.step());
    CHECK(flock.world.hash() == loaded.world.hash());
  }
}

TEST_CASE("removing many targets at once does what removing each alone would") {
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    Throng together(60, 100, seed);
    Throng alone(60, 100, seed);
    Random random = Random::mixed(seed, 1);
    Checkpoint checkpoint;
    for (Throng* flock : {&together, &alone}) flock->step(0.5);
    for (std::size_t gone = 0; gone < 30; ++gone) {
      const EntityId told = together.members[30 + random.below(30)];
      const EntityId soon_gone = together.members[gone + random.below(5)];
      for (Throng* flock : {&together, &alone}) {
        if (told != soon_gone) flock->perception.tell(told, soon_gone, {}, 0).value();
        flock->world.entities().remove(flock->members[gone]);
      }
      // A rewind drops all that is not state.
      alone.world.checkpoint(checkpoint);
      alone.world.rewind(checkpoint);
      REQUIRE(together.world.hash() == alone.world.hash());
    }
    const std::string events = together.step();
    CHECK(events == Has{"lost:removed"});
    CHECK(events == alone.step());
  }
}

TEST_CASE("sight uses the world's threads only if the callbacks allow it, and gives the same bits") {
  std::size_t jobs = 0;
  const auto backwards = [&](std::size_t count, FunctionRef<void(std::size_t)> job) {
    for (jobs += count; count > 0;) job(--count);
  };
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    Throng alone(300, 40 * seed, seed);
    Throng shared(300, 40 * seed, seed, {.parallel_for = backwards});
    for (Throng* flock : {&alone, &shared})
      flock->perception.set_line_of_sight(
          [](const SightLine& line) { return (line.from.x < 20) == (line.to.x < 20); });
    for (int step = 0; step < 6; ++step) {
      shared.perception.set_callbacks_thread_safe(step % 2 == 0);
      jobs = 0;
      CHECK(alone.step(0.1) == shared.step(0.1));
      CHECK((jobs > 0) == (step % 2 == 0));
      CHECK(alone.world.hash() == shared.world.hash());
    }
  }
}
