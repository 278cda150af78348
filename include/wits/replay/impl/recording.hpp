#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/format.hpp>

namespace wits::detail {

/// The chunk that `bytes` starts with, less its checksum; empty unless it is whole.
inline std::string_view whole_chunk(std::string_view bytes) {
  ByteReader in(bytes);
  in.take<Chunk>();
  const std::size_t size = in.take_bytes(in.take<std::uint32_t>()).size();
  const std::string_view chunk = bytes.substr(0, chunk_head + size);
  const auto stated = in.take<std::uint64_t>();
  return in.ok() && stated == checksum(chunk) ? chunk : std::string_view();
}

/// A crash leaves part of a chunk, and some file systems then add zeros.
inline RecordingEnd end_at_broken_chunk(std::string_view rest) {
  rest = rest.substr(0, rest.find_last_not_of('\0') + 1);
  if (rest.size() > chunk_overhead && !whole_chunk(rest.substr(rest.size() - chunk_overhead)).empty())
    return RecordingEnd::damaged;
  ByteReader in(rest);
  in.take<Chunk>();
  in.take_bytes(std::uint64_t{in.take<std::uint32_t>()} + sizeof(std::uint64_t));
  return in.ok() ? RecordingEnd::damaged : RecordingEnd::cut_short;
}

class ChunkReader {
 public:
  explicit ChunkReader(RecordingIndex& index) : index_(index) {}

  /// Returns false for a chunk that no recorder would write here.
  bool read(Chunk kind, ByteReader in) {
    switch (kind) {
      case Chunk::keys:
        while (!in.at_end()) index_.keys.add(in.take_text());
        return in.ok();
      case Chunk::header:
        return read_header(in.rest());
      case Chunk::definitions:
        index_.definitions.push_back({in.take<std::uint64_t>(), in.rest()});
        return in.ok() && !index_.made_by.empty();
      case Chunk::state:
        return read_state(in);
      case Chunk::step:
        return read_step(in);
      case Chunk::end:
        index_.end = RecordingEnd::whole;
        return in.at_end();
      case Chunk::level:
        level_ = in.rest();
        return true;
      case Chunk::film:
        if (index_.frames.empty()) return false;
        index_.frames.back().level = level_;
        index_.frames.back().film = in.rest();
        return true;
      case Chunk::reasons:
        if (!index_.frames.empty()) index_.frames.back().reasons = in.rest();
        return !index_.frames.empty();
    }
    return false;
  }

  void drop_last() {
    const Vector<Frame> frames = std::exchange(index_.frames, {});
    index_.timeline.clear();
    for (const Frame& frame : std::span(frames).first(frames.size() - 1)) add(frame);
  }

 private:
  bool read_header(std::string_view packed) {
    const Value header = unpack(packed, index_.keys).value_or(Value{});
    if (!header["wits"].is_string() || !index_.made_by.empty()) return false;
    index_.made_by = header["wits"].as_string();
    if (header["title"].is_string()) index_.title = header["title"].as_string();
    index_.scenario = header["scenario"];
    return true;
  }

  bool read_state(ByteReader in) {
    const Frame stated{.tick = in.take_count(), .hash = in.take<std::uint64_t>()};
    if (in.at_end() || index_.definitions.empty()) return false;
    if (index_.frames.empty()) add(stated);
    Frame& frame = index_.frames.back();
    frame.state = in.rest();
    frame.state_definitions = index_.definitions.size() - 1;
    return frame.tick == stated.tick && frame.hash == stated.hash;
  }

  bool read_step(ByteReader in) {
    if (index_.frames.empty()) return false;
    Frame frame{.tick = in.take_count(), .hash = in.take<std::uint64_t>()};
    frame.flags = in.take<std::uint8_t>();
    frame.dt = in.take<double>();
    frame.definitions = index_.definitions.size() - 1;
    frame.input_hash = index_.frames.back().hash;
    if ((frame.flags & StepFlags::changed) != 0) {
      frame.input_hash = in.take<std::uint64_t>();
      frame.changes = in.take_text();
    }
    frame.answers = in.rest();
    if (in.ok()) add(frame);
    return in.ok();
  }

  void add(const Frame& frame) {
    index_.timeline.resize(index_.reach(frame.tick));
    index_.timeline.push_back(index_.frames.size());
    index_.frames.push_back(frame);
  }

  RecordingIndex& index_;
  std::string_view level_;
};

inline Result<void> read_chunks(RecordingIndex& index) {
  ByteReader in(std::string_view(index.bytes).substr(recording_signature.size()));
  index.version = in.take<std::uint8_t>();
  if (in.ok() && (index.version == 0 || index.version > recording_version)) {
    return index.refusal(ErrorCode::unsupported,
                         concat("the recording's format is version ", +index.version,
                                ", and this wits reads versions up to ", +recording_version));
  }
  ChunkReader reader(index);
  while (!in.at_end()) {
    const std::string_view chunk = whole_chunk(in.rest());
    if (chunk.empty() || index.end == RecordingEnd::whole) {
      index.end = index.end == RecordingEnd::whole ? RecordingEnd::damaged : end_at_broken_chunk(in.rest());
      break;
    }
    if (!reader.read(static_cast<Chunk>(chunk[0]), ByteReader(chunk.substr(chunk_head)))) {
      return index.refusal(ErrorCode::syntax, concat("the recording is malformed at byte ",
                                                     index.bytes.size() - in.rest().size()));
    }
    in.take_bytes(chunk.size() + sizeof(std::uint64_t));
  }
  // A crash may come between a step and its film.
  if (index.version > 1 && !index.frames.empty() && index.frames.back().film.empty()) reader.drop_last();
  if (!index.frames.empty()) return {};
  return index.refusal(ErrorCode::syntax,
                       concat("the recording ", index.end == RecordingEnd::damaged ? "is damaged" : "ends",
                              " before its starting state is whole"));
}

WITS_IMPL void put_chunk(ByteWriter& out, Chunk kind, std::string_view contents) {
  const std::size_t start = out.size();
  out.put(kind);
  out.put(static_cast<std::uint32_t>(contents.size()));
  out.put_bytes(contents);
  out.put(checksum(out.view().substr(start)));
}

WITS_IMPL std::string recording_opening() {
  return concat(recording_signature, static_cast<char>(recording_version));
}

WITS_IMPL void put_answer(ByteWriter& out, KeyTable& keys, const Question& question, const Value& answer) {
  keys.put(out, question.callback);
  put_entity(out, question.agent);
  put_entity(out, question.other);
  pack_value(out, keys, answer);
}

WITS_IMPL TapedAnswer take_answer(ByteReader& in, const KeyTable& keys) {
  const Question question{keys.take(in), take_entity(in), take_entity(in)};
  return {question, take_node(in)};
}

WITS_IMPL std::size_t RecordingIndex::reach(std::uint64_t tick) const {
  const auto tick_of = [&](std::size_t frame) { return frames[frame].tick; };
  return static_cast<std::size_t>(std::ranges::lower_bound(timeline, tick, {}, tick_of) - timeline.begin());
}

WITS_IMPL Error RecordingIndex::missing(std::uint64_t tick) const {
  const std::uint64_t first = frames[timeline.front()].tick;
  const std::uint64_t last = frames.back().tick;
  return refusal(ErrorCode::not_found,
                 concat("there is no tick ", tick, ": the recording runs from ", first, " to ", last,
                        tick > first && tick < last ? ", but the game skipped this one" : ""));
}

WITS_IMPL std::string RecordingIndex::patch_at(std::size_t frame) const {
  const auto has = [&](std::size_t at, std::uint8_t flag) { return (frames[at].flags & flag) != 0; };
  if (version == 1 || !has(frame, StepFlags::changed)) return {};
  std::size_t first = frame;
  while (first > 0 && (!has(first, StepFlags::changed) || has(first, StepFlags::from_last))) --first;
  ByteWriter patch;
  ByteWriter last;
  for (; first <= frame; ++first) {
    if (!has(first, StepFlags::changed)) continue;
    std::swap(patch, last);
    patch.shrink_to(0);
    if (!apply_delta(patch, last.view(), frames[first].changes)) return {};
  }
  return std::string(patch.view());
}

WITS_IMPL std::optional<std::size_t> RecordingIndex::frame_at(std::uint64_t tick) const {
  const std::size_t place = reach(tick);
  if (place == timeline.size() || frames[timeline[place]].tick != tick) return std::nullopt;
  return timeline[place];
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL bool looks_like_recording(std::string_view bytes) {
  // Loosely, so that one which was converted as if it were text is told so.
  return bytes.substr(0, 17).find("wits-recording") != std::string_view::npos && (bytes[0] & 0x80) != 0;
}

WITS_IMPL Result<Recording> Recording::read(std::string bytes, std::string_view file) {
  const auto index = make_shared_object<detail::RecordingIndex>();
  index->bytes = std::move(bytes);
  index->file = file;
  if (!looks_like_recording(index->bytes))
    return index->refusal(ErrorCode::unsupported, "not a wits recording");
  if (!index->bytes.starts_with(detail::recording_signature))
    return index->refusal(ErrorCode::syntax,
                          "the recording was copied as text, which changed its line ends or encoding");
  WITS_TRY(detail::read_chunks(*index));
  index->keys.freeze();
  return Recording(index);
}

WITS_IMPL std::uint64_t Recording::first_tick() const {
  return index_->frames[index_->timeline.front()].tick;
}
WITS_IMPL std::uint64_t Recording::last_tick() const { return index_->frames.back().tick; }

WITS_IMPL std::optional<std::uint64_t> Recording::hash_at(std::uint64_t tick) const {
  const std::optional<std::size_t> frame = index_->frame_at(tick);
  return frame ? std::optional(index_->frames[*frame].hash) : std::nullopt;
}

WITS_IMPL RecordingEnd Recording::end() const { return index_->end; }
WITS_IMPL const Name& Recording::made_by() const { return index_->made_by; }

}  // namespace wits
