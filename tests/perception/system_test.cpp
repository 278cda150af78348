#include <wits/perception.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"
using namespace wits;
TEST_CASE("a guard spots a target and resumes from a save") {
  World world;
  auto& perception = world.add_system<PerceptionSystem>();
  const EntityId guard = *world.entities().add({});
  const EntityId hero = *world.entities().add({.position = {0, 0, 5}});
  REQUIRE_OK(perception.define_senses("guard", {}));
  REQUIRE_OK(perception.add_observer(guard, "guard"));
  REQUIRE_OK(perception.add_observer(hero));
  REQUIRE_OK(perception.add_target(hero));
  REQUIRE_OK(perception.make_noise({.position = {0, 0, 5}, .source = hero}));
  REQUIRE_OK(world.step(0.1));
  CHECK(perception.sees(guard, hero));
  CHECK(world.events().size() == 2);
  World other;
  REQUIRE_OK(other.add_system<PerceptionSystem>().define_senses("guard", {}));
  REQUIRE_OK(other.load(world.save()));
  CHECK(other.hash() == world.hash());
}
