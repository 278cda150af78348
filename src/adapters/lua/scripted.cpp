#include "scripted.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

#include "stack.hpp"

namespace wits::detail::lua {
namespace {

/// A script with the values of its fields.
class ScriptRun {
 public:
  ScriptRun(Shared<Context> context, Shared<const Script> first) : context_(std::move(context)) {
    become(std::move(first));
  }

  void parameters(Archive& archive) { list(archive, script_->parameter_count); }

 protected:
  void become(Shared<const Script> other) {
    script_ = std::move(other);
    values_.clear();
    for (const ScriptField& field : script_->fields) values_.push_back(field.value);
  }

  void list(Archive& archive, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      const ScriptField& field = script_->fields[index];
      const Limits limits{.low = field.lowest,
                          .high = field.highest,
                          .always_needed = field.is_required,
                          .unit = field.unit,
                          .help = field.help};
      with_entry_type(field.value.type, [&]<class T>(const T&) {
        T value = values_[index].read<T>();
        archive.field(field.name, value, limits);
        if (archive.is_loading()) values_[index].write(value);
      });
    }
  }

  /// Calls `function(fields, agent, last)`, and gives its result. `changed` gets the table as it was left.
  Result<Value> call(int function, const TaskContext& task, const Value& last, Value* changed) const {
    lua_State* const state = context_->state;
    if (state == nullptr || context_->stage == nullptr)
      return Error(ErrorCode::wrong_state, "", "its Lua state or bridge is gone");
    if (lua_checkstack(state, working_slots) == 0)
      return Error(ErrorCode::limit_exceeded, "", "Lua is out of memory");
    Value table = Value::object();
    for (std::size_t index = 0; index < values_.size(); ++index)
      table.append(script_->fields[index].name, script_value(*context_, values_[index]));
    const Value agent = context_->id_of(task.self);
    const TaskContext* const outer = std::exchange(context_->thinking, &task);
    const Result<void> called = protect(state, 0, 2, [&] {
      push_value(state, *context_, table);
      lua_rawgeti(state, LUA_REGISTRYINDEX, function);
      lua_pushvalue(state, 1);
      push_value(state, *context_, agent);
      push_value(state, *context_, last);
      lua_call(state, 3, 1);
    });
    context_->thinking = outer;
    WITS_TRY(called);
    Result<Value> result = read_value(state, -1);
    const Result<Value> after = changed != nullptr ? read_value(state, -2) : Value{};
    lua_pop(state, 2);
    WITS_TRY(after);
    if (changed != nullptr) *changed = *after;
    return result;
  }

  /// As `call`, and keeps what the script did to its state, all of it or none.
  Result<Value> call_and_keep(int function, const TaskContext& task, const Value& last) {
    Value table;
    Result<Value> result = call(function, task, last, &table);
    WITS_TRY(result);
    for (const Value::Member& member : table.members()) {
      if (index_by_name(script_->fields, member.name) != no_index) continue;
      return Error(ErrorCode::unknown_key, "",
                   unknown_among(script_->fields, member.name, "field") +
                       "; only what `state` lists is kept and saved");
    }
    Vector<BoardEntry> kept = values_;
    for (std::size_t index = script_->parameter_count; index < kept.size(); ++index) {
      const ScriptField& field = script_->fields[index];
      const Value& left = table[field.name.view()];
      // An entity that has been removed cannot be looked up again.
      if (field.value.type == EntryType::entity && left == script_value(*context_, kept[index])) continue;
      const Result<BoardEntry> entry = entry_from_script(*context_, left, field.value.type);
      if (!entry) return entry.error().within(field.name);
      if (const auto number = entry->number())
        WITS_TRY(validate(field.name, *number, Limits::between(field.lowest, field.highest)));
      kept[index] = *entry;
    }
    values_ = std::move(kept);
    return result;
  }

  /// Keeps the first error for `fire_events`.
  void report(const Error& error, const TaskContext& task) const {
    task.note_failure("its script raised an error");
    if (context_->script_failure) context_->script_failure = error.within(script_->name);
  }

  [[nodiscard]] Context& bridge() const { return *context_; }
  [[nodiscard]] const Script& script() const { return *script_; }
  [[nodiscard]] const Vector<BoardEntry>& values() const { return values_; }

 private:
  Shared<Context> context_;
  Shared<const Script> script_;
  Vector<BoardEntry> values_;
};

class ScriptTask : public ScriptRun {
 public:
  static constexpr std::string_view kind = "lua";

  using ScriptRun::ScriptRun;

  void start(const TaskContext& task) { has_failed_ = !notify(script().start, task, task.dt); }
  Status update(const TaskContext& task) {
    if (has_failed_) return Status::failed;
    const Result<Value> result = call_and_keep(script().update, task, task.dt);
    if (result && (result->is_null() || *result == Value("running"))) return Status::running;
    if (result && (*result == Value(true) || *result == Value("succeeded"))) return Status::succeeded;
    if (result && (*result == Value(false) || *result == Value("failed"))) return Status::failed;
    report(result ? Error(ErrorCode::wrong_type, "",
                          R"(a task must return "running", "succeeded", "failed", a boolean or nothing)")
                  : result.error(),
           task);
    return Status::failed;
  }
  void stop(const TaskContext& task, Status outcome) {
    notify(script().stop, task, outcome == Status::running ? "interrupted" : to_value(outcome));
  }

  // All scripts are one kind of task, so one that a patch has dropped finds its own `stop` by name.
  void fields(Archive& archive) {
    Name name = script().name;
    if (archive.is_validating()) archive.field("$script", name);
    if (name != script().name) {
      const auto found = std::ranges::find(bridge().script_tasks, name, &Script::name);
      become(found != bridge().script_tasks.end() ? *found : share(Script{.name = name}));
    }
    archive.field("$failed", has_failed_);
    archive.require(script().update >= 0 || !archive.is_loading() || Internals::backend(archive)->trusts_keys,
                    "$script", "no script has added this task");
    list(archive, values().size());
  }
  [[nodiscard]] Name activity() const { return script().name; }
  [[nodiscard]] Value explain() const {
    Value state;
    for (std::size_t index = script().parameter_count; index < values().size(); ++index)
      state.append(script().fields[index].name, to_value(values()[index]).members().front().value);
    return state;
  }

 private:
  bool notify(int function, const TaskContext& task, const Value& last) {
    const Result<Value> result = function >= 0 ? call_and_keep(function, task, last) : Value{};
    if (!result) report(result.error(), task);
    return result.has_value();
  }

  bool has_failed_ = false;
};

struct ScriptCondition : ScriptRun {
  using ScriptRun::ScriptRun;

  [[nodiscard]] bool holds(const TaskContext& task) const {
    const Result<Value> result = call(script().update, task, {}, nullptr);
    if (!result) report(result.error(), task);
    return result && !result->is_null() && *result != Value(false);
  }
};

struct ScriptInput : ScriptRun {
  using ScriptRun::ScriptRun;

  [[nodiscard]] double read(const TaskContext& task, const UtilityTarget& target) const {
    const Value thing = bridge().stage != nullptr ? bridge().id_of(target.entity) : Value{};
    const Result<Value> result = call(script().update, task, thing, nullptr);
    if (result && result->is_number()) return result->as_number();
    report(result ? Error(ErrorCode::wrong_type, "", "an input must return a number") : result.error(), task);
    return 0;
  }
};

}  // namespace

Result<void> add_script_task(const Shared<Context>& context, const Shared<const Script>& script,
                             const Name& help) {
  WITS_TRY(context->options.brains->add_task(script->name, ScriptTask(context, script), help));
  context->script_tasks.push_back(script);
  return {};
}

Result<void> add_script_condition(const Shared<Context>& context, const Shared<const Script>& script,
                                  const Name& help) {
  return context->options.brains->add_condition(script->name, ScriptCondition(context, script), help);
}

Result<void> add_script_input(const Shared<Context>& context, const Shared<const Script>& script,
                              const Name& help) {
  return context->options.brains->add_input(script->name, ScriptInput(context, script), help);
}

Value script_value(Context& context, const BoardEntry& entry) {
  if (entry.type == EntryType::entity) return context.id_of(entry.read<EntityId>());
  if (entry.type == EntryType::vector) return point_value(entry.read<Vec3>());
  return to_value(entry).members().front().value;
}

Result<BoardEntry> entry_from_script(Context& context, const Value& value, EntryType type) {
  if (type == EntryType::entity) {
    Argument thing{value};
    WITS_TRY(check_argument(context, {"thing?"}, thing));
    return BoardEntry::of(thing.entity);
  }
  BoardEntry entry;
  WITS_TRY(read_tree(value, {}, [&](Archive& archive) {
    with_entry_type(type, [&](auto read) {
      archive.value(read);
      entry = BoardEntry::of(read);
    });
  }));
  return entry;
}

}  // namespace wits::detail::lua
