#pragma once

#include <cstdint>
#include <optional>
#include <wits/perception/perception_memory.hpp>
#include <wits/perception/vision.hpp>

namespace wits {

/// How one kind of observer senses. Many observers share one.
struct Senses {
  SightOptions sight{};
  HearingOptions hearing{};
  MemoryOptions memory{};
  float eye_height = 1.6F;  ///< metres above the body at which rays start or end, 0 to 10⁶
  double rate = 10;         ///< looks a second, 0 (blind) to infinity (every step)

  friend bool operator==(const Senses&, const Senses&) = default;

  void fields(Archive& archive) {
    archive.field("sight", sight);
    archive.field("hearing", hearing);
    archive.field("memory", memory);
    archive.field("eye_height", eye_height, Limits::between(0, 1e6));
    archive.field("rate", rate, Limits::at_least(0).or_infinite());
  }
};

struct ObserverOptions {
  std::uint32_t looks_for = 0xFFFFFFFF;  ///< it seeks the targets whose `mask` shares a bit with this

  void fields(Archive& archive) { archive.field("looks_for", looks_for); }
};

struct PerceivableOptions {
  std::uint32_t mask = 1;  ///< bits of the game's choosing, such as one for each team
  float height = 1;        ///< metres above the body at which rays aim, 0 to 10⁶

  void fields(Archive& archive) {
    archive.field("mask", mask);
    archive.field("height", height, Limits::between(0, 1e6));
  }
};

/// The ray that the game is asked about. The ids let it skip the two bodies' own colliders.
struct SightLine {
  Vec3 from{};
  Vec3 to{};
  EntityId observer{};
  EntityId target{};
};

/// A target that the observer's last look found.
struct VisibleTarget {
  EntityId entity{};
  Vec3 position{};  ///< metres: where it was at that look

  void fields(Archive& archive) {
    archive.field("entity", entity);
    archive.field("position", position, limits::coordinate);
  }
};

/// Why one observer does or does not sense one target, as they now stand.
struct PerceptionReport {
  EntityId observer{};
  EntityId target{};
  bool visible = false;  ///< at the last look, which `sight` may be ahead of
  SightReport sight{};
  HearingReport hearing{};
  std::optional<NoiseEvent> noise{};  ///< the target's recent noise that `hearing` is about
  std::optional<MemoryRecord> memory{};

  void fields(Archive& archive) {
    archive.field("observer", observer);
    archive.field("target", target);
    archive.field("visible", visible);
    archive.field("sight", sight);
    archive.field("hearing", hearing);
    archive.field("noise", noise);
    archive.field("memory", memory);
  }
};

}  // namespace wits
