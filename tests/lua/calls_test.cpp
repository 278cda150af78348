#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Thing 5 stands at (5, 0, 0).
std::optional<Vec3> along_x(std::uint64_t id) {
  return id < 100 ? std::optional(Vec3{static_cast<float>(id), 0, 0}) : std::nullopt;
}

struct Farm : Host {
  Farm() : Host({.locate = along_x}) {}
  CreatureSystem& creatures = world.add_system<CreatureSystem>();
};

/// Two floors of 10 by 20 m, with a gap of 2 m between them along x = 0.
struct Yard : Host {
  Yard() : Host({.level_mesh = share(floors())}) { REQUIRE(run("map = nav.bake()") == "null"); }

  static TriangleMesh floors() {
    return {{{-11, 0, -10},
             {-11, 0, 10},
             {-1, 0, 10},
             {-1, 0, -10},
             {1, 0, -10},
             {1, 0, 10},
             {11, 0, 10},
             {11, 0, -10}},
            {{0, 1, 2}, {0, 2, 3}, {4, 5, 6}, {4, 6, 7}}};
  }
};

}  // namespace

TEST_CASE_METHOD(Farm, "the sample in KKE's manual runs as written", "[cases]") {
  for (const std::string& path : case_files("../reference", "kke.md")) {
    const std::string manual = read_file(path);
    const std::size_t start = manual.find("\nai.add(me");
    REQUIRE(run(R"(me, sheep, dog, cat, goblin, player = 2, 3, 7, 40, 60, 9
      ai.add(sheep, "sheep"); ai.add(dog, "dog"); ai.add(cat, "cat"); ai.add(goblin, "goose"); ai.addActor(player, "farmer")
      function print(...) printed = {...} end)") == "null");
    REQUIRE(run(manual.substr(start, manual.find("\nEvents:", start) - start)) == "null");
    CHECK(ask("printed") == R"(["",1,false])");
    CHECK(creatures.find_species("wolf")->run_speed == 9);
    play(3);
    CHECK(ask("sounds[1]") == "\"bonk\"");
  }
}

TEST_CASE_METHOD(Farm, "a script gives things minds, moods and feelings") {
  REQUIRE(
      run(R"(ai.add(2, "sheep"); ai.add(30, "dog"); ai.add("tom", "cat", {0, 0, 50}); ai.addActor(9, "farmer", Vec(0, 0, -60))
    ai.setMood(30, "boldness", 0.25); ai.setNeed(2, "hunger", 1); ai.setInput(2, "health", 0.5)
    ai.setTeam(30, 2); ai.setTeam(9, 3); ai.feel("tom", 2, "prey")
    ai.declareInput("health", 1)
    ai.defineSpecies{id = "lynx", hunts = {"sheep"}, radius = 0.3, fears = {}, senses = {},
                     temperament = {boldness = 1}})") == "null");
  const EntityId ewe = creatures.find_by_user_id(2);
  CHECK(world.entities()[ewe].position == Vec3{2, 0, 0});
  CHECK(*creatures.input(ewe, "health") == 0.5);
  CHECK(creatures.find_species("lynx")->relations.hunts == Vector<Name>{"sheep"});
  CHECK(
      ask(R"({ai.need(2, "hunger"), ai.input(30, "boldness"), ai.attitude(30, 9), ai.attitude("tom", 2)})") ==
      R"([1,0.25,"hostile","prey"])");
  REQUIRE(run(R"(ai.addPlace("grass", {2, 0, 0}, 3, 77); ai.setHome(2, {1, 0, 0}); ai.setWind{1, 0, 0})") ==
          "null");
  play(1);
  CHECK(ask("{ai.doing(2), ai.animation(2), ai.scores(2).graze > 0.5, is_vec(ai.position(2))}") ==
        R"(["graze","eat",true,true])");
  CHECK(ask("ai.describe(2)") == Has{"graze"});
  CHECK(creatures.perception().scent().wind == Vec3{1, 0, 0});
  CHECK(creatures.find(ewe)->home == Vec3{1, 0, 0});
  REQUIRE(run("ai.setEnabled(2, false); ai.setTransform(9, {1, 0, 2}, {0, 0, 3}, 90)") == "null");
  CHECK_FALSE(world.entities()[ewe].active);
  CHECK(world.entities()[creatures.find_by_user_id(9)].heading == Near{{1, 0, 0}});
  CHECK(ask("{ai.removePlace(77), ai.removePlace(77), ai.remove(2), ai.remove(2), ai.doing(2)}") ==
        R"([true,false,true,false,""])");
}

TEST_CASE_METHOD(Farm, "each order is carried out, and each event is heard") {
  REQUIRE(run(R"(dog, ewe, ball, fox = 1, 2, 3, 4
    ai.add(dog, "dog"); ai.add(ewe, "sheep", {0, 0, 200}); ai.addActor(ball, "farmer", {10, 0, 10})
    last = {}
    ai.on("*", function(name, e) last[name .. e.who] = e end)
    hook.Add("Arrived", "stay_close", function(arrival)
      if arrival.thing ~= nil then ai.follow(dog, arrival.thing, 4) end
    end)
    ai.goTo(dog, {10, 0, 0}, true))") == "null");
  play(5);
  CHECK(ask("{near(last.Arrived1.at, {10, 0, 0}, 1.2), last.Arrived1.thing == nil, "
            "last.StartsDoing1.action}") == R"([true,true,"order_hold"])");
  run("ai.fetch(dog, ball, true)");
  play(5);
  CHECK(ask("{last.Arrived1.thing, ai.doing(dog)}") == R"([3,"order_follow"])");
  run("ai.attack(dog, ball)");
  play(3);
  CHECK(ask("last.Attacks1") == R"({"target":3,"who":1})");
  run("ai.flee(dog, ball)");
  play(3);
  CHECK(ask("near(ai.position(dog), {10, 0, 10}, 8)") == "false");
  run("ai.hold(dog, {0, 0, 0})");
  play(25);
  CHECK(ask("near(ai.position(dog), {0, 0, 0}, 1)") == "true");
  run("ai.free(dog); at = ai.position(ewe); ai.addActor(fox, 'fox', {at.x + 1, 0, at.z}); ai.noise(at, 25, "
      "fox)");
  play(1);
  CHECK(ask("ai.doing(dog):sub(1, 5) ~= 'order'") == "true");
  CHECK(ask("{last.Heard2.by, is_vec(last.Heard2.where), last.Spotted2.what, last.Scared2.of, ai.knows(ewe, "
            "fox), "
            "ai.awareness(ewe, fox) > 0.6}") == "[4,true,4,4,true,true]");
  world.entities().remove(creatures.find_by_user_id(4));
  play(5);
  CHECK(ask("{last.LostSight2.what, last.Calmed2.who, ai.knows(ewe, fox)}") == "[4,2,false]");
}

TEST_CASE_METHOD(Farm, "a script teaches a species, and keeps what it learned") {
  REQUIRE(run(R"(ai.add(1, "cow")
    for lesson = 1, 40 do
      ai.setNeed(1, "hunger", lesson % 2)
      ai.teach(1, lesson % 2 == 1 and "rest" or "wander")
    end)") == "null");
  CHECK(ask("ai.learn('cow')") == "1");
  run("saved = ai.savePolicy('cow'); ai.unlearn('cow')");
  CHECK_FALSE(creatures.policy("cow")->is_trained());
  CHECK(run("ai.loadPolicy('cow', saved)") == "null");
  CHECK(creatures.policy("cow")->accuracy() == 1);
}

TEST_CASE_METHOD(Yard, "a script bakes maps and asks them questions") {
  CHECK(ask("map:info()") == Has{R"("kind":"grid")"});
  CHECK(ask("{map:heightAt{5, 1, 0}, map:heightAt{0, 1, 0} == nil, map:clearanceAt{6, 0, 0}, "
            "map:isWalkable({1.2, 0, 0}, 1)}") == "[0,true,4,false]");
  CHECK(ask("{map:clearLine({3, 0, 0}, {9, 0, 5}, 0.4), map:clearLine({3, 0, 0}, {-3, 0, 0}), "
            "nav.isWalkable{5, 0, 5}}") == "[true,false,true]");
  CHECK(ask("{near(nav.nearestPoint({30, 0, 0}, 1), {10, 0, 0}, 0.6), is_vec(map:nearestPoint{0, 0, 0})}") ==
        "[true,true]");
  REQUIRE(
      run(R"(nav.bake{name = "shed", kind = "multiLevel", center = {5, 0, 5}, size = {x = 4, y = 6, z = 4}, maxSlope = 30}
    nav.bake{name = "raft", kind = "waypoint", vertices = {{50, 0, 0}, {50, 0, 20}, {70, 0, 0}}, triangles = {{1, 2, 3}}})") ==
      "null");
  CHECK(ask("{#nav.maps(), nav.mapAt{5, 0, 5}.kind, nav.mapAt{55, 0, 5}.name, nav.mapAt{99, 0, 0} == nil, "
            "nav.map().name}") == R"([3,"multiLevel","raft",true,"default"])");
  CHECK(ask("{nav.isWalkable({9, 0, 0}, 0, nav.map('shed')), nav.removeMap('shed'), nav.removeMap('shed'), "
            "nav.map('shed') == nil}") == "[false,true,false,true]");
  CHECK(ask("nav.vec{1, 2.5, 3}") == "[1,2.5,3]");
}

TEST_CASE("a bake reads the game's rays, all at once or over several steps") {
  const auto terrain = [](float /*x*/, float /*z*/) { return std::optional(2.0F); };
  Host host({.level_rays = {.terrain = terrain}, .level_bounds = NavBounds{{0, 0, 0}, {40, 9, 40}}});
  host.run("nav.on('baked', function(e) baked = e.info.ready and e.name end); map = nav.bake{spread = true}");
  CHECK(host.ask("nav.findPath({1, 2, 1}, {9, 2, 9})") == Has{"still being baked"});
  host.play(1);
  CHECK(host.ask("{baked, map:heightAt{5, 3, 5}}") == R"(["default",2])");
  CHECK(host.ask("nav.bake{terrain = false}") == Has{"needs a raycast or a terrain"});
}

TEST_CASE_METHOD(Yard, "paths take the links that their style allows, and go round what is blocked") {
  run("a, b = {-5, 0, 0}, {5, 0, 0}");
  CHECK(ask("nav.findPath(a, b).status") == "\"partial\"");
  run("jump = nav.addLink{kind = 'jump', from = {-2, 0, 0}, to = Vec(2, 0, 0)}; path = map:findPath(a, b)");
  CHECK(ask("{path.status, path.points[3].via, path.points[3].link == jump, path.map}") ==
        R"(["ok","jump",true,"default"])");
  CHECK(ask("{nav.findPath(a, b, {style = 'heavy'}).status, nav.findPath(a, b, {refuse = {'Jump'}, partial = "
            "false}).status}") == R"(["partial","unreachable"])");
  CHECK(ask("nav.findPath(a, b, {costs = {Jump = 10}}).cost > path.cost + 30") == "true");
  CHECK(ask("{nav.updateLink(jump, {locked = true}), nav.findPath(a, b).status, nav.updateLink('x', {})}") ==
        R"([true,"partial",false])");
  CHECK(run("link = nav.links()[1]; link.locked = false; nav.updateLink(jump, link); return nav.findPath(a, "
            "b).status") == "\"ok\"");
  CHECK(run("nav.setBlocked('works', {3, 0, -4}, {4, 2, 4}); return nav.findPath(a, b).length > path.length "
            "+ 4") == "true");
  CHECK(run("nav.setBlocked('works'); return nav.findPath(a, b).length == path.length") == "true");
  CHECK(run("nav.setZone{id = 'mud', label = 'Mud', center = b, radius = 2}; "
            "return {nav.findPath(a, b, {refuses = {'Mud'}}).status, nav.removeZone('mud')}") ==
        R"(["partial",true])");
  CHECK(ask("{nav.removeLink(jump), nav.removeLink(jump), #nav.links()}") == "[true,false,0]");
}

TEST_CASE_METHOD(Yard, "agents go where a script sends them, and say what happens") {
  REQUIRE(run(R"(last = {}
    all = nav.on("*", function(name, e) last[name] = e end)
    nav.addLink{kind = "jump", from = {-2, 0, 0}, to = {2, 0, 0}}
    bot = nav.addAgent("Bot", {position = {-8, 0, 0}, style = "runner", speed = 0, target = {8, 0, 0}})
    nav.addAgent(7, {position = {-8, 0, 5}, follow = "Bot"})
    nav.setPaused(7, true))") == "null");
  play(0.2);
  CHECK(run("local s = bot:getState(); return {s.status, s.route[s.routeIndex].x == s.steer.x, s.lastEvent, "
            "s.authority}") == R"(["moving",true,"replanned",true])");
  play(8);
  CHECK(ask("{last.arrived.name, last.arrived.agent == bot.id, last.arrived.status, last.linkStarted.kind, "
            "last.linkFinished.kind}") == R"(["Bot",true,"arrived","jump","jump"])");
  CHECK(ask("{last.linkStarted.link, last.linkFinished.link}") == R"(["link-1","link-1"])");
  CHECK(ask("{near(bot:visualPosition(), {8, 0, 0}, 0.31), near(nav.vec(7), {-8, 0, 5}, 0), "
            "nav.state(7).follow == bot.id}") == "[true,true,true]");
  run("bot:setStyle('heavy'); bot:setTarget{-8, 0, 0}; nav.addObstacle(20, {position = {8, 1, 8}, size = {2, "
      "2, 2}})");
  play(10);
  CHECK(ask("{last.styleChanged.kind, last.unreachable.name, last.obstacleMoved.entity, nav.isWalkable{8, 0, "
            "8}}") == R"(["heavy","Bot",20,false])");
  run("nav.setStyle(bot, 'walker'); nav.teleport(bot, {-5, 0, -5}); nav.follow(bot, 7, 3); all:Disconnect(); "
      "last = {}");
  play(8);
  CHECK(ask("{near(nav.vec(bot), {-8, 0, 5}, 3.1), next(last) == nil, nav.eventCounts().counts.arrived}") ==
        "[true,true,2]");
  run("nav.stop(bot); nav.addAgent(7, {remote = true})");
  CHECK(ask("{nav.state(bot).status, nav.isAuthority(7), #nav.agents(), nav.stats().authority, "
            "nav.stats().obstacles}") == R"(["idle",false,2,1,1])");
  CHECK(ask("{nav.removeAgent(7), nav.agent(7) == nil, nav.agent('Bot').id == bot.id}") ==
        "[true,true,true]");
}

TEST_CASE_METHOD(Host, "styles are listed, found and derived") {
  run("function ids(list) local all = {}; for i, each in ipairs(list) do all[i] = each.id end; return all "
      "end");
  CHECK(ask("ids(nav.find{kind = 'style', tag = 'vehicle'})") == R"(["wheeled"])");
  CHECK(ask("ids(nav.find{kind = {'link'}, tag = 'building'})") == R"(["stairs","ladder","door"])");
  CHECK(ask("{ids(nav.mapKinds()), nav.MAP_KINDS}") ==
        R"([["grid","waypoint","multiLevel","navmesh"],["grid","waypoint","multiLevel"]])");
  CHECK(ask("{#nav.styles(), #nav.STYLES, #nav.linkKinds(), #nav.catalog().entries, #nav.EVENTS}") ==
        "[8,8,7,19,8]");
  CHECK(run("nav.defineStyle('guard', {base = 'heavy', speed = 2.5, costs = {Door = 0.5}}); local s = "
            "nav.style('guard'); "
            "return {s.speed, s.radius > 0.7, s.costs.Door}") == "[2.5,true,0.5]");
}

TEST_CASE_METHOD(Host, "the catalog lists just what is bound, and the annotations define the same") {
  const Value catalog = lua_catalog();
  const std::string count =
      "local n = 0; for _, t in ipairs{ai, nav} do for _, f in pairs(t) do "
      "n = n + (type(f) == 'function' and 1 or 0) end end; return n";
  Host editor;
  REQUIRE(editor.run(lua_annotations()) == "null");
  std::size_t functions = 0;
  for (const Value& function : catalog["functions"].elements()) {
    const std::string_view name = function["name"].as_string();
    CHECK(function["summary"].as_string().view().ends_with('.'));
    if (name.find(':') != std::string_view::npos) continue;
    ++functions;
    CHECK(ask(detail::concat("type(", name, ')')) == "\"function\"");
    CHECK(editor.ask(detail::concat("debug.getinfo(", name, ").nparams")) ==
          detail::concat(function["parameters"].elements().size()));
  }
  CHECK(run(count) == detail::concat(functions));
  CHECK(editor.run(count) == detail::concat(functions));
  CHECK(catalog["events"].elements().size() == 16);
  CHECK(catalog["options"]["wits.Species"]["runSpeed"] == Value(5));
  const std::string renamed = lua_annotations({.ai_table = "", .nav_table = "NK"});
  CHECK(renamed == Has{"function NK.bake(options) end"});
  CHECK(renamed.find("Spotted") == std::string::npos);
}
