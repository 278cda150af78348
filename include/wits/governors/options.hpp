#pragma once

#include <cstdint>
#include <wits/governors/policy.hpp>

namespace wits {

struct ClassGovernorOptions {
  /// The game's own actions for the policy's, by name. The others keep the policy's bindings.
  Vector<Named<ActionBinding>> actions{};
  double heal_threshold = 0.3;       ///< of full health, 0 to 1: at or below it, heal or seek recovery
  double flee_fraction = 0.65;       ///< of `heal_threshold`, 0 to 1: at or below it, flee until it can heal
  float interaction_radius = 1.25F;  ///< metres, 0 to 10⁹, for objectives that give no radius
  float interaction_clearance = 8;   ///< metres, 0 to 10⁹: a nearer enemy makes interaction unsafe
  std::uint32_t group_size = 3;      ///< enemies that make a group, 1 or more
  /// The game's own abilities and actions that are no slips, though they are spelt much like the policy's.
  Vector<Name> other_names{};
  float safe_distance = 12;  ///< metres, 0 to 10⁹, from the nearest enemy, at which one who flees stops
  float group_radius = 4;  ///< metres, 0 to 10⁹, round an enemy with no `cluster_size`, that its group is in

  void fields(Archive& archive) {
    archive.field("actions", actions);
    archive.field("heal_threshold", heal_threshold, limits::fraction);
    archive.field("flee_fraction", flee_fraction, limits::fraction);
    archive.field("interaction_radius", interaction_radius, limits::distance);
    archive.field("interaction_clearance", interaction_clearance, limits::distance);
    archive.field("group_size", group_size, Limits::at_least(1));
    archive.field("other_names", other_names, limits::name.optional());
    archive.field("safe_distance", safe_distance, limits::distance.optional());
    archive.field("group_radius", group_radius, limits::distance.optional());
  }
};

}  // namespace wits
