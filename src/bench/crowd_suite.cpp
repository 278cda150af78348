#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "bench.hpp"

#ifdef WITS_HAS_DETOUR_CROWD

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include "crowd_workload.hpp"

namespace wits::bench {
namespace {

constexpr int sample_steps = 100;

/// Without `--full`, the two large scenes stop once their densest is past.
double sample_limit(const CrowdScene& scene) {
  return scene.name == "open" ? 7 : scene.name == "circle 1000" ? 62 : scene.limit;
}

/// Convex polygons whose edges lie one radius from the walls, with bevelled corners.
std::vector<std::vector<Vec2>> floor_plan(const CrowdScene& scene) {
  if (scene.wall == 0) return {{{-200, -200}, {-200, 200}, {200, 200}, {200, -200}}};
  const float inner = scene.wall;
  const float outer = inner + 0.4F;
  std::vector<std::vector<Vec2>> polygons{
      {{-inner, -1.1F}, {-inner, 1.1F}, {inner, 1.1F}, {inner, -1.1F}},
      {{inner, -1.1F}, {inner, 1.1F}, {outer, 1.5F}, {outer, -1.5F}},
      {{outer, -14.6F}, {outer, -1.5F}, {outer, 1.5F}, {outer, 14.6F}, {34.6F, 14.6F}, {34.6F, -14.6F}}};
  for (const std::size_t right : {1U, 2U}) {
    std::vector<Vec2> left = polygons[right];
    for (Vec2& corner : left) corner = -corner;
    polygons.push_back(left);
  }
  return polygons;
}

void build_mesh(const std::vector<std::vector<Vec2>>& polygons, dtNavMesh& mesh) {
  constexpr std::size_t most_corners = DT_VERTS_PER_POLYGON;
  constexpr float cell = 0.05F;
  constexpr float half_size = 200;
  std::vector<std::uint16_t> vertices;
  std::vector<std::uint16_t> table(polygons.size() * 2 * most_corners, 0xFFFF);
  for (std::size_t index = 0; index < polygons.size(); ++index) {
    const std::vector<Vec2>& corners = polygons[index];
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      table[index * 2 * most_corners + corner] = static_cast<std::uint16_t>(vertices.size() / 3);
      for (const float metres : {corners[corner].x, -half_size, corners[corner].y})
        vertices.push_back(static_cast<std::uint16_t>(std::lround((metres + half_size) / cell)));
      for (std::size_t other = 0; other < polygons.size(); ++other) {
        const auto has = [&](std::size_t at) {
          return std::ranges::count(polygons[other], corners[at % corners.size()]) > 0;
        };
        if (other != index && has(corner) && has(corner + 1))
          table[(index * 2 + 1) * most_corners + corner] = static_cast<std::uint16_t>(other);
      }
    }
  }
  const std::vector<std::uint16_t> flags(polygons.size(), 1);
  const std::vector<std::uint8_t> areas(polygons.size(), 0);
  dtNavMeshCreateParams params{};
  params.verts = vertices.data();
  params.vertCount = static_cast<int>(vertices.size() / 3);
  params.polys = table.data();
  params.polyFlags = flags.data();
  params.polyAreas = areas.data();
  params.polyCount = static_cast<int>(polygons.size());
  params.nvp = most_corners;
  params.bmin[0] = params.bmin[2] = -half_size;
  params.bmax[0] = params.bmax[2] = half_size;
  params.bmax[1] = params.walkableHeight = 2;
  params.walkableRadius = params.walkableClimb = 0.4F;
  params.cs = params.ch = cell;
  unsigned char* data = nullptr;
  int size = 0;
  const bool is_built =
      dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
  WITS_ASSERT(is_built, "Detour refused the floor plan");
}

/// DetourCrowd at its cheapest useful quality.
class DetourPeople {
 public:
  explicit DetourPeople(const CrowdScene& scene) {
    build_mesh(floor_plan(scene), mesh_);
    crowd_.init(static_cast<int>(scene.people.size()), 0.4F, &mesh_);
    dtObstacleAvoidanceParams quality = *crowd_.getObstacleAvoidanceParams(0);
    quality.velBias = 0.5F;
    quality.adaptiveDivs = 5;
    quality.adaptiveRings = 2;
    quality.adaptiveDepth = 1;
    crowd_.setObstacleAvoidanceParams(0, &quality);
    dtCrowdAgentParams agent{};
    agent.radius = 0.4F;
    agent.height = 1.8F;
    agent.maxAcceleration = 8;
    agent.maxSpeed = CrowdScene::speed;
    agent.collisionQueryRange = 2;
    agent.pathOptimizationRange = 12;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                        DT_CROWD_OBSTACLE_AVOIDANCE;
    for (const Pedestrian& person : scene.people) {
      dtPolyRef polygon = 0;
      Vec3 goal{};
      crowd_.getNavMeshQuery()->findNearestPoly(&person.goal.x, crowd_.getQueryHalfExtents(),
                                                crowd_.getFilter(0), &polygon, &goal.x);
      crowd_.requestMoveTarget(crowd_.addAgent(&person.start.x, &agent), polygon, &goal.x);
    }
  }

  void step() { crowd_.update(static_cast<float>(CrowdScene::dt), nullptr); }
  void show(CrowdJudge& judge) {
    judge.watch([&](std::size_t index) {
      const dtCrowdAgent& agent = *crowd_.getAgent(static_cast<int>(index));
      return std::pair(Vec3{agent.npos[0], 0, agent.npos[2]}, Vec3{agent.vel[0], 0, agent.vel[2]});
    });
  }

 private:
  dtNavMesh mesh_;
  dtCrowd crowd_;
};

class WitsPeople {
 public:
  explicit WitsPeople(const CrowdScene& scene) { scene.add_to(world_); }

  void step() { world_.step(CrowdScene::dt).value(); }
  void show(CrowdJudge& judge) const { judge.watch(world_); }

 private:
  World world_;
};

/// One library on one scene. Its first timing is of a judged run, which finds where the scene is densest.
template <class People>
struct Trial {
  explicit Trial(const CrowdScene& tried) : scene(tried), judge(tried) {}

  double time_densest() {
    People people(scene);
    if (judge.steps == 0) return run_judged(people);
    for (int step = 0; step < densest_from; ++step) people.step();
    return cpu_seconds([&] {
      for (int step = 0; step < sample_steps; ++step) people.step();
    });
  }

  double run_judged(People& people) {
    std::vector<double> seconds{0};
    std::vector<std::size_t> pairs{0};
    while (!judge.all_arrived() && !time_reached(judge.seconds(), scene.limit)) {
      seconds.push_back(seconds.back() + cpu_seconds([&] { people.step(); }));
      people.show(judge);
      pairs.push_back(pairs.back() + judge.close_pairs);
    }
    std::size_t best = 0;
    for (std::size_t from = 0; from + sample_steps < pairs.size(); ++from) {
      if (pairs[from + sample_steps] - pairs[from] > pairs[best + sample_steps] - pairs[best]) best = from;
    }
    densest_from = static_cast<int>(best);
    return seconds.at(best + sample_steps) - seconds[best];
  }

  [[nodiscard]] std::vector<std::string> row(const std::string& label, double seconds,
                                             const std::string& ratio) const {
    const auto count = static_cast<double>(scene.people.size());
    return {
        label,
        fmt::format("{:.0f}", seconds * 1e9 / sample_steps / count),
        fmt::format("{:.1f}% in {:.1f} s", 100 * static_cast<double>(judge.arrived) / count, judge.seconds()),
        fmt::format("{:.1f}%", 100 * judge.deepest_overlap),
        fmt::format("{:.2f}", judge.mean_change()),
        ratio};
  }

  const CrowdScene& scene;
  CrowdJudge judge;
  int densest_from = 0;
};

Result<Report> run(const Settings& settings) {
  Report report;
  report.method =
      fmt::format("the {} steps at which each scene is densest, against DetourCrowd at low quality{}",
                  sample_steps, settings.full ? "" : "; the two largest stop after that");
  report.table = {{"scene", "ns an agent", "arrived", "deepest overlap", "change, m/s2", "ratio"}};
  double worst = math::infinity;
  for (CrowdScene scene : {circle_scene(250), circle_scene(1000), door_scene(1), corridor_scene(1),
                           cross_scene(1), open_scene(1)}) {
    const bool is_cut_short = !settings.full && sample_limit(scene) < scene.limit;
    if (is_cut_short) scene.limit = sample_limit(scene);
    Trial<DetourPeople> detour(scene);
    Trial<WitsPeople> ours(scene);
    const Comparison times =
        compare(3, [&] { return detour.time_densest(); }, [&] { return ours.time_densest(); });
    if (ours.judge.deepest_overlap > 0.08F || !(is_cut_short || ours.judge.all_arrived()))
      return Error(ErrorCode::invalid_value, scene.name, "wits's agents overlapped or did not arrive");
    if (detour.judge.mean_change() == 0)
      return Error(ErrorCode::invalid_value, scene.name, "none of Detour's agents moved");
    report.table.push_back(detour.row(scene.name + ": Detour", times.baseline, ""));
    report.table.push_back(ours.row(scene.name + ": wits", times.ours, fmt::format("{:.2f}", times.ratio)));
    worst = std::min(worst, times.ratio);
    if (scene.name == "open") report.ratios.emplace_back("open", times.ratio);
  }
  report.ratios.emplace_back("worst_scene", worst);
  return report;
}

}  // namespace
}  // namespace wits::bench

#else

namespace wits::bench {
namespace {

Result<Report> run(const Settings& /*settings*/) {
  return Error(ErrorCode::unsupported, "crowd",
               "its baseline, DetourCrowd, was not found when this was built");
}

}  // namespace
}  // namespace wits::bench

#endif

namespace wits::bench {
namespace {

const Registration registration("crowd", run);

}  // namespace
}  // namespace wits::bench
