#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>
#include <wits/core/random.hpp>

#include "samples.hpp"
#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

using Proposal = SemanticCommandProposal;

std::string order_of(const std::vector<Proposal>& proposals) {
  std::string ids;
  for (const Proposal& proposal : rank_proposals(proposals).value()) ids += proposal.proposal_id.view();
  return ids;
}

template <class Items>
void shuffle(Items& items, Random& random) {
  for (auto left = static_cast<std::uint32_t>(items.size()); left > 1; --left) {
    std::swap(items[left - 1], items[random.below(left)]);
  }
}

/// Few values for each field, so that most pairs tie on several.
Proposal random_proposal(Random& random, std::uint32_t number) {
  const std::array<Name, 4> words = {"a", "a b", "Z", "\xC3\xA9"};
  Proposal proposal = sample_proposal(std::to_string(number));
  proposal.goal_ordinal = random.below(2);
  proposal.utility_micros = std::int64_t{random.below(2)} - 1;
  proposal.binding_ordinal = random.below(2);
  proposal.proposal_ordinal = random.below(2);
  proposal.binding_id = words[random.below(2)];
  proposal.targets.resize(random.below(4));
  for (std::size_t role = 0; role < proposal.targets.size(); ++role) {
    const Name& role_id = words[random.below(4)];
    proposal.targets[role] = {role_id, static_cast<std::int64_t>(role), words[random.below(4)]};
  }
  return proposal;
}

}  // namespace

TEST_CASE("SHA-256 gives the NIST vectors") {
  CHECK(sha256_hex("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(sha256_hex("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(sha256_hex("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  CHECK(sha256_hex("abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmnhijklmnoijklmnopjklmnopq"
                   "klmnopqrlmnopqrsmnopqrstnopqrstu") ==
        "cf5b16a778af8380036ce59e7b0492370b249b11e8f07a51afac45037afee9d1");
  CHECK(sha256_hex(std::string(1'000'000, 'a')) ==
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_CASE("SHA-256 pads every length as Node's does") {
  std::string message;
  std::string digests;
  for (int size = 0; size < 200; ++size) {
    digests += sha256_hex(message).view();
    message += static_cast<char>(255 - size);
  }
  CHECK(sha256_hex(digests) == "f31b47033f8654ee15a393ba242a8bcb94fa18307e49734b76daf6142e0539d8");
}

TEST_CASE("identities are yuka-kit's byte for byte") {
  const Value components = Value::array(
      {"qfc-stream/v1", "governor:npc-routine", 7, nullptr, Value::array({"policy:smith", "scope:forge"})});
  const Name id = derive_identity(IdentityKind::stream, components).value();
  CHECK(id == "stream:778f1470bf0c0e3c87d05450da5e85ad43316be961b897d9f0e7d325c7663ebf");
  REQUIRE_OK(validate_identity(id, IdentityKind::stream, components));
  CHECK(refusal(validate_identity(id, IdentityKind::proposal, components)) ==
        Has{"components give proposal:"});
  CHECK(refusal(validate_identity(id, IdentityKind::stream, Value::array())) ==
        Has{"identity: is \"stream:778f"});
  CHECK(canonical_identity_tuple(IdentityKind::receipt, Value::array({7.0, 1e15})).value() ==
        R"(["arcade-ai-yuka-identity/v1","receipt",[7,1000000000000000]])");

  // From JSON.stringify and SHA-256 in Node.
  const Value awkward =
      parse_json(R"(["q\"\\/\b\f\n\r\t\u0000\u001f\u007f\u00e9\u65e5", true, false, -9007199254740991, 1e15,
                     [[], [null]]])")
          .value();
  CHECK(derive_identity(IdentityKind::receipt, awkward).value() ==
        "receipt:d02634110f23d819c3461398778d94bf12efbdebee7d07d618ceacd41190feea");
  if (!can_check_nfc()) return;
  CHECK(derive_identity(IdentityKind::proposal, parse_json(R"(["\ud83d\ude00\u2028"])").value()).value() ==
        "proposal:8ea9bc890473b0131578c38a968f18e3618bf5e714d81796e21593775462feab");
}

TEST_CASE("an identity holds only arrays and canonical scalars") {
  const auto refused = [](const Value& part) {
    return refusal(derive_identity(IdentityKind::stream, Value::array({1, Value::array({part})})));
  };
  for (const Value& number : {Value(0.5), Value(-0.0), Value(0x1p53), Value(INT64_MIN), Value(UINT64_MAX),
                              Value(math::infinity), Value(std::numeric_limits<double>::quiet_NaN())}) {
    CHECK(refused(number) == Has{"components[1][0]: must be a whole number"});
  }
  CHECK(refused(Value::object()) == Has{"but is an object"});
  CHECK(refused("\xFF") == Has{"not valid UTF-8"});
  CHECK(refused("\xED\xA0\x80") == Has{"not valid UTF-8"});
  CHECK(refused("e\xCC\x81") == Has{"NFC"});
  CHECK(refusal(derive_identity(IdentityKind::stream, "text")) ==
        "components: must be an array, but is a string");
  Value deep = Value::array();
  for (int level = 0; level < 70; ++level) deep = Value::array({deep});
  CHECK(refused(deep) == Has{"nests deeper than the limit of 64"});
}

TEST_CASE("text outside NFC is refused and so is text that cannot be checked") {
  const auto checked = [](const std::string& escaped) {
    return refusal(validate_nfc(parse_json('"' + escaped + '"')->as_string()));
  };
  CHECK(checked(R"(caf\u00e9 \u0416 \u03a9 \u65e5\u672c \u304c \uac01)") == "accepted");
  for (const char* text : {R"(e\u0301)", R"(\u212b)", R"(\u1100\u1161)", R"(\u0958)", R"(q\u0307\u0323)"}) {
    CHECK(checked(text) == Has{can_check_nfc() ? "is not in Unicode normal form C" : "without utf8proc"});
  }
  for (const char* text : {R"(q\u0323\u0307)", R"(\u0915\u093c)", R"(\uac00\u11a7)", R"(\u1f82)"}) {
    CHECK(checked(text) == Has{can_check_nfc() ? "accepted" : "without utf8proc"});
  }
  CHECK(checked(R"(\u20ac)") == Has{can_check_nfc() ? "accepted" : "it holds U+20AC"});
}

TEST_CASE("a proposal has yuka-kit's JSON shape") {
  const Value json =
      parse_json(R"({"schema": "arcade-ai-yuka-semantic-proposal/v1", "streamId": "stream:smith",
    "decisionOrdinal": 8, "observationDigest": ")" +
                 sha256_hex("seen").str() + R"(",
    "proposalId": "proposal:work", "goalId": "goal:work", "goalOrdinal": 1, "utilityMicros": 900000,
    "bindingId": "binding:work", "bindingOrdinal": 2, "proposalOrdinal": 0, "reasonCode": "ANVIL_FREE",
    "targets": [{"roleId": "tool", "roleOrdinal": 0, "targetObservationEntryId": "seen:anvil"}]})")
          .value();
  CHECK(to_value(sample_proposal()) == json);
  CHECK(validate_semantic_proposal(json).value() == sample_proposal());
  for (const Value::Member& member : json.members()) {
    CHECK(refusal(validate_semantic_proposal(without(json, member.name), {.authored = true})) ==
          Has{member.name.str() + "\" is missing"});
  }
}

TEST_CASE("a malformed proposal is refused with its path and cause") {
  const auto with = [](const char* key, const Value& value) {
    return refusal(validate_semantic_proposal(changed(to_value(sample_proposal()), key, value)));
  };
  for (const char* key : {"position", "payload", "teleport"}) CHECK(with(key, 1) == Has{"unknown key"});
  CHECK(with("schema", "other/v2") == Has{"schema: expected"});
  CHECK(with("goalId", "") == "goalId: must not be empty");
  CHECK(with("goalId", "a\x7F") == Has{"holds a control character"});
  CHECK(with("bindingId", "e\xCC\x81") == Has{"NFC"});
  CHECK(with("goalOrdinal", -1) == Has{"goalOrdinal: must be from 0"});
  CHECK(with("utilityMicros", 0.5) == Has{"utilityMicros: must be a whole number"});
  CHECK(with("utilityMicros", -0x1p53) == Has{"utilityMicros: must be from"});
  CHECK(with("utilityMicros", 1 - 0x1p53) == "accepted");
  CHECK(with("observationDigest", std::string(64, 'A')) == Has{"observationDigest: must be a SHA-256"});
  CHECK(with("observationDigest", std::string(63, 'a')) == Has{"observationDigest: must be a SHA-256"});
  const Value target = to_value(ProposalTarget{"role", 3, "entry"});
  CHECK(with("targets", Value::array({target, target})) ==
        "targets: targets 0 and 1 have the same roleOrdinal, 3");
  CHECK(with("targets", Value::array({changed(target, "x", 1)})) == Has{"targets[0]: unknown key \"x\""});
  CHECK(refusal(validate_semantic_proposal(nullptr)) == "must be an object, but is null");
}

TEST_CASE("each key of the order outranks all that follow it") {
  using Worsen = void (*)(Proposal&);
  const std::array<Worsen, 7> keys = {
      [](Proposal& p) { p.goal_ordinal += 1; },
      [](Proposal& p) { p.utility_micros = -5; },
      [](Proposal& p) { p.binding_ordinal = 10; },
      [](Proposal& p) { p.proposal_ordinal += 1; },
      [](Proposal& p) { p.binding_id = "binding:\xC3\xA9"; },
      [](Proposal& p) { p.targets[0].target_observation_entry_id = "visible:well"; },
      [](Proposal& p) { p.proposal_id = "z"; }};
  for (std::size_t key = 0; key < keys.size(); ++key) {
    Proposal better = sample_proposal("b");
    Proposal worse = sample_proposal("a");
    keys[key](worse);
    for (std::size_t later = key + 1; later < keys.size(); ++later) keys[later](better);
    CHECK(order_of({worse, better}) == better.proposal_id.str() + worse.proposal_id.str());
  }
}

TEST_CASE("targets are put in role order and compared as JSON bytes") {
  Proposal a = sample_proposal("a");
  Proposal b = sample_proposal("b");
  a.targets = {{"a", 9, "x"}, {"z", 1, "x"}};
  b.targets = {{"m", 0, "x"}};
  CHECK(order_of({a, b}) == "ba");
  CHECK(std::is_gt(compare_proposals(a, b)));
  CHECK(rank_proposals(std::array{a}).value()[0].targets[0].role_id == "z");
  CHECK(validate_semantic_proposal(to_value(a))->targets[0].role_id == "z");
  a.targets = {{"m", 0, "x"}};
  b.targets = {{"m", 0, "x y"}};  // A space sorts before the closing quote.
  CHECK(order_of({a, b}) == "ba");
  b.targets = {{"m", 0, "x"}, {"m", 1, "x"}};  // And a comma before the closing bracket.
  CHECK(order_of({a, b}) == "ba");
  CHECK(order_of({sample_proposal("\xC3\xA9"), sample_proposal("a"), sample_proposal("Z")}) == "Za\xC3\xA9");
}

TEST_CASE("a set belongs to one decision and repeats no id") {
  const auto beside_sample = [](auto change) {
    std::array set = {sample_proposal("a"), sample_proposal("b")};
    change(set[1]);
    return refusal(select_proposal(set));
  };
  CHECK(beside_sample([](Proposal& p) { p.stream_id = "other"; }) == Has{"proposals[1].streamId: differs"});
  CHECK(beside_sample([](Proposal& p) { p.decision_ordinal = 9; }) == Has{"[1].decisionOrdinal: differs"});
  CHECK(beside_sample([](Proposal& p) { p.observation_digest = sha256_hex(""); }) == Has{"Digest: differs"});
  CHECK(beside_sample([](Proposal& p) { p.proposal_id = "a"; }) ==
        "proposals[1].proposalId: \"a\" is also the id of proposals[0]");
  CHECK(beside_sample([](Proposal& p) { p.targets[0].role_id = ""; }) ==
        "proposals[1].targets[0].roleId: must not be empty");
}

TEST_CASE("selection gives the best of a detached set or nothing") {
  CHECK_FALSE(select_proposal({})->selected);
  std::array set = {sample_proposal("b"), sample_proposal("a")};
  const ProposalSelection selection = select_proposal(set).value();
  set[1].targets.clear();
  CHECK(selection.selected == sample_proposal("a"));
  CHECK(selection.ordered == Vector<Proposal>{sample_proposal("a"), sample_proposal("b")});
}

TEST_CASE("ranking ignores input order and every proposal written is accepted back") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(seed, 0);
    std::vector<Proposal> set(2 + random.below(40));
    for (std::uint32_t index = 0; index < set.size(); ++index) set[index] = random_proposal(random, index);
    const Vector<Proposal> ranked = rank_proposals(set).value();
    REQUIRE(std::is_permutation(ranked.begin(), ranked.end(), set.begin(), set.end()));
    bool is_total = true;
    for (std::size_t a = 0; a < ranked.size(); ++a) {
      for (std::size_t b = 0; b < ranked.size(); ++b)
        is_total &= compare_proposals(ranked[a], ranked[b]) == (a <=> b);
    }
    REQUIRE(is_total);
    for (int round = 0; round < 5; ++round) {
      shuffle(set, random);
      for (Proposal& proposal : set) shuffle(proposal.targets, random);
      REQUIRE(rank_proposals(set).value() == ranked);
    }
    REQUIRE(from_json<Vector<Proposal>>(to_json(ranked)).value() == ranked);
  }
}
