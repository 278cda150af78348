#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/goap/explanation.hpp>

#include "compiled_actions.hpp"

namespace wits::goap {
namespace {

using detail::concat;
using Conditions = std::span<const Named<Condition>>;

constexpr std::uint32_t max_questions = 1024;
constexpr std::uint32_t max_depth = 64;
constexpr std::size_t max_listed = 6;

/// Blames conditions by planning for parts of them. Only a proof blames; a search that meets a limit does
/// not.
class Explainer {
 public:
  Explainer(const Domain& domain, const State& start, const SearchOptions& options)
      : domain_(domain),
        start_(start),
        options_(options),
        expansions_left_(std::uint64_t{4} * options.max_expansions),
        most_expansions_(options.max_expansions) {
    options_.max_depth = unlimited;
  }

  /// `conditions` are known to be unreachable together.
  void blame(Conditions conditions, const Name& needed_by, std::uint32_t depth) {
    const std::size_t before = blockers.size();
    for (const Named<Condition>& condition : conditions) {
      if (condition.value.holds(start_.find(condition.name))) continue;
      const Vector<Name> helpers = helpers_of(condition);
      if (conditions.size() == 1 || helpers.empty() || is_unreachable({&condition, 1}))
        blame_one(condition, helpers, needed_by, depth);
    }
    if (blockers.size() == before) add(smallest_conflict(conditions), Cause::conflict, needed_by, depth);
  }

  Vector<Blocker> blockers;

 private:
  bool is_unreachable(Conditions conditions) {
    if (questions_ == max_questions) return false;
    ++questions_;
    Goal goal;
    for (const auto& [key, condition] : conditions) goal.needs(key, condition);
    options_.max_expansions =
        static_cast<std::uint32_t>(math::smaller(expansions_left_ / 2, most_expansions_));
    const Result<Plan> plan = planner_.plan(domain_, start_, goal, options_);
    if (plan) expansions_left_ -= plan->expanded;
    return plan && plan->outcome == Outcome::unreachable;
  }

  [[nodiscard]] Vector<Name> helpers_of(const Named<Condition>& condition) const {
    const auto& compiled = detail::CompiledActions::of(domain_);
    Vector<Name> ids;
    for (const detail::Index action :
         compiled.achievers_of(compiled.key_named(condition.name), condition.value))
      ids.push_back(compiled.actions[action].id());
    return ids;
  }

  Vector<Named<Condition>> smallest_conflict(Conditions conditions) {
    Vector<Named<Condition>> kept(conditions.begin(), conditions.end());
    for (std::size_t index = kept.size(); index-- > 0 && kept.size() > 2;) {
      Vector<Named<Condition>> fewer = kept;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (is_unreachable(fewer)) kept = std::move(fewer);
    }
    return kept;
  }

  Blocker& add(Conditions conditions, Cause cause, const Name& needed_by, std::uint32_t depth) {
    Blocker blocker{depth, needed_by, cause, {conditions.begin(), conditions.end()}};
    for (const Named<Condition>& condition : conditions) {
      if (const Fact* fact = start_.find(condition.name)) blocker.start.set(condition.name, *fact);
    }
    return blockers.emplace_back(std::move(blocker));
  }

  void blame_one(const Named<Condition>& condition, const Vector<Name>& helpers, const Name& needed_by,
                 std::uint32_t depth) {
    Vector<const Action*> stuck;
    Cause cause = helpers.empty() ? Cause::no_action : Cause::unavailable;
    for (const Name& id : helpers) {
      if (std::find(options_.without.begin(), options_.without.end(), id) != options_.without.end()) continue;
      const Action& action = *domain_.find(id);
      // An action that sets the wanted value cannot run, or the condition would be reachable.
      if (sets(action, condition.name) || is_unreachable(action.preconditions())) {
        stuck.push_back(&action);
        if (cause != Cause::falls_short) cause = Cause::blocked;
      } else {
        cause = Cause::falls_short;
      }
    }
    add({&condition, 1}, cause, needed_by, depth).actions = helpers;
    for (const Action* action : stuck) {
      if (depth == max_depth || std::find(explained_.begin(), explained_.end(), action) != explained_.end())
        continue;
      explained_.push_back(action);
      blame(action->preconditions(), action->id(), depth + 1);
    }
  }

  static bool sets(const Action& action, const Name& key) {
    return std::any_of(action.effects().begin(), action.effects().end(), [&](const Named<Effect>& effect) {
      return effect.name == key && effect.value.operation == Operation::set;
    });
  }

  const Domain& domain_;
  const State& start_;
  SearchOptions options_;
  Planner planner_{2};
  std::uint64_t expansions_left_;
  std::uint64_t most_expansions_;
  std::uint32_t questions_ = 0;
  Vector<const Action*> explained_;
};

template <class Items, class Show>
std::string listed(const Items& items, Show show) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index == max_listed) return concat(text, " and ", items.size() - index, " more");
    if (index > 0) text += index + 1 == items.size() ? " and " : ", ";
    text += show(items[index]);
  }
  return text;
}

template <class Enum>
std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

}  // namespace

std::string Blocker::describe() const {
  const std::string need =
      concat(needed_by.empty() ? "the goal" : detail::shown(needed_by), " needs ",
             listed(conditions, [](const Named<Condition>& each) { return each.value.describe(each.name); }));
  if (cause == Cause::conflict) return need + ", which can never hold at the same time";
  const std::string ids = listed(actions, [](const Name& id) { return detail::shown(id); });
  const std::string opening =
      concat(need, ", but it ",
             start.empty() ? "is missing" : "is " + detail::fact_text(start.begin()->value), " and ");
  if (cause == Cause::no_action) return opening + "no action can make that true";
  if (cause == Cause::falls_short) return concat(opening, ids, " can never bring it there");
  const char* const verdict = cause == Cause::blocked ? "can never run"
                              : actions.size() == 1   ? "is not available"
                                                      : "are not available";
  return concat(opening, ids, ", which could make that true, ", verdict);
}

std::string Explanation::describe() const {
  if (outcome == Outcome::found) return "there is a plan\n";
  if (outcome == Outcome::depth_limit) return "no plan is short enough for the depth limit\n";
  if (outcome != Outcome::unreachable) {
    return concat("the search met its ",
                  outcome == Outcome::memory_limit ? "memory limit after " : "limit of ", expanded,
                  " expansions; there may still be a plan\n");
  }
  std::string text;
  for (const Blocker& blocker : blockers)
    text += std::string(std::size_t{2} * blocker.depth, ' ') + blocker.describe() + '\n';
  return text;
}

Value Explanation::to_value() const {
  Value list = Value::array();
  for (const Blocker& blocker : blockers) {
    Value conditions = Value::array();
    for (const auto& [key, condition] : blocker.conditions) {
      Value entry = Value::object({{"key", key}, {"op", name_of(condition.comparison())}});
      if (condition.comparison() == Comparison::between) {
        entry.set("min", condition.value().to_value()).set("max", condition.upper().to_value());
      } else {
        entry.set("value", condition.value().to_value());
      }
      conditions.push_back(std::move(entry));
    }
    Value actions = Value::array();
    for (const Name& id : blocker.actions) actions.push_back(id);
    list.push_back(
        Value::object({{"depth", blocker.depth},
                       {"needed_by", blocker.needed_by.empty() ? Value() : Value(blocker.needed_by)},
                       {"cause", name_of(blocker.cause)},
                       {"conditions", conditions},
                       {"start", blocker.start.to_value()},
                       {"actions", actions},
                       {"text", blocker.describe()}}));
  }
  return Value::object({{"outcome", name_of(outcome)}, {"expanded", expanded}, {"blockers", list}});
}

Result<Explanation> explain(const Domain& domain, const State& start, const Goal& goal,
                            const SearchOptions& options) {
  const Result<Plan> plan = Planner().plan(domain, start, goal, options);
  if (!plan) return plan.error();
  Explanation explanation{plan->outcome, plan->expanded};
  if (plan->outcome == Outcome::unreachable) {
    Explainer explainer(domain, start, options);
    explainer.blame(goal.conditions(), {}, 0);
    explanation.blockers = std::move(explainer.blockers);
  }
  return explanation;
}

}  // namespace wits::goap
