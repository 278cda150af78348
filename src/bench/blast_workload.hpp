#pragma once

#include <cstdint>
#include <wits/nav.hpp>
#include <wits/world.hpp>

#include "bench.hpp"

namespace wits::bench {

/// Seconds to blow a hole in a level: the baseline is the first time, and ours is a rewind and the same
/// blast.
inline Result<Comparison> time_blasts(const TriangleMesh& mesh) {
  const Result<Shared<NavMap>> map = bake_nav_map(mesh, {.kind = NavMapKind::multi_level});
  WITS_TRY(map);
  World world;
  WITS_TRY(world.add_system<NavSystem>().set_map("level", *map));
  Checkpoint whole;
  world.checkpoint(whole);
  Random random(3);
  TriangleMesh breached;
  const auto first = [&] {
    world.rewind(whole);
    const Vec3 center =
        mesh.vertices[mesh.triangles[random.below(static_cast<std::uint32_t>(mesh.triangles.size()))][0]];
    breached = mesh;
    std::erase_if(breached.triangles,
                  [&](const auto& corners) { return distance(mesh.vertices[corners[0]], center) < 2; });
    return cpu_seconds([&] { (*map)->change_level(breached).value(); });
  };
  const auto again = [&] {
    return cpu_seconds([&] {
      world.rewind(whole);
      (*map)->change_level(breached).value();
    });
  };
  return compare(7, first, again);
}

}  // namespace wits::bench
