#pragma once

#include <cstdint>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// Where one part of a state lies in a checkpoint: a system, a body, or a row of a table. A recorder compares
/// two checkpoints part by part, and packs only the parts that differ.
struct PartMark {
  const void* owner = nullptr;  ///< the system or the table
  std::uint32_t index = 0;      ///< the entity's slot
  std::uint32_t begin = 0;      ///< bytes
  std::uint32_t end = 0;
  std::uint32_t next = 0;  ///< the first mark after this one that is not inside it
};

/// In the order in which the parts begin.
using PartMarks = Vector<PartMark>;

}  // namespace wits::detail
