#include <wits/kits/combat/combat_system.hpp>

#include "built_in_kinds.hpp"

namespace wits {

AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup) {
  auto& combat = setup.world.add_system<CombatSystem>();
  combat.set_map(setup.level.map).value();
  CombatantOptions options;
  options.list_character(archive);
  read_route(archive, "route", setup.level, options.route);
  return [options, &combat](EntityId entity) { return combat.enlist(entity, options); };
}

}  // namespace wits
