#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/goap/action_registry.hpp>
#include <wits/goap/detail/pool.hpp>
#include <wits/goap/plan_snapshot.hpp>

namespace wits {
struct GoalEvaluator;
namespace detail {
struct BrainFile;
}
}  // namespace wits

namespace wits::goap {

struct GoalRule {
  Goal goal{};
  /// Whether the goal is wanted in the state just sensed. Empty means always.
  Function<bool(const TaskContext&, const State&)> when{};
};

struct Interrupt {
  Function<bool(const TaskContext&)> when{};
  /// The state that the enclosing `StateMachine` changes to. With none, the task fails, or if it is to
  /// keep running, does nothing for as long as `when` holds.
  Name state{};
};

struct PlanTaskOptions {
  Shared<ActionRegistry> actions{};
  /// The wanted goal of highest priority that has a plan is pursued. Each needs an id of its own.
  Vector<GoalRule> goals{};
  /// Fills an empty state with what the agent knows now.
  Function<void(const TaskContext&, State&)> sense{};
  SearchOptions search{};
  std::uint32_t expansions_per_update = unlimited;  ///< at least 1; a longer search spans updates
  std::uint32_t max_replans = 3;                    ///< after a setback, before giving up; up to 1,024

  /// Never ends. With its goal met, or no plan, it runs `fallback` and plans again every `retry_interval`.
  bool keep_running = false;
  Task fallback{};
  double retry_interval = 0.25;  ///< seconds

  /// These three plan again without a setback. A step that the new plan starts with is not interrupted.
  double replan_interval = math::infinity;  ///< seconds
  Function<bool(const TaskContext&)> should_replan{};
  Vector<Name> replan_on{};  ///< names of messages

  Vector<Interrupt> interrupts{};   ///< tried in order, first thing in each update
  bool check_preconditions = true;  ///< before each step; off for facts that `sense` does not report
  bool watch_availability = false;  ///< whether `available` is also asked while its step runs

  void fields(Archive& archive) {
    archive.field("search", search, limits::any.about("The limits of each search."));
    archive.field("expansions_per_update", expansions_per_update,
                  Limits::at_least(1).about("A search that needs more than this spans updates."));
    archive.field(
        "max_replans", max_replans,
        Limits::between(0, 1024).about("How often it plans again after a setback before it gives up."));
    archive.field(
        "keep_running", keep_running,
        limits::any.about("Whether it never ends, and idles or runs its fallback when it has no plan."));
    archive.field("retry_interval", retry_interval,
                  limits::duration.or_infinite().about("The time between searches while it has no plan."));
    archive.field("replan_interval", replan_interval,
                  limits::duration.or_infinite().about("The time between searches while it has a plan."));
    archive.field("replan_on", replan_on, limits::name.about("The messages that make it plan again."));
    archive.field("check_preconditions", check_preconditions,
                  limits::any.about("Whether they are checked again before each step."));
    archive.field("watch_availability", watch_availability,
                  limits::any.about("Whether a step ends once its action is no longer available."));
  }
};

/// Later versions may add setbacks, so give a `switch` a default.
enum class Setback : std::uint8_t {
  none,
  no_goal,  ///< no rule wanted its goal
  no_plan,
  precondition,
  unavailable,  ///< the step's action was withdrawn, or its `available` said no
  step_failed,
  goal_not_met,  ///< by the end of the plan
  replan_limit,
  interrupted,
  error,  ///< such as a sensed fact of the wrong type
};

constexpr std::array<std::string_view, 10> enum_names(Setback /*setback*/) {
  return {"none",        "no-goal",      "no-plan",      "precondition", "unavailable",
          "step-failed", "goal-not-met", "replan-limit", "interrupted",  "error"};
}

struct Failure {
  Setback setback = Setback::none;
  /// The action's id; for `no_plan`, the name of the search's `Outcome`; for `error`, the message.
  Name detail{};

  void fields(Archive& archive) {
    archive.field("setback", setback);
    archive.field("detail", detail);
  }
};

namespace detail {
struct PlanDefinition;
struct PlanRun;
}  // namespace detail

/// Plans, runs the plan one step an update, and plans again when the world does not go along. Its steps and
/// callbacks reach it with `context.get<goap::PlanTask>()`. Its copies share working memory, so they
/// belong to one thread at a time.
class PlanTask {
 public:
  static constexpr std::string_view kind = "plan";
  static constexpr std::string_view schema = "wits-planner";

  static Result<PlanTask> create(PlanTaskOptions options) { return create(std::move(options), {}); }

  PlanTask(const PlanTask& other) { *this = other; }
  PlanTask(PlanTask&& other) noexcept = default;
  PlanTask& operator=(const PlanTask& other);
  ~PlanTask();

  /// Succeeds once the goal holds in the sensed state.
  Status update(const TaskContext& context);
  /// Interrupts the step. Unless the task had ended, the next update plans afresh.
  void stop(const TaskContext& context);
  /// Offers the message to the step or the fallback.
  bool receive(const TaskContext& context, const Message& message);

  /// Plans at once, whatever `expansions_per_update` says, and starts nothing. Returns whether there is a
  /// plan, which the next update then runs.
  bool plan_now(const TaskContext& context);
  /// Has the next update plan again.
  void invalidate();

  [[nodiscard]] PlanStatus status() const;
  [[nodiscard]] bool is_searching() const;
  /// The id of the goal that the plan is for; before any plan, of the first goal.
  [[nodiscard]] const Name& goal() const;
  [[nodiscard]] std::span<const Name> plan() const;
  /// How many of the plan's steps are done.
  [[nodiscard]] std::uint32_t step() const;
  /// Empty when there is no step to run.
  [[nodiscard]] Name current_action() const;
  [[nodiscard]] std::uint32_t replans() const;
  [[nodiscard]] Failure last_failure() const;
  /// Copy and edit these to make a variant.
  [[nodiscard]] const PlanTaskOptions& options() const;

  /// A plan of more than 1,024 steps is left out, so that restoring plans again.
  [[nodiscard]] PlanSnapshot snapshot() const;
  /// Refuses an unknown goal or action, and too many replans. Otherwise interrupts the running step, and
  /// calls nothing else: the saved step starts afresh on the next update.
  Result<void> restore(const PlanSnapshot& snapshot, const TaskContext& context);

  /// The exact state, with that of the running step and of an unfinished search.
  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  /// With no plan, this searches to find what blocks the goal.
  [[nodiscard]] Value explain() const;
  [[nodiscard]] Name activity() const;
  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(wits::detail::TaskVisitor visit) const;

 private:
  friend class wits::detail::BrainReader;

  class Update;

  static Result<PlanTask> create(PlanTaskOptions options, Shared<const wits::detail::BrainFile> file);
  explicit PlanTask(Shared<const detail::PlanDefinition> definition) : definition_(std::move(definition)) {}

  detail::PlanRun& run();
  [[nodiscard]] const detail::PlanRun& run() const;
  void release();
  void list_step(Archive& archive, bool plan_is_patched);
  void drop_saved_plan(Archive& archive);
  void stop_dropped(const TaskContext& context);

  Shared<const detail::PlanDefinition> definition_;
  detail::Lease<detail::PlanRun> run_;
};

/// An evaluator for `Think` (in `<wits/goals.hpp>`), named for the task's first goal. With `needs_plan`, it
/// plans when it is desirable, scores 0 if there is no plan, and hands its plan to the task if it wins.
GoalEvaluator evaluator(const PlanTask& task, Function<double(const TaskContext&)> desirability,
                        bool needs_plan = true);

}  // namespace wits::goap
