#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>
#include <wits/utility/utility_options.hpp>

namespace wits {

/// Runs the action with the best score in the highest tier that has one. A tie goes to the earlier action,
/// and between targets to the lower id. Its inputs and tasks reach it with `context.get<UtilitySelector>()`.
/// Its clock is the sum of the `dt` of its updates.
class UtilitySelector {
 public:
  static constexpr std::string_view kind = "utility_selector";
  static constexpr std::string_view schema = "wits-utility";
  static constexpr bool reusable = true;

  static Result<UtilitySelector> create(UtilityOptions options) { return create(std::move(options), {}); }
  /// Reads an authored file, or one already parsed, as a `BrainLibrary` with these names would. `file` is
  /// named in errors.
  static Result<UtilitySelector> read(std::string_view bytes, const UtilityLibrary& library,
                                      std::string_view file = {});
  static Result<UtilitySelector> from_value(const Value& tree, const UtilityLibrary& library,
                                            std::string_view file = {});
  /// Checks all that needs no library, and gives a summary: the count of `actions`, and the `tasks`,
  /// `inputs` and `targets` that a library must have.
  static Result<Value> check_json(std::string_view bytes, std::string_view file = {});
  static Result<Value> check_value(const Value& tree, std::string_view file = {});

  /// Scores the actions if that is due, and updates the winner. With no winner it idles, and with a
  /// `mistake` it fails.
  Status update(const TaskContext& context) {
    WITS_ASSERT(!choosing_ && !slot_.is_busy(), "a selector cannot be updated from inside itself");
    detail::give_starting_values(definition_->file, context);
    const TaskContext inner = failure_.listen(context, *this);
    stop_dropped(inner);
    clock_ += context.dt;
    if (action_ == detail::no_index || rethink_ || time_reached(clock_, scored_at_ + options().interval))
      choose(inner);
    const Status status = slot_.is_empty() ? Status::failed : failure_.update(slot_, inner);
    note_end();
    return options().once || !mistake_ ? failure_.pass_on(status, context) : Status::running;
  }
  /// Interrupts the action, which starts its cooldown.
  void stop(const TaskContext& context) {
    const TaskContext inner = context.with(*this);
    stop_dropped(inner);
    slot_.stop(inner);
    note_end();
  }
  bool receive(const TaskContext& context, const Message& message) {
    const bool handled = slot_.receive(context.with(*this), message);
    note_end();
    return handled;
  }

  /// Has the next update score the actions, whatever the interval.
  void rethink() { rethink_ = true; }

  /// The running action, or empty.
  [[nodiscard]] Name action() const {
    return action_ != detail::no_index ? options().actions[action_].name : Name{};
  }
  /// The running action's target, as last offered; all zero if it has none.
  [[nodiscard]] const UtilityTarget& target() const { return target_; }
  /// Null unless the running action's task is a T.
  template <class T>
  T* action_as() {
    return slot_.as<T>();
  }
  /// From the last scoring, for its best target, lean and momentum included. Empty for an unknown name.
  [[nodiscard]] std::optional<double> score(std::string_view action) const;
  /// Seconds until the action can win again. Empty for an unknown name.
  [[nodiscard]] std::optional<double> cooldown_left(std::string_view action) const;
  /// An error if the last scoring met an input that cannot be read, such as a near miss of a blackboard
  /// entry.
  [[nodiscard]] const Result<void>& mistake() const { return mistake_; }
  /// Copy and edit these to make a variant.
  [[nodiscard]] const UtilityOptions& options() const { return definition_->options; }

  /// The last scoring: each action's score, tier, cooldown and weakest consideration.
  [[nodiscard]] Value explain() const;
  /// Reads every input afresh, and gives each consideration's input and score for each action and target.
  /// It changes nothing, unless the inputs themselves do.
  [[nodiscard]] Value breakdown(const TaskContext& context);

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  [[nodiscard]] Name activity() const { return action(); }

  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(detail::TaskVisitor visit) const;
  [[nodiscard]] std::size_t nested_size() const {
    return Standings::bytes_for(count()) + definition_->task_size;
  }
  void lend(std::span<std::byte> memory) {
    standings_.make(count(), detail::take_front(memory, Standings::bytes_for(count())));
    slot_.lend(memory);
  }

 private:
  friend class detail::BrainReader;

  struct Definition {
    UtilityOptions options;
    std::size_t task_size = 0;
    std::uint64_t hash = 0;
    Shared<const detail::BrainFile> file{};
  };
  struct Standing {
    double score = 0;
    Cooldown cooldown{};
    const Consideration* weakest = nullptr;  ///< the one that scored lowest, if any was below 1
  };
  struct Scored {
    double score = 0;
    const Consideration* weakest = nullptr;
    UtilityTarget target{};
  };
  using Standings = detail::LentArray<Standing>;

  static Result<UtilitySelector> create(UtilityOptions options, Shared<const detail::BrainFile> file);
  explicit UtilitySelector(Shared<const Definition> definition) : definition_(std::move(definition)) {}

  [[nodiscard]] std::size_t count() const { return options().actions.size(); }
  [[nodiscard]] Standing standing(std::size_t index) const {
    return index < standings_.size() ? standings_[index] : Standing{};
  }

  void stop_dropped(const TaskContext& inner) {
    if (dropped_.empty()) return;
    dropped_.stop_all(inner, UtilitySelector(definition_));
    if (action_ == detail::no_index) target_ = {};
  }
  void note_end() {
    if (action_ == detail::no_index || !slot_.is_empty()) return;
    standings_[action_].cooldown.start(clock_, options().actions[action_].cooldown);
    action_ = detail::no_index;
    target_ = {};
  }
  /// Appends each consideration to `details`, if given.
  Scored score_target(std::uint32_t index, const UtilityTarget& target, const TaskContext& inner,
                      Value* details);
  Scored score_action(std::uint32_t index, const TaskContext& inner);
  void give_up(const TaskContext& inner);
  void choose(const TaskContext& inner);

  Shared<const Definition> definition_;
  Standings standings_;
  TaskSlot slot_;
  detail::DroppedTasks dropped_;
  detail::LastFailure failure_;
  UtilityTarget target_;
  Result<void> mistake_;  ///< found again by each scoring, and so not state
  double clock_ = 0;
  double scored_at_ = 0;
  std::uint32_t action_ = detail::no_index;
  bool rethink_ = false;
  bool choosing_ = false;
};

}  // namespace wits
