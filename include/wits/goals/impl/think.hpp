#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/goals/think.hpp>

namespace wits {

WITS_IMPL Result<Think> Think::create(ThinkOptions options) {
  WITS_TRY(validate(options));
  Definition definition{std::move(options)};
  detail::DefinitionHash hash;
  hash.add(definition.options.interval, definition.options.once);
  const Vector<GoalEvaluator>& evaluators = definition.options.evaluators;
  for (std::size_t index = 0; index < evaluators.size(); ++index) {
    const GoalEvaluator& evaluator = evaluators[index];
    if (detail::index_by_name(evaluators, evaluator.name) != index) {
      return Error(ErrorCode::duplicate, detail::concat("evaluators[", index, "].name"),
                   detail::quote(evaluator.name) + " is given twice");
    }
    if (evaluator.appraise && definition.slot_count < 3) ++definition.slot_count;
    definition.goal_size = math::larger(definition.goal_size, evaluator.goal.size());
    hash.add(evaluator.name, evaluator.bias, evaluator.restart, evaluator.goal.fingerprint());
  }
  definition.hash = hash.value();
  return Think(share(std::move(definition)));
}

WITS_IMPL void Think::arbitrate(const TaskContext& context) {
  rethink_ = is_busy();
  if (rethink_) return;
  stop_dropped(context);
  choosing_ = true;
  since_choice_ = 0;
  standings_.make(count());
  const TaskContext inner = context.with(*this);
  std::uint32_t winner = detail::no_index;
  double best = -1;
  TaskSlot* best_copy = nullptr;
  for (std::uint32_t index = 0; index < count(); ++index) {
    const GoalEvaluator& evaluator = options().evaluators[index];
    TaskSlot* copy = nullptr;
    if (evaluator.appraise) {
      copy = slots_.data();
      while (copy == &goal() || copy == best_copy) ++copy;
      copy->prepare(evaluator.goal);
    }
    const double desirability =
        copy != nullptr ? evaluator.appraise(inner, *copy) : evaluator.desirability(inner);
    const double score = desirability * standings_[index].bias.value_or(evaluator.bias);
    standings_[index].score = math::is_nan(score) ? std::nullopt : std::optional(score);
    if (!math::is_nan(score) && score >= best) {
      best = score;
      winner = index;
      std::swap(copy, best_copy);
    }
    if (copy != nullptr) copy->stop(inner);
  }
  adopt(winner, best_copy, inner);
  choosing_ = false;
}

WITS_IMPL void Think::adopt(std::uint32_t winner, TaskSlot* appraised, const TaskContext& inner) {
  const bool keeps = has_goal() && (winner == detail::no_index ||
                                    (winner == choice_ && !options().evaluators[winner].restart));
  if (!keeps) {
    goal().stop(inner);
    choice_ = winner;
  }
  if (keeps || winner == detail::no_index || !options().evaluators[winner].goal) {
    if (appraised != nullptr) appraised->stop(inner);
  } else if (appraised != nullptr) {
    goal_slot_ = static_cast<std::uint8_t>(appraised - slots_.data());
  } else {
    goal().prepare(options().evaluators[winner].goal);
  }
}

WITS_IMPL Result<void> Think::set_bias(std::string_view evaluator, double bias) {
  const std::uint32_t index = detail::index_by_name(options().evaluators, evaluator);
  if (index == detail::no_index) {
    return Error(ErrorCode::unknown_name, "evaluator",
                 detail::unknown_among(options().evaluators, evaluator, "evaluator"));
  }
  if (!math::is_finite(bias)) return validate("bias", bias);
  standings_.make(count());
  standings_[index].bias = bias;
  return {};
}

WITS_IMPL std::optional<double> Think::bias(std::string_view evaluator) const {
  const std::uint32_t index = detail::index_by_name(options().evaluators, evaluator);
  if (index == detail::no_index) return std::nullopt;
  return standing(index).bias.value_or(options().evaluators[index].bias);
}

WITS_IMPL std::optional<double> Think::score(std::string_view evaluator) const {
  return standing(detail::index_by_name(options().evaluators, evaluator)).score;
}

WITS_IMPL void Think::fields(Archive& archive) {
  WITS_ASSERT(!is_busy(), "a Think cannot be saved or loaded from inside itself");
  const bool patched = archive.definition("definition", definition_->hash) && archive.is_validating();
  dropped_.fields(archive);
  const Name gone =
      detail::list_by_name(archive, "choice", choice_, options().evaluators, "evaluator", patched);
  archive.field("since_choice", since_choice_, limits::duration);
  archive.field("rethink", rethink_);
  archive.field("last_outcome", last_outcome_);
  if (archive.is_loading()) {
    standings_.make(count());
    for (std::size_t index = 0; index < count(); ++index) standings_[index] = {};
  }
  detail::list_rows(archive, "evaluators", options().evaluators, "evaluator", patched,
                    [&](std::size_t index) {
                      Standing row = standing(index);
                      archive.field("bias", row.bias);
                      archive.field("score", row.score, limits::any.or_infinite());
                      if (archive.is_loading()) standings_[index] = row;
                    });
  const TaskRef none(nullptr, nullptr);
  const bool has_task = choice_ != detail::no_index && options().evaluators[choice_].goal;
  if (patched && !has_task) {
    dropped_.drop(archive, "goal", gone.empty() ? choice() : gone);
    goal() = TaskSlot{};
  } else {
    dropped_.list_slot(archive, "goal", goal(), has_task ? TaskRef(options().evaluators[choice_].goal) : none,
                       choice(), patched);
  }
  archive.require(has_task || !has_goal(), "goal", "the choice has no goal");
}

WITS_IMPL Value Think::explain() const {
  Value scores = Value::object();
  for (const GoalEvaluator& evaluator : options().evaluators) {
    scores.append(evaluator.name, Value::object({{"score", to_value(score(evaluator.name))},
                                                 {"bias", to_value(bias(evaluator.name))}}));
  }
  Value why = Value::object({{"choice", choice_ != detail::no_index ? Value(choice()) : Value{}},
                             {"since_choice", since_choice_},
                             {"evaluators", scores}});
  if (last_outcome_ != Status::running) why.append("last_outcome", to_value(last_outcome_));
  if (Value task = slots_[goal_slot_].explain(); !task.is_null()) why.append("task", std::move(task));
  return why;
}

}  // namespace wits
