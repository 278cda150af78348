// Morale, suspicion and orders, and soldiers that do without them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("morale follows hits and deaths") {
  Field field;
  const EntityId leader = field.add({.position = {30, 0, 0}, .squad = "squad"});
  const EntityId mate = field.add({.position = {40, 0, 0}, .squad = "squad"});
  field.spawn({.squad = "squad"});
  const auto change_from = [&](const Result<void>& done, double before) {
    done.value();
    return field.soldier().morale.value() - before;
  };
  CHECK(change_from(field.troops.kill(field.enemy(), field.me), 0) == Approx(0.2));
  CHECK(change_from(field.troops.report_hit(field.me, {}, 0.5), 0.2) == Approx(-0.15));
  CHECK(change_from(field.troops.kill(mate), 0.05) == Approx(-0.25));
  CHECK(change_from(field.troops.kill(field.dummy({7, 0, 0}, "us")), -0.2) == Approx(0).margin(1e-9));
  CHECK(change_from(field.troops.kill(field.dummy({6, 0, 0}, "us")), -0.2) == Approx(-0.25));
  CHECK(change_from(field.troops.kill(leader), -0.45) == Approx(-0.4));
  field.step();
  CHECK(field.count("morale", "panicked") == 1);
  CHECK(field.count("voice", "kill_confirmed") == 1);
}

TEST_CASE("each body adds suspicion once, however many there are, and feeds one eater") {
  Field field;
  field.spawn();
  REQUIRE_OK(field.troops.kill(field.dummy({0, 0, 8})));
  field.run(0.2);
  CHECK(field.soldier().suspicion.level() == Approx(0.6).margin(0.02));
  field.run(10);
  CHECK(field.count("state_changed") == 0);
  for (int body = 0; body < 20; ++body)
    REQUIRE_OK(field.troops.kill(field.dummy({0.1F * static_cast<float>(body), 0, 8})));
  CHECK(field.reaches("alert", 1));
  field.run(40);
  CHECK(field.count("body_found") == 21);
  CHECK(field.count("state_changed", "alert") == 1);

  Field den;
  const EntityId first = den.spawn(with_all_handlers(Preset::monster));
  const EntityId second = den.add({.position = {0, 0, 6}, .kind = "tested"});
  REQUIRE_OK(den.troops.kill(den.enemy(3)));
  for (const EntityId eater : {first, second}) REQUIRE_OK(den.troops.set_health(eater, 0.5));
  den.run(20);
  CHECK(den.troops.actor(first)->health + den.troops.actor(second)->health == 1.25);
}

TEST_CASE("orders are carried out") {
  Field field;
  field.spawn();
  const auto status = [&] { return field.orders.record(field.me)->status; };
  REQUIRE_OK(
      field.orders.give(field.me, {.kind = OrderKind::move_to, .position = {10, 0, 0}, .distance = 0.5F}));
  field.run(4);
  CHECK(field.position() == Near{{10, 0, 0}, 0.6F});
  CHECK(field.count("voice", "acknowledge") >= 1);

  // It holds there, and fires without closing in.
  field.foe = field.dummy({18, 0, 0});
  field.run(3);
  CHECK(field.count("shot") > 0);
  CHECK(field.position() == Near{{10, 0, 0}, 0.6F});

  field.hide_enemy();
  const EntityId quarry = field.dummy({10, 0, 70}, "birds");
  REQUIRE_OK(field.orders.give(field.me, {OrderKind::attack, quarry, {10, 0, 70}}));
  REQUIRE(field.until([&] {
    return field.troops.actor(field.me)->knows.enemy.in_view && field.count("shot") > 0 &&
           field.events("shot").back().other == quarry;
  }));
  REQUIRE_OK(field.troops.kill(quarry));
  field.step();
  CHECK(status() == OrderStatus::succeeded);

  const EntityId guide = field.dummy({0, 0, 50}, "us");
  REQUIRE_OK(field.orders.give(field.me, {OrderKind::follow, guide}));
  field.run(6);
  CHECK(distance(field.position(), {0, 0, 50}) < 4);
  field.body(guide).position.x = -15;
  field.run(6);
  CHECK(distance(field.position(), {-15, 0, 50}) < 4);

  REQUIRE_OK(field.orders.give(field.me, {OrderKind::flee, guide, {-15, 0, 50}}));
  field.run(8.2);
  CHECK(distance(field.position(), {-15, 0, 50}) > 12);
  CHECK(status() == OrderStatus::succeeded);

  REQUIRE_OK(field.orders.give(field.me, {OrderKind::interact, guide}));
  CHECK(field.until([&] { return status() == OrderStatus::succeeded; }, 6));
  CHECK(distance(field.position(), {-15, 0, 50}) < 2.6F);
}

TEST_CASE("each of a squad's six commands is carried out") {
  const auto command = GENERATE(SquadCommand::follow, SquadCommand::attack, SquadCommand::hold,
                                SquadCommand::retreat, SquadCommand::cover_me, SquadCommand::spread_out);
  INFO(to_json(command));
  Field field;
  Kind keen;
  keen.senses.sight.range = 12;
  const EntityId leader = field.spawn(keen, {.squad = "squad"});
  const EntityId left = field.add({.position = {-1.5F, 0, -3}, .kind = "tested", .squad = "squad"});
  const EntityId right = field.add({.position = {1.5F, 0, 0}, .kind = "tested", .squad = "squad"});
  if (command != SquadCommand::follow) {
    const EntityId foe = field.enemy(11);
    REQUIRE_OK(field.squads.share_target(leader, foe, {0, 0, 11}));
  }
  REQUIRE_OK(field.squads.set_goal("squad", Vec3{20, 0, 0}));
  REQUIRE_OK(field.squads.command("squad", command));
  field.run(command == SquadCommand::follow ? 12 : 5);
  const auto at = [&](EntityId member) { return field.body(member).position; };
  const auto has_fired = [&](EntityId member) {
    return std::ranges::any_of(
        field.log, [&](const Event& event) { return event.name == "shot" && event.agent == member; });
  };
  switch (command) {
    case SquadCommand::follow:
      CHECK(at(leader) == Near{{20, 0, 0}, 1.2F});
      CHECK(std::max(distance(at(left), at(leader)), distance(at(right), at(leader))) < 4.5F);
      break;
    case SquadCommand::attack:
      CHECK(at(left).z > 4);
      CHECK((has_fired(leader) && has_fired(left) && has_fired(right)));
      break;
    case SquadCommand::hold:
      CHECK(at(left).z < 1);
      CHECK(has_fired(left));
      CHECK(at(right) == Near{{1.5F, 0, 0}, 0.5F});
      CHECK(has_fired(right));
      break;
    case SquadCommand::retreat:
      CHECK(distance(at(leader), {0, 0, 11}) >= 12.5F);
      CHECK(field.troops.state(right) == "retreat");
      break;
    case SquadCommand::cover_me:
      CHECK(at(leader).z > 3.5F);
      CHECK(at(right) == Near{{1.5F, 0, 0}, 0.7F});
      CHECK(has_fired(right));
      break;
    case SquadCommand::spread_out:
      CHECK(distance(at(left), at(right)) > 10);
      break;
  }
}

TEST_CASE("every subsystem can be left out") {
  Field field;
  Kind bare = with_all_handlers(Preset::human);
  bare.uses = {true, false, false, false, false, false, false, false, false, false, false, false};
  field.spawn(bare, {.squad = "squad", .rank = 5});
  field.cover({0, 0, 1});
  field.danger("grenade", {}, 3);
  REQUIRE_OK(field.orders.give(field.me, {OrderKind::move_to, {}, {20, 0, 0}}));
  REQUIRE_OK(field.troops.add_suspicion(field.me, 1));
  REQUIRE_OK(field.troops.adjust_morale(field.me, -1));
  REQUIRE_OK(field.troops.adjust_condition(field.me, "stamina", 1));
  field.run(1);
  CHECK(field.state() == "idle");
  field.enemy();
  field.run(60);
  CHECK(field.count("state_changed") == 2);
  CHECK(field.count("shot") > 90);
  CHECK(field.count("voice") + field.count("animation") + field.count("reloading") == 0);
  CHECK(field.squads.shared_target(field.me) == nullptr);
  CHECK(field.plan().is_null());

  Field dark;
  bare.uses = {.senses = false};
  dark.spawn(bare);
  dark.enemy();
  dark.run(1);
  CHECK(dark.state() == "idle");
  REQUIRE_OK(dark.troops.alert(dark.me, {0, 0, 5}));
  CHECK(dark.reaches("alert", 1));
}

TEST_CASE("bad calls are refused and change nothing") {
  Field field;
  field.spawn();
  const EntityId stone = field.world.entities().add({}).value();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::uint64_t before = field.world.hash();
  SoldierSystem& troops = field.troops;
  CHECK(refusal(troops.spawn({.kind = "humn"})) == Has{"did you mean \"human\""});
  CHECK(refusal(troops.spawn({.preference = "snipper"})) == Has{"did you mean \"sniper\""});
  CHECK(refusal(troops.spawn({.state = "charge"})) == Has{"unknown state"});
  CHECK(refusal(troops.spawn({.heading = {}})) == Has{"heading"});
  CHECK(refusal(troops.add(field.me, {})) == Has{"already"});
  CHECK(refusal(troops.add(stone, {.loadout = soldiers::Loadout{"bow"}})) == Has{"unknown weapon"});
  CHECK(refusal(troops.report_hit(field.me, {}, nan)) == Has{"health"});
  CHECK(refusal(troops.set_health(stone, 1)) == Has{"no character or actor"});
  CHECK(refusal(troops.kill({7, 7})) == Has{"does not exist"});
  CHECK(refusal(troops.alert(field.me, {nan, 0, 0})) == Has{"position"});
  CHECK(refusal(troops.add_suspicion(field.me, nan)) == Has{"amount"});
  CHECK(refusal(troops.adjust_morale(stone, 1)) == Has{"no soldier"});
  CHECK(refusal(troops.adjust_condition(field.me, "hunger", nan)) == Has{"amount"});
  CHECK(refusal(troops.set_route(field.me, std::array{Vec3{nan, 0, 0}})) == Has{"route"});
  CHECK(refusal(troops.define_kind("odd", {.cover = {.min_wait = -1}})) == Has{"cover.min_wait"});
  CHECK(field.world.hash() == before);
}
