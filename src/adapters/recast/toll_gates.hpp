#pragma once

#include <cstdint>
#include <utility>
#include <wits/nav/detail/tolls.hpp>

#include "graph.hpp"

namespace wits::detail::navmesh {

/// Those of `among` whose discs a line meets, on whatever floor.
inline Tolls::Set crossed_from_above(const Tolls& tolls, Tolls::Set among, Vec3 from, Vec3 to) {
  return tolls.where(among, [&](const NavToll& toll) {
    return ground_distance(closest_from_above(from, to, toll.center), toll.center) < toll.radius;
  });
}

/// A stretch of a portal that is wholly in or out of each toll's disc.
struct Gate {
  Portal portal;
  Tolls::Set held = 0;
};

/// How one search's tolls divide the cells that they touch. A disc can part a cell, so such a cell is entered
/// by gates, each of which is a node of its own. All is worked out when first asked for.
class TollGates {
 public:
  explicit TollGates(const Tolls& tolls) : tolls_(tolls) {}

  /// Forgets the last search's tolls.
  void reset(std::uint32_t cell_count);

  Tolls::Set tolls_in(CellRef cell) { return notes_on(cell).tolls; }
  /// The first gate from this cell into those with tolls, and one past the last.
  std::pair<std::uint32_t, std::uint32_t> out_of(CellRef cell);
  /// Valid until `out_of` is next called.
  [[nodiscard]] const Gate& operator[](std::uint32_t gate) const { return gates_[gate]; }

  /// The tolls of a walk within one cell: those that hold only its end, and those that leave no way round.
  Tolls::Set owed(const Place& from, Tolls::Set held_from, Vec3 to, Tolls::Set held_to);

 private:
  struct Notes {
    std::uint64_t stamp = 0;
    Tolls::Set tolls = 0;
    bool has_gates = false;
    std::pair<std::uint32_t, std::uint32_t> gates{};
  };

  Notes& notes_on(CellRef cell);
  void add_gates(const Portal& portal, Tolls::Set tolls);

  const Tolls& tolls_;
  std::uint64_t stamp_ = 0;
  Vector<Notes> notes_;
  Vector<Gate> gates_;
};

}  // namespace wits::detail::navmesh
