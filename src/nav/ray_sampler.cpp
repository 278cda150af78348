#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "sampler.hpp"

namespace wits::detail {
namespace {

const Vec3 up{0, 1, 0};

/// Passes through excluded colliders, and takes a senseless answer for a miss.
std::optional<LevelHit> cast_past_excluded(const LevelRays& level, const BakePlan& plan, Vec3 origin,
                                           Vec3 direction, float reach, float skin) {
  constexpr int most_passes = 1024;
  float gone = 0;
  for (int pass = 0; pass < most_passes && level.raycast && gone < reach; ++pass) {
    std::optional<LevelHit> hit = level.raycast(origin + direction * gone, direction, reach - gone);
    if (!hit || !(hit->distance >= 0 && hit->distance <= reach - gone)) break;
    const float step = hit->distance > 0 ? skin : 5 * skin;
    hit->distance += gone;
    if (std::ranges::find(plan.options.exclude, hit->collider) == plan.options.exclude.end()) return hit;
    gone = hit->distance + step;
  }
  return {};
}

/// The first place, of two to a cell, where a ray is under the game's terrain.
std::optional<float> distance_to_terrain(const LevelRays& level, const BakePlan& plan, Vec3 origin,
                                         Vec3 direction, float reach, float skin) {
  constexpr double most_strides = 4096;
  constexpr int halvings = 12;
  const auto is_under = [&](float gone) {
    const Vec3 at = origin + direction * gone;
    return at.y + skin < level.terrain(at.x, at.z).value_or(-math::infinity);
  };
  const int strides = 1 + static_cast<int>(math::smaller(2 * reach / plan.frame.size, most_strides));
  float clear = 0;
  for (int stride = 0; stride <= strides; ++stride) {
    float under = reach * static_cast<float>(stride) / static_cast<float>(strides);
    if (!is_under(under)) {
      clear = under;
      continue;
    }
    for (int halving = 0; halving < halvings; ++halving) {
      const float middle = (clear + under) / 2;
      (is_under(middle) ? under : clear) = middle;
    }
    return under;
  }
  return {};
}

class RaySampler final : public Sampler {
 public:
  RaySampler(LevelRays level, const BakePlan& plan)
      : level_(std::move(level)),
        plan_(plan),
        skin_(0.01F + math::larger(std::abs(plan.bounds.low.y), std::abs(plan.bounds.high.y)) * 0x1p-20F) {}

  void sample(GridCell cell, Vector<FloorSample>& floors) override {
    const auto first = static_cast<std::ptrdiff_t>(floors.size());
    Vec3 origin = plan_.frame.point_in(cell, 0.5, plan_.bounds.high.y + skin_);
    const std::optional<float> terrain = terrain_at(origin);
    const float bottom = math::larger(plan_.bounds.low.y, terrain.value_or(-math::infinity)) - skin_;
    float ceiling = math::infinity;
    const auto keep = [&](float height, std::optional<FloorSample> floor) {
      if (floor) {
        floor->height = height;
        floor->ceiling = ceiling_over({origin.x, height, origin.z}, ceiling);
        if (floor->ceiling - height >= plan_.options.agent_height) floors.push_back(*floor);
      }
      ceiling = height;
    };
    constexpr int most_rays = 4096;
    for (int ray = 0; ray < most_rays && origin.y > bottom; ++ray) {
      const std::optional<LevelHit> hit = cast(origin, -up, origin.y - bottom);
      if (!hit) break;
      const float height = origin.y - hit->distance;
      if (hit->distance > 0) keep(height, plan_.floor_with(hit->normal.x, hit->normal.y, hit->normal.z));
      // No floor that is skipped here could have had headroom.
      origin.y = height - plan_.options.agent_height / 2 - skin_;
    }
    if (terrain && *terrain >= plan_.bounds.low.y && *terrain <= plan_.bounds.high.y)
      keep(*terrain, terrain_floor(origin, *terrain));
    std::reverse(floors.begin() + first, floors.end());
  }

  bool is_walled(Vec3 from, Vec3 to) override {
    const NavBakeOptions& options = plan_.options;
    const float above_step = options.max_step + skin_;
    for (const float lift :
         {above_step, (above_step + options.agent_height) / 2, options.agent_height - skin_}) {
      const Vec3 one{from.x, math::larger(from.y, to.y) + lift, from.z};
      const Vec3 other{to.x, one.y, to.z};
      // Both ways, because a ray may see only the front of a face.
      if (cast(one, unit(other - one), distance(one, other)) ||
          cast(other, unit(one - other), distance(one, other)))
        return true;
    }
    return false;
  }

 private:
  [[nodiscard]] std::optional<LevelHit> cast(Vec3 origin, Vec3 direction, float reach) const {
    return cast_past_excluded(level_, plan_, origin, direction, reach, skin_);
  }

  /// `known` is the surface that the downward ray met before this floor.
  [[nodiscard]] float ceiling_over(Vec3 floor, float known) const {
    const float reach = 2 * plan_.options.agent_height + static_cast<float>(plan_.frame.size);
    const std::optional<LevelHit> hit = cast(floor + up * skin_, up, reach);
    if (!hit) return known;
    const bool is_inside_solid = hit->normal.y > 0;
    return is_inside_solid ? floor.y : math::smaller(known, floor.y + skin_ + hit->distance);
  }

  [[nodiscard]] std::optional<float> terrain_at(Vec3 place) const {
    const std::optional<float> height = level_.terrain ? level_.terrain(place.x, place.z) : std::nullopt;
    return height && math::is_finite(*height) ? height : std::nullopt;
  }

  [[nodiscard]] std::optional<FloorSample> terrain_floor(Vec3 place, float height) const {
    const auto step = static_cast<float>(plan_.frame.size / 4);
    const auto fall = [&](Vec3 way) {
      return terrain_at(place - way).value_or(height) - terrain_at(place + way).value_or(height);
    };
    const float along_x = fall({step, 0, 0});
    return plan_.floor_with(along_x, 2 * step, fall({0, 0, step}));
  }

  LevelRays level_;
  const BakePlan& plan_;
  float skin_;  ///< metres between a ray's start and the surface that it leaves
};

}  // namespace

Shared<Sampler> make_ray_sampler(const LevelRays& level, const BakePlan& plan) {
  return make_shared_object<RaySampler>(level, plan);
}

std::optional<RayHit> cast_in_level(const LevelRays& level, const BakePlan& plan, Vec3 from, Vec3 to) {
  const float skin = 0.01F + math::larger(length(from), length(to)) * 0x1p-20F;
  const Vec3 direction = unit(to - from);
  const Vec3 origin = from + direction * skin;
  float reach = distance(from, to) - 2 * skin;
  if (!(reach > 0)) return {};
  std::optional<Vec3> normal;
  if (const std::optional<LevelHit> hit = cast_past_excluded(level, plan, origin, direction, reach, skin)) {
    reach = hit->distance;
    normal = is_in_world(hit->normal) ? unit(hit->normal) : Vec3{};
  }
  if (const auto ground =
          level.terrain ? distance_to_terrain(level, plan, origin, direction, reach, skin) : std::nullopt) {
    reach = *ground;
    normal = Vec3{};
  }
  if (!normal) return {};
  return RayHit{skin + reach, origin + direction * reach, *normal};
}

}  // namespace wits::detail
