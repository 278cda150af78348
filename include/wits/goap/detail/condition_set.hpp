#pragma once

#include <span>
#include <wits/goap/condition.hpp>

namespace wits::goap::detail {

/// Conditions that must all hold, any number to a key. Their order is fixed, so that the order of writing
/// never shows.
class ConditionSet {
 public:
  /// Does nothing if it has that very condition.
  void add(Name key, Condition condition);

  [[nodiscard]] std::span<const Named<Condition>> entries() const { return entries_; }

  /// An object by key, in which a key with several conditions has a list of them. Refuses a key whose
  /// conditions no value could meet.
  void transfer(Archive& archive);

 private:
  Vector<Named<Condition>> entries_;
};

}  // namespace wits::goap::detail
