#pragma once

#include <cstdint>
#include <string_view>
#include <wits/commands/envelope.hpp>

namespace wits {

WITS_IMPL void DispatchEnvelope::fields(Archive& archive) {
  // The JSON repeats five of the proposal's fields. They are not stored twice, so they cannot drift.
  Name stream_id = proposal.stream_id;
  std::int64_t decision_ordinal = proposal.decision_ordinal;
  Name proposal_id = proposal.proposal_id;
  Name binding_id = proposal.binding_id;
  Name observation_digest = proposal.observation_digest;

  detail::schema_field(archive, schema);
  if (archive.is_validating()) {
    detail::identifier_field(archive, "streamId", stream_id);
    archive.field("decisionOrdinal", decision_ordinal, detail::ordinal_limits);
    detail::identifier_field(archive, "proposalId", proposal_id);
    detail::identifier_field(archive, "bindingId", binding_id);
  }
  archive.field("rulesTick", rules_tick, detail::ordinal_limits);
  if (archive.is_validating()) detail::digest_field(archive, "observationDigest", observation_digest);
  detail::digest_field(archive, "expectedRulesRevisionSha256", expected_rules_revision_sha256);
  archive.field("semanticProposal", proposal, limits::any.required());
  if (!archive.is_validating()) return;

  const auto agree = [&](bool same, std::string_view key) {
    if (!same)
      archive.refuse(ErrorCode::conflict, key, detail::concat("differs from semanticProposal.", key));
  };
  agree(stream_id == proposal.stream_id, "streamId");
  agree(decision_ordinal == proposal.decision_ordinal, "decisionOrdinal");
  agree(proposal_id == proposal.proposal_id, "proposalId");
  agree(binding_id == proposal.binding_id, "bindingId");
  agree(observation_digest == proposal.observation_digest, "observationDigest");
}

WITS_IMPL Result<DispatchEnvelope> make_dispatch_envelope(DispatchEnvelope envelope) {
  WITS_TRY(validate(envelope));
  detail::sort_by_role(envelope.proposal.targets);
  return envelope;
}

WITS_IMPL Result<DispatchEnvelope> validate_dispatch_envelope(const Value& json,
                                                              const ParseOptions& options) {
  return from_value<DispatchEnvelope>(json, options);
}

}  // namespace wits
