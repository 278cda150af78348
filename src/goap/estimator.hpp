#pragma once

#include "model.hpp"

namespace wits::goap::detail {

/// One variable as a table sees it: `count` bands of equal width, the first and last open-ended.
struct Axis {
  Field field{};
  Word base = 0;
  Word width = 1;
  Index count = 1;
  Index stride = 0;
  Index variable = 0;

  [[nodiscard]] Index band_of(Word value) const {
    Word band = value > base ? value - base : 0;
    if (width != 1) band /= width;
    return static_cast<Index>(math::smaller<Word>(band, count - 1));
  }
};

/// An axis too wide for a byte, prepared so that finding a band takes no division.
class WideAxis {
 public:
  explicit WideAxis(const Axis& axis) : axis_(axis), last_(axis.base + (axis.count - 1) * axis.width) {
    constexpr Word exact_below = Word{1} << (reciprocal_bits / 2);
    if (last_ - axis.base < exact_below && axis.width < exact_below)
      reciprocal_ = (Word{1} << reciprocal_bits) / axis.width + 1;
  }

  [[nodiscard]] Index offset_of(const Word* state) const {
    const Word past_base = math::clamp(axis_.field.read(state), axis_.base, last_) - axis_.base;
    const Word band =
        reciprocal_ != 0 ? (past_base * reciprocal_) >> reciprocal_bits : past_base / axis_.width;
    return static_cast<Index>(band) * axis_.stride;
  }

 private:
  static constexpr unsigned reciprocal_bits = 40;

  Axis axis_;
  Word last_;  ///< where the last band starts
  Word reciprocal_ = 0;
};

/// The cheapest cost to the goal in a model of a few variables only, for each state of those.
struct Table {
  Vector<ByteLookup<Index>> bytes;  ///< the narrow axes, merged
  Vector<WideAxis> axes;            ///< the others
  Vector<Cost> costs;
};

/// A lower bound on the cost from any state to a model's goal, as a sum of pattern databases.
///
/// It never overestimates. Every real step is also a step of each table, so no table's cost exceeds a real
/// plan's; and each table is built with only the part of each step's cost that those before it left
/// unused (saturated cost partitioning), so neither does their sum.
class Estimator {
 public:
  Estimator(const Model& model, Index table_size);

  /// `no_way` is a proof that the goal cannot be reached from here.
  [[nodiscard]] WITS_INLINE Cost estimate(const Word* state) const {
    Cost sum = 0;
    for (const Table& table : tables_) {
      Index entry = 0;
      for (const ByteLookup<Index>& byte : table.bytes) entry += byte.read(state);
      for (const WideAxis& axis : table.axes) entry += axis.offset_of(state);
      const Cost cost = table.costs[entry];
      if (cost == no_way) return no_way;
      sum = math::smaller(sum + cost, max_cost);
    }
    return sum;
  }

 private:
  Vector<Table> tables_;
};

/// Chooses the variables of each table.
Vector<Vector<Axis>> choose_patterns(const Model& model, Index table_size);

}  // namespace wits::goap::detail
