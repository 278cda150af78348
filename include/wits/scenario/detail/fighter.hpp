#pragma once

#include <cstdint>
#include <optional>
#include <wits/actions/obeying.hpp>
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
  Name faction = "monsters";  ///< empty takes no part
  double hit_points = 30;
  double damage = 5;
  double cooldown = 1;
  float speed = 3;
  float radius = 0.4F;
  float sight = 12;
  float melee_range = 2;        ///< metres, as its mind has it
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
  Name state = "dormant";
  EntityId owner{};  ///< whose summoning or encounter brought it
  std::uint32_t next_waypoint = 0;
  std::uint32_t summonings = 0;
  Cooldown special{};
  Cooldown dash{};
  Cooldown pause{};  ///< until the next stroll or, for the dead, until the body goes
  Random random{};
  actions::Obey obey{};
  actions::FleeFrom flight{};

  static Fighter of(const Shared<const FighterEntry>& from) { return {.entry = from, .mind = from->mind}; }

  /// All but the entry and the two actions.
  void list(Archive& archive) {
    archive.field("state", state, limits::name);
    archive.field("owner", owner);
    archive.field("next_waypoint", next_waypoint);
    archive.field("summonings", summonings);
    archive.field("special", special);
    archive.field("dash", dash);
    archive.field("pause", pause);
    archive.field("random", random);
    mind.fields(archive);
  }
};

}  // namespace wits::detail
