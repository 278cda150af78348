#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "sample_game.hpp"

#if defined(WITS_HAS_ENTT) && defined(WITS_HAS_LIVE) && defined(WITS_HAS_LUA) && defined(WITS_HAS_OBJ) && \
    defined(WITS_HAS_RECAST) && defined(WITS_HAS_REPLICATION) && defined(WITS_HAS_TILED) &&               \
    defined(WITS_HAS_YAML)
#include <lua.hpp>
#include <wits/adapters/entt.hpp>
#include <wits/adapters/inspector.hpp>
#include <wits/adapters/live.hpp>
#include <wits/adapters/lua.hpp>
#include <wits/adapters/obj.hpp>
#include <wits/adapters/recast.hpp>
#include <wits/adapters/replication.hpp>
#include <wits/adapters/tiled.hpp>
#include <wits/adapters/yaml.hpp>

namespace {

struct Position : wits::Vec3 {};
struct Velocity : wits::Vec3 {};
struct Health {
  int hp = 10;
};

struct EnttGame : SampleGame {
  entt::registry registry;
  entt::entity player = make({5, 0, 0});
  entt::entity orc = make({});

  entt::entity make(wits::Vec3 where) {
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, where);
    registry.emplace<Velocity>(entity, wits::Vec3{});
    registry.emplace<Health>(entity);
    return entity;
  }
};

}  // namespace

TEST_CASE_METHOD(EnttGame, "entt.md bridges a world") {
#include "entt-1.inc"
  CHECK(registry.get<Velocity>(orc).x > 0);
}

TEST_CASE_METHOD(EnttGame, "entt.md bridges one entity") {
  wits::Vehicle vehicle;
  wits::StateMachine machine = *wits::StateChart().state("patrol").state("dead").build();
  registry.get<Health>(orc).hp = 0;
#include "entt-2.inc"
  CHECK(machine.state() == "dead");
}

TEST_CASE_METHOD(SampleGame, "lua.md runs its script") {
  const std::unique_ptr<lua_State, decltype(&lua_close)> owned(luaL_newstate(), &lua_close);
  lua_State* const state = owned.get();
  const auto where_is = [](std::uint64_t id) { return std::optional(wits::Vec3(id, 0, 1)); };
  const auto triangles = wits::share(square_floor());
  const std::string script = "rex, stray, player = 1, 2, 3\n" + sample("lua-1.lua");
#include "lua-1.inc"
  INFO(logged);
  CHECK(logged.empty());
  CHECK(world.entities().find_by_name("scout"));
}

TEST_CASE_METHOD(SampleGame, "obj.md reads a level") {
  const std::string bytes = "v 0 0 0\nv 100 0 0\nv 0 100 0\nf 1 2 3\n";
  [&] {
#include "obj-1.inc"
    CHECK(mesh->vertices[2] == wits::Vec3{0, 0, 1});
  }();
  CHECK(logged.empty());
}

TEST_CASE_METHOD(SampleGame, "recast.md bakes, rebakes and streams") {
  const wits::TriangleMesh triangles = square_floor();
  auto& nav = world.add_system<wits::NavSystem>();
#include "recast-1.inc"
  CHECK(path.status == wits::PathStatus::found);
  const wits::TriangleMesh& changed_triangles = triangles;
  const wits::Vec3 far_away{18, 0, 18};
#include "recast-3.inc"
  CHECK(mesh->is_walkable(far_away));
}

TEST_CASE("recast.md prices mud") {
  const wits::TriangleMesh triangles = square_floor();
  const wits::Vector<std::uint8_t> areas{1, 1};
  const wits::Vec3 from{2, 0, 2};
  const wits::Vec3 to{8, 0, 2};
#include "recast-2.inc"
  CHECK(dry.cost > 4 * dry.length);
}

TEST_CASE_METHOD(SampleGame, "replication.md shares an agent") {
  struct Packet {
    wits::PeerId from;
    std::vector<std::byte> bytes;
  };
  struct {
    int sent = 0;
    static std::vector<Packet> poll() { return {}; }
    void send_unreliable(wits::PeerId /*to*/, std::span<const std::byte> /*bytes*/) { ++sent; }
  } transport;
  auto& crowd = world.add_system<wits::CrowdSystem>();
  const wits::PeerId my_id = 1;
  const wits::PeerId other_id = 2;
  const std::uint64_t connection_number = 7;
  const wits::EntityId agent{0, 1};
  const wits::Vec3 clicked{4, 0, 0};
  dt = 0.2;
#include "replication-1.inc"
  CHECK(transport.sent > 0);
  CHECK(crowd.status(agent) == wits::TripStatus::under_way);
}

TEST_CASE_METHOD(SampleGame, "tiled.md finds spawn points") {
  const std::string bytes =
      R"(<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
    <objectgroup name="spawns"><object id="1" x="4" y="4"><point/></object></objectgroup></map>)";
  static const auto my_read_file = [](std::string_view) -> wits::Result<std::string> { return ""; };
  const auto add_guard = [&](wits::Vec3 where, const wits::Vector<wits::Vec3>&) { add(where); };
  [&] {
#include "tiled-1.inc"
  }();
  CHECK(logged.empty());
  CHECK(world.entities().size() == 1);
}

TEST_CASE_METHOD(SampleGame, "yaml.md and species.md read YAML") {
  const std::string bytes = "schema: wits-scenario\nversion: 1\nagents:\n  - id: a\n    kind: gaurd\n";
  const wits::FileResolver read_file = [](std::string_view) -> wits::Result<std::string> { return ""; };
  [&] {
#include "yaml-1.inc"
  }();
  CHECK(logged == wits::test::Has{"keep.yaml:5:11: agents[0].kind: unknown"});
  REQUIRE_OK(
      world.add_system<wits::CreatureSystem>().load_species(*wits::yaml_as_json(sample("species-1.yaml"))));
}

TEST_CASE("live.md and viewer.md show a game") {
  wits::World world;
  std::string logged;
  const auto log = [&](std::string_view text) { logged += text; };
  const auto read_file = [](std::string_view) -> wits::Result<std::string> {
    return R"({"schema": "wits-tree", "version": 1, "root": "look_around"})";
  };
#include "live-2.inc"
  CHECK(brains.brains_from_files() == wits::Vector<wits::Name>{"guard"});

  const wits::FlightRecorder flight = wits::FlightRecorder::start(world).value();
  const auto next_frame = [&] { return world.tick() < 5; };
#include "live-1.inc"
  CHECK(logged == wits::test::Has{"http://127.0.0.1:"});

  const wits::Recording recording = wits::Recording::read(flight.recording().value()).value();
  const auto add_my_brains = [&](wits::World& again) {
    return library.define(again.add_system<wits::BrainRegistry>(), "guard",
                          {.file = "guard.json", .read_file = read_file});
  };
  std::ostringstream file;
#include "viewer-1.inc"
  CHECK(file.str().starts_with("<!DOCTYPE html>"));
}

#else

TEST_CASE("the adapters' samples run") { wits::test::skip("they need every adapter"); }

#endif
