#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/routines/schedule.hpp>

namespace wits {

/// All that a routine may know of the world.
struct RoutineObservation {
  std::uint32_t day = 0;
  std::uint32_t minute_of_day = 0;  ///< 0 to 1439
  Name map_id{};                    ///< not empty
  Vec3 position{};                  ///< metres, within ±10⁹
  Name phase_id{};                  ///< empty for none
  Vector<Name> active_cue_ids{};    ///< each once
  Value public_state{};             ///< null, or an object of nulls, booleans, numbers and strings
  std::optional<std::uint64_t> observation_tick{};  ///< only passed on to the transition mapper

  void fields(Archive& archive) {
    archive.field("day", day);
    archive.field("minute_of_day", minute_of_day, detail::minute_limits);
    archive.field("map_id", map_id, limits::name.required());
    detail::routine_position_field(archive, position);
    archive.field("phase_id", phase_id);
    archive.field("active_cue_ids", active_cue_ids, limits::name);
    archive.field("public_state", public_state);
    archive.field("observation_tick", observation_tick);
    detail::require_unique(archive, "active_cue_ids", active_cue_ids);
    archive.require(public_state.is_null() || public_state.is_object(), "public_state", "must be an object");
    for (const auto& [key, value] : public_state.members()) {
      if (detail::is_scalar(value)) continue;
      archive.refuse(ErrorCode::wrong_type, "public_state",
                     detail::quote(key) + " must not be an array or object");
    }
  }
};

/// Where the schedule says to be.
struct RoutineTarget {
  Name id{};  ///< the slot's, or "home"
  bool is_home = false;
  Name map_id{};
  Vec3 position{};
  Name action{};
  Value payload{};
  Name anchor_id{};

  void fields(Archive& archive) {
    archive.field("id", id, limits::name);
    archive.field("is_home", is_home);
    detail::routine_destination_fields(archive, *this);
  }
};

/// How state-aware selection ranks a slot: member by member, the greater first.
struct SlotSpecificity {
  bool primary = true;              ///< not a fallback
  std::uint32_t state = 0;          ///< cues, plus 1 if it names a phase
  std::int32_t narrowness = 0;      ///< minus the phases that it lists beyond the first
  std::uint32_t preconditions = 0;  ///< their number
  std::uint32_t time = 0;           ///< clock bounds (none if equal), plus 1 if it lists days

  friend auto operator<=>(const SlotSpecificity&, const SlotSpecificity&) = default;

  void fields(Archive& archive) {
    archive.field("primary", primary);
    archive.field("state", state);
    archive.field("narrowness", narrowness);
    archive.field("preconditions", preconditions);
    archive.field("time", time);
  }
};

/// How a slot that matches fared, or else the first of its conditions that fails.
enum class SlotVerdict : std::uint8_t {
  selected,
  outranked,  ///< by an earlier slot, or a more specific one
  conflict,   ///< as specific as another, and neither is outranked
  clock,
  phase,
  day,
  missing_cue,
  forbidden_cue,
  precondition,
};

constexpr std::array<std::string_view, 9> enum_names(SlotVerdict /*verdict*/) {
  return {"selected", "outranked",   "conflict",      "clock",       "phase",
          "day",      "missing-cue", "forbidden-cue", "precondition"};
}

struct SlotReport {
  Name id{};
  SlotVerdict verdict = SlotVerdict::selected;
  Name detail{};  ///< the cue or key at fault
  SlotSpecificity specificity{};

  void fields(Archive& archive) {
    archive.field("id", id);
    archive.field("verdict", verdict);
    archive.field("detail", detail);
    archive.field("specificity", specificity);
  }
};

namespace detail {

template <class T>
bool lists(const Vector<T>& items, const T& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

inline bool is_in_window(const RoutineSlot& slot, std::uint32_t minute) {
  const bool has_started = minute >= slot.start_minute.value_or(0);
  const bool has_not_ended = !slot.end_minute || minute < *slot.end_minute;
  const bool wraps = slot.start_minute && slot.end_minute && *slot.start_minute >= *slot.end_minute;
  return wraps ? has_started || has_not_ended : has_started && has_not_ended;
}

inline bool is_met(const RoutinePrecondition& precondition, const Value& state) {
  const Value* found = state.find(precondition.key);
  if (found == nullptr) return precondition.op == RoutineOperator::missing;
  if (precondition.takes_one())
    return (*found == precondition.value) == (precondition.op == RoutineOperator::equals);
  if (precondition.takes_many()) {
    return lists(precondition.values, *found) == (precondition.op == RoutineOperator::one_of);
  }
  return precondition.op == RoutineOperator::exists;
}

struct SlotMismatch {
  SlotVerdict verdict;
  std::string_view detail{};
};

inline std::optional<SlotMismatch> find_mismatch(const RoutineSlot& slot,
                                                 const RoutineObservation& observation) {
  const RoutineConditions& when = slot.when;
  if (!is_in_window(slot, observation.minute_of_day)) return SlotMismatch{SlotVerdict::clock};
  if (!when.phase_id.empty() && when.phase_id != observation.phase_id)
    return SlotMismatch{SlotVerdict::phase};
  if (!when.phase_ids.empty() && !lists(when.phase_ids, observation.phase_id))
    return SlotMismatch{SlotVerdict::phase};
  if (!when.days.empty() && !lists(when.days, observation.day)) return SlotMismatch{SlotVerdict::day};
  for (const Name& cue : when.required_cue_ids) {
    if (!lists(observation.active_cue_ids, cue)) return SlotMismatch{SlotVerdict::missing_cue, cue};
  }
  for (const Name& cue : when.forbidden_cue_ids) {
    if (lists(observation.active_cue_ids, cue)) return SlotMismatch{SlotVerdict::forbidden_cue, cue};
  }
  for (const RoutinePrecondition& precondition : when.public_preconditions) {
    if (!is_met(precondition, observation.public_state))
      return SlotMismatch{SlotVerdict::precondition, precondition.key};
  }
  return {};
}

inline SlotSpecificity specificity_of(const RoutineSlot& slot) {
  const RoutineConditions& when = slot.when;
  const auto phases = static_cast<std::int32_t>(when.phase_count());
  const std::size_t cues = when.required_cue_ids.size() + when.forbidden_cue_ids.size();
  const std::uint32_t bounds = (slot.start_minute ? 1U : 0U) + (slot.end_minute ? 1U : 0U);
  return {.primary = !slot.fallback,
          .state = static_cast<std::uint32_t>(cues) + (phases > 0 ? 1U : 0U),
          .narrowness = phases > 0 ? 1 - phases : 0,
          .preconditions = static_cast<std::uint32_t>(when.public_preconditions.size()),
          .time = (slot.start_minute == slot.end_minute ? 0U : bounds) + (when.days.empty() ? 0U : 1U)};
}

struct BestSlot {
  const RoutineSlot* slot = nullptr;
  SlotSpecificity specificity{};
  bool is_tied = false;
};

inline BestSlot find_best_slot(const RoutineSchedule& schedule, const RoutineObservation& observation) {
  BestSlot best;
  for (const RoutineSlot& slot : schedule.entries) {
    if (find_mismatch(slot, observation)) continue;
    if (schedule.slot_selection == SlotSelection::ordered_clock) return {&slot};
    const SlotSpecificity specificity = specificity_of(slot);
    if (best.slot == nullptr || specificity > best.specificity) {
      best = {&slot, specificity};
    } else if (specificity == best.specificity) {
      best.is_tied = true;
    }
  }
  return best;
}

inline Vector<SlotReport> report_slots(const RoutineSchedule& schedule,
                                       const RoutineObservation& observation) {
  const BestSlot best = find_best_slot(schedule, observation);
  Vector<SlotReport> reports;
  for (const RoutineSlot& slot : schedule.entries) {
    SlotReport report{.id = slot.id, .specificity = specificity_of(slot)};
    if (const std::optional<SlotMismatch> mismatch = find_mismatch(slot, observation)) {
      report.verdict = mismatch->verdict;
      report.detail = mismatch->detail;
    } else if (best.is_tied && report.specificity == best.specificity) {
      report.verdict = SlotVerdict::conflict;
    } else if (&slot != best.slot) {
      report.verdict = SlotVerdict::outranked;
    }
    reports.push_back(std::move(report));
  }
  return reports;
}

inline Error slot_conflict(const RoutineSchedule& schedule, const RoutineObservation& observation) {
  Vector<Name> ids;
  for (const SlotReport& report : report_slots(schedule, observation)) {
    if (report.verdict == SlotVerdict::conflict) ids.push_back(report.id);
  }
  std::sort(ids.begin(), ids.end());
  std::string listed;
  for (const Name& id : ids) listed += concat(listed.empty() ? "" : ", ", quote(id));
  return {ErrorCode::conflict, "entries", "equally specific slots match: " + listed};
}

/// The schedule and the observation are valid.
inline Result<RoutineTarget> select_target(const RoutineSchedule& schedule,
                                           const RoutineObservation& observation) {
  const auto target_at = [](const Name& id, bool is_home, const auto& place) {
    return RoutineTarget{id,           is_home,       place.map_id,   place.position,
                         place.action, place.payload, place.anchor_id};
  };
  const BestSlot best = find_best_slot(schedule, observation);
  if (best.is_tied) return slot_conflict(schedule, observation);
  if (best.slot != nullptr) return target_at(best.slot->id, false, *best.slot);
  if (schedule.slot_selection == SlotSelection::ordered_clock) return target_at("home", true, *schedule.home);
  return Error(ErrorCode::not_found, "entries",
               concat("no slot matches day ", observation.day, ", minute ", observation.minute_of_day));
}

}  // namespace detail

/// Picks by the schedule's `slot_selection`. State-aware selection refuses a tie as `conflict`, and no
/// match as `not_found`. This checks the schedule on each call, which a `RoutineAgent` does only once.
inline Result<RoutineTarget> resolve_routine_target(const RoutineSchedule& schedule,
                                                    const RoutineObservation& observation) {
  WITS_TRY(validate("schedule", schedule));
  WITS_TRY(validate("observation", observation));
  return detail::select_target(schedule, observation);
}

}  // namespace wits
