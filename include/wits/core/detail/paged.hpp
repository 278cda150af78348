#pragma once

#include <array>
#include <cstddef>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// A sparse array whose elements never move. Pages are made on first use and kept.
template <class T>
class Paged {
 public:
  static constexpr std::size_t page_size = 64;

  /// Makes the element's page if need be.
  T& reach(std::size_t index) {
    const std::size_t page = index / page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = make_owned<Page>();
    return (*this)[index];
  }

  /// Null if the element's page was never made.
  [[nodiscard]] T* find(std::size_t index) const {
    const std::size_t page = index / page_size;
    return page < pages_.size() && pages_[page] ? &(*this)[index] : nullptr;
  }

  T& operator[](std::size_t index) const { return (*pages_[index / page_size])[index % page_size]; }

  /// One past the last index that may have a page.
  [[nodiscard]] std::size_t extent() const { return pages_.size() * page_size; }

 private:
  using Page = std::array<T, page_size>;
  Vector<Owned<Page>> pages_;
};

}  // namespace wits::detail
