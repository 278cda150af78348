#pragma once

#include <cstdint>
#include <wits/core/archive.hpp>

namespace wits {

/// The longest step, in seconds.
inline constexpr Limits step_limits = Limits::between(0, 1e6);

/// Whether `now` has reached `due`, give or take a nanosecond, so that sixty steps of 1/60 make a second.
WITS_INLINE bool time_reached(double now, double due) { return now + 1e-9 >= due; }

/// Game time, in seconds. It carries each step's rounding error forward, so it does not drift.
class Clock {
 public:
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] std::uint64_t tick() const { return tick_; }

  /// `dt` must be within `step_limits`.
  void advance(double dt);

  void fields(Archive& archive) {
    archive.field("tick", tick_, Limits::between(0, 0x1p53));
    archive.field("now", now_, Limits::between(0, 1e15));
    archive.field("carry", carry_, Limits::between(-1, 1));
  }

 private:
  std::uint64_t tick_ = 0;
  double now_ = 0;
  double carry_ = 0;
};

/// Lets something happen at a steady rate of game time. It holds only when it is next due, so the
/// rate can live in a shared definition.
class Regulator {
 public:
  Regulator() = default;
  /// Giving agents different first times spreads their work over the frames.
  explicit Regulator(double first_time) : due_(first_time) {}

  /// True `rate` times a second, and at most once a call: turns missed in a long step are dropped.
  /// A rate of 0 is never ready, and an infinite one always is.
  WITS_INLINE bool ready(double now, double rate) {
    if (!(rate > 0) || !time_reached(now, due_)) return false;
    const double period = math::smaller(1 / rate, 1e15);
    // A turn that falls on its very time counts from the clock, so that rounding errors never add up.
    const bool keeps_lateness = !time_reached(due_, now) && due_ + period > now;
    due_ = (keeps_lateness ? due_ : now) + period;
    return true;
  }

  void transfer(Archive& archive) { archive.value(due_); }

 private:
  double due_ = 0;
};

/// Keeps something from happening again too soon.
class Cooldown {
 public:
  [[nodiscard]] bool ready(double now) const { return time_reached(now, ends_); }
  [[nodiscard]] double remaining(double now) const { return ready(now) ? 0 : ends_ - now; }
  void start(double now, double seconds) { ends_ = now + seconds; }
  void clear() { ends_ = 0; }

  void transfer(Archive& archive) { archive.value(ends_, limits::any.or_infinite()); }

 private:
  double ends_ = 0;
};

}  // namespace wits
