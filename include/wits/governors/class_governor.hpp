#pragma once

#include <utility>
#include <wits/goals/think.hpp>
#include <wits/governors/classes.hpp>
#include <wits/governors/detail/deliberation.hpp>

namespace wits {

/// Plays one character: turns what it observes into an intent, and touches nothing. A decision depends on
/// the observation alone, so a governor has nothing to save. Copies share the policy; give each thread one.
class ClassGovernor {
 public:
  static Result<ClassGovernor> create(ClassPolicy policy, ClassGovernorOptions options = {}) {
    WITS_TRY(validate("policy", policy));
    WITS_TRY(validate(options));
    if (detail::index_by_name(policy.actions, "heal") == detail::no_index) {
      policy.actions.push_back({"heal", {"use-heal"}, false});
    }
    if (const Result<void> sound = check_names(policy); !sound) return sound.error().within("policy");
    WITS_TRY(bind(policy.actions, options.actions));
    return ClassGovernor(share(Definition{std::move(policy), std::move(options)}));
  }

  /// For "knight", "hunter" or "mage".
  static Result<ClassGovernor> create(std::string_view class_name, ClassGovernorOptions options = {}) {
    Result<ClassPolicy> policy = class_policy(class_name);
    if (!policy) return policy.error();
    return create(std::move(*policy), std::move(options));
  }

  [[nodiscard]] const Name& class_name() const { return definition_->policy.name; }

  /// Refuses an observation that holds NaN or is out of range.
  Result<GovernorDecision> decide(const GovernorObservation& observation) {
    WITS_TRY(detail::check_observation(observation));
    detail::Deliberation deliberation(definition_->policy, definition_->options, actions_, observation,
                                      nullptr);
    return deliberation.pursue(arbitrate(deliberation));
  }

  /// The decision that `decide` gives for this observation, with its reasons.
  Result<GovernorExplanation> explain(const GovernorObservation& observation) const {
    WITS_TRY(detail::check_observation(observation));
    ClassGovernor copy = *this;
    GovernorExplanation why{.class_name = class_name()};
    detail::Deliberation deliberation(definition_->policy, definition_->options, copy.actions_, observation,
                                      &why.rules);
    why.decision = deliberation.pursue(copy.arbitrate(deliberation));
    why.health = math::clamp(deliberation.health(), 0.0, 1.0);
    if (deliberation.target() != nullptr) why.target = deliberation.target()->id;
    for (const std::string_view goal : goal_names)
      why.goals.push_back({goal, copy.think_.score(goal).value_or(0)});
    return why;
  }

 private:
  struct Definition {
    ClassPolicy policy;
    ClassGovernorOptions options;
  };

  static constexpr auto goal_names = enum_names(GovernorGoal{});

  explicit ClassGovernor(Shared<const Definition> definition)
      : definition_(std::move(definition)), actions_(definition_->policy.actions), think_(make_think()) {}

  /// A goal that applies scores its urgency, and any other scores 0.
  static Think make_think() {
    constexpr std::array<double, goal_names.size()> urgency = {1, 0.9, 0.8, 0.5, 0.3, 0.1};
    ThinkOptions options;
    for (std::size_t index = 0; index < goal_names.size(); ++index) {
      const auto applies = [goal = static_cast<GovernorGoal>(index)](const TaskContext& context) {
        return context.get<detail::Deliberation>().applies(goal) ? 1.0 : 0.0;
      };
      options.evaluators.push_back(
          {.name = goal_names[index], .desirability = applies, .bias = urgency[index]});
    }
    return Think::create(std::move(options)).value();
  }

  GovernorGoal arbitrate(detail::Deliberation& deliberation) {
    const TaskContext no_world;
    think_.arbitrate(no_world.with(deliberation));
    return static_cast<GovernorGoal>(std::find(goal_names.begin(), goal_names.end(), think_.choice().view()) -
                                     goal_names.begin());
  }

  static Result<void> check_names(const ClassPolicy& policy) {
    for (std::size_t index = 0; index < policy.actions.size(); ++index) {
      const Name& name = policy.actions[index].name;
      if (detail::index_by_name(policy.actions, name) == index) continue;
      return Error(ErrorCode::duplicate, detail::concat("actions[", index, "].name"),
                   detail::quote(name) + " is given twice");
    }
    Vector<ClassRule> earlier;
    for (const Vector<ClassRule>* rules : {&policy.defence, &policy.combat}) {
      for (std::size_t index = 0; index < rules->size(); ++index) {
        const ClassRule& rule = (*rules)[index];
        const std::string path =
            detail::concat(rules == &policy.defence ? "defence[" : "combat[", index, ']');
        if (rule.name == "heal" || detail::index_by_name(earlier, rule.name) != detail::no_index) {
          return Error(ErrorCode::duplicate, path + ".name", detail::quote(rule.name) + " is taken");
        }
        if (!rule.action.empty() && detail::index_by_name(policy.actions, rule.action) == detail::no_index) {
          return Error(ErrorCode::unknown_name, path + ".action",
                       detail::unknown_among(policy.actions, rule.action, "action"));
        }
        earlier.push_back(rule);
      }
    }
    return {};
  }

  static Result<void> bind(Vector<ClassAction>& actions, const Vector<Named<ActionBinding>>& bindings) {
    for (std::size_t index = 0; index < bindings.size(); ++index) {
      const Name& name = bindings[index].name;
      const std::uint32_t action = detail::index_by_name(actions, name);
      if (action == detail::no_index) {
        return Error(ErrorCode::unknown_name, "actions", detail::unknown_among(actions, name, "action"));
      }
      if (detail::index_by_name(bindings, name) != index) {
        return Error(ErrorCode::duplicate, "actions", detail::quote(name) + " is given twice");
      }
      actions[action].binding = bindings[index].value;
    }
    return {};
  }

  Shared<const Definition> definition_;
  Vector<ClassAction> actions_;  ///< each payload still holds its last target, to save allocating another
  Think think_;
};

}  // namespace wits
