#include "refuge_quest.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace wits::detail {
namespace {

/// As `Claim::clearance` gives them: the least that a new refuge may have, and what it should.
constexpr float least_refuge_clearance = 1.04F;
constexpr float ample_clearance = 1.3F;

}  // namespace

Traffic::RefugeQuest::RefugeQuest(const Traffic& traffic, std::uint32_t own, std::uint32_t root, Aim aim)
    : traffic_(traffic),
      throng_(traffic.throng_),
      own_(own),
      root_(root),
      rank_(traffic.peek(root).rank),
      aim_(aim),
      radius_(throng_.movers[own].radius) {}

bool Traffic::RefugeQuest::must_heed(std::uint32_t other) const {
  const Part part = traffic_.peek(other);
  return other != own_ && aim_ != Aim::off_route && aim_ != Aim::any_passing_place &&
         (part.role == Role::makes_way || (part.role == Role::goes && part.rank <= rank_));
}

bool Traffic::RefugeQuest::is_roots(const Claim& claim) const {
  const Part part = traffic_.peek(claim.owner);
  return part.role == Role::goes && part.rank == rank_ &&
         !throng_.walker(claim.owner).conduct.detour.makes_way() &&
         throng_.walker(claim.owner).passage != Passage::crossing;
}

bool Traffic::RefugeQuest::meets(const Claim& claim, const Scout::Place& from, Vec3 to) const {
  const float seconds = (from.metres + ground_distance(from.at, to)) / throng_.movers[own_].top_speed;
  return dot(unit(to - from.at), claim.direction) < -0.5F && seconds + 0.5F > claim.seconds &&
         is_tight(claim, radius_) && claim.clearance(to, radius_) < 0.9F;
}

/// One that is pressed into the outside of a bend must brush the other to get away along that one's way.
bool Traffic::RefugeQuest::slips_ahead(std::uint32_t other, const Scout::Place& from, Vec3 to) const {
  const Vec3 step = unit(on_ground(to - from.at));
  if (from.metres > 0 || !must_heed(other) ||
      dot(step, unit(on_ground(throng_.movers[other].position - from.at))) > 0.6F)
    return false;
  bool is_along = false;
  traffic_.claims_.for_each_near(to, radius_, [&](const Claim& claim) {
    is_along = is_along || (claim.owner == other && claim.clearance(to, radius_) < 0.7F &&
                            dot(claim.direction, step) > 0.7F);
  });
  return is_along;
}

float Traffic::RefugeQuest::toll(const Scout::Place& from, Vec3 to) const {
  const float metres = ground_distance(from.at, to);
  if (kept_off_ && std::abs(kept_off_->y - to.y) < throng_.movers[own_].height &&
      runs_into(from.at, to, radius_, {.position = *kept_off_, .radius = throng_.movers[root_].radius}))
    return math::infinity;
  float toll = 0;
  throng_.for_each_near(own_, to, 2 * radius_, [&](std::uint32_t other) {
    const Mover& body = throng_.movers[other];
    if (!runs_into(from.at, to, radius_, body)) return;
    bool is_solid = throng_.is_fixture(other) || (aim_ == Aim::off_route && other == root_);
    if (throng_.is_agent(other) && !is_solid && aim_ != Aim::any_passing_place) {
      const Part part = traffic_.peek(other);
      const bool gives_way = aim_ == Aim::passing_place && part.rank >= rank_;
      const bool leads = must_heed(other) && dot(throng_.course(other), to - from.at) > 0.5F * metres;
      is_solid = (throng_.walker(other).conduct.cornered > 0 && part.role != Role::goes) ||
                 (must_heed(other) && !gives_way && !leads) || (other == root_ && !gives_way);
      is_solid = is_solid && !slips_ahead(other, from, to);
    }
    toll += is_solid ? math::infinity : 2 * metres;
  });
  float against = 0;
  traffic_.claims_.for_each_near(to, radius_, [&](const Claim& claim) {
    if (!must_heed(claim.owner) || (aim_ == Aim::passing_place && traffic_.peek(claim.owner).rank >= rank_))
      return;
    // It cannot get beyond where another will stop, unless it is ahead of that one.
    const bool is_ahead = claim.owner == root_ || claim.owner == traffic_.peek(own_).listed_by;
    if (claim.is_last && !is_ahead &&
        runs_into(from.at, to, radius_, {.position = claim.to, .radius = claim.radius})) {
      against = math::infinity;
    } else if (meets(claim, from, to)) {
      against = math::larger(against, is_roots(claim) ? 4 * metres : math::infinity);
    }
  });
  return toll + against;
}

/// From the claims that it must heed, and from all that the root keeps of its route.
float Traffic::RefugeQuest::least_clearance(Vec3 at) const {
  float least = ample_clearance;
  traffic_.claims_.for_each_near(at, radius_, [&](const Claim& claim) {
    if (must_heed(claim.owner) && is_tight(claim, radius_))
      least = math::smaller(least, claim.clearance(at, radius_));
  });
  if (throng_.walker(root_).conduct.detour.kind != DetourKind::none || least < 1) return least;
  return math::smaller(least, throng_.route_clearance(root_, at, radius_));
}

float Traffic::RefugeQuest::end_cost(const Scout::Place& place) {
  const float clearance = least_clearance(place.at);
  if (clearance < least_refuge_clearance) return math::infinity;
  float cost = 12 * radius_ * (ample_clearance - clearance);
  bool is_claimed = false;
  traffic_.claims_.for_each_near(place.at, radius_, [&](const Claim& claim) {
    is_claimed = is_claimed || (claim.owner != own_ && claim.clearance(place.at, radius_) < 1);
  });
  throng_.for_each_near(own_, place.at, radius_, [&](std::uint32_t /*other*/) { cost += 2 * radius_; });
  cost += is_claimed ? 8 * radius_ : 0;
  has_found_ = has_found_ || aim_ < Aim::passing_place;
  if (aim_ < Aim::passing_place) return cost;

  // Two places close by, each clear of the walk to the other, show that the passage has forked or widened.
  const float apart = least_refuge_clearance * (radius_ + throng_.movers[root_].radius);
  const auto is_off_walk = [&](Vec3 at, Scout::Place walked) {
    for (int count = 0; count < 16 && ground_distance(at, walked.at) >= apart; ++count)
      walked = traffic_.scout.before(walked);
    return ground_distance(at, walked.at) >= apart;
  };
  const auto lately =
      std::span(lately_clear_).first(math::smaller<std::size_t>(clear_count_, lately_clear_.size()));
  const bool has_fork = std::ranges::any_of(lately, [&](const Scout::Place& other) {
    return ground_distance(place.at, other.at) < apart + 4 * Scout::stride(radius_) &&
           is_off_walk(place.at, other) && is_off_walk(other.at, place);
  });
  lately_clear_[clear_count_++ % lately_clear_.size()] = place;
  has_found_ = has_found_ || has_fork;
  return has_fork ? cost : math::infinity;
}

template <class Test>
bool Traffic::RefugeQuest::holds_along(const Detour& detour, Test test) const {
  constexpr int most_steps = 96;
  if (detour.is_done()) return true;
  Scout::Place place{throng_.movers[own_].position};
  RouteWalk walk = detour.walk_from(place.at);
  for (int step = 0; step < most_steps && !walk.is_at_end(); ++step) {
    const float metres = place.metres + Scout::stride(radius_);
    walk.go_to(metres);
    if (!test(place, walk.position())) return false;
    place = {walk.position(), metres};
  }
  return true;
}

bool Traffic::RefugeQuest::is_passable(const Detour& detour) const {
  return holds_along(detour, [&](const Scout::Place& from, Vec3 to) {
    return from.metres > 12 * radius_ || math::is_finite(toll(from, to));
  });
}

bool Traffic::RefugeQuest::meets_root(const Detour& detour) const {
  return !holds_along(detour, [&](const Scout::Place& from, Vec3 to) {
    bool is_met = false;
    traffic_.claims_.for_each_near(to, radius_, [&](const Claim& claim) {
      is_met = is_met || (is_roots(claim) && meets(claim, from, to));
    });
    return !is_met;
  });
}

bool Traffic::RefugeQuest::still_serves(const Detour& detour) const {
  return !detour.is_done() && detour.held < 1.5F &&
         (detour.is_cut || least_clearance(detour.ahead().back()) >= 1) && is_passable(detour) &&
         !meets_root(detour);
}

}  // namespace wits::detail
