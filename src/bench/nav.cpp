#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#if defined(WITS_HAS_RECAST) && defined(WITS_HAS_OBJ)

#include <DetourNavMeshQuery.h>
#include <fmt/format.h>

#include <cli/read_file.hpp>
#include <wits/adapters/obj.hpp>
#include <wits/nav/search.hpp>

#include "bench.hpp"
#include "blast_workload.hpp"
#include "levels_workload.hpp"
#include "routes.hpp"
#ifdef WITS_HAS_EMBREE
#include "sight_workload.hpp"
#endif

namespace wits::bench {
namespace {

/// Two nearest-polygon look-ups, the search and the straight path, with every buffer made once.
class DetourSearch {
 public:
  DetourSearch(const dtNavMesh& mesh, const Value& settings)
      : extents_(from_value<Vec3>(settings["nearestHalfExtents"]).value()) {
    query_.init(&mesh, static_cast<int>(settings["searchNodes"].as_number()));
  }

  bool reaches(const LevelTrip& trip) {
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    Vec3 start{};
    Vec3 goal{};
    int polygons = 0;
    int corners = 0;
    query_.findNearestPoly(&trip.start.x, &extents_.x, &filter_, &first, &start.x);
    query_.findNearestPoly(&trip.goal.x, &extents_.x, &filter_, &last, &goal.x);
    query_.findPath(first, last, &start.x, &goal.x, &filter_, corridor_.data(), &polygons, most);
    query_.findStraightPath(&start.x, &goal.x, corridor_.data(), polygons, &corners_[0].x, nullptr, nullptr,
                            &corners, most);
    return corners > 0 && corridor_[static_cast<std::size_t>(polygons) - 1] == last;
  }

 private:
  static constexpr int most = 1024;

  Vec3 extents_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::array<dtPolyRef, most> corridor_{};
  std::array<Vec3, most> corners_{};
};

/// Adds the level's row to the table, and returns its ratio.
Result<double> time_paths(const std::filesystem::path& file, const TriangleMesh& level, const Value& settings,
                          const Value& queries, int repeats, Report& report) {
  Result<Shared<NavMesh>> mesh = Shared<NavMesh>{};
  const double baking = cpu_seconds([&] { mesh = bake_navmesh(level, level_options(settings)); });
  WITS_TRY(mesh);
  const Result<Shared<dtNavMesh>> detour = (*mesh)->to_detour();
  WITS_TRY(detour);

  const Vector<LevelTrip> trips = level_trips(queries);
  DetourSearch baseline(**detour, settings);
  NavSearch search;
  double length = 0;
  double wanted = 0;
  for (const LevelTrip& trip : trips) {
    length += trip.is_complete ? search.find(**mesh, trip.start, trip.goal).length : 0;
    wanted += trip.is_complete ? trip.length : 0;
  }
  bool is_right = std::abs(length - wanted) <= 0.03 * wanted;
  const auto seconds_each = [&](auto reaches) {
    return cpu_seconds([&] {
             for (int repeat = 0; repeat < repeats; ++repeat) {
               for (const LevelTrip& trip : trips) is_right = reaches(trip) == trip.is_complete && is_right;
             }
           }) /
           repeats / static_cast<double>(trips.size());
  };
  const auto by_detour = [&](const LevelTrip& trip) { return baseline.reaches(trip); };
  const auto by_wits = [&](const LevelTrip& trip) {
    return search.find(**mesh, trip.start, trip.goal).status == PathStatus::found;
  };
  const Comparison times =
      compare(7, [&] { return seconds_each(by_detour); }, [&] { return seconds_each(by_wits); });
  if (!is_right)
    return Error(ErrorCode::invalid_value, SourcePlace{.file = file.string()},
                 "a path differs from the reference");
  report.table.push_back({file.stem().string(), fmt::format("{:.2f}", times.baseline * 1e6),
                          fmt::format("{:.2f}", times.ours * 1e6), fmt::format("{:.2f}", times.ratio),
                          fmt::format("{:.3f}", length / wanted), fmt::format("{:.0f}", baking * 1e3)});
  return times.ratio;
}

/// Adds two times, in some unit, and their ratio to the table's last row.
void add_times(const Comparison& times, double per_second, Report& report) {
  for (const double figure : {times.baseline * per_second, times.ours * per_second, times.ratio})
    report.table.back().push_back(fmt::format("{:.2f}", figure));
}

Result<Report> run_nav(const Settings& settings) {
  const std::filesystem::path folder = settings.cases / "levels";
  const Result<std::string> bytes = cli::read_file(folder / "queries.json");
  WITS_TRY(bytes);
  const Result<Value> reference = parse_json(*bytes);
  WITS_TRY(reference);
  Report report;
  report.method =
      "microseconds of CPU time from two positions to a path's corners, against dtNavMeshQuery on the same "
      "mesh; medians of 7 rounds over every pair, geometric mean over levels. A blast is timed on a "
      "multi-level map, first and then with a rewind. "
      "Sight is rays of up to 30 m from eye to target, against Embree's rtcOccluded1 where that is "
      "installed. "
      "zoned_routes is on the Moving AI maps, bare against cluttered, and long_route is three steps' budget "
      "over the work of the longest route across a town of 4,096 cells";
  report.table.push_back({"level", "Detour", "wits", "ratio", "length over Detour's", "bake ms", "blast ms",
                          "again ms", "ratio"});
#ifdef WITS_HAS_EMBREE
  report.table.back().insert(report.table.back().end(), {"Embree ns", "ray ns", "ratio"});
#endif
  std::vector<double> sight_ratios;
  std::vector<double> ratios;
  for (const auto& [name, queries] : (*reference)["levels"].members()) {
    const std::filesystem::path file = folder / (name.str() + ".obj");
    const Result<std::string> text = cli::read_file(file);
    WITS_TRY(text);
    const Result<TriangleMesh> level = read_obj(*text, file.string());
    WITS_TRY(level);
    const Result<double> ratio =
        time_paths(file, *level, (*reference)["settings"], queries, settings.full ? 500 : 50, report);
    WITS_TRY(ratio);
    ratios.push_back(*ratio);
    const Result<Comparison> blasts = time_blasts(*level);
    WITS_TRY(blasts);
    add_times(*blasts, 1e3, report);
#ifdef WITS_HAS_EMBREE
    const Result<Comparison> sight = time_sight(*level, settings.full ? 1000000 : 100000);
    WITS_TRY(sight);
    add_times(*sight, 1e9, report);
    sight_ratios.push_back(sight->ratio);
#endif
  }
  report.ratios.emplace_back("navmesh_query", geometric_mean(ratios));
  if (!sight_ratios.empty()) report.ratios.emplace_back("sight_rays", geometric_mean(sight_ratios));
  const Result<double> zoned = time_zoned_routes(settings);
  WITS_TRY(zoned);
  report.ratios.emplace_back("zoned_routes", *zoned);
  const Result<double> steps = count_steps_across_town();
  WITS_TRY(steps);
  report.ratios.emplace_back("long_route", 3 / *steps);
  return report;
}

const Registration nav_registration("nav", run_nav);

}  // namespace
}  // namespace wits::bench

#endif
