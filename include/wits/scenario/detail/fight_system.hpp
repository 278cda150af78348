#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/crowd/crowd_system.hpp>
#include <wits/encounters/formation.hpp>
#include <wits/scenario/detail/fighter.hpp>
#include <wits/scenario/scenario_kinds.hpp>

namespace wits::detail {

/// Plays the game's part for combat brains: picks targets, carries out intents, and keeps hit points.
class FightSystem final : public System {
 public:
  explicit FightSystem(Stage& stage) : stage_(stage), crowd_(stage.add_system<CrowdSystem>()) {}

  Result<void> enlist(EntityId entity, const Shared<const FighterEntry>& entry);
  /// Makes fighters round `owner`, with no wall between. The formation faces as the owner does.
  void spawn(const Shared<const FighterEntry>& entry, SpawnFormation formation, std::uint32_t seed,
             EntityId owner);
  [[nodiscard]] const Fighter* find(EntityId entity) const { return fighters_.find(entity); }

  [[nodiscard]] std::string_view name() const override { return "fights"; }
  void sense() override;
  void decide() override;
  void commit() override;
  void forget(EntityId entity) override { fighters_.erase(entity); }
  void fields(Archive& archive) override;
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

  Registry<Shared<const FighterEntry>> entries{"fighter"};

 private:
  [[nodiscard]] const Vehicle& body_of(EntityId entity) const {
    return std::as_const(stage_).entities()[entity];
  }
  EntityId nearest_foe(EntityId entity, const Fighter& fighter);
  [[nodiscard]] CombatObservation observe(EntityId entity, const Fighter& fighter) const;
  Intent think(EntityId entity, Fighter& fighter, CombatObservation& seen);
  void carry_out(EntityId entity, Fighter& fighter, const Intent& intent);
  void pass_time(EntityId entity, Fighter& fighter);
  void act(EntityId entity, const Name& action);
  void strike(EntityId entity, Fighter& fighter, const Name& action);
  void tell(Name event, EntityId entity, EntityId other = {}, Name detail = {}, double amount = 0);

  struct Deed {
    EntityId entity;
    Name action;
  };

  Stage& stage_;
  CrowdSystem& crowd_;
  EntityTable<Fighter> fighters_;
  std::uint32_t spawned_ = 0;  ///< numbers the names of those made while it runs
  Vector<Deed> deeds_;         ///< decided in this step, and settled at its commit
  Vector<EntityId> nearby_;
};

/// Reads the keys of a fighter, and names it for saves and for spawning. Null after a refusal.
Shared<const FighterEntry> read_fighter_entry(Archive& archive, const ScenarioSetup& setup);

}  // namespace wits::detail
