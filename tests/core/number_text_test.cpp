#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <support/test.hpp>
#include <wits/core.hpp>
#include <wits/format.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

/// Visits floats and doubles of every size: seeded bits, short decimals, and the neighbours of each power of
/// two and ten.
template <class Visit>
void visit_numbers(int seeded_count, Visit visit) {
  const auto visit_both = [&](double number) {
    visit(number);
    if (std::abs(number) <= std::numeric_limits<float>::max()) visit(static_cast<float>(number));
  };
  const auto visit_around = [&](auto number) {
    visit(std::nextafter(number, decltype(number){0}));
    visit(number);
    visit(std::nextafter(number, number * 2));
  };
  for (int power = -1074; power < 1023; ++power) visit_around(std::ldexp(1.0, power));
  for (int power = -149; power < 127; ++power) visit_around(std::ldexp(1.0F, power));
  for (int power = -30; power <= 30; ++power) {
    visit_around(math::pow(10, power));
    visit_around(static_cast<float>(math::pow(10, power)));
  }
  Random random(15);
  for (int sample = 0; sample < seeded_count; ++sample) {
    const std::uint64_t high = random.next_uint32();
    const std::uint32_t low = random.next_uint32();
    visit(std::bit_cast<float>(low));
    visit(std::bit_cast<double>(high << 32U | low));
    const double digits = random.below(20'000) - 10'000.0;
    visit_both(digits * math::pow(10, random.below(32) - 12.0));
  }
}

}  // namespace

TEST_CASE("a number is plain from 0.0001 to below 10^16, as a float and as a double") {
  CHECK(detail::concat(2.5e7F, ' ', 2.5e7, ' ', 123456789.0F) == "25000000 25000000 123456790");
  CHECK(detail::concat(9e15F, ' ', 1e16F, ' ', -1.25e100) == "9000000000000000 1e+16 -1.25e+100");
  CHECK(detail::concat(1e-4, ' ', 9.5e-5F, ' ', 5e-324) == "0.0001 9.5e-05 5e-324");
  CHECK(detail::concat(0.0F, ' ', -0.0, ' ', 10.0, ' ', -10.5F) == "0 -0 10 -10.5");
  CHECK(detail::concat(-math::infinity, ' ', std::bit_cast<float>(0x7FC00000U)) == "-inf nan");
  CHECK(fmt::format("{}", Vec3{2.5e7F, 0.1F, 0}) == "(25000000, 0.1, 0)");
}

TEST_CASE("numbers have the text that 1.0 gave them, whatever fmt's version") {
  std::uint64_t digest = 0;
  visit_numbers(20'000, [&](auto number) {
    for (const char letter : detail::concat(number, ' '))
      digest = digest * 1'000'003 + static_cast<std::uint8_t>(letter);
  });
  // Taken from 1.0 with fmt 9.1.
  CHECK(digest == 5528812038998321392U);
}

// 1.0 left the notation to fmt, and fmt 11 changed it.
#if FMT_VERSION < 110000
TEST_CASE("numbers have the text that the older versions of fmt give them", "[slow]") {
  std::string first_difference;
  visit_numbers(500'000, [&](auto number) {
    const std::string wanted = fmt::format("{}", number);
    if (first_difference.empty() && detail::concat(number) != wanted) first_difference = wanted;
  });
  CHECK(first_difference.empty());
}
#endif

TEST_CASE("a message that holds a large float keeps the world's hash through a save") {
  World world;
  REQUIRE_OK(world.send({.name = "paid", .data = 2.5e7F}, 5));
  const auto hash = world.hash();
  REQUIRE_OK(world.load(world.save()));
  CHECK(world.hash() == hash);
}
