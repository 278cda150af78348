#include "erosion.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail::navmesh {
namespace {

/// A floor in one column.
struct Voxel {
  int x = 0;
  int z = 0;
  unsigned index = 0;
};

template <class Visit>
void for_each_voxel(const rcCompactHeightfield& open, Visit visit) {
  for (int z = 0; z < open.height; ++z) {
    for (int x = 0; x < open.width; ++x) {
      const rcCompactCell cell = open.cells[x + z * open.width];
      const unsigned first = cell.index;
      for (unsigned index = first; index < first + cell.count; ++index) visit(Voxel{x, z, index});
    }
  }
}

/// The floor that one step leads to, in one of Recast's four directions.
std::optional<Voxel> voxel_beside(const rcCompactHeightfield& open, Voxel from, int way) {
  const int layer = rcGetCon(open.spans[from.index], way);
  if (layer == RC_NOT_CONNECTED) return {};
  const int x = from.x + rcGetDirOffsetX(way);
  const int z = from.z + rcGetDirOffsetY(way);
  return Voxel{x, z, open.cells[x + z * open.width].index + static_cast<unsigned>(layer)};
}

/// Visits each set of the voxels that count and hang together.
template <class Counts, class Visit>
void for_each_floor(const rcCompactHeightfield& open, Counts counts, Visit visit) {
  Vector<std::uint8_t> is_seen(static_cast<std::size_t>(open.spanCount));
  Vector<Voxel> floor;
  const auto take = [&](Voxel voxel) {
    if (std::exchange(is_seen[voxel.index], 1) == 0 && counts(voxel)) floor.push_back(voxel);
  };
  for_each_voxel(open, [&](Voxel first) {
    take(first);
    if (floor.empty()) return;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t next = 0; next < floor.size(); ++next) {
      for (int way = 0; way < 4; ++way) {
        if (const std::optional<Voxel> beside = voxel_beside(open, floor[next], way)) take(*beside);
      }
    }
    visit(floor);
    floor.clear();
  });
}

constexpr int no_island = -1;
constexpr int many_islands = -2;

int joined(int one, int other) {
  if (one == no_island || other == no_island) return one == no_island ? other : one;
  return one == other ? one : many_islands;
}

/// For each region, a number for the set of connected polygons that was made from it.
Vector<int> islands_of_regions(const rcPolyMesh& mesh) {
  const auto corners = static_cast<std::size_t>(mesh.nvp);
  Vector<int> islands;
  Vector<std::uint8_t> is_seen(static_cast<std::size_t>(mesh.npolys));
  Vector<std::size_t> waiting;
  const auto take = [&](std::size_t polygon) {
    if (polygon < is_seen.size() && std::exchange(is_seen[polygon], 1) == 0) waiting.push_back(polygon);
  };
  for (std::size_t first = 0; first < is_seen.size(); ++first) {
    take(first);
    while (!waiting.empty()) {
      const std::size_t polygon = waiting.back();
      waiting.pop_back();
      const std::size_t region = mesh.regs[polygon];
      if (region >= islands.size()) islands.resize(region + 1, no_island);
      islands[region] = joined(islands[region], static_cast<int>(first));
      for (const std::uint16_t neighbour : std::span(mesh.polys + (2 * polygon + 1) * corners, corners))
        take(neighbour);
    }
  }
  return islands;
}

class Erosion {
 public:
  Erosion(const rcHeightfield& solid, rcCompactHeightfield& open, float radius)
      : solid_(solid), open_(open), radius_(radius), gaps_(static_cast<std::size_t>(open.spanCount)) {}

  void run(bool has_border) {
    measure(has_border);
    for (const Voxel voxel : reached_) {
      if (room_at(voxel) < radius_ + 0.5F) open_.areas[voxel.index] = RC_NULL_AREA;
    }
    // Recast's outlines would pinch off a strip that is a cell or two wide, so those are widened too.
    for (const Voxel voxel : reached_) {
      if (may_fit(voxel) && room_at(voxel) < radius_ + 1.5F && (is_midway(voxel, 0) || is_midway(voxel, 1)))
        keep_around(voxel, 2);
    }
  }

 private:
  /// From a floor to the nearest column that cannot be stepped into, in cells between their centres.
  struct Gap {
    std::int16_t x = 0;
    std::int16_t z = 0;
    float size = math::infinity;
    bool is_drop = false;
    std::uint8_t area = RC_NULL_AREA;  ///< as it was before
  };

  [[nodiscard]] bool is_drop(Voxel from, int x, int z) const {
    const int feet = open_.spans[from.index].y;
    for (const rcSpan* span = solid_.spans[x + z * solid_.width]; span != nullptr; span = span->next) {
      if (static_cast<int>(span->smax) >= feet - open_.walkableClimb &&
          static_cast<int>(span->smin) < feet + open_.walkableHeight)
        return false;
    }
    return true;
  }

  void offer(Voxel voxel, int x, int z, bool is_drop) {
    const float size = math::sqrt(static_cast<float>(x * x + z * z));
    Gap& gap = gaps_[voxel.index];
    if (size > radius_ + 4 || size > gap.size || (size == gap.size && (gap.is_drop || !is_drop))) return;
    gap = {static_cast<std::int16_t>(x), static_cast<std::int16_t>(z), size, is_drop,
           open_.areas[voxel.index]};
    reached_.push_back(voxel);
  }

  void measure(bool has_border) {
    for_each_voxel(open_, [&](Voxel voxel) {
      for (int way = 0; way < 4; ++way) {
        if (rcGetCon(open_.spans[voxel.index], way) != RC_NOT_CONNECTED) continue;
        const int x = voxel.x + rcGetDirOffsetX(way);
        const int z = voxel.z + rcGetDirOffsetY(way);
        const bool is_inside = x >= 0 && z >= 0 && x < open_.width && z < open_.height;
        if (is_inside || !has_border)
          offer(voxel, x - voxel.x, z - voxel.z, is_inside && is_drop(voxel, x, z));
      }
    });
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t next = 0; next < reached_.size(); ++next) {
      const Voxel from = reached_[next];
      const Gap gap = gaps_[from.index];
      for (int way = 0; way < 4; ++way) {
        if (const std::optional<Voxel> to = voxel_beside(open_, from, way))
          offer(*to, gap.x + from.x - to->x, gap.z + from.z - to->z, gap.is_drop);
      }
    }
  }

  /// The last column before a drop may have only a sliver of floor, so it is not counted.
  [[nodiscard]] float room_at(Voxel voxel) const {
    return gaps_[voxel.index].size - (gaps_[voxel.index].is_drop ? 1.0F : 0.0F);
  }

  /// Whether the agent fits if the wall is at the far side of its column.
  [[nodiscard]] bool may_fit(Voxel voxel) const {
    return gaps_[voxel.index].size >= radius_ - 0.5F - 1e-3F && room_at(voxel) > 0;
  }

  /// Whether it lies between two walls along an axis: walls that face each other, as a room's corner does
  /// not.
  [[nodiscard]] bool is_midway(Voxel voxel, int axis) const {
    const auto gap_towards = [&](int way) -> const Gap* {
      std::optional<Voxel> beyond = voxel_beside(open_, voxel, way);
      if (beyond) beyond = voxel_beside(open_, *beyond, way);
      return beyond ? &gaps_[beyond->index] : nullptr;
    };
    const Gap* one = gap_towards(axis);
    const Gap* other = gap_towards(axis + 2);
    if (one == nullptr || other == nullptr) return true;
    return static_cast<float>(one->x * other->x + one->z * other->z) < -0.5F * one->size * other->size;
  }

  void keep_around(Voxel voxel, int steps) {
    const Gap& gap = gaps_[voxel.index];
    if (gap.area == RC_NULL_AREA || !may_fit(voxel)) return;
    open_.areas[voxel.index] = gap.area;
    for (int way = 0; way < 4 && steps > 0; ++way) {
      if (const std::optional<Voxel> next = voxel_beside(open_, voxel, way)) keep_around(*next, steps - 1);
    }
  }

  const rcHeightfield& solid_;
  rcCompactHeightfield& open_;
  float radius_;
  Vector<Gap> gaps_;
  Vector<Voxel> reached_;  ///< those near an edge, some more than once
};

}  // namespace

void erode_to_fit(const rcHeightfield& solid, rcCompactHeightfield& open, float radius, bool has_border) {
  Erosion(solid, open, radius).run(has_border);
}

void remove_buried_floors(rcCompactHeightfield& open, FunctionRef<bool(Vec3)> is_in_solid) {
  const auto is_floor = [&](Voxel voxel) { return open.areas[voxel.index] != RC_NULL_AREA; };
  for_each_floor(open, is_floor, [&](std::span<const Voxel> floor) {
    const Voxel first = floor.front();
    const Vec3 cells{first.x + 0.5, open.spans[first.index].y + open.walkableHeight / 2.0, first.z + 0.5};
    if (!is_in_solid(Vec3{open.bmin[0], open.bmin[1], open.bmin[2]} +
                     cells * Vec3{open.cs, open.ch, open.cs}))
      return;
    for (const Voxel voxel : floor) open.areas[voxel.index] = RC_NULL_AREA;
  });
}

bool keeps_floors_whole(const rcCompactHeightfield& open, const rcPolyMesh& mesh) {
  const Vector<int> islands = islands_of_regions(mesh);
  const auto has_region = [&](Voxel voxel) {
    const unsigned region = open.spans[voxel.index].reg;
    return region != 0 && (region & RC_BORDER_REG) == 0;
  };
  bool is_whole = true;
  for_each_floor(open, has_region, [&](std::span<const Voxel> floor) {
    constexpr std::size_t few_cells = 32;
    int found = no_island;
    for (const Voxel voxel : floor) {
      const std::size_t region = open.spans[voxel.index].reg;
      if (region < islands.size()) found = joined(found, islands[region]);
    }
    is_whole = is_whole && found != many_islands && (found != no_island || floor.size() <= few_cells);
  });
  return is_whole;
}

}  // namespace wits::detail::navmesh
