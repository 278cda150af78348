#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/function.hpp>
#include <wits/core/value.hpp>

namespace wits::detail {

/// A value in an authored file, and the way to it, for a check that runs after the file has been read. Each
/// refers to the one that it came from.
class Trail {
 public:
  /// `root` may be null, and `path` is where it stands in its file.
  explicit Trail(const Value* root, std::string_view file = {}, std::string_view path = {})
      : node_(root), file_(file), key_(path) {}

  [[nodiscard]] Trail key(std::string_view name) const;
  [[nodiscard]] Trail element(std::size_t index) const;
  /// Visits what a pattern such as "kinds/*/noises/@" leads to. Between its slashes are keys, `*` for every
  /// element or member, and last of all `@` for the name of every member.
  void each(std::string_view pattern, FunctionRef<void(const Trail&)> visit) const;

  /// A null value if the file does not have it.
  [[nodiscard]] const Value& value() const;
  /// Empty unless it is a string.
  [[nodiscard]] Name text() const { return value().is_string() ? value().as_string() : Name{}; }
  /// Its line and column are those of the nearest value that the file has.
  [[nodiscard]] SourcePlace place() const;

 private:
  [[nodiscard]] Trail child(const Value* node, std::string_view key, std::size_t index = SIZE_MAX) const;

  const Value* node_;
  std::string_view file_;
  std::string_view key_;
  std::size_t index_ = SIZE_MAX;
  const Trail* parent_ = nullptr;
};

}  // namespace wits::detail
