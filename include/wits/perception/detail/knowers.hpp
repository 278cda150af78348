#pragma once

#include <cstdint>
#include <span>
#include <wits/core/entity_id.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// For each target, the observers who may know of it. It may list too many, and never too few.
class Knowers {
 public:
  void clear();
  void add(EntityId target, EntityId observer);
  /// In id order, and valid until the next call.
  std::span<const EntityId> of(EntityId target);

 private:
  struct Link {
    EntityId observer;
    std::uint32_t next;
  };

  Vector<std::uint32_t> heads_;  ///< by the target's slot: a link's number from 1, or 0 for none
  Vector<Link> links_;
  Vector<EntityId> found_;
};

}  // namespace wits::detail
