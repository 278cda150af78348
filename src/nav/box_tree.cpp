#include "box_tree.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/serialize.hpp>

#include "areas.hpp"

namespace wits::detail {
namespace {

constexpr NavBounds inside_out{Vec3{1e15F, 1e15F, 1e15F}, Vec3{-1e15F, -1e15F, -1e15F}};

struct BoxedFacet {
  NavBounds box;
  const Facet* facet = nullptr;

  [[nodiscard]] float twice_center(int axis) const { return box.low[axis] + box.high[axis]; }
};

/// Some facets, and the box round them.
struct Bunch {
  NavBounds box = inside_out;
  std::size_t count = 0;

  void add(const NavBounds& other, std::size_t more) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = math::smaller(box.low[axis], other.low[axis]);
      box.high[axis] = math::larger(box.high[axis], other.high[axis]);
    }
    count += more;
  }
  /// In proportion to the chance that a ray meets it.
  [[nodiscard]] double area() const {
    const Vec3 size = box.high - box.low;
    return double{size.x} * size.y + double{size.y} * size.z + double{size.z} * size.x;
  }
  [[nodiscard]] double cost() const { return area() * static_cast<double>(count); }
};

Bunch bunch_of(std::span<const BoxedFacet> facets) {
  Bunch bunch;
  for (const BoxedFacet& facet : facets) bunch.add(facet.box, 1);
  return bunch;
}

/// Reorders two or more facets into the two groups that rays pass most cheaply, and returns the first's size.
std::size_t split_facets(std::span<BoxedFacet> facets) {
  constexpr std::size_t most_bins = 16;
  const std::size_t bin_count = math::smaller(most_bins, facets.size() + 1);
  NavBounds centers{facets[0].box.low + facets[0].box.high, facets[0].box.low + facets[0].box.high};
  for (const BoxedFacet& facet : facets) centers.include(facet.box.low + facet.box.high);
  const auto bin_of = [&](const BoxedFacet& facet, int axis) {
    const float share =
        (facet.twice_center(axis) - centers.low[axis]) / (centers.high[axis] - centers.low[axis]);
    return math::smaller(static_cast<std::size_t>(share * static_cast<float>(bin_count)), bin_count - 1);
  };
  double least = math::infinity;
  int best_axis = -1;
  std::size_t best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(centers.high[axis] > centers.low[axis])) continue;
    std::array<Bunch, most_bins> bins{};
    for (const BoxedFacet& facet : facets) bins[bin_of(facet, axis)].add(facet.box, 1);
    std::array<Bunch, most_bins> from_bin = bins;
    for (std::size_t bin = bin_count - 1; bin-- > 0;)
      from_bin[bin].add(from_bin[bin + 1].box, from_bin[bin + 1].count);
    Bunch before;
    for (std::size_t bin = 1; bin < bin_count; ++bin) {
      before.add(bins[bin - 1].box, bins[bin - 1].count);
      const double cost = before.cost() + from_bin[bin].cost();
      if (cost >= least) continue;
      least = cost;
      best_axis = axis;
      best_bin = bin;
    }
  }
  if (best_axis < 0) return facets.size() / 2;
  const auto rest = std::ranges::partition(
      facets, [&](const BoxedFacet& facet) { return bin_of(facet, best_axis) < best_bin; });
  return facets.size() - rest.size();
}

struct Part {
  std::span<BoxedFacet> facets{};
  Bunch bunch = bunch_of(facets);
};

/// Splits the widest part again and again. Deep in the tree it halves the largest, so that the tree ends.
std::array<Part, BoxTree::width> parts_of(std::span<BoxedFacet> facets, bool is_deep) {
  std::array<Part, BoxTree::width> parts{Part{facets}};
  const auto need = [&](const Part& part) {
    if (part.facets.size() < 2) return -1.0;
    if (is_deep) return static_cast<double>(part.facets.size());
    // A part that could be a leaf already is split only if there is room to spare.
    return part.facets.size() > BoxTree::most_in_leaf ? part.bunch.area() : -1 / (2 + part.bunch.cost());
  };
  for (std::size_t count = 1; count < parts.size(); ++count) {
    Part& widest = *std::ranges::max_element(parts, {}, need);
    const std::span<BoxedFacet> whole = widest.facets;
    if (whole.size() < 2) break;
    const std::size_t first = is_deep ? whole.size() / 2 : split_facets(whole);
    widest = {whole.first(first)};
    parts[count] = {whole.subspan(first)};
  }
  // A search takes the last first, and large triangles are the likeliest to stop a ray.
  std::ranges::sort(parts, {}, [](const Part& part) {
    return part.bunch.area() / static_cast<double>(part.bunch.count + 1);
  });
  return parts;
}

std::uint32_t add_leaf(BoxTree& tree, std::span<const BoxedFacet> facets) {
  const auto first = static_cast<std::uint32_t>(tree.facets.size());
  for (const BoxedFacet& boxed : facets) tree.facets.push_back(*boxed.facet);
  tree.facets.back().ends_leaf = true;
  return first | BoxTree::leaf;
}

std::uint32_t add_branch(BoxTree& tree, std::span<BoxedFacet> facets, std::size_t depth) {
  const std::array<Part, BoxTree::width> parts = parts_of(facets, depth >= BoxTree::most_depth / 2);
  const auto index = static_cast<std::uint32_t>(tree.branches.size());
  tree.branches.emplace_back();
  for (std::size_t child = 0; child < parts.size(); ++child) {
    const auto& [held, bunch] = parts[child];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      tree.branches[index].sides[axis][child] = bunch.box.low[static_cast<int>(axis)];
      tree.branches[index].sides[axis + 3][child] = bunch.box.high[static_cast<int>(axis)];
    }
    if (held.empty()) continue;
    const std::uint32_t below =
        held.size() <= BoxTree::most_in_leaf ? add_leaf(tree, held) : add_branch(tree, held, depth + 1);
    tree.branches[index].children[child] = below;
  }
  return index;
}

}  // namespace

BoxTree::BoxTree(const TriangleMesh& mesh) {
  Vector<Facet> given;
  given.reserve(mesh.triangles.size());
  Vector<BoxedFacet> boxed;
  boxed.reserve(mesh.triangles.size());
  facets.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    const NavBounds box = box_round(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
    float farthest = 0;
    for (int axis = 0; axis < 3; ++axis)
      farthest = math::larger(farthest, math::larger(-box.low[axis], box.high[axis]));
    const float skin = 1e-4F + farthest * 0x1p-22F;
    given.push_back({{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
                     skin,
                     static_cast<std::uint32_t>(given.size())});
    boxed.push_back({{box.low - Vec3{2 * skin}, box.high + Vec3{2 * skin}}, &given.back()});
  }
  add_branch(*this, boxed, 0);
}

Result<void> check_mesh(const TriangleMesh& mesh) {
  for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
    if (!is_in_world(mesh.vertices[index]))
      return validate(concat("vertices[", index, "]"), mesh.vertices[index], limits::coordinate);
  }
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const std::uint32_t highest = std::ranges::max(mesh.triangles[index]);
    if (highest < mesh.vertices.size()) continue;
    return Error(ErrorCode::invalid_value, concat("triangles[", index, "]"),
                 concat("uses vertex ", highest, ", but there are ", mesh.vertices.size()));
  }
  return {};
}

}  // namespace wits::detail
