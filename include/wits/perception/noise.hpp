#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/serialize.hpp>
#include <wits/perception/target_id.hpp>

namespace wits {

struct NoiseEvent {
  Vec3 position{};      ///< metres, within ±10⁹
  double loudness = 1;  ///< the level at the reference distance, 0 or more
  Name kind = "noise";  ///< such as "footstep"; not empty
  double time = 0;      ///< seconds
  TargetId source{};    ///< who made it, if anyone
  /// Metres that it carries, 0 to 10⁹. With 0, its level and the listener's distance model decide.
  float range = 0;

  friend bool operator==(const NoiseEvent&, const NoiseEvent&) = default;

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("loudness", loudness, Limits::at_least(0));
    archive.field("kind", kind, limits::name);
    archive.field("time", time);
    archive.field("source", source);
    archive.field("range", range, limits::distance);
  }
};

struct NoiseBufferOptions {
  double ttl = 1;                ///< seconds that a noise stays active, 0 or more
  std::uint32_t capacity = 256;  ///< noises, 1 to 100,000

  void fields(Archive& archive) {
    archive.field("ttl", ttl, limits::duration);
    archive.field("capacity", capacity, Limits::between(1, 100000));
  }
};

/// A world's recent noises, in the order they were emitted.
class NoiseBuffer {
 public:
  NoiseBuffer() = default;
  static Result<NoiseBuffer> create(const NoiseBufferOptions& options);

  /// When full, drops the noise with the smallest time, which may be this one.
  Result<void> emit(NoiseEvent event);
  /// Replaces `found` with the noises for which `now - ttl <= time <= now`.
  void active(double now, Vector<NoiseEvent>& found) const;
  /// Deletes the noises from before `now - ttl`, and returns how many.
  std::size_t prune(double now);
  void clear() { events_.clear(); }

  [[nodiscard]] std::span<const NoiseEvent> events() const { return events_; }
  [[nodiscard]] std::size_t size() const { return events_.size(); }
  [[nodiscard]] const NoiseBufferOptions& options() const { return options_; }

  /// The noises; the options are not state.
  void fields(Archive& archive) {
    archive.field("events", events_, limits::any.at_most_count(options_.capacity));
  }

 private:
  NoiseBufferOptions options_;
  Vector<NoiseEvent> events_;
};

}  // namespace wits
