#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "session.hpp"

namespace wits::detail::net {
namespace {

// Seconds.
constexpr double heartbeat = 0.5;
constexpr double standing_refresh = 2;
constexpr double look_ahead = 0.2;

/// At 1 or more, the peer needs a new sample.
float urgency_of(const Told& told, const Vehicle& body, double now, const ReplicationOptions& options) {
  const Motion& known = told.motion;
  const double age = now - known.time;
  const Vec3 off = body.position - known.position_at(now, options.max_prediction);
  const Vec3 soon_off = off + (body.velocity - known.velocity) * static_cast<float>(look_ahead);
  const float error = math::larger(length(off), length(soon_off)) / math::larger(options.tolerance, 1e-6F);
  if (!math::is_finite(error)) return 0;
  if (error < 8 && !time_reached(age, 1 / options.sample_rate)) return 0;
  // A prediction must outlast one lost sample.
  const double refresh =
      length_squared(known.velocity) > 0 ? math::larger(options.max_prediction / 2, 0.01) : standing_refresh;
  const bool has_turned = dot(known.heading, unit(on_ground(body.heading))) < 0.95F;
  const auto staleness = static_cast<float>((age + 1e-6) / refresh);
  return math::larger(error, staleness) + (told.is_lost || has_turned ? 1.0F : 0.0F);
}

}  // namespace

void Session::send_offer(Link& link, const SharedAgent& agent) {
  const Sample sample =
      Sample::of(agent.slot, std::as_const(stage_).entities()[agent.entity], options_.precision);
  link.write().offer(agent.id, agent.former, agent.state, sample, now_);
  link.told.resize(slots_.size());
  link.told[agent.slot] = {sample.motion(now_, options_.precision)};
}

void Session::send_changes(SharedAgent& agent) {
  const NavAgent& nav = *crowd_.find(agent.entity);
  const unsigned parts =
      agent.state.catch_up(nav, reference_to(nav.followed), std::as_const(stage_).entities()[agent.entity]);
  if (parts == 0) return;
  agent.changed_at = now_;
  for (const Owned<Link>& link : links_) link->write().change(agent.slot, parts, agent.state);
}

void Session::send_events() {
  for (const Event& event : stage_.events()) {
    SharedAgent* agent = find(event.agent);
    if (agent == nullptr || !owns(*agent) || !is_passed_on(event)) continue;
    if (agent->echoes > 0) {
      --agent->echoes;
      continue;
    }
    // The state goes first, so that a listener finds the route or status that the event tells of.
    if (is_in_crowd(*agent)) send_changes(*agent);
    for (const Owned<Link>& link : links_)
      link->write().event(agent->slot, {event, reference_to(event.other)});
  }
}

bool Session::is_passed_on(const Event& event) const {
  return std::ranges::find(options_.events, event.name) != options_.events.end();
}

/// Fills `samples_`, the most urgent first.
void Session::choose_samples(Link& link) {
  const std::span<const std::uint64_t> lost = link.channel.find_losses(now_);
  stats_.packets_lost += lost.size();
  const EntityManager& entities = stage_.entities();
  due_.clear();
  for (const SharedAgent* agent : slots_) {
    if (agent == nullptr) continue;
    Told& told = link.told[agent->slot];
    told.is_lost = told.is_lost || std::ranges::binary_search(lost, told.packet);
    const float urgency = urgency_of(told, entities[agent->entity], now_, options_);
    if (urgency >= 1) due_.emplace_back(-urgency, agent->slot);
  }
  std::ranges::sort(due_);
  samples_.clear();
  for (const auto& [urgency, slot] : due_)
    samples_.push_back(Sample::of(slot, entities[slots_[slot]->entity], options_.precision));
}

void Session::send_packets(Link& link, Replicator::Send send) {
  link.writer.flush(link.channel);
  choose_samples(link);
  const double allowance = options_.max_bytes_per_second / options_.packet_rate;
  link.credit = math::smaller(link.credit + allowance, allowance);
  std::span<Sample> waiting = samples_;
  // Speaking while anything is unconfirmed shows up a loss within one round trip.
  bool must_speak =
      link.owes_answer || link.channel.backlog() > 0 || time_reached(now_, link.sent_at + heartbeat);
  while (link.credit > 0 && (must_speak || !waiting.empty() || link.channel.has_bytes_to_send())) {
    const std::size_t room = options_.max_packet - checksum_size - 1;
    const std::uint64_t number = link.channel.write(packet_, now_, waiting.empty() ? room : room / 2);
    const std::span<Sample> likely = waiting.first(math::smaller(waiting.size(), room));
    const std::span<Sample> taken = waiting.first(samples_that_fit(likely, room - packet_.size()));
    waiting = waiting.subspan(taken.size());
    std::ranges::sort(taken, {}, &Sample::slot);
    write_samples(packet_, taken);
    for (const Sample& sample : taken)
      link.told[sample.slot] = {sample.motion(now_, options_.precision), number};
    seal(packet_, link.send_key);
    link.credit -= static_cast<double>(packet_.size());
    link.sent_at = now_;
    link.owes_answer = must_speak = false;
    ++stats_.packets_sent;
    stats_.bytes_sent += packet_.size();
    send(link.peer, packet_.bytes());
  }
}

}  // namespace wits::detail::net
