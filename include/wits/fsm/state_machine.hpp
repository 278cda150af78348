#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/fsm/state_chart.hpp>

namespace wits {

/// yuka-kit's snapshot of a machine: the name of its state, and no more.
struct FsmSnapshot {
  static constexpr std::string_view schema = "arcade-ai-yuka-fsm";

  Name state{};

  void fields(Archive& archive) {
    archive.format(schema, 1);
    archive.field("state", state, limits::name.required());
  }
};

inline Result<FsmSnapshot> validate_fsm_snapshot(const Value& snapshot, std::string_view file = {}) {
  return from_value<FsmSnapshot>(snapshot, {.file = file});
}
inline Result<FsmSnapshot> validate_fsm_snapshot_json(std::string_view bytes, std::string_view file = {}) {
  return from_json<FsmSnapshot>(bytes, {.file = file});
}

/// One agent's place in a `StateChart`, and itself a task. Its states, conditions and listeners reach it
/// with `context.get<StateMachine>()`. A change that they ask for is made when they return.
class StateMachine {
 public:
  static constexpr std::string_view kind = "state_machine";
  static constexpr std::string_view schema = "wits-chart";
  /// The most transitions that one call makes before it gives up on hooks that keep asking for more.
  static constexpr int max_chained_transitions = 32;

  /// A condition that holds once the present state has run for this long.
  static StateChart::Condition after(double seconds) {
    return [seconds](const TaskContext& context) {
      return time_reached(context.get<StateMachine>().time_in_state(), seconds);
    };
  }

  void start(const TaskContext& context) {
    if (started_) return;
    detail::give_starting_values(chart().file_, context);
    started_ = true;
    status_ = Status::running;
    time_in_state_ = 0;
    state_slot_.reserve(built_->state_size);
    run(context, [&](const TaskContext& inner) {
      if (chart().global_) global_slot_.start(chart().global_, inner);
      state_slot_.start(chart().states_[state_].value, inner);
    });
  }

  /// Starts if need be. Runs the global state, tries the conditions, and if the state is to stay, updates
  /// it. When a state ends and no arrow leads on, the machine ends the same way.
  Status update(const TaskContext& context) {
    WITS_ASSERT(depth_ == 0, "a state machine cannot be updated from inside itself");
    start(context);
    if (!started_) return Status::failed;
    detail::give_starting_values(chart().file_, context);
    time_in_state_ += context.dt;
    run(context, [&](const TaskContext& inner) {
      if (!global_slot_.is_empty()) global_slot_.update(inner);
      if (request_ == Request::none) poll(inner);
      if (request_ != Request::none || status_ != Status::running) return;
      status_ = failure_.update(state_slot_, inner);
      if (status_ == Status::running) return;
      if (const Route* route = find_route(enum_names(status_)[static_cast<std::size_t>(status_)]))
        take(*route);
    });
    return started_ ? failure_.pass_on(status_, context) : Status::failed;
  }

  /// Stops the state and then the global state. A later `start` enters the same state again.
  void stop(const TaskContext& context) {
    if (started_) run(context, [&](const TaskContext&) { request_ = Request::stop; });
  }

  /// Offers the message to the state, then to the arrows, and then to the global state.
  bool receive(const TaskContext& context, const Message& message) {
    bool handled = false;
    run(context, [&](const TaskContext& inner) {
      handled = state_slot_.receive(inner, message) || take_arrow_for(message, inner) ||
                global_slot_.receive(inner, message);
    });
    return handled;
  }

  /// Leaves the present state and enters the named one, even if they are the same, whatever the arrows
  /// say. Before the machine starts, it picks the state to start in. Refuses an unknown name, and
  /// reports a runaway.
  Result<void> change_to(std::string_view state, const TaskContext& context);
  /// Changes to the previous state. Refuses if there is none.
  Result<void> revert(const TaskContext& context);
  /// Takes the arrow of this name from the present state, or else from any state, or else from the state
  /// of an enclosing machine. Refuses a name that none of them has.
  Result<void> fire(std::string_view arrow, const TaskContext& context);

  [[nodiscard]] const Name& state() const { return chart().states_[state_].name; }
  /// Empty before the first transition.
  [[nodiscard]] Name previous_state() const {
    return previous_ != detail::no_index ? chart().states_[previous_].name : Name{};
  }
  [[nodiscard]] bool is_in(std::string_view name) const { return state() == name; }
  /// Seconds of updates since the state was entered.
  [[nodiscard]] double time_in_state() const { return time_in_state_; }
  [[nodiscard]] std::optional<Transition> last_transition() const {
    if (previous_ == detail::no_index) return std::nullopt;
    return Transition{chart().name(), previous_state(), state(), reason_};
  }
  /// An error if the last run of transitions was cut off at `max_chained_transitions`.
  [[nodiscard]] Result<void> runaway() const;
  [[nodiscard]] const StateChart& chart() const { return built_->chart; }

  /// The present state's task, or null unless it is a running T.
  template <class T>
  T* state_as() {
    return state_slot_.as<T>();
  }
  template <class T>
  [[nodiscard]] const T* state_as() const {
    return state_slot_.as<T>();
  }

  [[nodiscard]] FsmSnapshot snapshot() const { return {state()}; }
  /// Enters the snapshot's state, unless the machine is in it already.
  Result<void> restore(const FsmSnapshot& snapshot, const TaskContext& context);

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  [[nodiscard]] Value explain() const;
  [[nodiscard]] Name activity() const { return state(); }

  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(detail::TaskVisitor visit) const;
  [[nodiscard]] std::size_t nested_size() const { return built_->state_size + built_->global_size; }
  void lend(std::span<std::byte> memory) {
    state_slot_.lend(detail::take_front(memory, built_->state_size));
    global_slot_.lend(memory);
  }

 private:
  friend class StateChart;

  using Route = detail::BuiltChart::Route;
  /// In rising order of rank. A request replaces an earlier one of the same or a lower rank.
  enum class Request : std::uint8_t { none, arrow, forced, stop };

  explicit StateMachine(Shared<const detail::BuiltChart> built)
      : built_(std::move(built)), state_(built_->initial) {}

  /// Calls hooks and then, if no other hook is on the stack, makes the changes that they asked for.
  /// Returns false for a runaway.
  template <class CallHooks>
  bool run(const TaskContext& context, CallHooks call_hooks) {
    const TaskContext inner = failure_.listen(context, *this);
    ++depth_;
    if (!dropped_.empty()) dropped_.stop_all(inner, StateMachine(built_));
    call_hooks(inner);
    const bool settled = depth_ > 1 || request_ == Request::none || settle(inner);
    --depth_;
    return settled;
  }

  void poll(const TaskContext& inner) {
    for (const Route& route : built_->polled[state_]) {
      if (chart().arrows_[route.arrow].when(inner) && take(route)) return;
    }
  }

  [[nodiscard]] const Route* find_route(std::string_view name) const {
    for (const Route& route : built_->named[state_]) {
      if (chart().arrows_[route.arrow].name == name) return &route;
    }
    return nullptr;
  }

  /// Returns false if the route leads nowhere.
  bool take(const Route& route) {
    const std::uint32_t to = route.to == detail::BuiltChart::back ? previous_ : route.to;
    if (to != detail::no_index) ask(Request::arrow, to, chart().arrows_[route.arrow].name);
    return to != detail::no_index;
  }

  void ask(Request request, std::uint32_t state, const Name& reason) {
    if (request < request_) return;
    request_ = request;
    asked_state_ = state;
    asked_reason_ = reason;
  }

  Result<void> force(std::uint32_t state, const Name& reason, const TaskContext& context);
  bool take_arrow_for(const Message& message, const TaskContext& inner);
  bool settle(const TaskContext& inner);
  void make_transition(const TaskContext& inner);

  Shared<const detail::BuiltChart> built_;
  TaskSlot state_slot_;
  TaskSlot global_slot_;
  detail::DroppedTasks dropped_;
  detail::LastFailure failure_;
  Name reason_;
  Name asked_reason_;
  double time_in_state_ = 0;
  std::uint32_t state_;
  std::uint32_t previous_ = detail::no_index;
  std::uint32_t asked_state_ = 0;
  Status status_ = Status::running;
  Request request_ = Request::none;
  std::uint8_t depth_ = 0;
  bool started_ = false;
  bool ran_away_ = false;
};

}  // namespace wits
