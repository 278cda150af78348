#pragma once

#include <cstdint>

namespace wits::detail {

/// The best known way to a node: its price, the direction it arrives in, and whether it is settled.
class GridLabel {
 public:
  GridLabel() = default;
  GridLabel(std::uint64_t price, unsigned arrival) : bits_(price << 4U | arrival) {}

  [[nodiscard]] std::uint64_t price() const { return bits_ >> 4U; }
  [[nodiscard]] unsigned arrival() const { return static_cast<unsigned>(bits_ & 7U); }
  [[nodiscard]] bool is_closed() const { return (bits_ & 8U) != 0; }
  void close() { bits_ |= 8U; }

 private:
  std::uint64_t bits_ = UINT64_MAX;
};

}  // namespace wits::detail
