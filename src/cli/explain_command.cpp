#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/version.hpp>
#include <wits/perception.hpp>
#include <wits/replay.hpp>

#include "commands.hpp"
#include "recordings.hpp"
#include "terminal.hpp"

namespace wits::cli {
namespace {

constexpr std::uint64_t recent_ticks = 200;
constexpr std::size_t most_recent_events = 8;

Name label_of(const World& world, EntityId entity) {
  const Vehicle* body = world.entities().find(entity);
  return body != nullptr && !body->name.empty() ? body->name : TargetId(entity).text();
}

/// By its name, as `#index.generation`, or by the game's own id.
Result<EntityId> find_agent(const World& world, const std::string& id, std::string_view option) {
  if (const EntityId given = TargetId(id).entity(); world.entities().contains(given)) return given;
  Vector<EntityId> named;
  Vector<EntityId> numbered;
  NearestName nearest(id);
  world.entities().for_each([&](EntityId entity, const Vehicle& body) {
    nearest.consider(label_of(world, entity).view());
    if (body.name == id) named.push_back(entity);
    if (body.user_id != 0 && std::to_string(body.user_id) == id) numbered.push_back(entity);
  });
  const Vector<EntityId>& found = named.empty() ? numbered : named;
  if (found.size() == 1) return found.front();
  if (found.empty())
    return Error(ErrorCode::unknown_name, option,
                 fmt::format("at tick {}, {}", world.tick(), nearest.unknown("agent")));
  return Error(
      ErrorCode::conflict, option,
      fmt::format("{} entities are {}; give one by its id, such as {} or {}", found.size(), detail::quote(id),
                  TargetId(found[0]).text().view(), TargetId(found[1]).text().view()));
}

struct PastEvent {
  std::uint64_t tick = 0;
  Event event;
};

/// Goes to the tick, and returns the events on the last of the way.
Result<std::deque<PastEvent>> approach(Playback& playback, const Recording& recording, std::uint64_t tick) {
  std::deque<PastEvent> events;
  std::uint64_t from = tick;
  while (from > 0 && tick - from < recent_ticks && recording.hash_at(tick) && recording.hash_at(from - 1))
    --from;
  for (std::uint64_t now = from; now <= tick; ++now) {
    const Result<void> reached = playback.seek(now);
    if (now == tick) WITS_TRY(reached);
    // A checkpoint may lie between a tick that fails and the one that is wanted.
    if (!reached) now = tick - 1;
    if (!reached) continue;
    for (const Event& event : playback.world().events()) events.push_back({now, event});
  }
  return events;
}

void add_events(Answer& answer, const World& world, EntityId agent, std::deque<PastEvent> events) {
  std::erase_if(events, [&](const PastEvent& past) { return past.event.agent != agent; });
  // Only the last of each sort, so that footsteps do not crowd out the rest.
  std::deque<PastEvent> latest;
  for (; !events.empty() && latest.size() < most_recent_events; events.pop_back()) {
    const Event& event = events.back().event;
    const auto is_alike = [&](const PastEvent& kept) {
      return kept.event.name == event.name && kept.event.other == event.other &&
             kept.event.detail == event.detail;
    };
    if (std::ranges::none_of(latest, is_alike)) latest.push_front(events.back());
  }
  Value listed = Value::array();
  if (!latest.empty()) answer.text += "Lately:\n";
  for (const auto& [tick, event] : latest) {
    const Name other = label_of(world, event.other);
    listed.push_back(to_value(event)
                         .set("agent", label_of(world, agent))
                         .set("other", event.other ? Value(other) : Value{})
                         .set("tick", tick));
    answer.text += fmt::format("  Tick {}: {}{}{}{}\n", tick, event.name.view(), event.other ? " " : "",
                               other.view(), event.detail.empty() ? "" : " (" + event.detail.str() + ')');
  }
  answer.json.set("events", listed);
}

Result<Value> report_on(const World& world, EntityId agent, const ExplainOptions& options) {
  const Result<EntityId> target = find_agent(world, options.target, "--target");
  WITS_TRY(target);
  const auto* perception = world.find<PerceptionSystem>();
  if (perception == nullptr || !perception->is_observer(agent)) {
    const Name doing = world.activity(agent);
    return Error(
        ErrorCode::invalid_value, "--target",
        fmt::format("{} has no senses to find anyone with at this tick{}", detail::quote(options.agent),
                    doing.empty() ? "" : ", in the state " + detail::quote(doing)));
  }
  const Result<PerceptionReport> report = perception->report(agent, *target);
  WITS_TRY(report);
  return to_value(*report);
}

void add_sentences(Answer& answer, const World& world, const Value& reasons) {
  Value listed = Value::array();
  Name heading;
  for (const Sentence& sentence : describe(world, reasons)) {
    if (sentence.system != heading) answer.text += sentence.system.str() + ":\n";
    heading = sentence.system;
    answer.text += fmt::format("{:{}}{}\n", "", 2 + 2 * sentence.depth, sentence.text);
    listed.push_back(sentence.text);
  }
  if (listed.elements().empty()) answer.text += "No system has a say in what it does.\n";
  answer.json.set("reasons", reasons).set("sentences", listed);
}

}  // namespace

Result<Answer> explain_command(const ExplainOptions& options) {
  const Result<Recording> recording = open_recording(options.recording);
  WITS_TRY(recording);
  Result<Playback> playback = Playback::start(*recording, playback_options());
  WITS_TRY(playback);
  Result<std::deque<PastEvent>> events =
      approach(*playback, *recording, options.tick.value_or(recording->last_tick()));
  WITS_TRY(events);
  const World& world = playback->world();
  const Result<EntityId> agent = find_agent(world, options.agent, "--agent");
  WITS_TRY(agent);

  const Vec3 at = world.entities()[*agent].position;
  const Name state =
      playback->scenario() != nullptr ? playback->scenario()->state(*agent) : world.activity(*agent);
  Answer answer;
  answer.json = Value::object({{"tick", world.tick()},
                               {"time", world.now()},
                               {"agent", label_of(world, *agent)},
                               {"entity", to_value(*agent)},
                               {"position", at},
                               {"state", state},
                               {"inexact_from", to_value(playback->parted_at())}});
  if (const std::optional<std::uint64_t> parted_at = playback->parted_at()) {
    print(stderr, fmt::format("{}: note: wits {} made it, and had other results from tick {}; this is wits "
                              "{}'s run from there\n",
                              options.recording, detail::quote(recording->made_by()), *parted_at, version));
  }
  answer.text = fmt::format("{} at tick {} ({:.2f} s), at ({:.2f}, {:.2f}, {:.2f}){}{}\n",
                            label_of(world, *agent).view(), world.tick(), world.now(), at.x, at.y, at.z,
                            state.empty() ? "" : ": ", state.view());
  Value reasons = world.explain(*agent);
  if (!options.target.empty()) {
    const Result<Value> report = report_on(world, *agent, options);
    WITS_TRY(report);
    answer.json.set("target", *report);
    reasons.set("perception", Value(reasons["perception"]).set("targets", Value::array({*report})));
  }
  add_sentences(answer, world, reasons);
  add_events(answer, world, *agent, std::move(*events));
  return answer;
}

}  // namespace wits::cli
