// One round: what each agent sees ahead, and the detours that have ended.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

/// Places that a round's searches may look round from. One that has begun is finished.
constexpr std::int64_t places_a_round = 3000;
constexpr std::size_t lookouts_a_job = 256;

}  // namespace

float PlaceQuest::toll(const Scout::Place& from, Vec3 to) const {
  const float radius = throng_.movers[own_].radius;
  float toll = 0;
  throng_.for_each_near(own_, to, 2 * radius, [&](std::uint32_t other) {
    if (!runs_into(from.at, to, radius, throng_.movers[other])) return;
    const float for_idle = shuns_idle_ ? math::infinity : 2 * radius;
    toll += throng_.is_fixture(other) ? math::infinity : throng_.movers[other].is_idle ? for_idle : 0;
  });
  return toll;
}

float PlaceQuest::end_cost(const Scout::Place& place) {
  const Mover& mover = throng_.movers[own_];
  const float gap = ground_distance(place.at, place_);
  const bool is_there = gap <= Scout::stride(mover.radius) &&
                        std::abs(place.at.y - place_.y) < mover.height &&
                        mover.footing.is_clear(place.at, place_, 0.5F * mover.radius);
  has_found_ = has_found_ || is_there;
  return is_there ? gap : math::infinity;
}

void PlaceQuest::finish(Detour& detour) const {
  if (detour.is_cut) return;
  detour.is_cut = detour.count == Detour::capacity && detour.link_end + 1 == detour.count;
  if (detour.is_cut) return;
  if (detour.count < Detour::capacity) ++detour.count;
  detour.points[detour.count - 1U] = place_;
  detour.least_left = length_along(throng_.movers[own_].position, detour.ahead());
}

bool Traffic::may_search(std::uint32_t index) const {
  return places_left_ > 0 && throng_.walker(index).conduct.search_wait == 0;
}

std::optional<Detour> Traffic::find_detour(std::uint32_t index, Scout::Quest& quest, Scout::Range range) {
  const Mover& mover = throng_.movers[index];
  std::optional<Detour> detour = scout.search(mover.footing, mover.radius, mover.position, quest, range);
  places_left_ -= 1 + scout.take_work();
  return detour;
}

std::optional<Detour> Traffic::find_detour_by_links(std::uint32_t index, Scout::Quest& quest,
                                                    std::uint32_t places) {
  if (const std::optional<Detour> detour = find_detour(index, quest, {places})) return detour;
  crowd_.list_hops(throng_.walker(index), throng_.movers[index], hops_);
  if (hops_.empty()) return {};
  return find_detour(index, quest, {.places = places, .hops = hops_});
}

bool Traffic::look_out(const Throng& throng, std::uint32_t index) {
  const Mover& mover = throng.movers[index];
  if (!mover.travels || !mover.footing.has_walls()) return false;
  Walker& walker = throng.walker(index);
  if (walker.agent.route.empty() || walker.conduct.detour.kind != DetourKind::none) return false;
  walker.lookout.edit().look(mover.footing, mover.position, walker.route_ahead(),
                             walker.route_left(mover.position), mover.radius, throng.avoidance->widest());
  return walker.lookout->first_narrow >= 0;
}

void Traffic::look_out() {
  for_each_chunk(crowd_.stage.parallel_for(), throng_.agents.size(), lookouts_a_job,
                 [&](std::size_t begin, std::size_t end) {
                   for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index)
                     throng_.movers[index].has_dealings =
                         look_out(throng_, index) || throng_.movers[index].has_dealings;
                 });
}

/// A new route has most to be measured, and in a large crowd a round would otherwise get all of that at once.
void Traffic::look_out_early(const Throng& throng, std::uint32_t part, std::uint32_t parts) {
  if (throng.agents.size() <= lookouts_a_job) return;
  const std::uint32_t stride = math::smaller(parts, 4U);
  for (std::uint32_t index = part % stride; index < throng.agents.size(); index += stride) {
    if (throng.movers[index].travels && throng.movers[index].footing.has_walls() &&
        throng.walker(index).lookout->is_blank())
      look_out(throng, index);
  }
}

/// It takes up its route at a point that it can see, or else asks for a new one.
void Traffic::rejoin_route(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  const Vector<RoutePoint>& route = walker.agent.route;
  walker.lookout.reset();
  if (!walker.is_under_way() || route.empty()) return;
  const auto sees = [&](std::uint32_t point) {
    return mover.footing.is_clear(mover.position, route[point].position, 0.9F * mover.radius);
  };
  if (walker.agent.order == MoveOrder::follow_route) {
    constexpr std::uint32_t farthest_back = 16;
    const std::uint32_t present = walker.agent.route_index;
    for (std::uint32_t back = 0; back <= math::smaller(present, farthest_back); ++back) {
      if (sees(present - back)) return walker.head_for(present - back);
    }
    return;
  }
  const bool may_skip = !walker.is_on_last_leg() && !walker.nears_link();
  if (may_skip && sees(walker.agent.route_index + 1)) return walker.head_for(walker.agent.route_index + 1);
  if (sees(walker.agent.route_index)) return;
  walker.drop_route();
  if (walker.plan_now == Replan::none) walker.plan_now = Replan::blocked;
}

void Traffic::finish_detour(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  const Detour detour = std::exchange(conduct.detour, {});
  if (detour.makes_way()) {
    rejoin_route(index);
  } else if (detour.kind == DetourKind::past) {
    const bool is_through = detour.is_done() && !detour.is_cut;
    if (is_through && !walker.agent.route.empty()) walker.head_for(detour.rejoins_at);
    if (!is_through) rejoin_route(index);
  } else if (detour.is_done() && !detour.is_cut) {
    come_home(index);
  }
}

void Traffic::pass_time(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  for (float* left :
       {&conduct.insists, &conduct.backs_off, &conduct.cornered, &conduct.search_wait, &conduct.reroute_wait})
    *left = math::larger(*left - seconds_, 0.0F);
  conduct.speed_limit = math::infinity;
  const bool is_on_link = walker.passage == Passage::crossing ||
                          (conduct.detour.link_end != 0 &&
                           conduct.detour.index == conduct.detour.link_end + 1 && !walker.is_placed);
  if (!throng_.can_make_way(index) && !is_on_link) {
    // Whatever has taken it over, it cannot keep its place.
    if (conduct.detour.kind != DetourKind::none) finish_detour(index);
    conduct.end_turn();
    if (!walker.agent.options.paused) walker.post.reset();
    conduct.homing = Homing::straight;
    return;
  }
  constexpr float longest_snag = 3;  // seconds
  if (conduct.detour.kind == DetourKind::none ||
      (!conduct.detour.is_done() && conduct.detour.held < longest_snag))
    return;
  if (conduct.detour.kind == DetourKind::back) conduct.waited += conduct.detour.held;
  finish_detour(index);
}

/// One a round, by turns, of those who are slowed by others.
void Traffic::note_crowding() {
  const std::size_t first = static_cast<std::uint32_t>(crowd_.stage.tick() * 2654435761U) >> 8U;
  for (std::size_t count = 0; count < involved_.size(); ++count) {
    const std::uint32_t index = involved_[(first + count) % involved_.size()];
    const Mover& mover = throng_.movers[index];
    const bool is_slowed = mover.has_company || throng_.walker(index).conduct.turn == Turn::waiting;
    if (mover.travels && is_slowed &&
        length(mover.velocity) < 0.5F * mover.top_speed * throng_.walker(index).agent.trip.pace)
      return crowd_.holdups.note_crowding(throng_, index);
  }
}

/// Enough for a usual round, so that the first jam does not allocate.
void Traffic::make_room(std::size_t bodies) {
  constexpr std::size_t usual_claims = 1024;
  parts_.resize(bodies);
  const std::size_t busy = math::smaller<std::size_t>(bodies, 256);
  involved_.reserve(bodies);
  entrants_.reserve(busy);
  goers_.reserve(busy);
  line_.reserve(busy);
  insisters_.reserve(busy);
  standers_.reserve(4 * busy);
  demands_.reserve(busy);
  hops_.reserve(Scout::most_hops);
  way_.reserve(Lookout::capacity);
  if (bodies < 2) return;
  claims_.make_room(math::smaller(16 * bodies, usual_claims));
  scout.make_room(Scout::usual_places);
}

void Traffic::run_round(const Throng& throng, float seconds) {
  throng_ = throng;
  seconds_ = seconds;
  if (++round_ == 0) parts_.clear();
  if (parts_.size() < throng.movers.size()) make_room(throng.movers.size());
  involved_.clear();
  insisters_.clear();
  for (std::uint32_t index = 0; index < throng.agents.size(); ++index) {
    if (throng.movers[index].has_dealings) pass_time(index);
  }
  if (!crowd_.nav.maps().empty() || crowd_.nav.zones().has_active()) look_out();
  float radii = 0;
  for (std::uint32_t index = 0; index < throng.agents.size(); ++index) {
    if (!throng.movers[index].has_dealings) continue;
    involved_.push_back(index);
    if (throng.walker(index).conduct.insists > 0) insisters_.push_back(index);
    radii += throng.movers[index].radius;
  }
  crowd_.holdups.update(throng, crowd_, seconds);
  if (involved_.empty()) return;
  note_crowding();

  places_left_ = places_a_round;
  const float usual_radius = math::larger(radii / static_cast<float>(involved_.size()), 0.1F);
  claims_.reset(math::larger(4 * usual_radius, throng.avoidance->widest() / 4));
  for (const std::uint32_t index : involved_) heed_blocker(index);
  loosen_wedges();
  give_turns();
  clear_ways();
  return_to_posts();
  for (const std::uint32_t index : involved_) share_hope(index);
  for (const std::uint32_t index : involved_) judge(index);
}

}  // namespace wits::detail
