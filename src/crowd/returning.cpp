// Idle agents go back to where they stood, once nobody needs the way.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

/// Seconds for which the way must have been free.
constexpr float calm_seconds = 1;
/// Seconds of being held up on the way, after which it stays where it is for now.
constexpr float homeward_patience = 8;
constexpr float seconds_between_tries = 60;

/// As much of a path as a detour holds. None if it is no plain walk to its goal.
std::optional<Detour> detour_along(const NavPath& path, Vec3 from) {
  if (path.status != PathStatus::found || std::ranges::any_of(path.points, &RoutePoint::ends_link)) return {};
  const std::span<const RoutePoint> points = std::span(path.points).subspan(path.points.size() > 1 ? 1 : 0);
  Detour detour;
  for (const RoutePoint& point : points.first(math::smaller<std::size_t>(points.size(), Detour::capacity)))
    detour.points[detour.count++] = point.position;
  detour.is_cut = detour.count < points.size();
  detour.least_left = length_along(from, detour.ahead());
  detour.beyond = length_along(detour.ahead().back(), points.subspan(detour.count));
  return detour;
}

}  // namespace

/// One with no order keeps its post, and so does not take the place where it is left.
void Traffic::stay_put(std::uint32_t index, float seconds) {
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  const bool is_home = walker.is_at_post(mover);
  walker.conduct.end_turn();
  walker.expect_progress();
  if (walker.agent.has_goal() || (is_home && mover.is_moved_by_game)) {
    walker.rests = walker.rests || !is_home;
    walker.post.reset();
  } else if (!is_home) {
    walker.conduct.search_wait = seconds;
  }
}

/// It feels its way if its post is near, and otherwise asks for a route.
void Traffic::plan_return(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  const Mover& mover = throng_.movers[index];
  const EntityId entity = throng_.entity(index);
  if (conduct.asks_way_home && crowd_.nav.is_pending(entity)) return;
  const bool has_asked = std::exchange(conduct.asks_way_home, false);
  const PathAnswer* answer = has_asked ? crowd_.nav.take_answer(entity) : nullptr;
  bool is_taken = false;
  throng_.for_each_near(index, *walker.post, 0.5F * mover.radius, [&](std::uint32_t other) {
    is_taken = is_taken || throng_.movers[other].is_settled;
  });
  if (is_taken || walker.is_at_post(mover)) return stay_put(index, 2 * calm_seconds);
  if (conduct.waited >= homeward_patience) return stay_put(index, seconds_between_tries);

  std::optional<Detour> detour =
      answer != nullptr ? detour_along(answer->path, mover.position) : std::nullopt;
  if (!detour) {
    const bool may_ask = !has_asked && mover.footing.map != nullptr && !walker.awaits_route();
    PlaceQuest quest(throng_, index, *walker.post);
    detour = find_detour(index, quest, {may_ask ? Scout::usual_places / 8 : Scout::usual_places});
    if (may_ask && (!detour || detour->is_cut)) {
      conduct.asks_way_home =
          crowd_.request_route(entity, walker, mover.position, *walker.post, Replan::blocked);
      if (conduct.asks_way_home) return;
    }
    if (!detour) return stay_put(index, seconds_between_tries);
    quest.finish(*detour);
    conduct.waited += detour->is_cut ? 1.0F : 0.0F;
  }
  detour->kind = DetourKind::back;
  conduct.detour = *detour;
}

/// Whether anyone with a turn will come its way, or the one that it made way for has yet to pass its post.
bool Traffic::is_way_home_needed(std::uint32_t index) {
  const Walker& walker = throng_.walker(index);
  const float radius = throng_.movers[index].radius;
  if (const std::optional<std::uint32_t> other = throng_.index_of(walker.progress.blocker);
      other && throng_.movers[*other].travels && !throng_.walker(*other).is_retrying) {
    const Walker& passer = throng_.walker(*other);
    if (passer.agent.route.empty() ? passer.awaits_route()
                                   : throng_.route_clearance(*other, *walker.post, radius) < 1)
      return true;
  }
  lay_detour(index);
  bool is_needed = false;
  for (std::size_t piece = 0; piece < way_.size() && !is_needed; ++piece) {
    claims_.for_each_near(way_[piece].to, radius, [&](const Claim& claim) {
      is_needed = is_needed || (is_tight(claim, radius) && claim.clearance(way_[piece].to, radius) < 1);
    });
  }
  return is_needed;
}

/// Of those who have made way near here, the one with farthest to go goes first. So they enter a passage in
/// the order of their posts, and nobody comes home across another's way.
bool Traffic::is_ahead_of_time(std::uint32_t index) const {
  const Mover& mover = throng_.movers[index];
  const auto left_for = [&](std::uint32_t each) {
    const Detour& detour = throng_.walker(each).conduct.detour;
    return detour.kind == DetourKind::back ? detour.least_left + detour.beyond : math::infinity;
  };
  if (!throng_.walker(index).progress.blocker) return false;
  bool is_early = false;
  throng_.for_each_near(index, mover.position, 40 * mover.radius, [&](std::uint32_t other) {
    if (!throng_.movers[other].is_idle) return;
    const Walker& walker = throng_.walker(other);
    is_early = is_early || (walker.is_away(throng_.movers[other]) &&
                            walker.progress.blocker == throng_.walker(index).progress.blocker &&
                            left_for(other) > left_for(index) + mover.radius);
  });
  return is_early;
}

void Traffic::return_to_posts() {
  for (const std::uint32_t index : involved_) {
    Walker& walker = throng_.walker(index);
    Conduct& conduct = walker.conduct;
    if (!walker.post || !throng_.movers[index].is_idle || part(index).is_settled ||
        conduct.detour.makes_way())
      continue;
    if (conduct.detour.kind == DetourKind::none && !walker.has_company && may_search(index))
      plan_return(index);
    if (conduct.detour.kind != DetourKind::back) continue;
    if (is_way_home_needed(index)) conduct.search_wait = calm_seconds;
    conduct.turn = conduct.search_wait > 0 || is_ahead_of_time(index) ? Turn::waiting : Turn::going;
  }
}

}  // namespace wits::detail
