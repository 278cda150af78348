#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/commands/proposal.hpp>

namespace wits {
namespace detail {

inline bool in_role_order(std::span<const ProposalTarget> targets) {
  const auto out_of_order = [](const auto& a, const auto& b) { return a.role_ordinal >= b.role_ordinal; };
  return std::adjacent_find(targets.begin(), targets.end(), out_of_order) == targets.end();
}

/// The indices of two items with the same key, the earlier first; or two zeros.
template <class T, class Key>
std::array<std::size_t, 2> find_repeat(std::span<const T> items, Key T::* key) {
  Vector<std::size_t> order(items.size());
  for (std::size_t index = 0; index < order.size(); ++index) order[index] = index;
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    const auto by_key = items[a].*key <=> items[b].*key;
    return by_key != 0 ? by_key < 0 : a < b;
  });
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (items[order[at - 1]].*key == items[order[at]].*key) return {order[at - 1], order[at]};
  }
  return {};
}

/// yuka-kit compares targets as this text, so the quotes and brackets take part in the order.
inline std::string target_order_key(Vector<ProposalTarget> targets) {
  detail::sort_by_role(targets);
  Value pairs = Value::array();
  for (const ProposalTarget& target : targets) {
    pairs.push_back(Value::array({target.role_id, target.target_observation_entry_id}));
  }
  return pairs.to_json();
}

inline Result<void> check_same_decision(const SemanticCommandProposal& first,
                                        const SemanticCommandProposal& other) {
  const auto differs = [](std::string_view key) {
    return Error(ErrorCode::conflict, key,
                 "differs from the first proposal's; a set belongs to one decision");
  };
  if (other.stream_id != first.stream_id) return differs("streamId");
  if (other.decision_ordinal != first.decision_ordinal) return differs("decisionOrdinal");
  if (other.observation_digest != first.observation_digest) return differs("observationDigest");
  return {};
}

}  // namespace detail

WITS_IMPL void detail::sort_by_role(Vector<ProposalTarget>& targets) {
  if (in_role_order(targets)) return;
  std::sort(targets.begin(), targets.end(),
            [](const auto& a, const auto& b) { return a.role_ordinal < b.role_ordinal; });
}

WITS_IMPL void SemanticCommandProposal::fields(Archive& archive) {
  detail::schema_field(archive, schema);
  detail::identifier_field(archive, "streamId", stream_id);
  archive.field("decisionOrdinal", decision_ordinal, detail::ordinal_limits);
  detail::digest_field(archive, "observationDigest", observation_digest);
  detail::identifier_field(archive, "proposalId", proposal_id);
  detail::identifier_field(archive, "goalId", goal_id);
  archive.field("goalOrdinal", goal_ordinal, detail::ordinal_limits);
  archive.field("utilityMicros", utility_micros,
                Limits::between(-detail::max_safe_integer, detail::max_safe_integer).required());
  detail::identifier_field(archive, "bindingId", binding_id);
  archive.field("bindingOrdinal", binding_ordinal, detail::ordinal_limits);
  archive.field("proposalOrdinal", proposal_ordinal, detail::ordinal_limits);
  archive.field("targets", targets, limits::any.at_most_count(100'000).required());
  detail::identifier_field(archive, "reasonCode", reason_code);
  if (!archive.is_validating() || !archive.ok() || detail::in_role_order(targets)) return;
  const auto [first, second] = detail::find_repeat<ProposalTarget>(targets, &ProposalTarget::role_ordinal);
  if (first != second) {
    archive.refuse(ErrorCode::duplicate, "targets",
                   detail::concat("targets ", first, " and ", second, " have the same roleOrdinal, ",
                                  targets[first].role_ordinal));
  } else if (archive.is_loading()) {
    detail::sort_by_role(targets);
  }
}

WITS_IMPL Result<SemanticCommandProposal> validate_semantic_proposal(const Value& json,
                                                                     const ParseOptions& options) {
  return from_value<SemanticCommandProposal>(json, options);
}

WITS_IMPL std::strong_ordering compare_proposals(const SemanticCommandProposal& a,
                                                 const SemanticCommandProposal& b) {
  if (a.goal_ordinal != b.goal_ordinal) return a.goal_ordinal <=> b.goal_ordinal;
  if (a.utility_micros != b.utility_micros) return b.utility_micros <=> a.utility_micros;
  if (a.binding_ordinal != b.binding_ordinal) return a.binding_ordinal <=> b.binding_ordinal;
  if (a.proposal_ordinal != b.proposal_ordinal) return a.proposal_ordinal <=> b.proposal_ordinal;
  if (a.binding_id != b.binding_id) return a.binding_id <=> b.binding_id;
  if (a.targets != b.targets) {
    const int by_targets = detail::target_order_key(a.targets).compare(detail::target_order_key(b.targets));
    if (by_targets != 0) return by_targets <=> 0;
  }
  return a.proposal_id <=> b.proposal_id;
}

WITS_IMPL Result<Vector<SemanticCommandProposal>> rank_proposals(
    std::span<const SemanticCommandProposal> proposals) {
  const auto path = [](std::size_t index) { return detail::concat("proposals[", index, ']'); };
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    Result<void> valid = validate(proposals[index]);
    if (valid) valid = detail::check_same_decision(proposals.front(), proposals[index]);
    if (!valid) return valid.error().within(path(index));
  }
  const auto [first, second] = detail::find_repeat(proposals, &SemanticCommandProposal::proposal_id);
  if (first != second) {
    return Error(
        ErrorCode::duplicate, path(second) + ".proposalId",
        detail::concat(detail::quote(proposals[first].proposal_id), " is also the id of ", path(first)));
  }
  Vector<SemanticCommandProposal> ranked(proposals.begin(), proposals.end());
  for (SemanticCommandProposal& proposal : ranked) detail::sort_by_role(proposal.targets);
  std::sort(ranked.begin(), ranked.end(),
            [](const auto& a, const auto& b) { return compare_proposals(a, b) < 0; });
  return ranked;
}

WITS_IMPL Result<ProposalSelection> select_proposal(std::span<const SemanticCommandProposal> proposals) {
  Result<Vector<SemanticCommandProposal>> ranked = rank_proposals(proposals);
  if (!ranked) return ranked.error();
  ProposalSelection selection{.ordered = std::move(*ranked)};
  if (!selection.ordered.empty()) selection.selected = selection.ordered.front();
  return selection;
}

}  // namespace wits
