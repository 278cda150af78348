#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "level.hpp"

#ifdef WITS_HAS_OBJ
#include <wits/adapters/obj.hpp>
#endif

using namespace wits;
using namespace wits::test;

namespace {

Vec3 point_in(const NavBounds& box, Random& random) {
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = static_cast<float>(random.between(box.low[axis], box.high[axis]));
  return point;
}

/// Boxes on a floor, and loose triangles of which some have no area.
TriangleMesh clutter(const NavBounds& box, Random& random) {
  Level level = Level().floor(box.low, {box.high.x, box.low.y, box.high.z});
  for (int count = 0; count < 8; ++count) {
    const Vec3 low = point_in(box, random);
    level.box(low, low + point_in({{0.1F, 0.1F, 0.1F}, {5, 3, 5}}, random));
    const NavBounds near = NavBounds::around(point_in(box, random), {6, 6, 6});
    const Vec3 corner = point_in(near, random);
    const Vec3 other = point_in(near, random);
    level.quad(corner, other, point_in(near, random), count % 2 == 0 ? corner : near.low);
  }
  return level.mesh;
}

/// Solves for the crossing with each triangle by Cramer's rule. None if the ray comes so near an edge, or an
/// end so near a surface, that either answer is right; otherwise the first fraction, or 2 for a clear ray.
std::optional<double> plain_crossing(const TriangleMesh& mesh, Vec3 from, Vec3 to) {
  struct Wide {
    double x, y, z;
  };
  const auto less = [](Vec3 a, Vec3 b) {
    return Wide{double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z};
  };
  const auto volume = [](Wide a, Wide b, Wide c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
  };
  double first = 2;
  const Wide back = less(from, to);
  const double near_end = (from.x > 1000 ? 0.1 : 0.01) / distance(from, to);
  for (const auto& [a, b, c] : mesh.triangles) {
    const Wide u = less(mesh.vertices[b], mesh.vertices[a]);
    const Wide v = less(mesh.vertices[c], mesh.vertices[a]);
    const Wide start = less(from, mesh.vertices[a]);
    const double whole = volume(u, v, back);
    if (std::abs(whole) < 1e-9) continue;
    const double along_u = volume(start, v, back) / whole;
    const double along_v = volume(u, start, back) / whole;
    const double inside = std::min({along_u, along_v, 1 - along_u - along_v});
    const double fraction = volume(u, v, start) / whole;
    if (inside < -1e-7 || fraction < -near_end || fraction > 1 + near_end) continue;
    if (inside < 1e-7 || fraction < near_end || fraction > 1 - near_end) return {};
    first = std::min(first, fraction);
  }
  return first;
}

void check_rays(const TriangleMesh& mesh, const NavBounds& box, int count, Random& random) {
  const TriangleTree tree = TriangleTree::create(mesh).value();
  std::array<int, 2> judged{};
  for (int ray = 0; ray < count; ++ray) {
    const Vec3 from = point_in(box, random);
    Vec3 to = from + truncate(point_in(box, random) - from, 30);
    if (ray % 4 == 0) to[ray % 3] = from[ray % 3];
    const std::optional<double> wanted = plain_crossing(mesh, from, to);
    if (!wanted) continue;
    const std::optional<RayHit> hit = tree.cast_ray(from, to);
    REQUIRE(hit.has_value() == (*wanted <= 1));
    REQUIRE((tree.is_visible(from, to) == !hit && tree.is_visible(to, from) == !hit));
    if (hit) REQUIRE(hit->distance == Approx(*wanted * distance(from, to)).margin(1e-4));
    ++judged[hit ? 1 : 0];
  }
  CHECK(std::min(judged[0], judged[1]) > count / 20);
  CHECK(judged[0] + judged[1] > count * 9 / 10);
}

NavBounds near_or_far() { return NavBounds::around(GENERATE(Vec3{}, Vec3{20000, 300, -20000}), {20, 6, 20}); }

}  // namespace

TEST_CASE("rays agree with a plain test of every triangle") {
  const NavBounds box = near_or_far();
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random = Random::mixed(seed, 1);
    check_rays(clutter(box, random), box, 400, random);
  }
}

TEST_CASE("rays agree with a plain test on the reference levels", "[cases][slow]") {
#ifdef WITS_HAS_OBJ
  Random random = Random::mixed(1, 2);
  for (const std::string& file : case_files("levels", ".obj")) {
    const TriangleMesh mesh = read_obj(read_file(file)).value();
    NavBounds box{mesh.vertices[0], mesh.vertices[0]};
    for (const Vec3 vertex : mesh.vertices) box.include(vertex);
    check_rays(mesh, box, 1500, random);
  }
#else
  skip("it needs the OBJ adapter");
#endif
}

TEST_CASE("a tree answers as its triangles do one by one, in any order") {
  const NavBounds box = near_or_far();
  Random random = Random::mixed(2, 3);
  TriangleMesh mesh = clutter(box, random);
  const TriangleTree tree = TriangleTree::create(mesh).value();
  std::vector<TriangleTree> singles;
  for (const auto& corners : mesh.triangles)
    singles.push_back(TriangleTree::create({mesh.vertices, {corners}}).value());
  std::ranges::reverse(mesh.triangles);
  const TriangleTree reversed = TriangleTree::create(mesh).value();
  const auto check = [&](auto query) {
    float least = math::infinity;
    for (const TriangleTree& single : singles)
      least = std::min(least, query(single).value_or(RayHit{math::infinity}).distance);
    REQUIRE(query(tree).value_or(RayHit{math::infinity}).distance == least);
    REQUIRE((query(tree) == query(reversed)));
  };
  const auto corner = [&] {
    return mesh.vertices[random.below(static_cast<std::uint32_t>(mesh.vertices.size()))];
  };
  for (int round = 0; round < 120; ++round) {
    const Vec3 from = round % 3 == 0 ? corner() : point_in(box, random);
    const Vec3 to = round % 2 == 0 ? corner() : point_in(box, random);
    check([&](const TriangleTree& of) { return of.cast_ray(from, to); });
    check([&](const TriangleTree& of) { return of.cast_ball(from, to, 0.4F); });
    check([&](const TriangleTree& of) { return of.nearest(from, 9); });
  }
}

TEST_CASE("no ray slips out of a closed shell by an edge or a corner") {
  const NavBounds box = near_or_far();
  const Vec3 middle = (box.low + box.high) * 0.5F;
  Random random = Random::mixed(3, 4);
  // A bent cube, with corners in eighths of a metre so that rays can be aimed at them exactly.
  const auto eighths = [&](float reach) {
    const Vec3 drawn = point_in(NavBounds::around({}, Vec3{16 * reach}), random);
    return Vec3{std::round(drawn.x), std::round(drawn.y), std::round(drawn.z)} / 8.0F;
  };
  for (int shell = 0; shell < 20; ++shell) {
    TriangleMesh mesh = Level().box(middle - Vec3{4}, middle + Vec3{4}).mesh;
    for (const Vec3 corner : Vector<Vec3>(mesh.vertices))
      std::ranges::replace(mesh.vertices, corner, corner + eighths(1));
    const TriangleTree tree = TriangleTree::create(mesh).value();
    for (const auto& [a, b, c] : mesh.triangles) {
      for (const Vec3 aim : {mesh.vertices[a], (mesh.vertices[a] + mesh.vertices[b]) * 0.5F,
                             (mesh.vertices[a] + mesh.vertices[c]) * 0.5F}) {
        const Vec3 inside = middle + eighths(1);
        REQUIRE_FALSE(tree.is_visible(inside, aim + (aim - inside) * 2.0F));
      }
    }
  }
}

TEST_CASE("a surface does not hide what is on it, but a floor does from below") {
  const NavBounds box = near_or_far();
  Random random = Random::mixed(4, 5);
  const Vec3 rise{10.3F, 3.7F, 10.1F};
  const TriangleTree ramp = TriangleTree::create(Level().floor(box.low, box.low + rise).mesh).value();
  const TriangleTree wall =
      TriangleTree::create(
          Level().quad(box.low, box.low + on_ground(rise), box.low + rise, box.low + Vec3{0, rise.y, 0}).mesh)
          .value();
  for (int round = 0; round < 200; ++round) {
    const Vec3 share = point_in({Vec3{0.3F}, Vec3{0.7F}}, random);
    const Vec3 foot = box.low + rise * Vec3{share.x, share.x, share.z};
    REQUIRE(ramp.is_visible(foot, box.low + rise * Vec3{share.y, share.y, share.x}));
    REQUIRE(ramp.is_visible(foot, box.low + Vec3{-20, 1, 3}));
    REQUIRE_FALSE(ramp.is_visible(foot, foot - Vec3{1, 2, 1}));
    const Vec3 lamp = box.low + rise * Vec3{share.x, share.y, share.x};
    REQUIRE((wall.is_visible(lamp, lamp + Vec3{5, 0, 4}) && wall.is_visible(lamp - Vec3{5, 0, 4}, lamp)));
  }
}

TEST_CASE("a ball stops where it first touches, and may leave a surface") {
  const NavBounds box = NavBounds::around({}, {20, 6, 20});
  Random random = Random::mixed(5, 6);
  const TriangleTree tree = TriangleTree::create(clutter(box, random)).value();
  int stopped = 0;
  for (int round = 0; round < 200; ++round) {
    const Vec3 from = point_in(box, random);
    const Vec3 to = point_in(box, random);
    const auto radius = static_cast<float>(random.between(0.05, 1));
    if (tree.nearest(from, radius)) continue;
    const std::optional<RayHit> hit = tree.cast_ball(from, to, radius);
    const Vec3 end = hit ? from + unit(to - from) * hit->distance : to;
    for (int step = 0; step <= 30; ++step)
      REQUIRE_FALSE(tree.nearest(from + (end - from) * (static_cast<float>(step) / 30), radius - 1e-4F));
    if (!hit) continue;
    ++stopped;
    REQUIRE(hit->point + hit->normal * radius == Near{end});
    REQUIRE(tree.nearest(hit->point)->distance < 1e-4F);
  }
  CHECK(stopped > 40);

  const TriangleTree crate = TriangleTree::create(Level().box({}, {2, 2, 2}).mesh).value();
  CHECK(crate.nearest({5, 6, 1})->point == Vec3{2, 2, 1});
  CHECK(crate.nearest({5, 6, 1})->distance == 5);
  CHECK(crate.nearest({1, 2.5F, 1})->normal == Vec3{0, 1, 0});
  CHECK(crate.cast_ball({1, 2.2F, 1}, {1, 0, 1}, 0.5F)->distance == 0);
  CHECK_FALSE(crate.cast_ball({1, 2.2F, 1}, {1, 4, 1}, 0.5F));
  CHECK(count_allocations(
            [&] { stopped += crate.cast_ray({5, 1, 1}, {}) && crate.nearest({9, 9, 9}) ? 1 : 0; }) == 0);
}

TEST_CASE("a tree refuses a bad mesh and takes any good one") {
  CHECK(refusal(TriangleTree::create({{{}}, {{0, 0, 1}}})) == Has{"triangles[0]: uses vertex 1"});
  CHECK_FALSE(TriangleTree::create({})->nearest({}));
  CHECK(TriangleTree().is_visible({}, {1, 1, 1}));
  // Sizes that double make the cheapest tree a list, and copies give it nothing to split by.
  Level level;
  for (float x = 1e-30F; x < 1e8F; x *= 2) level.quad({x, 0, 0}, {x, x, 0}, {x, x, x}, {x, 0, x});
  level.mesh.triangles.insert(level.mesh.triangles.end(), 500, level.mesh.triangles.back());
  const TriangleTree tree = TriangleTree::create(level.mesh).value();
  CHECK(tree.cast_ray({-1, 3, 3}, {1e9F, 3, 3})->distance < 7);
  CHECK_FALSE(tree.cast_ray({std::nanf(""), 0, 0}, {}));
}
