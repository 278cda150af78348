#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wits::detail::inspector {

/// Whether this build has zlib.
bool can_deflate();

/// Base64, of a zlib stream if it `deflates`, which needs `can_deflate()`.
std::string pack(std::string_view bytes, bool deflates);

/// Spreads a budget of unpacked bytes evenly over a run, by saying when there is room for another sample.
class Allowance {
 public:
  /// With no `ticks`, there is always room. Without deflate the budget is a fifth, so that the page is about
  /// the same size.
  Allowance(double bytes, std::optional<std::uint64_t> ticks)
      : budget_(can_deflate() ? bytes : bytes / 5),
        per_tick_(budget_ / (static_cast<double>(ticks.value_or(0)) + 1)),
        is_endless_(!ticks) {}

  /// Call once a tick.
  void earn() { credit_ += per_tick_; }
  void spend(std::size_t bytes) { credit_ -= static_cast<double>(bytes); }
  /// `overdraft` is a part of the whole budget.
  [[nodiscard]] bool has_room(double overdraft) const {
    return is_endless_ || credit_ + budget_ * overdraft >= 0;
  }

 private:
  double budget_;
  double per_tick_;
  bool is_endless_;
  double credit_ = 0;
};

}  // namespace wits::detail::inspector
