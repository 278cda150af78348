#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "session.hpp"

namespace wits::detail::net {
namespace {

constexpr std::size_t max_held_events = 256;

}  // namespace

Result<void> Session::receive(PeerId from, Bytes packet) {
  if (stage_.is_stepping()) return Error(ErrorCode::wrong_state, "receive", "cannot be called during a step");
  Link* link = link_to(from);
  if (link == nullptr) {
    ++stats_.from_strangers;
    return Error(ErrorCode::not_found, "from", concat("peer ", from, " is not connected"));
  }
  const std::optional<Bytes> content = unseal(packet, link->receive_key);
  BitReader in(content.value_or(Bytes{}));
  const Channel::Header header = link->channel.read(in);
  read_samples(in, samples_);
  if (!in.require(in.bits_left() < 8)) {
    ++stats_.malformed;
    return Error(ErrorCode::syntax, "packet",
                 content ? "makes no sense on this connection"
                         : "is cut short or damaged, or is for another peer, session, precision or version");
  }
  if (link->channel.is_stale(header)) {
    ++stats_.stale;
    return Error(ErrorCode::duplicate, "packet", "has come before, or is too old");
  }
  ++stats_.packets_received;
  link->heard_at = now_;
  link->owes_answer = link->owes_answer || !samples_.empty() || header.wants_answer;
  link->channel.accept(header, arrival_time());
  while (const std::optional<Bytes> frame = link->channel.next_frame()) read_frame(*link, *frame);
  take_samples(*link, header.time);
  return {};
}

void Session::take_samples(Link& link, double time) {
  for (const Sample& sample : samples_) {
    Standing* standing = link.standing(sample.slot);
    const bool is_owned = standing != nullptr && standing->agent->owner == link.peer;
    stats_.not_owned += is_owned ? 0 : 1;
    if (standing == nullptr || time <= standing->offer.motion.time) continue;
    standing->offer.motion = sample.motion(time, options_.precision);
    if (is_owned) correct(*standing->agent, standing->offer.motion, link);
  }
}

void Session::read_frame(Link& link, Bytes frame) {
  MessageReader reader(frame, link.texts, options_.precision);
  for (MessageKind kind = reader.kind(); reader.ok() && kind != MessageKind::end; kind = reader.kind()) {
    switch (kind) {
      case MessageKind::offer:
        read_offer(link, reader);
        break;
      case MessageKind::change:
        read_change(link, reader);
        break;
      case MessageKind::event:
        read_event(link, reader);
        break;
      case MessageKind::command:
        read_command(link, reader);
        break;
      case MessageKind::receipt:
        read_receipt(link, reader);
        break;
      default: {
        const std::uint32_t slot = reader.slot();
        const PeerId heir = reader.heir();
        if (reader.ok() && link.standing(slot) != nullptr) withdraw(link, slot, heir);
      }
    }
  }
  stats_.malformed += reader.ok() ? 0U : 1U;
}

void Session::read_offer(Link& link, MessageReader& reader) {
  Owned<Standing> standing = make_owned<Standing>();
  const std::uint32_t slot = reader.offer(standing->offer);
  SharedAgent* agent = find(standing->offer.id);
  const bool is_repeat = agent != nullptr && (agent->owner == link.peer ||
                                              std::ranges::count(agent->rivals, link.peer, &Rival::peer) > 0);
  if (!reader.require(link.standing(slot) == nullptr && !is_repeat)) return;
  const bool is_new = agent == nullptr;
  if (is_new && agents_.size() >= options_.max_agents) {
    ++stats_.refused;
    return;
  }
  if (is_new) agent = &add_agent(standing->offer.id);
  standing->agent = agent;
  link.standings.resize(math::larger<std::size_t>(link.standings.size(), slot + 1));
  link.standings[slot] = std::move(standing);
  if (is_new) return grant(*agent, link, slot);
  agent->rivals.push_back({link.peer, slot});
  if (agent->owner == 0) settle_orphan(*agent);
  stats_.not_owned += agent->owner == link.peer ? 0 : 1;
}

void Session::read_change(Link& link, MessageReader& reader) {
  Standing* standing = link.standing(reader.slot());
  if (standing != nullptr) read_state_ = standing->offer.state;
  reader.change(read_state_);
  if (standing != nullptr) reader.check(read_state_);
  if (!reader.ok()) return;
  if (standing != nullptr) standing->offer.state = read_state_;
  if (standing == nullptr || standing->agent->owner != link.peer) {
    ++stats_.not_owned;
    return;
  }
  standing->agent->state = read_state_;
  show(*standing->agent);
}

void Session::read_event(Link& link, MessageReader& reader) {
  Standing* standing = link.standing(reader.slot());
  const WireEvent event = reader.event();
  if (!reader.ok()) return;
  if (!is_passed_on(event.event)) {
    ++stats_.refused;
  } else if (standing != nullptr && standing->agent->owner == link.peer) {
    repeat_event(*standing->agent, event);
  } else {
    ++stats_.not_owned;
    if (standing != nullptr && standing->held.size() < max_held_events) standing->held.push_back(event);
  }
}

void Session::repeat_event(SharedAgent& agent, WireEvent event) {
  event.event.agent = agent.entity;
  event.event.other = resolve(event.other);
  stage_.raise(std::move(event.event)).value();
  ++agent.echoes;
}

}  // namespace wits::detail::net
