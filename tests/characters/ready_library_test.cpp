// The tasks, conditions and inputs that brain files can name.
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "play.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string when(const std::string& condition, const std::string& parameters, const std::string& then) {
  return R"({"type": "sequence", "children": [{"type": "condition", "name": ")" + condition +
         R"(", "parameters": {)" + parameters + "}}, " + then + "]}";
}

std::string signal(const std::string& event) { return task("raise", R"("event": ")" + event + '"'); }

std::string orc(const std::string& root, const std::string& keys = R"("position": [5, 0, 5])") {
  return R"({"id": "orc", "kind": "agent", "faction": "orcs", )" + keys + ", " + tree(root) + "}";
}

}  // namespace

TEST_CASE("an agent patrols, looks into a noise, and goes on with its route") {
  Play play(room(30, 30) + R"(, "agents": [)" +
            orc(R"({"type": "reactive_selector", "children": ["investigate", "patrol"]})",
                R"("position": [5, 0, 5], "route": [[5, 0, 5], [15, 0, 5], [15, 0, 15]])") +
            R"(], "script": [{"tick": 60, "do": "noise", "position": [5, 0, 20], "range": 30}])");
  CHECK(play.run(2).state("orc") == "patrol");
  CHECK(play.run_until(10, [&] { return distance(play.at("orc"), {5, 0, 20}) < 1; }));
  CHECK(play.state("orc") == "investigate");
  CHECK(play.run(7).count("gave_up") == 1);
  CHECK(play.run_until(20, [&] { return distance(play.at("orc"), {15, 0, 5}) < 0.6F; }));
  CHECK(play.run_until(10, [&] { return distance(play.at("orc"), {15, 0, 15}) < 0.6F; }));
}

TEST_CASE("an agent takes the cover that its query asks for, and two do not share one place") {
  std::vector<Name> rows(20, std::string(30, '.'));
  rows[6] = rows[13] = std::string(14, '.') + '#' + std::string(15, '.');
  const std::string query = GENERATE("", R"("query": {"spacing": 0, "range": 20})");
  Play play(R"("map": {"rows": )" + to_json(rows) + R"(},
    "places": [{"position": [13.4, 0, 6.3]}, {"position": [13.4, 0, 13.7]}, {"position": [10, 0, 10]}],
    "agents": [{"id": "hero", "kind": "intruder", "faction": "heroes", "position": [27, 0, 10]}, )" +
            orc(R"({"type": "sequence", "children": [)" + task("take_cover", query) + ", " +
                    when("is_hidden", "", signal("safe")) + R"(, {"type": "wait", "seconds": 100}]})",
                R"("count": 2, "position": [16, 0, 8], "heading": [1, 0, 0])") +
            "]");
  CHECK(play.run(8).count("safe") == 2);
  CHECK(distance(play.at("orc-1"), play.at("orc-2")) > (query.empty() ? 0.7F : 5));
}

TEST_CASE("a query that nothing passes fails with its reason, and a bad one is refused with its place") {
  const std::string hero =
      R"({"id": "hero", "kind": "intruder", "faction": "heroes", "position": [5, 0, 12]}, )";
  Play play(room(20, 20) + R"(, "agents": [)" + hero +
            orc(R"({"type": "selector", "children": ["take_cover", {"type": "wait", "seconds": 0.3}]})") +
            "]");
  CHECK(play.run(1).world().explain(play.id("orc")).to_json() == Has{"no place passes its query"});
  CHECK(refusal(Play::read(R"("agents": [)" + orc(task("take_cover", R"("query": {"hiden": true})")) +
                           "]")) == Has{"did you mean \"hidden\""});
}

TEST_CASE("agents take turns at a place") {
  Play play(room(20, 20) +
            R"(, "places": [{"kind": "well", "position": [10, 0, 10], "capacity": 1}], "agents": [)" +
            orc(R"({"type": "sequence", "children": [)" +
                    task("use_place", R"("kind": "well", "seconds": 2)") + ", " + signal("drank") + ", " +
                    task("go_to", R"("target": [2, 0, 18])") + R"(, {"type": "wait", "seconds": 100}]})",
                R"("count": 3, "scatter": {"around": [5, 0, 5], "radius": 3})") +
            "]");
  play.run(25);
  CHECK(play.agents_that("drank", 0) == 3);
  double last = -10;
  for (const Play::Told& told : play.told) {
    if (told.event.name == "drank") CHECK(told.time - std::exchange(last, told.time) >= 2);
  }
}

TEST_CASE("an agent passes over places that it cannot get to") {
  Play play(R"("map": {"rows": )" + to_json(std::vector<Name>(9, "..............##..........")) + R"(},
      "places": [{"kind": "well", "position": [17, 0, 4]}, {"kind": "well", "position": [19, 0, 4]},
                 {"kind": "well", "position": [2, 0, 4]}], "agents": [)" +
            orc(R"({"type": "sequence", "children": [)" + task("use_place", R"("kind": "well")") + ", " +
                    signal("drank") + "]}",
                R"("position": [12, 0, 4])") +
            R"(], "expect": [{"agent": "orc", "event": "drank"}])");
  CHECK(play.run_until(12, [&] { return play.count("drank") > 0; }));
  CHECK(play.at("orc").x < 4);
}

TEST_CASE(
    "an agent with no route keeps to its home on open ground, and does not search for one that it has "
    "killed") {
  Play play(
      R"("agents": [{"id": "hero", "kind": "intruder", "faction": "heroes", "hit_points": 20, "position": [5, 0, 9]}, )" +
      orc(R"({"type": "reactive_selector", "children": ["attack", "investigate", "patrol"]})",
          R"("position": [5, 0, 3])") +
      "]");
  CHECK(play.run(120).count("died", "hero") == 1);
  CHECK(play.count("gave_up") == 0);
  CHECK(distance(play.at("orc"), Vec3{5, 0, 3}) < 11);
}

TEST_CASE("a brain's misspelt place, zone or message is refused, and so is a task that lacks what it needs") {
  const auto with = [](const std::string& root) {
    return refusal(Play::read(R"("places": [{"kind": "water", "position": [1, 0, 1]}],
        "zones": [{"id": "vault", "label": "Vault", "center": [9, 0, 9], "radius": 1}],
        "script": [{"tick": 1, "do": "message", "agent": "orc", "name": "alarm"}], "agents": [)" +
                              orc(root) + "]"));
  };
  CHECK(with(task("use_place", R"("kind": "watter")")) == Has{"\"water\""});
  CHECK(with(when("in_zone", R"("zone": "valut")", "\"wait\"")) == Has{"\"valut\""});
  CHECK(with(when("in_zone", R"("zone": "vault")", "\"wait\"")) == "accepted");
  CHECK(with(task("await_message", R"("message": "alram")")) == Has{"\"alram\""});
  CHECK(with("\"raise\"") == Has{"\"event\""});
  CHECK(with("\"sees_enemy\"") == Has{"is a condition"});
  CHECK(with("\"orc.json\"") == Has{"for a file, write"});
}

TEST_CASE("an agent obeys each kind of order") {
  Play play(room(60, 40) + R"(, "agents": [
      {"id": "boss", "kind": "intruder", "faction": "orcs", "position": [20, 0, 5], "hit_points": 30}, )" +
            orc(R"({"type": "reactive_selector", "children": [)" + when("has_order", "", R"("obey")") +
                R"(, "wait"]})") +
            "]");
  const auto obeys = [&](const Order& order) {
    const std::ptrdiff_t done = play.count("order_done");
    play.characters().orders().give(play.id("orc"), order).value();
    return play.run_until(20, [&] { return play.count("order_done") > done; });
  };
  const auto gap = [&] { return distance(play.at("orc"), play.at("boss")); };
  CHECK(obeys({.kind = OrderKind::move_to, .position = {5, 0, 20}}));
  CHECK(distance(play.at("orc"), {5, 0, 20}) <= 1);
  CHECK(obeys({.kind = OrderKind::interact, .target = play.id("boss")}));
  CHECK(gap() < 1.5F);
  CHECK(obeys({.kind = OrderKind::flee, .target = play.id("boss")}));
  CHECK(gap() > 20);
  CHECK_FALSE(obeys({.kind = OrderKind::follow, .target = play.id("boss")}));
  CHECK(gap() < 3.5F);
  CHECK(obeys({.kind = OrderKind::attack, .target = play.id("boss")}));
  CHECK(play.count("died", "boss") == 1);
  REQUIRE_OK(
      play.characters().orders().give(play.id("orc"), {.kind = OrderKind::move_to, .position = {5, 0, 200}}));
  CHECK(play.run(20).count("order_failed", "orc", "unreachable") == 1);
}

TEST_CASE("an agent that sees its enemy alerts its friends, and sends them word") {
  const std::string watch =
      when("sees_enemy", "",
           R"("alert_friends", )" + task("send", R"("message": "help", "to": "friends")") + R"(, "wait")");
  Play play(
      room(40, 40) +
      R"(, "agents": [{"id": "hero", "kind": "intruder", "faction": "heroes", "position": [5, 0, 15]}, )" +
      orc(watch) +
      R"(, {"id": "friend", "kind": "agent", "faction": "orcs", "position": [15, 0, 5], "heading": [1, 0, 0], )" +
      tree(R"({"type": "sequence", "children": [)" + task("await_message", R"("message": "help")") +
           R"(, "chase", "attack"]})") +
      R"(}, {"id": "far", "kind": "agent", "faction": "orcs", "position": [35, 0, 5], "heading": [1, 0, 0], )" +
      tree(R"("chase")") + "}]");
  play.run(8);
  CHECK(play.count("attack", "friend") > 0);
  CHECK(play.at("far") == Vec3{35, 0, 5});
}

TEST_CASE("an agent reacts once to entering and to leaving a zone, however seldom it thinks") {
  const std::string rate = GENERATE("", R"(, "think_rate": 1)");
  Play play(
      room(30, 10) +
      R"(, "zones": [{"id": "vault", "label": "Vault", "center": [15, 0, 5], "radius": 3}], "agents": [)" +
      orc(R"({"type": "parallel", "children": [)" + task("go_to", R"("target": [28, 0, 5])") +
              R"(, {"type": "repeat", "child": {"type": "succeed", "child": {"type": "selector", "children": [)" +
              when("entered_zone", R"("zone": "vault")", signal("came")) + ", " +
              when("left_zone", R"("zone": "vault")", signal("went")) + "]}}}]}",
          R"("position": [5, 0, 5])" + rate) +
      "]");
  play.run(12);
  for (const char* event : {"came", "went", "zone_entered", "zone_left"}) CHECK(play.count(event) == 1);
}

TEST_CASE("conditions and inputs read what the character knows") {
  const auto holds = [](const std::string& condition, const std::string& parameters = {}) {
    Play play(room(30, 30) +
              R"(, "zones": [{"id": "yard", "label": "Open", "center": [5, 0, 15], "radius": 2}],
      "agents": [{"id": "hero", "kind": "intruder", "faction": "heroes", "position": [5, 0, 15]}, )" +
              orc(when(condition, parameters, signal("held"))) + R"(], "script": [
        {"tick": 5, "do": "hurt", "agent": "orc", "by": "hero", "damage": 40},
        {"tick": 5, "do": "noise", "position": [9, 0, 5], "range": 9},
        {"tick": 5, "do": "order", "agent": "orc", "kind": "custom", "name": "dance"}])");
    return play.run(0.5).count("held") > 0;
  };
  for (const char* condition :
       {"sees_enemy", "knows_enemy", "hears_noise", "has_clue", "can_reach_enemy", "was_hit", "has_order"})
    CHECK(holds(condition));
  CHECK_FALSE(holds("sees_enemy", R"("within": 9)"));
  CHECK_FALSE(holds("is_hurt"));
  CHECK(holds("is_hurt", R"("below": 0.7)"));
  CHECK(holds("has_order", R"("name": "dance")"));
  CHECK_FALSE(holds("has_order", R"("kind": "hold")"));
  CHECK(holds("enemy_in_zone", R"("zone": "Open")"));
  CHECK_FALSE(holds("in_zone", R"("zone": "yard")"));
}

TEST_CASE("a utility set scores the enemies in view, and its task acts on the winner") {
  Play play(room(30, 30) + R"(, "agents": [
      {"id": "near", "kind": "intruder", "faction": "heroes", "position": [5, 0, 9]},
      {"id": "far", "kind": "intruder", "faction": "heroes", "position": [7, 0, 16]},
      {"id": "orc", "kind": "agent", "faction": "orcs", "position": [5, 0, 5], "brain": {"schema": "wits-utility", "actions": [
        {"name": "attack", "parameters": {"ranged": true, "range": 20}, "targets": "enemies",
         "considerations": [{"input": "target_distance", "high": 20}, {"input": "health"}]}]}, "accuracy": 1}])");
  play.run(6);
  CHECK(play.count("hurt", "far") > 0);
  CHECK(play.count("hurt", "near") == 0);
}

TEST_CASE("an action with no subject says why it fails") {
  Play play(R"("agents": [)" + orc(R"({"type": "selector", "children": ["go_to", "wait"]})") + "]");
  CHECK(play.run(0.2).world().explain(play.id("orc")).to_json() == Has{"it has no subject"});
}

TEST_CASE("a reactive switch between two walks leaves the new one walking") {
  Play play(room(30, 30) + R"(, "agents": [)" +
            orc(R"({"type": "reactive_selector", "children": [)" +
                when("has_order", "", task("go_to", R"("target": [5, 0, 25])")) + ", " +
                task("go_to", R"("target": [25, 0, 5])") + "]}") +
            R"(], "script": [{"tick": 40, "do": "order", "agent": "orc", "kind": "hold"}])");
  play.run(1.95);
  for (int tick = 0; tick < 5; ++tick)
    CHECK(play.run(0.05).characters().crowd().status(play.id("orc")) == TripStatus::under_way);
}
