#include "a_star.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace wits::goap::detail {
namespace {

constexpr Index first_slot_bits = 8;
constexpr std::size_t first_capacity = 256;

// States are a word or a few, for which a loop beats the call that std::equal becomes.
WITS_INLINE bool same_state(const Word* a, const Word* b, Index words) {
  Word difference = a[0] ^ b[0];
  for (Index word = 1; word < words; ++word) difference |= a[word] ^ b[word];
  return difference == 0;
}

WITS_INLINE Word hash_of_state(const Word* state, Index words) {
  constexpr Word golden = 0x9E3779B97F4A7C15;
  Word hash = state[0] * golden;
  for (Index word = 1; word < words; ++word) hash = (std::rotl(hash, 29) + state[word]) * golden;
  return (hash ^ (hash >> 32U)) * golden;
}

}  // namespace

void AStar::grow_slots() {
  slots_.assign(slots_.size() * 4, none);
  slot_shift_ -= 2;
  for (Index node = 0; node < node_count_; ++node) {
    if (nodes_[node].superseded) continue;
    auto slot = static_cast<std::size_t>(hash_of_state(state_of(node), words_) >> slot_shift_);
    while (slots_[slot] != none) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = node;
  }
}

// Makes sure that `more` nodes fit, so that adding them needs no checks.
void AStar::make_room(Index more) {
  const std::size_t wanted = std::size_t{node_count_} + more;
  if (nodes_.size() < wanted) {
    nodes_.resize(wanted + wanted / 2 + first_capacity);
    queue_.reserve(nodes_.size());
  }
  if (states_.size() < wanted * words_) states_.resize((wanted + wanted / 2 + first_capacity) * words_);
  while (wanted * 2 > slots_.size()) grow_slots();
}

// Under a depth limit, a dearer way to a state is kept as well if it is shorter.
template <Index Words>
WITS_INLINE void AStar::add_node(const Word* state, const Node& node) {
  const Index words = Words != 0 ? Words : words_;
  auto slot = static_cast<std::size_t>(hash_of_state(state, words) >> slot_shift_);
  for (; slots_[slot] != none; slot = (slot + 1) & (slots_.size() - 1)) {
    if (!same_state(state, &states_[std::size_t{slots_[slot]} * words], words)) continue;
    Node& known = nodes_[slots_[slot]];
    if (known.cost <= node.cost && (max_depth_ == unlimited || known.depth <= node.depth)) return;
    if (max_depth_ == unlimited) {
      known.superseded = true;
      break;
    }
  }
  const Cost left = estimator_->estimate(state);
  if (left == no_way) return;
  if (node.cost > max_cost - left) {
    met_cost_limit_ = true;
    return;
  }
  const Index index = node_count_++;
  slots_[slot] = index;
  nodes_[index] = node;
  queue_.push(node.cost + left, left, index);
}

void AStar::add_start() {
  slots_.resize(std::size_t{1} << first_slot_bits);
  std::fill(slots_.begin(), slots_.end(), none);
  slot_shift_ = 64 - first_slot_bits;
  applicable_.resize(allowed_.size());
  make_room(1);
  add_node<0>(state_of(0), {});
}

Result<Cost> AStar::price(const Action& action, Index node) {
  if (priced_node_ != node) {
    priced_node_ = node;
    priced_ = start_;
    model_->unpack(state_of(node), priced_);
  }
  const double cost = action.cost_function()(priced_);
  if (math::is_finite(cost) && cost >= action.min_cost() && cost <= largest_decimal)
    return static_cast<Cost>(to_thousandths(cost));
  return Error(ErrorCode::invalid_value, "cost",
               concat("the cost function of ", quote(action.id()), " gave ", cost,
                      ", but must give from its minimum of ", action.min_cost(), " to 9.2e15"));
}

WITS_INLINE void AStar::list_applicable(const Word* state) {
  const Model& model = *model_;
  if (allowed_.size() == 1) {
    // Kept in a register, each gate need not wait for the last one's store.
    Word ruled_out = 0;
    for (const Model::ByteGate& gate : model.byte_gates) ruled_out |= gate.steps.read(state);
    for (const Model::Gate& gate : model.gates) ruled_out |= gate.rules_out(state);
    applicable_[0] = allowed_[0] & ~ruled_out;
    return;
  }
  applicable_ = allowed_;
  for (const Model::ByteGate& gate : model.byte_gates) applicable_[gate.word] &= ~gate.steps.read(state);
  for (const Model::Gate& gate : model.gates) applicable_[gate.word] &= ~gate.rules_out(state);
}

template <Index Words>
Result<void> AStar::expand(Index node) {
  const Model& model = *model_;
  const Index words = Words != 0 ? Words : words_;
  const Node from = nodes_[node];
  list_applicable(state_of(node));
  for (Index word = 0; word < applicable_.size(); ++word) {
    Word steps = applicable_[word];
    if (steps != 0) make_room(math::smaller(64U, count_of(model.steps)));
    const Word* const state = state_of(node);
    for (; steps != 0; steps &= steps - 1) {
      const Index index = word * 64 + static_cast<Index>(std::countr_zero(steps));
      const Step& step = model.steps[index];
      Word* const next = &states_[std::size_t{node_count_} * words];
      step.apply(state, next, words);
      Cost cost = step.cost;
      if (model.has_cost_function && step.action->cost_function()) {
        const Result<Cost> priced = price(*step.action, node);
        if (!priced) return priced.error();
        cost = *priced;
      }
      if (!same_state(next, state, words))
        add_node<Words>(next, {from.cost + cost, node, index, from.depth + 1});
    }
  }
  return {};
}

Result<void> AStar::expand(Index node) {
  switch (words_) {
    case 1:
      return expand<1>(node);
    case 2:
      return expand<2>(node);
    case 3:
      return expand<3>(node);
    case 4:
      return expand<4>(node);
    case 5:
      return expand<5>(node);
    default:
      return expand<0>(node);
  }
}

void AStar::write_plan(Index node, Plan& plan) {
  plan.cost = static_cast<double>(nodes_[node].cost) / thousand;
  plan.actions.resize(nodes_[node].depth);
  for (; nodes_[node].depth > 0; node = nodes_[node].parent)
    plan.actions[nodes_[node].depth - 1] = model_->steps[nodes_[node].step].action->id();
}

Result<void> AStar::run(Index until, Plan& plan) {
  plan.actions.clear();
  plan.cost = 0;
  plan.goal = 0;
  while (outcome_ == Outcome::searching) {
    if (queue_.empty()) {
      if (met_cost_limit_)
        return Error(ErrorCode::limit_exceeded, "cost", "no plan costs less than 9.2e15, the limit");
      outcome_ = met_depth_limit_ ? Outcome::depth_limit : Outcome::unreachable;
      break;
    }
    const Queue::Entry best = queue_.front();
    if (nodes_[best.node].superseded) {
      queue_.pop();
    } else if (best.left == 0 && model_->is_goal(state_of(best.node))) {
      outcome_ = Outcome::found;
      write_plan(best.node, plan);
    } else if (nodes_[best.node].depth >= max_depth_) {
      met_depth_limit_ = true;
      queue_.pop();
    } else if (expanded_ >= max_expansions_) {
      outcome_ = Outcome::expansion_limit;
    } else if (node_count_ >= max_nodes_) {
      outcome_ = Outcome::memory_limit;
    } else if (expanded_ >= until) {
      break;
    } else {
      queue_.pop();
      ++expanded_;
      WITS_TRY(expand(best.node));
    }
  }
  plan.outcome = outcome_;
  plan.expanded = expanded_;
  return {};
}

}  // namespace wits::goap::detail
