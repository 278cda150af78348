#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/scenario/detail/expectation.hpp>

namespace wits::detail {

WITS_IMPL void Expectation::read(Archive& archive,
                                 FunctionRef<std::optional<AgentRange>(std::string_view)> find_agents) {
  place = archive.place();
  archive.field("event", event, limits::name);
  archive.field("detail", detail);
  archive.field("link", link);
  archive.field("state", state, limits::name);
  archive.field("near", near_place, limits::coordinate);
  archive.field("within", within, limits::distance);
  agents = find_agents("agent");
  archive.field("at_most", at_most);
  if (at_most) at_least = 0;
  archive.field("at_least", at_least);
  archive.field("from_tick", from_tick);
  archive.field("by_tick", by_tick);
  archive.require(event.empty() || (state.empty() && !near_place), "event",
                  "cannot be combined with \"state\" or \"near\"");
  archive.require(near_place || archive.source("within") == nullptr, "within", "needs a \"near\"");
  archive.require(detail.empty() || !event.empty(), "detail", "needs an \"event\"");
  archive.require(link.empty() || event == event_names::link_started || event == event_names::link_finished,
                  "link", "needs the event \"link_started\" or \"link_finished\"");
  archive.require(!at_most || at_least <= *at_most, "at_most", "must not be less than at_least");
  archive.require(from_tick <= by_tick, "from_tick",
                  "must not be after by_tick, which defaults to the scenario's ticks");
}

WITS_IMPL std::uint64_t Expectation::count_in_last_step(const Scenario& scenario) const {
  const World& world = scenario.world();
  if (world.tick() < from_tick || world.tick() > by_tick) return 0;
  std::uint64_t count = 0;
  if (!event.empty()) {
    for (const Event& raised : world.events()) {
      const bool matches = raised.name == event && (detail.empty() || raised.detail == detail) &&
                           (link.empty() || raised.link == link);
      if (matches && (!agents || agents->contains(raised.agent))) ++count;
    }
    return count;
  }
  const AgentRange range = agents.value_or(AgentRange{.count = world.entities().slot_count()});
  for (std::uint32_t index = range.first_index; index < range.first_index + range.count; ++index) {
    const EntityId agent = world.entities().id_at(index);
    if (!agent || world.entities()[agent].name.empty() || (agents && !agents->contains(agent))) continue;
    if (near_place && distance(world.entities()[agent].position, *near_place) > within) continue;
    if (state.empty() || scenario.state(agent) == state) ++count;
  }
  return count;
}

WITS_IMPL ExpectationResult Expectation::judge(std::uint64_t count, std::uint64_t tick) const {
  ExpectationStatus status = ExpectationStatus::undecided;
  if ((at_most && count > *at_most) || (tick >= by_tick && count < at_least)) {
    status = ExpectationStatus::failed;
  } else if (tick >= by_tick || (!at_most && count >= at_least)) {
    status = ExpectationStatus::met;
  }
  return {status, describe(), count, place};
}

WITS_IMPL std::string Expectation::describe_counted() const {
  using wits::detail::concat;
  using wits::detail::quote;
  std::string text = agents ? quote(agents->id) : "some agent";
  if (!event.empty())
    text += concat(" raises ", quote(event), detail.empty() ? "" : concat(" (", quote(detail), ')'));
  if (!link.empty()) text += " on " + quote(link);
  if (!state.empty()) text += " is in state " + quote(state);
  if (near_place)
    text += concat(state.empty() ? " is" : "", " within ", within, " m of ", to_json(*near_place));
  if (event.empty() && state.empty() && !near_place) text += " exists";
  return text;
}

WITS_IMPL bool Expectation::counts_as(std::string_view described, std::uint64_t tick) const {
  const std::string counted = describe_counted() + ' ';
  if (!described.starts_with(counted)) return false;
  const std::string_view rest = described.substr(counted.size());
  if (rest.starts_with('(') || rest.starts_with("within")) return false;
  const std::size_t from = rest.find("from tick ");
  const bool starts_alike =
      from == std::string_view::npos
          ? from_tick == 0
          : rest.substr(from).starts_with(wits::detail::concat("from tick ", from_tick, ' '));
  const std::string_view last = rest.substr(rest.rfind(' ') + 1);
  std::uint64_t end = 0;
  std::from_chars(last.data(), last.data() + last.size(), end);
  return starts_alike && math::smaller(end, tick) == math::smaller(by_tick, tick);
}

WITS_IMPL std::string Expectation::describe() const {
  using wits::detail::concat;
  std::string text = describe_counted();
  const std::string_view unit = event.empty() ? " ticks" : " times";
  if (at_most == at_least) {
    text += concat(" exactly ", at_least, unit);
  } else if (at_most) {
    text += concat(' ', at_least, " to ", *at_most, unit);
  } else if (at_least != 1) {
    text += concat(" at least ", at_least, unit);
  }
  return text +
         (from_tick > 0 ? concat(" from tick ", from_tick, " to ", by_tick) : concat(" by tick ", by_tick));
}

}  // namespace wits::detail
