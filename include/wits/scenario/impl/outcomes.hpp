#pragma once

// What each built-in kind of agent can bring about. Events that come with senses, and states that come from
// an agent's own chart, species or schedule, are added by the review.
#include <cstddef>
#include <string_view>
#include <utility>
#include <wits/actions/catalog.hpp>
#include <wits/actions/signals.hpp>
#include <wits/kits/combat/presets.hpp>
#include <wits/kits/combat/tactical_agent.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

inline ScenarioOutcomes fighter_outcomes() {
  ScenarioOutcomes fighter{
      .events = {event_names::spotted, event_names::ambush, event_names::charge, event_names::summon,
                 event_names::spawned, event_names::phase_changed, event_names::hit, event_names::attack,
                 event_names::hurt, event_names::died, event_names::arrived},
      .states = {"travel", "obey", "dead"}};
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
  const auto walking_by_itself = [](Vector<Name> events) {
    events.insert(events.end(),
                  {event_names::state_runaway, event_names::zone_entered, event_names::zone_left});
    return events;
  };
  const auto obeying = [](Vector<Name> events) {
    events.insert(events.end(), {event_names::order_given, event_names::order_done, event_names::order_failed,
                                 event_names::order_cancelled, event_names::place_locked,
                                 event_names::place_denied, event_names::place_lapsed});
    return events;
  };
  add("vehicle", {.events = {event_names::bad_force}, .states = {"moving", "idle"}});
  add("nav", {.events = {event_names::arrived, event_names::unreachable, event_names::replanned,
                         event_names::link_started, event_names::link_finished, event_names::style_changed},
              .states = {"idle", "planning", "moving", "link", "arrived", "unreachable", "paused"}});
  add("guard", {.events = obeying({event_names::state_changed, event_names::attack, event_names::gave_up,
                                   event_names::bad_force, event_names::state_runaway})});
  add("agent", {.events = obeying(walking_by_itself({event_names::unknown_input, event_names::squad_command,
                                                     event_names::squad_leader, event_names::pack_alert})),
                .states = {"moving", "idle"}});
  add("scripted", {.events = walking_by_itself({})});
  add("actor", {.events = walking_by_itself({})});
  add("intruder", {.events = walking_by_itself({}), .states = {"moving", "idle"}});
  add("attack", {.events = {event_names::attack, event_names::gave_up}});
  add("obey", {.events = obeying({event_names::attack, event_names::gave_up})});
  for (const char* task : {"chase", "investigate"}) add(task, {.events = {event_names::gave_up}});
  for (const char* task : {"take_cover", "use_place"}) add(task, {.events = obeying({})});
  add("creature", {.events = obeying({event_names::scared, event_names::calmed, event_names::attack,
                                      event_names::arrived, event_names::action_changed}),
                   .states = {"idle", "paused"}});
  add("soldier", {.events = obeying({event_names::state_changed,
                                     event_names::shot,
                                     event_names::reloading,
                                     event_names::melee_hit,
                                     event_names::grenade_thrown,
                                     event_names::exploded,
                                     event_names::hurt,
                                     event_names::healed,
                                     event_names::died,
                                     event_names::body_found,
                                     event_names::ate,
                                     event_names::helped,
                                     event_names::searching,
                                     event_names::stood_down,
                                     event_names::psi_started,
                                     event_names::opacity,
                                     event_names::morale,
                                     event_names::voice,
                                     event_names::animation,
                                     event_names::squad_command,
                                     event_names::squad_leader,
                                     event_names::pack_alert,
                                     event_names::state_runaway})});
  add("villager", {.events = {event_names::slot_changed, event_names::activity, event_names::transferred,
                              event_names::unscheduled},
                   .states = {"dwell", "travel", "unscheduled"}});
  ScenarioOutcomes fighter = fighter_outcomes();
  fighter.events = obeying(std::move(fighter.events));
  add("fighter", fighter);
  fighter.events.insert(fighter.events.end(), {event_names::encounter, event_names::encounter_ended});
  add("traveller", fighter);
  for (const auto& action : kinds.script.entries()) add(action.name, {});
  // What "raise" raises is its file's to say.
  const BrainLibrary ready = actions::library();
  for (const auto& task : ready.tasks().entries()) {
    if (task.name != actions::Raise::kind) add(task.name, {});
  }
}

}  // namespace wits::detail
