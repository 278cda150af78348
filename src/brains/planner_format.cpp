#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {

/// Where one fact of a planner comes from.
struct FactSource {
  Name name{};
  Operand operand{};
  TreeCondition holds{};  ///< if it is a condition

  /// A vector or an entity is sensed as whether there is one.
  [[nodiscard]] EntryType type() const {
    const EntryType held = holds ? EntryType::boolean : operand.type.value_or(EntryType::boolean);
    return held == EntryType::vector || held == EntryType::entity ? EntryType::boolean : held;
  }
  [[nodiscard]] bool is_writable() const {
    return operand.from == Operand::From::key && operand.type == type();
  }

  /// What is unset is false, 0 or empty.
  [[nodiscard]] goap::Fact sense(const TaskContext& context) const {
    if (holds) return holds(context);
    const BoardEntry entry = operand.get(context).value_or(BoardEntry{});
    if (type() == EntryType::boolean) return entry.is_true();
    if (type() == EntryType::text) return entry.text;
    if (type() == EntryType::integer && entry.type == EntryType::integer) return entry.read<std::int64_t>();
    const double number = math::clamp(entry.number().value_or(0), -9e15, 9e15);
    return type() == EntryType::integer ? goap::Fact(static_cast<std::int64_t>(number)) : goap::Fact(number);
  }

  [[nodiscard]] bool takes(const goap::Fact& value) const {
    if (type() == EntryType::integer) return value.as<std::int64_t>().has_value();
    if (type() == EntryType::number) return value.is_number();
    return value.type() == (type() == EntryType::text ? goap::FactType::string : goap::FactType::boolean);
  }

  bool apply(const goap::Effect& effect, const TaskContext& context) const {
    const goap::Fact before = sense(context);
    const goap::Fact after = effect.applied_to(&before);
    BoardEntry entry = BoardEntry::of(after.text());
    if (type() == EntryType::boolean) entry = BoardEntry::of(after.code() != 0);
    if (type() == EntryType::integer) entry = BoardEntry::of(after.as<std::int64_t>().value_or(0));
    if (type() == EntryType::number) entry = BoardEntry::of(after.as<double>().value_or(0));
    auto* const board = context.find<Blackboard>();
    return board != nullptr && write_entry(*board, operand.name, entry);
  }
};

namespace {

bool names_only(const Value& fact, std::string_view key) {
  return find_authored(fact, key) != nullptr && find_authored(fact, "op") == nullptr &&
         find_authored(fact, "value") == nullptr && find_authored(fact, "type") == nullptr;
}

}  // namespace

struct BrainReader::PlannerDraft {
  Vector<FactSource> facts{};
  Vector<goap::GoalRule> goals{};
  Vector<goap::RunnableAction> actions{};
  NameSet goal_ids{};
  NameSet action_ids{};

  /// Refuses a fact under `field` that is not bound, or that cannot have this value. Null if it does.
  const FactSource* check(Archive& archive, std::string_view field, const Name& name,
                          const goap::Fact& value) const {
    const std::uint32_t index = index_by_name(facts, name);
    if (index != no_index && facts[index].takes(value)) return &facts[index];
    archive.member(field, limits::any, [&] {
      if (index == no_index)
        return archive.refuse(ErrorCode::unknown_name, name, unknown_among(facts, name, "fact"));
      archive.refuse(ErrorCode::wrong_type, name,
                     concat("the fact has the type ", type_name(facts[index].type()), ", so it cannot be ",
                            value.to_value().to_json()));
    });
    return nullptr;
  }
  void check(Archive& archive, std::string_view field,
             std::span<const Named<goap::Condition>> conditions) const {
    for (const auto& [name, condition] : conditions) {
      check(archive, field, name, condition.value());
      if (condition.comparison() == goap::Comparison::between) check(archive, field, name, condition.upper());
    }
  }
};

Task BrainReader::read_planner_file(Archive& archive) {
  read_header(archive, goap::PlanTask::schema);
  PlannerDraft draft;
  each_entry(archive, "facts", limits::any.required().at_most_count(256).about("What it knows, by name."),
             [&](const Name& name) { read_fact(archive, name, draft); });
  each_element(archive, "goals", limits::any.required().at_most_count(256).about("What it may want."),
               [&] { read_goal(archive, draft); });
  each_element(archive, "actions", limits::any.required().at_most_count(4096).about("What it can do."),
               [&] { read_planner_action(archive, draft); });
  goap::PlanTaskOptions options{.replan_interval = 0.5};
  archive.member("fallback", limits::any.about("What it does while it has no plan."),
                 [&] { options.fallback = read_task(archive); });
  const bool has_fallback = archive.source("fallback") != nullptr;
  options.keep_running = has_fallback || draft.goals.size() > 1;
  options.fields(archive);
  archive.require(!draft.goals.empty(), "goals", "needs at least one goal");
  archive.require(options.keep_running || !has_fallback, "fallback", "runs only with keep_running");
  if (!can_build(archive)) return {};

  note_counts(Value::object(
      {{"facts", draft.facts.size()}, {"goals", draft.goals.size()}, {"actions", draft.actions.size()}}));
  options.actions = make_shared_object<goap::ActionRegistry>();
  if (const auto added = options.actions->contribute("base", draft.actions); !added)
    archive.refuse(added.error().code, "actions", added.error().message);
  options.goals = std::move(draft.goals);
  // A goal that is met must not keep those below it waiting.
  for (goap::GoalRule& rule : options.goals) {
    if (!options.keep_running) break;
    rule.when = [goal = rule.goal, wanted = rule.when](const TaskContext& context, const goap::State& state) {
      return !goal.is_met(state) && (!wanted || wanted(context, state));
    };
  }
  options.sense = [facts = std::move(draft.facts)](const TaskContext& context, goap::State& state) {
    for (const FactSource& fact : facts) state.set(fact.name, fact.sense(context));
  };
  const Result<goap::PlanTask> planner =
      goap::PlanTask::create(std::move(options), file_notes(archive.source()));
  if (planner) return *planner;
  archive.refuse(planner.error().code, {}, planner.error().message);
  return {};
}

void BrainReader::read_fact(Archive& archive, const Name& name, PlannerDraft& draft) {
  if (describes(archive, "condition")) return;
  FactSource fact{name};
  if (names_only(*archive.source(), "key") || names_only(*archive.source(), "input")) {
    fact.operand = read_reference(archive, std::nullopt, "");
  } else {
    fact.holds = read_condition(archive);
  }
  draft.facts.push_back(std::move(fact));
}

void BrainReader::read_goal(Archive& archive, PlannerDraft& draft) {
  if (describes(archive, "goal")) return;
  const Level level(*this, archive);
  goap::GoalRule rule;
  archive.as_object([&] {
    archive.member("id", limits::any.required(), [] {});
    rule.goal.fields(archive);
    archive.member("when", limits::any.about("It is wanted only while this holds."), [&] {
      rule.when = [holds = read_condition(archive)](const TaskContext& context, const goap::State&) {
        return holds(context);
      };
    });
    if (!can_build(archive)) return;
    archive.require(!rule.goal.id().empty(), "id", "must not be empty");
    if (!draft.goal_ids.insert(rule.goal.id()).second)
      archive.refuse(ErrorCode::duplicate, "id", quote(rule.goal.id()) + " is given twice");
    draft.check(archive, "conditions", rule.goal.conditions());
  });
  draft.goals.push_back(std::move(rule));
}

void BrainReader::read_planner_action(Archive& archive, PlannerDraft& draft) {
  if (describes(archive, "planner_action")) return;
  const Level level(*this, archive);
  goap::RunnableAction runnable;
  archive.as_object([&] {
    const goap::Action& action = runnable.action;
    runnable.action.fields(archive);
    archive.member("when", limits::any.about("It is left out of plans unless this holds."),
                   [&] { runnable.available = read_condition(archive); });

    const Value* given = archive.source("task");
    const bool is_idle = given != nullptr && given->is_null();
    archive.member(
        "task",
        limits::any.about("What it does, or null for nothing. The default is the task of its own id."), [&] {
          if (!is_idle) runnable.task = read_task(archive);
        });
    if (given == nullptr) runnable.task = find_task(archive, "id", action.id());
    bool applies = is_idle;
    archive.field("apply_effects", applies,
                  limits::any.about("Whether its effects are written to their keys when its task succeeds. "
                                    "With no task, the default is true."));
    if (!can_build(archive)) return;

    if (!draft.action_ids.insert(action.id()).second)
      archive.refuse(ErrorCode::duplicate, "id", quote(action.id()) + " is given twice");
    draft.check(archive, "preconditions", action.preconditions());
    TreeNode::Children steps;
    if (runnable.task) steps.push_back(TreeNode::task(action.id(), runnable.task));
    for (const auto& [name, effect] : action.effects()) {
      const FactSource* fact = draft.check(archive, "effects", name, effect.value);
      if (fact == nullptr || !applies || !fact->is_writable()) continue;
      const auto write = [source = *fact, change = effect](const TaskContext& context) {
        return source.apply(change, context);
      };
      steps.push_back(NodeAccess::make(
          {.type = NodeType::set, .name = fact->operand.name, .holds = write, .operands = to_json(effect)}));
    }
    if (applies && !steps.empty()) runnable.task = tree_of(archive, TreeNode::sequence(std::move(steps)), {});
  });
  draft.actions.push_back(std::move(runnable));
}

std::array<BrainReader::Part, 2> BrainReader::planner_parts() {
  return {
      Part{"goal", "What a planner may want.",
           [](BrainReader& reader, Archive& archive) {
             PlannerDraft draft;
             reader.read_goal(archive, draft);
           }},
      Part{"planner_action", "A step that a planner can take.", [](BrainReader& reader, Archive& archive) {
             PlannerDraft draft;
             reader.read_planner_action(archive, draft);
           }}};
}

}  // namespace wits::detail
