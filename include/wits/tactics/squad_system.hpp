#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/tactics/orders.hpp>
#include <wits/tactics/squad.hpp>

namespace wits {

/// Squads and packs. In its decide phase each squad weighs what its members have reported, picks a command,
/// and turns that into orders in the `OrderSystem`. Slots keep to the `NavSystem`'s maps, if there is one.
/// Raises "squad_command", "squad_leader" and "pack_alert", each for the leader.
class SquadSystem final : public System {
 public:
  explicit SquadSystem(Stage& stage) : stage_(stage), orders_(stage.add_system<OrderSystem>()) {}

  /// Adds a squad, or changes its options.
  Result<void> set_squad(const Name& squad, const SquadOptions& options = {});
  /// Cancels the orders that it gave. Returns false, and does nothing, if there is no such squad.
  bool remove_squad(std::string_view squad);
  /// Takes the entity out of any other. The first to join leads, and when a leader goes the next does.
  Result<void> join(std::string_view squad, EntityId entity);
  /// Returns false, and does nothing, if it is in none.
  bool leave(EntityId member);
  Result<void> set_leader(EntityId member);

  /// Each of these two is null if there is none, and valid until a squad is added or removed.
  [[nodiscard]] const Squad* find(std::string_view squad) const;
  [[nodiscard]] const Squad* squad_of(EntityId member) const;
  /// In name order.
  [[nodiscard]] std::span<const Squad> squads() const { return squads_; }

  /// The game's own command, which stands until another; none hands the squad back to its assessments.
  Result<void> command(std::string_view squad, std::optional<SquadCommand> forced);
  /// Where the leader takes the squad while the command is `follow`. It is dropped on arrival.
  Result<void> set_goal(std::string_view squad, std::optional<Vec3> goal);

  /// What members tell their squad. From an entity in no squad, these are accepted and do nothing.
  /// Morale is -1 to 1.
  Result<void> report(EntityId member, double morale, bool in_cover);
  /// During a step the next three settle at commit, where the lowest member id has the last word.
  /// Counts an enemy among those known.
  Result<void> report_enemy(EntityId member, EntityId enemy, Vec3 position);
  /// The same, and makes it the shared target. A null enemy shares a bare position.
  Result<void> share_target(EntityId member, EntityId enemy, Vec3 position);
  Result<void> raise_alert(EntityId member, PackLevel level);

  /// The fresh shared target of the member's squad, or null.
  [[nodiscard]] const SharedTarget* shared_target(EntityId member) const {
    const Squad* squad = squad_of(member);
    return squad != nullptr && squad->target ? &*squad->target : nullptr;
  }
  [[nodiscard]] PackLevel alert_level(EntityId member) const {
    const Squad* squad = squad_of(member);
    return squad != nullptr ? squad->level : PackLevel::none;
  }
  /// Drops a squad's shared target. Returns whether it had one.
  bool invalidate_target(std::string_view squad);
  /// Has every squad forget an enemy.
  void forget_enemy(EntityId enemy);

  [[nodiscard]] std::string_view name() const override { return "squads"; }
  void sense() override;
  void decide() override;
  void commit() override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  struct Report {
    EntityId member{};
    EntityId enemy{};
    Vec3 position{};
    bool is_target = false;
    PackLevel level = PackLevel::none;
    std::uint32_t sequence = 0;
  };

  Result<Squad*> expect(std::string_view squad);
  Squad* own_squad(EntityId member) { return const_cast<Squad*>(squad_of(member)); }
  Result<void> post(const Report& report);
  void apply(const Report& report);
  void note_level(Squad& squad);
  void announce(std::string_view what, const Squad& squad, std::string_view detail);
  void dismiss(EntityId member);
  void regroup(Squad& squad);
  void index_members(std::size_t first_squad);
  void assess(Squad& squad);
  void adopt(Squad& squad, const SquadAssessment& assessment);
  void aim(Squad& squad);
  void update_order(EntityId member, Order order, EntityId target, Vec3 enemy);
  void assign_places(Squad& squad);
  void check_goal(Squad& squad);
  void give_orders(Squad& squad);
  void check_members(Archive& archive);
  [[nodiscard]] const Order* own_order(EntityId member) const;
  void keep_formation(Squad& squad);

  Stage& stage_;
  OrderSystem& orders_;
  Vector<Squad> squads_;
  Vector<Report> reports_;  ///< empty between steps
  bool is_collecting_ = false;
  EntityTable<std::uint32_t> squad_index_;
};

/// For one who has died but whose body stays: frees its places, cancels its order, takes it out of its
/// squad, and has every squad and order forget it as a target. It uses whichever of those systems the world
/// has.
void report_death(Stage& stage, EntityId entity);

}  // namespace wits
