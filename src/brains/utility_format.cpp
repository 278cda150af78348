#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/utility/detail/field_lists.hpp>

#include "reader.hpp"

namespace wits::detail {
namespace {

/// Whether the file shapes a callback, which the selector's own hash cannot see into.
bool shapes_callbacks(const Value& actions) {
  return std::ranges::any_of(actions.elements(), [](const Value& action) {
    const Value* considerations = find_authored(action, "considerations");
    const auto has_parameters = [](const Value& consideration) {
      return find_authored(consideration, "parameters") != nullptr;
    };
    return find_authored(action, "when") != nullptr ||
           (considerations != nullptr && std::ranges::any_of(considerations->elements(), has_parameters));
  });
}

}  // namespace

Task BrainReader::read_utility_file(Archive& archive) {
  read_header(archive, UtilitySelector::schema);
  UtilityOptions options;
  list_options(archive, options, [&](UtilityAction& action) {
    if (!describes(archive, "utility_action")) list_utility_action(archive, action);
  });
  if (!can_build(archive)) return {};
  note_counts(Value::object({{"actions", options.actions.size()}}));
  const Value* actions = archive.source("actions");
  const Result<UtilitySelector> selector =
      UtilitySelector::create(std::move(options), file_notes(shapes_callbacks(*actions) ? actions : nullptr));
  if (selector) return *selector;
  archive.refuse(selector.error().code, {}, selector.error().message);
  return {};
}

void BrainReader::list_utility_action(Archive& archive, UtilityAction& action) {
  const Level level(*this, archive);
  list_action(archive, action, [&](Consideration& consideration) {
    if (!describes(archive, "consideration")) list_consideration(archive, consideration);
  });
  archive.member("when", limits::any.about("It has no score unless this holds."),
                 [&] { action.when = read_condition(archive); });

  const Value* given = archive.source("task");
  const bool is_named = given == nullptr || given->is_string();
  Name task = action.name;
  archive.member(
      "task",
      limits::any.about("What it does, or null for nothing. The default is the task of its own name."), [&] {
        if (describes(archive, "task") || given->is_null()) return;
        if (is_named) return archive.value(task, limits::name);
        action.task = read_task(archive);
      });
  if (is_named) action.task = find_task(archive, given != nullptr ? "task" : "name", task);

  Name source;
  archive.field("targets", source,
                limits::name.about("A source of targets in the library. It is scored against each."));
  if (source.empty()) return;
  if (const auto* found = look_up(archive, "targets", source, library_.targets_, used_.targets))
    action.targets = found->value;
}

void BrainReader::list_consideration(Archive& archive, Consideration& consideration) {
  if (archive.source("blackboard") != nullptr) {
    archive.field("blackboard", consideration.input, limits::name.about("The same as key."));
  }
  const bool says_blackboard = !consideration.input.empty();
  Operand operand;
  if (says_blackboard) {
    operand.from = Operand::From::key;
    operand.name = consideration.input;
    operand.type = use_key(archive, "blackboard", consideration.input, {.is_plain = true});
  } else {
    operand = list_key_or_input(archive, true);
  }
  consideration.input = operand.name;
  if (operand.type > EntryType::number) {
    archive.refuse(ErrorCode::wrong_type, says_blackboard ? "blackboard" : "key",
                   concat(operand.describe(), " has the type ",
                          type_name(operand.type.value_or(EntryType::text)), ", which is not a number"));
  }
  if (operand.from == Operand::From::input) {
    consideration.read = [input = operand.input](const TaskContext& context, const UtilityTarget& target) {
      return input(context, target).value_or(0);
    };
  } else if (operand.type) {
    // It is known not to be a slip for another key, as the selector would suspect while it is unset.
    consideration.read = [key = operand.name](const TaskContext& context) {
      const auto* board = context.find<Blackboard>();
      return board != nullptr ? board->number(key).value_or(0) : 0;
    };
  }
  list_response(archive, consideration);
}

}  // namespace wits::detail
