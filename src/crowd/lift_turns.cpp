// Where a lift's car goes next, and whose turn it is.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float calling_range = 6;     // metres from a landing, within which an agent calls the car
constexpr float longest_summons = 10;  // seconds that a car waits for one that it has called

/// The calls of the stops beyond this one, either way.
std::uint64_t calls_beyond(std::uint64_t calls, std::uint32_t stop, bool goes_on) {
  const std::uint64_t own = std::uint64_t{1} << stop;
  return calls & (goes_on ? ~(own | (own - 1)) : own - 1);
}

/// Keeps its direction while anyone wants a stop that way. One that wits drives is committed between stops.
void choose_goal(Car& car, std::uint64_t calls) {
  if (!car.is_docked && !car.is_games()) return;
  car.goal.reset();
  if (calls_beyond(calls, car.stop, car.goes_on) == 0 && calls_beyond(calls, car.stop, !car.goes_on) != 0)
    car.goes_on = !car.goes_on;
  if (const std::uint64_t ahead = calls_beyond(calls, car.stop, car.goes_on); ahead != 0) {
    car.goal =
        static_cast<std::uint32_t>(car.goes_on ? std::countr_zero(ahead) : 63 - std::countl_zero(ahead));
    if (!car.is_games()) car.is_docked = car.is_closing = false;
  } else {
    if (calls != 0 && !car.is_docked) car.goal = car.stop;
    car.is_closing = false;
  }
}

/// Where the next link of the route ends; 0 if there is none.
std::size_t next_link_end(const NavAgent& agent) {
  for (std::size_t index = agent.route_index + 1; index < agent.route.size(); ++index) {
    if (agent.route[index].ends_link()) return index;
  }
  return 0;
}

/// A trip by lift is getting on while the car moves, and always if wits drives it.
void watch_car(const Car& car, Walker& walker, float dt) {
  if (!walker.is_under_way() || walker.agent.options.paused || walker.ride->phase == RidePhase::called)
    return;
  if (car.has_moved() || !car.is_games()) return walker.expect_progress();
  walker.progress.wait(dt);
  walker.progress.wait_at_door();
}

}  // namespace

void Crowd::move_cars(float dt) {
  for (Car& car : cars) {
    const Vector<LiftStop>& stops = car.lift.stops;
    if (car.is_games()) {
      const auto at = std::ranges::find_if(
          stops, [&](const LiftStop& stop) { return distance(stop.car, car.position) <= 0.05F; });
      car.is_docked = at != stops.end() && !car.has_moved();
      car.is_closing = car.is_closing && car.is_docked;
      if (at != stops.end()) car.stop = static_cast<std::uint32_t>(at - stops.begin());
    } else if (!car.is_docked) {
      const std::uint32_t next = car.goes_on ? car.stop + 1 : car.stop - 1;
      const Vec3 way = stops[next].car - car.position;
      car.is_docked = length(way) <= car.lift.speed * dt;
      car.position = car.is_docked ? stops[next].car : car.position + truncate(way, car.lift.speed * dt);
      if (car.is_docked) car.stop = next;
    }
  }
}

/// The nearest free place beside the lane that leads out of the car, or else where it is.
Vec3 Crowd::waiting_spot(const Car& car, std::uint32_t index, Vec3 landing) const {
  constexpr int rings = 6;
  const Walker& walker = *roster_[index].walker;
  const Mover& mover = movers_[index];
  const NavMap* map = map_of(walker, mover.position);
  const Vec3 out = unit(on_ground(landing - car.lift.stops[walker.ride->from].car));
  const Vec3 side{out.z, 0, -out.x};
  const float pitch = 2 * mover.radius + 0.3F;
  const auto is_free = [&](Vec3 spot) {
    return std::ranges::none_of(spots_taken_, [&](const auto& taken) {
      return distance(taken.first, spot) < taken.second + mover.radius;
    });
  };
  for (int ring = 1; ring <= rings && map != nullptr && out != Vec3{}; ++ring) {
    for (int place = 0; place < 4 * ring; ++place) {
      const int row = math::smaller(place / 2, ring);
      const int column = ring - (place / 2 - row);
      const float aside = static_cast<float>(column) * pitch + mover.radius;
      const Vec3 spot =
          landing + out * (static_cast<float>(row) * pitch) + side * (place % 2 == 0 ? aside : -aside);
      if (is_free(spot) && map->is_clear(landing, spot, 0.9F * mover.radius) &&
          map->is_clear(mover.position, spot, 0.5F * mover.radius) &&
          map->zones().allows(mover.position, spot, walker.style->profile))
        return spot;
    }
  }
  return mover.position;
}

/// Joins, keeps or leaves a lift's queue, as its route now has it.
void Crowd::call_lift(std::uint32_t index) {
  Walker& walker = *roster_[index].walker;
  const Mover& mover = movers_[index];
  const NavAgent& agent = walker.agent;
  Ride& ride = walker.ride.edit();
  const bool is_walking = mover.is_present && walker.is_under_way() && !agent.options.paused &&
                          !agent.options.remote && walker.passage <= Passage::queueing;
  const std::size_t end = is_walking && (ride.is_queued() || walker.nears_link()) ? next_link_end(agent) : 0;
  const NavLink* link =
      end > 0 && agent.route[end].via == LinkKind::lift ? nav.links().find(agent.route[end].link) : nullptr;
  Car* car = link != nullptr && !link->locked && link->enabled ? find_car(lift_of_link(link->id)) : nullptr;
  if (car == nullptr || car->lift.stops.empty()) {
    ride = {};
    return;
  }
  const Vec3 landing = agent.route[end - 1].position;
  const std::uint32_t from = car->stop_nearest(landing);
  if (ride.lift != car->lift.id || ride.from != from) {
    ride = {};
    const float range = walker.progress.stalled > 0.1F ? 3 * calling_range : calling_range;
    const NavMap* map = map_of(walker, mover.position);
    const bool is_near = distance(mover.position, landing) <= range && end == agent.route_index + 1 &&
                         (map == nullptr || map->is_clear(mover.position, landing));
    if (!is_near && walker.passage != Passage::queueing) return;
    ride = {.phase = RidePhase::waiting, .lift = car->lift.id, .from = from, .ticket = car->next_ticket++};
    ride.spot = waiting_spot(*car, index, landing);
    spots_taken_.emplace_back(ride.spot, mover.radius);
  }
  ride.to = car->stop_nearest(agent.route[end].position);
  if (ride.phase == RidePhase::waiting) walker.passage = Passage::none;
}

/// The free seat that is farthest from the landing; none if the car is full.
std::optional<std::uint32_t> Crowd::free_seat(const Car& car, LiftUsers users, std::uint32_t kept) {
  std::array<bool, 256> is_taken{};
  std::uint32_t aboard = kept;
  for (const LiftUser& user : users) {
    if (user.ride->phase == RidePhase::waiting) continue;
    ++aboard;
    if (user.ride->phase != RidePhase::standing) is_taken[user.ride->seat] = true;
  }
  std::optional<std::uint32_t> best;
  const auto depth = [&](std::uint32_t seat) {
    return distance_squared(car.position + car.seat(seat), car.lift.stops[car.stop].landing);
  };
  for (std::uint32_t seat = 0; seat < car.lift.capacity && aboard < car.lift.capacity; ++seat) {
    if (!is_taken[seat] && (!best || depth(seat) > depth(*best))) best = seat;
  }
  return best;
}

/// Gives seats in the order of calling, to those who go the car's way. The last is kept for whoever a full
/// car left behind at another stop, unless it would be free again by then.
void Crowd::give_seats(Car& car, LiftUsers users, std::uint64_t calls) {
  const auto owed = std::ranges::find_if(users, [](const LiftUser& user) {
    return user.ride->phase == RidePhase::waiting && user.ride->was_left_behind;
  });
  for (const LiftUser& user : users) {
    Ride& ride = *user.ride;
    if (ride.phase != RidePhase::waiting || ride.from != car.stop) continue;
    const bool goes_on = ride.to > ride.from;
    if (goes_on != car.goes_on && calls_beyond(calls, car.stop, car.goes_on) != 0 && !car.is_games())
      continue;
    const Ride* first = owed != users.end() ? owed->ride : &ride;
    const bool defers = first->ticket < ride.ticket && first->from != car.stop &&
                        (goes_on ? ride.to > first->from : ride.to < first->from);
    const std::optional<std::uint32_t> seat = free_seat(car, users, defers ? 1 : 0);
    ride.was_left_behind = ride.was_left_behind || !seat;
    if (!seat) continue;
    ride.phase = RidePhase::called;
    ride.seat = *seat;
    ride.seconds = 0;
    car.goes_on = goes_on;
    calls |= std::uint64_t{1} << ride.to;
  }
}

/// Lets out the nearest that is due, once the one before is clear. Returns whether any has yet to be out.
bool Crowd::let_out(const Car& car, LiftUsers users) {
  const Vec3 landing = car.lift.stops[car.stop].landing;
  const auto way_out = [&](const LiftUser& user) {
    const Mover& mover = movers_[user.index];
    const bool is_outside = user.ride->phase == RidePhase::leaving && user.ride->is_past_gate;
    const Vec3 gate = is_outside ? mover.position : car.gate(landing, mover.radius);
    return distance(mover.position, gate) + distance(gate, landing);
  };
  float slowest = math::infinity;  // metres a second, so that none walks into the one ahead
  const LiftUser* next = nullptr;
  std::optional<float> last_out;  // metres from the landing to just behind the last that is leaving
  for (const LiftUser& user : users) {
    if (user.ride->phase == RidePhase::leaving) {
      const Mover& mover = movers_[user.index];
      last_out = math::larger(last_out.value_or(0), way_out(user) + 2 * mover.radius);
      slowest = math::smaller(
          slowest, math::smaller(mover.top_speed, roster_[user.index].walker->crossing->speed_limit));
    }
    const bool is_due = user.ride->phase == RidePhase::riding &&
                        (user.ride->to == car.stop || car.lift.locked) && movers_[user.index].is_present &&
                        !roster_[user.index].walker->agent.options.paused;
    if (is_due && (next == nullptr || way_out(user) < way_out(*next))) next = &user;
  }
  if (next != nullptr && (!last_out || *last_out + movers_[next->index].radius <= way_out(*next))) {
    roster_[next->index].walker->leave_lift_at(car.stop, landing);
    roster_[next->index].walker->crossing.edit().speed_limit = slowest;
  }
  return next != nullptr || last_out;
}

/// Has those with seats step in, one at a time. Returns whether any has yet to be in.
bool Crowd::let_in(Car& car, LiftUsers users, float dt) {
  const auto is_at_gate = [](const LiftUser& user) {
    return user.ride->phase == RidePhase::boarding && !user.ride->is_past_gate;
  };
  bool is_busy = false;
  for (const LiftUser& user : users) {
    Ride& ride = *user.ride;
    is_busy = is_busy || ride.phase == RidePhase::called || ride.phase == RidePhase::boarding;
    if (ride.phase != RidePhase::called) continue;
    ride.seconds += dt;
    if (roster_[user.index].walker->passage == Passage::queueing && std::ranges::none_of(users, is_at_gate)) {
      Walker& walker = *roster_[user.index].walker;
      const std::span<const RoutePoint> route = walker.route_ahead();
      begin_crossing(roster_[user.index], route[1].link,
                     {movers_[user.index].position, route[0].position, route[1].position, LinkKind::lift});
      walker.head_for(walker.agent.route_index + 1);
      ride.phase = RidePhase::boarding;
      for (const LiftUser& other : users) other.ride->seconds = 0;
    } else if (ride.seconds > longest_summons) {
      ride.phase = RidePhase::waiting;
      ride.ticket = car.next_ticket++;
      ride.was_left_behind = false;
      car.is_closing = true;
    }
  }
  return is_busy;
}

void Crowd::serve(Car& car, LiftUsers users, float dt) {
  std::uint64_t calls = 0;
  for (const LiftUser& user : users) {
    if (!car.is_docked && user.ride->phase == RidePhase::called) user.ride->phase = RidePhase::waiting;
    if (movers_[user.index].is_present) calls |= roster_[user.index].walker->lift_call();
  }
  bool is_busy = car.is_docked && let_out(car, users);
  if (car.is_docked && !is_busy) {
    if (!car.is_closing) give_seats(car, users, calls);
    is_busy = let_in(car, users, dt);
  }
  car.wait = is_busy ? car.lift.dwell : math::larger(car.wait - dt, 0.0F);
  if (is_busy || (car.is_docked && car.wait > 0)) {
    car.goal.reset();
  } else {
    choose_goal(car, calls);
  }
}

void Crowd::run_lifts(float dt) {
  lift_users_.clear();
  lift_users_.reserve(roster_.size());
  spots_taken_.clear();
  spots_taken_.reserve(2 * roster_.size());
  for (std::size_t index = 0; index < roster_.size(); ++index) {
    const Ride& ride = *roster_[index].walker->ride;
    if (ride.is_queued()) spots_taken_.emplace_back(ride.spot, movers_[index].radius);
  }
  for (std::uint32_t index = 0; index < roster_.size(); ++index) {
    Ride& ride = roster_[index].walker->ride.edit();
    if (ride.phase <= RidePhase::called) call_lift(index);
    if (ride.phase != RidePhase::none) lift_users_.push_back({find_car(ride.lift), &ride, index});
  }
  std::ranges::sort(lift_users_, {},
                    [](const LiftUser& user) { return std::tuple(user.car, user.ride->ticket, user.index); });
  for (Car& car : cars) {
    const auto own = std::ranges::equal_range(lift_users_, &car, {}, &LiftUser::car);
    const LiftUsers users(own.begin(), own.end());
    if (!car.lift.stops.empty()) serve(car, users, dt);
    for (const LiftUser& user : users) {
      if (!movers_[user.index].is_present) continue;
      watch_car(car, *roster_[user.index].walker, dt);
      carry(car, roster_[user.index], movers_[user.index], dt);
    }
    clear_aisle(car, users, dt);
    car.carried_to = car.position;
  }
}

}  // namespace wits::detail
