// The parts that need no world, against alife's own outputs. A pixel is 1/32 m, and its y is our z.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "field.hpp"

using namespace wits;
using namespace wits::soldiers;
using namespace wits::test;

namespace {

/// One row, by the names of its table's columns.
struct Row {
  const Value& table;
  const Value& cells;

  const Value& operator[](std::string_view column) const {
    std::size_t index = 0;
    for (const std::string_view side : {"inputs", "outputs"}) {
      for (const Value& name : table[side].elements()) {
        if (name == Value(column)) return cells[index];
        ++index;
      }
    }
    FAIL("no column " << column);
    return cells;
  }
  [[nodiscard]] double number(std::string_view column) const { return (*this)[column].as_number(); }
  [[nodiscard]] std::uint32_t count(std::string_view column) const {
    return static_cast<std::uint32_t>(number(column));
  }
  [[nodiscard]] float metres(std::string_view column) const {
    return static_cast<float>(number(column) / 32);
  }
  [[nodiscard]] bool flag(std::string_view column) const { return (*this)[column].as_bool(); }
  [[nodiscard]] Name word(std::string_view column) const {
    return (*this)[column].is_null() ? Name{} : (*this)[column].as_string();
  }
  [[nodiscard]] std::optional<Vec3> point(std::string_view column) const {
    const Value& xy = (*this)[column];
    if (xy.is_null()) return std::nullopt;
    return Vec3{xy[0].as_number() / 32, 0, xy[1].as_number() / 32};
  }
};

/// Calls `visit(table, run)` for a table, or for each run of a series.
void for_runs(std::string_view name, const std::function<void(const Value&, const Value&)>& visit) {
  for (const std::string& file : case_files("", "alife-cases.json")) {
    const Value cases = parse_json(read_file(file)).value();
    const Value& table =
        cases["tables"].find(name) != nullptr ? cases["tables"][name] : cases["series"][name];
    const std::span<const Value> runs =
        table["runs"].is_array() ? table["runs"].elements() : std::span(&table, 1);
    for (const Value& run : runs) {
      REQUIRE(!run["rows"].elements().empty());
      visit(table, run);
    }
  }
}

void for_rows(const Value& table, const Value& run, const std::function<void(const Row&)>& visit) {
  for (const Value& cells : run["rows"].elements()) {
    INFO(cells.to_json());
    visit({table, cells});
  }
}

void for_rows(std::string_view name, const std::function<void(const Row&)>& visit) {
  for_runs(name, [&](const Value& table, const Value& run) { for_rows(table, run, visit); });
}

Approx about(double value) { return Approx(value).margin(1e-5); }

}  // namespace

TEST_CASE("weapons, grenades, medkits and loadouts match alife", "[cases]") {
  const Armory armory;
  for_rows("select_best_weapon", [&](const Row& row) {
    const Weapon unscored;
    const auto carried = [&](std::string_view slot, std::string_view rounds) -> Carried {
      if (row[slot].is_null()) return {};
      const Weapon* weapon = armory.find(row.word(slot).view());
      return {weapon != nullptr ? weapon : &unscored, row.count(rounds)};
    };
    const std::array slots{carried("primary", "primary_ammo"), carried("secondary", "secondary_ammo")};
    const auto slot =
        armory.choose(slots, row.metres("distance"), row.count("enemy_count"), row.number("hp_ratio"));
    CHECK(row.word("slot") == Name(slot ? std::array{"primary", "secondary"}[*slot] : ""));
  });
  for_rows("should_throw_grenade", [](const Row& row) {
    CHECK(GrenadeOptions{}.should_throw(row.count("grenades"), row.count("enemy_count"),
                                        row.metres("distance")) == row.flag("throws"));
  });
  for_rows("should_use_medkit", [](const Row& row) {
    CHECK(MedkitOptions{}.should_use(row.count("medkits"), row.number("hp_ratio"), row.flag("in_combat")) ==
          row.flag("uses"));
  });
  for_rows("loadout", [&](const Row& row) {
    const Loadout wanted{row.word("primary"), row.word("secondary"), row.count("grenades"),
                         row.count("medkits")};
    CHECK(to_json(armory.loadout_for(static_cast<std::int32_t>(row.number("rank")),
                                     row.word("preference").view())) == to_json(wanted));
  });
}

TEST_CASE("transition rules, abilities, facts and goals match alife", "[cases]") {
  for_rows("combat_transitions", [](const Row& row) {
    CombatSituation now{row.number("hp_ratio"),
                        row.number("morale"),
                        row.flag("is_panicked"),
                        row.number("lost_sight_ms") / 1000,
                        row.metres("distance"),
                        row.count("visible_enemies"),
                        row.count("grenades"),
                        row.flag("can_switch_target"),
                        {},
                        row.flag("explosive_danger"),
                        row.flag("has_ammo")};
    if (!row["ms_since_wounded"].is_null()) now.since_wounded = row.number("ms_since_wounded") / 1000;
    const std::optional<CombatRule> rule = TransitionRules{}.first_match(now);
    CHECK(Name(rule ? state_after(*rule) : "") == row.word("next_state"));
  });
  const Vector<AbilityRule> abilities = default_ability_rules();
  for_rows("monster_ability", [&](const Row& row) {
    const AbilityRule* rule =
        choose_ability(abilities, row.word("monster_type").view(), row.metres("distance"),
                       row.metres("attack_range"), row.number("melee_cooldown_left_ms") / 1000);
    CHECK((rule != nullptr ? rule->ability : Name{}) == row.word("ability"));
  });
  for_rows("world_state_and_goal", [](const Row& row) {
    const std::string bits = row.word("flag_bits").str();
    const auto flag = [&](std::string_view name) {
      const auto order = row.table["flag_order"].elements();
      return bits.at(static_cast<std::size_t>(std::ranges::find(order, Value(name)) - order.begin())) == '1';
    };
    const PlanSituation now{row.number("hp_ratio"),     0.3,
                            flag("is_alive"),           flag("has_weapon"),
                            flag("has_ammo"),           flag("in_cover"),
                            flag("see_enemy"),          flag("enemy_present"),
                            flag("enemy_in_range"),     flag("has_danger"),
                            flag("has_danger_grenade"), flag("enemy_wounded"),
                            flag("near_anomaly_zone"),  flag("is_panicked")};
    goap::State facts;
    now.write_facts(facts);
    std::string found;
    for (const Value& fact : row.table["fact_order"].elements())
      found += facts.get<bool>(fact.as_string()).value() ? '1' : '0';
    CHECK(facts.size() == 17);
    CHECK(found == row.word("fact_bits").str());
    const SoldierGoal& goal = soldier_goals.at(choose_goal(now));
    CHECK(Name(goal.name) == row.word("goal_rule"));
    CHECK(choose_goal(now) == row.count("goal_priority"));
    CHECK(Name(goal.fact) == row.word("goal_fact"));
    CHECK(goal.value == row.flag("goal_value"));
  });
}

TEST_CASE("directions and animation keys match alife", "[cases]") {
  const auto compass = [](const Row& row) { return compass_of({row.metres("vx"), 0, row.metres("vy")}); };
  for_rows("direction", [&](const Row& row) { CHECK(to_value(compass(row)) == row["direction"]); });
  const AnimationOptions options;
  for_rows("animation_request", [&](const Row& row) {
    const AnimationRequest request =
        options.request(row.word("state").view(), row.word("weapon").view(), compass(row));
    CHECK(request.key == row.word("key"));
    CHECK(request.loop == row.flag("loop"));
    CHECK(request.frame_rate == row.number("frame_rate"));
    CHECK(to_value(request.layer) == row["layer"]);
  });
}

TEST_CASE("suspicion matches alife", "[cases]") {
  for_runs("suspicion", [](const Value& table, const Value& run) {
    const SuspicionOptions options{run["config"]["decay_per_s"].as_number(),
                                   run["config"]["max_level"].as_number()};
    Suspicion suspicion;
    for_rows(table, run, [&](const Row& row) {
      const Name op = row.word("op");
      if (op == "add") suspicion.add(row.number("amount"), row.point("position_xy"), options);
      if (op == "update") suspicion.update(row.number("amount"), options);
      if (op == "clear") suspicion.clear();
      if (op == "clear_position") suspicion.clear_position();
      CHECK(suspicion.level() == about(row.number("level")));
      CHECK(suspicion.is_alert(options) == row.flag("alert"));
      CHECK(to_json(suspicion.position()) == to_json(row.point("last_position_xy")));
    });
  });
}

TEST_CASE("conditions match alife", "[cases]") {
  for_runs("conditions", [](const Value& table, const Value& run) {
    const Value& config = run["config"];
    auto options = Kind{}.conditions;
    options.other_per_second = -config["default_decay_per_s"].as_number();
    options.max_level = config["max_level"].as_number();
    for (const auto& [name, decay] : config["channel_decay_per_s"].members())
      options.drives.push_back({name, -decay.as_number()});
    DriveBank bank = DriveBank::create(options).value();
    for_rows(table, run, [&](const Row& row) {
      const Name op = row.word("op");
      const Name channel = row.word("channel");
      if (op == "apply") bank.raise(channel, row.number("amount")).value();
      if (op == "recover") bank.lower(channel, row.number("amount")).value();
      if (op == "update") bank.update(row.number("amount"));
      if (op == "clear") channel.empty() ? bank.clear() : bank.set(channel, 0).value();
      for (const Value& name : table["outputs"].elements())
        CHECK(bank.level(name.as_string()) == about(row.number(name.as_string())));
    });
  });
}

TEST_CASE("morale matches alife when panic does not wear off", "[cases]") {
  for_runs("morale", [](const Value& table, const Value& run) {
    const Value& config = run["config"];
    const MoraleOptions options{config["shaken_threshold"].as_number(), config["panic_threshold"].as_number(),
                                config["stable_recovery_per_s"].as_number(),
                                config["shaken_recovery_per_s"].as_number(), 0};
    Morale morale;
    for_rows(table, run, [&](const Row& row) {
      row.word("op") == "adjust" ? morale.adjust(row.number("amount"))
                                 : morale.update(row.number("amount"), options);
      CHECK(morale.value() == about(row.number("morale")));
      CHECK(to_value(morale.state(options)) == row["state"]);
    });
  });
}

TEST_CASE("defect 3: a torso clip ends, and the legs play again") {
  const AnimationOptions options;
  const AnimationRequest firing = options.request("combat", "rifle", Compass::n);
  const AnimationRequest running = options.request("flee", "rifle", Compass::n);
  AnimationController controller;
  CHECK(controller.request(firing, 0));
  CHECK_FALSE(controller.request(firing, 0.1));
  CHECK_FALSE(controller.request(running, 0.1));
  CHECK(controller.request(running, 1));
  CHECK(controller.request(firing, 1.1));
  controller.force(running, 1.2);
  CHECK(controller.current().key == "run_rifle_N");

  Field field;
  field.spawn();
  field.enemy();
  REQUIRE(field.reaches("combat"));
  field.step();
  REQUIRE_OK(field.troops.kill(field.me));
  field.run(1);
  CHECK(field.count("animation", "combat_rifle_S") == 1);
  CHECK(field.events("animation").back().detail == "death_rifle");
}

TEST_CASE("a direction is kept through small changes, and a voice line through its cooldown") {
  DirectionCache cache;
  CHECK(cache.resolve({1, 0, 0.41F}) == Compass::e);
  CHECK(cache.resolve({1, 0, 0.45F}) == Compass::e);
  CHECK(cache.resolve({1, 0, 0.5F}) == Compass::se);

  VoiceTracker voice;
  CHECK(voice.can_say(Voice::alert, 0));
  voice.mark(Voice::alert, 0);
  voice.mark(Voice::death, 0);
  CHECK_FALSE(voice.can_say(Voice::alert, 4.99));
  CHECK(voice.can_say(Voice::alert, 5));
  CHECK(voice.can_say(Voice::death, 0));
  CHECK(voice.can_say(Voice::combat, 0));
}

TEST_CASE("defects 2 and 16: the filters see past a right angle, and work on the caller's own lists") {
  const Vector<Contact> all{{{1, 1}, {0, 0, 5}},
                            {{2, 1}, {4, 0, -4}, true, -5},
                            {{3, 1}, {0, 0, -5}, true, -6},
                            {{4, 1}, {0, 0, 2}, false}};
  Vector<Contact> wide = all;
  Vector<Contact> narrow = all;
  keep_visible(wide, {}, {0, 0, 1}, {.half_angle = math::radians(150)});
  keep_visible(narrow, {}, {0, 0, 1}, {.half_angle = math::radians(30)});
  CHECK(wide.size() == 2);
  CHECK(narrow.size() == 1);
  keep_visible(narrow, {}, {0, 0, 1}, {}, [](Vec3, Vec3) { return false; });
  CHECK(narrow.empty());

  Vector<Contact> listeners = all;
  keep_hearing(listeners, {0, 0, 5}, 10);
  REQUIRE(listeners.size() == 3);
  CHECK(listeners.front().confidence == 1);
  CHECK(listeners.back().confidence == 0);
  keep_fresh(listeners, 0);
  CHECK(listeners.size() == 2);
  CHECK(closest(listeners, {4, 0, -3}) == &listeners[1]);

  Field field;
  field.spawn();
  Vector<Contact> hostile{
      {field.enemy()}, {field.dummy({1, 0, 3}, "us")}, {field.dummy({2, 0, 3}, "birds")}, {field.me}};
  Vector<Contact> friendly = hostile;
  keep_friendly(friendly, *field.world.find<Relations>(), field.me);
  REQUIRE(friendly.size() == 1);
  CHECK(friendly[0].entity == hostile[1].entity);
  keep_hostile(hostile, *field.world.find<Relations>(), field.me);
  REQUIRE(hostile.size() == 1);
  CHECK(hostile[0].entity == field.foe);
}

TEST_CASE("a file of kinds builds on presets and earlier kinds") {
  const Roster roster = Roster::read(R"({"schema": "wits-soldiers", "version": 1,
    "factions": {"us": {"hostileTo": ["birds"]}},
    "kinds": {
      "Sentry": {"base": "guard", "body": {"speed": 2}, "arrows": [{"from": "idle", "name": "tired", "to": null}],},
      "guard": {"handlers": ["investigate"], "arrows": [{"name": "suspicious", "to": "investigate"}],
                "armory": {"weapons": [{"name": "rifle", "damage": 9}, {"name": "bow", "max_range": 20}]}},
      "boar": {"base": "mutant"}}})")
                            .value();
  Field field;
  REQUIRE_OK(field.troops.define_roster(roster));
  REQUIRE_OK(field.troops.define_roster(roster));
  const Kind& sentry = *field.troops.find_kind("Sentry");
  CHECK(sentry.arrows.size() == 2);
  CHECK(sentry.armory.find("rifle")->damage == 9);
  CHECK(sentry.armory.find("rifle")->rate == 2);
  CHECK(sentry.armory.find("bow") != nullptr);
  CHECK(hash_of(from_json<Kind>(to_json(sentry)).value()) == hash_of(sentry));

  field.spawn({.kind = "Sentry"});
  REQUIRE_OK(field.troops.adjust_condition(field.me, "stamina", 1));
  field.run(1);
  CHECK(field.state() == "idle");
  REQUIRE_OK(field.troops.add_suspicion(field.me, 1, Vec3{0, 0, 30}));
  field.run(2);
  CHECK(field.state() == "investigate");
  CHECK(length(field.body(field.me).velocity) == Approx(2).margin(0.05));

  field.spawn({.position = {50, 0, 0}, .kind = "boar"});
  field.dummy({50, 0, 6}, "birds");
  CHECK(field.reaches("charge", 1));

  Roster clashing{.factions = {{"new"}}, .kinds = {{"fresh"}, {"guard"}, {"guard"}}};
  CHECK(refusal(field.troops.define_roster(clashing)) == Has{"\"guard\" is already registered"});
  CHECK(field.troops.find_kind("fresh") == nullptr);
  CHECK(field.world.find<Relations>()->find_group("new") == nullptr);
}

TEST_CASE("a bad file of kinds is refused with its place and the nearest name") {
  const auto refusal_of = [](const std::string& kind) {
    return refusal(Roster::read(
        "{\"schema\": \"wits-soldiers\", \"version\": 1, \"kinds\": {\"x\":\n" + kind + "}}", "a.json"));
  };
  const std::vector<std::pair<std::string, std::string>> rows{
      {R"({"combat": {"rnage": 3}})", "did you mean \"range\""},
      {R"({"base": "humna"})", "did you mean \"human\""},
      {R"({"handlers": ["investigat"]})", "did you mean \"investigate\""},
      {R"({"arrows": [{"name": "suspicous", "to": "camp"}]})", "did you mean \"suspicious\""},
      {R"({"arrows": [{"name": "suspicious", "to": "investigate"}]})", "unknown state \"investigate\""},
      {R"({"arrows": [{"from": "idel", "name": "tired", "to": null}]})", "did you mean \"idle\""},
      {R"({"base": "mutant", "abilities": [{"ability": "stlak"}]})", "did you mean \"stalk\""},
      {R"({"armory": {"loadouts": [{"rank": 1, "primary": "rifel"}]}})", "did you mean \"rifle\""},
      {R"({"armory": {"weapons": [7]}})", "must be an object"},
      {R"({"cover": {"min_wait": 9}})", "must not be more than max_wait"},
      {R"({"body": {"speed": -1}})", "kinds.x.body.speed"},
      {"3", "must be an object"}};
  for (const auto& [kind, cause] : rows) {
    CHECK(refusal_of(kind) == Has{cause});
    CHECK(refusal_of(kind) == Has{"a.json:2:"});
  }
}

TEST_CASE("a faction that looks misspelt is refused, and one that is just unknown is not") {
  const auto refusal_of = [](const std::string& enemy) {
    return refusal(Roster::read(R"({"schema": "wits-soldiers", "version": 1, "factions": {"bandits": {},
        "army": {"hostile_to": [")" +
                                enemy + R"("]}}})"));
  };
  CHECK(refusal_of("bandit") == Has{"did you mean \"bandits\""});
  CHECK(refusal_of("bandits") == "accepted");
  CHECK(refusal_of("wildlife") == "accepted");
}
