#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <wits/crowd/crowd_system.hpp>
#include <wits/fsm/state_machine.hpp>
#include <wits/goals/brain_registry.hpp>
#include <wits/perception/perception_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/tree/behavior_tree.hpp>

namespace wits::detail {

/// Makes a noise at each stride, louder the faster it goes.
struct Footsteps {
  double loudness = 0;   ///< at top speed
  float since_last = 0;  ///< metres

  Status update(const TaskContext& context) {
    constexpr float stride = 2;
    const Vehicle& body = context.body();
    const float speed = length(body.velocity);
    since_last += speed * static_cast<float>(context.dt);
    if (since_last >= stride && body.max_speed > 0) {
      since_last = 0;
      (void)context.get<PerceptionSystem>().make_noise({.position = body.position,
                                                        .loudness = loudness * speed / body.max_speed,
                                                        .kind = "footstep",
                                                        .source = context.self});
    }
    return Status::running;
  }
  void fields(Archive& archive) { archive.field("since_last", since_last, limits::distance); }
};

/// A step with the `root` and `subtrees` of a tree's file.
inline Task read_tree_step(Archive& archive, const TaskRegistry& tasks) {
  Value root;
  Value subtrees = Value::object();
  archive.field("root", root, limits::any.required());
  archive.field("subtrees", subtrees);
  if (!archive.ok()) return {};
  const Value file = Value::object(
      {{"schema", BehaviorTree::schema}, {"version", 1}, {"root", root}, {"subtrees", subtrees}});
  Result<BehaviorTree> tree = BehaviorTree::from_value(file, {.tasks = tasks});
  if (tree) return *std::move(tree);
  const Error& error = tree.error();
  archive.refuse(error.code, {}, concat(error.place.path, ", on line ", error.place.line, ": ", error.cause));
  return {};
}

struct Step {
  Name state{};
  Task task{};
  std::optional<double> timeout{};
  Name next{};

  void read(Archive& archive, const TaskRegistry& tasks) {
    archive.field("do", state, limits::name.required());
    const Task* found = tasks.find(state);
    if (found == nullptr && state != "tree")
      return archive.refuse(ErrorCode::unknown_name, "do", tasks.unknown(state));
    archive.field("state", state, limits::name);
    archive.field("timeout", timeout, limits::duration);
    archive.field("next", next, limits::name);
    task = found != nullptr ? found->configured(archive) : read_tree_step(archive, tasks);
  }
};

/// Each step leads to the next however it ends. After the last comes the first, or "done".
inline StateChart chart_of(const Name& name, const Vector<Step>& steps, bool loop) {
  StateChart chart(name);
  for (const Step& step : steps) chart.state(step.state, step.task);
  const Name last = loop && !steps.empty() ? steps.front().state : Name("done");
  if (!loop || steps.empty()) chart.state(last);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const Name& following = index + 1 < steps.size() ? steps[index + 1].state : last;
    const Name& next = step.next.empty() ? following : step.next;
    chart.on_success(step.state, next).on_failure(step.state, next);
    if (step.timeout) chart.arrow(step.state, "timeout", next, StateMachine::after(*step.timeout));
  }
  return chart;
}

WITS_IMPL AgentMaker read_scripted(Archive& archive, const ScenarioSetup& setup) {
  World& world = setup.world;
  auto& perception = world.add_system<PerceptionSystem>();
  auto& brains = world.add_system<BrainRegistry>();
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(setup.level.map);

  const WalkerBody walker = WalkerBody::read(archive);
  Footsteps footsteps;
  bool loop = false;
  Vector<Step> steps;

  archive.field("footsteps", footsteps.loudness, Limits::between(0, 1e6));
  archive.field("loop", loop);
  const auto read_step = [&](std::size_t index) {
    archive.as_object([&] {
      Step& step = steps[index];
      step.read(archive, setup.kinds.tasks);
      // Unnamed steps take the name of their task, and a number if that is taken.
      const bool is_taken = std::ranges::count(steps, step.state, &Step::state) > 1;
      if (is_taken && archive.source("state") == nullptr) step.state = concat(step.state, '_', index + 1);
    });
  };
  archive.list(
      "steps", 0, [&](std::size_t count) { steps.resize(count); }, read_step,
      limits::any.at_most_count(1000));
  if (!archive.ok()) return {};

  StateChart chart = chart_of(setup.entry, steps, loop);
  if (footsteps.loudness > 0) chart.global(footsteps);
  const Result<StateMachine> machine = chart.build();
  const Name brain = concat("scripted/", setup.entry);
  const Result<void> defined = machine ? brains.define(brain, *machine) : machine.error();
  if (!defined) archive.refuse(defined.error().code, "steps", defined.error().cause);

  return [=, &world, &perception, &brains, &crowd](EntityId entity) -> Result<void> {
    WITS_TRY(walker.give_to(entity, world));
    crowd.stop(entity);
    if (!perception.is_target(entity)) WITS_TRY(perception.add_target(entity));
    return brains.assign(entity, brain);
  };
}

}  // namespace wits::detail
