#pragma once

#include <cstdint>
#include <wits/core/entity_manager.hpp>

namespace wits::detail {

/// The bounding spheres of the entities that steering avoids, as they were at the start of a step.
class ObstacleSet {
 public:
  void clear() {
    ids_.clear();
    centers_.clear();
    radii_.clear();
    largest_radius_ = 0;
  }

  void add(EntityId id, const Vehicle& body) {
    ids_.push_back(id);
    centers_.push_back(body.position);
    radii_.push_back(body.bounding_radius);
    largest_radius_ = math::larger(largest_radius_, body.bounding_radius);
  }

  void build_index() { index_.build(centers_); }

  /// Calls `visit(id, center, radius)` for at least those whose surface is within `reach` of `point`.
  template <class Visit>
  void visit_near(Vec3 point, float reach, Visit visit) const {
    if (ids_.empty()) return;
    index_.visit_near(point, reach + largest_radius_,
                      [&](std::uint32_t at) { visit(ids_[at], centers_[at], radii_[at]); });
  }

 private:
  Vector<EntityId> ids_;
  Vector<Vec3> centers_;
  Vector<float> radii_;
  float largest_radius_ = 0;
  SpatialIndex index_;
};

}  // namespace wits::detail
