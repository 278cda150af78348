#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <wits/core/level_of_detail.hpp>
#include <wits/kits/combat/combat_system.hpp>
#include <wits/kits/creatures/creature_system.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/nav/nav_system.hpp>
#include <wits/perception/relations.hpp>
#include <wits/replay/detail/player.hpp>
#include <wits/tactics/places.hpp>
#include <wits/tactics/squad_system.hpp>

namespace wits::detail {

template <class T>
void add_one(World& world) {
  world.add_system<T>();
}

inline constexpr auto built_in_systems = std::to_array<std::pair<std::string_view, void (*)(World&)>>({
    {"brains", &add_one<BrainRegistry>},
    {"characters", &add_one<CharacterSystem>},
    {"combat", &add_one<CombatSystem>},
    {"creatures", &add_one<CreatureSystem>},
    {"crowd", &add_one<CrowdSystem>},
    {"detail", &add_one<LevelOfDetail>},
    {"nav", &add_one<NavSystem>},
    {"orders", &add_one<OrderSystem>},
    {"perception", &add_one<PerceptionSystem>},
    {"places", &add_one<PlaceSystem>},
    {"relations", &add_one<Relations>},
    {"soldiers", &add_one<SoldierSystem>},
    {"squads", &add_one<SquadSystem>},
    {"steering", &add_one<SteeringSystem>},
});

WITS_IMPL bool add_built_in_system(World& world, std::string_view name) {
  for (const auto& [known, add] : built_in_systems) {
    if (known != name) continue;
    add(world);
    return true;
  }
  return false;
}

}  // namespace wits::detail
