#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/nav/detail/level.hpp>

#include "wall_job.hpp"

namespace wits::detail {

/// All that a bake makes.
struct BakedSurface final : Surface {
  BakePlan plan;
  Floors floors;
  WaypointNetwork waypoints;
  std::uint64_t hash = 0;
  std::uint64_t floors_hash = 0;  ///< of all but the true walls and the joins by way of a tread

  [[nodiscard]] std::size_t bytes() const override {
    return floors.nodes.capacity() * sizeof(Floor) + floors.walls.all.capacity() * sizeof(TrueWall) +
           (floors.starts.size() + floors.walls.starts.size() + waypoints.nodes.size()) * sizeof(Node);
  }
};

/// Makes a new surface row by row. It reads the level in the given areas, and elsewhere copies the old
/// surface, with the same result as if it had read it all.
class BakeJob {
 public:
  /// The plan and the old surface must stay as they are until the job ends.
  BakeJob(const BakePlan& plan, const Floors& old, Vector<CellRect> areas, Shared<Sampler> sampler);

  /// Visits the work, in columns, of each row of each pass of such a job.
  static void for_each_row(const BakePlan& plan, std::span<const CellRect> areas,
                           FunctionRef<void(std::uint64_t)> visit);

  /// Works on about `budget` columns, or to the end, and returns how many.
  std::uint64_t run(std::uint64_t budget);
  BakedSurface take();

 private:
  [[nodiscard]] bool is_near_change(GridCell cell, std::int32_t reach) const;
  /// Columns round a change in which a floor's clearance may differ.
  [[nodiscard]] std::int32_t clearance_reach() const {
    return Floors::kept_clearance + 1 + (plan_.frame.has_true_walls ? wall_reach : 0);
  }
  [[nodiscard]] Node old_node(Node node, GridCell cell) const {
    return node - floors_.in(cell).first + old_.in(cell).first;
  }
  [[nodiscard]] NodeRange row_nodes() const {
    return {floors_.in({0, row_}).first, floors_.in({plan_.frame.width - 1, row_}).end};
  }
  [[nodiscard]] GridCell cell_of(Node node) const { return {floors_.nodes[node].x, floors_.nodes[node].z}; }

  // Each pass over the rows returns how much work it did, in columns.
  std::uint64_t read_row();
  std::uint64_t measure_row();
  std::uint64_t place_waypoints();

  void join(Node node, std::size_t side);
  [[nodiscard]] bool is_one_step(Node from, Node to, std::size_t side) const;
  [[nodiscard]] bool has_tread_between(Node from, Node to) const;
  [[nodiscard]] bool can_step(Node from, Node to, std::size_t side) const;
  void count_runs();
  Node root_of(Node node);
  void hash_row();
  [[nodiscard]] bool fits(Node node) const;
  [[nodiscard]] bool turns_a_corner(Node node) const;
  void place_in_patch(Node seed, const CellRect& block);

  const BakePlan& plan_;
  const Floors& old_;
  Vector<CellRect> areas_;
  Shared<Sampler> sampler_;
  BakedSurface made_;
  Floors& floors_ = made_.floors;
  WallJob wall_job_{plan_, old_, floors_, *sampler_};
  std::size_t pass_ = 0;
  std::int32_t row_ = 0;
  Vector<CellRect> nearby_areas_;  ///< those that can affect this row
  Vector<FloorSample> samples_;
  Vector<std::uint32_t> words_;
  Vector<std::uint32_t> tread_joins_;  ///< pairs of nodes
  Vector<std::uint8_t> is_in_patch_;
  Vector<Node> patch_;
};

}  // namespace wits::detail
