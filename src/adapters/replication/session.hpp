#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "messages.hpp"

namespace wits::detail::net {

/// A peer's offer, by where to find it.
struct Rival {
  PeerId peer = 0;
  std::uint32_t slot = 0;
};

/// A command that the authority has not yet answered.
struct Wish {
  WireCommand sent{};  ///< its serial is 0 if there is none
  PeerId sent_to = 0;
};

/// One shared agent, as this peer knows it.
struct SharedAgent {
  NetId id{};
  EntityId entity{};
  PeerId owner = 0;        ///< 0 for an orphan
  std::uint32_t slot = 0;  ///< the owner's
  AgentState state{};      ///< as last sent or received
  Vector<PeerId> former{};
  Vector<Rival> rivals{};  ///< offers from peers other than the owner

  double changed_at = 0;  ///< when this peer last sent a change
  PeerId heir = 0;        ///< whom it is being passed to
  PeerId left_by = 0;     ///< an orphan's last owner, or the heir who has not spoken
  double orphaned_at = 0;

  Motion motion{};       ///< the latest, on this peer's clock
  Vec3 correction{};     ///< from the predicted position to the drawn one
  Name missing_style{};  ///< its style, for as long as this peer has none of that name
  /// Events raised here for its authority since the last step, which must not be sent back.
  std::uint32_t echoes = 0;
  std::array<Wish, 3> wishes{};  ///< an order, a style and a pause
};

/// One of a peer's slots.
struct Standing {
  Offer offer{};
  SharedAgent* agent = nullptr;
  Vector<WireEvent> held{};  ///< until the peer is known to own the agent
};

/// What a peer will be predicting for one of our slots.
struct Told {
  Motion motion{};
  std::uint64_t packet = 0;
  bool is_lost = false;
};

struct Link {
  PeerId peer = 0;
  std::uint32_t send_key = 0;
  std::uint32_t receive_key = 0;
  MessageWriter writer;
  Channel channel{};
  Vector<Name> texts{};
  Vector<Owned<Standing>> standings{};  ///< by the peer's slot; some are null
  Vector<Told> told{};                  ///< by our slot
  double heard_at = 0;
  double sent_at = -1;
  bool owes_answer = false;
  double credit = 0;               ///< bytes that may be sent
  std::uint64_t cooling_mark = 0;  ///< the stream's length when the cooling slots had been withdrawn

  [[nodiscard]] Standing* standing(std::uint32_t slot) const {
    return slot < standings.size() ? standings[slot].get() : nullptr;
  }
  /// Ends a frame that has grown long, so that the peer can start on it.
  MessageWriter& write() {
    if (writer.size() > 4096) writer.flush(channel);
    return writer;
  }
};

/// All that a `Replicator` does.
class Session {
 public:
  Session(Stage& stage, ReplicationOptions options)
      : stage_(stage),
        crowd_(stage.add_system<CrowdSystem>()),
        nav_(stage.add_system<NavSystem>()),
        options_(std::move(options)),
        last_step_(stage.tick()) {}

  // replicator.cpp
  Result<void> connect(PeerId peer, std::uint64_t session);
  bool disconnect(PeerId peer);
  Result<NetId> share(EntityId entity);
  Result<void> hand_over(EntityId entity, PeerId heir);
  Result<void> update(double dt, Replicator::Send send);
  [[nodiscard]] ReplicationStats stats() const;
  [[nodiscard]] Link* link_to(PeerId peer) const;
  [[nodiscard]] SharedAgent* find(NetId id) const;
  [[nodiscard]] SharedAgent* find(EntityId entity) const;
  [[nodiscard]] bool owns(const SharedAgent& agent) const { return agent.owner == options_.peer; }
  // commands.cpp
  Result<void> command(EntityId entity, const AgentCommand& command);
  // receiving.cpp
  Result<void> receive(PeerId from, Bytes packet);

 private:
  // replicator.cpp
  SharedAgent& add_agent(NetId id);
  void bind(SharedAgent& agent, EntityId entity);
  void erase(SharedAgent& agent);
  [[nodiscard]] bool is_in_crowd(const SharedAgent& agent) const;
  [[nodiscard]] EntityRef reference_to(EntityId entity) const;
  [[nodiscard]] EntityId resolve(const EntityRef& reference) const;
  void announce(std::string_view what, EntityId entity, PeerId peer, std::string_view detail = {});
  void drop_silent_peers();
  /// Packets are taken in before the frame's `update` has moved the clock.
  [[nodiscard]] double arrival_time() const { return now_ + math::smaller(last_dt_, 0.1); }

  // ownership.cpp
  void begin_owning(SharedAgent& agent);
  void stop_owning(SharedAgent& agent, PeerId heir);
  void take(SharedAgent& agent);
  void grant(SharedAgent& agent, Link& link, std::uint32_t slot);
  void orphan(SharedAgent& agent, PeerId left_by, PeerId heir);
  void withdraw(Link& link, std::uint32_t slot, PeerId heir);
  void settle_orphan(SharedAgent& agent);
  void settle_owned(SharedAgent& agent);
  [[nodiscard]] std::size_t rank_of(PeerId peer) const;
  void recycle_slots();

  // sending.cpp
  void send_offer(Link& link, const SharedAgent& agent);
  void send_changes(SharedAgent& agent);
  void send_events();
  [[nodiscard]] bool is_passed_on(const Event& event) const;
  void choose_samples(Link& link);
  void send_packets(Link& link, Replicator::Send send);

  // receiving.cpp
  void read_frame(Link& link, Bytes frame);
  void read_offer(Link& link, MessageReader& reader);
  void read_change(Link& link, MessageReader& reader);
  void read_event(Link& link, MessageReader& reader);
  void take_samples(Link& link, double time);
  void repeat_event(SharedAgent& agent, WireEvent event);

  // replica.cpp
  void show(SharedAgent& agent);
  void show_again(SharedAgent& agent);
  bool assign(SharedAgent& agent, bool is_remote);
  void stand_in_for_style(SharedAgent& agent, Name& style);
  [[nodiscard]] Vec3 predict(const SharedAgent& agent, double time) const;
  void correct(SharedAgent& agent, Motion motion, const Link& link);
  void glide(SharedAgent& agent, double dt, float fading);

  // commands.cpp
  Result<void> carry_out(EntityId entity, const AgentCommand& command);
  void send_wishes(SharedAgent& agent);
  void read_command(Link& link, MessageReader& reader);
  void read_receipt(Link& link, MessageReader& reader);

  Stage& stage_;
  CrowdSystem& crowd_;
  const NavSystem& nav_;
  ReplicationOptions options_;
  ReplicationStats stats_;
  double now_ = 0;
  double last_dt_ = 0;
  Regulator sending_;
  std::uint64_t last_step_;  ///< whose events have been sent
  std::uint32_t last_serial_ = 0;
  std::uint32_t last_command_ = 0;

  Vector<Owned<Link>> links_;          ///< in peer order
  Vector<Owned<SharedAgent>> agents_;  ///< in id order
  EntityTable<SharedAgent*> by_entity_;
  Vector<SharedAgent*> slots_;  ///< some are null
  /// A slot is used again only once every peer knows that it was withdrawn, or a sample could move the wrong
  /// agent. So it waits, cools with the others of its batch, and is then free.
  Vector<std::uint32_t> waiting_slots_;
  Vector<std::uint32_t> cooling_slots_;
  Vector<std::uint32_t> free_slots_;

  BitWriter packet_;
  Vector<std::pair<float, std::uint32_t>> due_;
  Vector<Sample> samples_;
  AgentState read_state_;
  NavAgent assigned_;
};

}  // namespace wits::detail::net
