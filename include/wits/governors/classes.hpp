#pragma once

#include <optional>
#include <string_view>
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
  float area_range = 2.5F;  ///< that its sweep reaches

  void fields(Archive& archive) {
    archive.field("reach", reach, limits::distance);
    archive.field("rush_range", rush_range, limits::distance);
    archive.field("guard_radius", guard_radius, limits::distance);
    archive.field("area_cost", area_cost, Limits::at_least(0));
    archive.field("approach_speed", approach_speed, limits::speed);
    archive.field("area_range", area_range, limits::distance.optional());
  }
};

/// Closes to melee, holds its guard through a telegraph, rushes, and sweeps groups.
Result<ClassPolicy> knight_policy(const KnightOptions& options = {});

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
Result<ClassPolicy> hunter_policy(const HunterOptions& options = {});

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
Result<ClassPolicy> mage_policy(const MageOptions& options = {});

/// "knight", "hunter" or "mage", with its default options.
Result<ClassPolicy> class_policy(std::string_view name);

}  // namespace wits
