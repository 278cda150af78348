#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/adapters/tiled.hpp>

namespace wits::detail::tiled {

inline constexpr std::string_view blanks = " \t\r\n";

/// What all the files of one map share. Reading carries on with defaults after the first refusal, which is
/// the one reported, so only loops and allocations need to ask whether all is well.
struct Reading {
  const TiledOptions& options;
  const FileResolver& resolve;
  Result<void> outcome{};
  std::uint64_t tiles = 0;
  std::uint64_t items = 0;  ///< points and properties, which templates and tiles multiply
};

/// One file, in the shape of Tiled's JSON whichever way it was written.
class Source {
 public:
  /// `kind` is "map", "tileset" or "template".
  Source(Reading& reading, std::string_view bytes, std::string_view file, std::string_view kind);

  [[nodiscard]] const Value& root() const { return root_; }
  [[nodiscard]] Reading& reading() const { return reading_; }
  [[nodiscard]] bool ok() const { return static_cast<bool>(reading_.outcome); }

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
  /// Its class, which Tiled has saved under two keys.
  [[nodiscard]] Name class_of(const Value& node) const;
  /// An object of typed values, by name.
  [[nodiscard]] Value properties(const Value& node) const;

  /// The path of the file that a member names, from the folder of this one.
  [[nodiscard]] std::string path_of(const Value& node, std::string_view key) const;
  /// Reads that file. Empty if it is not to be read, or is refused.
  [[nodiscard]] std::optional<Source> open(const Value& node, std::string_view key,
                                           std::string_view kind) const;

 private:
  [[nodiscard]] Value property_value(const Value& entry) const;

  Reading& reading_;
  std::string file_;
  Value root_;
};

/// A finite number, as itself or as text, in any locale.
std::optional<double> to_number(std::string_view text);
std::optional<double> to_number(const Value& value);
/// A value for a message.
std::string shown(const Value& value);

/// XML in the shape of Tiled's JSON. Attributes stay text, and the root's `type` is its element's name.
Result<Value> parse_xml(std::string text, std::string_view file);

/// The chunks of a tile layer, decoded.
Vector<TiledChunk> read_chunks(const Source& source, const Value& layer);

}  // namespace wits::detail::tiled
