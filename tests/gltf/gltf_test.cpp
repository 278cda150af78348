#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <support/gltf_writer.hpp>
#include <support/memory_files.hpp>
#include <support/test.hpp>
#include <vector>
#include <wits/adapters/gltf.hpp>
#include <wits/core/random.hpp>

using namespace wits;
using namespace wits::test;
using detail::concat;

namespace {

const Vector<Vec3> floor_corners{{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}};

Vec3 normal_of(const TriangleMesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles.at(triangle);
  return cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
}

/// Seen from above; a triangle that faces down counts against it.
double area_of(const Result<TriangleMesh>& mesh) {
  REQUIRE_OK(mesh);
  double area = 0;
  for (std::size_t triangle = 0; triangle < mesh->triangles.size(); ++triangle)
    area += normal_of(*mesh, triangle).y / 2;
  return area;
}

std::string one_primitive(const std::string& primitive, const std::string& in_mesh = "",
                          const std::string& in_node = "") {
  return R"("nodes": [{"mesh": 0)" + in_node + R"(}], "meshes": [{"primitives": [)" + primitive + ']' +
         in_mesh + "}]";
}

/// A node's transform, applied by Rodrigues' formula and not by a matrix.
struct Move {
  explicit Move(Random& random) {
    const auto any = [&](double low, double high) {
      const std::array parts{random.between(low, high), random.between(low, high), random.between(low, high)};
      return Vec3(parts[0], parts[1], parts[2]);
    };
    shift = any(-5, 5);
    axis = unit(any(-1, 1));
    scale = any(0.5, 1.5);
    for (int part = 0; part < 3; ++part) scale[part] *= random.below(4) == 0 ? -1.0F : 1.0F;
    angle = random.between(-3, 3);
  }

  [[nodiscard]] Vec3 operator()(Vec3 point) const {
    const Vec3 scaled{point.x * scale.x, point.y * scale.y, point.z * scale.z};
    const auto cosine = static_cast<float>(math::cos(angle));
    return scaled * cosine + cross(axis, scaled) * static_cast<float>(math::sin(angle)) +
           axis * (dot(axis, scaled) * (1 - cosine)) + shift;
  }

  [[nodiscard]] std::string json(bool as_matrix) const {
    const auto listed = [](Vec3 v) { return concat(v.x, ',', v.y, ',', v.z); };
    const auto column = [&](Vec3 along) { return listed((*this)(along)-shift) + ",0,"; };
    if (as_matrix)
      return R"("matrix": [)" + column({1, 0, 0}) + column({0, 1, 0}) + column({0, 0, 1}) + listed(shift) +
             ",1]";
    return concat(R"("translation": [)", listed(shift), R"(], "scale": [)", listed(scale),
                  R"(], "rotation": [)", listed(axis * static_cast<float>(math::sin(angle / 2))), ',',
                  math::cos(angle / 2), ']');
  }

  Vec3 shift{};
  Vec3 axis{};
  Vec3 scale{};
  double angle = 0;
};

}  // namespace

TEST_CASE("a floor is the same embedded and binary and with its buffer beside it") {
  const GltfWriter writer = gltf_floor();
  const std::string body =
      floor_nodes(R"({"mesh": 0})") +
      R"(, "images": [{"uri": "wood.png"}, 7], "materials": "none", "extensionsRequired": ["KHR_texture_basisu"])";
  Files files{{{"art/my floor+1.bin", writer.buffer + "spare"}}};
  for (const std::string& file :
       {writer.embedded(body), writer.binary(body), "\xEF\xBB\xBF// mine\r\n" + writer.embedded(body),
        writer.json(body, "../art/my%20floor+1.bin")}) {
    CHECK(looks_like_gltf(file));
    const Result<TriangleMesh> mesh = read_gltf(file, "levels/a.gltf", {}, files.resolver());
    CHECK(area_of(mesh) == 4);
    CHECK(mesh->vertices == floor_corners);
  }
  CHECK(files.asked == std::vector<std::string>{"art/my floor+1.bin"});
}

TEST_CASE("a floor under a scaled or mirrored node has that size and still faces up") {
  const auto area = [](const std::string& nodes, const GltfOptions& options = {}) {
    return area_of(read_gltf(gltf_floor().binary(floor_nodes(nodes)), {}, options));
  };
  CHECK(area(R"({"scale": [10, 10, 10], "children": [1]}, {"mesh": 0})") == 400);
  CHECK(area(R"({"mesh": 0, "scale": [-1, 1, 1]})") == 4);
  CHECK(area(R"({"mesh": 0, "scale": [1, -1, 1]})") == -4);
  CHECK(area(R"({"mesh": 0, "rotation": [1, 0, 0, 1]})", {.mesh = {.up = ObjUpAxis::z, .scale = 3}}) ==
        Approx(36));
}

TEST_CASE("each node of a tree is moved by all those above it") {
  Random random = Random::mixed(31, 0);
  for (int round = 0; round < 40; ++round) {
    // Each node hangs from one on the way down to the last, so the file's order is that of the walk.
    std::vector<Move> moves;
    std::vector<std::vector<std::size_t>> ways{{}};
    std::vector<std::string> children(7);
    for (std::size_t node = 0; node < children.size(); ++node) {
      std::vector<std::size_t> way = ways.back();
      way.resize(random.below(static_cast<std::uint32_t>(way.size() + 1)));
      if (!way.empty()) children[way.back()] += concat(node, ',');
      way.push_back(node);
      ways.push_back(way);
      moves.emplace_back(random);
    }
    std::string nodes;
    for (std::size_t node = 0; node < moves.size(); ++node)
      nodes += concat(R"({"mesh": 0, "children": [)", children[node], "], ",
                      moves[node].json(random.below(2) == 0), "},");
    const TriangleMesh mesh = read_gltf(gltf_floor().binary(floor_nodes(nodes))).value();
    REQUIRE(mesh.triangles.size() == 2 * moves.size());
    for (std::size_t node = 0; node < moves.size(); ++node) {
      const auto moved = [&](Vec3 point) {
        std::for_each(ways[node + 1].rbegin(), ways[node + 1].rend(),
                      [&](auto step) { point = moves[step](point); });
        return point;
      };
      for (std::size_t corner = 0; corner < 4; ++corner)
        REQUIRE(mesh.vertices[node * 4 + corner] == Near{moved(floor_corners[corner]), 2e-3F});
      // What was above the floor is still in front of it.
      REQUIRE(dot(normal_of(mesh, node * 2), moved({0, 1, 0}) - moved({})) > 0);
    }
  }
}

TEST_CASE("strips and fans and lists without indices face the same way") {
  GltfWriter writer = gltf_floor();
  writer.indices<std::uint8_t>({0, 1, 3, 2});
  writer.indices<std::uint32_t>({0, 0, 0, 1, 3, 2, 2});
  writer.vectors({0, 0, 0, 0, 0, 2, 2, 0, 2, 0, 0, 0, 2, 0, 2, 2, 0, 0});
  for (
      const std::string primitive :
      {R"({"attributes": {"POSITION": 0}, "mode": 5, "indices": 2})",
       R"({"attributes": {"POSITION": 0}, "mode": 5, "indices": 3})",
       R"({"attributes": {"POSITION": 0}, "mode": 6})",
       R"({"attributes": {"POSITION": 4}}, {"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {"NORMAL": 0}})"}) {
    CAPTURE(primitive);
    const Result<TriangleMesh> mesh = read_gltf(writer.binary(one_primitive(primitive)));
    CHECK(area_of(mesh) == 4);
    CHECK(mesh->triangles.size() == 2);
  }
}

TEST_CASE("strided and sparse and quantized positions give what plain ones do") {
  Random random = Random::mixed(32, 0);
  for (int round = 0; round < 30; ++round) {
    const std::size_t count = 3 * (1 + std::size_t{random.below(6)});
    const std::size_t gap = random.below(4);
    std::vector<float> plain;
    std::vector<float> strided(1);
    std::vector<float> stale;
    std::vector<float> mended;
    std::vector<std::uint16_t> places;
    std::vector<std::int16_t> shorts;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      const bool is_mended = vertex == 0 || random.below(3) == 0;
      if (is_mended) places.push_back(static_cast<std::uint16_t>(vertex));
      for (int axis = 0; axis < 3; ++axis) {
        shorts.push_back(static_cast<std::int16_t>(static_cast<int>(random.below(60000)) - 30000));
        plain.push_back(shorts.back());
        strided.push_back(plain.back());
        stale.push_back(is_mended ? 99 : plain.back());
        if (is_mended) mended.push_back(plain.back());
      }
      strided.insert(strided.end(), gap, 77);
      shorts.push_back(0);
    }
    GltfWriter writer;
    writer.vectors(plain);
    writer.accessor("VEC3", 5126, count,
                    R"(, "byteOffset": 4)" + GltfWriter::in_view(writer.view(
                                                 strided, concat(R"(, "byteStride": )", 12 + gap * 4))));
    const std::array views{writer.view(stale), writer.view(places), writer.view(mended),
                           writer.view(shorts, R"(, "byteStride": 8)")};
    writer.accessor("VEC3", 5126, count,
                    concat(GltfWriter::in_view(views[0]), R"(, "sparse": {"count": )", places.size(),
                           R"(, "indices": {"componentType": 5123)", GltfWriter::in_view(views[1]),
                           R"(}, "values": {"byteOffset": 0)", GltfWriter::in_view(views[2]), "}}"));
    writer.accessor("VEC3", 5122, count, GltfWriter::in_view(views[3]));
    writer.accessor("VEC3", 5122, count, R"(, "normalized": true)" + GltfWriter::in_view(views[3]));
    const auto vertices = [&](int accessor) {
      return read_gltf(
                 writer.binary(one_primitive(concat(R"({"attributes": {"POSITION": )", accessor, "}}"))))
          .value()
          .vertices;
    };
    REQUIRE(vertices(0).back().z == plain.back());
    for (const int accessor : {1, 2, 3}) REQUIRE(vertices(accessor) == vertices(0));
    REQUIRE(vertices(4).back() * 32767.0F == Near{vertices(0).back(), 0.01F});
  }
}

TEST_CASE("instances and morph targets at rest are applied and skinned meshes are left out") {
  GltfWriter writer = gltf_floor();
  writer.vectors({0, 0, 0, 5, 0, 0});
  writer.vectors({1, 1, 1, -2, 1, 1});
  writer.vectors({0, 0, 0, 1, 0, 1, 0, 0}, 4);
  writer.accessor(
      "VEC3", 5126, 4,
      R"(, "sparse": {"count": 1, "indices": {"componentType": 5123, "bufferView": 1}, "values": {"bufferView": 3}})");
  const Result<TriangleMesh> copies = read_gltf(writer.binary(floor_nodes(
      R"({"mesh": 0, "translation": [0, 3, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "SCALE": 3, "ROTATION": 4}}}})")));
  CHECK(area_of(copies) == 12);
  CHECK(copies->vertices.at(6) == Vec3{9, 3, -2});

  const std::string bent =
      R"({"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"NORMAL": 0}, {"POSITION": 5}]})";
  CHECK(read_gltf(writer.binary(one_primitive(bent)))->vertices == floor_corners);
  CHECK(read_gltf(writer.binary(one_primitive(bent, R"(, "weights": [1, 0.5])")))->vertices[0] ==
        Vec3{0.5F, 0.5F, 0.5F});
  CHECK(read_gltf(writer.binary(one_primitive(bent, R"(, "weights": [1, 0.5])", R"(, "weights": [0, 2])")))
            ->vertices[0] == Vec3{2, 2, 2});
  CHECK(area_of(read_gltf(writer.binary(floor_nodes(R"({"mesh": 0}, {"mesh": 0, "skin": 0})") +
                                        R"(, "skins": [{}])"))) == 4);
}

TEST_CASE("only one scene is read") {
  const std::string body =
      floor_nodes(R"({"mesh": 0}, {"mesh": 0, "scale": [2, 1, 1]}, {"mesh": 0, "scale": [4, 1, 1]})") +
      R"(, "scenes": [{"name": "Day", "nodes": [0]}, {"name": "Night", "nodes": [1]}])";
  const std::string chosen = gltf_floor().binary(body + R"(, "scene": 1)");
  CHECK(area_of(read_gltf(gltf_floor().binary(body))) == 4);
  CHECK(area_of(read_gltf(chosen)) == 8);
  CHECK(area_of(read_gltf(chosen, {}, {.scene = "Day"})) == 4);
  CHECK(refusal(read_gltf(chosen, {}, {.scene = "Nigth"})) ==
        Has{"unknown scene \"Nigth\"; did you mean \"Night\"?"});
}

TEST_CASE("a chain of nodes may be very long") {
  std::string nodes;
  for (int node = 1; node < 20000; ++node) nodes += concat(R"({"children": [)", node, "]},");
  CHECK(area_of(read_gltf(gltf_floor().binary(floor_nodes(nodes + R"({"mesh": 0})")))) == 4);
}

TEST_CASE("broken nodes are refused with their place and cause") {
  const auto fault = [](const std::string& nodes, const std::string& more = "",
                        const ObjOptions& limits = {}) {
    return refusal(read_gltf(gltf_floor().embedded(floor_nodes('\n' + nodes) + more), "a", {.mesh = limits}));
  };
  CHECK(fault(R"({"mesh": 1})") == "a:2:10: 1 is no index into \"meshes\", of which there are 1");
  CHECK(fault(R"({"mesh": 0, "scale": [2, 2]})") == "a:2:22: \"scale\" must have 3 numbers, not 2");
  CHECK(fault(R"({"mesh": 0, "translation": [0, null, 0]})") ==
        Has{"a:2:32: each of \"translation\" must be a number"});
  CHECK(fault(R"({"mesh": 0, "rotation": [0, 0, 0, 0]})") == "a:2:25: a rotation cannot be all zeros");
  CHECK(fault(R"({"mesh": 0, "matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]})") == Has{"column by column"});
  CHECK(fault(R"({"scale": [1,1,1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]})") ==
        Has{"both \"matrix\" and \"scale\""});
  CHECK(fault(R"({"mesh": 0, "scale": [1e9, 1, 1]})") == Has{"a:2:1: this node puts a vertex past the edge"});
  CHECK(fault(R"({"mesh": 0, "children": [0]})") ==
        "a:2:1: the nodes form a cycle: node 0 is its own ancestor");
  CHECK(fault(R"({"mesh": 0}, {"children": [2]}, {"children": [1]})") == Has{"cycle"});
  CHECK(fault(R"({"children": [2]}, {"children": [2]}, {"mesh": 0})") ==
        Has{"node 2 is a child of node 0 already"});
  CHECK(fault(R"({"mesh": 0})", R"(, "scenes": [{"nodes": [0, 0]}])") == Has{"node 0 is here twice"});
  CHECK(fault("{}") == Has{"a:1:1: the glTF scene has no triangles"});
  for (const std::string name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "MY_voxels"})
    CHECK(fault("{}", ",\n\"extensionsRequired\": [\"" + name + "\"]") ==
          Has{"a:3:24: the file needs the extension \"" + name + '"'});
  CHECK(fault(R"({"mesh": 0}, {"mesh": 0})", "", {.max_triangles = 3}) ==
        "a:2:14: there are more triangles than max_triangles, 3");
  CHECK(fault(R"({"mesh": 0})", "", {.max_vertices = 3}) == Has{"max_vertices, 3"});
  CHECK(fault(R"({"mesh": 0})", "", {.max_bytes = 9}) == Has{"max_bytes is 9"});
}

TEST_CASE("broken buffers and containers are refused with their place and cause") {
  const std::string body = floor_nodes(R"({"mesh": 0})");
  const auto changed = [&](const std::string& from, const std::string& to) {
    std::string file = gltf_floor().embedded(body);
    return refusal(read_gltf(file.replace(file.find(from), from.size(), to), "a"));
  };
  CHECK(changed(R"("count": 4)", R"("count": 5)") ==
        "a:3:1: the elements end at byte 60, but their view has 48");
  CHECK(changed(R"("count": 4)", R"("count": 3)") == Has{"there is no vertex 3; the primitive has 3"});
  CHECK(changed(R"("count": 6)", R"("count": 5)") == Has{"triangles cannot have 5 corners"});
  CHECK(changed(R"("count": 4, "bufferView": 0)", R"("count": 4000000000)") ==
        Has{"more numbers than max_vertices"});
  CHECK(changed("VEC3", "VEC2") == Has{"a:3:10: as it is used, this accessor must be VEC3"});
  CHECK(changed("5123", "5122") == Has{"a:4:1: indices must have an unsigned component type"});
  CHECK(changed(R"("byteLength": 48)", R"("byteLength": 480)") ==
        Has{"a:5:1: the view ends at byte 480, but its buffer has 60"});
  CHECK(changed(R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 8)") ==
        Has{"the view's stride is 8"});
  CHECK(changed(R"("byteLength": 60)", R"("byteLength": 61)") ==
        Has{"the buffer has 60 bytes, but its \"byteLength\" is 61"});
  CHECK(changed("base64", "base32") == Has{"must be base64"});
  CHECK(changed("AAAAAAAA", "AADAfwAA") == Has{"a:3:1: vertex 0 is not a finite number"});
  CHECK(changed("\"attributes\"", "\"attribute\"") == Has{"\"attributes\" is missing"});
  CHECK(changed("2.0", "1.0") == Has{"glTF version \"1.0\" is not supported"});
  CHECK(refusal(read_gltf(gltf_floor().json(body, "b.bin"))) ==
        Has{"needs the buffer \"b.bin\": no file resolver was given"});
  CHECK(refusal(read_gltf(gltf_floor().json(body, "file:///b.bin"))) == Has{"is an address, and not a path"});
  CHECK(refusal(read_gltf(gltf_floor().json(body, ""))) == Has{"the buffer has no \"uri\""});

  std::string binary = gltf_floor().binary(body);
  for (std::size_t size = 4; size < binary.size(); size += 7)
    REQUIRE(refusal(read_gltf(binary.substr(0, size))) == Has{"cut short"});
  binary[14] = 1;
  CHECK(refusal(read_gltf(binary, "a")) == "a:1:1: at byte 12: this chunk runs past the end of the file");
  binary[4] = 1;
  CHECK(refusal(read_gltf(binary)) == Has{"GLB version 1 is not supported"});
}
