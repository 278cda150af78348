// Who moves an agent. An owner loses one only by its own word or by leaving, never by another's claim.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "session.hpp"

namespace wits::detail::net {
namespace {

bool lists(std::span<const PeerId> peers, PeerId peer) {
  return std::ranges::find(peers, peer) != peers.end();
}

}  // namespace

void Session::begin_owning(SharedAgent& agent) {
  agent.owner = options_.peer;
  agent.heir = 0;
  if (free_slots_.empty()) {
    agent.slot = static_cast<std::uint32_t>(slots_.size());
    slots_.push_back(&agent);
  } else {
    agent.slot = free_slots_.back();
    free_slots_.pop_back();
    slots_[agent.slot] = &agent;
  }
  const NavAgent& nav = *crowd_.find(agent.entity);
  agent.state = {};
  agent.state.catch_up(nav, reference_to(nav.followed), std::as_const(stage_).entities()[agent.entity]);
  for (const Owned<Link>& link : links_) send_offer(*link, agent);
}

void Session::stop_owning(SharedAgent& agent, PeerId heir) {
  for (const Owned<Link>& link : links_) link->write().withdrawal(agent.slot, heir);
  slots_[agent.slot] = nullptr;
  waiting_slots_.push_back(agent.slot);
}

void Session::recycle_slots() {
  if (std::ranges::any_of(
          links_, [](const Owned<Link>& link) { return link->channel.delivered() < link->cooling_mark; }))
    return;
  free_slots_.insert(free_slots_.end(), cooling_slots_.begin(), cooling_slots_.end());
  cooling_slots_.assign(waiting_slots_.begin(), waiting_slots_.end());
  waiting_slots_.clear();
  if (cooling_slots_.empty()) return;
  for (const Owned<Link>& link : links_) link->cooling_mark = link->channel.posted();
}

void Session::take(SharedAgent& agent) {
  if (!is_in_crowd(agent)) show(agent);
  if (!is_in_crowd(agent) || !assign(agent, false)) return orphan(agent, agent.left_by, 0);
  begin_owning(agent);
  announce(event_names::authority_changed, agent.entity, agent.owner);
  send_wishes(agent);
}

void Session::grant(SharedAgent& agent, Link& link, std::uint32_t slot) {
  Standing& standing = *link.standings[slot];
  const bool is_new = !agent.entity;
  std::erase_if(agent.rivals, [&](const Rival& rival) { return rival.peer == link.peer; });
  agent.owner = link.peer;
  agent.slot = slot;
  agent.heir = 0;
  agent.former = standing.offer.former;
  agent.state = standing.offer.state;
  correct(agent, standing.offer.motion, link);
  show(agent);
  if (!is_new) announce(event_names::authority_changed, agent.entity, agent.owner);
  for (const WireEvent& event : standing.held) repeat_event(agent, event);
  standing.held.clear();
  send_wishes(agent);
}

void Session::orphan(SharedAgent& agent, PeerId left_by, PeerId heir) {
  agent.owner = 0;
  agent.left_by = left_by;
  agent.heir = heir;
  agent.orphaned_at = now_;
  for (Wish& wish : agent.wishes) wish.sent_to = 0;
}

void Session::withdraw(Link& link, std::uint32_t slot, PeerId heir) {
  SharedAgent& agent = *link.standings[slot]->agent;
  link.standings[slot].reset();
  if (agent.owner != link.peer) {
    std::erase_if(agent.rivals, [&](const Rival& rival) { return rival.peer == link.peer; });
  } else if (heir == 0) {
    const EntityId entity = agent.entity;
    announce(event_names::agent_left, entity, link.peer);
    erase(agent);
    stage_.entities().remove(entity);
  } else if (heir == options_.peer) {
    take(agent);
  } else {
    orphan(agent, heir, heir);
    settle_orphan(agent);
  }
}

/// How many of the peers that are here, this one included, have a lower number.
std::size_t Session::rank_of(PeerId peer) const {
  const auto lower =
      std::ranges::count_if(links_, [&](const Owned<Link>& link) { return link->peer < peer; });
  return static_cast<std::size_t>(lower) + (options_.peer < peer ? 1 : 0);
}

/// The lowest peer's turn to claim comes first. The others' follow, in case it never heard of the agent.
void Session::settle_orphan(SharedAgent& agent) {
  // An heir who is still here is given longer, since the network may just be slow.
  const std::size_t grace = link_to(agent.heir) != nullptr ? 4 : 1;
  const auto has_turn = [&](PeerId peer) {
    return time_reached(
        now_, agent.orphaned_at + options_.takeover_delay * static_cast<double>(rank_of(peer) + grace));
  };
  for (const Rival rival : agent.rivals) {
    const bool is_expected = rival.peer == agent.left_by || (agent.heir == 0 && rank_of(rival.peer) == 0);
    if (is_expected || has_turn(rival.peer)) return grant(agent, *link_to(rival.peer), rival.slot);
  }
  if (!has_turn(options_.peer)) return;
  if (!lists(agent.former, agent.left_by)) {
    if (agent.former.size() >= Offer::max_former) agent.former.erase(agent.former.begin());
    agent.former.push_back(agent.left_by);
  }
  take(agent);
}

/// After a split, two peers may both move an agent. One who took it over gives it back to whom it was taken
/// from, or else to a lower peer who took it over too.
void Session::settle_owned(SharedAgent& agent) {
  for (const Rival& rival : agent.rivals) {
    const Vector<PeerId>& theirs = link_to(rival.peer)->standings[rival.slot]->offer.former;
    const bool was_theirs = lists(agent.former, rival.peer);
    const bool was_ours = lists(theirs, options_.peer);
    const bool have_both_taken = !agent.former.empty() && !theirs.empty();
    if (was_theirs != was_ours ? was_theirs : have_both_taken && rival.peer < options_.peer)
      agent.heir = rival.peer;
  }
  if (agent.heir == 0) return;
  send_changes(agent);
  stop_owning(agent, agent.heir);
  orphan(agent, agent.heir, agent.heir);
  const Vehicle& body = std::as_const(stage_).entities()[agent.entity];
  agent.motion = Sample::of(0, body, options_.precision).motion(now_, options_.precision);
  agent.correction = {};
  assign(agent, true);
  settle_orphan(agent);
}

}  // namespace wits::detail::net
