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
  Run(BehaviorTree& tree, TaskContext& inner, double step_began)
      : tree_(tree),
        nodes_(tree.built_->nodes.data()),
        states_(&tree.states_[0]),
        inner_(inner),
        from_(step_began) {
    inner.failure = &heard_;
  }

  /// What the last node to fail gave as its reason, or null.
  [[nodiscard]] const char* reason() const { return reason_; }

  Status update(std::uint32_t index) {
    const bool entering = states_[index].status != detail::NodeStatus::running;
    // Conditions are most of what a reactive tree visits, so they skip the call.
    const detail::NodeType type = nodes_[index].type;
    const bool is_instant = type >= detail::NodeType::condition && type <= detail::NodeType::set;
    const Status status = is_instant ? note_reason(index, outcome(nodes_[index].spec->holds(inner_)))
                                     : update_node(index, entering);
    states_[index].status = static_cast<detail::NodeStatus>(status);
    if (status != Status::running && !detail::has_timer(type)) states_[index].due = tree_.clock_;
    return status;
  }

 private:
  /// A running child that must be interrupted before any task starts, and those of the nodes above.
  struct Yielding {
    std::uint32_t child;
    bool always;  ///< even before a task that is likely to end at once
    const Yielding* outer;
  };

  static Status outcome(bool succeeded) { return succeeded ? Status::succeeded : Status::failed; }

  [[nodiscard]] bool has_ended(std::uint32_t index) const {
    return states_[index].status == detail::NodeStatus::succeeded ||
           states_[index].status == detail::NodeStatus::failed;
  }

  Status note_reason(std::uint32_t leaf, Status status) {
    const char* const heard = std::exchange(heard_, nullptr);
    states_[leaf].has_reason = status == Status::failed && heard != nullptr;
    if (status == Status::failed) reason_ = heard;
    if (states_[leaf].has_reason) tree_.reasons_[leaf] = heard;
    return status;
  }

  Status update_node(std::uint32_t index, bool entering) {
    const bool had_declined = states_[index].count != 0;
    if (entering) {
      for (std::uint32_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) {
        states_[child].ended_before = states_[index].ended_before && has_ended(child);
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
      case detail::NodeType::random_selector:
      case detail::NodeType::weighted_selector:
        return at_random(index);
      case detail::NodeType::service:
        return service(index);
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
        return note_reason(index, entering ? begin_task(index, had_declined) : update_task(index));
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
    const Yielding yielding{running, nodes_[index].spec->halt_first, yielding_};
    Status status = goes_on;
    std::uint32_t child = index + 1;
    for (; child < nodes_[index].end && status == goes_on; child = nodes_[child].end) {
      if (running != detail::no_index && child < running) {
        yielding_ = &yielding;
        states_[child].ended_before = has_ended(child);
      }
      status = update(child);
      yielding_ = yielding.outer;
    }
    if (running != detail::no_index && running >= child) tree_.halt(running, inner_);
    return status;
  }

  [[nodiscard]] std::uint32_t draw_untried_child(std::uint32_t index) const {
    const Vector<double>& weights = nodes_[index].spec->weights;
    const auto for_each_untried = [&](auto visit) {
      std::size_t ordinal = 0;
      for (std::uint32_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end, ++ordinal) {
        const double weight = weights.empty() ? 1 : weights[ordinal];
        if (weight > 0 && !has_ended(child)) visit(child, weight);
      }
    };
    double left = 0;
    for_each_untried([&](std::uint32_t, double weight) { left += weight; });
    if (left == 0) return detail::no_index;
    left *= inner_.random().next();
    std::uint32_t drawn = detail::no_index;
    for_each_untried([&](std::uint32_t child, double weight) {
      if (left >= 0) drawn = child;
      left -= weight;
    });
    return drawn;
  }

  Status at_random(std::uint32_t index) {
    std::uint32_t child = tree_.running_child(index);
    if (child == detail::no_index) child = draw_untried_child(index);
    for (; child != detail::no_index; child = draw_untried_child(index)) {
      if (const Status status = update(child); status != Status::failed) return status;
    }
    return Status::failed;
  }

  // Its work runs beside other tasks by design, so it interrupts none and uses up none of the step.
  Status service(std::uint32_t index) {
    const std::uint32_t work = nodes_[index + 1].end;
    const bool starts = !tree_.runs(work) && time_reached(tree_.clock_, states_[index].due);
    if (starts) states_[index].due = tree_.clock_ + nodes_[index].spec->seconds;
    if (starts || tree_.runs(work)) {
      const Yielding* const yielding = std::exchange(yielding_, nullptr);
      const double began = from_;
      update(work);
      from_ = began;
      yielding_ = yielding;
    }
    const Status status = update(index + 1);
    if (status != Status::running) tree_.halt(work, inner_);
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
      if (has_ended(child)) continue;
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

  Status update_task(std::uint32_t index) {
    from_ = tree_.clock_;
    return tree_.lanes_[nodes_[index].lane].update(inner_);
  }

  /// Whether a task that is to be interrupted has a `stop`, which may undo what a new one has done.
  [[nodiscard]] bool yielding_has_stop() const {
    for (const Yielding* link = yielding_; link != nullptr; link = link->outer) {
      for (std::uint32_t task = tree_.next_task(link->child); task < nodes_[link->child].end;
           task = tree_.next_task(task + 1)) {
        const detail::TaskOps* ops = detail::Internals::ops(nodes_[task].spec->task);
        if (ops != nullptr && ops->has_stop) return true;
      }
    }
    return false;
  }

  void halt_yielding(bool all) {
    for (const Yielding* link = yielding_; link != nullptr; link = link->outer) {
      if (all || link->always) tree_.halt(link->child, inner_);
    }
  }

  // Only running a task shows whether it keeps running. One that ended in the last update is likely to end
  // again, so it is tried beside the running branch, and begun afresh after that branch if it does not.
  Status begin_task(std::uint32_t index, bool had_declined) {
    TaskSlot& slot = tree_.lanes_[nodes_[index].lane];
    const Task& task = nodes_[index].spec->task;
    if (yielding_ != nullptr && !task.can_start(inner_)) {
      states_[index].count = 1;
      return Status::failed;
    }
    const bool is_trial = yielding_ != nullptr && states_[index].ended_before && !had_declined;
    halt_yielding(!is_trial);
    slot.prepare(task);
    const Status status = update_task(index);
    if (!is_trial || status != Status::running || !yielding_has_stop()) return status;
    slot.stop(inner_);
    halt_yielding(true);
    slot.prepare(task);
    return update_task(index);
  }

  BehaviorTree& tree_;
  const detail::BuiltTree::Node* nodes_;
  detail::NodeState* states_;
  const TaskContext& inner_;
  /// When a timer that starts now counts from: the start of the step, until a task or wait has used it up.
  double from_;
  const Yielding* yielding_ = nullptr;
  const char* heard_ = nullptr;
  const char* reason_ = nullptr;
};

WITS_IMPL void BehaviorTree::make_state() {
  if (states_.make(built_->nodes.size())) reasons_.make(built_->nodes.size());
  if (!lanes_.make(built_->lane_sizes.size())) return;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) lanes_[lane].reserve(built_->lane_sizes[lane]);
}

WITS_IMPL Status BehaviorTree::update(const TaskContext& context) {
  WITS_ASSERT(depth_ == 0, "a tree cannot be updated from inside itself");
  make_state();
  detail::give_starting_values(built_->file, context);
  TaskContext inner = context.with(*this);
  const double step_began = std::exchange(clock_, clock_ + context.dt);
  ++depth_;
  if (!dropped_.empty()) dropped_.stop_all(inner, BehaviorTree(built_));
  Run run(*this, inner, step_began);
  const Status status = run.update(0);
  if (status == Status::failed && run.reason() != nullptr) context.note_failure(run.reason());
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
  // Parallel states must hear a message that comes between their entry and their first update.
  if (built_->tells_all && !is_running()) {
    make_state();
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
      states_[index].status = detail::NodeStatus::running;
      if (index > 0) lanes_[node(index).lane].start(node(index).spec->task, inner);
    }
  }
  for (std::uint32_t index = next_task(0); index != detail::no_index && (!handled || built_->tells_all);
       index = next_task(index + 1)) {
    handled = lanes_[node(index).lane].receive(inner, message) || handled;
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
  if (!detail::has_timer(node(index).type)) states_[index].due = clock_;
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
