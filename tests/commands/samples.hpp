#pragma once

#include <utility>
#include <wits/commands.hpp>

namespace wits::test {

inline SemanticCommandProposal sample_proposal(Name id = "proposal:work") {
  return {.stream_id = "stream:smith",
          .decision_ordinal = 8,
          .observation_digest = sha256_hex("seen"),
          .proposal_id = std::move(id),
          .goal_id = "goal:work",
          .goal_ordinal = 1,
          .utility_micros = 900'000,
          .binding_id = "binding:work",
          .binding_ordinal = 2,
          .proposal_ordinal = 0,
          .targets = {{"tool", 0, "seen:anvil"}},
          .reason_code = "ANVIL_FREE"};
}

inline Value changed(Value object, Name key, Value value) {
  return object.set(std::move(key), std::move(value));
}

inline Value without(const Value& object, const Name& key) {
  Value rest = Value::object();
  for (const Value::Member& member : object.members()) {
    if (member.name != key) rest.append(member.name, member.value);
  }
  return rest;
}

}  // namespace wits::test
