#include "recipe.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/steering/group_behaviors.hpp>
#include <wits/steering/path_behaviors.hpp>
#include <wits/steering/target_behaviors.hpp>

namespace wits::detail {

const Behavior* Recipe::guide_of(std::span<const Behavior> behaviors) {
  const Behavior* first = nullptr;
  for (const Behavior& behavior : behaviors) {
    if (behavior.ops_->destination == nullptr || !behavior.active_ || behavior.weight_ <= 0) continue;
    if (behavior.as<FollowPath>() != nullptr) return &behavior;
    if (first == nullptr) first = &behavior;
  }
  return first;
}

void Recipe::sum_up(const Steered& row) {
  flags = is_steered | (row.extras ? has_extras : 0);
  std::uint32_t taken = 0;
  bool has_seek = false;
  for (; taken < math::smaller<std::size_t>(longest, row.behaviors.size()); ++taken) {
    const Behavior& behavior = row.behaviors[taken];
    std::uint32_t kind = (behavior.as<Separation>() != nullptr ? separation : 0) |
                         (behavior.as<Alignment>() != nullptr ? alignment : 0) |
                         (behavior.as<Cohesion>() != nullptr ? cohesion : 0);
    if (const Seek* seeker = behavior.as<Seek>(); seeker != nullptr && !seeker->other && !has_seek) {
      kind = seek;
      target = seeker->target;
      has_seek = true;
    }
    if (kind == 0) break;
    weights[taken] = behavior.weight();
    if (behavior.is_active()) flags |= at_priority(kind, taken);
  }
  flags |= taken << leading_shift;

  bool thread_safe = true;
  for (const Behavior& behavior : row.behaviors) {
    thread_safe &= behavior.ops_->thread_safe;
    if (behavior.ops_->uses_neighbors) flags |= uses_neighbors;
  }
  if (taken < row.behaviors.size()) flags |= thread_safe ? has_threaded_rest : has_serial_rest;
  if (guide_of(row.behaviors) != nullptr) flags |= is_guided;
}

}  // namespace wits::detail
