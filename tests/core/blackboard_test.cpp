#include <cstdint>
#include <support/test.hpp>
#include <wits/core/blackboard.hpp>

using namespace wits;
using namespace wits::test;

TEST_CASE("a number on the blackboard can be read as any type of number, and nothing else can") {
  Blackboard board;
  REQUIRE_OK(board.set(BlackboardKey<std::int64_t>{"ammo"}, 3));
  REQUIRE_OK(board.set(BlackboardKey<double>{"fuel"}, 1e300));
  REQUIRE_OK(board.set(BlackboardKey<Vec3>{"home"}, {}));
  CHECK(board.get(BlackboardKey<double>{"ammo"}) == 3);
  CHECK(board.get(BlackboardKey<std::int64_t>{"fuel"}) > 9'000'000'000'000'000'000);
  CHECK(board.get(BlackboardKey<double>{"unset", 5}) == 5);
  CHECK_FALSE(board.find(BlackboardKey<double>{"home"}));
  CHECK(broken_assert([&] { (void)board.get(BlackboardKey<double>{"home"}); }) ==
        "home: has the type vector, not number");
}
