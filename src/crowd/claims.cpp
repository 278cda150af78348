#include "claims.hpp"

#include <cstddef>
#include <cstdint>

namespace wits::detail {

void Claims::make_room(std::size_t claims) {
  heads_.resize(slot_count);
  claims_.reserve(claims);
  entries_.reserve(4 * claims);
}

void Claims::reset(float cell_size) {
  for (const Entry& entry : entries_) heads_[entry.slot] = 0;
  entries_.clear();
  claims_.clear();
  per_metre_ = 1.0 / cell_size;
}

void Claims::add(const Claim& claim) {
  heads_.resize(slot_count);
  const auto index = static_cast<std::uint32_t>(claims_.size());
  claims_.push_back(claim);
  for_each_slot(claim.from, claim.to, claim.radius, [&](std::size_t slot) {
    entries_.push_back({index, heads_[slot], static_cast<std::uint32_t>(slot)});
    heads_[slot] = static_cast<std::uint32_t>(entries_.size());
  });
}

}  // namespace wits::detail
