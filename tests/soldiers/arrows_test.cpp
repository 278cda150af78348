// Every arrow of every state is taken here, and the last check says that none is left out.
#include <functional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

using Act = std::function<void(Field&)>;

struct ArrowCase {
  std::string from;  ///< states, with spaces between
  std::string name;
  std::string to;
  Act before{};        ///< sets the scene, which the soldier then takes in for a while
  Act after{};         ///< once it is in the state
  double seconds = 0;  ///< until it leaves; under 0 is any time
  SoldierOptions options{};
};

constexpr double any_time = -1;

void see(Field& field) { field.enemy(); }
void see_far(Field& field) { field.enemy(9); }
void see_pair(Field& field) {
  field.enemy();
  field.dummy({1, 0, 5.5F});
}
void see_wounded(Field& field) { field.enemy(5, 0.1); }
void see_wounded_ally(Field& field) { field.foe = field.dummy({0, 0, 3}, "us", 0.1); }
void see_with_cover(Field& field) {
  field.enemy(7);
  field.cover({0, 0, 1});
}
void see_corpse(Field& field) {
  field.troops.kill(field.enemy(3)).value();
  field.troops.set_health(field.me, 0.5).value();
}
void hide(Field& field) { field.hide_enemy(); }
void slay(Field& field) { field.troops.kill(field.foe).value(); }
void uncover_body(Field& field) {
  field.troops.add_suspicion(field.me, 0.2).value();
  field.troops.kill(field.enemy()).value();
}
void panic(Field& field) { field.troops.adjust_morale(field.me, -1).value(); }
void shake(Field& field) { field.troops.adjust_morale(field.me, -0.6).value(); }
void wound(Field& field) { field.troops.set_health(field.me, 0.1).value(); }
void disarm(Field& field) { field.troops.equip(field.me, {}).value(); }
void lob(Field& field) { field.danger("grenade", {0, 0, 1}, 3, 1); }
void snipe(Field& field) { field.troops.report_hit(field.me, field.dummy({0, 0, -30}), 0.9).value(); }
void unsettle(Field& field) { field.troops.add_suspicion(field.me, 0.8, Vec3{0, 0, 2}).value(); }
void tip_off(Field& field) { field.troops.alert(field.me, {0, 0, 2}).value(); }
void send_far(Field& field) { field.troops.alert(field.me, {0, 0, 500}).value(); }
void send_back(Field& field) { field.orders.give(field.me, {OrderKind::flee, {}, {0, 0, 5}}).value(); }
void send_on(Field& field) { field.orders.give(field.me, {OrderKind::move_to, {}, {20, 0, 0}}).value(); }
void send_after(Field& field) {
  field.orders.give(field.me, {OrderKind::attack, field.dummy({0, 0, 90}), {0, 0, 90}}).value();
}
void pin(Field& field) { field.world.find<CrowdSystem>()->set_paused(field.me, true).value(); }

Act both(const Act& first, const Act& second) {
  return [=](Field& field) {
    first(field);
    second(field);
  };
}
Act later(double seconds, const Act& act) {
  return both([=](Field& field) { field.run(seconds); }, act);
}
Act word_from_pack(PackLevel level) {
  return [=](Field& field) {
    const EntityId mate = field.dummy({40, 0, 0}, "us");
    field.squads.set_squad("pack", {.gives_orders = false}).value();
    field.squads.join("pack", field.me).value();
    field.squads.join("pack", mate).value();
    field.squads.share_target(mate, {}, {0, 0, 30}).value();
    field.squads.raise_alert(mate, level).value();
  };
}

std::vector<ArrowCase> calm_cases() {
  return {
      {"idle patrol search investigate help_wounded eat_corpse", "enemy_seen", "alert", see},
      {"idle patrol alert search combat take_cover retreat investigate help_wounded eat_corpse kill_wounded "
       "combat_transition",
       "panicked", "flee", tip_off, panic},
      {"idle patrol camp sleep alert search combat take_cover retreat grenade investigate help_wounded "
       "eat_corpse "
       "kill_wounded combat_transition",
       "explosive", "evade_grenade", tip_off, lob},
      {"idle patrol camp sleep alert search combat take_cover", "ordered_back", "retreat", {}, send_back},
      {"idle patrol investigate help_wounded eat_corpse", "hit", "alert", {}, snipe},
      {"idle patrol", "pack_alert", "alert", {}, word_from_pack(PackLevel::alerted)},
      {"idle patrol", "squad_target", "alert", {}, word_from_pack(PackLevel::none)},
      {"idle patrol", "told", "alert", {}, tip_off},
      {"camp sleep", "told", "alert", {}, send_after},
      {"idle patrol", "body_found", "alert", {}, uncover_body},
      {"idle patrol", "suspicious", "alert", {}, unsettle},
      {"idle patrol", "ally_wounded", "help_wounded", see_wounded_ally},
      {"idle patrol", "hungry", "eat_corpse", see_corpse},
      {"idle", "plans", "combat", {}, [](Field& field) { field.danger("anomaly", {}, 2); }, 0, {.rank = 5}},
      {"idle",
       "tired",
       "camp",
       {},
       [](Field& field) { field.troops.adjust_condition(field.me, "stamina", 0.81).value(); }},
      {"idle", "on_duty", "patrol", {}, {}, 0, {.route = {{0, 0, 9}}}},
      {"patrol", "arrived", "idle", {}, {}, 2, {.route = {{0, 0, 9}}}},
      {"camp sleep",
       "in_zone",
       "alert",
       {},
       [](Field& field) {
         field.nav.set_zone({.id = "yard", .kind = ZoneKind::keep_out, .radius = 2}).value();
       }},
      {"camp sleep", "ordered", "patrol", {}, send_on},
      {"camp", "woken", "combat", see, later(0.1, hide), 0.4},
      {"sleep", "woken", "alert", see, later(0.1, hide), 0.8},
      {"alert", "enemy_seen", "combat", see},
      {"alert combat", "enemy_wounded", "kill_wounded", see_wounded},
      {"alert", "hunting", "search", {}, word_from_pack(PackLevel::combat)},
      {"alert", "timed_out", "patrol", tip_off, {}, 5},
      {"search", "gave_up", "idle", tip_off, {}, 8},
      {"investigate", "alarmed", "alert", tip_off, unsettle},
      {"investigate", "timed_out", "patrol", send_far, {}, 10},
      {"investigate", "nothing_found", "patrol", {}, {}, 3},
      {"help_wounded", "helped", "patrol", see_wounded_ally, {}, 5.6},
      {"help_wounded", "timed_out", "patrol", see_wounded_ally, pin, 10},
      {"help_wounded", "not_needed", "patrol", see_wounded_ally,
       [](Field& field) { field.troops.set_health(field.foe, 1).value(); }},
      {"eat_corpse", "eaten", "idle", see_corpse, {}, 4.7},
      {"eat_corpse", "no_corpse", "idle"}};
}

std::vector<ArrowCase> fight_cases() {
  const SoldierOptions grenadier{.rank = 4};
  const SoldierOptions bare{.rank = 1};
  const auto remove_cover = [](Field& field) { field.places.remove({1}); };
  const auto move_enemy = [](Vec3 to) { return [=](Field& field) { field.body(field.foe).position = to; }; };
  return {{"combat take_cover combat_transition", "no_enemy", "idle", see, slay},
          {"combat take_cover retreat combat_transition", "wounded", "wounded", see, wound},
          {"combat take_cover combat_transition", "no_ammo", "retreat", see, disarm},
          {"combat take_cover combat_transition", "shaken", "retreat", see, shake},
          {"combat combat_transition", "grenade", "grenade", see_pair, {}, 0, grenadier},
          {"combat combat_transition", "lost_sight", "search", see, hide, 3},
          {"combat", "cover_found", "take_cover", see_with_cover},
          {"take_cover", "ordered", "combat", see_with_cover, send_on},
          {"take_cover", "grenade", "grenade", both(see_with_cover, see_pair), {}, any_time, grenadier},
          {"take_cover", "no_cover", "combat", see_with_cover, later(1, remove_cover), 1},
          {"take_cover", "flanked", "combat", see_with_cover, later(1, move_enemy({0, 0, 2.5F})), 1},
          {"take_cover", "out_of_range", "combat", see_with_cover, later(1, move_enemy({0, 0, 9.8F})),
           any_time, bare},
          {"take_cover", "lost_sight", "search", see_with_cover, later(0.5, hide), any_time},
          {"grenade", "thrown", "combat", see, {}, 1, grenadier},
          {"grenade", "cannot_throw", "combat", see},
          {"evade_grenade", "clear", "combat", {}, lob, 2},
          {"retreat", "rallied", "combat", see, {}, 2},
          {"retreat", "cover_found", "take_cover", both(see_with_cover, shake)},
          {"retreat", "lost_sight", "search", both(see_with_cover, disarm), later(0.5, hide), 3.5},
          {"retreat", "timed_out", "search", both(see, shake), hide, 8},
          {"retreat", "cornered", "combat", both(see, shake), pin, 8},
          {"retreat", "helpless", "flee", both(see, disarm), pin, 8},
          {"flee", "recovered", "alert", see},
          {"flee", "escaped", "patrol", both(see, shake), {}, any_time},
          {"wounded", "healed", "combat", both(see, wound)},
          {"wounded", "timed_out", "flee", both(see, wound), {}, 15, bare},
          {"wounded", "panicked", "flee", both(see, wound), panic, 0, bare},
          {"kill_wounded", "timed_out", "combat", see_wounded, pin, 8},
          {"kill_wounded", "fight_on", "combat", see_wounded, {}, 4.7},
          {"kill_wounded", "all_clear", "search", see_wounded, slay}};
}

std::vector<ArrowCase> monster_cases() {
  const auto beast = [](const Name& creature) { return SoldierOptions{.creature = creature}; };
  const auto see_near = [](Field& field) { field.enemy(4); };
  const auto back_off = [](Field& field) { field.body(field.foe).position.z = 9.3F; };
  return {{"combat", "no_enemy", "idle", see, slay},
          {"combat", "ordered_back", "retreat", see, send_back},
          {"combat stalk", "panicked", "flee", see, both(wound, shake)},
          {"combat stalk", "lost_sight", "search", see, hide, 3},
          {"combat", "charge", "charge", see, {}, 0, beast("boar")},
          {"combat", "stalk", "stalk", see, {}, 0, beast("bloodsucker")},
          {"combat", "leap", "leap", see_near, {}, 0, beast("snork")},
          {"combat", "psi_attack", "psi_attack", see, {}, 0, beast("controller")},
          {"charge", "hit", "combat", see, {}, 1.15},
          {"charge", "missed", "combat", see, later(0.7, hide), any_time},
          {"charge psi_attack", "lost_sight", "idle", see, hide},
          {"charge", "timed_out", "idle", see, pin, 3.6},
          {"stalk", "close", "combat", see, {}, 1.4},
          {"leap", "hit", "combat", see_near, {}, 0.75},
          {"leap", "missed", "combat", see_near, back_off, 0.75},
          {"psi_attack", "hit", "combat", see, {}, 2},
          {"psi_attack", "missed", "combat", see_far,
           [](Field& field) { field.body(field.foe).position.z = 11; }, 2}};
}

void check_arrow(const Kind& kind, const ArrowCase& row, const std::string& from) {
  INFO(from << " " << row.name);
  Field field;
  field.spawn(kind, row.options);
  auto& brains = *field.world.find<BrainRegistry>();
  brains.set_paused(field.me, true).value();
  if (row.before) row.before(field);
  field.run(3.5);
  brains.set_paused(field.me, false).value();
  field.troops.set_state(field.me, from).value();
  const double entered = field.world.now();
  if (row.after) row.after(field);
  const StateMachine& machine = *field.troops.machine(field.me);
  REQUIRE(field.until([&] { return machine.last_transition()->reason != "forced"; }));
  CHECK(machine.last_transition()->from == Name(from));
  CHECK(machine.last_transition()->reason == Name(row.name));
  CHECK(field.state() == Name(row.to));
  if (row.seconds >= 0) CHECK(field.world.now() - entered == Approx(row.seconds).margin(0.21));
}

/// Returns "state arrow" for each that it took.
std::set<std::string> check_arrows(const Kind& kind, const std::vector<ArrowCase>& rows) {
  std::set<std::string> taken;
  for (const ArrowCase& row : rows) {
    std::istringstream states(row.from);
    for (std::string from; states >> from;) {
      check_arrow(kind, row, from);
      taken.insert(from + ' ' + row.name);
    }
  }
  return taken;
}

}  // namespace

TEST_CASE("every arrow of every state is taken when it should be") {
  Kind human = with_all_handlers(Preset::human);
  Kind mutant = with_all_handlers(Preset::mutant);
  mutant.senses.sight.range = 12;
  human.senses.rate = math::infinity;
  std::set<std::string> taken = check_arrows(human, calm_cases());
  taken.merge(check_arrows(human, fight_cases()));
  taken.merge(check_arrows(mutant, monster_cases()));
  for (const Kind& kind : {human, mutant}) {
    const StateChart chart = soldiers::soldier_chart(kind).value();
    for (const StateChart::Arrow& arrow : chart.arrows()) {
      INFO(arrow.from.view() << " " << arrow.name.view());
      CHECK(taken.contains(arrow.from.str() + ' ' + arrow.name.str()));
    }
  }
}

TEST_CASE("the presets have 14, 14 and 18 states, and the handlers add five") {
  const auto states = [](const Kind& kind) { return soldiers::soldier_chart(kind)->states().size(); };
  CHECK(states(Kind::of(Preset::human)) == 14);
  CHECK(states(Kind::of(Preset::monster)) == 14);
  CHECK(states(Kind::of(Preset::mutant)) == 18);
  CHECK(states(with_all_handlers(Preset::mutant)) == 23);
}

TEST_CASE("the dead never leave that state, and camp and sleep do not end by themselves") {
  Field field;
  field.spawn({.state = "dead"});
  field.enemy();
  const EntityId camper = field.add({.position = {50, 0, 0}, .state = "camp"});
  const EntityId sleeper = field.add({.position = {60, 0, 0}, .state = "sleep"});
  field.run(60);
  CHECK(field.state() == "dead");
  CHECK(field.troops.actor(field.me)->is_dead());
  CHECK(refusal(field.troops.set_state(field.me, "idle")) == "soldier: is dead");
  CHECK(field.world.find<CrowdSystem>()->find(field.me) == nullptr);
  CHECK(field.troops.state(camper) == "camp");
  CHECK(field.troops.state(sleeper) == "sleep");
  CHECK(field.troops.find(sleeper)->opacity == 0.8);

  REQUIRE_OK(field.troops.remove(field.me));
  REQUIRE_OK(field.troops.add(field.me, {.faction = "us"}));
  CHECK(field.reaches("combat", 1));
}

TEST_CASE("a game adds a state of its own, and a step to an elite's plans") {
  Field field;
  const Kind kind;
  goap::PlanTaskOptions plan = soldiers::soldier_plan(kind);
  const auto call_strike = [](const TaskContext& context) {
    context.get<soldiers::Self>().announce("air_strike");
    return Status::running;
  };
  REQUIRE_OK(plan.actions->add({goap::Action("radio").cost(0.5).sets("enemy_present", false), call_strike}));
  StateChart chart = soldiers::soldier_chart(kind, plan).value();
  chart.state("hunt", actions::GoTo{}).reroute("idle", "told", "hunt").on_success("hunt", "idle");
  REQUIRE_OK(field.troops.define_kind("hunter", kind, chart));
  field.spawn({.kind = "hunter", .rank = 5});
  REQUIRE_OK(field.troops.alert(field.me, {0, 0, 6}));
  REQUIRE(field.reaches("hunt", 1));
  REQUIRE(field.reaches("idle", 3));
  CHECK(field.position() == Near{{0, 0, 6}, 0.5F});
  field.enemy(12);
  field.run(1);
  CHECK(field.count("air_strike") > 0);
  CHECK(field.count("shot") == 0);
  CHECK(refusal(field.troops.define_kind("immortal", kind, StateChart().state("idle"))) ==
        Has{"needs the state \"dead\""});
}
