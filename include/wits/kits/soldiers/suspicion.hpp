#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/detail/decider.hpp>

namespace wits::soldiers {

struct SuspicionOptions {
  double decay = 0.08;     ///< a second, 0 to 10⁶
  double max_level = 1;    ///< above 0, up to 10⁶
  double threshold = 0.7;  ///< the share of `max_level` above which it is alert, 0 to 1
  /// What a soldier adds, each 0 to 10⁶. A noise's amount is scaled by its level as heard, up to 1.
  double body = 0.6;
  Vector<Named<double>> noises{{"footstep", 0.3}, {"gunfire", 2}, {"explosion", 2}};  ///< by kind
  double other_noise = 0.5;
  double glimpse = 1;  ///< a second, of an enemy that is sensed at full strength but not yet made out

  [[nodiscard]] double of_noise(std::string_view kind) const {
    const std::uint32_t index = detail::index_by_name(noises, kind);
    return index != detail::no_index ? noises[index].value : other_noise;
  }

  void fields(Archive& archive) {
    constexpr Limits amount = Limits::between(0, 1e6);
    archive.field("decay", decay, amount);
    archive.field("max_level", max_level, Limits::above(0, 1e6));
    archive.field("threshold", threshold, limits::fraction);
    archive.field("body", body, amount);
    archive.field("noises", noises, amount.at_most_count(256));
    archive.field("other_noise", other_noise, amount);
    archive.field("glimpse", glimpse, amount);
  }
};

/// Unease that small signs add up to, with no target behind it.
class Suspicion {
 public:
  [[nodiscard]] double level() const { return level_; }
  /// Of the last sign that had one. It outlasts the level.
  [[nodiscard]] const std::optional<Vec3>& position() const { return position_; }
  [[nodiscard]] bool is_alert(const SuspicionOptions& options = {}) const {
    return level_ > options.threshold * options.max_level;
  }

  /// Ignores an amount that is not finite and above 0, and a position outside the world.
  void add(double amount, std::optional<Vec3> where = {}, const SuspicionOptions& options = {}) {
    if (!math::is_finite(amount) || amount <= 0) return;
    level_ = math::smaller(level_ + amount, options.max_level);
    if (where && is_in_world(*where)) position_ = where;
  }

  void update(double dt, const SuspicionOptions& options = {}) {
    if (math::is_finite(dt) && dt > 0) level_ = math::larger(level_ - options.decay * dt, 0.0);
  }

  void clear() { *this = {}; }
  void clear_position() { position_.reset(); }

  void fields(Archive& archive) {
    archive.field("level", level_, Limits::between(0, 1e6));
    archive.field("position", position_, limits::coordinate);
  }

 private:
  double level_ = 0;
  std::optional<Vec3> position_;
};

}  // namespace wits::soldiers
