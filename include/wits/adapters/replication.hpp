#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/crowd/crowd_system.hpp>

namespace wits {

namespace detail::net {
class Session;
}  // namespace detail::net

/// The game's own number for a player or a server; 0 is nobody. A process that starts again needs a new one.
using PeerId = std::uint32_t;

/// Names an agent on every peer, whoever moves it. All zero is null.
struct NetId {
  PeerId creator = 0;
  std::uint32_t serial = 0;

  explicit operator bool() const { return creator != 0; }
  friend auto operator<=>(NetId, NetId) = default;
};

/// Each stands for the `CrowdSystem` call. Later versions may add kinds, so give a `switch` a default.
enum class AgentCommandKind : std::uint8_t { go_to, follow, stop, set_style, pause, resume };
constexpr std::array<std::string_view, 6> enum_names(AgentCommandKind /*kind*/) {
  return {"go_to", "follow", "stop", "set_style", "pause", "resume"};
}

/// What any peer may ask of an agent's authority.
struct AgentCommand {
  AgentCommandKind kind = AgentCommandKind::stop;
  Vec3 goal{};
  EntityId target{};  ///< to follow: a shared agent, or a body that has the same `user_id` on every peer
  Name style{};
  std::optional<TripOptions> trip{};  ///< unset is the call's own default

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("goal", goal, limits::coordinate);
    archive.field("target", target);
    archive.field("style", style);
    archive.field("trip", trip);
  }
};

struct ReplicationOptions {
  PeerId peer = 0;              ///< this one; required
  double packet_rate = 8;       ///< updates a second to each peer, 1 to 120
  double sample_rate = 4;       ///< a second for one agent, unless it is far off; 0.1 to 120
  float tolerance = 0.1F;       ///< metres that a peer's prediction may be off without a sample, 0 to 100
  float precision = 1.0F / 32;  ///< metres, 0.001 to 1, that positions are rounded to; the same on every peer
  double max_prediction = 1;    ///< seconds that an agent is carried on after its last sample, 0 to 60
  double smoothing = 0.1;       ///< seconds in which a correction shrinks to 1/e, 0 (off) to 10
  float snap_distance = 3;      ///< metres, 0 to 10⁶: a longer jump, such as a teleport, is not eased
  double takeover_delay = 3;    ///< seconds from an authority's leaving to the claim, 0.1 to 10⁶
  double timeout = 10;          ///< seconds of silence after which a peer has left, 1 to infinity
  std::uint32_t max_packet = 1200;              ///< bytes, 400 to 65,000
  std::uint32_t max_bytes_per_second = 64'000;  ///< to each peer, 1,000 to 10⁸
  std::uint32_t max_agents = 65'536;            ///< shared by all peers together, 1 to 2¹⁸
  /// The events of an agent that its authority passes on. Add the game's own.
  Vector<Name> events = {"arrived",      "unreachable",   "replanned",
                         "link_started", "link_finished", "style_changed"};
  /// Gives the entity for an agent that another peer has shared, such as one of the scene's own with that
  /// `user_id`. If this is empty or gives null, an entity is added.
  Function<EntityId(PeerId authority, const Vehicle& body)> find_entity{};
  /// Whether another peer may give this command. Empty allows all.
  Function<bool(PeerId from, EntityId agent, const AgentCommand& command)> allows{};

  void fields(Archive& archive) {
    archive.field("peer", peer, Limits::at_least(1).required());
    archive.field("packet_rate", packet_rate, Limits::between(1, 120));
    archive.field("sample_rate", sample_rate, Limits::between(0.1, 120));
    archive.field("tolerance", tolerance, Limits::between(0, 100));
    archive.field("precision", precision, Limits::between(0.001F, 1));
    archive.field("max_prediction", max_prediction, Limits::between(0, 60));
    archive.field("smoothing", smoothing, Limits::between(0, 10));
    archive.field("snap_distance", snap_distance, Limits::between(0, 1e6));
    archive.field("takeover_delay", takeover_delay, Limits::between(0.1, 1e6));
    archive.field("timeout", timeout, Limits::at_least(1).or_infinite());
    archive.field("max_packet", max_packet, Limits::between(400, 65'000));
    archive.field("max_bytes_per_second", max_bytes_per_second, Limits::between(1000, 1e8));
    archive.field("max_agents", max_agents, Limits::between(1, 0x1p18));
    archive.field("events", events, limits::name.at_most_count(256));
  }
};

struct ReplicationStats {
  std::size_t peers = 0;
  std::size_t agents = 0;
  std::size_t owned = 0;    ///< that this peer moves
  std::size_t orphans = 0;  ///< that wait for an authority
  std::uint64_t packets_sent = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t packets_received = 0;  ///< and accepted
  std::uint64_t packets_lost = 0;      ///< sent, and not acknowledged in time
  std::uint64_t malformed = 0;         ///< dropped as cut short, damaged or senseless
  std::uint64_t stale = 0;             ///< dropped as repeats, or as too old
  std::uint64_t from_strangers = 0;    ///< dropped because the peer is not connected
  /// Samples and messages about an agent that the sender does not own here. A few are normal, because a
  /// sample can outrun the news of its agent.
  std::uint64_t not_owned = 0;
  std::uint64_t refused = 0;  ///< commands, agents and states that this peer could not take
};

/// Keeps one world's crowd agents the same on several peers, through bytes that the game carries in any way,
/// with loss, repeats and reordering. Each frame: `receive` what has come, step the world, and `update`.
///
/// It is no part of the world's state, and must not outlive the world. Its callbacks must not call it.
class Replicator {
 public:
  using Send = FunctionRef<void(PeerId to, std::span<const std::byte> packet)>;

  /// Adds a `CrowdSystem` if the world has none.
  static Result<Replicator> create(Stage& stage, const ReplicationOptions& options);

  /// Starts to send a peer all that this one owns. Each pair of peers connects both ways, with the same
  /// `session`. A new number for each connection keeps out the late packets of an earlier one.
  Result<void> connect(PeerId peer, std::uint64_t session = 0);
  /// The peer's agents wait for a takeover. Returns false, and does nothing, if it is not connected.
  bool disconnect(PeerId peer);
  [[nodiscard]] bool is_connected(PeerId peer) const;

  /// Makes this peer the authority for one of its crowd's agents. Removing the agent removes it everywhere.
  Result<NetId> share(EntityId agent);
  /// Passes an agent that this peer owns to another, in the `update` after the next step.
  Result<void> hand_over(EntityId agent, PeerId heir);
  /// Carries the command out if this peer owns the agent, and otherwise sends it to whoever does or next
  /// will.
  Result<void> command(EntityId agent, const AgentCommand& command);

  /// Takes one packet. A refusal is counted, and needs no answer from the game.
  Result<void> receive(PeerId from, std::span<const std::byte> packet);
  /// Call after every step. Moves the other peers' agents on by `dt` seconds (0 to 10⁶), and sends what is
  /// due.
  Result<void> update(double dt, Send send);

  /// 0 for an orphan, and for an entity that is not shared.
  [[nodiscard]] PeerId authority(EntityId agent) const;
  [[nodiscard]] bool is_authority(EntityId agent) const;
  /// Each of these two is null if there is no such agent.
  [[nodiscard]] NetId net_id(EntityId agent) const;
  [[nodiscard]] EntityId entity(NetId agent) const;
  /// Takes time linear in the number of agents.
  [[nodiscard]] ReplicationStats stats() const;

  Replicator(Replicator&&) noexcept = default;
  Replicator& operator=(Replicator&&) noexcept = default;

 private:
  explicit Replicator(Shared<detail::net::Session> session) : session_(std::move(session)) {}

  Shared<detail::net::Session> session_;
};

}  // namespace wits
