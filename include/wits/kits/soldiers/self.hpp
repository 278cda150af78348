#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/actions/fleeing.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/kits/soldiers/world_facts.hpp>

namespace wits::soldiers {

enum class CoverUse : std::uint8_t { fight, hide };

/// A soldier as its states, arrows and plan steps see it: `context.get<Self>()`. The context also has its
/// enemy as the `Focus`, so the shared actions work in its states. A pace multiplies its kind's speed.
class Self {
 public:
  const EntityId id;
  Soldier& soldier;
  Character& character;
  Knowledge& knows;
  Notices& notices;
  const Kind& kind;
  Vehicle& body;
  const double now;

  [[nodiscard]] double health() const { return character.health; }
  /// Metres over the ground to the enemy's last known position; infinite with none.
  [[nodiscard]] WITS_INLINE float enemy_distance() const {
    return knows.enemy.position ? ground_distance(body.position, *knows.enemy.position) : math::infinity;
  }
  [[nodiscard]] double unseen_for() const { return now - knows.seen_at; }
  [[nodiscard]] bool has_lost_sight() const { return time_reached(unseen_for(), kind.rules.lost_sight); }
  /// Seconds in this state with no news of the enemy.
  [[nodiscard]] double quiet_for() const { return math::smaller(time_in_state(), now - knows.news_at); }
  [[nodiscard]] double time_in_state() const { return machine_.time_in_state(); }
  /// Whether there is something that it could fight with.
  [[nodiscard]] bool is_armed() const { return kind.is_monster() || soldier.inventory.has_rounds(); }
  /// A human in panic, a monster both badly hurt and shaken, or one whose pack is in panic.
  [[nodiscard]] bool is_afraid() const;
  /// Whether it has the nerve, the health and the rounds to go looking for a fight.
  [[nodiscard]] bool is_fit() const;
  [[nodiscard]] bool is_elite() const { return kind.plans_at(soldier.rank); }
  [[nodiscard]] CombatSituation situation() const;
  [[nodiscard]] PlanSituation plan_situation() const;
  /// Of any actor or other body; null if it is gone, inactive or dead.
  [[nodiscard]] const Vehicle* living(EntityId other) const;
  [[nodiscard]] bool is_wounded(EntityId other) const;
  [[nodiscard]] Random& random() const { return context_.random(); }

  /// Takes an arrow, unless it is disabled or missing. Returns `running`, for a state to return.
  Status fire(std::string_view arrow) const;
  /// Raises an event of this soldier's; with no position, where it stands.
  void announce(Name what, EntityId other = {}, std::optional<Vec3> where = {}, Name detail = {},
                double amount = 0) const;
  /// Raises "voice", unless the line is cooling down.
  void say(Voice line) const;
  void set_opacity(double opacity) const;

  void take_lead(Lead lead, EntityId enemy, Vec3 position) const;
  /// If suspicion is above its threshold, makes that the lead and clears it.
  bool follow_suspicion() const;
  /// Forgets an enemy that is not in view, and all suspicion.
  void stand_down() const;
  /// Gives a lead of its own to its squad or pack.
  void share_lead(PackLevel level) const;
  [[nodiscard]] PackLevel pack_level() const;

  /// Null unless it has a standing order, and takes orders.
  [[nodiscard]] const Order* order() const;
  [[nodiscard]] bool is_ordered_to(OrderKind what) const;
  /// Whether its order is one to move that stands in a fight too.
  [[nodiscard]] bool must_move() const;
  /// Where its order has it go; none for an attack, a flight or the game's own.
  [[nodiscard]] std::optional<Vec3> ordered_place() const;
  /// Walks there, and ends an order that this completes. Succeeds when there is no more walking to do.
  Status carry_out_order() const;

  /// These walk by paths, and fail if there is no way.
  Status walk_to(Vec3 goal, float pace = 1, std::optional<float> tolerance = {}) const;
  /// The same towards an enemy, unless it is unfit or its order says otherwise.
  Status advance_on(Vec3 goal, float pace = 1, std::optional<float> tolerance = {}) const;
  Status run(actions::FleeFrom& flight, float pace) const;
  /// Runs at the enemy in its pack's company.
  void chase() const;
  void stand() const;
  void face(std::optional<Vec3> point) const;
  /// Stops whatever moves or turns it.
  void halt() const;
  /// Whether it could run straight there.
  [[nodiscard]] bool is_line_clear(Vec3 to) const;
  /// Whether a ray from its eye would reach one who stood there.
  [[nodiscard]] bool has_view_of(Vec3 feet) const;
  /// Whether the point is neither forbidden nor dangerous.
  [[nodiscard]] bool is_safe(Vec3 point) const;
  /// The nearest ground that is; none if it stands on such, or there is none.
  [[nodiscard]] std::optional<Vec3> way_out() const;
  /// Its share of the ground round the lead, for the `leg`th place of a search.
  [[nodiscard]] std::optional<Vec3> search_place(std::uint32_t leg) const;

  /// Metres that its loaded weapons carry.
  [[nodiscard]] float reach() const;
  /// Fires the best weapon that is in range and ready, and then waits at least `interval` seconds.
  bool shoot(EntityId target, Vec3 position, double interval = 0) const;
  bool shoot_enemy(double interval = 0) const {
    return knows.enemy.in_view && shoot(knows.enemy.entity, *knows.enemy.position, interval);
  }
  /// Faces the enemy, fires when it can, and closes to its weapon's range.
  Status engage() const;
  /// Hits the victim if it truly is within `range` metres, with no wall or floor between. A plain "melee"
  /// blow waits for its turn.
  bool strike(EntityId victim, const Name& how, double multiplier, float range) const;
  /// Hits every enemy near the one in view that it has a line to.
  void psi_blast() const;
  /// Whether it has a grenade ready, and no friend is where that would land.
  [[nodiscard]] bool can_throw() const;
  void throw_grenade() const;
  [[nodiscard]] bool has_medkit_ready() const {
    return soldier.inventory.medkits > 0 && soldier.next.medkit.ready(now);
  }
  void use_medkit() const;
  /// The nearest body in range that has not been eaten, or null.
  [[nodiscard]] EntityId find_meal() const;
  void eat(EntityId corpse) const;

  /// Claims cover, unless it looked of late. Returns whether it holds or is claiming some.
  bool seek_cover(CoverUse use) const;
  /// Null unless it holds the lock.
  [[nodiscard]] const Place* cover() const;
  /// Whether the enemy has come round its cover, or too near.
  [[nodiscard]] bool is_flanked() const;
  /// Whether its enemy is in view, and sees it even at its cover, which is along a wall.
  [[nodiscard]] bool is_exposed() const;
  /// Where to step to, to fire from its cover.
  [[nodiscard]] Vec3 firing_place() const;
  void leave_cover() const;

 private:
  friend class wits::SoldierSystem;

  Self(SoldierSystem& system, SoldierSystem::Row& row, Character& own, const TaskContext& context,
       StateMachine& machine);

  void set_pace(float pace) const;
  void heal(double amount, const Name& how) const;
  [[nodiscard]] const Order* hold_order() const;
  [[nodiscard]] std::optional<std::size_t> best_slot(float distance, bool in_range) const;
  [[nodiscard]] QueryContext query_from(Vec3 origin) const;
  [[nodiscard]] const Candidate* ask(const PositionQuery& query, const QueryContext& asking) const;

  SoldierSystem& system_;
  const SoldierSystem::Definition& definition_;
  const TaskContext& context_;
  StateMachine& machine_;
};

/// A base for a state or a plan step that leaves the soldier standing.
struct Drill {
  static void stop(const TaskContext& context) { context.get<Self>().halt(); }
};

}  // namespace wits::soldiers
