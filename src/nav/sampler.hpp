#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <wits/nav/bake.hpp>

#include "floors.hpp"

namespace wits::detail {

/// Columns, with both corners included.
struct CellRect {
  GridCell low{};
  GridCell high{};

  [[nodiscard]] bool is_within(GridCell cell, std::int32_t reach) const {
    return cell.x >= low.x - reach && cell.x <= high.x + reach && cell.y >= low.y - reach &&
           cell.y <= high.y + reach;
  }
};

/// A bake's options, with nothing left unset.
struct BakePlan {
  NavBakeOptions options;
  NavBounds bounds;
  CellFrame frame;
  double least_upness = 0;  ///< the y of the steepest walkable unit normal

  /// Metres above a floor that are nearer to it than to any floor overhead.
  [[nodiscard]] float knee() const { return (options.max_step + options.agent_height) / 2; }

  /// None if the plane is too steep, or faces down.
  [[nodiscard]] std::optional<FloorSample> floor_with(double normal_x, double normal_y,
                                                      double normal_z) const {
    const double size = math::sqrt(normal_x * normal_x + normal_y * normal_y + normal_z * normal_z);
    if (!(normal_y > 0 && normal_y >= least_upness * size && math::is_finite(size))) return {};
    return FloorSample{.rise_x = static_cast<float>(0 - normal_x / normal_y * frame.size),
                       .rise_z = static_cast<float>(0 - normal_z / normal_y * frame.size)};
  }
};

/// Columns round a change in which the true walls may differ.
inline constexpr std::int32_t wall_reach = 3;

/// Reads a level for one bake.
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// Appends a column's walkable floors, lowest first. Columns are asked for row by row.
  virtual void sample(GridCell cell, Vector<FloorSample>& floors) = 0;
  /// Whether something that no column has shown stands between the centres of two neighbours.
  virtual bool is_walled(Vec3 /*from*/, Vec3 /*to*/) { return false; }
  /// The highest walkable triangle that is no higher than `top`, at a spot on or in the row being read.
  virtual std::optional<float> tread_at(Place /*spot*/, std::int32_t /*row*/, float /*top*/) { return {}; }
  /// Appends a column's true walls, for the floors whose heights are wanted. Columns are asked for in order.
  virtual void trace_walls(GridCell /*cell*/, FunctionRef<bool(float)> /*is_wanted*/,
                           Vector<TrueWall>& /*walls*/) {}
};

/// Whether a floor is inside a solid depends on which triangles hang together, so joining or parting them can
/// change floors that are far away. This adds those places to the areas of a change.
void add_regrouped_shells(const TriangleMesh& before, const TriangleMesh& after, Vector<NavBounds>& areas);
/// Copies what it needs of a checked mesh for these columns. The plan must outlive it.
Shared<Sampler> make_mesh_sampler(const TriangleMesh& mesh, const BakePlan& plan,
                                  std::span<const CellRect> areas);
Shared<Sampler> make_ray_sampler(const LevelRays& level, const BakePlan& plan);
/// What the game's level puts between two points. An end may be on a surface.
std::optional<RayHit> cast_in_level(const LevelRays& level, const BakePlan& plan, Vec3 from, Vec3 to);

}  // namespace wits::detail
