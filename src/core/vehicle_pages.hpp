#pragma once

#include <cstddef>
#include <wits/core/entity_manager.hpp>

namespace wits::detail {

/// The entity slots in runs that are contiguous in memory, for the passes that visit every body in each step.
class VehiclePages {
 public:
  static constexpr std::size_t page_size = Paged<Vehicle>::page_size;

  explicit VehiclePages(const EntityManager& entities) : entities_(entities) {}

  [[nodiscard]] std::size_t count() const { return (entities_.slots_.size() + page_size - 1) / page_size; }

  /// `page_size` bodies. That of an empty slot may hold anything.
  [[nodiscard]] Vehicle* bodies(std::size_t page) const { return &entities_.vehicles_[page * page_size]; }

  /// Those of the next page, or of the last one again. Pages lie apart, so the processor cannot guess them.
  [[nodiscard]] const Vehicle* bodies_after(std::size_t page) const {
    return bodies(math::smaller(page + 1, count() - 1));
  }

  /// Fetches all that steering and validation read of a body.
  WITS_INLINE static void prefetch(const Vehicle& body) {
    WITS_PREFETCH(&body.position);
    WITS_PREFETCH(&body.moved_by_game);
  }

  /// Calls `visit(place in the page, vehicle)` for each entity that exists.
  template <class Visit>
  WITS_INLINE void for_each(std::size_t page, Visit visit) const {
    const EntityManager::Slot* const slots = &entities_.slots_[page * page_size];
    const Vehicle* const vehicles = bodies(page);
    const std::size_t used = math::smaller(page_size, entities_.slots_.size() - page * page_size);
    const Vehicle* const ahead = bodies_after(page);
    for (std::size_t place = 0; place < used; ++place) {
      prefetch(ahead[place]);
      if (slots[place].alive) visit(place, vehicles[place]);
    }
  }

 private:
  const EntityManager& entities_;
};

}  // namespace wits::detail
