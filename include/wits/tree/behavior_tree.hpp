#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>
#include <wits/tree/tree_node.hpp>

namespace wits {

/// What the names in a tree's file stand for.
struct TreeLibrary {
  TaskRegistry tasks{};
  Registry<TreeCondition> conditions{"condition"};
};

namespace detail {

/// A tree's nodes in one array, each followed by its descendants.
struct BuiltTree {
  struct Node {
    Shared<const NodeSpec> spec;
    NodeType type = NodeType::sequence;
    std::uint32_t parent = no_index;
    std::uint32_t end = 0;   ///< one past its last descendant, which is where its next sibling is
    std::uint32_t lane = 0;  ///< a task's slot, shared with tasks that never run beside it
    Name name{};             ///< its path from the root, which saves know it by
  };

  Vector<Node> nodes{};
  Vector<std::size_t> lane_sizes{};
  std::size_t lanes_size = 0;
  std::uint64_t hash = 0;
  Shared<const BrainFile> file{};
  /// For a chart's parallel states, a root over tasks alone: a message that one takes is offered to the rest.
  bool tells_all = false;
  Value outline{};  ///< every node's `type`, `name` and `children`
};

enum class NodeStatus : std::uint8_t { running, succeeded, failed, interrupted, idle };

constexpr std::array<std::string_view, 5> enum_names(NodeStatus /*status*/) {
  return {"running", "succeeded", "failed", "interrupted", "idle"};
}

constexpr bool has_timer(NodeType type) {
  return type == NodeType::wait || (type >= NodeType::timeout && type <= NodeType::service);
}

struct NodeState {
  /// On the tree's clock: when a wait, timeout, cooldown or service falls due, and when any other last ended.
  double due = 0;
  /// Runs of a repeat's or retry's child so far. For a task, 1 if its `can_start` said no.
  std::uint32_t count = 0;
  NodeStatus status = NodeStatus::idle;
  // These two are not state.
  bool ended_before = false;  ///< on the way down from a reactive node, whether it ended in the last update
  bool has_reason = false;    ///< whether it said why it failed
};

}  // namespace detail

/// One agent's run of a behaviour tree, and itself a task. Its copies share one definition. Its clock is
/// the sum of the `dt` of its updates.
class BehaviorTree {
 public:
  static constexpr std::string_view kind = "behavior_tree";
  static constexpr std::string_view schema = "wits-tree";
  static constexpr bool reusable = true;
  /// Both count each use of a subtree anew.
  static constexpr std::uint32_t max_nodes = 4096;
  static constexpr std::uint32_t max_depth = 64;

  static Result<BehaviorTree> create(const TreeNode& root);
  /// Reads an authored file, or one already parsed, as a `BrainLibrary` with these names would. `file` is
  /// named in errors.
  static Result<BehaviorTree> read(std::string_view bytes, const TreeLibrary& library,
                                   std::string_view file = {});
  static Result<BehaviorTree> from_value(const Value& tree, const TreeLibrary& library,
                                         std::string_view file = {});
  /// Checks all that needs no library, and gives a summary: the counts of `nodes` and `subtrees`, and the
  /// `tasks` and `conditions` that a library must have.
  static Result<Value> check_json(std::string_view bytes, std::string_view file = {});
  static Result<Value> check_value(const Value& tree, std::string_view file = {});

  /// Updates the root. After it ends, the next update begins it again.
  Status update(const TaskContext& context);
  /// Interrupts all that runs, leaves first. Cooldowns and the blackboard stay as they are. From inside a
  /// leaf, it takes effect at the end of the update, which then fails.
  void stop(const TaskContext& context);
  /// Offers the message to each running task in turn, until one takes it.
  bool receive(const TaskContext& context, const Message& message);

  [[nodiscard]] bool is_running() const { return states_.size() > 0 && runs(0); }
  /// Whether a node of this name is running.
  [[nodiscard]] bool is_running(std::string_view name) const;
  /// The first running task that is a T, or null.
  template <class T>
  T* running_as() {
    for (std::uint32_t index = next_task(0); index != detail::no_index; index = next_task(index + 1)) {
      if (T* task = lanes_[node(index).lane].template as<T>()) return task;
    }
    return nullptr;
  }

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  /// The nodes that the present or last run has reached, nested, each with its status and, once it has ended,
  /// how many seconds `ago` that was. The root also has the `outline` of the whole tree.
  [[nodiscard]] Value explain() const;
  /// The name of the first running task, or else wait.
  [[nodiscard]] Name activity() const;

  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(detail::TaskVisitor visit) const;
  [[nodiscard]] std::size_t nested_size() const {
    return States::bytes_for(built_->nodes.size()) + Lanes::bytes_for(built_->lane_sizes.size()) +
           built_->lanes_size + Reasons::bytes_for(built_->nodes.size());
  }
  void lend(std::span<std::byte> memory) {
    const std::size_t lane_count = built_->lane_sizes.size();
    states_.make(built_->nodes.size(), detail::take_front(memory, States::bytes_for(built_->nodes.size())));
    reasons_.make(built_->nodes.size(), memory.last(Reasons::bytes_for(built_->nodes.size())));
    if (!lanes_.make(lane_count, detail::take_front(memory, Lanes::bytes_for(lane_count)))) return;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      lanes_[lane].lend(detail::take_front(memory, built_->lane_sizes[lane]));
    }
  }

 private:
  friend struct detail::NodeAccess;

  class Run;
  using Reasons = detail::LentArray<const char*>;
  using States = detail::LentArray<detail::NodeState>;
  using Lanes = detail::LentArray<TaskSlot>;

  explicit BehaviorTree(Shared<const detail::BuiltTree> built) : built_(std::move(built)) {}

  [[nodiscard]] const detail::BuiltTree::Node& node(std::uint32_t index) const {
    return built_->nodes[index];
  }
  [[nodiscard]] bool runs(std::uint32_t index) const {
    return states_[index].status == detail::NodeStatus::running;
  }
  /// The first running task from this node on, or `no_index`.
  [[nodiscard]] std::uint32_t next_task(std::uint32_t from) const;
  [[nodiscard]] std::uint32_t running_child(std::uint32_t parent) const;
  void make_state();
  void halt(std::uint32_t index, const TaskContext& inner);
  bool leave_hooks(const TaskContext& inner);

  [[nodiscard]] bool may_run(std::uint32_t index) const;
  /// Returns false if the saved node was of another type.
  bool list_notes(Archive& archive, std::uint32_t index, bool patched);
  void list_node(Archive& archive, std::uint32_t index, bool patched);
  void list_nodes(Archive& archive, bool patched);
  void list_unknown_nodes(Archive& archive, bool patched);
  [[nodiscard]] bool is_service_work(std::uint32_t index) const;
  /// When a node that has ended did so, on the tree's clock, if that is known.
  [[nodiscard]] std::optional<double> end_of(std::uint32_t index) const;
  [[nodiscard]] Value explain_node(std::uint32_t index) const;

  Shared<const detail::BuiltTree> built_;
  States states_;
  Lanes lanes_;
  Reasons reasons_;
  detail::DroppedTasks dropped_;
  double clock_ = 0;
  std::uint8_t depth_ = 0;
  bool stop_asked_ = false;
};

}  // namespace wits
