// What a brain that has been read names, and can be doing.
#include <algorithm>
#include <string_view>
#include <wits/core/detail/name_set.hpp>

#include "reader.hpp"

namespace wits::detail {
namespace {

void add_activities(const Task& task, Vector<Name>& names) {
  if (const auto* tree = task.as<BehaviorTree>()) {
    for (const BuiltTree::Node& node : NodeAccess::built(*tree).nodes) {
      if (node.type != NodeType::task && node.type != NodeType::wait) continue;
      names.push_back(node.spec->name.empty() ? Name(type_name(node.type)) : node.spec->name);
      if (node.spec->name.empty()) add_activities(node.spec->task, names);
    }
  } else if (const auto* machine = task.as<StateMachine>()) {
    for (const Named<Task>& state : machine->chart().states()) names.push_back(state.name);
  } else if (const auto* selector = task.as<UtilitySelector>()) {
    for (const UtilityAction& action : selector->options().actions) names.push_back(action.name);
  } else if (const auto* planner = task.as<goap::PlanTask>()) {
    for (const goap::Action& action : planner->options().actions->domain().actions())
      names.push_back(action.id());
    for (const goap::GoalRule& rule : planner->options().goals) names.push_back(rule.goal.id());
    add_activities(planner->options().fallback, names);
  } else if (task) {
    TaskSlot slot;
    slot.prepare(task);
    if (!slot.activity().empty()) names.push_back(slot.activity());
  }
}

template <class T>
void add_unknown(Value& unknown, std::string_view kind, Vector<Name> names, const Registry<T>& known) {
  std::erase_if(names, [&](const Name& name) { return known.find(name) != nullptr; });
  if (!names.empty()) unknown.set(kind, to_value(names));
}

}  // namespace

BrainSummary BrainReader::summary(const Task& brain) const {
  BrainSummary all = used_;
  add_activities(brain, all.activities);
  for (Vector<Name>* names :
       {&all.tasks, &all.conditions, &all.inputs, &all.targets, &all.keys, &all.files, &all.activities})
    sort_once_each(*names);
  return all;
}

Value BrainReader::report(const Task& brain) const {
  const BrainSummary all = summary(brain);
  Value found = counts_;
  const bool is_utility = all.schema == UtilitySelector::schema;
  const auto add = [&](std::string_view kind, const Vector<Name>& names, bool always) {
    if (always || !names.empty()) found.set(kind, to_value(names));
  };
  add("tasks", all.tasks, true);
  add("conditions", all.conditions, !is_utility);
  add("inputs", all.inputs, is_utility);
  add("targets", all.targets, is_utility);
  add("files", all.files, false);
  Value unknown;
  add_unknown(unknown, "tasks", all.tasks, library_.tasks());
  add_unknown(unknown, "conditions", all.conditions, library_.conditions_);
  add_unknown(unknown, "inputs", all.inputs, library_.inputs_);
  add_unknown(unknown, "targets", all.targets, library_.targets_);
  if (!unknown.is_null()) found.set("unknown", unknown);
  return found;
}

}  // namespace wits::detail
