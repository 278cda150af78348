#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/archive.hpp>

namespace wits::detail {

/// Gathers what agents raise during a step, and publishes it in the order of `Item::agent`. One
/// agent's items keep their order.
template <class Item>
class Outbox {
 public:
  void push(Item item) { pending_.push_back(std::move(item)); }

  void publish() {
    if (rounds_ == 1) give_up_first_burst();
    if (rounds_ < 2) ++rounds_;
    order_.clear();
    for (std::size_t index = 0; index < pending_.size(); ++index) {
      order_.push_back(std::uint64_t{pending_[index].agent.index} << 32U | index);
    }
    std::sort(order_.begin(), order_.end());
    // A burst grows only one of the two lists. The larger takes
    // what is raised, unless it is needed for what has just been.
    published_.clear();
    published_.reserve(pending_.capacity() / 4);
    if (pending_.size() > published_.capacity()) {
      put_in_order();
      std::swap(pending_, published_);
      return;
    }
    for (const std::uint64_t key : order_) published_.push_back(std::move(pending_[key & index_mask]));
    pending_.clear();
    if (published_.capacity() <= pending_.capacity() || published_.size() > pending_.capacity()) return;
    for (Item& item : published_) pending_.push_back(std::move(item));
    std::swap(pending_, published_);
    pending_.clear();
  }

  [[nodiscard]] std::span<const Item> published() const { return published_; }

  /// The published items, and then the pending ones.
  [[nodiscard]] std::size_t size() const { return published_.size() + pending_.size(); }
  Item& operator[](std::size_t index) {
    return index < published_.size() ? published_[index] : pending_[index - published_.size()];
  }

  void fields(Archive& archive) {
    archive.field("published", published_);
    archive.field("pending", pending_);
  }

 private:
  static constexpr std::uint64_t index_mask = 0xFFFFFFFFU;

  /// Every agent raises something in the first step, and few steps after it need a quarter of that room.
  void give_up_first_burst() {
    constexpr std::size_t not_worth_it = 256;
    if (published_.capacity() <= not_worth_it) return;
    published_ = Vector<Item>();
    published_.reserve(pending_.capacity());
  }

  /// Rearranges the pending items where they are, one cycle of `order_` at a time.
  void put_in_order() {
    for (std::size_t start = 0; start < order_.size(); ++start) {
      for (std::size_t at = start;;) {
        const auto from = static_cast<std::size_t>(std::exchange(order_[at], at) & index_mask);
        if (from == start || from == at) break;
        std::swap(pending_[at], pending_[from]);
        at = from;
      }
    }
  }

  Vector<Item> pending_;
  Vector<Item> published_;
  Vector<std::uint64_t> order_;
  std::uint8_t rounds_ = 0;  ///< of publishing, up to 2
};

}  // namespace wits::detail
