// What a scenario is refused for once it has been built.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <wits/scenario.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Result<Scenario> reviewed(const std::string& members, ScenarioOptions options = {}) {
  options.file = "s.json";
  return Scenario::read(R"({"schema": "wits-scenario", "version": 1, "ticks": 50,)" + members + '}', options);
}

/// Reads one of `slips/`, with `from` changed to `to` in it and in the files that it names.
Result<Scenario> slip_file(const std::string& name, const std::string& from = "\t",
                           const std::string& to = {}) {
  const auto edited = [=](std::string_view file) -> Result<std::string> {
    std::string text = read_file(source_folder() + "/tests/scenario/slips/" + std::string(file));
    if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
    return text;
  };
  return Scenario::read(*edited(name), {.file = name, .read_file = edited});
}

std::ptrdiff_t count_at_the_end(Result<Scenario> scenario, ExpectationStatus status) {
  REQUIRE_OK(scenario);
  while (scenario->world().tick() < scenario->ticks()) scenario->step().value();
  return std::ranges::count(scenario->expectations(), status, &ExpectationResult::status);
}

}  // namespace

TEST_CASE("a misspelt faction or species is refused with both names and its place, and works when mended") {
  CHECK(
      refusal(slip_file("faction-case.json")) ==
      R"(faction-case.json:7:45: agents[1].faction: unknown faction or species "Watch"; did you mean "watch", )"
      R"(as on line 3 of factions.json? If it is meant, list it under "names")");
  CHECK(
      refusal(slip_file("hostile-to.json")) ==
      Has{R"(factions-typo.json:3:40: factions.watch.hostile_to[0]: unknown faction or species "theives"; did you mean "thieves")"});
  CHECK(refusal(slip_file("fears.json")) ==
        Has{R"(fears.json:6:29: species[0].fears[0]: unknown faction or species "dgo"; did you mean "dog")"});
  CHECK(count_at_the_end(slip_file("faction-case.json", "Watch", "watch"), ExpectationStatus::met) == 1);
  CHECK(count_at_the_end(slip_file("hostile-to.json", "theives", "thieves"), ExpectationStatus::met) == 1);
  CHECK(count_at_the_end(slip_file("fears.json", "dgo", "dog"), ExpectationStatus::met) == 1);
  CHECK(refusal(slip_file("hostile-to.json", R"("factions":)", R"("names": ["theives"], "factions":)")) ==
        "accepted");
}

TEST_CASE("a misspelt expectation is refused, and fails when spelt right") {
  CHECK(refusal(slip_file("expect.json")) ==
        Has{R"(9:13: expect[0].event: unknown event "atack"; did you mean "attack")"});
  CHECK(refusal(slip_file("expect.json", "atack", "attack")) ==
        Has{R"(10:13: expect[1].state: unknown state "chace"; did you mean "chase")"});
  CHECK(refusal(slip_file("expect-spelt-right.json", R"("by_tick": 200)", R"("by_tick": 2000)")) ==
        Has{"expect[2].by_tick: tick 2000 is past the end, which is tick 200"});
  CHECK(count_at_the_end(slip_file("expect-spelt-right.json"), ExpectationStatus::failed) == 3);
}

TEST_CASE("each kind of name is refused as a near miss, and taken when it is declared") {
  const std::string soldier = R"("agents": [{"id": "a", "kind": "soldier", )";
  const std::string sheep = R"("agents": [{"id": "a", "kind": "creature", "species": "sheep")";
  const std::string villager =
      R"("agents": [{"id": "a", "kind": "villager", "cues": ["market"], "phase_id": "siege",
      "schedule": {"slot_selection": "state-aware", "entries": [{"id": "e", "position": [0, 0, 0], )";
  const std::string traveller =
      R"("agents": [{"id": "w", "kind": "fighter", "count": 0}, {"id": "a", "kind": "traveller",
      "map_id": "wilds", "tags": ["night"], "encounters": {"entries": [{"id": "e", "payload": "w", )";
  const auto [slip, meant, members] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"alhpa", "alpha", soldier + R"("squad": "alpha"}, {"id": "b", "kind": "soldier", "squad": "alhpa"}])"},
      {"Rebels", "rebels",
       soldier + R"("faction": "Rebels"}, {"id": "b", "kind": "soldier", "faction": "rebels"},
                                        {"id": "c", "kind": "intruder", "faction": "rebels"}])"},
      {"bloodsuker", "bloodsucker", soldier + R"("type": "mutant", "creature": "bloodsuker"}])"},
      {"rifel", "rifle", soldier + R"("figures": {"armory": {"weapons": [{"name": "rifel"}]}}}])"},
      {"patorl", "patrol",
       soldier + R"("figures": {"animation": {"clips": [{"name": "patorl", "base": "x"}]}}}])"},
      {"gunfrie", "gunfire",
       soldier + R"("rank": 1}], "script": [{"tick": 1, "do": "noise", "agent": "a", "kind": "gunfrie"}])"},
      {"monstres", "monsters",
       R"("agents": [{"id": "a", "kind": "fighter", "team": "monstres"}, {"id": "b", "kind": "fighter"}])"},
      {"sumon", "summon",
       R"("agents": [{"id": "a", "kind": "fighter", "boss": {"phases": [{"health_threshold": 1, "attacks": [{"type": "sumon"}]}]}}])"},
      {"Bees", "bees",
       R"("agents": [{"id": "a", "kind": "nav", "group": "bees"}, {"id": "b", "kind": "nav", "group": "Bees"}])"},
      {"shep", "sheep", R"("species": {"id": "shep", "radius": 1})"},
      {"acrons", "acorns",
       R"("species": {"id": "pig", "eats": ["acrons"]}, "places": [{"kind": "acorns", "position": [0, 0, 0]}])"},
      {"watre", "water", sheep + R"(}], "places": [{"kind": "watre", "position": [0, 0, 0]}])"},
      {"hungre", "hunger",
       sheep + R"(}], "script": [{"tick": 1, "do": "feel", "agent": "a", "inputs": {"hungre": 1}}])"},
      {"grase", "graze",
       R"("species": {"id": "pig", "extra_actions": [{"name": "grase", "behavior": "graze"}]})"},
      {"door", "Door", R"("styles": {"porter": {"costs": {"door": 2}}})"},
      {"exposed", "Exposed", R"("zones": [{"id": "z", "label": "exposed", "radius": 1}])"},
      {"wrold", "world", villager + R"("map_id": "wrold"}]}}])"},
      {"markt", "market", villager + R"("map_id": "world", "when": {"required_cue_ids": ["markt"]}}]}}])"},
      {"seige", "siege", villager + R"("map_id": "world", "when": {"phase_id": "seige"}}]}}])"},
      {"wlids", "wilds", traveller + R"("maps": ["wlids"]}]}}])"},
      {"nihgt", "night", traveller + R"("required_tags": ["nihgt"]}]}}])"},
      {"laddre", "ladder",
       R"("agents": [{"id": "a", "kind": "nav"}], "expect": [{"event": "link_started", "detail": "laddre"}])"},
  }));
  CHECK(refusal(reviewed(members)) == Has{'"' + slip + "\"; did you mean \"" + meant + '"'});
  CHECK(refusal(reviewed(members)).starts_with("s.json:"));
  Result<Scenario> declared = reviewed(R"("names": [")" + slip + "\"]," + members);
  REQUIRE_OK(declared);
  REQUIRE_OK(declared->step());
}

TEST_CASE("siblings, absent species and names that are both defined are legal") {
  REQUIRE_OK(
      reviewed(R"("species": [{"id": "rat", "fears": ["cat", "bat", "lynx"]}, {"id": "crow"}, {"id": "moose"},
                                     {"id": "zergling"}, {"id": "zerglink"}],
    "agents": [{"id": "a", "kind": "soldier", "faction": "red-a", "squad": "squad1"},
               {"id": "b", "kind": "soldier", "faction": "red-b", "squad": "squad2"}])"));
}

TEST_CASE("an expectation that nothing can bring about is refused") {
  const std::string cast = R"("agents": [{"id": "g", "kind": "guard"}, {"id": "n", "kind": "nav"},
                                         {"id": "none", "kind": "nav", "count": 0}], "expect": [)";
  const auto verdict = [&](const std::string& line) { return refusal(reviewed(cast + line + ']')); };
  CHECK(verdict(R"({"event": "shot", "at_most": 0})") ==
        Has{R"(nothing in this scenario can raise the event "shot")"});
  CHECK(verdict(R"({"event": "spotted"})") == Has{"can raise the event"});
  CHECK(verdict(R"({"state": "graze"})") == Has{R"(can be in the state "graze")"});
  CHECK(verdict(R"({"agent": "n", "state": "chase"})") == Has{R"(no agent of the entry "n")"});
  CHECK(verdict(R"({"event": "state_changed", "detail": "asleep"})") == Has{R"(the state "asleep")"});
  CHECK(verdict(R"({"agent": "none", "event": "arrived"})") == Has{"has no members"});
  CHECK(verdict(R"({"agent": "n", "event": "arrived"}, {"state": "chase"})") == "accepted");
  CHECK(refusal(reviewed(R"("names": ["shot"],)" + cast + R"({"event": "shot"}])")) == "accepted");
}

TEST_CASE("a game's own kind may say what it brings about, and works without") {
  ScenarioKinds kinds;
  const auto read_turret = [](Archive&, const ScenarioSetup&) -> AgentMaker {
    return [](EntityId) { return Result<void>{}; };
  };
  kinds.agents.add("turret", read_turret).value();
  const auto verdict = [&](const std::string& event) {
    return refusal(reviewed(R"("agents": [{"id": "t", "kind": "turret", "position": [1, 2, 0]}],
        "script": [{"tick": 1, "do": "order", "agent": "t", "kind": "hold"}], "expect": [{"event": ")" +
                                event + "\"}]",
                            {.kinds = &kinds}));
  };
  CHECK(verdict("overheated") == "accepted");
  kinds.outcomes.add("turret", {.events = {"fired"}}).value();
  CHECK(verdict("fired") == "accepted");
  CHECK(verdict("fierd") == Has{R"(did you mean "fired")"});
  CHECK(verdict("overheated") == Has{R"(there may be "fired")"});
}

TEST_CASE("a script line past the end, or an order to one who takes none, is refused") {
  const auto script = [](const std::string& agent, const std::string& line) {
    return R"("agents": [{"id": "a", )" + agent + R"(}], "script": [{"agent": "a", )" + line + "}]";
  };
  const std::string late = script(R"("kind": "nav")", R"("tick": 51, "do": "remove")");
  CHECK(refusal(reviewed(late)) == Has{"script[0].tick: tick 51 is past the end"});
  CHECK(refusal(reviewed(late, {.last_tick = 51})) == "accepted");
  const std::string order = R"("tick": 50, "do": "order", "kind": "hold")";
  CHECK(refusal(reviewed(script(R"("kind": "nav")", order))) == Has{R"("nav" takes no orders)"});
  CHECK(refusal(reviewed(script(R"("kind": "guard")", order))) == "accepted");
  CHECK(refusal(reviewed(script(R"("kind": "soldier", "figures": {"uses": {"orders": false}})", order))) ==
        Has{"takes no orders"});
  CHECK(refusal(reviewed(script(R"("kind": "soldier")", order))) == "accepted");
}

TEST_CASE("a position off the map, or with z for up, is refused") {
  const std::string map = R"("map": {"rows": ["....", "....", "...."]}, )";
  const auto agent = [](const std::string& keys) { return R"("agents": [{"id": "a", )" + keys + "}]"; };
  const std::string outside = map + agent(R"("kind": "nav", "position": [9, 0, 1])");
  CHECK(refusal(reviewed(outside)) ==
        Has{"agents[0].position: [9,0,1] is off the map, which has x from 0 to 4"});
  CHECK(refusal(reviewed(map + agent(R"("kind": "guard", "route": [[1, 0, 1], [1, 0, -1]])"))) ==
        Has{"route[1]: [1,0,-1] is off the map"});
  CHECK(refusal(reviewed(map + agent(R"("kind": "nav", "target": [3, 2, 0])"))) ==
        Has{"did you mean [3,0,2]?"});
  CHECK(refusal(reviewed(agent(R"("kind": "soldier", "position": [3, 2, 0])"))) ==
        Has{"did you mean [3,0,2]?"});

  CHECK(refusal(reviewed(map + agent(R"("position": [9, 2, 0])"))) == "accepted");
  CHECK(refusal(reviewed(map + agent(R"("kind": "nav", "style": "flier", "position": [3, 2, 0])"))) ==
        "accepted");
  CHECK(refusal(reviewed(map + agent(R"("kind": "nav", "target": [9, 0, 1])"))) == "accepted");
  CHECK(
      refusal(reviewed(
          R"("agents": [{"id": "a", "kind": "guard"}, {"id": "b", "kind": "scripted", "position": [1, 50, 0]}])")) ==
      "accepted");
  const auto other_map = [](std::string_view) -> Result<std::string> {
    return "type octile\nheight 1\nwidth 2\nmap\n..\n";
  };
  CHECK(refusal(reviewed(outside, {.read_file = other_map, .map_file = "other.map"})) == "accepted");
}
