#pragma once

#include <span>
#include <string_view>
#include <wits/characters/character_system.hpp>
#include <wits/kits/combat/combatant.hpp>
#include <wits/steering/steering_system.hpp>

namespace wits {

/// Who struck whom. `CharacterSystem::blows` has the rest.
struct Attack {
  EntityId attacker{};
  EntityId target{};
};

/// Enemies that patrol, chase, attack, search, obey, flee and die. It raises "state_changed", "attack" and
/// "gave_up", and adds the systems that it needs to the world.
class CombatSystem final : public System, detail::Kit {
 public:
  explicit CombatSystem(Stage& stage);

  /// As `CharacterSystem::set_map`.
  Result<void> set_map(const Shared<NavMap>& map, double sound_through_walls = 0.5);
  Result<void> set_map(const Shared<const Grid>& grid, double sound_through_walls = 0.5) {
    return set_map(grid ? make_nav_map(grid) : nullptr, sound_through_walls);
  }

  /// Names a rewired `combat_chart()`, for `CombatantOptions::machine` and for saves. Defining a name again
  /// changes the combatants that have it.
  Result<void> define_machine(const Name& name, StateChart chart);

  /// Adds an entity, with yuka-kit's base behaviours.
  Result<EntityId> spawn(const CombatantOptions& options);
  /// The same for an entity that exists. It keeps its name, position, heading and game id.
  Result<void> add(EntityId entity, const CombatantOptions& options);
  /// As `CharacterSystem::remove`, for a combatant.
  Result<void> remove(EntityId combatant);

  /// Null takes the target away. A combatant with senses makes its target perceivable.
  Result<void> set_target(EntityId combatant, EntityId target);
  /// Leaves the present state and enters this one, such as "flee" or "dead". Refuses an unknown name, and any
  /// for one that has been killed.
  Result<void> set_state(EntityId combatant, std::string_view state);

  /// Each is null, or empty, for an entity that is no combatant.
  [[nodiscard]] Name state(EntityId combatant) const;
  [[nodiscard]] const StateMachine* machine(EntityId combatant) const;
  [[nodiscard]] const Combatant* find(EntityId combatant) const;

  /// The last step's blows by combatants, and by agents that are no characters, in id order. Valid until the
  /// next call.
  [[nodiscard]] std::span<const Attack> attacks() const;

  [[nodiscard]] std::string_view name() const override { return "combat"; }
  void prefetch(EntityId entity) const override { combatants_.prefetch(entity); }
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;

 private:
  using Brain = detail::MachineBrain<CombatSystem>;
  friend Brain;

  [[nodiscard]] Result<void> admit(const CombatantOptions& options) const;
  [[nodiscard]] Result<void> expect_combatant(EntityId entity) const;
  template <class Call>
  void as_own(const TaskContext& context, StateMachine& machine, Call call);
  Status think(StateMachine& machine, const TaskContext& context);
  void show(EntityId entity, Combatant& combatant);
  void load_beliefs_of_version_1(Archive& archive, EntityId entity, Combatant& combatant);
  void dismiss(EntityId entity) override;
  void lay_to_rest(EntityId dead) override;

  Stage& stage_;
  CharacterSystem& characters_;
  SteeringSystem& steering_;
  Registry<Name> machines_{"machine"};         ///< each one's name in `brains_`
  mutable EntityTable<Combatant> combatants_;  ///< `find` brings a focus up to date
  mutable Vector<Attack> attacks_;
};

}  // namespace wits
