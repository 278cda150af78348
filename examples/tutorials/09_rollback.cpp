// Rollback networking: the other player's input arrives late, so this side guesses it and carries on. When a
// guess turns out wrong, it rewinds to that tick and runs again.
#include <array>
#include <cstdio>
#include <wits/kits/combat.hpp>
#include <wits/world.hpp>

namespace {

constexpr int ticks = 300;
constexpr int lag = 6;  // ticks

/// The way that the other player really runs.
wits::Vec3 true_input(int tick) {
  if (tick < 100) return {1, 0, 0};
  return tick < 200 ? wits::Vec3{0, 0, 1} : wits::Vec3{-1, 0, 0};
}

struct Match {
  wits::World world{{.seed = 7}};
  wits::EntityId hero = world.entities().add({.position = {4, 0, 0}, .moved_by_game = true}).value();

  Match() {
    auto& combat = world.add_system<wits::CombatSystem>();
    for (const float speed : {2.0F, 2.5F, 3.0F})
      world.entities()[combat.spawn({.speed = speed, .target = hero}).value()].position.z = 2 * speed - 5;
  }

  void step(wits::Vec3 input) {
    world.entities()[hero].position += input * (2.0F / 60);
    world.step(1.0 / 60).value();
  }
};

}  // namespace

int main() {
  Match with_no_lag;
  for (int tick = 0; tick < ticks; ++tick) with_no_lag.step(true_input(tick));

  Match match;
  std::array<wits::Checkpoint, lag + 1> before;  // the state before each tick that is not confirmed yet
  wits::Vec3 guess = true_input(0);              // the last input to arrive
  const auto play = [&](int tick) {
    match.world.checkpoint(before[tick % before.size()]);
    match.step(guess);
  };
  int rollbacks = 0;
  for (int now = 0; now < ticks + lag; ++now) {
    if (now < ticks) play(now);
    const int confirmed = now - lag;
    if (confirmed < 0 || true_input(confirmed) == guess) continue;
    guess = true_input(confirmed);
    match.world.rewind(before[confirmed % before.size()]);
    for (int tick = confirmed; tick <= now && tick < ticks; ++tick) play(tick);
    std::printf("tick %d: guessed tick %d wrongly, and ran again from there\n", now, confirmed);
    ++rollbacks;
  }

  const bool is_same = match.world.hash() == with_no_lag.world.hash();
  std::printf("after %d rollbacks the hash is %s\n", rollbacks,
              is_same ? "that of a match with no lag" : "wrong");
  return is_same && rollbacks > 0 ? 0 : 1;
}
