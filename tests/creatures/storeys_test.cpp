#include "paddock.hpp"
#include "tactics/house.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a dog bites past a rail and up a crate, but not through a wall or a floor") {
  const View view = GENERATE(View{"the rail", {14, 0, 3.5F}, {14, 0, 4.6F}, true},
                             View{"the crate", {6, 0, 3.5F}, {6, 0.9F, 4.3F}, true},
                             View{"the wall", {3.5F, 0, 13.6F}, {3.5F, 0, 14.6F}, false},
                             View{"the deck", {24, 0, 10}, {24, 3, 10.5F}, false});
  INFO(view.what);
  Paddock farm;
  farm.ai.set_map(house()).value();
  const EntityId dog = farm.ai.spawn("dog", {.position = view.from}).value();
  const EntityId pig = farm.ai.spawn("pig", {.position = view.to, .is_actor = true}).value();
  farm.ai.order(dog, {.kind = OrderKind::attack, .target = pig}).value();
  farm.run(0.4);
  CHECK((farm.count("attack", dog, pig) > 0) == view.is_seen);
}
