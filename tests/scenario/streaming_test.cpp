#include <cli/read_file.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <wits/scenario.hpp>

using namespace wits;
using namespace wits::test;

TEST_CASE("a save that is streamed has the text of its tree, and loads as that tree does") {
  std::size_t tried = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() + "/examples/scenarios")) {
    const std::string file = entry.path().string();
    const std::string text = read_file(file);
    // A mesh needs an adapter.
    if (text.find("wits-scenario") == std::string::npos || text.find(".obj") != std::string::npos) continue;
    CAPTURE(file);
    const ScenarioOptions options{.file = file,
                                  .read_file = [](std::string_view path) { return cli::read_file(path); }};
    Result<Scenario> scenario = Scenario::read(text, options);
    REQUIRE_OK(scenario);
    for (int tick = 0; tick < 150; ++tick) scenario->step().value();
    World& world = scenario->world();
    const std::string save = world.save();
    CHECK(to_json(world) == to_value(world).to_json());
    const Value tree = parse_json(save).value();
    CHECK(tree["seal"] == Value(detail::to_hex(detail::sum_of_keys(tree["systems"]))));
    CHECK(detail::parse_folded_json(save, {}).value() == tree);
    const auto hash = world.hash();
    scenario->step().value();
    REQUIRE_OK(world.load(tree.to_json(2)));
    CHECK(world.hash() == hash);
    ++tried;
  }
  CHECK(tried >= 6);
}

TEST_CASE("a damaged save is refused at the place and for the cause that its whole tree gives") {
  World world;
  Random random(9);
  for (int body = 0; body < 3; ++body) world.entities().add({.name = "é" + std::to_string(body)}).value();
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string save = parse_json(world.save())->to_json(round % 2);
    const std::size_t at = random.below(static_cast<std::uint32_t>(save.size()));
    const std::size_t from = random.below(static_cast<std::uint32_t>(save.size()));
    save.replace(at, random.below(3), save.substr(from, random.below(20)));
    CAPTURE(save);
    World whole;
    World folded;
    const Result<Value> tree = parse_json(save);
    const std::string expected = tree ? refusal(load_value(whole, *tree)) : refusal(tree);
    const Result<LoadReport> loaded = load_json(folded, save);
    CHECK(refusal(loaded) == expected);
    CHECK(folded.hash() == whole.hash());
    refused += loaded ? 0 : 1;
  }
  CHECK(refused > 1000);
}
