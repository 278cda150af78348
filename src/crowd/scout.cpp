#include "scout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "route_walk.hpp"

namespace wits::detail {
namespace {

constexpr std::array<Vec2, 8> scout_steps{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

}  // namespace

/// A cell that this search has not used is given its key, and left to the caller to take.
Scout::Cell& Scout::cell_at(Vec3 point) {
  constexpr float storey = 1.5F;  // metres
  const Vec3 offset = point - places_.front().at;
  const auto number = [](float cells) {
    return static_cast<std::uint64_t>(math::clamp(cells + 32768.5F, 0.0F, 65535.0F));
  };
  const float per_metre = 1.5F / stride(radius_);
  const std::uint64_t key =
      number(offset.x * per_metre) | number(offset.z * per_metre) << 16U | number(offset.y / storey) << 32U;
  std::size_t slot = (key * 0x9E3779B97F4A7C15U >> 40U) & (cells_.size() - 1);
  while (cells_[slot].search == search_ && cells_[slot].key != key) slot = (slot + 1) & (cells_.size() - 1);
  cells_[slot].key = key;
  return cells_[slot];
}

/// A place that is not its cell's best is never looked round from, but may still be the end.
void Scout::offer(const Place& place, const Quest& quest) {
  const auto index = static_cast<std::uint32_t>(places_.size());
  places_.push_back(place);
  Cell& cell = cell_at(place.at);
  if (cell.search != search_ || (!cell.is_closed && place.cost < places_[cell.place].cost))
    cell = {cell.key, search_, index};
  open_.push_back({place.cost + quest.estimate(place.at), index});
  std::push_heap(open_.begin(), open_.end());
}

void Scout::look_round(std::uint32_t index, const Quest& quest) {
  const Place from = places_[index];
  const float step = stride(radius_);
  for (const Vec2 way : scout_steps) {
    const Vec3 wanted = from.at + Vec3{way.x, 0, way.y} * step;
    const auto is_known = [&](Vec3 at, float within) {
      const Cell& cell = cell_at(at);
      return cell.search == search_ && places_[cell.place].cost <= from.cost + ground_distance(from.at, at) &&
             ground_distance(places_[cell.place].at, at) <= within;
    };
    if (is_known(wanted, 0.3F * step)) continue;
    const Vec3 to = footing_->has_walls() ? footing_->slide(from.at, wanted, radius_) : wanted;
    if (is_known(to, 0.15F * step) || !is_in_world(to)) continue;
    const float metres = ground_distance(from.at, to);
    const float toll = quest.toll(from, to);
    if (math::is_finite(toll)) offer({to, from.metres + metres, from.cost + metres + toll, index}, quest);
  }
}

void Scout::hop_from(std::uint32_t index, const Quest& quest) {
  constexpr float link_toll = 3;  // metres
  const Place from = places_[index];
  for (std::size_t number = 0; number < hops_.size(); ++number) {
    const Hop& hop = hops_[number];
    const float approach = ground_distance(from.at, hop.entrance);
    if (approach > stride(radius_) || std::abs(from.at.y - hop.entrance.y) > 1 ||
        !footing_->is_clear(from.at, hop.entrance, 0.5F * radius_))
      continue;
    const Place entrance{hop.entrance, from.metres + approach,
                         from.cost + approach + quest.toll(from, hop.entrance), index};
    const float metres = hops(hop.kind) ? hop_metres : ground_distance(hop.entrance, hop.exit);
    const float cost = entrance.cost + metres + link_toll + quest.toll(entrance, hop.exit);
    const Cell& cell = cell_at(hop.exit);
    if (!math::is_finite(cost) || (cell.search == search_ && places_[cell.place].cost <= cost)) continue;
    places_.push_back(entrance);
    offer({hop.exit, entrance.metres + metres, cost, static_cast<std::uint32_t>(places_.size() - 1),
           static_cast<std::uint8_t>(number + 1)},
          quest);
  }
}

/// Keeps the places that a straight walk cannot skip at no greater cost.
Detour Scout::trace(std::uint32_t end, const Quest& quest) {
  trail_.clear();
  for (std::uint32_t index = end; index != 0; index = places_[index].parent) trail_.push_back(index);
  const auto may_skip = [&](const Place& from, const Place& to) {
    if (!footing_->is_clear(from.at, to.at, 0.95F * radius_)) return false;
    const float metres = ground_distance(from.at, to.at);
    const int steps = 1 + static_cast<int>(metres / stride(radius_));
    Place walked = from;
    for (int step = 1; step <= steps && walked.cost <= to.cost; ++step) {
      const Vec3 next = from.at + (to.at - from.at) * (static_cast<float>(step) / static_cast<float>(steps));
      const float size = metres / static_cast<float>(steps);
      walked = {next, walked.metres + size, walked.cost + size + quest.toll(walked, next)};
    }
    return walked.cost <= 1.2F * (to.cost - from.cost) + from.cost &&
           walked.at == from.at + (to.at - from.at);
  };
  Detour detour;
  std::uint32_t from = 0;
  while (!trail_.empty() && detour.count < Detour::capacity) {
    const auto on_foot =
        static_cast<std::size_t>(std::find_if(trail_.rbegin(), trail_.rend(),
                                              [&](std::uint32_t each) { return places_[each].hop != 0; }) -
                                 trail_.rbegin());
    if (on_foot == 0 && detour.link_end != 0) break;
    if (on_foot == 0) {
      detour.link_end = detour.count;
      detour.via = hops_[places_[trail_.back()].hop - 1U].kind;
    }
    std::size_t skipped = 0;
    for (std::size_t more = 1; more > 0;) {
      const bool skips = skipped + more < on_foot &&
                         may_skip(places_[from], places_[trail_[trail_.size() - 1 - skipped - more]]);
      skipped += skips ? more : 0;
      more = skips ? 2 * more : more / 2;
    }
    from = trail_[trail_.size() - 1 - skipped];
    trail_.resize(trail_.size() - 1 - skipped);
    detour.points[detour.count++] = places_[from].at;
  }
  if (detour.count == 0) detour.points[detour.count++] = places_.front().at;
  detour.is_cut = !trail_.empty();
  detour.least_left = length_along(places_.front().at, detour.ahead());
  return detour;
}

std::size_t Scout::make_room(std::uint32_t places) {
  const std::size_t kept = 2 * std::size_t{places} + scout_steps.size() + 2 * most_hops;
  cells_.resize(math::larger(cells_.size(), std::bit_ceil(kept + kept / 4)));
  places_.reserve(kept);
  open_.reserve(kept);
  trail_.reserve(places + 1 + most_hops);
  return kept;
}

std::optional<Detour> Scout::search(const Footing& footing, float radius, Vec3 start, Quest& quest,
                                    Range range) {
  footing_ = &footing;
  hops_ = range.hops;
  radius_ = radius;
  const std::size_t most_kept_places = make_room(range.places);
  if (++search_ == 0) {
    cells_.assign(cells_.size(), {});
    search_ = 1;
  }
  places_.clear();
  open_.clear();
  offer({start}, quest);
  std::optional<std::uint32_t> best;
  while (!open_.empty() && open_.front().rank < range.cost) {
    std::pop_heap(open_.begin(), open_.end());
    const std::uint32_t index = open_.back().place;
    open_.pop_back();
    if (const float cost = places_[index].cost + quest.end_cost(places_[index]); cost < range.cost) {
      range.cost = cost;
      best = index;
    }
    Cell& cell = cell_at(places_[index].at);
    if (cell.place != index) continue;
    cell.is_closed = true;
    if (range.places-- == 0 || places_.size() + scout_steps.size() + 2 * most_hops > most_kept_places) {
      Detour detour = trace(best.value_or(index), quest);
      detour.is_cut = detour.is_cut || !best;
      return detour;
    }
    ++work_;
    look_round(index, quest);
    hop_from(index, quest);
  }
  return best ? std::optional(trace(*best, quest)) : std::nullopt;
}

}  // namespace wits::detail
