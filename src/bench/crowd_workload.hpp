#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>
#include <wits/crowd.hpp>
#include <wits/nav/bake.hpp>
#include <wits/world.hpp>

#include "flock_workload.hpp"

namespace wits::bench {

struct Pedestrian {
  Vec3 start;
  Vec3 goal;
  float radius = 0.4F;
};

struct CrowdScene {
  static constexpr double dt = 0.05;
  static constexpr float speed = 3;
  static constexpr float arrival_distance = 0.5F;

  std::string name;
  std::vector<Pedestrian> people{};
  double limit = 60;  ///< seconds
  /// Half the thickness of a wall across a room of 70 by 30 metres, with a gap of 3; 0 is open ground.
  float wall = 0;
  double yaw = 0;  ///< radians by which it has been turned

  void turn(double angle) {
    yaw += angle;
    const LocalFrame frame = local_frame(direction_of_yaw(angle));
    for (Pedestrian& person : people) {
      person.start = frame.to_world(person.start);
      person.goal = frame.to_world(person.goal);
    }
  }

  /// The room on cells of half a metre. It must have been turned by quarter turns only.
  [[nodiscard]] Shared<const Grid> grid() const {
    const bool lies_along_x = std::abs(direction_of_yaw(yaw).x) < 0.5F;
    const Vec3 half = lies_along_x ? Vec3{35, 0, 15} : Vec3{15, 0, 35};
    Grid cells =
        Grid::create(std::lround(4 * half.x), std::lround(4 * half.z), {.cell_size = 0.5F, .origin = -half})
            .value();
    for (std::int32_t x = 0; x < cells.width(); ++x) {
      for (std::int32_t y = 0; y < cells.height(); ++y) {
        const Vec3 center = cells.center_of({x, y});
        const Vec2 place = lies_along_x ? Vec2{center.x, center.z} : Vec2{center.z, center.x};
        cells.set_walkable({x, y}, std::abs(place.x) > wall || std::abs(place.y) < 1.5F).value();
      }
    }
    return share(std::move(cells));
  }

  /// That grid, or at any other angle a bake of the floor.
  [[nodiscard]] Shared<NavMap> map() const {
    const LocalFrame frame = local_frame(direction_of_yaw(yaw));
    if (std::abs(direction_of_yaw(2 * yaw).x) < 1e-6F) return make_nav_map(grid());
    TriangleMesh floor;
    for (const auto& [low, high] : {std::pair<Vec2, Vec2>{{-35, -15}, {-wall, 15}},
                                    {{-wall, -1.5F}, {wall, 1.5F}},
                                    {{wall, -15}, {35, 15}}}) {
      const auto first = static_cast<std::uint32_t>(floor.vertices.size());
      for (const Vec2 corner : {low, Vec2{low.x, high.y}, high, Vec2{high.x, low.y}})
        floor.vertices.push_back(frame.to_world({corner.x, 0, corner.y}));
      floor.triangles.insert(floor.triangles.end(),
                             {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    }
    return bake_nav_map(floor, {.kind = NavMapKind::multi_level}).value();
  }

  void add_to(World& world) const {
    auto& crowd = world.add_system<CrowdSystem>();
    if (wall > 0) crowd.set_map(map());
    for (const Pedestrian& person : people)
      crowd.go_to(crowd.spawn(person.start, {.speed = speed, .radius = person.radius}).value(), person.goal)
          .value();
  }
};

inline Vec3 jittered(double x, double z, WorkloadRandom& random) {
  x += 0.5 * (random.next() - 0.5);
  z += 0.5 * (random.next() - 0.5);
  return {x, 0, z};
}

/// Each crosses a circle to the opposite point.
inline CrowdScene circle_scene(int count) {
  CrowdScene scene{.name = "circle " + std::to_string(count),
                   .limit = count > 250 ? 360.0
                            : count > 8 ? 150.0
                                        : 60.0};
  const double radius = std::max(5.0, 0.16 * count);
  for (int index = 0; index < count; ++index) {
    const double angle = math::two_pi * index / count;
    const Vec3 start{radius * math::cos(angle), 0, radius * math::sin(angle)};
    scene.people.push_back({start, -start});
  }
  return scene;
}

/// Two blocks of 100 change sides through one gap.
inline CrowdScene door_scene(std::uint32_t seed, float wall = 0.5F) {
  CrowdScene scene{.name = wall > 0.5F ? "corridor" : "door", .limit = 300, .wall = wall};
  WorkloadRandom random(seed);
  for (const int side : {1, -1}) {
    for (int rank = 0; rank < 10; ++rank) {
      for (int file = 0; file < 10; ++file)
        scene.people.push_back({jittered(side * (-28 + 2 * rank), -9 + 2 * file, random),
                                {side * (10 + 2 * rank), 0, -9 + 2 * file}});
    }
  }
  return scene;
}

inline CrowdScene corridor_scene(std::uint32_t seed) { return door_scene(seed, 5); }

/// Four blocks of 100 cross one square.
inline CrowdScene cross_scene(std::uint32_t seed) {
  CrowdScene scene{.name = "cross", .limit = 120};
  WorkloadRandom random(seed);
  for (int index = 0; index < 400; ++index) {
    Vec3 start{-33 + 2 * (index / 10 % 10), 0, -9 + 2 * (index % 10)};
    Vec3 goal = start + Vec3{48, 0, 0};
    for (int turn = 0; turn < index / 100; ++turn) {
      start = {-start.z, 0, start.x};
      goal = {-goal.z, 0, goal.x};
    }
    scene.people.push_back({jittered(start.x, start.z, random), goal});
  }
  return scene;
}

/// In each of `side` by `side` squares, 625 swap places at random.
inline CrowdScene open_scene(std::uint32_t seed, int side = 4) {
  CrowdScene scene{.name = "open", .limit = 60};
  WorkloadRandom random(seed);
  for (int square = 0; square < side * side; ++square) {
    const auto slot = [&](int number) {
      return Vec3{-99 + 50 * (square / side) + 2 * (number / 25), 0,
                  -99 + 50 * (square % side) + 2 * (number % 25)};
    };
    std::array<int, 625> goals{};
    std::iota(goals.begin(), goals.end(), 0);
    for (std::size_t last = goals.size() - 1; last > 0; --last)
      std::swap(goals[last], goals[static_cast<std::size_t>(random.next() * static_cast<double>(last + 1))]);
    for (int number = 0; number < 625; ++number)
      scene.people.push_back(
          {jittered(slot(number).x, slot(number).z, random), slot(goals[static_cast<std::size_t>(number)])});
  }
  return scene;
}

/// Judges any library's crowd by where its people are after each step.
class CrowdJudge {
 public:
  explicit CrowdJudge(const CrowdScene& scene)
      : people_(scene.people),
        has_arrived_(people_.size()),
        positions_(people_.size()),
        velocities_(people_.size()) {
    for (const Pedestrian& person : people_) widest_ = std::max(widest_, person.radius);
  }

  /// `state_of(index)` gives a position and a velocity.
  template <class StateOf>
  void watch(StateOf state_of) {
    ++steps;
    for (std::size_t index = 0; index < people_.size(); ++index) {
      const auto [position, velocity] = state_of(index);
      positions_[index] = on_ground(position);
      total_change_ +=
          ground_distance(velocity, std::exchange(velocities_[index], velocity)) / CrowdScene::dt;
      if (has_arrived_[index] ||
          !(ground_distance(position, people_[index].goal) <= CrowdScene::arrival_distance))
        continue;
      has_arrived_[index] = true;
      ++arrived;
    }
    measure_overlap();
  }

  void watch(const World& world) {
    watch([&](std::size_t index) {
      const Vehicle& body = world.entities()[world.entities().id_at(static_cast<std::uint32_t>(index))];
      return std::pair(body.position, body.velocity);
    });
  }

  [[nodiscard]] double seconds() const { return steps * CrowdScene::dt; }
  [[nodiscard]] bool all_arrived() const { return arrived == people_.size(); }
  /// In m/s².
  [[nodiscard]] double mean_change() const {
    return total_change_ / steps / static_cast<double>(people_.size());
  }

  int steps = 0;
  std::size_t arrived = 0;
  float overlap = 0;  ///< the deepest in the last step, as a share of the distance at which two touch
  float deepest_overlap = 0;
  std::size_t close_pairs = 0;  ///< in the last step, with centres under 2 m apart

 private:
  void measure_overlap() {
    const float reach = std::max(2.0F, 2 * widest_);
    const auto strip_of = [&](Vec3 place) { return std::floor(place.x / reach); };
    sorted_.clear();
    for (std::size_t index = 0; index < people_.size(); ++index)
      sorted_.push_back({{strip_of(positions_[index]), positions_[index].z}, index});
    std::ranges::sort(sorted_);
    overlap = 0;
    close_pairs = 0;
    auto beside = sorted_.begin();
    for (auto own = sorted_.begin(); own != sorted_.end(); ++own) {
      const auto [strip, z] = own->first;
      while (beside != sorted_.end() && beside->first < std::pair(strip + 1, z - reach)) ++beside;
      for (auto other = own + 1; other != sorted_.end() && other->first <= std::pair(strip, z + reach);
           ++other)
        compare(own->second, other->second);
      for (auto other = beside; other != sorted_.end() && other->first <= std::pair(strip + 1, z + reach);
           ++other)
        compare(own->second, other->second);
    }
    deepest_overlap = std::max(deepest_overlap, overlap);
  }

  void compare(std::size_t one, std::size_t other) {
    const float apart = distance(positions_[one], positions_[other]);
    overlap = std::max(overlap, 1 - apart / (people_[one].radius + people_[other].radius));
    close_pairs += apart < 2 ? 1 : 0;
  }

  std::vector<Pedestrian> people_;
  std::vector<bool> has_arrived_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> velocities_;
  std::vector<std::pair<std::pair<float, float>, std::size_t>> sorted_;
  float widest_ = 0;
  double total_change_ = 0;
};

}  // namespace wits::bench
