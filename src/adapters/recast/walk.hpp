#pragma once

#include <span>

#include "graph.hpp"

namespace wits::detail::navmesh {

/// The corners of a route between two links. It keeps its memory.
class Walk {
 public:
  using CellTest = FunctionRef<bool(CellRef)>;
  using LegTest = FunctionRef<bool(Vec3 from, Vec3 to)>;

  /// Takes the shortest way through the portals.
  void pull(const Place& start, std::span<const Portal* const> portals, const Place& end);
  /// That way can bend in the open, where the portals end. This straightens it by the cells and legs that
  /// pass.
  void tighten(const Graph& graph, CellTest may_cross, LegTest may_walk);

  [[nodiscard]] std::span<const Place> corners() const { return corners_; }

 private:
  bool skip_corner(const Graph& graph, const Place& corner, Vec3 to, CellTest may_cross, LegTest may_walk);
  void find_pegs(const Graph& graph, const Place& corner, Vec3 to, CellTest may_cross);

  Vector<Place> corners_;
  Vector<Place> tightened_;
  Vector<Vec3> pegs_;  ///< the corners of what is in the way
};

}  // namespace wits::detail::navmesh
