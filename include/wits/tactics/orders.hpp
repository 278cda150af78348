#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/entity_table.hpp>
#include <wits/core/stage.hpp>

namespace wits {

/// Later versions may add kinds, so give a `switch` a default.
enum class OrderKind : std::uint8_t {
  move_to,   ///< go to `position`
  follow,    ///< keep to `follow_point`, by `target`
  attack,    ///< go for `target`, which was last known at `position`
  hold,      ///< stay at `position`, or in cover within `distance` of it; face and fight any `target`
  flee,      ///< get away from `target`, or with none from `position`
  interact,  ///< go to `target`
  custom,    ///< the game's own, told by `name`
};
constexpr std::array<std::string_view, 7> enum_names(OrderKind /*kind*/) {
  return {"move_to", "follow", "attack", "hold", "flee", "interact", "custom"};
}

/// What an agent has been told to do, by the game or by its squad.
struct Order {
  static constexpr std::uint8_t squad_tier = 0;
  static constexpr std::uint8_t game_tier = 1;

  OrderKind kind = OrderKind::hold;
  EntityId target{};  ///< needed by follow, attack and interact
  Vec3 position{};
  float distance = 2.5F;  ///< metres, 0 to 10⁶: the gap to follow at, or how near counts as there
  bool run = false;
  Name name{};                    ///< the squad command that it came from, or the game's own word
  std::uint8_t tier = game_tier;  ///< it cannot replace a standing order of a higher tier
  bool then_hold = true;          ///< a finished move_to becomes a hold there
  bool in_formation = false;      ///< follow: `position` is a slot that the giver keeps up to date

  friend bool operator==(const Order&, const Order&) = default;

  [[nodiscard]] bool needs_target() const {
    return kind == OrderKind::follow || kind == OrderKind::attack || kind == OrderKind::interact;
  }

  void fields(Archive& archive) {
    archive.field("kind", kind, limits::any.required());
    archive.field("target", target);
    archive.field("position", position, limits::coordinate);
    archive.field("distance", distance, Limits::between(0, 1e6));
    archive.field("run", run);
    archive.field("name", name);
    archive.field("tier", tier);
    archive.field("then_hold", then_hold);
    archive.field("in_formation", in_formation);
    archive.require(target || !needs_target(), "target", "this kind of order needs a target");
    archive.require(kind != OrderKind::custom || !name.empty(), "name", "a custom order needs a name");
  }
};

enum class OrderStatus : std::uint8_t { none, active, succeeded, failed, cancelled };
constexpr std::array<std::string_view, 5> enum_names(OrderStatus /*status*/) {
  return {"none", "active", "succeeded", "failed", "cancelled"};
}

/// An agent's latest order, and how it stands.
struct OrderRecord {
  Order order{};
  OrderStatus status = OrderStatus::none;
  Name reason{};             ///< why it failed or was cancelled
  std::uint32_t serial = 0;  ///< changes with each new order, so that a task can tell when to start over
  Name veto{};               ///< why the agent takes no new orders; empty if it does

  void fields(Archive& archive) {
    archive.field("order", order);
    archive.field("status", status);
    archive.field("reason", reason);
    archive.field("serial", serial);
    archive.field("veto", veto);
  }
};

/// Keeps one order for each agent. It carries none out: a kit or the game reads `current`, acts, and calls
/// `finish` or `fail`. Raises "order_given" and "order_done", with the kind in `detail`, and "order_failed"
/// and "order_cancelled", with the reason. An order whose target is removed ends in the next sense phase:
/// an attack or a flight is done, a follow or an interaction fails, and any other loses its target.
class OrderSystem final : public System {
 public:
  explicit OrderSystem(Stage& stage) : stage_(stage) {}

  /// Replaces the agent's order. Giving the standing order again changes nothing. Refused with
  /// `wrong_state` under a veto, and with `conflict` by a standing order of a higher tier.
  Result<void> give(EntityId agent, const Order& order);
  /// Whether neither of those two would refuse. Unlike a refusal, this allocates nothing.
  [[nodiscard]] bool accepts(EntityId agent, std::uint8_t tier = Order::game_tier) const;
  /// Moves the standing order's `position`, without making it a new order.
  Result<void> set_position(EntityId agent, Vec3 position);

  /// Each of these three ends the standing order, or returns false if there is none.
  bool finish(EntityId agent);
  bool fail(EntityId agent, const Name& reason);
  bool cancel(EntityId agent, const Name& reason = "cleared");

  /// Treats every order that names this target as if it had been removed.
  void drop_target(EntityId target);

  /// While a reason is set, such as "wounded", the agent takes no new orders. Empty lifts the veto.
  Result<void> set_veto(EntityId agent, const Name& reason);

  /// The standing order, or null.
  [[nodiscard]] const Order* current(EntityId agent) const {
    const OrderRecord* found = records_.find(agent);
    return found != nullptr && found->status == OrderStatus::active ? &found->order : nullptr;
  }
  /// Null if the agent has never had an order or a veto.
  [[nodiscard]] const OrderRecord* record(EntityId agent) const { return records_.find(agent); }

  [[nodiscard]] std::string_view name() const override { return "orders"; }
  void sense() override;
  void forget(EntityId entity) override { records_.erase(entity); }
  void fields(Archive& archive) override { records_.fields(archive, "records", stage_.entities()); }
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] bool only_carries_out() const override { return true; }
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  OrderRecord& reach(EntityId agent);
  void lose_target(EntityId agent, OrderRecord& record);
  bool end(EntityId agent, OrderStatus status, const Name& reason);
  void announce(std::string_view what, EntityId agent, const Order& order, Name detail);

  Stage& stage_;
  EntityTable<OrderRecord> records_;
};

/// Whether the point is ahead of a moving leader and within 0.9 m of its next 1.5 s of travel.
bool is_in_the_way(const Vehicle& leader, Vec3 point);

/// Where one who has a follow order should be: its slot in formation, or else beside and a little behind
/// the leader, on the side that it is on now, and never in the leader's way.
Vec3 follow_point(const Order& order, const Vehicle& leader, Vec3 follower);

}  // namespace wits
