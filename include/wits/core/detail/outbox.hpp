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
    order_.clear();
    for (std::size_t index = 0; index < pending_.size(); ++index) {
      order_.push_back(std::uint64_t{pending_[index].agent.index} << 32U | index);
    }
    std::sort(order_.begin(), order_.end());
    published_.clear();
    for (const std::uint64_t key : order_) published_.push_back(std::move(pending_[key & 0xFFFFFFFFU]));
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
  Vector<Item> pending_;
  Vector<Item> published_;
  Vector<std::uint64_t> order_;
};

}  // namespace wits::detail
