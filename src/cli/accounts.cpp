#include "accounts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/perception.hpp>
#include <wits/replay/detail/camera.hpp>
#include <wits/replay/detail/film.hpp>
#include <wits/replay/detail/teller.hpp>

#include "recordings.hpp"

namespace wits::cli {
namespace {

constexpr std::size_t recent_ticks = 200;

/// By its name, as `#index.generation`, or by the game's own id.
Result<EntityId> find_agent(const detail::Shot& shot, const std::string& id, std::string_view option) {
  if (const EntityId given = TargetId(id).entity(); shot.find(given) != nullptr) return given;
  Vector<EntityId> named;
  Vector<EntityId> numbered;
  NearestName nearest(id);
  for (const detail::SeenBody& body : shot.bodies) {
    if (!body.who.entity) continue;
    nearest.consider(body.who.label().view());
    if (body.who.name == id) named.push_back(body.who.entity);
    if (body.who.user_id != 0 && std::to_string(body.who.user_id) == id) numbered.push_back(body.who.entity);
  }
  const Vector<EntityId>& found = named.empty() ? numbered : named;
  if (found.size() == 1) return found.front();
  if (found.empty())
    return Error(ErrorCode::unknown_name, option,
                 fmt::format("at tick {}, {}", shot.tick, nearest.unknown("agent")));
  return Error(
      ErrorCode::conflict, option,
      fmt::format("{} entities are {}; give one by its id, such as {} or {}", found.size(), detail::quote(id),
                  TargetId(found[0]).text().view(), TargetId(found[1]).text().view()));
}

void note_events(Account& account, const detail::Shot& shot) {
  for (const Event& event : shot.events)
    account.events.push_back(
        {shot.tick, event, detail::event_words(event, [&](EntityId other) { return shot.label_of(other); })});
}

Error senseless(const Account& account, const ExplainOptions& options) {
  return {ErrorCode::invalid_value, "--target",
          fmt::format("{} has no senses to find anyone with at this tick, in the state {}",
                      detail::quote(options.agent), detail::quote(account.shot.find(account.agent)->state))};
}

/// Goes to the tick, and notes the events on the last of the way.
Result<void> approach(Playback& playback, const Recording& recording, std::uint64_t tick, Account& account) {
  detail::Camera camera;
  std::uint64_t from = tick;
  while (from > 0 && tick - from < recent_ticks && recording.hash_at(tick) && recording.hash_at(from - 1))
    --from;
  for (std::uint64_t now = from; now <= tick; ++now) {
    const Result<void> reached = playback.seek(now);
    if (now == tick) WITS_TRY(reached);
    // A checkpoint may lie between a tick that fails and the one that is wanted.
    if (!reached) now = tick - 1;
    if (reached) note_events(account, camera.shoot(playback.world(), {}));
  }
  account.shot = camera.shot();
  return {};
}

Result<void> ask_world(const World& world, const ExplainOptions& options, Account& account) {
  account.reasons = world.explain(account.agent);
  account.reasons_tick = world.tick();
  account.reasons_time = world.now();
  if (options.target.empty()) return {};
  const Result<EntityId> target = find_agent(account.shot, options.target, "--target");
  WITS_TRY(target);
  const auto* perception = world.find<PerceptionSystem>();
  if (perception == nullptr || !perception->is_observer(account.agent)) return senseless(account, options);
  const Result<PerceptionReport> report = perception->report(account.agent, *target);
  WITS_TRY(report);
  account.target = to_value(*report);
  return {};
}

/// Goes through the places of the timeline from `first` up to `end`, and keeps the agent's last reasons.
Result<void> gather(const Shared<const detail::RecordingIndex>& index, std::size_t first, std::size_t end,
                    bool notes_events, Account& account) {
  detail::Projector projector(index);
  for (std::size_t place = first; place < end; ++place) {
    WITS_TRY(projector.go_to(index->timeline[place]));
    const detail::Shot& shot = projector.shot();
    if (notes_events) note_events(account, shot);
    for (const auto& [entity, why] : shot.reasons) {
      if (entity != account.agent) continue;
      account.reasons = why;
      account.reasons_tick = shot.tick;
      account.reasons_time = shot.now;
    }
  }
  return {};
}

Result<void> pick_kept_report(const ExplainOptions& options, Account& account) {
  const Result<EntityId> target = find_agent(account.shot, options.target, "--target");
  WITS_TRY(target);
  const Value& reports = account.reasons["perception"]["targets"];
  if (!reports.is_array() && account.reasons_tick) return senseless(account, options);
  for (const Value& report : reports.elements()) {
    if (report["target"] == to_value(*target) || report["target"] == Value(TargetId(*target).text()))
      account.target = report;
  }
  if (!account.target.is_null()) return {};
  return Error(
      ErrorCode::not_found, "--target",
      fmt::format(
          "the recording kept no word of {}, who is not among its nearest targets or cannot be perceived",
          detail::quote(options.target)));
}

Result<Account> filmed_account(const Shared<const detail::RecordingIndex>& index, std::uint64_t tick,
                               const ExplainOptions& options) {
  Account account;
  std::size_t end = index->reach(tick) + 1;
  detail::Projector projector(index);
  WITS_TRY(projector.go_to(index->timeline[end - 1]));
  account.shot = projector.shot();
  const Result<EntityId> agent = find_agent(account.shot, options.agent, "--agent");
  WITS_TRY(agent);
  account.agent = *agent;
  for (std::size_t length = recent_ticks; end > 0 && !account.reasons_tick; length *= 4) {
    const std::size_t first = end - std::min(end, length);
    WITS_TRY(gather(index, first, end, length == recent_ticks, account));
    end = first;
  }
  if (!options.target.empty()) WITS_TRY(pick_kept_report(options, account));
  return account;
}

/// Of an agent that is not there at the tick, but is at others.
std::optional<Error> absence(const Shared<const detail::RecordingIndex>& index, const std::string& id,
                             std::uint64_t tick) {
  std::optional<std::uint64_t> first;
  std::uint64_t last = 0;
  detail::Projector projector(index);
  const auto is_it = [&](const detail::SeenBody& body) { return body.who.entity && body.who.label() == id; };
  for (const std::size_t frame : index->timeline) {
    if (!index->has_film() || !projector.go_to(frame)) break;
    if (std::ranges::none_of(projector.shot().bodies, is_it)) continue;
    last = projector.shot().tick;
    first = first.value_or(last);
  }
  if (!first) return std::nullopt;
  return Error(ErrorCode::not_found, "--agent",
               fmt::format("{} is not there at tick {}; it is first there at tick {}, and last at {}",
                           detail::quote(id), tick, *first, last));
}

Result<Account> account_at(const Recording& recording, std::uint64_t tick, const ExplainOptions& options) {
  const Shared<const detail::RecordingIndex>& index = detail::Internals::index(recording);
  if (!index->frame_at(tick)) return index->missing(tick);

  Account account;
  Result<Playback> playback = Playback::start(recording, playback_options());
  const Result<void> played = playback ? approach(*playback, recording, tick, account) : playback.error();
  if (index->has_film() && (!played || playback->parted_at())) {
    Result<Account> filmed = filmed_account(index, tick, options);
    if (filmed) filmed->unplayed = played ? "another version of wits made it" : played.error().cause;
    return filmed;
  }
  WITS_TRY(played);
  account.parted_at = playback->parted_at();
  const Result<EntityId> agent = find_agent(account.shot, options.agent, "--agent");
  WITS_TRY(agent);
  account.agent = *agent;
  WITS_TRY(ask_world(playback->world(), options, account));
  return account;
}

}  // namespace

Result<Account> account_of(const Recording& recording, const ExplainOptions& options) {
  const std::uint64_t tick = options.tick.value_or(recording.last_tick());
  Result<Account> account = account_at(recording, tick, options);
  if (account || account.error().code != ErrorCode::unknown_name || account.error().place.path != "--agent")
    return account;
  return absence(detail::Internals::index(recording), options.agent, tick).value_or(account.error());
}

}  // namespace wits::cli
