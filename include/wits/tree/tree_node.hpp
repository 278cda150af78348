#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/blackboard.hpp>
#include <wits/core/task.hpp>

namespace wits {

class TreeNode;

using TreeCondition = Function<bool(const TaskContext&)>;

struct ReactiveOptions {
  /// The running child is interrupted before a task in an earlier child starts, except that a task which
  /// also ended in the last update is first tried beside it. This leaves out that exception, so such a task
  /// restarts the running child on every update.
  bool halt_first = false;
};

namespace detail {

enum class NodeType : std::uint8_t {
  sequence,
  selector,
  reactive_sequence,
  reactive_selector,
  random_selector,
  weighted_selector,
  parallel,
  repeat,
  retry,
  invert,
  succeed,
  fail,
  timeout,
  cooldown,
  service,
  subtree,
  wait,
  condition,
  compare,
  set,
  task,
};

constexpr std::array<std::string_view, 21> enum_names(NodeType /*type*/) {
  return {"sequence",
          "selector",
          "reactive_sequence",
          "reactive_selector",
          "random_selector",
          "weighted_selector",
          "parallel",
          "repeat",
          "retry",
          "invert",
          "succeed",
          "fail",
          "timeout",
          "cooldown",
          "service",
          "subtree",
          "wait",
          "condition",
          "compare",
          "set",
          "task"};
}

struct NodeAccess;

/// A template only so that it can be declared while `TreeNode` is incomplete.
template <class Child>
struct NodeSpecOf {
  NodeType type = NodeType::sequence;
  Vector<Child> children{};
  Name name{};
  std::uint32_t count = 0;  ///< repeats, attempts, or successes needed
  double seconds = 0;
  double jitter = 0;
  bool halt_first = false;
  Vector<double> weights{};
  TreeCondition holds{};  ///< for a condition, a comparison or a write
  Task task{};
  Name operands{};                    ///< what a condition, comparison or write was given, as text
  Shared<const SourcePlace> place{};  ///< where a file gave it
};
using NodeSpec = NodeSpecOf<TreeNode>;

}  // namespace detail

/// A node of a behaviour tree, with all below it. Copies share their contents, so one node can serve as a
/// subtree in many places. `BehaviorTree::create` checks the values.
class TreeNode {
 public:
  using Children = Vector<TreeNode>;

  /// As a count of repeats or attempts.
  static constexpr std::uint32_t forever = 0;

  /// Runs its children in turn until one fails, and resumes at the one that is running.
  static TreeNode sequence(Children children) { return TreeNode({Type::sequence, std::move(children)}); }
  /// Runs its children in turn until one succeeds, and resumes at the one that is running.
  static TreeNode selector(Children children) { return TreeNode({Type::selector, std::move(children)}); }
  /// The reactive forms begin at their first child on every update, and interrupt a later one that they
  /// no longer reach.
  static TreeNode reactive_sequence(Children children, ReactiveOptions options = {}) {
    return TreeNode(
        {.type = Type::reactive_sequence, .children = std::move(children), .halt_first = options.halt_first});
  }
  static TreeNode reactive_selector(Children children, ReactiveOptions options = {}) {
    return TreeNode(
        {.type = Type::reactive_selector, .children = std::move(children), .halt_first = options.halt_first});
  }
  /// Runs its children in a random order, from the context's generator, until one succeeds.
  static TreeNode random_selector(Children children) {
    return TreeNode({Type::random_selector, std::move(children)});
  }
  /// The same with a weight for each child, from 0 to 10⁹. A child of weight 0 is never run.
  static TreeNode weighted_selector(Children children, Vector<double> weights) {
    return TreeNode(
        {.type = Type::weighted_selector, .children = std::move(children), .weights = std::move(weights)});
  }
  /// Runs its children together, each once. Succeeds when `needed` have (0 for all), and fails when too
  /// few can. Either way it interrupts the rest.
  static TreeNode parallel(Children children, std::uint32_t needed = 0) {
    return TreeNode({.type = Type::parallel, .children = std::move(children), .count = needed});
  }

  /// Runs the child until it has succeeded `times` times or fails, at most once an update.
  static TreeNode repeat(std::uint32_t times, TreeNode child) {
    return TreeNode({.type = Type::repeat, .children = {std::move(child)}, .count = times});
  }
  /// Runs the child until it succeeds or has failed `attempts` times, at most once an update.
  static TreeNode retry(std::uint32_t attempts, TreeNode child) {
    return TreeNode({.type = Type::retry, .children = {std::move(child)}, .count = attempts});
  }
  static TreeNode invert(TreeNode child) { return TreeNode({Type::invert, {std::move(child)}}); }
  /// These two end as they are named, however the child ends.
  static TreeNode succeed(TreeNode child) { return TreeNode({Type::succeed, {std::move(child)}}); }
  static TreeNode fail(TreeNode child) { return TreeNode({Type::fail, {std::move(child)}}); }
  /// Interrupts the child and fails if it still runs after `seconds`.
  static TreeNode timeout(double seconds, TreeNode child) {
    return TreeNode({.type = Type::timeout, .children = {std::move(child)}, .seconds = seconds});
  }
  /// Fails for `seconds` after the child ends or is interrupted, unless it failed on its first update.
  static TreeNode cooldown(double seconds, TreeNode child) {
    return TreeNode({.type = Type::cooldown, .children = {std::move(child)}, .seconds = seconds});
  }
  /// Runs the child, and ends as it does. Meanwhile it runs `work`, first in each update, and starts that
  /// again once `every` seconds have passed since it last did.
  static TreeNode service(double every, TreeNode work, TreeNode child) {
    return TreeNode(
        {.type = Type::service, .children = {std::move(child), std::move(work)}, .seconds = every});
  }
  static TreeNode subtree(Name name, TreeNode root) {
    return TreeNode({Type::subtree, {std::move(root)}, std::move(name)});
  }

  /// Succeeds after `seconds`, plus up to `jitter` more from the context's generator.
  static TreeNode wait(double seconds, double jitter = 0) {
    return TreeNode({.type = Type::wait, .seconds = seconds, .jitter = jitter});
  }
  static TreeNode condition(Name name, TreeCondition holds) {
    return TreeNode({.type = Type::condition, .name = std::move(name), .holds = std::move(holds)});
  }
  /// Succeeds if `holds(value)` for an entry of the context's blackboard, or the key's fallback.
  template <class T, class Predicate>
  static TreeNode condition(const BlackboardKey<T>& key, Predicate holds) {
    return condition(key.name, [key, holds = std::move(holds)](const TaskContext& context) -> bool {
      const auto* board = context.find<Blackboard>();
      return holds(board != nullptr ? board->get(key) : key.fallback);
    });
  }
  /// Writes to the context's blackboard. Fails if there is none, or if it refuses.
  template <class T>
  static TreeNode set(const BlackboardKey<T>& key, const std::type_identity_t<T>& value) {
    const auto write = [key, value](const TaskContext& context) {
      auto* board = context.find<Blackboard>();
      return board != nullptr && board->set(key, value);
    };
    return TreeNode({.type = Type::set, .name = key.name, .holds = write, .operands = to_json(value)});
  }
  static TreeNode task(Name name, Task task) {
    return TreeNode({.type = Type::task, .name = std::move(name), .task = std::move(task)});
  }
  /// Named by the task's `kind`.
  static TreeNode task(const Task& leaf) { return task(leaf.kind(), leaf); }

  /// A copy with this name in saves and explanations.
  [[nodiscard]] TreeNode named(Name name) const {
    detail::NodeSpec copy = *spec_;
    copy.name = std::move(name);
    return TreeNode(std::move(copy));
  }

 private:
  friend struct detail::NodeAccess;

  using Type = detail::NodeType;

  explicit TreeNode(detail::NodeSpec spec) : spec_(share(std::move(spec))) {}

  Shared<const detail::NodeSpec> spec_;
};

}  // namespace wits
