#pragma once

#include <adapters/inspector/clip_maker.hpp>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/replay/detail/film.hpp>

namespace wits::detail::live {

/// Turns the chunks of a recording, as they are made, into one page's clips.
class Feed {
 public:
  /// Whole chunks from this program's own reel, after the recording's signature if they are its first.
  void add(std::string_view chunks) {
    if (chunks.starts_with(recording_signature)) chunks.remove_prefix(recording_opening().size());
    for (ByteReader in(chunks); !in.at_end();) {
      const auto kind = in.take<Chunk>();
      add(kind, in.take_bytes(in.take<std::uint32_t>()));
      in.take<std::uint64_t>();
    }
  }

  /// The clips since the last call.
  Value take() { return clips_.take(); }

 private:
  void add(Chunk kind, std::string_view contents) {
    if (kind == Chunk::keys) {
      for (ByteReader in(contents); !in.at_end();) keys_.add(in.take_text());
    } else if (kind == Chunk::level) {
      clips_.set_level(contents);
    } else if (kind == Chunk::film) {
      if (film_.take(contents, keys_)) clips_.add(film_.shot());
    } else if (kind == Chunk::reasons) {
      film_.drop_news();
      if (film_.take_reasons(contents, keys_)) clips_.add_reasons(film_.shot(), film_.shot().reasons);
    }
  }

  KeyTable keys_;
  FilmReader film_;
  inspector::ClipMaker clips_{std::nullopt};
};

}  // namespace wits::detail::live
