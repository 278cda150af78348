// Paths: give the crowd a map and an agent a goal. It plans, walks, avoids the others, and says when it is
// there.
#include <cstdio>
#include <wits/crowd.hpp>
#include <wits/world.hpp>

int main() {
  wits::World world;
  auto& crowd = world.add_system<wits::CrowdSystem>();
  // clang-format off
  crowd.set_map(wits::share(wits::Grid::from_rows({"..#..",
                                                   "..#..",
                                                   "....."}, {.cell_size = 2}).value()));
  // clang-format on

  const wits::Vec3 west{1, 0, 1};
  const wits::Vec3 east{9, 0, 1};
  crowd.go_to(crowd.spawn(west).value(), east).value();
  crowd.go_to(crowd.spawn(east, {.style = "runner"}).value(), west).value();

  int arrivals = 0;
  while (arrivals < 2 && world.now() < 20) {
    world.step(1.0 / 60).value();
    for (const wits::Event& event : world.events()) {
      if (event.name != wits::event_names::arrived) continue;
      std::printf("agent %u arrived after %.1f s\n", event.agent.index, world.now());
      ++arrivals;
    }
  }
  return arrivals == 2 ? 0 : 1;
}
