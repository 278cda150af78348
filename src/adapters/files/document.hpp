#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits::detail {

inline constexpr std::string_view blanks = " \t\r\n";

/// What all the files of one level share. Reading carries on with defaults after the first refusal, which is
/// the one reported, so only loops and allocations need to ask whether all is well.
struct ReadingState {
  const FileResolver& resolve;
  Result<void> outcome{};
  std::uint64_t items = 0;  ///< points and properties, which templates and tiles multiply
};

/// One file of another program's format, as a tree whose values know their places. Unknown keys are passed
/// over.
class Document {
 public:
  Document(ReadingState& state, std::string_view file, Result<Value> tree);

  [[nodiscard]] const Value& root() const { return root_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] bool ok() const { return static_cast<bool>(state_->outcome); }

  void refuse(const Value& at, std::string cause, ErrorCode code = ErrorCode::invalid_value) const;
  /// Blames a byte of a string.
  void refuse_within(const Value& text, std::size_t offset, std::string cause) const;
  /// Counts points or properties against the limit, and returns `ok()`.
  bool spend(const Value& at, std::size_t items) const;

  /// Each reads one member of `node`. With no `fallback`, it must be there.
  [[nodiscard]] double number(const Value& node, std::string_view key, std::optional<double> fallback,
                              double low = -1e12, double high = 1e12) const;
  [[nodiscard]] std::int64_t whole(const Value& node, std::string_view key, std::optional<double> fallback,
                                   double low, double high) const;
  [[nodiscard]] Name text(const Value& node, std::string_view key) const;
  [[nodiscard]] bool flag(const Value& node, std::string_view key) const;
  /// An array of objects.
  [[nodiscard]] std::span<const Value> list(const Value& node, std::string_view key) const;
  /// An array of anything.
  [[nodiscard]] std::span<const Value> array(const Value& node, std::string_view key) const;
  /// An array of numbers, as many as `into` holds. Without the member, `into` stays as it is.
  void numbers(const Value& node, std::string_view key, std::span<double> into, double most = 1e12) const;

  /// A path that this file names, joined to its folder.
  [[nodiscard]] std::string path_to(std::string_view path) const;
  /// Asks the resolver for the file that `at` names. `kind` says what it is, in a refusal.
  [[nodiscard]] std::optional<std::string> fetch(const Value& at, std::string_view path,
                                                 std::string_view kind) const;

 private:
  ReadingState* state_;
  std::string file_;
  Value root_;
};

Result<void> check_size(std::string_view bytes, std::string_view file, std::size_t max_bytes);

/// A finite number, as itself or as text, in any locale.
std::optional<double> to_number(std::string_view text);
std::optional<double> to_number(const Value& value);
/// A value for a message.
std::string shown(const Value& value);

}  // namespace wits::detail
