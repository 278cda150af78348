#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/formation.hpp>

namespace wits {

WITS_IMPL Vec3 slot_offset(const Formation& formation, std::uint32_t slot, std::uint32_t count) {
  const double followers = math::larger<double>(count, slot + 1.0);
  const double rank = std::floor(slot / 2.0) + 1;
  const double aside = slot % 2 == 0 ? rank : -rank;
  const auto spaced = [&](double x, double z) { return Vec3{x, 0, z} * formation.spacing; };
  switch (formation.shape) {
    case FormationShape::column:
      return spaced(0, -1.0 - slot);
    case FormationShape::line:
      return spaced(aside, 0);
    case FormationShape::box: {
      const double width = std::ceil(math::sqrt(followers));
      const double row = std::floor(slot / width);
      const double in_row = math::smaller(width, followers - row * width);
      return spaced(slot - row * width - (in_row - 1) / 2, -1 - row);
    }
    case FormationShape::circle: {
      const double radius = followers > 6 ? 0.5 / math::sin(math::pi / followers) : 1;
      const Vec3 out = direction_of_yaw(math::pi + math::two_pi * slot / followers);
      return spaced(out.x * radius, out.z * radius);
    }
    default:
      return spaced(aside * math::sqrt(0.5), -rank * math::sqrt(0.5));
  }
}

WITS_IMPL Vec3 slot_position(const Formation& formation, std::uint32_t slot, std::uint32_t count, Vec3 leader,
                             Vec3 facing, const NavMap* map, float radius) {
  const Vec3 ahead = unit(on_ground(facing));
  const LocalFrame frame = local_frame(length_squared(ahead) > 0 ? ahead : Vec3{0, 0, 1});
  const Vec3 spread = frame.to_world(slot_offset(formation, slot, count));
  if (map == nullptr) return leader + spread;
  if (const auto free = map->walk_straight(leader, leader + spread, radius)) return *free;
  // A leader may be thinner than its follower, and stand nearer a wall.
  const Vec3 from = map->nearest_point(leader, radius, radius + formation.spacing).value_or(leader);
  const Vec3 in_file = frame.to_world(slot_offset({FormationShape::column, formation.spacing}, slot, count));
  for (const float closed : {0.0F, 0.25F, 0.5F, 0.75F}) {
    const Vec3 wanted = from + spread + (in_file - spread) * closed;
    if (const auto free = map->walk_straight(from, wanted, radius)) return *free;
  }
  return map->slide(from, from + in_file, radius);
}

WITS_IMPL void assign_slots(std::span<const Vec3> members, std::span<const Vec3> slots,
                            std::span<std::uint32_t> slot_of) {
  WITS_ASSERT(members.size() == slots.size() && slots.size() == slot_of.size(), "the spans differ in length");
  std::iota(slot_of.begin(), slot_of.end(), 0U);
  const auto walk = [&](std::size_t member, std::size_t slot_holder) {
    return double{distance(members[member], slots[slot_of[slot_holder]])};
  };
  for (bool has_swapped = true; has_swapped;) {
    has_swapped = false;
    for (std::size_t one = 1; one < members.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        if (!(walk(one, other) + walk(other, one) < (walk(one, one) + walk(other, other)) * (1 - 1e-6)))
          continue;
        std::swap(slot_of[one], slot_of[other]);
        has_swapped = true;
      }
    }
  }
}

}  // namespace wits
