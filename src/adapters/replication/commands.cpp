#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "session.hpp"

namespace wits::detail::net {
namespace {

/// A later command takes the place of an unanswered one that it would undo anyway.
std::size_t wish_for(AgentCommandKind kind) {
  if (kind == AgentCommandKind::set_style) return 1;
  return kind == AgentCommandKind::pause || kind == AgentCommandKind::resume ? 2 : 0;
}

std::string_view word_for(const AgentCommand& command) {
  return enum_names(command.kind)[static_cast<std::size_t>(command.kind)];
}

}  // namespace

Result<void> Session::carry_out(EntityId entity, const AgentCommand& command) {
  switch (command.kind) {
    case AgentCommandKind::go_to:
      return crowd_.go_to(entity, command.goal, command.trip.value_or(TripOptions{}));
    case AgentCommandKind::follow:
      return command.trip ? crowd_.follow(entity, command.target, *command.trip)
                          : crowd_.follow(entity, command.target);
    case AgentCommandKind::set_style:
      return crowd_.set_style(entity, command.style);
    case AgentCommandKind::pause:
      return crowd_.set_paused(entity, true);
    case AgentCommandKind::resume:
      return crowd_.set_paused(entity, false);
    default:
      crowd_.stop(entity);
      return {};
  }
}

Result<void> Session::command(EntityId entity, const AgentCommand& command) {
  WITS_TRY(stage_.entities().expect(entity, "agent"));
  WITS_TRY(validate("command", command));
  SharedAgent* agent = find(entity);
  if (agent == nullptr) return Error(ErrorCode::not_found, "agent", "is not shared");
  if (owns(*agent)) return carry_out(entity, command);
  EntityRef target;
  if (command.kind == AgentCommandKind::follow) {
    WITS_TRY(stage_.entities().expect(command.target, "command.target"));
    target = reference_to(command.target);
    if (!target)
      return Error(ErrorCode::invalid_value, "command.target", "is not shared, and has no user_id");
  }
  if (command.kind == AgentCommandKind::set_style && crowd_.find_style(command.style) == nullptr)
    return Error(ErrorCode::unknown_name, "command.style",
                 concat("there is no style ", quote(command.style)));
  last_command_ = last_command_ % UINT32_MAX + 1;
  agent->wishes[wish_for(command.kind)] = {{agent->id, last_command_, command, target}};
  send_wishes(*agent);
  return {};
}

/// Each new owner is told what the last one never answered.
void Session::send_wishes(SharedAgent& agent) {
  for (Wish& wish : agent.wishes) {
    if (wish.sent.serial == 0 || agent.owner == 0 || wish.sent_to == agent.owner) continue;
    if (owns(agent)) {
      if (!carry_out(agent.entity, wish.sent.command))
        announce(event_names::command_refused, agent.entity, agent.owner, word_for(wish.sent.command));
      wish = {};
    } else {
      link_to(agent.owner)->write().command(wish.sent);
      wish.sent_to = agent.owner;
    }
  }
}

void Session::read_command(Link& link, MessageReader& reader) {
  WireCommand asked = reader.command();
  const SharedAgent* agent = find(asked.agent);
  // If the agent has passed on, the sender will learn of it and ask again.
  if (!reader.ok() || agent == nullptr || !owns(*agent) || !is_in_crowd(*agent)) return;
  asked.command.target = resolve(asked.target);
  const bool is_done = (!options_.allows || options_.allows(link.peer, agent->entity, asked.command)) &&
                       carry_out(agent->entity, asked.command);
  stats_.refused += is_done ? 0 : 1;
  link.write().receipt(asked, !is_done);
}

void Session::read_receipt(Link& link, MessageReader& reader) {
  WireCommand answered;
  const bool is_refused = reader.receipt(answered);
  SharedAgent* agent = find(answered.agent);
  if (!reader.ok() || agent == nullptr) return;
  for (Wish& wish : agent->wishes) {
    if (wish.sent_to != link.peer || wish.sent.serial != answered.serial) continue;
    if (is_refused)
      announce(event_names::command_refused, agent->entity, link.peer, word_for(wish.sent.command));
    wish = {};
  }
}

}  // namespace wits::detail::net
