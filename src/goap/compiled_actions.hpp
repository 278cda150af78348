#pragma once

#include <cstdint>
#include <string_view>
#include <wits/goap/domain.hpp>

#include "key_type.hpp"

namespace wits::goap::detail {

using Index = std::uint32_t;
inline constexpr Index none = UINT32_MAX;

template <class Items>
Index count_of(const Items& items) {
  return static_cast<Index>(items.size());
}

/// What a `Domain` holds: the actions, with their keys and conditions numbered and cross-referenced.
struct CompiledActions {
  struct Writer {
    Index action = 0;
    const Effect* effect = nullptr;
  };
  struct Key {
    Name name;
    KeyType type{};
    Vector<Writer> writers{};
    Vector<Index> needs{};
    bool has_arithmetic = false;
  };
  /// One distinct condition on one key.
  struct Need {
    Index key = 0;
    const Condition* condition = nullptr;
    Vector<Index> achievers{};  ///< the actions that may turn it true
  };

  Vector<Action> actions;  ///< in id order
  Vector<Key> keys;        ///< in name order
  Vector<Need> needs;
  Vector<Vector<Index>> needs_of_action;
  std::uint64_t hash = 0;

  [[nodiscard]] Index key_named(std::string_view name) const;
  [[nodiscard]] Index action_named(std::string_view id) const;
  [[nodiscard]] Vector<Index> achievers_of(Index key, const Condition& condition) const;

  static const CompiledActions& of(const Domain& domain) { return *domain.compiled_; }
};

}  // namespace wits::goap::detail
