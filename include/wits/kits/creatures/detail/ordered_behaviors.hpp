#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <wits/kits/creatures/detail/urgent_behaviors.hpp>

/// The behaviours that mean something only under an order. Each fails when there is none.
namespace wits::detail::creature {

inline float ordered_speed(const Turn& turn, const Order& order) {
  return order.run ? turn.species.run_speed : turn.species.walk_speed;
}

/// Goto and interact.
struct Errand : Behavior {
  static constexpr std::string_view kind = "errand";
  static constexpr bool stateless = true;

  [[nodiscard]] Status update(const TaskContext& context) const {
    Turn& turn = context.get<Turn>();
    const Order* order = turn.world.orders.current(turn.self);
    if (order == nullptr) return Status::failed;
    const bool has_thing = plan(turn).manner == Manner::interact;
    const Focus goal = has_thing ? ordered_subject(context, turn) : Focus{.position = order->position};
    if (!goal.position) return Status::failed;
    if (has_thing) turn.attend(goal);
    const float tolerance =
        has_thing ? math::larger(0.4F * order->distance, turn.contact_distance(goal.entity) + 0.3F)
                  : math::clamp(order->distance, 0.1F, 1.0F);
    const Status trip = turn.go(context, *goal.position, ordered_speed(turn, *order), tolerance);
    if (trip == Status::succeeded) {
      turn.raise(event_names::arrived, goal.entity, *goal.position,
                 enum_names(order->kind)[static_cast<std::size_t>(order->kind)]);
      turn.world.orders.finish(turn.self);
    } else if (trip == Status::failed) {
      turn.world.orders.fail(turn.self, "unreachable");
    }
    return trip;
  }
};

struct Heel : Behavior {
  static constexpr std::string_view kind = "follow";

  bool is_moving = false;

  Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    const Order* order = turn.world.orders.current(turn.self);
    const Vehicle* leader = order != nullptr ? turn.world.entities().find(order->target) : nullptr;
    if (leader == nullptr) return Status::failed;
    turn.attend({order->target, leader->position});

    Vec3 slot = follow_point(*order, *leader, turn.body.position);
    if (const NavMap* map = turn.map(); map != nullptr && !map->is_clear(leader->position, slot))
      slot = map->slide(leader->position, slot, turn.body.bounding_radius);
    const float leader_speed = length(on_ground(leader->velocity));
    const bool keeps_up = is_moving && (leader_speed > 0.3F || turn.distance_to(slot) > 0.3F);
    is_moving = keeps_up || turn.distance_to(slot) > 0.6F || is_in_the_way(*leader, turn.body.position);
    if (!is_moving) {
      turn.stand();
      return Status::running;
    }
    const float walk = turn.species.walk_speed;
    const bool runs =
        order->run || leader_speed > 1.3F * walk || turn.distance_to(leader->position) > 3 * order->distance;
    turn.go(context, slot, runs ? turn.species.run_speed : math::larger(1.2F * walk, 1.1F * leader_speed),
            0.15F);
    return Status::running;
  }

  void fields(Archive& archive) { archive.field("is_moving", is_moving); }
};

struct Stay : Behavior {
  static constexpr std::string_view kind = "hold";

  bool is_returning = false;

  Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    const Order* order = turn.world.orders.current(turn.self);
    if (order == nullptr) return Status::failed;
    const Focus foe = order->target ? ordered_subject(context, turn) : turn.locate(turn.appraisal.foe.who);
    turn.attend(foe);
    is_returning = turn.distance_to(order->position) > (is_returning ? 0.3F : 0.6F);
    if (!is_returning) {
      turn.stand(foe.position ? std::optional(Animation::alert) : std::nullopt);
    } else if (turn.go(context, order->position, ordered_speed(turn, *order), 0.2F) != Status::running) {
      turn.facing = foe.position;
    }
    if (turn.is_in_reach(foe)) turn.strike(context, foe);
    return Status::running;
  }

  void fields(Archive& archive) { archive.field("is_returning", is_returning); }
};

}  // namespace wits::detail::creature
