#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "planner_memory.hpp"
#include "queue.hpp"

namespace wits::goap::detail {

/// One search over a model, which can stop and go on between any two expansions.
///
/// It is A* with an estimate that never overestimates. The goal is tested when a node leaves the queue, and
/// a state is queued again whenever a cheaper way to it is found, so the first plan is a cheapest one.
class AStar {
 public:
  /// Checks the question, and answers it if analysis can.
  Result<void> begin(PlannerMemory& memory, const Domain& domain, const State& start, const Goal& goal,
                     const SearchOptions& options);
  /// Goes on until the search ends, or has made `until` expansions since it began.
  Result<void> run(Index until, Plan& plan);

 private:
  struct Node {
    Cost cost = 0;
    Index parent = none;
    Index step = none;
    Index depth = 0;
    bool superseded = false;
  };

  Result<void> pack(const State& start);
  Result<void> list_allowed(const Domain& domain, std::span<const Name> without);
  [[nodiscard]] bool may_reach_goal();
  [[nodiscard]] bool may_reach_small_goal();

  void add_start();
  void make_room(Index more);
  /// `Words` is the size of a state, or 0 for any size. `state` is the one after the last node's.
  template <Index Words>
  void add_node(const Word* state, const Node& node);
  void grow_slots();
  void list_applicable(const Word* state);
  template <Index Words>
  Result<void> expand(Index node);
  Result<void> expand(Index node);
  Result<Cost> price(const Action& action, Index node);

  void write_plan(Index node, Plan& plan);

  Word* state_of(Index node) { return states_.data() + std::size_t{node} * words_; }

  Shared<PreparedGoal> prepared_;
  const Model* model_ = nullptr;
  const Estimator* estimator_ = nullptr;
  Index words_ = 0;
  Index max_expansions_ = 0;
  Index max_depth_ = 0;
  Index max_nodes_ = 0;

  Outcome outcome_ = Outcome::searching;
  Index expanded_ = 0;
  bool met_depth_limit_ = false;
  bool met_cost_limit_ = false;

  Index node_count_ = 0;
  Vector<Node> nodes_;
  Vector<Word> states_;  ///< one for each node, and then the one being made
  Vector<Index> slots_;  ///< nodes by the hash of their state, with linear probing
  Index slot_shift_ = 0;
  Queue queue_;
  Vector<Word> allowed_;     ///< a bit for each step
  Vector<Word> applicable_;  ///< likewise

  State decimals_;
  State start_;  ///< kept only for cost functions
  State priced_;
  Index priced_node_ = none;

  Vector<Index> waiting_;  ///< for each step, the tests that analysis has not yet reached
  Vector<Index> reached_;
  Vector<std::uint8_t> is_reached_;
};

}  // namespace wits::goap::detail
