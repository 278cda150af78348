#pragma once

#include <cstdint>
#include <wits/core/archive.hpp>

/// The figures of the states. Unless a member says otherwise, a `float` is metres and a `double` is seconds
/// or damage, each 0 to 10⁶; a pace multiplies the speed, and is 0.01 to 100; health, opacity and chance are
/// 0 to 1.
namespace wits::soldiers {

struct BodyFigures {
  float speed = 4.6875F;    ///< metres a second at a pace of 1, 0 to 1,000
  float acceleration = 30;  ///< metres a second squared, 0.01 to 10⁶
  float turn_rate = 8;      ///< radians a second, above 0
  float radius = 0.4F;      ///< up to 100
  Name style = "walker";    ///< the crowd's, for the manner of moving
  float arrival = 0.375F;   ///< this near a place is there

  void fields(Archive& archive);
};

/// Idle, camp and sleep.
struct RestFigures {
  double fatigue = 0.8;  ///< the condition "stamina" above which it camps
  double camp_reaction = 0.4;
  double sleep_reaction = 0.8;
  double sleep_opacity = 0.8;
  double zone_check = 1;     ///< between looks for a way out of forbidden or dangerous ground
  float hazard_pace = 0.8F;  ///< on that way

  void fields(Archive& archive);
};

struct PatrolFigures {
  float pace = 1;
  float waypoint_radius = 0.75F;
  double pause = 1;             ///< at each waypoint
  double retry = 8;             ///< after a place that it could not reach
  float catch_up_pace = 1.25F;  ///< of a follower who lags, and of one ordered to run

  void fields(Archive& archive);
};

/// Distances from the lair of one who has one.
struct LairFigures {
  float stay = 2.5F;       ///< it comes back to within this
  float patrol = 5.625F;   ///< it roams within this
  float chase = 10.9375F;  ///< it leaves alone whatever is beyond this

  void fields(Archive& archive);
};

/// Alert and search. News of the enemy starts their times afresh.
struct SearchFigures {
  double alert_time = 5;
  double time = 8;
  float pace = 1;
  float radius = 5;             ///< round the last known position, that searchers share out
  double look_time = 2;         ///< at each place
  double intel_age = 5;         ///< for which a remembered or reported enemy is worth going after
  double share_interval = 0.5;  ///< between reports to its squad or pack

  void fields(Archive& archive);
};

struct CombatFigures {
  float range = 6.25F;           ///< that it closes to, as far as its weapon allows
  double target_lock = 3;        ///< for which it stays with a new target
  double wounded_health = 0.25;  ///< under which another counts as wounded
  float gunfire_range = 18.75F;  ///< that a shot is heard over
  float melee_range = 1.5F;
  double melee_damage = 15;
  double melee_interval = 1;

  void fields(Archive& archive);
};

struct CoverFigures {
  double search_interval = 1;   ///< after finding cover
  double retry_interval = 0.5;  ///< after finding none
  double nearness = 1.5;        ///< the weight of a short run, beside the score of the recommended type
  float overrun = 2;            ///< an enemy this near makes cover useless
  double walk_limit = 8;        ///< to get there
  double min_wait = 0.3;
  double max_wait = 0.8;
  double peek = 0.3;
  float peek_pace = 1;
  double fire = 5;
  double back = 0.4;
  Name wall_tag = "walls";  ///< places with it must hide from the enemy, and have a loophole to fight from
  float dash = 7;           ///< the farthest that it goes for cover when it knows of several enemies
  double calming = 0.1;     ///< lost morale that comes back for each second in cover

  void fields(Archive& archive);
};

/// Retreat, flee and evade_grenade.
struct FlightFigures {
  double retreat_time = 8;
  double retreat_fire_interval = 2;
  float pace = 1.5F;
  float panic_boost = 1.3F;  ///< multiplies that pace
  float safe_distance = 12.5F;
  double safe_time = 8;            ///< out of sight, which counts as safe at any distance
  double evade_time = 2;           ///< at least
  float grenade_distance = 6.25F;  ///< that it runs from a grenade

  void fields(Archive& archive);
};

struct WoundedFigures {
  double time = 15;  ///< before it flees
  float pace = 0.3F;
  float last_stand = 3.125F;  ///< within which it still fires

  void fields(Archive& archive);
};

struct ChargeFigures {
  double wind_up = 0.6;
  double time = 3;  ///< of running
  float pace = 2;
  double damage = 2;  ///< multiplies the melee damage

  void fields(Archive& archive);
};

struct StalkFigures {
  double opacity = 0.08;
  float pace = 0.4F;
  float reveal = 2.5F;  ///< from the enemy

  void fields(Archive& archive);
};

struct LeapFigures {
  double wind_up = 0.4;
  double flight = 0.35;
  double damage = 1.5;  ///< multiplies the melee damage

  void fields(Archive& archive);
};

struct PsiFigures {
  double channel = 2;
  float range = 9.375F;
  float radius = 6.25F;  ///< round the target, within which every enemy is hit
  double damage = 1;     ///< multiplies the melee damage

  void fields(Archive& archive);
};

struct InvestigateFigures {
  float pace = 1;
  double walk_limit = 10;
  double look_time = 3;
  double turns = 2;  ///< full circles in that time, up to 100

  void fields(Archive& archive);
};

struct HelpFigures {
  double walk_limit = 10;
  double time = 5;
  float reach = 0.375F;  ///< between the two bodies
  double cooldown = 30;  ///< before it helps again

  void fields(Archive& archive);
};

struct ExecutionFigures {
  double walk_limit = 8;
  float range = 2.5F;
  double aim = 0.8;
  double taunt = 1.2;
  std::uint32_t shots = 3;
  double pause = 1;
  double cooldown = 10;  ///< before the next

  void fields(Archive& archive);
};

struct MealFigures {
  double interval = 5;  ///< between thoughts of food
  double health = 0.7;  ///< at or under which it is hungry
  double chance = 0.4;
  float range = 7.8125F;
  float reach = 0.75F;
  double walk_limit = 10;
  double time = 4;
  double morale = 0.15;      ///< gained, -2 to 2
  Vector<Name> creatures{};  ///< those that eat; empty is all

  void fields(Archive& archive);
};

struct PlanFigures {
  std::int32_t rank = 5;         ///< from which a soldier plans
  double interval = 5;           ///< between plans
  double heal_health = 0.3;      ///< at or under which it is critically wounded
  std::uint32_t max_depth = 10;  ///< steps, 1 to 1,024

  void fields(Archive& archive);
};

}  // namespace wits::soldiers
