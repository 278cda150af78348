#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <wits/core/math.hpp>
#include <wits/perception/detail/knowers.hpp>

namespace wits::detail {

WITS_IMPL void Knowers::clear() {
  heads_.clear();
  links_.clear();
}

WITS_IMPL void Knowers::add(EntityId target, EntityId observer) {
  if (!target) return;
  if (heads_.size() <= target.index) heads_.resize(target.index + 1, 0);
  links_.push_back({observer, heads_[target.index]});
  heads_[target.index] = static_cast<std::uint32_t>(links_.size());
}

WITS_IMPL std::span<const EntityId> Knowers::of(EntityId target) {
  found_.clear();
  for (std::uint32_t link = target.index < heads_.size() ? heads_[target.index] : 0; link != 0;
       link = links_[link - 1].next)
    found_.push_back(links_[link - 1].observer);
  std::ranges::sort(found_);
  return {found_.begin(), std::unique(found_.begin(), found_.end())};
}

}  // namespace wits::detail
