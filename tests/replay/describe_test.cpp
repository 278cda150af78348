#include <wits/replay/describe.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string words(const World& world, const Value& reasons) {
  std::string text;
  for (const Sentence& sentence : describe(world, reasons))
    text += std::string(std::size_t{2} * sentence.depth, ' ') + sentence.text + '\n';
  return text;
}

}  // namespace

TEST_CASE("a game's own reasons are listed by their keys and entities by their names") {
  World world;
  const EntityId ann = world.entities().add({.name = "ann"}).value();
  const Value mood = Value::object({{"hit_points", 12.3456}, {"target", to_value(ann)}, {"unset", nullptr}});
  CHECK(words(world, Value::object({{"mood", mood}})) == "Mood: hit points 12.35; target ann.\n");
}
