#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/detail/list_checks.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/core/serialize.hpp>

namespace wits {

namespace detail {

inline constexpr std::array schedule_names{NameRule{"home/map_id", NameKind::map},
                                           NameRule{"home/action", NameKind::state},
                                           NameRule{"entries/*/map_id", NameKind::map},
                                           NameRule{"entries/*/action", NameKind::state},
                                           NameRule{"entries/*/when/required_cue_ids/*", NameKind::cue},
                                           NameRule{"entries/*/when/forbidden_cue_ids/*", NameKind::cue},
                                           NameRule{"entries/*/when/phase_id", NameKind::phase},
                                           NameRule{"entries/*/when/phase_ids/*", NameKind::phase}};

inline constexpr Limits minute_limits = Limits::between(0, 1439);
/// For the lists of one slot's conditions, which are compared each with each.
inline constexpr Limits routine_list_limits = limits::name.at_most_count(1024);

inline bool is_scalar(const Value& value) { return !value.is_array() && !value.is_object(); }

/// Written `[x, y, z]`. A file may also give yuka-kit's `{"x": …, "y": …, "z": …}`.
inline void routine_position_field(Archive& archive, Vec3& position) {
  constexpr Limits needed = limits::coordinate.required();
  const Value* given = archive.source("position");
  if (given == nullptr || !given->is_object()) return archive.field("position", position, needed);
  archive.object("position", [&] {
    archive.field("x", position.x, needed);
    archive.field("y", position.y, limits::coordinate);
    archive.field("z", position.z, needed);
  });
}

/// The members that a destination, a slot and a target have in common.
template <class Destination>
void routine_destination_fields(Archive& archive, Destination& place) {
  archive.field("map_id", place.map_id, limits::name.required());
  routine_position_field(archive, place.position);
  archive.field("anchor_id", place.anchor_id);
  archive.field("action", place.action);
  archive.field("payload", place.payload);
}

}  // namespace detail

struct RoutineDestination {
  Name map_id{};     ///< not empty
  Vec3 position{};   ///< metres, within ±10⁹
  Name action{};     ///< done once a day on arriving; empty for none
  Value payload{};   ///< for the action
  Name anchor_id{};  ///< the game's name for the spot, if it has one

  void fields(Archive& archive) { detail::routine_destination_fields(archive, *this); }
};

/// All but `missing` fail when the key is absent.
enum class RoutineOperator : std::uint8_t { equals, not_equals, one_of, not_one_of, exists, missing };

constexpr std::array<std::string_view, 6> enum_names(RoutineOperator /*op*/) {
  return {"equals", "not-equals", "one-of", "not-one-of", "exists", "missing"};
}

/// A test of one key of the public state. Values are null, booleans, numbers or strings.
struct RoutinePrecondition {
  Name key{};
  RoutineOperator op = RoutineOperator::equals;  ///< `operator` in files
  Value value{};                                 ///< for `equals` and `not_equals`
  Vector<Value> values{};                        ///< for `one_of` and `not_one_of`; not empty

  [[nodiscard]] bool takes_one() const {
    return op == RoutineOperator::equals || op == RoutineOperator::not_equals;
  }
  [[nodiscard]] bool takes_many() const {
    return op == RoutineOperator::one_of || op == RoutineOperator::not_one_of;
  }

  void fields(Archive& archive) {
    archive.field("key", key, limits::name.required());
    archive.field("operator", op, limits::any.required());
    if (takes_one()) archive.field("value", value, limits::any.required());
    if (takes_many()) archive.field("values", values, detail::routine_list_limits.required());
    if (archive.is_loading() && !takes_one()) value = {};
    if (archive.is_loading() && !takes_many()) values.clear();
    archive.require(takes_one() || value.is_null(), "value", "is only for equals and not-equals");
    archive.require(takes_many() || values.empty(), "values", "is only for one-of and not-one-of");
    archive.require(!takes_many() || !values.empty(), "values", "must not be empty");
    archive.require(detail::is_scalar(value), "value", "must not be an array or object");
    archive.require(std::all_of(values.begin(), values.end(), detail::is_scalar), "values",
                    "must not hold an array or object");
  }
};

/// When a slot applies, beyond the clock. Each part that is given must hold.
struct RoutineConditions {
  Name phase_id{};               ///< this phase; not together with `phase_ids`
  Vector<Name> phase_ids{};      ///< any one of these
  Vector<std::uint32_t> days{};  ///< any one of these
  Vector<Name> required_cue_ids{};
  Vector<Name> forbidden_cue_ids{};
  Vector<RoutinePrecondition> public_preconditions{};  ///< at most one for each key

  [[nodiscard]] std::size_t phase_count() const { return phase_id.empty() ? phase_ids.size() : 1; }
  [[nodiscard]] bool empty() const {
    return phase_count() == 0 && days.empty() && required_cue_ids.empty() && forbidden_cue_ids.empty() &&
           public_preconditions.empty();
  }

  void fields(Archive& archive) {
    archive.field("phase_id", phase_id);
    detail::list_or_any(archive, "phase_ids", phase_ids, detail::routine_list_limits);
    detail::list_or_any(archive, "days", days, detail::routine_list_limits);
    archive.field("required_cue_ids", required_cue_ids, detail::routine_list_limits);
    archive.field("forbidden_cue_ids", forbidden_cue_ids, detail::routine_list_limits);
    archive.field("public_preconditions", public_preconditions, detail::routine_list_limits);
    if (!archive.is_validating() || !archive.ok()) return;
    archive.require(phase_id.empty() || phase_ids.empty(), "phase_ids",
                    "must not be given together with phase_id");
    detail::require_unique(archive, "required_cue_ids", required_cue_ids);
    detail::require_unique(archive, "forbidden_cue_ids", forbidden_cue_ids);
    detail::require_unique(archive, "public_preconditions", public_preconditions, &RoutinePrecondition::key,
                           "key");
    const auto both = std::find_first_of(forbidden_cue_ids.begin(), forbidden_cue_ids.end(),
                                         required_cue_ids.begin(), required_cue_ids.end());
    if (both == forbidden_cue_ids.end()) return;
    archive.refuse(ErrorCode::invalid_value, "forbidden_cue_ids", detail::quote(*both) + " is also required");
  }
};

/// One entry of a schedule. Its window wraps midnight, and is all day if the two ends are equal.
struct RoutineSlot {
  Name id{};                                    ///< not empty, and unique in its schedule
  std::optional<std::uint32_t> start_minute{};  ///< inclusive, 0 to 1439
  std::optional<std::uint32_t> end_minute{};    ///< exclusive, 0 to 1439
  Name map_id{};                                ///< not empty
  Vec3 position{};                              ///< metres, within ±10⁹
  Name action{};                                ///< done once a day on arriving; empty for none
  Value payload{};                              ///< for the action
  Name anchor_id{};                             ///< the game's name for the spot, if it has one
  RoutineConditions when{};                     ///< state-aware only
  bool fallback = false;                        ///< state-aware only: used only if no other slot matches

  void fields(Archive& archive) {
    archive.field("id", id, limits::name.required());
    archive.field("start_minute", start_minute, detail::minute_limits);
    archive.field("end_minute", end_minute, detail::minute_limits);
    detail::routine_destination_fields(archive, *this);
    archive.field("when", when);
    archive.field("fallback", fallback);
  }
};

enum class SlotSelection : std::uint8_t {
  ordered_clock,  ///< the first slot whose window holds the minute, or else home
  state_aware,    ///< the most specific slot that matches, whatever the order
};

constexpr std::array<std::string_view, 2> enum_names(SlotSelection /*selection*/) {
  return {"ordered-clock", "state-aware"};
}

/// One kind of day. Many agents can share one.
struct RoutineSchedule {
  static constexpr std::string_view schema = "wits-schedule";

  std::optional<RoutineDestination> home{};  ///< needed by `ordered_clock`, and ignored by `state_aware`
  Vector<RoutineSlot> entries{};             ///< at most 100,000
  SlotSelection slot_selection = SlotSelection::ordered_clock;
  float arrival_radius = 0.5F;  ///< metres on the ground, 0.01 to 10⁹

  /// Reads an authored file.
  static Result<RoutineSchedule> read(std::string_view bytes, std::string_view file = {}) {
    return detail::read_with_names<RoutineSchedule>(bytes, file, detail::schedule_names);
  }

  void fields(Archive& archive) {
    if (archive.source("schema") != nullptr) archive.format(schema, 1);
    archive.field("slot_selection", slot_selection);
    archive.field("arrival_radius", arrival_radius, Limits::between(0.01, 1e9));
    archive.field("home", home);
    const bool is_ordered = slot_selection == SlotSelection::ordered_clock;
    const auto resize = [&](std::size_t count) { entries.assign(count, {}); };
    const auto each = [&](std::size_t index) {
      RoutineSlot& slot = entries[index];
      archive.value(slot);
      if (!is_ordered) return;
      constexpr std::string_view cause = "is allowed only when slot_selection is state-aware";
      archive.require(slot.when.empty(), "when", cause);
      archive.require(!slot.fallback, "fallback", cause);
      archive.require(slot.start_minute && slot.end_minute, {},
                      "needs start_minute and end_minute unless slot_selection is state-aware");
    };
    archive.list("entries", entries.size(), resize, each, limits::any.required().at_most_count(100000));
    detail::require_unique(archive, "entries", entries, &RoutineSlot::id, "id");
    archive.require(!is_ordered || home.has_value(), "home",
                    "is needed unless slot_selection is state-aware");
  }
};

}  // namespace wits
