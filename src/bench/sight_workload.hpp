#pragma once

#include <embree3/rtcore.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <wits/nav/bake.hpp>

#include "bench.hpp"

namespace wits::bench {

/// Embree's default scene over a mesh, built at its highest quality.
class EmbreeScene {
 public:
  explicit EmbreeScene(const TriangleMesh& mesh) {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto fill = [&]<class Item>(RTCBufferType type, RTCFormat format, const Vector<Item>& items) {
      std::ranges::copy(items, static_cast<Item*>(rtcSetNewGeometryBuffer(geometry, type, 0, format,
                                                                          sizeof(Item), items.size())));
    };
    fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_.get());
    rtcInitIntersectContext(&context_);
  }

  bool is_visible(Vec3 from, Vec3 to) {
    const Vec3 way = to - from;
    RTCRay ray{from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, 1, UINT32_MAX, 0, 0};
    rtcOccluded1(scene_.get(), &context_, &ray);
    return ray.tfar >= 0;
  }

 private:
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
  RTCIntersectContext context_{};
};

/// From eyes 1.6 m above a floor to targets 1 m above another, up to 30 m away.
inline Vector<std::pair<Vec3, Vec3>> sight_lines(const NavMap& map, std::size_t count) {
  Vector<Vec3> floors;
  Random random(7);
  const NavBounds box = map.bounds();
  while (floors.size() < count) {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = static_cast<float>(random.between(box.low[axis], box.high[axis]));
    if (const std::optional<float> floor = map.height(point)) floors.emplace_back(point.x, *floor, point.z);
  }
  Vector<std::pair<Vec3, Vec3>> lines;
  while (lines.size() < count) {
    const Vec3 eye = floors[lines.size()] + Vec3{0, 1.6F, 0};
    const Vec3 target = floors[random.below(static_cast<std::uint32_t>(count))] + Vec3{0, 1, 0};
    if (distance(eye, target) <= 30) lines.emplace_back(eye, target);
  }
  return lines;
}

/// Seconds for each ray. Refuses if the two differ on more rays than graze an edge.
inline Result<Comparison> time_sight(const TriangleMesh& mesh, std::size_t count) {
  const Result<Shared<NavMap>> baked = bake_nav_map(mesh, {.kind = NavMapKind::multi_level});
  WITS_TRY(baked);
  const NavMap& map = **baked;
  EmbreeScene embree(mesh);
  const Vector<std::pair<Vec3, Vec3>> lines = sight_lines(map, count);
  const auto differing = std::ranges::count_if(lines, [&](const auto& line) {
    return map.is_visible(line.first, line.second) != embree.is_visible(line.first, line.second);
  });
  if (static_cast<std::size_t>(differing) > count / 5000)
    return Error(ErrorCode::invalid_value, "sight_rays",
                 detail::concat(differing, " rays differ from Embree's"));
  volatile bool kept = false;
  const auto seconds_each = [&](auto& scene) {
    return cpu_seconds([&] {
             for (const auto& [from, to] : lines) kept = scene.is_visible(from, to);
           }) /
           static_cast<double>(count);
  };
  return compare(7, [&] { return seconds_each(embree); }, [&] { return seconds_each(map); });
}

}  // namespace wits::bench
