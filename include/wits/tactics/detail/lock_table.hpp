#pragma once

#include <cstdint>
#include <wits/core/archive.hpp>

namespace wits::detail {

/// All that is between one holder and one place.
struct Lock {
  EntityId holder{};  ///< null in an unused slot
  std::uint32_t place = 0;
  bool is_held = false;
  bool is_leaving = false;  ///< released during a step, but its room is not yet free
  double expires = 0;       ///< game time, if it is held
  double claimed = 0;       ///< the lifetime that a waiting claim asks for; 0 if there is none

  [[nodiscard]] bool takes_room() const { return is_held || is_leaving; }
  [[nodiscard]] bool is_idle() const { return !takes_room() && claimed == 0; }
};

/// Locks, found by holder in constant time. The order of its slots depends on history, so whatever can be
/// observed must first be sorted.
class LockTable {
 public:
  /// `visit` may erase the lock that it is given.
  template <class Visit>
  void for_each(Visit visit) {
    for (Slot& slot : slots_) {
      if (slot.lock.holder) visit(slot.lock);
    }
  }
  template <class Visit>
  void for_each_of(EntityId holder, Visit visit) {
    for (std::uint32_t at = heads_.empty() ? none : head_of(holder); at != none;) {
      Slot& slot = slots_[at];
      at = slot.next;
      if (slot.lock.holder == holder) visit(slot.lock);
    }
  }
  template <class Visit>
  void for_each(Visit visit) const {
    const_cast<LockTable*>(this)->for_each([&](const Lock& lock) { visit(lock); });
  }
  template <class Visit>
  void for_each_of(EntityId holder, Visit visit) const {
    const_cast<LockTable*>(this)->for_each_of(holder, [&](const Lock& lock) { visit(lock); });
  }

  Lock* find(std::uint32_t place, EntityId holder) {
    Lock* found = nullptr;
    for_each_of(holder, [&](Lock& lock) { found = lock.place == place ? &lock : found; });
    return found;
  }
  [[nodiscard]] const Lock* find(std::uint32_t place, EntityId holder) const {
    return const_cast<LockTable*>(this)->find(place, holder);
  }

  /// Finds the lock, or adds an idle one, which may move the others.
  Lock& reach(std::uint32_t place, EntityId holder);
  void erase(Lock& lock);
  /// Keeps the memory.
  void clear();

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Slot {
    Lock lock;
    std::uint32_t next = none;  ///< in its holder's chain, or among the unused
  };

  std::uint32_t& head_of(EntityId holder) { return heads_[holder.index & (heads_.size() - 1)]; }
  void relink();

  Vector<Slot> slots_;
  Vector<std::uint32_t> heads_;  ///< as many as slots, which is a power of two
  std::uint32_t unused_ = none;
};

}  // namespace wits::detail
