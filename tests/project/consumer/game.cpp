// Engines and windows.h define these, so no wits header may use them as names. The standard library and glm
// come first, as they do in an engine's precompiled header.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// clang-format off
#define min(a, b) !
#define max(a, b) !
#define check(a) !
#define verify(a) !
#define ensure(a) !
#define near !
#define far !
#define PI !
// clang-format on

#include <wits/wits.hpp>

int main() {
  wits::World world;
  auto& combat = world.add_system<wits::CombatSystem>();
  const wits::EntityId hero = world.entities().add({.position = {8, 0, 0}}).value();
  const wits::EntityId slime = combat.spawn({.target = hero}).value();
  for (int frame = 0; frame < 300; ++frame) world.step(1.0 / 60).value();
  const wits::EntityManager empty;
  return combat.state(slime) == "attack" && world.load(world.save()) && empty.size() == 0 ? 0 : 1;
}
