#include <adapters/replication/messages.hpp>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "network.hpp"

using namespace wits;
using namespace wits::test;
namespace net = wits::detail::net;

namespace {

constexpr float precision = 1.0F / 32;

/// A host that keeps its agents busy, so that every kind of message crosses.
struct Busy {
  Network network;
  Peer& host = network.join(1);
  Peer& guest = network.join(2);
  std::vector<NetId> agents{host.spawn({2, 0, 2}), host.spawn({30, 0, 3}), guest.spawn({9, 0, 12})};

  Busy() {
    for (Peer* peer : {&host, &guest}) peer->crowd.set_map(hall());
  }

  void run(int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      const Vec3 goal{turn % 2 * 30 + 2, 0, 3 + turn % 3};
      for (const NetId agent : agents) {
        (void)host.net.command(host.net.entity(agent), {.kind = AgentCommandKind::go_to, .goal = goal});
        (void)host.net.command(host.net.entity(agent), {.kind = AgentCommandKind::set_style,
                                                        .style = turn % 2 == 0 ? "runner" : "heavy"});
      }
      const NetId extra = host.spawn(goal);
      network.run(0.3);
      host.world.entities().remove(host.net.entity(extra));
    }
  }
};

/// A peer with a bug: its packets are sound, but it says whatever the test tells it to.
struct FaultyPeer {
  PeerId id = 0;
  net::Channel channel{};
  net::MessageWriter writer{precision};
  double now = 0;

  Result<void> send(Peer& to, PeerId to_id, std::span<const net::Sample> samples = {}) {
    net::BitWriter packet;
    writer.flush(channel);
    channel.write(packet, now += 0.125, 1200);
    net::write_samples(packet, samples);
    net::seal(packet, net::channel_key(id, to_id, 0, precision));
    return to.net.receive(id, packet.bytes());
  }
};

}  // namespace

TEST_CASE("a packet that is cut short, damaged, repeated or misdirected is dropped and counted") {
  Busy busy;
  std::vector<Packet> packets;
  busy.network.tap = [&](PeerId from, PeerId, const Packet& packet) {
    if (from == 1) packets.push_back(packet);
    return true;
  };
  busy.run(4);
  const Packet undelivered = packets.back();
  Replicator& guest = busy.guest.net;
  const std::uint64_t before = busy.guest.world.hash();
  std::uint64_t tried = 0;
  std::uint64_t accepted = 0;
  const auto offer = [&](std::span<const std::byte> bytes) {
    ++tried;
    accepted += guest.receive(1, bytes) ? 1U : 0U;
  };
  for (Packet packet : packets) {
    for (std::size_t size = 0; size < packet.size(); ++size) offer(std::span(packet).first(size));
    for (std::size_t bit = 0; bit < packet.size() * 8; ++bit) {
      packet[bit / 8] ^= std::byte{1} << bit % 8;
      offer(packet);
      packet[bit / 8] ^= std::byte{1} << bit % 8;
    }
    packet.emplace_back();
    offer(packet);
  }
  CHECK(tried > 2000);
  CHECK(accepted == 0);
  CHECK(guest.stats().malformed == tried);

  CHECK(refusal(guest.receive(1, packets.front())) == Has{"has come before"});
  CHECK(guest.stats().stale == 1);
  CHECK(refusal(guest.receive(9, undelivered)) == Has{"peer 9 is not connected"});
  CHECK(guest.stats().from_strangers == 1);
  REQUIRE_OK(guest.connect(3));
  CHECK(refusal(guest.receive(3, undelivered)) == Has{"another peer"});
  CHECK(busy.guest.world.hash() == before);
  REQUIRE_OK(guest.receive(1, undelivered));

  guest.disconnect(1);
  REQUIRE_OK(guest.connect(1, 5));
  CHECK(refusal(guest.receive(1, packets.front())) == Has{"session"});
}

TEST_CASE("nonsense under a good checksum never breaks the world that receives it") {
  std::uint64_t malformed = 0;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Busy busy;
    Random random = Random::mixed(seed, 0);
    busy.network.tap = [&](PeerId from, PeerId to, Packet& packet) {
      if (from != 1 || random.below(3) != 0) return true;
      packet.resize(packet.size() - net::checksum_size);
      for (std::uint32_t flips = 1 + random.below(3); flips > 0; --flips) {
        const std::uint32_t bit = random.below(static_cast<std::uint32_t>(packet.size() * 8));
        packet[bit / 8] ^= std::byte{1} << bit % 8;
      }
      net::BitWriter resealed;
      resealed.raw(packet);
      net::seal(resealed, net::channel_key(from, to, 0, precision));
      packet.assign(resealed.bytes().begin(), resealed.bytes().end());
      return true;
    };
    busy.run(8);
    CHECK(busy.guest.authority(busy.agents[2]) == 2);
    malformed += busy.guest.net.stats().malformed;
    busy.network.peers.erase(1);
    busy.guest.net.disconnect(1);
    busy.network.run(3.5);
    REQUIRE_OK(busy.guest.world.load(busy.guest.world.save()));
  }
  CHECK(malformed > 100);
}

TEST_CASE("random frames are counted, and leave a world that saves and steps") {
  Peer peer({.peer = 1});
  REQUIRE_OK(peer.net.connect(2));
  const NetId own = peer.spawn({1, 0, 1});
  FaultyPeer faulty{2};
  Random random = Random::mixed(4, 0);
  for (int turn = 0; turn < 4000; ++turn) {
    Packet frame(random.below(60));
    for (std::byte& byte : frame) byte = static_cast<std::byte>(random.next_uint32());
    faulty.channel.post(frame);
    REQUIRE_OK(faulty.send(peer, 1));
  }
  CHECK(peer.net.stats().malformed > 2000);
  REQUIRE_OK(peer.world.step(0.1));
  REQUIRE_OK(peer.world.load(peer.world.save()));
  CHECK(peer.authority(own) == 1);
}

TEST_CASE("a peer cannot move, restyle, speak for or remove an agent that it does not own") {
  Network network;
  network.join(2);
  network.join(3);
  const NetId agent = network.peers.at(2).spawn({1, 0, 1});
  network.run(1);
  const PeerId told_id = GENERATE(2U, 3U);
  Peer& told = network.peers.at(told_id);
  FaultyPeer faulty{1};
  REQUIRE_OK(told.net.connect(1));
  net::AgentState state;
  const std::array elsewhere{net::Sample::of(0, {.position = {50, 0, 50}}, precision)};
  const std::array former{PeerId{2}};

  faulty.writer.offer(agent, former, state, elsewhere[0], 0);
  REQUIRE_OK(faulty.send(told, told_id, elsewhere));
  state.nav.options.style = "heavy";
  faulty.writer.change(0, net::AgentState::options, state);
  faulty.writer.event(0, {{.name = "arrived"}});
  REQUIRE_OK(faulty.send(told, told_id, elsewhere));
  network.run(7);
  CHECK(told.net.stats().not_owned == 5);
  faulty.writer.withdrawal(0, GENERATE(0U, 1U));
  REQUIRE_OK(faulty.send(told, told_id));
  network.run(1);
  CHECK(told.authority(agent) == 2);
  CHECK(told.body(agent).position == Vec3{1, 0, 1});
  CHECK(told.state(agent).options.style == "walker");
  CHECK(told.story(agent).empty());
}

TEST_CASE("a state that breaks a rule, an unlisted event and one agent too many are not taken") {
  Peer peer({.peer = 1, .max_agents = 1});
  REQUIRE_OK(peer.net.connect(2));
  FaultyPeer faulty{2};
  net::AgentState state;
  for (const std::uint32_t slot : {0U, 1U}) faulty.writer.offer({2, slot + 1}, {}, state, {.slot = slot}, 0);
  faulty.writer.event(0, {{.name = "game_won"}});
  REQUIRE_OK(faulty.send(peer, 1));
  CHECK(peer.net.stats().refused == 2);
  CHECK(peer.world.entities().size() == 1);

  const std::uint64_t before = peer.world.hash();
  SECTION("a mass that is no number") { state.body.mass = NAN; }
  SECTION("an index past the route") { state.nav.route_index = 3; }
  SECTION("a negative radius") { state.nav.options.radius = -1; }
  faulty.writer.change(0, net::AgentState::all, state);
  REQUIRE_OK(faulty.send(peer, 1));
  CHECK(peer.net.stats().malformed == 1);
  CHECK(peer.world.hash() == before);
}
