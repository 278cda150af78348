#pragma once

#include <cstdint>
#include <span>
#include <wits/nav/map.hpp>

/// Curves through a route. Where the profile could not walk a curve on the map, it is made tighter or left
/// out; a null map is open ground. Links and their ends stay as they are. `curved` is replaced, must not
/// be the route itself, and allocates nothing once it has grown to fit.
namespace wits {

struct SplineOptions {
  std::uint32_t samples = 8;  ///< points for each leg, 1 to 256
  float jitter = 0;           ///< metres, 0 to 1,000, by which a sample may stray along x and along z
  std::uint64_t seed = 1;     ///< of the jitter

  void fields(Archive& archive) {
    archive.field("samples", samples, Limits::between(1, 256));
    archive.field("jitter", jitter, Limits::between(0, 1000));
    archive.field("seed", seed);
  }
};

/// A uniform Catmull-Rom spline that passes through every point of the route.
Result<void> spline_route(const NavMap* map, const NavProfile& profile, std::span<const RoutePoint> route,
                          Vector<RoutePoint>& curved, const SplineOptions& options = {});

struct CornerOptions {
  float radius = 1.875F;                              ///< metres, 0 to 1,000; less where legs are short
  float min_turn = static_cast<float>(math::pi / 4);  ///< radians, 0 to π; gentler corners stay
  std::uint32_t points = 6;                           ///< for each arc, 2 to 256

  void fields(Archive& archive) {
    archive.field("radius", radius, Limits::between(0, 1000));
    archive.field("min_turn", min_turn, Limits::between(0, static_cast<float>(math::pi)));
    archive.field("points", points, Limits::between(2, 256));
  }
};

/// Replaces each sharp corner with the arc that is tangent to both of its legs.
Result<void> round_corners(const NavMap* map, const NavProfile& profile, std::span<const RoutePoint> route,
                           Vector<RoutePoint>& curved, const CornerOptions& options = {});

}  // namespace wits
