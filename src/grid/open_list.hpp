#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// An exact priority queue for keys that never fall below the last one popped. Keys wait unsorted in a
/// ring of buckets; only the bucket being emptied is ordered, and keys equal to the least skip even that.
class OpenList {
 public:
  /// A bucket holds the keys that agree above their lowest `shift` bits.
  void reset(std::uint64_t first_key, unsigned shift) {
    constexpr std::size_t usual_size = 4096;
    links_.reserve(usual_size);
    least_.reserve(usual_size);
    heap_.reserve(usual_size);
    links_.clear();
    least_.clear();
    heap_.clear();
    for (; used_words_ != 0; used_words_ &= used_words_ - 1) {
      const unsigned word = lowest_bit(used_words_);
      for (; used_[word] != 0; used_[word] &= used_[word] - 1)
        heads_[word * 64 + lowest_bit(used_[word])] = 0;
    }
    links_.emplace_back();
    spare_ = 0;
    idle_visits_ = 0;
    shift_ = shift;
    key_ = first_key;
    bucket_ = first_key >> shift;
  }

  WITS_INLINE void push(std::uint64_t key, std::uint32_t item) {
    if (key == key_) return least_.push_back(item);
    if (key >> shift_ == bucket_) return push_heap({key, item});
    std::uint32_t link = spare_;
    if (link == 0) {
      link = static_cast<std::uint32_t>(links_.size());
      links_.emplace_back();
    }
    spare_ = links_[link].next;
    links_[link].key = key;
    links_[link].item = item;
    file(link, (key >> shift_) % ring_size);
  }

  [[nodiscard]] bool empty() const { return least_.empty() && heap_.empty() && used_words_ == 0; }
  /// Of the item popped last.
  [[nodiscard]] std::uint64_t key() const { return key_; }

  /// The list must not be empty.
  WITS_INLINE std::uint32_t pop() {
    while (least_.empty()) {
      if (!heap_.empty()) return pop_heap();
      open_next_bucket();
    }
    const std::uint32_t item = least_.back();
    least_.pop_back();
    return item;
  }

 private:
  static constexpr std::size_t ring_size = 4096;

  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t item = 0;
    std::uint32_t next = 0;  ///< in `links_`, where 0 ends a chain
  };

  static unsigned lowest_bit(std::uint64_t bits) { return static_cast<unsigned>(std::countr_zero(bits)); }

  void file(std::uint32_t link, std::size_t slot) {
    links_[link].next = heads_[slot];
    heads_[slot] = link;
    used_[slot / 64] |= std::uint64_t{1} << (slot % 64);
    used_words_ |= std::uint64_t{1} << (slot / 64);
  }

  [[nodiscard]] std::size_t first_used_from(std::size_t slot) const {
    if (const std::uint64_t rest = used_[slot / 64] >> (slot % 64); rest != 0) return slot + lowest_bit(rest);
    const std::uint64_t later = used_words_ & (~std::uint64_t{1} << (slot / 64));
    const std::size_t word = lowest_bit(later != 0 ? later : used_words_);
    return word * 64 + lowest_bit(used_[word]);
  }

  void open_next_bucket() {
    const std::size_t from = (bucket_ + 1) % ring_size;
    const std::size_t slot = first_used_from(from) % ring_size;
    bucket_ += 1 + (slot - from) % ring_size;
    std::uint32_t link = heads_[slot];
    heads_[slot] = 0;
    used_[slot / 64] &= ~(std::uint64_t{1} << (slot % 64));
    used_words_ &= ~(std::uint64_t{used_[slot / 64] == 0} << (slot / 64));

    std::uint64_t least = UINT64_MAX;
    for (std::uint32_t at = link; at != 0; at = links_[at].next) least = math::smaller(least, links_[at].key);
    if (least >> shift_ == bucket_) key_ = least;
    while (link != 0) {
      const Entry entry = links_[link];
      if (entry.key >> shift_ != bucket_) {
        file(link, slot);  // It belongs to a later lap of the ring.
      } else {
        entry.key == least ? least_.push_back(entry.item) : push_heap(entry);
        links_[link].next = spare_;
        spare_ = link;
      }
      link = entry.next;
    }
    if (least_.empty() && ++idle_visits_ == ring_size) skip_idle_laps();
  }

  /// Very dear cells can leave every key many laps ahead.
  void skip_idle_laps() {
    idle_visits_ = 0;
    std::uint64_t least = UINT64_MAX;
    for (const std::uint32_t head : heads_) {
      for (std::uint32_t at = head; at != 0; at = links_[at].next)
        least = math::smaller(least, links_[at].key);
    }
    bucket_ = (least >> shift_) - 1;
  }

  // Our own heap, because the standard one orders ties differently in each library.
  void push_heap(const Entry& entry) {
    std::size_t at = heap_.size();
    heap_.emplace_back();
    for (; at > 0 && entry.key <= heap_[(at - 1) / 2].key; at = (at - 1) / 2) heap_[at] = heap_[(at - 1) / 2];
    heap_[at] = entry;
  }

  std::uint32_t pop_heap() {
    const Entry top = heap_.front();
    const Entry last = heap_.back();
    const std::size_t size = heap_.size() - 1;
    std::size_t at = 0;
    for (std::size_t child = 1; child < size; child = 2 * at + 1) {
      child += heap_[child + 1].key < heap_[child].key ? 1U : 0U;
      if (last.key <= heap_[child].key) break;
      heap_[at] = heap_[child];
      at = child;
    }
    heap_[at] = last;
    heap_.pop_back();
    key_ = top.key;
    return top.item;
  }

  std::uint64_t key_ = 0;
  std::uint64_t bucket_ = 0;
  unsigned shift_ = 0;
  std::uint32_t spare_ = 0;
  std::size_t idle_visits_ = 0;
  Vector<std::uint32_t> least_;  ///< the items whose key is `key_`, newest last
  Vector<Entry> heap_;           ///< the rest of the current bucket
  Vector<Entry> links_;
  std::uint64_t used_words_ = 0;
  std::array<std::uint64_t, ring_size / 64> used_{};
  std::array<std::uint32_t, ring_size> heads_{};
};

}  // namespace wits::detail
