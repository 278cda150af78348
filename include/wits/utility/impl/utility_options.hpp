#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <wits/core/detail/authored_task.hpp>
#include <wits/utility/utility_selector.hpp>

namespace wits {
namespace detail {

inline void list_response(Archive& archive, Consideration& consideration) {
  consideration.curve.fields(archive);
  archive.field("low", consideration.low, Limits::between(-1e15, 1e15));
  archive.field("high", consideration.high, Limits::between(-1e15, 1e15));
  archive.require(consideration.low != consideration.high, "high", "must differ from low");
}

template <class Item, class ListItem>
void list_each(Archive& archive, std::string_view key, Vector<Item>& items, const Limits& limits,
               ListItem list_item) {
  archive.list(
      key, items.size(), [&](std::size_t count) { items.resize(count); },
      [&](std::size_t index) { archive.as_object([&] { list_item(items[index]); }); }, limits);
}

template <class ListConsideration>
void list_action(Archive& archive, UtilityAction& action, ListConsideration list_consideration) {
  archive.field("name", action.name, limits::name.required());
  archive.field("weight", action.weight, Limits::between(0, 1e9));
  archive.field("momentum", action.momentum, Limits::between(0, 1e9));
  archive.field("cooldown", action.cooldown, Limits::between(0, 1e15));
  archive.field("tier", action.tier);
  archive.field("min_score", action.min_score, Limits::at_least(0));
  archive.field("interruptible", action.interruptible);
  list_each(archive, "considerations", action.considerations, limits::any.at_most_count(64),
            list_consideration);
}

template <class ListAction>
void list_options(Archive& archive, UtilityOptions& options, ListAction list_one) {
  archive.field("interval", options.interval, limits::duration.or_infinite());
  archive.field("once", options.once);
  std::set<Name, std::less<>, Allocator<Name>> names;
  list_each(archive, "actions", options.actions, limits::any.required().at_most_count(4096),
            [&](UtilityAction& action) {
              list_one(action);
              if (archive.is_validating() && !names.insert(action.name).second)
                archive.refuse(ErrorCode::duplicate, "name", detail::quote(action.name) + " is given twice");
            });
}

class UtilityFile {
 public:
  /// Without a library, only the structure is checked.
  explicit UtilityFile(const UtilityLibrary* library) : library_(library) {}

  Result<UtilityOptions> read(const Value& tree, std::string_view file) {
    UtilityOptions options;
    WITS_TRY(detail::read_authored(tree, file, [&](Archive& archive) {
      archive.format(UtilitySelector::schema, 1);
      list_options(archive, options, [&](UtilityAction& action) { read_action(archive, action); });
    }));
    return options;
  }

  [[nodiscard]] Value summary(const UtilityOptions& options) const {
    return Value::object({{"actions", options.actions.size()},
                          {"tasks", detail::name_set(tasks_)},
                          {"inputs", detail::name_set(inputs_)},
                          {"targets", detail::name_set(targets_)}});
  }

 private:
  template <class T>
  [[nodiscard]] const T* registry(T UtilityLibrary::* member) const {
    return library_ != nullptr ? &(library_->*member) : nullptr;
  }

  void read_action(Archive& archive, UtilityAction& action) {
    list_action(archive, action,
                [&](Consideration& consideration) { read_consideration(archive, consideration); });

    // The task has the action's own name, unless another or null is given.
    const bool names_task = archive.source("task") != nullptr;
    std::optional<Name> task = action.name;
    archive.field("task", task, limits::name);
    if (task) {
      tasks_.push_back(*task);
      action.task = detail::look_up<Task>(archive, names_task ? "task" : "name", *task,
                                          registry(&UtilityLibrary::tasks));
      detail::read_parameters(archive, action.task, registry(&UtilityLibrary::tasks));
    }

    Name source;
    archive.field("targets", source, limits::name);
    if (source.empty()) return;
    targets_.push_back(source);
    action.targets = detail::look_up(archive, "targets", source, registry(&UtilityLibrary::targets));
  }

  void read_consideration(Archive& archive, Consideration& consideration) {
    const bool reads_board = archive.source("blackboard") != nullptr;
    archive.field(reads_board ? "blackboard" : "input", consideration.input, limits::name.required());
    if (!reads_board) {
      inputs_.push_back(consideration.input);
      consideration.read =
          detail::look_up(archive, "input", consideration.input, registry(&UtilityLibrary::inputs));
    }
    list_response(archive, consideration);
  }

  const UtilityLibrary* library_;
  Vector<Name> tasks_;
  Vector<Name> inputs_;
  Vector<Name> targets_;
};

}  // namespace detail

WITS_IMPL void Consideration::fields(Archive& archive) {
  archive.field("input", input, limits::name.required());
  detail::list_response(archive, *this);
}

WITS_IMPL void UtilityAction::fields(Archive& archive) {
  detail::list_action(archive, *this, [&](Consideration& consideration) { consideration.fields(archive); });
}

WITS_IMPL void UtilityOptions::fields(Archive& archive) {
  detail::list_options(archive, *this, [&](UtilityAction& action) { action.fields(archive); });
}

WITS_IMPL Result<UtilitySelector> UtilitySelector::from_value(const Value& tree,
                                                              const UtilityLibrary& library,
                                                              std::string_view file) {
  Result<UtilityOptions> options = detail::UtilityFile(&library).read(tree, file);
  WITS_TRY(options);
  return create(std::move(*options), library.tasks);
}

WITS_IMPL Result<UtilitySelector> UtilitySelector::read(std::string_view bytes, const UtilityLibrary& library,
                                                        std::string_view file) {
  const Result<Value> tree = parse_json(bytes, {.file = file, .authored = true});
  WITS_TRY(tree);
  return from_value(*tree, library, file);
}

WITS_IMPL Result<Value> UtilitySelector::check_value(const Value& tree, std::string_view file) {
  detail::UtilityFile reader(nullptr);
  const Result<UtilityOptions> options = reader.read(tree, file);
  WITS_TRY(options);
  return reader.summary(*options);
}

WITS_IMPL Result<Value> UtilitySelector::check_json(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_json(bytes, {.file = file, .authored = true});
  WITS_TRY(tree);
  return check_value(*tree, file);
}

}  // namespace wits
