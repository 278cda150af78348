#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "model.hpp"

namespace wits::detail::gltf {

using Triple = std::array<double, 3>;

/// Three rows of a matrix whose fourth is 0, 0, 0, 1.
struct Transform {
  std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  /// Scales, turns and then moves. The quaternion is x, y, z, w, of any length; one of no length gives none.
  static std::optional<Transform> of(Triple translation, std::array<double, 4> rotation, Triple scale);

  [[nodiscard]] Triple apply(Triple point) const;
  /// `inner` comes first.
  [[nodiscard]] Transform after(const Transform& inner) const;
  [[nodiscard]] bool is_mirror() const;
};

struct Placement {
  std::size_t node = 0;
  Transform to_world{};
};

/// The nodes of the chosen scene that show a mesh without a skin, parents first.
Vector<Placement> place_meshes(const Document& document, const tiny::Model& model,
                               const GltfOptions& options);

}  // namespace wits::detail::gltf
