#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/goap/condition.hpp>

/// The rule that each key has one type, and the words of its errors.
namespace wits::goap::detail {

/// A key or id in running text: as it is if it is plain, and quoted if not.
std::string shown(std::string_view name);
/// `true`, `2.5` or `"camp"`.
std::string fact_text(const Fact& fact);
/// Such as `the integer 5`.
std::string typed_text(const Fact& fact);
/// The path of a member, as the JSON reader writes it.
std::string member_path(std::string_view object, std::string_view key);

inline bool can_share_key(const Fact& a, const Fact& b) {
  return a.type() == b.type() || (a.is_number() && b.is_number() && (a.is_untyped() || b.is_untyped()));
}

/// Where a key is given a value.
struct Mention {
  std::string_view part{};  ///< "state", "goal", "preconditions" or "effects"
  Name action{};
  std::size_t action_index = 0;  ///< in the order that the actions were given
  Fact fact{};

  [[nodiscard]] std::string path(std::string_view key) const;
};

class KeyType {
 public:
  /// Refuses a mention that does not fit those before it, and names both.
  Result<void> add(const Name& key, const Mention& mention);
  Result<void> add(const Name& key, Mention where, const Condition& condition);

  /// Whether a fact fits with no change to how the key is held.
  [[nodiscard]] bool admits(const Fact& fact) const {
    if (fact.type() == witness_.fact.type() && !decimal_) return true;
    return admits_number(fact);
  }
  /// Whether the key's numbers are held in thousandths.
  [[nodiscard]] bool is_decimal() const { return decimal_.has_value(); }
  /// The number of this key that has the given code.
  [[nodiscard]] Fact number(std::int64_t code) const;

 private:
  [[nodiscard]] bool admits_number(const Fact& fact) const;

  Mention witness_;                  ///< the first typed mention, or failing that the first
  std::optional<Mention> decimal_;   ///< the first decimal
  std::optional<Mention> too_wide_;  ///< the first integer that a decimal cannot hold
};

}  // namespace wits::goap::detail
