// Agents that are held up: who is in the way, whether the wait will end, and what to do if not.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

/// Seconds without a gain, by it or by those ahead, after which it insists on its way.
constexpr float jam_seconds = 1.5F;
constexpr float milling_jam_seconds = 7;
/// The same, after which it backs off from one that it may have wedged.
constexpr float wedge_seconds = 1;
constexpr float milling_wedge_seconds = 4;
/// Seconds after which it insists though those ahead are getting on, as when it has a stream to cross.
constexpr float longest_deference = 45;
constexpr float insisting_seconds = 2;

}  // namespace

/// The nearest that is ahead, though one that cannot be moved comes before any that can.
std::uint32_t Traffic::find_blocker(std::uint32_t index) {
  const Mover& mover = throng_.movers[index];
  const Vec3 course = mover.bearing != Vec3{} ? mover.bearing : throng_.course(index);
  const bool is_alone = !throng_.walker(index).has_company;
  std::uint32_t best = nobody;
  float least = math::infinity;
  throng_.for_each_near(
      index, mover.position,
      is_alone ? 6 * mover.radius
               : 2 * mover.radius + math::smaller(1.5F * throng_.avoidance->widest(), 4 * mover.radius),
      [&](std::uint32_t each) {
        const Mover& other = throng_.movers[each];
        if (other.travels && part(index).neighbours < UINT8_MAX) ++part(index).neighbours;
        const Vec3 offset = on_ground(other.position - mover.position);
        const float touching = mover.radius + other.radius;
        const float aside = std::abs(dot(offset, left_of(course)));
        const float gap = length(offset) - touching;
        // One that slides along a wall can be stopped by a body that is beside it.
        const float ahead = dot(offset, course);
        if (ahead <= (gap < 0.05F * touching && mover.has_scraped ? -0.5F * touching : 0) ||
            aside > 1.1F * touching)
          return;
        const float rank = gap + 0.5F * aside + (ahead <= 0 ? touching : 0) -
                           (gap < mover.radius && throng_.is_fixture(each) ? 2 * touching : 0);
        if (rank < least || (rank == least && each < best)) {
          least = rank;
          best = each;
        }
      });
  const bool is_walled_off = best != nobody && mover.footing.map != nullptr && is_alone &&
                             least > mover.radius &&
                             !mover.footing.is_clear(mover.position, throng_.movers[best].position, 0);
  return is_walled_off ? nobody : best;
}

/// A point of the game's own route that it can get no nearer to counts as passed.
bool Traffic::pass_waypoint(std::uint32_t index, std::uint32_t blocker) {
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  if (walker.agent.order != MoveOrder::follow_route || walker.is_on_last_leg()) return false;
  const Vec3 waypoint = walker.route_ahead().front().position;
  bool is_taken = false;
  throng_.for_each_near(index, waypoint, mover.radius, [&](std::uint32_t other) {
    const Mover& body = throng_.movers[other];
    is_taken = is_taken || ground_distance(mover.position, body.position) <
                               2.5F * (mover.radius + body.radius) + 2 * mover.turning_radius;
  });
  const float gap = ground_distance(mover.position, waypoint);
  const bool is_close = gap < walker.waypoint_radius + 4 * mover.radius + 2 * mover.turning_radius;
  if (!(is_taken || (is_close && blocker != nobody)) || !mover.footing.is_clear(mover.position, waypoint, 0))
    return false;
  walker.head_for(walker.agent.route_index + 1);
  return true;
}

/// Looks for a short way round what cannot be moved. If there is none, that is a plug for routes to avoid.
void Traffic::go_past(std::uint32_t index, std::uint32_t blocker) {
  constexpr std::int32_t marks_tried = 48;
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  const std::array<RoutePoint, 1> straight{{{walker.agent.goal}}};
  RouteWalk<RoutePoint> walk(mover.position, walker.agent.route.empty() ? straight : walker.route_ahead());
  const float spacing = Lookout::spacing(mover.radius);
  std::optional<Vec3> target;
  bool is_obstructed = false;
  Vec3 last = mover.position;
  for (std::int32_t mark = 1; mark <= marks_tried && !target && !walk.is_at_end(); ++mark) {
    walk.go_to(static_cast<float>(mark) * spacing);
    if (walk.target().ends_link()) break;
    const Vec3 place = walk.position();
    bool is_free = mover.footing.has_room(place, 0.5F * mover.radius) &&
                   (mover.footing.is_clear(last, place, 0.5F * mover.radius) || walk.is_at_end());
    last = place;
    throng_.for_each_near(index, place, (walk.is_at_end() ? 0.7F : 1.2F) * mover.radius,
                          [&](std::uint32_t other) { is_free = is_free && !throng_.is_fixture(other); });
    if (is_free && is_obstructed) target = place;
    is_obstructed = is_obstructed || !is_free;
  }
  walker.conduct.search_wait = 1;
  if (!is_obstructed) return;
  std::optional<Detour> detour;
  if (target) {
    PlaceQuest quest(throng_, index, *target);
    const float farthest = mover.footing.map != nullptr && walker.agent.order != MoveOrder::follow_route
                               ? ground_distance(mover.position, *target) + 20 * mover.radius
                               : math::infinity;
    detour = find_detour(index, quest,
                         {mover.footing.map != nullptr ? Scout::usual_places : Scout::most_places, farthest});
    if (detour) quest.finish(*detour);
  }
  if (!detour) {
    walker.conduct.search_wait = 3;
    if (blocker != nobody) crowd_.holdups.note_plug(throng_, index, blocker);
    return;
  }
  detour->kind = DetourKind::past;
  detour->rejoins_at = walker.agent.route_index + static_cast<std::uint32_t>(walk.leg());
  walker.progress.allow(2 * detour->least_left / mover.top_speed);
  walker.conduct.detour = *detour;
}

void Traffic::heed_blocker(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  const Mover& mover = throng_.movers[index];
  Progress& progress = walker.progress;
  const Detour& detour = walker.conduct.detour;
  if (detour.makes_way() && detour.held > 0.3F) part(index).pressed = find_blocker(index);
  if (detour.makes_way()) part(index).blocker = throng_.index_of(progress.blocker).value_or(nobody);
  if (!walker.is_under_way() || walker.conduct.turn == Turn::waiting || detour.makes_way()) return;
  if (walker.passage == Passage::crossing || (walker.passage == Passage::queueing && progress.blocker)) {
    const std::uint32_t blocker = part(index).blocker = throng_.index_of(progress.blocker).value_or(nobody);
    if (blocker != nobody && throng_.is_fixture(blocker) && progress.held > 1)
      crowd_.holdups.note_plug(throng_, index, blocker);
    return;
  }
  progress.blocker = {};
  if (!progress.is_held_up()) return;
  const std::uint32_t blocker = part(index).blocker = part(index).pressed = find_blocker(index);
  if (blocker != nobody) progress.blocker = throng_.entity(blocker);
  if (!mover.travels || detour.kind != DetourKind::none || progress.held < 0.6F ||
      pass_waypoint(index, blocker))
    return;
  const bool is_unplanned = mover.footing.map == nullptr || walker.agent.order == MoveOrder::follow_route;
  const bool is_barred = blocker != nobody
                             ? throng_.is_fixture(blocker)
                             : is_unplanned && mover.footing.has_walls() && progress.doubt > jam_seconds;
  if (is_barred && may_search(index)) go_past(index, blocker);
}

/// Whether two are in a throng that has room to mill about, which mostly sorts itself out sooner if left
/// alone.
bool Traffic::is_milling(std::uint32_t index, std::uint32_t other) const {
  return math::larger(peek(index).neighbours, peek(other).neighbours) >= 2 &&
         throng_.walker(index).lookout->first_narrow < 0 && !throng_.walker(index).conduct.detour.makes_way();
}

/// One that presses on another who is stuck with nobody ahead backs off. Of two that stop each other on their
/// way to one gap, it is the one that is more nearly behind, and three in a ring take turns.
bool Traffic::is_wedged_behind(std::uint32_t index) const {
  const std::uint32_t other = peek(index).pressed;
  if (other == nobody || !throng_.can_make_way(index) || !throng_.can_make_way(other)) return false;
  const Mover& own = throng_.movers[index];
  const Mover& second = throng_.movers[other];
  const auto is_jammed = [&](std::uint32_t each) {
    const Walker& walker = throng_.walker(each);
    if (walker.conduct.detour.makes_way()) return walker.conduct.detour.held > 0.3F;
    return throng_.movers[each].bearing != Vec3{} &&
           walker.progress.doubt > (is_milling(index, other) ? milling_wedge_seconds : wedge_seconds) &&
           walker.progress.held > 0.6F;
  };
  const Vec3 offset = on_ground(second.position - own.position);
  if (!is_jammed(index) || !is_jammed(other) || dot(own.bearing, second.bearing) < -0.7F ||
      length(offset) > 1.3F * (own.radius + second.radius))
    return false;
  const std::uint32_t third = peek(other).pressed;
  if (third == nobody) return length(offset) < 1.1F * (own.radius + second.radius);
  if (third != index) {
    const auto lot = [&](std::uint32_t each) {
      return (each + 1) * (static_cast<std::uint32_t>(crowd_.stage.now() / 2) * 2 + 1) * 2654435761U;
    };
    return peek(third).pressed == index && lot(index) > lot(other) && lot(index) > lot(third);
  }
  const auto has_room = [](const Mover& mover) {
    const Vec3 back = mover.position - mover.bearing * mover.radius;
    return !mover.footing.has_walls() ||
           ground_distance(mover.footing.slide(mover.position, back, mover.radius), mover.position) >
               0.5F * mover.radius;
  };
  if (has_room(own) != has_room(second)) return has_room(own);
  const float lead = dot(offset, own.bearing + second.bearing);
  return lead != 0 ? lead > 0 : index > other;
}

/// All who press on a wedge from behind back off too.
void Traffic::loosen_wedges() {
  constexpr float backing_seconds = 0.7F;
  constexpr int longest_line = 32;
  bool has_wedge = false;
  for (const std::uint32_t index : involved_)
    has_wedge = (part(index).is_wedged = is_wedged_behind(index)) || has_wedge;
  if (!has_wedge) return;
  for (const std::uint32_t index : involved_) {
    // The line from one that is in the ring itself comes back to it.
    bool meets_wedge = false;
    std::uint32_t at = peek(index).pressed;
    for (int count = 0; count < longest_line && at != nobody && at != index; ++count, at = peek(at).pressed)
      meets_wedge = meets_wedge || peek(at).is_wedged;
    if ((peek(index).is_wedged || (meets_wedge && at != index)) && throng_.can_make_way(index))
      throng_.walker(index).conduct.backs_off = backing_seconds;
  }
}

/// Whether the other is going the same way and waits for a third, so that it is not the one to ask.
bool Traffic::queues_behind(std::uint32_t index, std::uint32_t other) const {
  if (!throng_.is_agent(other) || !throng_.walker(other).is_under_way()) return false;
  constexpr int longest_line = 32;
  const std::uint32_t third = peek(other).blocker;
  // The other may be waiting for a turn that, by way of others, waits for this one.
  std::uint32_t last = third;
  for (int count = 0;
       count < longest_line && last != index && last != nobody && peek(other).role == Role::waits; ++count)
    last = peek(last).blocker;
  const bool waits_for_it =
      last == index || (peek(other).role == Role::waits && third != nobody && peek(third).rank != nobody &&
                        peek(third).rank == peek(index).rank);
  return !waits_for_it && dot(throng_.course(index), throng_.course(other)) > 0.3F;
}

/// A wait is no sign of being stuck while anyone in the line that it waits behind is getting on.
void Traffic::share_hope(std::uint32_t index) {
  constexpr std::uint8_t on_line = 1;
  constexpr std::uint8_t known = 2;
  const auto next_after = [&](std::uint32_t each) {
    std::uint32_t next = part(each).blocker;
    // One that is idle passes on the hope of whoever it makes way for.
    if (next != nobody && throng_.is_agent(next) && !throng_.walker(next).is_under_way())
      next = peek(next).blocker;
    const bool gives_hope = next != nobody && throng_.is_agent(next) && throng_.walker(next).is_under_way() &&
                            !throng_.is_fixture(next) && throng_.movers[next].is_present;
    // Each new try of one that has given up starts with no doubt, which is no news for those behind it.
    const bool has_given_up =
        gives_hope && throng_.walker(next).is_retrying && !throng_.walker(each).is_retrying;
    return gives_hope && !has_given_up ? next : nobody;
  };
  if (!throng_.walker(index).is_under_way() || part(index).blocker == nobody) return;
  line_.clear();
  std::uint32_t at = index;
  for (; at != nobody && part(at).mark == 0; at = next_after(at)) {
    part(at).mark = on_line;
    line_.push_back(at);
  }
  // In a ring, each waits for all the others.
  if (at != nobody && part(at).mark == on_line) {
    for (auto each = std::ranges::find(line_, at); each != line_.end(); ++each)
      throng_.walker(at).progress.share(throng_.walker(*each).progress);
  }
  for (; !line_.empty(); line_.pop_back()) {
    Walker& walker = throng_.walker(line_.back());
    part(line_.back()).mark = known;
    if (at != nobody) walker.progress.share(throng_.walker(at).progress);
    at = line_.back();
  }
}

void Traffic::judge(std::uint32_t index) {
  Walker& walker = throng_.walker(index);
  const Progress& progress = walker.progress;
  if (!walker.is_under_way() || walker.agent.options.paused) return;
  // Those who wait for a plug all give up together, so that they do not take one another's places at the
  // front.
  const bool is_stopped = progress.is_held_up() || walker.conduct.turn == Turn::waiting || walker.is_retrying;
  const Holdup* plug = is_stopped && !walker.awaits_route()
                           ? crowd_.holdups.lasting_plug(walker, throng_.movers[index])
                           : nullptr;
  if (plug != nullptr && !walker.conduct.detour.makes_way()) walker.progress.blocker = plug->body;
  // One that is freely making up the ground that it gave is let go on until it has passed its record.
  const Mover& mover = throng_.movers[index];
  const bool regains =
      progress.held < 0.3F && mover.travels && dot(mover.velocity, mover.bearing) > 0.05F * mover.top_speed &&
      walker.conduct.turn != Turn::waiting && walker.conduct.detour.kind == DetourKind::none &&
      !walker.agent.route.empty() && !progress.is_trapped;
  if (plug != nullptr || (progress.seconds_left() <= 0 && !regains)) {
    const bool is_short = walker.route_end == RouteEnd::short_of_goal && !walker.is_retrying;
    walker.end_trip(TripStatus::unreachable, is_short ? Name(walker.agent.reason) : "stuck");
    return crowd_.announce(throng_.entity(index), walker, throng_.movers[index].position);
  }
  const std::uint32_t blocker = part(index).blocker;
  if (!throng_.movers[index].travels || walker.conduct.turn == Turn::waiting || blocker == nobody ||
      !throng_.can_make_way(blocker) || progress.held < jam_seconds || walker.conduct.detour.makes_way())
    return;
  // One that waits for another's turn passes on that hope, but will not move unless it is asked.
  const bool mills = is_milling(index, blocker) || throng_.movers[index].yielding > 0;
  const bool stands = throng_.walker(blocker).conduct.turn == Turn::waiting;
  const bool is_jammed = (stands && !mills) || progress.doubt > (mills ? milling_jam_seconds : jam_seconds);
  if (progress.held <= longest_deference && (!is_jammed || queues_behind(index, blocker))) return;
  // If all in a throng insisted at once, they would only undo one another's work.
  const auto is_near = [&](std::uint32_t other) {
    return distance(throng_.movers[other].position, mover.position) <
           16 * math::larger(mover.radius, throng_.movers[other].radius);
  };
  if (walker.conduct.insists == 0) {
    if (walker.lookout->first_narrow < 0 && std::ranges::any_of(insisters_, is_near)) return;
    insisters_.push_back(index);
  }
  walker.conduct.insists = insisting_seconds;
}

}  // namespace wits::detail
