#pragma once

#include <array>
#include <cstdint>
#include <wits/nav/map.hpp>

namespace wits::detail {

/// A 64-bit hash as state: in halves, which any JSON reader keeps exact.
using SplitHash = std::array<std::uint32_t, 2>;
constexpr SplitHash split_hash(std::uint64_t hash) {
  return {static_cast<std::uint32_t>(hash >> 32U), static_cast<std::uint32_t>(hash)};
}

/// A map's links and zones as they were when a search began. The search goes on under these, so that a crate
/// that moves in every step does not set it back.
struct HeldOverlay {
  SplitHash surface{};  ///< the map's `hash`
  Vector<NavLink> links{};
  Vector<Zone> zones{};
  Vector<double> heights{};  ///< each zone's underside and top

  void take_from(const NavMap& map);
  void fields(Archive& archive);
};

}  // namespace wits::detail
