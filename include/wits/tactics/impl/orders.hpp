#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/tactics/orders.hpp>

namespace wits {
namespace detail {

inline constexpr float way_width = 0.9F;  // metres to each side

inline std::string_view order_word(OrderKind kind) {
  return enum_names(kind)[static_cast<std::size_t>(kind)];
}

}  // namespace detail

WITS_IMPL OrderRecord& OrderSystem::reach(EntityId agent) {
  OrderRecord* found = records_.find(agent);
  return found != nullptr ? *found : records_.emplace(agent, OrderRecord{});
}

WITS_IMPL void OrderSystem::announce(std::string_view what, EntityId agent, const Order& order, Name detail) {
  stage_.raise({what, agent, order.target, order.position, std::move(detail)}).value();
}

WITS_IMPL bool OrderSystem::accepts(EntityId agent, std::uint8_t tier) const {
  const OrderRecord* found = records_.find(agent);
  if (found == nullptr) return stage_.entities().contains(agent);
  return found->veto.empty() && (found->status != OrderStatus::active || found->order.tier <= tier);
}

WITS_IMPL Result<void> OrderSystem::give(EntityId agent, const Order& order) {
  WITS_TRY(stage_.entities().expect(agent, "agent"));
  WITS_TRY(validate("order", order));
  if (order.target != EntityId{}) WITS_TRY(stage_.entities().expect(order.target, "order.target"));
  if (order.target == agent) return Error(ErrorCode::invalid_value, "order.target", "is the agent itself");
  OrderRecord& record = reach(agent);
  if (record.status == OrderStatus::active && record.order == order) return {};
  if (!record.veto.empty())
    return Error(ErrorCode::wrong_state, "agent", "takes no orders while " + detail::quote(record.veto));
  if (!accepts(agent, order.tier))
    return Error(ErrorCode::conflict, "order.tier", "the standing order has a higher tier");
  cancel(agent, "replaced");
  record = {.order = order, .status = OrderStatus::active, .serial = record.serial + 1};
  announce(event_names::order_given, agent, record.order, detail::order_word(order.kind));
  return {};
}

WITS_IMPL Result<void> OrderSystem::set_position(EntityId agent, Vec3 position) {
  if (!is_in_world(position)) WITS_TRY(validate("position", position, limits::coordinate));
  if (current(agent) == nullptr) return Error(ErrorCode::wrong_state, "agent", "has no standing order");
  reach(agent).order.position = position;
  return {};
}

WITS_IMPL bool OrderSystem::end(EntityId agent, OrderStatus status, const Name& reason) {
  if (current(agent) == nullptr) return false;
  OrderRecord& record = reach(agent);
  record.status = status;
  record.reason = reason;
  if (status == OrderStatus::succeeded) {
    announce(event_names::order_done, agent, record.order, detail::order_word(record.order.kind));
  } else {
    announce(status == OrderStatus::failed ? event_names::order_failed : event_names::order_cancelled, agent,
             record.order, reason);
  }
  return true;
}

WITS_IMPL bool OrderSystem::finish(EntityId agent) {
  if (!end(agent, OrderStatus::succeeded, {})) return false;
  OrderRecord& record = reach(agent);
  if (record.order.kind == OrderKind::move_to && record.order.then_hold) {
    record.order.kind = OrderKind::hold;
    record.status = OrderStatus::active;
    ++record.serial;
  }
  return true;
}

WITS_IMPL bool OrderSystem::fail(EntityId agent, const Name& reason) {
  return end(agent, OrderStatus::failed, reason);
}

WITS_IMPL bool OrderSystem::cancel(EntityId agent, const Name& reason) {
  return end(agent, OrderStatus::cancelled, reason);
}

WITS_IMPL Result<void> OrderSystem::set_veto(EntityId agent, const Name& reason) {
  WITS_TRY(stage_.entities().expect(agent, "agent"));
  WITS_TRY(validate("reason", reason));
  if (!reason.empty() || record(agent) != nullptr) reach(agent).veto = reason;
  return {};
}

WITS_IMPL void OrderSystem::lose_target(EntityId agent, OrderRecord& record) {
  if (record.order.kind == OrderKind::attack || record.order.kind == OrderKind::flee) {
    finish(agent);
  } else if (record.order.needs_target()) {
    fail(agent, "target_gone");
  } else {
    record.order.target = {};
  }
}

WITS_IMPL void OrderSystem::drop_target(EntityId target) {
  if (!target) return;
  records_.for_each(stage_.entities(), [&](EntityId agent, OrderRecord& record) {
    if (record.status == OrderStatus::active && record.order.target == target) lose_target(agent, record);
  });
}

WITS_IMPL void OrderSystem::sense() {
  records_.for_each(stage_.entities(), [&](EntityId agent, OrderRecord& record) {
    const EntityId target = record.order.target;
    if (record.status == OrderStatus::active && target && !stage_.entities().contains(target))
      lose_target(agent, record);
  });
}

WITS_IMPL Name OrderSystem::activity(EntityId entity) const {
  const Order* order = current(entity);
  if (order == nullptr) return {};
  return order->kind == OrderKind::custom ? order->name : Name(detail::order_word(order->kind));
}

WITS_IMPL Value OrderSystem::explain(EntityId entity) const {
  const OrderRecord* found = record(entity);
  return found != nullptr ? to_value(*found) : Value{};
}

WITS_IMPL void OrderSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  records_.for_each(entities, [&](EntityId agent, const OrderRecord& record) {
    if (record.status != OrderStatus::active) return;
    const Order& order = record.order;
    const Vehicle* target =
        order.needs_target() && !order.in_formation ? entities.find(order.target) : nullptr;
    const Vec3 end = target != nullptr ? target->position : order.position;
    const bool is_hostile = order.kind == OrderKind::attack || order.kind == OrderKind::flee;
    const DrawStyle style{"orders", is_hostile ? 0xE5484DU : 0x8E4EC6U, 0.6F, agent};
    draw.line(entities[agent].position, end, style);
    draw.circle(end, 0.2F, style);
  });
}

WITS_IMPL bool is_in_the_way(const Vehicle& leader, Vec3 point) {
  const Vec3 velocity = on_ground(leader.velocity);
  const Vec3 offset = on_ground(point - leader.position);
  return length(velocity) >= 0.3F && dot(offset, velocity) > 0 &&
         distance(offset, closest_point_on_segment(offset, {}, velocity * 1.5F)) < detail::way_width;
}

WITS_IMPL Vec3 follow_point(const Order& order, const Vehicle& leader, Vec3 follower) {
  if (order.in_formation) return order.position;
  constexpr float aside = 0.81915204F;  // the sine and cosine of 125°
  constexpr float ahead = -0.57357644F;
  const Vec3 velocity = on_ground(leader.velocity);
  const float speed = length(velocity);
  const LocalFrame frame = local_frame(unit(speed >= 0.3F ? velocity : on_ground(leader.heading)));
  const Vec3 side = dot(follower - leader.position, frame.side) < 0 ? -frame.side : frame.side;
  const Vec3 slot = leader.position + (side * aside + frame.forward * ahead) * order.distance +
                    side * (0.6F * math::smaller(speed / 5, 1.0F)) + velocity * 0.3F;
  return is_in_the_way(leader, slot) ? slot + side * detail::way_width : slot;
}

}  // namespace wits
