#include <cstddef>
#include <span>
#include <support/float_mode.hpp>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/steering.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

TEST_CASE("the engine's floating-point mode changes no bit, on any thread, and is given back") {
  const auto arrive = [](bool is_engine) {
    World world({.parallel_for = [=](std::size_t count, FunctionRef<void(std::size_t)> job) {
      const EngineFloatMode mode(is_engine);
      for (std::size_t index = 0; index < count; ++index) job(index);
    }});
    auto& steering = world.add_system<SteeringSystem>();
    const EntityId bird = world.entities().add({.position = {8, 0, 3}}).value();
    steering.set(bird, Arrive{}).value();
    std::vector<float> products(4);
    const EngineFloatMode mode(is_engine);
    for (int tick = 0; tick < 6000; ++tick) world.step(0.05).value();
    world.load(world.save()).value();
    for_each_chunk(world.parallel_for(), products.size(), 1, [&](std::size_t index, std::size_t) {
      products[index] = EngineFloatMode::tiny_product();
    });
    CHECK(mode.is_in_force());
    return std::pair(world.hash(), hash_bytes(std::as_bytes(std::span(products))));
  };
  CHECK(arrive(true) == arrive(false));
}
