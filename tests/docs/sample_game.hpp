#pragma once

#include <string>
#include <string_view>
#include <support/test.hpp>
#include <wits/wits.hpp>

/// The game that the manual's samples take for granted.
struct SampleGame {
  wits::World world;
  double dt = 0.1;
  std::string logged;

  void log(std::string_view text) { logged += text; }
  wits::EntityId add(wits::Vec3 where = {}) { return *world.entities().add({.position = where}); }
  void play(double seconds) {
    for (int tick = 0; tick < seconds / dt; ++tick) world.step(dt).value();
  }
};

/// A task that stands for any of the game's.
template <wits::Status Outcome>
struct Always {
  static wits::Status update(const wits::TaskContext& /*context*/) { return Outcome; }
};
using Busy = Always<wits::Status::running>;
using Quick = Always<wits::Status::succeeded>;

inline std::string sample(const std::string& name) {
  return wits::test::read_file(WITS_SAMPLE_DIR "/" + name);
}

/// Level ground, from 0 to 20 m along x and z.
inline wits::TriangleMesh square_floor() {
  return {{{0, 0, 0}, {0, 0, 20}, {20, 0, 20}, {20, 0, 0}}, {{{0, 1, 2}}, {{0, 2, 3}}}};
}

inline wits::Shared<wits::NavMap> walled_yard() {
  return wits::make_nav_map(wits::share(*wits::Grid::from_rows(
      {".......", ".......", ".......", "..###..", ".......", ".......", "......."}, {.cell_size = 2})));
}
