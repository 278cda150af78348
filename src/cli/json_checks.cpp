#include "json_checks.hpp"

#include <algorithm>
#include <array>
#include <wits/fsm.hpp>
#include <wits/goap.hpp>
#include <wits/perception.hpp>

#include "levels.hpp"
#include "save_check.hpp"

namespace wits::cli {
namespace {

Result<Value> check_scenario(const CheckedFile& file) {
  const Result<Scenario> scenario = Scenario::load(file.bytes, scenario_options(file.name));
  WITS_TRY(scenario);
  return Value::object({{"kind", "scenario"},
                        {"agents", scenario->agents().size()},
                        {"ticks", scenario->ticks()},
                        {"dt", scenario->dt()},
                        {"expectations", scenario->expectations().size()}});
}

Result<Value> check_fsm_snapshot(const CheckedFile& file) {
  const Result<FsmSnapshot> snapshot = from_json<FsmSnapshot>(file.bytes, {.file = file.name});
  WITS_TRY(snapshot);
  return Value::object({{"kind", "fsm-snapshot"}, {"state", snapshot->state}});
}

Result<Value> check_memory_snapshot(const CheckedFile& file) {
  const Result<PerceptionMemory> memory = from_json<PerceptionMemory>(file.bytes, {.file = file.name});
  WITS_TRY(memory);
  return Value::object({{"kind", "perception-memory-snapshot"}, {"records", memory->size()}});
}

Result<Value> check_plan_snapshot(const CheckedFile& file) {
  const Result<goap::PlanSnapshot> snapshot = goap::validate_plan_snapshot(file.bytes, file.name);
  WITS_TRY(snapshot);
  return Value::object({{"kind", "goap-plan-snapshot"},
                        {"goal", snapshot->goal_id},
                        {"steps", snapshot->plan.size()},
                        {"step", snapshot->step},
                        {"status", to_value(snapshot->status)}});
}

/// A planning problem has no schema, and is told by its keys.
bool looks_like_plan_problem(const Value& tree) {
  const auto is_telling = [](const Value::Member& member) {
    return detail::same_key(member.name, "goal") || detail::same_key(member.name, "actions");
  };
  return tree.find("schema") == nullptr &&
         std::any_of(tree.members().begin(), tree.members().end(), is_telling);
}

Result<Value> check_plan_problem(const Value& tree, std::string_view file) {
  const Result<goap::Problem> problem = goap::problem_from_value(tree, file);
  WITS_TRY(problem);
  return Value::object({{"kind", "problem"},
                        {"facts", problem->state.size()},
                        {"conditions", problem->goal.conditions().size()},
                        {"actions", problem->domain.actions().size()}});
}

struct Format {
  std::string_view schema;
  Result<Value> (*check)(const CheckedFile&);
};

constexpr std::array formats{
    Format{Scenario::schema, check_scenario},
    Format{World::save_schema, check_save},
    Format{FsmSnapshot::schema, check_fsm_snapshot},
    Format{perception_memory_snapshot_schema, check_memory_snapshot},
    Format{goap::PlanSnapshot::schema, check_plan_snapshot},
};

}  // namespace

Result<Value> check_json(const CheckedFile& file) {
  // Read leniently only to learn the format, whose own reader then says what it allows.
  const Result<Value> tree = parse_json(file.bytes, {.file = file.name, .authored = true});
  WITS_TRY(tree);
  if (looks_like_plan_problem(*tree)) return check_plan_problem(*tree, file.name);
  const Value& schema = (*tree)["schema"];
  const Value& blamed = schema.is_string() ? schema : *tree;
  const Place place{.file = std::string(file.name), .line = blamed.line(), .column = blamed.column()};
  if (!schema.is_string())
    return Error(ErrorCode::missing_key, place,
                 "it needs a \"schema\" string to say what kind of file it is");
  NearestName nearest(schema.as_string());
  for (const Format& format : formats) {
    if (schema.as_string() == format.schema) return format.check(file);
    nearest.consider(format.schema);
  }
  return Error(ErrorCode::unsupported, place, nearest.unknown("schema"));
}

}  // namespace wits::cli
