// Taking turns: who may claim a way through a narrow stretch, and who waits.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

/// Seconds, beyond those of walking the stretch, for which one direction may let in more while the other
/// waits.
constexpr float turn_seconds = 4;
/// Seconds of waiting after which it is as good as one who has the turn.
constexpr float longest_wait = 300;
constexpr float opposed = -0.3F;
constexpr std::int32_t insisted_marks = 6;

enum Grade : std::uint8_t { on_link, has_turn_grade, asks_inside, asks, goes_home };

float trip_speed(const Walker& walker, const Mover& mover) {
  return math::larger(mover.top_speed * walker.agent.trip.pace, 0.01F);
}

/// Metres to the next narrow place; infinite if it knows of none.
float metres_to_narrows(const Walker& walker, const Mover& mover) {
  if (walker.lookout->first_narrow < 0 || walker.agent.route.empty()) return math::infinity;
  return walker.route_left(mover.position) -
         static_cast<float>(walker.lookout->first_narrow) * Lookout::spacing(mover.radius);
}

/// Metres before a narrow place at which it asks for the turn, so that it can stop clear of the mouth.
float approach_of(const Walker& walker, const Mover& mover, float round_seconds) {
  const float speed = trip_speed(walker, mover);
  return Lookout::apron * Lookout::spacing(mover.radius) + speed * round_seconds +
         math::smaller(speed * speed / (2 * mover.acceleration), 12 * mover.radius);
}

}  // namespace

void Traffic::enter(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  const Mover& mover = throng_.movers[index];
  if (mover.radius == 0) return;
  if (walker.passage == Passage::crossing) {
    if (walker.crossing->kind != LinkKind::lift) entrants_.push_back({on_link, 0, index});
    return;
  }
  if (conduct.detour.kind == DetourKind::escape)
    entrants_.push_back({has_turn_grade, conduct.detour.since, index});
  if (walker.asks_way() && conduct.detour.kind == DetourKind::back && conduct.search_wait == 0) {
    part(index).may_go = true;
    entrants_.push_back({goes_home, conduct.since, index});
  }
  if (!mover.travels || conduct.detour.makes_way() ||
      (walker.agent.route.empty() && walker.awaits_route() && mover.footing.map != nullptr))
    return;

  const float gap = metres_to_narrows(walker, mover);
  const float approach = approach_of(walker, mover, seconds_) * (conduct.turn == Turn::going ? 1.3F : 1);
  const bool is_near = gap <= approach || conduct.insists > 0 || conduct.detour.kind == DetourKind::past;
  // One that is held up farther off may have met the back of the queue.
  const bool may_wait =
      conduct.turn == Turn::waiting || (math::is_finite(gap) && walker.progress.held > 0.3F);
  if (!is_near && !may_wait) return conduct.end_turn();
  // Of two that ask in one round, the nearer goes first.
  if (conduct.turn == Turn::none) conduct.since = crowd_.stage.now() + 1e-3 * math::clamp(gap, 0.0F, 10.0F);
  part(index).may_go = is_near;
  part(index).is_in_open = gap > approach && conduct.detour.kind == DetourKind::none;
  const bool has_turn = is_near && (conduct.turn == Turn::going || conduct.waited > longest_wait);
  entrants_.push_back({has_turn ? has_turn_grade : gap <= 0 ? asks_inside : asks, conduct.since, index});
}

void Traffic::lay_detour(std::uint32_t index) {
  constexpr std::size_t most_pieces = 256;
  const Mover& mover = throng_.movers[index];
  const Detour& detour = throng_.walker(index).conduct.detour;
  way_.clear();
  if (detour.is_done()) return;
  RouteWalk walk = detour.walk_from(mover.position);
  for (Vec3 from = mover.position; way_.empty() || (!walk.is_at_end() && way_.size() < most_pieces);
       from = walk.position()) {
    const float metres = static_cast<float>(way_.size()) * Lookout::spacing(mover.radius);
    walk.go_to(metres + Lookout::spacing(mover.radius));
    if (detour.link_end != 0 && distance(from, walk.position()) > 2 * Lookout::spacing(mover.radius))
      from = walk.position();
    // A piece that ends just round a corner still comes at whoever stands in that corner.
    const Vec3 direction = from != walk.position() ? unit(walk.position() - from) : walk.direction();
    way_.push_back({from, walk.position(), direction, mover.radius, 0, metres / mover.top_speed, index});
  }
  way_.back().is_last = !detour.is_cut && detour.kind != DetourKind::past;
}

/// From where it stands to a little beyond the stretch, or to where it will stop.
void Traffic::lay_way(std::uint32_t index) {
  const Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  if (walker.conduct.detour.kind != DetourKind::none) return lay_detour(index);
  way_.clear();
  const bool is_crossing = walker.passage == Passage::crossing;
  const std::array<RoutePoint, 1> straight{{{is_crossing ? walker.crossing->exit : walker.agent.goal}}};
  const bool has_route = !walker.agent.route.empty();
  const std::span<const RoutePoint> route = has_route ? walker.route_ahead() : straight;
  const float left =
      has_route ? walker.route_left(mover.position) : leg_length(mover.position, route.front());
  const Lookout& lookout = *walker.lookout;
  const float spacing = Lookout::spacing(mover.radius);
  const std::int32_t here = Lookout::mark_at(left, mover.radius);
  std::int32_t end =
      math::smaller(lookout.first_narrow >= 0 ? lookout.end_of_stretch() : here, here - insisted_marks);
  end = math::larger(end, walker.route_end == RouteEnd::goal && !is_crossing
                              ? Lookout::mark_at(walker.agent.trip.tolerance, mover.radius)
                              : 0);

  RouteWalk walk(mover.position, route);
  Vec3 from = mover.position;
  for (std::int32_t mark = here; mark >= end; --mark) {
    const float metres = left - static_cast<float>(mark) * spacing;
    walk.go_to(metres);
    if (walk.target().ends_link() && walk.target().via == LinkKind::lift) break;
    const bool is_insisted = (walker.conduct.insists > 0 || is_crossing) && mark >= here - insisted_marks;
    float breadth = is_insisted ? 0 : math::infinity;
    for (std::int32_t near = mark - Lookout::apron + 1; near < mark + Lookout::apron; ++near)
      breadth = math::smaller(breadth, lookout.breadth(near, mover.radius));
    const Vec3 to = walk.position();
    if (distance(from, to) > 2 * spacing) from = to;
    // A route may touch the walls, so one that is stopped asks for more room than its own.
    way_.push_back({from, to, walk.direction(), (is_insisted ? 1.4F : 1) * mover.radius, breadth,
                    metres / trip_speed(walker, mover), index});
    from = to;
  }
}

/// Claims the way that was last laid, and lists who stands on it, nearest first.
void Traffic::claim_way(std::uint32_t index) {
  constexpr std::size_t pieces_a_look = 4;
  const Mover& mover = throng_.movers[index];
  const auto first = static_cast<std::uint32_t>(claims_.all().size());
  std::erase_if(way_, [](const Claim& claim) { return !math::is_finite(claim.breadth); });
  for (const Claim& claim : way_) claims_.add(claim);
  const auto first_stander = static_cast<std::uint32_t>(standers_.size());
  for (std::size_t begin = 0; begin < way_.size() && part(index).role != Role::waits;) {
    std::size_t end = begin + 1;
    while (end < math::smaller(begin + pieces_a_look, way_.size()) && way_[end].from == way_[end - 1].to)
      ++end;
    const Vec3 middle = (way_[begin].from + way_[end - 1].to) * 0.5F;
    const float reach =
        0.5F * static_cast<float>(end - begin) * Lookout::spacing(mover.radius) + way_[begin].radius;
    throng_.for_each_near(index, middle, reach, [&](std::uint32_t other) {
      if (!throng_.can_make_way(other) || peek(other).listed_by == index) return;
      const Mover& body = throng_.movers[other];
      for (std::size_t piece = begin; piece < end; ++piece) {
        const Claim& claim = way_[piece];
        if (claim.clearance(body.position, body.radius) >= 0.97F || !is_tight(claim, body.radius) ||
            (piece == 0 && dot(body.position - claim.from, claim.direction) <= 0))
          continue;
        part(other).listed_by = index;
        return standers_.push_back({other, first + static_cast<std::uint32_t>(piece)});
      }
    });
    begin = end;
  }
  std::ranges::sort(std::span(standers_).subspan(first_stander), {},
                    [](const Stander& stander) { return std::pair(stander.claim, stander.index); });
  part(index).first_stander = first_stander;
  part(index).end_stander = static_cast<std::uint32_t>(standers_.size());
}

/// Whether its trip ends at the other, or at the place that the other has taken.
bool Traffic::is_making_for(std::uint32_t index, std::uint32_t other) const {
  const Walker& walker = throng_.walker(index);
  const Walker& second = throng_.walker(other);
  if (!walker.is_under_way() || walker.conduct.detour.kind != DetourKind::none) return false;
  if (walker.agent.followed == throng_.entity(other)) return true;
  const Mover& body = throng_.movers[other];
  const bool has_arrived =
      second.agent.status == TripStatus::arrived && second.agent.order == MoveOrder::go_to;
  const bool has_place = body.is_settled;
  const Vec3 place = has_place && has_arrived ? second.agent.goal : body.position;
  // A goal that lies on one who is passing may be there by chance, unless the trip allows for the body.
  const float touching = throng_.movers[index].radius + body.radius;
  const float reach = has_place ? touching : walker.agent.trip.tolerance >= touching ? 2 * touching : 0;
  return distance(place, walker.agent.goal) < reach;
}

/// One who would meet it head on where they cannot pass. One that has the turn minds only those whom it would
/// meet at about the same time.
std::uint32_t Traffic::find_opponent(std::uint32_t index, bool has_turn) const {
  const float radius = throng_.movers[index].radius;
  std::uint32_t opponent = nobody;
  for (const Claim& own : way_) {
    claims_.for_each_near(own.to, radius, [&](const Claim& claim) {
      if (dot(own.direction, claim.direction) > opposed || !is_tight(claim, radius) ||
          claim.clearance(own.to, radius) >= 1)
        return;
      const Part other = peek(claim.owner);
      if (other.role == Role::waits
              ? has_turn || !other.is_due || opponent != nobody
              : has_turn && std::abs(own.seconds - claim.seconds) > 2 + 0.25F * own.seconds)
        return;
      if (!is_making_for(index, claim.owner) && !is_making_for(claim.owner, index)) opponent = claim.owner;
    });
    if (opponent != nobody && peek(opponent).role == Role::goes) break;
  }
  return opponent;
}

void Traffic::decide_turn(std::uint32_t index, std::uint32_t rank, bool has_turn) {
  Walker& walker = throng_.walker(index);
  Conduct& conduct = walker.conduct;
  lay_way(index);
  const bool is_bound = walker.passage == Passage::crossing;
  const std::uint32_t opponent = is_bound ? nobody : find_opponent(index, has_turn);
  Part& own = part(index);
  if (opponent == nobody && !is_bound && !own.may_go && conduct.detour.kind != DetourKind::escape)
    return conduct.end_turn();
  if (opponent == nobody) {
    own.role = Role::goes;
    own.rank = rank;
    if (!conduct.detour.makes_way() && conduct.detour.kind != DetourKind::back) {
      if (conduct.turn == Turn::waiting) walker.progress.held = walker.progress.stalled = 0;
      if (conduct.turn == Turn::waiting) walker.progress.blocker = {};
      conduct.turn = Turn::going;
      conduct.waited = 0;
    }
    goers_.push_back(index);
    return claim_way(index);
  }

  own.role = Role::waits;
  if (conduct.detour.kind == DetourKind::back) return;
  own.blocker = opponent;
  walker.progress.blocker = throng_.entity(opponent);
  if (conduct.detour.kind == DetourKind::escape) return finish_detour(index);
  conduct.turn = Turn::waiting;
  if (walker.passage == Passage::queueing) walker.passage = Passage::none;
  if (part(opponent).role == Role::goes)
    conduct.waited = math::smaller(conduct.waited + seconds_, 2 * longest_wait);
  own.is_due = own.may_go && (conduct.waited > turn_seconds + way_.back().seconds ||
                              throng_.walker(opponent).conduct.detour.kind == DetourKind::escape);
  if (own.is_due) claim_way(index);
}

void Traffic::give_turns() {
  entrants_.clear();
  goers_.clear();
  standers_.clear();
  for (const std::uint32_t index : involved_) enter(index);
  std::ranges::sort(entrants_);
  for (std::uint32_t rank = 0; rank < entrants_.size(); ++rank) {
    const Entrant entrant = entrants_[rank];
    if (part(entrant.index).role != Role::none) continue;
    std::size_t next = goers_.size();
    decide_turn(entrant.index, rank, entrant.grade <= has_turn_grade);
    // Those ahead of it who go its way must be through before it can be, so they have its rank.
    for (; next < goers_.size(); ++next) {
      const Part pusher = part(goers_[next]);
      for (std::uint32_t at = pusher.first_stander; at < pusher.end_stander; ++at) {
        const auto [other, claim] = standers_[at];
        if (part(other).role == Role::none && part(other).may_go && throng_.movers[other].travels &&
            dot(throng_.course(other), claims_.all()[claim].direction) > -opposed)
          decide_turn(other, rank, true);
      }
    }
  }
}

}  // namespace wits::detail
