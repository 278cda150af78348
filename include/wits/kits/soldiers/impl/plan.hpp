#pragma once

#include <wits/kits/soldiers/states.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

inline bool is_ready_to_kill(const Self& self) {
  return self.knows.enemy.in_view && self.enemy_distance() <= self.reach();
}

struct HealStep {
  static Status update(const TaskContext& context) {
    context.get<Self>().use_medkit();
    return Status::succeeded;
  }
};

/// Runs to cover; or, with `fights`, fights from it until the enemy is gone.
struct CoverStep : Drill {
  bool fights = false;
  CoverCycle cycle{};

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (!self.knows.enemy.position) return Status::succeeded;
    if (!cycle.update(context).empty()) return Status::failed;
    return !fights && self.soldier.in_cover ? Status::succeeded : Status::running;
  }
  void fields(Archive& archive) { cycle.fields(archive); }
  [[nodiscard]] Value explain() const { return cycle.explain(); }
};

struct CloseInStep : Drill {
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    fight_in_the_open(context);
    return is_ready_to_kill(self) ? Status::succeeded : Status::running;
  }
};

struct AttackStep : Drill {
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (!self.knows.enemy.position) return Status::succeeded;
    fight_in_the_open(context);
    return is_ready_to_kill(self) ? Status::running : Status::failed;
  }
};

/// Walks out of danger or a hazard.
struct EscapeStep : Drill {
  bool from_hazard = false;
  ZoneEscape escape{};

  static void start(const TaskContext& context) { context.get<Self>().soldier.next.zones.clear(); }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (!(from_hazard ? self.notices.near_hazard : self.notices.in_danger)) return Status::succeeded;
    return escape.update(self) ? Status::running : Status::failed;
  }
  void fields(Archive& archive) { archive.field("escape", escape); }
};

struct FightOnStep : Drill {
  static Status update(const TaskContext& context) {
    fight_in_the_open(context);
    return Status::running;
  }
};

inline Shared<goap::ActionRegistry> ready_actions() {
  using goap::Action;
  const auto holds_cover = [](const TaskContext& context) { return context.get<Self>().cover() != nullptr; };
  const auto has_medkit = [](const TaskContext& context) { return context.get<Self>().has_medkit_ready(); };
  const auto armed = [](const Name& id) {
    return Action(id).needs("has_weapon", true).needs("has_ammo", true);
  };
  auto actions = make_shared_object<goap::ActionRegistry>();
  actions
      ->contribute(
          "soldiers",
          {{Action("heal").needs("in_cover", true).sets("critically_wounded", false), HealStep{}, has_medkit},
           {Action("heal_in_the_open").cost(5).sets("critically_wounded", false), HealStep{}, has_medkit},
           {Action("take_cover")
                .sets("in_cover", true)
                .sets("enemy_see_me", false)
                .sets("position_held", true),
            CoverStep{}, holds_cover},
           {armed("fire_from_cover")
                .needs("in_cover", true)
                .sets("looked_out", true)
                .sets("enemy_present", false),
            CoverStep{{}, true}, holds_cover},
           {armed("close_in")
                .cost(2)
                .needs("enemy_present", true)
                .sets("see_enemy", true)
                .sets("enemy_in_range", true)
                .sets("ready_to_kill", true),
            CloseInStep{}},
           {Action("attack").cost(4).needs("ready_to_kill", true).sets("enemy_present", false), AttackStep{}},
           {Action("finish_off")
                .needs("ready_to_kill", true)
                .needs("enemy_wounded", true)
                .sets("enemy_present", false),
            AttackStep{}},
           {Action("evade_danger").sets("danger", false).sets("danger_grenade", false), EscapeStep{}},
           {Action("evade_hazard").sets("anomaly_near", false), EscapeStep{{}, true}},
           {Action("stand_down")
                .needs("enemy_present", false)
                .needs("danger", false)
                .sets("at_target", true)}})
      .value();
  return actions;
}

}  // namespace detail

WITS_IMPL goap::PlanTaskOptions soldier_plan(const Kind& kind) {
  goap::PlanTaskOptions options{
      .actions = detail::ready_actions(),
      .sense = [](const TaskContext& context,
                  goap::State& facts) { context.get<Self>().plan_situation().write_facts(facts); },
      .search = {.max_depth = kind.planning.max_depth, .table_size = 0},
      .keep_running = true,
      .fallback = detail::FightOnStep{},
      .replan_interval = kind.planning.interval};
  int priority = 0;
  for (const SoldierGoal& goal : soldier_goals) {
    options.goals.push_back({goap::Goal(goal.name).needs(goal.fact, goal.value).priority(priority--),
                             [is_wanted = goal.is_wanted](const TaskContext& context, const goap::State&) {
                               return is_wanted(context.get<Self>().plan_situation());
                             }});
  }
  return options;
}

}  // namespace wits::soldiers
