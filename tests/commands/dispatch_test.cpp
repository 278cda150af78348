#include <array>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "samples.hpp"
#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Records what reaches it, and rejects the action "forbidden".
struct Game {
  std::vector<std::string> received;

  CommandAdapter adapter(CommandAdapterOptions options = {}) {
    const auto port = [this](const GameCommand& command) {
      received.push_back(to_json(command));
      return command.action == "forbidden" ? CommandResult{false, 7, "not-now"} : CommandResult{true, 7};
    };
    return CommandAdapter::create(port, std::move(options)).value();
  }

  std::string last() { return received.empty() ? "nothing" : std::exchange(received, {}).back(); }
};

constexpr std::string_view stop_json = R"({"type":"stop","entityId":"hero","source":"ai"})";
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

DispatchEnvelope sample_envelope() {
  return make_dispatch_envelope({sample_proposal(), 41, sha256_hex("rules")}).value();
}
DispatchContext fresh_context() { return {41, sha256_hex("seen"), sha256_hex("rules")}; }

}  // namespace

TEST_CASE("intents become Solo's commands in the game's units") {
  Game game;
  const CommandAdapter adapter = game.adapter({.units = {.units_per_meter = 16}});
  const auto sent = [&](const Intent& intent) {
    REQUIRE_OK(adapter.dispatch("hero", {1, 0, 1}, intent));
    return game.last();
  };
  CHECK(sent(Intent::move_to({4, 9, 5})) ==
        R"({"type":"move","entityId":"hero","vector":{"x":0.6,"y":0.8},"source":"ai"})");
  CHECK(sent(Intent::move_away({4, 0, 5}, 1.5)) ==
        R"({"type":"move","entityId":"hero","vector":{"x":-0.6,"y":-0.8},"speed":24,"source":"ai"})");
  CHECK(sent(Intent::action("wave")) ==
        R"({"type":"action","entityId":"hero","action":"wave","source":"ai"})");
  CHECK(sent(Intent::action("use", Value::object({{"slot", 2}}))) ==
        R"({"type":"action","entityId":"hero","action":"use","payload":{"slot":2},"source":"ai"})");
  CHECK(
      sent(Intent::transfer_map("town", {2, 5, 3})) ==
      R"({"type":"transfer-map","entityId":"hero","mapId":"town","position":{"x":32,"y":48},"source":"ai"})");
  CHECK(sent(Intent::stop()) == stop_json);
  CHECK(sent(Intent::move_to({1.25F, 3, 1})) == stop_json);
  CHECK(sent(Intent::move_to({1.26F, 0, 1})) == Has{"move"});
  CHECK(sent(Intent::move_away({1, 0, 1})) == stop_json);
  CHECK(sent(Intent::move_away({1.01F, 0, 1})) == Has{R"("x":-1,"y":0)"});
  CHECK(sent(Intent::wait("resting")) == "nothing");
  CHECK(adapter.command_for("hero", {}, Intent::stop()).value() == GameCommand::stop("hero"));
  CHECK(game.last() == "nothing");
}

TEST_CASE("a game may convert positions and speeds its own way") {
  Game game;
  const CommandAdapter adapter =
      game.adapter({.to_game_position = [](Vec3 p) { return Vec2{p.x + 100, -p.z}; },
                    .to_game_speed = [](double speed) { return speed / 4; }});
  CHECK(adapter.dispatch("hero", {}, Intent::move_to({3, 0, 4}, 2))->command ==
        GameCommand::move("hero", {0.6F, -0.8F}, 0.5));
  CHECK(adapter.dispatch_move("hero", {5000, 0, 0}, {1e-4F, 0, 0})->command ==
        GameCommand::move("hero", {1, 0}));
  CHECK(refusal(adapter.from_game({})) == "from_game_position: is needed to undo to_game_position");
}

TEST_CASE("the game's answer comes back and bad input never reaches it") {
  Game game;
  const CommandAdapter adapter = game.adapter();
  const DispatchOutcome outcome = adapter.dispatch("hero", {}, Intent::action("forbidden")).value();
  CHECK(outcome.rejected());
  CHECK(to_json(*outcome.result) == R"({"accepted":false,"tick":7,"reason":"not-now"})");
  game.received.clear();
  CHECK(refusal(adapter.dispatch("", {}, Intent::stop())) == "command.entityId: must not be empty");
  CHECK(refusal(adapter.dispatch("hero", {not_a_number, 0, 0}, Intent::stop())) ==
        Has{"position[0]: must be a"});
  CHECK(refusal(adapter.dispatch("hero", {}, Intent::move_to({1, 0, 0}, -1))) == Has{"intent.speed"});
  CHECK(refusal(adapter.dispatch("hero", {}, Intent::action(""))) == "intent.name: must not be empty");
  const CommandAdapter broken =
      game.adapter({.to_game_position = [](Vec3) { return Vec2{not_a_number, 0}; }});
  CHECK(refusal(broken.dispatch("hero", {}, Intent::move_to({1, 0, 0}))) == Has{"command.vector.x"});
  CHECK(game.last() == "nothing");
  CHECK(refusal(CommandAdapter::create({})) == "port: must not be empty");
  const auto port = [](const GameCommand&) { return CommandResult{}; };
  CHECK(refusal(CommandAdapter::create(port, {.units = {0}})) == Has{"units.units_per_meter: must be from"});
}

TEST_CASE("dispatching an intent allocates nothing") {
  int accepted = 0;
  const CommandAdapter adapter =
      CommandAdapter::create([](const GameCommand&) { return CommandResult{true}; }).value();
  const Intent strike = Intent::action("strike", Value::object({{"targetId", "slime"}}));
  CHECK(count_allocations([&] {
          for (const Intent& intent : {strike, Intent::move_to({3, 0, 0}, 1), Intent::stop()}) {
            accepted += adapter.dispatch("hero", {}, intent)->accepted() ? 1 : 0;
          }
        }) == 0);
  CHECK(accepted == 3);
}

TEST_CASE("any command loads or rewinds over any other") {
  const std::array commands = {GameCommand::stop("a"),
                               GameCommand::move("b", {1, 0}),
                               GameCommand::move("b", {0, 1}, 2),
                               GameCommand::act("c", "go"),
                               GameCommand::act("c", "go", Value::array({1})),
                               GameCommand::transfer_map("d", "town", {1, 2})};
  for (const GameCommand& saved : commands) {
    Checkpoint checkpoint;
    checkpoint.capture(saved);
    for (const GameCommand& other : commands) {
      GameCommand live = other;
      REQUIRE_OK(load_json(live, to_json(saved)));
      CHECK(live == saved);
      CHECK_FALSE(load_value(live, changed(to_value(other), "source", "system")));
      CHECK(live == saved);
      live = other;
      checkpoint.restore(live);
      CHECK(live == saved);
    }
  }
}

TEST_CASE("an envelope repeats its proposal's identity and holds no command") {
  const Value json = to_value(sample_envelope());
  CHECK(json == Value::object({{"schema", "arcade-ai-yuka-dispatch-envelope/v1"},
                               {"streamId", "stream:smith"},
                               {"decisionOrdinal", 8},
                               {"proposalId", "proposal:work"},
                               {"bindingId", "binding:work"},
                               {"rulesTick", 41},
                               {"observationDigest", sha256_hex("seen")},
                               {"expectedRulesRevisionSha256", sha256_hex("rules")},
                               {"semanticProposal", to_value(sample_proposal())}}));
  CHECK(validate_dispatch_envelope(json).value() == sample_envelope());
  const auto with = [&](const char* key, const Value& value) {
    return refusal(validate_dispatch_envelope(changed(json, key, value)));
  };
  for (const char* key : {"streamId", "proposalId", "bindingId", "observationDigest"}) {
    CHECK(with(key, sha256_hex("other")) == key + (": differs from semanticProposal." + std::string(key)));
  }
  CHECK(with("decisionOrdinal", 9) == Has{"decisionOrdinal: differs"});
  CHECK(with("command", Value::object()) == Has{"unknown key \"command\""});
  CHECK(with("rulesTick", -1) == Has{"rulesTick: must be from 0"});
  CHECK(with("semanticProposal", changed(json["semanticProposal"], "goalId", 3)) ==
        "semanticProposal.goalId: must be a string, but is 3");
  for (const Value::Member& member : json.members()) {
    CHECK(refusal(validate_dispatch_envelope(without(json, member.name))) == Has{"is missing"});
  }
  CHECK(refusal(make_dispatch_envelope({sample_proposal(), 1, "abc"})) ==
        Has{"expectedRulesRevisionSha256: must"});
}

TEST_CASE("staleness is checked in order before the compiler runs") {
  Game game;
  int compiled = 0;
  const auto dispatch = [&](const DispatchContext& now,
                            const DispatchEnvelope& envelope = sample_envelope()) {
    return game.adapter().dispatch_envelope(envelope, now, [&](const SemanticCommandProposal& proposal) {
      ++compiled;
      return GameCommand::act("smith", proposal.binding_id);
    });
  };
  const Name other = sha256_hex("other");
  CHECK(to_value(dispatch({42, other, other})->staleness) == "RULES_TICK_MISMATCH");
  CHECK(to_value(dispatch({41, other, other})->staleness) == "OBSERVATION_DIGEST_MISMATCH");
  CHECK(to_value(dispatch({41, sha256_hex("seen"), other})->staleness) == "RULES_REVISION_MISMATCH");
  CHECK(refusal(dispatch({41, "short", other})) == Has{"context.observationDigest: must be"});
  CHECK(refusal(dispatch(fresh_context(), {})) == "envelope.streamId: must not be empty");
  CHECK(compiled == 0);
  CHECK(game.last() == "nothing");
  CHECK(dispatch(fresh_context())->accepted());
  CHECK(compiled == 1);
  CHECK(game.last() == R"({"type":"action","entityId":"smith","action":"binding:work","source":"ai"})");
}

TEST_CASE("a compiler's output is closed") {
  Game game;
  const CommandAdapter adapter = game.adapter({.registered_actions = Vector<Name>{"work"}});
  const auto compiled = [&](const Result<GameCommand>& command) {
    return refusal(
        adapter.dispatch_envelope(sample_envelope(), fresh_context(), [&](const auto&) { return command; }));
  };
  const auto scripted = [&](const char* json) {
    return compiled(validate_strict_command(parse_json(json).value()));
  };
  CHECK(compiled(GameCommand::transfer_map("smith", "town", {})) == Has{"command.type: a strict command is"});
  CHECK(compiled(GameCommand::act("smith", "wrok")) == Has{"command.action: unknown action \"wrok\""});
  CHECK(compiled(GameCommand::act("smith", "work", Value::array({math::infinity}))) ==
        Has{"command.payload[0]"});
  CHECK(compiled(GameCommand{.entity_id = "smith", .map_id = "town"}) ==
        Has{"command.mapId: belongs only to"});
  CHECK(compiled(GameCommand::move("smith", {not_a_number, 0})) == Has{"command.vector.x"});
  CHECK(compiled(GameCommand::stop("a\nb")) == Has{"holds a control character"});
  CHECK(compiled(Error(ErrorCode::not_found, "", "no such binding")) == "command: no such binding");
  CHECK(scripted(R"({"type":"stop","entityId":"smith","source":"system"})") ==
        Has{"source: expected \"ai\""});
  CHECK(scripted(R"({"type":"stop","entityId":"smith","source":"ai","speed":1})") ==
        Has{"unknown key \"speed\""});
  CHECK(scripted(R"({"type":"teleport","entityId":"smith","source":"ai"})") == Has{"type: unknown value"});
  CHECK(scripted(
            R"({"type":"transfer-map","entityId":"s","mapId":"m","position":{"x":0,"y":0},"source":"ai"})") ==
        Has{"a strict command is"});
  CHECK(game.last() == "nothing");
  CHECK(scripted(R"({"type":"move","entityId":"smith","vector":{"x":1,"y":0},"source":"ai"})") == "accepted");
  CHECK(compiled(GameCommand::stop("smith")) == "accepted");
  CHECK(compiled(GameCommand::act("smith", "work")) == "accepted");
  CHECK(game.received.size() == 3);
}

TEST_CASE("the bridge reads pixels and sends velocity as ordinary moves") {
  Game game;
  const CommandAdapter adapter = game.adapter({.units = {.units_per_meter = 16}});
  const SteeringBridge bridge = SteeringBridge::create(adapter).value();
  GameEntityState hero{.id = "hero", .position = {32, 48}};
  Vehicle vehicle;
  REQUIRE_OK(bridge.sync_from_game(vehicle, hero));
  CHECK(vehicle.position == Vec3{2, 0, 3});
  const auto sent = [&](Vec3 velocity, bool can_move = true) {
    vehicle.velocity = velocity;
    REQUIRE_OK(bridge.dispatch_to_game(vehicle, hero, can_move));
    return game.last();
  };
  const std::string_view south = R"({"type":"move","entityId":"hero","vector":{"x":0,"y":1},"source":"ai"})";
  CHECK(sent({0, 0, 3}) == south);
  CHECK(sent({0, 0, 0.01F}) == south);  // Slower than the arrival tolerance, and still a move.
  CHECK(sent({0, 0, 1e-4F}) == "nothing");
  CHECK(sent({0, 0, 3}, false) == "nothing");
  hero.moving = true;
  CHECK(sent({0, 2, 1e-4F}) == stop_json);
  CHECK(sent({0, 0, 3}, false) == stop_json);
  CHECK(SteeringBridge::create(adapter, {.send_speed = true})
            ->dispatch_to_game(vehicle, hero)
            ->command->speed == 48);

  hero.position.x = not_a_number;
  CHECK(refusal(bridge.sync_from_game(vehicle, hero)) == Has{"entity.position[0]"});
  CHECK(vehicle.position == Vec3{2, 0, 3});
}

TEST_CASE("the bridge reports a death once and sends the dead nothing") {
  Game game;
  int deaths = 0;
  const SteeringBridge bridge =
      SteeringBridge::create(game.adapter(),
                             {.on_death = [&](Vehicle&, const GameEntityState&) { ++deaths; }})
          .value();
  const GameEntityState slain{.id = "slime", .hp = 0, .moving = true};
  Vehicle vehicle{.velocity = {1, 0, 0}};
  for (int frame = 0; frame < 2; ++frame) {
    REQUIRE_OK(bridge.sync_from_game(vehicle, slain));
    REQUIRE_OK(bridge.dispatch_to_game(vehicle, slain));
  }
  CHECK(deaths == 1);
  CHECK_FALSE(vehicle.active);
  CHECK(vehicle.velocity == Vec3{});
  CHECK(game.last() == "nothing");
}
