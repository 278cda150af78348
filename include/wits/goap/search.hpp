#pragma once

#include <cstdint>
#include <utility>
#include <wits/goap/detail/pool.hpp>
#include <wits/goap/explanation.hpp>

namespace wits::goap {

namespace detail {
class AStar;
}

/// A search that is spread over frames. However it is sliced, it finds what `Planner::plan` would.
///
/// Its state is the question and the number of expansions so far. After a load, a rewind or a copy, the
/// next `advance` first repeats those expansions, and then goes on exactly as the original would.
class Search {
 public:
  Search(Planner planner, Domain domain) : planner_(std::move(planner)), domain_(std::move(domain)) {}

  /// Drops any search under way, and keeps a copy of the question. Does no expansion.
  Result<void> begin(const State& start, const Goal& goal, const SearchOptions& options = {});
  /// Does at most `expansions` more. An error ends the search, as `cancel` does.
  Result<void> advance(std::uint32_t expansions);
  /// Returns to the state before any `begin`.
  void cancel();
  /// Changes the actions. If they differ, the next `advance` makes its expansions so far again under the new
  /// ones, so that a search ends however often they change.
  void use(const Domain& domain);

  [[nodiscard]] bool is_searching() const { return plan_.outcome == Outcome::searching; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// `goap::explain` for a search that has ended with no plan. Refuses at any other time.
  [[nodiscard]] Result<Explanation> explain() const;

  /// Under other actions than those it was saved with, a search starts again.
  void fields(Archive& archive);

 private:
  void drop_unknown_actions();

  Planner planner_;
  Domain domain_;
  State start_;
  Goal goal_;
  SearchOptions options_;
  Plan plan_;
  bool unanswered_ = false;  ///< whether the question is one that has no plan, or none yet
  detail::Lease<detail::AStar> engine_;
};

}  // namespace wits::goap
