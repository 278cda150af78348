#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/assert.hpp>
#include <wits/core/entity_id.hpp>
#include <wits/core/memory.hpp>

namespace wits {

/// The kind of a refusal. Later versions may add codes, so give a `switch` a default.
enum class ErrorCode : std::uint8_t {
  invalid_value,  ///< NaN, out of range, or at odds with another value
  syntax,
  wrong_type,
  missing_key,
  unknown_key,
  duplicate,
  unknown_name,  ///< a state, kind, entity or the like that does not exist
  unsupported,   ///< a schema, version or feature that this build does not read
  limit_exceeded,
  not_found,
  conflict,
  wrong_state,  ///< the call is not allowed right now
  io,
};

/// Where bad data is. Each part is empty or 0 when it does not apply.
struct SourcePlace {
  std::string path{};  ///< such as `agents[2].mass`, or an argument's name
  std::string file{};
  std::uint32_t line = 0;    ///< from 1
  std::uint32_t column = 0;  ///< from 1, in characters
};

struct Error {
  Error(ErrorCode error_code, SourcePlace error_place, std::string error_cause);
  Error(ErrorCode error_code, std::string_view path, std::string error_cause);

  /// The same error seen from one level up: `mass` within `agents[2]` is `agents[2].mass`.
  [[nodiscard]] Error within(std::string_view outer_path) const;

  ErrorCode code;
  SourcePlace place;
  std::string cause;
  std::string message;  ///< `file:line:column: path: cause`, less the parts that do not apply
  EntityId entity{};    ///< the body for which a step was refused; otherwise null
};

template <class T>
class Result;

/// Success, or why the call was refused. A refused call has changed nothing.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error);

  /// Whether the call succeeded.
  [[nodiscard]] bool has_value() const { return error_ == nullptr; }
  explicit operator bool() const { return has_value(); }

  /// Asserts success, with the error's message.
  void value() const { WITS_ASSERT(!error_, error_->message); }

  /// Asserts a refusal. A temporary gives a copy, so that no reference outlives it.
  [[nodiscard]] const Error& error() const& {
    WITS_ASSERT(error_, "the result holds no error");
    return *error_;
  }
  [[nodiscard]] Error error() const&& { return error(); }

 private:
  Shared<const Error> error_;
};

/// A value, or why there is none. Reading the value of a refusal asserts, with the error's message.
template <class T>
class [[nodiscard]] Result {
 public:
  template <class U = T>
    requires(std::is_convertible_v<U, T> && !std::is_same_v<std::remove_cvref_t<U>, Result> &&
             !std::is_same_v<std::remove_cvref_t<U>, Error>)
  Result(U&& value)  // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : value_(std::in_place, std::forward<U>(value)) {}
  Result(Error error) : outcome_(std::move(error)) {}

  /// Whether the call succeeded.
  [[nodiscard]] bool has_value() const { return value_.has_value(); }
  explicit operator bool() const {
    static_assert(!std::is_same_v<T, bool>,
                  "a Result<bool> is no condition: ask has_value() for success, and value() for the answer");
    return has_value();
  }
  [[nodiscard]] const Error& error() const& { return outcome_.error(); }
  [[nodiscard]] Error error() const&& { return error(); }

  T& value() & { return held(*this); }
  const T& value() const& { return held(*this); }
  T value() && { return std::move(held(*this)); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  template <class Self>
  static auto& held(Self& self) {
    WITS_ASSERT(self.value_.has_value(), self.error().message);
    return *self.value_;
  }

  std::optional<T> value_;
  Result<void> outcome_;
};

}  // namespace wits

/// Returns the error of a refused `Result` from the enclosing function.
#define WITS_TRY(...)                                                                               \
  do {                                                                                              \
    if (const auto& wits_tried = (__VA_ARGS__); !wits_tried.has_value()) return wits_tried.error(); \
  } while (false)
