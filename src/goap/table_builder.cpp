#include "table_builder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <utility>

namespace wits::goap::detail {
namespace {

/// Narrows a band's values to those that may pass. Returns whether any is left.
bool narrow(const Test& test, Word& low, Word& high) {
  if (test.negated) {
    // A missing counter is held as zero, and passes.
    const bool may_be_missing = test.missing.mask != 0 && low <= zero_ordinal && zero_ordinal <= high;
    return low < test.low || high > test.high || may_be_missing;
  }
  low = math::larger(low, test.low);
  high = math::smaller(high, test.high);
  return low <= high;
}

/// A radix heap: no cost may be pushed that is below the last one taken.
class RisingQueue {
 public:
  struct Item {
    Cost cost = 0;
    Index entry = 0;
    Index next = none;
  };

  explicit RisingQueue(Index usual) {
    heads_.fill(none);
    items_.reserve(usual);
  }

  WITS_INLINE void push(Cost cost, Index entry) {
    items_.push_back({cost, entry});
    link(count_of(items_) - 1);
  }

  /// False if it is empty.
  WITS_INLINE bool pop(Item& item) {
    if (heads_[0] == none && !refill()) return false;
    item = items_[heads_[0]];
    heads_[0] = item.next;
    return true;
  }

 private:
  WITS_INLINE void link(Index item) {
    items_[item].next =
        std::exchange(heads_[static_cast<std::size_t>(std::bit_width(items_[item].cost ^ least_))], item);
  }

  bool refill() {
    const auto bucket = static_cast<std::size_t>(
        std::ranges::find_if(heads_, [](Index head) { return head != none; }) - heads_.begin());
    if (bucket == heads_.size()) return false;
    least_ = no_way;
    for (Index item = heads_[bucket]; item != none; item = items_[item].next)
      least_ = math::smaller(least_, items_[item].cost);
    for (Index item = std::exchange(heads_[bucket], none); item != none;)
      link(std::exchange(item, items_[item].next));
    return true;
  }

  std::array<Index, 65> heads_{};
  Vector<Item> items_;
  Cost least_ = 0;
};

}  // namespace

TableBuilder::TableBuilder(const Model& model, const Vector<Axis>& axes)
    : model_(model), axes_(axes), size_(axes.back().stride * axes.back().count) {
  Vector<Index> steps;
  std::size_t bands = 0;
  for (const Axis& axis : axes) {
    const Vector<Index>& writers = model.variables[axis.variable].writers;
    steps.insert(steps.end(), writers.begin(), writers.end());
    bands += axis.count;
  }
  std::sort(steps.begin(), steps.end());
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  words_ = count_of(steps) / 64 + 1;
  ways_by_band_.assign(bands * words_, 0);

  Vector<Index> goal;
  while (goal.size() < model.goal_count) goal.push_back(count_of(goal));
  add_way(none, goal, {});
  ways_[0].offsets = {};
  for (const Index step : steps) add_way(step, model.steps[step].tests, model.steps[step].changes);

  std::size_t low_axes = 0;
  for (; low_axes < axes.size() && Word{low_size_} * low_size_ < size_; ++low_axes)
    low_size_ *= axes[low_axes].count;
  ways_by_low_ = combine_ways(0, low_axes);
  ways_by_high_ = combine_ways(low_axes, axes.size());
}

void TableBuilder::list_shifts(const Axis& axis, std::span<const Index> tests, const Step::Change* change) {
  const Variable& variable = model_.variables[axis.variable];
  const Word top = variable.is_counter ? top_ordinal : variable.cell_count - 1;
  shifts_.clear();
  for (Index band = 0; band < axis.count; ++band) {
    Word low = band == 0 ? 0 : axis.base + band * axis.width;
    Word high = band + 1 == axis.count ? top : axis.base + (band + 1) * axis.width - 1;
    const auto may_pass = [&](Index test) {
      return model_.tests[test].variable != axis.variable || narrow(model_.tests[test], low, high);
    };
    if (!std::ranges::all_of(tests, may_pass)) continue;
    if (change != nullptr) {
      low = change->is_move ? change->move.applied_to(low) : change->value;
      high = change->is_move ? change->move.applied_to(high) : change->value;
    }
    for (Index to = axis.band_of(low); to <= axis.band_of(high); ++to) shifts_.push_back({to, band});
  }
}

void TableBuilder::add_count(const Axis& axis) {
  std::sort(shifts_.begin(), shifts_.end());
  counts_.push_back({axis.stride, axis.count, count_of(ranges_)});
  auto shift = shifts_.begin();
  for (Index band = 0; band < axis.count; ++band) {
    const Index first = count_of(offsets_);
    for (; shift != shifts_.end() && shift->to == band; ++shift)
      offsets_.push_back((shift->from - band) * axis.stride);
    ranges_.push_back({first, count_of(offsets_)});
  }
}

void TableBuilder::add_way(Index step, std::span<const Index> tests, std::span<const Step::Change> changes) {
  const Index first_count = count_of(counts_);
  product_.assign(1, 0);
  std::size_t first_band = 0;
  for (const Axis& axis : axes_) {
    const auto change = std::ranges::find(changes, axis.variable, &Step::Change::variable);
    list_shifts(axis, tests, change != changes.end() ? &*change : nullptr);
    for (const Shift& shift : shifts_)
      ways_by_band_[(first_band + shift.to) * words_ + ways_.size() / 64] |= Word{1} << (ways_.size() % 64);
    first_band += axis.count;
    if (change == changes.end()) continue;
    if (change->is_move) {
      add_count(axis);
      continue;
    }
    const std::size_t before = product_.size();
    for (const Shift& shift : shifts_) {
      for (std::size_t at = 0; at < before; ++at)
        product_.push_back(product_[at] + (shift.from - shift.to) * axis.stride);
    }
    product_.erase(product_.begin(), product_.begin() + static_cast<std::ptrdiff_t>(before));
  }
  if (first_count == counts_.size()) std::erase(product_, 0U);
  ways_.push_back({step,
                   {count_of(offsets_), count_of(offsets_) + count_of(product_)},
                   {first_count, count_of(counts_)}});
  offsets_.insert(offsets_.end(), product_.begin(), product_.end());
}

Vector<Word> TableBuilder::combine_ways(std::size_t first_axis, std::size_t end_axis) const {
  Vector<Word> combined(words_, ~Word{0});
  const Word* bands = ways_by_band_.data();
  for (std::size_t axis = 0; axis < end_axis; bands += std::size_t{axes_[axis++].count} * words_) {
    if (axis < first_axis) continue;
    const std::size_t before = combined.size();
    combined.resize(before * axes_[axis].count);
    for (std::size_t band = axes_[axis].count; band-- > 0;) {
      for (std::size_t at = 0; at < before; ++at)
        combined[band * before + at] = combined[at] & bands[band * words_ + at % words_];
    }
  }
  return combined;
}

template <class Visit>
void TableBuilder::for_each_source(Index entry, Index source, const Way& way, Index count,
                                   Visit& visit) const {
  const Count& axis = counts_[count];
  const Range range = ranges_[axis.first_range + entry / axis.stride % axis.bands];
  for (Index at = range.first; at < range.end; ++at) {
    if (count + 1 < way.counts.end) {
      for_each_source(entry, source + offsets_[at], way, count + 1, visit);
      continue;
    }
    for (Index set = way.offsets.first; set < way.offsets.end; ++set)
      visit(way.step, source + offsets_[at] + offsets_[set]);
  }
}

template <class Visit>
WITS_INLINE void TableBuilder::for_each_edge_into(Index entry, Visit visit) const {
  const Word* const low = &ways_by_low_[std::size_t{entry % low_size_} * words_];
  const Word* const high = &ways_by_high_[std::size_t{entry / low_size_} * words_];
  for (std::size_t word = 0; word < words_; ++word) {
    for (Word ways = low[word] & high[word]; ways != 0; ways &= ways - 1) {
      const Way& way = ways_[word * 64 + static_cast<std::size_t>(std::countr_zero(ways))];
      if (way.counts.first < way.counts.end) {
        for_each_source(entry, entry, way, way.counts.first, visit);
        continue;
      }
      for (Index set = way.offsets.first; set < way.offsets.end; ++set)
        visit(way.step, entry + offsets_[set]);
    }
  }
}

Vector<Cost> TableBuilder::distances(std::span<const Cost> costs) const {
  Vector<Cost> found(size_, no_way);
  RisingQueue open(size_);
  for (std::size_t high = 0, entry = 0; high < ways_by_high_.size(); high += words_) {
    for (std::size_t low = 0; low < ways_by_low_.size(); low += words_, ++entry) {
      if ((ways_by_high_[high] & ways_by_low_[low] & 1U) == 0) continue;
      found[entry] = 0;
      open.push(0, static_cast<Index>(entry));
    }
  }
  for (RisingQueue::Item item; open.pop(item);) {
    if (item.cost > found[item.entry]) continue;
    for_each_edge_into(item.entry, [&](Index step, Index source) {
      const Cost cost = math::smaller(item.cost + costs[step], max_cost);
      if (cost >= found[source]) return;
      found[source] = cost;
      open.push(cost, source);
    });
  }
  return found;
}

void TableBuilder::take_used(std::span<const Cost> distances, Vector<Cost>& costs) const {
  Vector<Cost> used(costs.size(), 0);
  for (Index entry = 0; entry < size_; ++entry) {
    const Cost left = distances[entry];
    if (left == no_way) continue;
    for_each_edge_into(entry, [&](Index step, Index source) {
      used[step] = math::larger(used[step], math::larger(distances[source], left) - left);
    });
  }
  for (std::size_t step = 0; step < costs.size(); ++step) costs[step] -= used[step];
}

}  // namespace wits::goap::detail
