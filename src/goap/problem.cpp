#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/serialize.hpp>
#include <wits/goap/planner.hpp>
#include <wits/goap/problem.hpp>

#include "key_type.hpp"

namespace wits::goap {
namespace {

struct ProblemFile {
  State state{};
  Goal goal{"goal"};
  Vector<Action> actions{};

  void fields(Archive& archive) {
    if (archive.source("schema") != nullptr) archive.format(Problem::schema, 1);
    archive.field("state", state);
    goal.conditions_field(archive, "goal");
    archive.field("actions", actions, limits::any.required().at_most_count(250000));
  }
};

/// The value at a path, or the nearest one above it. `here` is the path of `node`.
Value value_at(const Value& node, const std::string& here, std::string_view path) {
  const auto leads_there = [&](const std::string& child) {
    return path.size() >= child.size() && detail::same_key(path.substr(0, child.size()), child) &&
           (path.size() == child.size() || path[child.size()] == '.' || path[child.size()] == '[');
  };
  for (const Value::Member& member : node.members()) {
    if (detail::member_path(here, member.name) == path) return member.value;
  }
  for (const Value::Member& member : node.members()) {
    const std::string child = detail::member_path(here, member.name);
    if (leads_there(child)) return value_at(member.value, std::string(path.substr(0, child.size())), path);
  }
  for (std::size_t index = 0; index < node.elements().size(); ++index) {
    const std::string child = detail::concat(here, '[', index, ']');
    if (leads_there(child)) return value_at(node[index], child, path);
  }
  return node;
}

Error located(const Error& error, const Value& tree, std::string_view file) {
  const Value at = value_at(tree, "", error.place.path);
  return {error.code, SourcePlace{error.place.path, std::string(file), at.line(), at.column()}, error.cause};
}

}  // namespace

Result<Problem> problem_from_value(const Value& tree, std::string_view file) {
  Result<ProblemFile> read = from_value<ProblemFile>(tree, {.file = file, .authored = true});
  if (!read) return read.error();
  const Result<Domain> domain = Domain::compile(read->actions);
  if (!domain) return located(domain.error(), tree, file);
  // The planner checks the state and the goal against the actions before it expands anything.
  const Result<Plan> checked =
      Planner().plan(*domain, read->state, read->goal, {.max_expansions = 0, .table_size = 0});
  if (!checked) return located(checked.error(), tree, file);
  return Problem{std::move(read->state), std::move(read->goal), *domain};
}

Result<Problem> read_problem(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_json(bytes, {.file = file, .authored = true});
  if (!tree) return tree.error();
  return problem_from_value(*tree, file);
}

}  // namespace wits::goap
