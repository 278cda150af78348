#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <wits/goap/action.hpp>

namespace wits::soldiers {

/// What an elite soldier plans from.
struct PlanSituation {
  double health = 1;         ///< 0 to 1
  double heal_health = 0.3;  ///< at this or less it is critically wounded
  bool is_alive = true;
  bool has_weapon = false;
  bool has_ammo = false;
  bool in_cover = false;
  bool sees_enemy = false;
  bool enemy_present = false;
  bool enemy_in_range = false;
  bool has_danger = false;
  bool has_grenade_danger = false;
  bool enemy_wounded = false;
  bool near_hazard = false;
  bool is_panicked = false;
  std::optional<bool> enemy_sees_me{};  ///< empty means `sees_enemy`

  [[nodiscard]] bool is_critical() const { return health <= heal_health; }

  /// Sets the 17 world properties.
  void write_facts(goap::State& facts) const {
    facts.set("alive", is_alive).set("critically_wounded", is_critical());
    facts.set("has_weapon", has_weapon).set("has_ammo", has_ammo).set("in_cover", in_cover);
    facts.set("see_enemy", sees_enemy).set("enemy_present", enemy_present);
    facts.set("enemy_in_range", enemy_in_range).set("enemy_wounded", enemy_wounded);
    facts.set("danger", has_danger).set("danger_grenade", has_grenade_danger);
    facts.set("anomaly_near", near_hazard).set("enemy_see_me", enemy_sees_me.value_or(sees_enemy));
    facts.set("ready_to_kill", has_weapon && has_ammo && sees_enemy && enemy_in_range);
    facts.set("position_held", in_cover && !sees_enemy).set("looked_out", false);
    facts.set("at_target", !enemy_present && !has_danger);
  }
};

/// A goal of one fact, and when it is wanted.
struct SoldierGoal {
  std::string_view name;
  std::string_view fact;
  bool value;
  bool (*is_wanted)(const PlanSituation&);
};

/// The most urgent first.
inline constexpr std::array<SoldierGoal, 6> soldier_goals{{
    {"critically_wounded", "critically_wounded", false,
     [](const PlanSituation& now) { return now.is_critical(); }},
    {"panic_flee", "danger", false,
     [](const PlanSituation& now) { return now.is_panicked && now.has_danger; }},
    {"enemy_present", "enemy_present", false, [](const PlanSituation& now) { return now.enemy_present; }},
    {"danger", "danger", false, [](const PlanSituation& now) { return now.has_danger; }},
    {"anomaly_avoidance", "anomaly_near", false, [](const PlanSituation& now) { return now.near_hazard; }},
    {"default", "at_target", true, [](const PlanSituation& /*now*/) { return true; }},
}};

/// The place in `soldier_goals` of the first that is wanted.
inline std::size_t choose_goal(const PlanSituation& now) {
  std::size_t index = 0;
  while (!soldier_goals[index].is_wanted(now)) ++index;
  return index;
}

}  // namespace wits::soldiers
