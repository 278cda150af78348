#pragma once

#include <wits/core/archive.hpp>
#include <wits/core/registry.hpp>

namespace wits::detail {

/// Lists which entry of the scenario a row was made from, by its id. Loading another entry's row starts
/// from `Row::of(entry)`. Returns false after a refusal, when the rest of the row must be left alone.
template <class Row, class Entry>
bool list_entry(Archive& archive, const Registry<Shared<const Entry>>& entries, Row& row) {
  Name id = row.entry ? row.entry->id : Name{};
  archive.field("entry", id, limits::name);
  if (!archive.ok()) return false;
  if (row.entry && row.entry->id == id) return true;
  const Shared<const Entry>* found = entries.find(id);
  if (found == nullptr) {
    archive.refuse(ErrorCode::unknown_name, "entry", entries.unknown(id));
    return false;
  }
  row = Row::of(*found);
  return true;
}

}  // namespace wits::detail
