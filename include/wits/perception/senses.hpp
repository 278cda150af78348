#pragma once

#include <cstdint>
#include <optional>
#include <wits/perception/perception_memory.hpp>
#include <wits/perception/scent.hpp>
#include <wits/perception/vision.hpp>

namespace wits {

/// How one kind of observer senses. Many observers share one.
struct Senses {
  SightOptions sight{};
  HearingOptions hearing{};
  MemoryOptions memory{};
  float eye_height = 1.6F;  ///< metres above the body at which rays start or end, 0 to 10⁶
  double rate = 10;         ///< looks a second, 0 (blind) to infinity (every step)
  float touch_range = 0;    ///< metres within which it feels a target on any side, 0 to 10⁹
  double smell = 0;         ///< how keen its nose is, 0 to 1000; at 1 a fresh mark carries 6 m in still air
  std::optional<AwarenessOptions> awareness{};  ///< without it, a target is spotted the moment it is seen

  friend bool operator==(const Senses&, const Senses&) = default;

  void fields(Archive& archive) {
    archive.field("sight", sight);
    archive.field("hearing", hearing);
    archive.field("memory", memory);
    archive.field("eye_height", eye_height, Limits::between(0, 1e6));
    archive.field("rate", rate, Limits::at_least(0).or_infinite());
    archive.field("touch_range", touch_range, limits::distance);
    archive.field("smell", smell, Limits::between(0, 1000));
    archive.field("awareness", awareness);
  }
};

struct ObserverOptions {
  std::uint32_t looks_for = 0xFFFFFFFF;  ///< it seeks the targets whose `mask` shares a bit with this
  std::uint8_t expected_targets =
      4;  ///< it has room for this many from the start, and allocates for more; not saved

  void fields(Archive& archive) { archive.field("looks_for", looks_for); }
};

struct PerceivableOptions {
  std::uint32_t mask = 1;    ///< bits of the game's choosing, such as one for each team
  float height = 1;          ///< metres above the body at which rays aim, 0 to 10⁶
  float footsteps_walk = 0;  ///< metres that its steps carry, from 0.3 m/s; 0 to 10⁶
  float footsteps_run = 0;   ///< the same when it runs
  float runs_above = 2;      ///< metres a second, 0 to 10⁶
  float scent = 0;           ///< the strength of the trail that it leaves, 0 to 1
  // Each multiplies the range of graded sight, and is 0 to 100.
  std::optional<float> size{};        ///< empty is √(bounding_radius / 0.4), held within 0.7 to 1.4
  std::optional<float> visibility{};  ///< empty is 0.75 under 0.2 m/s, 1.25 when it runs, and otherwise 1

  void fields(Archive& archive) {
    archive.field("mask", mask);
    archive.field("height", height, Limits::between(0, 1e6));
    archive.field("footsteps_walk", footsteps_walk, Limits::between(0, 1e6));
    archive.field("footsteps_run", footsteps_run, Limits::between(0, 1e6));
    archive.field("runs_above", runs_above, limits::speed);
    archive.field("scent", scent, limits::fraction);
    archive.field("size", size, Limits::between(0, 100));
    archive.field("visibility", visibility, Limits::between(0, 100));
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
  HearingReport footsteps{};
  double touch = 0;  ///< its strength, 0 to 1
  SmellReport smell{};

  void fields(Archive& archive) {
    archive.field("observer", observer);
    archive.field("target", target);
    archive.field("visible", visible);
    archive.field("sight", sight);
    archive.field("hearing", hearing);
    archive.field("noise", noise);
    archive.field("memory", memory);
    archive.field("footsteps", footsteps);
    archive.field("touch", touch);
    archive.field("smell", smell);
  }
};

}  // namespace wits
