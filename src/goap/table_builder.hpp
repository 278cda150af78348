#pragma once

#include <cstddef>
#include <span>

#include "estimator.hpp"

namespace wits::goap::detail {

/// Builds one table, by a search backwards from its goal entries over every edge that a real step could take.
/// It keeps no list of edges: bits tell which steps lead into an entry, and offsets where they come from.
class TableBuilder {
 public:
  TableBuilder(const Model& model, const Vector<Axis>& axes);

  /// From each entry to the goal, given each step's cost.
  [[nodiscard]] Vector<Cost> distances(std::span<const Cost> costs) const;
  /// Takes from `costs` the part that those figures rest on.
  void take_used(std::span<const Cost> distances, Vector<Cost>& costs) const;

 private:
  /// Between two bands of one axis.
  struct Shift {
    Index to = 0;
    Index from = 0;

    friend auto operator<=>(const Shift&, const Shift&) = default;
  };
  struct Range {
    Index first = 0;
    Index end = 0;
  };
  /// An axis that a step adds to.
  struct Count {
    Index stride = 0;
    Index bands = 0;
    Index first_range = 0;  ///< then one for each band, of the offsets that lead into it
  };
  struct Way {
    Index step = 0;
    Range offsets{};  ///< from an entry back to those before it, modulo 2³², for all the axes that it sets
    Range counts{};
  };

  void list_shifts(const Axis& axis, std::span<const Index> tests, const Step::Change* change);
  void add_way(Index step, std::span<const Index> tests, std::span<const Step::Change> changes);
  void add_count(const Axis& axis);
  [[nodiscard]] Vector<Word> combine_ways(std::size_t first_axis, std::size_t end_axis) const;
  template <class Visit>
  void for_each_source(Index entry, Index source, const Way& way, Index count, Visit& visit) const;
  /// Calls `visit(step, source)`.
  template <class Visit>
  void for_each_edge_into(Index entry, Visit visit) const;

  const Model& model_;
  const Vector<Axis>& axes_;
  Index size_;
  Index words_ = 0;
  Vector<Way> ways_;  ///< the first is the goal, which comes from nowhere
  Vector<Index> offsets_;
  Vector<Count> counts_;
  Vector<Range> ranges_;
  Vector<Word> ways_by_band_;  ///< a bit for each way that can end there, for each band of each axis in turn
  Index low_size_ = 1;
  Vector<Word> ways_by_low_;   ///< the same for each entry modulo `low_size_`
  Vector<Word> ways_by_high_;  ///< and divided by it
  Vector<Shift> shifts_;
  Vector<Index> product_;
};

}  // namespace wits::goap::detail
