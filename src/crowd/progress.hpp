#pragma once

#include <wits/core/archive.hpp>

namespace wits::detail {

/// How a trip is getting on, judged by the metres of route that are left and never by speed.
struct Progress {
  static constexpr float unmeasured = 1e30F;
  /// The `doubt` at which a trip ends as stuck.
  static constexpr float patience = 12;  // seconds

  float least_left = unmeasured;  ///< at its last gain, though it goes up again when the agent is driven back
  float record = unmeasured;      ///< the least ever on this trip
  float held = 0;                 ///< seconds since its last gain
  float stalled = 0;              ///< the same, but a wait in company counts for less
  /// Seconds since it, or one that it waits for, set a record. Time spent regaining ground does not count.
  float doubt = 0;
  float grace = 0;     ///< seconds taken off `doubt` since its last record, for others to get out of its way
  EntityId blocker{};  ///< who is in its way, while it is held up or waits

  /// `stride` is the least gain that counts, and `give` how much lost ground it must regain first, in metres.
  void watch(float left, float stride, float give, float dt, bool has_company);
  /// For time in which it is not meant to gain.
  void wait(float dt) { doubt = math::smaller(doubt + dt, 2 * patience); }
  /// A door that opens is no sign of being stuck, and one that is held closed is given twice the time.
  void wait_at_door(bool is_held) {
    held = stalled = 0;
    is_held ? allow(patience) : void(doubt = math::smaller(doubt, 0.0F));
  }
  /// Only the most that is asked for between two records counts, so no run of detours puts off a report.
  void allow(float seconds);
  /// For a route that is another way, and not the same one planned again.
  void measure_afresh() { least_left = record = unmeasured; }
  /// For a goal that has moved this many metres farther off.
  void lengthen(float metres);

  [[nodiscard]] bool is_held_up() const { return held > 0.6F || doubt > 1; }
  [[nodiscard]] bool is_begun() const { return record != unmeasured || held != 0 || doubt != 0 || grace != 0; }
  /// The members that `is_begun` looks at. A `Walker` lists the others.
  void fields(Archive& archive);
};

}  // namespace wits::detail
