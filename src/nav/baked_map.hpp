#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "column_job.hpp"

namespace wits::detail {

class RayLevel;
struct ColumnChange;

/// A grid, waypoint or multi-level map. During a rebake, queries see the surface from before it.
class BakedMap final : public CellMap, public SurfaceBaker {
 public:
  static Result<Shared<NavMap>> from_mesh(MarkedMesh level, Shared<const TriangleMesh> source,
                                          const NavBakeOptions& options);
  /// The options must be valid. `first` is what the first bake found, if that is known.
  static Result<Shared<NavMap>> from_rays(const LevelRays& rays, const NavBakeOptions& options,
                                          const std::optional<ColumnChange>& first, bool asks_game);
  explicit BakedMap(BakePlan plan);

  [[nodiscard]] const BakePlan& plan() const { return plan_; }
  [[nodiscard]] Result<std::uint32_t> updates_for(std::span<const NavBounds> areas) const override;
  [[nodiscard]] Result<Shared<SurfaceJob>> begin_bake(BakeOrder order) const override;
  std::optional<NavBounds> show(const Shared<const Surface>& surface) override;

  [[nodiscard]] std::string_view kind() const override {
    return enum_names(NavMapKind{})[static_cast<std::size_t>(plan_.options.kind)];
  }
  [[nodiscard]] NavBounds bounds() const override { return plan_.bounds; }
  [[nodiscard]] std::uint64_t hash() const override { return surface_->hash; }
  [[nodiscard]] std::uint64_t floors_hash() const { return surface_->floors_hash; }
  [[nodiscard]] std::uint64_t surface_changes() const override { return changes_; }

  [[nodiscard]] CellFrame frame() const override { return plan_.frame; }
  [[nodiscard]] std::size_t node_count() const override { return floors_->nodes.size(); }
  [[nodiscard]] NodeRange nodes_in(GridCell cell) const override { return floors_->in(cell); }
  [[nodiscard]] GridCell cell_of(Node node) const override {
    return {floors_->nodes[node].x, floors_->nodes[node].z};
  }
  [[nodiscard]] float floor_of(Node node, double inset) const override {
    return floors_->height_at(node, floors_->corner_of(node) + Place{inset, inset});
  }
  [[nodiscard]] std::array<Node, 8> neighbours(Node node) const override;
  [[nodiscard]] bool are_joined(Node a, Node b) const override {
    return floors_->nodes[a].region == floors_->nodes[b].region;
  }
  [[nodiscard]] float room_at(Node node, bool on_corner, float limit) const override {
    return floors_->room_at(node, on_corner, limit);
  }
  [[nodiscard]] std::optional<Standing> standing_at(Node node, Stance stance) const override;
  [[nodiscard]] const WaypointNetwork* waypoints() const override {
    return waypoints_.starts.empty() ? nullptr : &waypoints_;
  }

  [[nodiscard]] std::optional<float> height(Vec3 point) const override;
  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override;
  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float radius) const override;
  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const override;
  [[nodiscard]] std::optional<RayHit> surface_ray(Vec3 from, Vec3 to, bool any) const override;
  void follow_ground(Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit) const override;

  void for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const override;
  void draw(DebugDraw& draw) const override;
  [[nodiscard]] Value contents() const override;

 private:
  [[nodiscard]] Place spot_of(Vec3 point) const {
    return {(point.x - plan_.frame.origin_x) / plan_.frame.size,
            (point.z - plan_.frame.origin_z) / plan_.frame.size};
  }
  [[nodiscard]] Vec3 point_of(Node node, Place spot) const {
    return {plan_.frame.origin_x + spot.x * plan_.frame.size, floors_->height_at(node, spot),
            plan_.frame.origin_z + spot.z * plan_.frame.size};
  }
  /// None outside the frame, and for NaN.
  [[nodiscard]] NodeRange column_at(Place spot) const;
  /// The highest floor that is not above the knees of someone at this height.
  [[nodiscard]] Node node_at(Place spot, float feet) const;
  [[nodiscard]] double in_cells(float radius) const;
  [[nodiscard]] Result<BakePlan> plan_holding(const NavBounds& triangles) const;
  [[nodiscard]] bool is_too_narrow(Node node, std::size_t side) const;
  void draw_waypoints(DebugDraw& draw) const;

  BakePlan first_plan_;
  float knee_;                             ///< metres
  const MeshLevel* mesh_level_ = nullptr;  ///< one of these two is the level
  const RayLevel* ray_level_ = nullptr;
  Shared<const BakedSurface> surface_;
  std::uint64_t changes_ = 0;
  Recent<const std::optional<NavBounds>> unlike_areas_;

  // These come from the surface.
  BakePlan plan_;
  const Floors* floors_ = nullptr;
  WaypointNetwork waypoints_;  ///< a copy, because a search points at it for as long as the hash is the same
  double slack_ = 0;           ///< cells
};

}  // namespace wits::detail
