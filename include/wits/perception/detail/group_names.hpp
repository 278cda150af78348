#pragma once

#include <wits/core/detail/name_book.hpp>
#include <wits/perception/relations.hpp>

namespace wits::detail {

/// `lists` has the keys of a `GroupRelations`.
inline void note_group_lists(NameList& names, const Trail& lists) {
  for (const char* pattern : {"friends/*", "hunts/*", "hostile_to/*", "fears/*"})
    lists.each(pattern, [&](const Trail& at) { names.note(at, NameKind::group); });
}

/// `file` may have the key "factions".
inline void note_factions(NameList& names, const Trail& file) {
  file.each("factions/@", [&](const Trail& at) { names.note(at, NameKind::group, NameRole::defines); });
  file.each("factions/*", [&](const Trail& lists) { note_group_lists(names, lists); });
}

inline void note_groups_in_play(NameList& names, const Relations& relations, const EntityManager& entities) {
  entities.for_each([&](EntityId entity, const Vehicle&) {
    names.note(relations.faction(entity), NameKind::group);
    names.note(relations.species(entity), NameKind::group);
  });
}

}  // namespace wits::detail
