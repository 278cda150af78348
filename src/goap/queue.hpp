#pragma once

#include <algorithm>

#include "model.hpp"

namespace wits::goap::detail {

/// The open list: the least total first, then the nearest to the goal, then the oldest. No two entries tie.
///
/// A good estimate leads straight to the goal, and most entries never leave. So those with a greater total
/// than has been asked for wait unsorted, and are put in order only if the search gets that far.
class Queue {
 public:
  struct Entry {
    Cost total = 0;
    Cost left = 0;
    Index node = 0;
  };

  void reserve(std::size_t count) {
    heap_.reserve(count);
    waiting_.reserve(count);
  }
  void clear() {
    heap_.clear();
    waiting_.clear();
    frontier_ = 0;
  }
  [[nodiscard]] bool empty() const { return heap_.empty() && waiting_.empty(); }

  WITS_INLINE void push(Cost total, Cost left, Index node) {
    if (total > frontier_) {
      waiting_.push_back({total, left, node});
    } else {
      sort_in({total, left, node});
    }
  }

  const Entry& front() {
    if (heap_.empty()) advance_frontier();
    return heap_.front();
  }

  /// Drops what `front` gave.
  void pop() {
    std::pop_heap(heap_.begin(), heap_.end(), leaves_later);
    heap_.pop_back();
  }

 private:
  static constexpr auto leaves_later = [](const Entry& a, const Entry& b) {
    if (a.total != b.total) return a.total > b.total;
    return a.left != b.left ? a.left > b.left : a.node > b.node;
  };

  void sort_in(const Entry& entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), leaves_later);
  }

  // Takes the least total, and more if that is under a sixteenth of the entries, so that all the passes
  // together stay linear however varied the costs are.
  void advance_frontier() {
    frontier_ = no_way;
    for (const Entry& entry : waiting_) frontier_ = math::smaller(frontier_, entry.total);
    const std::size_t wanted = waiting_.size() / 16;
    take_reached();
    if (heap_.size() >= wanted) return;
    const auto nth = waiting_.begin() + static_cast<std::ptrdiff_t>(wanted - heap_.size());
    std::nth_element(waiting_.begin(), nth, waiting_.end(),
                     [](const Entry& a, const Entry& b) { return a.total < b.total; });
    frontier_ = nth->total;
    take_reached();
  }

  void take_reached() {
    std::erase_if(waiting_, [&](const Entry& entry) {
      if (entry.total <= frontier_) sort_in(entry);
      return entry.total <= frontier_;
    });
  }

  Vector<Entry> heap_;     ///< totals up to `frontier_`
  Vector<Entry> waiting_;  ///< totals above it
  Cost frontier_ = 0;
};

}  // namespace wits::goap::detail
