#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "link_edges.hpp"

namespace wits::detail {

/// A copy of a plain grid's bits with the zones laid into it, so that a search can still jump. The rim of an
/// obstacle becomes a wall. Wherever that is not the whole truth, as along the outline of any other zone,
/// cells halt every run, and the search goes from cell to cell. What it holds depends only on what was last
/// laid.
class LaidGrid {
 public:
  /// One serves a range of radii, and at most this many serve all who fit in a cell. A large grid has fewer.
  static constexpr std::size_t radius_classes = 16;
  static std::size_t class_of(const Terrain& terrain);

  /// Follows the map, in time that grows with the outlines of the zones that differ. The entries of the links
  /// and the outlines of the tolls, which may be null, halt runs until the next call.
  void lay(const Terrain& terrain, std::span<const LinkEdge> links, const Tolls* tolls);

  /// Only its size, moves and jumps are filled in.
  [[nodiscard]] const GridStorage& cells() const { return cells_; }
  [[nodiscard]] WITS_INLINE bool halts_at(std::uint32_t slot) const { return (marks_[slot] & ~blocked) != 0; }
  /// Whether a zone may bar a move from here that `cells` has, or allow one that it lacks.
  [[nodiscard]] bool needs_tests(std::uint32_t slot) const {
    return (marks_[slot] & (irregular | barred)) != 0;
  }
  /// Whether a run must leave it every way, since the way round by the cells behind may be barred.
  [[nodiscard]] bool is_by_barred(std::uint32_t slot, bool refuses_labels) const {
    return (marks_[slot] & (by_barred | fence | (refuses_labels ? outline : 0))) != 0;
  }
  /// Whether a link or a toll is why it halts.
  [[nodiscard]] bool is_for_trip(std::uint32_t slot) const { return (marks_[slot] & for_trip) != 0; }

 private:
  static constexpr unsigned blocked = 1;
  static constexpr unsigned outline = 2;
  static constexpr unsigned irregular = 4;
  static constexpr unsigned for_trip = 8;
  static constexpr unsigned barred = 16;     ///< an obstacle may bar one of its moves
  static constexpr unsigned by_barred = 32;  ///< the way round such a move may lead through it
  static constexpr unsigned fence = 64;      ///< on the outline of a zone that is thin, or out of bounds

  struct NearObstacle {
    const Zone* zone = nullptr;
    const ZoneShape* shape = nullptr;
  };

  void start_from(const Grid& grid);
  /// Takes up the cells that were opened or blocked. False if they are too many.
  bool follow_edits();
  [[nodiscard]] std::uint64_t in_grid(std::uint32_t word) const;
  void lay_zones(const ZoneSet& zones);
  void mark_gathered();
  void lay_trip(const Terrain& terrain, std::span<const LinkEdge> links, const Tolls* tolls);
  void gather_outline(const ZoneSet& zones, const Zone& zone);
  void mark_by_zones(GridCell cell);
  void mark_irregular_moves(GridCell cell);
  [[nodiscard]] bool is_by_barred_move(GridCell cell) const;
  void set_mark(GridCell cell, unsigned mark, bool is_set);
  void update_moves_at(GridCell cell);
  [[nodiscard]] Vec3 place_of(GridCell cell) const { return frame_.point_in(cell, 0.5, level_); }

  const GridStorage* bare_ = nullptr;
  std::optional<std::uint64_t> surface_hash_;
  std::optional<std::uint64_t> content_hash_;
  CellFrame frame_;
  float level_ = 0;
  double least_radius_ = 0;  ///< metres
  double most_radius_ = 0;
  ZoneSet zones_;
  GridStorage cells_;
  Vector<std::uint8_t> marks_;
  Vector<std::uint64_t> bare_open_;  ///< a bit for each slot, as it was when last followed
  Vector<GridCell> trip_cells_;
  Vector<GridCell> gathered_;
  Vector<NearObstacle> near_obstacles_;
};

}  // namespace wits::detail
