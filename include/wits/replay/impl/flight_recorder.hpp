#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/flight_loop.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits::detail {

/// The oldest of these goes at a time.
inline constexpr unsigned flight_stretches = 4;

WITS_IMPL Result<void> FlightLoop::check_options(const FlightRecorderOptions& options) {
  WITS_TRY(validate("seconds", options.seconds, Limits::above(0, 1e6)));
  WITS_TRY(validate("max_bytes", std::uint64_t{options.max_bytes}, Limits::between(65536, 1e15)));
  return validate("reasons_per_step", options.reasons_per_step, Limits::between(0, 1e6));
}

WITS_IMPL Result<Shared<FlightLoop>> FlightLoop::start(World& world, const Scenario* scenario,
                                                       const FlightRecorderOptions& options) {
  WITS_TRY(check_options(options));
  const Result<Shared<Reel>> reel = Reel::of(world, scenario);
  WITS_TRY(reel);
  auto loop = make_shared_object<FlightLoop>(*reel, Reel::header_of(scenario), options);
  (*reel)->open_for(*loop);
  if (loop->stretches_.empty()) return loop->too_large();
  return loop;
}

WITS_IMPL FlightLoop::FlightLoop(Shared<Reel> reel, Value header, const FlightRecorderOptions& options)
    : reel_(std::move(reel)), header_(std::move(header)), options_(options) {
  effort = recording_effort(options.reasons_per_step);
}

WITS_IMPL Error FlightLoop::too_large() const {
  return {ErrorCode::limit_exceeded, "max_bytes",
          concat("the world's state, level and definitions take more than ", options_.max_bytes, " bytes")};
}

WITS_IMPL void FlightLoop::close_part() {
  if (open_part_.empty() || stretches_.empty()) return;
  stretches_.back().parts.push_back(share(open_part_));
  open_part_.clear();
}

WITS_IMPL void FlightLoop::take(Chunk kind, std::string_view chunk) {
  constexpr std::size_t part_bytes = std::size_t{16} << 10U;
  if (kind == Chunk::state) {
    close_part();
    stretches_.push_back({.definitions = reel_->definitions(), .level = reel_->level()});
  }
  if (kind == Chunk::keys || stretches_.empty()) return;
  Stretch& stretch = stretches_.back();
  if (kind == Chunk::level && stretch.steps == 0) {
    stretch.level = reel_->level();
    return;
  }
  stretch.steps += kind == Chunk::step ? 1 : 0;
  stretch.bytes += chunk.size();
  if (open_part_.size() + chunk.size() > part_bytes) close_part();
  if (chunk.size() > part_bytes) return stretch.parts.push_back(share(std::string(chunk)));
  open_part_ += chunk;
}

WITS_IMPL void FlightLoop::end_tick(const Shot& shot) {
  // A game that rewinds takes its steps again, and those add no time.
  const double passed = shot.now - std::exchange(now_, shot.now);
  if (stretches_.empty()) {
    ++steps_without_room_;
    return;
  }
  steps_without_room_ = 0;
  Stretch& last = stretches_.back();
  if (last.steps == 0) last.first_tick = shot.tick;
  Stretch* const stepped = last.steps > 0 ? &last : stretches_.size() > 1 ? &last - 1 : nullptr;
  if (stepped != nullptr) stepped->seconds = math::clamp(stepped->seconds + passed, 0.0, options_.seconds);

  while (!stretches_.empty() && (bytes_held() > options_.max_bytes ||
                                 time_reached(seconds_held() - stretches_.front().seconds, options_.seconds)))
    stretches_.erase(stretches_.begin());
  if (stretches_.empty()) open_part_.clear();
}

WITS_IMPL bool FlightLoop::wants_checkpoint() const {
  constexpr std::uint32_t steps_between_tries = 600;
  if (stretches_.empty()) return steps_without_room_ % steps_between_tries == 0;
  const Stretch& last = stretches_.back();
  const std::size_t opening = last.parts.empty() ? 0 : last.parts.front()->size();
  const std::size_t room = options_.max_bytes - math::smaller(opening, options_.max_bytes);
  return time_reached(last.seconds, options_.seconds / flight_stretches) ||
         last.bytes - opening > room / flight_stretches;
}

WITS_IMPL double FlightLoop::seconds_held() const {
  double seconds = 0;
  for (const Stretch& stretch : stretches_) seconds += stretch.seconds;
  return seconds;
}

WITS_IMPL std::size_t FlightLoop::bytes_held() const {
  std::size_t bytes = 0;
  const Stretch* before = nullptr;
  for (const Stretch& stretch : stretches_) {
    bytes += stretch.bytes;
    for (const auto shared : {&Stretch::definitions, &Stretch::level}) {
      if (stretch.*shared && (before == nullptr || before->*shared != stretch.*shared))
        bytes += (stretch.*shared)->size();
    }
    before = &stretch;
  }
  return bytes;
}

WITS_IMPL Result<RecordingParts> FlightLoop::so_far() {
  if (reel_->is_stepping())
    return Error(ErrorCode::wrong_state, "recording", "cannot be called during a step");
  if (stretches_.empty()) return too_large();
  close_part();
  RecordingParts parts{share(reel_->opening(header_)), stretches_.front().definitions};
  Shared<const std::string> level;
  for (const Stretch& stretch : stretches_) {
    if (stretch.level && std::exchange(level, stretch.level) != stretch.level) parts.push_back(level);
    parts.insert(parts.end(), stretch.parts.begin(), stretch.parts.end());
  }
  return parts;
}

WITS_IMPL Result<RecordingParts> FlightLoop::whole() {
  if (reel_->is_stepping() || stretches_.empty()) return so_far();
  // First, because it may add keys and definitions.
  ByteWriter ending;
  ending.put_bytes(reel_->closing(stretches_.back().steps == 0));
  put_chunk(ending, Chunk::end, {});
  Result<RecordingParts> parts = so_far();
  if (parts) parts->push_back(share(std::string(ending.view())));
  return parts;
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL Result<FlightRecorder> FlightRecorder::start(World& world, const FlightRecorderOptions& options) {
  const Result<Shared<detail::FlightLoop>> loop = detail::FlightLoop::start(world, nullptr, options);
  WITS_TRY(loop);
  return FlightRecorder(*loop);
}

WITS_IMPL Result<FlightRecorder> FlightRecorder::start(Scenario& scenario,
                                                       const FlightRecorderOptions& options) {
  const Result<Shared<detail::FlightLoop>> loop =
      detail::FlightLoop::start(scenario.world(), &scenario, options);
  WITS_TRY(loop);
  return FlightRecorder(*loop);
}

WITS_IMPL Result<std::string> FlightRecorder::recording() const {
  if (!loop_) return Error(ErrorCode::wrong_state, "recording", "the recorder has been moved from");
  const Result<detail::RecordingParts> parts = loop_->whole();
  WITS_TRY(parts);
  std::string bytes;
  for (const Shared<const std::string>& part : *parts) bytes += *part;
  return bytes;
}

WITS_IMPL double FlightRecorder::seconds_held() const { return loop_ ? loop_->seconds_held() : 0; }

WITS_IMPL std::size_t FlightRecorder::bytes_held() const { return loop_ ? loop_->bytes_held() : 0; }

}  // namespace wits
