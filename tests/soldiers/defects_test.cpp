// What alife's code gets wrong, and what its manual only promises.
#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A wall from (0, 4) to (9, 5), with a way round its east end.
void lay_wall(Field& field) {
  field.lay_map({"............", "............", "............", "............", "#########...",
                 "............", "............", "............", "............"});
}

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
  CHECK(field.plan()["steps"] == Value::array({"attack"}));
  CHECK(field.count("shot") > 0);
  field.cover({0, 0, -2});
  field.run(0.7);
  CHECK(field.plan()["steps"] == Value::array({"take_cover", "fire_from_cover"}));
  field.run(2);
  CHECK(field.soldier().in_cover);
  REQUIRE_OK(field.troops.equip(field.me, {"rifle"}));
  REQUIRE_OK(field.troops.set_health(field.me, 0.25));
  field.run(1);
  CHECK(field.plan()["goal"] == Value("enemy_present"));
  REQUIRE_OK(field.troops.equip(field.me, {"rifle", "", 0, 1}));
  field.run(0.2);
  CHECK(field.troops.actor(field.me)->health == 0.75);
  CHECK(field.state() == "combat");

  Field hazard;
  hazard.spawn({.rank = 5});
  hazard.danger("anomaly", {1, 0, 0}, 4);
  hazard.run(0.5);
  CHECK(hazard.plan()["steps"] == Value::array({"evade_hazard"}));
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
  CHECK(lock.troops.actor(lock.me)->knows.enemy.entity == lock.foe);
  lock.run(0.4);
  CHECK(lock.troops.actor(lock.me)->knows.enemy.entity == nearer);
}

TEST_CASE("one who is shaken in cover stays there, keeps firing and gets its nerve back") {
  Field field;
  field.spawn();
  field.enemy(7);
  const PlaceId spot = field.cover({0, 0, 1});
  REQUIRE(field.until([&] { return field.soldier().in_cover; }, 2));
  REQUIRE_OK(field.troops.adjust_morale(field.me, -0.6));
  field.log.clear();
  field.run(10);
  CHECK(field.places.holds(spot, field.me));
  CHECK(field.count("state_changed") == 0);
  CHECK(field.count("shot") >= 15);
  CHECK(field.soldier().morale.value() == 0);
}

TEST_CASE("a long run for cover is made from one enemy, and not from several") {
  const bool is_alone = GENERATE(true, false);
  Field field;
  field.spawn();
  field.enemy(7);
  if (!is_alone) field.dummy({1, 0, 8});
  field.cover({7, 0, 3});
  CHECK(field.reaches("take_cover", 1) == is_alone);
}
