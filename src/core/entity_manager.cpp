#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/entity_manager.hpp>
#include <wits/core/serialize.hpp>

#include "vehicle_pages.hpp"

namespace wits {
namespace {

/// Compares the floats that a `Vehicle` starts with against their limits, in a form that compilers turn into
/// a few vector instructions, because every step does it. Each comparison fails on NaN.
class VehicleScreen {
 public:
  void add(const Vehicle& vehicle) {
    std::array<float, 16> values;
    std::memcpy(values.data(), static_cast<const void*>(&vehicle), 12 * sizeof(float));
    std::memcpy(&values[12], &vehicle.max_force, 4 * sizeof(float));
    // Unrolled first, GCC would not vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 4
#endif
    for (std::size_t index = 0; index < values.size(); ++index) {
      passed_[index] &=
          -static_cast<int>(values[index] >= low[index]) & -static_cast<int>(values[index] <= high[index]);
    }
  }

  [[nodiscard]] bool all_passed() const { return std::ranges::count(passed_, 0) == 0; }

 private:
  static_assert(offsetof(Vehicle, max_force) == 11 * sizeof(float) &&
                offsetof(Vehicle, active) == 15 * sizeof(float));
  static constexpr float far_off = world_extent;
  static constexpr float fast = 2e6F;
  static constexpr float any = math::infinity;
  // Position, velocity, heading, mass, max_speed, max_force twice, max_turn_rate and the two radii.
  static constexpr std::array<float, 16> low{-far_off, -far_off, -far_off, -fast, -fast, -fast,
                                             -far_off, -far_off, -far_off, 1e-6F, 0,     0,
                                             0,        0,        0,        0};
  static constexpr std::array<float, 16> high{far_off, far_off, far_off, fast, fast, fast, far_off, far_off,
                                              far_off, 1e9F,    1e6F,    any,  any,  any,  far_off, far_off};

  std::array<int, 16> passed_{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
};

std::string describe(EntityId id) { return detail::concat('#', id.index, '.', id.generation); }

}  // namespace

Result<EntityId> EntityManager::add(Vehicle vehicle) {
  WITS_TRY(validate(vehicle));
  if (length_squared(vehicle.heading) < 1e-30F)
    return Error(ErrorCode::invalid_value, "heading", "must not be zero");
  if (free_.empty() && slots_.size() == max_entities) {
    return Error(ErrorCode::limit_exceeded, "entities", detail::concat("the limit is ", max_entities));
  }
  std::uint32_t index = slot_count();
  if (free_.empty()) {
    slots_.emplace_back();
  } else {
    std::ranges::pop_heap(free_, std::greater{});
    index = free_.back();
    free_.pop_back();
  }
  vehicle.heading = unit(vehicle.heading);
  vehicles_.reach(index) = std::move(vehicle);
  slots_[index].alive = true;
  ++size_;
  const EntityId id = id_at(index);
  // A few newcomers are searched one by one, so that adding and querying in turn is not quadratic.
  constexpr std::size_t most_unindexed = 64;
  if (added_since_index_.size() == most_unindexed) index_is_stale_ = true;
  if (!index_is_stale_) added_since_index_.push_back(id);
  return id;
}

bool EntityManager::remove(EntityId id) {
  if (!contains(id)) return false;
  slots_[id.index].alive = false;
  slots_[id.index].leaving = true;
  --size_;
  if (on_remove_) {
    on_remove_(id);
  } else {
    release(id.index);
  }
  return true;
}

void EntityManager::release(std::uint32_t index) {
  Slot& slot = slots_[index];
  slot.leaving = false;
  slot.generation = slot.generation == UINT32_MAX ? 1 : slot.generation + 1;
  free_.push_back(index);
  std::ranges::push_heap(free_, std::greater{});
}

EntityId EntityManager::find_by_name(std::string_view name) const {
  for (std::uint32_t index = 0; index < slot_count(); ++index) {
    if (slots_[index].alive && vehicles_[index].name == name) return id_at(index);
  }
  return {};
}

EntityId EntityManager::find_by_user_id(std::uint64_t user_id) const {
  for (std::uint32_t index = 0; index < slot_count(); ++index) {
    if (slots_[index].alive && vehicles_[index].user_id == user_id) return id_at(index);
  }
  return {};
}

Result<void> EntityManager::expect(EntityId id, std::string_view name) const {
  if (contains(id)) return {};
  return Error(ErrorCode::unknown_name, name,
               id != EntityId{} ? "entity " + describe(id) + " does not exist" : "the id is null");
}

void EntityManager::rebuild_index() const {
  indexed_ids_.clear();
  indexed_positions_.clear();
  for_each([&](EntityId id, const Vehicle& vehicle) {
    indexed_ids_.push_back(id);
    indexed_positions_.push_back(vehicle.position);
  });
  index_.build(indexed_positions_);
  added_since_index_.clear();
  index_is_stale_ = false;
}

void EntityManager::find_near(Vec3 center, float radius, Vector<EntityId>& found) const {
  if (index_is_stale_) rebuild_index();
  found.clear();
  const auto is_active = [&](EntityId id) { return contains(id) && vehicles_[id.index].active; };
  index_.query(center, radius, hits_);
  for (const std::uint32_t hit : hits_) {
    if (is_active(indexed_ids_[hit])) found.push_back(indexed_ids_[hit]);
  }
  for (const EntityId id : added_since_index_) {
    if (is_active(id) && radius >= 0 &&
        distance_squared(vehicles_[id.index].position, center) <= radius * radius) {
      found.insert(std::ranges::lower_bound(found, id), id);
    }
  }
}

void EntityManager::find_neighbors(EntityId id, Vector<EntityId>& found) const {
  const Vehicle* vehicle = find(id);
  if (vehicle == nullptr || vehicle->neighborhood_radius == 0) return found.clear();
  find_near(vehicle->position, vehicle->neighborhood_radius, found);
  std::erase(found, id);
}

Result<void> EntityManager::validate_vehicles(const ParallelFor& parallel_for) const {
  const detail::VehiclePages pages(*this);
  std::atomic<bool> all_passed = true;
  for_each_chunk(parallel_for, pages.count(), 64, [&](std::size_t begin, std::size_t end) {
    VehicleScreen screen;
    for (std::size_t page = begin; page < end; ++page)
      pages.for_each(page, [&](std::size_t /*place*/, const Vehicle& vehicle) { screen.add(vehicle); });
    if (!screen.all_passed()) all_passed = false;
  });
  if (all_passed) return {};
  for (std::uint32_t index = 0; index < slot_count(); ++index) {
    const Vehicle& vehicle = vehicles_[index];
    if (!slots_[index].alive) continue;
    if (const Result<void> valid = validate(vehicle); !valid) {
      std::string who = vehicle.name.empty() ? describe(id_at(index)) : detail::quote(vehicle.name);
      if (vehicle.user_id != 0) who += detail::concat(", user_id ", vehicle.user_id);
      Error refusal = valid.error().within("entities[" + who + "]");
      refusal.entity = id_at(index);
      return refusal;
    }
  }
  return {};
}

void EntityManager::fields(Archive& archive) {
  const auto resize = [&](std::size_t count) {
    slots_.resize(count);
    for (std::size_t index = 0; index < count; index += detail::Paged<Vehicle>::page_size)
      vehicles_.reach(index);
  };
  const auto list_slot = [&](std::size_t index) {
    Slot& slot = slots_[index];
    archive.field("generation", slot.generation, Limits::at_least(1));
    archive.member("vehicle", limits::any, [&] {
      const bool alive = archive.present(slot.alive);
      if (archive.is_loading()) slot.alive = alive;
      if (alive) archive.value(vehicles_[index]);
    });
  };
  const auto each = [&](std::size_t index) {
    detail::Internals::part(archive, this, static_cast<std::uint32_t>(index),
                            [&] { archive.as_object([&] { list_slot(index); }); });
  };
  archive.list("entities", slots_.size(), resize, each, limits::any.at_most_count(max_entities));
  if (!archive.is_loading()) return;
  // Ascending order is a valid heap.
  free_.clear();
  for (std::uint32_t index = 0; index < slot_count(); ++index) {
    if (!slots_[index].alive) free_.push_back(index);
  }
  size_ = slots_.size() - free_.size();
  index_is_stale_ = true;
}

}  // namespace wits
