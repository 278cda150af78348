#pragma once

#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/governors/classes.hpp>

namespace wits {
namespace detail {

inline bool is_worth_area(const CombatSituation& now, float range, double cost) {
  return now.group && now.distance <= range && now.enemy->line_of_sight && now.actor.resource >= cost;
}

}  // namespace detail

WITS_IMPL Result<ClassPolicy> knight_policy(const KnightOptions& options) {
  WITS_TRY(validate(options));
  using Now = const CombatSituation&;
  const auto guarding = [](Now now) { return now.actor.guarding; };
  return ClassPolicy{
      .name = "knight",
      .actions = {{"knight_strike", {"knight:strike"}},
                  {"knight_block", {"knight:block"}},
                  {"knight_unblock", {"knight:unblock"}, false},
                  {"knight_rush", {"knight:rush"}},
                  {"knight_area", {"knight:area"}}},
      .defense = {{.name = "hold-guard",
                   .when = guarding,
                   .threat_radius = options.guard_radius,
                   .intent = wait_because("hold-guard-through-telegraph")},
                  {.name = "release-guard", .when = guarding, .action = "knight_unblock"},
                  {.name = "await-release", .when = guarding, .intent = wait_because("action-not-ready")},
                  {.name = "block", .threat_radius = options.guard_radius, .action = "knight_block"}},
      .combat = {
          {.name = "area",
           .when = [=](Now now) { return detail::is_worth_area(now, options.area_range, options.area_cost); },
           .ability = "knight-area",
           .action = "knight_area"},
          {.name = "rush",
           .when =
               [=](Now now) { return now.distance > options.reach && now.distance <= options.rush_range; },
           .ability = "knight-rush",
           .action = "knight_rush"},
          {.name = "approach",
           .when = [=](Now now) { return now.distance > options.reach; },
           .intent = approach_enemy(options.approach_speed)},
          {.name = "strike", .action = "knight_strike"}}};
}

WITS_IMPL Result<ClassPolicy> hunter_policy(const HunterOptions& options) {
  WITS_TRY(validate(options));
  using Now = const CombatSituation&;
  const auto crowded = [=](Now now) { return now.distance < options.comfort_range; };
  return ClassPolicy{
      .name = "hunter",
      .actions = {{"hunter_shot", {"hunter:shoot"}},
                  {"hunter_trap", {"hunter:trap"}},
                  {"hunter_roll", {"hunter:roll"}, false},
                  {"hunter_rite", {"hunter:rite"}}},
      .defense = {{.name = "dodge",
                   .threat_radius = options.dodge_radius,
                   .ability = "hunter-roll",
                   .action = "hunter_roll"}},
      .combat = {{.name = "approach",
                  .when = [=](Now now) { return now.distance > options.range || !now.enemy->line_of_sight; },
                  .intent = approach_enemy()},
                 {.name = "roll",
                  .when = [=](Now now) { return now.distance < options.roll_range; },
                  .ability = "hunter-roll",
                  .action = "hunter_roll"},
                 {.name = "trap",
                  .when = [](Now now) { return now.group; },
                  .ability = "trap",
                  .action = "hunter_trap"},
                 {.name = "close-shot", .when = crowded, .action = "hunter_shot"},
                 {.name = "retreat", .when = crowded, .intent = retreat_from_enemy(options.retreat_speed)},
                 {.name = "rite",
                  .when =
                      [=](Now now) {
                        return now.enemy->max_hp >= options.boss_hp &&
                               now.actor.resource >= options.rite_cost;
                      },
                  .ability = "hunter-rite",
                  .action = "hunter_rite"},
                 {.name = "shot", .action = "hunter_shot"}}};
}

WITS_IMPL Result<ClassPolicy> mage_policy(const MageOptions& options) {
  WITS_TRY(validate(options));
  using Now = const CombatSituation&;
  return ClassPolicy{
      .name = "mage",
      .actions = {{"mage_bolt", {"mage:bolt"}},
                  {"mage_area", {"mage:cast-area"}},
                  {"mage_blink", {"mage:blink"}},
                  {"mage_ward", {"mage:ward"}, false}},
      .defense = {{.name = "ward",
                   .threat_radius = options.ward_radius,
                   .ability = "mage-ward",
                   .action = "mage_ward"}},
      .combat = {
          {.name = "blink",
           .when = [=](Now now) { return now.distance < options.blink_range; },
           .ability = "blink",
           .action = "mage_blink"},
          {.name = "area",
           .when = [=](Now now) { return detail::is_worth_area(now, options.range, options.area_cost); },
           .action = "mage_area"},
          {.name = "approach",
           .when = [=](Now now) { return now.distance > options.range || !now.enemy->line_of_sight; },
           .intent = approach_enemy()},
          {.name = "bolt", .action = "mage_bolt"},
          {.name = "retreat", .intent = retreat_from_enemy()}}};
}

WITS_IMPL Result<ClassPolicy> class_policy(std::string_view name) {
  if (name == "knight") return knight_policy();
  if (name == "hunter") return hunter_policy();
  if (name == "mage") return mage_policy();
  NearestName nearest(name);
  for (const char* known : {"knight", "hunter", "mage"}) nearest.consider(known);
  return Error(ErrorCode::unknown_name, "class", nearest.unknown("class"));
}

}  // namespace wits
