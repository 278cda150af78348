#pragma once

// How a squad picks its command, and turns it into orders.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/nav/nav_system.hpp>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/squad_system.hpp>

namespace wits {
namespace detail {

inline const SharedTarget* word_of(const Squad& squad, EntityId enemy) {
  if (squad.target && squad.target->target == enemy) return &*squad.target;
  const auto known = std::ranges::find(squad.enemies, enemy, &SharedTarget::target);
  return known != squad.enemies.end() ? &*known : nullptr;
}

inline bool is_afoot(const EntityManager& entities, EntityId entity) {
  const Vehicle* body = entities.find(entity);
  return body != nullptr && body->active;
}

inline bool is_in_contact(const EntityManager& entities, const Squad& squad) {
  return std::ranges::any_of(squad.enemies, [&](const SharedTarget& enemy) {
    return std::ranges::any_of(squad.members, [&](const SquadMember& member) {
      return is_afoot(entities, member.entity) &&
             ground_distance(entities[member.entity].position, enemy.position) < squad.options.contact_range;
    });
  });
}

/// Holds back a squad that the count of enemies would send forward. At first contact that count is only of
/// those in front, and shaken soldiers break if they are hit in the open.
inline SquadAssessment with_caution(const SquadAssessment& counted, const EntityManager& entities,
                                    const Squad& squad) {
  const bool moves_up = counted.command == SquadCommand::attack ||
                        counted.command == SquadCommand::cover_me ||
                        counted.command == SquadCommand::spread_out;
  if (!moves_up) return counted;
  if (squad.situation.morale < squad.options.advance_morale) return {SquadCommand::hold, "shaken"};
  if (squad.command == SquadCommand::follow && is_in_contact(entities, squad))
    return {SquadCommand::hold, "contact"};
  return counted;
}

/// What one squad's command means for each member, as things stand. Every member must have a body.
class Briefing {
 public:
  Briefing(const Stage& stage, const Squad& squad)
      : entities_(stage.entities()),
        squad_(squad),
        leader_(entities_[squad.leader()]),
        followers_(static_cast<std::uint32_t>(squad.members.size() - 1)) {
    const auto* nav = stage.find<NavSystem>();
    if (nav != nullptr && !nav->maps().empty()) map_ = nav->find_map(nav->map_at(leader_.position));
  }

  /// Where the ordered target was last known, or else a point just ahead.
  [[nodiscard]] Vec3 enemy_position() const {
    const SharedTarget* word = word_of(squad_, squad_.ordered_target);
    return word != nullptr ? word->position : detail::within_world(leader_.position + squad_.facing);
  }

  /// The middle of all known enemies.
  [[nodiscard]] Vec3 threat_position() const {
    if (squad_.enemies.empty()) return enemy_position();
    Vec3 sum{};
    for (const SharedTarget& enemy : squad_.enemies) sum += enemy.position;
    return detail::within_world(sum / static_cast<float>(squad_.enemies.size()));
  }

  [[nodiscard]] Vec3 slot(std::uint32_t index, EntityId member) const {
    const float radius = math::smaller(entities_[member].bounding_radius, 1000.0F);
    if (squad_.command == SquadCommand::follow) {
      return detail::within_world(slot_position(squad_.options.formation, index, followers_, leader_.position,
                                                squad_.facing, map_, radius));
    }
    // The first goes to one side of the leader, so a pair is never in line with the enemy.
    const double yaw = yaw_of(enemy_position() - leader_.position) +
                       math::two_pi * (0.25 + static_cast<double>(index) / followers_);
    return reachable(direction_of_yaw(yaw) * squad_.options.radius, radius);
  }

  [[nodiscard]] std::optional<Order> order_for(const SquadMember& member) const {
    const bool leads = member.entity == squad_.leader();
    Order order{.target = squad_.ordered_target != member.entity ? squad_.ordered_target : EntityId{},
                .position = entities_[member.entity].position,
                .distance = squad_.options.radius,
                .name = enum_names(squad_.command)[static_cast<std::size_t>(squad_.command)],
                .tier = Order::squad_tier};
    switch (squad_.command) {
      case SquadCommand::follow:
        return leads ? to_goal(order) : in_formation(order, member);
      case SquadCommand::attack:
        return attack(order);
      case SquadCommand::retreat:
        return flee(order);
      case SquadCommand::cover_me:
        return leads ? run_to(order, bound()) : order;
      case SquadCommand::spread_out:
        return leads ? order : run_to(order, slot(member.slot, member.entity));
      default:
        return order;
    }
  }

 private:
  static constexpr float arrival_distance = 1;  // metres

  [[nodiscard]] Vec3 reachable(Vec3 offset, float radius) const {
    const Vec3 wanted = detail::within_world(leader_.position + offset);
    return map_ != nullptr ? detail::within_world(map_->slide(leader_.position, wanted, radius)) : wanted;
  }

  /// A dash towards the enemy that stops one `radius` short of it.
  [[nodiscard]] Vec3 bound() const {
    const Vec3 towards = on_ground(enemy_position() - leader_.position);
    const float radius = squad_.options.radius;
    const Vec3 offset = unit(towards) * math::clamp(length(towards) - radius, 0.0F, radius);
    const Vec3 wanted = detail::within_world(leader_.position + offset);
    if (map_ == nullptr) return wanted;
    // The leader's cover is usually in the way, so the point may lie beyond a wall.
    return map_->nearest_point(wanted, math::smaller(leader_.bounding_radius, 1000.0F), radius)
        .value_or(leader_.position);
  }

  static Order run_to(Order order, Vec3 position) {
    order.kind = OrderKind::move_to;
    order.position = position;
    order.distance = arrival_distance;
    order.run = true;
    return order;
  }

  [[nodiscard]] std::optional<Order> to_goal(const Order& common) const {
    if (!squad_.goal) return {};
    Order order = run_to(common, *squad_.goal);
    order.target = {};
    order.run = false;
    order.then_hold = false;
    return order;
  }

  [[nodiscard]] Order in_formation(Order order, const SquadMember& member) const {
    order.kind = OrderKind::follow;
    order.target = squad_.leader();
    order.position = slot(member.slot, member.entity);
    order.distance = squad_.options.formation.spacing;
    order.in_formation = true;
    return order;
  }

  [[nodiscard]] Order attack(Order order) const {
    if (!order.target) return squad_.target ? run_to(order, squad_.target->position) : order;
    order.kind = OrderKind::attack;
    order.position = enemy_position();
    order.run = true;
    return order;
  }

  [[nodiscard]] Order flee(Order order) const {
    order.kind = OrderKind::flee;
    order.target = {};
    order.position = threat_position();
    order.run = true;
    return order;
  }

  const EntityManager& entities_;
  const Squad& squad_;
  const Vehicle& leader_;
  std::uint32_t followers_;
  const NavMap* map_ = nullptr;
};

}  // namespace detail

WITS_IMPL const Order* SquadSystem::own_order(EntityId member) const {
  const Order* order = orders_.current(member);
  return order != nullptr && order->tier == Order::squad_tier ? order : nullptr;
}

WITS_IMPL void SquadSystem::dismiss(EntityId member) {
  if (own_order(member) != nullptr && stage_.entities().contains(member)) orders_.cancel(member, "dismissed");
}

WITS_IMPL void SquadSystem::regroup(Squad& squad) {
  squad.pace = 1;
  for (SquadMember& member : squad.members) {
    member.needs_order = true;
    if (!squad.options.gives_orders) dismiss(member.entity);
  }
}

WITS_IMPL void SquadSystem::adopt(Squad& squad, const SquadAssessment& assessment) {
  squad.reason = assessment.reason;
  if (assessment.command == squad.command) return;
  squad.command = assessment.command;
  squad.commanded_at = stage_.now();
  regroup(squad);
  announce(event_names::squad_command, squad,
           enum_names(squad.command)[static_cast<std::size_t>(squad.command)]);
}

WITS_IMPL void SquadSystem::assess(Squad& squad) {
  SquadSituation situation{.size = 0,
                           .enemies = static_cast<std::uint32_t>(squad.enemies.size()),
                           .leader_in_cover = squad.members.front().in_cover};
  for (const SquadMember& member : squad.members) {
    if (!detail::is_afoot(stage_.entities(), member.entity)) continue;
    ++situation.size;
    situation.morale += member.morale;
  }
  situation.morale /= situation.size;
  squad.situation = situation;
  squad.next_assessment = stage_.now() + squad.options.interval;
  if (squad.is_forced) return;
  const SquadAssessment assessment =
      detail::with_caution(assess_situation(situation, squad.options), stage_.entities(), squad);
  const bool is_committed = squad.command != SquadCommand::follow &&
                            !time_reached(stage_.now(), squad.commanded_at + squad.options.commitment);
  if (!is_committed || assessment.command == SquadCommand::retreat) adopt(squad, assessment);
}

/// Picks whom the orders name, and brings the standing ones up to date.
WITS_IMPL void SquadSystem::aim(Squad& squad) {
  EntityId target = squad.target ? squad.target->target : EntityId{};
  if (!target && detail::word_of(squad, squad.ordered_target) != nullptr) target = squad.ordered_target;
  if (!target && !squad.enemies.empty()) {
    const Vec3 leader = stage_.entities()[squad.leader()].position;
    target = std::ranges::min_element(squad.enemies, {}, [&](const SharedTarget& enemy) {
               return distance_squared(leader, enemy.position);
             })->target;
  }
  if (!stage_.entities().contains(target)) target = {};
  const bool has_changed = std::exchange(squad.ordered_target, target) != target;
  const detail::Briefing briefing(stage_, squad);
  for (SquadMember& member : squad.members) {
    const Order* order = own_order(member.entity);
    if (squad.command == SquadCommand::follow) {
      if (order == nullptr && member.entity != squad.leader()) member.needs_order = true;
    } else if (has_changed && squad.command == SquadCommand::attack) {
      member.needs_order = true;
    } else if (order != nullptr && !member.needs_order) {
      update_order(member.entity, *order, target,
                   order->kind == OrderKind::flee ? briefing.threat_position() : briefing.enemy_position());
    }
  }
}

WITS_IMPL void SquadSystem::update_order(EntityId member, Order order, EntityId target, Vec3 enemy) {
  if (order.kind == OrderKind::flee || order.kind == OrderKind::attack) {
    orders_.set_position(member, enemy).value();
  } else if (!order.needs_target() && order.target != target && target != member &&
             orders_.accepts(member, Order::squad_tier)) {
    order.target = target;
    orders_.give(member, order).value();
  }
}

WITS_IMPL void SquadSystem::assign_places(Squad& squad) {
  const detail::Briefing briefing(stage_, squad);
  const std::span followers = std::span(squad.members).subspan(1);
  std::array<Vec3, Squad::max_members> positions{};
  std::array<Vec3, Squad::max_members> slots{};
  std::array<std::uint32_t, Squad::max_members> slot_of{};
  for (std::uint32_t index = 0; index < followers.size(); ++index) {
    positions[index] = stage_.entities()[followers[index].entity].position;
    slots[index] = briefing.slot(index, followers[index].entity);
  }
  const std::size_t count = followers.size();
  assign_slots(std::span(positions).first(count), std::span(slots).first(count),
               std::span(slot_of).first(count));
  for (std::size_t index = 0; index < count; ++index) followers[index].slot = slot_of[index];
}

WITS_IMPL void SquadSystem::give_orders(Squad& squad) {
  const auto can_take = [&](const SquadMember& member) {
    return detail::is_afoot(stage_.entities(), member.entity) &&
           orders_.accepts(member.entity, Order::squad_tier);
  };
  const bool has_slots = squad.command == SquadCommand::follow || squad.command == SquadCommand::spread_out;
  if (has_slots && std::ranges::all_of(squad.members, &SquadMember::needs_order) &&
      std::ranges::any_of(squad.members, can_take))
    assign_places(squad);
  for (SquadMember& member : squad.members) {
    if (!can_take(member)) {
      // It is given the command afresh once it can take it.
      member.needs_order = true;
      dismiss(member.entity);
    } else if (std::exchange(member.needs_order, false)) {
      const std::optional<Order> order = detail::Briefing(stage_, squad).order_for(member);
      if (!order || !orders_.give(member.entity, *order)) dismiss(member.entity);
    }
  }
}

/// The goal is dropped once the leader's order to go there has ended, well or badly.
WITS_IMPL void SquadSystem::check_goal(Squad& squad) {
  const OrderRecord* record = orders_.record(squad.leader());
  if (squad.goal && !squad.members.front().needs_order && record != nullptr &&
      record->order.tier == Order::squad_tier &&
      (record->status == OrderStatus::succeeded || record->status == OrderStatus::failed))
    squad.goal.reset();
}

WITS_IMPL void SquadSystem::keep_formation(Squad& squad) {
  const Formation& formation = squad.options.formation;
  const Vec3 velocity = on_ground(stage_.entities()[squad.leader()].velocity);
  if (length(velocity) >= 0.3F && stage_.dt() > 0) {
    const double turn = math::smaller(formation.turn_rate * stage_.dt(), math::pi);
    const Vec3 turned = on_ground(turn_towards(squad.facing, velocity, turn));
    if (length(turned) > 0.5F) squad.facing = unit(turned);
  }
  const detail::Briefing briefing(stage_, squad);
  float lag = 0;
  for (const SquadMember& member : std::span(squad.members).subspan(1)) {
    const Order* order = own_order(member.entity);
    if (order == nullptr || !order->in_formation) continue;
    orders_.set_position(member.entity, briefing.slot(member.slot, member.entity)).value();
    lag = math::larger(lag, ground_distance(stage_.entities()[member.entity].position, order->position));
  }
  squad.pace = formation_pace(formation, lag);
}

WITS_IMPL void SquadSystem::decide() {
  for (Squad& squad : squads_) {
    const auto first_afoot = std::ranges::find_if(squad.members, [&](const SquadMember& member) {
      return detail::is_afoot(stage_.entities(), member.entity);
    });
    if (first_afoot == squad.members.end()) continue;
    set_leader(first_afoot->entity).value();
    if (!squad.options.gives_orders) continue;
    if (squad.command == SquadCommand::follow) check_goal(squad);
    if (time_reached(stage_.now(), squad.next_assessment)) {
      assess(squad);
      aim(squad);
    }
    give_orders(squad);
    if (squad.command == SquadCommand::follow) keep_formation(squad);
  }
}

}  // namespace wits
