#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/adapters/obj.hpp>
#include <wits/core/random.hpp>
#include <wits/core/units.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Triangles = Vector<std::array<std::uint32_t, 3>>;

const std::string square = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\n";

/// The area seen from above; negative if any triangle faces down.
double floor_area(const Result<TriangleMesh>& mesh) {
  REQUIRE_OK(mesh);
  double total = 0;
  for (const auto& [a, b, c] : mesh->triangles) {
    const float area =
        cross(mesh->vertices[b] - mesh->vertices[a], mesh->vertices[c] - mesh->vertices[a]).y / 2;
    if (area < -1e-4F) return area;
    total += area;
  }
  return total;
}

/// One face through these ground points, starting at the one with index `first`.
std::string face_through(const std::vector<Vec2>& points, std::size_t first) {
  std::string text;
  std::string face = "f";
  for (std::size_t index = 0; index < points.size(); ++index) {
    text += detail::concat("v ", points[index].x, " 0 ", points[index].y, '\n');
    face += detail::concat(' ', (first + index) % points.size() + 1);
  }
  return text + face;
}

}  // namespace

TEST_CASE("a square is read however it is written") {
  std::string wide = "\xFF\xFE";
  for (const char letter : square + "f 1 2 3 4") wide += {letter, '\0'};
  for (const std::string& file :
       {square + "f 1 2 3 4", square + "f -4 -3 -2 -1\n", "f 1 2 3 4\n" + square, wide,
        square + "f 1/1 2/9/1 3//1 +4// # the floor", square + "f 1 2 \\\r\n  3 4\x1A",
        "# caf\xE9 C:\\levels\\\nmtllib no such.mtl\no Floor\ng\ns off\nusemtl x\nvn 0 1 0\nvt 0 0\n" +
            square + "l 1 2\nf 1 2 3 4",
        std::string("\xEF\xBB\xBFv -0 .0 0.\r\n\tv\t0 0 +2.0 1\r\nv 2e0 0 .2E+1 0.5 0.5 0.5\rv 200e-2 0 "
                    "0#last\r\n\r\nf 1 2 3 4 ")}) {
    CAPTURE(file);
    CHECK(looks_like_obj(file));
    const Result<TriangleMesh> mesh = read_obj(file);
    REQUIRE_OK(mesh);
    CHECK(mesh->vertices == Vector<Vec3>{{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}});
    CHECK(mesh->triangles == Triangles{{0, 1, 2}, {0, 2, 3}});
  }
}

TEST_CASE("a number gives the float nearest to it however it is spelled") {
  Random random = Random::mixed(5, 0);
  for (int round = 0; round < 500; ++round) {
    const auto x = static_cast<float>(random.between(-1, 1) * math::pow(10.0, random.between(-6, 8)));
    const std::string plain = detail::concat(std::abs(x));
    // A plus sign takes the way that every number takes under libc++.
    const std::string spelled = "+00" + plain;
    const Result<TriangleMesh> mesh = read_obj(detail::concat(
        "v ", x, ' ', spelled, " +", plain.substr(plain.starts_with("0.") ? 1 : 0), "\nf 1 1 1"));
    REQUIRE_OK(mesh);
    REQUIRE(mesh->vertices[0] == Vec3{x, std::abs(x), std::abs(x)});
  }
  CHECK(read_obj("v 1e-999 +5. +.5e1\nf 1 1 1")->vertices[0] == Vec3{0, 5, 5});
  for (const std::string word : {"+-1", "++1", "+", "+.", "+1e", "+1e+", "+1..2", "+1x", "+inf"})
    CHECK(refusal(read_obj("v 0 0 " + word)) == Has{"1:7: expected a number"});
}

TEST_CASE("a z-up level in centimetres agrees with the unit converter and still faces up") {
  const Result<ObjOptions> options =
      from_json<ObjOptions>(R"({"up": "z", "scale": 0.01})", {.authored = true});
  const Result<TriangleMesh> mesh = read_obj("v 0 0 50\nv 400 0 50\nv 400 200 50\nf 1 2 3", {}, *options);
  CHECK(floor_area(mesh) == 4);
  CHECK(mesh->vertices[2] == UnitConverter{.units_per_meter = 100, .z_up = true}.to_wits({400, 200, 50}));
  CHECK(refusal(read_obj(square, {}, {.scale = 0})) == Has{"scale: must be"});
}

TEST_CASE("a concave face covers its own area and no more") {
  const std::vector<Vec2> u_shape = {{0, 0}, {0, 3}, {1, 3}, {1, 1},  {2, 1},
                                     {2, 3}, {3, 3}, {3, 0}, {1.5, 0}};
  const std::vector<Vec2> with_hole = {{0, 0}, {0, 3}, {3, 3}, {3, 0}, {0, 0},
                                       {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}};
  for (std::size_t first = 0; first < with_hole.size(); ++first) {
    CHECK(floor_area(read_obj(face_through(u_shape, first))) == 7);
    CHECK(floor_area(read_obj(face_through(with_hole, first))) == 8);
  }
  Random random = Random::mixed(3, 0);
  for (int round = 0; round < 200; ++round) {
    std::vector<Vec2> star(4 + random.below(30));
    for (std::size_t index = 0; index < star.size(); ++index) {
      const Vec3 out =
          direction_of_yaw(math::two_pi * static_cast<double>(index) / static_cast<double>(star.size()));
      star[index] = Vec2{out.x, out.z} * static_cast<float>(random.between(1, 9));
    }
    double area = 0;
    for (std::size_t index = 0; index < star.size(); ++index) {
      const Vec2 next = star[(index + 1) % star.size()];
      area += (star[index].y * next.x - star[index].x * next.y) / 2;
    }
    const Result<TriangleMesh> mesh = read_obj(face_through(star, 0));
    REQUIRE(floor_area(mesh) == Approx(area));
    REQUIRE(mesh->triangles.size() == star.size() - 2);
  }
}

TEST_CASE("bad numbers and indices are refused with their place") {
  const auto fault = [](const std::string& lines, const ObjOptions& options = {}) {
    return refusal(read_obj(square + lines, "a.obj", options));
  };
  for (const std::string word :
       {"x", "nan", "inf", "1.#INF", "1,5", "1e", "-", ".", "1.2.3", "0x10", "1e99999999999"})
    CHECK(fault("v 1 " + word + " 1\nf 1 2 3") == Has{"a.obj:5:5: expected a number, found \"" + word + '"'});
  for (const std::string word : {"a", "1.5", "/1", "1/2/3/4", "1/x", "99999999999999999999"})
    CHECK(fault("f 1 2 " + word) == Has{"a.obj:5:7: expected a corner"});
  CHECK(fault("v 1 2") == "a.obj:5:1: a vertex needs 3 numbers, but this has 2");
  CHECK(fault(" v 1e39 0 0\r\nf 1 2 3") == Has{"a.obj:5:2: this vertex lies past the edge of the world"});
  CHECK(fault("f 1 2 3\nv 0 2000 0", {.scale = 1e6}) == Has{"a.obj:6:1: this vertex lies past"});
  CHECK(fault("f 1 2 \\\n5\nf 1 2 3") == "a.obj:6:1: there is no vertex 5; the file has 4");
  CHECK(fault("f 1 2 4294967297") == Has{"there is no vertex 4294967297"});
  CHECK(fault("f 0 1 2") == "a.obj:5:3: there is no vertex 0; they count from 1");
  CHECK(fault("f -5 1 2\nv 1 1 1") == "a.obj:5:3: there is no vertex -5; only 4 come before this face");
  CHECK(fault("f 1 2") == "a.obj:5:1: a face needs at least 3 corners, but this has 2");
  CHECK(fault("V 1 2 3") == Has{"a.obj:5:1: expected an OBJ statement"});
  CHECK(fault("surf 0 1 0 1 1 2 3 4") == Has{"free-form surfaces are not supported"});
  CHECK(fault("") == "a.obj:1:1: the file has no faces");
  CHECK(fault(std::string("f 1 2 3\0 4", 10)) == Has{"binary file"});
  CHECK(fault("f 1 2 3", {.max_vertices = 3}) == Has{"a.obj:4:1: there are more vertices than max_vertices"});
  CHECK(fault("f 1 2 3 4", {.max_triangles = 1}) ==
        Has{"a.obj:5:1: there are more triangles than max_triangles"});
  CHECK(fault("f 1 2 3", {.max_bytes = 9}) == Has{"max_bytes is 9"});
}

TEST_CASE("glTF is sent to its own reader") {
  for (const std::string& file :
       {std::string(R"( {"nodes": [{"mesh": 0, "scale": [10, 10, 10]}], "asset": {"version": "2.0"}})"),
        std::string("glTF\2\0\0\0\x80\0\0\0", 12)}) {
    CHECK(looks_like_gltf(file));
    CHECK_FALSE(looks_like_obj(file));
    CHECK(refusal(read_obj(file, "a.obj")) == "a.obj:1:1: this is glTF, which read_gltf reads");
  }
  for (const char* other :
       {"", "# notes", "type octile", "version 1", "<map/>", R"({"map": {"asset": 1}})"}) {
    CHECK_FALSE(looks_like_obj(other));
    CHECK_FALSE(looks_like_gltf(other));
  }
}

TEST_CASE("a damaged file is refused with a place or gives a sound mesh") {
  constexpr std::string_view letters = "019-+./e#\\ \t\r\nvf";
  Random random = Random::mixed(4, 0);
  for (int round = 0; round < 20000; ++round) {
    std::string file = square + "v 1 0 1.5\nf 1/1/1 2//1 -1 3/2 4\n";
    for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) {
      const std::size_t at = random.below(static_cast<std::uint32_t>(file.size()));
      const std::size_t length = random.below(2);
      file.replace(at, length, 1, letters[random.below(letters.size())]);
    }
    const Result<TriangleMesh> mesh = read_obj(file);
    bool is_sound = mesh ? !mesh->triangles.empty() : mesh.error().place.line > 0;
    for (const auto& triangle : mesh ? mesh->triangles : Triangles{}) {
      for (const std::uint32_t index : triangle)
        is_sound &= index < mesh->vertices.size() && is_in_world(mesh->vertices[index]);
    }
    if (!is_sound) FAIL(file);
  }
}

TEST_CASE("the sample levels have the vertices and triangles that their lines give", "[cases]") {
  for (const std::string& path : case_files("levels", ".obj")) {
    CAPTURE(path);
    const std::string bytes = read_file(path);
    CHECK(looks_like_obj(bytes));
    const Result<TriangleMesh> mesh = read_obj(bytes, path);
    REQUIRE_OK(mesh);
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::istringstream lines(bytes);
    for (std::string line, word; std::getline(lines, line);) {
      std::istringstream words(line);
      if (!(words >> word)) continue;
      if (Vec3 point; word == "v" && words >> point.x >> point.y >> point.z) {
        if (mesh->vertices.at(vertices++) != point) FAIL(line);
      } else if (word == "f") {
        triangles +=
            static_cast<std::size_t>(std::distance(std::istream_iterator<std::string>(words), {})) - 2;
      }
    }
    CHECK(mesh->vertices.size() == vertices);
    CHECK(mesh->triangles.size() == triangles);
  }
}
