#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/nav/detail/held_overlay.hpp>

#include "cell_map.hpp"

namespace wits::detail {

/// A searcher that can go on under links and zones that its map no longer has.
class HoldingSearcher : public NavSearcher {
 public:
  /// From now on it sees these, which the map had at that content hash; null is the map's own again.
  virtual void search_under(const HeldOverlay* held, SplitHash content) = 0;
  /// Fits the route that it has just found to the map as it is now. False if no short detour does that.
  virtual bool mend(NavPath& path) = 0;

 private:
  HoldingSearcher* as_holding() final { return this; }
};

/// Another map's surface, under the links and zones that it once had.
class HeldMap final : public CellMap {
 public:
  explicit HeldMap(const CellMap& map) : map_(map) {}

  void hold(const HeldOverlay& held, SplitHash content);

  [[nodiscard]] std::string_view kind() const override { return map_.kind(); }
  [[nodiscard]] NavBounds bounds() const override { return map_.bounds(); }
  [[nodiscard]] std::uint64_t hash() const override { return map_.hash(); }
  [[nodiscard]] std::optional<float> height(Vec3 point) const override { return map_.height(point); }
  void for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const override {
    map_.for_each_polygon(visit);
  }

  [[nodiscard]] CellFrame frame() const override { return map_.frame(); }
  [[nodiscard]] std::size_t node_count() const override { return map_.node_count(); }
  [[nodiscard]] NodeRange nodes_in(GridCell cell) const override { return map_.nodes_in(cell); }
  [[nodiscard]] GridCell cell_of(Node node) const override { return map_.cell_of(node); }
  [[nodiscard]] float floor_of(Node node, double inset) const override { return map_.floor_of(node, inset); }
  [[nodiscard]] bool are_joined(Node a, Node b) const override { return map_.are_joined(a, b); }
  [[nodiscard]] std::array<Node, 8> neighbours(Node node) const override { return map_.neighbours(node); }
  [[nodiscard]] float room_at(Node node, bool on_corner, float limit) const override {
    return map_.room_at(node, on_corner, limit);
  }
  [[nodiscard]] const Grid* plain_grid() const override { return map_.plain_grid(); }
  [[nodiscard]] const WaypointNetwork* waypoints() const override { return map_.waypoints(); }
  [[nodiscard]] std::optional<Standing> standing_at(Node node, Stance stance) const override {
    return map_.standing_at(node, stance);
  }

  [[nodiscard]] std::uint64_t surface_changes() const override { return surface().surface_changes(); }
  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override {
    return map_.surface_clearance(point, limit);
  }
  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float radius) const override {
    return surface().surface_line(from, to, radius);
  }
  [[nodiscard]] bool surface_is_clear(Vec3 from, Vec3 to, float radius) const override {
    return map_.surface_is_clear(from, to, radius);
  }
  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const override {
    return surface().surface_slide(from, to, radius);
  }
  void follow_ground(Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit) const override {
    map_.follow_ground(from, to, visit);
  }

 private:
  [[nodiscard]] const NavMap& surface() const { return map_; }

  const CellMap& map_;
  std::optional<SplitHash> held_content_;
};

}  // namespace wits::detail
