#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/archive.hpp>

namespace wits::soldiers {

enum class MoraleState : std::uint8_t { stable, shaken, panicked };

constexpr std::array<std::string_view, 3> enum_names(MoraleState /*state*/) {
  return {"stable", "shaken", "panicked"};
}

struct MoraleOptions {
  double shaken = -0.3;    ///< at this or less; -1 to 1
  double panicked = -0.7;  ///< at this or less; -1 to `shaken`
  /// How fast it drifts towards 0 in each state, a second; 0 to 10⁶.
  double stable_recovery = 0.005;
  double shaken_recovery = 0.01;
  double panic_recovery = 0.02;
  /// What each event adds, -2 to 2.
  double hit = -0.15;
  double ally_killed = -0.25;
  double leader_killed = -0.4;  ///< instead of `ally_killed`
  double enemy_killed = 0.2;
  double surge = -0.3;
  float witness_radius = 6.25F;  ///< metres within which an ally's death counts; a squadmate's always does

  void fields(Archive& archive) {
    constexpr Limits rate = Limits::between(0, 1e6);
    constexpr Limits change = Limits::between(-2, 2);
    archive.field("shaken", shaken, Limits::between(-1, 1));
    archive.field("panicked", panicked, Limits::between(-1, 1));
    archive.require(panicked <= shaken, "panicked", "must not be above shaken");
    archive.field("stable_recovery", stable_recovery, rate);
    archive.field("shaken_recovery", shaken_recovery, rate);
    archive.field("panic_recovery", panic_recovery, rate);
    archive.field("hit", hit, change);
    archive.field("ally_killed", ally_killed, change);
    archive.field("leader_killed", leader_killed, change);
    archive.field("enemy_killed", enemy_killed, change);
    archive.field("surge", surge, change);
    archive.field("witness_radius", witness_radius, limits::distance);
  }
};

/// From -1 to 1, and 0 at rest. Each call ignores a number that is not finite.
class Morale {
 public:
  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] MoraleState state(const MoraleOptions& options = {}) const {
    if (value_ <= options.panicked) return MoraleState::panicked;
    return value_ <= options.shaken ? MoraleState::shaken : MoraleState::stable;
  }

  void adjust(double amount) {
    if (math::is_finite(amount)) value_ = math::clamp(value_ + amount, -1.0, 1.0);
  }

  /// Drifts towards 0 for `dt` seconds, at the rate of the state that it starts in.
  void update(double dt, const MoraleOptions& options = {}) {
    const std::array rates{options.stable_recovery, options.shaken_recovery, options.panic_recovery};
    const double drift = rates[static_cast<std::size_t>(state(options))] * dt;
    if (!math::is_finite(drift) || drift <= 0) return;
    value_ = value_ > 0 ? math::larger(value_ - drift, 0.0) : math::smaller(value_ + drift, 0.0);
  }

  void transfer(Archive& archive) { archive.value(value_, Limits::between(-1, 1)); }

 private:
  double value_ = 0;
};

}  // namespace wits::soldiers
