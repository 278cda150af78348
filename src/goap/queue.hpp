#pragma once

#include <algorithm>
#include <cstddef>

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

  /// `push` does not check for room, so `count` must cover all the pushes since `clear`.
  void reserve(std::size_t count) { entries_.resize(math::larger(count, entries_.size())); }
  void clear() {
    count_ = sorted_ = 0;
    frontier_ = 0;
  }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  WITS_INLINE void push(Cost total, Cost left, Index node) {
    if (total > frontier_) {
      entries_[count_++] = {total, left, node};
    } else {
      sort_in({total, left, node}, count_++);
    }
  }

  const Entry& front() {
    if (sorted_ == 0) advance_frontier();
    return entries_.front();
  }

  /// Drops what `front` gave.
  void pop() {
    std::pop_heap(entries_.data(), entries_.data() + sorted_, leaves_later);
    entries_[--sorted_] = entries_[--count_];
  }

 private:
  static constexpr auto leaves_later = [](const Entry& a, const Entry& b) {
    if (a.total != b.total) return a.total > b.total;
    return a.left != b.left ? a.left > b.left : a.node > b.node;
  };

  // The heap grows over the first waiting entry, which moves to `vacant`. Not std::push_heap, which would
  // stall by reading back the entry just stored.
  WITS_INLINE void sort_in(Entry entry, std::size_t vacant) {
    std::size_t hole = sorted_++;
    entries_[vacant] = entries_[hole];
    for (; hole > 0 && leaves_later(entries_[(hole - 1) / 2], entry); hole = (hole - 1) / 2)
      entries_[hole] = entries_[(hole - 1) / 2];
    entries_[hole] = entry;
  }

  // Takes the least total, and more if that is under a sixteenth of the entries, so that all the passes
  // together stay linear however varied the costs are.
  void advance_frontier() {
    frontier_ = no_way;
    for (std::size_t at = 0; at < count_; ++at) frontier_ = math::smaller(frontier_, entries_[at].total);
    take_reached();
    const std::size_t wanted = count_ / 16;
    if (sorted_ >= wanted) return;
    std::nth_element(entries_.data() + sorted_, entries_.data() + wanted, entries_.data() + count_,
                     [](const Entry& a, const Entry& b) { return a.total < b.total; });
    frontier_ = entries_[wanted].total;
    take_reached();
  }

  void take_reached() {
    for (std::size_t at = sorted_; at < count_; ++at) {
      if (entries_[at].total <= frontier_) sort_in(entries_[at], at);
    }
  }

  Vector<Entry> entries_;  ///< a heap of `sorted_` totals up to `frontier_`, and then those that wait
  std::size_t sorted_ = 0;
  std::size_t count_ = 0;
  Cost frontier_ = 0;
};

}  // namespace wits::goap::detail
