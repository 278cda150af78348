#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <wits/core/intent.hpp>
#include <wits/routines/selection.hpp>

namespace wits {

/// The activities that an agent has done, in yuka-kit's JSON.
struct RoutineAgentSnapshot {
  static constexpr std::string_view schema = "arcade-ai-yuka-routine";
  static constexpr std::size_t max_activities = 100000;

  Vector<Name> completed_activities{};  ///< `<day>:<slot id>`, each once

  void fields(Archive& archive) {
    archive.format(schema, 1);
    archive.field("completedActivities", completed_activities, limits::name.at_most_count(max_activities));
    detail::require_unique(archive, "completedActivities", completed_activities);
  }
};

inline Result<RoutineAgentSnapshot> validate_routine_agent_snapshot(const Value& snapshot,
                                                                    std::string_view file = {}) {
  return from_value<RoutineAgentSnapshot>(snapshot, {.file = file});
}

inline Result<RoutineAgentSnapshot> validate_routine_agent_snapshot_json(std::string_view bytes,
                                                                         std::string_view file = {}) {
  return from_json<RoutineAgentSnapshot>(bytes, {.file = file});
}

/// The first of these that applies is what an agent does.
enum class RoutineStep : std::uint8_t { transfer, travel, activity, dwell };

constexpr std::array<std::string_view, 4> enum_names(RoutineStep /*step*/) {
  return {"transfer", "travel", "activity", "dwell"};
}

struct RoutineDecision {
  RoutineTarget target{};
  RoutineStep step = RoutineStep::dwell;
  Intent intent{};
  std::uint32_t day = 0;

  /// `<day>:<slot id>` for an activity, and otherwise empty.
  [[nodiscard]] Name activity_key() const {
    return step == RoutineStep::activity ? Name(detail::concat(day, ':', target.id)) : Name{};
  }

  void fields(Archive& archive) {
    archive.field("target", target);
    archive.field("step", step);
    archive.field("intent", intent);
    archive.field("day", day);
  }
};

struct RoutineReport {
  std::optional<RoutineDecision> decision{};  ///< empty if `decide` would refuse
  Name refusal{};                             ///< and then its message
  Vector<SlotReport> slots{};                 ///< in schedule order

  void fields(Archive& archive) {
    archive.field("decision", decision);
    archive.field("refusal", refusal);
    archive.field("slots", slots);
  }
};

/// Turns a need to change maps into an action that the game may grant. It must return a named action.
using RoutineTransitionMapper =
    Function<Intent(const RoutineTarget& target, const RoutineObservation& observation)>;

/// Follows a schedule, and remembers which activities it has done on which day.
class RoutineAgent {
 public:
  /// How many days before or after an accepted activity the records of others are kept.
  static constexpr std::uint32_t days_remembered = 31;

  /// Has no schedule, but can be loaded into and then given one.
  RoutineAgent() = default;

  /// Without a mapper, a target on another map gives a `transfer_map` intent.
  static Result<RoutineAgent> create(Shared<const RoutineSchedule> schedule,
                                     RoutineTransitionMapper mapper = {}) {
    RoutineAgent agent;
    WITS_TRY(agent.set_schedule(std::move(schedule)));
    agent.set_transition_mapper(std::move(mapper));
    return agent;
  }

  /// What it has done stays done.
  Result<void> set_schedule(Shared<const RoutineSchedule> schedule) {
    if (!schedule) return Error(ErrorCode::invalid_value, "schedule", "must be set");
    if (schedule != schedule_) WITS_TRY(validate("schedule", *schedule));
    schedule_ = std::move(schedule);
    return {};
  }
  void set_transition_mapper(RoutineTransitionMapper mapper) { mapper_ = std::move(mapper); }
  [[nodiscard]] const Shared<const RoutineSchedule>& schedule() const { return schedule_; }

  /// Changes nothing: an activity is proposed again until it is acknowledged.
  [[nodiscard]] Result<RoutineDecision> decide(const RoutineObservation& observation) const {
    WITS_TRY(can_decide(observation));
    Result<RoutineTarget> found = detail::select_target(*schedule_, observation);
    if (!found) return found.error();
    RoutineDecision decision{.target = *std::move(found), .day = observation.day};
    const RoutineTarget& target = decision.target;
    if (observation.map_id != target.map_id) {
      decision.step = RoutineStep::transfer;
      decision.intent =
          mapper_ ? mapper_(target, observation) : Intent::transfer_map(target.map_id, target.position);
      if (mapper_) WITS_TRY(check_mapped(decision.intent));
    } else if (ground_distance(observation.position, target.position) > schedule_->arrival_radius) {
      decision.step = RoutineStep::travel;
      decision.intent = Intent::move_to(target.position);
    } else if (!target.action.empty() && !has_completed(observation.day, target.id)) {
      decision.step = RoutineStep::activity;
      decision.intent = Intent::action(target.action, target.payload);
    } else {
      decision.intent = Intent::wait("routine-dwell");
    }
    return decision;
  }

  /// What `decide` would do, and how each slot fares. Refuses only a bad observation or no schedule.
  [[nodiscard]] Result<RoutineReport> explain(const RoutineObservation& observation) const {
    WITS_TRY(can_decide(observation));
    RoutineReport report{.slots = detail::report_slots(*schedule_, observation)};
    if (Result<RoutineDecision> decision = decide(observation)) {
      report.decision = *std::move(decision);
    } else {
      report.refusal = decision.error().message;
    }
    return report;
  }

  /// Marks an accepted activity as done for its day; any other decision is ignored. It forgets the days that
  /// are more than `days_remembered` away, and refuses a new activity if 100,000 are still held.
  Result<void> acknowledge(const RoutineDecision& decision, bool accepted) {
    if (!accepted || decision.step != RoutineStep::activity) return {};
    WITS_TRY(validate("decision.target.id", decision.target.id, limits::name));
    if (has_completed(decision.day, decision.target.id)) return {};
    Vector<Name>& done = state_.completed_activities;
    std::erase_if(done, [&](const Name& key) { return is_far_from(decision.day, key); });
    if (done.size() >= RoutineAgentSnapshot::max_activities) {
      return Error(ErrorCode::limit_exceeded, "decision",
                   detail::concat("the limit is ", done.size(), " completed activities: call reset_day"));
    }
    Name key = decision.activity_key();
    const auto at = std::lower_bound(done.begin(), done.end(), key, is_before);
    done.insert(at, std::move(key));
    return {};
  }

  [[nodiscard]] bool has_completed(std::uint32_t day, std::string_view slot_id) const {
    const std::string prefix = detail::concat(day, ':');
    const Vector<Name>& done = state_.completed_activities;
    const auto at = std::partition_point(done.begin(), done.end(), [&](std::string_view key) {
      return key.starts_with(prefix) ? is_before(key.substr(prefix.size()), slot_id) : is_before(key, prefix);
    });
    return at != done.end() && at->view().starts_with(prefix) && at->view().substr(prefix.size()) == slot_id;
  }

  /// Forgets that day's activities, and returns how many there were.
  std::size_t reset_day(std::uint32_t day) {
    const std::string prefix = detail::concat(day, ':');
    return std::erase_if(state_.completed_activities,
                         [&](const Name& key) { return key.view().starts_with(prefix); });
  }

  /// `to_json(agent.snapshot())` is yuka-kit's JSON.
  [[nodiscard]] RoutineAgentSnapshot snapshot() const { return state_; }
  Result<void> restore(RoutineAgentSnapshot snapshot) {
    WITS_TRY(validate(snapshot));
    state_ = std::move(snapshot);
    sort_activities();
    return {};
  }

  /// The same shape as the snapshot. The schedule and the mapper are not state.
  void fields(Archive& archive) {
    state_.fields(archive);
    if (archive.source() != nullptr) sort_activities();
  }

 private:
  static bool is_before(std::string_view a, std::string_view b) { return detail::utf16_less(a, b); }

  /// False for a key that names no day, which a snapshot may hold.
  static bool is_far_from(std::uint32_t day, std::string_view key) {
    std::uint32_t own = 0;
    const char* const end = key.data() + key.size();
    const auto [stop, error] = std::from_chars(&key.front(), end, own);
    if (error != std::errc{} || stop == end || *stop != ':') return false;
    return math::larger(own, day) - math::smaller(own, day) > days_remembered;
  }

  void sort_activities() {
    std::sort(state_.completed_activities.begin(), state_.completed_activities.end(), is_before);
  }

  [[nodiscard]] Result<void> can_decide(const RoutineObservation& observation) const {
    if (!schedule_) return Error(ErrorCode::wrong_state, "schedule", "the agent has none");
    return validate("observation", observation);
  }

  static Result<void> check_mapped(const Intent& intent) {
    const bool is_blank = intent.name.view().find_first_not_of(" \t\r\n") == std::string_view::npos;
    if (intent.kind == IntentKind::action && !is_blank) return validate("mapper", intent);
    return Error(ErrorCode::invalid_value, "mapper", "must return an action intent with a name");
  }

  Shared<const RoutineSchedule> schedule_;
  RoutineTransitionMapper mapper_;
  RoutineAgentSnapshot state_;  ///< sorted as yuka-kit writes it
};

}  // namespace wits
