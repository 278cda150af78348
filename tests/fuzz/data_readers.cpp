// The readers of snapshots, problems, deciders and tables.
#include <commands/samples.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/brains.hpp>
#include <wits/encounters.hpp>
#include <wits/fsm.hpp>
#include <wits/goap.hpp>
#include <wits/perception.hpp>
#include <wits/routines.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>

#include "reader.hpp"

namespace wits::fuzz {
namespace {

/// Takes `seconds`, and then succeeds.
struct Chore {
  double seconds = 0.3;

  Status update(const TaskContext& context) {
    seconds -= context.dt;
    return seconds > 0 ? Status::running : Status::succeeded;
  }
  void fields(Archive& archive) { archive.field("seconds", seconds, Limits::between(-10, 1e6)); }
};

template <class T>
void insist_reloads(const T& state) {
  T copy = state;
  insist_ok(load_json(copy, to_json(state)), "what is written is read back");
  insist(hash_of(copy) == hash_of(state), "what is read back is the same");
}

template <class Decider>
void run_decider(Decider& decider) {
  Random random;
  Blackboard blackboard;
  for (int tick = 1; tick <= 20; ++tick) {
    const TaskContext root{.dt = 0.1, .now = 0.1 * tick};
    decider.update(root.with(random).with(blackboard));
    (void)decider.explain();
  }
  insist_reloads(decider);
}

bool use_fsm_snapshot(std::string_view bytes) {
  const Result<FsmSnapshot> snapshot = validate_fsm_snapshot_json(bytes);
  StateMachine machine = *StateChart("guard")
                              .state("patrol", Chore{})
                              .state("chase", Chore{})
                              .on_success("chase", "patrol")
                              .build();
  if (!accepted(snapshot) || !accepted(machine.restore(*snapshot, {}))) return false;
  run_decider(machine);
  return true;
}

bool use_plan_snapshot(std::string_view bytes) {
  const Result<goap::PlanSnapshot> snapshot = goap::validate_plan_snapshot_json(bytes);
  if (!accepted(snapshot)) return false;
  const auto actions = make_shared_object<goap::ActionRegistry>();
  actions->add({goap::Action("approach").sets("near", true), Chore{}}).value();
  actions->add({goap::Action("claim").needs("near", true).sets("claimed", true), Chore{}}).value();
  goap::PlanTask task = *goap::PlanTask::create({.actions = actions,
                                                 .goals = {{goap::Goal("claim").needs("claimed", true)}},
                                                 .sense = [](const TaskContext&, goap::State&) {}});
  if (!accepted(task.restore(*snapshot, {}))) return false;
  run_decider(task);
  insist_ok(validate(task.snapshot()), "a plan's snapshot is valid");
  return true;
}

Inputs memory_snapshots() {
  PerceptionMemory memory;
  memory.record_sighting("thief", {1, 0, 2}, 3).value();
  memory.record_sighting("cat", {4, 0, 2}, 4, 0.5).value();
  memory.record_noise({.event = {.position = {5, 0, 5}, .time = 5}}, {.target = "thief", .confidence = 0.4})
      .value();
  return {to_json(memory)};
}

bool use_memory_snapshot(std::string_view bytes) {
  Result<PerceptionMemory> memory = from_json<PerceptionMemory>(bytes);
  if (!accepted(memory)) return false;
  Vector<MemoryRecord> records;
  for (const double now : {0.0, 6.0, 1e9}) {
    insist_ok(memory->record_sighting("thief", {}, now), "a memory takes a sighting");
    memory->recall(now, records);
    for (const MemoryRecord& record : records) insist_ok(validate(record), "a recalled record is valid");
    // A snapshot dates each record by its newest sighting or noise, which what was read need not have done.
    const Result<PerceptionMemory> written = from_json<PerceptionMemory>(to_json(*memory));
    insist_ok(written, "what is written is read back");
    insist(to_json(*written) == to_json(*memory), "what is read back is written the same");
    insist_reloads(*written);
    memory->prune(now);
  }
  return true;
}

RoutineSchedule sample_schedule() {
  return *RoutineSchedule::read(files_in("tests/fuzz/inputs/schedule", "clock.json").at(0).second);
}

void live_two_days(RoutineAgent& agent) {
  RoutineObservation seen{.map_id = "town", .phase_id = "siege"};
  for (std::uint32_t minute = 0; minute < 2 * 1440; minute += 90) {
    seen.day = 2 + minute / 1440;
    seen.minute_of_day = minute % 1440;
    const auto decision = agent.decide(seen);
    if (accepted(decision)) accepted(agent.acknowledge(*decision, true));
    if (minute % 270 == 0) seen.position = {12, 0, 8};
  }
  insist_ok(from_json<RoutineAgentSnapshot>(to_json(agent.snapshot())), "a routine's snapshot is read back");
}

Inputs routine_snapshots() {
  RoutineAgent agent = *RoutineAgent::create(share(sample_schedule()));
  live_two_days(agent);
  return {to_json(agent.snapshot())};
}

bool use_routine_snapshot(std::string_view bytes) {
  static const Shared<const RoutineSchedule> schedule = share(sample_schedule());
  const Result<RoutineAgentSnapshot> snapshot = validate_routine_agent_snapshot_json(bytes);
  RoutineAgent agent = *RoutineAgent::create(schedule);
  if (!accepted(snapshot) || !accepted(agent.restore(*snapshot))) return false;
  live_two_days(agent);
  return true;
}

bool use_schedule(std::string_view bytes) {
  Result<RoutineSchedule> schedule = RoutineSchedule::read(bytes);
  if (!accepted(schedule)) return false;
  Result<RoutineAgent> agent = RoutineAgent::create(share(std::move(*schedule)));
  insist_ok(agent, "a schedule that was read makes an agent");
  live_two_days(*agent);
  return true;
}

EncounterTable sample_table() {
  return *EncounterTable::read(files_in("tests/fuzz/inputs/encounters", "forest.json").at(0).second);
}

void travel(EncounterDirector& director, const EncounterTable& table, std::int64_t first_step) {
  for (std::int64_t step = first_step; step < first_step + 30; ++step) {
    const auto decision =
        director.consider({.step = step, .map_id = "forest", .level = 5, .tags = {"night"}}, table);
    if (accepted(decision) && decision->plan && decision->plan->formation.count <= 1000)
      accepted(generate_formation(*decision->plan));
  }
  insist_ok(from_json<EncounterDirectorSnapshot>(to_json(director.snapshot())),
            "a director's snapshot is read back");
}

EncounterDirector eager_director() { return *EncounterDirector::create(Random(7), {.base_chance = 0.5}); }

Inputs encounter_snapshots() {
  EncounterDirector director = eager_director();
  travel(director, sample_table(), 0);
  return {to_json(director.snapshot())};
}

bool use_encounter_snapshot(std::string_view bytes) {
  static const EncounterTable table = sample_table();
  const Result<EncounterDirectorSnapshot> snapshot = from_json<EncounterDirectorSnapshot>(bytes);
  EncounterDirector director = eager_director();
  if (!accepted(snapshot) || !accepted(director.restore(*snapshot))) return false;
  travel(director, table, 30);
  return true;
}

bool use_encounter_table(std::string_view bytes) {
  const Result<EncounterTable> table = EncounterTable::read(bytes);
  if (!accepted(table)) return false;
  EncounterDirector director = eager_director();
  travel(director, *table, 0);
  return true;
}

Inputs problems() {
  Inputs all;
  for (auto& [name, bytes] : files_in("tests/cases/goap", ".json")) {
    if (name.starts_with("game-") && bytes.size() < 4000) all.push_back(std::move(bytes));
  }
  return all;
}

bool use_problem(std::string_view bytes) {
  const Result<goap::Problem> problem = goap::read_problem(bytes);
  if (!accepted(problem)) return false;
  const Result<goap::Plan> plan = goap::Planner().plan(problem->domain, problem->state, problem->goal);
  if (accepted(plan) && !plan->found())
    accepted(goap::explain(problem->domain, problem->state, problem->goal));
  return true;
}

bool use_tree(std::string_view bytes) {
  accepted(BehaviorTree::check_json(bytes));
  TreeLibrary library;
  library.tasks.add("chore", Chore{}).value();
  library.conditions.add("early", [](const TaskContext& context) { return context.now < 1; }).value();
  Result<BehaviorTree> tree = BehaviorTree::read(bytes, library);
  if (accepted(tree)) run_decider(*tree);
  return static_cast<bool>(tree);
}

bool use_utility(std::string_view bytes) {
  accepted(UtilitySelector::check_json(bytes));
  UtilityLibrary library;
  library.tasks.add("chore", Chore{}).value();
  library.inputs.add("time", [](const TaskContext& context) { return context.now; }).value();
  Result<UtilitySelector> selector = UtilitySelector::read(bytes, library);
  if (accepted(selector)) run_decider(*selector);
  return static_cast<bool>(selector);
}

bool use_brain(std::string_view bytes) {
  BrainLibrary library;
  library.add_task("chore", Chore{}).value();
  library.add_condition("early", [](const TaskContext& context) { return context.now < 1; }).value();
  library.add_input("time", [](const TaskContext& context) { return context.now; }).value();
  const BrainSource source{.read_file = [bytes](std::string_view path) -> Result<std::string> {
    return std::string(path == "other.json" ? R"({"schema": "wits-tree", "version": 1, "root": "chore"})"
                                            : bytes);
  }};
  if (const Result<Value> parsed = parse_json(bytes, {.authored = true}))
    accepted(library.examine(*parsed, source));
  const Result<Task> brain = library.read(bytes, source);
  if (!accepted(brain)) return false;
  const auto run = [](const auto* definition) {
    if (definition == nullptr) return;
    auto decider = *definition;
    run_decider(decider);
  };
  run(brain->as<BehaviorTree>());
  run(brain->as<StateMachine>());
  run(brain->as<UtilitySelector>());
  run(brain->as<goap::PlanTask>());
  return true;
}

Inputs commands() {
  return {to_json(test::sample_proposal()),
          to_json(*make_dispatch_envelope({test::sample_proposal(), 41, sha256_hex("rules")})),
          R"({"type":"move","entityId":"hero","vector":{"x":-0.6,"y":-0.8},"speed":24,"source":"ai"})"};
}

bool use_command(std::string_view bytes) {
  const Result<Value> tree = parse_json(bytes);
  if (!accepted(tree)) return false;
  const auto reads_back = [&](auto read) {
    const auto first = read(*tree);
    if (accepted(first)) insist(*read(to_value(*first)) == *first, "a command is read back the same");
    return static_cast<bool>(first);
  };
  return reads_back([](const Value& json) { return validate_semantic_proposal(json); }) ||
         reads_back([](const Value& json) { return validate_dispatch_envelope(json); }) ||
         reads_back([](const Value& json) { return validate_strict_command(json); });
}

}  // namespace

std::vector<Reader> data_readers() {
  return {{"fsm-snapshot", use_fsm_snapshot},
          {"plan-snapshot", use_plan_snapshot},
          {"memory-snapshot", use_memory_snapshot, memory_snapshots},
          {"routine-snapshot", use_routine_snapshot, routine_snapshots},
          {"encounters-snapshot", use_encounter_snapshot, encounter_snapshots},
          {"schedule", use_schedule},
          {"encounters", use_encounter_table},
          {"problem", use_problem, problems},
          {"tree", use_tree},
          {"utility", use_utility},
          {"brain", use_brain},
          {"command", use_command, commands}};
}

}  // namespace wits::fuzz
