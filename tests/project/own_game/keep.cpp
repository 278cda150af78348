// keep record FILE   plays for ten seconds, and writes what its flight recorder holds
// keep live          writes warden.json, prints its page's address, and plays until it is killed
// keep page FILE     prints the exact page of a recording
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <string_view>
#include <support/keep_game.hpp>
#include <thread>
#include <vector>
#include <wits/adapters/inspector.hpp>
#include <wits/adapters/live.hpp>

namespace {

using wits::test::KeepGame;

wits::Result<std::string> read_file(std::string_view path) {
  std::ifstream file{std::string(path), std::ios::binary};
  if (!file) return wits::Error(wits::ErrorCode::io, path, "cannot be read");
  return std::string(std::istreambuf_iterator<char>(file), {});
}

void record(const std::string& path) {
  KeepGame game;
  const wits::FlightRecorder recorder = wits::FlightRecorder::start(game.world).value();
  game.run(200);
  std::ofstream(path, std::ios::binary) << recorder.recording().value();
}

[[noreturn]] void play_live() {
  std::ofstream("warden.json") << wits::test::warden_tree;
  KeepGame game(read_file);
  const wits::FlightRecorder recorder = wits::FlightRecorder::start(game.world, {.seconds = 600}).value();
  wits::LiveLink link = wits::LiveLink::start(game.world, {.title = "The keep"}).value();
  std::cout << link.address() << '\n' << std::flush;
  for (;;) {
    if (link.update()) game.step();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

int main(int count, char** values) {
  const std::vector<std::string> arguments(values + 1, values + count);
  if (arguments == std::vector<std::string>{"live"}) play_live();
  if (arguments.size() != 2) return 2;
  if (arguments[0] == "record") {
    record(arguments[1]);
  } else {
    const wits::Recording recording = wits::Recording::read(read_file(arguments[1]).value()).value();
    std::cout
        << wits::inspector_page(recording, {.playback = {.set_up = KeepGame::add_code_as_shipped}}).value();
  }
}
