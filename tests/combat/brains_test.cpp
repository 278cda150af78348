#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <wits/goals/brain_registry.hpp>
#include <wits/kits/combat/boss_tactical_agent.hpp>
#include <wits/kits/combat/presets.hpp>
#include <wits/world/world.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

CombatObservation foe_at(float metres, double health = 1) {
  return {.target = Vec3{metres, 0, 0}, .target_id = "hero", .health = health};
}

template <class Brain>
void show(Brain& brain, CombatObservation seen) {
  const TaskContext context{.dt = 0.1};
  brain.update(context.with(seen));
}

double score_of(const GoalEvaluator& evaluator, const CombatObservation& seen) {
  Think think = *Think::create({.evaluators = {evaluator}});
  show(think, seen);
  return *think.score(evaluator.name);
}

Name preset_choice(AIType type, const CombatObservation& seen) {
  Think think = *Think::create(preset_options(type));
  show(think, seen);
  return think.choice();
}

Vector<BossPhase> three_phases() { return {{1, {{"melee"}, {"ranged"}}}, {0.6, {{"summon"}}}, {0.3, {}}}; }

Name boss_choice(const CombatObservation& seen) {
  BossBrain boss = *BossBrain::create({.phases = three_phases()});
  show(boss, seen);
  return boss.activity();
}

TacticalDecision first_decision(const TacticalCombatOptions& options, const CombatObservation& seen) {
  return *TacticalCombatAgent::create(options)->decide(seen);
}

BossTacticalOptions armed_boss() {
  return {.brain = {.phases = three_phases()},
          .ranged_intent = [](const CombatObservation&) { return Intent::action("volley"); },
          .summon_intent = [](const CombatObservation&) { return Intent::action("call"); }};
}

Intent boss_intent(const BossTacticalOptions& options, const CombatObservation& seen) {
  return BossTacticalAgent::create(options)->decide(seen)->intent;
}

Intent aimed(const char* action) { return Intent::action(action, Value::object({{"targetId", "hero"}})); }

CombatObservation random_observation(Random& random, double health) {
  CombatObservation seen = foe_at(static_cast<float>(random.between(0, 20)), health);
  if (random.below(10) == 0) seen.target.reset();
  seen.target_visible = random.below(5) > 0;
  seen.attack_ready = random.below(2) > 0;
  return seen;
}

/// Saves at each decision, and has a fresh agent carry on from the save.
template <class Agent>
void check_resumes(const Agent& fresh) {
  Agent agent = fresh;
  Random random(11);
  for (int turn = 0; turn < 150; ++turn) {
    Agent loaded = fresh;
    REQUIRE_OK(load_json(loaded, to_json(agent)));
    REQUIRE(hash_of(loaded) == hash_of(agent));
    REQUIRE(loaded.explain() == agent.explain());
    const CombatObservation seen = random_observation(random, random.between(1 - turn / 150.0, 1));
    REQUIRE(to_json(*loaded.decide(seen)) == to_json(*agent.decide(seen)));
  }
}

}  // namespace

TEST_CASE("the distance evaluators score by band and give 0 with no target") {
  struct Row {
    float metres;
    double chase, melee, keep;
  };
  for (const Row row : {Row{1.9F, 0.1, 0.9, 0.8}, Row{2, 0.7, 0, 0.8}, Row{6, 0.7, 0, 0.5},
                        Row{15, 0.3, 0, 0.5}, Row{15.1F, 0.3, 0, 0.3}}) {
    CHECK(score_of(chase_evaluator(), foe_at(row.metres)) == row.chase);
    CHECK(score_of(melee_attack_evaluator(), foe_at(row.metres)) == row.melee);
    CHECK(score_of(keep_distance_evaluator(), foe_at(row.metres)) == row.keep);
  }
  for (const GoalEvaluator& evaluator :
       {chase_evaluator(), melee_attack_evaluator(), keep_distance_evaluator(), aggression_evaluator()})
    CHECK(score_of(evaluator, {}) == 0);
  CHECK(score_of(melee_attack_evaluator(), {.target = Vec3{0, 3, 0}}) == 0);
  CHECK(score_of(wander_evaluator(), {}) == 0.2);
}

TEST_CASE("the health evaluators score by threshold and apply their bias once") {
  CHECK(score_of(flee_evaluator(), foe_at(5, 0.19)) == 0.95);
  CHECK(score_of(flee_evaluator(), foe_at(5, 0.2)) == 0.5);
  CHECK(score_of(flee_evaluator(), foe_at(5, 0.4)) == 0);
  CHECK(score_of(aggression_evaluator({.bias = 0.5}), foe_at(5)) == Approx(0.35));
  CHECK(score_of(survival_evaluator({.bias = 0.5}), foe_at(5, 0.3)) == Approx(0.35));
  CHECK(score_of(survival_evaluator(), foe_at(5, 0.31)) == 0);
  CHECK(score_of(boss_phase_evaluator(0.5, 0.5), foe_at(5, 0.5)) == Approx(0.25));
  CHECK(score_of(boss_phase_evaluator(0.5), foe_at(5, 0.6)) == 0);
}

TEST_CASE("getters take the place of the observation") {
  const HealthGetter wounded = [](const TaskContext&) { return 0.25; };
  CHECK(score_of(survival_evaluator({.health = wounded}), {}) == 0.75);
  CHECK(score_of(boss_phase_evaluator(0.5, 1, wounded), {}) == 0.75);
  CHECK(score_of(aggression_evaluator({.level = 0.4, .has_target = [](const TaskContext&) { return true; }}),
                 {}) == 0.4);
}

TEST_CASE("each preset has its evaluators and biases") {
  const auto biases = [](AIType type) {
    Value all = Value::object();
    for (const GoalEvaluator& each : preset_options(type).evaluators) all.append(each.name, each.bias);
    return all;
  };
  CHECK(biases(AIType::melee) == *parse_json(R"({"chase":0.7,"melee_attack":1,"wander":0.2,"flee":0.5})"));
  CHECK(biases(AIType::ranged) == *parse_json(R"({"keep_distance":0.8,"wander":0.2,"flee":0.6})"));
  CHECK(biases(AIType::pack) == *parse_json(R"({"chase":0.9,"melee_attack":1,"wander":0.1})"));
  CHECK(biases(AIType::ambush) == *parse_json(R"({"wander":0.6,"melee_attack":1})"));
  CHECK(biases(AIType::boss) == *parse_json(R"({"chase":0.5,"melee_attack":1})"));
  CHECK(biases(AIType::passive) == *parse_json(R"({"wander":1})"));
  CHECK(preset_choice(AIType::melee, foe_at(8)) == "chase");
  CHECK(preset_choice(AIType::melee, foe_at(1)) == "melee_attack");
  CHECK(preset_choice(AIType::ranged, foe_at(8, 0.1)) == "flee");
  CHECK(preset_choice(AIType::ambush, foe_at(8)) == "wander");
}

TEST_CASE("only a boss with phases gets a boss brain") {
  CHECK(create_brain_for_type(AIType::boss, three_phases())->kind() == "boss_brain");
  CHECK(create_brain_for_type(AIType::boss)->kind() == "think");
  CHECK(create_brain_for_type(AIType::pack, three_phases())->kind() == "think");
  CHECK(refusal(create_brain_for_type(AIType::boss, {{0.5, {}}, {0.5, {}}})) ==
        Has{"element 1 must be under"});
}

TEST_CASE("brains in a world read their blackboards and are saved with it") {
  const auto set_up = [](World& world) -> BrainRegistry& {
    auto& brains = world.add_system<BrainRegistry>();
    brains.define("boss", *create_brain_for_type(AIType::boss, three_phases())).value();
    return brains;
  };
  World world;
  BrainRegistry& brains = set_up(world);
  const EntityId boss = *world.entities().add({.position = {100, 0, 0}});
  REQUIRE_OK(brains.assign(boss, "boss"));
  Blackboard& board = *brains.blackboard(boss);
  REQUIRE_OK(set_target_position(board, Vec3{107, 0, 0}));
  REQUIRE_OK(world.step(0.1));
  CHECK(world.activity(boss) == "circle-strafe");
  CHECK(refusal(set_health(board, 2)) == Has{"health"});
  REQUIRE_OK(set_health(board, 0.5));
  REQUIRE_OK(set_target_position(board, std::nullopt));
  REQUIRE_OK(world.step(0.1));
  CHECK(world.activity(boss) == "dormant");

  World fresh;
  const BrainRegistry& loaded = set_up(fresh);
  REQUIRE_OK(fresh.load(world.save()));
  CHECK(fresh.hash() == world.hash());
  CHECK(loaded.find<BossBrain>(boss)->phase() == 1);
}

TEST_CASE("boss phases never regress and each change calls back once") {
  std::string heard;
  const BossPhaseCallback note = [&](const TaskContext& context, std::uint32_t from, std::uint32_t to) {
    CHECK(context.get<BossBrain>().phase() == to);
    heard += std::to_string(from) + '>' + std::to_string(to) + ' ';
  };
  const BossBrain fresh = *BossBrain::create({.phases = three_phases(), .on_phase_change = {note, note}});
  BossBrain boss = fresh;
  for (const double health : {1.0, 0.61, 0.6, 0.5, 1.0, 0.3, 0.9}) show(boss, foe_at(5, health));
  CHECK(heard == "0>1 0>1 1>2 1>2 ");
  CHECK(boss.phase() == 2);

  heard.clear();
  BossBrain loaded = fresh;
  REQUIRE_OK(load_json(loaded, to_json(boss)));
  show(loaded, foe_at(5, 0.1));
  CHECK(heard.empty());
  BossBrain felled = fresh;
  show(felled, foe_at(5, 0.1));
  CHECK(heard == "0>2 0>2 ");
}

TEST_CASE("a new phase interrupts a running goal") {
  const Task endless = [](const TaskContext&) { return Status::running; };
  BossBrain boss = *BossBrain::create(
      {.phases = three_phases(), .interval = math::infinity, .goals = {{"circle-strafe", endless}}});
  show(boss, foe_at(7));
  show(boss, foe_at(1));
  CHECK(boss.active_behavior() == BossBehavior::circle_strafe);
  show(boss, foe_at(1, 0.5));
  CHECK(boss.active_behavior() == BossBehavior::retreat_and_summon);
  CHECK_FALSE(boss.think().has_goal());
}

TEST_CASE("a boss scores base times phase factor times bias") {
  CHECK(boss_choice(foe_at(7)) == "circle-strafe");
  CHECK(boss_choice(foe_at(13)) == "ranged-barrage");
  CHECK(boss_choice(foe_at(3, 0.5)) == "retreat-and-summon");
  CHECK(boss_choice(foe_at(7, 0.3)) == "aggressive-chase");
  CHECK(boss_choice(foe_at(7, 0.1)) == "enrage");
  CHECK(boss_choice({}) == "dormant");

  Vector<BossPhase> phases = three_phases();
  phases.push_back({0.2, {}});
  BossBrain boss = *BossBrain::create({.phases = phases});
  show(boss, foe_at(9, 0.2));
  CHECK(boss.explain()["phase"] == Value(3));
  CHECK(*boss.think().score("circle-strafe") == Approx(0.7 * 0.1 * 0.7));
  CHECK(*boss.think().score("aggressive-chase") == Approx(0.6 * 0.9 * 0.9));
  CHECK(*boss.think().score("retreat-and-summon") == Approx(0.1 * 0.5 * 0.8));
  CHECK(*boss.think().score("ranged-barrage") == Approx(0.8 * 0.3 * 0.7));
  CHECK(*boss.think().score("enrage") == Approx(0.7));
}

TEST_CASE("a boss has only the behaviours that its attacks allow") {
  const BossBrain boss = *BossBrain::create({.phases = {{1, {{"melee"}, {"slam"}, {"slam"}}}}});
  CHECK(boss.think().bias("aggressive-chase") == 0.6);
  CHECK_FALSE(boss.think().bias("ranged-barrage"));
  CHECK_FALSE(boss.think().bias("retreat-and-summon"));
}

TEST_CASE("a boss with no attacks in its first phase fights as a brawler") {
  const BossTacticalOptions plain{.brain = {.phases = {{1, {}}}}};
  CHECK(BossBrain::create(plain.brain)->think().bias("aggressive-chase") == 0.9);
  CHECK(boss_intent(plain, foe_at(1)) == aimed("attack"));
}

TEST_CASE("tactical behaviours follow their order of precedence") {
  using enum TacticalBehavior;
  const Vec3 near_by{1, 0, 0};
  CHECK(first_decision({}, {}).intent == Intent::wait("target-unseen"));
  CHECK(first_decision({}, foe_at(15.1F)).behavior == dormant);
  CHECK(first_decision({}, foe_at(15)).intent == Intent::move_to({15, 0, 0}));
  CHECK(first_decision({}, {.target = near_by, .target_visible = false}).behavior == dormant);
  CHECK(first_decision({}, {.target = Vec3{40, 0, 0}, .target_visible = false, .alerted = true}).behavior ==
        approach);
  CHECK(first_decision({}, foe_at(2)).intent == aimed("attack"));
  CHECK(first_decision({}, {.target = Vec3{1, 30, 0}}).behavior == attack);
  CHECK(first_decision({}, {.target = near_by, .attack_ready = false}).intent == Intent::wait("combat-hold"));
  CHECK(first_decision({}, foe_at(1, 0)).behavior == attack);
  CHECK(first_decision({.retreat_health = 0.3}, foe_at(1, 0.3)).intent == Intent::move_away(near_by));
  CHECK(first_decision({.retreat_health = 0.3}, foe_at(30, 0.3)).behavior == flee);

  const TacticalCombatOptions boar{.tactic = CombatTactic::charge, .preferred_range = 8.0F};
  CHECK(first_decision(boar, foe_at(9)).behavior == approach);
  CHECK(first_decision(boar, foe_at(8)).intent == aimed("charge"));
  CHECK(first_decision(boar, {.target = Vec3{8, 0, 0}, .charge_ready = false}).behavior == approach);
  CHECK(first_decision(boar, foe_at(2)).behavior == attack);

  const TacticalCombatOptions archer{
      .tactic = CombatTactic::ranged,
      .attack_range = 10,
      .preferred_range = 7.0F,
      .attack_intent = [](const CombatObservation& seen) { return Intent::action("arrow", seen.target_id); }};
  CHECK(first_decision(archer, foe_at(4.8F)).behavior == retreat);
  CHECK(first_decision(archer, foe_at(5)).intent == Intent::action("arrow", "hero"));
  CHECK(first_decision(archer, foe_at(11)).behavior == approach);
}

TEST_CASE("an ambush lies in wait then pursues and hides again when it loses its target") {
  TacticalCombatAgent agent =
      *TacticalCombatAgent::create({.tactic = CombatTactic::ambush, .ambush_range = 4.0F});
  CHECK(agent.decide(foe_at(5))->intent == Intent::wait("ambush-wait"));
  CHECK(agent.explain()["engaged"] == Value(true));
  CHECK(agent.decide({.target = Vec3{3, 0, 0}, .target_visible = false})->behavior == TacticalBehavior::lurk);
  CHECK(agent.decide(foe_at(4))->behavior == TacticalBehavior::approach);
  CHECK(agent.decide(foe_at(12))->behavior == TacticalBehavior::approach);
  CHECK(agent.decide(foe_at(16))->behavior == TacticalBehavior::lurk);
  CHECK(agent.decide(foe_at(12))->behavior == TacticalBehavior::lurk);
  CHECK(agent.decide({.target = Vec3{12, 0, 0}, .alerted = true})->behavior == TacticalBehavior::approach);
  CHECK(first_decision({.tactic = CombatTactic::ambush}, foe_at(8)).behavior == TacticalBehavior::lurk);
  CHECK(first_decision({.tactic = CombatTactic::ambush}, foe_at(7)).behavior == TacticalBehavior::approach);
}

TEST_CASE("a boss turns each behaviour into an intent") {
  BossTacticalOptions options = armed_boss();
  const float leg = 8 / std::sqrt(2.0F);
  CHECK(boss_intent(options, foe_at(7)).position == Near{{7 - leg, 0, -leg}});
  CHECK(boss_intent(options, foe_at(13)) == Intent::action("volley"));
  CHECK(boss_intent(options, {.target = Vec3{13, 0, 0}, .ranged_ready = false}) ==
        Intent::wait("boss-ranged-cooldown"));
  CHECK(boss_intent(options, foe_at(15)) == Intent::move_to({15, 0, 0}));
  CHECK(boss_intent(options, foe_at(3, 0.5)) == Intent::action("call"));
  CHECK(boss_intent(options, {.target = Vec3{3, 0, 0}, .health = 0.5, .summon_ready = false}) ==
        Intent::move_away({3, 0, 0}));
  CHECK(boss_intent(options, foe_at(2, 0.1)) == aimed("attack"));
  CHECK(boss_intent(options, foe_at(3, 0.1)) == Intent::move_to({3, 0, 0}));
  CHECK(boss_intent(options, {.health = 0.1}) == Intent::wait("target-unseen"));
  options.orbit_sign = -1;
  CHECK(boss_intent(options, foe_at(7)).position == Near{{7 - leg, 0, leg}});
  options.preferred_range = 20;
  CHECK(boss_intent(options, foe_at(13)) == Intent::move_away({13, 0, 0}));

  const BossTacticalOptions unarmed{.brain = {.phases = three_phases()}};
  CHECK(boss_intent(unarmed, foe_at(13)).kind == IntentKind::wait);
  CHECK(boss_intent(unarmed, foe_at(3, 0.5)).kind == IntentKind::move_away);
}

TEST_CASE("tactical agents resume from any save") {
  check_resumes(*TacticalCombatAgent::create({.tactic = CombatTactic::ambush, .retreat_health = 0.2}));
  check_resumes(*BossTacticalAgent::create(armed_boss()));
}

TEST_CASE("bad options and observations and saves are refused and change nothing") {
  CHECK(refusal(BossBrain::create({})) == Has{"phases: must not be empty"});
  CHECK(refusal(BossBrain::create({.phases = {{1.5, {}}}})) == Has{"phases[0].health_threshold"});
  CHECK(refusal(BossBrain::create({.phases = three_phases(), .goals = {{"enraged", {}}}})) ==
        Has{"\"enrage\""});
  CHECK(refusal(TacticalCombatAgent::create({.attack_range = -1})) == Has{"attack_range"});
  CHECK(refusal(BossTacticalAgent::create({.brain = {.phases = three_phases()}, .orbit_sign = 0})) ==
        Has{"orbit_sign"});

  BossTacticalAgent boss = *BossTacticalAgent::create(armed_boss());
  const std::uint64_t before = hash_of(boss);
  CHECK(refusal(boss.decide(foe_at(math::infinity, 0.1))) == Has{"observation.target"});
  CHECK(refusal(TacticalCombatAgent::create()->decide(foe_at(1, -1))) == Has{"observation.health"});
  Value save = to_value(boss);
  save.set("brain", Value(save["brain"]).set("phase", 3));
  CHECK(refusal(load_value(boss, save)) == Has{"brain.phase"});
  CHECK(hash_of(boss) == before);
}

TEST_CASE("a boss saved in a phase that a patch removed loads in the last one") {
  BossBrain boss = *BossBrain::create({.phases = three_phases()});
  show(boss, foe_at(5, 0.1));
  Vector<BossPhase> fewer = three_phases();
  fewer.pop_back();
  BossBrain patched = *BossBrain::create({.phases = fewer});
  const Result<LoadReport> report = load_json(patched, to_json(boss));
  REQUIRE_OK(report);
  CHECK(report->changed.size() == 1);
  CHECK(patched.phase() == 1);
}

TEST_CASE("warm decisions allocate nothing") {
  TacticalCombatAgent agent = *TacticalCombatAgent::create();
  BossTacticalAgent boss = *BossTacticalAgent::create(armed_boss());
  Random random(3);
  const auto fight = [&] {
    for (int turn = 0; turn < 200; ++turn) {
      const CombatObservation seen = random_observation(random, 0.1);
      (void)agent.decide(seen);
      (void)boss.decide(seen);
    }
  };
  fight();
  CHECK(count_allocations(fight) == 0);
}

TEST_CASE("a decision gives its distance, and each move has the agent's speed") {
  TacticalCombatAgent archer = *TacticalCombatAgent::create(
      {.tactic = CombatTactic::ranged, .attack_range = 10, .retreat_health = 0.2, .move_speed = 2.5});
  BossTacticalOptions options = armed_boss();
  options.move_speed = 2.5;
  BossTacticalAgent boss = *BossTacticalAgent::create(options);
  Random random("speeds");
  int moves = 0;
  for (int turn = 0; turn < 200; ++turn) {
    const CombatObservation seen = random_observation(random, 1 - turn / 200.0);
    const auto check = [&](const auto& decision) {
      CHECK(decision.distance == (seen.target ? std::optional(seen.target->x) : std::nullopt));
      if (decision.intent.kind != IntentKind::move_to && decision.intent.kind != IntentKind::move_away)
        return;
      CHECK(decision.intent.speed == 2.5);
      ++moves;
    };
    check(*archer.decide(seen));
    check(*boss.decide(seen));
  }
  CHECK(moves > 100);
  CHECK(refusal(TacticalCombatAgent::create({.move_speed = -1})) == Has{"move_speed"});
}

TEST_CASE("an evaluator's share given as a percentage asserts") {
  CHECK(broken_assert([] { survival_evaluator({.threshold = 30}); }) ==
        Has{"threshold: must be from 0 to 1"});
  CHECK(broken_assert([] { aggression_evaluator({.level = 70}); }) == Has{"level: must be from 0 to 1"});
}
