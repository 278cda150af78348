// The scenarios in which the kits of 1.0 did not meet.
#include <string>
#include <string_view>
#include <wits/adapters/obj.hpp>

#include "play.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string text_of(const std::string& name) {
  return read_file(source_folder() + "/tests/characters/scenarios/" + name);
}

Play play_file(const std::string& name, std::string_view old_text = {}, std::string_view new_text = {}) {
  std::string text = text_of(name + ".json");
  if (!old_text.empty()) text.replace(text.find(old_text), old_text.size(), new_text);
  Play play(Scenario::read(text));
  play.run(0.05 * static_cast<double>(play.scenario.ticks()));
  return play;
}

}  // namespace

TEST_CASE("a soldier whom a guard strikes is hurt, and fights back") {
  Play play = play_file("guard-vs-soldier");
  CHECK(play.count("hurt", "s") > 0);
  CHECK(play.count("shot", "s") > 0);
}

TEST_CASE("shots hurt an animal that has hit points, and no other") {
  CHECK(play_file("soldier-vs-sheep").count("hurt") == 0);
  Play play = play_file("soldier-vs-sheep", R"("species":"cow")", R"("species":"cow","hit_points":500)");
  CHECK(play.count("hurt", "cow") > 0);
  CHECK(play.count("scared", "cow") > 0);
}

TEST_CASE("a fighter and a soldier fight") {
  Play play = play_file("fighter-vs-soldier");
  CHECK(play.count("hurt", "s") > 0);
  CHECK(play.count("hurt", "f") > 0);
}

TEST_CASE("no blow crosses a wall of one cell") {
  CHECK(play_file("strike-through-wall").count("attack") == 0);
}

TEST_CASE("a sheep does not see a dog through a wall, with or without a guard about") {
  Play play = play_file(GENERATE("sheep-wall", "sheep-wall-guard"));
  CHECK_FALSE(play.characters().perception().sees(play.id("sheep"), play.id("dog")));
  CHECK(play.count("spotted", "sheep", "sight") == 0);
}

TEST_CASE("a scripted agent has senses, and its steps may be any brain") {
  CHECK(play_file("tree-condition").world().tick() == 20);
  Play sensing = play_file("scripted-senses");
  CHECK(sensing.characters().perception().is_observer(sensing.id("orc")));
  CHECK(play_file("utility-step").world().tick() == 20);
  Play choosing = play_file("utility-step", R"("do":"utility")",
                            R"("do":"utility","actions":[{"name":"go_to","parameters":{"target":[9,0,0]}}])");
  CHECK(choosing.at("orc").x > 1);
}

TEST_CASE("one who flees from a corner gets to safety") {
  Play play = play_file("flee-into-corner");
  CHECK(distance(play.at("r"), play.at("hero")) >= 14.9F);
}

TEST_CASE("six guards who come from one side all strike") {
  CHECK(play_file("no-surround").agents_that("attack", 30) == 6);
}

#ifdef WITS_HAS_OBJ
TEST_CASE("a guard goes down a far ramp to its target, in one chase") {
  const auto read_level = [](const LevelSource& source) -> Result<wits::Level> {
    return wits::Level{
        bake_nav_map(read_obj(source.bytes).value(), {.kind = NavMapKind::multi_level}).value()};
  };
  Play play(Scenario::read(
      text_of("guard-abandons-detour.json"),
      {.read_file = [](std::string_view path) -> Result<std::string> { return text_of(std::string(path)); },
       .read_level = read_level}));
  CHECK(play.run(90).count("attack") > 0);
  CHECK(play.count("state_changed", "g", "chase") == 1);
}
#endif
