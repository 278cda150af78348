#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/detail/prefetch.hpp>
#include <wits/core/entity_manager.hpp>

namespace wits {

/// A system's own data for some of the entities. Rows never move in memory and are visited in id order.
template <class Row>
class EntityTable {
 public:
  /// Replaces the row that the entity's slot had.
  template <class... Args>
  Row& emplace(EntityId id, Args&&... args) {
    Entry& entry = entries_.reach(id.index);
    if (!entry.row) ++size_;
    entry.generation = id.generation;
    return entry.row.emplace(std::forward<Args>(args)...);
  }

  /// Returns false, and does nothing, if the entity has no row.
  bool erase(EntityId id) {
    if (find(id) == nullptr) return false;
    entries_[id.index].row.reset();
    --size_;
    return true;
  }

  Row* find(EntityId id) {
    Entry* entry = entries_.find(id.index);
    return entry != nullptr && entry->generation == id.generation && entry->row ? &*entry->row : nullptr;
  }
  [[nodiscard]] const Row* find(EntityId id) const { return const_cast<EntityTable*>(this)->find(id); }

  /// Has the cache fetch the entity's row or, for a pass in id order, the one `ahead` slots after it.
  WITS_INLINE void prefetch(EntityId id, std::size_t ahead = 0) const {
    if (const Entry* entry = entries_.find(id.index + ahead)) detail::prefetch_object(*entry);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `visit(id, row)` for each row whose entity still exists. `visit` may add and erase rows.
  template <class Visit>
  void for_each(const EntityManager& entities, Visit visit) {
    for (EntityId id = next_from(0); id; id = next_from(id.index + 1)) {
      if (entities.contains(id)) visit(id, *find(id));
    }
  }
  template <class Visit>
  void for_each(const EntityManager& entities, Visit visit) const {
    const_cast<EntityTable*>(this)->for_each(entities, [&](EntityId id, const Row& row) { visit(id, row); });
  }

  /// Lists the table under `key`, as objects of an `entity` and what `list_row(id, row)` visits. Loading
  /// reuses the rows that are there, and makes the others as `Row{}`.
  template <class ListRow>
  void fields(Archive& archive, std::string_view key, const EntityManager& entities, ListRow list_row) {
    std::uint32_t next_index = 0;
    const auto list_entity = [&](EntityId id) {
      archive.field("entity", id);
      archive.require(entities.contains(id), "entity", "no such entity exists");
      archive.require(id.index >= next_index, "entity", "entities must be listed once each, in id order");
      if (!archive.ok()) return id;
      if (archive.is_loading()) erase_between(next_index, id.index);
      Row* row = find(id);
      list_row(id, row != nullptr ? *row : emplace(id, Row{}));
      return id;
    };
    const auto each = [&](std::size_t) {
      EntityId id = archive.is_loading() ? EntityId{} : next_from(next_index);
      if (id) prefetch_for_listing(id);
      detail::Internals::part(archive, this, id.index,
                              [&] { archive.as_object([&] { id = list_entity(id); }); });
      next_index = id.index + 1;
    };
    archive.list(key, size_, [](std::size_t) {}, each);
    if (archive.is_loading() && archive.ok()) erase_between(next_index, entries_.extent());
  }
  /// The same for a row with its own `fields`.
  void fields(Archive& archive, std::string_view key, const EntityManager& entities) {
    fields(archive, key, entities, [&](EntityId, Row& row) { row.fields(archive); });
  }

 private:
  struct Entry {
    std::optional<Row> row;
    std::uint32_t generation = 0;
  };
  using Entries = detail::Paged<Entry>;

  /// Listing waits mostly for memory. A row may have `prefetch_held()`, to fetch what it points to.
  void prefetch_for_listing(EntityId id) const {
    prefetch(id, 6);
    if constexpr (requires(const Row& row) { row.prefetch_held(); }) {
      const Entry* soon = entries_.find(id.index + std::size_t{3});
      if (soon != nullptr && soon->row) soon->row->prefetch_held();
    }
  }

  [[nodiscard]] EntityId next_from(std::size_t index) const {
    while (index < entries_.extent()) {
      const Entry* entry = entries_.find(index);
      if (entry != nullptr && entry->row) return {static_cast<std::uint32_t>(index), entry->generation};
      index = entry != nullptr ? index + 1 : (index / Entries::page_size + 1) * Entries::page_size;
    }
    return {};
  }

  void erase_between(std::size_t from, std::size_t to) {
    if (from >= to) return;
    for (EntityId id = next_from(from); id && id.index < to; id = next_from(id.index + 1)) erase(id);
  }

  Entries entries_;
  std::size_t size_ = 0;
};

}  // namespace wits
