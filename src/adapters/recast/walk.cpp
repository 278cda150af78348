#include "walk.hpp"

#include <cstddef>
#include <span>

namespace wits::detail::navmesh {

void Walk::pull(const Place& start, std::span<const Portal* const> portals, const Place& end) {
  corners_.assign(1, start);
  const Portal last{end.at, end.at, end.cell};
  const auto portal_at = [&](std::size_t index) -> const Portal& {
    return index < portals.size() ? *portals[index] : last;
  };
  for (std::size_t first = 0; first < portals.size();) {
    const Vec3 apex = corners_.back().at;
    const Portal& opening = *portals[first];
    if (ground_distance(closest_from_above(opening.left, opening.right, apex), apex) <= tolerance_at(apex)) {
      ++first;
      continue;
    }
    std::size_t left = first;
    std::size_t right = first;
    std::size_t index = first + 1;
    for (first = portals.size(); index <= portals.size(); ++index) {
      const Portal& next = portal_at(index);
      if (turn(apex, portal_at(left).left, next.right) < 0 &&
          turn(apex, portal_at(right).right, next.right) <= 0) {
        corners_.push_back({portal_at(left).to, portal_at(left).left});
        first = left + 1;
        break;
      }
      if (turn(apex, portal_at(right).right, next.left) > 0 &&
          turn(apex, portal_at(left).left, next.left) >= 0) {
        corners_.push_back({portal_at(right).to, portal_at(right).right});
        first = right + 1;
        break;
      }
      if (turn(apex, portal_at(right).right, next.right) <= 0) right = index;
      if (turn(apex, portal_at(left).left, next.left) >= 0) left = index;
    }
  }
  if (ground_distance(corners_.back().at, end.at) > tolerance_at(end.at)) {
    corners_.push_back(end);
  } else if (corners_.size() > 1) {
    corners_.back() = end;
  }
}

void Walk::find_pegs(const Graph& graph, const Place& corner, Vec3 to, CellTest may_cross) {
  const Vec3 from = tightened_.back().at;
  const float side = turn(from, to, corner.at) > 0 ? 1 : -1;
  const float slack = tolerance_at(from) * (distance(from, corner.at) + distance(corner.at, to));
  NavBounds area{from, from};
  area.include(corner.at);
  area.include(to);
  const NavBounds floor = grown(area, corner.cell.tile->step());
  pegs_.clear();
  graph.for_each_cell(View::cut, area, [&](CellRef place, const Cell& cell) {
    if (cell.box.low.y > floor.high.y || cell.box.high.y < floor.low.y) return;
    const bool is_open_ground = may_cross(place);
    for (const Corner& peg : place.tile->cut.corners_of(cell)) {
      if (is_open_ground && peg.is_open) continue;
      if (side * turn(from, to, peg.at) > 0 && side * turn(to, corner.at, peg.at) >= -slack &&
          side * turn(corner.at, from, peg.at) >= -slack)
        pegs_.push_back(peg.at);
    }
  });
}

/// Leads `tightened_` towards `to` by a shorter way than the corner, if there is one.
bool Walk::skip_corner(const Graph& graph, const Place& corner, Vec3 to, CellTest may_cross,
                       LegTest may_walk) {
  const Place from = tightened_.back();
  if (!may_cross(from.cell)) return false;
  if (trace_line(View::cut, from, to, may_cross).is_clear) return may_walk(from.at, to);
  // Most corners are held by a wall just inside the bend.
  const float tolerance = tolerance_at(to);
  const Vec3 inwards = unit(unit(on_ground(from.at - corner.at)) + unit(on_ground(to - corner.at)));
  if (!trace_line(View::cut, corner, corner.at + inwards * (32 * tolerance), may_cross).is_clear)
    return false;

  // Wrap the way round whatever stands in the triangle.
  find_pegs(graph, corner, to, may_cross);
  const float side = turn(from.at, to, corner.at) > 0 ? 1 : -1;
  const std::size_t kept = tightened_.size();
  float gain = ground_distance(from.at, corner.at) + ground_distance(corner.at, to);
  for (std::size_t bends = 0; bends <= pegs_.size(); ++bends) {
    const Place here = tightened_.back();
    Vec3 next = to;
    for (const Vec3 peg : pegs_) {
      if (side * turn(here.at, next, peg) > 0 && ground_distance(here.at, peg) > tolerance) next = peg;
    }
    gain -= ground_distance(here.at, next);
    if (gain <= tolerance) break;
    const Trace leg = trace_line(View::cut, here, next, may_cross);
    if (!leg.is_clear || !may_walk(here.at, next)) break;
    if (next == to) return true;
    tightened_.push_back({leg.cell, next});
  }
  tightened_.resize(kept);
  return false;
}

void Walk::tighten(const Graph& graph, CellTest may_cross, LegTest may_walk) {
  // Moving a corner can slacken the one before it.
  constexpr int most_passes = 4;
  bool is_slack = corners_.size() > 2;
  for (int pass = 0; pass < most_passes && is_slack; ++pass) {
    is_slack = false;
    tightened_.assign(1, corners_.front());
    for (std::size_t index = 1; index + 1 < corners_.size(); ++index) {
      if (skip_corner(graph, corners_[index], corners_[index + 1].at, may_cross, may_walk)) {
        is_slack = is_slack || tightened_.size() > 1;
      } else {
        tightened_.push_back(corners_[index]);
      }
    }
    tightened_.push_back(corners_.back());
    corners_ = tightened_;
  }
}

}  // namespace wits::detail::navmesh
