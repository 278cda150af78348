#include "holdups.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr std::size_t most_holdups = 256;
/// The longer a body has stood in the way, the longer it is taken to stay: an age, and the wait from then on.
constexpr std::array<std::pair<float, float>, 3> plug_stages{{{0, 8}, {3, 30}, {6, 1e5F}}};
constexpr float bend_delay = 6;        // seconds
constexpr float bend_lifetime = 120;   // seconds
constexpr float queue_marks = 30;      // how far a queue reaches, in the marks of a `Lookout`
constexpr float least_queue_wait = 2;  // seconds
/// Seconds for which one that has chosen another way keeps to it.
constexpr float resolve_seconds = 60;
/// The same for one that has found none.
constexpr float second_thought_seconds = 4;
/// The share of a wait that it would walk to be spared it, so that it does not dither between equal ways.
constexpr float keenness = 0.75F;
/// The most that second thoughts cost, in expansions a second.
constexpr float pondering_rate = 40000;
/// The same for those of one queue that find nothing.
constexpr float fruitless_rate = 1000;
constexpr float first_ask_pause = 0.5F;  // seconds
constexpr float longest_ask_pause = 60;

bool concerns(const Holdup& holdup, const Walker& walker, float radius) {
  if (holdup.kind != HoldupKind::bend) return radius >= 0.99F * holdup.least_size;
  return walker.style->family == StyleFamily::vehicle &&
         walker.style->turning_radius >= 0.99F * holdup.least_size;
}

NavToll disc_of(const Holdup& holdup, float radius) {
  return {holdup.center, holdup.kind == HoldupKind::plug ? 1.1F * (holdup.radius + radius) : holdup.radius};
}

/// Metres along the points to a disc, roughly; infinite if they do not enter it within `range` metres.
float metres_to(const NavToll& disc, Vec3 from, std::span<const RoutePoint> points,
                float range = math::infinity) {
  float metres = 0;
  for (const RoutePoint& point : points) {
    if (point.ends_link() && point.via == LinkKind::teleporter
            ? distance(point.position, disc.center) < disc.radius
            : disc.is_entered_by(from, point.position))
      return metres + ground_distance(from, disc.center);
    metres += leg_length(std::exchange(from, point.position), point);
    if (metres > range) break;
  }
  return math::infinity;
}

bool may_reroute(const Walker& walker) {
  return walker.is_under_way() && walker.agent.order != MoveOrder::follow_route && !walker.awaits_route() &&
         !walker.flies() && !walker.agent.options.remote && walker.ride->phase == RidePhase::none;
}

void reroute_round(const Throng& throng, const Holdup& plug) {
  for (std::uint32_t index = 0; index < throng.agents.size(); ++index) {
    const Mover& mover = throng.movers[index];
    Walker& walker = throng.walker(index);
    if (mover.travels && may_reroute(walker) && concerns(plug, walker, mover.radius) &&
        math::is_finite(metres_to(disc_of(plug, mover.radius), mover.position, walker.route_ahead())))
      walker.plan_now = Replan::crowded;
  }
}

/// A closed door is simply waited for at first.
float plugged_for(const Holdup& plug) { return plug.door.empty() ? plug.age : plug.age - Progress::patience; }

bool is_still_there(const Holdup& plug, const Crowd& crowd) {
  if (!plug.door.empty()) return crowd.is_held_closed(plug.door);
  const Vehicle* body = std::as_const(crowd.stage).entities().find(plug.body);
  return body != nullptr && body->active && distance(body->position, plug.center) < 0.5F * plug.radius;
}

float plug_delay(float age) {
  float delay = 0;
  for (const auto& [from_age, wait] : plug_stages) delay = age >= from_age ? wait : delay;
  return delay;
}

}  // namespace

void Holdup::fields(Archive& archive) {
  constexpr Limits size = Limits::between(0, 1e5);
  archive.field("kind", kind);
  archive.field("center", center, limits::coordinate);
  archive.field("radius", radius, size);
  archive.field("least_size", least_size, size);
  archive.field("body", body);
  archive.field("door", door);
  for (const auto& [key, seconds] : {std::pair{"age", &age},
                                     {"headway", &headway},
                                     {"wait", &wait},
                                     {"ask_wait", &ask_wait},
                                     {"ask_pause", &ask_pause}})
    archive.field(key, *seconds, limits::duration);
}

void Holdups::fields(Archive& archive) {
  if (archive.seldom("holdups", !all_.empty() || search_pause_ > 0)) {
    archive.field("holdups", all_, limits::any.at_most_count(most_holdups));
    archive.field("search_pause", search_pause_, limits::duration);
  } else if (archive.is_loading()) {
    all_.clear();
    search_pause_ = 0;
  }
}

/// A plug is the last kind to be forgotten, because a route through it never ends.
void Holdups::add(const Holdup& holdup) {
  if (all_.size() == most_holdups) {
    const auto other =
        std::ranges::find_if(all_, [](const Holdup& each) { return each.kind != HoldupKind::plug; });
    all_.erase(other != all_.end() ? other : all_.begin());
  }
  all_.push_back(holdup);
}

void Holdups::forget_bends() {
  std::erase_if(all_, [](const Holdup& each) { return each.kind == HoldupKind::bend; });
}

void Holdups::note_plug(const Throng& throng, std::uint32_t index, std::uint32_t blocker) {
  const float radius = throng.movers[index].radius;
  // Those beside it are part of the same barrier.
  throng.for_each_near(index, throng.movers[blocker].position, throng.movers[blocker].radius + 6 * radius,
                       [&](std::uint32_t each) {
                         if (!throng.is_fixture(each)) return;
                         const auto known = std::ranges::find(all_, throng.entity(each), &Holdup::body);
                         if (known != all_.end() && known->least_size <= radius) return;
                         const Holdup plug{.center = throng.movers[each].position,
                                           .radius = throng.movers[each].radius,
                                           .least_size = radius,
                                           .body = throng.entity(each),
                                           .age = known != all_.end() ? known->age : 0};
                         known != all_.end() ? void(*known = plug) : add(plug);
                         reroute_round(throng, plug);
                       });
}

void Holdups::note_closed_door(const Name& door, Vec3 center, float radius) {
  if (std::ranges::find(all_, door, &Holdup::door) == all_.end())
    add({.center = center, .radius = radius, .door = door});
}

void Holdups::note_crowding(const Throng& throng, std::uint32_t index) {
  const Walker& walker = throng.walker(index);
  const Mover& mover = throng.movers[index];
  const float spacing = Lookout::spacing(mover.radius);
  if (!may_reroute(walker) || walker.agent.route.empty() ||
      (walker.is_on_last_leg() && walker.lookout->first_narrow < 0))
    return;
  for (const Holdup& known : all_) {
    if (known.kind == HoldupKind::queue &&
        (distance(known.center, mover.position) < known.radius ||
         math::is_finite(
             metres_to(disc_of(known, 0), mover.position, walker.route_ahead(), queue_marks * spacing))))
      return;
  }
  // A route turns at the jamb of a door that is too wide for the lookout to note.
  const float left = walker.route_left(mover.position);
  const float metres = walker.lookout->first_narrow >= 0 && !walker.nears_link()
                           ? left - static_cast<float>(walker.lookout->first_narrow) * spacing
                           : left - walker.tail + 0.5F * mover.radius;
  if (metres > queue_marks * spacing || metres < mover.radius) return;
  RouteWalk walk(mover.position, walker.route_ahead());
  walk.go_to(metres);
  const float speed = math::larger(mover.top_speed, 0.01F);
  Holdup queue{.kind = HoldupKind::queue,
               .center = walk.position(),
               .radius = 3 * mover.radius,
               .headway = 0.3F + 2 * mover.radius / speed,
               .ask_pause = first_ask_pause};
  if (const RoutePoint& next = walk.target(); next.ends_link()) {
    if (next.via == LinkKind::lift) return;
    if (next.via == LinkKind::ladder)
      queue.headway += distance(queue.center, next.position) / walker.style->climb_speed;
    if (next.via == LinkKind::jump || next.via == LinkKind::teleporter) queue.headway += 0.6F;
  } else {
    const Vec3 direction = unit(on_ground(walk.direction()));
    const float most = 10 * mover.radius;
    const std::optional<Footing::Breadth> found =
        mover.footing.breadth(queue.center, direction, mover.radius, most);
    if (!found || found->whole() > 0.99F * most) return;
    queue.center += left_of(direction) * (0.5F * (found->left - found->right));
    queue.radius = 0.5F * found->whole() + 1.5F * mover.radius;
    queue.headway /= 1 + found->whole() / (2.2F * mover.radius);
  }
  add(queue);
  if (!count_queue(throng, all_.back(), false)) all_.pop_back();
}

bool Holdups::note_bends(const Walker& walker, const Footing& footing, float radius) {
  const float turning_radius = walker.style->turning_radius;
  const std::span<const RoutePoint> route = walker.agent.route;
  bool has_news = false;
  float metres = 0;
  for (std::size_t corner = 1; corner + 1 < route.size(); ++corner) {
    metres += leg_length(route[corner - 1].position, route[corner]);
    const auto is_here = [&](const Holdup& each) {
      return each.kind == HoldupKind::bend && concerns(each, walker, radius) &&
             distance(each.center, route[corner].position) < each.radius;
    };
    if (route[corner].ends_link() || route[corner + 1].ends_link() || std::ranges::any_of(all_, is_here))
      continue;
    RouteWalk before(route.front().position, route.subspan(1));
    RouteWalk after = before;
    before.go_to(metres - 0.7F * turning_radius);
    after.go_to(metres + 0.7F * turning_radius);
    // An arc that touches both outer walls bulges this far from them.
    const Vec3 arriving = unit(on_ground(before.direction()));
    const Vec3 leaving = unit(on_ground(after.direction()));
    const float needed =
        turning_radius * (1 - math::sqrt(math::larger(0.5F + 0.5F * dot(arriving, leaving), 0.0F)));
    const auto is_narrow = [&](Vec3 place, Vec3 direction) {
      const std::optional<Footing::Breadth> found = footing.breadth(place, direction, radius, needed);
      return found && found->whole() < 0.99F * needed;
    };
    if (needed < 0.25F * radius || !is_narrow(before.position(), arriving) ||
        !is_narrow(after.position(), leaving))
      continue;
    add({.kind = HoldupKind::bend,
         .center = route[corner].position,
         .radius = 2 * radius + needed,
         .least_size = turning_radius});
    has_news = true;
  }
  return has_news;
}

/// The last in the queue is the first to think of another way, since it has most to gain.
bool Holdups::count_queue(const Throng& throng, Holdup& queue, bool may_ask) {
  const NavToll disc = disc_of(queue, 0);
  const float range =
      queue_marks * Lookout::spacing(math::smaller(queue.radius / 2, throng.avoidance->widest()));
  float count = 0;
  float farthest = 0;
  Walker* last = nullptr;
  throng.avoidance->for_each_near(queue.center, range, [&](std::uint32_t index) {
    const Mover& mover = throng.movers[index];
    if (!mover.travels || distance_squared(mover.position, queue.center) > range * range) return;
    Walker& walker = throng.walker(index);
    const float metres = metres_to(disc, mover.position, walker.route_ahead(), range);
    if (!math::is_finite(metres)) return;
    ++count;
    if (metres <= farthest || walker.conduct.reroute_wait > 0 || !may_reroute(walker) ||
        walker.conduct.detour.kind != DetourKind::none)
      return;
    farthest = metres;
    last = &walker;
  });
  queue.wait = count * queue.headway;
  if (may_ask && last != nullptr && queue.wait > least_queue_wait && farthest > 2 * queue.radius) {
    last->plan_now = Replan::crowded;
    last->conduct.reroute_wait = second_thought_seconds;
    queue.ask_wait = queue.ask_pause;
    search_pause_ = 1e-3F;
  }
  return count >= 3;
}

void Holdups::update(const Throng& throng, const Crowd& crowd, float seconds) {
  search_pause_ = math::larger(search_pause_ - seconds, 0.0F);
  all_.reserve(most_holdups / 8);
  std::size_t kept = 0;
  for (Holdup& holdup : all_) {
    const float delay_before = plug_delay(plugged_for(holdup));
    const float age_before = std::exchange(holdup.age, holdup.age + seconds);
    bool lasts = holdup.age < bend_lifetime;
    if (holdup.kind == HoldupKind::plug) {
      lasts = is_still_there(holdup, crowd);
      if (lasts && plug_delay(plugged_for(holdup)) != delay_before) reroute_round(throng, holdup);
    } else if (holdup.kind == HoldupKind::queue) {
      holdup.ask_wait = math::larger(holdup.ask_wait - seconds, 0.0F);
      const bool may_ask = holdup.ask_wait == 0 && search_pause_ == 0 && crowd.nav.queued() == 0 &&
                           holdup.wait > least_queue_wait;
      lasts = !(may_ask || std::floor(holdup.age) > std::floor(age_before)) ||
              count_queue(throng, holdup, may_ask);
    }
    if (lasts) all_[kept++] = holdup;
  }
  all_.resize(kept);
}

void Holdups::price(const Walker& walker, const Vehicle& body, Replan reason, Vector<NavToll>& tolls) const {
  const float speed = body.max_speed * walker.agent.trip.pace;
  const bool minds_queues = reason == Replan::crowded || walker.conduct.reroute_wait > second_thought_seconds;
  // Plugs come first, and then the nearest.
  const auto rank = [&](const NavToll& toll) {
    return std::pair(toll.cost < 1e4F, distance_squared(toll.center, body.position));
  };
  tolls.clear();
  tolls.reserve(NavToll::most + 1);
  for (const Holdup& holdup : all_) {
    if (!concerns(holdup, walker, body.bounding_radius)) continue;
    NavToll toll = disc_of(holdup, body.bounding_radius);
    if (holdup.kind == HoldupKind::queue) {
      // One that has chosen this queue does not think again. Any other gets shorter while it walks there.
      if (reason != Replan::crowded && math::is_finite(metres_to(toll, body.position, walker.route_ahead())))
        continue;
      toll.cost = minds_queues ? keenness * holdup.wait * speed - distance(body.position, holdup.center) : 0;
    } else {
      toll.cost = speed * (holdup.kind == HoldupKind::plug ? plug_delay(plugged_for(holdup)) : bend_delay);
    }
    if (toll.cost <= 0) continue;
    toll.cost = math::smaller(toll.cost, 1e6F);
    toll.radius = math::smaller(toll.radius, 1e6F);
    tolls.insert(std::ranges::upper_bound(tolls, rank(toll), {}, rank), toll);
    if (tolls.size() > NavToll::most) tolls.pop_back();
  }
}

bool Holdups::is_relief(Walker& walker, const Vehicle& body, const NavPath& path) {
  const auto expansions = static_cast<float>(path.expansions);
  search_pause_ += expansions / pondering_rate;
  bool is_relieved = walker.agent.route.empty();
  for (Holdup& holdup : all_) {
    const NavToll disc = disc_of(holdup, body.bounding_radius);
    if (!concerns(holdup, walker, body.bounding_radius) ||
        !math::is_finite(metres_to(disc, body.position, walker.route_ahead())))
      continue;
    const bool is_missed = !math::is_finite(metres_to(disc, body.position, path.points));
    is_relieved = is_relieved || is_missed;
    if (holdup.kind != HoldupKind::queue) continue;
    if (is_missed) walker.conduct.reroute_wait = resolve_seconds;
    holdup.ask_wait =
        is_missed ? 0 : math::clamp(expansions / fruitless_rate, holdup.ask_wait, longest_ask_pause);
    holdup.ask_pause = is_missed ? first_ask_pause : math::smaller(4 * holdup.ask_wait, longest_ask_pause);
  }
  return is_relieved;
}

Name Holdups::closed_door(const Walker& walker, const Vehicle& body) const {
  const float range = 25 * body.bounding_radius;
  const auto found = std::ranges::find_if(all_, [&](const Holdup& holdup) {
    const NavToll disc = disc_of(holdup, body.bounding_radius);
    return !holdup.door.empty() &&
           (walker.agent.route.empty()
                ? distance(body.position, disc.center) < range
                : math::is_finite(metres_to(disc, body.position, walker.route_ahead(), range)));
  });
  return found != all_.end() ? found->door : Name{};
}

const Holdup* Holdups::lasting_plug(const Walker& walker, const Mover& mover) const {
  const auto found = std::ranges::find_if(all_, [&](const Holdup& holdup) {
    const NavToll disc = disc_of(holdup, mover.radius);
    return holdup.kind == HoldupKind::plug && plugged_for(holdup) > Progress::patience - 1 &&
           concerns(holdup, walker, mover.radius) && distance(walker.agent.goal, disc.center) > disc.radius &&
           math::is_finite(metres_to(disc, mover.position, walker.route_ahead(), 100 * mover.radius));
  });
  return found != all_.end() ? &*found : nullptr;
}

}  // namespace wits::detail
