#include "saved_task.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail {
namespace {

/// By their text, because a float that was saved comes back as a double.
bool read_alike(const Value& a, const Value& b) { return a.to_json() == b.to_json(); }

bool is_amount(const Value& value) {
  return value.is_number() || value.is_bool() || value == Value("inf") || value == Value("-inf");
}

/// The keys of `state` that have their values in `fresh`, each as true or, for an object, as its own keys.
Value keys_as_defined(const Value& state, const Value& fresh) {
  Value keys = Value::object();
  for (const Value::Member& member : state.members()) {
    const Value* defined = fresh.find(member.name);
    if (defined == nullptr) continue;
    if (*defined == member.value) {
      keys.append(member.name, true);
    } else if (Value inner = keys_as_defined(member.value, *defined); !inner.members().empty()) {
      keys.append(member.name, std::move(inner));
    }
  }
  return keys;
}

/// Gives the fields of a saved state that were as defined the values that they are now defined with.
struct Retuning {
  bool has_changes = false;
  /// A name, an entity, a place or a list has changed, and not just an amount.
  bool has_new_subject = false;

  Value apply(const Value& state, const Value& as_defined, const Value& fresh) {
    const bool is_whole = as_defined == Value(true);
    if (!state.is_object() || !fresh.is_object()) {
      if (!is_whole || read_alike(state, fresh)) return state;
      has_changes = true;
      has_new_subject = has_new_subject || !is_amount(state) || !is_amount(fresh);
      return fresh;
    }
    Value retuned = Value::object();
    for (const Value::Member& member : state.members()) {
      const Value* defined = fresh.find(member.name);
      const Value& inner = is_whole ? as_defined : as_defined[member.name.view()];
      retuned.append(member.name, defined != nullptr ? apply(member.value, inner, *defined) : member.value);
    }
    return retuned;
  }
};

std::size_t count_shared_keys(const Value& a, const Value& b) {
  const auto is_shared = [&](const Value::Member& member) { return b.find(member.name) != nullptr; };
  return static_cast<std::size_t>(std::ranges::count_if(a.members(), is_shared));
}

bool have_same_keys(const Value& a, const Value& b) {
  return a.members().size() == b.members().size() && count_shared_keys(a, b) == a.members().size();
}

/// `state` less the member that an error's path leads into.
Value without_member_at(const Value& state, std::string_view path) {
  const std::string_view key = path.substr(0, path.find_first_of(".["));
  Value rest = Value::object();
  for (const Value::Member& member : state.members()) {
    if (member.name != key) rest.append(member.name, member.value);
  }
  return rest;
}

}  // namespace

Value SavedTask::starting_state(TaskRef task) {
  if (task.ops_ == nullptr) return Value::object();
  // A field list only reads while it is written.
  const auto list = [&](Archive& archive) {
    archive.as_object([&] { task.ops_->object.fields(const_cast<void*>(task.object_), archive); });
  };
  return write_tree(list, Notes::left_out);
}

Value SavedTask::parameters_of(TaskRef task) {
  if (task.ops_ == nullptr) return Value::object();
  const auto list = [&](Archive& archive) {
    archive.as_object([&] { (void)task.ops_->configure(task.object_, archive); });
  };
  return write_tree(list, Notes::left_out);
}

Name SavedTask::type_of(TaskRef task) {
  return task.ops_ != nullptr ? plain_name(task.ops_->signature()) : "";
}

Value SavedTask::notes_for(const Value& state, TaskRef task, bool tunable) {
  Value notes = Value::object({{"stop", task.ops_ != nullptr && task.ops_->has_stop}});
  if (kind_of(task).empty()) notes.append("type", type_of(task));
  if (!tunable) return notes;
  if (!state.members().empty()) notes.append("as_defined", keys_as_defined(state, starting_state(task)));
  Value parameters = has_hooks(task) ? parameters_of(task) : Value{};
  if (count_shared_keys(parameters, state) < parameters.members().size())
    notes.append("parameters", std::move(parameters));
  return notes;
}

Value SavedTask::with_exact_types(const Value& tree) {
  if (!tree.is_array() && !tree.is_object()) return tree;
  Value marked = tree.is_array() ? Value::array() : Value::object();
  for (const Value& element : tree.elements()) marked.push_back(with_exact_types(element));
  const bool is_slot = tree["started"].is_bool() && tree["state"].is_object();
  for (const Value::Member& member : tree.members()) {
    Value inner = with_exact_types(member.value);
    if (is_slot && member.name == "notes" && inner["type"].is_string()) inner.append("exact", true);
    marked.append(member.name, std::move(inner));
  }
  return marked;
}

bool SavedTask::was_of_other_type(TaskRef task) const {
  const Value& type = slot_["notes"]["type"];
  return type.is_string() && kind_of(task).empty() && type.as_string() != type_of(task);
}

// With no kind to go by, a type of another name is the same task only if its fields have been edited.
bool SavedTask::is_earlier_form_of(TaskRef task, const Value& fresh) const {
  const Value* kind = slot_.find("kind");
  if (kind == nullptr || !kind_of(task).empty()) return kind == nullptr || *kind == Value(kind_of(task));
  if (*kind != Value("")) return false;
  const Value& state = slot_["state"];
  const bool shares_keys = count_shared_keys(state, fresh) > 0;
  if (slot_.find("notes") == nullptr) return shares_keys || have_same_keys(state, fresh);
  const bool may_be_renamed = slot_["notes"].find("exact") == nullptr;
  return !was_of_other_type(task) || (may_be_renamed && shares_keys && !have_same_keys(state, fresh));
}

// A field whose type has changed is left out, and so has the value that it is defined with. So is any that
// is refused, if the task is only to be stopped.
Result<LoadReport> SavedTask::load(TaskSlot& slot, TaskRef task, Value state, Purpose purpose) const {
  for (;;) {
    slot.hold(task, has_started() ? TaskSlot::Phase::running : TaskSlot::Phase::prepared);
    Result<LoadReport> loaded = read_tree(state, {}, [&](Archive& archive) {
      Internals::backend(archive)->trusts_keys = true;
      Internals::backend(archive)->restarts_holders = purpose == Purpose::restart_holders;
      slot.list_state(archive);
    });
    if (loaded || (purpose != Purpose::stop && loaded.error().code != ErrorCode::wrong_type)) return loaded;
    Value rest = without_member_at(state, loaded.error().place.path);
    if (rest.members().size() == state.members().size()) return loaded;
    state = std::move(rest);
  }
}

bool SavedTask::is_retuned(TaskRef task) const {
  const Value* as_defined = slot_["notes"].find("as_defined");
  Retuning retuning;
  if (as_defined != nullptr) retuning.apply(slot_["state"], *as_defined, starting_state(task));
  return retuning.has_changes;
}

bool SavedTask::was_defined_as(TaskRef task) const {
  if (is_decider()) return starting_state(task)["definition"] == slot_["state"]["definition"];
  const Value* parameters = slot_["notes"].find("parameters");
  return !is_retuned(task) && (parameters == nullptr || read_alike(*parameters, parameters_of(task)));
}

bool SavedTask::resume(TaskSlot& slot, TaskRef task, Archive& archive) const {
  const Value* as_defined = slot_["notes"].find("as_defined");
  const Value fresh = as_defined != nullptr || kind_of(task).empty() ? starting_state(task) : Value{};
  const bool restarts_holders = Internals::backend(archive)->restarts_holders;
  const bool is_holder = has_started() && task.ops_ != nullptr && task.ops_->has_stop && !is_decider();
  if (!is_earlier_form_of(task, fresh) || (restarts_holders && is_holder && slot_.find("kind") != nullptr))
    return false;
  Retuning retuning;
  Value state = as_defined != nullptr ? retuning.apply(slot_["state"], *as_defined, fresh) : slot_["state"];
  if (const Value* parameters = slot_["notes"].find("parameters"))
    retuning.apply(*parameters, true, parameters_of(task));
  // Its start was for the old subject, and so must its stop be.
  if (retuning.has_new_subject && has_hooks(task) && has_started() && slot_.find("kind") != nullptr)
    return false;

  Result<LoadReport> loaded =
      load(slot, task, std::move(state), restarts_holders ? Purpose::restart_holders : Purpose::carry_on);
  if (!loaded) return false;
  LoadReport& report = *Internals::backend(archive)->report();
  const std::string here = archive.place("state").path;
  const auto from_root = [&](std::string_view path) {
    return concat(here, path.starts_with('[') ? "" : ".", path);
  };
  for (const Name& path : loaded->changed) report.changed.emplace_back(from_root(path));
  for (const Restart& restart : loaded->restarted)
    report.restarted.push_back({restart.agent, restart.task, from_root(restart.path)});
  return true;
}

bool SavedTask::revive(TaskSlot& slot, TaskRef task, bool has_its_name) const {
  if (task.ops_ == nullptr || slot_["kind"] != Value(kind_of(task)) || was_of_other_type(task)) return false;
  const bool is_unknown_type = kind_of(task).empty() && slot_.find("notes") == nullptr;
  if (is_unknown_type && !(has_its_name && have_same_keys(slot_["state"], starting_state(task))))
    return false;
  return load(slot, task, slot_["state"], Purpose::stop).has_value();
}

}  // namespace wits::detail
