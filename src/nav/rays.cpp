// What hides one point from another, on a map and in a world.
#include <cmath>
#include <optional>
#include <tuple>
#include <wits/core/ask.hpp>
#include <wits/nav/detail/level.hpp>
#include <wits/nav/nav_system.hpp>

namespace wits {
namespace {

/// Follows the floor under a ray, from its higher end, and finds where the ray goes from well above it to
/// well below. The margins are wider than any bake's error, so it never stops a ray that is clear.
std::optional<Vec3> through_floor(const NavMap& map, Vec3 high, Vec3 low) {
  constexpr float stride = 0.25F;
  constexpr float margin = 0.5F;
  constexpr float most_strides = 1024;
  const int strides = 1 + static_cast<int>(math::smaller(distance(high, low) / stride, most_strides));
  std::optional<float> followed;  // a floor that the ray has been well above
  Vec3 last_above{};
  for (int index = 0; index <= strides; ++index) {
    const Vec3 at = high + (low - high) * (static_cast<float>(index) / static_cast<float>(strides));
    std::optional<float> floor = followed ? map.height({at.x, *followed, at.z}) : std::nullopt;
    if (!floor || std::abs(*floor - followed.value_or(0)) > margin) {
      floor = map.height(at);
      if (floor && at.y < *floor + margin) floor.reset();
    }
    followed = floor;
    if (!floor) continue;
    if (at.y >= *floor) last_above = {at.x, *floor, at.z};
    if (at.y < *floor - margin) return last_above;
  }
  return {};
}

}  // namespace

std::optional<RayHit> NavMap::surface_ray(Vec3 from, Vec3 to, bool /*any*/) const {
  if (const TriangleTree* tree = triangles()) return tree->cast_ray(from, to);
  const bool goes_down = std::tie(from.y, from.x, from.z) > std::tie(to.y, to.x, to.z);
  const std::optional<Vec3> point =
      goes_down ? through_floor(*this, from, to) : through_floor(*this, to, from);
  if (!point) return {};
  return RayHit{
      math::smaller(distance(from, *point), distance(from, to)), *point, {0, goes_down ? 1 : -1, 0}};
}

bool NavMap::is_visible(Vec3 from, Vec3 to) const {
  if (!is_in_world(from) || !is_in_world(to) || (has_obstacles() && zones().cast_ray(from, to))) return false;
  const TriangleTree* tree = triangles();
  return tree != nullptr ? tree->is_visible(from, to) : !surface_ray(from, to, true);
}

std::optional<RayHit> NavMap::cast_ray(Vec3 from, Vec3 to) const {
  if (!is_in_world(from) || !is_in_world(to)) return RayHit{};
  const std::optional<RayHit> wall = surface_ray(from, to, false);
  const std::optional<RayHit> obstacle = has_obstacles() ? zones().cast_ray(from, to) : std::nullopt;
  return obstacle && (!wall || obstacle->distance < wall->distance) ? obstacle : wall;
}

const NavMap* NavSystem::map_for_ray(Vec3 from) const {
  const NavMap* map = find_map();
  if (map == nullptr && !maps().empty()) map = find_map(map_at(from));
  // Senses may run before this system does, and a locked door must fit a grid that was edited since.
  if (map != nullptr) const_cast<NavMap*>(map)->catch_up();
  return map;
}

bool NavSystem::share_rays() const {
  for (const auto& [named, map] : maps()) {
    map->catch_up();
    if (map->kept_level_ && map->kept_level_->asks_game()) return false;
  }
  return true;
}

std::optional<RayHit> NavSystem::shut_door_on(const NavMap& map, Vec3 from, Vec3 to) const {
  if (!is_door_shut_ || map.swinging_leaves_.all().empty()) return {};
  return map.swinging_leaves_.cast_ray(from, to,
                                       [&](const Zone& leaf) { return is_door_shut_(leaf.tag.view()); });
}

bool NavSystem::is_visible(Vec3 from, Vec3 to) const {
  const NavMap* map = map_for_ray(from);
  const bool is_own = map != nullptr && !(map->kept_level_ && map->kept_level_->asks_game());
  return is_own ? map->is_visible(from, to) && !shut_door_on(*map, from, to) : !cast_ray(from, to);
}

std::optional<RayHit> NavSystem::cast_ray(Vec3 from, Vec3 to) const {
  const NavMap* map = map_for_ray(from);
  if (!is_in_world(from) || !is_in_world(to)) return RayHit{};
  if (map == nullptr) return zones().cast_ray(from, to);
  const std::optional<RayHit> wall =
      map->kept_level_ && map->kept_level_->asks_game()
          ? ask(stage_, {"level_ray"}, cast_on_, map, from, to).value_or(std::nullopt)
          : map->cast_ray(from, to);
  const std::optional<RayHit> door = shut_door_on(*map, from, to);
  return door && (!wall || door->distance < wall->distance) ? door : wall;
}

}  // namespace wits
