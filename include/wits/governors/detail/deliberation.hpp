#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <wits/governors/decision.hpp>
#include <wits/governors/options.hpp>

namespace wits::detail {

/// Each payload still holds its last target, to save allocating another.
struct GovernorPayloads {
  Vector<ClassAction> actions{};
  Value of_place{};

  /// A payload is copied only if it changes while an earlier intent still shares it.
  static const Value& aimed(Value& payload, const Name& target) {
    return payload["targetId"] != target ? payload.set("targetId", target) : payload;
  }
};

/// One decision of a governor: which goals apply, and what the chosen one does.
class Deliberation {
 public:
  /// Aiming an action writes to `payloads`. `trace` may be null.
  Deliberation(const ClassPolicy& policy, const ClassGovernorOptions& options, GovernorPayloads& payloads,
               const GovernorObservation& seen, Vector<Named<RuleVerdict>>* trace)
      : policy_(policy),
        options_(options),
        payloads_(payloads),
        seen_(seen),
        actor_(seen.actor),
        trace_(trace) {
    for (const GovernorEnemy& enemy : seen.enemies) {
      if (enemy.hp <= 0) continue;
      const Sighting sighting{&enemy, ground_distance(actor_.position, enemy.position)};
      target_.keep_nearer(sighting);
      if (enemy.telegraphing) threat_.keep_nearer(sighting);
    }
    target_.is_group = is_group(target_.enemy);
    threat_.is_group = threat_.enemy == target_.enemy ? target_.is_group : is_group(threat_.enemy);
  }

  [[nodiscard]] double health() const { return actor_.max_hp > 0 ? actor_.hp / actor_.max_hp : 0; }
  [[nodiscard]] const GovernorEnemy* target() const { return target_.enemy; }

  [[nodiscard]] bool applies(GovernorGoal goal) const {
    switch (goal) {
      case GovernorGoal::survive:
        if (health() > options_.heal_threshold) return false;
        if (seen_.recovery || (actor_.heal_available && actor_.is_ready("heal"))) return true;
        // Flight only buys time, which is no use to one whose health will never come back.
        return (actor_.heal_available || actor_.regenerates) &&
               health() <= options_.flee_fraction * options_.heal_threshold && target() != nullptr &&
               actor_.movement_available;
      case GovernorGoal::interact:
        return seen_.interactable && has_reached(*seen_.interactable) &&
               (target() == nullptr || target_.distance >= options_.interaction_clearance);
      case GovernorGoal::combat:
        return target() != nullptr;
      case GovernorGoal::objective:
        return seen_.objective.has_value();
      case GovernorGoal::explore:
        return !seen_.exploration_targets.empty();
      default:
        return true;
    }
  }

  /// The goal must apply.
  GovernorDecision pursue(GovernorGoal goal) {
    decision_.goal = goal;
    if (!(goal == GovernorGoal::survive && try_heal()) && !try_rules(policy_.defense)) work_on(goal);
    return std::move(decision_);
  }

 private:
  struct Sighting {
    const GovernorEnemy* enemy = nullptr;
    float distance = math::infinity;
    bool is_group = false;

    void keep_nearer(const Sighting& other) {
      if (enemy == nullptr || other.distance < distance) *this = other;
    }
  };

  [[nodiscard]] bool is_group(const GovernorEnemy* enemy) const {
    if (enemy == nullptr) return false;
    if (enemy->cluster_size) return *enemy->cluster_size >= options_.group_size;
    const auto is_beside = [&](const GovernorEnemy& other) {
      return other.hp > 0 && ground_distance(other.position, enemy->position) <= options_.group_radius;
    };
    return std::cmp_greater_equal(std::ranges::count_if(seen_.enemies, is_beside), options_.group_size);
  }

  void work_on(GovernorGoal goal) {
    switch (goal) {
      case GovernorGoal::survive:
        if (seen_.recovery) return go_and_use("recovery", *seen_.recovery);
        if (target_.distance >= options_.safe_distance) return choose("rest", Intent::stop());
        return choose("flee", Intent::move_away(target()->position));
      case GovernorGoal::interact:
        return go_and_use("interact", *seen_.interactable);
      case GovernorGoal::combat:
        if (!try_rules(policy_.combat))
          decision_.intent = Intent::wait(found_unready_ ? "action-not-ready" : "no-rule");
        return;
      case GovernorGoal::objective:
        return go_and_use("objective", *seen_.objective);
      case GovernorGoal::explore:
        return choose("explore", Intent::move_to(seen_.exploration_targets.front()));
      default:
        return choose("idle", Intent::stop());
    }
  }

  [[nodiscard]] bool has_reached(const GovernorObjective& place) const {
    return ground_distance(actor_.position, place.position) <=
           place.radius.value_or(options_.interaction_radius);
  }

  void go_and_use(const Name& rule, const GovernorObjective& place) {
    if (!has_reached(place)) return choose(rule, Intent::move_to(place.waypoint.value_or(place.position)));
    if (place.action.empty()) return choose(rule, Intent::stop());
    if (!place.ready) return settle(rule, RuleVerdict::not_ready, Intent::wait("action-not-ready"));
    const bool is_aimed = place.payload.is_null() && !place.id.empty();
    choose(rule, Intent::action(place.action, is_aimed ? GovernorPayloads::aimed(payloads_.of_place, place.id)
                                                       : place.payload));
  }

  bool try_heal() {
    if (!actor_.heal_available) return pass_over("heal", RuleVerdict::condition_unmet);
    return try_action("heal", "heal", target());
  }

  bool try_rules(std::span<const ClassRule> rules) {
    return std::any_of(rules.begin(), rules.end(), [&](const ClassRule& rule) { return try_rule(rule); });
  }

  bool try_rule(const ClassRule& rule) {
    const Sighting& subject = rule.threat_radius ? threat_ : target_;
    if (rule.threat_radius && (threat_.enemy == nullptr || threat_.distance > *rule.threat_radius)) {
      return pass_over(rule.name, RuleVerdict::no_threat);
    }
    const CombatSituation now{seen_, actor_, subject.enemy, subject.distance, subject.is_group};
    if (rule.when && !rule.when(now)) return pass_over(rule.name, RuleVerdict::condition_unmet);
    if (!rule.ability.empty() && !actor_.has_ability(rule.ability)) {
      return pass_over(rule.name, RuleVerdict::lacks_ability);
    }
    if (!rule.intent) return try_action(rule.name, rule.action, subject.enemy);
    choose(rule.name, rule.intent(now));
    return true;
  }

  bool try_action(const Name& rule, const Name& name, const GovernorEnemy* enemy) {
    if (!actor_.is_ready(name)) {
      found_unready_ = true;
      return pass_over(rule, RuleVerdict::not_ready);
    }
    ClassAction& action = *std::find_if(payloads_.actions.begin(), payloads_.actions.end(),
                                        [&](const ClassAction& each) { return each.name == name; });
    Value& payload = action.binding.payload;
    if (action.aimed && enemy == nullptr && rule != "heal")
      return pass_over(rule, RuleVerdict::condition_unmet);
    if (action.aimed && enemy != nullptr) GovernorPayloads::aimed(payload, enemy->id);
    choose(rule, Intent::action(action.binding.action, payload));
    return true;
  }

  void choose(const Name& rule, Intent intent) {
    const bool is_movement = intent.kind == IntentKind::move_to || intent.kind == IntentKind::move_away ||
                             intent.kind == IntentKind::stop;
    if (is_movement && !actor_.movement_available) {
      return settle(rule, RuleVerdict::movement_locked, Intent::wait("movement-locked"));
    }
    settle(rule, RuleVerdict::chosen, std::move(intent));
  }

  void settle(const Name& rule, RuleVerdict verdict, Intent intent) {
    if (trace_ != nullptr) trace_->push_back({rule, verdict});
    decision_.rule = rule;
    decision_.intent = std::move(intent);
  }

  bool pass_over(const Name& rule, RuleVerdict verdict) {
    if (trace_ != nullptr) trace_->push_back({rule, verdict});
    return false;
  }

  const ClassPolicy& policy_;
  const ClassGovernorOptions& options_;
  GovernorPayloads& payloads_;
  const GovernorObservation& seen_;
  const GovernorActor& actor_;
  Vector<Named<RuleVerdict>>* trace_;
  Sighting target_;
  Sighting threat_;
  bool found_unready_ = false;  ///< whether a rule would have applied, had its action been ready
  GovernorDecision decision_;
};

}  // namespace wits::detail
