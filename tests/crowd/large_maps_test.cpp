#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>
#include <wits/grid.hpp>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// The cells with open ground all round them, in a random order.
std::vector<GridCell> roomy_cells(const Grid& grid, Random& random) {
  std::vector<GridCell> cells;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      bool is_roomy = true;
      for (int around = 0; around < 9; ++around)
        is_roomy = is_roomy && grid.is_walkable({x + around % 3 - 1, y + around / 3 - 1});
      if (is_roomy) cells.push_back({x, y});
    }
  }
  for (std::size_t left = cells.size(); left > 1; --left)
    std::swap(cells[left - 1], cells[random.below(static_cast<std::uint32_t>(left))]);
  return cells;
}

/// It takes the first `styles` of `Layout::styles`.
void check_all_arrive(const char* file, int styles, std::size_t count, std::uint32_t seed) {
  const std::vector<std::string> paths = case_files("movingai", file);
  if (paths.empty()) return;
  const Shared<const Grid> grid = share(read_moving_ai_map(read_file(paths.front())).value());
  Random random = Random::mixed(seed, 0);
  const std::vector<GridCell> cells = roomy_cells(*grid, random);
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(make_nav_map(grid));
  std::vector<EntityId> agents;
  NavSearch search;
  for (std::size_t at = 0; agents.size() < count; at += 2) {
    if (!grid->are_connected(cells.at(at), cells.at(at + 1))) continue;
    const Name style = Layout::styles[static_cast<std::size_t>(pick(random, 0, styles - 1))];
    // The maze has a few passages one cell wide, which the wide styles cannot take.
    const NavProfile body{.radius = crowd.find_style(style.view())->profile.radius};
    if (body.radius > 0.5F &&
        search.find(*crowd.map(), grid->center_of(cells[at]), grid->center_of(cells[at + 1]), body).status !=
            PathStatus::found)
      continue;
    agents.push_back(crowd.spawn(grid->center_of(cells[at]), {.style = style}).value());
    crowd.go_to(agents.back(), grid->center_of(cells[at + 1])).value();
  }
  std::size_t arrivals = 0;
  while (arrivals < count && world.now() < 4 * 3600) {
    world.step(0.05).value();
    for (const Event& event : world.events()) arrivals += event.name == event_names::arrived ? 1 : 0;
  }
  INFO(file << ", seed " << seed << ", after " << world.now() << " s");
  CHECK(arrivals == count);
}

}  // namespace

TEST_CASE("a large crowd of mixed styles all arrives on a cave, on rooms and in a maze", "[cases]") {
  if (!sweeps_all()) return check_all_arrive("den520d.map", 5, 200, 1);
  for (std::uint32_t seed = 1; seed <= 5; ++seed) {
    check_all_arrive("den520d.map", 5, 2000, seed);
    check_all_arrive("16room_000.map", 5, 2000, seed);
    check_all_arrive("maze512-4-0.map", 7, 2000, seed);
  }
}
