#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <wits/scenario/detail/built_in_kinds.hpp>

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

struct Step {
  Name state{};
  Task task{};
  std::optional<double> timeout{};
  Name next{};
  BrainRegistry::Maker make{};  ///< empty unless the task is a brain

  void read(Archive& archive, const ScenarioSetup& setup) {
    archive.field("do", state, limits::name.required());
    const Task* found = setup.tasks->find(state);
    const Name format = found == nullptr ? format_named(state) : Name{};
    const bool has_brain = found == nullptr && state == "brain";
    if (found == nullptr && format.empty() && !has_brain)
      return archive.refuse(ErrorCode::unknown_name, "do", setup.tasks->unknown(state));
    archive.field("state", state, limits::name);
    archive.field("timeout", timeout, limits::duration);
    archive.field("next", next, limits::name);
    if (found != nullptr) {
      task = found->configured(archive);
    } else if (has_brain) {
      archive.member("brain", limits::any.required(), [&] { read_brain(archive, setup); });
    } else {
      read_in_place(archive, setup, format);
    }
  }

 private:
  void read_brain(Archive& archive, const ScenarioSetup& setup) {
    setup.read_brain(archive);
    make = setup.maker_of(*archive.source());
  }

  static Name format_named(const Name& word) {
    const bool is_format = word == "tree" || word == "chart" || word == "utility" || word == "planner";
    return is_format ? Name(concat("wits-", word)) : Name{};
  }

  /// The step's other keys are those of the brain's file.
  void read_in_place(Archive& archive, const ScenarioSetup& setup, const Name& format) {
    if (!archive.ok()) return;
    const Value& step = *archive.source();
    Value brain = Value::object({{"schema", format}});
    brain.set_origin(step.line(), step.column());
    // A set of no actions is a fair start, and idles.
    if (format == UtilitySelector::schema) brain.set("actions", Value::array());
    for (const auto& [key, value] : step.members()) {
      if (key == "do" || key == "state" || key == "timeout" || key == "next") continue;
      brain.set(key, value);
      archive.member(key, limits::any, [] {});
    }
    const Result<LoadReport> read = read_tree(brain, {.file = setup.file, .authored = true},
                                              [&](Archive& inner) { read_brain(inner, setup); });
    if (read) return;
    Error error = read.error();
    if (error.place.file == setup.file)
      error.place.path = concat(archive.place().path, error.place.path.empty() ? "" : ".", error.place.path);
    archive.refuse(Error(error.code, error.place, error.cause));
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
  return read_steps(archive, setup, {});
}

WITS_IMPL AgentMaker read_steps(Archive& archive, const ScenarioSetup& setup, Side side) {
  CharacterSystem& characters = characters_of(setup);
  CharacterOptions options{.brain = concat("scripted/", setup.entry), .senses = std::nullopt};
  side.read(archive, setup);
  options.faction = side.faction;
  archive.field("accuracy", side.toughness.accuracy, limits::fraction);
  archive.field("senses", options.senses);
  archive.field("perceivable", options.perceivable);
  read_route(archive, "route", setup.level, options.route);
  const WalkerBody walker = WalkerBody::read(archive);
  Footsteps footsteps;
  bool loop = false;
  Vector<Step> steps;

  archive.field("footsteps", footsteps.loudness, Limits::between(0, 1e6));
  archive.field("loop", loop);
  const auto read_step = [&](std::size_t index) {
    archive.as_object([&] {
      Step& step = steps[index];
      step.read(archive, setup);
      // Unnamed steps take the name of their task, and a number if that is taken.
      const bool is_taken = std::ranges::count(steps, step.state, &Step::state) > 1;
      if (is_taken && archive.source("state") == nullptr) step.state = concat(step.state, '_', index + 1);
    });
  };
  archive.list(
      "steps", 0, [&](std::size_t count) { steps.resize(count); }, read_step,
      limits::any.at_most_count(1000));
  if (!archive.ok()) return {};

  const auto make = [=, name = setup.entry](const FileResolver& read_file) -> Result<Task> {
    Vector<Step> made = steps;
    for (Step& step : made) {
      Result<Task> task = step.make ? step.make(read_file) : step.task;
      WITS_TRY(task);
      step.task = std::move(*task);
    }
    StateChart chart = chart_of(name, made, loop);
    if (footsteps.loudness > 0) chart.global(footsteps);
    Result<StateMachine> machine = chart.build();
    WITS_TRY(machine);
    return Task(std::move(*machine));
  };
  const Result<void> defined = characters.brains().define_from_files(options.brain, make, setup.read_file);
  if (!defined) archive.refuse(defined.error().code, "steps", defined.error().cause);

  return [=, &characters, &world = setup.world](EntityId entity) -> Result<void> {
    WITS_TRY(walker.give_to(entity, world));
    characters.crowd().stop(entity);
    side.enrol(entity, world);
    return characters.add(entity, options);
  };
}

}  // namespace wits::detail
