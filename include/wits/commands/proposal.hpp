#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <wits/commands/detail/wire_fields.hpp>

namespace wits {

inline constexpr std::string_view semantic_proposal_schema = "arcade-ai-yuka-semantic-proposal/v1";

/// Something that the agent observed, in one role of a proposal.
struct ProposalTarget {
  Name role_id{};
  std::int64_t role_ordinal = 0;  ///< 0 to 2⁵³ - 1, and different for each target of a proposal
  Name target_observation_entry_id{};

  friend bool operator==(const ProposalTarget&, const ProposalTarget&) = default;

  void fields(Archive& archive) {
    detail::identifier_field(archive, "roleId", role_id);
    archive.field("roleOrdinal", role_ordinal, detail::ordinal_limits);
    detail::identifier_field(archive, "targetObservationEntryId", target_observation_entry_id);
  }
};

namespace detail {

inline bool in_role_order(std::span<const ProposalTarget> targets) {
  const auto out_of_order = [](const auto& a, const auto& b) { return a.role_ordinal >= b.role_ordinal; };
  return std::adjacent_find(targets.begin(), targets.end(), out_of_order) == targets.end();
}

inline void sort_by_role(Vector<ProposalTarget>& targets) {
  if (in_role_order(targets)) return;
  std::sort(targets.begin(), targets.end(),
            [](const auto& a, const auto& b) { return a.role_ordinal < b.role_ordinal; });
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

}  // namespace detail

/// What an agent would like to do, in ids and whole numbers alone: it cannot hold a coordinate, a payload
/// or a command. Each id is non-empty NFC text without control characters; each ordinal is 0 to 2⁵³ - 1.
struct SemanticCommandProposal {
  Name stream_id{};
  std::int64_t decision_ordinal = 0;
  Name observation_digest{};  ///< SHA-256 of what the agent saw, in lower-case hexadecimal
  Name proposal_id{};
  Name goal_id{};
  std::int64_t goal_ordinal = 0;    ///< the lowest wins
  std::int64_t utility_micros = 0;  ///< millionths, within ±(2⁵³ - 1); within a goal ordinal the highest wins
  Name binding_id{};
  std::int64_t binding_ordinal = 0;
  std::int64_t proposal_ordinal = 0;
  Vector<ProposalTarget> targets{};  ///< at most 100,000; reading and ranking put them in role order
  Name reason_code{};

  friend bool operator==(const SemanticCommandProposal&, const SemanticCommandProposal&) = default;

  void fields(Archive& archive) {
    detail::schema_field(archive, semantic_proposal_schema);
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
};

/// Reads untrusted JSON against the closed schema.
inline Result<SemanticCommandProposal> validate_semantic_proposal(const Value& json,
                                                                  const ParseOptions& options = {}) {
  return from_value<SemanticCommandProposal>(json, options);
}

namespace detail {

/// yuka-kit compares targets as this text, so the quotes and brackets take part in the order.
inline std::string target_order_key(Vector<ProposalTarget> targets) {
  sort_by_role(targets);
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

/// Less is better: goal ordinal up, utility down, binding ordinal up, proposal ordinal up, and then the
/// unsigned bytes of the binding id, the targets and the proposal id.
inline std::strong_ordering compare_proposals(const SemanticCommandProposal& a,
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

/// Copies of the proposals, best first, whatever order they came in. They must share a stream, a decision
/// ordinal and an observation digest, and differ in their ids.
inline Result<Vector<SemanticCommandProposal>> rank_proposals(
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

struct ProposalSelection {
  std::optional<SemanticCommandProposal> selected{};  ///< empty when there is nothing to dispatch
  Vector<SemanticCommandProposal> ordered{};          ///< the whole set, best first, for receipts
};

inline Result<ProposalSelection> select_proposal(std::span<const SemanticCommandProposal> proposals) {
  Result<Vector<SemanticCommandProposal>> ranked = rank_proposals(proposals);
  if (!ranked) return ranked.error();
  ProposalSelection selection{.ordered = std::move(*ranked)};
  if (!selection.ordered.empty()) selection.selected = selection.ordered.front();
  return selection;
}

}  // namespace wits
