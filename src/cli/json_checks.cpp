#include "json_checks.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/commands.hpp>
#include <wits/core/detail/authored.hpp>
#include <wits/crowd.hpp>
#include <wits/encounters.hpp>
#include <wits/fsm.hpp>
#include <wits/goap.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/perception.hpp>
#include <wits/routines.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>

#include "brain_files.hpp"
#include "levels.hpp"
#include "save_check.hpp"

namespace wits::cli {
namespace {

bool has_key(const Value& object, std::string_view key) {
  return detail::find_authored(object, key) != nullptr;
}

Result<Value> check_scenario(const CheckedFile& file) {
  const Result<Scenario> scenario = Scenario::read(file.bytes, scenario_options(file.name));
  WITS_TRY(scenario);
  return Value::object({{"kind", "scenario"},
                        {"agents", scenario->agents().size()},
                        {"ticks", scenario->ticks()},
                        {"dt", scenario->dt()},
                        {"expectations", scenario->expectations().size()}});
}

Result<Value> check_soldiers(const CheckedFile& file) {
  const Result<soldiers::Roster> roster = soldiers::Roster::read(file.bytes, file.name);
  WITS_TRY(roster);
  return Value::object(
      {{"kind", "roster"}, {"factions", roster->factions.size()}, {"kinds", roster->kinds.size()}});
}

Result<Value> check_fsm_snapshot(const CheckedFile& file) {
  const Result<FsmSnapshot> snapshot = validate_fsm_snapshot_json(file.bytes, file.name);
  WITS_TRY(snapshot);
  return Value::object({{"kind", "fsm-snapshot"}, {"state", snapshot->state}});
}

Result<Value> check_memory_snapshot(const CheckedFile& file) {
  const Result<PerceptionMemory> memory = from_json<PerceptionMemory>(file.bytes, {.file = file.name});
  WITS_TRY(memory);
  return Value::object({{"kind", "perception-memory-snapshot"}, {"records", memory->size()}});
}

Result<Value> check_plan_snapshot(const CheckedFile& file) {
  const Result<goap::PlanSnapshot> snapshot = goap::validate_plan_snapshot_json(file.bytes, file.name);
  WITS_TRY(snapshot);
  return Value::object({{"kind", "goap-plan-snapshot"},
                        {"goal", snapshot->goal_id},
                        {"steps", snapshot->plan.size()},
                        {"step", snapshot->step},
                        {"status", to_value(snapshot->status)}});
}

Result<Value> check_plan_problem(const CheckedFile& file) {
  const Result<goap::Problem> problem = goap::read_problem(file.bytes, file.name);
  WITS_TRY(problem);
  return Value::object({{"kind", "problem"},
                        {"facts", problem->state.size()},
                        {"conditions", problem->goal.conditions().size()},
                        {"actions", problem->domain.actions().size()}});
}

Result<Value> check_routine_snapshot(const CheckedFile& file) {
  const auto snapshot = from_json<RoutineAgentSnapshot>(file.bytes, {.file = file.name});
  WITS_TRY(snapshot);
  return Value::object({{"kind", "routine-snapshot"}, {"activities", snapshot->completed_activities.size()}});
}

Result<Value> check_encounters_snapshot(const CheckedFile& file) {
  const auto snapshot = from_json<EncounterDirectorSnapshot>(file.bytes, {.file = file.name});
  WITS_TRY(snapshot);
  return Value::object({{"kind", "encounters-snapshot"}, {"history", snapshot->history.size()}});
}

template <class Validate>
Result<Value> check_strictly(const CheckedFile& file, std::string_view kind, Validate validate_tree) {
  const ParseOptions strict{.file = file.name};
  const Result<Value> tree = parse_json(file.bytes, strict);
  WITS_TRY(tree);
  WITS_TRY(validate_tree(*tree, strict));
  return Value::object({{"kind", kind}});
}

Result<Value> check_proposal(const CheckedFile& file) {
  return check_strictly(file, "proposal", validate_semantic_proposal);
}
Result<Value> check_envelope(const CheckedFile& file) {
  return check_strictly(file, "envelope", validate_dispatch_envelope);
}

Result<Value> check_species(const CheckedFile& file) {
  const Result<Value> tree = parse_json(file.bytes, {.file = file.name, .authored = true});
  WITS_TRY(tree);
  const Result<Value> found = CreatureSystem::check_species_value(*tree, file.name);
  WITS_TRY(found);
  Value summary = Value::object({{"kind", "species"}});
  for (const Value::Member& member : found->members()) summary.set(member.name, member.value);
  return summary;
}

Result<Value> check_policy(const CheckedFile& file) {
  const Result<LearnedPolicy> policy = LearnedPolicy::read(file.bytes, file.name);
  WITS_TRY(policy);
  return Value::object({{"kind", "policy"},
                        {"features", policy->features().size()},
                        {"actions", policy->actions().size()},
                        {"examples", policy->examples().size()},
                        {"accuracy", policy->is_trained() ? Value(policy->accuracy()) : Value{}}});
}

Result<Value> check_schedule(const CheckedFile& file) {
  const Result<RoutineSchedule> schedule = RoutineSchedule::read(file.bytes, file.name);
  WITS_TRY(schedule);
  return Value::object({{"kind", "schedule"}, {"entries", schedule->entries.size()}});
}

Result<Value> check_encounter_table(const CheckedFile& file) {
  const Result<EncounterTable> table = EncounterTable::read(file.bytes, file.name);
  WITS_TRY(table);
  return Value::object({{"kind", "encounter-table"}, {"entries", table->entries().size()}});
}

Result<Value> check_styles(const CheckedFile& file) {
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  const std::size_t built_in = crowd.style_names().size();
  WITS_TRY(crowd.load_styles(file.bytes, file.name));
  return Value::object({{"kind", "style-table"}, {"new_styles", crowd.style_names().size() - built_in}});
}

/// For the formats that may leave their schema out. Empty if the keys tell nothing.
std::string_view schema_by_keys(const Value& tree) {
  if (const Value* entries = detail::find_authored(tree, "entries")) {
    const auto tells_schedule = [&](const char* key) {
      return has_key(tree, key) || has_key((*entries)[0], key);
    };
    return std::ranges::any_of(std::array{"home", "slot_selection", "position", "map_id"}, tells_schedule)
               ? RoutineSchedule::schema
               : EncounterTable::schema;
  }
  if (has_key(tree, "goal")) return goap::Problem::schema;
  if (has_key(tree, "species") || has_key(tree, "id") || has_key(tree[0], "id")) return Species::schema;
  if (has_key(tree, "actions")) return goap::Problem::schema;
  const auto is_style = [](const Value::Member& member) {
    return has_key(member.value, "base") || has_key(member.value, "speed");
  };
  return std::ranges::any_of(tree.members(), is_style) ? MoveStyle::schema : std::string_view{};
}

struct Format {
  std::string_view schema;
  Result<Value> (*check)(const CheckedFile&);
};

constexpr std::array formats{
    Format{Scenario::schema, check_scenario},
    Format{World::schema, check_save},
    Format{soldiers::Roster::schema, check_soldiers},
    Format{FsmSnapshot::schema, check_fsm_snapshot},
    Format{RoutineAgentSnapshot::schema, check_routine_snapshot},
    Format{EncounterDirectorSnapshot::schema, check_encounters_snapshot},
    Format{SemanticCommandProposal::schema, check_proposal},
    Format{DispatchEnvelope::schema, check_envelope},
    Format{BehaviorTree::schema, check_brain},
    Format{StateMachine::schema, check_brain},
    Format{UtilitySelector::schema, check_brain},
    Format{goap::PlanTask::schema, check_brain},
    Format{Species::schema, check_species},
    Format{MoveStyle::schema, check_styles},
    Format{goap::Problem::schema, check_plan_problem},
    Format{RoutineSchedule::schema, check_schedule},
    Format{EncounterTable::schema, check_encounter_table},
    Format{PerceptionMemory::schema, check_memory_snapshot},
    Format{goap::PlanSnapshot::schema, check_plan_snapshot},
};

}  // namespace

Result<Value> check_json(const CheckedFile& file) {
  // Read leniently only to learn the format, whose own reader then says what it allows.
  const Result<Value> tree = parse_json(file.bytes, {.file = file.name, .authored = true});
  WITS_TRY(tree);
  if (has_key(*tree, "format") && has_key(*tree, "features")) return check_policy(file);
  const Value* given = detail::find_authored(*tree, "schema");
  const std::string_view told = schema_by_keys(*tree);
  const Value schema = given != nullptr ? *given : told.empty() ? Value{} : Value(told);
  const Value& blamed = schema.is_string() ? schema : *tree;
  const SourcePlace place{.file = std::string(file.name), .line = blamed.line(), .column = blamed.column()};
  if (!schema.is_string())
    return Error(ErrorCode::missing_key, place,
                 "it needs a \"schema\" string to say what kind of file it is, or else one of the keys "
                 "\"species\", \"goal\" and \"entries\"");
  NearestName nearest(schema.as_string());
  for (const Format& format : formats) {
    if (schema.as_string() == format.schema) return format.check(file);
    nearest.consider(format.schema);
  }
  return Error(ErrorCode::unsupported, place, nearest.unknown("schema"));
}

}  // namespace wits::cli
