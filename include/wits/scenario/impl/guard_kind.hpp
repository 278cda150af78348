#pragma once

#include <wits/kits/combat/combat_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

WITS_IMPL AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup) {
  auto& combat = setup.world.add_system<CombatSystem>();
  combat.set_map(setup.level.map).value();
  CombatantOptions options;
  options.list_character(archive);
  read_route(archive, "route", setup.level, options.route);
  return [options, &combat](EntityId entity) { return combat.add(entity, options); };
}

}  // namespace wits::detail
