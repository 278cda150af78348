#pragma once

// What each built-in kind of agent can bring about. Events that come with senses, and states that come from
// an agent's own chart, species or schedule, are added by the review.
#include <wits/kits/combat/presets.hpp>
#include <wits/kits/combat/tactical_agent.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

inline ScenarioOutcomes fighter_outcomes() {
  ScenarioOutcomes fighter{.events = {"spotted", "ambush", "charge", "summon", "spawned", "phase_changed",
                                      "hit", "died", "arrived"},
                           .states = {"travel", "dead"}};
  for (const std::string_view state : enum_names(TacticalBehavior{})) fighter.states.emplace_back(state);
  for (const std::string_view state : enum_names(BossBehavior{})) fighter.states.emplace_back(state);
  for (std::size_t type = 0; type < enum_names(AIType{}).size(); ++type) {
    for (const GoalEvaluator& choice : preset_options(static_cast<AIType>(type)).evaluators)
      fighter.states.push_back(choice.name);
  }
  return fighter;
}

WITS_IMPL void add_built_in_outcomes(ScenarioKinds& kinds) {
  const auto add = [&](const Name& source, ScenarioOutcomes outcomes) {
    if (kinds.outcomes.find(source) == nullptr) kinds.outcomes.add(source, std::move(outcomes)).value();
  };
  const auto obeying = [](Vector<Name> events) {
    events.insert(events.end(), {"order_given", "order_done", "order_failed", "order_cancelled",
                                 "place_locked", "place_denied", "place_lapsed"});
    return events;
  };
  add("vehicle", {.events = {"bad_force"}, .states = {"moving", "idle"}});
  add("nav",
      {.events = {"arrived", "unreachable", "replanned", "link_started", "link_finished", "style_changed"},
       .states = {"idle", "planning", "moving", "link", "arrived", "unreachable", "paused"}});
  add("guard", {.events = {"state_changed", "attack", "gave_up", "bad_force", "state-runaway"}});
  add("scripted", {.events = {"state-runaway"}});
  add("actor", {.events = {"state-runaway"}});
  add("intruder", {.events = {"hurt", "died", "state-runaway"}, .states = {"moving", "idle"}});
  add("attack", {.events = {"attack"}});
  add("creature", {.events = obeying({"scared", "calmed", "attack", "arrived", "action_changed"}),
                   .states = {"idle", "paused"}});
  add("soldier",
      {.events = obeying({"state_changed", "shot",       "reloading",    "melee_hit",  "grenade_thrown",
                          "exploded",      "hurt",       "healed",       "died",       "body_found",
                          "ate",           "helped",     "searching",    "stood_down", "psi_started",
                          "opacity",       "morale",     "voice",        "animation",  "squad_command",
                          "squad_leader",  "pack_alert", "state-runaway"})});
  add("villager", {.events = {"slot_changed", "activity", "transferred", "unscheduled"},
                   .states = {"dwell", "travel", "unscheduled"}});
  ScenarioOutcomes fighter = fighter_outcomes();
  add("fighter", fighter);
  fighter.events.insert(fighter.events.end(), {"encounter", "encounter_ended"});
  add("traveller", fighter);
  for (const auto& action : kinds.script.entries()) add(action.name, {});
  for (const auto& task : kinds.tasks.entries()) add(task.name, {});
}

}  // namespace wits::detail
