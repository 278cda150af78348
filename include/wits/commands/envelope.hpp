#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/commands/proposal.hpp>

namespace wits {

/// A chosen proposal, and the state of the game that it was chosen in. It holds no command.
struct DispatchEnvelope {
  static constexpr std::string_view schema = "arcade-ai-yuka-dispatch-envelope/v1";

  SemanticCommandProposal proposal{};
  std::int64_t rules_tick = 0;  ///< 0 to 2⁵³ - 1
  /// The game's own digest of the rules state that the proposal relies on: all of it, or only what its
  /// binding reads.
  Name expected_rules_revision_sha256{};

  friend bool operator==(const DispatchEnvelope&, const DispatchEnvelope&) = default;

  void fields(Archive& archive);
};

/// Checks an envelope, and puts its proposal's targets in role order.
Result<DispatchEnvelope> make_dispatch_envelope(DispatchEnvelope envelope);

/// Reads untrusted JSON against the closed schema.
Result<DispatchEnvelope> validate_dispatch_envelope(const Value& json, const ParseOptions& options = {});

/// The state of the game at the moment of dispatch.
struct DispatchContext {
  std::int64_t rules_tick = 0;  ///< 0 to 2⁵³ - 1
  Name observation_digest{};
  Name rules_revision_sha256{};

  void fields(Archive& archive) {
    archive.field("rulesTick", rules_tick, detail::ordinal_limits);
    detail::digest_field(archive, "observationDigest", observation_digest);
    detail::digest_field(archive, "rulesRevisionSha256", rules_revision_sha256);
  }
};

enum class Staleness : std::uint8_t { fresh, rules_tick, observation_digest, rules_revision };

constexpr std::array<std::string_view, 4> enum_names(Staleness /*staleness*/) {
  return {"FRESH", "RULES_TICK_MISMATCH", "OBSERVATION_DIGEST_MISMATCH", "RULES_REVISION_MISMATCH"};
}

/// The first of the three things that has changed since the envelope was made.
inline Staleness staleness_of(const DispatchEnvelope& envelope, const DispatchContext& now) {
  if (envelope.rules_tick != now.rules_tick) return Staleness::rules_tick;
  if (envelope.proposal.observation_digest != now.observation_digest) return Staleness::observation_digest;
  if (envelope.expected_rules_revision_sha256 != now.rules_revision_sha256) return Staleness::rules_revision;
  return Staleness::fresh;
}

}  // namespace wits
