#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/replay/detail/format.hpp>
#include <wits/replay/playback.hpp>

namespace wits::detail {

/// Returns false if wits has no system of that name.
bool add_built_in_system(World& world, std::string_view name);

/// Takes a world through a recording's frames.
class Player final : public Tape {
 public:
  Player(Shared<const RecordingIndex> index, PlaybackOptions options);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() override;

  /// To where the frame's step ended.
  Result<void> go_to(std::size_t frame);
  /// To where it began, with the game's changes made. Not for the first frame.
  Result<void> go_to_input(std::size_t frame);

  [[nodiscard]] const RecordingIndex& index() const { return *index_; }
  /// These two need an earlier `go_to` that succeeded.
  [[nodiscard]] World& world() const { return *world_; }
  [[nodiscard]] const Scenario* scenario() const { return scenario_.get(); }
  [[nodiscard]] std::optional<std::uint64_t> parted_at() const { return parted_at_; }
  /// The last tick that was reached without a refusal.
  [[nodiscard]] std::uint64_t tick() const { return index_->frames[frame_].tick; }

  Result<void> step(Stepper /*stepper*/, double /*dt*/, FunctionRef<Result<void>()> run) override {
    return run();
  }
  std::optional<Value> answer(const Question& question, FunctionRef<std::optional<Value>()> call) override;
  void stage_destroyed() override {}

 private:
  Result<void> make_world();
  Result<void> add_systems(const Value& definitions);
  Result<void> define(std::size_t definitions, std::uint64_t tick);
  Result<void> load(std::string_view packed, std::uint64_t hash, std::uint64_t tick);
  Result<void> restore(std::size_t frame);
  /// Puts the state that the game made into `after_`. Returns false if the changes do not fit `before_`.
  bool unfold_changes(const Frame& frame);
  Result<void> make_changes(const Frame& frame);
  /// For a world that has parted from the recording: takes the game's changes to bodies from `after_`.
  void change_bodies();
  Result<void> play(const Frame& frame);
  [[nodiscard]] std::optional<Value> latest_answer(const Question& question) const;
  [[nodiscard]] Error refusal_at(std::uint64_t tick, const Error& error) const;
  /// Notes whether the world has this hash. Returns false if it should have, and has not.
  bool keeps_to(std::uint64_t hash, std::uint64_t tick);
  [[nodiscard]] Error mismatch(std::uint64_t tick) const;

  Shared<const RecordingIndex> index_;
  PlaybackOptions options_;
  KeyTable keys_;
  Shared<Scenario> scenario_;
  Shared<World> world_;
  std::optional<std::size_t> definitions_;  ///< those that the world was last given
  Checkpoint as_set_up_;                    ///< with its systems, and none of those definitions
  std::size_t frame_ = 0;
  std::optional<std::uint64_t> parted_at_;
  bool is_at_frame_ = false;           ///< false after a refusal
  std::optional<ByteReader> answers_;  ///< during a step
  ByteWriter before_;
  ByteWriter after_;
  ByteWriter patch_;
  ByteWriter last_patch_;
};

}  // namespace wits::detail
