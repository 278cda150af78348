#pragma once

#include <array>
#include <string_view>
#include <wits/kits/soldiers/kind.hpp>
#include <wits/perception/detail/group_names.hpp>

namespace wits::detail {

inline constexpr std::array soldier_kind_names{
    NameRule{"armory/weapons/*/name", NameKind::weapon, NameRole::bears},
    NameRule{"animation/weapons/@", NameKind::weapon},
    NameRule{"animation/clips/*/name", NameKind::clip},
    NameRule{"suspicion/noises/@", NameKind::noise, NameRole::bears},
    NameRule{"conditions/drives/*/name", NameKind::condition},
    NameRule{"abilities/*/creature", NameKind::creature, NameRole::bears}};

/// `roster` has the keys of a file of soldiers.
inline void note_roster(NameList& names, const Trail& roster) {
  names.declare(roster);
  note_factions(names, roster);
  roster.each("kinds/*", [&](const Trail& kind) { names.note(kind, soldier_kind_names); });
}

/// The presets have the same names, so one stands for all.
inline void enter_soldier_names(NameBook& book) {
  const Value preset = to_value(soldiers::Kind::of(soldiers::Preset::human));
  NameList names;
  names.note(Trail(&preset), soldier_kind_names);
  names.define(NameKind::clip, enum_names(soldiers::Handler{}));
  book.enter(names, "soldiers");
}

/// `Roster::read`, which then judges the names with `book`.
Result<soldiers::Roster> read_roster(std::string_view bytes, std::string_view file, NameBook& book);

}  // namespace wits::detail
