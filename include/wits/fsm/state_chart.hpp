#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

namespace wits {

class StateMachine;

/// A change of state that has happened.
struct Transition {
  Name machine{};  ///< the chart's name
  Name from{};
  Name to{};
  Name reason{};  ///< the arrow's name, or "forced", "revert" or "restore"
};

using TransitionListener = Function<void(const TaskContext&, const Transition&)>;

/// Listeners that come and go while the game runs. Every machine whose context can `find` this object
/// tells it of each transition. Loading and rewinding leave it alone.
class TransitionListeners {
 public:
  /// Returns the handle for `remove`.
  std::uint64_t add(TransitionListener listener) {
    entries_.push_back({++last_handle_, std::move(listener)});
    return last_handle_;
  }
  /// Returns false, and does nothing, if the listener is already gone.
  bool remove(std::uint64_t handle) {
    return std::erase_if(entries_, [&](const Entry& entry) { return entry.handle == handle; }) > 0;
  }
  /// Calls them oldest first. They may add and remove listeners; one added here hears the next transition.
  void tell(const TaskContext& context, const Transition& transition) const;

 private:
  struct Entry {
    std::uint64_t handle;
    TransitionListener listener;
  };
  Vector<Entry> entries_;
  std::uint64_t last_handle_ = 0;
};

/// The states and arrows of a machine. Calls chain, and `build` reports the first mistake among them.
/// To rewire a machine, copy its `chart()`, edit the copy and build that.
class StateChart {
 public:
  using Condition = Function<bool(const TaskContext&)>;

  /// As an arrow's source: every state.
  static constexpr std::string_view any = "*";
  /// As an arrow's target: the state before the present one.
  static constexpr std::string_view back = "<back>";

  struct Arrow {
    Name from{};
    Name name{};       ///< unique among the arrows from one state
    Name to{};         ///< empty once disabled
    Condition when{};  ///< empty if only its name or message fires it
    Name message{};    ///< if given, `when` is asked only when a message of this name comes
  };

  explicit StateChart(Name name = {}) : name_(std::move(name)) {}

  /// Adds a state. The first is the initial one, unless `initial` names another.
  StateChart& state(Name name, Task task = {});
  StateChart& initial(Name state);
  /// A task that runs before the present state, whichever that is, and gets the messages it declines.
  StateChart& global(Task task);

  /// An arrow is taken when its condition holds, or when `StateMachine::fire` is given its name.
  StateChart& arrow(Name from, Name name, Name to, Condition when = {});
  /// The arrows named "succeeded" and "failed", which are taken when the state's task ends that way.
  StateChart& on_success(Name from, Name to) { return arrow(std::move(from), "succeeded", std::move(to)); }
  StateChart& on_failure(Name from, Name to) { return arrow(std::move(from), "failed", std::move(to)); }

  /// An arrow that is taken when a message comes which the state's task declines, if `when` is empty or
  /// holds.
  StateChart& on_message(Name from, Name name, Name message, Name to, Condition when = {});

  /// Hears each transition, after the new state has started.
  StateChart& listen(TransitionListener listener);

  /// Gives a state another task, and keeps its arrows.
  StateChart& replace(std::string_view state, Task task);
  StateChart& reroute(std::string_view from, std::string_view name, Name to);
  /// Re-routes every arrow that leads to one state.
  StateChart& redirect(std::string_view old_to, const Name& new_to);
  StateChart& set_condition(std::string_view from, std::string_view name, Condition when);
  /// The arrow is never taken, and firing it does nothing.
  StateChart& disable(std::string_view from, std::string_view name);

  /// A machine that has not started. Its copies share one definition.
  [[nodiscard]] Result<StateMachine> build() const;

  [[nodiscard]] const Name& name() const { return name_; }
  [[nodiscard]] std::span<const Named<Task>> states() const { return states_; }
  [[nodiscard]] std::span<const Arrow> arrows() const { return arrows_; }

 private:
  friend class StateMachine;
  friend class detail::BrainReader;

  StateChart& refuse(ErrorCode code, std::string_view path, std::string cause);
  Arrow* expect_arrow(std::string_view from, std::string_view name);

  Name name_;
  Name initial_;
  Vector<Named<Task>> states_;
  Vector<Arrow> arrows_;
  Task global_;
  Vector<TransitionListener> listeners_;
  Shared<const detail::BrainFile> file_;
  Result<void> first_mistake_;
};

namespace detail {

/// A chart with its names resolved.
struct BuiltChart {
  static constexpr std::uint32_t back = no_index - 1;

  struct Route {
    std::uint32_t arrow;
    std::uint32_t to;  ///< a state, `back`, or `no_index` if disabled
  };

  StateChart chart;
  Vector<Vector<Route>> polled{};  ///< for each state, the arrows with conditions, in the order tried
  Vector<Vector<Route>> named{};   ///< for each state, its own arrows and then those from any state
  std::size_t state_size = 0;
  std::size_t global_size = 0;
  std::uint64_t hash = 0;
  std::uint32_t initial = 0;
  Value outline{};  ///< its `states`, and its `arrows` as `[from, name, to]`
};

}  // namespace detail

}  // namespace wits
