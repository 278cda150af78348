#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "network.hpp"

using namespace wits;
using namespace wits::test;

namespace {

AgentCommand go_to(Vec3 goal) { return {.kind = AgentCommandKind::go_to, .goal = goal}; }

void ask(Peer& peer, NetId agent, const AgentCommand& command) {
  REQUIRE_OK(peer.net.command(peer.net.entity(agent), command));
}

Vec3 somewhere(const Peer& peer, Random& random) {
  const double x = random.between(1, 39);
  return peer.crowd.map()->nearest_point(Vec3{x, 0, random.between(1, 39)}, 0.8F).value();
}

}  // namespace

TEST_CASE("60 agents cost under 2 KB/s and are drawn within 0.2 m, at 10% loss and 200 ms") {
  constexpr std::size_t steps_of_delay = 6;
  constexpr int seconds = 40;
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  Network network{.loss = 0.1, .random = Random::mixed(seed, 1)};
  Peer& host = network.join(1);
  Peer& guest = network.join(2);
  for (Peer* peer : {&host, &guest}) peer->crowd.set_map(hall());
  Random random = Random::mixed(seed, 2);
  const std::array styles{"walker", "walker", "walker", "runner", "sneaker", "heavy"};
  std::vector<NetId> agents;
  while (agents.size() < 60)
    agents.push_back(host.spawn(somewhere(host, random), {.style = styles[agents.size() % styles.size()]}));

  std::deque<std::vector<Vec3>> history;
  double error = 0;
  double walked = 0;
  int count = 0;
  for (int step = 0; step < seconds * 30; ++step) {
    for (const NetId agent : agents) {
      if (host.state(agent).status != TripStatus::under_way)
        host.net.command(host.net.entity(agent), go_to(somewhere(host, random))).value();
    }
    network.step();
    history.emplace_back();
    for (const NetId agent : agents) history.back().push_back(host.body(agent).position);
    if (history.size() <= steps_of_delay) continue;
    for (std::size_t index = 0; index < agents.size(); ++index) {
      if (!guest.net.entity(agents[index])) continue;
      error += distance(guest.body(agents[index]).position, history.front()[index]);
      walked += distance(history[1][index], history[0][index]);
      ++count;
    }
    history.pop_front();
  }
  // Everything counts: joining, routes, events, repeats, and the guest's answers.
  const double cost =
      static_cast<double>(host.net.stats().bytes_sent + guest.net.stats().bytes_sent) / seconds;
  CAPTURE(seed, cost, error / count, walked / count * 30, host.net.stats().packets_sent);
  CHECK(count > 60 * 30 * (seconds - 2));
  CHECK(walked / count * 30 > 2);
  CHECK(host.net.stats().packets_lost > 15);
  CHECK(cost < 2000);
  CHECK(error / count < 0.2);
}

TEST_CASE("every event arrives once and in order, and so does the route, over a bad network") {
  Network network{
      .loss = 0.35, .jitter = 0.4, .repeats = 0.2, .random = Random::mixed(GENERATE(1U, 2U, 3U), 0)};
  Peer& host = network.join(1);
  Peer& guest = network.join(2);
  for (Peer* peer : {&host, &guest}) peer->crowd.set_map(hall());
  const NetId agent = host.spawn({2.5F, 0, 2.5F});
  Random random(9);
  for (int turn = 0; turn < 40; ++turn) {
    for (const char* style : {"runner", "climber"})
      ask(host, agent, {.kind = AgentCommandKind::set_style, .style = style});
    if (turn % 8 == 0) ask(host, agent, go_to(somewhere(host, random)));
    network.run(turn % 8 == 7 ? 15 : 0.04);
  }
  ask(host, agent, go_to({36, 0, 2}));
  network.run(0.5);
  ask(host, agent, {.kind = AgentCommandKind::pause});
  network.run(12);
  CHECK(host.story(agent) == Has{"arrived"});
  CHECK(guest.story(agent) == host.story(agent));
  CHECK(guest.net.stats().stale > 0);
  CHECK(guest.net.stats().malformed == 0);

  const NavAgent& there = host.state(agent);
  const NavAgent& here = guest.state(agent);
  CHECK((here.options.remote && here.options.paused && here.options.style == "climber"));
  CHECK(here.route_index == there.route_index);
  REQUIRE(here.route.size() == there.route.size());
  for (std::size_t index = 0; index < here.route.size(); ++index)
    CHECK(here.route[index].position == Near{there.route[index].position, 1.0F / 64});
  CHECK(guest.body(agent).position == Near{host.body(agent).position, 0.02F});
}

TEST_CASE("a replica glides, turns, and jumps only for a teleport") {
  Network network{.loss = 0.1};
  Peer& host = network.join(1);
  Peer& guest = network.join(2);
  const NetId agent = host.spawn({});
  network.run(1);
  float longest_step = 0;
  for (int step = 0; step < 300; ++step) {
    if (step % 40 == 0) ask(host, agent, go_to(direction_of_yaw(step) * 30.0F));
    const Vec3 before = guest.body(agent).position;
    network.step();
    longest_step = math::larger(longest_step, distance(before, guest.body(agent).position));
  }
  CHECK(longest_step > 0.09F);
  CHECK(longest_step < 0.4F);
  ask(host, agent, {});
  REQUIRE_OK(host.crowd.teleport(host.net.entity(agent), {500, 0, 0}));
  REQUIRE_OK(host.crowd.face(host.net.entity(agent), Vec3{}));
  for (int step = 0; step < 90; ++step) {
    network.step();
    CHECK(std::abs(guest.body(agent).position.x - 250) > 200);
  }
  CHECK(guest.body(agent).position == Near{{500, 0, 0}, 0.02F});
  CHECK(guest.body(agent).heading == Near{{-1, 0, 0}, 0.05F});
}

TEST_CASE("any peer may command, unless the authority forbids it") {
  Network network{.loss = 0.2};
  Peer& host = network.join(
      {.peer = 1, .allows = [](PeerId from, EntityId, const AgentCommand&) { return from == 2; }});
  Peer& guest = network.join(2);
  Peer& stranger = network.join(3);
  REQUIRE_OK(host.world.entities().add({.position = {-9, 0, 0}, .user_id = 77}));
  const NetId agent = host.spawn({});
  network.run(3);
  const EntityId player = guest.world.entities().add({.position = {-9, 0, 0}, .user_id = 77}).value();

  ask(guest, agent, {.kind = AgentCommandKind::set_style, .style = "runner"});
  ask(guest, agent, {.kind = AgentCommandKind::follow, .target = player});
  ask(stranger, agent, go_to({50, 0, 0}));
  network.run(8);
  CHECK(host.state(agent).options.style == "runner");
  CHECK(guest.state(agent).followed == player);
  CHECK(stranger.body(agent).position == Near{{-7.5F, 0, 0}, 1});
  CHECK(stranger.story(agent, "command_refused") == "command_refused:go_to ");
  CHECK(host.net.stats().refused == 1);

  const EntityId replica = guest.net.entity(agent);
  CHECK(refusal(guest.net.command(replica, go_to({NAN, 0, 0}))) == Has{"command.goal"});
  CHECK(refusal(guest.net.command(replica, {.kind = AgentCommandKind::set_style, .style = "x"})) ==
        Has{"no style"});
  CHECK(refusal(guest.net.command(player, {})) == Has{"not shared"});
  CHECK(refusal(guest.net.share(replica)) == Has{"another peer"});
  CHECK(refusal(guest.net.share(player)) == Has{"crowd"});
  CHECK(refusal(guest.net.hand_over(replica, 3)) == Has{"not this peer's"});
  CHECK(refusal(guest.net.connect(1)) == Has{"already"});
  CHECK(refusal(guest.net.update(NAN, [](PeerId, std::span<const std::byte>) {})) == Has{"dt"});
  CHECK(refusal(Replicator::create(guest.world, {})) == Has{"peer"});
}

TEST_CASE("a late joiner gets every agent within the limits of size and rate, and removals too") {
  Network network{.loss = 0.1, .jitter = 0.05};
  Peer& host = network.join({.peer = 1, .max_packet = 400, .max_bytes_per_second = 20'000});
  REQUIRE_OK(host.crowd.define_style("guard", {.speed = 2}));
  std::vector<NetId> agents;
  agents.reserve(400);
  for (int index = 0; index < 400; ++index)
    agents.push_back(host.spawn(Vec3{index % 20, 0, index / 20} * 3.0F));
  const EntityId chief = host.crowd.spawn({-9, 0, 0}, {.style = "guard", .radius = 0.7F}).value();
  host.world.entities()[chief].user_id = 5;
  const NetId chief_id = host.net.share(chief).value();
  std::vector<Vec3> patrol;
  patrol.reserve(2000);
  for (int index = 0; index < 2000; ++index) patrol.emplace_back(-9 - index, 0, index % 2);
  REQUIRE_OK(host.crowd.follow_route(chief, patrol));
  network.run(1);

  EntityId scene_chief;
  Peer& guest = network.join({.peer = 2, .find_entity = [&](PeerId, const Vehicle& body) {
                                return body.user_id == 5 ? scene_chief : EntityId{};
                              }});
  scene_chief = guest.world.entities().add({}).value();
  std::size_t largest = 0;
  network.tap = [&](PeerId, PeerId, const Packet& packet) {
    return (largest = math::larger(largest, packet.size())) > 0;
  };
  network.run(1);
  CHECK(host.net.stats().bytes_sent < 23'000);
  network.run(5);
  CHECK(largest <= 400);
  REQUIRE(guest.net.stats().agents == 401);
  CHECK(guest.net.entity(chief_id) == scene_chief);
  CHECK(guest.state(chief_id).route.size() == host.state(chief_id).route.size());
  CHECK(guest.body(chief_id).bounding_radius == 0.7F);
  CHECK(guest.state(chief_id).options.style == "walker");
  CHECK(guest.net.stats().refused > 0);

  for (std::size_t index = 0; index < 120; ++index) {
    host.world.entities().remove(host.net.entity(agents[index]));
    agents[index] = host.spawn(Vec3{200, 0, index * 3});
    network.step();
  }
  guest.world.entities().remove(guest.net.entity(agents[300]));
  network.run(4);
  CHECK(guest.world.entities().size() == 401);
  for (const NetId agent : agents)
    CHECK(guest.body(agent).position == Near{host.body(agent).position, 0.02F});
}

TEST_CASE("when the authority leaves, the lowest peer takes over after 3 s and the trip goes on") {
  Network network{.loss = 0.1};
  Peer& host = network.join(1);
  Peer& high = network.join(7);
  Peer& low = network.join(4);
  const NetId walker = host.spawn({});
  const NetId idler = host.spawn({0, 0, 9});
  ask(host, walker, go_to({30, 0, 0}));
  network.run(3);
  network.peers.erase(1);
  ask(high, idler, go_to({5, 0, 9}));
  SECTION("the transport says so") {
    for (Peer* peer : {&high, &low}) REQUIRE(peer->net.disconnect(1));
  }
  SECTION("it falls silent") {
    while (low.net.is_connected(1)) network.step();
    CHECK(network.now == Approx(13).margin(0.5));
  }
  network.run(2.9);
  CHECK(low.net.stats().orphans == 2);
  const Vec3 stood = low.body(walker).position;
  network.run(0.2);
  CHECK(low.net.stats().owned == 2);
  CHECK(low.body(walker).position == Near{stood, 0.5F});
  network.run(12);
  CHECK(high.authority(walker) == 4);
  CHECK(high.story(walker, "arrived") == "arrived: ");
  CHECK(high.body(walker).position == Near{{30, 0, 0}, 0.35F});
  CHECK(high.body(idler).position == Near{{5, 0, 9}, 0.35F});
}

TEST_CASE("an agent that is passed round has one authority, and loses no event or command") {
  Network network{.loss = 0.15, .jitter = 0.3, .random = Random::mixed(GENERATE(1U, 2U, 3U, 4U), 0)};
  for (const PeerId id : {1U, 2U, 3U}) network.join(id);
  const NetId agent = network.peers.at(1).spawn({});
  network.run(3);
  std::string wanted;
  for (PeerId turn = 0; turn < 9; ++turn) {
    Peer& owner = network.peers.at(1 + turn % 3);
    Peer& heir = network.peers.at(1 + (turn + 1) % 3);
    const Name style = turn % 2 == 0 ? "runner" : "heavy";
    wanted += "style_changed:" + style.str() + " ";
    REQUIRE_OK(owner.net.hand_over(owner.net.entity(agent), 1 + (turn + 1) % 3));
    ask(owner, agent, {.kind = AgentCommandKind::set_style, .style = style});
    ask(network.peers.at(1 + (turn + 2) % 3), agent, go_to(Vec3{turn, 0, 5}));
    for (int step = 0; step < 150; ++step) {
      network.step();
      std::size_t owners = 0;
      for (const auto& [id, peer] : network.peers) owners += peer.net.stats().owned;
      REQUIRE(owners <= 1);
    }
    CHECK(heir.net.stats().owned == 1);
    CHECK(heir.state(agent).goal == Vec3{turn, 0, 5});
  }
  for (const auto& [id, peer] : network.peers) CHECK(peer.story(agent, "style_changed") == wanted);
}

TEST_CASE("after a split heals, each agent goes back to its own authority") {
  Network network;
  Peer& one = network.join(1);
  Peer& two = network.join(2);
  const NetId first = one.spawn({});
  const NetId second = two.spawn({5, 0, 0});
  network.run(1);
  network.loss = 1;
  network.run(15);
  CHECK(one.net.stats().owned + two.net.stats().owned == 4);
  network.loss = 0;
  network.connect(1, 2, 99);
  network.run(2);
  for (Peer* peer : {&one, &two}) {
    CHECK(peer->authority(first) == 1);
    CHECK(peer->authority(second) == 2);
    CHECK(peer->world.entities().size() == 2);
  }
}

TEST_CASE("a steady exchange allocates nothing") {
  Peer host({.peer = 1});
  Peer guest({.peer = 2});
  REQUIRE_OK(host.net.connect(2));
  REQUIRE_OK(guest.net.connect(1));
  std::vector<EntityId> agents;
  agents.reserve(20);
  for (int index = 0; index < 20; ++index)
    agents.push_back(host.net.entity(host.spawn(Vec3{index * 5, 0, 0})));
  std::size_t allocations = 0;
  for (int step = 0; step < 600; ++step) {
    for (const EntityId agent : agents)
      host.crowd.go_to(agent, Vec3{agent.index * 5, 0, step / 60 % 2 * 4}).value();
    for (Peer* peer : {&host, &guest}) peer->world.step(Network::dt).value();
    const std::size_t made = count_allocations([&] {
      host.net.update(Network::dt, [&](PeerId, auto bytes) { guest.net.receive(1, bytes).value(); }).value();
      guest.net.update(Network::dt, [&](PeerId, auto bytes) { host.net.receive(2, bytes).value(); }).value();
    });
    allocations += step >= 400 ? made : 0;
  }
  CHECK(allocations == 0);
  CHECK(guest.crowd.stats().remote == 20);
}

TEST_CASE("a style that the receiver lacks is reported once, and taken up when it is defined") {
  Network network;
  Peer& host = network.join(1);
  Peer& guest = network.join(2);
  const MoveStyle ogre = *host.crowd.find_style("heavy");
  REQUIRE_OK(host.crowd.define_style("ogre", ogre));
  const NetId agent = host.spawn({}, {.style = "ogre", .map = "cave"});
  network.run(1);
  REQUIRE_OK(host.crowd.set_paused(host.net.entity(agent), true));
  network.run(1);
  CHECK(guest.story(agent, "style_missing") == "style_missing:ogre ");
  CHECK(guest.net.stats().refused == 1);
  CHECK((guest.state(agent).options.paused && guest.state(agent).options.map == "cave"));

  REQUIRE_OK(guest.crowd.define_style("ogre", ogre));
  network.run(1);
  CHECK(guest.state(agent).options.style == "ogre");
  CHECK(guest.story(agent, "style_missing") == "style_missing:ogre ");
}
