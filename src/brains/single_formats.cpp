// The calls that read a tree or a utility set with a library of its own kind. They share the one reader.
#include <string_view>

#include "reader.hpp"

namespace wits {
namespace {

Result<Value> parse_authored(std::string_view bytes, std::string_view file) {
  return parse_json(bytes, {.file = file, .authored = true});
}

template <class Decider>
Result<Decider> read_as(const Value& tree, BrainLibrary& library, const TaskRegistry& tasks,
                        std::string_view file) {
  for (const auto& [name, task] : tasks.entries()) WITS_TRY(library.add_task(name, task));
  const BrainSource source{.file = file};
  const Result<Task> brain = detail::BrainReader(library, source).read_file(tree, Decider::schema);
  WITS_TRY(brain);
  return *brain->template as<Decider>();
}

Result<Value> check_as(std::string_view schema, const Value& tree, std::string_view file) {
  const BrainLibrary none;
  const BrainSource source{.file = file};
  detail::BrainReader reader(none, source, detail::BrainReader::Mode::checking);
  const Result<Task> brain = reader.read_file(tree, schema);
  WITS_TRY(brain);
  const Value report = reader.report(*brain);
  Value summary;
  for (const auto& [key, value] : report.members()) {
    if (key != "unknown") summary.append(key, value);
  }
  return summary;
}

}  // namespace

Result<BehaviorTree> BehaviorTree::from_value(const Value& tree, const TreeLibrary& library,
                                              std::string_view file) {
  BrainLibrary all;
  for (const auto& [name, condition] : library.conditions.entries()) {
    if (condition) WITS_TRY(all.add_condition(name, condition));
  }
  return read_as<BehaviorTree>(tree, all, library.tasks, file);
}

Result<BehaviorTree> BehaviorTree::read(std::string_view bytes, const TreeLibrary& library,
                                        std::string_view file) {
  const Result<Value> tree = parse_authored(bytes, file);
  WITS_TRY(tree);
  return from_value(*tree, library, file);
}

Result<Value> BehaviorTree::check_value(const Value& tree, std::string_view file) {
  return check_as(schema, tree, file);
}

Result<Value> BehaviorTree::check_json(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_authored(bytes, file);
  WITS_TRY(tree);
  return check_value(*tree, file);
}

Result<UtilitySelector> UtilitySelector::from_value(const Value& tree, const UtilityLibrary& library,
                                                    std::string_view file) {
  BrainLibrary all;
  for (const auto& [name, input] : library.inputs.entries()) {
    if (input) WITS_TRY(all.add_input(name, input));
  }
  for (const auto& [name, targets] : library.targets.entries()) {
    if (targets) WITS_TRY(all.add_targets(name, targets));
  }
  return read_as<UtilitySelector>(tree, all, library.tasks, file);
}

Result<UtilitySelector> UtilitySelector::read(std::string_view bytes, const UtilityLibrary& library,
                                              std::string_view file) {
  const Result<Value> tree = parse_authored(bytes, file);
  WITS_TRY(tree);
  return from_value(*tree, library, file);
}

Result<Value> UtilitySelector::check_value(const Value& tree, std::string_view file) {
  return check_as(schema, tree, file);
}

Result<Value> UtilitySelector::check_json(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_authored(bytes, file);
  WITS_TRY(tree);
  return check_value(*tree, file);
}

}  // namespace wits
