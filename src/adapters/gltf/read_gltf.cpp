#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "accessors.hpp"
#include "placements.hpp"

namespace wits {
namespace detail::gltf {
namespace {

constexpr std::uint64_t max_morph_work = std::uint64_t{1} << 28U;

/// A primitive that has triangles.
struct Surface {
  const tiny::Primitive* primitive = nullptr;
  const Value* source = nullptr;
  int positions = 0;  ///< an accessor
  std::size_t triangles = 0;

  /// Which three of its corners make a triangle, anticlockwise from the front.
  [[nodiscard]] std::array<std::size_t, 3> corners_of(std::size_t triangle) const {
    if (primitive->mode == TINYGLTF_MODE_TRIANGLES) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
    if (primitive->mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, triangle + 1, triangle + 2};
    return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
  }
};

struct Surfaces {
  Vector<Surface> all{};
  double triangles = 0;
};

/// The accessors of a node's instances; -1 where there is none.
struct Instances {
  std::array<int, 3> accessors{-1, -1, -1};  ///< translation, rotation and scale
  std::size_t count = 1;
};

class MeshBuilder {
 public:
  MeshBuilder(const Document& document, const tiny::Model& model, Accessors& accessors,
              const ObjOptions& options)
      : document_(document), model_(model), accessors_(accessors), options_(options) {}

  TriangleMesh build(std::span<const Placement> placements) {
    double triangles = 0;
    for (const Placement& placement : placements) {
      triangles += surfaces_of(placement).triangles * static_cast<double>(instances_of(placement).count);
      if (triangles > options_.max_triangles) {
        document_.refuse(source_of(placement),
                         concat("there are more triangles than max_triangles, ", options_.max_triangles),
                         ErrorCode::limit_exceeded);
      }
    }
    for (const Placement& placement : placements) add_node(placement);
    if (mesh_.triangles.empty()) {
      document_.refuse(document_.root(),
                       "the glTF scene has no triangles; points, lines and skinned meshes do not count");
    }
    return std::move(mesh_);
  }

 private:
  struct Morph {
    std::span<const float> offsets;
    double weight;
  };
  static constexpr std::uint32_t unplaced = UINT32_MAX;

  [[nodiscard]] const Value& source_of(const Placement& placement) const {
    return document_.root()["nodes"][placement.node];
  }

  const Surfaces& surfaces_of(const Placement& placement) {
    const auto mesh = static_cast<std::size_t>(model_.nodes[placement.node].mesh);
    const auto [entry, is_new] = surfaces_.try_emplace(mesh);
    const std::vector<tiny::Primitive>& primitives = model_.meshes[mesh].primitives;
    for (std::size_t index = 0; is_new && index < primitives.size(); ++index) {
      const tiny::Primitive& primitive = primitives[index];
      const Value& source = document_.root()["meshes"][mesh]["primitives"][index];
      const auto positions = primitive.attributes.find("POSITION");
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) continue;
      const std::size_t corners =
          accessors_.count_of(primitive.indices >= 0 ? primitive.indices : positions->second);
      const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
      if (is_list && corners % 3 != 0)
        document_.refuse(source, concat("triangles cannot have ", corners, " corners in all"));
      if (corners < 3) continue;
      entry->second.all.push_back(
          {&primitive, &source, positions->second, is_list ? corners / 3 : corners - 2});
      entry->second.triangles += static_cast<double>(entry->second.all.back().triangles);
    }
    return entry->second;
  }

  [[nodiscard]] Instances instances_of(const Placement& placement) const {
    constexpr std::array<const char*, 3> keys{"TRANSLATION", "ROTATION", "SCALE"};
    const tiny::ExtensionMap& extensions = model_.nodes[placement.node].extensions;
    const auto found = extensions.find(instancing);
    Instances instances;
    if (found == extensions.end() || !found->second.Has("attributes")) return instances;
    const tiny::Value& attributes = found->second.Get("attributes");
    std::optional<std::size_t> count;
    for (std::size_t part = 0; part < keys.size(); ++part) {
      if (!attributes.Has(keys[part])) continue;
      instances.accessors[part] = attributes.Get(keys[part]).GetNumberAsInt();
      instances.count = accessors_.count_of(instances.accessors[part]);
      if (std::exchange(count, instances.count).value_or(instances.count) != instances.count)
        document_.refuse(source_of(placement),
                         "the attributes of this node's instances differ in their counts");
    }
    return instances;
  }

  template <std::size_t Size>
  std::array<double, Size> element_or(int accessor, std::size_t index, std::array<double, Size> numbers) {
    if (accessor < 0) return numbers;
    const std::span<const float> all =
        accessors_.vectors(accessor, Size == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_VEC4);
    if (!all.empty()) std::copy_n(&all[index * Size], Size, numbers.begin());
    return numbers;
  }

  void add_node(const Placement& placement) {
    const Surfaces& surfaces = surfaces_of(placement);
    const Instances instances = instances_of(placement);
    const auto [translations, rotations, scales] = instances.accessors;
    for (std::size_t index = 0; index < instances.count && !surfaces.all.empty() && document_.ok(); ++index) {
      const std::optional<Transform> own =
          Transform::of(element_or<3>(translations, index, {}), element_or<4>(rotations, index, {0, 0, 0, 1}),
                        element_or<3>(scales, index, {1, 1, 1}));
      if (!own) return document_.refuse(accessors_.node_of(rotations), "a rotation cannot be all zeros");
      const Placement instance{placement.node, placement.to_world.after(*own)};
      for (const Surface& surface : surfaces.all) add_surface(surface, instance);
    }
  }

  /// The morph targets that bend a surface at rest.
  void find_morphs(const Surface& surface, const tiny::Node& node) {
    const std::vector<double>& weights =
        node.weights.empty() ? model_.meshes[static_cast<std::size_t>(node.mesh)].weights : node.weights;
    const std::size_t count = math::smaller(weights.size(), surface.primitive->targets.size());
    morphs_.clear();
    for (std::size_t index = 0; index < count && document_.ok(); ++index) {
      const auto offsets = surface.primitive->targets[index].find("POSITION");
      if (weights[index] == 0 || offsets == surface.primitive->targets[index].end()) continue;
      if (accessors_.count_of(offsets->second) != accessors_.count_of(surface.positions))
        document_.refuse((*surface.source)["targets"][index],
                         "a morph target must have as many positions as its primitive");
      morphs_.push_back({accessors_.vectors(offsets->second, TINYGLTF_TYPE_VEC3), weights[index]});
    }
    morph_work_ += count * 16 + morphs_.size() * surface.triangles;
    if (morph_work_ > max_morph_work)
      document_.refuse(*surface.source, "the morph targets are too many and too large",
                       ErrorCode::limit_exceeded);
  }

  void add_vertex(const Surface& surface, const Placement& placement, std::span<const float> positions,
                  std::size_t vertex) {
    Triple point{positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]};
    for (const Morph& morph : morphs_) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        point[axis] += morph.weight * morph.offsets[vertex * 3 + axis];
    }
    if (!math::is_finite(point[0] + point[1] + point[2]))
      return document_.refuse(accessors_.node_of(surface.positions),
                              concat("vertex ", vertex, " is not a finite number"));
    const auto [x, y, z] = placement.to_world.apply(point);
    if (!(std::abs(x) <= world_extent && std::abs(y) <= world_extent && std::abs(z) <= world_extent))
      return document_.refuse(source_of(placement),
                              "this node puts a vertex past the edge of the world, 1e9 m out");
    if (mesh_.vertices.size() == options_.max_vertices) {
      return document_.refuse(source_of(placement),
                              concat("there are more vertices than max_vertices, ", options_.max_vertices),
                              ErrorCode::limit_exceeded);
    }
    placed_[vertex] = static_cast<std::uint32_t>(mesh_.vertices.size());
    used_.push_back(vertex);
    mesh_.vertices.push_back({x, y, z});
  }

  /// Takes only the vertices that it uses, since many primitives may share one long list.
  void add_surface(const Surface& surface, const Placement& placement) {
    find_morphs(surface, model_.nodes[placement.node]);
    const std::span<const float> positions = accessors_.vectors(surface.positions, TINYGLTF_TYPE_VEC3);
    const int index_list = surface.primitive->indices;
    const std::span<const std::uint32_t> indices =
        index_list >= 0 ? accessors_.indices(index_list) : std::span<const std::uint32_t>();
    const std::size_t count = positions.size() / 3;
    placed_.resize(math::larger(placed_.size(), count), unplaced);
    const bool is_mirror = placement.to_world.is_mirror();
    for (std::size_t triangle = 0; triangle < surface.triangles && document_.ok(); ++triangle) {
      std::array<std::size_t, 3> corners = surface.corners_of(triangle);
      if (index_list >= 0) corners = {indices[corners[0]], indices[corners[1]], indices[corners[2]]};
      const auto [a, b, c] = corners;
      if (const std::size_t highest = std::max({a, b, c}); highest >= count)
        return document_.refuse(*surface.source,
                                concat("there is no vertex ", highest, "; the primitive has ", count));
      // Strips are joined by triangles of no area.
      if (a == b || b == c || c == a) continue;
      for (const std::size_t vertex : corners) {
        if (placed_[vertex] == unplaced) add_vertex(surface, placement, positions, vertex);
      }
      mesh_.triangles.push_back({placed_[a], placed_[is_mirror ? c : b], placed_[is_mirror ? b : c]});
    }
    for (const std::size_t vertex : used_) placed_[vertex] = unplaced;
    used_.clear();
  }

  const Document& document_;
  const tiny::Model& model_;
  Accessors& accessors_;
  const ObjOptions& options_;
  TriangleMesh mesh_;
  std::map<std::size_t, Surfaces> surfaces_;  ///< by mesh
  Vector<Morph> morphs_;
  std::uint64_t morph_work_ = 0;
  Vector<std::uint32_t> placed_;  ///< where each vertex of the present surface is in the mesh
  Vector<std::size_t> used_;
};

}  // namespace
}  // namespace detail::gltf

Result<TriangleMesh> read_gltf(std::string_view bytes, std::string_view file, const GltfOptions& options,
                               const FileResolver& resolve) {
  using namespace detail::gltf;
  WITS_TRY(validate(options));
  WITS_TRY(detail::check_size(bytes, file, options.mesh.max_bytes));
  const Result<Container> container = open_container(bytes, file);
  WITS_TRY(container);
  detail::ReadingState state{resolve};
  const detail::Document document(state, file, parse_json(container->json, {.file = file, .authored = true}));
  const tiny::Model model = load_model(document);
  WITS_TRY(state.outcome);
  const Vector<Placement> placements = place_meshes(document, model, options);
  WITS_TRY(state.outcome);
  Accessors accessors(document, model, container->binary, options.mesh);
  TriangleMesh mesh = MeshBuilder(document, model, accessors, options.mesh).build(placements);
  WITS_TRY(state.outcome);
  return mesh;
}

}  // namespace wits
