#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace wits::cli {

#ifdef WITS_HAS_ZLIB
inline constexpr bool packing_deflates = true;
#else
inline constexpr bool packing_deflates = false;
#endif

/// Base64, of a zlib stream if `packing_deflates`.
std::string pack(std::string_view bytes);

/// Seven bits to a byte, lowest first.
void append_varint(std::string& out, std::uint64_t number);

/// Spreads a budget of unpacked bytes evenly over a run, by saying when there is room for another sample.
class Allowance {
 public:
  /// Without deflate the budget is a fifth, so that the page is about the same size.
  Allowance(double bytes, std::uint64_t ticks)
      : budget_(packing_deflates ? bytes : bytes / 5),
        per_tick_(budget_ / (static_cast<double>(ticks) + 1)) {}

  /// Call once a tick. `share` is the part of the budget that this allowance draws on.
  void earn(double share = 1) { credit_ += per_tick_ * share; }
  void spend(std::size_t bytes) { credit_ -= static_cast<double>(bytes); }
  /// `overdraft` is a part of the whole budget.
  [[nodiscard]] bool has_room(double overdraft = 0) const { return credit_ + budget_ * overdraft >= 0; }

 private:
  double budget_;
  double per_tick_;
  double credit_ = 0;
};

}  // namespace wits::cli
