#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nav/level.hpp"
#include "support.hpp"

#ifdef WITS_HAS_RECAST
#include <wits/adapters/recast.hpp>
#endif

namespace wits::test {

/// Whether to run the whole of a sweep, as `cmake/matrix.sh crowds` does, and not only its first part.
inline bool sweeps_all() { return std::getenv("WITS_SWEEP") != nullptr; }

enum class Ground : std::uint8_t { grid, multi_level, navmesh };

/// A floor plan of square cells, which is mirrored and turned as it is made into a map.
struct FloorPlan {
  std::vector<std::string> rows{};  ///< `#` is wall
  float cell = 1;                   ///< metres
  bool is_mirrored = false;
  double yaw = 0;   ///< a grid takes only quarter turns
  int period = 0;   ///< every such row and column is one of walls and doors, if any is
  double wall = 1;  ///< their thickness in cells, which for a grid must be 1

  FloorPlan() = default;
  explicit FloorPlan(std::vector<std::string> drawn) : rows(std::move(drawn)) {}
  FloorPlan(int width, int depth)
      : rows(static_cast<std::size_t>(depth), std::string(static_cast<std::size_t>(width), '#')) {}

  [[nodiscard]] int width() const { return static_cast<int>(rows.front().size()); }
  [[nodiscard]] int depth() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] bool is_floor(GridCell at) const {
    return at.x >= 0 && at.y >= 0 && at.x < width() && at.y < depth() &&
           rows[static_cast<std::size_t>(at.y)][static_cast<std::size_t>(at.x)] != '#';
  }
  void dig(GridCell from, GridCell to) {
    for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y); ++y) {
      for (int x = std::min(from.x, to.x); x <= std::max(from.x, to.x); ++x)
        rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] = '.';
    }
  }
  [[nodiscard]] std::vector<GridCell> floor_cells(int from_x = 0, int to_x = 1000) const {
    std::vector<GridCell> cells;
    for (int y = 0; y < depth(); ++y) {
      for (int x = from_x; x < std::min(to_x, width()); ++x) {
        if (is_floor({x, y})) cells.push_back({x, y});
      }
    }
    return cells;
  }

  /// From cells, which may be fractions, to the world.
  [[nodiscard]] Vec3 place(double x, double z, float height = 0) const {
    for (double* along : {&x, &z}) {
      if (period > 0)
        *along -= (1 - wall) * (std::floor(*along / period) + std::min(std::fmod(*along, period), 1.0));
    }
    return local_frame(direction_of_yaw(yaw)).to_world({(is_mirrored ? -x : x) * cell, height, z * cell});
  }
  [[nodiscard]] Vec3 center(GridCell at) const { return place(at.x + 0.5, at.y + 0.5); }

  [[nodiscard]] Shared<NavMap> map(Ground ground) const {
    if (ground == Ground::grid) return grid_map();
    Level level;
    level.floor({0, 0, 0}, {width(), 0, depth()});
    for (int y = 0; y < depth(); ++y) {
      for (int x = 0; x < width(); ++x) {
        const int first = x;
        while (x < width() && !is_floor({x, y})) ++x;
        if (x > first) level.box({first, 0, y}, {x, 2.5F, y + 1});
      }
    }
    for (Vec3& vertex : level.mesh.vertices) vertex = place(vertex.x, vertex.z, vertex.y);
    for (auto& triangle : level.mesh.triangles) {
      if (is_mirrored) std::swap(triangle[1], triangle[2]);
    }
#ifdef WITS_HAS_RECAST
    if (ground == Ground::navmesh) return bake_navmesh(level.mesh).value();
#endif
    return bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value();
  }

 private:
  [[nodiscard]] Shared<NavMap> grid_map() const {
    const int half = std::max(width(), depth());
    const Vec3 origin = Vec3{-half, 0, -half} * cell;
    Grid grid =
        Grid::create(2 * std::int64_t{half}, 2 * std::int64_t{half}, {.cell_size = cell, .origin = origin})
            .value();
    for (int index = 0; index < 4 * half * half; ++index)
      grid.set_walkable({index % (2 * half), index / (2 * half)}, false).value();
    for (const GridCell at : floor_cells()) grid.set_walkable(grid.cell_at(center(at)), true).value();
    return make_nav_map(share(std::move(grid)));
  }
};

inline int pick(Random& random, int least, int most) {
  return least + static_cast<int>(random.below(static_cast<std::uint32_t>(most - least + 1)));
}

template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
  for (std::size_t count = items.size(); count > 1; --count)
    std::swap(items[count - 1], items[random.below(static_cast<std::uint32_t>(count))]);
}

inline constexpr int end_room_side = 9;

/// Two rooms, and between them a passage one cell wide with up to eight bends.
inline FloorPlan winding_passage(Random& random) {
  const int legs = pick(random, 0, 4);
  FloorPlan plan(2 * end_room_side + 5 + 5 * legs + pick(random, 0, 8), 19);
  const auto dig_room = [&](int x, int door) {
    const int top =
        std::clamp(door - pick(random, 0, end_room_side - 1), 1, plan.depth() - end_room_side - 1);
    plan.dig({x, top}, {x + end_room_side - 1, top + end_room_side - 1});
  };
  GridCell at{end_room_side, pick(random, 1, 17)};
  dig_room(1, at.y);
  for (int leg = 0; leg < legs; ++leg) {
    const GridCell bend{at.x + pick(random, 2, 5), at.y};
    plan.dig(at, bend);
    plan.dig(bend, at = {bend.x, pick(random, 1, 17)});
  }
  plan.dig(at, {plan.width() - 2, at.y});
  dig_room(plan.width() - end_room_side - 1, at.y);
  return plan;
}

/// Square rooms with doors one cell wide, along a tree and here and there besides. Rooms of one cell make a
/// maze.
inline FloorPlan joined_rooms(Random& random, int across, int down, int side) {
  FloorPlan plan(across * (side + 1) + 1, down * (side + 1) + 1);
  const auto corner = [&](GridCell room) {
    return GridCell{1 + room.x * (side + 1), 1 + room.y * (side + 1)};
  };
  plan.period = side + 1;
  const bool has_loops = random.below(2) == 0;
  std::vector<GridCell> open{{0, 0}};
  plan.dig({1, 1}, {side, side});
  while (!open.empty()) {
    std::swap(
        open.back(),
        open[random.below(3) == 0 ? random.below(static_cast<std::uint32_t>(open.size())) : open.size() - 1]);
    const GridCell room = open.back();
    std::vector<GridCell> beside{
        {room.x + 1, room.y}, {room.x - 1, room.y}, {room.x, room.y + 1}, {room.x, room.y - 1}};
    std::erase_if(beside, [&](GridCell next) {
      return next.x < 0 || next.y < 0 || next.x >= across || next.y >= down ||
             (plan.is_floor(corner(next)) && !(has_loops && random.below(40) == 0));
    });
    if (beside.empty()) {
      open.pop_back();
      continue;
    }
    shuffle(beside, random);
    const GridCell next = beside.front();
    const GridCell low = corner({std::min(room.x, next.x), std::min(room.y, next.y)});
    const int along = pick(random, 0, side - 1);
    const GridCell door =
        next.x != room.x ? GridCell{low.x + side, low.y + along} : GridCell{low.x + along, low.y + side};
    plan.dig(door, door);
    plan.dig(corner(next), {corner(next).x + side - 1, corner(next).y + side - 1});
    open.push_back(next);
  }
  return plan;
}

/// A generated layout in which everyone can get through, and the trips that are made in it.
struct Layout {
  enum Kind : std::uint8_t { passage, maze, rooms };

  struct Trip {
    Vec3 start;
    std::optional<Vec3> goal;  ///< none for one that stands idle
    Name style;
  };

  static constexpr std::array<const char*, 7> styles{"walker", "runner",  "sneaker", "climber",
                                                     "swarm",  "wheeled", "heavy"};
  /// Metres: a little more than the widest of the styles up to this one.
  static float passage_width(int style) { return style < 5 ? 1 : style == 5 ? 1.5F : 2; }

  explicit Layout(std::uint32_t seed)
      : kind(static_cast<Kind>(seed % 3)), ground(static_cast<Ground>(seed / 3 % 3)) {
    Random random = Random::mixed(seed, 17);
    dt = random.below(3) == 0 ? 1.0 / 60 : 1.0 / 20;
    const int count = random.below(2) == 0 ? pick(random, 2, 12) : pick(random, 2, 40);
    const int maze_side = count <= 12 ? pick(random, 6, 9) : pick(random, 10, 13);
    if (kind == rooms) {
      const int across = pick(random, count > 12 ? 3 : 2, 4);
      const int down = pick(random, count > 12 ? 2 : 1, 3);
      plan = joined_rooms(random, across, down, pick(random, 5, 7));
    } else {
      plan = kind == passage ? winding_passage(random) : joined_rooms(random, maze_side, maze_side, 1);
    }
    const int widest = std::max(pick(random, 3, 6), 4);
    plan.cell = passage_width(widest);
    plan.is_mirrored = random.below(2) == 0;
    plan.yaw = ground == Ground::grid ? math::pi / 2 * random.below(4) : random.between(0, math::two_pi);

    std::vector<GridCell> starts = plan.floor_cells();
    if (kind != passage && ground != Ground::grid && seed / 9 % 2 == 1) {
      plan.wall = 0.25 / plan.cell;
      std::erase_if(starts, [&](GridCell at) { return at.x % plan.period == 0 || at.y % plan.period == 0; });
    }
    std::vector<GridCell> goals = starts;
    shuffle(starts, random);
    shuffle(goals, random);
    for (int index = 0; index < count; ++index) {
      const bool idles = index >= 2 && random.below(8) == 0;
      const GridCell start = starts[static_cast<std::size_t>(index)];
      const auto goal = std::ranges::find_if(goals, [&](GridCell at) {
        const bool is_across = (2 * at.x < plan.width()) != (2 * start.x < plan.width());
        return (kind != passage || is_across) &&
               std::find(starts.begin(), starts.begin() + count, at) == starts.begin() + count;
      });
      trips.push_back({plan.center(start), idles ? std::nullopt : std::optional(plan.center(*goal)),
                       styles[static_cast<std::size_t>(pick(random, 0, widest))]});
      goals.erase(goal);
    }
  }

  /// Each has its own group, so that no swarm member follows another.
  std::vector<EntityId> add_to(Plaza& plaza) const {
    plaza.dt = dt;
    plaza.crowd.set_map(plan.map(ground));
    std::vector<EntityId> agents;
    for (const Trip& trip : trips) {
      agents.push_back(
          plaza.crowd.spawn(trip.start, {.style = trip.style, .group = std::to_string(agents.size())})
              .value());
      if (trip.goal) plaza.crowd.go_to(agents.back(), *trip.goal).value();
    }
    return agents;
  }

  Kind kind;
  Ground ground;
  double dt = 0;
  FloorPlan plan;
  std::vector<Trip> trips;
};

}  // namespace wits::test
