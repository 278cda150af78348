#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/intent.hpp>

namespace wits {

/// From the most urgent to the least.
enum class GovernorGoal : std::uint8_t { survive, interact, combat, objective, explore, idle };

constexpr std::array<std::string_view, 6> enum_names(GovernorGoal /*goal*/) {
  return {"survive", "interact", "combat", "objective", "explore", "idle"};
}

struct GovernorDecision {
  GovernorGoal goal = GovernorGoal::idle;
  Name rule{};  ///< the rule that gave the intent; empty if none applied
  Intent intent{};

  friend bool operator==(const GovernorDecision&, const GovernorDecision&) = default;

  void fields(Archive& archive) {
    archive.field("goal", goal);
    archive.field("rule", rule);
    archive.field("intent", intent);
  }
};

/// What came of trying one rule. Later versions may add verdicts.
enum class RuleVerdict : std::uint8_t {
  chosen,
  no_threat,
  condition_unmet,
  lacks_ability,
  not_ready,
  movement_locked
};

constexpr std::array<std::string_view, 6> enum_names(RuleVerdict /*verdict*/) {
  return {"chosen", "no-threat", "condition-unmet", "lacks-ability", "not-ready", "movement-locked"};
}

/// Why a governor decides as it does.
struct GovernorExplanation {
  Name class_name{};
  double health = 1;                   ///< `hp` over `max_hp`, held to 0 to 1
  Name target{};                       ///< the nearest living enemy, if any
  Vector<Named<double>> goals{};       ///< each goal's score
  Vector<Named<RuleVerdict>> rules{};  ///< those that were tried, in order
  GovernorDecision decision{};

  void fields(Archive& archive) {
    archive.field("class_name", class_name);
    archive.field("health", health);
    archive.field("target", target);
    archive.field("goals", goals);
    archive.field("rules", rules);
    archive.field("decision", decision);
  }
};

}  // namespace wits
