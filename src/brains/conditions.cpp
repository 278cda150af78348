// The one shape of a condition. It is read as nodes of a tree, which elsewhere become one function.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

enum class Test : std::uint8_t { is_true, is_set, eq, neq, lt, lte, gt, gte };

constexpr std::array<std::string_view, 8> enum_names(Test /*test*/) {
  return {"is_true", "is_set", "eq", "neq", "lt", "lte", "gt", "gte"};
}

enum class ConditionType : std::uint8_t { condition, compare };

constexpr std::array<std::string_view, 2> enum_names(ConditionType /*type*/) {
  return {"condition", "compare"};
}

struct Compare {
  Operand left{};
  Operand right{};
  /// What text on the right is to anything but text, if it is a number or boolean in quotes.
  std::optional<BoardEntry> unquoted{};
  Test test = Test::is_true;

  /// A missing value fails every test but `neq`.
  bool operator()(const TaskContext& context) const {
    const std::optional<BoardEntry> a = left.get(context);
    if (!a) return test == Test::neq;
    if (test < Test::eq) return test == Test::is_set || a->is_true();
    const std::optional<BoardEntry> b =
        unquoted && a->type != EntryType::text ? unquoted : right.get(context);
    if (!b) return test == Test::neq;
    const std::optional<double> x = a->number();
    const std::optional<double> y = b->number();
    if (test < Test::lt)
      return (x && y && b->type != EntryType::boolean ? *x == *y : *a == *b) == (test == Test::eq);
    if (!x || !y) return false;
    if (*x == *y) return test == Test::lte || test == Test::gte;
    return (*x < *y) == (test == Test::lt || test == Test::lte);
  }
};

TreeCondition function_of(const TreeNode& node) {
  const NodeSpec& spec = *NodeAccess::spec(node);
  if (spec.children.empty()) return spec.holds;
  Vector<TreeCondition> parts;
  for (const TreeNode& child : spec.children) parts.push_back(function_of(child));
  return [parts, type = spec.type](const TaskContext& context) {
    const auto holds = [&](const TreeCondition& part) { return part(context); };
    if (type == NodeType::sequence) return std::ranges::all_of(parts, holds);
    return std::ranges::any_of(parts, holds) == (type == NodeType::selector);
  };
}

std::string parameters_text(const Archive& archive) {
  const Value* parameters = archive.source("parameters");
  return parameters != nullptr && !parameters->members().empty() ? parameters->to_json() : "";
}

}  // namespace

TreeCondition BrainReader::read_condition(Archive& archive) {
  return function_of(read_condition_node(archive));
}

TreeNode BrainReader::read_condition_node(Archive& archive) {
  NodeSpec spec{.type = NodeType::condition};
  if (describes(archive, "condition")) return NodeAccess::make(std::move(spec));
  const Level level(*this, archive);
  if (archive.source()->is_string()) {
    list_named_condition(archive, spec);
  } else {
    archive.as_object([&] {
      if (list_any_logic(archive, spec)) return;
      const bool compares = archive.source("key") != nullptr || archive.source("input") != nullptr;
      ConditionType type = compares ? ConditionType::compare : ConditionType::condition;
      archive.field("type", type);
      type == ConditionType::compare ? list_comparison(archive, spec) : list_named_condition(archive, spec);
    });
  }
  spec.place = share(place_of(archive));
  return NodeAccess::make(std::move(spec));
}

bool BrainReader::list_any_logic(Archive& archive, NodeSpec& spec) {
  const bool is_all = archive.source("all") != nullptr;
  const bool is_any = archive.source("any") != nullptr;
  if (!is_all && !is_any && archive.source("not") == nullptr) return false;
  list_logic(archive, spec, is_all ? NodeType::sequence : is_any ? NodeType::selector : NodeType::invert);
  return true;
}

void BrainReader::list_logic(Archive& archive, NodeSpec& spec, NodeType type) {
  spec.type = type;
  const auto read = [&] { spec.children.push_back(read_condition_node(archive)); };
  if (type == NodeType::invert)
    return archive.member("not", limits::any.required().about("The condition."), read);
  const std::string_view key = type == NodeType::sequence ? "all" : "any";
  each_element(archive, key, limits::any.required().about("The conditions, which are tried in order."), read);
  archive.require(!spec.children.empty(), key, "needs at least one condition");
}

void BrainReader::list_named_condition(Archive& archive, NodeSpec& spec) {
  const bool is_bare = archive.source()->is_string() && mode_ != Mode::describing;
  if (is_bare) {
    archive.value(spec.name, limits::name);
  } else {
    archive.field("name", spec.name, limits::name.required().about("A condition of the library."));
  }
  spec.type = NodeType::condition;
  spec.operands = parameters_text(archive);
  spec.holds = [measure = find_measure(archive, is_bare ? "" : "name", spec.name, true)](
                   const TaskContext& context) { return measure(context, {}).value_or(0) != 0; };
}

void BrainReader::list_comparison(Archive& archive, NodeSpec& spec) {
  const Value* given = archive.source("value");
  Compare compare{.left = list_key_or_input(archive, true),
                  .test = given != nullptr ? Test::eq : Test::is_true};
  archive.field("op", compare.test, limits::any.about("The test. With a value, the default is eq."));
  const bool takes_value = compare.test >= Test::eq;
  const bool is_ordered = compare.test >= Test::lt;
  std::optional<EntryType> type = compare.left.type;
  if (is_ordered && type > EntryType::number) {
    archive.refuse(ErrorCode::wrong_type, "key",
                   concat(compare.left.describe(), " has the type ",
                          type_name(type.value_or(EntryType::text)), ", which has no order"));
  }
  if (is_ordered || type == EntryType::integer) type = EntryType::number;
  const Limits about = limits::any.about("What it is compared with.");
  archive.member("value", takes_value && mode_ != Mode::describing ? about.required() : about,
                 [&] { compare.right = read_operand(archive, type); });
  archive.require(takes_value || given == nullptr, "value", "is_true and is_set take no value");
  if (!can_build(archive)) return;

  if (given != nullptr && compare.right.type == EntryType::text) {
    const Value inner = unquoted(*given);
    if (inner.is_bool()) compare.unquoted = BoardEntry::of(inner.as_bool());
    if (inner.is_number()) compare.unquoted = BoardEntry::of(inner.as_number());
  }
  spec.type = NodeType::compare;
  spec.name = compare.left.name;
  const std::string parameters = parameters_text(archive);
  spec.operands = concat(parameters, parameters.empty() ? "" : " ",
                         enum_names(compare.test)[static_cast<std::size_t>(compare.test)],
                         given != nullptr ? " " + given->to_json() : "");
  spec.holds = std::move(compare);
}

}  // namespace wits::detail
