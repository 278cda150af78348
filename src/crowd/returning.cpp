// Idle agents go back to where they stood, once nobody needs the way.
#include <algorithm>
#include <cstdint>
#include <optional>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr std::uint32_t homeward_places = 2000;
/// Seconds for which the way must have been free.
constexpr float calm_seconds = 1;
/// Seconds of being held up on the way, after which it stays where it is.
constexpr float homeward_patience = 8;

}  // namespace

void Traffic::plan_return(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  const Mover& mover = throng_.movers[index];
  PlaceQuest quest(throng_, index, *conduct.post);
  bool is_taken = false;
  throng_.for_each_near(index, *conduct.post, 0.5F * mover.radius, [&](std::uint32_t other) {
    is_taken = is_taken || throng_.is_fixture(other) || (throng_.movers[other].is_idle && !throng_.walker(other).conduct.post);
  });
  const bool is_home = distance(mover.position, *conduct.post) < 0.5F * mover.radius + 0.1F * mover.turning_radius;
  std::optional<Detour> detour;
  if (!is_home && !is_taken && conduct.waited < homeward_patience) detour = find_detour(index, quest, {homeward_places});
  if (!detour) {
    walker.rests = walker.rests || !is_home;
    conduct.post.reset();
    return conduct.end_turn();
  }
  quest.finish(*detour);
  detour->kind = DetourKind::back;
  conduct.detour = *detour;
  conduct.waited += detour->is_cut ? 1.0F : 0.0F;
  conduct.turn = Turn::waiting;
  conduct.search_wait = calm_seconds;
}

/// Those with farthest to go set off first, so that nobody comes home across another's way.
void Traffic::return_to_posts() {
  entrants_.clear();
  for (const std::uint32_t index : involved_) {
    const Walker& walker = throng_.walker(index);
    const Conduct& conduct = walker.conduct;
    if (!conduct.post || !throng_.movers[index].is_idle || part(index).is_settled || conduct.detour.makes_way()) continue;
    if (conduct.detour.kind == DetourKind::none && !walker.has_company && may_search(index)) plan_return(index);
    if (conduct.detour.kind == DetourKind::back) entrants_.push_back({0, -conduct.detour.least_left, index});
  }
  std::ranges::sort(entrants_);
  for (const Entrant& entrant : entrants_) {
    Conduct& conduct = throng_.walker(entrant.index).conduct;
    const float radius = throng_.movers[entrant.index].radius;
    lay_detour(entrant.index);
    bool must_wait = false;
    for (const Claim& own : way_) {
      claims_.for_each_near(own.to, radius, [&](const Claim& claim) {
        const bool is_crossed = peek(claim.owner).role != Role::returns || own.is_last || dot(own.direction, claim.direction) < 0;
        must_wait = must_wait || (is_crossed && is_tight(claim, radius) && claim.clearance(own.to, radius) < 1);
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
