#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/reel.hpp>
#include <wits/replay/recorder.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits::detail {

/// Hands a reel's chunks to the game, a tick at a time.
class RecordingStream final : public ReelSink {
 public:
  RecordingStream(Shared<Reel> reel, RecorderOptions options, const Value& header)
      : reel_(std::move(reel)), options_(std::move(options)) {
    effort = recording_effort(options_.reasons_per_step);
    unwritten_.put_bytes(reel_->opening(header));
    Shared<Reel>(reel_)->open_for(*this);
  }
  RecordingStream(const RecordingStream&) = delete;
  RecordingStream& operator=(const RecordingStream&) = delete;
  ~RecordingStream() {
    static_cast<void>(finish());
    let_go();
  }

  Result<void> finish() {
    if (!reel_) return status_;
    if (reel_->is_stepping())
      return Error(ErrorCode::wrong_state, "finish", "cannot be called during a step");
    const std::string closing = reel_->closing(since_checkpoint_ == 0);
    unwritten_.put_bytes(closing);
    put_chunk(unwritten_, Chunk::end, {});
    write();
    let_go();
    return status_;
  }
  [[nodiscard]] const Result<void>& status() const { return status_; }

  void take(Chunk kind, std::string_view chunk) override {
    if (kind == Chunk::step) ++since_checkpoint_;
    // Those that another sink asked for are left out, so that two recordings have theirs at the same ticks.
    if (kind == Chunk::state && since_checkpoint_ > 0 && !wants_checkpoint()) return;
    if (kind == Chunk::state) since_checkpoint_ = 0;
    unwritten_.put_bytes(chunk);
  }
  void end_tick(const Shot& /*shot*/) override { write(); }
  [[nodiscard]] bool wants_checkpoint() const override {
    return since_checkpoint_ >= options_.checkpoint_interval;
  }
  void fail(const Error& error) override { status_ = error; }
  [[nodiscard]] bool is_recorder() const override { return true; }

 private:
  void write() {
    if (status_) status_ = options_.write(unwritten_.view());
    unwritten_.shrink_to(0);
    if (!status_) let_go();
  }
  void let_go() {
    if (const Shared<Reel> reel = std::exchange(reel_, nullptr)) reel->remove(*this);
  }

  Shared<Reel> reel_;  ///< null once it has finished
  RecorderOptions options_;
  Result<void> status_;
  std::uint32_t since_checkpoint_ = 0;
  ByteWriter unwritten_;
};

}  // namespace wits::detail

namespace wits {

WITS_IMPL Result<Recorder> Recorder::start(World& world, RecorderOptions options) {
  return start_with(world, nullptr, std::move(options));
}

WITS_IMPL Result<Recorder> Recorder::start(Scenario& scenario, RecorderOptions options) {
  return start_with(scenario.world(), &scenario, std::move(options));
}

WITS_IMPL Result<Recorder> Recorder::start_with(World& world, const Scenario* scenario,
                                                RecorderOptions options) {
  if (!options.write) return Error(ErrorCode::invalid_value, "write", "must be set");
  WITS_TRY(validate("checkpoint_interval", options.checkpoint_interval, Limits::at_least(1)));
  WITS_TRY(validate("reasons_per_step", options.reasons_per_step, Limits::between(0, 1e6)));
  const Result<Shared<detail::Reel>> reel = detail::Reel::of(world, scenario);
  WITS_TRY(reel);
  const auto is_recorder = [](const detail::ReelSink* sink) {
    return sink != nullptr && sink->is_recorder();
  };
  if (std::ranges::any_of((*reel)->sinks(), is_recorder))
    return Error(ErrorCode::conflict, "world", "is being recorded already");
  const auto stream = make_shared_object<detail::RecordingStream>(*reel, std::move(options),
                                                                  detail::Reel::header_of(scenario));
  WITS_TRY(stream->status());
  return Recorder(stream);
}

WITS_IMPL Result<void> Recorder::status() const { return stream_ ? stream_->status() : Result<void>{}; }

WITS_IMPL Result<void> Recorder::finish() { return stream_ ? stream_->finish() : Result<void>{}; }

}  // namespace wits
