// The adapters as 1.0 offers them, and the files that they read.
#include <lua.hpp>
#include <vector>
#include <wits/adapters/entt.hpp>
#include <wits/adapters/lua.hpp>
#include <wits/adapters/obj.hpp>
#include <wits/adapters/recast.hpp>
#include <wits/adapters/replication.hpp>
#include <wits/adapters/tiled.hpp>
#include <wits/adapters/yaml.hpp>
#include <wits/wits.hpp>

#include "worlds.hpp"

namespace {

struct Where : wits::Vec3 {};
struct Pace : wits::Vec3 {};
struct Life {
  int hp = 1;
};

void use_entt() {
  entt::registry registry;
  const entt::entity bee = registry.create();
  registry.emplace<Where>(bee, wits::Vec3{});
  registry.emplace<Pace>(bee, wits::Vec3{});
  wits::World world;
  wits::AIWorldBridge<Where, Pace, Life> bridge(registry, world);
  world.add_system<wits::SteeringSystem>()
      .add(bridge.add_agent(bee, {}).value(), wits::Seek{.target = {0, 0, 9}})
      .value();
  bridge.sync_from_entt().value();
  world.step(0.1).value();
  bridge.sync_to_entt();
  EXPECT(registry.get<Pace>(bee).z > 0);
}

void use_lua() {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), &lua_close);
  wits::World world;
  auto lua = wits::LuaBridge::bind(state.get(), world, {});
  lua->run(R"(nav.addAgent("imp", {position = {0, 0, 0}, target = {3, 0, 0}}))", "imp.lua").value();
  EXPECT(happens(world, "arrived"));
  lua->fire_events().value();
}

void use_levels() {
  const wits::TriangleMesh level = wits::read_obj(stored("gallery.obj"), "gallery.obj").value();
  const wits::Shared<wits::NavMesh> fresh = wits::bake_navmesh(level, {.cell_size = 0.4F}).value();
  EXPECT(wits::read_navmesh(fresh->save()));
  const wits::Shared<wits::NavMesh> kept = wits::read_navmesh(stored("deck.navmesh")).value();
  EXPECT(kept->find_path({3, 0, 3}, {20, 0, 3}).status == wits::PathStatus::found);

  open_world("gallery", [&](const wits::LevelSource&) -> wits::Result<wits::Level> {
    return wits::Level{wits::bake_nav_map(level, {.kind = wits::NavMapKind::multi_level}).value()};
  });

  const wits::TiledMap cell = wits::read_tiled(stored("cell.tmx"), "cell.tmx").value();
  EXPECT(cell.grid.width() == 3 && cell.spawns.size() == 1);
}

void use_yaml() {
  const wits::Scenario scenario =
      wits::Scenario::read(wits::yaml_as_json(stored("bird.yaml")).value()).value();
  EXPECT(scenario.agents().size() == 1);
}

void use_replication() {
  struct Peer {
    wits::World world;
    wits::CrowdSystem& crowd = world.add_system<wits::CrowdSystem>();
    wits::Replicator net;

    Peer(wits::PeerId own, wits::PeerId other) : net(wits::Replicator::create(world, {.peer = own}).value()) {
      net.connect(other).value();
    }
    void send_as(wits::PeerId own, Peer& to) {
      world.step(0.1).value();
      net.update(0.1,
                 [&](wits::PeerId, std::span<const std::byte> bytes) { to.net.receive(own, bytes).value(); })
          .value();
    }
  };
  Peer host(1, 2);
  Peer guest(2, 1);
  const wits::EntityId agent = host.crowd.spawn({4, 0, 4}).value();
  host.net.share(agent).value();
  for (int turn = 0; turn < 10; ++turn) {
    host.send_as(1, guest);
    guest.send_as(2, host);
  }
  EXPECT(guest.net.entity(host.net.net_id(agent)));
}

}  // namespace

int main() {
  use_entt();
  use_lua();
  use_levels();
  use_yaml();
  use_replication();
}
