#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/nav/path.hpp>

namespace wits::detail {

/// A query's tolls as its search meets them. None is free, and none holds the start.
class Tolls {
 public:
  using Set = std::uint32_t;  ///< a bit for each
  static constexpr Set every = (1U << NavToll::most) - 1;

  template <class Visit>
  static void for_each(Set set, Visit visit) {
    for (; set != 0; set &= set - 1) visit(static_cast<std::size_t>(std::countr_zero(set)));
  }
  static constexpr Set only(std::size_t index) { return Set{1} << index; }

  /// The tolls are valid.
  void set(std::span<const NavToll> tolls, Vec3 start);
  [[nodiscard]] const NavToll& operator[](std::size_t index) const { return tolls_[index]; }

  /// Those of `among` for which `test(toll)` holds.
  template <class Test>
  [[nodiscard]] Set where(Set among, Test test) const {
    Set found = 0;
    for_each(among & all_, [&](std::size_t index) { found |= test(tolls_[index]) ? only(index) : 0; });
    return found;
  }
  [[nodiscard]] Set holding(Vec3 point) const;
  /// Those that come within `metres` of the point, seen from above.
  [[nodiscard]] Set within(Vec3 point, float metres, Set among = every) const;
  /// Those that a straight leg comes into from outside.
  [[nodiscard]] Set entered(Vec3 from, Vec3 to, Set among = every) const;
  /// The same for a leg that may be a link.
  [[nodiscard]] Set entered_on_leg(Vec3 from, const RoutePoint& to) const;

  [[nodiscard]] double cost_of(Set set) const;
  [[nodiscard]] double cost_of(std::span<const RoutePoint> route) const;

 private:
  std::array<NavToll, NavToll::most> tolls_{};
  Set all_ = 0;
};

}  // namespace wits::detail
