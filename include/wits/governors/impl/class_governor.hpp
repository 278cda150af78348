#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/governors/class_governor.hpp>

namespace wits {
namespace detail {

inline Result<void> check_names(const ClassPolicy& policy) {
  for (std::size_t index = 0; index < policy.actions.size(); ++index) {
    const Name& name = policy.actions[index].name;
    if (detail::index_by_name(policy.actions, name) == index) continue;
    return Error(ErrorCode::duplicate, detail::concat("actions[", index, "].name"),
                 detail::quote(name) + " is given twice");
  }
  Vector<ClassRule> earlier;
  for (const Vector<ClassRule>* rules : {&policy.defense, &policy.combat}) {
    for (std::size_t index = 0; index < rules->size(); ++index) {
      const ClassRule& rule = (*rules)[index];
      const std::string path = detail::concat(rules == &policy.defense ? "defense[" : "combat[", index, ']');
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

inline Result<void> bind_actions(Vector<ClassAction>& actions, const Vector<Named<ActionBinding>>& bindings) {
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

inline Vector<Name> abilities_in(const ClassPolicy& policy) {
  Vector<Name> names;
  for (const Vector<ClassRule>* rules : {&policy.defense, &policy.combat}) {
    for (const ClassRule& rule : *rules) {
      if (!rule.ability.empty()) names.push_back(rule.ability);
    }
  }
  return names;
}

inline Vector<Name> action_names_in(const ClassPolicy& policy) {
  Vector<Name> names;
  for (const ClassAction& action : policy.actions) names.push_back(action.name);
  return names;
}

}  // namespace detail

WITS_IMPL ClassGovernor::ClassGovernor(Shared<const Definition> definition)
    : definition_(std::move(definition)),
      payloads_{definition_->policy.actions},
      abilities_(detail::abilities_in(definition_->policy), definition_->options.other_names),
      ready_actions_(detail::action_names_in(definition_->policy), definition_->options.other_names),
      think_(make_think()) {}

WITS_IMPL Result<void> detail::validate_observation(const GovernorObservation& seen) {
  return validate("observation", seen);
}

WITS_IMPL Result<ClassGovernor> ClassGovernor::create(ClassPolicy policy, ClassGovernorOptions options) {
  WITS_TRY(validate("policy", policy));
  WITS_TRY(validate(options));
  if (detail::index_by_name(policy.actions, "heal") == detail::no_index) {
    policy.actions.push_back({"heal", {"use-heal"}, false});
  }
  if (const Result<void> sound = detail::check_names(policy); !sound) return sound.error().within("policy");
  WITS_TRY(detail::bind_actions(policy.actions, options.actions));
  return ClassGovernor(share(Definition{std::move(policy), std::move(options)}));
}

WITS_IMPL Result<ClassGovernor> ClassGovernor::create(std::string_view class_name,
                                                      ClassGovernorOptions options) {
  Result<ClassPolicy> policy = class_policy(class_name);
  if (!policy) return policy.error();
  return create(std::move(*policy), std::move(options));
}

WITS_IMPL Result<GovernorExplanation> ClassGovernor::explain(const GovernorObservation& observation) const {
  ClassGovernor copy = *this;
  WITS_TRY(copy.vet(observation));
  GovernorExplanation why{.class_name = class_name()};
  detail::Deliberation deliberation(definition_->policy, definition_->options, copy.payloads_, observation,
                                    &why.rules);
  why.decision = deliberation.pursue(copy.arbitrate(deliberation));
  why.health = math::clamp(deliberation.health(), 0.0, 1.0);
  if (deliberation.target() != nullptr) why.target = deliberation.target()->id;
  for (const std::string_view goal : goal_names)
    why.goals.push_back({goal, copy.think_.score(goal).value_or(0)});
  return why;
}

WITS_IMPL Think ClassGovernor::make_think() {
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

}  // namespace wits
