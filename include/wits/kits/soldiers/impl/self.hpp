#pragma once

// What a soldier makes of its situation, and how it takes leads and orders and moves.
#include <optional>
#include <string_view>
#include <utility>
#include <wits/actions/strike.hpp>
#include <wits/characters/detail/reach.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/tactics/danger.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

/// A squad gives these only while it knows of no enemy, so they never hold a soldier back from a lead.
inline bool is_marching_order(const Order& order) {
  return order.tier == Order::squad_tier && order.name == word_of(SquadCommand::follow);
}

}  // namespace detail

WITS_IMPL Self::Self(SoldierSystem& system, SoldierSystem::Row& row, Character& own,
                     const TaskContext& context, StateMachine& machine)
    : id(context.self),
      soldier(row.soldier),
      character(own),
      knows(own.knows),
      notices(row.soldier.notices),
      kind(row.definition->kind),
      body(context.body()),
      now(context.now),
      system_(system),
      definition_(*row.definition),
      context_(context),
      machine_(machine) {}

WITS_IMPL bool Self::is_afraid() const {
  if (!kind.is_monster()) return soldier.nerve == MoraleState::panicked;
  return pack_level() == PackLevel::panic ||
         (health() < kind.rules.wounded_health && soldier.morale.value() < kind.rules.retreat_morale);
}

WITS_IMPL bool Self::is_fit() const {
  if (is_afraid()) return false;
  if (kind.is_monster()) return true;
  return soldier.nerve == MoraleState::stable && soldier.morale.value() >= kind.rules.retreat_morale &&
         is_armed() && health() >= kind.rules.wounded_health;
}

WITS_IMPL CombatSituation Self::situation() const {
  return {.health = health(),
          .morale = soldier.morale.value(),
          .is_panicked = is_afraid(),
          .unseen_for = unseen_for() + 1e-9,
          .distance = enemy_distance(),
          .visible_enemies = knows.visible_enemies,
          .grenades = soldier.inventory.grenades,
          .can_switch_target = knows.commitment.ready(now),
          .since_wounded = soldier.wounded_at ? std::optional(now - *soldier.wounded_at) : std::nullopt,
          .explosive_danger = notices.near_grenade,
          .has_ammo = is_armed()};
}

WITS_IMPL PlanSituation Self::plan_situation() const {
  const auto& slots = soldier.inventory.slots;
  return {.health = health(),
          .heal_health = kind.planning.heal_health,
          .is_alive = !character.is_dead(),
          .has_weapon = !slots[0].weapon.empty() || !slots[1].weapon.empty(),
          .has_ammo = is_armed(),
          .in_cover = soldier.in_cover,
          .sees_enemy = knows.enemy.in_view,
          .enemy_present = knows.enemy.position.has_value(),
          .enemy_in_range = enemy_distance() <= reach(),
          .has_danger = notices.in_danger,
          .has_grenade_danger = notices.near_grenade,
          .enemy_wounded = knows.enemy.in_view && is_wounded(knows.enemy.entity),
          .near_hazard = notices.near_hazard,
          .is_panicked = is_afraid()};
}

WITS_IMPL const Vehicle* Self::living(EntityId other) const {
  const Vehicle* found = std::as_const(system_.stage_).entities().find(other);
  return found != nullptr && found->active && system_.characters_.is_alive(other) ? found : nullptr;
}

WITS_IMPL bool Self::is_wounded(EntityId other) const {
  const Character* actor = system_.actor(other);
  return actor != nullptr && actor->health < kind.combat.wounded_health && living(other) != nullptr;
}

WITS_IMPL Status Self::fire(std::string_view arrow) const {
  (void)machine_.fire(arrow, context_);
  return Status::running;
}

WITS_IMPL void Self::announce(Name what, EntityId other, std::optional<Vec3> where, Name detail,
                              double amount) const {
  (void)system_.stage_.raise(
      {std::move(what), id, other, where.value_or(body.position), std::move(detail), amount});
}

WITS_IMPL void Self::say(Voice line) const { speak(system_.stage_, id, soldier, kind, line); }

WITS_IMPL void Self::set_opacity(double opacity) const {
  if (!(opacity >= 0 && opacity <= 1) || std::exchange(soldier.opacity, opacity) == opacity) return;
  announce(event_names::opacity, {}, {}, {}, opacity);
}

WITS_IMPL void Self::take_lead(Lead lead, EntityId enemy, Vec3 position) const {
  if (lead != Lead::none && is_in_world(position)) knows.take(lead, enemy, position, now);
}

WITS_IMPL bool Self::follow_suspicion() const {
  if (knows.enemy.in_view || !soldier.suspicion.is_alert(kind.suspicion)) return false;
  // A noise tells it nothing about an enemy that it has just had news of.
  const bool is_informed = knows.enemy.entity && !time_reached(now - knows.news_at, kind.search.intel_age);
  if (!is_informed) take_lead(Lead::suspicion, {}, soldier.suspicion.position().value_or(body.position));
  soldier.suspicion.clear();
  return !is_informed;
}

WITS_IMPL void Self::stand_down() const {
  if (knows.enemy.in_view || !knows.enemy.position || machine_.previous_state().empty()) return;
  announce(event_names::stood_down, knows.enemy.entity);
  knows.stand_down(now);
  soldier.suspicion.clear();
}

WITS_IMPL void Self::share_lead(PackLevel level) const {
  if (!kind.uses.squad || !knows.enemy.position) return;
  // Passing on what it was told would keep the alert alive for ever.
  const bool is_hearsay = knows.lead == Lead::squad || knows.lead == Lead::order;
  const bool is_fresh =
      !time_reached(now - knows.news_at, kind.search.share_interval) || knows.news_at == now;
  if (!is_hearsay && is_fresh) {
    const EntityId enemy = living(knows.enemy.entity) != nullptr ? knows.enemy.entity : EntityId{};
    (void)system_.squads_.share_target(id, enemy, *knows.enemy.position);
    knows.news_at = now;
  }
  if ((!is_hearsay && is_fresh) || level == PackLevel::panic) (void)system_.squads_.raise_alert(id, level);
}

WITS_IMPL PackLevel Self::pack_level() const {
  return kind.uses.squad ? system_.squads_.alert_level(id) : PackLevel::none;
}

WITS_IMPL const Order* Self::order() const {
  return kind.uses.orders ? system_.orders_.current(id) : nullptr;
}

WITS_IMPL bool Self::is_ordered_to(OrderKind what) const {
  const Order* given = order();
  return given != nullptr && given->kind == what && !detail::is_marching_order(*given);
}

WITS_IMPL const Order* Self::hold_order() const { return is_ordered_to(OrderKind::hold) ? order() : nullptr; }

WITS_IMPL bool Self::must_move() const {
  // Cover holds one each, so whoever has some is spread out already.
  const Order* given = order();
  if (soldier.cover && given != nullptr && given->tier == Order::squad_tier &&
      given->name == word_of(SquadCommand::spread_out))
    return false;
  return is_ordered_to(OrderKind::move_to) || is_ordered_to(OrderKind::follow) ||
         is_ordered_to(OrderKind::interact);
}

WITS_IMPL std::optional<Vec3> Self::ordered_place() const {
  const Order* given = order();
  if (given == nullptr) return std::nullopt;
  if (given->kind == OrderKind::move_to || given->kind == OrderKind::hold) return given->position;
  const Vehicle* other = std::as_const(system_.stage_).entities().find(given->target);
  if (other == nullptr) return std::nullopt;
  if (given->kind == OrderKind::follow) return follow_point(*given, *other, body.position);
  return given->kind == OrderKind::interact ? std::optional(other->position) : std::nullopt;
}

WITS_IMPL Status Self::carry_out_order() const {
  const std::optional<Vec3> place = ordered_place();
  if (!place) {
    stand();
    return Status::succeeded;
  }
  const Order& given = *order();
  const PatrolFigures& figures = kind.patrol;
  float pace = (knows.enemy.position ? 1 : figures.pace) * (given.run ? figures.catch_up_pace : 1);
  if (given.kind == OrderKind::follow) {
    const bool lags = ground_distance(body.position, *place) > 2 * figures.waypoint_radius;
    const Status walk = walk_to(*place, lags ? pace * figures.catch_up_pace : pace, figures.waypoint_radius);
    const Vehicle& leader = std::as_const(system_.stage_).entities()[given.target];
    constexpr float still = 0.2F;  // metres a second
    return length(leader.velocity) > still ? Status::running : walk;
  }
  const Squad* squad = system_.squads_.squad_of(id);
  if (squad != nullptr && squad->leader() == id && detail::is_marching_order(given))
    pace *= math::larger(squad->pace, 0.1F);
  const Status walk = walk_to(*place, pace, math::larger(given.distance, kind.body.arrival));
  if (given.kind != OrderKind::hold && walk == Status::succeeded)
    system_.orders_.finish(id);
  else if (given.kind != OrderKind::hold && walk == Status::failed)
    system_.orders_.fail(id, "unreachable");
  return walk;
}

WITS_IMPL void Self::set_pace(float pace) const {
  if (pace >= 0) body.max_speed = kind.body.speed * math::smaller(pace, 1000.0F);
}

WITS_IMPL Status Self::walk_to(Vec3 goal, float pace, std::optional<float> tolerance) const {
  set_pace(pace);
  return actions::GoTo{{.target = goal}, {.tolerance = tolerance.value_or(kind.body.arrival)}}.update(
      context_);
}

WITS_IMPL Status Self::advance_on(Vec3 goal, float pace, std::optional<float> tolerance) const {
  if (const Order* hold = hold_order(); hold != nullptr && hold->tier == Order::squad_tier) {
    // A squad holds an area, within which each comes up until it can fire.
    const bool can_fire = knows.enemy.in_view && enemy_distance() <= reach();
    if (!can_fire && is_fit() && ground_distance(body.position, hold->position) < hold->distance)
      return walk_to(goal, pace, tolerance);
    stand();
    return Status::succeeded;
  }
  if (must_move() || hold_order() != nullptr) return carry_out_order();
  const Squad* squad = kind.uses.orders ? system_.squads_.squad_of(id) : nullptr;
  const bool is_withdrawing = squad != nullptr && squad->options.gives_orders && order() == nullptr &&
                              squad->command == SquadCommand::retreat;
  if (is_fit() && !is_withdrawing && is_safe(goal)) return walk_to(goal, pace, tolerance);
  stand();
  return Status::succeeded;
}

WITS_IMPL Status Self::run(actions::FleeFrom& flight, float pace) const {
  set_pace(pace);
  const Status status = flight.update(context_);
  if (status == Status::succeeded || !flight.subject.resolve(context_).position)
    actions::FleeFrom::stop(context_);
  return status;
}

WITS_IMPL void Self::chase() const {
  if (!knows.enemy.position) return stand();
  const Vec3 goal = *knows.enemy.position;
  const float range = kind.combat.melee_range;
  const bool is_free = !must_move() && hold_order() == nullptr && is_fit() && is_safe(goal);
  set_pace(1);
  if (is_free && wits::detail::take_stand(context_, knows.enemy, range)) return;
  Vector<PackMate>& mates = system_.mates_;
  mates.clear();
  const Squad* pack = system_.squads_.squad_of(id);
  if (kind.pack_steering && pack != nullptr && enemy_distance() > 2 * range && order() == nullptr) {
    for (const SquadMember& member : pack->members) {
      const Vehicle* mate = member.entity != id ? living(member.entity) : nullptr;
      if (mate != nullptr &&
          ground_distance(mate->position, body.position) <= kind.pack_steering->neighbor_radius)
        mates.push_back({mate->position, mate->velocity});
    }
  }
  if (mates.empty() || !is_line_clear(goal) || system_.nav_.zones().has_active()) {
    advance_on(goal, 1, 0.8F * range);
    return;
  }
  const Vec3 heading = pack_heading(goal - body.position, body.position, mates, *kind.pack_steering);
  (void)system_.crowd_.drive(id, heading * body.max_speed);
}

WITS_IMPL void Self::stand() const { system_.crowd_.stop(id); }
WITS_IMPL void Self::face(std::optional<Vec3> point) const { (void)system_.crowd_.face(id, point); }

WITS_IMPL void Self::halt() const {
  // A dead body is no longer the crowd's, and an order would bring it back.
  if (system_.crowd_.find(id) == nullptr) return;
  actions::GoTo::stop(context_);
  face({});
}

WITS_IMPL bool Self::is_line_clear(Vec3 to) const {
  const NavMap* map = system_.crowd_.map();
  return map == nullptr || map->is_clear(body.position, to, 0.9F * body.bounding_radius);
}

WITS_IMPL bool Self::has_view_of(Vec3 feet) const {
  return wits::detail::has_line_to(system_.stage_, id, {}, feet);
}

WITS_IMPL bool Self::is_safe(Vec3 point) const {
  const ZoneSet& zones = system_.nav_.zones();
  return !kind.uses.danger || !zones.has_active() ||
         (zones.is_accessible(point) && !is_threatened(zones, point));
}

WITS_IMPL std::optional<Vec3> Self::way_out() const {
  if (is_safe(body.position)) return std::nullopt;
  return escape_point(system_.nav_.zones(), body.position, system_.crowd_.map(),
                      {.radius = math::smaller(body.bounding_radius, 1000.0F)});
}

}  // namespace wits::soldiers
