#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/version.hpp>
#include <wits/replay/detail/format.hpp>
#include <wits/replay/recorder.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits::detail {

class RecordingTape final : public Tape {
 public:
  RecordingTape(World& world, RecorderOptions options) : world_(&world), options_(std::move(options)) {}
  RecordingTape(const RecordingTape&) = delete;
  RecordingTape& operator=(const RecordingTape&) = delete;
  ~RecordingTape() override { static_cast<void>(finish()); }

  Result<void> start(const Value& scenario) {
    detail::Internals::tape(*world_) = this;
    pack_value(contents_, keys_, Value::object({{"wits", version}, {"scenario", scenario}}));
    add_chunk(Chunk::header);
    hash_ = world_->hash();
    add_checkpoint();
    return write();
  }

  Result<void> finish() {
    if (is_stepping_) return Error(ErrorCode::wrong_state, "finish", "cannot be called during a step");
    if (is_finished_) return status_;
    // So that two recordings can be compared even where neither can be played.
    if (world_ != nullptr && since_checkpoint_ > 0 && world_->hash() == hash_) add_checkpoint();
    add_chunk(Chunk::end);
    static_cast<void>(write());
    let_go();
    return status_;
  }

  [[nodiscard]] const Result<void>& status() const { return status_; }

  Result<void> step(Stepper stepper, double dt, FunctionRef<Result<void>()> run) override {
    if (is_stepping_) return run();
    add_definitions();
    const std::uint64_t input_hash = world_->hash();
    const bool is_changed = input_hash != hash_;
    if (is_changed) note_changes();
    answers_.shrink_to(0);
    is_stepping_ = true;
    Result<void> stepped = run();
    is_stepping_ = false;
    if (!stepped || world_ == nullptr) return stepped;

    hash_ = world_->hash();
    contents_.put_count(world_->tick());
    contents_.put(hash_);
    contents_.put(static_cast<std::uint8_t>((stepper == Stepper::scenario ? StepFlags::by_scenario : 0U) |
                                            (is_changed ? StepFlags::changed : 0U) |
                                            (last_.size() > 0 ? StepFlags::from_last : 0U)));
    contents_.put(dt);
    if (is_changed) {
      contents_.put(input_hash);
      contents_.put_text(changes_.view());
    }
    contents_.put_bytes(answers_.view());
    add_chunk(Chunk::step);
    end_step(is_changed);
    return {};
  }

  std::optional<Value> answer(const Question& question, FunctionRef<std::optional<Value>()> call) override {
    // A playback never runs the callback, so it will not ask what the callback itself asks.
    const bool is_kept = is_stepping_ && !is_answering_;
    const bool was_answering = std::exchange(is_answering_, true);
    std::optional<Value> given = call();
    is_answering_ = was_answering;
    if (is_kept && given) put_answer(answers_, keys_, question, *given);
    return given;
  }

  void stage_destroyed() override { world_ = nullptr; }

 private:
  void pack_world(ByteWriter& into) {
    into.shrink_to(0);
    pack_fields(into, keys_, visit_of(*world_));
  }

  void note_changes() {
    pack_world(input_);
    changes_.shrink_to(0);
    put_delta(changes_, last_.view(), input_.view());
  }

  /// Packing costs more than a step, so it is left off while the game changes nothing. The first change after
  /// that is stored whole, which is no oftener than a checkpoint.
  void end_step(bool was_changed) {
    since_change_ = was_changed ? 0 : since_change_ + 1;
    last_.shrink_to(0);
    if (++since_checkpoint_ == options_.checkpoint_interval) {
      add_checkpoint();
    } else if (since_change_ < options_.checkpoint_interval) {
      pack_world(last_);
    }
    static_cast<void>(write());
  }

  void add_definitions() {
    const DefinitionsOf definitions{*world_};
    hashed_.capture(definitions);
    if (definitions_hash_ == hashed_.hash()) return;
    definitions_hash_ = hashed_.hash();
    contents_.put(*definitions_hash_);
    pack_fields(contents_, keys_, visit_of(definitions));
    add_chunk(Chunk::definitions);
  }

  void add_checkpoint() {
    add_definitions();
    pack_world(last_);
    contents_.put_count(world_->tick());
    contents_.put(hash_);
    contents_.put_bytes(last_.view());
    add_chunk(Chunk::state);
    since_checkpoint_ = 0;
  }

  /// Of `contents_`, after any keys that are new.
  void add_chunk(Chunk kind) {
    if (written_keys_ < keys_.keys().size()) {
      ByteWriter texts;
      for (const Name& key : keys_.keys().subspan(written_keys_)) texts.put_text(key);
      written_keys_ = keys_.keys().size();
      seal(Chunk::keys, texts.view());
    }
    seal(kind, contents_.view());
    contents_.shrink_to(0);
  }

  void seal(Chunk kind, std::string_view contents) {
    if (std::uint64_t{contents.size()} > UINT32_MAX)
      status_ = Error(ErrorCode::limit_exceeded, "", "a recording cannot hold a world of more than 4 GiB");
    const std::size_t start = unwritten_.size();
    unwritten_.put(kind);
    unwritten_.put(static_cast<std::uint32_t>(contents.size()));
    unwritten_.put_bytes(contents);
    unwritten_.put(checksum(unwritten_.view().substr(start)));
  }

  Result<void> write() {
    if (status_) status_ = options_.write(unwritten_.view());
    unwritten_.shrink_to(0);
    if (!status_) let_go();
    return status_;
  }

  void let_go() {
    if (world_ != nullptr) detail::Internals::tape(*world_) = nullptr;
    world_ = nullptr;
    is_finished_ = true;
  }

  static ByteWriter signed_bytes() {
    ByteWriter bytes;
    bytes.put_bytes(recording_signature);
    bytes.put(recording_version);
    return bytes;
  }

  World* world_;
  RecorderOptions options_;
  Result<void> status_;
  bool is_finished_ = false;
  bool is_stepping_ = false;
  bool is_answering_ = false;

  KeyTable keys_;
  std::size_t written_keys_ = 0;
  std::optional<std::uint64_t> definitions_hash_;
  std::uint64_t hash_ = 0;  ///< of what the last step left
  ByteWriter last_;         ///< that state packed, or empty
  std::uint32_t since_checkpoint_ = 0;
  std::uint64_t since_change_ = UINT32_MAX;

  Checkpoint hashed_;
  ByteWriter input_;
  ByteWriter changes_;
  ByteWriter answers_;
  ByteWriter contents_;
  ByteWriter unwritten_ = signed_bytes();
};

}  // namespace wits::detail

namespace wits {

WITS_IMPL Result<Recorder> Recorder::start(World& world, RecorderOptions options) {
  return start_with(world, {}, std::move(options));
}

WITS_IMPL Result<Recorder> Recorder::start(Scenario& scenario, RecorderOptions options) {
  return start_with(scenario.world(), detail::Internals::source(scenario), std::move(options));
}

WITS_IMPL Result<Recorder> Recorder::start_with(World& world, const Value& scenario,
                                                RecorderOptions options) {
  if (!options.write) return Error(ErrorCode::invalid_value, "write", "must be set");
  WITS_TRY(validate("checkpoint_interval", options.checkpoint_interval, Limits::at_least(1)));
  if (world.is_stepping()) return Error(ErrorCode::wrong_state, "start", "cannot be called during a step");
  if (detail::Internals::tape(world) != nullptr)
    return Error(ErrorCode::conflict, "world", "is being recorded already");
  WITS_TRY(validate(world));
  const auto tape = make_shared_object<detail::RecordingTape>(world, std::move(options));
  WITS_TRY(tape->start(scenario));
  return Recorder(tape);
}

WITS_IMPL Result<void> Recorder::status() const { return tape_ ? tape_->status() : Result<void>{}; }

WITS_IMPL Result<void> Recorder::finish() { return tape_ ? tape_->finish() : Result<void>{}; }

}  // namespace wits
