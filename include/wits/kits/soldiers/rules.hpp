#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/detail/list_checks.hpp>

namespace wits::soldiers {

/// What the combat rules go by.
struct CombatSituation {
  double health = 1;  ///< 0 to 1
  double morale = 0;  ///< -1 to 1
  bool is_panicked = false;
  double unseen_for = 0;  ///< seconds since the enemy was in view
  float distance = 0;     ///< metres to the enemy
  std::uint32_t visible_enemies = 0;
  std::uint32_t grenades = 0;
  bool can_switch_target = true;
  std::optional<double> since_wounded{};  ///< seconds since it last entered that state
  bool explosive_danger = false;
  bool has_ammo = true;
};

/// Later versions may add rules, so give a `switch` a default.
enum class CombatRule : std::uint8_t { wounded, no_ammo, explosive, panicked, shaken, grenade, lost_sight };

/// These are also the names of the arrows that the rules fire.
constexpr std::array<std::string_view, 7> enum_names(CombatRule /*rule*/) {
  return {"wounded", "no_ammo", "explosive", "panicked", "shaken", "grenade", "lost_sight"};
}

/// Where a rule's arrow leads unless it is re-routed.
constexpr std::string_view state_after(CombatRule rule) {
  constexpr std::array<std::string_view, 7> states{"wounded", "retreat", "evade_grenade", "flee",
                                                   "retreat", "grenade", "search"};
  return states[static_cast<std::size_t>(rule)];
}

/// When a soldier breaks off what it is doing in a fight.
struct TransitionRules {
  /// The first that holds wins, and one that is left out never does.
  Vector<CombatRule> order{CombatRule::wounded,   CombatRule::no_ammo, CombatRule::explosive,
                           CombatRule::panicked,  CombatRule::shaken,  CombatRule::grenade,
                           CombatRule::lost_sight};
  double wounded_health = 0.2;   ///< under this, 0 to 1
  double wounded_cooldown = 10;  ///< seconds before it can be wounded again, 0 to 10⁶
  double retreat_morale = -0.3;  ///< under this, -1 to 1
  double lost_sight = 3;         ///< seconds, 0 to 10⁶
  std::uint32_t grenade_enemies = 2;
  float grenade_min_range = 2.5F;     ///< metres
  float grenade_max_range = 7.8125F;  ///< metres

  [[nodiscard]] bool holds(CombatRule rule, const CombatSituation& now) const {
    switch (rule) {
      case CombatRule::wounded:
        return now.health < wounded_health &&
               now.since_wounded.value_or(wounded_cooldown) >= wounded_cooldown;
      case CombatRule::no_ammo:
        return !now.has_ammo;
      case CombatRule::explosive:
        return now.explosive_danger;
      case CombatRule::panicked:
        return now.is_panicked;
      case CombatRule::shaken:
        return now.morale < retreat_morale && now.can_switch_target;
      case CombatRule::grenade:
        return now.grenades > 0 && now.visible_enemies >= grenade_enemies &&
               now.distance >= grenade_min_range && now.distance <= grenade_max_range;
      case CombatRule::lost_sight:
        return now.unseen_for >= lost_sight;
    }
    return false;
  }

  [[nodiscard]] std::optional<CombatRule> first_match(const CombatSituation& now) const {
    for (const CombatRule rule : order) {
      if (holds(rule, now)) return rule;
    }
    return std::nullopt;
  }

  void fields(Archive& archive) {
    archive.field("order", order, limits::any.at_most_count(7));
    detail::require_unique(archive, "order", order);
    archive.field("wounded_health", wounded_health, limits::fraction);
    archive.field("wounded_cooldown", wounded_cooldown, Limits::between(0, 1e6));
    archive.field("retreat_morale", retreat_morale, Limits::between(-1, 1));
    archive.field("lost_sight", lost_sight, Limits::between(0, 1e6));
    archive.field("grenade_enemies", grenade_enemies);
    archive.field("grenade_min_range", grenade_min_range, limits::distance);
    archive.field("grenade_max_range", grenade_max_range, limits::distance);
  }
};

/// When one kind of monster uses one ability. The limits are multiples of its melee range.
struct AbilityRule {
  Name creature{};  ///< empty for any
  Name ability{};   ///< the arrow that "combat" fires: "charge", "stalk", "leap", "psi_attack" or the game's
  double beyond = 1;
  double within = math::infinity;

  void fields(Archive& archive) {
    archive.field("creature", creature);
    archive.field("ability", ability, limits::name.required());
    archive.field("beyond", beyond, Limits::between(0, 1e6));
    archive.field("within", within, Limits::at_least(0).or_infinite());
  }
};

inline Vector<AbilityRule> default_ability_rules() {
  return {
      {"boar", "charge"}, {"bloodsucker", "stalk", 2}, {"snork", "leap", 1, 3}, {"controller", "psi_attack"}};
}

/// The first rule that fits, or null. None does until the melee cooldown is over.
inline const AbilityRule* choose_ability(std::span<const AbilityRule> rules, std::string_view creature,
                                         float distance, float melee_range, double cooldown_left = 0) {
  if (cooldown_left > 0) return nullptr;
  for (const AbilityRule& rule : rules) {
    if (!rule.creature.empty() && rule.creature != creature) continue;
    const bool is_too_far = math::is_finite(rule.within) && distance > rule.within * melee_range;
    if (distance > rule.beyond * melee_range && !is_too_far) return &rule;
  }
  return nullptr;
}

}  // namespace wits::soldiers
