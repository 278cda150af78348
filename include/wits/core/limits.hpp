#pragma once

#include <cstddef>
#include <string_view>
#include <wits/core/math.hpp>

namespace wits {

/// What one field may hold. Number limits apply to each number inside a vector, list or optional.
/// NaN is never allowed.
struct Limits {
  double low = -math::infinity;
  double high = math::infinity;
  bool low_excluded = false;
  bool may_be_infinite = false;
  bool may_be_empty = true;  ///< for names, and for entity ids that are null
  /// Saves need every key and authored files need none, unless one of these two says otherwise.
  bool always_needed = false;
  bool never_needed = false;
  std::size_t max_count = std::size_t{1} << 24U;  ///< elements of a list or dictionary
  /// These two are for catalogues and editors, and must be literals.
  std::string_view unit{};
  std::string_view help{};

  static constexpr Limits between(double from, double to) { return {.low = from, .high = to}; }
  static constexpr Limits at_least(double from) { return {.low = from}; }
  static constexpr Limits above(double from) { return {.low = from, .low_excluded = true}; }
  static constexpr Limits above(double from, double to) {
    return {.low = from, .high = to, .low_excluded = true};
  }

 private:
  // Clang can evaluate a member template in a constant only if it is defined before its callers.
  template <class T>
  [[nodiscard]] constexpr Limits with(T Limits::* member, T value) const {
    Limits changed = *this;
    changed.*member = value;
    return changed;
  }

 public:
  [[nodiscard]] constexpr Limits or_infinite() const { return with(&Limits::may_be_infinite, true); }
  [[nodiscard]] constexpr Limits not_empty() const { return with(&Limits::may_be_empty, false); }
  /// An authored file must give this key.
  [[nodiscard]] constexpr Limits required() const { return with(&Limits::always_needed, true); }
  /// A save may leave this key out, and the field then keeps its value.
  [[nodiscard]] constexpr Limits optional() const { return with(&Limits::never_needed, true); }
  [[nodiscard]] constexpr Limits at_most_count(std::size_t count) const {
    return with(&Limits::max_count, count);
  }
  /// The unit, in the plural: `in("radians")`.
  [[nodiscard]] constexpr Limits in(std::string_view units) const { return with(&Limits::unit, units); }
  /// What the field means, in a sentence.
  [[nodiscard]] constexpr Limits about(std::string_view text) const { return with(&Limits::help, text); }
};

/// The limits that most fields need. Their upper ends keep products and squares finite in a float.
namespace limits {
inline constexpr Limits any{};
inline constexpr Limits name = any.not_empty();
inline constexpr Limits fraction = Limits::between(0, 1);
inline constexpr Limits coordinate = Limits::between(-1e9, 1e9).in("metres");
inline constexpr Limits distance = Limits::between(0, 1e9).in("metres");
inline constexpr Limits speed = Limits::between(0, 1e6).in("metres a second");
inline constexpr Limits duration = Limits::at_least(0).in("seconds");
}  // namespace limits

}  // namespace wits
