#pragma once

#include <compare>
#include <cstdint>

namespace wits {

/// A handle that reads as gone once its entity is removed, even after the slot is reused. All zero is
/// null. "Id order", which settles every tie, is the order of `index`.
struct EntityId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend auto operator<=>(EntityId, EntityId) = default;
};

}  // namespace wits
