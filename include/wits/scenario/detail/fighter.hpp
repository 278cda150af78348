#pragma once

#include <cstdint>
#include <optional>
#include <wits/kits/combat/boss_tactical_agent.hpp>

namespace wits::detail {

/// One of the three kinds of combat brain.
struct FighterMind {
  std::optional<Think> preset{};
  std::optional<TacticalCombatAgent> tactics{};
  std::optional<BossTacticalAgent> boss{};

  void fields(Archive& archive) {
    if (preset) archive.field("preset", *preset);
    if (tactics) archive.field("tactics", *tactics);
    if (boss) archive.field("boss", *boss);
  }
  [[nodiscard]] Value explain() const {
    if (preset) return preset->explain();
    return tactics ? tactics->explain() : boss->explain();
  }
};

/// What a scenario says of one fighter, or of each member of a group. Times are in seconds.
struct FighterEntry {
  Name id{};
  Name team = "monsters";  ///< empty takes no part
  double hit_points = 30;
  double damage = 5;
  double cooldown = 1;
  float speed = 3;
  float radius = 0.4F;
  float sight = 12;
  double special_cooldown = 6;  ///< between charges or summonings
  Vector<Vec3> route{};
  Shared<const FighterEntry> summons{};
  std::uint32_t summon_count = 2;
  std::uint32_t summon_times = 2;
  FighterMind mind{};
};

struct Fighter {
  Shared<const FighterEntry> entry{};
  FighterMind mind{};
  double hit_points = 0;
  Name state = "dormant";
  EntityId target{};
  EntityId owner{};  ///< whose summoning or encounter brought it
  Vec3 home{};
  std::uint32_t next_waypoint = 0;
  std::uint32_t summonings = 0;
  Cooldown attack{};
  Cooldown special{};
  Cooldown dash{};
  Cooldown pause{};  ///< until the next stroll or, for the dead, until the body goes
  Random random{};

  static Fighter of(const Shared<const FighterEntry>& from) {
    return {.entry = from, .mind = from->mind, .hit_points = from->hit_points};
  }

  [[nodiscard]] bool is_alive() const { return hit_points > 0; }

  /// All but the entry.
  void list(Archive& archive) {
    archive.field("hit_points", hit_points, Limits::between(0, 1e9));
    archive.field("state", state, limits::name);
    archive.field("target", target);
    archive.field("owner", owner);
    archive.field("home", home, limits::coordinate);
    archive.field("next_waypoint", next_waypoint);
    archive.field("summonings", summonings);
    archive.field("attack", attack);
    archive.field("special", special);
    archive.field("dash", dash);
    archive.field("pause", pause);
    archive.field("random", random);
    mind.fields(archive);
  }
};

}  // namespace wits::detail
