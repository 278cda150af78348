#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/archive.hpp>

namespace wits::goap {

enum class FactType : std::uint8_t { boolean, integer, decimal, string };

constexpr std::array<std::string_view, 4> enum_names(FactType /*type*/) {
  return {"boolean", "integer", "decimal", "string"};
}

namespace detail {
using namespace wits::detail;

template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { enum_names(value); };

/// Decimals and costs are whole numbers of these parts.
inline constexpr std::int64_t thousand = 1000;
inline constexpr double largest_decimal = 9.2e15;

/// Rounds a number within ±`largest_decimal`.
std::int64_t to_thousandths(double number);

class KeyType;
}  // namespace detail

/// The value of one key: a boolean, a 64-bit integer, a decimal with three places, or a string. An enum
/// is held as its name if it has `enum_names`, and as an integer if not.
class Fact {
 public:
  Fact() = default;

  /// A floating-point number is rounded to 0.001. It must be finite and within ±9.2e15; for numbers that
  /// you do not control, use `from_number`.
  template <class Scalar>
    requires(std::is_arithmetic_v<Scalar> || std::is_enum_v<Scalar>)
  Fact(Scalar scalar) {
    if constexpr (std::is_same_v<Scalar, bool>) {
      code_ = scalar ? 1 : 0;
    } else if constexpr (std::is_floating_point_v<Scalar>) {
      *this = from_number(static_cast<double>(scalar)).value();
    } else if constexpr (detail::NamedEnum<Scalar>) {
      const auto names = enum_names(scalar);
      WITS_ASSERT(static_cast<std::size_t>(scalar) < names.size(), "the enum's value has no name");
      *this = Name(names[static_cast<std::size_t>(scalar)]);
    } else if constexpr (std::is_enum_v<Scalar>) {
      *this = +static_cast<std::underlying_type_t<Scalar>>(scalar);
    } else {
      WITS_ASSERT(std::in_range<std::int64_t>(+scalar), "an integer fact must fit 64 signed bits");
      type_ = FactType::integer;
      code_ = static_cast<std::int64_t>(+scalar);
    }
  }
  Fact(Name text) : text_(std::move(text)), type_(FactType::string) {}
  Fact(const char* text) : Fact(Name(text)) {}
  Fact(std::string_view text) : Fact(Name(text)) {}
  Fact(const std::string& text) : Fact(Name(text)) {}

  /// A decimal; refuses NaN, infinity and anything beyond ±9.2e15.
  static Result<Fact> from_number(double number);
  /// From a JSON boolean, number or string. Such a number is untyped.
  static Result<Fact> from_value(const Value& value);

  [[nodiscard]] FactType type() const { return type_; }
  [[nodiscard]] bool is_number() const { return type_ == FactType::integer || type_ == FactType::decimal; }
  /// A number from JSON, which may share a key with integers and with decimals.
  [[nodiscard]] bool is_untyped() const { return untyped_; }
  /// 0 or 1 for a boolean, an integer itself, a decimal's thousandths, and 0 for a string.
  [[nodiscard]] std::int64_t code() const { return code_; }
  /// Empty unless this is a string.
  [[nodiscard]] const Name& text() const { return text_; }

  /// Empty if the fact is of another type, or does not fit T. Any number can be read as a `double`.
  template <class T>
  [[nodiscard]] std::optional<T> as() const {
    if constexpr (std::is_same_v<T, bool>) {
      if (type_ == FactType::boolean) return code_ != 0;
    } else if constexpr (std::is_floating_point_v<T>) {
      if (is_number()) return static_cast<T>(to_value().as_number());
    } else if constexpr (std::is_integral_v<T>) {
      if (const auto number = whole(); number && std::in_range<T>(*number)) return static_cast<T>(*number);
    } else if constexpr (detail::NamedEnum<T>) {
      const auto names = enum_names(T{});
      for (std::size_t index = 0; index < names.size() && type_ == FactType::string; ++index) {
        if (text_ == names[index]) return static_cast<T>(index);
      }
    } else if constexpr (std::is_enum_v<T>) {
      if (const auto number = as<std::underlying_type_t<T>>()) return static_cast<T>(*number);
    } else {
      if (type_ == FactType::string) return T(text_.view());
    }
    return std::nullopt;
  }

  /// Saturating arithmetic on numbers. The result is a decimal if either side is.
  [[nodiscard]] Fact plus(const Fact& amount) const { return moved(amount, false); }
  [[nodiscard]] Fact minus(const Fact& amount) const { return moved(amount, true); }

  /// Numbers compare by value. Facts of other different types are unordered and unequal.
  friend std::partial_ordering operator<=>(const Fact& a, const Fact& b);
  friend bool operator==(const Fact& a, const Fact& b) { return std::is_eq(a <=> b); }
  /// Equal, and of exactly the same type.
  [[nodiscard]] bool is_identical(const Fact& other) const {
    return code_ == other.code_ && type_ == other.type_ && untyped_ == other.untyped_ && text_ == other.text_;
  }

  [[nodiscard]] Value to_value() const;
  /// A plain JSON value. A number that would not read back identical is saved as `[type, code, untyped]`.
  void transfer(Archive& archive);

 private:
  friend class detail::KeyType;

  [[nodiscard]] std::optional<std::int64_t> whole() const;
  [[nodiscard]] Fact moved(const Fact& amount, bool down) const;

  Name text_;
  std::int64_t code_ = 0;
  FactType type_ = FactType::boolean;
  bool untyped_ = false;
};

/// What ordered comparisons, `adds` and `subtracts` take. A `Fact` is checked when it is compiled.
template <class T>
concept Numeric = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, Fact>;

}  // namespace wits::goap
