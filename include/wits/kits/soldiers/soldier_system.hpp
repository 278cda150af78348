#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/characters/character_system.hpp>
#include <wits/goap/plan_task.hpp>
#include <wits/kits/soldiers/sense_filters.hpp>
#include <wits/kits/soldiers/soldier.hpp>

namespace wits {

namespace soldiers {

class Self;

/// The goals and the ready actions of an elite, to add to and hand to `soldier_chart`.
goap::PlanTaskOptions soldier_plan(const Kind& kind);

/// The kind's machine, to rewire and hand to `SoldierSystem::define_kind`. Refuses a bad kind or plan.
Result<StateChart> soldier_chart(const Kind& kind, std::optional<goap::PlanTaskOptions> plan = {});

}  // namespace soldiers

/// Soldiers and monsters. It adds the systems that it needs to the world. The game deals all damage: it
/// reads `CharacterSystem::blows`, or "shot", "melee_hit" and "grenade_thrown", and answers with
/// `report_hit`.
class SoldierSystem final : public System, detail::Kit {
 public:
  /// Defines the kinds "human", "monster" and "mutant".
  explicit SoldierSystem(Stage& stage);

  /// As `CharacterSystem::set_map`.
  Result<void> set_map(const Shared<NavMap>& map, double sound_through_walls = 0.5);

  /// Names a kind, for `SoldierOptions` and for saves. Defining a name again, between steps, changes the
  /// soldiers of that kind, who keep what still fits.
  Result<void> define_kind(const Name& name, const soldiers::Kind& kind);
  /// The same with a chart of the game's, which must have the state "dead".
  Result<void> define_kind(const Name& name, const soldiers::Kind& kind, StateChart chart);
  /// Defines every faction and kind, or none.
  Result<void> define_roster(const soldiers::Roster& roster);
  /// Null if there is none.
  [[nodiscard]] const soldiers::Kind* find_kind(std::string_view name) const;
  [[nodiscard]] Result<void> expect_kind(std::string_view name) const;

  Result<EntityId> spawn(const soldiers::SoldierOptions& options);
  /// The same for an entity that exists. It keeps its name, position, heading and game id.
  Result<void> add(EntityId entity, const soldiers::SoldierOptions& options);

  /// These are `CharacterSystem`'s calls, and work on any character. An empty `faction` keeps the one it has.
  Result<void> add_actor(EntityId entity, const Name& faction, ActorOptions options = {}) {
    options.faction = faction;
    return characters_.add_actor(entity, options);
  }
  Result<void> remove(EntityId entity) { return characters_.remove(entity); }
  Result<void> report_hit(EntityId victim, EntityId attacker, double health) {
    return characters_.report_hit(victim, attacker, health);
  }
  Result<void> set_health(EntityId actor, double health) { return characters_.set_health(actor, health); }
  Result<void> kill(EntityId actor, EntityId killer = {}) { return characters_.kill(actor, killer); }
  Result<void> alert(EntityId soldier, Vec3 position, EntityId enemy = {}) {
    return characters_.alert(soldier, position, enemy);
  }
  [[nodiscard]] const Character* actor(EntityId entity) const { return characters_.find(entity); }

  Result<void> add_suspicion(EntityId soldier, double amount, std::optional<Vec3> position = {});
  Result<void> adjust_morale(EntityId soldier, double amount);
  /// Costs every soldier its kind's `morale.surge`.
  void surge();
  /// Raises a condition such as "stamina", or with an amount under 0 lowers it.
  Result<void> adjust_condition(EntityId soldier, std::string_view name, double amount);
  /// Replaces what it carries.
  Result<void> equip(EntityId soldier, const soldiers::Loadout& loadout);
  Result<void> set_route(EntityId soldier, std::span<const Vec3> route);
  /// Leaves the present state and enters this one. Refuses an unknown name, and any for the dead.
  Result<void> set_state(EntityId soldier, std::string_view state);

  /// Each is null, or empty, for an entity that is none.
  [[nodiscard]] const soldiers::Soldier* find(EntityId soldier) const;
  [[nodiscard]] const StateMachine* machine(EntityId soldier) const;
  [[nodiscard]] Name state(EntityId soldier) const;

  [[nodiscard]] std::string_view name() const override { return "soldiers"; }
  void sense() override;
  void commit() override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  /// On the layer "suspicion".
  void draw(DebugDraw& draw) const override;

 private:
  friend class soldiers::Self;

  using Brain = detail::MachineBrain<SoldierSystem>;
  friend Brain;
  struct Definition;
  class Senser;

  struct Row {
    soldiers::Soldier soldier{};
    const Definition* definition = nullptr;
  };

  /// What the position query now running is for.
  struct Wish {
    bool to_fight = false;
    float reach = 0;  ///< metres that its weapons carry
    PlaceId failed{};
    const Order* hold = nullptr;
    Vec3 bearing{};  ///< of its share of a search
  };

  template <class Call>
  void as_own(const TaskContext& context, StateMachine& machine, Call call);
  static Status think(StateMachine& machine, const TaskContext& context);
  void dismiss(EntityId entity) override { soldiers_.erase(entity); }
  void note_hit(EntityId victim, EntityId attacker) override;
  void note_death(EntityId dead, EntityId killer) override;
  void lay_to_rest(EntityId dead) override;

  void replace_kind(const Name& name, const Shared<const Definition>& definition);
  [[nodiscard]] Result<void> check_names(const soldiers::SoldierOptions& options,
                                         const soldiers::Kind& kind) const;
  void add_queries(Definition& definition) const;
  [[nodiscard]] Result<void> admit(const soldiers::SoldierOptions& options) const;
  Result<Row*> expect_soldier(EntityId entity);
  void shift_morale(EntityId entity, Row& row, double amount);
  void hear(const Event& noise);
  void list_row(Archive& archive, EntityId entity, Row& row, bool patched, bool is_version_1);
  void load_actors_of_version_1(Archive& archive);
  Result<void> give_body(EntityId entity, const soldiers::Kind& kind);
  /// Fits a soldier to a kind that a patch or a new definition may have changed.
  void refit(EntityId entity, Row& row);

  Stage& stage_;
  Shared<detail::NameBook> names_;
  CharacterSystem& characters_;
  PerceptionSystem& perception_;
  Relations& relations_;
  PlaceSystem& places_;
  OrderSystem& orders_;
  SquadSystem& squads_;
  BrainRegistry& brains_;
  CrowdSystem& crowd_;
  NavSystem& nav_;
  Registry<Shared<const Definition>> kinds_{"kind"};
  std::uint64_t kinds_hash_ = 0;
  float widest_witness_ = 0;

  EntityTable<Row> soldiers_;

  // Scratch.
  std::int64_t query_budget_ = 0;
  Wish wish_;
  Vector<Vec3> threats_;
  Vector<EntityId> nearby_;
  Vector<bool> is_hurt_;  ///< by slot, so that a look need not fetch each character that it sees
  Vector<PackMate> mates_;
  Vector<soldiers::Contact> contacts_;
};

}  // namespace wits
