#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/perception/awareness.hpp>
#include <wits/perception/hearing.hpp>

namespace wits {

struct MemoryOptions {
  double half_life = 8;             ///< seconds in which confidence halves, above 0
  double forget_below = 0.05;       ///< the confidence under which a record is hidden, 0 to 1
  std::uint32_t capacity = 256;     ///< records, 1 to 100,000
  double hearing_confidence = 0.5;  ///< what a noise or a scent gives, 0 to 1

  friend bool operator==(const MemoryOptions&, const MemoryOptions&) = default;

  void fields(Archive& archive);
};

/// Where and when one sense last found a target.
struct SensedAt {
  Vec3 position{};  ///< metres
  double time = 0;  ///< seconds
  Sense sense = Sense::sight;
  double loudness = 0;  ///< for hearing: the level as perceived
  Name kind{};          ///< for hearing: the noise's

  void fields(Archive& archive) {
    archive.field("position", position);
    archive.field("time", time);
    archive.field("sense", sense);
    if (sense != Sense::hearing) return;
    archive.field("loudness", loudness);
    archive.field("kind", kind);
  }
};

/// What is known of one target, as of the time asked about.
struct MemoryRecord {
  TargetId target{};
  double confidence = 0;        ///< 0 to 1, decayed
  double last_sensed_time = 0;  ///< seconds
  SensedAt last_known{};        ///< the newest evidence; sight wins a tie
  std::optional<SensedAt> last_seen{};
  std::optional<SensedAt> last_heard{};
  // These three stay 0 unless the observer has `AwarenessOptions`.
  double awareness = 0;  ///< 0 to 1
  double stimulus = 0;   ///< 0 to 1: the strongest sense of it at the last look
  bool spotted = false;

  void fields(Archive& archive) {
    archive.field("target", target);
    archive.field("confidence", confidence);
    archive.field("last_sensed_time", last_sensed_time);
    archive.field("last_known", last_known);
    archive.field("last_seen", last_seen);
    archive.field("last_heard", last_heard);
    archive.field("awareness", awareness);
    archive.field("stimulus", stimulus);
    archive.field("spotted", spotted);
  }
};

struct RecordNoiseOptions {
  TargetId target{};                   ///< nobody means the noise's source
  std::optional<double> confidence{};  ///< 0 to 1; empty means `hearing_confidence`
};

/// One record for each target, fed by every sense. Reading never changes it.
class PerceptionMemory {
 public:
  static constexpr std::string_view schema = "arcade-ai-yuka-perception-memory";

  PerceptionMemory() = default;
  static Result<PerceptionMemory> create(const MemoryOptions& options);

  /// Raises what is left of the confidence to `confidence`, if that is more. Evidence may come out of order.
  Result<void> record_sighting(const TargetId& target, Vec3 position, double time, double confidence = 1);
  Result<void> record_noise(const HeardNoise& heard, const RecordNoiseOptions& options = {});

  /// These four leave out the records whose confidence at `now` is under `forget_below`, and awareness 0.
  [[nodiscard]] std::optional<MemoryRecord> get(const TargetId& target, double now) const;
  [[nodiscard]] std::optional<SensedAt> last_known_position(const TargetId& target, double now) const;
  [[nodiscard]] std::optional<MemoryRecord> strongest(double now) const;
  /// Replaces `found` with the records by confidence, then recency, then id.
  void recall(double now, Vector<MemoryRecord>& found) const;

  /// Visits, in id order, the entities that were sensed after `time` and that `wants` takes.
  void for_each_since(double time, FunctionRef<bool(EntityId)> wants,
                      FunctionRef<void(EntityId, const SensedAt&)> visit) const;

  /// Deletes the hidden records, and returns how many.
  std::size_t prune(double now);
  /// Returns false, and does nothing, if there is no such record.
  bool forget(const TargetId& target);
  void clear() { records_.clear(); }

  /// Hidden records count until they are pruned.
  [[nodiscard]] std::size_t size() const { return records_.size(); }
  [[nodiscard]] const MemoryOptions& options() const { return options_; }

  /// yuka-kit's JSON, which has no place for awareness, touch or smell. Each record is dated by its newest
  /// sighting or noise, and one with neither is left out.
  [[nodiscard]] Value snapshot() const { return to_value(*this); }
  static Result<PerceptionMemory> restore(const Value& snapshot) {
    return from_value<PerceptionMemory>(snapshot);
  }

  /// The same shape as `snapshot`.
  void fields(Archive& archive);

 private:
  friend class PerceptionSystem;

  /// In doubles, so that a snapshot from yuka-kit goes back to it unchanged.
  struct Evidence {
    std::array<double, 3> position{};
    double time = 0;

    void fields(Archive& archive);
  };
  struct Stored {
    TargetId target{};
    double confidence = 0;  ///< as at `last_sensed_time`
    double last_sensed_time = 0;
    Evidence seen{};
    Evidence heard{};
    double loudness = 0;
    Name kind{};
    bool was_seen = false;
    bool was_heard = false;
    bool spotted = false;
    Sense trace = Sense::sight;  ///< touch or smell while that is the newest evidence
    Vec3 traced_at{};
    float awareness = 0;
    float stimulus = 0;

    [[nodiscard]] bool is_traced() const { return trace == Sense::touch || trace == Sense::smell; }
    void fields(Archive& archive, bool as_snapshot);
  };

  [[nodiscard]] std::size_t position_of(const TargetId& target) const;
  [[nodiscard]] const Stored* find(const TargetId& target) const;
  Stored* find(const TargetId& target) { return const_cast<Stored*>(std::as_const(*this).find(target)); }
  [[nodiscard]] double decayed(double confidence, double since, double now) const;
  [[nodiscard]] double confidence_of(const Stored& stored, double now) const {
    return decayed(stored.confidence, stored.last_sensed_time, now);
  }
  [[nodiscard]] bool is_hidden(const Stored& stored, double confidence) const {
    return confidence < options_.forget_below && stored.awareness == 0;
  }
  static MemoryRecord read(const Stored& stored, double confidence);
  static Awareness awareness_in(const Stored& stored);
  static Result<void> validate_sighting(const TargetId& target, Vec3 position, double time,
                                        double confidence);

  // These may leave the memory over its capacity, until `evict`.
  Stored& reinforce(const TargetId& target, double time, double confidence);
  Stored& note_sighting(const TargetId& target, Vec3 position, double time, double confidence);
  Stored& note_noise(const TargetId& target, const HeardNoise& heard, double confidence);
  Stored& note_trace(const TargetId& target, Sense sense, Vec3 position, double time, double confidence);
  void evict();
  /// Moves the record's time back to its newest sighting or noise, with the confidence that decays to its
  /// own.
  void backdate(Stored& stored) const;
  /// Lists the records alone, for an owner that keeps the options elsewhere.
  void record_fields(Archive& archive, std::string_view key, std::size_t most, bool as_snapshot);

  MemoryOptions options_;
  Vector<Stored> records_;  ///< in id order
};

inline Result<PerceptionMemory> validate_perception_memory_snapshot(const Value& snapshot,
                                                                    std::string_view file = {}) {
  return from_value<PerceptionMemory>(snapshot, {.file = file});
}

inline Result<PerceptionMemory> validate_perception_memory_snapshot_json(std::string_view bytes,
                                                                         std::string_view file = {}) {
  return from_json<PerceptionMemory>(bytes, {.file = file});
}

}  // namespace wits
