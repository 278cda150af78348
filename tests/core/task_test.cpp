#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <wits/core/task_slot.hpp>

using namespace wits;
using namespace wits::test;

namespace {

struct Log {
  std::string text;
};

struct Countdown {
  static constexpr std::string_view kind = "countdown";
  int left = 2;

  static void start(const TaskContext& context) { context.get<Log>().text += "start "; }
  Status update(const TaskContext& /*context*/) { return --left > 0 ? Status::running : Status::succeeded; }
  static void stop(const TaskContext& context, Status outcome) {
    context.get<Log>().text += outcome == Status::running ? "interrupted " : "finished ";
  }
  void fields(Archive& archive) { archive.field("left", left, Limits::between(0, 9)); }
};

/// The smallest decider: it runs one child in its own memory.
struct Wrapper {
  Task child;
  TaskSlot slot{};

  [[nodiscard]] std::size_t nested_size() const { return child.size(); }
  void lend(std::span<std::byte> memory) { slot.lend(memory); }
  void start(const TaskContext& context) { slot.start(child, context); }
  Status update(const TaskContext& context) { return slot.update(context); }
  void stop(const TaskContext& context) { slot.stop(context); }
  void fields(Archive& archive) { slot.fields(archive, "child", child); }
};

struct Runner {
  Task task;
  TaskSlot slot{};

  void fields(Archive& archive) { slot.fields(archive, "task", task); }
};

struct ByKind {
  TaskRegistry kinds{};
  TaskSlot slot{};

  void transfer(Archive& archive) { slot.transfer(archive, kinds); }
};

struct Fixture {
  Log log;
  TaskContext root{.dt = 0.1};
  TaskContext context = root.with(log);
};

}  // namespace

TEST_CASE_METHOD(Fixture, "a task is stopped exactly once however it ends") {
  TaskSlot slot;
  slot.start(Countdown{}, context);
  CHECK(slot.update(context) == Status::running);
  CHECK(slot.update(context) == Status::succeeded);
  slot.stop(context);
  CHECK(slot.update(context) == Status::failed);
  CHECK(log.text == "start finished ");

  log.text.clear();
  slot.start(Countdown{}, context);
  slot.start(Countdown{}, context);
  slot.stop(context);
  slot.stop(context);
  CHECK(log.text == "start interrupted start interrupted ");
}

TEST_CASE_METHOD(Fixture, "a prepared task starts on its first update and is not stopped if it never did") {
  TaskSlot slot;
  slot.prepare(Countdown{});
  slot.stop(context);
  CHECK(log.text.empty());
  slot.prepare(Countdown{.left = 1});
  CHECK(slot.update(context) == Status::succeeded);
  CHECK(log.text == "start finished ");
}

TEST_CASE_METHOD(Fixture, "a task that stops its own slot is stopped when its hook returns") {
  TaskSlot slot;
  const Task quitter = [&](const TaskContext& inner) {
    slot.stop(inner);
    log.text += slot.is_running() ? "still here " : "gone ";
    return Status::running;
  };
  slot.start(quitter, context);
  CHECK(slot.update(context) == Status::failed);
  CHECK(slot.is_empty());
  CHECK(log.text == "still here ");
}

TEST_CASE_METHOD(Fixture, "nested tasks restart without allocating") {
  const Task nested = Wrapper{Wrapper{Countdown{}}};
  TaskSlot slot;
  log.text.reserve(1000);
  slot.start(nested, context);
  const auto restart = [&] {
    for (int run = 0; run < 5; ++run) slot.start(nested, context);
  };
  CHECK(count_allocations(restart) == 0);
}

TEST_CASE_METHOD(Fixture, "copied and moved slots carry on from where the task was") {
  TaskSlot slot;
  slot.start(Wrapper{Countdown{.left = 3}}, context);
  slot.update(context);
  TaskSlot copy = slot;
  TaskSlot moved = std::move(slot);
  for (TaskSlot* each : {&copy, &moved}) {
    CHECK(each->update(context) == Status::running);
    CHECK(each->update(context) == Status::succeeded);
  }
}

TEST_CASE_METHOD(Fixture, "a nested task resumes from a save without starting again") {
  Runner first{Wrapper{Countdown{.left = 3}}};
  first.slot.start(first.task, context);
  first.slot.update(context);
  Runner second{first.task};
  REQUIRE_OK(load_json(second, to_json(first)));
  CHECK(hash_of(second) == hash_of(first));
  CHECK(second.slot.update(context) == Status::running);
  CHECK(second.slot.update(context) == Status::succeeded);
  CHECK(log.text == "start finished ");
}

TEST_CASE_METHOD(Fixture, "a task made at run time loads by its kind") {
  ByKind first;
  first.slot.start(Countdown{.left = 7}, context);
  ByKind second;
  CHECK(refusal(load_json(second, to_json(first))) == Has{"kind: unknown task \"countdown\""});
  CHECK(second.slot.is_empty());
  REQUIRE_OK(second.kinds.add(Countdown{}));
  CHECK(refusal(second.kinds.add(Countdown{})) == Has{"already registered"});
  REQUIRE_OK(load_json(second, to_json(first)));
  CHECK(second.slot.as<Countdown>()->left == 7);
}

TEST_CASE("hooks that only report are used whether or not they are const") {
  struct Chatty {
    int asked = 0;

    static Status update(const TaskContext& /*context*/) { return Status::running; }
    Value explain() { return ++asked; }
    std::string activity() { return std::to_string(++asked); }
    void fields(Archive& archive) { archive.field("asked", asked); }
  };
  TaskSlot slot;
  slot.start(Chatty{}, {});
  CHECK(slot.explain() == Value(1));
  CHECK(slot.activity() == "2");
}

TEST_CASE("a context made by a chain of calls can be kept") {
  Log log;
  Random random = Random::mixed(1, 1);
  int number = 0;
  const auto make = [&] { return TaskContext{.dt = 2}.with(log).with(random).with(number); };
  const TaskContext kept = make();
  CHECK(kept.dt == 2);
  CHECK(kept.find<Log>() == &log);
  CHECK(kept.find<Random>() == &random);
  CHECK(kept.find<int>() == &number);
  CHECK(broken_assert([&] { (void)make().with(log).with(log).with(log).with(log); }) ==
        Has{"keep the context in a variable"});
}

TEST_CASE("a context finds the innermost object of a type and then the world's") {
  Stage stage;
  Log world_log;
  Log agent_log;
  const TaskContext outer = TaskContext::of(stage, {});
  CHECK(outer.find<Log>() == nullptr);
  CHECK(broken_assert([&] { (void)outer.get<Log>(); }) == Has{"::Log"});
  stage.provide(world_log);
  CHECK(outer.find<Log>() == &world_log);
  CHECK(outer.with(agent_log).find<Log>() == &agent_log);
  CHECK(&outer.random() == &stage.random());
}
