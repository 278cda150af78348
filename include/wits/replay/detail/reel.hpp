#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/ask.hpp>
#include <wits/replay/detail/camera.hpp>
#include <wits/replay/detail/film.hpp>
#include <wits/replay/detail/patch.hpp>

namespace wits {
class Scenario;
}

namespace wits::detail {

class FlightLoop;

/// Takes the chunks that a reel makes.
class ReelSink {
 public:
  /// Before each step, while the world may still be changed.
  virtual void begin_step() {}
  /// `chunk` is whole, with its head and checksum.
  virtual void take(Chunk kind, std::string_view chunk) = 0;
  /// A tick's chunks have all come. The sink may leave its reel from here.
  virtual void end_tick(const Shot& shot) = 0;
  /// Asked after each step.
  [[nodiscard]] virtual bool wants_checkpoint() const { return false; }
  /// Nothing more will come, because of this.
  virtual void fail(const Error& /*error*/) {}

  [[nodiscard]] virtual bool is_recorder() const { return false; }
  [[nodiscard]] virtual Shared<FlightLoop> flight_loop() { return nullptr; }

  bool takes_chunks = true;  ///< while no sink does, a step is not recorded
  Effort effort{};
  Vector<EntityId> watched{};  ///< those whose reasons it wants after every step

 protected:
  ~ReelSink() = default;
};

/// What a recorder's `reasons_per_step` comes to.
inline Effort recording_effort(double reasons_per_step) {
  return {.reasons = reasons_per_step,
          .spare_reasons = 8 * reasons_per_step,
          .drawn_numbers = 600,
          .drawing_gap = reasons_per_step > 0 ? 0.1 : math::infinity};
}

/// Turns a world's steps into the chunks of a recording, once for however many sinks there are. The world is
/// recorded for as long as it has one.
class Reel final : public Tape, public std::enable_shared_from_this<Reel> {
 public:
  explicit Reel(World& world) : world_(&world) {}
  Reel(const Reel&) = delete;
  Reel& operator=(const Reel&) = delete;
  ~Reel() override { let_go(); }

  /// The world's own, or else a new one. Refuses during a step, a world that is being played back, and one
  /// whose state is not valid. `scenario` may be null.
  static Result<Shared<Reel>> of(World& world, const Scenario* scenario);
  /// What a recording's header holds.
  static Value header_of(const Scenario* scenario);

  /// Gives the sink the definitions, the state and the film of this moment, and then each step's chunks.
  void open_for(ReelSink& sink);
  /// Gives it only the chunks from now on.
  void add(ReelSink& sink);
  void remove(ReelSink& sink);
  /// Null for a sink that has left.
  [[nodiscard]] std::span<ReelSink* const> sinks() const { return sinks_; }

  /// The chunks that every recording starts with: the signature, all keys so far, and this header.
  [[nodiscard]] std::string opening(const Value& header);
  /// Chunks that add the present state and everyone's reasons to the last tick. Empty if the game has changed
  /// the world since, or it is gone.
  [[nodiscard]] std::string closing(bool has_state);
  /// A `Chunk::reasons` for one agent, as the world now is.
  [[nodiscard]] std::string reasons_chunk(EntityId agent);
  /// The last chunks of their kinds.
  [[nodiscard]] const Shared<const std::string>& definitions() const { return definitions_; }
  [[nodiscard]] const Shared<const std::string>& level() const { return level_; }
  [[nodiscard]] bool is_stepping() const { return is_stepping_; }

  Result<void> step(Stepper stepper, double dt, FunctionRef<Result<void>()> run) override;
  std::optional<Value> answer(const Question& question, FunctionRef<std::optional<Value>()> call) override;
  void stage_destroyed() override { world_ = nullptr; }
  [[nodiscard]] Shared<Reel> reel() override { return shared_from_this(); }

 private:
  struct KeptAnswer {
    Name callback{};
    EntityId other{};
    Value answer{};
    double time = 0;
  };

  void let_go();
  [[nodiscard]] bool is_recording() const;
  bool note_changes();
  void end_step();
  void add_definitions();
  void pack_state(std::uint64_t hash);
  void put_state(std::uint64_t hash);
  void put_film(const Capture& capture);
  void gather_clues(const Capture& capture);
  /// Makes a chunk of `contents_`, after giving every sink the keys that are new. Valid until the next call.
  std::string_view seal(Chunk kind);
  void send(Chunk kind, std::string_view chunk) const;
  void keep(const Question& question, const Value& answer);
  /// Runs `look` with the game's callbacks replaced by their last answers.
  void without_asking(FunctionRef<void()> look);

  World* world_;
  Vector<ReelSink*> sinks_;
  bool is_stepping_ = false;
  bool is_answering_ = false;
  bool is_looking_ = false;
  KeyTable keys_;
  std::size_t sent_keys_ = 0;
  std::optional<std::uint64_t> definitions_hash_;
  Shared<const std::string> definitions_;
  Shared<const std::string> level_;

  Capture left_;            ///< by the last step
  std::uint64_t hash_ = 0;  ///< of that
  Capture found_;           ///< as this step began
  bool must_send_all_ =
      false;  ///< some sink has not seen what the last step left, or the definitions are new
  UnchangedParts unchanged_;
  ByteWriter patch_;
  ByteWriter last_patch_;
  ByteWriter changes_;

  Camera camera_;
  FilmWriter film_;
  Clues clues_;
  Vector<EntityId> watched_;
  Vector<Vector<KeptAnswer>> kept_answers_;  ///< by the slot of who asked

  Checkpoint hashed_;
  ByteWriter answers_;
  ByteWriter contents_;
  ByteWriter sealed_;
};

}  // namespace wits::detail
