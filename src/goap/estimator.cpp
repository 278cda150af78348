#include "estimator.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "table_builder.hpp"

namespace wits::goap::detail {
namespace {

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
    byte->include(axis.field, [&](Word cell) { return axis.band_of(cell) * axis.stride; }, std::plus());
  }
  return table;
}

}  // namespace

Estimator::Estimator(const Model& model, Index table_size) {
  Vector<Cost> unused;
  for (const Step& step : model.steps) unused.push_back(step.cost);
  const Vector<Vector<Axis>> patterns = choose_patterns(model, table_size);
  for (const Vector<Axis>& axes : patterns) {
    const TableBuilder builder(model, axes);
    Vector<Cost> costs = builder.distances(unused);
    if (&axes != &patterns.back()) builder.take_used(costs, unused);
    if (std::any_of(costs.begin(), costs.end(), [](Cost cost) { return cost > 0; }))
      tables_.push_back(make_table(axes, std::move(costs)));
  }
}

}  // namespace wits::goap::detail
