#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <wits/nav/map.hpp>

namespace wits::detail {

/// One floor of one column of cells.
using Node = std::uint32_t;
inline constexpr Node no_node = UINT32_MAX;

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// Metres by which a leg of a route may stray above or below the floor.
inline constexpr float ground_tolerance = 0.25F;

/// The four straight moves, and then the four diagonals, each between the straight move of its number and
/// the next.
inline constexpr std::array<GridCell, 8> cell_moves{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// Where the columns lie.
struct CellFrame {
  double origin_x = 0;
  double origin_z = 0;
  double size = 1;  ///< metres
  std::int32_t width = 0;
  std::int32_t depth = 0;
  bool has_true_walls = false;  ///< walls lie where the level has them, and not on the lines between columns

  friend bool operator==(const CellFrame&, const CellFrame&) = default;

  [[nodiscard]] bool contains(GridCell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width && cell.y < depth;
  }
  /// The column nearest to a point that is not NaN.
  [[nodiscard]] GridCell nearest_cell(Vec3 point) const {
    return {static_cast<std::int32_t>(math::clamp((point.x - origin_x) / size, 0.0, width - 0.5)),
            static_cast<std::int32_t>(math::clamp((point.z - origin_z) / size, 0.0, depth - 0.5))};
  }
  /// `inset` is in cells from the low corner.
  [[nodiscard]] Vec3 point_in(GridCell cell, double inset, float height) const {
    return {origin_x + (cell.x + inset) * size, height, origin_z + (cell.y + inset) * size};
  }
  /// Metres by which rounding to floats may have moved a position.
  [[nodiscard]] double slack() const {
    const double farthest =
        math::larger(std::abs(origin_x), std::abs(origin_z)) + math::larger(width, depth) * size;
    return math::smaller(farthest * 0x1p-22, 0.02 * size);
  }
};

/// Where in its cell a disc stands during a search. One that is an even number of cells wide stands on
/// corners, so that it finds the middle of every straight gap that it fits. Either way, a move between
/// places that have room has room all along. Among true walls it stands on centres, or as `Standing` says.
struct Stance {
  float radius = 0;
  bool on_corner = false;

  Stance() = default;
  Stance(const CellFrame& frame, float disc_radius) : radius(disc_radius) {
    WITS_ASSERT(math::is_finite(radius) && radius >= 0, "a radius must be a number, 0 or more");
    const double cells_wide = std::ceil(2 * (radius - frame.slack()) / frame.size);
    on_corner = !frame.has_true_walls && cells_wide > 1 && std::fmod(cells_wide, 2) == 0;
  }

  [[nodiscard]] double inset() const { return on_corner ? 0 : 0.5; }
  /// Metres. With this much room at both ends of a move, there is room all along, however the walls lie.
  [[nodiscard]] float roomy(const CellFrame& frame) const {
    return static_cast<float>(math::sqrt(double{radius} * radius + frame.size * frame.size / 2));
  }
};

/// Where a disc stands at one node.
struct Standing {
  Vec3 place{};
  /// It is so near a true wall that each move to or from it must be tested. In a narrow gap, such a place is
  /// moved to midway between the walls.
  bool is_tight = false;
};

struct NodeRange {
  Node first = 0;
  Node end = 0;
};

/// Chosen nodes, by the square block of columns that each is in. Two in blocks that touch are joined
/// wherever the agent at hand can walk straight between them.
struct WaypointNetwork {
  std::int32_t block = 1;  ///< columns along a side
  GridCell blocks{};       ///< how many along x and along z
  Vector<std::uint32_t> starts;
  Vector<Node> nodes;

  [[nodiscard]] GridCell block_of(GridCell cell) const { return {cell.x / block, cell.y / block}; }
  [[nodiscard]] bool are_near(GridCell a, GridCell b) const {
    return std::abs(a.x / block - b.x / block) <= 1 && std::abs(a.y / block - b.y / block) <= 1;
  }
  template <class Visit>
  void for_each_near(GridCell cell, Visit visit) const {
    const GridCell middle = block_of(cell);
    for (std::int32_t z = math::larger(middle.y - 1, 0); z < math::smaller(middle.y + 2, blocks.y); ++z) {
      const std::uint32_t* row = starts.data() + std::ptrdiff_t{z} * blocks.x;
      const std::uint32_t end = row[math::smaller(middle.x + 2, blocks.x)];
      for (std::uint32_t index = row[math::larger(middle.x - 1, 0)]; index < end; ++index)
        visit(nodes[index]);
    }
  }
};

/// What the plain and the baked maps share: floors in columns of square cells, and one search over them.
class CellMap : public NavMap {
 public:
  [[nodiscard]] virtual CellFrame frame() const = 0;
  [[nodiscard]] virtual std::size_t node_count() const = 0;
  /// For a column inside the frame.
  [[nodiscard]] virtual NodeRange nodes_in(GridCell cell) const = 0;
  [[nodiscard]] virtual GridCell cell_of(Node node) const = 0;
  /// `inset` is in cells from the low corner, along both axes.
  [[nodiscard]] virtual float floor_of(Node node, double inset) const = 0;
  /// Whether a point could walk from one to the other, links and zones aside. Takes constant time.
  [[nodiscard]] virtual bool are_joined(Node a, Node b) const = 0;
  /// In the order of `cell_moves`. A diagonal needs the ways round both sides.
  [[nodiscard]] virtual std::array<Node, 8> neighbours(Node node) const = 0;
  /// Metres from the centre or low corner to the nearest wall; any answer will do beyond `limit`.
  [[nodiscard]] virtual float room_at(Node node, bool on_corner, float limit) const = 0;

  /// Only a plain map has costs of its own, and no heights.
  [[nodiscard]] virtual const Grid* plain_grid() const { return nullptr; }
  [[nodiscard]] virtual const WaypointNetwork* waypoints() const { return nullptr; }

  /// None if there is no room.
  [[nodiscard]] virtual std::optional<Standing> standing_at(Node node, Stance stance) const {
    if (room_at(node, stance.on_corner, stance.radius) < stance.radius - frame().slack()) return {};
    return Standing{frame().point_in(cell_of(node), stance.inset(), floor_of(node, stance.inset()))};
  }
  [[nodiscard]] Vec3 place_of(Node node, Stance stance) const {
    const CellFrame cells = frame();
    const std::optional<Standing> standing = cells.has_true_walls ? standing_at(node, stance) : std::nullopt;
    return standing ? standing->place
                    : cells.point_in(cell_of(node), stance.inset(), floor_of(node, stance.inset()));
  }
  /// Of the nodes that have room and that `accepts` takes, the one whose place is nearest.
  [[nodiscard]] Node nearest_node(Vec3 point, Stance stance, double max_distance,
                                  FunctionRef<bool(Vec3)> accepts, Node joined_to = no_node) const;
  /// The accepted place nearest to `target` that a short straight walk from `place` reaches.
  [[nodiscard]] Vec3 edge_towards(Vec3 place, Vec3 target, float radius,
                                  FunctionRef<bool(Vec3)> accepts) const;

  [[nodiscard]] Shared<NavSearcher> make_searcher() const final;
  [[nodiscard]] std::optional<Vec3> surface_nearest(Vec3 point, float radius, float max_distance,
                                                    FunctionRef<bool(Vec3)> accepts) const final;
  using NavMap::follow_ground;
  using NavMap::surface_clearance;
  using NavMap::surface_is_clear;
};

}  // namespace wits::detail
