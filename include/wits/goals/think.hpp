#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

namespace wits {

/// One thing that a `Think` may choose. Its score is its desirability times its bias.
struct GoalEvaluator {
  Name name{};
  Function<double(const TaskContext&)> desirability{};
  /// What runs if it wins. With none, only the choice is recorded, and the next update chooses again.
  Task goal{};
  double bias = 1;       ///< any finite number
  bool restart = false;  ///< whether winning again restarts its running goal
  /// In place of `desirability`: it is given a fresh copy of `goal` (see `TaskSlot::as`) to fill in with
  /// what it works out, such as a target or a plan. If it wins, that copy is the one that runs.
  Function<double(const TaskContext&, TaskSlot& goal)> appraise{};

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("bias", bias);
    archive.field("restart", restart);
    archive.require(static_cast<bool>(desirability) != static_cast<bool>(appraise), {},
                    "needs either desirability or appraise");
  }
};

struct ThinkOptions {
  Vector<GoalEvaluator> evaluators{};
  /// Seconds after which it chooses again though a goal still runs; 0 for every update.
  double interval = math::infinity;
  bool once = false;  ///< ends when its goal does, where it would otherwise choose again

  void fields(Archive& archive) {
    archive.field("evaluators", evaluators, limits::any.at_most_count(4096));
    archive.field("interval", interval, limits::duration.or_infinite());
    archive.field("once", once);
  }
};

/// Runs the goal of the evaluator with the highest score, and chooses again when it ends. A tie goes to
/// the later evaluator, and NaN or a score below -1 cannot win. Evaluators and goals reach it with
/// `context.get<Think>()`.
class Think {
 public:
  static constexpr std::string_view kind = "think";

  static Result<Think> create(ThinkOptions options);

  Status update(const TaskContext& context) {
    WITS_ASSERT(!is_busy(), "a Think cannot be updated from inside itself");
    stop_dropped(context);
    since_choice_ += context.dt;
    if (goal().is_empty() || rethink_ || time_reached(since_choice_, options().interval)) arbitrate(context);
    Status status = choice_ != detail::no_index ? Status::succeeded : Status::failed;
    if (!goal().is_empty()) {
      status = goal().update(context.with(*this));
      if (status != Status::running) last_outcome_ = status;
    }
    return options().once ? status : Status::running;
  }
  void stop(const TaskContext& context) {
    stop_dropped(context);
    goal().stop(context.with(*this));
  }
  bool receive(const TaskContext& context, const Message& message) {
    return goal().receive(context.with(*this), message);
  }

  /// Chooses now. A goal that loses is interrupted, and the winner's starts on the next update; with no
  /// winner, a running goal carries on. From inside an evaluator or a goal this is `rethink`.
  void arbitrate(const TaskContext& context);
  /// Has the next update choose again.
  void rethink() { rethink_ = true; }

  /// Replaces an evaluator's bias for this agent alone. Refuses an unknown name and a bias that is not
  /// finite.
  Result<void> set_bias(std::string_view evaluator, double bias);
  /// Empty for an unknown name.
  [[nodiscard]] std::optional<double> bias(std::string_view evaluator) const;
  /// From the last arbitration, bias included. Empty before it, for NaN and for an unknown name.
  [[nodiscard]] std::optional<double> score(std::string_view evaluator) const;

  /// The evaluator that won, or empty.
  [[nodiscard]] Name choice() const {
    return choice_ != detail::no_index ? options().evaluators[choice_].name : Name{};
  }
  [[nodiscard]] bool has_goal() const { return !slots_[goal_slot_].is_empty(); }
  /// Null unless the chosen goal is a T that has not ended.
  template <class T>
  T* goal_as() {
    return goal().as<T>();
  }
  template <class T>
  [[nodiscard]] const T* goal_as() const {
    return slots_[goal_slot_].as<T>();
  }
  /// How the last goal to end did so; `running` if none has.
  [[nodiscard]] Status last_outcome() const { return last_outcome_; }
  /// Copy and edit these to make a variant.
  [[nodiscard]] const ThinkOptions& options() const { return definition_->options; }

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  [[nodiscard]] Value explain() const;
  [[nodiscard]] Name activity() const { return choice(); }

  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(detail::TaskVisitor visit) const {
    for (const GoalEvaluator& evaluator : options().evaluators) visit(evaluator.name, evaluator.goal);
  }
  [[nodiscard]] std::size_t nested_size() const {
    return Standings::bytes_for(count()) + definition_->slot_count * definition_->goal_size;
  }
  void lend(std::span<std::byte> memory) {
    standings_.make(count(), detail::take_front(memory, Standings::bytes_for(count())));
    for (std::size_t index = 0; index < definition_->slot_count; ++index) {
      slots_[index].lend(detail::take_front(memory, definition_->goal_size));
    }
  }

 private:
  struct Definition {
    ThinkOptions options;
    std::size_t goal_size = 0;
    std::size_t slot_count = 1;
    std::uint64_t hash = 0;
  };
  struct Standing {
    std::optional<double> bias;  ///< empty follows the definition
    std::optional<double> score;
  };
  using Standings = detail::LentArray<Standing>;

  explicit Think(Shared<const Definition> definition) : definition_(std::move(definition)) {}

  [[nodiscard]] std::size_t count() const { return options().evaluators.size(); }
  TaskSlot& goal() { return slots_[goal_slot_]; }
  [[nodiscard]] bool is_busy() const { return choosing_ || slots_[goal_slot_].is_busy(); }
  [[nodiscard]] Standing standing(std::size_t index) const {
    return index < standings_.size() ? standings_[index] : Standing{};
  }
  void stop_dropped(const TaskContext& context) {
    if (!dropped_.empty()) dropped_.stop_all(context.with(*this), Think(definition_));
  }
  void adopt(std::uint32_t winner, TaskSlot* appraised, const TaskContext& inner);

  Shared<const Definition> definition_;
  Standings standings_;
  /// The goal, the best copy appraised so far, and the copy being appraised. Their roles rotate.
  std::array<TaskSlot, 3> slots_;
  detail::DroppedTasks dropped_;
  double since_choice_ = 0;
  std::uint32_t choice_ = detail::no_index;
  std::uint8_t goal_slot_ = 0;
  Status last_outcome_ = Status::running;
  bool rethink_ = false;
  bool choosing_ = false;
};

}  // namespace wits
