#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cell_map.hpp"

namespace wits::detail {

/// A level place or offset, in cells from the frame's origin.
struct Place {
  double x = 0;
  double z = 0;

  friend Place operator+(Place a, Place b) { return {a.x + b.x, a.z + b.z}; }
  friend Place operator-(Place a, Place b) { return {a.x - b.x, a.z - b.z}; }
  friend Place operator*(Place a, double factor) { return {a.x * factor, a.z * factor}; }
  [[nodiscard]] double dot(Place other) const { return x * other.x + z * other.z; }
  /// Positive if `other` points to this one's left, which is where +z is for one that points along +x.
  [[nodiscard]] double cross(Place other) const { return x * other.z - z * other.x; }
  [[nodiscard]] Place left() const { return {-z, x}; }
  [[nodiscard]] double length() const { return math::sqrt(dot(*this)); }
};

/// What a level holds at one floor of one column.
struct FloorSample {
  float height = 0;  ///< at the column's centre
  float rise_x = 0;  ///< metres for each cell along x
  float rise_z = 0;
  float ceiling = math::infinity;
};

/// One node. A side with no neighbour is closed, by a wall or a drop.
struct Floor {
  FloorSample sample{};
  std::array<Node, 4> next{no_node, no_node, no_node, no_node};  ///< in the order of `cell_moves`
  std::uint16_t x = 0;
  std::uint16_t z = 0;
  /// In cells, towards +x and towards -x: how far the row is open, and how far the line of its low-z edge
  /// runs on before it touches a closed side.
  std::array<std::uint16_t, 2> open_run{};
  std::array<std::uint16_t, 2> edge_run{};
  float clearance = 0;  ///< cells from the centre to the nearest wall, up to `Floors::kept_clearance`
  Node region = 0;      ///< equal for floors that are joined by any walk
};

/// A straight piece, within one column, of the line at which a floor really ends. Lengths are in cells.
struct TrueWall {
  float from_x = 0;  ///< from the column's low corner
  float from_z = 0;
  float along_x =
      0;  ///< a unit vector, which all pieces of one wall share, so that a disc slides over their seams
  float along_z = 0;
  float length = 0;
  float height = 0;  ///< metres, of the floor beside it
  std::uint16_t x = 0;
  std::uint16_t z = 0;
  /// The floor is on the left of a drop or a bank. Beyond a bank the ground goes on, but is too steep.
  enum class Kind : std::uint8_t { drop, bank, face } kind = Kind::face;

  friend bool operator==(const TrueWall&, const TrueWall&) = default;

  [[nodiscard]] Place from() const { return {x + double{from_x}, z + double{from_z}}; }
  [[nodiscard]] Place along() const { return {along_x, along_z}; }
  /// From its nearest point.
  [[nodiscard]] Place to(Place spot) const {
    const Place off = spot - from();
    return off - along() * math::clamp<double>(off.dot(along()), 0, length);
  }
};

/// A surface's true walls, in the order of their columns.
struct TrueWalls {
  static constexpr std::int32_t block = 4;  ///< columns of a row that share an entry in `starts`

  Vector<TrueWall> all;
  Vector<std::uint32_t> starts;
  std::int32_t blocks_in_row = 0;
  float step = 0;  ///< metres, as in the bake's plan
  float knee = 0;

  /// Those of one row's blocks that hold these columns.
  [[nodiscard]] std::span<const TrueWall> in(std::int32_t row, std::int32_t first_x,
                                             std::int32_t last_x) const {
    const std::uint32_t* entries = starts.data() + std::ptrdiff_t{row} * blocks_in_row;
    return {all.data() + entries[first_x / block], all.data() + entries[last_x / block + 1]};
  }
};

/// How far a disc gets in a straight line.
struct Sweep {
  double fraction = 1;
  Place normal{};  ///< zero if nothing was hit
  Node node = no_node;

  [[nodiscard]] bool has_hit() const { return normal.x != 0 || normal.z != 0; }
};

/// A baked surface, and the geometry of discs on it. Lengths are in cells. Its walls are the closed sides,
/// unless the frame has true walls. Then those stop a disc, and the closed sides stop only its centre.
struct Floors {
  static constexpr std::int32_t kept_clearance = 16;
  /// Among true walls, a greater clearance than this may be short of the truth by two diagonals.
  static constexpr float exact_clearance = 3;
  static constexpr double half_diagonal = 0.70711;

  CellFrame frame;
  Vector<Node> starts;  ///< each column's first node, row by row, and then the end; lowest floor first
  Vector<Floor> nodes;
  TrueWalls walls;
  double slack = 0;  ///< the frame's, in cells

  [[nodiscard]] NodeRange in(GridCell cell) const {
    const auto column = static_cast<std::size_t>(cell.y) * static_cast<std::size_t>(frame.width) +
                        static_cast<std::size_t>(cell.x);
    return {starts[column], starts[column + 1]};
  }
  [[nodiscard]] Place corner_of(Node node) const {
    return {static_cast<double>(nodes[node].x), static_cast<double>(nodes[node].z)};
  }
  [[nodiscard]] Place center_of(Node node) const { return corner_of(node) + Place{0.5, 0.5}; }
  [[nodiscard]] float height_at(Node node, Place spot) const {
    const Place off = spot - center_of(node);
    const FloorSample& sample = nodes[node].sample;
    return static_cast<float>(sample.height + off.x * sample.rise_x + off.z * sample.rise_z);
  }
  /// The floor that both ways round lead to, by the straight move `side` and the one after it.
  [[nodiscard]] Node diagonal(Node node, std::size_t side) const {
    const Node one = nodes[node].next[side];
    const Node other = nodes[node].next[(side + 1) % 4];
    if (one == no_node || other == no_node) return no_node;
    const Node across = nodes[one].next[(side + 1) % 4];
    return across == nodes[other].next[side] ? across : no_node;
  }

  /// A point meets only the closed sides.
  [[nodiscard]] bool meets_true_walls(double radius) const {
    return frame.has_true_walls && radius > 4 * slack;
  }
  /// The clearance that a node needs for a disc anywhere in its cell to be clear of all that can stop it.
  [[nodiscard]] double ample_clearance(double radius) const {
    return (frame.has_true_walls ? math::larger(radius, 2 * half_diagonal + 4 * slack) : radius) +
           half_diagonal;
  }

  /// From the nearest wall to a spot in the node's cell. Exact; none if no wall is within `limit`. It is
  /// zero where the cell reaches out over a true drop.
  [[nodiscard]] std::optional<Place> from_wall(Node node, Place spot, double limit) const {
    return meets_true_walls(limit) ? from_true_wall(node, spot, limit) : from_closed_side(node, spot, limit);
  }
  [[nodiscard]] std::optional<Place> from_closed_side(Node node, Place spot, double limit) const;
  [[nodiscard]] std::optional<Place> from_true_wall(Node node, Place spot, double limit) const;
  /// The way back onto the floor, from a spot that is over a true drop.
  [[nodiscard]] std::optional<Place> way_off_drop(Node node, Place spot) const;
  /// Visits those of the node's storey that are within `most` of a spot in its cell.
  void for_each_true_wall(Node node, Place spot, double most, FunctionRef<void(const TrueWall&)> visit) const;
  /// What `Floor::clearance` is to be.
  [[nodiscard]] double measure_clearance(Node node) const;
  /// Where a disc has room at a node that is near true walls. Updates `node` if that is in another cell.
  [[nodiscard]] std::optional<Place> tight_spot(Node& node, double radius) const;
  [[nodiscard]] double wall_distance(Node node, Place spot, double limit) const {
    const std::optional<Place> away = from_wall(node, spot, limit);
    return away ? away->length() : limit;
  }

  /// As `CellMap::room_at`, in metres.
  [[nodiscard]] float room_at(Node node, bool on_corner, float limit) const {
    const double most = limit / frame.size;
    const double kept = nodes[node].clearance;
    if (kept - (on_corner ? half_diagonal : 0) >= most) return limit;
    if (!on_corner && kept < (frame.has_true_walls ? exact_clearance : kept_clearance))
      return static_cast<float>(kept * frame.size);
    return static_cast<float>(wall_distance(node, on_corner ? corner_of(node) : center_of(node), most) *
                              frame.size);
  }

  /// Calls `visit(node, entered, left)`, with fractions of the way, for each floor that a line crosses,
  /// while that returns true.
  template <class Visit>
  Sweep trace(Node node, Place from, Place way, Visit visit) const {
    const Place in = from - corner_of(node);
    const Place per_cell{way.x != 0 ? 1 / std::abs(way.x) : 2, way.z != 0 ? 1 / std::abs(way.z) : 2};
    const auto to_edge = [](double inside, double along) {
      return along == 0 ? 1 : along > 0 ? 1 - inside : inside;
    };
    double x_exit = to_edge(in.x, way.x) * per_cell.x;
    double z_exit = to_edge(in.z, way.z) * per_cell.z;
    for (double entered = 0;;) {
      const double left = math::clamp(math::smaller(x_exit, z_exit), entered, 1.0);
      if (!visit(node, entered, left) || left == 1) return {.node = node};
      const std::size_t side = x_exit <= z_exit ? (way.x > 0 ? 0 : 2) : (way.z > 0 ? 1 : 3);
      if (nodes[node].next[side] == no_node)
        return {left, {-1.0 * cell_moves[side].x, -1.0 * cell_moves[side].y}, node};
      node = nodes[node].next[side];
      entered = left;
      (side % 2 == 0 ? x_exit : z_exit) += side % 2 == 0 ? per_cell.x : per_cell.z;
    }
  }

  /// Only walls that the disc is closing on stop it. Their ends count from `radius - give`, so that the
  /// seams of a straight wall do not catch a disc that slides along it.
  [[nodiscard]] Sweep sweep(Node node, Place from, Place way, double radius, double give) const;
  /// Pushes the disc clear of walls as far as it can, and then moves it along them. Updates `node`.
  [[nodiscard]] Place slide(Node& node, Place from, Place way, double radius, double give) const;
};

}  // namespace wits::detail
