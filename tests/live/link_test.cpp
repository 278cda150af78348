#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <support/keep_game.hpp>
#include <support/test.hpp>
#include <thread>
#include <utility>
#include <vector>
#include <wits/adapters/live.hpp>

#include "client.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A game with a link. The test's own thread is the game's.
struct LiveGame {
  /// Runs frames while another thread does the asking, and returns what that returns.
  template <class Work>
  auto while_running(Work work) {
    decltype(work()) result{};
    std::atomic<bool> is_done = false;
    std::thread asker([&] {
      result = work();
      is_done = true;
    });
    while (!is_done) frame();
    asker.join();
    return result;
  }

  void frame() {
    if (link.update()) rollback > 0 ? roll_back_and_step() : game.step();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  void roll_back_and_step() {
    const std::uint64_t now = game.world.tick();
    if (now >= rollback) game.world.rewind(ring[(now - rollback) % ring.size()]);
    while (game.world.tick() <= now) {
      game.world.checkpoint(ring[game.world.tick() % ring.size()]);
      game.step();
    }
  }
  void attach() {
    while (!link.is_attached()) while_running([&] { return page.poll(); });
  }
  Reply command(const std::string& body) {
    return while_running([&] { return page.command(body); });
  }
  Value status_once_paused() {
    Value status;
    while (status["isPaused"] != Value(true)) status = while_running([&] { return page.poll(); });
    return status;
  }
  [[nodiscard]] bool is_as_if_unwatched() const {
    KeepGame alone;
    while (alone.world.tick() < game.world.tick()) alone.step();
    return alone.world.hash() == game.world.hash();
  }
  [[nodiscard]] Value board() const { return game.world.explain(game.warden)["brains"]["blackboard"]; }

  std::uint64_t rollback = 0;  ///< how many ticks each frame runs again
  std::array<Checkpoint, 16> ring;
  std::string brain{warden_tree};
  std::string logged;
  KeepGame game{[this](std::string_view) -> Result<std::string> { return brain; }};
  LiveLink link =
      LiveLink::start(game.world, {.log = [this](std::string_view news) { logged += news; }}).value();
  Client page{link.address()};
  std::string warden = to_json(game.warden);
};

}  // namespace

TEST_CASE_METHOD(LiveGame, "a link listens on loopback, with a token of its own, and serves only its page") {
  CHECK(link.address().starts_with("http://127.0.0.1:"));
  CHECK(page.token.size() == 32);
  World other;
  CHECK(Client(LiveLink::start(other)->address()).token != page.token);
  CHECK(refusal(LiveLink::start(other, {.port = page.port})) == Has{"another program may have that port"});

  CHECK(page.ask("/").body == Has{"<!DOCTYPE html>"});
  for (const char* path : {"/CMakeLists.txt", "/../CMakeLists.txt", "/%2e%2e/CMakeLists.txt", "/poll"})
    CHECK(page.ask(path).status == 404);
  CHECK(!link.is_attached());
}

TEST_CASE_METHOD(LiveGame, "a wrong token, origin or host is refused, and the game goes on unchanged") {
  attach();
  std::vector<Client> strangers(9, page);
  strangers[0].token = "";
  strangers[1].token.pop_back();
  strangers[2].token += '0';
  strangers[3].token[0] = strangers[3].token[0] == 'a' ? 'b' : 'a';
  strangers[4].headers = "Origin: http://site.example\r\n";
  strangers[5].headers = "Origin: null\r\n";
  strangers[6].headers = "Origin: http://127.0.0.1:1\r\n";
  strangers[7].host = "site.example:" + std::to_string(page.port);
  strangers[8].headers = "Origin: http://" + page.host + "\r\nOrigin: http://site.example\r\n";
  const std::string set = R"({"do": "set", "key": "rings", "value": 50, "agent": )" + warden + "}";
  for (const Client& stranger : strangers) {
    INFO(stranger.request("/"));
    for (const auto& asked : {std::pair<std::string, std::string>{"/", ""},
                              {"/recording", ""},
                              {"/poll", "{}"},
                              {"/command", set}})
      CHECK(while_running([&] { return stranger.ask(asked.first, asked.second); }).status == 403);
  }
  CHECK(is_as_if_unwatched());

  page.headers = "Origin: http://" + page.host + "\r\n";
  attach();
  CHECK(command(set).status == 200);
  CHECK(!is_as_if_unwatched());
}

TEST_CASE_METHOD(LiveGame, "oversized and malformed messages are refused, and the game goes on unchanged") {
  attach();
  const std::string huge = page.request("/command", std::string(20000, ' ') + R"({"do": "pause"})");
  CHECK(while_running([&] { return page.send_raw(huge.substr(0, huge.find("\r\n\r\n") + 4)); }).status ==
        413);
  CHECK(while_running([&] { return page.send_raw(huge); }).status != 200);
  Client wordy = page;
  wordy.headers = "X-Long: " + std::string(40000, 'x') + "\r\n";
  CHECK(while_running([&] { return wordy.command(R"({"do": "pause"})"); }).status != 200);

  const std::string set = R"({"do": "set", "agent": )" + warden;
  const std::vector<std::pair<std::string, std::string>> refused{
      {"{", "end"},
      {std::string(500, '['), "deep"},
      {R"({"do": "paws"})", "pause"},
      {R"({"do": "add_breakpoint"})", "breakpoint"},
      {R"({"do": "set", "agent": [900, 1], "key": "rings", "value": 1})", "agent"},
      {set + R"(, "key": "ring", "value": 1})", "has no"},
      {set + R"(, "key": "rings", "value": "many"})", "rings"},
      {set + R"(, "key": "rings", "value": 0.5})", "rings"},
      {set + R"(, "key": "post", "value": [1e30, 0, 0]})", "post"}};
  for (const auto& [message, cause] : refused) {
    INFO(message);
    while_running([&] { return page.poll(); });
    attach();  // again, if a slow build has let it be dropped
    const Reply reply = command(message);
    CHECK(reply.status / 100 == 4);
    CHECK(reply.body == Has{cause});
  }
  CHECK(is_as_if_unwatched());
}

TEST_CASE_METHOD(LiveGame, "requests that are cut short or mangled at random leave the game unchanged") {
  attach();
  Random random(11);
  const std::vector<std::string> sound{
      page.request(
          "/command",
          R"({"do": "add_breakpoint", "breakpoint": {"kind": "node", "name": "wait", "path": [1, 1]}})"),
      page.request("/command", R"({"do": "step"})"), page.request("/recording"), page.request("/")};
  for (int round = 0; round < 300; ++round) {
    std::string bytes = sound[random.below(4)];
    const auto somewhere = [&] { return random.below(static_cast<std::uint32_t>(bytes.size())); };
    if (round % 3 == 0) bytes.resize(1 + somewhere());
    for (int changes = round % 3; changes > 0; --changes)
      bytes[somewhere()] = static_cast<char>(random.below(256));
    while_running([&] {
      if (round % 2 == 0) return page.send_raw(bytes).status;
      Connection(page.port).write(bytes);
      return 0;
    });
  }
  CHECK(page.ask("/").status == 200);
  CHECK(is_as_if_unwatched());
}

TEST_CASE_METHOD(LiveGame, "a page that vanishes while it has paused the game lets it go on") {
  attach();
  REQUIRE(command(R"({"do": "pause"})").status == 200);
  CHECK(!link.update());
  // It also leaves requests half sent, and answers unread.
  std::deque<Connection> left;
  for (const std::string& bytes :
       {page.request("/recording"), page.request("/"), std::string("POST /poll HT")})
    left.emplace_back(page.port).write(bytes);
  const std::uint64_t paused_at = game.world.tick();
  while (link.is_attached()) frame();
  CHECK(link.update());
  CHECK(game.world.tick() <= paused_at + 1);
  game.run(100);
  CHECK(is_as_if_unwatched());
  CHECK(while_running([&] {
          return page.ask("/poll", Value::object({{"page", page.page}}).to_json());
        }).status == 410);
}

TEST_CASE_METHOD(LiveGame, "breakpoints stop the game on the step that sets them off, and change no hash") {
  attach();
  const auto stop_at = [&](const std::string& breakpoint) {
    REQUIRE(command(R"({"do": "add_breakpoint", "breakpoint": )" + breakpoint + "}").status == 200);
    REQUIRE(command(R"({"do": "resume"})").status == 200);
    const Value stop = status_once_paused()["stoppedBy"];
    REQUIRE(command(R"({"do": "remove_breakpoint", "breakpoint": )" + breakpoint + "}").status == 200);
    CHECK(stop["tick"] == Value(game.world.tick()));
    CHECK(stop["agent"] == to_value(game.warden));
  };
  const auto activity = [&] { return game.world.activity(game.warden); };
  stop_at(R"({"kind": "event", "name": "bell_rung"})");
  CHECK(std::ranges::count(game.world.events(), Name("bell_rung"), &Event::name) == 1);
  stop_at(R"({"kind": "node", "name": "rounds", "agent": )" + warden + "}");
  CHECK(activity() != "ring_bell");
  stop_at(R"({"kind": "state", "name": "ring_bell"})");
  CHECK(activity() == "ring_bell");
  stop_at(R"({"kind": "node", "name": "wait", "path": [1, 1]})");
  CHECK(activity() == "wait");

  const std::uint64_t before = game.world.tick();
  for (int step = 0; step < 3; ++step) REQUIRE(command(R"({"do": "step"})").status == 200);
  for (int idle = 0; idle < 10; ++idle) frame();
  CHECK(game.world.tick() == before + 3);
  CHECK(is_as_if_unwatched());
}

TEST_CASE_METHOD(LiveGame,
                 "a changed value and a reloaded brain are in the recording that a page downloads") {
  attach();
  REQUIRE(command(R"({"do": "set", "key": "post", "value": [2, 0, 8], "agent": )" + warden + "}").status ==
          200);
  CHECK(board()["post"]["vector"] == Value(Vec3{2, 0, 8}));

  const std::string good =
      std::exchange(brain, "{\n\"schema\": \"wits-tree\", \"version\": 1, \"root\": \"ring_bel\"}");
  while (logged.empty()) while_running([&] { return page.poll(); });
  CHECK(logged == Has{"warden.json:2"});
  brain = good;
  brain.replace(brain.find(R"("add": 1)"), 8, R"("add": 100)");
  while (board()["rings"]["integer"].as_number() < 100) while_running([&] { return page.poll(); });
  CHECK(logged == Has{"Reloaded the brain \"warden\""});

  REQUIRE(command(R"({"do": "pause"})").status == 200);
  const Recording recording =
      Recording::read(while_running([&] { return page.ask("/recording"); }).body).value();
  Result<Playback> playback = Playback::start(recording, {.set_up = KeepGame::add_code_as_shipped});
  REQUIRE_OK(playback);
  REQUIRE_OK(playback->seek(recording.last_tick()));
  CHECK(playback->world().hash() == game.world.hash());
}

TEST_CASE_METHOD(
    LiveGame, "under rollback a reload and an edit last, and each hit of a breakpoint stops the game once") {
  rollback = GENERATE(1U, 6U, 15U);
  while (game.world.tick() < 20) frame();
  brain.replace(brain.find(R"("rounds")"), 8, R"("stroll")");
  while (logged.empty()) frame();
  for (int more = 0; more < 20; ++more) frame();
  CHECK(game.world.explain(game.warden).to_json() == Has{"stroll"});

  attach();
  REQUIRE(command(R"({"do": "set", "key": "rings", "value": "9007199254740993", "agent": )" + warden + "}")
              .status == 200);
  for (int more = 0; more < 20; ++more) frame();
  CHECK(board()["rings"]["integer"].as_number() > 9e15);

  REQUIRE(command(R"({"do": "add_breakpoint", "breakpoint": {"kind": "node", "name": "alarm"}})").status ==
          200);
  std::uint64_t last_stop = 0;
  for (int stop = 0; stop < 4; ++stop) {
    const std::uint64_t tick = status_once_paused()["stoppedBy"]["tick"].to_uint64().value_or(0);
    CHECK(tick > last_stop + 10);
    last_stop = tick;
    REQUIRE(command(R"({"do": "resume"})").status == 200);
  }
  CHECK(logged.find("Reloaded") == logged.rfind("Reloaded"));
}

TEST_CASE("a link that ends does not wait for its pages") {
  KeepGame game;
  Result<LiveLink> link = LiveLink::start(game.world);
  const Client page(link->address());
  const Connection waiting(page.port);
  waiting.write(page.request("/poll", "{}"));
  while (!link->is_attached()) (void)link->update();
  link = Error(ErrorCode::io, "", "ended");
  CHECK(!Connection(page.port).is_open());
  game.run(10);
  CHECK(FlightRecorder::start(game.world));
}
