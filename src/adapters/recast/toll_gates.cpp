#include "toll_gates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace wits::detail::navmesh {
namespace {

/// Whether discs part two places in a convex cell. They do if a loop that runs only through discs and outside
/// the cell crosses the line between the places an odd number of times.
class Parting {
 public:
  /// Neither place is in one of the discs.
  Parting(const Tolls& tolls, Tolls::Set discs, std::span<const Corner> corners, Vec3 from, Vec3 to)
      : tolls_(tolls), discs_(discs), corners_(corners), from_(from), to_(to) {}

  bool is_found() {
    Tolls::for_each(discs_, [&](std::size_t disc) {
      const NavToll& toll = tolls_[disc];
      for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
        const Corner& corner = corners_[edge];
        const Vec3 touch =
            closest_from_above(corner.at, corners_[(edge + 1) % corners_.size()].at, toll.center);
        if (ground_distance(touch, toll.center) >= toll.radius) continue;
        reach(disc, crosses(touch - Vec3{corner.in_x, 0, corner.in_z}, touch) != crosses(touch, toll.center));
      }
    });
    // A ring of discs can shut a place in without touching an edge.
    Tolls::for_each(discs_, [&](std::size_t disc) {
      if ((reached_ & Tolls::only(disc)) == 0) reach(disc, false);
    });
    return has_odd_loop_;
  }

 private:
  [[nodiscard]] bool crosses(Vec3 one, Vec3 other) const {
    const float one_side = turn(from_, to_, one);
    const float other_side = turn(from_, to_, other);
    if ((one_side > 0) == (other_side > 0)) return false;
    const float share = share_along(from_, to_, between(one, other, one_side / (one_side - other_side)));
    return share > 0 && share < 1;
  }

  [[nodiscard]] bool overlap_in_cell(const NavToll& one, const NavToll& other) const {
    const float apart = ground_distance(one.center, other.center);
    if (apart >= one.radius + other.radius) return false;
    const float share =
        apart > 0 ? math::clamp((apart + one.radius - other.radius) / (2 * apart), 0.0F, 1.0F) : 0;
    const Vec3 shared = between(one.center, other.center, share);
    return std::ranges::all_of(corners_, [&](const Corner& corner) { return corner.depth_of(shared) >= 0; });
  }

  void reach(std::size_t disc, bool is_odd) {
    if ((reached_ & Tolls::only(disc)) != 0) {
      has_odd_loop_ = has_odd_loop_ || is_odd_[disc] != is_odd;
      return;
    }
    reached_ |= Tolls::only(disc);
    is_odd_[disc] = is_odd;
    Tolls::for_each(discs_ & ~Tolls::only(disc), [&](std::size_t other) {
      if (overlap_in_cell(tolls_[disc], tolls_[other]))
        reach(other, is_odd != crosses(tolls_[disc].center, tolls_[other].center));
    });
  }

  const Tolls& tolls_;
  Tolls::Set discs_;
  std::span<const Corner> corners_;
  Vec3 from_;
  Vec3 to_;
  Tolls::Set reached_ = 0;
  std::array<bool, NavToll::most> is_odd_{};
  bool has_odd_loop_ = false;
};

}  // namespace

void TollGates::reset(std::uint32_t cell_count) {
  if (notes_.size() < cell_count) notes_.resize(cell_count);
  ++stamp_;
  gates_.clear();
}

TollGates::Notes& TollGates::notes_on(CellRef cell) {
  Notes& notes = notes_[node_of(cell)];
  if (notes.stamp == stamp_) return notes;
  const NavBounds& box = cell.tile->cut.cells[cell.index].box;
  notes = {stamp_, tolls_.where(Tolls::every, [&](const NavToll& toll) {
             if (!grown(box, toll.radius).covers(toll.center)) return false;
             const Vec3 nearest = closest_in(View::cut, cell, toll.center);
             return ground_distance(nearest, toll.center) < toll.radius &&
                    std::abs(nearest.y - toll.center.y) <= NavToll::reach;
           })};
  return notes;
}

void TollGates::add_gates(const Portal& portal, Tolls::Set tolls) {
  const float width = ground_distance(portal.left, portal.right);
  const Vec3 along = unit(on_ground(portal.right - portal.left));
  const float least = tolerance_at(portal.left);
  std::array<float, 2 * NavToll::most + 1> cuts{width};
  std::size_t count = 1;
  Tolls::for_each(tolls, [&](std::size_t index) {
    const Vec3 off = tolls_[index].center - portal.left;
    const float aside = off.x * along.z - off.z * along.x;
    const float half_squared = tolls_[index].radius * tolls_[index].radius - aside * aside;
    if (half_squared <= 0) return;
    for (const float side : {-1.0F, 1.0F}) {
      const float cut = dot(off, along) + side * math::sqrt(half_squared);
      if (cut > 0 && cut < width - least) cuts[count++] = cut;
    }
  });
  std::ranges::sort(std::span(cuts).first(count));
  float done = 0;
  Gate gate{portal};
  for (const float cut : std::span(cuts).first(count)) {
    if (cut < width && cut - done < least) continue;
    gate.portal.right = portal.right;
    if (cut < width) {
      Vec3& end = gate.portal.right = between(portal.left, portal.right, cut / width);
      end.y = portal.to.tile->height_on(portal.to.tile->cut.cells[portal.to.index].polygon, end);
    }
    gate.held = tolls_.within(between(gate.portal.left, gate.portal.right, 0.5F), 0, tolls);
    gates_.push_back(gate);
    gate.portal.left = gate.portal.right;
    done = cut;
  }
}

std::pair<std::uint32_t, std::uint32_t> TollGates::out_of(CellRef cell) {
  Notes& notes = notes_on(cell);
  if (std::exchange(notes.has_gates, true)) return notes.gates;
  notes.gates.first = static_cast<std::uint32_t>(gates_.size());
  const Layer& layer = cell.tile->cut;
  for (const Portal& portal : layer.portals_of(layer.cells[cell.index])) {
    if (const Tolls::Set beyond = tolls_in(portal.to); beyond != 0) add_gates(portal, beyond | notes.tolls);
  }
  notes.gates.second = static_cast<std::uint32_t>(gates_.size());
  return notes.gates;
}

Tolls::Set TollGates::owed(const Place& from, Tolls::Set held_from, Vec3 to, Tolls::Set held_to) {
  const Tolls::Set others = tolls_in(from.cell) & ~held_from & ~held_to;
  Tolls::Set crossed = crossed_from_above(tolls_, others, from.at, to);
  const Layer& layer = from.cell.tile->cut;
  const std::span<const Corner> corners = layer.corners_of(layer.cells[from.cell.index]);
  // Of those on the straight way, let off each that can be walked round, the dearest first.
  for (Tolls::Set untried = crossed; untried != 0;) {
    std::size_t dearest = NavToll::most;
    Tolls::for_each(untried, [&](std::size_t index) {
      if (dearest == NavToll::most || tolls_[index].cost > tolls_[dearest].cost) dearest = index;
    });
    untried &= ~Tolls::only(dearest);
    const Tolls::Set fewer = crossed & ~Tolls::only(dearest);
    if (!Parting(tolls_, others & ~fewer, corners, from.at, to).is_found()) crossed = fewer;
  }
  return crossed | (held_to & ~held_from);
}

}  // namespace wits::detail::navmesh
