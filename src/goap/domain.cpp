#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <wits/core/serialize.hpp>

#include "compiled_actions.hpp"

namespace wits::goap {
namespace detail {
namespace {

Result<void> check_each(std::span<const Action> actions) {
  for (std::size_t index = 0; index < actions.size(); ++index) {
    const Result<void> valid = validate(actions[index]);
    if (valid) continue;
    const Name& id = actions[index].id();
    const Error& error = valid.error();
    return Error(error.code, error.place, id.empty() ? error.cause : concat(error.cause, ", in ", quote(id)))
        .within(concat("actions[", index, ']'));
  }
  return {};
}

Result<void> sort_by_id(std::span<const Action> given, CompiledActions& out) {
  Vector<std::size_t> order(given.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return given[a].id() == given[b].id() ? a < b : utf16_less(given[a].id(), given[b].id());
  });
  out.actions.reserve(given.size());
  for (const std::size_t index : order) {
    if (!out.actions.empty() && out.actions.back().id() == given[index].id()) {
      return Error(ErrorCode::duplicate, concat("actions[", index, "].id"),
                   concat("there is already an action ", quote(given[index].id())));
    }
    out.actions.push_back(given[index]);
  }
  return {};
}

void list_keys(CompiledActions& out) {
  Vector<Name> names;
  for (const Action& action : out.actions) {
    for (const auto& precondition : action.preconditions()) names.push_back(precondition.name);
    for (const auto& effect : action.effects()) names.push_back(effect.name);
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  out.keys.reserve(names.size());
  for (const Name& name : names) out.keys.push_back({name});
}

/// Goes in the order given, so that an error blames the later of two mentions.
Result<void> find_types(std::span<const Action> given, CompiledActions& out) {
  for (std::size_t index = 0; index < given.size(); ++index) {
    const Name& id = given[index].id();
    for (const auto& [key, condition] : given[index].preconditions())
      WITS_TRY(out.keys[out.key_named(key)].type.add(key, {"preconditions", id, index}, condition));
    for (const auto& [key, effect] : given[index].effects())
      WITS_TRY(out.keys[out.key_named(key)].type.add(key, {"effects", id, index, effect.value}));
  }
  return {};
}

Index need_for(CompiledActions& out, Index key, const Condition& condition) {
  for (const Index need : out.keys[key].needs) {
    if (out.needs[need].condition->is_identical(condition)) return need;
  }
  out.keys[key].needs.push_back(count_of(out.needs));
  out.needs.push_back({key, &condition, out.achievers_of(key, condition)});
  return out.keys[key].needs.back();
}

void cross_reference(CompiledActions& out) {
  for (Index action = 0; action < out.actions.size(); ++action) {
    for (const auto& [name, effect] : out.actions[action].effects()) {
      CompiledActions::Key& key = out.keys[out.key_named(name)];
      key.writers.push_back({action, &effect});
      key.has_arithmetic |= effect.operation != Operation::set;
    }
  }
  for (const Action& action : out.actions) {
    Vector<Index>& needs = out.needs_of_action.emplace_back();
    for (const auto& [name, condition] : action.preconditions())
      needs.push_back(need_for(out, out.key_named(name), condition));
  }
}

}  // namespace

Index CompiledActions::key_named(std::string_view name) const {
  const auto at =
      std::partition_point(keys.begin(), keys.end(), [&](const Key& key) { return key.name.view() < name; });
  return at != keys.end() && at->name == name ? static_cast<Index>(at - keys.begin()) : none;
}

Index CompiledActions::action_named(std::string_view id) const {
  const auto at = std::partition_point(actions.begin(), actions.end(),
                                       [&](const Action& action) { return utf16_less(action.id(), id); });
  return at != actions.end() && at->id() == id ? static_cast<Index>(at - actions.begin()) : none;
}

Vector<Index> CompiledActions::achievers_of(Index key, const Condition& condition) const {
  Vector<Index> achievers;
  if (key == none) return achievers;
  for (const Writer& writer : keys[key].writers) {
    if (writer.effect->may_satisfy(condition)) achievers.push_back(writer.action);
  }
  return achievers;
}

}  // namespace detail

Domain::Domain() : Domain(compile(std::span<const Action>()).value()) {}

Result<Domain> Domain::compile(std::span<const Action> actions) {
  const auto compiled = make_shared_object<detail::CompiledActions>();
  WITS_TRY(detail::check_each(actions));
  WITS_TRY(detail::sort_by_id(actions, *compiled));
  detail::list_keys(*compiled);
  WITS_TRY(detail::find_types(actions, *compiled));
  detail::cross_reference(*compiled);
  compiled->hash = hash_of(compiled->actions);
  return Domain(compiled);
}

std::span<const Action> Domain::actions() const { return compiled_->actions; }

const Action* Domain::find(std::string_view id) const {
  const detail::Index index = compiled_->action_named(id);
  return index != detail::none ? &compiled_->actions[index] : nullptr;
}

std::uint64_t Domain::hash() const { return compiled_->hash; }

}  // namespace wits::goap
