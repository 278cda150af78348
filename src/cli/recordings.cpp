#include "recordings.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/film.hpp>

#include "levels.hpp"
#include "read_file.hpp"
#include "terminal.hpp"

namespace wits::cli {

Result<Recording> open_recording(const std::string& path) {
  Result<std::string> bytes = read_file(path);
  WITS_TRY(bytes);
  Result<Recording> recording = Recording::read(std::move(*bytes), path);
  if (recording && recording->end() != RecordingEnd::whole) {
    print(stderr, fmt::format("{}: note: {} after tick {}\n", path,
                              recording->end() == RecordingEnd::damaged ? "damaged" : "cut short",
                              recording->last_tick()));
  }
  return recording;
}

PlaybackOptions playback_options() { return {.read_level = &read_recorded_level}; }

Result<Value> check_recording(std::string_view bytes, std::string_view file) {
  const Result<Recording> recording = Recording::read(std::string(bytes), file);
  WITS_TRY(recording);
  if (recording->end() == RecordingEnd::damaged) {
    return Error(ErrorCode::syntax, SourcePlace{.file = std::string(file)},
                 fmt::format("the recording is damaged after tick {}, and opens only up to there",
                             recording->last_tick()));
  }
  Result<Playback> playback = Playback::start(*recording, playback_options());
  Result<void> played = playback ? Result<void>{} : playback.error();
  Progress progress("ticks", recording->last_tick() - recording->first_tick());
  std::optional<std::uint64_t> parted_at = played ? playback->parted_at() : std::nullopt;
  while (played && !playback->at_end()) {
    progress.show(playback->world().tick() - recording->first_tick());
    played = playback->step();
    if (!parted_at) parted_at = playback->parted_at();
  }
  // The tool cannot have a game's own systems, tasks or navmeshes, and without them a step may come out
  // otherwise.
  const Shared<const detail::RecordingIndex>& index = detail::Internals::index(*recording);
  const bool needs_game = !played && (played.error().code == ErrorCode::unknown_name ||
                                      played.error().code == ErrorCode::not_found ||
                                      (played.error().code == ErrorCode::conflict && index->has_film()));
  detail::Projector projector(index);
  for (std::size_t frame = 0; frame < index->frames.size() && index->has_film(); ++frame)
    WITS_TRY(projector.go_to(frame));
  if (!needs_game) WITS_TRY(played);
  return Value::object({{"kind", "recording"},
                        {"first_tick", recording->first_tick()},
                        {"last_tick", recording->last_tick()},
                        {"hash", detail::to_hex(recording->hash_at(recording->last_tick()).value_or(0))},
                        {"end", to_value(recording->end())},
                        {"made_by", recording->made_by()},
                        {"inexact_from", to_value(parted_at)},
                        {"unplayed", needs_game ? Value(played.error().cause) : Value{}}});
}

}  // namespace wits::cli
