#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <wits/replay/detail/reel.hpp>
#include <wits/replay/flight_recorder.hpp>

namespace wits::detail {

/// Parts of a recording, in order. They never change, so any thread may read them.
using RecordingParts = Vector<Shared<const std::string>>;

/// Keeps a reel's latest chunks, in stretches that each begin with a state, and drops the oldest stretch.
class FlightLoop final : public ReelSink, public std::enable_shared_from_this<FlightLoop> {
 public:
  static Result<void> check_options(const FlightRecorderOptions& options);
  /// `scenario` may be null.
  static Result<Shared<FlightLoop>> start(World& world, const Scenario* scenario,
                                          const FlightRecorderOptions& options);

  FlightLoop(Shared<Reel> reel, Value header, const FlightRecorderOptions& options);
  FlightLoop(const FlightLoop&) = delete;
  FlightLoop& operator=(const FlightLoop&) = delete;
  ~FlightLoop() { reel_->remove(*this); }

  /// All that it holds, as the start of a recording that the reel's next chunks go on from.
  Result<RecordingParts> so_far();
  /// The same, finished.
  Result<RecordingParts> whole();

  [[nodiscard]] std::uint64_t first_tick() const {
    return stretches_.empty() ? 0 : stretches_.front().first_tick;
  }
  [[nodiscard]] const Shared<Reel>& reel() const { return reel_; }
  [[nodiscard]] double seconds_held() const;
  [[nodiscard]] std::size_t bytes_held() const;

  void take(Chunk kind, std::string_view chunk) override;
  void end_tick(const Shot& shot) override;
  [[nodiscard]] bool wants_checkpoint() const override;
  void fail(const Error& /*error*/) override { stretches_.clear(); }
  [[nodiscard]] Shared<FlightLoop> flight_loop() override { return shared_from_this(); }

 private:
  struct Stretch {
    Shared<const std::string> definitions{};  ///< in force as it began, and shared with other stretches
    Shared<const std::string> level{};        ///< likewise; may be null
    RecordingParts parts{};
    std::size_t bytes = 0;  ///< of its parts
    double seconds = 0;
    std::uint64_t first_tick = 0;
    std::uint32_t steps = 0;
  };

  void close_part();
  [[nodiscard]] Error too_large() const;

  Shared<Reel> reel_;
  Value header_;
  FlightRecorderOptions options_;
  Vector<Stretch> stretches_;
  std::string open_part_;  ///< of the last stretch
  double now_ = 0;
  std::uint32_t steps_without_room_ = 0;
};

}  // namespace wits::detail
