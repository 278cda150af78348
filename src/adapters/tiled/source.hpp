#pragma once

#include <adapters/files/document.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/adapters/tiled.hpp>

namespace wits::detail::tiled {

struct Reading : ReadingState {
  const TiledOptions& options;
  std::uint64_t tiles = 0;
};

/// One file, in the shape of Tiled's JSON whichever way it was written.
class Source : public Document {
 public:
  /// `kind` is "map", "tileset" or "template".
  Source(Reading& reading, std::string_view bytes, std::string_view file, std::string_view kind);

  [[nodiscard]] Reading& reading() const { return reading_; }

  /// Its class, which Tiled has saved under two keys.
  [[nodiscard]] Name class_of(const Value& node) const;
  /// An object of typed values, by name.
  [[nodiscard]] Value properties(const Value& node) const;

  /// Reads the file that a member names. Empty if it is not to be read, or is refused.
  [[nodiscard]] std::optional<Source> open(const Value& node, std::string_view key,
                                           std::string_view kind) const;

 private:
  [[nodiscard]] Value property_value(const Value& entry) const;
  [[nodiscard]] Value items_of(std::span<const Value> entries) const;
  [[nodiscard]] Value members_of(const Value& instance) const;

  Reading& reading_;
};

/// XML in the shape of Tiled's JSON. Attributes stay text, and the root's `type` is its element's name.
Result<Value> parse_xml(std::string text, std::string_view file);

/// The chunks of a tile layer, decoded.
Vector<TiledChunk> read_chunks(const Source& source, const Value& layer);

}  // namespace wits::detail::tiled
