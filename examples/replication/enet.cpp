// Two processes share a crowd over ENet, on this machine's loopback:
//
//     example-enet host | example-enet join
//
// The host prints the port that it was given, and the guest reads it. The guest joins a crowd that is already
// walking, and sends one agent somewhere. Then the host leaves, and the guest takes over and finishes the
// trips.
#include <enet/enet.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <ostream>
#include <span>
#include <string_view>
#include <wits/adapters/replication.hpp>
#include <wits/world.hpp>

namespace {

constexpr wits::PeerId host_id = 1;
constexpr wits::PeerId guest_id = 2;
constexpr std::uint32_t walkers = 8;
constexpr wits::NetId scout{host_id, 1};
constexpr int frame_ms = 10;
constexpr double dt = 1.0 / 30;  // the game runs at three times life, to keep the example short

/// One player's world, and its one connection.
class Game {
 public:
  Game(wits::PeerId self, wits::PeerId other)
      : net(wits::Replicator::create(world, {.peer = self, .timeout = 60}).value()), other_(other) {
    enet_address_set_host_ip(&loopback_, "127.0.0.1");
    socket_ = enet_host_create(&loopback_, 1, 1, 0, 0);
  }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() {
    if (socket_ != nullptr) enet_host_destroy(socket_);
  }

  wits::World world;
  wits::CrowdSystem& crowd = world.add_system<wits::CrowdSystem>();
  wits::Replicator net;

  /// 0 if there is no socket.
  [[nodiscard]] enet_uint16 port() const { return socket_ != nullptr ? socket_->address.port : 0; }

  void dial(enet_uint16 port) {
    const ENetAddress address{loopback_.host, port};
    enet_host_connect(socket_, &address, 1, 0);
  }

  void hang_up() { enet_peer_disconnect_later(peer_, 0); }

  /// Runs frames until `is_done()`, and says so. Gives up after a minute.
  bool until(std::string_view what, wits::FunctionRef<bool()> is_done) {
    for (int frames = 0; !is_done(); ++frames) {
      if (frames * frame_ms > 60'000) {
        std::cerr << "gave up waiting until " << what << '\n';
        return false;
      }
      frame();
    }
    std::cerr << what << '\n';
    return true;
  }

  [[nodiscard]] bool has_raised(std::string_view name, wits::NetId agent) const {
    return std::ranges::any_of(world.events(), [&](const wits::Event& event) {
      return event.name == name && event.agent == net.entity(agent);
    });
  }

 private:
  void frame() {
    ENetEvent event;
    for (enet_uint32 wait = frame_ms; enet_host_service(socket_, &event, wait) > 0; wait = 0) handle(event);
    world.step(dt).value();
    net.update(dt,
               [&](wits::PeerId, std::span<const std::byte> bytes) {
                 // wits repeats what matters by itself, so ENet need not.
                 ENetPacket* packet =
                     enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
                 if (enet_peer_send(peer_, 0, packet) != 0) enet_packet_destroy(packet);
               })
        .value();
  }

  void handle(const ENetEvent& event) {
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      peer_ = event.peer;
      net.connect(other_, ENET_NET_TO_HOST_32(peer_->connectID)).value();
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      (void)net.receive(other_, std::as_bytes(std::span(event.packet->data, event.packet->dataLength)));
      enet_packet_destroy(event.packet);
    } else {
      net.disconnect(other_);
    }
  }

  wits::PeerId other_;
  ENetAddress loopback_{};
  ENetHost* socket_ = nullptr;
  ENetPeer* peer_ = nullptr;
};

bool host() {
  Game game(host_id, guest_id);
  for (std::uint32_t index = 0; index < walkers; ++index)
    game.net.share(game.crowd.spawn(wits::Vec3{0, 0, 3 * index}).value()).value();
  const auto send_walkers = [&](float x) {
    for (std::uint32_t serial = 2; serial <= walkers; ++serial)
      game.crowd.go_to(game.net.entity({host_id, serial}), wits::Vec3{x, 0, 3 * (walkers + 1 - serial)})
          .value();
  };
  send_walkers(10);
  std::cout << game.port() << '\n' << std::flush;
  const wits::NavAgent& asked = *game.crowd.find(game.net.entity(scout));
  if (game.port() == 0 ||
      !game.until("host: the guest has paused the scout", [&] { return asked.options.paused; }))
    return false;
  send_walkers(30);
  const double leaving_time = game.world.now() + 1;
  game.until("host: leaving", [&] { return game.world.now() > leaving_time; });
  game.hang_up();
  return game.until("host: gone", [&] { return !game.net.is_connected(guest_id); });
}

bool join() {
  Game game(guest_id, host_id);
  enet_uint16 port = 0;
  if (!(std::cin >> port) || port == 0 || game.port() == 0) return false;
  game.dial(port);
  if (!game.until("guest: sees the crowd", [&] { return game.net.stats().agents == walkers; })) return false;

  game.net.command(game.net.entity(scout), {.kind = wits::AgentCommandKind::go_to, .goal = {-5, 0, 0}})
      .value();
  if (!game.until("guest: the scout has arrived", [&] { return game.has_raised("arrived", scout); }))
    return false;
  game.net.command(game.net.entity(scout), {.kind = wits::AgentCommandKind::pause}).value();

  const auto is_across = [&] {
    std::uint32_t across = 0;
    game.crowd.for_each([&](wits::EntityId agent, const wits::NavAgent& state) {
      across +=
          state.status == wits::TripStatus::arrived && game.world.entities()[agent].position.x > 29 ? 1U : 0U;
    });
    return across == walkers - 1;
  };
  return game.until("guest: has taken over", [&] { return game.net.stats().owned == walkers; }) &&
         game.until("guest: every walker has arrived", is_across) && game.net.stats().malformed == 0;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view role = count == 2 ? arguments[1] : "";
  if (role != "host" && role != "join") {
    std::cerr << "usage: example-enet host | example-enet join\n";
    return 2;
  }
  if (enet_initialize() != 0) return 1;
  const bool is_done = role == "host" ? host() : join();
  enet_deinitialize();
  return is_done ? 0 : 1;
}
