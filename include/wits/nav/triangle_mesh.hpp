#pragma once

#include <array>
#include <cstdint>
#include <wits/core/memory.hpp>
#include <wits/core/vec.hpp>

namespace wits {

/// A level's collision triangles, in metres with y up. A floor's corners run anticlockwise from above.
struct TriangleMesh {
  Vector<Vec3> vertices{};
  Vector<std::array<std::uint32_t, 3>> triangles{};  ///< indices into `vertices`
};

}  // namespace wits
