#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "host.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Plain : Host {
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  EntityId bot;

  Plain() {
    REQUIRE(
        run(R"(bot = nav.addAgent("bot", {position = {0, 0, 0}}); nav.addAgent(7, {position = {0, 0, 9}}))") ==
        "null");
    bot = world.entities().find_by_name("bot");
  }
};

}  // namespace

TEST_CASE_METHOD(Plain, "an agent's fields start as navKit's do") {
  CHECK(
      ask("{bot.style, bot.target, bot.hasTarget, bot.follow == nil, bot.followDistance, bot.map, bot.speed, "
          "bot.radius, bot.group, bot.turnRate, bot.avoidance, bot.debugDraw, bot.retry, bot.paused}") ==
      R"(["walker",[0,0,0],false,true,2,"",0,0,"",0,true,"auto",true,false])");
  CHECK(bridge.run("return bot.arriveDistance")->as_number() == Approx(0.3));
  CHECK(ask("{bot.status, bot.route, bot.routeData, bot.eventSeq, bot.eventData, bot.currentLink == nil}") ==
        R"(["idle",[],"",0,"",true])");
}

TEST_CASE_METHOD(Plain, "assigning a field changes the agent") {
  REQUIRE(run(R"(nav.agent("bot").paused = true; nav.agent("bot").style = "heavy"
    bot.speed = 2; bot.radius = 0.5; bot.turnRate = 3; bot.group = "rats"; bot.map = "yard"
    bot.avoidance = false; bot.retry = false; bot.debugDraw = "off"; bot.manualLinks = true)") == "null");
  CHECK(crowd.find(bot)->options == NavAgentOptions{.style = "heavy",
                                                    .speed = 2.0F,
                                                    .radius = 0.5F,
                                                    .turn_rate = 3.0F,
                                                    .map = "yard",
                                                    .group = "rats",
                                                    .avoidance = false,
                                                    .retry = false,
                                                    .paused = true,
                                                    .manual_links = true,
                                                    .drawn = false});
  CHECK(ask("{bot.paused, bot.style, bot.speed, bot.debugDraw}") == R"([true,"heavy",2,"off"])");
  play(0.1);
  CHECK(ask("{bot.eventSeq, bot.lastEvent, bot.eventData}") ==
        R"([1,"styleChanged","1|styleChanged||heavy"])");
  run("bot.speed = 0");
  CHECK(world.entities()[bot].max_speed == 1.5F);
}

TEST_CASE_METHOD(Plain,
                 "an agent walks to its target while hasTarget is on, and follows while follow is set") {
  REQUIRE(run("bot.arriveDistance = 1; bot.target = {5, 0, 0}") == "null");
  play(0.5);
  CHECK(ask("{bot.status, bot.target}") == R"(["idle",[5,0,0]])");
  run("bot.hasTarget = true");
  play(0.5);
  CHECK(ask("{bot.status, bot.steerPoint}") == R"(["moving",[5,0,0]])");
  run("bot.target = {-4, 0, 0}; bot.hasTarget = false");
  CHECK(ask("{bot.status, bot.target, bot.arriveDistance}") == R"(["idle",[-4,0,0],1])");
  run("bot.hasTarget = true");
  play(5);
  CHECK(ask("{bot.status, bot.lastEvent, near(nav.vec(bot), {-4, 0, 0}, 1.01)}") ==
        R"(["arrived","arrived",true])");

  REQUIRE(run("bot.follow = 7; bot.followDistance = 4") == "null");
  play(5);
  CHECK(ask("{bot.follow, near(nav.vec(bot), {0, 0, 9}, 4.1), near(nav.vec(bot), {0, 0, 9}, 2.5)}") ==
        "[7,true,false]");
  run("bot.follow = nil");
  CHECK(crowd.find(bot)->order == MoveOrder::stop);
  run("nav.addAgent(7, {arriveDistance = 2}); nav.setTarget(7, {9, 0, 9})");
  CHECK(crowd.find(world.entities().find_by_user_id(7))->trip.tolerance == 2);
}

TEST_CASE_METHOD(Plain, "a wrong field of any object is an error, and changes nothing") {
  REQUIRE(run(R"(connection = nav.on("baked", function(e) event = e end); nav.addAgent(7, {remote = true})
    map = nav.bake{vertices = {{-9, 0, -9}, {-9, 0, 30}, {30, 0, -9}}, triangles = {{1, 2, 3}}, cellSize = 1}
    nav.addLink{from = {0, 0, 0}, to = {4, 0, 4}}; path = map:findPath({0, 0, 0}, {3, 0, 0}))") == "null");
  play(0.1);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"bot.pasued = true", R"(Agent: unknown field "pasued"; did you mean "paused"?)"},
      {"x = bot.staus", R"(did you mean "status"?)"},
      {"bot:setTraget{1, 0, 0}", R"(did you mean "setTarget"?)"},
      {"bot.status = 'idle'", "Agent: status: cannot be assigned"},
      {"bot.id = 7", "Agent: id: cannot be assigned"},
      {"bot.stop = true", "Agent: stop: cannot be assigned"},
      {"bot[1] = true", "must be a string"},
      {"bot.paused = 1", "paused: must be"},
      {"bot.paused = nil", "paused: must be"},
      {"bot.style = 'haevy'", R"(did you mean "heavy"?)"},
      {"bot.speed = -1", "speed: must be"},
      {"bot.target = {1, 2}", "target: must be a point"},
      {"bot.follow = bot", "Agent: "},
      {"bot.arriveDistance = -1", "arriveDistance: must be"},
      {"bot.netRate = 9", "ReplicationOptions"},
      {"x = bot.look", "the game's"},
      {"nav.agent(7).paused = true", "another peer moves"},
      {"nav.setTarget(7, {1, 0, 1})", "another peer moves"},
      {"x = map.knid", R"(Map: unknown field "knid")"},
      {"map.name = 'cellar'", "Map: name: cannot be assigned"},
      {"connection:disconnect()", R"(did you mean "Disconnect"?)"},
      {"x = event.nmae", R"(Event: unknown field "nmae")"},
      {"x = event.info.raedy", R"(did you mean "ready"?)"},
      {"nav.state(bot).paused = true", R"(AgentState: unknown field "paused")"},
      {"x = path.lenght", R"(did you mean "length"?)"},
      {"x = path.points[1].vai", R"(did you mean "via"?)"},
      {"nav.links()[1].lokced = true", R"(did you mean "locked"?)"},
      {"x = nav.style('heavy').sped", R"(did you mean "speed"?)"},
      {"x = nav.linkKinds()[1].lable", R"(did you mean "label"?)"},
      {"x = nav.catalog().style", R"(did you mean "styles"?)"},
      {"x = nav.stats().tickMs", "unknown field"},
      {"x = nav.eventCounts().counts.arived", R"(did you mean "arrived"?)"},
  };
  const std::uint64_t before = world.hash();
  for (const auto& [script, error] : cases) {
    INFO(script);
    const std::string said = run(script);
    CHECK(said == Has{error});
    CHECK(said.starts_with("game.lua:1:"));
    CHECK(world.hash() == before);
  }
  CHECK(ask("{event.reason == nil, path.reason == nil, nav.state(bot).link == nil, "
            "nav.vec(path.points[2]).x}") == "[true,true,true,3]");
}

TEST_CASE_METHOD(Plain, "every field in the catalog can be read, and takes back what it gave") {
  REQUIRE(run(R"(function try(field)
    local value = bot[field.name]
    return pcall(function() bot[field.name] = value end) == field.assignable end)") == "null");
  const std::uint64_t before = world.hash();
  const Value fields = lua_catalog()["agent_fields"];
  REQUIRE(fields.elements().size() > 20);
  for (const Value& field : fields.elements()) CHECK(bridge.call("try", {field}).value() == Value(true));
  CHECK(world.hash() == before);
  run("nav.removeAgent(bot)");
  CHECK(ask("bot.status") == Has{"the thing is no agent"});
}
