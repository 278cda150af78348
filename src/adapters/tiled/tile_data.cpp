// The encodings of a tile layer. Memory grows with the tiles that really arrive, and never past the number
// that the layer declares, which is checked against the limits first.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "source.hpp"

namespace wits::detail::tiled {
namespace {

using Bytes = Vector<unsigned char>;
using Tiles = Vector<std::uint32_t>;

constexpr double max_coordinate = 1e9;
constexpr std::string_view tile_range = "a tile must be a whole number from 0 to 4294967295, not ";

/// Some exporters write a flipped tile as a negative 32-bit number.
std::optional<std::uint32_t> to_tile(std::optional<double> number) {
  if (!number || *number != std::floor(*number) || *number < INT32_MIN || *number > UINT32_MAX)
    return std::nullopt;
  // A small negative number is an exporter's mark for "empty" or a mistake, and no flipped tile.
  if (*number < 0 && *number > -0x10000) return std::nullopt;
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(*number));
}

Tiles read_array(const Source& source, const Value& data) {
  Tiles tiles;
  tiles.reserve(data.elements().size());
  for (const Value& element : data.elements()) {
    const std::optional<std::uint32_t> tile = to_tile(to_number(element));
    if (!tile) {
      source.refuse(element, concat(tile_range, shown(element)));
      break;
    }
    tiles.push_back(*tile);
  }
  return tiles;
}

Tiles read_csv(const Source& source, const Value& data) {
  const std::string_view text = data.as_string();
  const auto is_blank = [&](std::size_t at) { return static_cast<unsigned char>(text[at]) <= ' '; };
  Tiles tiles;
  for (std::size_t at = 0;;) {
    while (at < text.size() && is_blank(at)) ++at;
    if (at == text.size()) return tiles;
    const std::size_t start = at;
    while (at < text.size() && text[at] != ',' && !is_blank(at)) ++at;
    const std::string_view word = text.substr(start, at - start);
    std::optional<std::uint32_t> tile = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), *tile);
    if (failure != std::errc{} || end != word.data() + word.size()) tile = to_tile(to_number(word));
    if (!tile) {
      source.refuse_within(data, start, concat(tile_range, quote(word)));
      return tiles;
    }
    tiles.push_back(*tile);
    while (at < text.size() && is_blank(at)) ++at;
    if (at < text.size() && text[at] == ',') ++at;
  }
}

Bytes read_base64(const Source& source, const Value& data) {
  static constexpr std::array<std::uint8_t, 256> digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> table{};
    for (std::uint8_t& digit : table) digit = 64;
    for (std::uint8_t digit = 0; digit < 64; ++digit)
      table[static_cast<unsigned char>(alphabet[digit])] = digit;
    return table;
  }();
  std::string_view text = data.as_string();
  text = text.substr(0, text.find_last_not_of(" \t\r\n=") + 1);
  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  unsigned held = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::uint32_t digit = digits[static_cast<unsigned char>(text[at])];
    if (digit == 64) {
      if (blanks.find(text[at]) != std::string_view::npos) continue;
      source.refuse_within(data, at, concat(quote(text.substr(at, 1)), " does not belong in base64"));
      break;
    }
    bits = bits << 6U | digit;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<unsigned char>(bits >> held));
  }
  return bytes;
}

struct Progress {
  std::size_t written = 0;
  bool done = false;
  const char* fault = nullptr;
};

/// Calls `step(output)` until it is done, or has given more than `size` bytes.
template <class Step>
Result<Bytes> expand(std::size_t size, Step step) {
  constexpr std::size_t first_room = 1U << 16U;
  constexpr std::size_t most_at_once = 1U << 30U;
  Bytes bytes;
  std::size_t used = 0;
  for (bool done = false; !done && used <= size;) {
    if (used == bytes.size()) {
      const std::size_t room = math::smaller(size + 1, math::larger(first_room, used * 4));
      bytes.reserve(room);
      bytes.resize(room);
    }
    const Progress progress =
        step(std::span(bytes.data() + used, math::smaller(bytes.size() - used, most_at_once)));
    if (progress.fault != nullptr) return Error(ErrorCode::syntax, SourcePlace{}, progress.fault);
    used += progress.written;
    done = progress.done;
  }
  bytes.resize(used);
  return bytes;
}

constexpr const char* cut_short = "it ends too soon";

Result<Bytes> expand_zlib(const Bytes& packed, std::size_t size) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK)
    return Error(ErrorCode::io, SourcePlace{}, "zlib could not start");
  Result<Bytes> bytes = expand(size, [&](std::span<unsigned char> output) {
    stream.next_out = output.data();
    stream.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      return Progress{.fault = stream.msg != nullptr ? stream.msg : cut_short};
    return Progress{.written = output.size() - stream.avail_out, .done = status == Z_STREAM_END};
  });
  inflateEnd(&stream);
  return bytes;
}

Result<Bytes> expand_zstd(const Bytes& packed, std::size_t size) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) return Error(ErrorCode::io, SourcePlace{}, "zstd could not start");
  // zstd would allocate a window for the size that the frame claims.
  const auto claimed = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (claimed > size && claimed < ZSTD_CONTENTSIZE_ERROR)
    return Error(ErrorCode::limit_exceeded, SourcePlace{}, "");
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  return expand(size, [&](std::span<unsigned char> room) {
    ZSTD_outBuffer output{room.data(), room.size(), 0};
    const std::size_t left = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(left) != 0) return Progress{.fault = ZSTD_getErrorName(left)};
    if (left != 0 && input.pos == input.size && output.pos < output.size) return Progress{.fault = cut_short};
    return Progress{.written = output.pos, .done = left == 0};
  });
}

Tiles read_binary(const Source& source, const Value& layer, const Value& data, std::size_t count) {
  const Name compression = source.text(layer, "compression");
  if (!compression.empty() && compression != "zlib" && compression != "gzip" && compression != "zstd") {
    source.refuse(layer["compression"],
                  concat("the compression ", quote(compression), " is not supported; use zlib, gzip or zstd"),
                  ErrorCode::unsupported);
  }
  Result<Bytes> bytes = read_base64(source, data);
  if (!source.ok()) return {};
  if (!compression.empty()) {
    bytes = compression == "zstd" ? expand_zstd(*bytes, count * 4) : expand_zlib(*bytes, count * 4);
    if (bytes ? bytes->size() > count * 4 : bytes.error().code == ErrorCode::limit_exceeded) {
      source.refuse(data,
                    concat("the ", compression, " data expands to more than the ", count, " tiles declared"),
                    ErrorCode::limit_exceeded);
    } else if (!bytes) {
      source.refuse(data, concat("the ", compression, " data is damaged: ", bytes.error().cause),
                    bytes.error().code);
    }
  }
  if (!source.ok()) return {};
  if (bytes->size() % 4 != 0)
    source.refuse(data, concat("the data has ", bytes->size(), " bytes, but each tile takes 4"));
  Tiles tiles(bytes->size() / 4);
  const unsigned char* next = bytes->data();
  for (std::uint32_t& tile : tiles) {
    for (unsigned shift = 0; shift < 32; shift += 8) tile |= std::uint32_t{*next++} << shift;
  }
  return tiles;
}

Tiles read_tiles(const Source& source, const Value& layer, const Value& data, std::size_t count) {
  const Name encoding = source.text(layer, "encoding");
  if (data.is_array() || data.is_null()) return read_array(source, data);
  if (data.is_string() && encoding == "csv") return read_csv(source, data);
  if (data.is_string() && encoding == "base64") return read_binary(source, layer, data, count);
  if (!data.is_string()) {
    source.refuse(data, "\"data\" must be an array or text, not " + shown(data), ErrorCode::wrong_type);
  } else if (encoding.empty()) {
    source.refuse(data, "the data is text, but no \"encoding\" is given", ErrorCode::missing_key);
  } else {
    source.refuse(layer["encoding"],
                  concat("the encoding ", quote(encoding), " is not supported; use csv or base64"),
                  ErrorCode::unsupported);
  }
  return {};
}

TiledChunk read_chunk(const Source& source, const Value& layer, const Value& node) {
  const auto side = [&](std::string_view key) {
    const Value& holder = &node == &layer && node[key].is_null() ? source.root() : node;
    return static_cast<std::int32_t>(source.whole(holder, key, std::nullopt, 0, max_coordinate));
  };
  const auto start = [&](std::string_view key) {
    return static_cast<std::int32_t>(source.whole(node, key, 0, -max_coordinate, max_coordinate));
  };
  TiledChunk chunk{.first = {start("x"), start("y")}, .width = side("width"), .height = side("height")};
  const auto count = static_cast<std::uint64_t>(std::int64_t{chunk.width} * chunk.height);
  Reading& reading = source.reading();
  reading.tiles += count;
  if (reading.tiles > reading.options.max_tiles) {
    source.refuse(node,
                  concat("with these ", chunk.width, " by ", chunk.height, " tiles the layers hold ",
                         reading.tiles, "; max_tiles is ", reading.options.max_tiles),
                  ErrorCode::limit_exceeded);
  }
  if (!source.ok()) return {};
  chunk.tiles = read_tiles(source, layer, node["data"], static_cast<std::size_t>(count));
  if (chunk.tiles.size() != count) {
    source.refuse(node, concat("the ", &node == &layer ? "layer " : "chunk of ",
                               quote(source.text(layer, "name").view()), " has ", chunk.tiles.size(),
                               " tiles, but ", chunk.width, " by ", chunk.height, " needs ", count));
  }
  return source.ok() ? std::move(chunk) : TiledChunk{};
}

void refuse_overlap(const Source& source, std::span<const Value> nodes, const Vector<TiledChunk>& chunks) {
  Vector<const TiledChunk*> order;
  for (const TiledChunk& chunk : chunks) {
    if (!chunk.tiles.empty()) order.push_back(&chunk);
  }
  std::sort(order.begin(), order.end(), [](const TiledChunk* a, const TiledChunk* b) {
    return a->first.y != b->first.y ? a->first.y < b->first.y : a < b;
  });
  // For each column, the row at which the chunks so far end. A wider layer is refused with the grid.
  std::int64_t left = INT32_MAX;
  for (const TiledChunk* chunk : order) left = math::smaller<std::int64_t>(left, chunk->first.x);
  Vector<std::int32_t> ends;
  for (const TiledChunk* chunk : order) {
    const std::int64_t from = chunk->first.x - left;
    if (from + chunk->width > Grid::max_side) return;
    ends.resize(math::larger(ends.size(), static_cast<std::size_t>(from + chunk->width)), INT32_MIN);
    for (std::int32_t& end : std::span(ends.data() + from, static_cast<std::size_t>(chunk->width))) {
      if (end > chunk->first.y) {
        return source.refuse(nodes[static_cast<std::size_t>(chunk - chunks.data())],
                             "this chunk overlaps another", ErrorCode::conflict);
      }
      end = chunk->first.y + chunk->height;
    }
  }
}

}  // namespace

Vector<TiledChunk> read_chunks(const Source& source, const Value& layer) {
  Vector<TiledChunk> chunks;
  const std::span<const Value> nodes = source.list(layer, "chunks");
  for (const Value& node : nodes) {
    if (source.ok()) chunks.push_back(read_chunk(source, layer, node));
  }
  refuse_overlap(source, nodes, chunks);
  // An empty layer of an infinite map has neither chunks nor data.
  const Value& data = layer["data"];
  const bool has_data = !data.is_null() && data != Value::array() && data != Value("");
  if (nodes.empty() && (has_data || !source.flag(source.root(), "infinite")))
    chunks.push_back(read_chunk(source, layer, layer));
  return chunks;
}

}  // namespace wits::detail::tiled
