#pragma once

#include <utility>
#include <wits/kits/soldiers/detail/definition.hpp>

namespace wits {
namespace detail {

inline Value describe_notices(const soldiers::Notices& notices) {
  Value known = Value::object();
  if (notices.wounded_enemy) known.append("wounded_enemy", to_value(notices.wounded_enemy));
  if (notices.wounded_ally) known.append("wounded_ally", to_value(notices.wounded_ally));
  if (notices.in_danger) known.append("danger", notices.near_grenade ? "grenade" : "other");
  if (notices.near_hazard) known.append("hazard", true);
  return known;
}

}  // namespace detail

WITS_IMPL Value SoldierSystem::explain(EntityId entity) const {
  const Row* row = soldiers_.find(entity);
  if (row == nullptr) return {};
  const soldiers::Soldier& soldier = row->soldier;
  Value why = Value::object({{"kind", soldier.kind}, {"rank", soldier.rank}});
  if (row->definition->kind.plans_at(soldier.rank)) why.append("role", "elite");
  if (actor(entity)->is_dead()) return why;
  if (const StateMachine* held = machine(entity)) {
    const Value reasons = held->explain();
    why.append("state", held->state());
    if (const Value* transition = reasons.find("last_transition")) why.append("transition", *transition);
    if (const Value* plan = reasons["task"].find("plan"))
      why.append(
          "plan",
          Value::object({{"goal", (*plan)["goal"]}, {"steps", (*plan)["plan"]}, {"done", (*plan)["step"]}}));
  }
  why.append("notices", detail::describe_notices(soldier.notices));
  why.append("morale",
             Value::object({{"value", soldier.morale.value()}, {"state", to_value(soldier.nerve)}}));
  if (soldier.suspicion.level() > 0) why.append("suspicion", to_value(soldier.suspicion));
  if (Value levels = soldier.conditions.explain(); !levels.members().empty())
    why.append("conditions", std::move(levels));
  if (const Order* order = orders_.current(entity)) why.append("order", to_value(*order));
  if (const Place* spot = places_.find(soldier.cover))
    why.append("cover", Value::object({{"position", spot->position}, {"reached", soldier.in_cover}}));
  if (!row->definition->kind.is_monster()) why.append("inventory", to_value(soldier.inventory));
  return why;
}

WITS_IMPL void SoldierSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  soldiers_.for_each(entities, [&](EntityId entity, const Row& row) {
    if (actor(entity)->is_dead()) return;
    const Vec3 here = entities[entity].position;
    const soldiers::Suspicion& suspicion = row.soldier.suspicion;
    if (suspicion.level() <= 0) return;
    const auto share =
        static_cast<float>(math::smaller(suspicion.level() / row.definition->kind.suspicion.max_level, 1.0));
    const DrawStyle style{"suspicion", 0xF5D90A, 0.2F + 0.8F * share, entity};
    draw.circle(here, entities[entity].bounding_radius + share, style);
    if (suspicion.position()) draw.line(here, *suspicion.position(), style);
  });
}

}  // namespace wits
