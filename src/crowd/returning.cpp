// Idle agents go back to where they stood, once nobody needs the way.
#include <algorithm>
#include <cstdint>
#include <optional>

#include "crowd.hpp"

namespace wits::detail {
namespace {

/// Seconds for which the way must have been free.
constexpr float calm_seconds = 1;
/// Seconds of being held up on the way, after which it stays where it is for now.
constexpr float homeward_patience = 8;
constexpr float seconds_between_tries = 60;

}  // namespace

void Traffic::plan_return(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  const Mover& mover = throng_.movers[index];
  PlaceQuest quest(throng_, index, *walker.post);
  bool is_taken = false;
  throng_.for_each_near(index, *walker.post, 0.5F * mover.radius, [&](std::uint32_t other) {
    is_taken = is_taken || throng_.movers[other].is_settled;
  });
  const bool is_home = walker.is_at_post(mover);
  std::optional<Detour> detour;
  if (!is_home && !is_taken && conduct.waited < homeward_patience)
    detour = find_detour(index, quest, {Scout::usual_places});
  if (!detour) {
    conduct.end_turn();
    if (walker.agent.has_goal() || (is_home && mover.is_moved_by_game)) {
      walker.rests = walker.rests || !is_home;
      walker.post.reset();
    } else if (!is_home) {
      // One with no order keeps its post, and so does not take the place where it is left.
      conduct.search_wait = is_taken ? 2 * calm_seconds : seconds_between_tries;
    }
    return;
  }
  quest.finish(*detour);
  detour->kind = DetourKind::back;
  conduct.detour = *detour;
  conduct.waited += detour->is_cut ? 1.0F : 0.0F;
  conduct.turn = Turn::waiting;
  conduct.search_wait = calm_seconds;
}

/// Whether the one that it made way for has yet to pass its post.
bool Traffic::is_still_needed(std::uint32_t index) const {
  const Walker& walker = throng_.walker(index);
  const std::optional<std::uint32_t> other = throng_.index_of(walker.progress.blocker);
  if (!other || !throng_.movers[*other].travels || throng_.walker(*other).is_retrying) return false;
  const Walker& passer = throng_.walker(*other);
  return passer.agent.route.empty()
             ? passer.awaits_route()
             : throng_.route_clearance(*other, *walker.post, throng_.movers[index].radius) < 1;
}

/// Those with farthest to go set off first, so that nobody comes home across another's way.
void Traffic::return_to_posts() {
  entrants_.clear();
  for (const std::uint32_t index : involved_) {
    const Walker& walker = throng_.walker(index);
    const Conduct& conduct = walker.conduct;
    if (!walker.post || !throng_.movers[index].is_idle || part(index).is_settled ||
        conduct.detour.makes_way())
      continue;
    if (conduct.detour.kind == DetourKind::none && !walker.has_company && may_search(index))
      plan_return(index);
    if (conduct.detour.kind == DetourKind::back) entrants_.push_back({0, -conduct.detour.least_left, index});
  }
  std::ranges::sort(entrants_);
  for (const Entrant& entrant : entrants_) {
    Conduct& conduct = throng_.walker(entrant.index).conduct;
    const float radius = throng_.movers[entrant.index].radius;
    lay_detour(entrant.index);
    bool must_wait = is_still_needed(entrant.index);
    for (const Claim& own : way_) {
      claims_.for_each_near(own.to, radius, [&](const Claim& claim) {
        const bool is_crossed =
            peek(claim.owner).role != Role::returns || own.is_last || dot(own.direction, claim.direction) < 0;
        must_wait =
            must_wait || (is_crossed && is_tight(claim, radius) && claim.clearance(own.to, radius) < 1);
      });
      if (must_wait) break;
    }
    if (must_wait) conduct.search_wait = calm_seconds;
    conduct.turn = conduct.search_wait > 0 ? Turn::waiting : Turn::going;
    part(entrant.index).role = Role::returns;
    for (const Claim& claim : way_) claims_.add(claim);
  }
}

}  // namespace wits::detail
