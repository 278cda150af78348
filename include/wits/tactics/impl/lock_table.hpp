#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/tactics/detail/lock_table.hpp>

namespace wits::detail {

WITS_IMPL Lock& LockTable::reach(std::uint32_t place, EntityId holder) {
  if (Lock* found = find(place, holder)) return *found;
  if (unused_ == none) {
    slots_.resize(math::larger<std::size_t>(16, slots_.size() * 2));
    relink();
  }
  const std::uint32_t at = unused_;
  unused_ = slots_[at].next;
  slots_[at] = {{.holder = holder, .place = place}, std::exchange(head_of(holder), at)};
  return slots_[at].lock;
}

WITS_IMPL void LockTable::erase(Lock& lock) {
  std::uint32_t* link = &head_of(lock.holder);
  while (&slots_[*link].lock != &lock) link = &slots_[*link].next;
  const std::uint32_t at = *link;
  *link = slots_[at].next;
  slots_[at] = {{}, std::exchange(unused_, at)};
}

WITS_IMPL void LockTable::clear() {
  for (Slot& slot : slots_) slot.lock = {};
  relink();
}

WITS_IMPL void LockTable::relink() {
  heads_.assign(slots_.size(), none);
  unused_ = none;
  for (auto at = static_cast<std::uint32_t>(slots_.size()); at-- > 0;) {
    Slot& slot = slots_[at];
    slot.next = std::exchange(slot.lock.holder ? head_of(slot.lock.holder) : unused_, at);
  }
}

}  // namespace wits::detail
