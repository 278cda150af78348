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
/// Seconds for which others make way for it in all, so that no two go on displacing each other; and those
/// that each asking counts for.
constexpr float most_imposed = 180;
constexpr float imposed_by_asking = 20;

/// As much of a path as a detour holds. None if it does not get there, or needs a lift.
std::optional<Detour> detour_along(const NavPath& path, Vec3 from) {
  const auto is_ride = [](const RoutePoint& point) {
    return point.ends_link() && point.via == LinkKind::lift;
  };
  if (path.status != PathStatus::found || std::ranges::any_of(path.points, is_ride)) return {};
  const bool skips_start = path.points.size() > 1 && !path.points[1].ends_link();
  const std::span<const RoutePoint> points = std::span(path.points).subspan(skips_start ? 1 : 0);
  Detour detour;
  for (const RoutePoint& point : points.first(math::smaller<std::size_t>(points.size(), Detour::capacity))) {
    if (point.ends_link() && detour.link_end != 0) break;
    if (point.ends_link()) {
      detour.link_end = detour.count;
      detour.via = point.via;
    }
    detour.points[detour.count++] = point.position;
  }
  detour.is_cut = detour.count < points.size();
  detour.least_left = length_along(from, detour.ahead());
  detour.beyond = length_along(detour.ahead().back(), points.subspan(detour.count));
  return detour;
}

/// Time in which it has no room to let the other out counts for more.
void count_imposition(Walker& walker, float seconds) {
  walker.imposed =
      math::smaller(walker.imposed + (walker.conduct.cornered > 0 ? 10 * seconds : seconds), most_imposed);
  if (walker.imposed == most_imposed) walker.conduct.homing = Homing::closing;
}

}  // namespace

/// One with no order keeps its post, and so does not take the place where it is left.
void Traffic::come_home(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  walker.conduct.end_turn();
  walker.conduct.homing = Homing::straight;
  walker.expect_progress();
  if (walker.agent.has_goal() || throng_.movers[index].is_moved_by_game) walker.post.reset();
}

/// It stays for this many seconds, and for as long as the blocker is beside it.
void Traffic::strand(std::uint32_t index, std::uint32_t blocker, float seconds) {
  Walker& walker = throng_.walker(index);
  walker.conduct.end_turn();
  walker.conduct.detour = {};
  walker.conduct.homing = Homing::stranded;
  walker.conduct.search_wait = seconds;
  walker.progress = {.blocker = blocker != nobody ? throng_.entity(blocker) : EntityId{}};
}

void Traffic::watch_stranded(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  if (walker.is_at_post(mover)) return come_home(index);
  if (walker.conduct.search_wait > 0) return;
  const std::optional<std::uint32_t> other = throng_.index_of(walker.progress.blocker);
  if (other && throng_.movers[*other].is_present &&
      distance(throng_.movers[*other].position, mover.position) <
          2 * (mover.radius + throng_.movers[*other].radius))
    return;
  walker.conduct.homing = Homing::straight;
  walker.progress.blocker = {};
}

/// One that it has come up against, that is not on a trip nor getting out of its way, and that it has no room
/// to step round.
std::uint32_t Traffic::find_home_blocker(std::uint32_t index) const {
  const Mover& mover = throng_.movers[index];
  const Vec3 course = throng_.course(index);
  const bool is_held = throng_.walker(index).conduct.detour.held > 0.5F;
  std::uint32_t blocker = nobody;
  throng_.for_each_near(index, mover.position, 1.4F * mover.radius, [&](std::uint32_t other) {
    const Mover& body = throng_.movers[other];
    const Vec3 way = unit(on_ground(body.position - mover.position));
    if (other > blocker || !(body.is_idle || throng_.is_fixture(other)) || dot(way, course) < 0.3F) return;
    if (body.is_idle && !is_held) {
      const Conduct& conduct = throng_.walker(other).conduct;
      if (conduct.detour.makes_way() ||
          (conduct.turn != Turn::waiting && dot(throng_.course(other), way) > 0))
        return;
    }
    const bool shoves =
        ground_distance(body.position, mover.position) < 1.02F * (mover.radius + body.radius) &&
        dot(body.velocity, way) > 0.25F * mover.radius;
    if (is_held || shoves ||
        dot(mover.velocity, course) < 0.25F * mover.top_speed * throng_.walker(index).agent.trip.pace)
      blocker = other;
  });
  return blocker;
}

/// Nobody is asked to move for the last step, for a place that another has taken, or for a follower.
bool Traffic::may_impose(std::uint32_t index) const {
  const Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  bool is_taken = false;
  throng_.for_each_near(index, *walker.post, 0.5F * mover.radius, [&](std::uint32_t other) {
    is_taken = is_taken || throng_.movers[other].is_settled;
  });
  const float near_enough = (walker.agent.reason.empty() ? 1.5F : 8) * mover.radius;
  return !is_taken && walker.imposed + imposed_by_asking < most_imposed &&
         walker.agent.order != MoveOrder::follow && distance(mover.position, *walker.post) > near_enough;
}

bool Traffic::plan_way_round(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  PlaceQuest quest(throng_, index, *walker.post, true);
  std::optional<Detour> detour = find_detour_by_links(index, quest);
  if (!detour || !quest.has_found()) return false;
  quest.finish(*detour);
  detour->kind = DetourKind::back;
  walker.conduct.detour = *detour;
  return true;
}

void Traffic::try_next_way_home(std::uint32_t index, std::uint32_t blocker) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  if (conduct.homing == Homing::closing) return strand(index, blocker, calm_seconds);
  conduct.waited = 0;
  if (conduct.homing == Homing::straight && plan_way_round(index)) {
    conduct.homing = Homing::round;
    return;
  }
  if (conduct.homing == Homing::round) conduct.detour = {};
  const bool asks =
      !walker.asks_way() && may_impose(index) && (blocker == nobody || !throng_.is_fixture(blocker));
  conduct.homing = asks ? Homing::asking : Homing::closing;
  conduct.since = crowd_.stage.now();
  walker.imposed += asks ? imposed_by_asking : 0;
}

/// It never pushes another along.
void Traffic::watch_return(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  const std::uint32_t blocker = find_home_blocker(index);
  if (walker.asks_way()) {
    if (blocker != nobody && throng_.is_fixture(blocker)) walker.conduct.homing = Homing::closing;
  } else if (blocker != nobody && places_left_ > 0) {
    return try_next_way_home(index, blocker);
  }
  if (blocker != nobody) walker.conduct.speed_limit = 0;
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
  if (walker.is_at_post(mover)) return come_home(index);
  if (conduct.waited >= homeward_patience) return strand(index, nobody, seconds_between_tries);
  if (conduct.homing == Homing::round) {
    if (plan_way_round(index)) return;
    try_next_way_home(index, nobody);
  }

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
    if (!detour) return strand(index, nobody, seconds_between_tries);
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
  } else if (other && throng_.is_agent(*other) && throng_.walker(*other).asks_way() && !walker.asks_way()) {
    return true;
  }
  lay_detour(index);
  bool is_needed = false;
  for (std::size_t piece = 0; piece < way_.size() && !is_needed; ++piece) {
    claims_.for_each_near(way_[piece].to, radius, [&](const Claim& claim) {
      const bool is_own = peek(index).role == Role::goes && peek(claim.owner).rank >= peek(index).rank;
      is_needed =
          is_needed || (!is_own && is_tight(claim, radius) && claim.clearance(way_[piece].to, radius) < 1);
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
  if (!throng_.walker(index).progress.blocker || throng_.walker(index).conduct.homing != Homing::straight)
    return false;
  bool is_early = false;
  throng_.for_each_near(index, mover.position, 40 * mover.radius, [&](std::uint32_t other) {
    if (!throng_.movers[other].is_idle) return;
    const Walker& walker = throng_.walker(other);
    is_early =
        is_early || (walker.is_away(throng_.movers[other]) && walker.conduct.homing != Homing::stranded &&
                     walker.progress.blocker == throng_.walker(index).progress.blocker &&
                     left_for(other) > left_for(index) + mover.radius);
  });
  return is_early;
}

void Traffic::return_to_posts() {
  for (const std::uint32_t index : involved_) {
    Walker& walker = throng_.walker(index);
    Conduct& conduct = walker.conduct;
    if (walker.asks_way()) count_imposition(walker, seconds_);
    if (!walker.post || !throng_.movers[index].is_idle || conduct.detour.makes_way() ||
        (part(index).is_settled && part(index).role != Role::goes))
      continue;
    if (conduct.homing == Homing::stranded) watch_stranded(index);
    if (conduct.homing == Homing::stranded || !walker.post) continue;
    if (conduct.detour.kind == DetourKind::none && (!walker.has_company || walker.asks_way()) &&
        may_search(index))
      plan_return(index);
    if (conduct.detour.kind != DetourKind::back) continue;
    if (is_way_home_needed(index)) conduct.search_wait = calm_seconds;
    conduct.turn = conduct.search_wait > 0 || is_ahead_of_time(index) ? Turn::waiting : Turn::going;
    if (conduct.turn == Turn::going) watch_return(index);
  }
}

}  // namespace wits::detail
