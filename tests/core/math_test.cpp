#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <support/test.hpp>
#include <vector>
#include <wits/core.hpp>

using namespace wits;
using namespace wits::test;

namespace {

/// The largest error of `ours` over seeded arguments, in units in the last place of libm's long double
/// answer.
template <class Ours, class Exact>
double worst_ulps(double low, double high, Ours ours, Exact exact) {
  Random random(5);
  double worst = 0;
  for (int sample = 0; sample < 50000; ++sample) {
    const double x = random.between(low, high) + random.next() * (high - low) * 1e-10;
    const long double wanted = exact(static_cast<long double>(x));
    const auto nearest = static_cast<double>(std::abs(wanted));
    worst = std::max(
        worst, static_cast<double>(std::abs(ours(x) - wanted) / (std::nextafter(nearest, 1e308) - nearest)));
  }
  return worst;
}

}  // namespace

TEST_CASE("our elementary functions are within two units in the last place of libm") {
  using Long = long double;
  for (const double reach : {1e-5, 4.0, 1e6}) {
    CHECK(worst_ulps(-reach, reach, math::sin, [](Long x) { return std::sin(x); }) < 2);
    CHECK(worst_ulps(-reach, reach, math::cos, [](Long x) { return std::cos(x); }) < 2);
  }
  for (const double other : {-3.0, 0.7}) {
    CHECK(worst_ulps(
              -9, 9, [=](double y) { return math::atan2(y, other); },
              [=](Long y) { return std::atan2(y, Long{other}); }) < 2);
  }
  CHECK(worst_ulps(-700, 700, math::exp, [](Long x) { return std::exp(x); }) < 2);
  for (const double high : {1e-300, 2.0, 1e300})
    CHECK(worst_ulps(0, high, math::log, [](Long x) { return std::log(x); }) < 2);
  for (const double exponent : {-7.25, 0.3, 12.0}) {
    CHECK(worst_ulps(
              0, 50, [=](double x) { return math::pow(x, exponent); },
              [=](Long x) { return std::pow(x, Long{exponent}); }) < 2);
  }
}

TEST_CASE("special arguments give what libm gives") {
  const double inf = math::infinity;
  const auto same = [](double a, double b) {
    return (std::isnan(a) && std::isnan(b)) ||
           (a == Approx(b).epsilon(1e-15) && std::signbit(a) == std::signbit(b));
  };
  const std::array<double, 12> special{0.0, -0.0, 1, -1, 2, -3, 0.5, -0.5, 1e308, inf, -inf, std::nan("")};
  for (const double x : special) {
    CAPTURE(x);
    CHECK(same(math::exp(x), std::exp(x)));
    CHECK(same(math::log(x), std::log(x)));
    for (const double y : special) {
      CAPTURE(y);
      CHECK(same(math::atan2(x, y), std::atan2(x, y)));
      CHECK(same(math::pow(x, y), std::pow(x, y)));
    }
  }
  CHECK(math::pow(0.5, 3) == 0.125);
  CHECK(std::isnan(math::sin(inf)));
  CHECK(math::wrap_angle(math::radians(370)) == Approx(math::radians(10)));
}

TEST_CASE("the generator draws what yuka-kit's does") {
  Random one(1);
  CHECK(one.next_uint32() == 270369);
  CHECK(one.next_uint32() == 67634689);
  CHECK(one.next() == 2647435461.0 / 4294967296.0);
  Random named("wits");
  CHECK(named.snapshot() == 21687576);
  CHECK(named.next_uint32() == 3251744492);
  CHECK(Random(0).snapshot() == 0x6d2b79f5);
  CHECK(Random(std::int64_t{1} << 32).snapshot() == 0x6d2b79f5);
  CHECK(Random::from_number(-1.9)->snapshot() == 4294967295);
  CHECK(refusal(Random::from_number(std::nan(""))) == Has{"seed: must be a number"});
  // U+1F600 is the two code units D83D and DE00.
  CHECK(Random("\xF0\x9F\x98\x80").snapshot() ==
        ((0x811c9dc5U ^ 0xD83DU) * 0x01000193U ^ 0xDE00U) * 0x01000193U);
}

TEST_CASE("the generator restores any state but 0") {
  Random random(9);
  const std::uint32_t before = random.snapshot();
  const double draw = random.next();
  REQUIRE_OK(random.restore(before));
  CHECK(refusal(random.restore(0)) == "state: must be from 1 to 4294967295, but is 0");
  CHECK(refusal(load_json(random, "0")) == Has{"must be from 1"});
  CHECK(random.next() == draw);
}

TEST_CASE("a regulator keeps its rate at any step and a clock does not drift") {
  for (const int steps_a_second : {13, 60, 144}) {
    Clock clock;
    Regulator regulator;
    int turns = 0;
    for (int step = 0; step < 60 * steps_a_second; ++step) {
      clock.advance(1.0 / steps_a_second);
      turns += regulator.ready(clock.now(), 10) ? 1 : 0;
    }
    CHECK(std::abs(turns - 600) <= 1);
  }
  Clock day;
  for (int step = 0; step < 864000; ++step) day.advance(0.1);
  CHECK(std::abs(day.now() - 86400) < 1e-10);
  Cooldown cooldown;
  cooldown.start(1, 2);
  CHECK(cooldown.remaining(2.5) == 0.5);
  CHECK(cooldown.ready(3));
}

TEST_CASE("units convert at the boundary and back") {
  const UnitConverter centimetres{.units_per_meter = 100, .z_up = true};
  CHECK(centimetres.to_wits({100, 200, 300}) == Vec3{1, 3, 2});
  CHECK(centimetres.to_game({1, 3, 2}) == Vec3{100, 200, 300});
  CHECK(UnitConverter{.units_per_meter = 16}.from_2d({32, 8}) == Vec3{2, 0, 0.5F});
}

TEST_CASE("the spatial index agrees with a scan however the points are spread") {
  Random random(3);
  const auto coordinate = [&](double reach) { return static_cast<float>(random.between(-reach, reach)); };
  SpatialIndex index;
  Vector<std::uint32_t> found;
  for (int scene = 0; scene < 60; ++scene) {
    const double width = math::pow(10, random.between(-2, 8));
    const double depth = scene % 3 == 0 ? 0 : width;
    std::vector<Vec3> points(random.below(400));
    for (Vec3& point : points) point = {coordinate(width), coordinate(1), coordinate(depth)};
    points.push_back({coordinate(1e9), 0, coordinate(1e9)});
    points.emplace_back(std::nanf(""), 0, 0);
    index.build(points);
    for (int query = 0; query < 20; ++query) {
      const Vec3 center = points[random.below(static_cast<std::uint32_t>(points.size() - 1))];
      const auto radius = static_cast<float>(width * random.next() * random.next() * random.next());
      Vector<std::uint32_t> wanted;
      for (std::uint32_t at = 0; at < points.size(); ++at) {
        if (distance_squared(points[at], center) <= radius * radius) wanted.push_back(at);
      }
      index.query(center, radius, found);
      REQUIRE(found == wanted);
    }
  }
}
