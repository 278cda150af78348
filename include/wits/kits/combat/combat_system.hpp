#pragma once

#include <span>
#include <string_view>
#include <wits/crowd/crowd_system.hpp>
#include <wits/fsm/state_machine.hpp>
#include <wits/goals/brain_registry.hpp>
#include <wits/kits/combat/combatant.hpp>
#include <wits/perception/perception_system.hpp>
#include <wits/steering/steering_system.hpp>

namespace wits {

/// A blow, for the game to resolve.
struct Attack {
  EntityId attacker{};
  EntityId target{};
};

/// Enemies that patrol, chase, attack, search, flee and die. It raises "state_changed", "attack" and
/// "gave_up", and adds the systems that it needs to the world.
class CombatSystem final : public System {
 public:
  explicit CombatSystem(Stage& stage);

  /// Has walls stop feet and sight, and muffle sound to `sound_through_walls` (0 to 1). Null is open
  /// ground. It sets `CrowdSystem`'s map and `PerceptionSystem`'s callbacks, which the game may then replace.
  Result<void> set_map(const Shared<NavMap>& map, double sound_through_walls = 0.5);
  Result<void> set_map(const Shared<const Grid>& grid, double sound_through_walls = 0.5) {
    return set_map(grid ? make_nav_map(grid) : nullptr, sound_through_walls);
  }

  /// Names a rewired `combat_chart()`, for `CombatantOptions::machine` and for saves.
  Result<void> define_machine(const Name& name, StateChart chart);

  /// Adds an entity, with yuka-kit's base behaviours.
  Result<EntityId> spawn(const CombatantOptions& options);
  /// The same for an entity that exists. It keeps its name, position, heading and game id.
  Result<void> add(EntityId entity, const CombatantOptions& options);

  /// Null takes the target away. A combatant with senses makes its target perceivable.
  Result<void> set_target(EntityId combatant, EntityId target);
  /// Leaves the present state and enters this one, such as "flee" or "dead". Refuses an unknown name.
  Result<void> set_state(EntityId combatant, std::string_view state);

  /// Each is null, or empty, for an entity that is no combatant.
  [[nodiscard]] Name state(EntityId combatant) const;
  [[nodiscard]] const StateMachine* machine(EntityId combatant) const;
  [[nodiscard]] const Combatant* find(EntityId combatant) const { return combatants_.find(combatant); }

  /// The blows of the last step, in id order. Valid until the next call.
  [[nodiscard]] std::span<const Attack> attacks() const;

  [[nodiscard]] std::string_view name() const override { return "combat"; }
  void prefetch(EntityId entity) const override { combatants_.prefetch(entity); }
  void forget(EntityId entity) override;
  void fields(Archive& archive) override { combatants_.fields(archive, "combatants", stage_.entities()); }
  [[nodiscard]] Value explain(EntityId entity) const override;

 private:
  struct Brain;

  [[nodiscard]] Result<void> admit(const CombatantOptions& options) const;
  [[nodiscard]] Result<void> expect_combatant(EntityId entity) const;
  void update_beliefs(EntityId entity, Combatant& combatant) const;

  Stage& stage_;
  PerceptionSystem& perception_;
  BrainRegistry& brains_;
  SteeringSystem& steering_;
  CrowdSystem& crowd_;
  Registry<Name> machines_{"machine"};  ///< each one's name in `brains_`
  EntityTable<Combatant> combatants_;
  mutable Vector<Attack> attacks_;
};

}  // namespace wits
