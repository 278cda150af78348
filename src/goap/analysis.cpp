#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/serialize.hpp>

#include "a_star.hpp"

// What happens before a search's first expansion.
namespace wits::goap::detail {
namespace {

/// A node's share of the node list, queue and slots, the same on every platform.
constexpr std::uint64_t node_bytes = 64;

bool same_conditions(const Goal& a, const Goal& b) {
  return std::equal(
      a.conditions().begin(), a.conditions().end(), b.conditions().begin(), b.conditions().end(),
      [](const auto& x, const auto& y) { return x.name == y.name && x.value.is_identical(y.value); });
}

bool same_keys(const State& a, const State& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const auto& x, const auto& y) { return x.name == y.name; });
}

/// Only numbers need a look, and `validate` would cost as much as a short search.
Result<void> check(const SearchOptions& options) {
  const bool in_range = options.max_megabytes - 1 < SearchOptions::megabyte_limit &&
                        options.table_size <= SearchOptions::table_size_limit;
  return in_range ? Result<void>() : validate("options", options);
}

}  // namespace

Result<const Shared<PreparedGoal>*> PlannerMemory::prepare(const Domain& domain, const Goal& goal,
                                                           Index table_size, const State& decimals) {
  const CompiledActions& actions = CompiledActions::of(domain);
  auto found = std::find_if(goals_.begin(), goals_.end(), [&](const Shared<PreparedGoal>& each) {
    return &CompiledActions::of(each->domain) == &actions && each->table_size == table_size &&
           same_keys(each->decimals, decimals) && same_conditions(each->goal, goal);
  });
  if (found == goals_.end()) {
    Result<Model> model = Model::build(actions, goal, decimals);
    if (!model) return model.error();
    if (goals_.size() == kept_goals_) goals_.pop_back();
    goals_.push_back(make_shared_object<PreparedGoal>(
        PreparedGoal{domain, goal, table_size, decimals, std::move(*model)}));
    found = goals_.end() - 1;
  }
  std::rotate(goals_.begin(), found, found + 1);
  return goals_.data();
}

Result<void> AStar::begin(PlannerMemory& memory, const Domain& domain, const State& start, const Goal& goal,
                          const SearchOptions& options) {
  WITS_TRY(check(options));
  decimals_.clear();
  // A second round is needed only when the start has fractions for keys that had whole numbers until now.
  do {
    const auto prepared = memory.prepare(domain, goal, options.table_size, decimals_);
    if (!prepared) return prepared.error();
    if (prepared_ != **prepared) prepared_ = **prepared;
    model_ = &prepared_->model;
    WITS_TRY(pack(start));
  } while (!decimals_.empty());
  WITS_TRY(list_allowed(domain, options.without));

  max_expansions_ = options.max_expansions;
  max_depth_ = options.max_depth;
  max_nodes_ = static_cast<Index>((std::uint64_t{options.max_megabytes} << 20U) /
                                  (node_bytes + sizeof(Word) * words_));
  expanded_ = 0;
  met_depth_limit_ = met_cost_limit_ = false;
  node_count_ = 0;
  queue_.clear();
  if (model_->is_goal(state_of(0))) {
    outcome_ = Outcome::found;
    return {};
  }
  outcome_ = may_reach_goal() ? Outcome::searching : Outcome::unreachable;
  if (outcome_ != Outcome::searching) return {};

  if (!prepared_->estimator) prepared_->estimator.emplace(*model_, options.table_size);
  if (model_->has_cost_function) start_ = start;
  priced_node_ = none;
  estimator_ = &*prepared_->estimator;
  add_start();
  return {};
}

Result<void> AStar::pack(const State& start) {
  words_ = count_of(model_->blank);
  if (states_.size() < words_) states_.resize(words_);
  Word* const state = state_of(0);
  std::copy(model_->blank.begin(), model_->blank.end(), state);
  decimals_.clear();

  auto key = model_->keys.begin();
  for (const Named<Fact>* entry = start.begin(); entry != start.end() && key != model_->keys.end();) {
    if (entry->name != key->name) {
      if (entry->name < key->name) {
        ++entry;
      } else {
        ++key;
      }
      continue;
    }
    if (!key->type.admits(entry->value)) {
      WITS_TRY(KeyType(key->type).add(key->name, {.part = "state", .fact = entry->value}));
      if (key->variable != none) decimals_.set(key->name, entry->value);
    } else if (key->variable != none) {
      const Variable& variable = model_->variables[key->variable];
      variable.pack(entry->value, state);
    }
    ++entry;
    ++key;
  }
  return {};
}

Result<void> AStar::list_allowed(const Domain& domain, std::span<const Name> without) {
  const std::size_t steps = model_->steps.size();
  allowed_.resize(steps / 64 + 1);
  std::fill(allowed_.begin(), allowed_.end() - 1, ~Word{0});
  allowed_.back() = (Word{1} << (steps % 64)) - 1;
  for (const Name& id : without) {
    const Index action = CompiledActions::of(domain).action_named(id);
    if (action == none) {
      NearestName nearest(id);
      for (const Action& known : domain.actions()) nearest.consider(known.id());
      return Error(ErrorCode::unknown_name, "options.without", nearest.unknown("action"));
    }
    const Index step = model_->step_of_action[action];
    if (step != none) allowed_[step / 64] &= ~(Word{1} << (step % 64));
  }
  return {};
}

// Finds the tests that could ever pass if no step undid another's work.
bool AStar::may_reach_goal() {
  const Model& model = *model_;
  if (!model.small_steps.empty()) return may_reach_small_goal();
  is_reached_.resize(model.tests.size());
  reached_.resize(model.tests.size() + 1);
  waiting_.resize(model.steps.size());
  std::uint8_t* const is_reached = is_reached_.data();
  Index* const reached = reached_.data();
  Index* const waiting = waiting_.data();
  const Word* const start = state_of(0);
  const Index goal_count = model.goal_count;
  Index count = 0;
  Index goals_left = goal_count;
  const auto note = [&](Index test, bool is_new) {
    reached[count] = test;
    count += is_new ? 1 : 0;
    goals_left -= is_new && test < goal_count ? 1 : 0;
  };
  const auto run_step = [&](Index step) {
    if (((allowed_[step / 64] >> (step % 64)) & 1U) == 0) return;
    for (const Index test : model.steps[step].enables) note(test, std::exchange(is_reached[test], 1) == 0);
  };

  for (Index test = 0, tests = count_of(model.tests); test < tests; ++test) {
    const bool holds = model.tests[test].holds(start);
    is_reached[test] = holds ? 1 : 0;
    note(test, holds);
  }
  for (Index step = 0, steps = count_of(model.steps); step < steps; ++step) {
    waiting[step] = count_of(model.steps[step].tests);
    if (waiting[step] == 0) run_step(step);
  }
  for (Index next = 0; next < count && goals_left > 0; ++next) {
    for (const Index step : model.users[reached[next]]) {
      if (--waiting[step] == 0) run_step(step);
    }
  }
  return goals_left == 0;
}

// The same, with each set in one word.
bool AStar::may_reach_small_goal() {
  const Model& model = *model_;
  const Word* const start = state_of(0);
  Word reached = 0;
  for (std::size_t test = model.tests.size(); test-- > 0;)
    reached = reached * 2 + (model.tests[test].holds(start) ? 1 : 0);
  const Word goal = (Word{1} << model.goal_count) - 1;
  for (Word before = ~reached; reached != before && (goal & ~reached) != 0;) {
    before = reached;
    for (Word steps = allowed_[0]; steps != 0; steps &= steps - 1) {
      const Model::SmallStep& step = model.small_steps[static_cast<std::size_t>(std::countr_zero(steps))];
      reached |= (step.tests & ~before) == 0 ? step.enables : 0;
    }
  }
  return (goal & ~reached) == 0;
}

}  // namespace wits::goap::detail
