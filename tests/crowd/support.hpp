#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/crowd.hpp>
#include <wits/nav.hpp>
#include <wits/world.hpp>

namespace wits::test {

/// A world with a crowd, which notes every event and the deepest overlap.
struct Plaza {
  explicit Plaza(const Shared<NavMap>& map = {}, const WorldOptions& options = {}) : world(options) {
    crowd.set_map(map);
  }

  EntityId send(Vec3 from, Vec3 to, const NavAgentOptions& options = {}, const TripOptions& trip = {}) {
    const EntityId agent = crowd.spawn(from, options).value();
    crowd.go_to(agent, to, trip).value();
    return agent;
  }

  /// Steps until `done`, for at most this long.
  template <class Done>
  bool run_until(double seconds, Done done) {
    for (const double end = world.now() + seconds; !time_reached(world.now(), end);) {
      world.step(dt).value();
      events.insert(events.end(), world.events().begin(), world.events().end());
      if (measures_overlap) deepest = std::max(deepest, overlap());
      if (done()) return true;
    }
    return false;
  }
  /// Calls `watch` after each step.
  template <class Watch>
  void run(double seconds, Watch watch) {
    run_until(seconds, [&] {
      watch();
      return false;
    });
  }
  void run(double seconds) {
    run(seconds, [] {});
  }
  bool arrives(EntityId agent, double seconds) {
    return run_until(seconds, [&] { return crowd.status(agent) == TripStatus::arrived; });
  }
  bool all_end(double seconds) {
    return run_until(seconds, [&] { return crowd.stats().under_way == 0; });
  }

  /// Of the two on one floor that overlap most, as a share of the distance at which they touch.
  [[nodiscard]] float overlap() const {
    std::vector<const Vehicle*> bodies;
    world.entities().for_each([&](EntityId, const Vehicle& body) { bodies.push_back(&body); });
    float most = 0;
    for (std::size_t one = 0; one < bodies.size(); ++one) {
      for (const Vehicle* other : std::span(bodies).first(one)) {
        const float touching = bodies[one]->bounding_radius + other->bounding_radius;
        if (touching > 0)
          most = std::max(most, 1 - distance(bodies[one]->position, other->position) / touching);
      }
    }
    return most;
  }

  [[nodiscard]] long count(std::string_view name, std::string_view detail = {}) const {
    return std::ranges::count_if(events, [&](const Event& event) {
      return event.name == name && (detail.empty() || event.detail == detail);
    });
  }
  Vehicle& operator[](EntityId id) { return world.entities()[id]; }

  World world;
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  NavSystem& nav = world.add_system<NavSystem>();
  double dt = 0.05;
  bool measures_overlap = true;
  float deepest = 0;
  std::vector<Event> events;
};

/// Cells of half a metre, open wherever `is_floor` holds for their centres.
template <class IsFloor>
Shared<NavMap> floor_where(std::int64_t width, std::int64_t depth, IsFloor is_floor) {
  Grid grid = Grid::create(2 * width, 2 * depth, {.cell_size = 0.5F}).value();
  for (int x = 0; x < grid.width(); ++x) {
    for (int y = 0; y < grid.height(); ++y)
      grid.set_walkable({x, y}, is_floor(grid.center_of({x, y}))).value();
  }
  return make_nav_map(share(std::move(grid)));
}

inline bool is_between(float value, float low, float high) { return value > low && value < high; }

/// 30 by 20 metres, with a wall at x = 15 that has a gap from z = 4 to 7 and another from 15 to 18.
inline Shared<NavMap> two_doors() {
  return floor_where(30, 20, [](Vec3 at) {
    return !is_between(at.x, 14.5F, 15.5F) || is_between(at.z, 4, 7) || is_between(at.z, 15, 18);
  });
}

/// Level at `low.y` along its low x edge, and at `high.y` along the other.
inline void add_floor(TriangleMesh& mesh, Vec3 low, Vec3 high) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), {low, {low.x, low.y, high.z}, high, {high.x, high.y, low.z}});
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

}  // namespace wits::test
