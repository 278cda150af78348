#include <string>

#include "paddock.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a species file that is loaded again gives what a fresh start does") {
  Random random(GENERATE(1U, 2U, 3U));
  const auto some_file = [&] {
    std::string file =
        random.below(2) == 0 ? R"({"inputs": {"health": 1}, "species": [)" : R"({"species": [)";
    for (const std::string id : {"sheep", "dog", "yak"}) {
      if (id != "yak" && random.below(3) == 0) continue;
      file += R"({"id": ")" + id + "\",";
      for (const char* key :
           {R"("run_speed": 9,)", R"("fears": ["cat"],)", R"("senses": {"fov": 90},)", R"("needs": [],)"})
        file += random.below(2) == 0 ? key : "";
      file += detail::concat(R"("radius": 0.)", 1 + random.below(9), "},");
    }
    return file + "]}";
  };
  const std::string second = some_file();
  const auto start = [&](Paddock& farm, const std::string& first) {
    REQUIRE_OK(farm.ai.load_species(first, "first.json"));
    REQUIRE_OK(farm.ai.declare_input("mana", 0.5));
    REQUIRE_OK(farm.ai.define_species({.id = "llama", .run_speed = 4}));
    REQUIRE_OK(farm.ai.load_species(second, "second.json"));
    REQUIRE_OK(farm.ai.load_species(R"({"id": "dog", "scent": 0.5})"));
  };
  Paddock live;
  start(live, some_file());
  const EntityId sheep = live.add("sheep", 0, 0);
  for (int edit = 0; edit < 4; ++edit) {
    const std::string first = some_file();
    REQUIRE_OK(live.ai.load_species(first, "first.json"));
    live.run(0.2);
    Paddock fresh;
    start(fresh, first);
    CHECK(live.ai.save_species() == fresh.ai.save_species());
    CHECK(live.world.entities()[sheep].max_speed == fresh.ai.find_species("sheep")->run_speed);
  }
}

TEST_CASE("a slip that a file let through can be mended by loading it again") {
  Paddock farm;
  REQUIRE_OK(farm.ai.load_species(R"({"id": "yak", "eats": ["lihcen"]})", "yak.json"));
  CHECK(refusal(farm.ai.add_place("lichen", {})) == Has{"lihcen"});
  REQUIRE_OK(farm.ai.load_species(R"({"id": "yak", "eats": ["lichen"]})", "yak.json"));
  CHECK(refusal(farm.ai.add_place("lichen", {})) == "accepted");
}

TEST_CASE("an action may read an input that only the game's calls name") {
  const auto goose_with = [](const std::string& input) {
    return R"({"id": "goose", "actions": [{"name": "retreat", "behavior": "flee", "weight": 2.5, "considerations": [
      {"input": ")" +
           input +
           R"(", "curve": "logistic", "mid": 0.3, "steepness": -12}, {"input": "threat", "curve": "linear"}]},
      {"name": "idle", "weight": 0.3}]})";
  };
  Paddock farm;
  const EntityId goose = farm.add("goose", 0, 0);
  farm.add_actor("dog", 0, 3);
  REQUIRE_OK(farm.ai.set_input(goose, "health", 1));
  CHECK(refusal(farm.ai.load_species(goose_with("helth"))) == Has{R"("helth"; did you mean "health")"});
  REQUIRE_OK(farm.ai.load_species(goose_with("health")));
  CHECK(refusal(farm.ai.set_input(goose, "helth", 0)) == Has{R"("helth"; did you mean "health")"});
  farm.run(2);
  CHECK(farm.doing(goose) == "idle");
  REQUIRE_OK(farm.ai.set_input(goose, "health", 0.1));
  farm.run(0.5);
  CHECK(farm.doing(goose) == "retreat");
}
