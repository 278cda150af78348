#pragma once

#include <optional>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/governors/policy.hpp>

/// The three ready-made classes. Distances are metres on the ground, 0 to 10⁹; costs are 0 or more; a
/// speed is 0 to 10⁶, or empty to leave it to the game.
namespace wits {

struct KnightOptions {
  float reach = 1.6F;
  float rush_range = 3.5F;
  float guard_radius = 2.5F;  ///< it blocks telegraphs this near
  double area_cost = 20;
  std::optional<double> approach_speed = 1.05;

  void fields(Archive& archive) {
    archive.field("reach", reach, limits::distance);
    archive.field("rush_range", rush_range, limits::distance);
    archive.field("guard_radius", guard_radius, limits::distance);
    archive.field("area_cost", area_cost, Limits::at_least(0));
    archive.field("approach_speed", approach_speed, limits::speed);
  }
};

/// Closes to melee, holds its guard through a telegraph, rushes, and sweeps groups.
inline Result<ClassPolicy> knight_policy(const KnightOptions& options = {}) {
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
      .defence = {{.name = "hold-guard",
                   .when = guarding,
                   .threat_radius = options.guard_radius,
                   .intent = wait_because("hold-guard-through-telegraph")},
                  {.name = "release-guard", .when = guarding, .action = "knight_unblock"},
                  {.name = "await-release", .when = guarding, .intent = wait_because("action-not-ready")},
                  {.name = "block", .threat_radius = options.guard_radius, .action = "knight_block"}},
      .combat = {
          {.name = "area",
           .when = [=](Now now) { return now.group && now.actor.resource >= options.area_cost; },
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

struct HunterOptions {
  float range = 8;          ///< the far edge of its band
  float comfort_range = 4;  ///< the near edge, at most `range`
  float roll_range = 3;     ///< it rolls away from an enemy nearer than this
  float dodge_radius = 8;   ///< and from a telegraph this near
  double rite_cost = 30;
  double boss_hp = 180;  ///< the `max_hp` from which an enemy is worth the rite
  std::optional<double> retreat_speed = 1.15;

  void fields(Archive& archive) {
    archive.field("range", range, limits::distance);
    archive.field("comfort_range", comfort_range, Limits::between(0, range));
    archive.field("roll_range", roll_range, limits::distance);
    archive.field("dodge_radius", dodge_radius, limits::distance);
    archive.field("rite_cost", rite_cost, Limits::at_least(0));
    archive.field("boss_hp", boss_hp, Limits::at_least(0));
    archive.field("retreat_speed", retreat_speed, limits::speed);
  }
};

/// Keeps to a ranged band, rolls out of pressure, traps groups, and saves its rite for bosses.
inline Result<ClassPolicy> hunter_policy(const HunterOptions& options = {}) {
  WITS_TRY(validate(options));
  using Now = const CombatSituation&;
  const auto crowded = [=](Now now) { return now.distance < options.comfort_range; };
  return ClassPolicy{
      .name = "hunter",
      .actions = {{"hunter_shot", {"hunter:shoot"}},
                  {"hunter_trap", {"hunter:trap"}},
                  {"hunter_roll", {"hunter:roll"}, false},
                  {"hunter_rite", {"hunter:rite"}}},
      .defence = {{.name = "dodge",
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

struct MageOptions {
  float range = 9;
  float blink_range = 3;  ///< it blinks away from an enemy nearer than this
  float ward_radius = 5;  ///< it wards against telegraphs this near
  double area_cost = 25;

  void fields(Archive& archive) {
    archive.field("range", range, limits::distance);
    archive.field("blink_range", blink_range, limits::distance);
    archive.field("ward_radius", ward_radius, limits::distance);
    archive.field("area_cost", area_cost, Limits::at_least(0));
  }
};

/// Wards telegraphs, blinks out of danger, blasts groups, and backs away between bolts.
inline Result<ClassPolicy> mage_policy(const MageOptions& options = {}) {
  WITS_TRY(validate(options));
  using Now = const CombatSituation&;
  return ClassPolicy{
      .name = "mage",
      .actions = {{"mage_bolt", {"mage:bolt"}},
                  {"mage_area", {"mage:cast-area"}},
                  {"mage_blink", {"mage:blink"}},
                  {"mage_ward", {"mage:ward"}, false}},
      .defence = {{.name = "ward",
                   .threat_radius = options.ward_radius,
                   .ability = "mage-ward",
                   .action = "mage_ward"}},
      .combat = {{.name = "blink",
                  .when = [=](Now now) { return now.distance < options.blink_range; },
                  .ability = "blink",
                  .action = "mage_blink"},
                 {.name = "area",
                  .when = [=](Now now) { return now.group && now.actor.resource >= options.area_cost; },
                  .action = "mage_area"},
                 {.name = "approach",
                  .when = [=](Now now) { return now.distance > options.range || !now.enemy->line_of_sight; },
                  .intent = approach_enemy()},
                 {.name = "bolt", .action = "mage_bolt"},
                 {.name = "retreat", .intent = retreat_from_enemy()}}};
}

/// "knight", "hunter" or "mage", with its default options.
inline Result<ClassPolicy> class_policy(std::string_view name) {
  if (name == "knight") return knight_policy();
  if (name == "hunter") return hunter_policy();
  if (name == "mage") return mage_policy();
  NearestName nearest(name);
  for (const char* known : {"knight", "hunter", "mage"}) nearest.consider(known);
  return Error(ErrorCode::unknown_name, "class", nearest.unknown("class"));
}

}  // namespace wits
