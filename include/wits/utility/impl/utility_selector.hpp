#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/blackboard.hpp>
#include <wits/core/names.hpp>
#include <wits/utility/utility_selector.hpp>

namespace wits {
namespace detail {

inline auto identity(const UtilityTarget& target) { return std::tie(target.entity, target.id); }

inline bool can_be_saved(const UtilityTarget& target) {
  return math::is_finite(target.position.x) && math::is_finite(target.position.y) &&
         math::is_finite(target.position.z) && (target.entity || target.entity.index == 0);
}

/// Why an input that has no `read`, and no number on the board, never will have one. It may also just be
/// unset.
inline Result<void> check_unset_input(const Name& input, const Blackboard* board) {
  const auto refusal = [&](std::string cause) {
    return Error(ErrorCode::unknown_name, concat("inputs[", quote(input), ']'), std::move(cause));
  };
  if (board == nullptr) return refusal("has no read function, and the context has no blackboard");
  if (board->contains(input)) return refusal("its entry on the blackboard is not a number");
  for (std::size_t index = 0; index < board->size(); ++index) {
    if (is_near_miss(input, board->name_at(index)))
      return refusal(concat("is not on the blackboard; did you mean ", quote(board->name_at(index)), '?'));
  }
  return {};
}

inline double read_input(const Consideration& consideration, const TaskContext& context,
                         const UtilityTarget& target, Result<void>& mistake) {
  if (consideration.read) return consideration.read(context, target);
  const auto* board = context.find<Blackboard>();
  if (const std::optional<double> number =
          board != nullptr ? board->number(consideration.input) : std::nullopt)
    return *number;
  if (mistake) mistake = check_unset_input(consideration.input, board);
  return 0;
}

template <class Visit>
void for_each_target(const UtilityAction& action, const TaskContext& context, Visit visit) {
  if (action.when && !action.when(context)) return;
  if (!action.targets) return visit(UtilityTarget{});
  action.targets(context, [&](const UtilityTarget& target) {
    if (can_be_saved(target)) visit(target);
  });
}

}  // namespace detail

WITS_IMPL Result<UtilitySelector> UtilitySelector::create(UtilityOptions options,
                                                          Shared<const detail::BrainFile> file) {
  WITS_TRY(validate(options));
  Definition definition{.options = std::move(options), .file = std::move(file)};
  detail::DefinitionHash hash;
  hash.add(to_json(definition.options));
  for (const UtilityAction& action : definition.options.actions) {
    definition.task_size = math::larger(definition.task_size, action.task.size());
    hash.add(action.task.fingerprint());
  }
  detail::add_to_hash(definition.file, hash);
  definition.hash = hash.value();
  return UtilitySelector(share(std::move(definition)));
}

WITS_IMPL UtilitySelector::Scored UtilitySelector::score_target(std::uint32_t index,
                                                                const UtilityTarget& target,
                                                                const TaskContext& inner, Value* details) {
  const UtilityAction& action = options().actions[index];
  Scored scored{.target = target};
  double product = 1;
  double lowest = 1;
  for (const Consideration& consideration : action.considerations) {
    const double input = detail::read_input(consideration, inner, target, mistake_);
    const double factor =
        consideration.curve((input - consideration.low) / (consideration.high - consideration.low));
    product *= factor;
    if (factor < lowest) {
      lowest = factor;
      scored.weakest = &consideration;
    }
    if (details != nullptr) {
      details->push_back(
          Value::object({{"input", consideration.input}, {"value", input}, {"score", factor}}));
    } else if (product == 0) {
      return scored;
    }
  }
  const auto factors = static_cast<double>(math::larger<std::size_t>(action.considerations.size(), 1));
  double score = action.weight * (product + product * (1 - product) * (1 - 1 / factors));
  if (score <= action.min_score) return scored;
  if (options().lean) {
    const double lean = options().lean(inner, action);
    if (math::is_finite(lean)) score = math::clamp(score + lean, 0.0, 1e18);
  }
  const bool is_running = index == action_ && detail::identity(target) == detail::identity(target_);
  scored.score = is_running ? score * (1 + action.momentum) : score;
  return scored;
}

WITS_IMPL UtilitySelector::Scored UtilitySelector::score_action(std::uint32_t index,
                                                                const TaskContext& inner) {
  Scored best;
  bool is_first = true;
  if (!standings_[index].cooldown.ready(clock_)) return best;
  detail::for_each_target(options().actions[index], inner, [&](const UtilityTarget& target) {
    if (index == action_ && detail::identity(target) == detail::identity(target_))
      target_.position = target.position;
    const Scored scored = score_target(index, target, inner, nullptr);
    const bool wins_tie =
        scored.score == best.score && detail::identity(target) < detail::identity(best.target);
    if (std::exchange(is_first, false) || scored.score > best.score || wins_tie) best = scored;
  });
  return best;
}

WITS_IMPL void UtilitySelector::give_up(const TaskContext& inner) {
  slot_.stop(inner);
  note_end();
  if (inner.stage != nullptr)
    (void)inner.stage->raise(
        {.name = event_names::unknown_input, .agent = inner.self, .detail = mistake_.error().message});
}

WITS_IMPL void UtilitySelector::choose(const TaskContext& inner) {
  if (standings_.make(count())) slot_.reserve(definition_->task_size);
  choosing_ = true;
  mistake_ = {};
  rethink_ = false;
  scored_at_ = clock_;
  const Vector<UtilityAction>& actions = options().actions;
  std::uint32_t winner = detail::no_index;
  Scored best;
  for (std::uint32_t index = 0; index < count(); ++index) {
    const Scored scored = score_action(index, inner);
    standings_[index].score = scored.score;
    standings_[index].weakest = scored.weakest;
    if (scored.score <= 0) continue;
    if (winner == detail::no_index ||
        std::tie(actions[index].tier, scored.score) > std::tie(actions[winner].tier, best.score)) {
      winner = index;
      best = scored;
    }
  }
  choosing_ = false;
  if (!mistake_) return give_up(inner);

  if (action_ != detail::no_index) {
    const bool is_outranked = winner != detail::no_index && actions[winner].tier > actions[action_].tier;
    if (!actions[action_].interruptible && actions[action_].task && !is_outranked) return;
    if (winner == action_ && detail::identity(best.target) == detail::identity(target_)) return;
    slot_.stop(inner);
    // Turning to another target restarts the task, but the action has not ended.
    if (winner != action_) note_end();
  }
  if (winner == detail::no_index) return;
  action_ = winner;
  target_ = best.target;
  slot_.prepare(actions[winner].task);
}

WITS_IMPL std::optional<double> UtilitySelector::score(std::string_view action) const {
  const std::uint32_t index = detail::index_by_name(options().actions, action);
  return index != detail::no_index ? std::optional(standing(index).score) : std::nullopt;
}

WITS_IMPL std::optional<double> UtilitySelector::cooldown_left(std::string_view action) const {
  const std::uint32_t index = detail::index_by_name(options().actions, action);
  return index != detail::no_index ? std::optional(standing(index).cooldown.remaining(clock_)) : std::nullopt;
}

WITS_IMPL void UtilitySelector::fields(Archive& archive) {
  WITS_ASSERT(!choosing_ && !slot_.is_busy(), "a selector cannot be saved or loaded from inside itself");
  const bool patched = archive.definition("definition", definition_->hash) && archive.is_validating();
  dropped_.fields(archive);
  if (archive.is_loading()) {
    mistake_ = {};
    failure_ = {};
  }
  archive.field("clock", clock_, limits::duration);
  archive.field("scored_at", scored_at_, Limits::between(0, clock_));
  archive.field("rethink", rethink_);
  const Name gone = detail::list_by_name(archive, "action", action_, options().actions, "action", patched);
  archive.field("target", target_);
  if (archive.is_loading()) {
    standings_.make(count());
    for (std::size_t index = 0; index < count(); ++index) standings_[index] = {};
  }
  Standing unscored;
  detail::list_rows(archive, "actions", options().actions, "action", patched, [&](std::size_t index) {
    Standing& row = index < standings_.size() ? standings_[index] : unscored;
    archive.field("score", row.score, Limits::at_least(0));
    archive.field("cooldown", row.cooldown);
    const double longest = options().actions[index].cooldown;
    if (patched && row.cooldown.remaining(clock_) > longest) row.cooldown.start(clock_, longest);
    Name weakest = !archive.is_loading() && row.weakest != nullptr ? row.weakest->input : Name{};
    archive.field("weakest", weakest);
    if (!archive.is_loading()) return;
    const auto& considerations = options().actions[index].considerations;
    const auto found = std::ranges::find(considerations, weakest, &Consideration::input);
    row.weakest = !weakest.empty() && found != considerations.end() ? &*found : nullptr;
  });
  const TaskRef none(nullptr, nullptr);
  if (gone.empty()) {
    dropped_.list_slot(archive, "task", slot_,
                       action_ != detail::no_index ? TaskRef(options().actions[action_].task) : none,
                       action(), patched);
  } else {
    dropped_.drop(archive, "task", gone);
    slot_ = TaskSlot{};
    // Its stop may yet ask for its target.
    if (dropped_.empty()) target_ = {};
  }
  archive.require(slot_.is_empty() == (action_ == detail::no_index), "task",
                  "must be given exactly when an action is");
}

WITS_IMPL void UtilitySelector::for_each_task(detail::TaskVisitor visit) const {
  for (const UtilityAction& action : options().actions) visit(action.name, action.task);
  detail::visit_library(definition_->file, visit);
}

WITS_IMPL Value UtilitySelector::explain() const {
  Value actions = Value::object();
  for (std::size_t index = 0; index < count(); ++index) {
    const Standing row = standing(index);
    Value entry = Value::object({{"score", row.score}, {"tier", options().actions[index].tier}});
    if (!row.cooldown.ready(clock_)) entry.append("cooldown_left", row.cooldown.remaining(clock_));
    if (row.weakest != nullptr && !row.weakest->input.empty()) entry.append("weakest", row.weakest->input);
    actions.append(options().actions[index].name, std::move(entry));
  }
  Value why = Value::object(
      {{"action", action_ != detail::no_index ? Value(action()) : Value{}}, {"actions", actions}});
  if (action_ != detail::no_index && options().actions[action_].targets)
    why.append("target", to_value(target_));
  failure_.explain(why);
  if (!mistake_) why.append("error", mistake_.error().message);
  if (Value task = slot_.explain(); !task.is_null()) why.append("task", std::move(task));
  return why;
}

WITS_IMPL Value UtilitySelector::breakdown(const TaskContext& context) {
  const Result<void> mistake = mistake_;
  const TaskContext inner = context.with(*this);
  Value actions = Value::object();
  for (std::uint32_t index = 0; index < count(); ++index) {
    const UtilityAction& action = options().actions[index];
    Value targets = Value::array();
    detail::for_each_target(action, inner, [&](const UtilityTarget& target) {
      Value details = Value::array();
      const double score = score_target(index, target, inner, &details).score;
      targets.push_back(Value::object({{"target", action.targets ? to_value(target) : Value{}},
                                       {"score", score},
                                       {"considerations", details}}));
    });
    actions.append(action.name, std::move(targets));
  }
  mistake_ = mistake;
  return actions;
}

}  // namespace wits
