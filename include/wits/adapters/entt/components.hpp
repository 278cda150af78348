#pragma once

#include <cstdint>
#include <optional>
#include <wits/perception.hpp>

/// The components that a bridge fills in. Each is optional: a bridge writes only those that an entity has.
/// Positions are in the game's units and axes, and times in seconds.
namespace wits {

/// An entity's counterpart in a `World`.
struct AIRef {
  EntityId entity{};
  /// The game steers it, as it does a player: its velocity is read, and never written.
  bool steered_by_game = false;
  bool is_dead = false;  ///< whether its health was 0 or less when last read
};

struct AIState {
  Name state = "idle";

  friend bool operator==(const AIState&, const AIState&) = default;
};

struct AIIntent {
  Name goal{};

  friend bool operator==(const AIIntent&, const AIIntent&) = default;
};

/// The last sighting.
struct AIMemory {
  Vec3 position{};
  std::optional<double> time{};  ///< empty before the first

  friend bool operator==(const AIMemory&, const AIMemory&) = default;
};

/// The last noise heard.
struct AIHearing {
  Vec3 position{};
  std::optional<double> time{};  ///< empty before the first
  double loudness = 0;           ///< as perceived
  Name kind{};

  friend bool operator==(const AIHearing&, const AIHearing&) = default;
};

/// A memory that the game feeds itself. An observer of a `PerceptionSystem` needs none.
struct AIPerceptionMemory {
  PerceptionMemory memory{};
};

/// The strongest remembered target, or all empty.
struct AIAwareness {
  TargetId target{};
  double confidence = 0;  ///< 0 to 1
  Vec3 position{};        ///< the last known
  double time = 0;
  std::optional<Sense> sense{};

  friend bool operator==(const AIAwareness&, const AIAwareness&) = default;
};

/// These two are the game's to write. Each names an entry in its own content.
struct EnemyType {
  Name config_id{};
};

struct BossType {
  Name config_id{};
  std::uint32_t phase = 1;
};

}  // namespace wits
