#include "estimator.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

namespace wits::goap::detail {
namespace {

struct Edge {
  Index from = 0;
  Index to = 0;
  Index step = 0;
};

/// Builds one table, by a search backwards from its goal entries over every edge that a real step could take.
class TableBuilder {
 public:
  TableBuilder(const Model& model, const Vector<Axis>& axes)
      : model_(model), axes_(axes), size_(axes.back().stride * axes.back().count) {}

  /// Takes from `costs` the part that the table's figures rest on.
  Vector<Cost> build(Vector<Cost>& costs) {
    const Vector<Index> steps = writers();
    edges_.reserve(std::size_t{size_} * math::smaller<std::size_t>(steps.size(), 8));
    for (const Index index : steps) {
      const Step& step = model_.steps[index];
      for (const Edge& edge : edges_of(step.tests, step.changes)) {
        if (edge.from != edge.to) edges_.push_back({edge.from, edge.to, index});
      }
    }
    Vector<Cost> distances = search_backwards(costs);
    Vector<Cost> used(costs.size(), 0);
    for (const Edge& edge : edges_) {
      if (distances[edge.from] > distances[edge.to])
        used[edge.step] = math::larger(used[edge.step], distances[edge.from] - distances[edge.to]);
    }
    for (const Index step : steps) costs[step] -= used[step];
    return distances;
  }

 private:
  [[nodiscard]] Vector<Index> writers() const {
    Vector<Index> steps;
    for (const Axis& axis : axes_) {
      const Vector<Index>& more = model_.variables[axis.variable].writers;
      steps.insert(steps.end(), more.begin(), more.end());
    }
    std::sort(steps.begin(), steps.end());
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    return steps;
  }

  /// Narrows a band's values to those that may pass. Returns whether any is left.
  [[nodiscard]] bool narrow(const Test& test, Word& low, Word& high) const {
    if (test.negated) {
      // A missing counter is held as zero, and passes.
      const bool may_be_missing = test.missing.mask != 0 && low <= zero_ordinal && zero_ordinal <= high;
      return low < test.low || high > test.high || may_be_missing;
    }
    low = math::larger(low, test.low);
    high = math::smaller(high, test.high);
    return low <= high;
  }

  void list_moves(const Axis& axis, std::span<const Test* const> tests, const Step::Change* change) {
    const Variable& variable = model_.variables[axis.variable];
    const Word top = variable.is_counter ? top_ordinal : variable.cell_count - 1;
    moves_.clear();
    for (Index band = 0; band < axis.count; ++band) {
      Word low = band == 0 ? 0 : axis.base + band * axis.width;
      Word high = band + 1 == axis.count ? top : axis.base + (band + 1) * axis.width - 1;
      if (!std::ranges::all_of(tests, [&](const Test* test) { return narrow(*test, low, high); })) continue;
      if (change != nullptr) {
        low = change->is_move ? change->move.applied_to(low) : change->value;
        high = change->is_move ? change->move.applied_to(high) : change->value;
      }
      for (Index to = axis.band_of(low); to <= axis.band_of(high); ++to)
        moves_.push_back({band * axis.stride, to * axis.stride});
    }
  }

  /// Every way of combining one move along each axis.
  const Vector<Edge>& edges_of(std::span<const Index> tests, std::span<const Step::Change> changes) {
    product_.assign(1, {});
    for (const Axis& axis : axes_) {
      axis_tests_.clear();
      for (const Index test : tests) {
        if (model_.tests[test].variable == axis.variable) axis_tests_.push_back(&model_.tests[test]);
      }
      const auto change = std::find_if(changes.begin(), changes.end(), [&](const Step::Change& each) {
        return each.variable == axis.variable;
      });
      list_moves(axis, axis_tests_, change != changes.end() ? &*change : nullptr);
      wider_.resize(product_.size() * moves_.size());
      Edge* out = wider_.data();
      for (const Edge& move : moves_) {
        for (const Edge& edge : product_) *out++ = {edge.from + move.from, edge.to + move.to};
      }
      std::swap(product_, wider_);
    }
    return product_;
  }

  Vector<Cost> search_backwards(const Vector<Cost>& costs) {
    Vector<Index> first(size_ + 2, 0);
    for (const Edge& edge : edges_) ++first[edge.to + 2];
    std::partial_sum(first.begin(), first.end(), first.begin());
    Vector<Edge> into(edges_.size());
    for (const Edge& edge : edges_) into[first[edge.to + 1]++] = edge;

    Vector<Index> goal(model_.goal_count);
    std::iota(goal.begin(), goal.end(), 0);
    Vector<Cost> distances(size_, no_way);
    Vector<std::pair<Cost, Index>> open;
    const auto reach = [&](Index entry, Cost cost) {
      if (cost >= distances[entry]) return;
      distances[entry] = cost;
      open.emplace_back(cost, entry);
      std::push_heap(open.begin(), open.end(), std::greater<>());
    };
    for (const Edge& edge : edges_of(goal, {})) reach(edge.from, 0);
    while (!open.empty()) {
      std::pop_heap(open.begin(), open.end(), std::greater<>());
      const auto [cost, entry] = open.back();
      open.pop_back();
      if (cost > distances[entry]) continue;
      for (Index at = first[entry]; at < first[entry + 1]; ++at)
        reach(into[at].from, math::smaller(cost + costs[into[at].step], max_cost));
    }
    return distances;
  }

  const Model& model_;
  const Vector<Axis>& axes_;
  Index size_;
  Vector<Edge> edges_;
  Vector<const Test*> axis_tests_;
  Vector<Edge> moves_;
  Vector<Edge> product_;
  Vector<Edge> wider_;
};

Table make_table(const Vector<Axis>& axes, Vector<Cost> costs) {
  Table table{{}, {}, std::move(costs)};
  for (const Axis& axis : axes) {
    if (!ByteLookup<Index>::can_hold(axis.field)) {
      table.axes.emplace_back(axis);
      continue;
    }
    auto byte = std::find_if(table.bytes.begin(), table.bytes.end(),
                             [&](const ByteLookup<Index>& each) { return each.holds(axis.field); });
    if (byte == table.bytes.end()) byte = table.bytes.emplace(byte);
    byte->include(axis.field, [&](Index& entry, Word cell) { entry += axis.band_of(cell) * axis.stride; });
  }
  return table;
}

}  // namespace

Estimator::Estimator(const Model& model, Index table_size) {
  Vector<Cost> unused;
  for (const Step& step : model.steps) unused.push_back(step.cost);
  for (const Vector<Axis>& axes : choose_patterns(model, table_size)) {
    Vector<Cost> costs = TableBuilder(model, axes).build(unused);
    if (std::any_of(costs.begin(), costs.end(), [](Cost cost) { return cost > 0; }))
      tables_.push_back(make_table(axes, std::move(costs)));
  }
}

}  // namespace wits::goap::detail
