#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/goap/fact.hpp>

namespace wits::goap {

enum class Comparison : std::uint8_t { eq, neq, lt, lte, gt, gte, between };

constexpr std::array<std::string_view, 7> enum_names(Comparison /*comparison*/) {
  return {"eq", "neq", "lt", "lte", "gt", "gte", "between"};
}

/// A test of one key. A plain value means "equals"; the functions below make the others.
class Condition {
 public:
  Condition() = default;
  template <class T>
    requires std::is_convertible_v<T, Fact>
  Condition(T equal_to) : value_(std::move(equal_to)) {}
  /// `upper` is for `between`, which takes its two ends in either order.
  Condition(Comparison comparison, Fact value, Fact upper = {});

  [[nodiscard]] Comparison comparison() const { return comparison_; }
  /// For `between`, the lower end.
  [[nodiscard]] const Fact& value() const { return value_; }
  [[nodiscard]] const Fact& upper() const { return upper_; }

  /// Null stands for a missing key, which fails every comparison but `neq`.
  [[nodiscard]] bool holds(const Fact* fact) const;

  [[nodiscard]] bool is_identical(const Condition& other) const {
    return comparison_ == other.comparison_ && value_.is_identical(other.value_) &&
           (comparison_ != Comparison::between || upper_.is_identical(other.upper_));
  }

  /// Such as `gold >= 100`.
  [[nodiscard]] std::string describe(std::string_view key) const;
  /// "Equals" is a bare value in JSON, and any other is an object with an `op`.
  void transfer(Archive& archive);
  /// Always as an object.
  void transfer_in_full(Archive& archive);

 private:
  Fact value_;
  Fact upper_;
  Comparison comparison_ = Comparison::eq;
};

inline Condition other_than(Fact value) { return {Comparison::neq, std::move(value)}; }
Condition less_than(const Numeric auto& bound) { return {Comparison::lt, bound}; }
Condition at_most(const Numeric auto& bound) { return {Comparison::lte, bound}; }
Condition more_than(const Numeric auto& bound) { return {Comparison::gt, bound}; }
Condition at_least(const Numeric auto& bound) { return {Comparison::gte, bound}; }
/// Both ends are included, and are both integers or both decimals.
template <Numeric A, Numeric B>
  requires(std::is_same_v<A, Fact> || std::is_same_v<B, Fact> ||
           std::is_integral_v<A> == std::is_integral_v<B>)
Condition between(const A& one_end, const B& other_end) {
  return {Comparison::between, one_end, other_end};
}

enum class Operation : std::uint8_t { set, add, subtract };

constexpr std::array<std::string_view, 3> enum_names(Operation /*operation*/) {
  return {"set", "add", "subtract"};
}

/// A change to one key.
struct Effect {
  Operation operation = Operation::set;
  Fact value{};

  /// The key's next value. Arithmetic saturates, and counts a missing key (null) as 0.
  [[nodiscard]] Fact applied_to(const Fact* fact) const;
  /// False only if this effect can never turn the condition from false to true.
  [[nodiscard]] bool may_satisfy(const Condition& condition) const;

  void transfer(Archive& archive);
};

}  // namespace wits::goap
