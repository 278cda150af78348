#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/tree/behavior_tree.hpp>

namespace wits {

/// One update of a tree.
class BehaviorTree::Run {
 public:
  Run(BehaviorTree& tree, const TaskContext& inner, double step_began)
      : tree_(tree),
        nodes_(tree.built_->nodes.data()),
        states_(&tree.states_[0]),
        inner_(inner),
        from_(step_began) {}

  Status update(std::uint32_t index) {
    const bool entering = states_[index].status != detail::NodeStatus::running;
    // Conditions are most of what a reactive tree visits, so they skip the call.
    const detail::NodeType type = nodes_[index].type;
    const bool is_instant = type >= detail::NodeType::condition && type <= detail::NodeType::set;
    const Status status =
        is_instant ? outcome(nodes_[index].spec->holds(inner_)) : update_node(index, entering);
    states_[index].status = static_cast<detail::NodeStatus>(status);
    return status;
  }

 private:
  /// A running child that must be interrupted before any task starts, and those of the nodes above.
  struct Yielding {
    std::uint32_t child;
    const Yielding* outer;
  };

  static Status outcome(bool succeeded) { return succeeded ? Status::succeeded : Status::failed; }

  Status update_node(std::uint32_t index, bool entering) {
    if (entering) {
      for (std::uint32_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) {
        states_[child].status = detail::NodeStatus::idle;
      }
      states_[index].status = detail::NodeStatus::running;
      states_[index].count = 0;
    }
    switch (nodes_[index].type) {
      case detail::NodeType::sequence:
        return in_turn(index, entering, Status::succeeded);
      case detail::NodeType::selector:
        return in_turn(index, entering, Status::failed);
      case detail::NodeType::reactive_sequence:
        return reactive(index, Status::succeeded);
      case detail::NodeType::reactive_selector:
        return reactive(index, Status::failed);
      case detail::NodeType::parallel:
        return parallel(index);
      case detail::NodeType::repeat:
        return again(index, Status::succeeded);
      case detail::NodeType::retry:
        return again(index, Status::failed);
      case detail::NodeType::invert:
        return mapped(index, Status::failed, Status::succeeded);
      case detail::NodeType::succeed:
        return mapped(index, Status::succeeded, Status::succeeded);
      case detail::NodeType::fail:
        return mapped(index, Status::failed, Status::failed);
      case detail::NodeType::timeout:
        return timeout(index, entering);
      case detail::NodeType::cooldown:
        return cooldown(index, entering);
      case detail::NodeType::wait:
        return wait(index, entering);
      case detail::NodeType::task:
        return task(index, entering);
      default:
        return update(index + 1);
    }
  }

  Status in_turn(std::uint32_t index, bool entering, Status goes_on) {
    const std::uint32_t running = entering ? detail::no_index : tree_.running_child(index);
    for (std::uint32_t child = running != detail::no_index ? running : index + 1; child < nodes_[index].end;
         child = nodes_[child].end) {
      if (const Status status = update(child); status != goes_on) return status;
    }
    return goes_on;
  }

  Status reactive(std::uint32_t index, Status goes_on) {
    const std::uint32_t running = tree_.running_child(index);
    const Yielding yielding{running, yielding_};
    const bool halts_first = running != detail::no_index && nodes_[index].spec->halt_first;
    Status status = goes_on;
    std::uint32_t child = index + 1;
    for (; child < nodes_[index].end && status == goes_on; child = nodes_[child].end) {
      if (halts_first && child < running) yielding_ = &yielding;
      status = update(child);
      yielding_ = yielding.outer;
    }
    if (running != detail::no_index && running >= child) tree_.halt(running, inner_);
    return status;
  }

  Status parallel(std::uint32_t index) {
    const auto total = static_cast<std::uint32_t>(nodes_[index].spec->children.size());
    const std::uint32_t needed = nodes_[index].spec->count != 0 ? nodes_[index].spec->count : total;
    std::uint32_t succeeded = 0;
    std::uint32_t failed = 0;
    const auto count = [&](std::uint32_t child) {
      succeeded += states_[child].status == detail::NodeStatus::succeeded ? 1U : 0U;
      failed += states_[child].status == detail::NodeStatus::failed ? 1U : 0U;
    };
    const auto is_decided = [&] { return succeeded >= needed || failed > total - needed; };
    for (std::uint32_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) count(child);

    const double began = from_;
    double latest = from_;
    for (std::uint32_t child = index + 1; child < nodes_[index].end && !is_decided();
         child = nodes_[child].end) {
      if (states_[child].status == detail::NodeStatus::succeeded ||
          states_[child].status == detail::NodeStatus::failed)
        continue;
      from_ = began;
      update(child);
      latest = math::larger(latest, from_);
      count(child);
    }
    from_ = latest;
    if (!is_decided()) return Status::running;
    for (std::uint32_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end)
      tree_.halt(child, inner_);
    return outcome(succeeded >= needed);
  }

  Status again(std::uint32_t index, Status goes_on) {
    const Status status = update(index + 1);
    if (status != goes_on) return status;
    const std::uint32_t limit = nodes_[index].spec->count;
    return limit == TreeNode::forever || ++states_[index].count < limit ? Status::running : status;
  }

  Status mapped(std::uint32_t index, Status on_success, Status on_failure) {
    const Status status = update(index + 1);
    if (status == Status::running) return status;
    return status == Status::succeeded ? on_success : on_failure;
  }

  Status timeout(std::uint32_t index, bool entering) {
    if (entering) states_[index].due = from_ + nodes_[index].spec->seconds;
    const Status status = update(index + 1);
    if (status != Status::running || !time_reached(tree_.clock_, states_[index].due)) return status;
    tree_.halt(index + 1, inner_);
    return Status::failed;
  }

  Status cooldown(std::uint32_t index, bool entering) {
    if (entering && !time_reached(tree_.clock_, states_[index].due)) return Status::failed;
    const Status status = update(index + 1);
    if (status == Status::succeeded || (status == Status::failed && !entering)) {
      states_[index].due = tree_.clock_ + nodes_[index].spec->seconds;
    }
    return status;
  }

  Status wait(std::uint32_t index, bool entering) {
    if (entering) {
      const detail::NodeSpec& spec = *nodes_[index].spec;
      states_[index].due =
          from_ + spec.seconds + (spec.jitter > 0 ? inner_.random().between(0, spec.jitter) : 0);
    }
    from_ = tree_.clock_;
    return time_reached(tree_.clock_, states_[index].due) ? Status::succeeded : Status::running;
  }

  Status task(std::uint32_t index, bool entering) {
    TaskSlot& slot = tree_.lanes_[nodes_[index].lane];
    if (entering) {
      for (const Yielding* link = yielding_; link != nullptr; link = link->outer)
        tree_.halt(link->child, inner_);
      slot.prepare(nodes_[index].spec->task);
    }
    from_ = tree_.clock_;
    return slot.update(inner_);
  }

  BehaviorTree& tree_;
  const detail::BuiltTree::Node* nodes_;
  detail::NodeState* states_;
  const TaskContext& inner_;
  /// When a timer that starts now counts from: the start of the step, until a task or wait has used it up.
  double from_;
  const Yielding* yielding_ = nullptr;
};

WITS_IMPL void BehaviorTree::make_state() {
  states_.make(built_->nodes.size());
  if (!lanes_.make(built_->lane_sizes.size())) return;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) lanes_[lane].reserve(built_->lane_sizes[lane]);
}

WITS_IMPL Status BehaviorTree::update(const TaskContext& context) {
  WITS_ASSERT(depth_ == 0, "a tree cannot be updated from inside itself");
  make_state();
  const TaskContext inner = context.with(*this);
  const double step_began = std::exchange(clock_, clock_ + context.dt);
  ++depth_;
  if (!dropped_.empty()) dropped_.stop_all(inner, BehaviorTree(built_));
  const Status status = Run(*this, inner, step_began).update(0);
  return leave_hooks(inner) ? Status::failed : status;
}

WITS_IMPL void BehaviorTree::stop(const TaskContext& context) {
  if (!is_running() && dropped_.empty()) return;
  stop_asked_ = true;
  ++depth_;
  leave_hooks(context.with(*this));
}

WITS_IMPL bool BehaviorTree::receive(const TaskContext& context, const Message& message) {
  const TaskContext inner = context.with(*this);
  bool handled = false;
  ++depth_;
  for (std::uint32_t index = next_task(0); index != detail::no_index && !handled;
       index = next_task(index + 1)) {
    handled = lanes_[node(index).lane].receive(inner, message);
  }
  leave_hooks(inner);
  return handled;
}

// Returns whether it carried out a stop.
WITS_IMPL bool BehaviorTree::leave_hooks(const TaskContext& inner) {
  const bool stops = depth_ == 1 && stop_asked_;
  if (stops) {
    if (!dropped_.empty()) dropped_.stop_all(inner, BehaviorTree(built_));
    halt(0, inner);
    stop_asked_ = false;
  }
  --depth_;
  return stops;
}

WITS_IMPL void BehaviorTree::halt(std::uint32_t index, const TaskContext& inner) {
  if (!runs(index)) return;
  for (std::uint32_t child = index + 1; child < node(index).end; child = node(child).end) halt(child, inner);
  states_[index].status = detail::NodeStatus::interrupted;
  if (node(index).type == detail::NodeType::task) lanes_[node(index).lane].stop(inner);
  if (node(index).type == detail::NodeType::cooldown) states_[index].due = clock_ + node(index).spec->seconds;
}

WITS_IMPL std::uint32_t BehaviorTree::running_child(std::uint32_t parent) const {
  for (std::uint32_t child = parent + 1; child < node(parent).end; child = node(child).end) {
    if (runs(child)) return child;
  }
  return detail::no_index;
}

WITS_IMPL std::uint32_t BehaviorTree::next_task(std::uint32_t from) const {
  for (std::uint32_t index = from; index < states_.size();
       index = runs(index) ? index + 1 : node(index).end) {
    if (runs(index) && node(index).type == detail::NodeType::task) return index;
  }
  return detail::no_index;
}

WITS_IMPL bool BehaviorTree::is_running(std::string_view name) const {
  for (std::uint32_t index = 0; index < states_.size(); index = runs(index) ? index + 1 : node(index).end) {
    if (runs(index) && node(index).spec->name == name) return true;
  }
  return false;
}

}  // namespace wits
