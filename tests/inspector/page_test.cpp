#include <cstddef>
#include <cstdint>
#include <replay/reel.hpp>
#include <string>
#include <support/keep_game.hpp>
#include <support/test.hpp>
#include <wits/adapters/inspector.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Value data_of(const Result<std::string>& page) {
  REQUIRE_OK(page);
  const std::size_t start = page->find('{', page->find("application/json"));
  return parse_json(page->substr(start, page->find("</script>", start) - start)).value();
}

}  // namespace

TEST_CASE("a page has the same states and levels with the game's code as without it") {
  KeepGame game;
  Reel reel(game.world);
  game.run(200);
  const Recording recording = reel.finish();
  std::uint64_t done = 0;
  const Value exact =
      data_of(inspector_page(recording, {.title = "</script>",
                                         .playback = {.set_up = KeepGame::add_code_as_shipped},
                                         .progress = [&](std::uint64_t ticks) { done = ticks; }}));
  const Value filmed = data_of(inspector_page(recording));
  CHECK(done == 200);
  CHECK(exact["title"] == Value("</script>"));
  CHECK(filmed["title"] == Value("run.wits"));
  CHECK(exact["note"] == Value(""));
  CHECK(filmed["note"].to_json() == Has{"without the game's code"});
  CHECK(exact["clips"][0]["maps"].elements().size() >= 2);
  for (const char* part : {"agents", "maps", "mapChanges", "events", "outlines"})
    CHECK(exact["clips"][0][part] == filmed["clips"][0][part]);
}

TEST_CASE("a page is refused if the code that it is given does not play the recording") {
  KeepGame game;
  Reel reel(game.world);
  game.run(20);
  const auto add_other_code = [](World& world) {
    world.add_system<Torches>().burn = 2;
    return KeepGame::add_code_as_shipped(world);
  };
  CHECK(refusal(inspector_page(reel.finish(), {.playback = {.set_up = add_other_code}})) ==
        Has{"tick 1 does not play back"});
}
