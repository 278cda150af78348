#pragma once

#include <compare>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/archive.hpp>

namespace wits {

/// Who is remembered, or who made a noise: an entity, a name of the game's own, or nobody.
///
/// In JSON an entity is the string `#index.generation`, and a name of exactly that form is that entity.
class TargetId {
 public:
  TargetId() = default;
  TargetId(EntityId entity) : entity_(entity ? entity : EntityId{}) {}
  template <class Text>
    requires std::is_convertible_v<const Text&, Name>
  TargetId(const Text& name) : name_(name) {
    if (name_.view().starts_with('#')) read_entity();
  }

  explicit operator bool() const { return static_cast<bool>(entity_) || !name_.empty(); }
  /// Null for a name.
  [[nodiscard]] EntityId entity() const { return entity_; }
  /// Empty for an entity.
  [[nodiscard]] const Name& name() const { return name_; }
  /// Either of them as text; empty for nobody.
  [[nodiscard]] Name text() const;

  friend bool operator==(const TargetId&, const TargetId&) = default;
  /// Nobody, then names by UTF-16 code units, then entities in id order.
  friend bool operator<(const TargetId& a, const TargetId& b) {
    return a.entity_ || b.entity_ ? a.entity_ < b.entity_ : detail::utf16_less(a.name_, b.name_);
  }

  void transfer(Archive& archive);

 private:
  void read_entity();

  Name name_;
  EntityId entity_;
};

}  // namespace wits
