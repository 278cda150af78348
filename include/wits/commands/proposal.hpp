#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/commands/detail/wire_fields.hpp>

namespace wits {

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

void sort_by_role(Vector<ProposalTarget>& targets);

}  // namespace detail

/// What an agent would like to do, in ids and whole numbers alone: it cannot hold a coordinate, a payload
/// or a command. Each id is non-empty NFC text without control characters; each ordinal is 0 to 2⁵³ - 1.
struct SemanticCommandProposal {
  static constexpr std::string_view schema = "arcade-ai-yuka-semantic-proposal/v1";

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

  void fields(Archive& archive);
};

/// Reads untrusted JSON against the closed schema.
Result<SemanticCommandProposal> validate_semantic_proposal(const Value& json,
                                                           const ParseOptions& options = {});

/// Less is better: goal ordinal up, utility down, binding ordinal up, proposal ordinal up, and then the
/// unsigned bytes of the binding id, the targets and the proposal id.
std::strong_ordering compare_proposals(const SemanticCommandProposal& a, const SemanticCommandProposal& b);

/// Copies of the proposals, best first, whatever order they came in. They must share a stream, a decision
/// ordinal and an observation digest, and differ in their ids.
Result<Vector<SemanticCommandProposal>> rank_proposals(std::span<const SemanticCommandProposal> proposals);

struct ProposalSelection {
  std::optional<SemanticCommandProposal> selected{};  ///< empty when there is nothing to dispatch
  Vector<SemanticCommandProposal> ordered{};          ///< the whole set, best first, for receipts
};

Result<ProposalSelection> select_proposal(std::span<const SemanticCommandProposal> proposals);

}  // namespace wits
