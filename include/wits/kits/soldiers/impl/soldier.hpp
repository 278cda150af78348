#pragma once

#include <algorithm>
#include <wits/kits/soldiers/soldier.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

inline constexpr Limits time_limits = Limits::between(-1e15, 1e15);

}  // namespace detail

WITS_IMPL void SoldierOptions::fields(Archive& archive) {
  archive.field("name", name);
  archive.field("position", position, limits::coordinate);
  archive.field("heading", heading, limits::coordinate);
  archive.field("kind", kind, limits::name);
  archive.field("route", route, limits::coordinate.at_most_count(65536));
  archive.field("user_id", user_id);
  archive.field("faction", faction);
  list_character(archive);
}

WITS_IMPL void SoldierOptions::list_character(Archive& archive) {
  archive.field("squad", squad);
  archive.field("rank", rank);
  archive.field("preference", preference);
  archive.field("loadout", loadout);
  archive.field("creature", creature);
  archive.field("state", state, limits::name);
  archive.field("watch", watch, limits::coordinate);
  archive.field("lair", lair, limits::coordinate);
}

WITS_IMPL void Notices::fields(Archive& archive) {
  archive.field("wounded_enemy", wounded_enemy);
  archive.field("wounded_ally", wounded_ally);
  archive.field("in_danger", in_danger);
  archive.field("near_grenade", near_grenade);
  archive.field("near_hazard", near_hazard);
  archive.field("found_body", found_body);
  archive.field("bodies", bodies);
  archive.require(std::ranges::is_sorted(bodies), "bodies", "must rise");
}

WITS_IMPL void Inventory::fields(Archive& archive) {
  archive.field("slots", slots);
  archive.field("held", held, Limits::between(0, 1));
  archive.field("grenades", grenades, Limits::between(0, 1e6));
  archive.field("medkits", medkits, Limits::between(0, 1e6));
}

WITS_IMPL void Cooldowns::fields(Archive& archive) {
  archive.field("attack", attack);
  archive.field("grenade", grenade);
  archive.field("medkit", medkit);
  archive.field("cover", cover);
  archive.field("walk", walk);
  archive.field("zones", zones);
  archive.field("report", report);
  archive.field("help", help);
  archive.field("execution", execution);
  archive.field("meal", meal);
}

WITS_IMPL void Soldier::list(Archive& archive, Character* of_version_1) {
  if (of_version_1 != nullptr) {
    Knowledge& knows = of_version_1->knows;
    of_version_1->list_route(archive);
    archive.object("knows", [&] {
      knows.list_enemy(archive);
      notices.fields(archive);
    });
    archive.object("next", [&] {
      archive.field("target", knows.commitment);
      next.fields(archive);
    });
    archive.field("order_serial", knows.order_serial);
    knows.is_posted = false;
  } else {
    archive.field("notices", notices);
    archive.field("next", next);
  }
  archive.field("creature", creature);
  archive.field("rank", rank);
  archive.field("watch", watch, limits::coordinate);
  archive.field("lair", lair, limits::coordinate);
  archive.field("settled_for", settled_for, limits::coordinate);
  archive.field("morale", morale);
  archive.field("nerve", nerve);
  archive.field("suspicion", suspicion);
  archive.field("conditions", conditions);
  archive.field("inventory", inventory);
  archive.field("wounded_at", wounded_at, detail::time_limits);
  archive.field("cover", cover);
  archive.field("failed_cover", failed_cover);
  archive.field("in_cover", in_cover);
  archive.field("voice", voice);
  archive.field("direction", direction);
  archive.field("animation", animation);
  archive.field("opacity", opacity, limits::fraction);
}

}  // namespace wits::soldiers
