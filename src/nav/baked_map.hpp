#pragma once

#include "bake_job.hpp"

namespace wits::detail {

/// A grid, waypoint or multi-level map. During a rebake, queries see the surface from before it.
class BakedMap final : public CellMap {
 public:
  using MakeSampler = Function<Result<Shared<Sampler>>(const BakePlan&, std::span<const CellRect>)>;

  /// It is not ready until a `rebake` of all its bounds has ended.
  BakedMap(BakePlan plan, MakeSampler make_sampler);

  [[nodiscard]] std::string_view kind() const override {
    return enum_names(NavMapKind{})[static_cast<std::size_t>(plan_.options.kind)];
  }
  [[nodiscard]] NavBounds bounds() const override { return plan_.bounds; }
  [[nodiscard]] std::uint64_t hash() const override { return surface_.hash; }
  [[nodiscard]] std::uint64_t surface_changes() const override { return changes_; }
  [[nodiscard]] bool is_ready() const override { return changes_ > 0; }
  bool update() override;
  Result<void> rebake(const NavBounds& area) override;

  [[nodiscard]] CellFrame frame() const override { return plan_.frame; }
  [[nodiscard]] std::size_t node_count() const override { return floors_.nodes.size(); }
  [[nodiscard]] NodeRange nodes_in(GridCell cell) const override { return floors_.in(cell); }
  [[nodiscard]] GridCell cell_of(Node node) const override {
    return {floors_.nodes[node].x, floors_.nodes[node].z};
  }
  [[nodiscard]] float floor_of(Node node, double inset) const override {
    return floors_.height_at(node, floors_.corner_of(node) + Place{inset, inset});
  }
  [[nodiscard]] std::array<Node, 8> neighbours(Node node) const override;
  [[nodiscard]] bool are_joined(Node a, Node b) const override {
    return floors_.nodes[a].region == floors_.nodes[b].region;
  }
  [[nodiscard]] float room_at(Node node, bool on_corner, float limit) const override {
    return floors_.room_at(node, on_corner, limit);
  }
  [[nodiscard]] const WaypointNetwork* waypoints() const override {
    return surface_.waypoints.starts.empty() ? nullptr : &surface_.waypoints;
  }

  [[nodiscard]] std::optional<float> height(Vec3 point) const override;
  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override;
  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float radius) const override;
  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const override;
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
    return {plan_.frame.origin_x + spot.x * plan_.frame.size, floors_.height_at(node, spot),
            plan_.frame.origin_z + spot.z * plan_.frame.size};
  }
  /// None outside the frame, and for NaN.
  [[nodiscard]] NodeRange column_at(Place spot) const;
  /// The highest floor that is not above the knees of someone at this height.
  [[nodiscard]] Node node_at(Place spot, float feet) const;
  [[nodiscard]] double in_cells(float radius) const;
  void draw_waypoints(DebugDraw& draw) const;

  BakePlan plan_;
  MakeSampler make_sampler_;
  double slack_;  ///< cells
  float knee_;    ///< metres
  BakedSurface surface_;
  const Floors& floors_ = surface_.floors;
  std::uint64_t changes_ = 0;
  std::optional<BakeJob> job_;
  Vector<CellRect> waiting_areas_;  ///< reported while the job ran
  Shared<Sampler> waiting_sampler_;
};

/// The options must be valid.
Result<Shared<NavMap>> bake_from(const NavBakeOptions& options, const NavBounds& bounds,
                                 BakedMap::MakeSampler make_sampler);

}  // namespace wits::detail
