#pragma once

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <wits/world.hpp>

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

inline void expect(bool holds, const char* file, int line, const char* text) {
  if (holds) return;
  (void)std::fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
  std::abort();
}

/// A file of the working folder.
inline std::string stored(std::string_view name) {
  const std::ifstream file(std::string(name), std::ios::binary);
  EXPECT(file.is_open());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

/// Steps until the event is raised, for a minute at most.
inline bool happens(wits::World& world, std::string_view name) {
  for (int tick = 0; tick < 1200; ++tick) {
    world.step(0.05).value();
    for (const wits::Event& event : world.events()) {
      if (event.name == name) return true;
    }
  }
  return false;
}

inline void pass(wits::World& world, int seconds) {
  for (int tick = 0; tick < 20 * seconds; ++tick) world.step(0.05).value();
}

struct Chore {
  double seconds = 0.25;

  wits::Status update(const wits::TaskContext& context) {
    seconds -= context.dt;
    return seconds > 0 ? wits::Status::running : wits::Status::succeeded;
  }
  void fields(wits::Archive& archive) { archive.field("seconds", seconds); }
};
