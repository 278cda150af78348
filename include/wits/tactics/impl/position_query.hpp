#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/tactics/position_query.hpp>

namespace wits {
namespace detail {

inline constexpr std::uint32_t dearest_part = 1'000'000;

inline Error bad_part(std::string_view list, std::size_t index, std::string cause) {
  return {ErrorCode::invalid_value, detail::concat("query.", list, '[', index, ']'), std::move(cause)};
}

inline Result<void> check_filters(std::string_view list, std::span<const PositionFilter> filters) {
  for (std::size_t index = 0; index < filters.size(); ++index) {
    const PositionFilter& filter = filters[index];
    if (!filter.accepts || filter.name.empty() || filter.cost > dearest_part)
      return bad_part(list, index, "needs a name, a function and a cost of at most 1000000");
  }
  return {};
}

inline Result<void> check_query(const PositionQuery& query) {
  for (std::size_t index = 0; index < query.generators.size(); ++index) {
    if (!query.generators[index]) return bad_part("generators", index, "is empty");
  }
  for (std::size_t index = 0; index < query.scorers.size(); ++index) {
    const PositionScorer& scorer = query.scorers[index];
    if (!scorer.score || !(std::abs(scorer.weight) <= 1e6) || scorer.cost > dearest_part)
      return bad_part("scorers", index, "needs a function, and a weight and a cost within 1000000");
  }
  WITS_TRY(check_filters("filters", query.filters));
  WITS_TRY(check_filters("final_filters", query.final_filters));
  WITS_TRY(validate("query.min_score", query.min_score));
  return validate("query.slack", query.slack, Limits::at_least(0).or_infinite());
}

inline Result<void> check_context(const QueryContext& context) {
  WITS_TRY(validate("context.origin", context.origin, limits::coordinate));
  for (std::size_t index = 0; index < context.threats.size(); ++index) {
    if (is_in_world(context.threats[index])) continue;
    return validate(detail::concat("context.threats[", index, ']'), context.threats[index],
                    limits::coordinate);
  }
  return validate("context.radius", context.radius, NavProfile::radius_limits);
}

inline bool passes(Candidate& candidate, std::span<const PositionFilter> filters, const QueryContext& context,
                   std::int64_t& budget) {
  for (const PositionFilter& filter : filters) {
    budget -= filter.cost;
    if (filter.accepts(candidate, context)) continue;
    candidate.rejected_by = filter.name;
    return false;
  }
  return true;
}

inline void judge(Candidate& candidate, const PositionQuery& query, const QueryContext& context,
                  std::int64_t& budget) {
  --budget;
  if (!passes(candidate, query.filters, context, budget)) return;
  double sum = 0;
  for (const PositionScorer& scorer : query.scorers) {
    budget -= scorer.cost;
    sum += scorer.weight * scorer.score(candidate, context);
  }
  if (!math::is_finite(sum)) {
    candidate.rejected_by = "not_a_number";
    return;
  }
  candidate.score = sum;
  if (query.min_score && !(sum > *query.min_score)) candidate.rejected_by = "min_score";
}

}  // namespace detail

WITS_IMPL Result<const Candidate*> PositionSearch::find(const PositionQuery& query,
                                                        const QueryContext& context) {
  WITS_TRY(start(query, context));
  std::int64_t budget = INT64_MAX;
  run(query, context, budget);
  return best();
}

WITS_IMPL Result<void> PositionSearch::start(const PositionQuery& query, const QueryContext& context) {
  WITS_TRY(detail::check_query(query));
  WITS_TRY(detail::check_context(context));
  candidates_.clear();
  for (const CandidateGenerator& generate : query.generators) generate(context, candidates_);
  std::erase_if(candidates_, [](const Candidate& candidate) {
    return !is_in_world(candidate.position) || !is_in_world(candidate.facing);
  });
  if (candidates_.size() > max_candidates) candidates_.resize(max_candidates);
  for (Candidate& candidate : candidates_) {
    candidate.score = 0;
    candidate.rejected_by = {};
  }
  ranked_.clear();
  scored_ = 0;
  best_ = 0;
  status_ = QueryStatus::running;
  return {};
}

WITS_IMPL Result<QueryStatus> PositionSearch::resume(const PositionQuery& query, const QueryContext& context,
                                                     std::int64_t& budget) {
  WITS_TRY(detail::check_query(query));
  WITS_TRY(detail::check_context(context));
  run(query, context, budget);
  return status_;
}

WITS_IMPL void PositionSearch::run(const PositionQuery& query, const QueryContext& context,
                                   std::int64_t& budget) {
  while (status_ == QueryStatus::running && budget > 0) {
    if (scored_ < candidates_.size()) {
      detail::judge(candidates_[scored_++], query, context, budget);
    } else {
      pick(query, context, budget);
    }
  }
}

WITS_IMPL void PositionSearch::rank(Vector<std::uint32_t>& ranked) const {
  for (std::uint32_t index = 0; index < scored_; ++index) {
    if (candidates_[index].rejected_by.empty()) ranked.push_back(index);
  }
  std::ranges::sort(ranked, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(candidates_[a].score, b) < std::pair(candidates_[b].score, a);
  });
}

WITS_IMPL void PositionSearch::pick(const PositionQuery& query, const QueryContext& context,
                                    std::int64_t& budget) {
  if (ranked_.empty()) rank(ranked_);
  if (ranked_.empty()) {
    status_ = QueryStatus::none;
    return;
  }
  auto chosen = ranked_.end() - 1;
  if (query.slack > 0 && context.random != nullptr) {
    const double least = candidates_[*chosen].score - query.slack;
    const auto first = std::ranges::partition_point(
        ranked_, [&](std::uint32_t index) { return candidates_[index].score < least; });
    chosen -=
        static_cast<std::ptrdiff_t>(context.random->below(static_cast<std::uint32_t>(ranked_.end() - first)));
  }
  if (detail::passes(candidates_[*chosen], query.final_filters, context, budget)) {
    best_ = *chosen;
    status_ = QueryStatus::found;
  } else {
    ranked_.erase(chosen);
  }
}

WITS_IMPL void PositionSearch::fields(Archive& archive) {
  archive.field("status", status_);
  archive.field("candidates", candidates_, limits::any.at_most_count(max_candidates));
  archive.field("scored", scored_);
  archive.field("best", best_);
  archive.require(scored_ <= candidates_.size(), "scored", "is more than there are candidates");
  archive.require(status_ != QueryStatus::found || best_ < scored_, "best", "is not a scored candidate");
  if (archive.is_loading()) ranked_.clear();
}

WITS_IMPL Value PositionSearch::explain() const {
  constexpr std::size_t most_runners_up = 3;
  Vector<std::uint32_t> ranked;
  rank(ranked);
  if (best() != nullptr) std::erase(ranked, best_);
  Value runners_up = Value::array();
  for (std::size_t back = 1; back <= math::smaller(most_runners_up, ranked.size()); ++back)
    runners_up.push_back(to_value(candidates_[ranked[ranked.size() - back]]));
  Value rejected = Value::object();
  for (const Candidate& candidate : candidates_) {
    const Name& filter = candidate.rejected_by;
    if (!filter.empty()) rejected.set(filter, rejected[filter.view()].to_uint64().value_or(0) + 1);
  }
  return Value::object({{"status", to_value(status_)},
                        {"candidates", candidates_.size()},
                        {"best", best() != nullptr ? to_value(*best()) : Value{}},
                        {"runners_up", runners_up},
                        {"rejected", rejected}});
}

WITS_IMPL void PositionSearch::draw(DebugDraw& draw, EntityId owner) const {
  for (const Candidate& candidate : candidates().first(scored_)) {
    const bool is_out = !candidate.rejected_by.empty();
    const auto share = static_cast<float>(math::clamp(candidate.score, 0.0, 1.0));
    draw.circle(candidate.position, 0.1F + 0.2F * share,
                {"queries", is_out ? 0xE5484DU : 0x46A758U, 0.6F, owner});
  }
  if (best() != nullptr) draw.circle(best()->position, 0.5F, {"queries", 0xFFB224, 1, owner});
}

}  // namespace wits
