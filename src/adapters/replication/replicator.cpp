#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "session.hpp"

namespace wits {
namespace detail::net {
namespace {

constexpr std::size_t max_peers = 1024;
constexpr std::size_t max_backlog = std::size_t{64} << 20U;  // bytes

template <class Links>
auto place_of_peer(Links& links, PeerId peer) {
  return std::ranges::lower_bound(links, peer, {}, [](const auto& link) { return link->peer; });
}

template <class Agents>
auto place_of_agent(Agents& agents, NetId id) {
  return std::ranges::lower_bound(agents, id, {}, [](const auto& agent) { return agent->id; });
}

}  // namespace

Link* Session::link_to(PeerId peer) const {
  const auto found = place_of_peer(links_, peer);
  return found != links_.end() && (*found)->peer == peer ? found->get() : nullptr;
}

SharedAgent* Session::find(NetId id) const {
  const auto found = place_of_agent(agents_, id);
  return found != agents_.end() && (*found)->id == id ? found->get() : nullptr;
}

SharedAgent* Session::find(EntityId entity) const {
  SharedAgent* const* found = by_entity_.find(entity);
  return found != nullptr ? *found : nullptr;
}

SharedAgent& Session::add_agent(NetId id) {
  return **agents_.insert(place_of_agent(agents_, id), make_owned<SharedAgent>(SharedAgent{.id = id}));
}

void Session::bind(SharedAgent& agent, EntityId entity) {
  by_entity_.erase(agent.entity);
  agent.entity = entity;
  if (entity) by_entity_.emplace(entity, &agent);
}

void Session::erase(SharedAgent& agent) {
  for (const Rival& rival : agent.rivals) link_to(rival.peer)->standings[rival.slot].reset();
  bind(agent, {});
  agents_.erase(place_of_agent(agents_, agent.id));
}

bool Session::is_in_crowd(const SharedAgent& agent) const {
  return stage_.entities().contains(agent.entity) && crowd_.find(agent.entity) != nullptr;
}

EntityRef Session::reference_to(EntityId entity) const {
  if (const SharedAgent* agent = find(entity)) return {.agent = agent->id};
  const Vehicle* body = std::as_const(stage_).entities().find(entity);
  return {.user_id = body != nullptr ? body->user_id : 0};
}

EntityId Session::resolve(const EntityRef& reference) const {
  if (reference.user_id != 0) return stage_.entities().find_by_user_id(reference.user_id);
  const SharedAgent* agent = reference.agent ? find(reference.agent) : nullptr;
  return agent != nullptr && stage_.entities().contains(agent->entity) ? agent->entity : EntityId{};
}

void Session::announce(std::string_view what, EntityId entity, PeerId peer, std::string_view detail) {
  const Vehicle* body = std::as_const(stage_).entities().find(entity);
  const Vec3 position = body != nullptr && is_in_world(body->position) ? body->position : Vec3{};
  stage_.raise({what, entity, {}, position, detail, static_cast<double>(peer)}).value();
}

Result<void> Session::connect(PeerId peer, std::uint64_t session) {
  if (peer == 0 || peer == options_.peer)
    return Error(ErrorCode::invalid_value, "peer", "must be another peer");
  if (link_to(peer) != nullptr)
    return Error(ErrorCode::duplicate, "peer", concat(peer, " is connected already"));
  if (links_.size() >= max_peers)
    return Error(ErrorCode::limit_exceeded, "peer", concat(max_peers, " are connected"));
  Link& link = **links_.insert(
      place_of_peer(links_, peer),
      make_owned<Link>(Link{.peer = peer,
                            .send_key = channel_key(options_.peer, peer, session, options_.precision),
                            .receive_key = channel_key(peer, options_.peer, session, options_.precision),
                            .writer = MessageWriter(options_.precision),
                            .heard_at = now_}));
  for (const SharedAgent* agent : slots_) {
    if (agent != nullptr && stage_.entities().contains(agent->entity)) send_offer(link, *agent);
  }
  return {};
}

bool Session::disconnect(PeerId peer) {
  if (link_to(peer) == nullptr) return false;
  links_.erase(place_of_peer(links_, peer));
  for (const Owned<SharedAgent>& agent : agents_) {
    std::erase_if(agent->rivals, [&](const Rival& rival) { return rival.peer == peer; });
    if (agent->heir == peer) agent->heir = 0;
    if (agent->owner == peer) orphan(*agent, peer, 0);
  }
  announce(event_names::peer_left, {}, peer);
  return true;
}

void Session::drop_silent_peers() {
  for (std::size_t index = links_.size(); index-- > 0;) {
    const Link& link = *links_[index];
    if (now_ - link.heard_at > options_.timeout || link.channel.backlog() > max_backlog)
      disconnect(link.peer);
  }
}

Result<NetId> Session::share(EntityId entity) {
  WITS_TRY(stage_.entities().expect(entity, "agent"));
  if (const SharedAgent* known = find(entity)) {
    if (owns(*known)) return known->id;
    return Error(ErrorCode::conflict, "agent", "belongs to another peer");
  }
  const NavAgent* nav = crowd_.find(entity);
  if (nav == nullptr || nav->options.remote)
    return Error(ErrorCode::wrong_state, "agent", "is not one that this world's crowd moves");
  WITS_TRY(validate("agent", std::as_const(stage_).entities()[entity]));
  if (agents_.size() >= options_.max_agents)
    return Error(ErrorCode::limit_exceeded, "agent", concat(agents_.size(), " are shared already"));
  while (find(NetId{options_.peer, ++last_serial_}) != nullptr) continue;
  SharedAgent& agent = add_agent({options_.peer, last_serial_});
  bind(agent, entity);
  begin_owning(agent);
  return agent.id;
}

Result<void> Session::hand_over(EntityId entity, PeerId heir) {
  SharedAgent* agent = find(entity);
  if (agent == nullptr || !owns(*agent)) return Error(ErrorCode::wrong_state, "agent", "is not this peer's");
  if (link_to(heir) == nullptr)
    return Error(ErrorCode::not_found, "heir", concat("peer ", heir, " is not connected"));
  agent->heir = heir;
  return {};
}

Result<void> Session::update(double dt, Replicator::Send send) {
  WITS_TRY(validate("dt", dt, step_limits));
  if (stage_.is_stepping()) return Error(ErrorCode::wrong_state, "update", "cannot be called during a step");
  now_ += dt;
  last_dt_ = dt;
  const bool has_stepped = std::exchange(last_step_, stage_.tick()) != stage_.tick();
  if (has_stepped) send_events();
  drop_silent_peers();
  const bool is_sending = sending_.ready(now_, options_.packet_rate);
  const auto fading = static_cast<float>(options_.smoothing > 0 ? math::exp(-dt / options_.smoothing) : 0);
  for (std::size_t index = agents_.size(); index-- > 0;) {
    SharedAgent& agent = *agents_[index];
    if (has_stepped) agent.echoes = 0;
    if (!owns(agent)) {
      if (is_sending) show_again(agent);
      glide(agent, dt, fading);
      if (agent.owner == 0) settle_orphan(agent);
    } else if (!is_in_crowd(agent)) {
      stop_owning(agent, 0);
      erase(agent);
    } else {
      if (is_sending && time_reached(now_, agent.changed_at + 1 / options_.sample_rate)) send_changes(agent);
      // Just after a step, none of the agent's events is still to be sent.
      if (has_stepped) settle_owned(agent);
    }
  }
  if (!is_sending) return {};
  for (const Owned<Link>& link : links_) send_packets(*link, send);
  recycle_slots();
  return {};
}

ReplicationStats Session::stats() const {
  ReplicationStats counted = stats_;
  counted.peers = links_.size();
  counted.agents = agents_.size();
  for (const Owned<SharedAgent>& agent : agents_) {
    counted.owned += owns(*agent) ? 1U : 0U;
    counted.orphans += agent->owner == 0 ? 1U : 0U;
  }
  return counted;
}

}  // namespace detail::net

Result<Replicator> Replicator::create(Stage& stage, const ReplicationOptions& options) {
  WITS_TRY(validate(options));
  return Replicator(make_shared_object<detail::net::Session>(stage, options));
}

Result<void> Replicator::connect(PeerId peer, std::uint64_t session) {
  return session_->connect(peer, session);
}
bool Replicator::disconnect(PeerId peer) { return session_->disconnect(peer); }
bool Replicator::is_connected(PeerId peer) const { return session_->link_to(peer) != nullptr; }
Result<NetId> Replicator::share(EntityId agent) { return session_->share(agent); }
Result<void> Replicator::hand_over(EntityId agent, PeerId heir) { return session_->hand_over(agent, heir); }
Result<void> Replicator::update(double dt, Send send) { return session_->update(dt, send); }
ReplicationStats Replicator::stats() const { return session_->stats(); }

Result<void> Replicator::command(EntityId agent, const AgentCommand& command) {
  return session_->command(agent, command);
}

Result<void> Replicator::receive(PeerId from, std::span<const std::byte> packet) {
  return session_->receive(from, packet);
}

PeerId Replicator::authority(EntityId agent) const {
  const auto* found = session_->find(agent);
  return found != nullptr ? found->owner : 0;
}

bool Replicator::is_authority(EntityId agent) const {
  const auto* found = session_->find(agent);
  return found != nullptr && session_->owns(*found);
}

NetId Replicator::net_id(EntityId agent) const {
  const auto* found = session_->find(agent);
  return found != nullptr ? found->id : NetId{};
}

EntityId Replicator::entity(NetId agent) const {
  const auto* found = session_->find(agent);
  return found != nullptr ? found->entity : EntityId{};
}

}  // namespace wits
