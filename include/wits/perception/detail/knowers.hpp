#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <wits/core/entity_id.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail {

/// For each target, the observers who may know of it. It may list too many, and never too few.
class Knowers {
 public:
  void clear() {
    heads_.clear();
    links_.clear();
  }

  void add(EntityId target, EntityId observer) {
    if (!target) return;
    if (heads_.size() <= target.index) heads_.resize(target.index + 1, 0);
    links_.push_back({observer, heads_[target.index]});
    heads_[target.index] = static_cast<std::uint32_t>(links_.size());
  }

  /// In id order, and valid until the next call.
  std::span<const EntityId> of(EntityId target) {
    found_.clear();
    for (std::uint32_t link = target.index < heads_.size() ? heads_[target.index] : 0; link != 0;
         link = links_[link - 1].next)
      found_.push_back(links_[link - 1].observer);
    std::ranges::sort(found_);
    return {found_.begin(), std::unique(found_.begin(), found_.end())};
  }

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
