#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/list_checks.hpp>
#include <wits/core/serialize.hpp>

namespace wits {

/// A named level that drifts by itself: a need that grows, or a condition that wears off.
struct Drive {
  Name name{};
  double per_second = 0;  ///< above 0 it rises, and below 0 it falls; within ±10⁶
  double start = 0;       ///< 0 to `max_level`

  void fields(Archive& archive) {
    archive.field("name", name, limits::name.required());
    archive.field("per_second", per_second, Limits::between(-1e6, 1e6));
    archive.field("start", start, Limits::between(0, 1e9));
  }
};

struct DriveBankOptions {
  static constexpr std::size_t max_drives = 256;

  Vector<Drive> drives{};
  double other_per_second = -0.01;  ///< the rate of any name that is not listed; within ±10⁶
  double max_level = 1;             ///< above 0, up to 10⁹

  void fields(Archive& archive) {
    archive.field("drives", drives, limits::any.at_most_count(max_drives));
    archive.field("other_per_second", other_per_second, Limits::between(-1e6, 1e6));
    archive.field("max_level", max_level, Limits::above(0, 1e9));
    detail::require_unique(archive, "drives", drives, &Drive::name, "name");
    for (const Drive& drive : drives)
      archive.require(drive.start <= max_level, "drives", "a start is above max_level");
  }
};

/// One agent's levels, each from 0 to `max_level`. Copies share their options.
class DriveBank {
 public:
  /// With the default options: any name may be raised, and falls by 0.01 a second.
  DriveBank() = default;

  /// A bank at its starting levels.
  static Result<DriveBank> create(DriveBankOptions options) {
    WITS_TRY(validate(options));
    DriveBank bank;
    bank.options_ = share(std::move(options));
    bank.list_defined_first();
    return bank;
  }

  /// 0 for a name that was never raised.
  [[nodiscard]] double level(std::string_view name) const {
    const std::size_t index = index_of(name);
    return index < levels_.size() ? levels_[index].value : 0;
  }
  [[nodiscard]] bool is_above(std::string_view name, double threshold = 0) const {
    return level(name) > threshold;
  }
  /// The listed drives in their order, and then any others in the order first raised.
  [[nodiscard]] std::span<const Named<double>> levels() const { return levels_; }

  /// These two ignore an amount of 0 or less. All three clamp the level, and refuse NaN, infinity, an
  /// empty name, and a new name beyond `max_drives`. Only a name's first use may allocate.
  Result<void> raise(std::string_view name, double amount) { return move_by(name, amount, 1); }
  Result<void> lower(std::string_view name, double amount) { return move_by(name, amount, -1); }
  Result<void> set(std::string_view name, double new_level) {
    if (!math::is_finite(new_level)) return validate("level", new_level);
    const std::size_t index = index_of(name);
    if (index == levels_.size()) {
      WITS_TRY(validate("name", Name(name), limits::name));
      if (new_level <= 0) return {};
      if (index >= DriveBankOptions::max_drives)
        return Error(ErrorCode::limit_exceeded, "name", "the bank holds as many drives as it can");
      levels_.push_back({name, 0});
    }
    levels_[index].value = math::clamp(new_level, 0.0, max_level());
    return {};
  }

  /// Sets every level to 0.
  void clear() {
    levels_.resize(defined().size());
    for (Named<double>& drive : levels_) drive.value = 0;
  }

  /// Lets `dt` seconds pass. Does nothing unless `dt` is finite and above 0.
  void update(double dt) {
    if (!math::is_finite(dt) || dt <= 0) return;
    const std::span<const Drive> listed = defined();
    const double other = options_ ? options_->other_per_second : DriveBankOptions{}.other_per_second;
    const double highest = max_level();
    for (std::size_t index = 0; index < levels_.size(); ++index) {
      const double rate = index < listed.size() ? listed[index].per_second : other;
      levels_[index].value = math::clamp(levels_[index].value + rate * dt, 0.0, highest);
    }
  }

  /// An object of names and levels. Give the bank its options first. If they have changed since the save,
  /// a new drive has its starting level and the others are clamped.
  void transfer(Archive& archive) {
    archive.value(levels_, Limits::between(0, 1e9).at_most_count(2 * DriveBankOptions::max_drives));
    if (archive.is_loading() && archive.is_validating() && archive.ok()) list_defined_first();
  }

  /// The levels above 0, by name.
  [[nodiscard]] Value explain() const {
    Value active = Value::object();
    for (const Named<double>& drive : levels_) {
      if (drive.value > 0) active.append(drive.name, drive.value);
    }
    return active;
  }

 private:
  [[nodiscard]] std::span<const Drive> defined() const {
    return options_ ? std::span<const Drive>(options_->drives) : std::span<const Drive>{};
  }
  [[nodiscard]] double max_level() const {
    return options_ ? options_->max_level : DriveBankOptions{}.max_level;
  }

  [[nodiscard]] std::size_t index_of(std::string_view name) const {
    std::size_t index = 0;
    while (index < levels_.size() && levels_[index].name != name) ++index;
    return index;
  }

  Result<void> move_by(std::string_view name, double amount, double sign) {
    if (!math::is_finite(amount)) return validate("amount", amount);
    return set(name, level(name) + sign * math::larger(amount, 0.0));
  }

  /// Lets `update` find each rate by position.
  void list_defined_first() {
    const std::span<const Drive> listed = defined();
    for (std::size_t index = 0; index < listed.size(); ++index) {
      const std::size_t found = index_of(listed[index].name);
      if (found == levels_.size()) levels_.push_back({listed[index].name, listed[index].start});
      for (std::size_t at = found; at > index; --at) std::swap(levels_[at], levels_[at - 1]);
    }
    for (Named<double>& drive : levels_) drive.value = math::smaller(drive.value, max_level());
  }

  Shared<const DriveBankOptions> options_;
  Vector<Named<double>> levels_;
};

}  // namespace wits
