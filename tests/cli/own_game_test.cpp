#include <cstdint>
#include <map>
#include <replay/reel.hpp>
#include <string>
#include <support/keep_game.hpp>
#include <support/test.hpp>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// `meddle` is called before each step.
std::string keep_recording(FunctionRef<void(KeepGame&)> meddle) {
  KeepGame game;
  Reel reel(game.world);
  for (int tick = 0; tick < 200; ++tick) {
    meddle(game);
    game.step();
  }
  reel.finish();
  return reel.bytes();
}

}  // namespace

TEST_CASE_METHOD(Tool, "a game with code of its own is explained as it was, without that code") {
  std::map<std::uint64_t, Value> truth;
  write("keep.wits", keep_recording([&](const KeepGame& game) {
          truth[game.world.tick()] = Value::object(
              {{"position", game.world.entities()[game.warden].position},
               {"state", game.world.activity(game.warden)},
               {"brain", game.world.explain(game.warden)["brains"]["task"]["children"][0]["status"]}});
        }));
  for (const std::uint64_t tick : {1U, 39U, 41U, 65U, 130U, 199U}) {
    const Value told =
        run({"explain", "keep.wits", "--agent", "warden", "--tick", std::to_string(tick), "--json"}).json();
    CHECK(from_value<Vec3>(told["position"]).value() ==
          Near{*from_value<Vec3>(truth[tick]["position"]), 0.01F});
    CHECK(told["state"] == (truth[tick]["state"] == Value("") ? Value("idle") : truth[tick]["state"]));
    CHECK(told["unplayed"].is_string());
    const std::uint64_t kept_at = told["reasons_tick"].to_uint64().value_or(UINT64_MAX);
    REQUIRE(kept_at <= tick);
    CHECK(told["reasons_age"].as_number() ==
          Approx(static_cast<double>(tick - kept_at) * KeepGame::dt).margin(1e-6));
    CHECK(told["reasons"]["brains"]["task"]["children"][0]["status"] == truth[kept_at]["brain"]);
  }
  const std::string ringing = run({"explain", "keep.wits", "--agent", "warden", "--tick", "70"}).out;
  for (const char* part : {"Sees thief", "\"ring_bell\" is running", "torch fuel 99", "raised \"bell rung\""})
    CHECK(ringing == Has{part});
  CHECK(run({"explain", "keep.wits", "--agent", "warden", "--tick", "130", "--target", "thief"}).out ==
        Has{"Does not see thief"});
  CHECK(run({"explain", "keep.wits", "--agent", "wardn"}).errors == Has{"did you mean \"warden\""});
  CHECK(run({"check", "keep.wits"}).status == 0);
}

TEST_CASE_METHOD(Tool, "reasons that a crowded recording kept earlier say how old they are") {
  KeepGame game;
  for (int more = 0; more < 60; ++more)
    game.world.add_system<CharacterSystem>()
        .spawn({.position = {1 + more % 8, 0, 1 + more / 8}, .brain = "warden"})
        .value();
  Reel reel(game.world);
  game.run(200);
  reel.finish();
  write("crowd.wits", reel.bytes());
  int old = 0;
  for (const char* tick : {"150", "153", "156"})
    old += run({"explain", "crowd.wits", "--agent", "thief", "--tick", tick}).out == Has{" s old"} ? 1 : 0;
  CHECK(old >= 2);
  CHECK(run({"explain", "crowd.wits", "--agent", "thief", "--json"}).json()["reasons_age"] == Value(0));
}

TEST_CASE_METHOD(Tool, "diff finds where two runs of a game with its own code part") {
  const std::uint64_t at = GENERATE(3U, 57U, 160U);
  write("plain.wits", keep_recording([](KeepGame&) {}));
  write("moved.wits", keep_recording([&](KeepGame& game) {
          if (game.world.tick() == at) game.world.entities()[game.thief].position.x -= 0.5F;
        }));
  write("burnt.wits", keep_recording([&](KeepGame& game) {
          if (game.world.tick() == at) game.world.add_system<Torches>().burn = 2;
        }));
  write("edited.wits", keep_recording([&](KeepGame& game) {
          Blackboard& board = *game.world.add_system<BrainRegistry>().blackboard(game.warden);
          if (game.world.tick() == at) board.set(BlackboardKey<std::int64_t>{"rings"}, 77).value();
        }));
  const Value edited = run({"diff", "plain.wits", "edited.wits", "--json"}).json();
  CHECK(edited["compared_at"] == Value(at + 1));
  CHECK(edited["entity"] == Value("warden"));
  CHECK(edited["b"].to_json() == Has{"77"});
  CHECK(run({"diff", "plain.wits", "plain.wits"}).status == 0);
  const Value moved = run({"diff", "plain.wits", "moved.wits", "--json"}).json();
  CHECK(moved["tick"] == Value(at + 1));
  CHECK(moved["parting"] == Value("input"));
  CHECK(moved["entity"] == Value("thief"));
  CHECK(moved["field"].to_json() == Has{"position"});
  const Value burnt = run({"diff", "plain.wits", "burnt.wits", "--json"}).json();
  CHECK(burnt["tick"] == Value(at + 1));
  CHECK(burnt["parting"] == Value("step"));
  CHECK(burnt["systems"] == Value::array({"torches"}));
  CHECK(burnt["field"].to_json() == Has{"fuel"});
}

TEST_CASE_METHOD(Tool, "explain says when an agent that has gone was there") {
  EntityId crab;
  write("keep.wits", keep_recording([&](KeepGame& game) {
          if (game.world.tick() == 50) crab = *game.world.entities().add({.name = "crab"});
          if (game.world.tick() == 90) game.world.entities().remove(crab);
        }));
  CHECK(run({"explain", "keep.wits", "--agent", "crab"}).errors ==
        Has{"first there at tick 51, and last at 90"});
}

TEST_CASE_METHOD(Tool, "view writes the page of any recording, whole or not at all") {
  const std::string bytes = keep_recording([](KeepGame&) {});
  write("keep.wits", bytes);
  write("cut.wits", bytes.substr(0, bytes.size() / 2));
  write("text.wits", "hello");
  CHECK(run({"view", "keep.wits", "--html", "keep.html", "--json"}).json()["last_tick"] == Value(200));
  CHECK(read("keep.html") == Has{"Shown without the game's code"});
  CHECK(run({"view", "cut.wits", "--html", "cut.html"}).status == 0);
  CHECK(run({"view", source_folder() + "/tests/replay/chased-1.0.wits", "--html", "old.html"}).status == 0);

  const std::string page = read("keep.html");
  CHECK(run({"view", "text.wits", "--html", "keep.html"}).errors == Has{"not a wits recording"});
  CHECK(run({"view", "keep.wits", "--html", "./keep.wits"}).errors == Has{"is the recording"});
  CHECK((read("keep.html") == page && read("keep.wits") == bytes));
}
