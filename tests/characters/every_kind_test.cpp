// Each kind of character against each other, a game's own included.
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "play.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Kind {
  const char* name;
  const char* keys;
};

constexpr std::array<Kind, 9> kinds{{
    {"guard", R"("kind": "guard", "senses": {})"},
    {"soldier", R"("kind": "soldier", "accuracy": 1, "wall_cover": null, "loadout": {"primary": "rifle"})"},
    {"monster", R"("kind": "soldier", "type": "monster")"},
    {"controller", R"("kind": "soldier", "type": "mutant", "creature": "controller")"},
    {"fighter", R"("kind": "fighter")"},
    {"creature", R"("kind": "creature", "species": "dog", "moods": {"aggression": 1, "boldness": 1})"},
    {"agent", R"("kind": "agent", "brain": {"schema": "wits-tree", "root": {"type": "sequence", "children": [
                  {"type": "condition", "name": "knows_enemy"}, "attack"]}})"},
    {"intruder", R"("kind": "intruder", "senses": {}, "loop": true, "steps": [{"do": "attack"}])"},
    {"troll", R"("kind": "agent", "brain": {"schema": "wits-tree", "root": "smash"})"},
}};

/// A game's own task, which knows nothing of any kit.
Status smash(const TaskContext& context) {
  auto& characters = context.get<CharacterSystem>();
  const Focus& enemy = characters.find(context.self)->knows.enemy;
  if (!enemy.position) return Status::running;
  characters.crowd().go_to(context.self, *enemy.position, {.tolerance = 1.2F}).value();
  characters.strike({context.self, enemy.entity, BlowKind::melee, 5, "club"}, {.reach = 3.5F, .recovery = 1})
      .value();
  return Status::running;
}

Play duel(const Kind& one, const Kind& other, const std::string& map, Vec3 from, Vec3 to, bool are_friends) {
  static const ScenarioKinds own = [] {
    ScenarioKinds made;
    made.tasks.add("smash", &smash).value();
    return made;
  }();
  const auto entry = [](const char* id, const Kind& kind, const char* faction, Vec3 at, Vec3 facing) {
    return std::string(R"({"id": ")") + id + R"(", "hit_points": 100000, "faction": ")" + faction +
           R"(", "position": )" + to_json(at) + R"(, "heading": )" + to_json(on_ground(facing - at)) + ", " +
           kind.keys + "}";
  };
  return Play(
      map +
          R"(, "factions": {"red": {"hostile_to": ["blue"]}, "blue": {"hostile_to": ["red"]}}, "agents": [)" +
          entry("one", one, "red", from, to) + ", " +
          entry("other", other, are_friends ? "red" : "blue", to, from) + "]",
      &own);
}

template <class Check>
void for_each_pair(Check check) {
  for (std::size_t first = 0; first < kinds.size(); ++first) {
    for (std::size_t second = first; second < kinds.size(); ++second) {
      INFO(kinds[first].name << " and " << kinds[second].name);
      check(kinds[first], kinds[second]);
    }
  }
}

/// Keeps the two where they are, and has each know all about the other.
void hold_apart(Play& play, double seconds) {
  const std::array ids{play.id("one"), play.id("other")};
  const std::array places{play.at("one"), play.at("other")};
  for (std::size_t index = 0; index < 2; ++index) {
    play.characters().crowd().set_paused(ids[index], true).value();
    (void)play.characters().perception().tell(ids[index], ids[1 - index], places[1 - index], 0);
    play.characters()
        .orders()
        .give(ids[index], {OrderKind::attack, ids[1 - index], places[1 - index]})
        .value();
  }
  play.run(seconds);
}

}  // namespace

TEST_CASE("enemies of any two kinds notice and hurt each other") {
  for_each_pair([](const Kind& one, const Kind& other) {
    Play play = duel(one, other, room(30, 30), {13, 0, 15}, {17, 0, 15}, false);
    CHECK(
        play.run_until(20, [&] { return play.count("hurt", "one") > 0 && play.count("hurt", "other") > 0; }));
    CHECK(play["one"].knows.attacker == play.id("other"));
    CHECK(play["other"].health < 1);
  });
}

TEST_CASE("friends of any two kinds do not") {
  for_each_pair([](const Kind& one, const Kind& other) {
    Play play = duel(one, other, room(30, 30), {14, 0, 15}, {16, 0, 15}, true);
    CHECK(play.run(8).count("hurt") == 0);
    CHECK_FALSE(play["one"].knows.enemy.entity);
  });
}

TEST_CASE("nothing lands through a wall or a floor") {
  const bool is_wall = GENERATE(true, false);
  for_each_pair([&](const Kind& one, const Kind& other) {
    Play play =
        is_wall ? duel(one, other, R"("map": {"file": "house"})", {3.5F, 0, 13.4F}, {3.5F, 0, 14.9F}, false)
                : duel(one, other, R"("map": {"file": "house"})", {24, 0, 10}, {24, 3, 10.5F}, false);
    hold_apart(play, 5);
    CHECK(play.count("hurt") == 0);
  });
}

TEST_CASE("the same two do hurt each other from there with nothing between") {
  for_each_pair([&](const Kind& one, const Kind& other) {
    Play play = duel(one, other, R"("map": {"file": "house"})", {13.5F, 0, 13.4F}, {13.5F, 0, 14.9F}, false);
    hold_apart(play, 5);
    CHECK(play.count("hurt") > 0);
  });
}

TEST_CASE("every kit runs in the brain registry, takes an order, and dies of its wounds") {
  for (const Kind& kind : kinds) {
    if (std::string(kind.keys).find("agent") != std::string::npos || std::string(kind.name) == "intruder")
      continue;
    INFO(kind.name);
    Play play(room(30, 30) + R"(, "agents": [{"id": "one", "hit_points": 10, "position": [5, 0, 5], )" +
              kind.keys +
              R"(}], "script": [
      {"tick": 5, "do": "order", "agent": "one", "kind": "move_to", "position": [20, 0, 20], "distance": 0.5},
      {"tick": 600, "do": "hurt", "agent": "one", "damage": 4}, {"tick": 610, "do": "hurt", "agent": "one", "damage": 6}])");
    CHECK(play.characters().brains().contains(play.id("one")));
    CHECK(play.run(29).count("order_done") == 1);
    CHECK(distance(play.at("one"), {20, 0, 20}) < 1.5F);
    CHECK(play.run(2).count("hurt") == 2);
    CHECK(play.count("died") == 1);
    CHECK(play.state("one") == "dead");
  }
}

TEST_CASE("a brawl of every kind saves, loads and rewinds bit for bit") {
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    INFO("seed " << seed);
    std::string agents;
    for (std::size_t index = 0; index + 1 < kinds.size(); ++index) {
      agents +=
          std::string(index > 0 ? ", " : "") + R"({"id": ")" + kinds[index].name +
          R"(", "count": 3, "hit_points": 60, "scatter": {"around": [14, 0, 10], "radius": 9}, "faction": ")" +
          ((index + seed) % 3 == 0 ? "red" : "blue") + "\", " + kinds[index].keys + "}";
    }
    const std::string keys =
        R"("map": {"file": "house"}, "seed": )" + std::to_string(seed) + R"(, "agents": [)" + agents + "]";
    Play play(keys);
    play.run(0.85 * seed);
    const std::string save = play.world().save();
    Checkpoint checkpoint;
    play.world().checkpoint(checkpoint);
    const std::uint64_t hash = play.run(10).world().hash();
    CHECK(play.count("died") > 0);
    play.world().rewind(checkpoint);
    CHECK(play.run(10).world().hash() == hash);
    Play loaded(keys);
    REQUIRE_OK(loaded.world().load(save));
    CHECK(loaded.run(10).world().hash() == hash);
  }
}
