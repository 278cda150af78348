#include "routes.hpp"

#include <algorithm>
#include <cli/read_file.hpp>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>
#include <wits/grid.hpp>

#include "routes_workload.hpp"
#include "streets.hpp"

namespace wits::bench {
namespace {

Result<double> time_map(const std::filesystem::path& file, std::size_t trip_count) {
  const Result<std::string> bytes = cli::read_file(file);
  WITS_TRY(bytes);
  Result<Grid> read = read_moving_ai_map(*bytes, file.string());
  WITS_TRY(read);
  const Shared<const Grid> grid = share(std::move(*read));
  const Shared<NavMap> bare = make_nav_map(grid);
  const Shared<NavMap> zoned = make_nav_map(grid);
  Random random(5);
  zoned->apply(clutter(*grid, random, 50, 10, 10));
  const NavProfile profile = wader();
  std::vector<std::pair<Vec3, Vec3>> trips;
  while (trips.size() < trip_count) {
    const Vec3 from = open_cell(*grid, random);
    const Vec3 to = open_cell(*grid, random);
    if (grid->are_connected(grid->cell_at(from), grid->cell_at(to)) &&
        zoned->is_walkable(from, profile.radius) && zoned->is_walkable(to, profile.radius))
      trips.emplace_back(from, to);
  }
  NavSearch search;
  const CheapestRoutes cheapest(*zoned, *grid);
  for (std::size_t trip = 0; trip < trips.size(); trip += 20) {
    const auto [from, to] = trips[trip];
    const NavPath& path = search.find(*zoned, from, to, profile);
    if ((path.status == PathStatus::found ? path.cost : math::infinity) > 1.03 * cheapest.cost(from, to))
      return Error(ErrorCode::invalid_value, SourcePlace{.file = file.string()},
                   "a route is over 3% dearer than the cheapest");
  }
  const auto seconds_on = [&](const NavMap& map) {
    return cpu_seconds([&] {
      for (const auto& [from, to] : trips) search.find(map, from, to, profile);
    });
  };
  return compare(3, [&] { return seconds_on(*bare); }, [&] { return seconds_on(*zoned); }).ratio;
}

}  // namespace

Result<double> time_zoned_routes(const Settings& settings) {
  const auto files = files_in(settings.cases / "movingai", ".map");
  WITS_TRY(files);
  std::vector<double> ratios;
  for (const std::filesystem::path& file : *files) {
    const Result<double> ratio = time_map(file, settings.full ? 2000 : 200);
    WITS_TRY(ratio);
    ratios.push_back(*ratio);
  }
  return geometric_mean(ratios);
}

Result<double> count_steps_across_town() {
  Streets streets(4096);
  const Shared<NavMap> map = make_nav_map(streets.grid());
  Random random(5);
  map->apply(clutter(*streets.grid(), random, 50, 10, 10));
  NavSearch search;
  double most = 0;
  for (int trip = 0; trip < 20; ++trip) {
    const Vec3 from = streets.near({}, 500);
    const NavPath& path = search.find(*map, from, streets.near({4095, 0, 4095}, 500), wader());
    if (path.status != PathStatus::found)
      return Error(ErrorCode::invalid_value, "town", "a route was not found");
    most = std::max(most, static_cast<double>(path.expansions) / NavOptions{}.budget);
  }
  return most;
}

}  // namespace wits::bench
