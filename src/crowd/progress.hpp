#pragma once

#include <wits/core/archive.hpp>

namespace wits::detail {

/// How a trip is getting on, judged by the metres of route that are left and never by speed.
struct Progress {
  static constexpr float unmeasured = 1e30F;
  /// Seconds of `doubt`, beyond its `grace`, at which a trip ends as stuck.
  static constexpr float patience = 12;
  static constexpr float longest_counted = 1000;  // seconds

  float least_left = unmeasured;  ///< at its last gain, though it goes up again when the agent is driven back
  float record = unmeasured;      ///< the least ever on this trip
  float held = 0;                 ///< seconds since its last gain
  float stalled = 0;              ///< the same, but a wait in company counts for less
  float doubt = 0;                ///< seconds since it, or one that it waits for, set a record
  float grace = 0;                ///< seconds more that it has, to regain ground or for others to make way
  bool is_trapped = false;  ///< its passage has no room to pass anywhere, so it has little use for more time
  EntityId blocker{};       ///< who is in its way, while it is held up or waits

  /// `stride` is the least gain that counts, and `give` how much lost ground it must regain first, in metres.
  void watch(float left, float stride, float give, float dt, bool has_company);
  /// For time in which it is not meant to gain.
  void wait(float dt) { doubt = math::smaller(doubt + dt, 2 * longest_counted); }
  /// A wait at a door that is shut has twice the time, and is no reason to plan again.
  void wait_at_door() {
    held = stalled = 0;
    allow(patience);
  }
  /// Only the most that is asked for between two records counts, so no run of detours puts off a report.
  void allow(float seconds) { grace = math::clamp(seconds, grace, longest_counted); }
  /// The same, but time that it has lost already does not count, up to a limit.
  void allow_from_now(float seconds) { allow(seconds + math::smaller(doubt, 6.0F)); }
  /// It has as long as one that it waits for has.
  void share(const Progress& other);
  /// For a route that is another way, and not the same one planned again.
  void measure_afresh() { least_left = record = unmeasured; }
  /// For a goal that has moved this many metres farther off.
  void lengthen(float metres);

  [[nodiscard]] float seconds_left() const {
    return patience + (is_trapped ? math::smaller(grace, 0.5F * patience) : grace) - doubt;
  }
  [[nodiscard]] bool is_held_up() const { return held > 0.6F || doubt > 1.5F; }
  [[nodiscard]] bool is_begun() const {
    return record != unmeasured || held != 0 || doubt != 0 || grace != 0 || is_trapped;
  }
  /// The members that `is_begun` looks at. A `Walker` lists the others.
  void fields(Archive& archive);
};

}  // namespace wits::detail
