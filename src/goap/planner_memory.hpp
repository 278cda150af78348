#pragma once

#include <optional>
#include <wits/goap/detail/pool.hpp>
#include <wits/goap/plan.hpp>

#include "estimator.hpp"

namespace wits::goap::detail {

/// All that is worked out once for a goal, and what it was worked out from.
struct PreparedGoal {
  Domain domain;
  Goal goal;
  Index table_size = 0;
  State decimals;
  Model model;
  std::optional<Estimator> estimator{};  ///< built when a search first needs it
};

class AStar;

class PlannerMemory {
 public:
  explicit PlannerMemory(Index kept_goals) : kept_goals_(math::larger(kept_goals, 2U)) {}

  /// Valid until the next call. `decimals` is as for `Model::build`; only its keys count.
  Result<const Shared<PreparedGoal>*> prepare(const Domain& domain, const Goal& goal, Index table_size,
                                              const State& decimals);

  Pool<AStar> engines;

 private:
  Index kept_goals_;
  Vector<Shared<PreparedGoal>> goals_;  ///< the most recently used first
};

}  // namespace wits::goap::detail
