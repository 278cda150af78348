// The readers of recordings, packets and YAML.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <wits/kits/combat.hpp>
#include <wits/replay.hpp>
#include <wits/replay/detail/format.hpp>
#ifdef WITS_HAS_INSPECTOR
#include <wits/adapters/inspector.hpp>
#endif
#ifdef WITS_HAS_REPLICATION
#include <adapters/replication/channel.hpp>
#include <wits/adapters/replication.hpp>
#endif
#ifdef WITS_HAS_YAML
#include <wits/adapters/yaml.hpp>
#endif

#include "reader.hpp"

namespace wits::fuzz {
namespace {

Shared<const Grid> small_hall() {
  return share(*Grid::from_rows({"........", "...#....", "...#....", "........"}));
}

Inputs recordings() {
  World world;
  auto& combat = world.add_system<CombatSystem>();
  combat.set_map(small_hall()).value();
  const EntityId hero = *world.entities().add({.position = {6.5F, 0, 1.5F}, .name = "hero"});
  combat.spawn({.position = {0.5F, 0, 0.5F}, .heading = {1, 0, 0}, .target = hero, .senses = Senses{}})
      .value();
  std::string bytes;
  const auto append = [&](std::string_view more) -> Result<void> {
    bytes += more;
    return {};
  };
  Recorder recorder = *Recorder::start(world, {.write = append, .checkpoint_interval = 5});
  for (int tick = 0; tick < 12; ++tick) {
    world.entities()[hero].position.z -= 0.1F;
    if (tick == 6) combat.spawn({.position = {1.5F, 0, 3.5F}, .target = hero}).value();
    world.step(0.1).value();
  }
  recorder.finish().value();
  return {bytes};
}

void reseal_recording(std::string& bytes) {
  std::size_t at = detail::recording_signature.size() + 1;
  while (at + detail::chunk_overhead <= bytes.size()) {
    std::uint32_t size = 0;
    std::memcpy(&size, &bytes[at + 1], sizeof(size));
    if (size > bytes.size() - at - detail::chunk_overhead) return;
    const std::uint64_t sum = detail::checksum(std::string_view(bytes).substr(at, detail::chunk_head + size));
    std::memcpy(&bytes[at + detail::chunk_head + size], &sum, sizeof(sum));
    at += detail::chunk_overhead + size;
  }
}

bool use_recording(std::string_view bytes) {
  const Result<Recording> recording = Recording::read(std::string(bytes));
  if (!accepted(recording)) return false;
#ifdef WITS_HAS_INSPECTOR
  // Code that it cannot play with makes it read the film.
  const auto refuse = [](World&) -> Result<void> {
    return Error(ErrorCode::unsupported, "set_up", "is refused");
  };
  (void)accepted(inspector_page(*recording, {.playback = {.set_up = refuse}}));
#endif
  Result<Playback> playback = Playback::start(*recording);
  if (!accepted(playback)) return false;
  bool plays = true;
  for (const std::uint64_t tick :
       {recording->first_tick() + 4, recording->last_tick(), recording->first_tick() + 8}) {
    plays &= accepted(playback->seek(tick));
    const World& world = playback->world();
    world.entities().for_each([&](EntityId id, const Vehicle&) { (void)describe(world, world.explain(id)); });
  }
  static const Recording original = *Recording::read(recordings().front());
  (void)diff(original, *recording);
  return plays;
}

#ifdef WITS_HAS_REPLICATION
struct NetPeer {
  World world;
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  Replicator net;
  EntityId agent;

  NetPeer(PeerId own, PeerId other)
      : net(*Replicator::create(world, {.peer = own, .takeover_delay = 0.2, .max_agents = 64})) {
    static const Shared<const Grid> hall = small_hall();
    crowd.set_map(hall);
    net.connect(other).value();
    agent = *crowd.spawn({own, 0, 0.5F});
    net.share(agent).value();
  }

  void step(Replicator::Send send) {
    insist_ok(world.step(0.125), "a world that took packets steps");
    insist_ok(net.update(0.125, send), "a peer that took packets updates");
  }
};

/// What a host sends to a guest, which steps once for each. Each packet follows 16 bits of length, and lacks
/// its checksum.
Inputs packets() {
  NetPeer host(1, 2);
  NetPeer guest(2, 1);
  std::string all;
  for (std::uint32_t turn = 0; turn < 14; ++turn) {
    const EntityId theirs = host.net.entity(guest.net.net_id(guest.agent));
    if (turn == 1) host.crowd.go_to(host.agent, {6.5F, 0, 2.5F}).value();
    if (turn == 3) host.crowd.set_style(host.agent, "runner").value();
    if (turn == 5) host.net.command(theirs, {.kind = AgentCommandKind::follow, .target = host.agent}).value();
    if (turn == 9) host.net.hand_over(host.agent, 2).value();
    std::vector<std::vector<std::byte>> replies;
    host.step([&](PeerId, std::span<const std::byte> packet) {
      const std::size_t size = packet.size() - detail::net::checksum_size;
      all += {static_cast<char>(size), static_cast<char>(size >> 8U)};
      all.append(reinterpret_cast<const char*>(packet.data()), size);
      guest.net.receive(1, packet).value();
      guest.step([&](PeerId, std::span<const std::byte> reply) {
        replies.emplace_back(reply.begin(), reply.end());
      });
    });
    for (const auto& reply : replies) host.net.receive(2, reply).value();
  }
  return {all};
}

bool use_packets(std::string_view bytes) {
  namespace net = detail::net;
  NetPeer guest(2, 1);
  const auto drop = [](PeerId, std::span<const std::byte>) {};
  bool all_taken = true;
  for (int count = 0; bytes.size() >= 2 && count < 64; ++count) {
    const std::size_t size =
        static_cast<unsigned char>(bytes[0]) + 256U * static_cast<unsigned char>(bytes[1]);
    const std::string_view content = bytes.substr(2, size);
    bytes.remove_prefix(2 + content.size());
    net::BitWriter packet;
    packet.raw(std::as_bytes(std::span(content)));
    net::seal(packet, net::channel_key(1, 2, 0, ReplicationOptions{}.precision));
    all_taken &= accepted(guest.net.receive(1, packet.bytes()));
    guest.step(drop);
  }
  guest.net.disconnect(1);
  for (int turn = 0; turn < 4; ++turn) guest.step(drop);
  insist_ok(guest.world.load(guest.world.save()), "a world that took packets saves");
  return all_taken;
}
#endif

#ifdef WITS_HAS_YAML
bool use_yaml(std::string_view bytes) {
  const Result<Value> tree = parse_yaml(bytes, {.authored = true});
  if (!accepted(tree)) return false;
  const Result<Value> again = parse_yaml(to_yaml(*tree));
  insist_ok(again, "YAML that was written is read back");
  insist(*parse_json(again->to_json()) == *parse_json(tree->to_json()), "YAML is read back the same");
  const Result<std::string> json = yaml_as_json(bytes);
  if (accepted(json)) insist_ok(parse_json(*json, {.authored = true}), "YAML becomes JSON");
  return true;
}
#endif

}  // namespace

std::vector<Reader> stream_readers() {
  std::vector<Reader> readers{{"recording", use_recording, recordings, reseal_recording}};
#ifdef WITS_HAS_REPLICATION
  readers.push_back({"packets", use_packets, packets});
#endif
#ifdef WITS_HAS_YAML
  readers.push_back({"yaml", use_yaml});
#endif
  return readers;
}

}  // namespace wits::fuzz
