#pragma once

#include <optional>
#include <utility>
#include <wits/actions/obeying.hpp>

namespace wits::actions {

WITS_IMPL bool Obey::can_start(const TaskContext& context) {
  const auto* orders = context.find<OrderSystem>();
  const Order* order = orders != nullptr ? orders->current(context.self) : nullptr;
  if (order != nullptr && order->kind != OrderKind::custom) return true;
  context.note_failure(order == nullptr ? "it has no order" : "a custom order is the game's to carry out");
  return false;
}

// The game's order tells it where the target is. A squad's tells it only what the squad knows.
WITS_IMPL Status Obey::attack(const TaskContext& context, const Order& order) {
  Focus quarry = Subject{}.resolve(context);
  const bool sees_it = quarry.entity == order.target && quarry.in_view;
  if (order.tier != Order::squad_tier) {
    quarry = Subject{order.target}.resolve(context);
  } else if (!sees_it && !quarry.in_view) {
    (void)context.get<CrowdSystem>().face(context.self, {});
    detail::walk_to(context, order.position, {.tolerance = 1});
    return Status::running;
  }
  strike.closes_in = true;
  const Status status = strike.update(context.with(quarry));
  return order.tier == Order::squad_tier ? Status::running : status;
}

WITS_IMPL void Obey::hold(const TaskContext& context, const Order& order, float stride) {
  Focus enemy = Subject{}.resolve(context);
  const std::optional<Vec3> watched =
      enemy.in_view ? enemy.position : Subject{order.target}.resolve(context).position;
  detail::walk_to(context, order.position,
                  {.tolerance = math::clamp(order.distance, 0.1F, 1.0F), .pace = stride});
  (void)context.get<CrowdSystem>().face(context.self, watched);
  strike.closes_in = false;
  if (enemy.in_view) strike.update(context.with(enemy));
}

WITS_IMPL Status Obey::carry_out(const TaskContext& context, const Order& order) {
  const float stride = order.run ? 1 : pace;
  const Vehicle& body = context.body();
  const Vehicle* other = std::as_const(context.get<EntityManager>()).find(order.target);
  if (other == nullptr && order.needs_target()) return Status::running;  // The next sense phase ends it.
  switch (order.kind) {
    case OrderKind::move_to:
      return detail::walk_to(context, order.position, {math::clamp(order.distance, 0.1F, 1.0F), stride});
    case OrderKind::interact:
      return detail::walk_to(
          context, other->position,
          {math::larger(0.4F * order.distance, body.bounding_radius + other->bounding_radius + 0.3F),
           stride});
    case OrderKind::follow: {
      const Vec3 slot = follow_point(order, *other, body.position);
      const bool lags = ground_distance(body.position, slot) > order.distance;
      detail::walk_to(context, slot, {0.5F, lags ? 1 : stride});
      return Status::running;
    }
    case OrderKind::attack:
      return attack(context, order);
    case OrderKind::flee: {
      FleeFrom flight{{order.target, order.position}, safe_distance, escape};
      const Status status = flight.update(context);
      escape = flight.escape;
      return status;
    }
    default:
      hold(context, order, stride);
      return Status::running;
  }
}

WITS_IMPL Status Obey::update(const TaskContext& context) {
  auto* orders = context.find<OrderSystem>();
  const OrderRecord* record = orders != nullptr ? orders->record(context.self) : nullptr;
  if (record != nullptr && record->serial == serial && record->status == OrderStatus::succeeded)
    return Status::succeeded;
  if (record == nullptr || !can_start(context)) return detail::fail(context, "it has no order to carry out");
  if (std::exchange(serial, record->serial) != record->serial) {
    stop(context);
    escape = {};
    strike.watch = {};
  }
  const Status status = carry_out(context, record->order);
  if (status == Status::running) return status;
  status == Status::succeeded ? orders->finish(context.self) : orders->fail(context.self, "unreachable");
  // What the order said of an enemy goes with it.
  Character* self = detail::character_of(context);
  if (self != nullptr && record->order.kind == OrderKind::flee) self->knows.stand_down(context.now);
  return orders->current(context.self) != nullptr ? Status::running : status;
}

WITS_IMPL void Obey::parameters(Archive& archive) {
  archive.field("pace", pace, Limits::above(0, 1).about("The share of its top speed, unless told to run."));
  strike.list_blows(archive);
  archive.field("safe_distance", safe_distance, limits::distance.about("How far an order to flee takes it."));
}

WITS_IMPL void Obey::fields(Archive& archive) {
  archive.field("pace", pace, detail::pace_limits);
  archive.field("strike", strike);
  archive.field("safe_distance", safe_distance, limits::distance);
  archive.field("serial", serial);
  archive.field("escape", escape);
}

}  // namespace wits::actions
