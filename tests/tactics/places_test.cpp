#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <wits/tactics.hpp>
#include <wits/world.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Yard {
  World world;
  PlaceSystem& places = world.add_system<PlaceSystem>();
  Meddler& meddler = world.add_system<Meddler>();
  EntityId a = world.entities().add({}).value();
  EntityId b = world.entities().add({}).value();
  EntityId c = world.entities().add({}).value();
  PlaceId wall = places.add({.position = {3, 0, 0}}).value();
};

}  // namespace

TEST_CASE("a lock lapses at its expiry unless it is renewed") {
  Yard yard;
  REQUIRE(yard.places.lock(yard.wall, yard.a).value());
  CHECK_FALSE(yard.places.lock(yard.wall, yard.b).value());
  CHECK(yard.places.is_available(yard.wall, yard.a));
  CHECK_FALSE(yard.places.is_available(yard.wall, yard.b));
  CHECK_FALSE(yard.places.renew(yard.wall, yard.b));
  REQUIRE_OK(yard.world.step(9));
  REQUIRE(yard.places.renew(yard.wall, yard.a));
  REQUIRE_OK(yard.world.step(9.5));
  CHECK(yard.places.expiry(yard.wall, yard.a) == 19);
  CHECK(yard.world.explain(yard.a)["places"][std::size_t{0}]["seconds_left"] == Value(0.5));
  REQUIRE_OK(yard.world.step(0.5));
  CHECK(events_of(yard.world) == "place_lapsed:cover ");
  CHECK(yard.places.is_available(yard.wall, yard.b));
}

TEST_CASE("claims settle in id order, whoever asked first") {
  Yard yard;
  REQUIRE_OK(yard.places.set(yard.wall, {.capacity = 2}));
  for (const EntityId holder : {yard.c, yard.b, yard.a}) REQUIRE_OK(yard.places.claim(yard.wall, holder));
  CHECK(yard.places.is_claiming(yard.wall, yard.c));
  REQUIRE_OK(yard.world.step(0.1));
  CHECK(events_of(yard.world) == "place_locked:cover place_locked:cover place_denied:cover ");
  CHECK(yard.places.held_by(yard.b) == yard.wall);
  CHECK_FALSE(yard.places.held_by(yard.c));
  CHECK(refusal(yard.places.set(yard.wall, {})) == "capacity: the place has 2 locks");

  bool has_seen_room = true;
  yard.meddler.on_decide = [&] {
    yard.places.release(yard.wall, yard.a);
    has_seen_room = yard.places.is_available(yard.wall, yard.c);
    yard.places.claim(yard.wall, yard.c).value();
  };
  REQUIRE_OK(yard.world.step(0.1));
  CHECK_FALSE(has_seen_room);
  CHECK(yard.places.holds(yard.wall, yard.c));
  CHECK(yard.places.lock_count(yard.wall) == 2);
}

TEST_CASE("a place is freed when its holder dies, sleeps or is removed") {
  Yard yard;
  REQUIRE(yard.places.lock(yard.wall, yard.a, math::infinity).value());
  SECTION("dead") { report_death(yard.world, yard.a); }
  SECTION("removed") { yard.world.entities().remove(yard.a); }
  SECTION("inactive") {
    yard.world.entities()[yard.a].active = false;
    REQUIRE_OK(yard.world.step(0.1));
  }
  CHECK(yard.places.lock_count(yard.wall) == 0);
  CHECK(yard.places.lock(yard.wall, yard.b).value());
}

TEST_CASE("removing an agent during another's update frees its reserved spot") {
  Yard yard;
  REQUIRE(yard.places.lock(yard.wall, yard.a).value());
  const PlaceId other = yard.places.add({}).value();
  int updates = 0;
  yard.meddler.on_decide = [&] {
    ++updates;
    yard.places.claim(other, yard.b).value();
    yard.world.entities().remove(yard.a);
    yard.world.entities().remove(yard.b);
  };
  REQUIRE_OK(yard.world.step(0.1));
  CHECK(updates == 1);
  CHECK(yard.places.lock_count(yard.wall) + yard.places.lock_count(other) == 0);
  const EntityId heir = yard.world.entities().add({}).value();
  REQUIRE(heir.index == yard.a.index);
  CHECK_FALSE(yard.places.holds(yard.wall, heir));
  CHECK(refusal(yard.places.claim(yard.wall, yard.a)) == Has{"holder"});
  CHECK(yard.places.lock(yard.wall, heir).value());
  CHECK_FALSE(yard.places.release(yard.wall, yard.a));
  CHECK(yard.places.holds(yard.wall, heir));
}

TEST_CASE("places are found by kind, range and room") {
  PlaceRegistry places;
  const EntityId cow{1, 1};
  const PlaceId trough = places.add({.kind = "water", .position = {2, 0, 0}, .tag = "barn"}).value();
  const PlaceId pond = places.add({.kind = "water", .position = {-5, 0, 0}, .radius = 3}).value();
  const PlaceId origin = places.add({}).value();
  Vector<PlaceId> found;
  places.find_near({}, 5, "water", found);
  CHECK(found == Vector<PlaceId>{trough, pond});
  CHECK(places.nearest({}, math::infinity) == origin);
  REQUIRE(places.lock(trough, {2, 1}).value());
  CHECK(places.nearest({}, 9, "water") == trough);
  CHECK(places.nearest({}, 9, "water", cow) == pond);
  CHECK(places.place_at({-2, 0, 0}) == pond);
  CHECK(cover_at(places, {0, 0, 0.9F}) == origin);
  CHECK_FALSE(cover_at(places, {0, 0, 1}));
  CHECK_FALSE(places.nearest({NAN, 0, 0}, 9));

  CHECK(places.remove_tagged("barn") == 1);
  CHECK_FALSE(places.held_by({2, 1}));
  CHECK_FALSE(places.remove(trough));
  CHECK(places.find(origin)->kind == "cover");
  CHECK(refusal(places.claim(trough, cow)) == "place: there is no place 1");
  CHECK(refusal(places.claim(pond, cow, 0)) == Has{"lifetime"});
  CHECK(refusal(places.claim(pond, {})) == Has{"holder"});
  CHECK(refusal(places.add({.position = {0, NAN, 0}})) == Has{"position"});
  CHECK(refusal(places.add({.capacity = 0})) == Has{"capacity"});
  CHECK(refusal(places.update(-1)) == Has{"now"});
}

TEST_CASE("random use of a registry matches a plain model, through saves") {
  Random random = Random::mixed(GENERATE(1U, 2U, 3U), 0);
  PlaceRegistry places;
  for (std::uint32_t capacity = 1; capacity <= 9; ++capacity) REQUIRE_OK(places.add({.capacity = capacity}));
  std::map<std::pair<PlaceId, EntityId>, double> model;
  const auto count_at = [&](PlaceId place) {
    return std::ranges::count(model, place, [](const auto& lock) { return lock.first.first; });
  };
  double now = 0;
  for (int turn = 0; turn < 1500; ++turn) {
    const PlaceId place{1 + random.below(9)};
    const EntityId holder{random.below(12) * 8, 1};
    const std::uint32_t move = random.below(10);
    if (move < 7) {
      const bool has_room = model.contains({place, holder}) || count_at(place) < place.number;
      REQUIRE(places.lock(place, holder, 12).value() == has_room);
      if (has_room) model[{place, holder}] = now + 12;
    } else if (move < 9) {
      REQUIRE(places.release(place, holder) == (model.erase({place, holder}) > 0));
    } else {
      REQUIRE_OK(places.update(now += 1));
      std::erase_if(model, [&](const auto& lock) { return lock.second <= now; });
      if (turn % 4 == 0) places = from_json<PlaceRegistry>(to_json(places)).value();
    }
    REQUIRE(places.lock_count(place) == count_at(place));
  }
}

TEST_CASE("locks and claims are saved, and a save that breaks a rule is refused") {
  Yard yard;
  REQUIRE(yard.places.lock(yard.wall, yard.b, 2).value());
  REQUIRE_OK(yard.places.claim(yard.wall, yard.c, 7));
  const std::string save = yard.world.save();
  Yard copy;
  REQUIRE_OK(copy.world.load(save));
  for (Yard* each : {&yard, &copy}) REQUIRE_OK(each->world.step(2));
  CHECK(copy.places.holds(copy.wall, copy.c));
  CHECK(copy.world.hash() == yard.world.hash());

  const auto refusal_with = [&](std::string_view from, std::string_view to) {
    return refusal(copy.world.load(replaced(save, from, to)));
  };
  CHECK(refusal_with(R"("is_held":false,"expires":0,"claimed":7)",
                     R"("is_held":true,"expires":1,"claimed":0)") == Has{"over capacity"});
  CHECK(refusal_with(R"("place":1)", R"("place":2)") == Has{"no such place"});
  CHECK(refusal_with(R"("holder":[1,1])", R"("holder":[1,2])") == Has{"no such entity"});
  CHECK(refusal_with(R"("holder":[1,1])", R"("holder":[2,1])") == Has{"once each"});
  CHECK(refusal_with(R"("last_id":1)", R"("last_id":0)") == Has{"ids must rise"});
  CHECK(copy.world.hash() == yard.world.hash());
}

TEST_CASE("an order stands until it ends, and ends once") {
  Yard yard;
  auto& orders = yard.world.add_system<OrderSystem>();
  const Order go{.kind = OrderKind::move_to, .position = {4, 0, 0}};
  REQUIRE_OK(orders.give(yard.a, go));
  REQUIRE_OK(orders.give(yard.a, go));
  CHECK(yard.world.activity(yard.a) == "move_to");
  CHECK(refusal(orders.give(yard.a, {.tier = Order::squad_tier})) == Has{"higher tier"});
  CHECK(orders.finish(yard.a));
  CHECK(orders.current(yard.a)->kind == OrderKind::hold);
  REQUIRE_OK(orders.give(yard.a, {.kind = OrderKind::attack, .target = yard.c}));
  REQUIRE_OK(orders.give(yard.b, {.kind = OrderKind::follow, .target = yard.c}));
  yard.world.entities().remove(yard.c);
  REQUIRE_OK(yard.world.step(0.1));
  CHECK(
      events_of(yard.world) ==
      "order_given:move_to order_done:move_to order_cancelled:replaced order_given:attack order_done:attack "
      "order_given:follow order_failed:target_gone ");
  CHECK_FALSE(orders.cancel(yard.a));

  REQUIRE_OK(orders.set_veto(yard.a, "wounded"));
  CHECK(refusal(orders.give(yard.a, go)) == Has{"wounded"});
  CHECK(refusal(orders.give(yard.b, {.kind = OrderKind::attack})) == Has{"needs a target"});
  CHECK(refusal(orders.give(yard.b, {.target = yard.c})) == Has{"order.target"});
  CHECK(refusal(orders.give(yard.b, {.target = yard.b})) == Has{"itself"});
  CHECK(refusal(orders.set_position(yard.b, {})) == Has{"no standing order"});
}

TEST_CASE("a follower keeps to its own side, and out of the leader's way") {
  const Vehicle leader{.velocity = {0, 0, 5}};
  const Order follow{.kind = OrderKind::follow, .distance = 2};
  CHECK(follow_point(follow, leader, {-3, 0, 0}) == Near{{-2.238F, 0, 0.353F}, 0.01F});
  CHECK(follow_point(follow, {}, {3, 0, 0}) == Near{{1.638F, 0, -1.147F}, 0.01F});
  CHECK(is_in_the_way(leader, {0.8F, 0, 7}));
  CHECK_FALSE(is_in_the_way(leader, {0, 0, -0.5F}));
  CHECK_FALSE(is_in_the_way(leader, follow_point({.distance = 0}, leader, {})));
}

TEST_CASE("a lock is true only if it is held") {
  Yard yard;
  CHECK(yard.places.lock(yard.wall, yard.a));
  const LockResult full = yard.places.lock(yard.wall, yard.b);
  CHECK_FALSE(full);
  CHECK_FALSE(*full);
  CHECK_FALSE(full.is_refused());
  CHECK(full.error().code == ErrorCode::conflict);
  const LockResult bad = yard.places.lock(yard.wall, yard.b, -1);
  CHECK_FALSE(bad);
  CHECK(bad.is_refused());
  CHECK(bad.error().message == Has{"lifetime"});
  CHECK(broken_assert([&] { bad.value(); }) == Has{"lifetime"});
}
