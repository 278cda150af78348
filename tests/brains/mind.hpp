#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <wits/brains.hpp>
#include <wits/core/task_slot.hpp>

namespace wits::test {

/// Writes to the trace as `Probe` does, with its amount if it has one.
struct Job {
  static constexpr std::string_view kind = "job";

  Name name = "job";
  int updates = -1;  ///< until it ends; negative for never
  bool fails = false;
  double amount = 0;
  double most = 100;
  EntityId other{};
  std::optional<Vec3> target{};
  int done = 0;

  void start(const TaskContext& context) const {
    ++context.get<Trace>().open;
    ++context.get<Trace>().starts;
    context.get<Trace>().note("+", name);
  }
  Status update(const TaskContext& context) {
    auto& trace = context.get<Trace>();
    if (!trace.quiet) trace.note("", amount != 0 ? Name(detail::concat(name, '=', amount)) : name);
    if (updates < 0 || ++done < updates) return Status::running;
    return fails ? Status::failed : Status::succeeded;
  }
  void stop(const TaskContext& context, Status outcome) const {
    --context.get<Trace>().open;
    context.get<Trace>().note(outcome == Status::running ? "!" : "-", name);
  }
  void parameters(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("updates", updates, Limits::at_least(-1));
    archive.field("fails", fails);
    archive.field("amount", amount, Limits::between(0, 50).in("metres").about("How much."));
    archive.field("most", most);
    archive.require(amount <= most, "amount", "must be at most `most`");
    archive.field("other", other);
    archive.field("target", target, limits::coordinate);
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("done", done);
  }
  [[nodiscard]] Value explain() const { return to_value(*this); }
};

struct Above {
  double number = 0;
  double bar = 1;

  [[nodiscard]] bool holds(const TaskContext& /*context*/) const { return number > bar; }
  void parameters(Archive& archive) {
    archive.field("number", number, limits::any.required());
    archive.field("bar", bar, Limits::at_least(0));
  }
};

struct Twice {
  double of = 0;

  [[nodiscard]] double read(const TaskContext& /*context*/) const { return 2 * of; }
  void parameters(Archive& archive) { archive.field("of", of); }
};

/// `a` to `e` are jobs of those names. `alarm`, `level` and `enemy` are keys of the game's.
inline BrainLibrary sample_library() {
  BrainLibrary library;
  library.add_task("job", Job{}, "Works.").value();
  for (const char* name : {"a", "b", "c", "d", "e"}) library.add_task(name, Job{name}).value();
  library
      .add_condition("alarmed",
                     [](const TaskContext& context) { return context.get<Blackboard>().is_true("alarm"); })
      .value();
  library.add_condition("above", Above{}).value();
  library.add_input("twice", Twice{}).value();
  const auto offer_two = [](const TaskContext&, FunctionRef<void(const UtilityTarget&)> offer) {
    offer({.id = 1, .position = {1, 0, 0}});
    offer({.id = 2, .position = {7, 0, 0}});
  };
  library.add_targets("spots", offer_two).value();
  library.add_input("x", [](const TaskContext&, const UtilityTarget& target) { return target.position.x; })
      .value();
  library.declare_key(BlackboardKey<bool>{"alarm"}, "Whether it rings.").value();
  library.declare_key(BlackboardKey<double>{"level"}).value();
  library.declare_key(BlackboardKey<EntityId>{"enemy"}).value();
  return library;
}

/// Tests write JSON with single quotes.
inline std::string quoted_json(std::string text) {
  for (char& letter : text) letter = letter == '\'' ? '"' : letter;
  return text;
}

/// The body starts on line 2.
inline std::string brain_text(std::string_view format, const std::string& body) {
  return quoted_json(detail::concat("{'schema': 'wits-", format, "', 'version': 1,\n", body, '}'));
}

/// One agent with a brain from a file, and no world.
struct Mind : Traced {
  BrainLibrary library = sample_library();
  std::map<std::string, std::string, std::less<>> files;
  Blackboard board;
  TaskContext inner = context.with(board);
  BrainSummary summary;
  Task brain;
  TaskSlot slot;

  [[nodiscard]] BrainSource source() const {
    return {.file = "ai/main.json", .read_file = [this](std::string_view path) -> Result<std::string> {
              const auto found = files.find(path);
              if (found == files.end()) return Error(ErrorCode::not_found, "", "there is no such file");
              return found->second;
            }};
  }
  Result<Task> read(std::string_view format, const std::string& body) {
    return library.read(brain_text(format, body), source(), &summary);
  }
  std::string refused(std::string_view format, const std::string& body) {
    return refusal(read(format, body));
  }
  void begin(std::string_view format, const std::string& body) {
    const Result<Task> task = read(format, body);
    REQUIRE_OK(task);
    slot.stop(inner);
    trace.take();
    brain = *task;
    slot.prepare(brain);
  }

  /// Updates as the brain registry does, and gives the trace.
  std::string run(int updates = 1) {
    for (int count = 0; count < updates; ++count) {
      if (slot.is_empty()) slot.prepare(brain);
      last = slot.update_repeating(inner);
    }
    return trace.take();
  }
  template <class T>
  void put(const char* key, const T& value) {
    board.set(BlackboardKey<T>{key}, value).value();
  }
  [[nodiscard]] std::string why() const { return slot.explain().to_json(); }

  Status last = Status::running;
};

}  // namespace wits::test
