#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/core/detail/paged.hpp>
#include <wits/core/function.hpp>
#include <wits/core/jobs.hpp>
#include <wits/core/spatial_index.hpp>
#include <wits/core/vehicle.hpp>

namespace wits {

namespace detail {
class VehiclePages;
}

/// Owns the vehicles of one world. Adding and removing are safe at any time, during `for_each` and
/// steps too, and never move another vehicle in memory.
class EntityManager {
 public:
  static constexpr std::uint32_t max_entities = 1U << 24U;

  /// Refuses a value outside its range, by name.
  Result<EntityId> add(Vehicle vehicle);
  /// Returns false, and does nothing, if the entity is already gone.
  bool remove(EntityId id);

  [[nodiscard]] bool contains(EntityId id) const {
    return id.index < slots_.size() && slots_[id.index].alive && slots_[id.index].generation == id.generation;
  }
  /// Null if the entity is gone.
  [[nodiscard]] const Vehicle* find(EntityId id) const {
    return contains(id) ? &vehicles_[id.index] : nullptr;
  }
  Vehicle* find(EntityId id) { return contains(id) ? &(*this)[id] : nullptr; }

  /// Asserts that the entity exists. One removed during a step can be read until that step ends.
  const Vehicle& operator[](EntityId id) const {
    WITS_ASSERT(id && id.index < slots_.size() && slots_[id.index].generation == id.generation &&
                    (slots_[id.index].alive || slots_[id.index].leaving),
                "the entity does not exist");
    return vehicles_[id.index];
  }
  Vehicle& operator[](EntityId id) {
    if (!stepping_) index_is_stale_ = true;
    return const_cast<Vehicle&>(std::as_const(*this)[id]);
  }

  /// The first entity with this name or game id, or null. Linear time.
  [[nodiscard]] EntityId find_by_name(std::string_view name) const;
  [[nodiscard]] EntityId find_by_user_id(std::uint64_t user_id) const;

  /// An `unknown_name` error that blames the argument `name`, if the entity is gone.
  [[nodiscard]] Result<void> expect(EntityId id, std::string_view name = "entity") const;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Every id's `index` is below this.
  [[nodiscard]] std::uint32_t slot_count() const { return static_cast<std::uint32_t>(slots_.size()); }
  /// Null for an empty slot.
  [[nodiscard]] EntityId id_at(std::uint32_t index) const {
    return index < slots_.size() && slots_[index].alive ? EntityId{index, slots_[index].generation}
                                                        : EntityId{};
  }

  /// Calls `visit(id, vehicle)` in id order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = 0, count = slot_count(); index < count; ++index) {
      if (const EntityId id = id_at(index)) visit(id, std::as_const(vehicles_[index]));
    }
  }
  template <class Visit>
  void for_each(Visit visit) {
    std::as_const(*this).for_each([&](EntityId id, const Vehicle&) { visit(id, (*this)[id]); });
  }

  /// Replaces `found` with the active entities within `radius` of `center` (inclusive), in id order.
  /// During a step, positions are those at the phase's first query. Between steps, a write through a
  /// reference kept from before the last query needs `refresh_index`. Not thread-safe.
  void find_near(Vec3 center, float radius, Vector<EntityId>& found) const;
  /// The same within the entity's own `neighborhood_radius`, without itself.
  void find_neighbors(EntityId id, Vector<EntityId>& found) const;
  void refresh_index() { index_is_stale_ = true; }

  /// Finds the first value that the game has put out of range, such as a NaN position. The error has its
  /// `entity`.
  [[nodiscard]] Result<void> validate_vehicles(const ParallelFor& parallel_for = {}) const;

  void fields(Archive& archive);

 private:
  friend class Stage;
  friend class detail::VehiclePages;

  struct Slot {
    std::uint32_t generation = 1;
    bool alive = false;
    bool leaving = false;  ///< removed, but the systems have not yet been told
  };

  void release(std::uint32_t index);
  void rebuild_index() const;

  Vector<Slot> slots_;
  detail::Paged<Vehicle> vehicles_;
  Vector<std::uint32_t> free_;  ///< a heap, so that the lowest is reused first whatever the history
  std::size_t size_ = 0;
  /// A stage takes over the release of slots, so that its systems can first forget the entity.
  Function<void(EntityId)> on_remove_;
  bool stepping_ = false;

  mutable SpatialIndex index_;
  mutable Vector<Vec3> indexed_positions_;
  mutable Vector<EntityId> indexed_ids_;
  mutable Vector<EntityId> added_since_index_;
  mutable Vector<std::uint32_t> hits_;
  mutable bool index_is_stale_ = true;
};

}  // namespace wits
