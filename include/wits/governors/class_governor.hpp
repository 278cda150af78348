#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <wits/goals/think.hpp>
#include <wits/governors/classes.hpp>
#include <wits/governors/detail/deliberation.hpp>
#include <wits/governors/detail/name_check.hpp>

namespace wits {

/// Plays one character: turns what it observes into an intent, and touches nothing. A decision depends on
/// the observation alone, so a governor has nothing to save. Copies share the policy; give each thread one.
class ClassGovernor {
 public:
  static Result<ClassGovernor> create(ClassPolicy policy, ClassGovernorOptions options = {});

  /// For "knight", "hunter" or "mage".
  static Result<ClassGovernor> create(std::string_view class_name, ClassGovernorOptions options = {});

  [[nodiscard]] const Name& class_name() const { return definition_->policy.name; }

  /// Refuses an observation that holds NaN, is out of range, or misspells one of the policy's abilities or
  /// actions.
  Result<GovernorDecision> decide(const GovernorObservation& observation) {
    WITS_TRY(vet(observation));
    detail::Deliberation deliberation(definition_->policy, definition_->options, payloads_, observation,
                                      nullptr);
    return deliberation.pursue(arbitrate(deliberation));
  }

  /// The decision that `decide` gives for this observation, with its reasons.
  Result<GovernorExplanation> explain(const GovernorObservation& observation) const;

 private:
  struct Definition {
    ClassPolicy policy;
    ClassGovernorOptions options;
  };

  static constexpr auto goal_names = enum_names(GovernorGoal{});

  explicit ClassGovernor(Shared<const Definition> definition);

  Result<void> vet(const GovernorObservation& seen) {
    WITS_TRY(detail::check_observation(seen));
    WITS_TRY(abilities_.vet(seen.actor.abilities, "abilities", "ability"));
    if (!seen.actor.ready_actions) return {};
    return ready_actions_.vet(*seen.actor.ready_actions, "ready_actions", "action");
  }

  /// A goal that applies scores its urgency, and any other scores 0.
  static Think make_think();

  GovernorGoal arbitrate(detail::Deliberation& deliberation) {
    const TaskContext no_world;
    think_.arbitrate(no_world.with(deliberation));
    return static_cast<GovernorGoal>(std::find(goal_names.begin(), goal_names.end(), think_.choice().view()) -
                                     goal_names.begin());
  }

  Shared<const Definition> definition_;
  detail::GovernorPayloads payloads_;
  detail::GovernorNameCheck abilities_;
  detail::GovernorNameCheck ready_actions_;
  Think think_;
};

}  // namespace wits
