#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "estimator.hpp"

// Any choice made here gives a sound estimate. The choices only make it sharper or cheaper.
namespace wits::goap::detail {
namespace {

constexpr Index max_counters = 4;  ///< in one table; each can double its edges
constexpr Index tables_in_budget = 8;
constexpr std::uint64_t edges_per_entry = 64;

template <class Visit>
void for_each_change(const Model& model, Index variable, Visit visit) {
  for (const Index step : model.variables[variable].writers) {
    for (const Step::Change& change : model.steps[step].changes) {
      if (change.variable == variable) visit(change);
    }
  }
}

/// Bands as wide as the counter's smallest stride, from zero or its lowest test up to its highest.
Axis counter_axis(const Model& model, Index index, Index max_bands) {
  const Variable& variable = model.variables[index];
  Word width = 0;
  for_each_change(model, index, [&](const Step::Change& change) {
    if (change.is_move) width = std::gcd(width, change.move.distance);
  });
  const Ordinal low = math::smaller(variable.lowest_cut() - 1, zero_ordinal);
  const Ordinal high = math::larger(variable.cuts.empty() ? 0 : variable.cuts.back(), zero_ordinal);
  width = math::larger<Word>(width, 1);
  width *= (high - low) / width / (max_bands - 2) + 1;
  const Word past_band = (zero_ordinal - low) % width;
  const Ordinal base = past_band == 0 ? low : low - math::smaller(low, width - past_band);
  const Word last = (high - base) / width + ((high - base) % width != 0 ? 1 : 0);
  const Word count = math::smaller<Word>(math::smaller(last, (top_ordinal - base) / width) + 1, max_bands);
  return {variable.value, base, width, static_cast<Index>(count), 0, index};
}

/// Cell 0 passes no test but `neq`, so it shares a band with cell 1 unless the goal's steps care for it.
Axis cell_axis(const Model& model, Index index, bool has_negated_test) {
  const Variable& variable = model.variables[index];
  bool keeps_zero = has_negated_test || variable.cell_count <= 2;
  for_each_change(model, index, [&](const Step::Change& change) { keeps_zero |= change.value == 0; });
  const Index skipped = keeps_zero ? 0 : 1;
  return {variable.value, skipped, 1, variable.cell_count - skipped, 0, index};
}

/// Grows one pattern from a goal's variable towards those that its steps depend on.
class PatternGrower {
 public:
  PatternGrower(const Model& model, const Vector<Axis>& axes, std::uint64_t max_entries)
      : model_(model), axes_(axes), max_entries_(max_entries), distance_(axes.size(), none) {}

  void grow_from(Index seed) {
    reach(seed, 0);
    while (!frontier_.empty()) {
      const auto nearest = std::min_element(frontier_.begin(), frontier_.end(), [&](Index a, Index b) {
        return std::pair(distance_[a], a) < std::pair(distance_[b], b);
      });
      const Index variable = *nearest;
      frontier_.erase(nearest);
      if (add(variable)) reach_causes(variable);
      if (is_full()) frontier_.clear();
    }
  }

  [[nodiscard]] bool is_full() const { return entries_ * 2 > max_entries_; }
  [[nodiscard]] const Vector<Axis>& pattern() const { return pattern_; }

 private:
  void reach(Index variable, Index distance) {
    if (distance_[variable] == none) frontier_.push_back(variable);
    distance_[variable] = math::smaller(distance_[variable], distance);
  }

  bool add(Index index) {
    const Variable& variable = model_.variables[index];
    const std::uint64_t entries = entries_ * axes_[index].count;
    const std::uint64_t writers = writers_ + variable.writers.size();
    if (entries > max_entries_ || entries * writers > edges_per_entry * max_entries_) return false;
    if (variable.is_counter && counters_ == max_counters) return false;
    counters_ += variable.is_counter ? 1 : 0;
    pattern_.push_back(axes_[index]);
    pattern_.back().stride = static_cast<Index>(entries_);
    entries_ = entries;
    writers_ = writers;
    return true;
  }

  void reach_causes(Index variable) {
    for (const Index writer : model_.variables[variable].writers) {
      for (const Index test : model_.steps[writer].tests)
        reach(model_.tests[test].variable, distance_[variable] + 1);
    }
  }

  const Model& model_;
  const Vector<Axis>& axes_;
  std::uint64_t max_entries_;
  Vector<Index> distance_;
  Vector<Index> frontier_;
  Vector<Axis> pattern_;
  std::uint64_t entries_ = 1;
  std::uint64_t writers_ = 0;
  Index counters_ = 0;
};

}  // namespace

Vector<Vector<Axis>> choose_patterns(const Model& model, Index table_size) {
  Vector<Vector<Axis>> patterns;
  if (table_size < 2 || model.goal_count == 0) return patterns;
  const Index max_entries = math::clamp(table_size * tables_in_budget / model.goal_count, 2U, table_size);

  Vector<std::uint8_t> negated(model.variables.size(), 0);
  for (const Test& test : model.tests) negated[test.variable] |= test.negated ? 1 : 0;
  Vector<Axis> axes;
  for (Index index = 0; index < model.variables.size(); ++index) {
    axes.push_back(model.variables[index].is_counter
                       ? counter_axis(model, index, math::larger(max_entries / 16, 4U))
                       : cell_axis(model, index, negated[index] != 0));
  }

  Vector<std::uint8_t> covered(model.variables.size(), 0);
  for (Index next = 0; next < model.goal_count;) {
    PatternGrower grower(model, axes, max_entries);
    const Index first = next;
    for (; next < model.goal_count && !grower.is_full(); ++next) {
      const Index seed = model.tests[next].variable;
      if (covered[seed] != 0) continue;
      grower.grow_from(seed);
      for (const Axis& axis : grower.pattern()) covered[axis.variable] = 1;
      if (covered[seed] == 0 && next > first) break;
    }
    if (!grower.pattern().empty()) patterns.push_back(grower.pattern());
  }
  return patterns;
}

}  // namespace wits::goap::detail
