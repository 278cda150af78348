#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <wits/core/task.hpp>

namespace wits::test {

/// What the probes of one agent have done: `+a` is a start, `a` an update, `-a` a stop after an end and
/// `!a` an interruption.
struct Trace {
  std::string text{};
  int open = 0;  ///< starts less stops
  int starts = 0;
  bool quiet = false;  ///< keeps only the counts, so that nothing allocates

  void note(std::string_view mark, const Name& name) {
    if (!quiet) text.append(mark).append(name.view()).append(" ");
  }
  /// The text since the last call.
  std::string take() {
    if (!text.empty()) text.pop_back();
    return std::exchange(text, {});
  }
};

/// A task that writes to the context's `Trace`, and asserts that its hooks come in the right order.
struct Probe {
  using Hook = Function<void(const TaskContext&)>;
  static constexpr std::string_view kind = "probe";

  Name name{};
  int updates = -1;  ///< until it ends; negative for never
  Status result = Status::succeeded;
  Hook on_start{};
  Hook on_update{};
  Hook on_stop{};
  Name handles{};  ///< the message that it takes
  bool live = false;

  void start(const TaskContext& context) {
    WITS_ASSERT(!std::exchange(live, true), "started twice");
    auto& trace = context.get<Trace>();
    ++trace.open;
    ++trace.starts;
    trace.note("+", name);
    if (on_start) on_start(context);
  }
  Status update(const TaskContext& context) {
    WITS_ASSERT(live, "updated while not running");
    context.get<Trace>().note("", name);
    if (on_update) on_update(context);
    if (updates < 0) return Status::running;
    --updates;
    return updates > 0 ? Status::running : result;
  }
  void stop(const TaskContext& context, Status outcome) {
    WITS_ASSERT(std::exchange(live, false), "stopped while not running");
    --context.get<Trace>().open;
    context.get<Trace>().note(outcome == Status::running ? "!" : "-", name);
    if (on_stop) on_stop(context);
  }
  [[nodiscard]] bool receive(const TaskContext& context, const Message& message) const {
    context.get<Trace>().note("?", name);
    return message.name == handles;
  }
  void fields(Archive& archive) {
    archive.field("name", name);
    archive.field("updates", updates, Limits::at_least(-1));
    archive.field("result", result);
    archive.field("live", live);
  }
  [[nodiscard]] Value explain() const { return Value::object({{"probe", name}}); }
};

/// A hand-made context with a trace and a generator, in steps of 0.1 s.
struct Traced {
  Trace trace{};
  Random random = Random::mixed(1, 1);
  TaskContext root{.dt = 0.1};
  TaskContext with_random = root.with(random);
  TaskContext context = with_random.with(trace);

  /// Updates `count` times, and returns the last status.
  template <class Decider>
  Status step(Decider& decider, int count = 1) {
    Status status = Status::running;
    for (int index = 0; index < count; ++index) {
      context.now += context.dt;
      status = decider.update(context);
    }
    return status;
  }
};

}  // namespace wits::test
