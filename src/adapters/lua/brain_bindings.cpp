#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

#include "scripted.hpp"

namespace wits::detail::lua {
namespace {

constexpr auto entry_types = enum_names(EntryType{});

struct FieldTable {
  std::optional<EntryType> type{};
  Value fallback{};
  ScriptField field{};

  /// A bare value is its default.
  void transfer(Archive& archive) {
    if (archive.source() == nullptr || !archive.source()->is_object()) return archive.value(fallback);
    archive.as_object([&] {
      archive.field("type", type);
      archive.field("default", fallback);
      archive.field("min", field.lowest);
      archive.field("max", field.highest);
      archive.field("required", field.is_required);
      archive.field("unit", field.unit);
      archive.field("help", field.help);
    });
  }
};

struct ScriptTable {
  Name help{};
  Vector<Named<FieldTable>> parameters{};
  Vector<Named<FieldTable>> state{};

  void fields(Archive& archive) {
    archive.field("help", help);
    archive.field("parameters", parameters, limits::any.at_most_count(64));
    archive.field("state", state, limits::any.at_most_count(64));
  }
};

constexpr Shape script_shape{"BrainOptions", defaults_of<ScriptTable>};

EntryType type_as_written(const Value& value) {
  if (value.is_bool()) return EntryType::boolean;
  if (value.is_string()) return EntryType::text;
  return value.is_array() ? EntryType::vector : EntryType::number;
}

Result<void> add_field(Context& context, Script& script, const Named<FieldTable>& given) {
  const auto& [name, table] = given;
  if (name.empty() || name.view().starts_with('$') || index_by_name(script.fields, name) != no_index)
    return Error(ErrorCode::invalid_value, "", "needs a name of its own, which does not begin with $");
  ScriptField field = table.field;
  field.name = name;
  field.value = {.type = table.type.value_or(type_as_written(table.fallback))};
  if (!table.fallback.is_null()) {
    const Result<BoardEntry> value = entry_from_script(context, table.fallback, field.value.type);
    WITS_TRY(value);
    field.value = *value;
  }
  const std::optional<double> number = field.value.number();
  if (number && !field.is_required)
    WITS_TRY(validate("default", *number, Limits::between(field.lowest, field.highest)));
  script.fields.push_back(std::move(field));
  return {};
}

int function_in(const Argument& argument) { return static_cast<int>(argument.value.to_int64().value_or(-1)); }

template <auto Add, bool HasState>
Answer add_script(Context& context, const Arguments& arguments) {
  ScriptTable table;
  Script script{.name = arguments[0].text(),
                .update = function_in(arguments[2]),
                .start = function_in(arguments[3]),
                .stop = function_in(arguments[4])};
  const auto add = [&]() -> Result<void> {
    WITS_TRY(read_options(context, arguments[1], table));
    if (!HasState && !table.state.empty())
      return Error(ErrorCode::invalid_value, "state", "only a task has state");
    script.parameter_count = table.parameters.size();
    for (const auto* fields : {&table.parameters, &table.state}) {
      for (const Named<FieldTable>& field : *fields) {
        if (const Result<void> added = add_field(context, script, field); !added)
          return added.error().within(field.name);
      }
    }
    // Such a table would pass for a point.
    const auto has = [&](std::string_view axis) { return index_by_name(script.fields, axis) != no_index; };
    if (has("x") && has("y") && has("z"))
      return Error(ErrorCode::invalid_value, "", "give x, y and z as one vector");
    return Add(context.shared_from_this(), share(script), table.help);
  };
  const Result<void> added = add();
  for (const int function : {script.update, script.start, script.stop}) {
    if (function >= 0) (added ? context.script_functions : context.released).push_back(function);
  }
  return done(added);
}

Answer declare_key(Context& context, const Arguments& arguments) {
  Result<void> declared;
  with_entry_type(static_cast<EntryType>(arguments[1].choice), [&]<class T>(const T&) {
    declared =
        context.options.brains->declare_key(BlackboardKey<T>{arguments[0].text()}, arguments[2].text_or({}));
  });
  return done(declared);
}

Result<Blackboard*> board_in_use(const Context& context) {
  auto* const board = context.thinking != nullptr ? context.thinking->find<Blackboard>() : nullptr;
  if (board != nullptr) return board;
  return Error(ErrorCode::wrong_state, "",
               "can be called only by a task, condition or input that has a blackboard");
}

Answer get_key(Context& context, const Arguments& arguments) {
  const Result<Blackboard*> board = board_in_use(context);
  WITS_TRY(board);
  const BoardEntry* entry = Internals::entry(**board, arguments[0].text());
  return entry != nullptr ? script_value(context, *entry) : Value{};
}

Answer set_key(Context& context, const Arguments& arguments) {
  const Result<Blackboard*> board = board_in_use(context);
  WITS_TRY(board);
  const Name& key = arguments[0].text();
  if (!arguments[1].is_given()) {
    (*board)->erase(key);
    return Value{};
  }
  const BoardEntry* held = Internals::entry(**board, key);
  const auto* declared = std::ranges::find(entry_types, context.options.brains->type_of_key(key));
  EntryType type = held != nullptr ? held->type : type_as_written(arguments[1].value);
  if (declared != entry_types.end()) type = static_cast<EntryType>(declared - entry_types.begin());
  if (arguments[2].is_given()) type = static_cast<EntryType>(arguments[2].choice);
  const Result<BoardEntry> entry = entry_from_script(context, arguments[1].value, type);
  if (!entry) return entry.error().within(key);
  Result<void> written;
  with_entry_type(
      type, [&]<class T>(const T&) { written = (*board)->set(BlackboardKey<T>{key}, entry->read<T>()); });
  return done(written);
}

constexpr Parameter entry_name{"name", Type::text};
constexpr Parameter script_options{"options?", Type::table, {}, &script_shape};
constexpr Parameter board_key{"key", Type::text};

constexpr std::array brain_calls{
    Binding{Owner::brain,
            "addTask",
            "Brains",
            Access::changes,
            "Adds a task that brain files can name.",
            {entry_name,
             script_options,
             {"update", Type::function},
             {"start?", Type::function},
             {"stop?", Type::function}},
            "",
            add_script<add_script_task, true>},
    Binding{Owner::brain,
            "addCondition",
            "Brains",
            Access::changes,
            "Adds a condition that brain files can name.",
            {entry_name, script_options, {"holds", Type::function}},
            "",
            add_script<add_script_condition, false>},
    Binding{Owner::brain,
            "addInput",
            "Brains",
            Access::changes,
            "Adds an input that brain files can name.",
            {entry_name, script_options, {"read", Type::function}},
            "",
            add_script<add_script_input, false>},
    Binding{Owner::brain,
            "declareKey",
            "Brains",
            Access::changes,
            "Lets every brain file use a key of the blackboard.",
            {board_key, {"type", Type::text, entry_types}, {"help?", Type::text}},
            "",
            declare_key},
    Binding{Owner::brain,
            "get",
            "Brains",
            Access::reads,
            "Reads the blackboard of the agent that is thinking.",
            {board_key},
            "any",
            get_key},
    Binding{Owner::brain,
            "set",
            "Brains",
            Access::reads,
            "Writes the blackboard of the agent that is thinking. Nil erases the key.",
            {board_key, {"value?", Type::any}, {"type?", Type::text, entry_types}},
            "",
            set_key}};

}  // namespace

std::span<const Binding> brain_bindings() { return brain_calls; }

}  // namespace wits::detail::lua
