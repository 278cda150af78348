#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/tree/detail/build.hpp>

namespace wits {

WITS_IMPL bool BehaviorTree::may_run(std::uint32_t index) const {
  const std::uint32_t parent = node(index).parent;
  if (node(index).type >= detail::NodeType::condition && node(index).type <= detail::NodeType::set)
    return false;
  return parent == detail::no_index ||
         (runs(parent) && (node(parent).type == detail::NodeType::parallel ||
                           node(parent).type == detail::NodeType::service || running_child(parent) == index));
}

WITS_IMPL bool BehaviorTree::list_notes(Archive& archive, std::uint32_t index, bool patched) {
  const detail::NodeSpec& spec = *node(index).spec;
  const bool outlasts_run = spec.type == detail::NodeType::cooldown || spec.type == detail::NodeType::service;
  const bool is_timed = detail::has_timer(spec.type);
  if (!archive.is_loading() && !detail::Internals::backend(archive)->takes_notes) return true;
  detail::NodeType type = spec.type;
  double seconds = spec.seconds;
  const auto list = [&] {
    archive.field("type", type);
    if (is_timed || archive.is_loading())
      archive.field("seconds", seconds, Limits::between(0, 1e15).optional());
  };
  archive.object("notes", list, limits::any.optional());
  double& due = states_[index].due;
  const bool is_counting = outlasts_run ? !time_reached(clock_, due) : runs(index);
  if (patched && is_timed && is_counting) due = math::larger(due + (spec.seconds - seconds), 0.0);
  return type == spec.type;
}

WITS_IMPL void BehaviorTree::list_node(Archive& archive, std::uint32_t index, bool patched) {
  detail::NodeState& state = states_[index];
  if (archive.is_loading()) state.has_reason = false;
  archive.field("status", state.status);
  archive.field("count", state.count);
  archive.field("due", state.due, limits::duration);
  if (archive.is_validating() && !list_notes(archive, index, patched) && patched) state = {};
  if (archive.is_validating() && runs(index) && !may_run(index)) {
    archive.require(patched, "status", "cannot be running, given its type and the nodes around it");
    state.status = detail::NodeStatus::idle;
  }
  const detail::NodeSpec& spec = *node(index).spec;
  const bool has_task = runs(index) && spec.type == detail::NodeType::task;
  if (patched && has_task != (archive.source("task") != nullptr)) {
    dropped_.drop(archive, "task", spec.name);
    state = {};
  } else if (has_task) {
    TaskSlot& slot = lanes_[node(index).lane];
    dropped_.list_slot(archive, "task", slot, spec.task, spec.name, patched);
    archive.require(!slot.is_empty(), "task", "must be given while the node runs");
  }
}

// After a patch, a node that has moved or gone starts afresh.
WITS_IMPL void BehaviorTree::list_unknown_nodes(Archive& archive, bool patched) {
  for (const Value::Member& saved : archive.source()->members()) {
    if (detail::index_by_name(built_->nodes, saved.name) != detail::no_index) continue;
    if (!patched)
      archive.refuse(ErrorCode::unknown_name, saved.name,
                     detail::unknown_among(built_->nodes, saved.name, "node"));
    const Value& name = saved.value["name"];
    archive.member(saved.name, limits::any, [&] {
      dropped_.drop(archive, "task", name.is_string() ? name.as_string() : Name{}, saved.value["task"]);
    });
  }
}

WITS_IMPL void BehaviorTree::for_each_task(detail::TaskVisitor visit) const {
  for (const detail::BuiltTree::Node& known : built_->nodes) {
    if (known.type == detail::NodeType::task) visit(known.spec->name, known.spec->task);
  }
  detail::visit_library(built_->file, visit);
}

WITS_IMPL void BehaviorTree::fields(Archive& archive) {
  WITS_ASSERT(depth_ == 0, "a tree cannot be saved or loaded from inside itself");
  const bool patched = archive.definition("definition", built_->hash) && archive.is_validating();
  dropped_.fields(archive);
  archive.field("clock", clock_, limits::duration);
  if (!archive.is_loading() && states_.size() == 0) {
    BehaviorTree unstarted = *this;
    unstarted.make_state();
    return unstarted.list_nodes(archive, patched);
  }
  make_state();
  list_nodes(archive, patched);
}

WITS_IMPL void BehaviorTree::list_nodes(Archive& archive, bool patched) {
  if (archive.is_loading()) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) lanes_[lane] = TaskSlot{};
  }
  if (!archive.is_validating()) {
    for (std::uint32_t index = 0; index < states_.size(); ++index) list_node(archive, index, false);
    return;
  }
  archive.object("nodes", [&] {
    for (std::uint32_t index = 0; index < states_.size() && archive.is_loading(); ++index)
      states_[index] = {};
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
      const detail::NodeState& state = states_[index];
      const bool is_untouched =
          state.status == detail::NodeStatus::idle && state.count == 0 && state.due == 0;
      if (archive.is_loading() ? archive.source(node(index).name) == nullptr : is_untouched) continue;
      archive.object(node(index).name, [&] {
        Name name = node(index).spec->name;
        archive.field("name", name);
        archive.require(patched || name == node(index).spec->name, "name", "is not this node's name");
        list_node(archive, index, patched);
      });
    }
    if (archive.is_loading() && archive.ok()) list_unknown_nodes(archive, patched);
  });
}

WITS_IMPL bool BehaviorTree::is_service_work(std::uint32_t index) const {
  for (; node(index).parent != detail::no_index; index = node(index).parent) {
    const std::uint32_t parent = node(index).parent;
    if (node(parent).type == detail::NodeType::service && index != parent + 1) return true;
  }
  return false;
}

WITS_IMPL Name BehaviorTree::activity() const {
  std::uint32_t found = next_task(0);
  while (found != detail::no_index && is_service_work(found)) found = next_task(found + 1);
  for (std::uint32_t index = 0; index < states_.size() && found == detail::no_index; ++index) {
    if (runs(index) && node(index).type == detail::NodeType::wait && !is_service_work(index)) found = index;
  }
  if (found == detail::no_index) return {};
  Name name = node(found).spec->name;
  if (name.empty() && node(found).type == detail::NodeType::task) name = lanes_[node(found).lane].activity();
  return name.empty() ? Name(detail::type_name(node(found).type)) : name;
}

WITS_IMPL std::optional<double> BehaviorTree::end_of(std::uint32_t index) const {
  const detail::NodeState& state = states_[index];
  const bool is_kept =
      !detail::has_timer(node(index).type) ||
      (node(index).type == detail::NodeType::wait && state.status == detail::NodeStatus::succeeded);
  return is_kept && !runs(index) && state.due > 0 ? std::optional(state.due) : std::nullopt;
}

WITS_IMPL Value BehaviorTree::explain_node(std::uint32_t index) const {
  const detail::NodeSpec& spec = *node(index).spec;
  const detail::NodeState state = index < states_.size() ? states_[index] : detail::NodeState{};
  Value why = Value::object({{"type", detail::type_name(spec.type)}});
  if (!spec.name.empty()) why.append("name", spec.name);
  why.append("status", to_value(state.status));
  if (state.status == detail::NodeStatus::idle) return why;
  if (const std::optional<double> ended_at = end_of(index))
    why.append("ago", math::larger(clock_ - *ended_at, 0.0));
  if (!spec.operands.empty()) why.append("operands", spec.operands);
  if (state.count > 0 && spec.type != detail::NodeType::task) why.append("count", state.count);
  if (state.has_reason && state.status == detail::NodeStatus::failed)
    why.append("why_failed", reasons_[index]);
  if (runs(index) != (spec.type == detail::NodeType::cooldown) && !time_reached(clock_, state.due)) {
    why.append("seconds_left", state.due - clock_);
  }
  if (runs(index) && spec.type == detail::NodeType::task) {
    if (Value task = lanes_[node(index).lane].explain(); !task.is_null()) why.append("task", std::move(task));
  }
  Value children;
  for (std::uint32_t child = index + 1; child < node(index).end; child = node(child).end) {
    children.push_back(explain_node(child));
  }
  if (!children.is_null()) why.append("children", std::move(children));
  return why;
}

WITS_IMPL Value BehaviorTree::explain() const { return explain_node(0).append("outline", built_->outline); }

}  // namespace wits
