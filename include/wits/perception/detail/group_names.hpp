#pragma once

#include <wits/core/detail/name_book.hpp>
#include <wits/perception/relations.hpp>

namespace wits::detail {

/// `lists` has the keys of a `GroupRelations`.
inline void note_group_lists(NameList& names, const Trail& lists) {
  for (const char* pattern : {"friends/*", "hunts/*", "hostile_to/*", "fears/*"})
    lists.each(pattern, [&](const Trail& at) { names.note(at, NameKind::group); });
}

inline void note_groups_in_play(NameList& names, const Relations& relations, const EntityManager& entities) {
  entities.for_each(
      [&](EntityId entity, const Vehicle&) { names.note(relations.group(entity), NameKind::group); });
}

}  // namespace wits::detail
