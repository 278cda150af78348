#pragma once

#include <cstdint>
#include <optional>
#include <wits/characters/character.hpp>
#include <wits/core/vehicle.hpp>

namespace wits {

/// When a combatant changes state. Distances are in metres over the ground, 0 or more.
struct CombatRules {
  float detection_range = 15;  ///< patrol to chase; with senses, seeing does this instead
  float attack_range = 2.5F;   ///< chase to attack
  float chase_range = 4;       ///< attack to chase; at least `attack_range`
  float lose_range = 25;       ///< chase to patrol, by its route; with senses, losing sight starts a search
  float safe_range = 20;       ///< flee to patrol
  double attack_cooldown = 1;  ///< seconds between blows, 0 or more
  double search_time = 6;      ///< seconds spent at the last known position before giving up, 0 or more
  float search_radius = 4;     ///< round that position
  float patrol_radius = 10;    ///< round where it was enlisted, on a map and with no route
  float patrol_pace = 0.5F;    ///< the share of its speed on a map or a route, above 0 and at most 1

  void fields(Archive& archive) {
    archive.field("detection_range", detection_range, limits::distance);
    archive.field("attack_range", attack_range, limits::distance);
    archive.field("chase_range", chase_range, limits::distance);
    archive.field("lose_range", lose_range, limits::distance);
    archive.field("safe_range", safe_range, limits::distance);
    archive.field("attack_cooldown", attack_cooldown, limits::duration);
    archive.field("search_time", search_time, limits::duration);
    archive.field("search_radius", search_radius, limits::distance);
    archive.field("patrol_radius", patrol_radius, limits::distance);
    archive.field("patrol_pace", patrol_pace, Limits::above(0, 1));
    archive.require(chase_range >= attack_range, "chase_range",
                    "must be at least attack_range, or no blow would ever land");
  }
};

struct CombatantOptions {
  Name name{};
  Vec3 position{};                       ///< metres
  Vec3 heading{0, 0, 1};                 ///< any length but 0
  float speed = 3;                       ///< metres a second, 0 to 10⁶
  float mass = 1;                        ///< kilograms, above 0
  std::optional<float> max_force{};      ///< newtons, 0 to infinity; empty means twice the speed
  float max_turn_rate = math::infinity;  ///< radians a second, 0 to infinity
  float radius = 0.4F;                   ///< metres, 0 or more
  /// Whom it hunts. With senses, null means those that its `faction` is hostile to or, with no faction, any
  /// perceivable entity that it looks for and is not at peace with.
  EntityId target{};
  /// Without senses it always knows where its target is. With them it acts only on what it has sensed.
  std::optional<Senses> senses{};
  std::uint32_t looks_for = 0xFFFFFFFF;  ///< as in `ObserverOptions`
  CombatRules rules{};
  Vector<Vec3> route{};     ///< metres; patrolled in a loop
  Name machine = "combat";  ///< see `CombatSystem::define_machine`
  std::uint64_t user_id = 0;
  Name faction{};
  double damage = 10;  ///< of each blow, 0 to 10⁹

  void fields(Archive& archive) {
    archive.field("name", name);
    archive.field("position", position, limits::coordinate);
    archive.field("heading", heading, limits::coordinate);
    archive.field("route", route, limits::coordinate);
    archive.field("faction", faction);
    list_character(archive);
  }

  /// The fields but for its name, its faction and its places, for files that give those in their own way.
  void list_character(Archive& archive) {
    archive.field("speed", speed, limits::speed);
    archive.field("mass", mass, Limits::between(1e-6, 1e9));
    archive.field("max_force", max_force, Limits::at_least(0).or_infinite());
    archive.field("max_turn_rate", max_turn_rate, Limits::at_least(0).or_infinite());
    archive.field("radius", radius, limits::distance);
    archive.field("target", target);
    archive.field("senses", senses);
    archive.field("looks_for", looks_for);
    archive.field("rules", rules);
    archive.field("machine", machine, limits::name);
    archive.field("user_id", user_id);
    archive.field("damage", damage, Limits::between(0, 1e9));
  }
};

/// What one combatant has beside its `Character`. Its states and arrows reach both with `context.get`.
struct Combatant {
  CombatRules rules{};
  double damage = 10;
  bool has_senses = false;
  bool is_shown = false;  ///< whether it has been made perceivable to all
  /// Its character's enemy or, with none, the place of a noise that it has yet to look into.
  Focus focus{};

  /// Metres over the ground to where it believes its target is; infinite if it has nobody in mind.
  [[nodiscard]] WITS_INLINE float distance_from(const Vehicle& body) const {
    return focus.position ? ground_distance(body.position, *focus.position) : math::infinity;
  }
};

}  // namespace wits
