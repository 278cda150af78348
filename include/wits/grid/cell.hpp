#pragma once

#include <cstddef>
#include <cstdint>
#include <wits/core/archive.hpp>

namespace wits {

/// A column and a row, from 0. It may lie outside a grid. In JSON it is `[x, y]`.
struct GridCell {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend bool operator==(GridCell, GridCell) = default;

  void transfer(Archive& archive) {
    archive.as_tuple(2, [&](std::size_t axis) { archive.value(axis == 0 ? x : y); });
  }
};

}  // namespace wits
