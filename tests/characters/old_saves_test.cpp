// Saves of 1.0, in which each kit kept health and enemies in a way of its own.
#include <cstddef>
#include <string>
#include <string_view>

#include "play.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Result<std::string> stored(std::string_view name) {
  return read_file(source_folder() + "/tests/compat/1.0/files/" + std::string(name));
}

struct Opened : Play {
  explicit Opened(const std::string& name)
      : Play(Scenario::read(*stored(name + ".json"), {.read_file = stored})),
        systems(parse_json(*stored(name + ".save.json")).value()["systems"]) {
    REQUIRE_OK(world().load(*stored(name + ".save.json")));
  }

  const Character& of(const Value& record) {
    const Character* character = characters().find(from_json<EntityId>(record["entity"].to_json()).value());
    REQUIRE(character != nullptr);
    return *character;
  }

  Value systems;
};

void check_same_enemy(const Character& character, const Value& saved) {
  CHECK(to_json(character.knows.enemy.entity) == saved["entity"].to_json());
  CHECK(to_json(character.knows.enemy.position) == saved["position"].to_json());
}

}  // namespace

TEST_CASE("a save of 1.0 keeps its soldiers' health and enemies, and the grenades in the air") {
  Opened squad("squad");
  for (const Value& actor : squad.systems["soldiers"]["actors"].elements())
    CHECK(squad.of(actor).health == actor["health"].as_number());
  for (const Value& soldier : squad.systems["soldiers"]["soldiers"].elements())
    check_same_enemy(squad.of(soldier), soldier["knows"]["enemy"]);
  CHECK(squad["red-leader"].knows.enemy.entity == squad.id("blue-1"));
  CHECK(squad.run(1.8).count("exploded") == 3);
}

TEST_CASE("a save of 1.0 keeps what its guards believe, and their homes") {
  Opened keep("guards");
  std::size_t hunting = 0;
  for (const Value& guard : keep.systems["combat"]["combatants"].elements()) {
    check_same_enemy(keep.of(guard), guard["focus"]);
    CHECK(to_json(keep.of(guard).home) == guard["home"].to_json());
    hunting += keep.of(guard).knows.enemy.entity ? 1 : 0;
  }
  CHECK(hunting > 0);
}

TEST_CASE("a save of 1.0 keeps its fighters' wounds and deaths") {
  Opened arena("arena");
  CHECK(arena["hero"].health == Approx(666.0 / 700));
  for (const Value& fighter : arena.systems["fights"]["fighters"].elements())
    CHECK(arena.of(fighter).is_dead() == (fighter["state"] == Value("dead")));
  CHECK(arena.run(1).count("died", "brute") == 0);
}

TEST_CASE("a save of 1.0 that is saved again opens as the same world") {
  const std::string name = GENERATE("arena", "farm", "guards", "squad", "stealth", "town");
  Opened first(name);
  Opened second(name);
  REQUIRE_OK(second.world().load(first.run(1).world().save()));
  CHECK(first.run(3).world().hash() == second.run(3).world().hash());
}
