#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <wits/adapters/replication.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

namespace wits::test {

using Packet = std::vector<std::byte>;

struct Peer {
  explicit Peer(const ReplicationOptions& options) : net(Replicator::create(world, options).value()) {}

  World world;
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  Replicator net;
  std::vector<Event> events;

  NetId spawn(Vec3 position, const NavAgentOptions& options = {}) {
    return net.share(crowd.spawn(position, options).value()).value();
  }
  Vehicle& body(NetId agent) { return world.entities()[net.entity(agent)]; }
  const NavAgent& state(NetId agent) { return *crowd.find(net.entity(agent)); }
  PeerId authority(NetId agent) const { return net.authority(net.entity(agent)); }

  /// "name:detail " for each of the agent's events that is passed on, or else that has the given name.
  [[nodiscard]] std::string story(NetId agent, std::string_view only = {}) const {
    const Vector<Name> names = only.empty() ? ReplicationOptions{}.events : Vector<Name>{only};
    std::string told;
    for (const Event& event : events) {
      if (event.agent == net.entity(agent) && std::ranges::count(names, event.name) > 0)
        told += event.name.str() + ":" + event.detail.str() + " ";
    }
    return told;
  }
};

/// Peers in one process, and a network between them that loses, delays and repeats packets.
struct Network {
  static constexpr double dt = 1.0 / 30;

  double loss = 0;
  double delay = 0.2;
  double jitter = 0;
  double repeats = 0;
  Random random = Random::mixed(1, 0);
  /// May change a packet, and returns whether it goes on.
  std::function<bool(PeerId from, PeerId to, Packet& packet)> tap{};

  struct Parcel {
    PeerId from = 0;
    PeerId to = 0;
    Packet bytes;
  };

  std::map<PeerId, Peer> peers{};
  std::multimap<double, Parcel> under_way{};
  double now = 0;

  Peer& join(const ReplicationOptions& options) {
    Peer& joined = peers.emplace(options.peer, options).first->second;
    for (auto& [id, peer] : peers) {
      if (id != options.peer) connect(id, options.peer);
    }
    return joined;
  }
  Peer& join(PeerId id) { return join({.peer = id}); }

  void connect(PeerId one, PeerId other, std::uint64_t session = 0) {
    peers.at(one).net.connect(other, session).value();
    peers.at(other).net.connect(one, session).value();
  }

  void step() {
    now += dt;
    for (; !under_way.empty() && time_reached(now, under_way.begin()->first);
         under_way.erase(under_way.begin())) {
      const Parcel& parcel = under_way.begin()->second;
      if (peers.contains(parcel.to)) (void)peers.at(parcel.to).net.receive(parcel.from, parcel.bytes);
    }
    for (auto& [id, peer] : peers) {
      peer.world.step(dt).value();
      peer.events.insert(peer.events.end(), peer.world.events().begin(), peer.world.events().end());
      const PeerId from = id;
      peer.net
          .update(dt,
                  [&](PeerId to, std::span<const std::byte> bytes) {
                    post({from, to, {bytes.begin(), bytes.end()}});
                  })
          .value();
    }
  }

  void run(double seconds) {
    for (const double end = now + seconds; !time_reached(now, end);) step();
  }

  void post(Parcel parcel) {
    if (tap && !tap(parcel.from, parcel.to, parcel.bytes)) return;
    for (int copies = random.next() < repeats ? 2 : 1; copies > 0; --copies) {
      if (random.next() >= loss) under_way.emplace(now + delay + random.between(0, jitter), parcel);
    }
  }
};

/// A hall of 40 m with pillars, and a wall across it that has two doorways.
inline Shared<NavMap> hall() {
  std::vector<std::string> rows(40, std::string(40, '.'));
  for (std::size_t z = 0; z < 40; ++z) {
    for (std::size_t x = 0; x < 40; ++x) {
      if ((x == 20 && z % 20 / 4 != 2) || (x % 8 >= 6 && z % 8 >= 6 && x / 8 != 2)) rows[z][x] = '#';
    }
  }
  const std::vector<std::string_view> views(rows.begin(), rows.end());
  return make_nav_map(share(Grid::from_rows(views).value()));
}

}  // namespace wits::test
