#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <support/test.hpp>
#include <wits/wits.hpp>

using namespace wits;

namespace {

/// Counts the bytes that wits holds while it lives. Make it before whatever it is to count.
class MemoryMeter {
 public:
  MemoryMeter() : usual_(set_allocator({allocate, deallocate, &bytes_})) {}
  MemoryMeter(const MemoryMeter&) = delete;
  MemoryMeter& operator=(const MemoryMeter&) = delete;
  ~MemoryMeter() { set_allocator(usual_); }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static void* allocate(std::size_t size, std::size_t /*alignment*/, void* total) {
    *static_cast<std::size_t*>(total) += size;
    return ::operator new(size);
  }
  static void deallocate(void* block, std::size_t size, std::size_t /*alignment*/, void* total) {
    *static_cast<std::size_t*>(total) -= size;
    ::operator delete(block);
  }

  std::size_t bytes_ = 0;
  AllocatorHooks usual_;
};

using Spawn = void (*)(World& world, Vec3 position, std::uint32_t index);

/// After four seconds of play, with one agent to each `area` m² of open ground.
std::size_t bytes_held(Spawn spawn, std::uint32_t count, double area) {
  const MemoryMeter meter;
  World world;
  Random random(7);
  const double side = std::sqrt(area * count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const double x = random.between(0, side);
    spawn(world, Vec3(x, 0, random.between(0, side)), index);
  }
  for (int tick = 0; tick < 40; ++tick) world.step(0.1).value();
  return meter.bytes();
}

/// What one more agent costs must be within `most`, and must not grow with their number.
void check_bytes_an_agent(Spawn spawn, double area, std::size_t most) {
  const std::size_t few = bytes_held(spawn, 128, area);
  const std::size_t some = bytes_held(spawn, 512, area);
  const std::size_t many = bytes_held(spawn, 2048, area);
  const std::size_t early = (some - few) / (512 - 128);
  const std::size_t late = (many - some) / (2048 - 512);
  CHECK(late <= most);
  CHECK(late < early * 5 / 4);
}

}  // namespace

TEST_CASE("a flocking vehicle takes at most 512 bytes") {
  check_bytes_an_agent(
      [](World& world, Vec3 position, std::uint32_t) {
        auto& steering = world.add_system<SteeringSystem>();
        const EntityId bird = *world.entities().add({.position = position, .neighborhood_radius = 2});
        for (const Behavior& behavior :
             std::array<Behavior, 4>{Separation{}, Alignment{}, Cohesion{}, Seek{position}})
          steering.add(bird, behavior).value();
      },
      1, 512);
}

TEST_CASE("a guard who senses, thinks and walks takes at most 4 KiB") {
  check_bytes_an_agent(
      [](World& world, Vec3 position, std::uint32_t index) {
        const EntityId guard =
            *world.add_system<CombatSystem>().spawn({.position = position, .senses = Senses{}});
        if (index % 10 == 0) world.add_system<PerceptionSystem>().add_target(guard).value();
      },
      25, 4096);
}

TEST_CASE("a soldier in a fight takes at most 7 KiB") {
  check_bytes_an_agent(
      [](World& world, Vec3 position, std::uint32_t index) {
        auto& troops = world.add_system<SoldierSystem>();
        const EntityId soldier = *troops.spawn({.position = position});
        world.add_system<Relations>().set_team(soldier, 1 + index % 2).value();
      },
      100, 7168);
}

TEST_CASE("a creature takes at most 7 KiB") {
  check_bytes_an_agent(
      [](World& world, Vec3 position, std::uint32_t index) {
        auto& creatures = world.add_system<CreatureSystem>();
        const Vector<Name> species = creatures.species_ids();
        creatures.spawn(species[index % species.size()], {.position = position}).value();
      },
      200, 7168);
}

TEST_CASE("a world holds steady memory through a day in which agents come and go", "[slow]") {
  const MemoryMeter meter;
  World world;
  auto& combat = world.add_system<CombatSystem>();
  auto& troops = world.add_system<SoldierSystem>();
  auto& creatures = world.add_system<CreatureSystem>();
  combat.set_map(share(*Grid::from_rows({".....", ".#.#.", "....."}, {.cell_size = 5}))).value();
  creatures.add_place("grass", {2, 0, 2}).value();
  creatures.spawn("sheep", {.position = {3, 0, 3}}).value();
  combat.spawn({.position = {22, 0, 2}, .senses = Senses{}}).value();
  world.add_system<Relations>()
      .set_team(*troops.spawn({.position = {12, 0, 12}, .squad = "watch"}), 1)
      .value();

  constexpr int steps_an_hour = 4 * 3600;
  std::array<EntityId, 2> visitors{};
  std::size_t at_noon = 0;
  std::size_t events = 0;
  for (int step = 0; step < 24 * steps_an_hour; ++step) {
    if (step % 240 == 0) {
      for (const EntityId visitor : visitors) world.entities().remove(visitor);
      visitors = {*creatures.spawn("dog", {.position = {22, 0, 12}}),
                  *troops.spawn({.position = {2, 0, 12}})};
      world.add_system<Relations>().set_team(visitors[1], 2).value();
    }
    world.step(0.25).value();
    if (step == 12 * steps_an_hour) at_noon = meter.bytes();
    if (step >= 23 * steps_an_hour) events += world.events().size();
  }
  CHECK(world.now() == 86400);
  CHECK(events > 1000);
  CHECK(meter.bytes() < at_noon + at_noon / 50);
}

TEST_CASE("after a day of frames, timers still fall on the right frame", "[slow]") {
  constexpr int frames_a_day = 60 * 86400;
  World world;
  world.send({.name = "dawn"}, 86400).value();
  Regulator regulator(0.1);
  int turns = 0;
  int off_beat = 0;
  int dawn = 0;
  for (int frame = 1; frame <= frames_a_day; ++frame) {
    world.step(1.0 / 60).value();
    if (!world.messages().empty()) dawn = frame;
    if (!regulator.ready(world.now(), 10)) continue;
    ++turns;
    off_beat += frame % 6 != 0 ? 1 : 0;
  }
  CHECK(world.now() == Approx(86400).margin(1e-10).epsilon(0));
  CHECK(dawn == frames_a_day);
  CHECK(turns == 864000);
  CHECK(off_beat == 0);
}
