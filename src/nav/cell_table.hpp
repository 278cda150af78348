#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// A record for each cell that a search has come to, numbered from 0. It takes memory only for those, and
/// emptying it takes no time. A `Record` has a packed `cell`.
template <class Record>
class CellTable {
 public:
  void clear() {
    constexpr std::size_t usual_size = 4096;
    first_ += static_cast<std::uint32_t>(records_.size());
    records_.clear();
    records_.reserve(usual_size);
    if (slots_.empty() || first_ > UINT32_MAX / 2) spread_over(math::larger(slots_.size(), 2 * usual_size));
  }

  /// The number of the cell's record, which is made if there is none. That moves the others in memory.
  WITS_INLINE std::uint32_t number_of(std::uint32_t cell) {
    Slot& slot = slot_for(cell);
    if (slot.number >= first_) return slot.number - first_;
    const auto number = static_cast<std::uint32_t>(records_.size());
    slot = {cell, first_ + number};
    records_.push_back({.cell = cell});
    if (2 * records_.size() > slots_.size()) spread_over(2 * slots_.size());
    return number;
  }
  Record& operator[](std::uint32_t number) { return records_[number]; }
  const Record& operator[](std::uint32_t number) const { return records_[number]; }

 private:
  struct Slot {
    std::uint32_t cell = 0;
    std::uint32_t number = 0;  ///< counted from `first_`; a lower one is free
  };

  WITS_INLINE Slot& slot_for(std::uint32_t cell) {
    std::size_t at = cell * 0x9E3779B97F4A7C15U >> shift_;
    while (slots_[at].number >= first_ && slots_[at].cell != cell) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void spread_over(std::size_t size) {
    slots_.assign(size, {});
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(size));
    first_ = 1;
    for (std::uint32_t number = 0; number < records_.size(); ++number)
      slot_for(records_[number].cell) = {records_[number].cell, first_ + number};
  }

  Vector<Record> records_;
  Vector<Slot> slots_;
  std::uint32_t first_ = 1;
  unsigned shift_ = 0;
};

}  // namespace wits::detail
