#pragma once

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

  /// Calls `visit(place in the page, vehicle)` for each entity that exists.
  template <class Visit>
  WITS_INLINE void for_each(std::size_t page, Visit visit) const {
    const EntityManager::Slot* const slots = &entities_.slots_[page * page_size];
    const Vehicle* const vehicles = bodies(page);
    const std::size_t used = math::smaller(page_size, entities_.slots_.size() - page * page_size);
    for (std::size_t place = 0; place < used; ++place) {
      if (slots[place].alive) visit(place, vehicles[place]);
    }
  }

 private:
  const EntityManager& entities_;
};

}  // namespace wits::detail
