#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "areas.hpp"
#include "wall_tracer.hpp"

namespace wits::detail {
namespace {

/// The part of a triangle in one column.
struct Fragment {
  std::int32_t x = 0;
  float low = 0;
  float high = 0;
  float at_center = 0;
  int facing = 0;  ///< 1 up or -1 down if it covers the column's centre, and otherwise 0
  const CutTriangle* triangle = nullptr;
};

struct SpotCover {
  int facing = 0;  ///< 1 up or -1 down if the triangle covers the spot, and otherwise 0
  float height = 0;
};

SpotCover cover_of(const CutTriangle& triangle, Place spot) {
  const auto& [a, b, c] = triangle.corners;
  const auto twice_area = [&](const CutCorner& from, const CutCorner& to) {
    return (from[2] - spot.z) * (to[0] - spot.x) - (from[0] - spot.x) * (to[2] - spot.z);
  };
  const CutCorner weights{twice_area(b, c), twice_area(c, a), twice_area(a, b)};
  const double whole = weights[0] + weights[1] + weights[2];
  if (std::abs(whole) < 1e-9 ||
      std::ranges::any_of(weights, [&](double weight) { return weight / whole < -1e-6; }))
    return {};
  return {whole > 0 ? 1 : -1,
          static_cast<float>(a[1] + (weights[1] * (b[1] - a[1]) + weights[2] * (c[1] - a[1])) / whole)};
}

/// For each vertex, a number shared by all that triangles join it to. Vertices in one place are one.
Vector<std::uint32_t> find_shells(const TriangleMesh& mesh) {
  Vector<std::uint32_t> parents(mesh.vertices.size());
  std::iota(parents.begin(), parents.end(), 0U);
  const auto root = [&](std::uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    const std::uint32_t kept = root(a);
    parents[root(b)] = kept;
  };
  Vector<std::uint32_t> order = parents;
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    return std::tuple(mesh.vertices[index].x, mesh.vertices[index].y, mesh.vertices[index].z, index);
  });
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (mesh.vertices[order[at - 1]] == mesh.vertices[order[at]]) join(order[at - 1], order[at]);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    join(a, b);
    join(a, c);
  }
  for (const std::uint32_t vertex : order) parents[vertex] = root(vertex);
  return parents;
}

/// Cuts triangles into columns, so that even a wall with no thickness fills each column that it touches.
class MeshSampler final : public Sampler {
 public:
  MeshSampler(const TriangleMesh& mesh, const BakePlan& plan, std::span<const CellRect> areas)
      : plan_(plan), margin_(1.0 / 1024 + plan.frame.slack() / plan.frame.size), span_(areas.front()) {
    for (const CellRect& area : areas) {
      span_.low.x = math::smaller(span_.low.x, area.low.x);
      span_.high.x = math::larger(span_.high.x, area.high.x);
    }
    const Vector<std::uint32_t> shells = find_shells(mesh);
    for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index)
      add(mesh, index, shells[mesh.triangles[index][0]], areas);
    std::ranges::sort(triangles_, {}, [](const CutTriangle& triangle) {
      return std::pair(triangle.first_row, triangle.index);
    });
  }

  void sample(GridCell cell, Vector<FloorSample>& floors) override {
    if (cell.y != row_) cut_row(cell.y);
    const std::span<const Fragment> column = std::ranges::equal_range(fragments_, cell.x, {}, &Fragment::x);
    // Fragments with no headroom between them make one solid, which may have a floor on top.
    for (std::size_t first = 0, end = 0; first < column.size(); first = end) {
      float top = column[end++].high;
      for (; end < column.size() && column[end].low < top + plan_.options.agent_height; ++end)
        top = math::larger(top, column[end].high);
      const Fragment* surface = surface_of(column.subspan(first, end - first), top);
      if (surface == nullptr) continue;
      FloorSample floor = *surface->triangle->floor;
      floor.height = surface->facing != 0 ? surface->at_center : (surface->low + surface->high) / 2;
      if (end < column.size()) floor.ceiling = column[end].low;
      const bool is_in_bounds = floor.height >= plan_.bounds.low.y && floor.height <= plan_.bounds.high.y;
      if (is_in_bounds && !is_enclosed(column, floor.height, surface->triangle->shell))
        floors.push_back(floor);
    }
  }

  std::optional<float> tread_at(Place spot, std::int32_t row, float top) override {
    if (row != row_) cut_row(row);
    std::optional<float> highest;
    for (const CutTriangle* triangle : active_) {
      if (!triangle->floor) continue;
      const SpotCover cover = cover_of(*triangle, spot);
      if (cover.facing > 0 && cover.height <= top)
        highest = math::larger(highest.value_or(cover.height), cover.height);
    }
    return highest;
  }

  void trace_walls(GridCell cell, FunctionRef<bool(float)> is_wanted, Vector<TrueWall>& walls) override {
    tracer_.trace(cell, is_wanted, walls);
  }

 private:
  void add(const TriangleMesh& mesh, std::uint32_t index, std::uint32_t shell,
           std::span<const CellRect> areas) {
    const CellFrame& frame = plan_.frame;
    CutPolygon outline{{}, 3};
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 vertex = mesh.vertices[mesh.triangles[index][corner]];
      outline.corners[corner] = {(vertex.x - frame.origin_x) / frame.size, vertex.y,
                                 (vertex.z - frame.origin_z) / frame.size};
    }
    const std::pair across = outline.extent(0);
    const std::pair down = outline.extent(2);
    const auto touches = [&](const CellRect& area) {
      constexpr std::int32_t rim = wall_reach + 1;
      return across.second >= area.low.x - rim && across.first <= area.high.x + 1 + rim &&
             down.second >= area.low.y - rim && down.first <= area.high.y + 1 + rim;
    };
    if (std::ranges::none_of(areas, touches)) return;
    const CutCorner& a = outline.corners[0];
    const auto edge = [&](const CutCorner& to) {
      return CutCorner{(to[0] - a[0]) * frame.size, to[1] - a[1], (to[2] - a[2]) * frame.size};
    };
    const CutCorner u = edge(outline.corners[1]);
    const CutCorner v = edge(outline.corners[2]);
    const CutCorner normal{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    if (normal == CutCorner{}) return;
    const Place level{normal[0], normal[2]};
    triangles_.push_back({{a, outline.corners[1], outline.corners[2]},
                          level.length() > std::abs(normal[1]) ? level * (-1 / level.length()) : Place{},
                          plan_.floor_with(normal[0], normal[1], normal[2]),
                          shell,
                          index,
                          static_cast<std::int32_t>(math::larger(down.first - 1, 0.0)),
                          static_cast<std::int32_t>(math::smaller<double>(down.second + 1, frame.depth))});
  }

  void cut_row(std::int32_t row) {
    row_ = row;
    for (; next_ < triangles_.size() && triangles_[next_].first_row <= row; ++next_)
      active_.push_back(&triangles_[next_]);
    std::erase_if(active_, [&](const CutTriangle* triangle) { return triangle->last_row < row; });
    fragments_.clear();
    for (const CutTriangle* triangle : active_) cut(*triangle);
    std::ranges::sort(fragments_, {}, [](const Fragment& part) {
      return std::tuple(part.x, part.low, part.triangle->index);
    });
  }

  /// Columns are shrunk a little and walls are pushed in by more, so that a face on the line between two
  /// columns fills only the one behind it.
  void cut(const CutTriangle& triangle) {
    CutPolygon whole{{}, 3};
    const Place push = triangle.inwards * (3 * margin_);
    for (std::size_t index = 0; index < 3; ++index) {
      const CutCorner& corner = triangle.corners[index];
      whole.corners[index] = {corner[0] + push.x, corner[1], corner[2] + push.z};
    }
    // A wall that runs along the columns must not be lost in the gap between two.
    constexpr double square_on = 0.999;
    const double margin_x = std::abs(triangle.inwards.x) > square_on ? 0 : margin_;
    const double margin_z = std::abs(triangle.inwards.z) > square_on ? 0 : margin_;
    const CutPolygon strip = whole.cut(2, row_ + margin_z, 1).cut(2, row_ + 1 - margin_z, -1);
    if (strip.count == 0) return;
    const auto [low_x, high_x] = strip.extent(0);
    for (auto x = static_cast<std::int32_t>(math::clamp<double>(low_x, span_.low.x, span_.high.x + 1));
         x <= span_.high.x && x <= high_x; ++x) {
      const CutPolygon part = strip.cut(0, x + margin_x, 1).cut(0, x + 1 - margin_x, -1);
      if (part.count == 0) continue;
      const auto [low, high] = part.extent(1);
      fragments_.push_back(
          {.x = x, .low = static_cast<float>(low), .high = static_cast<float>(high), .triangle = &triangle});
      cover_center(fragments_.back());
    }
  }

  void cover_center(Fragment& fragment) const {
    const SpotCover cover = cover_of(*fragment.triangle, {fragment.x + 0.5, row_ + 0.5});
    fragment.facing = cover.facing;
    fragment.at_center = cover.height;
  }

  /// The walkable fragment within a step of a solid's top. Something near the top must cover the centre,
  /// or a floor would reach a whole column out over a drop.
  [[nodiscard]] const Fragment* surface_of(std::span<const Fragment> solid, float top) const {
    const Fragment* best = nullptr;
    bool is_covered = false;
    const auto rank = [](const Fragment& part) {
      return std::pair(part.facing != 0, part.facing != 0 ? part.at_center : part.high);
    };
    for (const Fragment& fragment : solid) {
      if (fragment.high + plan_.options.max_step + 1e-3F < top) continue;
      is_covered = is_covered || fragment.facing > 0;
      if (fragment.triangle->floor && (best == nullptr || rank(*best) < rank(fragment))) best = &fragment;
    }
    return is_covered ? best : nullptr;
  }

  /// Whether a floor runs through another shell, such as the ground through a tall box.
  [[nodiscard]] bool is_enclosed(std::span<const Fragment> column, float height, std::uint32_t shell) const {
    const float knee = height + plan_.options.max_step;
    for (const Fragment& base : column) {
      if (base.facing >= 0 || base.at_center > knee || base.triangle->shell == shell) continue;
      float lid = math::infinity;
      for (const Fragment& other : column) {
        if (other.facing > 0 && other.triangle->shell == base.triangle->shell &&
            other.at_center >= base.at_center - 1e-3F)
          lid = math::smaller(lid, other.at_center);
      }
      if (math::is_finite(lid) && lid > knee) return true;
    }
    return false;
  }

  const BakePlan& plan_;
  double margin_;  ///< cells
  CellRect span_;  ///< only its x is used
  Vector<CutTriangle> triangles_;
  std::size_t next_ = 0;
  Vector<const CutTriangle*> active_;
  std::int32_t row_ = -1;
  Vector<Fragment> fragments_;
  WallTracer tracer_{plan_, triangles_};
};

}  // namespace

void add_regrouped_shells(const TriangleMesh& before, const TriangleMesh& after, Vector<NavBounds>& areas) {
  TriangleMesh both = before;
  both.vertices.insert(both.vertices.end(), after.vertices.begin(), after.vertices.end());
  const Vector<std::uint32_t> old_shells = find_shells(both);
  const Vector<std::uint32_t> new_shells = find_shells(after);
  // A part is the triangles that share a shell both before and after.
  using Shells = std::array<std::uint32_t, 2>;
  Vector<std::pair<Shells, std::uint32_t>> order;
  for (std::uint32_t index = 0; index < after.triangles.size(); ++index) {
    const std::uint32_t corner = after.triangles[index][0];
    order.push_back({{old_shells[before.vertices.size() + corner], new_shells[corner]}, index});
  }
  std::ranges::sort(order);
  Vector<std::pair<Shells, NavBounds>> parts;
  for (const auto& [shells, index] : order) {
    const auto& [a, b, c] = after.triangles[index];
    const NavBounds box = box_round(after.vertices[a], after.vertices[b], after.vertices[c]);
    if (parts.empty() || parts.back().first != shells) parts.emplace_back(shells, box);
    parts.back().second.include(box);
  }
  // Of any two parts that were joined or parted, it is enough to bake the smaller again.
  std::ranges::sort(parts, {}, [](const auto& part) {
    return std::pair(-ground_distance(part.second.low, part.second.high), part.first);
  });
  std::array<Vector<bool>, 2> is_met{Vector<bool>(old_shells.size()), Vector<bool>(new_shells.size())};
  for (const auto& [shells, box] : parts) {
    if (is_met[0][shells[0]] || is_met[1][shells[1]]) add_area(areas, box);
    is_met[0][shells[0]] = true;
    is_met[1][shells[1]] = true;
  }
}

Shared<Sampler> make_mesh_sampler(const TriangleMesh& mesh, const BakePlan& plan,
                                  std::span<const CellRect> areas) {
  return make_shared_object<MeshSampler>(mesh, plan, areas);
}

}  // namespace wits::detail
