#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/replay/detail/packing.hpp>
#include <wits/replay/recording.hpp>
#include <wits/world/world.hpp>

/// A recording is its signature, a byte of version, and then chunks. Each chunk is a kind, 32 bits of
/// length, its contents, and 64 bits of xxHash over those three.
namespace wits::detail {

/// The high byte and the line ends show up a transfer that took the file for text.
inline constexpr std::string_view recording_signature = "\x89wits-recording\r\n\x1a\n";
inline constexpr std::uint8_t recording_version = 2;
inline constexpr std::size_t chunk_head = 5;
inline constexpr std::size_t chunk_overhead = chunk_head + 8;

enum class Chunk : std::uint8_t {
  keys = 1,     ///< texts for the `KeyTable`
  header,       ///< a packed tree: `wits`, `title`, and `scenario` or null
  definitions,  ///< their hash, and their packed tree; they hold for the chunks that follow
  state,        ///< the tick, the hash, and the packed world: at the start, or as the last step left it
  step,         ///< the tick, the hash after it, `StepFlags`, `dt`, any changes, and then the answers
  end,
  level,    ///< a picture of the ground, which holds for the chunks that follow; see `put_level`
  film,     ///< what the last tick looked like; see `FilmWriter`
  reasons,  ///< more of the last tick's reasons: for each, an entity and a packed tree
};

struct StepFlags {
  static constexpr std::uint8_t by_scenario = 1;
  /// There follow the hash of what the game made of the state, and a delta.
  static constexpr std::uint8_t changed = 2;
  /// In version 1 the delta gives the whole state, and this says that it is from the state that the last step
  /// left. In later ones it gives a patch, and this says that it is from the last patch.
  static constexpr std::uint8_t from_last = 4;
};

inline std::uint64_t checksum(std::string_view bytes) { return hash_bytes(std::as_bytes(std::span(bytes))); }

/// Appends a whole chunk. Its contents must be under 4 GiB.
void put_chunk(ByteWriter& out, Chunk kind, std::string_view contents);
/// The signature and the version.
std::string recording_opening();

inline void put_entity(ByteWriter& out, EntityId entity) {
  out.put_count(entity.index);
  out.put_count(entity.generation);
}
inline EntityId take_entity(ByteReader& in) {
  return {static_cast<std::uint32_t>(in.take_count()), static_cast<std::uint32_t>(in.take_count())};
}

/// Lets a world's definitions be treated as fields.
struct DefinitionsOf {
  World& world;

  void fields(Archive& archive) const { world.definitions(archive); }
};

/// Seconds for which an explanation trusts the game's last answer to a question.
inline constexpr double answer_lifetime = 5;

struct TapedAnswer {
  Question question;
  std::string_view packed;
};

void put_answer(ByteWriter& out, KeyTable& keys, const Question& question, const Value& answer);
TapedAnswer take_answer(ByteReader& in, const KeyTable& keys);

inline bool is_same(const Question& a, const Question& b) {
  return a.agent == b.agent && a.other == b.other && a.callback == b.callback;
}

/// The starting state, or one step.
struct Frame {
  std::uint64_t tick = 0;
  std::uint64_t hash = 0;
  std::uint64_t input_hash = 0;  ///< as the step began
  double dt = 0;
  std::uint8_t flags = 0;
  std::size_t definitions = 0;  ///< those of the step
  std::size_t state_definitions = 0;
  std::string_view changes{};
  std::string_view answers{};
  std::string_view state{};  ///< empty unless there is a checkpoint here
  std::string_view level{};  ///< the picture in force
  std::string_view film{};
  std::string_view reasons{};
};

struct PackedDefinitions {
  std::uint64_t hash = 0;
  std::string_view tree;
};

struct RecordingIndex {
  std::string bytes;  ///< what every view here points into
  std::string file;
  std::uint8_t version = recording_version;
  Name made_by;
  Name title;
  Value scenario;
  KeyTable keys;
  Vector<PackedDefinitions> definitions;
  Vector<Frame> frames;          ///< as they were recorded
  Vector<std::size_t> timeline;  ///< the frames that no rewind undid, by tick
  RecordingEnd end = RecordingEnd::cut_short;

  /// The place in `timeline` of that tick, or of the next that is there.
  [[nodiscard]] std::size_t reach(std::uint64_t tick) const;
  [[nodiscard]] std::optional<std::size_t> frame_at(std::uint64_t tick) const;
  /// Says that a tick is not here.
  [[nodiscard]] Error missing(std::uint64_t tick) const;
  /// Whether it can be looked at without being played.
  [[nodiscard]] bool has_film() const { return !frames.front().film.empty(); }
  /// What the game changed before that frame's step, as a patch. Empty if there is none.
  [[nodiscard]] std::string patch_at(std::size_t frame) const;
  [[nodiscard]] Error refusal(ErrorCode code, std::string cause) const {
    return {code, SourcePlace{.file = file}, std::move(cause)};
  }
};

}  // namespace wits::detail
