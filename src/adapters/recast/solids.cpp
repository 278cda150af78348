#include "solids.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

namespace wits::detail::navmesh {
namespace {

struct HalfEdge {
  std::array<float, 6> ends{};  ///< the lesser first
  std::uint32_t triangle = 0;
  int way = 1;  ///< -1 if the triangle runs from the greater
};

Vector<HalfEdge> sorted_half_edges(const TriangleMesh& mesh) {
  Vector<HalfEdge> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 from = mesh.vertices[mesh.triangles[triangle][corner]];
      const Vec3 to = mesh.vertices[mesh.triangles[triangle][(corner + 1) % 3]];
      const std::array along{from.x, from.y, from.z, to.x, to.y, to.z};
      const std::array back{to.x, to.y, to.z, from.x, from.y, from.z};
      if (from != to)
        edges.push_back(along < back ? HalfEdge{along, triangle, 1} : HalfEdge{back, triangle, -1});
    }
  }
  std::ranges::sort(edges, {}, &HalfEdge::ends);
  return edges;
}

}  // namespace

Vector<std::uint8_t> find_closed_surfaces(const TriangleMesh& mesh) {
  // Triangles that share an edge are in one set. The last set is for every surface that has a hole.
  const auto open = static_cast<std::uint32_t>(mesh.triangles.size());
  Vector<std::uint32_t> sets(std::size_t{open} + 1);
  std::iota(sets.begin(), sets.end(), 0U);
  const auto set_of = [&](std::uint32_t member) {
    while (sets[member] != member) member = sets[member] = sets[sets[member]];
    return member;
  };
  const Vector<HalfEdge> edges = sorted_half_edges(mesh);
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    const std::uint32_t set = set_of(edges[first].triangle);
    int balance = 0;
    for (; end < edges.size() && edges[end].ends == edges[first].ends; ++end) {
      balance += edges[end].way;
      sets[set_of(edges[end].triangle)] = set;
    }
    if (balance != 0) sets[set] = set_of(open);
  }
  Vector<std::uint8_t> is_closed(open);
  for (std::uint32_t triangle = 0; triangle < open; ++triangle)
    is_closed[triangle] = set_of(triangle) != set_of(open) ? 1 : 0;
  return is_closed;
}

bool is_in_solid(std::span<const Face> faces, Vec3 point) {
  // The nudge keeps the point off the edges of a level that is built on a grid.
  const double x = point.x + 1.1317e-5;
  const double z = point.z + 0.7193e-5;
  const auto weight = [&](Vec3 from, Vec3 to) {
    return (from.z - z) * (to.x - x) - (from.x - x) * (to.z - z);
  };
  int depth = 0;
  for (const Face& face : faces) {
    if (!face.is_closed) continue;
    const auto& [a, b, c] = face.corners;
    const std::array weights{weight(b, c), weight(c, a), weight(a, b)};
    const auto [least, most] = std::ranges::minmax(weights);
    if (least <= 0 && most >= 0) continue;
    const double height =
        (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / (weights[0] + weights[1] + weights[2]);
    if (height < point.y) depth += least > 0 ? -1 : 1;
  }
  return depth > 0;
}

}  // namespace wits::detail::navmesh
