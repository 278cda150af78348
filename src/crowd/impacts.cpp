// Bodies that go farther than their own radius in a step. Pushing parts only those that end the step in one
// another, so these are followed along their whole way.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "avoidance.hpp"

namespace wits::detail {
namespace {

/// The share of the step at which two meet, if they would then go deep into one another.
std::optional<float> time_of_impact(Vec3 offset, Vec3 closing, float touching) {
  const float speed_squared = length_squared(closing);
  const float approach = dot(offset, closing);
  if (approach <= 0) return {};
  const float apart = length(offset);
  const float nearest = length(offset - closing * math::smaller(approach / speed_squared, 1.0F));
  if (nearest >= math::smaller(0.97F * touching, 0.9999F * apart)) return {};
  if (apart <= touching) return 0.0F;
  const float miss_squared = length_squared(offset - closing * (approach / speed_squared));
  return (approach - math::sqrt((touching * touching - miss_squared) * speed_squared)) / speed_squared;
}

}  // namespace

/// Cuts short the move of each that closes on the other. Returns whether it did.
bool Avoidance::stop_at_impact(std::uint32_t first, std::uint32_t second, bool stops_dead) {
  const Mover& one = movers_[first];
  const Mover& other = movers_[second];
  if (one.position.y >= other.position.y + other.height || other.position.y >= one.position.y + one.height)
    return false;
  const auto move_of = [&](std::uint32_t index) {
    return Vec3{strides_[index].move.x, 0, strides_[index].move.y};
  };
  const Vec3 offset = on_ground(other.position - one.position);
  const Vec3 closing = move_of(first) - move_of(second);
  const std::optional<float> when = time_of_impact(offset, closing, one.radius + other.radius);
  if (!when) return false;
  const Vec3 normal = offset - closing * *when;
  bool has_stopped = false;
  for (const std::uint32_t index : {first, second}) {
    if (movers_[index].is_pinned || dot(move_of(index), index == first ? normal : -normal) <= 0) continue;
    strides_[index].move *= stops_dead ? 0 : *when;
    strides_[index].is_deflected = has_stopped = true;
    if (movers_[index].footing.has_walls()) confine(index);
    // Those behind it were counting on its going on.
    if (!std::exchange(strides_[index].is_followed, true)) stopped_.push_back(index);
  }
  return has_stopped;
}

void Avoidance::stop_fast_movers() {
  constexpr int gentle_rounds = 4;
  constexpr int most_stopping_rounds = 64;
  const auto span_of = [&](std::uint32_t index) {
    const Mover& mover = movers_[index];
    const float end = mover.position.x + strides_[index].move.x;
    return Vec2{math::smaller(mover.position.x, end) - mover.radius,
                math::larger(mover.position.x, end) + mover.radius};
  };
  fast_.clear();
  stopped_.clear();
  for (const std::uint32_t index : cells_.order()) {
    // One that has been pushed farther than was foreseen may meet others that no contact lists.
    const Vec2 move = strides_[index].move;
    strides_[index].is_followed =
        is_fast(index) || move.x * move.x + move.y * move.y > movers_[index].margin * movers_[index].margin;
    if (strides_[index].is_followed) fast_.emplace_back(span_of(index).x, index);
  }
  bool has_stopped = true;
  for (int round = 0; round < most_stopping_rounds && has_stopped; ++round) {
    has_stopped = false;
    for (const std::uint32_t index : stopped_) fast_.emplace_back(span_of(index).x, index);
    if (round == 0 || !stopped_.empty()) std::ranges::sort(fast_);
    stopped_.clear();
    for (std::size_t at = 0; at < fast_.size(); ++at) {
      const std::uint32_t own = fast_[at].second;
      const auto meet = [&](std::uint32_t other) {
        has_stopped = (other != own && stop_at_impact(own, other, round >= gentle_rounds)) || has_stopped;
      };
      const Vec3 half{strides_[own].move.x / 2, 0, strides_[own].move.y / 2};
      for_each_near(movers_[own].position + half, length(half) + movers_[own].radius, meet);
      for (std::size_t next = at + 1; next < fast_.size() && fast_[next].first < span_of(own).y; ++next)
        meet(fast_[next].second);
    }
  }
}

}  // namespace wits::detail
