// How agents move on a lift's deck, onto it and off it.
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float step_off_height = 0.45F;  // metres between a deck and a floor that can be stepped onto

bool has_floor(const NavMap* map, Vec3 feet, float within) {
  const std::optional<float> floor = map != nullptr ? map->height(feet) : 0.0F;
  return floor && std::abs(*floor - feet.y) <= within;
}

/// The game may have moved the body with the deck already.
bool is_on_deck(const Car& car, Vec3 feet) {
  return car.bears(feet - car.carried_to) || car.bears(feet - car.position);
}

/// A car that wits drives leaves behind those who only pass over its place.
bool carries_off(const Car& car, const Walker& walker) {
  return car.has_moved() && (car.is_games() || !walker.is_under_way());
}

/// Moves it exactly there in this step, whatever it meets.
void pin_to(Mover& mover, Vec3 place, float dt) {
  mover.is_pinned = true;
  mover.velocity = mover.wanted = on_ground(place - mover.position) / dt;
  mover.climb = (place.y - mover.position.y) / dt;
  mover.position.y = place.y;
}

/// Returns whether it gets there.
bool stride_to(Mover& mover, Vec3 place, float speed, float dt) {
  const float stride = speed * dt;
  const bool is_there = distance(mover.position, place) <= stride;
  pin_to(mover, is_there ? place : mover.position + truncate(place - mover.position, stride), dt);
  return is_there;
}

/// While the car stands, it makes way for those who get in and out.
void keep_seat(const Car& car, const Walker& walker, Mover& mover, float dt) {
  const Vec3 offset = car.within(mover.position - car.carried_to, mover.radius);
  if (car.has_moved() || mover.is_pinned) {
    pin_to(mover, car.position + offset, dt);
    mover.wanted = {};
    return;
  }
  mover.position = car.position + offset;
  const Vec3 way = car.within(car.seat(walker.ride->seat), mover.radius) - offset;
  mover.velocity = mover.wanted = length(way) < 0.05F ? Vec3{} : truncate(way * 3.0F, mover.top_speed);
  mover.caution = mover.turning_radius = 0;
}

/// A car that the game drives may go while an agent is in its doorway.
void mind_the_gap(const Car& car, Walker& walker, const Mover& mover) {
  Ride& ride = walker.ride.edit();
  if (ride.phase == RidePhase::riding || car.is_docked) return;
  if (car.bears(mover.position - car.carried_to)) {
    ride.phase = RidePhase::riding;
  } else if (ride.phase == RidePhase::boarding) {
    walker.leave_lift_at(ride.from, walker.crossing->entrance);
  }
  ride.is_past_gate = true;
}

/// Floor that it can step onto from the deck.
std::optional<Vec3> floor_beside(const Car& car, const NavSystem& nav, const NavMap* map,
                                 const Mover& mover) {
  if (map == nullptr) return {};
  if (car.is_docked) return car.lift.stops[car.stop].landing;
  const Vec3 chest{0, 1, 0};
  const Vec2 half = car.half_size();
  for (const Vec3 side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
    const Vec3 edge = car.within(mover.position - car.position + side * (2 * (half.x + half.y)), 0);
    const Vec3 place = car.position + edge + side * (mover.radius + 0.5F);
    if (has_floor(map, place, step_off_height) && map->is_walkable(place, mover.radius) &&
        nav.is_visible(mover.position + chest, place + chest))
      return Vec3{place.x, *map->height(place), place.z};
  }
  return {};
}

}  // namespace

Vec3 wait_for_lift(Walker& walker, Mover& mover) {
  const Vec3 way = on_ground(walker.ride->spot - mover.position);
  mover.horizon = length(way);
  return mover.horizon < 0.2F + mover.turning_radius ? Vec3{} : truncate(way * 2.0F, mover.top_speed);
}

/// Notices who has come to stand on a deck, and who was taken off one.
void Crowd::find_decks(bool are_movers_loaded) {
  for (std::size_t index = 0; index < roster_.size(); ++index) {
    Walker& walker = *roster_[index].walker;
    const Vehicle* body = std::as_const(stage).entities().find(roster_[index].entity);
    if (body == nullptr || !body->active) {
      if (walker.ride->is_on_link()) walker.ride.edit().phase = RidePhase::riding;
      continue;
    }
    const Vec3 feet = are_movers_loaded ? movers_[index].position : body->position;
    if (walker.ride->phase == RidePhase::standing &&
        (walker.flies() || !is_on_deck(*find_car(walker.ride->lift), feet)))
      walker.step_off_deck();
    const bool is_free = walker.passage == Passage::none || walker.is_off_footing();
    if (!is_free || walker.flies() || walker.agent.options.remote) continue;
    const bool is_new_here = walker.passage == Passage::none && (!walker.is_placed || feet != walker.left_at);
    for (const Car& car : cars) {
      if (!(car.has_moved() || is_new_here) || !is_on_deck(car, feet)) continue;
      if (!carries_off(car, walker) && has_floor(map_of(walker, feet), feet, step_off_height)) continue;
      walker.passage = Passage::carried;
      walker.crossing.edit() = {};
      walker.is_airborne = false;
      walker.ride.edit() = {.phase = RidePhase::standing, .lift = car.lift.id};
      break;
    }
  }
}

/// It obeys as far as the deck goes. With a goal elsewhere it waits until it can step off.
void Crowd::stand_on_deck(const Car& car, const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const Vehicle& body = body_of(member.entity);
  const bool was_brought =
      body.moved_by_game || (mover.position == body.position && body.position != walker.left_at);
  const Vec3 offset = car.within(mover.position - (was_brought ? car.position : car.carried_to), 0.01F);
  mover.climb = (car.position.y - car.carried_to.y) / dt;
  mover.position = car.position + offset;
  if (walker.agent.options.paused) return;
  const NavMap* map = map_of(walker, mover.position);
  if (!car.has_moved() && has_floor(map, mover.position, map != nullptr ? 0.2F : 0.01F))
    return walker.step_off_deck();

  const Vec3 goal = walker.agent.goal;
  if (!walker.agent.has_goal()) {
    obey(member, mover, dt);
  } else if (walker.is_under_way() && car.bears(goal - car.position)) {
    mover.wanted =
        truncate(on_ground(goal - mover.position) * 3.0F, mover.top_speed * walker.agent.trip.pace);
    if (ground_distance(goal, mover.position) <= math::larger(walker.agent.trip.tolerance, 0.02F)) {
      walker.end_trip(TripStatus::arrived);
      announce(member.entity, walker, mover.position);
    }
  } else if (walker.is_under_way() && !car.has_moved()) {
    if (const std::optional<Vec3> floor = floor_beside(car, nav, map, mover)) {
      walker.step_off_deck();
      walker.passage = Passage::stepping_out;
      walker.crossing.edit() = {.exit = *floor};
      return;
    }
  }
  const auto is_outwards = [&](Vec3 velocity) {
    const Vec3 next = offset + velocity * dt;
    return distance(next, car.within(next, mover.radius)) >
           distance(offset, car.within(offset, mover.radius));
  };
  if (is_outwards(mover.wanted)) mover.wanted = {};
  if (is_outwards(mover.velocity)) mover.velocity = {};
}

/// Seated riders step out of the path of those who get in or out.
void Crowd::clear_aisle(const Car& car, LiftUsers users, float dt) {
  for (const LiftUser& passing : users) {
    if (passing.ride->phase != RidePhase::boarding && passing.ride->phase != RidePhase::leaving) continue;
    const Mover& passer = movers_[passing.index];
    const Vec3 way = unit(passer.velocity);
    const Vec3 side{way.z, 0, -way.x};
    for (const LiftUser& seated : users) {
      Mover& mover = movers_[seated.index];
      if (seated.ride->phase != RidePhase::riding || mover.is_pinned) continue;
      const Vec3 apart = mover.position - passer.position;
      const float touching = mover.radius + passer.radius;
      if (dot(apart, way) < -touching || dot(apart, way) > 3 * touching) continue;
      const Vec3 offset = on_ground(mover.position - car.position);
      const float aside = dot(apart, side);
      const auto refuge = [&](float sign) {
        return car.within(offset + side * (sign * math::larger(touching - sign * aside, 0.0F)), mover.radius);
      };
      const auto room_at = [&](Vec3 place) { return std::abs(aside + dot(place - offset, side)); };
      const float sign = aside < 0 ? -1.0F : 1.0F;
      const bool crosses = room_at(refuge(-sign)) > room_at(refuge(sign)) + 0.5F * touching;
      mover.velocity = mover.wanted =
          truncate((refuge(crosses ? -sign : sign) - offset) / dt, mover.top_speed);
    }
  }
}

void Crowd::carry(const Car& car, const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  Ride& ride = walker.ride.edit();
  if (ride.phase == RidePhase::standing) return stand_on_deck(car, member, mover, dt);
  if (!ride.is_on_link()) return;
  mover.footing = {};
  mind_the_gap(car, walker, mover);
  const Crossing& crossing = *walker.crossing;
  const float behind = distance(mover.position, crossing.entrance);
  const float whole = math::larger(behind + distance(mover.position, crossing.exit), 0.01F);
  walker.agent.link_progress = math::clamp(behind / whole, 0.01F, 0.99F);
  if (ride.phase == RidePhase::riding || (car.has_moved() && !ride.is_past_gate))
    return keep_seat(car, walker, mover, dt);

  const bool boards = ride.phase == RidePhase::boarding;
  const float speed = math::clamp(math::smaller(mover.top_speed, crossing.speed_limit), 0.5F, 2.5F);
  // It edges past those who have yet to step aside. It never stops, because a full car may leave them no
  // room.
  const auto walk_to = [&](Vec3 place) {
    constexpr float edging_speed = 0.3F;
    const Vec3 next = mover.position + truncate(place - mover.position, speed * dt);
    return stride_to(mover, place, body_in_the_way(mover, next, 0.98F) ? edging_speed : speed, dt);
  };
  if (!ride.is_past_gate) {
    const Vec3 landing = boards ? crossing.entrance : crossing.exit;
    ride.is_past_gate = walk_to(car.gate(landing, mover.radius));
  } else if (boards) {
    if (walk_to(car.position + car.within(car.seat(ride.seat), mover.radius))) ride.phase = RidePhase::riding;
  } else if (walk_to(crossing.exit)) {
    if (ride.is_diverted) walker.plan_afresh();
    leave_link(member.entity, walker);
  }
}

}  // namespace wits::detail
