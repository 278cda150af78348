#pragma once

// Where a scenario keeps open-ended names.
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <wits/brains/detail/paths.hpp>
#include <wits/crowd/detail/names.hpp>
#include <wits/encounters/encounter_table.hpp>
#include <wits/kits/combat/boss_brain.hpp>
#include <wits/kits/creatures/detail/species_file.hpp>
#include <wits/kits/soldiers/detail/names.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/routines/schedule.hpp>
#include <wits/scenario/detail/review.hpp>

namespace wits::detail {

inline constexpr std::array scenario_names{NameRule{"agents/*/faction", NameKind::group, NameRole::bears},
                                           NameRule{"places/*/kind", NameKind::place, NameRole::bears},
                                           NameRule{"links/*/label", NameKind::label, NameRole::bears},
                                           NameRule{"lifts/*/label", NameKind::label, NameRole::bears},
                                           NameRule{"zones/*/label", NameKind::label, NameRole::bears}};

/// By an agent's `kind`, or a script line's `do`.
struct ScenarioNameRule {
  std::string_view owner;
  NameRule rule;
};

inline constexpr std::array agent_names{
    ScenarioNameRule{"nav", {"group", NameKind::flock}},
    ScenarioNameRule{"creature", {"inputs/@", NameKind::input}},
    ScenarioNameRule{"agent", {"species", NameKind::group, NameRole::bears}},
    ScenarioNameRule{"agent", {"squad", NameKind::squad}},
    ScenarioNameRule{"soldier", {"squad", NameKind::squad}},
    ScenarioNameRule{"soldier", {"creature", NameKind::creature}},
    ScenarioNameRule{"fighter", {"team", NameKind::team}},
    ScenarioNameRule{"fighter", {"boss/phases/*/attacks/*/type", NameKind::attack}},
    ScenarioNameRule{"traveller", {"team", NameKind::team}},
    ScenarioNameRule{"traveller", {"boss/phases/*/attacks/*/type", NameKind::attack}},
    ScenarioNameRule{"traveller", {"map_id", NameKind::map}},
    ScenarioNameRule{"traveller", {"tags/*", NameKind::tag, NameRole::bears}},
    ScenarioNameRule{"villager", {"map_id", NameKind::map}},
    ScenarioNameRule{"villager", {"cues/*", NameKind::cue, NameRole::bears}},
    ScenarioNameRule{"villager", {"phase_id", NameKind::phase, NameRole::bears}}};

inline constexpr std::array script_names{
    ScenarioNameRule{"noise", {"kind", NameKind::noise}},
    ScenarioNameRule{"message", {"name", NameKind::event}},
    ScenarioNameRule{"feel", {"inputs/@", NameKind::input}},
    ScenarioNameRule{"zone", {"label", NameKind::label, NameRole::bears}}};

/// By the name of a ready task.
inline constexpr std::array action_names{ScenarioNameRule{"use_place", {"kind", NameKind::place}},
                                         ScenarioNameRule{"take_cover", {"query/places", NameKind::place}},
                                         ScenarioNameRule{"make_noise", {"kind", NameKind::noise}},
                                         ScenarioNameRule{"send", {"message", NameKind::event}},
                                         ScenarioNameRule{"await_message", {"message", NameKind::event}}};

inline void note_owned(NameList& names, const Trail& at, const Name& owner,
                       std::span<const ScenarioNameRule> rules) {
  for (const ScenarioNameRule& owned : rules) {
    if (owned.owner == owner) names.note(at, std::span(&owned.rule, 1));
  }
}

WITS_IMPL void ScenarioReview::note_file(const Name& relative, FunctionRef<void(const Trail&)> note) {
  const std::string path = setup_.path_of(relative);
  if (relative.empty() || !setup_.read_file || files_.contains(Name(path))) return;
  // Building the scenario has read it already.
  const Result<std::string> bytes = setup_.read_file(path);
  const Result<Value> tree = bytes ? parse_json(*bytes, {.authored = true}) : bytes.error();
  if (tree) note(Trail(&files_.emplace(path, *tree).first->second, path));
}

WITS_IMPL void ScenarioReview::note_brain(NameList& names, NameList& zones, const Trail& at,
                                          const std::string& file) {
  const Name task = at.key("name").text();
  note_owned(names, at.key("parameters"), task, action_names);
  note_owned(names, at, at.key("do").text(), action_names);
  if (task.view().ends_with("_zone")) zones.note(at.key("parameters").key("zone"), NameKind::label);
  if (at.key("to").value().is_string()) names.note(at.key("message"), NameKind::event);
  if (const Name nested = at.key("file").text(); !nested.empty()) {
    const std::string path = path_beside(file, nested);
    note_file(path, [&](const Trail& brain) { note_brain(names, zones, brain, path); });
  }
  at.each("*", [&](const Trail& part) { note_brain(names, zones, part, file); });
}

WITS_IMPL void ScenarioReview::note_agent(NameList& names, const Entry& entry) const {
  const auto lacks = [&](std::string_view key) { return entry.at.key(key).value().is_null(); };
  note_owned(names, entry.at, entry.kind, agent_names);
  if (entry.is({"villager"})) names.note(entry.at.key("schedule"), schedule_names);
  if (entry.is({"traveller"})) names.note(entry.at.key("encounters"), encounter_names);
  if (entry.is({"fighter", "traveller"}) && lacks("team") && lacks("faction"))
    names.note("monsters", NameKind::team, NameRole::defines);
  if (entry.is({"villager", "traveller"}) && lacks("map_id"))
    names.note("world", NameKind::map, NameRole::defines);
  const auto* troops = setup_.world.find<SoldierSystem>();
  const soldiers::Soldier* soldier = troops != nullptr ? troops->find(first_of(entry)) : nullptr;
  if (soldier == nullptr || !entry.is({"soldier"})) return;
  if (lacks("creature") && troops->find_kind(soldier->kind)->preset == soldiers::Preset::mutant)
    names.note(entry.at.key("type"), NameKind::creature);
}

WITS_IMPL Result<void> ScenarioReview::check_names() {
  NameList names;
  names.declare(root_);
  NameList zones;
  zones.declare(root_);
  names.define(NameKind::attack, BossAttack::shaping_types);
  note_styles(names, root_.key("styles"));
  const Trail species = root_.key("species");
  creature::note_species(names, species);
  note_file(species.text(), [&](const Trail& file) { creature::note_species(names, file); });
  names.note(root_, scenario_names);
  note_factions(names, root_);
  for (const Entry& entry : entries_) {
    if (entry.is({"soldier"})) {
      note_file(entry.at.key("file").text(), [&](const Trail& file) { note_roster(names, file); });
      names.note(entry.at.key("figures"), soldier_kind_names);
    }
    note_agent(names, entry);
    for (const char* key : {"brain", "steps"}) note_brain(names, zones, entry.at.key(key), {});
  }
  root_.each("script/*",
             [&](const Trail& line) { note_owned(names, line, line.key("do").text(), script_names); });
  // A brain names a zone by its id or by its label.
  for (const char* pattern : {"zones/*/id", "zones/*/label", "script/*/id", "script/*/label"})
    root_.each(pattern, [&](const Trail& at) { zones.note(at, NameKind::label, NameRole::defines); });
  WITS_TRY(NameBook().admit(zones, {}));
  return book_.admit(names, "scenario");
}

}  // namespace wits::detail
