#include "placements.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace wits::detail::gltf {
namespace {

constexpr std::size_t no_parent = SIZE_MAX;

template <std::size_t Size>
std::array<double, Size> given_or(const std::vector<double>& given, std::array<double, Size> numbers) {
  std::copy_n(given.begin(), math::smaller(given.size(), Size), numbers.begin());
  return numbers;
}

Transform own_transform(const Document& document, const tiny::Node& node, const Value& source) {
  if (node.matrix.empty()) {
    const std::optional<Transform> made =
        Transform::of(given_or<3>(node.translation, {}), given_or<4>(node.rotation, {0, 0, 0, 1}),
                      given_or<3>(node.scale, {1, 1, 1}));
    if (!made) document.refuse(source["rotation"], "a rotation cannot be all zeros");
    return made.value_or(Transform{});
  }
  Transform transform;
  for (std::size_t column = 0; column < 4; ++column) {
    for (std::size_t row = 0; row < 3; ++row) transform.rows[row][column] = node.matrix[column * 4 + row];
    if (std::abs(node.matrix[column * 4 + 3] - (column == 3 ? 1 : 0)) > 1e-4)
      document.refuse(source["matrix"],
                      "a matrix is listed column by column, and its last row must be 0, 0, 0, 1");
  }
  return transform;
}

/// Refuses nodes that do not form trees.
Vector<std::size_t> find_parents(const Document& document, const tiny::Model& model) {
  const Value& sources = document.root()["nodes"];
  Vector<std::size_t> parents(model.nodes.size(), no_parent);
  for (std::size_t node = 0; node < parents.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      const std::size_t earlier = std::exchange(parents[static_cast<std::size_t>(child)], node);
      if (earlier == no_parent) continue;
      document.refuse(sources[node]["children"],
                      concat("node ", child, " is a child of node ", earlier, " already"),
                      ErrorCode::duplicate);
    }
  }
  Vector<std::size_t> climbed_from(parents.size(), no_parent);
  for (std::size_t start = 0; start < parents.size(); ++start) {
    std::size_t node = start;
    for (; node != no_parent && climbed_from[node] == no_parent; node = parents[node])
      climbed_from[node] = start;
    if (node != no_parent && climbed_from[node] == start)
      document.refuse(sources[node], concat("the nodes form a cycle: node ", node, " is its own ancestor"),
                      ErrorCode::conflict);
  }
  return parents;
}

/// None for a file that has no scenes.
std::optional<std::size_t> choose_scene(const Document& document, const tiny::Model& model,
                                        const Name& wanted) {
  if (wanted.empty() && model.scenes.empty()) return std::nullopt;
  if (wanted.empty()) return static_cast<std::size_t>(math::larger(model.defaultScene, 0));
  NearestName nearest(wanted);
  for (std::size_t scene = 0; scene < model.scenes.size(); ++scene) {
    if (wanted == model.scenes[scene].name) return scene;
    nearest.consider(model.scenes[scene].name);
  }
  const Value* scenes = document.root().find("scenes");
  document.refuse(scenes != nullptr ? *scenes : document.root(), nearest.unknown("scene"),
                  ErrorCode::unknown_name);
  return std::nullopt;
}

Vector<std::size_t> find_roots(const Document& document, const tiny::Model& model, const Name& wanted) {
  const Vector<std::size_t> parents = find_parents(document, model);
  const std::optional<std::size_t> scene = choose_scene(document, model, wanted);
  Vector<std::size_t> roots;
  if (!scene) {
    for (std::size_t node = 0; node < parents.size(); ++node) {
      if (parents[node] == no_parent) roots.push_back(node);
    }
    return roots;
  }
  Vector<bool> is_listed(parents.size());
  for (const int listed : model.scenes[*scene].nodes) {
    const auto node = static_cast<std::size_t>(listed);
    if (parents[node] != no_parent || is_listed[node]) {
      document.refuse(document.root()["scenes"][*scene]["nodes"],
                      concat("a scene lists each root once, but node ", node,
                             is_listed[node] ? " is here twice" : " has a parent"));
    }
    is_listed[node] = true;
    roots.push_back(node);
  }
  return roots;
}

}  // namespace

std::optional<Transform> Transform::of(Triple translation, std::array<double, 4> rotation, Triple scale) {
  const auto [x, y, z, w] = rotation;
  const double squared = x * x + y * y + z * z + w * w;
  if (squared < 1e-12) return std::nullopt;
  const double two = 2 / squared;
  const std::array<Triple, 3> turn{
      {{1 - two * (y * y + z * z), two * (x * y - z * w), two * (x * z + y * w)},
       {two * (x * y + z * w), 1 - two * (x * x + z * z), two * (y * z - x * w)},
       {two * (x * z - y * w), two * (y * z + x * w), 1 - two * (x * x + y * y)}}};
  Transform transform;
  for (std::size_t row = 0; row < 3; ++row)
    transform.rows[row] = {turn[row][0] * scale[0], turn[row][1] * scale[1], turn[row][2] * scale[2],
                           translation[row]};
  return transform;
}

Triple Transform::apply(Triple point) const {
  const auto along = [&](const std::array<double, 4>& row) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  };
  return {along(rows[0]), along(rows[1]), along(rows[2])};
}

Transform Transform::after(const Transform& inner) const {
  Transform both;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      both.rows[row][column] = rows[row][0] * inner.rows[0][column] + rows[row][1] * inner.rows[1][column] +
                               rows[row][2] * inner.rows[2][column] + (column == 3 ? rows[row][3] : 0);
    }
  }
  return both;
}

bool Transform::is_mirror() const {
  const auto& [a, b, c] = rows;
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
             a[2] * (b[0] * c[1] - b[1] * c[0]) <
         0;
}

Vector<Placement> place_meshes(const Document& document, const tiny::Model& model,
                               const GltfOptions& options) {
  const double scale = options.mesh.scale;
  Transform units{{{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}}};
  if (options.mesh.up == ObjUpAxis::z) std::swap(units.rows[1], units.rows[2]);
  const Vector<std::size_t> roots = find_roots(document, model, options.scene);
  // Each holds its parent's transform. A chain may be too long for recursion.
  Vector<Placement> pending;
  for (std::size_t root = roots.size(); root > 0; --root) pending.push_back({roots[root - 1], units});
  Vector<Placement> placed;
  while (!pending.empty() && document.ok()) {
    Placement next = pending.back();
    pending.pop_back();
    const tiny::Node& node = model.nodes[next.node];
    next.to_world = next.to_world.after(own_transform(document, node, document.root()["nodes"][next.node]));
    if (node.mesh >= 0 && node.skin < 0) placed.push_back(next);
    for (std::size_t child = node.children.size(); child > 0; --child)
      pending.push_back({static_cast<std::size_t>(node.children[child - 1]), next.to_world});
  }
  return placed;
}

}  // namespace wits::detail::gltf
