#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/goals/think.hpp>
#include <wits/kits/combat/combat_observation.hpp>

namespace wits {

/// Makes the game's own intent for an attack. The observation has a target.
using CombatIntentMaker = Function<Intent(const CombatObservation&)>;

namespace detail {

/// Keeps the payload `{"targetId": …}`, so that only a change of target allocates.
class TargetedAction {
 public:
  /// What `maker` gives or, if it is empty, the action of this name.
  Intent make(const CombatIntentMaker& maker, std::string_view action, const CombatObservation& observation);

 private:
  Name target_id_;
  Value payload_;
};

}  // namespace detail

/// Later versions may add tactics and behaviours, so give a `switch` a default.
enum class CombatTactic : std::uint8_t { melee, ranged, charge, ambush };

constexpr std::array<std::string_view, 4> enum_names(CombatTactic /*tactic*/) {
  return {"melee", "ranged", "charge", "ambush"};
}

/// The first of these that applies is what an agent does.
enum class TacticalBehavior : std::uint8_t { flee, lurk, dormant, charge, retreat, attack, approach, hold };

constexpr std::array<std::string_view, 8> enum_names(TacticalBehavior /*behavior*/) {
  return {"flee", "lurk", "dormant", "charge", "retreat", "attack", "approach", "hold"};
}

/// Distances are in metres over the ground, 0 to 10⁹.
struct TacticalCombatOptions {
  CombatTactic tactic = CombatTactic::melee;
  float detection_range = 15;  ///< it engages a visible target within this
  float attack_range = 2;
  /// A ranged agent backs away inside 0.7 of this, and a charge starts from within it. Empty means
  /// `attack_range`.
  std::optional<float> preferred_range{};
  /// An ambush springs on an engaged target within this. Empty means half of `detection_range`, or
  /// `attack_range` if that is more.
  std::optional<float> ambush_range{};
  double retreat_health = 0;           ///< it flees at or under this share, 0 (never) to 1
  CombatIntentMaker attack_intent{};   ///< empty gives the action "attack"
  CombatIntentMaker charge_intent{};   ///< empty gives the action "charge"
  std::optional<double> move_speed{};  ///< put in each move, 0 to 10⁶; empty leaves the speed to the game

  /// All that a data file may set, which is neither the intents nor their speed.
  void fields(Archive& archive) {
    archive.field("tactic", tactic);
    archive.field("detection_range", detection_range, limits::distance);
    archive.field("attack_range", attack_range, limits::distance);
    archive.field("preferred_range", preferred_range, limits::distance);
    archive.field("ambush_range", ambush_range, limits::distance);
    archive.field("retreat_health", retreat_health, limits::fraction);
  }
};

struct TacticalDecision {
  TacticalBehavior behavior = TacticalBehavior::dormant;
  Intent intent{};
  std::optional<float> distance{};  ///< metres to the target over the ground; empty with no target

  void fields(Archive& archive) {
    archive.field("behavior", behavior);
    archive.field("intent", intent);
    archive.field("distance", distance, limits::any.optional());
  }
};

/// Turns what an enemy observes into an intent. The game owns cooldowns, damage and movement. Copies
/// share their options.
class TacticalCombatAgent {
 public:
  static Result<TacticalCombatAgent> create(TacticalCombatOptions options = {});

  /// Refuses a bad observation.
  Result<TacticalDecision> decide(const CombatObservation& observation);

  /// Whether an ambush has sprung. It lies in wait again once it has lost its target.
  [[nodiscard]] bool is_sprung() const { return sprung_; }
  [[nodiscard]] const TacticalCombatOptions& options() const { return *options_; }

  void fields(Archive& archive);
  /// The last observation, what it made of it, and the scores.
  [[nodiscard]] Value explain() const;

 private:
  TacticalCombatAgent(Shared<const TacticalCombatOptions> options, const Think& think)
      : options_(std::move(options)), think_(think) {}

  Intent intent_for(TacticalBehavior behavior);

  Shared<const TacticalCombatOptions> options_;
  Think think_;
  CombatObservation seen_;
  bool sprung_ = false;
  detail::TargetedAction action_;  ///< not state
};

}  // namespace wits
