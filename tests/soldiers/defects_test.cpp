// What alife's code gets wrong, and what its manual only promises.
#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A wall from (0, 4) to (9, 5), with a way round its east end.
void lay_wall(Field& field) {
  field.lay_map({"............", "............", "............", "............", "#########...",
                 "............", "............", "............", "............"});
}

Value plan_of(const Field& field) { return field.troops.explain(field.me)["plan"]; }

}  // namespace

TEST_CASE("defect 6: states walk by paths") {
  const Name state = GENERATE("patrol", "alert", "search", "investigate", "combat");
  INFO(state.view());
  Field field;
  lay_wall(field);
  const Vec3 beyond{4.5F, 0, 6.5F};
  Kind kind = with_all_handlers(state == "combat" ? Preset::monster : Preset::human);
  kind.rules.lost_sight = 1e6;
  field.spawn(kind, {.position = {4.5F, 0, 2.5F}, .route = {beyond}});
  if (state == "combat") {
    field.foe = field.dummy({4.5F, 0, 3.5F});
    field.run(0.3);
    field.hide_enemy();
    field.run(0.3);
  }
  REQUIRE_OK(field.troops.set_state(field.me, state));
  if (state != "patrol") REQUIRE_OK(field.troops.alert(field.me, beyond));
  CHECK(field.until([&] { return distance(field.position(), beyond) < 1.5F || field.state() != state; }, 5));
  CHECK(distance(field.position(), beyond) < 1.5F);
}

TEST_CASE("defect 7: the default soldier minds range, picks weapons, counts rounds and reloads") {
  Field field;
  field.spawn({.rank = 1});
  field.enemy(9.3F);
  REQUIRE(field.until([&] { return field.count("shot") > 0; }));
  CHECK(field.position().z >= 9.3F - 7.8125F);
  REQUIRE(field.reaches("retreat", 60));
  CHECK(field.count("shot") == 45);
  CHECK(field.count("reloading") == 2);

  Field close;
  close.spawn({.rank = 4, .preference = "shotgun"});
  close.enemy(2);
  close.run(1);
  CHECK(close.events("shot").at(0).detail == "shotgun");
  CHECK(close.events("shot").at(0).amount == 40);
  close.body(close.foe).position.z = 7.5F;
  close.run(1.2);
  CHECK(close.count("shot", "pistol") > 0);
}

TEST_CASE("defect 7: the default soldier throws grenades, but not at friends, and dodges them") {
  const bool has_friend_there = GENERATE(false, true);
  Field field;
  field.spawn({.rank = 4});
  field.dummy({1, 0, 6});
  if (has_friend_there) field.dummy({2, 0, 6}, "us");
  const EntityId victim = field.add({.position = {0, 0, 6}, .faction = "them", .state = "camp"});
  field.until([&] { return field.count("grenade_thrown") > 0; }, 3);
  REQUIRE(field.count("grenade_thrown") == (has_friend_there ? 0 : 1));
  if (has_friend_there) return;
  const Vec3 blast = field.events("grenade_thrown")[0].position;
  CHECK(field.soldier().inventory.grenades == 0);
  field.step();
  CHECK(field.troops.state(victim) == "evade_grenade");
  CHECK(refusal(field.orders.give(victim, {})) == Has{"evade_grenade"});
  field.run(1.9);
  CHECK(distance(field.body(victim).position, blast) > 6);
}

TEST_CASE("defects 7 and 11: cover is picked once, by the recommendation, used by its loopholes and kept") {
  const double health = GENERATE(1.0, 0.2);
  Field field;
  field.spawn({.rank = 3});
  field.enemy(7);
  REQUIRE_OK(field.troops.set_health(field.me, health));
  REQUIRE_OK(field.troops.equip(field.me, {"rifle"}));
  const PlaceId close = field.cover({0, 0, 1});
  const PlaceId flank = field.cover({5.5F, 0, 5});
  REQUIRE(field.reaches("take_cover", 1));
  const PlaceId wanted = health == 1 ? flank : close;
  const Vec3 spot = field.places.find(wanted)->position;
  std::string phases;
  float farthest = 0;
  for (int tick = 0; tick < 500; ++tick) {
    field.step();
    REQUIRE(field.places.holds(wanted, field.me));
    const std::string phase =
        field.troops.machine(field.me)->explain()["task"]["cover_phase"].as_string().str();
    if (!phases.ends_with(phase)) phases += ' ' + phase;
    if (phase == "fire") farthest = std::max(farthest, distance(field.position(), spot));
    if (phase == "wait" && phases.size() > 20) REQUIRE(distance(field.position(), spot) < 0.3F);
  }
  CHECK(phases == Has{"approach wait peek fire back wait peek fire back"});
  CHECK(farthest == Approx(0.5).margin(0.15));
  CHECK(field.count("place_locked") == 1);
  REQUIRE_OK(field.troops.set_state(field.me, "search"));
  CHECK(field.places.lock_count(wanted) == 0);
}

TEST_CASE("defect 11: the origin is a place like any other, and one who loses a lock does not go there") {
  Field field;
  field.spawn({.position = {8, 0, 0}});
  REQUIRE_OK(field.troops.alert(field.me, {}));
  field.run(3);
  CHECK(length(field.position()) < 1.3F);

  Field race;
  const EntityId first = race.add({.position = {-3, 0, 2}});
  race.spawn({.position = {3, 0, 2}});
  race.enemy(7);
  const PlaceId only = race.cover({0, 0, 0});
  race.run(0.3);
  for (const EntityId soldier : {first, race.me}) {
    REQUIRE_OK(race.troops.set_state(soldier, "idle"));
    REQUIRE_OK(race.troops.set_state(soldier, "take_cover"));
  }
  race.run(3);
  CHECK(race.places.holds(only, first));
  CHECK(race.state() == "combat");
  CHECK(race.position() == Near{{3, 0, 2}, 0.7F});
  REQUIRE_OK(race.troops.kill(first));
  CHECK(race.reaches("take_cover", 1));
}

TEST_CASE("defect 8: one who is wounded, has no medkit and cannot get away does not spin through states") {
  Field field;
  field.spawn({.rank = 1});
  field.enemy(3);
  REQUIRE_OK(field.troops.set_health(field.me, 0.1));
  REQUIRE_OK(field.world.find<CrowdSystem>()->set_paused(field.me, true));
  field.run(60);
  CHECK(field.count("state_changed") <= 4);
  CHECK(field.count("shot") > 0);
}

TEST_CASE("defect 9: an escape from a zone ends, and leads back into a keep-in zone") {
  const ZoneKind kind = GENERATE(ZoneKind::keep_out, ZoneKind::keep_in);
  Field field;
  field.spawn();
  const Vec3 center{kind == ZoneKind::keep_in ? 15 : 1, 0, 0};
  REQUIRE_OK(field.nav.set_zone({.id = "zone", .kind = kind, .center = center, .radius = 3}));
  field.run(8);
  const Vec3 rest = field.position();
  CHECK(field.nav.zones().is_accessible(rest));
  CHECK(distance(rest, center) < 6);
  field.run(8);
  CHECK(field.position() == Near{rest});
}

TEST_CASE(
    "defect 10: an unknown state is refused, no arrow leads to one, and a state may leave as it starts") {
  Field field;
  field.spawn();
  CHECK(refusal(field.troops.set_state(field.me, "help_wounded")) == Has{"unknown state"});
  field.dummy({0, 0, 2}, "us", 0.1);
  field.run(1);
  CHECK(field.state() == "idle");
  field.enemy(5, 0.1);
  CHECK(field.reaches("combat", 1));

  struct Hasty {
    static void start(const TaskContext& context) { context.get<soldiers::Self>().fire("on"); }
    static Status update(const TaskContext& /*context*/) { return Status::running; }
  };
  REQUIRE_OK(field.troops.define_kind(
      "hasty", {}, soldiers::soldier_chart({})->state("hasty", Hasty{}).arrow("hasty", "on", "camp")));
  field.spawn({.position = {90, 0, 0}, .kind = "hasty"});
  REQUIRE_OK(field.troops.set_state(field.me, "hasty"));
  CHECK(field.state() == "camp");
}

TEST_CASE("defect 12: a moment out of sight ends no fight, and cover that cannot be reached is given up") {
  const bool has_cover = GENERATE(false, true);
  Field field;
  field.spawn();
  field.enemy(6);
  if (has_cover) field.cover({0, 0, 1});
  field.run(2);
  const std::size_t changes = field.count("state_changed");
  for (int blink = 0; blink < 8; ++blink) {
    field.hide_enemy();
    field.run(0.2);
    field.body(field.foe).position = {0, 0, 9};
    field.run(1);
  }
  CHECK(field.count("state_changed") == changes);

  Field walled;
  walled.lay_map({"...", "###", "...", "...", "...", "...", "..."});
  Kind trusting;
  trusting.cover_scores.max_path = 0;
  walled.spawn(trusting, {.position = {1.5F, 0, 3.5F}});
  walled.foe = walled.dummy({1.5F, 0, 6.5F});
  const PlaceId beyond = walled.cover({1.5F, 0, 0.5F});
  REQUIRE_OK(walled.troops.adjust_morale(walled.me, -0.6));
  REQUIRE(walled.reaches("retreat", 12));
  CHECK(walled.until([&] { return walled.state() != "retreat"; }, 8.1));
  CHECK(walled.places.lock_count(beyond) == 0);
}

TEST_CASE("defects 13 and 17: abilities miss one who has moved, and psi has a range and an area") {
  for (const auto& [ability, damage] : {std::pair{"charge", 30.0}, {"leap", 22.5}}) {
    for (const bool dodges : {false, true}) {
      Field field;
      field.spawn({.kind = "mutant", .creature = ability[0] == 'c' ? "boar" : "snork"});
      field.enemy(4);
      REQUIRE(field.reaches(ability, 1));
      if (dodges) field.body(field.foe).position.x = 3;
      REQUIRE(field.reaches("combat", 4));
      CHECK(field.count("melee_hit") == (dodges ? 0 : 1));
      for (const Event& hit : field.events("melee_hit", ability)) CHECK(hit.amount == damage);
    }
  }
  Field field;
  Kind keen = Kind::of(Preset::mutant);
  keen.senses.sight.range = 30;
  field.spawn(keen, {.creature = "controller"});
  field.enemy(20);
  const EntityId beside = field.dummy({5, 0, 23});
  field.dummy({0, 0, 27});
  field.dummy({1, 0, 21}, "us");
  REQUIRE(field.reaches("psi_attack", 5));
  CHECK(field.position().z >= 20 - 9.375F);
  REQUIRE(field.reaches("combat", 3));
  REQUIRE(field.count("melee_hit", "psi") == 2);
  CHECK(field.events("melee_hit")[1].other == beside);
}

TEST_CASE("defect 14: panic wears off, and a pack's panic puts it all to flight and then ends") {
  Field field;
  field.spawn();
  for (int surge = 0; surge < 3; ++surge) field.troops.surge();
  CHECK(field.reaches("flee", 1));
  CHECK(field.reaches("idle", 15));
  CHECK(field.soldier().nerve == soldiers::MoraleState::shaken);

  Field den;
  const EntityId hurt = den.add({.kind = "monster", .squad = "pack"});
  den.spawn({.position = {2, 0, 0}, .kind = "monster", .squad = "pack"});
  den.enemy(4);
  REQUIRE(den.reaches("combat", 1));
  for (const double health : {0.7, 0.4, 0.1}) REQUIRE_OK(den.troops.report_hit(hurt, den.foe, health));
  REQUIRE(den.reaches("flee", 1));
  den.run(4);
  CHECK(distance(den.position(), den.body(den.foe).position) > 12);
  den.hide_enemy();
  den.run(40);
  CHECK(den.squads.alert_level(den.me) == PackLevel::none);
  CHECK(den.state() == "idle");
}

TEST_CASE("defect 15: an elite takes the cheapest plan, and plans again after finding none") {
  Field field;
  field.spawn({.rank = 5});
  field.enemy(7);
  field.run(1);
  CHECK(plan_of(field)["steps"] == Value::array({"attack"}));
  CHECK(field.count("shot") > 0);
  field.cover({0, 0, -2});
  field.run(0.7);
  CHECK(plan_of(field)["steps"] == Value::array({"take_cover", "fire_from_cover"}));
  field.run(2);
  CHECK(field.soldier().in_cover);
  REQUIRE_OK(field.troops.equip(field.me, {"rifle"}));
  REQUIRE_OK(field.troops.set_health(field.me, 0.25));
  field.run(1);
  CHECK(plan_of(field)["goal"] == Value("enemy_present"));
  REQUIRE_OK(field.troops.equip(field.me, {"rifle", "", 0, 1}));
  field.run(0.2);
  CHECK(field.troops.actor(field.me)->health == 0.75);
  CHECK(field.state() == "combat");

  Field hazard;
  hazard.spawn({.rank = 5});
  hazard.danger("anomaly", {1, 0, 0}, 4);
  hazard.run(0.5);
  CHECK(plan_of(hazard)["steps"] == Value::array({"evade_hazard"}));
  CHECK(length(hazard.body(hazard.me).velocity) == Approx(3.75).margin(0.1));
  CHECK(hazard.reaches("idle", 2));
  CHECK(distance(hazard.position(), {1, 0, 0}) > 4);
}

TEST_CASE("defect 17: the lair's three radii and the target lock are in force") {
  Field field;
  field.spawn({.kind = "monster", .lair = Vec3{}});
  float farthest = 0;
  const auto watch = [&](double seconds) {
    farthest = 0;
    field.until([&] { return (farthest = std::max(farthest, length(field.position()))) < 0; }, seconds);
  };
  watch(40);
  CHECK(farthest > 2.5F);
  CHECK(farthest < 6);
  field.enemy(8);
  REQUIRE_OK(field.troops.alert(field.me, {0, 0, 8}, field.foe));
  REQUIRE(field.until([&] { return field.count("melee_hit") > 0; }, 6));
  field.body(field.foe).position.z = 12;
  watch(15);
  CHECK(farthest < 9);
  CHECK(field.count("melee_hit") == 1);

  Field lock;
  lock.spawn();
  lock.enemy(6);
  lock.run(0.5);
  const EntityId nearer = lock.dummy({0.5F, 0, 2});
  lock.run(2.4);
  CHECK(lock.soldier().knows.enemy.entity == lock.foe);
  lock.run(0.4);
  CHECK(lock.soldier().knows.enemy.entity == nearer);
}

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
    return field.soldier().knows.enemy.in_view && field.count("shot") > 0 &&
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
  CHECK(plan_of(field).is_null());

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
  CHECK(refusal(troops.set_health(stone, 1)) == Has{"no soldier or actor"});
  CHECK(refusal(troops.kill({7, 7})) == Has{"actor"});
  CHECK(refusal(troops.alert(field.me, {nan, 0, 0})) == Has{"position"});
  CHECK(refusal(troops.add_suspicion(field.me, nan)) == Has{"amount"});
  CHECK(refusal(troops.adjust_morale(stone, 1)) == Has{"no soldier"});
  CHECK(refusal(troops.adjust_condition(field.me, "hunger", nan)) == Has{"amount"});
  CHECK(refusal(troops.set_route(field.me, std::array{Vec3{nan, 0, 0}})) == Has{"route"});
  CHECK(refusal(troops.define_kind("odd", {.cover = {.min_wait = -1}})) == Has{"cover.min_wait"});
  CHECK(field.world.hash() == before);
}
