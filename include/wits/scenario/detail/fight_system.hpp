#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/encounters/formation.hpp>
#include <wits/scenario/detail/fighter.hpp>
#include <wits/scenario/scenario_kinds.hpp>

namespace wits::detail {

/// Carries out what combat brains intend, as a game would. The rest of a fighter is its character.
class FightSystem final : public System, Kit {
 public:
  explicit FightSystem(Stage& stage);

  Result<void> enlist(EntityId entity, const Shared<const FighterEntry>& entry);
  /// Makes fighters round `owner`, with no wall between. The formation faces as the owner does.
  void spawn(const Shared<const FighterEntry>& entry, SpawnFormation formation, std::uint32_t seed,
             EntityId owner);
  [[nodiscard]] const Fighter* find(EntityId entity) const { return fighters_.find(entity); }

  [[nodiscard]] std::string_view name() const override { return "fights"; }
  void commit() override;
  void forget(EntityId entity) override { dismiss(entity); }
  void fields(Archive& archive) override;
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] Value explain(EntityId entity) const override;

  Registry<Shared<const FighterEntry>> entries{"fighter"};

 private:
  [[nodiscard]] const Vehicle& body_of(EntityId entity) const {
    return std::as_const(stage_).entities()[entity];
  }
  struct Brain {
    static constexpr std::string_view kind = "fighter";

    static Status update(const TaskContext& context);
  };

  void dismiss(EntityId entity) override { fighters_.erase(entity); }
  void lay_to_rest(EntityId dead) override;
  Result<void> give_mind(EntityId entity, const FighterEntry& entry);
  void load_version_1(Archive& archive, EntityId entity, Fighter& fighter);
  void take_turn(const TaskContext& context, Fighter& fighter);
  [[nodiscard]] CombatObservation observe(EntityId entity, const Fighter& fighter) const;
  Intent think(const TaskContext& context, Fighter& fighter, CombatObservation& seen);
  void carry_out(const TaskContext& context, Fighter& fighter, const Intent& intent);
  void approach(const TaskContext& context, const Fighter& fighter, Vec3 goal);
  void pass_time(EntityId entity, Fighter& fighter);
  void act(const TaskContext& context, Fighter& fighter, const Name& action);
  void tell(Name event, EntityId entity, EntityId other = {}, Name detail = {}, double amount = 0);

  Stage& stage_;
  CharacterSystem& characters_;
  CrowdSystem& crowd_;
  EntityTable<Fighter> fighters_;
  std::uint32_t spawned_ = 0;   ///< numbers the names of those made while it runs
  Vector<EntityId> summoners_;  ///< decided in this step, and settled at its commit
};

/// Reads the keys of a fighter, and names it for saves and for spawning. Null after a refusal.
Shared<const FighterEntry> read_fighter_entry(Archive& archive, const ScenarioSetup& setup);

}  // namespace wits::detail
