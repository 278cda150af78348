#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/governors.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A healthy actor at the origin with every ability, and one enemy along x.
GovernorObservation facing(float distance) {
  return {.actor = {.hp = 100,
                    .max_hp = 100,
                    .resource = 100,
                    .abilities = {"knight-area", "knight-rush", "hunter-roll", "trap", "hunter-rite",
                                  "mage-ward", "blink"}},
          .enemies = {{.id = "orc", .position = {distance, 0, 0}, .hp = 50, .max_hp = 50}}};
}

GovernorObservation telegraphed(float distance) {
  GovernorObservation seen = facing(distance);
  seen.enemies[0].telegraphing = true;
  return seen;
}

GovernorObservation mobbed(float distance, double resource = 100) {
  GovernorObservation seen = facing(distance);
  seen.enemies[0].cluster_size = 3;
  seen.actor.resource = resource;
  return seen;
}

GovernorObservation with_ready(GovernorObservation seen, Vector<Name> actions) {
  seen.actor.ready_actions = std::move(actions);
  return seen;
}

GovernorObservation untrained(GovernorObservation seen) {
  seen.actor.abilities.clear();
  return seen;
}

GovernorDecision decided(std::string_view name, const GovernorObservation& seen) {
  return ClassGovernor::create(name)->decide(seen).value();
}

/// The action, the reason for waiting, or else the kind of intent.
Name does(std::string_view name, const GovernorObservation& seen) {
  const Intent intent = decided(name, seen).intent;
  return intent.name.empty() ? to_value(intent.kind).as_string() : intent.name;
}

Value aimed_at(const char* id) { return Value::object({{"targetId", id}}); }

GovernorObservation random_observation(Random& random) {
  const auto coin = [&] { return random.below(2) == 0; };
  const auto point = [&] {
    const auto x = static_cast<float>(random.between(-9, 9));
    return Vec3{x, 0, static_cast<float>(random.between(-4, 4))};
  };
  GovernorObservation seen = facing(0);
  GovernorActor& actor = seen.actor;
  actor.hp = random.between(1, 100);
  actor.resource = random.between(0, 50);
  for (bool* flag : {&actor.heal_available, &actor.guarding, &actor.movement_available}) *flag = coin();
  std::erase_if(actor.abilities, [&](const Name&) { return coin(); });
  actor.ready_actions.emplace();
  seen.enemies.resize(random.below(5));
  for (GovernorEnemy& enemy : seen.enemies) {
    enemy = {std::to_string(random.next_uint32()),
             point(),
             random.between(-10, 50),
             random.between(50, 300),
             coin(),
             coin()};
  }
  for (auto* place : {&seen.recovery, &seen.objective}) {
    if (coin()) *place = GovernorObjective{.position = point()};
  }
  return seen;
}

}  // namespace

TEST_CASE("the knight closes in and rushes and strikes and sweeps groups") {
  CHECK(decided("knight", facing(3.51F)).intent == Intent::move_to({3.51F, 0, 0}, 1.05));
  CHECK(does("knight", facing(3.5F)) == "knight:rush");
  CHECK(does("knight", facing(1.61F)) == "knight:rush");
  CHECK(decided("knight", facing(1.6F)).intent == Intent::action("knight:strike", aimed_at("orc")));
  CHECK(does("knight", untrained(facing(2))) == "move-to");
  CHECK(does("knight", mobbed(1, 20)) == "knight:area");
  CHECK(does("knight", mobbed(1, 19)) == "knight:strike");
  CHECK(does("knight", untrained(mobbed(1))) == "knight:strike");
}

TEST_CASE("the knight holds its guard through a telegraph and releases it before moving") {
  CHECK(does("knight", telegraphed(2.51F)) == "knight:rush");
  GovernorObservation seen = telegraphed(2.5F);
  seen.enemies.push_back({.id = "rat", .position = {1, 0, 0}});
  CHECK(decided("knight", seen).intent == Intent::action("knight:block", aimed_at("orc")));
  seen.actor.guarding = true;
  CHECK(does("knight", seen) == "hold-guard-through-telegraph");
  seen.enemies[0].telegraphing = false;
  CHECK(decided("knight", seen).intent == Intent::action("knight:unblock"));
  CHECK(does("knight", with_ready(seen, {"knight_strike"})) == "action-not-ready");
  seen.enemies.clear();
  seen.objective = GovernorObjective{.position = {9, 0, 0}};
  CHECK(does("knight", seen) == "knight:unblock");
  seen.actor.guarding = false;
  CHECK(does("knight", seen) == "move-to");
}

TEST_CASE("the hunter keeps its band and rolls and traps and saves its rite for bosses") {
  CHECK(does("hunter", facing(8.1F)) == "move-to");
  CHECK(does("hunter", facing(8)) == "hunter:shoot");
  CHECK(does("hunter", facing(3)) == "hunter:shoot");
  CHECK(decided("hunter", facing(2.9F)).intent == Intent::action("hunter:roll"));
  CHECK(does("hunter", untrained(facing(2.9F))) == "hunter:shoot");
  CHECK(decided("hunter", with_ready(facing(3.9F), {})).intent == Intent::move_away({3.9F, 0, 0}, 1.15));
  CHECK(does("hunter", with_ready(facing(4), {})) == "action-not-ready");
  CHECK(does("hunter", telegraphed(8)) == "hunter:roll");
  CHECK(does("hunter", telegraphed(8.1F)) == "move-to");
  CHECK(does("hunter", mobbed(6)) == "hunter:trap");
  CHECK(does("hunter", untrained(mobbed(6))) == "hunter:shoot");
  GovernorObservation boss = facing(6);
  boss.enemies[0].max_hp = 179;
  CHECK(does("hunter", boss) == "hunter:shoot");
  boss.enemies[0].max_hp = 180;
  boss.actor.resource = 30;
  CHECK(does("hunter", boss) == "hunter:rite");
  CHECK(does("hunter", with_ready(boss, {"hunter_shot"})) == "hunter:shoot");
  boss.actor.resource = 29;
  CHECK(does("hunter", boss) == "hunter:shoot");
  boss.enemies[0].line_of_sight = false;
  CHECK(does("hunter", boss) == "move-to");
}

TEST_CASE("the mage wards and blinks and blasts groups and falls back to bolts or retreat") {
  CHECK(decided("mage", telegraphed(5)).intent == Intent::action("mage:ward"));
  CHECK(does("mage", telegraphed(5.1F)) == "mage:bolt");
  CHECK(decided("mage", facing(2.9F)).intent == Intent::action("mage:blink", aimed_at("orc")));
  CHECK(does("mage", untrained(telegraphed(2.9F))) == "mage:bolt");
  CHECK(does("mage", untrained(mobbed(6, 25))) == "mage:cast-area");
  CHECK(does("mage", mobbed(6, 24)) == "mage:bolt");
  CHECK(does("mage", facing(9)) == "mage:bolt");
  CHECK(does("mage", facing(9.1F)) == "move-to");
  CHECK(does("mage", with_ready(facing(6), {})) == "move-away");
  GovernorObservation hidden = facing(6);
  hidden.enemies[0].line_of_sight = false;
  CHECK(does("mage", hidden) == "move-to");
}

TEST_CASE("a special that is cooling down falls through to the next rule") {
  CHECK(does("knight", with_ready(mobbed(1), {"knight_strike"})) == "knight:strike");
  CHECK(does("knight", with_ready(telegraphed(2), {"knight_strike"})) == "move-to");
  CHECK(does("hunter", with_ready(mobbed(2), {"hunter_trap"})) == "hunter:trap");
  CHECK(does("hunter", with_ready(mobbed(2), {"hunter_shot"})) == "hunter:shoot");
  CHECK(does("mage", with_ready(mobbed(2), {"mage_bolt"})) == "mage:bolt");
  CHECK(does("knight", with_ready(mobbed(1), {})) == "action-not-ready");
}

TEST_CASE("locked movement waits rather than striking out of reach") {
  GovernorObservation seen = facing(6);
  seen.actor.movement_available = false;
  CHECK(does("knight", seen) == "movement-locked");
  CHECK(does("hunter", seen) == "hunter:shoot");
}

TEST_CASE("the target is the first nearest living enemy on the ground") {
  GovernorObservation seen = facing(7);
  seen.enemies.push_back({.id = "corpse", .position = {1, 0, 0}, .hp = 0, .telegraphing = true});
  seen.enemies.push_back({.id = "bat", .position = {0, 30, 6}});
  CHECK(decided("mage", seen).intent == Intent::action("mage:bolt", aimed_at("bat")));
  seen.enemies.push_back({.id = "rat", .position = {-6, 0, 0}});
  CHECK(decided("mage", seen).intent == Intent::action("mage:bolt", aimed_at("bat")));
}

TEST_CASE("an area attack needs a group that stands together, in range and in sight") {
  CHECK(does("knight", mobbed(2.5F)) == "knight:area");
  CHECK(does("knight", mobbed(2.6F)) == "knight:rush");
  CHECK(does("knight", mobbed(50)) == "move-to");
  CHECK(does("mage", mobbed(9)) == "mage:cast-area");
  CHECK(does("mage", mobbed(9.1F)) == "move-to");
  GovernorObservation hidden = mobbed(6);
  hidden.enemies[0].line_of_sight = false;
  CHECK(does("mage", hidden) == "move-to");

  GovernorObservation seen = facing(6);
  seen.enemies.push_back({.id = "near", .position = {10, 0, 0}});
  seen.enemies.push_back({.id = "far", .position = {6, 0, 4.1F}});
  seen.enemies.push_back({.id = "corpse", .position = {7, 0, 0}, .hp = 0});
  CHECK(does("mage", seen) == "mage:bolt");
  seen.enemies[2].position.z = 4;
  CHECK(does("mage", seen) == "mage:cast-area");
}

TEST_CASE("at low health every class ends its fight, whether or not its health comes back") {
  for (std::uint64_t seed = 1; seed <= 120; ++seed) {
    Random random = Random::mixed(seed, 0);
    const char* const name = std::array{"knight", "hunter", "mage"}[seed % 3];
    INFO(name << ", seed " << seed);
    ClassGovernor governor = ClassGovernor::create(name).value();
    GovernorObservation seen = untrained(facing(static_cast<float>(random.between(1, 30))));
    GovernorActor& actor = seen.actor;
    GovernorEnemy& orc = seen.enemies[0];
    actor.hp = random.between(1, 15);
    actor.regenerates = random.below(2) == 0;
    const float farthest = math::larger(orc.position.x, 12.5F);
    bool has_fled = false;
    for (int tick = 0; tick < 1000 && orc.hp > 0; ++tick) {
      const GovernorDecision decision = governor.decide(seen).value();
      has_fled = has_fled || decision.goal == GovernorGoal::survive;
      if (decision.intent.kind == IntentKind::move_to) actor.position.x += 0.5F;
      if (decision.intent.kind == IntentKind::move_away) actor.position.x -= 0.5F;
      if (decision.intent.kind == IntentKind::action) orc.hp -= 10;
      if (actor.regenerates) actor.hp += 0.1;
      REQUIRE(distance(actor.position, orc.position) <= farthest);
    }
    CHECK(orc.hp <= 0);
    CHECK(has_fled == actor.regenerates);
  }
}

TEST_CASE("low health heals or else defends or else recovers or else flees") {
  GovernorObservation seen = telegraphed(4);
  seen.actor.heal_available = true;
  seen.recovery = GovernorObjective{
      .position = {0, 0, 9}, .action = "pray", .payload = 7, .radius = 2.0F, .waypoint = Vec3{-1, 0, 1}};
  seen.actor.hp = 31;
  CHECK(decided("mage", seen).goal == GovernorGoal::combat);
  seen.actor.hp = 30;
  CHECK(decided("mage", seen) == GovernorDecision{GovernorGoal::survive, "heal", Intent::action("use-heal")});
  seen.actor.ready_actions = {"mage_ward", "mage_bolt"};
  CHECK(decided("mage", seen) ==
        GovernorDecision{GovernorGoal::survive, "ward", Intent::action("mage:ward")});
  seen.enemies[0].telegraphing = false;
  CHECK(decided("mage", seen).intent == Intent::move_to({-1, 0, 1}));
  seen.actor.position = {-1, 0, 1};
  CHECK(does("mage", seen) == "move-to");
  seen.actor.position = {0, 0, 7};
  CHECK(decided("mage", seen).intent == Intent::action("pray", 7));
  seen.recovery->ready = false;
  CHECK(does("mage", seen) == "action-not-ready");

  seen.recovery.reset();
  seen.actor.hp = 20;
  CHECK(decided("mage", seen).goal == GovernorGoal::combat);
  seen.actor.hp = 19;
  CHECK(decided("mage", seen) ==
        GovernorDecision{GovernorGoal::survive, "flee", Intent::move_away({4, 0, 0})});
  seen.actor.movement_available = false;
  CHECK(does("mage", seen) == "mage:bolt");
}

TEST_CASE("the goals compete in their order of urgency") {
  GovernorObservation seen = facing(8);
  seen.actor.hp = 10;
  seen.actor.regenerates = true;
  seen.interactable = GovernorObjective{.position = {1.25F, 0, 0}, .action = "open"};
  seen.objective = GovernorObjective{.position = {0, 0, 1.26F}};
  seen.exploration_targets = {{5, 0, 5}, {1, 0, 1}};
  CHECK(decided("knight", seen).goal == GovernorGoal::survive);
  seen.actor.hp = 100;
  CHECK(decided("knight", seen) ==
        GovernorDecision{GovernorGoal::interact, "interact", Intent::action("open")});
  seen.enemies[0].position.x = 7.9F;
  CHECK(decided("knight", seen).goal == GovernorGoal::combat);
  seen.enemies[0].hp = 0;
  seen.interactable->position.x = 1.26F;
  CHECK(decided("knight", seen) ==
        GovernorDecision{GovernorGoal::objective, "objective", Intent::move_to({0, 0, 1.26F})});
  seen.objective->position.z = 1.25F;
  CHECK(does("knight", seen) == "stop");
  seen.objective->action = "pull";
  CHECK(does("knight", seen) == "pull");
  seen.objective.reset();
  CHECK(decided("knight", seen) ==
        GovernorDecision{GovernorGoal::explore, "explore", Intent::move_to({5, 0, 5})});
  seen.exploration_targets.clear();
  CHECK(decided("knight", seen) == GovernorDecision{GovernorGoal::idle, "idle", Intent::stop()});
}

TEST_CASE("a binding's payload gains the target and earlier intents keep theirs") {
  const auto options = from_json<ClassGovernorOptions>(
      R"({"healThreshold": 0.5, "actions": {"hunter_shot":
          {"action": "combat:use", "payload": {"actionId": "hunter:shoot", "targetId": "stale"}}}})",
      {.authored = true});
  ClassGovernor governor = ClassGovernor::create("hunter", options.value()).value();
  GovernorObservation seen = facing(6);
  const Intent first = governor.decide(seen)->intent;
  seen.enemies[0].id = "troll";
  const Intent second = governor.decide(seen)->intent;
  CHECK(first == Intent::action("combat:use", aimed_at("orc").set("actionId", "hunter:shoot")));
  CHECK(second.payload == aimed_at("troll").set("actionId", "hunter:shoot"));
  seen.actor.hp = 32;
  seen.actor.regenerates = true;
  CHECK(governor.decide(seen)->rule == "flee");
}

TEST_CASE("a game tunes a class or adds its own") {
  CHECK(ClassGovernor::create(knight_policy({.reach = 3}).value())->decide(facing(3))->rule == "strike");

  const auto behind = [](const CombatSituation& now) {
    return Intent::move_to(now.enemy->position + Vec3{1, 0, 0});
  };
  const ClassPolicy rogue{.name = "rogue",
                          .actions = {{"stab", {"rogue:stab"}},
                                      {"vanish", {"rogue:vanish"}, false},
                                      {"heal", {"bandage"}, false}},
                          .defense = {{.name = "vanish", .threat_radius = 2.0F, .action = "vanish"}},
                          .combat = {{.name = "stab",
                                      .when = [](const CombatSituation& now) { return now.distance < 1; },
                                      .action = "stab"},
                                     {.name = "flank", .intent = behind}}};
  ClassGovernor governor = ClassGovernor::create(rogue).value();
  CHECK(governor.class_name() == "rogue");
  CHECK(governor.decide(facing(5))->intent == Intent::move_to({6, 0, 0}));
  CHECK(governor.decide(facing(0.5F))->intent == Intent::action("rogue:stab", aimed_at("orc")));
  GovernorObservation seen = telegraphed(2);
  CHECK(governor.decide(seen)->intent == Intent::action("rogue:vanish"));
  seen.actor.hp = 1;
  seen.actor.heal_available = true;
  CHECK(governor.decide(seen)->intent == Intent::action("bandage"));
  CHECK(ClassGovernor::create(ClassPolicy{.name = "pacifist"})->decide(facing(1))->intent ==
        Intent::wait("no-rule"));
}

TEST_CASE("bad classes and options and observations are refused by place and cause") {
  const auto with = [](ClassGovernorOptions options) {
    return refusal(ClassGovernor::create("mage", std::move(options)));
  };
  CHECK(refusal(ClassGovernor::create("knigth")) ==
        "class: unknown class \"knigth\"; did you mean \"knight\"?");
  CHECK(with({.heal_threshold = 2}) == "heal_threshold: must be from 0 to 1, but is 2");
  CHECK(with({.actions = {{"mageBolt", {"zap"}}}}) == Has{"did you mean \"mage_bolt\"?"});
  CHECK(with({.actions = {{"heal", {"a"}}, {"heal", {"b"}}}}) == "actions: \"heal\" is given twice");
  CHECK(with({.actions = {{"heal", {"a", 3}}}}) == "actions.heal.payload: must be an object or null");
  CHECK(refusal(hunter_policy({.range = 3})) == "comfort_range: must be from 0 to 3, but is 4");

  const auto with_rule = [](ClassRule rule) {
    ClassPolicy policy = mage_policy().value();
    policy.combat.insert(policy.combat.begin(), std::move(rule));
    return refusal(ClassGovernor::create(policy));
  };
  CHECK(with_rule({.name = "nova", .action = "mage_nova"}) == Has{"policy.combat[0].action: unknown action"});
  CHECK(with_rule({.name = "nova"}) == "policy.combat[0]: needs an action or an intent, and not both");
  CHECK(with_rule({.name = "ward", .action = "heal"}) == "policy.combat[0].name: \"ward\" is taken");

  ClassGovernor governor = ClassGovernor::create("mage").value();
  const auto seeing = [&](auto spoil) {
    GovernorObservation seen = facing(1);
    spoil(seen);
    CHECK(refusal(governor.explain(seen)) == refusal(governor.decide(seen)));
    return refusal(governor.decide(seen));
  };
  CHECK(seeing([](auto& seen) { seen.enemies[0].position.z = std::numeric_limits<float>::quiet_NaN(); }) ==
        "observation.enemies[0].position[2]: must be a number, but is NaN");
  CHECK(seeing([](auto& seen) { seen.actor.max_hp = -1; }) == Has{"observation.actor.max_hp: must be"});
  CHECK(seeing([](auto& seen) { seen.enemies[0].id = ""; }) ==
        "observation.enemies[0].id: must not be empty");
  CHECK(seeing([](auto& seen) { seen.interactable = GovernorObjective{}; }) ==
        Has{"interactable: needs an action"});
}

TEST_CASE("a decision refuses exactly the numbers that the observation's field list does") {
  ClassGovernor governor = ClassGovernor::create("mage").value();
  GovernorObservation seen = facing(1);
  seen.recovery = seen.interactable = seen.objective =
      GovernorObjective{.action = "use", .radius = 1.0F, .waypoint = Vec3{}};
  seen.exploration_targets.resize(2);
  const auto spoil = [&](auto& number) {
    const auto before = number;
    for (const float value : {std::numeric_limits<float>::quiet_NaN(), math::infinity, 2e9F, -1.0F, 0.0F}) {
      number = value;
      CHECK(refusal(governor.decide(seen)) == refusal(validate("observation", seen)));
    }
    number = before;
  };
  GovernorEnemy& enemy = seen.enemies[0];
  for (double* number : {&seen.actor.hp, &seen.actor.max_hp, &seen.actor.resource, &enemy.hp, &enemy.max_hp})
    spoil(*number);
  for (Vec3* point : {&seen.actor.position, &enemy.position, &seen.exploration_targets[1]}) spoil(point->y);
  for (GovernorObjective* place : {&*seen.recovery, &*seen.interactable, &*seen.objective}) {
    for (float* number : {&place->position.x, &place->waypoint->z, &*place->radius}) spoil(*number);
  }
}

TEST_CASE("an explanation gives the scores and each rule's verdict") {
  GovernorObservation seen = with_ready(mobbed(2), {"knight_strike"});
  seen.actor.abilities = {"knight-area"};
  seen.actor.movement_available = false;
  const Value why = to_value(ClassGovernor::create("knight")->explain(seen).value());
  CHECK(why["target"] == "orc");
  CHECK(why["goals"].to_json() ==
        R"({"survive":0,"interact":0,"combat":0.8,"objective":0,"explore":0,"idle":0.1})");
  CHECK(why["rules"].to_json() ==
        R"({"hold-guard":"no-threat","release-guard":"condition-unmet","await-release":"condition-unmet",)"
        R"("block":"no-threat","area":"not-ready","rush":"lacks-ability","approach":"movement-locked"})");
}

TEST_CASE("no decision probes the game or depends on earlier ones") {
  for (const char* name : {"knight", "hunter", "mage"}) {
    ClassGovernor governor = ClassGovernor::create(name).value();
    Vector<ClassAction> actions = class_policy(name)->actions;
    actions.push_back({"heal", {"use-heal"}});
    Random random(name);
    for (int round = 0; round < 1500; ++round) {
      GovernorObservation seen = random_observation(random);
      Vector<Name> allowed;
      for (const ClassAction& action : actions) {
        if (random.below(2) == 0) continue;
        seen.actor.ready_actions->push_back(action.name);
        allowed.push_back(action.binding.action);
      }
      const GovernorDecision decision = governor.decide(seen).value();
      const Intent& intent = decision.intent;
      const bool is_legal = intent.kind == IntentKind::action
                                ? std::count(allowed.begin(), allowed.end(), intent.name) == 1
                                : intent.kind == IntentKind::wait || seen.actor.movement_available;
      CAPTURE(name, round);
      REQUIRE(is_legal);
      REQUIRE(decision == decided(name, seen));
      REQUIRE(decision == governor.explain(seen)->decision);
    }
  }
}

TEST_CASE("a warm decision allocates nothing whatever the target") {
  Random random("steady");
  std::vector<GovernorObservation> frames(300);
  for (GovernorObservation& seen : frames) {
    seen = random_observation(random);
    seen.actor.ready_actions.reset();
  }
  for (const char* name : {"knight", "hunter", "mage"}) {
    ClassGovernor governor = ClassGovernor::create(name).value();
    int aimed = 0;
    const auto decide_all = [&] {
      for (const GovernorObservation& seen : frames)
        aimed += governor.decide(seen)->intent.payload.is_null() ? 0 : 1;
    };
    decide_all();
    CHECK(count_allocations(decide_all) == 0);
    CHECK(aimed > 20);
  }
}

TEST_CASE("a slip in an ability or a ready action is refused, and the game's other names are not") {
  GovernorObservation seen = facing(2);
  seen.actor.abilities = {"cooking", "knight-rsuh"};
  ClassGovernor knight = ClassGovernor::create("knight").value();
  CHECK(refusal(knight.decide(seen)) ==
        Has{R"(observation.actor.abilities[1]: unknown ability "knight-rsuh"; did you mean "knight-rush"?)"});
  CHECK(refusal(knight.explain(seen)) == refusal(knight.decide(seen)));
  CHECK(refusal(knight.decide(with_ready(facing(2), {"knightStrike"}))) == Has{R"(mean "knight_strike"?)"});
  CHECK(ClassGovernor::create("knight", {.other_names = {"knight-rsuh"}})->decide(seen)->rule == "approach");
  seen.actor.abilities = {"mage-area", "knight-rush", "fishing"};
  CHECK(does("mage", seen) == "mage:bolt");

  Random random("slips");
  for (const char* name : {"knight", "hunter", "mage"}) {
    ClassGovernor governor = ClassGovernor::create(name).value();
    const ClassPolicy policy = class_policy(name).value();
    for (const ClassRule& rule : policy.combat) {
      for (int round = 0; round < 20 && !rule.ability.empty(); ++round) {
        std::string slip = rule.ability.str();
        // With another first letter, a name of four is a sibling, as "wrap" is of "trap".
        const std::uint32_t first = slip.size() <= 4 ? 1 : 0;
        const std::size_t at = first + random.below(static_cast<std::uint32_t>(slip.size()) - first);
        slip.replace(at, 1, std::array<std::string, 3>{"", "q", {slip[at], slip[at]}}[random.below(3)]);
        seen.actor.abilities = {slip};
        CHECK(refusal(governor.decide(seen)) == Has{"did you mean \"" + rule.ability.str()});
      }
    }
  }
}

TEST_CASE("a place with no payload is aimed at by its id") {
  const GovernorObjective well{.action = "use", .id = "well"};
  GovernorObservation seen{.objective = well};
  CHECK(decided("mage", seen).intent == Intent::action("use", aimed_at("well")));
  seen.interactable = GovernorObjective{.action = "open", .id = "chest"};
  CHECK(decided("mage", seen).intent == Intent::action("open", aimed_at("chest")));
  seen.recovery = well;
  seen.actor.hp = 0.1;
  ClassGovernor governor = ClassGovernor::create("mage").value();
  CHECK(governor.decide(seen).value() ==
        GovernorDecision{GovernorGoal::survive, "recovery", Intent::action("use", aimed_at("well"))});
  CHECK(count_allocations([&] { (void)governor.decide(seen); }) == 0);
  seen.recovery->payload = 7;
  CHECK(governor.decide(seen)->intent == Intent::action("use", 7));
}

TEST_CASE("an actor with no maximum health has none, and the dead make no group") {
  CHECK(does("mage", {.actor = {.hp = 5, .max_hp = 0, .heal_available = true}}) == "use-heal");
  GovernorObservation seen = facing(6);
  seen.enemies.resize(3, {.id = "corpse", .hp = 0});
  CHECK(does("mage", seen) == "mage:bolt");
}
