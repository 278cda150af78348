#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/nav/triangle_tree.hpp>

#include "facet_queries.hpp"

namespace wits {
namespace {

using detail::Exact;
using detail::Facet;

/// The facet with the least measure. Ties go by the corners, so no order of visits can change the winner.
struct Winner {
  const Facet* facet = nullptr;
  double measure = 0;

  bool offer(const Facet& other, double other_measure) {
    const auto rank = [](const Facet& of) { return std::bit_cast<std::array<std::uint32_t, 9>>(of.corners); };
    if (facet != nullptr &&
        (other_measure > measure || (other_measure == measure && rank(*facet) <= rank(other))))
      return false;
    facet = &other;
    measure = other_measure;
    return true;
  }
};

/// As a float that rounding cannot have made too small.
float at_least(double measure) { return static_cast<float>(measure) * (1 + 0x1p-20F); }

}  // namespace

Result<TriangleTree> TriangleTree::create(const TriangleMesh& mesh) {
  WITS_TRY(detail::check_mesh(mesh));
  TriangleTree tree;
  tree.first_ = make_shared_object<detail::BoxTree>(mesh);
  return tree;
}

TriangleTree TriangleTree::changed(std::span<const std::uint32_t> removed, const TriangleMesh& added) const {
  TriangleTree tree;
  tree.first_ = first_;
  if (!removed.empty()) {
    Vector<bool> is_removed(first_->facets.size());
    for (const std::uint32_t index : removed) is_removed[index] = true;
    tree.is_removed_ = share(std::move(is_removed));
  }
  if (!added.triangles.empty()) tree.added_ = make_shared_object<detail::BoxTree>(added);
  return tree;
}

template <class Visit>
void TriangleTree::for_each_near(Vec3 from, Vec3 to, const float& radius, const float& reach,
                                 Visit visit) const {
  if (!first_ || !is_in_world(from) || !is_in_world(to)) return;
  const detail::BoxProbe probe(from, to);
  for (const detail::BoxTree* tree : {first_.get(), added_.get()}) {
    if (tree == nullptr) return;
    const Vector<bool>* is_removed = tree == first_.get() ? is_removed_.get() : nullptr;
    const auto visit_kept = [&](const Facet& facet) {
      return (is_removed == nullptr || !(*is_removed)[facet.index]) && visit(facet);
    };
    if (radius > 0 ? probe.search<true>(*tree, radius, reach, visit_kept)
                   : probe.search<false>(*tree, radius, reach, visit_kept))
      return;
  }
}

bool TriangleTree::is_visible(Vec3 from, Vec3 to) const {
  const detail::Ray ray(from, to);
  bool is_hidden = false;
  for_each_near(from, to, 0, 1, [&](const Facet& facet) {
    is_hidden = ray.against(facet).has_value();
    return is_hidden;
  });
  return !is_hidden;
}

std::optional<RayHit> TriangleTree::cast_ray(Vec3 from, Vec3 to) const {
  const detail::Ray ray(from, to);
  Winner first;
  float reach = 1;
  for_each_near(from, to, 0, reach, [&](const Facet& facet) {
    const std::optional<double> fraction = ray.against(facet);
    if (fraction && first.offer(facet, *fraction)) reach = at_least(*fraction);
    return false;
  });
  if (first.facet == nullptr) return {};
  const Exact way = Exact::between(from, to);
  const Exact normal = detail::normal_of(*first.facet);
  return RayHit{static_cast<float>(way.length() * first.measure), (way * first.measure).added_to(from),
                (normal.dot(way) > 0 ? normal * -1 : normal).direction()};
}

std::optional<RayHit> TriangleTree::cast_ball(Vec3 from, Vec3 to, float radius) const {
  WITS_ASSERT(radius > 0 && radius <= world_extent, "a ball's radius must be a number above 0");
  const Exact way = Exact::between(from, to);
  Winner first;
  float reach = 1;
  for_each_near(from, to, radius, reach, [&](const Facet& facet) {
    const std::optional<double> fraction = detail::LocalFacet(facet, from).stops_ball(way, radius);
    if (fraction && first.offer(facet, *fraction)) reach = at_least(*fraction);
    return false;
  });
  if (first.facet == nullptr) return {};
  const Exact center = way * first.measure;
  const Exact touched = detail::LocalFacet(*first.facet, from).nearest_to(center);
  return RayHit{static_cast<float>(center.length()), touched.added_to(from), (center - touched).direction()};
}

std::optional<RayHit> TriangleTree::nearest(Vec3 point, float max_distance) const {
  if (!(max_distance >= 0)) return {};
  const float farthest = math::smaller(max_distance, 4 * world_extent);
  Winner best;
  // The search is in no order, so it starts small, where it visits few triangles.
  for (float limit = 0.25F; best.facet == nullptr; limit *= 4) {
    float radius = math::smaller(limit, farthest);
    const double most = radius;
    for_each_near(point, point, radius, 0, [&](const Facet& facet) {
      const double gap = detail::LocalFacet(facet, point).nearest_to({}).length();
      if (gap <= most && best.offer(facet, gap)) radius = at_least(gap);
      return false;
    });
    if (limit >= farthest) break;
  }
  if (best.facet == nullptr) return {};
  const Exact nearest = detail::LocalFacet(*best.facet, point).nearest_to({});
  return RayHit{static_cast<float>(best.measure), nearest.added_to(point), (nearest * -1).direction()};
}

}  // namespace wits
