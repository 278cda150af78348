#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/adapters/replication.hpp>

#include "channel.hpp"
#include "motion.hpp"

namespace wits::detail::net {

/// A frame is a run of these, up to `end`.
enum class MessageKind : std::uint8_t { change, event, end, offer, withdrawal, command, receipt };
constexpr std::array<std::string_view, 7> enum_names(MessageKind /*kind*/) {
  return {"change", "event", "end", "offer", "withdrawal", "command", "receipt"};
}

/// An entity as another peer can find it: a shared agent, or else a body with the game's own id.
struct EntityRef {
  NetId agent{};
  std::uint64_t user_id = 0;

  explicit operator bool() const { return agent || user_id != 0; }
  friend bool operator==(const EntityRef&, const EntityRef&) = default;
};

/// All about an agent that changes now and then. It crosses in parts, each only when it has changed.
struct AgentState {
  static constexpr unsigned progress = 1;
  static constexpr unsigned route = 2;
  static constexpr unsigned order = 4;
  static constexpr unsigned options = 8;
  static constexpr unsigned build = 16;
  static constexpr unsigned identity = 32;
  static constexpr unsigned all = 63;

  NavAgent nav{};  ///< never `remote`, and with no `followed`
  EntityRef followed{};
  Vehicle body{};  ///< but for its motion

  /// Brings this up to date, and returns the parts that differed.
  unsigned catch_up(const NavAgent& now, EntityRef now_followed, const Vehicle& now_body);
};

/// Copies what `AgentState::build` and `identity` carry.
void copy_build(const Vehicle& from, Vehicle& to);

/// A peer's word that it moves an agent.
struct Offer {
  static constexpr std::size_t max_former = 8;

  NetId id{};
  Vector<PeerId> former{};  ///< the latest authorities that it was taken over from
  AgentState state{};
  Motion motion{};  ///< on the sender's clock
};

struct WireEvent {
  Event event{};
  EntityRef other{};
};

struct WireCommand {
  NetId agent{};
  std::uint32_t serial = 0;
  AgentCommand command{};
  EntityRef target{};
};

/// Gathers the messages to one peer into frames. A text crosses once, and afterwards by its number.
class MessageWriter {
 public:
  explicit MessageWriter(float precision) : precision_(precision) {}

  void offer(NetId id, std::span<const PeerId> former, const AgentState& state, const Sample& sample,
             double time);
  void change(std::uint32_t slot, unsigned parts, const AgentState& state);
  void event(std::uint32_t slot, const WireEvent& event);
  /// With no heir, the agent is gone.
  void withdrawal(std::uint32_t slot, PeerId heir);
  void command(const WireCommand& command);
  void receipt(const WireCommand& command, bool is_refused);

  [[nodiscard]] std::size_t size() const { return out_.size(); }
  /// Ends the frame, if one is begun.
  void flush(Channel& channel);

 private:
  template <class Enum>
  void choice(Enum value) {
    out_.brief(static_cast<std::uint64_t>(value));
  }
  void text(const Name& name);
  void id(NetId agent);
  void reference(const EntityRef& entity);
  void point(Vec3 point, Vec3 from = {});
  void exact(Vec3 point);
  void trip(const TripOptions& trip);
  void order(const AgentState& state);
  void route(std::span<const RoutePoint> points);
  void state(unsigned parts, const AgentState& state);

  float precision_;
  BitWriter out_;
  Vector<Named<std::uint32_t>> texts_;  ///< in name order
};

/// Reads the bodies of those messages. Whatever leaves the reader `ok` has been validated.
class MessageReader {
 public:
  MessageReader(Bytes frame, Vector<Name>& texts, float precision)
      : in_(frame), texts_(texts), precision_(precision) {}

  [[nodiscard]] bool ok() const { return in_.ok(); }
  bool require(bool holds) { return in_.require(holds); }

  MessageKind kind() { return in_.choice(MessageKind{}); }
  std::uint32_t slot() { return static_cast<std::uint32_t>(in_.number(max_slots - 1)); }
  /// Returns its slot.
  std::uint32_t offer(Offer& offer);
  /// Reads the changed parts over `state`, and does not validate it.
  void change(AgentState& state);
  void check(const AgentState& state);
  WireEvent event();
  PeerId heir() { return in_.number32(); }
  WireCommand command();
  /// Returns whether the command was refused.
  bool receipt(WireCommand& command);

 private:
  Name text();
  NetId id();
  EntityRef reference();
  Vec3 point(Vec3 from = {});
  Vec3 exact();
  TripOptions trip();
  void order(AgentState& state);
  void route(Vector<RoutePoint>& points);

  BitReader in_;
  Vector<Name>& texts_;
  float precision_;
};

}  // namespace wits::detail::net
