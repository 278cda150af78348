#pragma once

#include <cstdint>
#include <span>
#include <wits/nav/triangle_mesh.hpp>

namespace wits::detail {

/// Splits faces into triangles that keep their winding: as a fan from the first corner where that fits, and
/// otherwise by cutting off ears, so that no triangle covers a gap in a floor.
class Triangulator {
 public:
  /// Returns false once concave faces have taken an absurd amount of work.
  [[nodiscard]] bool add(std::span<const std::uint32_t> corners, TriangleMesh& mesh);

 private:
  /// In the plane of the face, where it runs anticlockwise.
  struct Corner {
    double x = 0;
    double y = 0;
    std::uint32_t vertex = 0;
  };

  static double turn(const Corner& a, const Corner& b, const Corner& c);
  void flatten(std::span<const std::uint32_t> corners, const TriangleMesh& mesh);
  [[nodiscard]] bool is_fan() const;
  [[nodiscard]] bool is_ear(const Corner& a, const Corner& b, const Corner& c) const;

  Vector<Corner> ring_;
  std::uint64_t work_ = 0;
};

}  // namespace wits::detail
