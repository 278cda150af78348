#pragma once

// Whether a scenario can bring about what it expects.
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/actions/signals.hpp>
#include <wits/kits/combat/combat_system.hpp>
#include <wits/kits/creatures/creature_system.hpp>
#include <wits/kits/creatures/presets.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/scenario/detail/referee.hpp>
#include <wits/scenario/detail/review.hpp>

namespace wits::detail {

struct ScenarioReview::Outcomes {
  NameSet events{};
  NameSet states{};
  bool is_open = false;  ///< something of the game's is in play that does not say what it brings about

  [[nodiscard]] const NameSet& of(NameKind kind) const { return kind == NameKind::event ? events : states; }
};

/// The words that the library itself puts in an event's `detail`.
inline Vector<Name> built_in_details() {
  Vector<Name> words{
      "attack",          "shoot",          "melee",        "charge",        "leap",       "psi",
      "grenade",         "script",         "medkit",       "meal",          "pistol",     "shotgun",
      "rifle",           "sniper",         "noise",        "footstep",      "gunfire",    "explosion",
      "cover",           "taken",          "stuck",        "target_gone",   "new_target", "target_moved",
      "blocked",         "obstacle_moved", "link_changed", "style_changed", "map_baked",  "retry",
      "route_continues", "faded",          "unsensed",     "crowded",       "removed",    "replaced",
      "cleared",         "too_far",        "unreachable"};
  const auto add = [&](auto... of) {
    (std::ranges::for_each(enum_names(of), [&](std::string_view word) { words.emplace_back(word); }), ...);
  };
  add(LinkKind{}, PathReason{}, Sense{}, SenseVerdict{}, OrderKind{}, SquadCommand{}, PackLevel{},
      soldiers::Voice{}, soldiers::MoraleState{});
  for (int phase = 2; phase <= 64; ++phase) words.emplace_back(concat("phase-", phase));
  return words;
}

template <class Names>
void add_raised(Names& events, const Value& brain) {
  const Value& event = brain["do"].is_null() ? brain["parameters"]["event"] : brain["event"];
  if (event.is_string()) events.insert(event.as_string());
  for (const Value& part : brain.elements()) add_raised(events, part);
  for (const Value::Member& part : brain.members()) add_raised(events, part.value);
}

inline Result<void> check_expected_link(const World& world, const Trail& at) {
  const Name id = at.text();
  if (id.empty()) return {};
  NearestName nearest(id);
  bool is_known = false;
  const auto consider = [&](std::span<const NavLink> links) {
    for (const NavLink& link : links) {
      const std::string_view whole = link.id.view();
      const std::string_view known = link.kind == LinkKind::lift ? whole.substr(0, whole.rfind(':')) : whole;
      is_known = is_known || id == known;
      nearest.consider(known);
    }
  };
  if (const auto* nav = world.find<NavSystem>()) {
    for (const auto& [name, map] : nav->maps()) {
      consider(map->links().all());
      consider(map->own_links());
    }
  }
  return is_known ? Result<void>{} : Error(ErrorCode::unknown_name, at.place(), nearest.unknown("link"));
}

WITS_IMPL void ScenarioReview::add_outcomes(Outcomes& outcomes, const Name& source) const {
  const ScenarioOutcomes* listed = setup_.kinds.outcomes.find(source);
  outcomes.is_open = outcomes.is_open || listed == nullptr;
  if (listed == nullptr) return;
  outcomes.events.insert(listed->events.begin(), listed->events.end());
  outcomes.states.insert(listed->states.begin(), listed->states.end());
}

WITS_IMPL void ScenarioReview::add_states(NameSet& states, const Entry& entry) const {
  const World& world = setup_.world;
  const EntityId agent = first_of(entry);
  const StateMachine* machine = nullptr;
  if (auto* brains = world.find<BrainRegistry>()) machine = brains->find<StateMachine>(agent);
  if (const auto* combat = world.find<CombatSystem>(); combat != nullptr && machine == nullptr)
    machine = combat->machine(agent);
  if (const auto* troops = world.find<SoldierSystem>(); troops != nullptr && machine == nullptr)
    machine = troops->machine(agent);
  if (machine != nullptr) {
    for (const auto& state : machine->chart().states()) states.insert(state.name);
  }
  for (const char* pattern : {"schedule/home/action", "schedule/entries/*/action"})
    entry.at.each(pattern, [&](const Trail& at) { states.insert(at.text()); });

  const auto* creatures = world.find<CreatureSystem>();
  const Creature* creature = creatures != nullptr ? creatures->find(agent) : nullptr;
  if (creature == nullptr || creature->is_actor) return;
  for (const Name& action : creatures->policy(creature->species)->actions()) states.insert(action);
  for (const CreatureAction& action : order_actions()) states.insert(action.name);
}

WITS_IMPL void ScenarioReview::add_outcomes(Outcomes& outcomes, const Entry& entry) const {
  add_outcomes(outcomes, entry.kind);
  add_states(outcomes.states, entry);
  const auto* perception = setup_.world.find<PerceptionSystem>();
  if (perception != nullptr && perception->senses_of(first_of(entry)) != nullptr)
    outcomes.events.insert({"spotted", "lost", "heard"});
  for (const Name& task : entry.tasks) add_outcomes(outcomes, task);
  if (std::ranges::find(entry.tasks, Name(actions::Raise::kind)) != entry.tasks.end()) {
    add_raised(outcomes.events, entry.at.value());
    for (const auto& [path, tree] : files_) add_raised(outcomes.events, tree);
  }
  outcomes.states.insert(entry.activities.begin(), entry.activities.end());
  const auto* referee = setup_.world.find<Referee>();
  if (referee == nullptr || !referee->toughness_of(first_of(entry)).hit_points) return;
  outcomes.events.insert({event_names::hurt, event_names::died});
  outcomes.states.insert(state_names::dead);
}

/// What may happen to any agent: the doing of maps, of script lines, and of the game's own kinds and tasks.
WITS_IMPL ScenarioReview::Outcomes ScenarioReview::outcomes_for_all() const {
  Outcomes shared;
  if (setup_.world.find<NavSystem>() != nullptr) shared.events.insert({"baked", "obstacle_moved"});
  root_.each("script/*/do", [&](const Trail& action) { add_outcomes(shared, action.text()); });
  const ScenarioKinds built_in;
  const auto add_games_own = [&](const Name& source) {
    if (built_in.outcomes.find(source) == nullptr) add_outcomes(shared, source);
  };
  for (const Entry& entry : entries_) {
    add_games_own(entry.kind);
    for (const Name& task : entry.tasks) {
      if (task != actions::Raise::kind) add_games_own(task);
    }
  }
  return shared;
}

WITS_IMPL Result<void> ScenarioReview::check_outcome(const Trail& at, NameKind kind, const Outcomes& own,
                                                     const Outcomes& shared, std::string_view whose) const {
  const Name name = at.text();
  if (name.empty() || own.of(kind).contains(name) || shared.of(kind).contains(name) ||
      book_.is_declared(name))
    return {};
  std::string listed;
  for (const NameSet* possible : {&own.of(kind), &shared.of(kind)}) {
    for (const Name& known : *possible) {
      if (is_near_miss(name, known)) return near_miss_error(kind, name, at.place(), known);
      if (listed.size() < 600 && !known.empty())
        listed += concat(listed.empty() ? "; there may be " : ", ", quote(known));
    }
  }
  if (own.is_open || shared.is_open) return {};
  return Error(ErrorCode::unknown_name, at.place(),
               concat(whose, kind == NameKind::event ? " can raise the event " : " can be in the state ",
                      quote(name), listed, ". If the game brings it about, list it under \"names\""));
}

/// A detail is open-ended, so one is refused only as a near miss of a word that is about.
WITS_IMPL Result<void> ScenarioReview::check_details(const Outcomes& all) const {
  NearNames details;
  Vector<SourcePlace> places;
  root_.each("expect/*/detail", [&](const Trail& at) {
    if (details.add(NameKind::detail, at.text()) == places.size()) places.push_back(at.place());
  });
  if (places.empty()) return {};
  NameSet words = all.states;
  const auto add = [&](const Name& word) { words.insert(word); };
  std::ranges::for_each(built_in_details(), add);
  for (const auto& [path, tree] : files_) for_each_text(tree, add);
  for (const Value::Member& member : root_.value().members()) {
    if (!same_key(member.name, "expect")) for_each_text(member.value, add);
  }
  // A scenario may have very many words, so only those that are near a detail are indexed.
  const auto is_unknown = [&](std::uint32_t number) {
    return !words.contains(details[number]) && !book_.is_declared(details[number]);
  };
  NearNames candidates;
  for (const Name& word : words) {
    if (details.find_near(NameKind::detail, word, is_unknown)) candidates.add(NameKind::detail, word);
  }
  for (std::uint32_t number = 0; number < places.size(); ++number) {
    const std::optional<std::uint32_t> missed = candidates.find_near(
        NameKind::detail, details[number], [&](std::uint32_t) { return is_unknown(number); });
    if (missed)
      return near_miss_error(NameKind::detail, details[number], places[number], candidates[*missed]);
  }
  return {};
}

WITS_IMPL Result<void> ScenarioReview::check_expectations() const {
  if (root_.key("expect").value().elements().empty()) return {};
  const Outcomes shared = outcomes_for_all();
  Outcomes all;
  for (const Entry& entry : entries_) add_outcomes(all, entry);
  const auto check_line = [&](const Trail& line) -> Result<void> {
    const Trail agent = line.key("agent");
    Outcomes narrowed;
    std::string whose = "nothing in this scenario";
    if (!agent.value().is_null()) {
      const Entry* entry = entry_of(agent);
      if (entry == nullptr) return Error(ErrorCode::invalid_value, agent.place(), "the group has no members");
      add_outcomes(narrowed, *entry);
      whose = concat("no agent of the entry ", quote(entry->range.id));
    }
    const Outcomes& own = agent.value().is_null() ? all : narrowed;
    const Name event = line.key("event").text();
    WITS_TRY(check_outcome(line.key("event"), NameKind::event, own, shared, whose));
    WITS_TRY(check_expected_link(setup_.world, line.key("link")));
    const bool tells_state = event == "state_changed" || event == "action_changed" || event == "activity";
    return check_outcome(line.key(tells_state ? "detail" : "state"), NameKind::state, own, shared, whose);
  };
  WITS_TRY(check_each(root_, "expect/*", check_line));
  return check_details(all);
}

}  // namespace wits::detail
