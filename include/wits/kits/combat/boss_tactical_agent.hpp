#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <wits/kits/combat/boss_brain.hpp>
#include <wits/kits/combat/tactical_agent.hpp>

namespace wits {

/// Distances are in metres over the ground, 0 to 10⁹.
struct BossTacticalOptions {
  BossBrainOptions brain{};
  float melee_range = 2;
  float preferred_range = 8;           ///< the radius of its orbit; a barrage backs away inside 0.7 of it
  float ranged_range = 14;             ///< a barrage closes in from beyond this
  std::int32_t orbit_sign = 1;         ///< 1 orbits from +x towards +z, and -1 the other way
  CombatIntentMaker melee_intent{};    ///< empty gives the action "attack"
  CombatIntentMaker ranged_intent{};   ///< with none, it never fires
  CombatIntentMaker summon_intent{};   ///< with none, it only retreats
  std::optional<double> move_speed{};  ///< put in each move, 0 to 10⁶; empty leaves the speed to the game

  /// The brain's keys stand beside the others.
  void fields(Archive& archive) {
    brain.fields(archive);
    archive.field("melee_range", melee_range, limits::distance);
    archive.field("preferred_range", preferred_range, limits::distance);
    archive.field("ranged_range", ranged_range, limits::distance);
    archive.field("orbit_sign", orbit_sign);
    archive.require(orbit_sign == 1 || orbit_sign == -1, "orbit_sign", "must be 1 or -1");
  }
};

struct BossDecision {
  std::optional<BossBehavior> behavior{};  ///< empty with nobody to fight
  std::uint32_t phase = 0;                 ///< from 0
  Intent intent{};
  std::optional<float> distance{};  ///< metres to the target over the ground; empty with no target

  void fields(Archive& archive) {
    archive.field("behavior", behavior);
    archive.field("phase", phase);
    archive.field("intent", intent);
    archive.field("distance", distance, limits::any.optional());
  }
};

/// Turns the behaviour that a `BossBrain` chooses into an intent. Copies share their options.
class BossTacticalAgent {
 public:
  static Result<BossTacticalAgent> create(BossTacticalOptions options);

  /// Refuses a bad observation. The brain's callbacks and goals are given `context`.
  Result<BossDecision> decide(const CombatObservation& observation, const TaskContext& context = {});

  BossBrain& brain() { return brain_; }
  [[nodiscard]] const BossBrain& brain() const { return brain_; }
  [[nodiscard]] const BossTacticalOptions& options() const { return *options_; }

  void fields(Archive& archive);
  /// The brain's reasons, and the last observation.
  [[nodiscard]] Value explain() const;

 private:
  BossTacticalAgent(Shared<const BossTacticalOptions> options, const BossBrain& brain)
      : options_(std::move(options)), brain_(brain) {}

  Intent intent_for(BossBehavior behavior);

  Shared<const BossTacticalOptions> options_;
  BossBrain brain_;
  CombatObservation seen_;
  detail::TargetedAction action_;  ///< not state
};

}  // namespace wits
