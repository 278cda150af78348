#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/internals.hpp>
#include <wits/core/name.hpp>
#include <wits/core/result.hpp>

namespace wits {

namespace detail {
struct RecordingIndex;
}

enum class RecordingEnd : std::uint8_t {
  whole,
  cut_short,  ///< it was never finished, as after a crash
  damaged,    ///< a part fails its checksum, and the rest is left unread
};

constexpr std::array<std::string_view, 3> enum_names(RecordingEnd /*end*/) {
  return {"whole", "cut_short", "damaged"};
}

/// What a `Recorder` wrote. Copies share it.
class Recording {
 public:
  /// Reads up to the last whole tick. `file` is named in errors.
  static Result<Recording> read(std::string bytes, std::string_view file = {});

  /// The ticks of the starting state and of the last step. Where the game rewound or loaded, a tick means
  /// the last time that it was reached, and those that the game went back on for good are left out.
  [[nodiscard]] std::uint64_t first_tick() const;
  [[nodiscard]] std::uint64_t last_tick() const;
  /// What `World::hash` gave as that tick's step ended; empty for a tick that is not here.
  [[nodiscard]] std::optional<std::uint64_t> hash_at(std::uint64_t tick) const;

  [[nodiscard]] RecordingEnd end() const;
  /// The version of wits that made it.
  [[nodiscard]] const Name& made_by() const;

 private:
  friend struct detail::Internals;

  explicit Recording(Shared<const detail::RecordingIndex> index) : index_(std::move(index)) {}

  Shared<const detail::RecordingIndex> index_;
};

/// By its first bytes alone.
bool looks_like_recording(std::string_view bytes);

}  // namespace wits
