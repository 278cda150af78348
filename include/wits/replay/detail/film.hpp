#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/format.hpp>
#include <wits/replay/detail/shot.hpp>

/// A film is a row of shots that can be looked at with none of the game's code. Each is written as its
/// changes since the one before, but for a key shot, which stands alone.
namespace wits::detail {

/// What lets two recordings be compared at a tick that neither can be played to.
struct Clues {
  Vector<std::uint32_t> digests{};  ///< of each system's state, in the world's order; empty for a large world
  ByteWriter own_state{};           ///< the game's own systems as a packed object, if they are small
};

/// What the writer and the reader both keep from one shot to the next.
struct FilmMemory {
  struct Track {
    SeenBody body{};
    std::array<std::uint32_t, 3> bits{};   ///< of its position
    std::array<std::uint32_t, 3> steps{};  ///< by which those last changed
    std::array<std::int8_t, 2> heading{};  ///< x and z, in hundredths
    std::string reasons{};                 ///< its last, packed
  };

  Vector<Track> tracks{};  ///< by slot
  std::string reasons{};   ///< anyone's last, packed
  std::string own_state{};

  /// Keeps the memory.
  void forget();
  /// What the slot's next reasons are written as a change from.
  [[nodiscard]] std::string_view base_of(std::uint32_t slot) const {
    return tracks[slot].reasons.empty() ? reasons : tracks[slot].reasons;
  }
};

class FilmWriter {
 public:
  void put(ByteWriter& out, KeyTable& keys, const Shot& shot, const Clues& clues);
  /// Makes the next shot a key shot.
  void cut() { is_key_ = true; }

 private:
  void put_bodies(ByteWriter& out, KeyTable& keys, std::span<const SeenBody> bodies);
  void put_change(ByteWriter& out, std::string_view before, std::string_view after);

  FilmMemory memory_;
  ByteWriter packed_;
  ByteWriter delta_;
  bool is_key_ = true;
};

class FilmReader {
 public:
  /// Takes the next shot. Returns false if it is malformed, or if no key shot has come yet.
  bool take(std::string_view bytes, const KeyTable& keys);
  /// Adds those of a `Chunk::reasons` to the present shot.
  bool take_reasons(std::string_view bytes, const KeyTable& keys);
  /// For a shot that has been shown, and is to be shown again with more reasons.
  void drop_news();

  [[nodiscard]] const Shot& shot() const { return shot_; }
  [[nodiscard]] const Clues& clues() const { return clues_; }

  static bool is_key(std::string_view bytes) { return !bytes.empty() && (bytes[0] & 1) != 0; }

 private:
  void take_bodies(ByteReader& in, const KeyTable& keys);
  void take_sampled_reasons(ByteReader& in, const KeyTable& keys);

  FilmMemory memory_;
  Shot shot_;
  Clues clues_;
  ByteWriter unpacked_;
  bool has_key_ = false;
};

/// The contents of a `Chunk::reasons`.
void put_reasons(ByteWriter& out, KeyTable& keys, std::span<const Reasons> reasons);

/// Takes a film reader through a recording's frames.
class Projector {
 public:
  explicit Projector(Shared<const RecordingIndex> index) : index_(std::move(index)) {}

  /// It is quickest going forward.
  Result<void> go_to(std::size_t frame);
  [[nodiscard]] const Shot& shot() const { return reader_.shot(); }
  [[nodiscard]] const Clues& clues() const { return reader_.clues(); }

 private:
  Shared<const RecordingIndex> index_;
  FilmReader reader_;
  std::optional<std::size_t> frame_;
};

}  // namespace wits::detail
