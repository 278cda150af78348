// What a lift is, how routes see it, and what the game may do with it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "crowd.hpp"

namespace wits {
namespace {

using detail::Car;
using detail::Crowd;
using detail::RidePhase;
using detail::Walker;

Name link_id(const Lift& lift, std::size_t low, std::size_t high) {
  return detail::concat(lift.id.view(), ':', low, '-', high);
}

/// One for each pair of stops, so that a route pays for the wait once.
Vector<NavLink> links_of(const Lift& lift) {
  constexpr float walking_speed = 3;  // turns seconds into metres of plain ground
  Vector<float> along(lift.stops.size(), 0.0F);
  for (std::size_t stop = 1; stop < along.size(); ++stop)
    along[stop] = along[stop - 1] + distance(lift.stops[stop - 1].car, lift.stops[stop].car);
  const Vec2 half = Car{lift}.half_size();
  const auto step_in = [&](std::size_t stop) {
    return distance(lift.stops[stop].car, lift.stops[stop].landing);
  };
  Vector<NavLink> links;
  for (std::size_t high = 1; high < along.size(); ++high) {
    const float wait = lift.wait_cost.value_or(walking_speed * (along.back() / 2 / lift.speed + lift.dwell));
    for (std::size_t low = 0; low < high; ++low) {
      const float ride = walking_speed * (along[high] - along[low]) / lift.speed;
      links.push_back({.id = link_id(lift, low, high),
                       .kind = LinkKind::lift,
                       .from = lift.stops[low].landing,
                       .to = lift.stops[high].landing,
                       .locked = lift.locked,
                       .cost = math::smaller(wait + step_in(low) + ride + step_in(high), 1e6F),
                       .label = lift.label,
                       .snap_distance = 1,
                       .max_radius = math::smaller(half.x, half.y)});
    }
  }
  return links;
}

/// Those of the stops from `first` on.
void remove_links(NavSystem& nav, const Lift& lift, std::size_t first) {
  for (std::size_t high = first; high < lift.stops.size(); ++high) {
    for (std::size_t low = 0; low < high; ++low) nav.remove_link(link_id(lift, low, high).view());
  }
}

Result<Car*> car_named(Crowd& crowd, std::string_view id) {
  if (Car* car = crowd.find_car(id)) return car;
  NearestName nearest(id);
  for (const Car& car : crowd.cars) nearest.consider(car.lift.id);
  return Error(ErrorCode::unknown_name, "lift", nearest.unknown("lift"));
}

/// Riders make for the nearest landing, as over any link, and those who only stood on it come down.
void turn_out(Crowd& crowd, const Car& car) {
  crowd.walkers.for_each(crowd.stage.entities(), [&](EntityId entity, Walker& walker) {
    if (walker.ride->lift != car.lift.id) return;
    if (walker.ride->is_on_link() && walker.passage == detail::Passage::crossing) {
      const Vec3 here = crowd.body_of(entity).position;
      walker.crossing.edit() = {here, here, car.lift.stops[car.stop_nearest(here)].landing, LinkKind::lift};
      walker.agent.link_progress = 0;
      walker.plan_afresh();
    } else if (walker.passage == detail::Passage::carried) {
      walker.passage = detail::Passage::none;
      walker.is_placed = false;
      walker.is_airborne = true;
    }
    walker.ride.reset();
  });
}

std::uint32_t columns_for(std::uint32_t capacity, float width_over_depth) {
  const float most = static_cast<float>(capacity);
  return static_cast<std::uint32_t>(
      math::clamp(std::ceil(math::sqrt(most * width_over_depth) - 0.01F), 1.0F, most));
}

}  // namespace

void Lift::fields(Archive& archive) {
  archive.field("id", id, limits::name.required());
  archive.field("stops", stops, limits::any.at_most_count(max_stops));
  archive.field("capacity", capacity, Limits::between(1, 256));
  archive.field("size", size, Limits::between(0.1F, 1000));
  archive.field("speed", speed, Limits::between(0.01F, 1000));
  archive.field("dwell", dwell, Limits::between(0, 1000));
  archive.field("wait_cost", wait_cost, Limits::between(0, 1e5));
  archive.field("locked", locked);
  archive.field("moved_by_game", moved_by_game);
  archive.field("start", start, limits::coordinate);
  archive.field("label", label);
  archive.require(stops.size() != 1, "stops", "a lift has two or more, and a platform has none");
  archive.require(start || !stops.empty(), "start", "is needed where there are no stops");
  archive.require(!start || moved_by_game || stops.empty(), "start", "is only for a car that the game moves");
  for (std::size_t high = 1; high < stops.size() && archive.is_validating(); ++high) {
    for (std::size_t low = 0; low < high; ++low)
      archive.require(distance(stops[low].car, stops[high].car) >= 0.2F, "stops",
                      "the car's places must be 0.2 m or more apart");
  }
}

namespace detail {

Vec2 Car::half_size() const {
  if (lift.size) return *lift.size * 0.5F;
  return Vec2{0.5F * static_cast<float>(columns_for(lift.capacity, 1))};
}

Vec3 Car::seat(std::uint32_t number) const {
  const Vec2 half = half_size();
  const std::uint32_t columns = columns_for(lift.capacity, half.x / half.y);
  const auto middle_of = [](std::uint32_t index, std::uint32_t count) {
    return static_cast<float>(2 * index + 1) / static_cast<float>(count) - 1;
  };
  return {half.x * middle_of(number % columns, columns), 0,
          half.y * middle_of(number / columns, (lift.capacity + columns - 1) / columns)};
}

Vec3 Car::within(Vec3 offset, float radius) const {
  const Vec2 half = half_size();
  const float x = math::larger(half.x - radius, 0.0F);
  const float z = math::larger(half.y - radius, 0.0F);
  return {math::clamp(offset.x, -x, x), 0, math::clamp(offset.z, -z, z)};
}

bool Car::bears(Vec3 offset) const {
  constexpr float ankle = 0.35F;  // A baked floor may lie this far from the real one.
  return std::abs(offset.y) <= ankle && within(offset, 0) == on_ground(offset);
}

std::uint32_t Car::stop_nearest(Vec3 point) const {
  const auto nearest = std::ranges::min_element(
      lift.stops, {}, [&](const LiftStop& each) { return distance_squared(each.landing, point); });
  return static_cast<std::uint32_t>(nearest - lift.stops.begin());
}

void Car::fields(Archive& archive) {
  lift.fields(archive);
  archive.field("position", position, limits::coordinate);
  archive.field("carried_to", carried_to, limits::coordinate);
  archive.field("stop", stop);
  archive.field("is_docked", is_docked);
  archive.field("goes_on", goes_on);
  archive.field("is_closing", is_closing);
  archive.field("goal", goal);
  archive.field("wait", wait, Limits::between(0, 1000));
  archive.field("next_ticket", next_ticket, Limits::between(0, 0x1p62));
  const std::size_t count = lift.stops.size();
  archive.require(stop < count || (stop == 0 && !is_docked), "stop", "there is no such stop");
  archive.require(!goal || *goal < count, "goal", "there is no such stop");
  archive.require(is_games() || is_docked || (goes_on ? stop + 1 < count : stop > 0), "goes_on",
                  "there is no stop that way");
}

Car* Crowd::find_car(std::string_view id) {
  const auto at = std::ranges::lower_bound(cars, id, {}, [](const Car& car) { return car.lift.id.view(); });
  return at != cars.end() && at->lift.id == id ? &*at : nullptr;
}

void Crowd::lift_fields(Archive& archive) {
  if (archive.seldom("lifts", !cars.empty())) {
    archive.field("lifts", cars, limits::any.at_most_count(Lift::max_lifts));
  } else {
    cars.clear();
  }
  if (!archive.is_validating() || !archive.ok()) return;
  const auto id_of = [](const Car& car) { return car.lift.id.view(); };
  archive.require(std::ranges::adjacent_find(cars, std::ranges::greater_equal{}, id_of) == cars.end(),
                  "lifts", "must be listed once each, in name order");
  walkers.for_each(stage.entities(), [&](EntityId /*entity*/, const Walker& walker) {
    const Ride& ride = *walker.ride;
    if (ride.phase == RidePhase::none) return;
    const Car* car = find_car(ride.lift);
    archive.require(car != nullptr && (ride.phase == RidePhase::standing ||
                                       math::larger(ride.from, ride.to) < car->lift.stops.size()),
                    "agents", "one uses a lift or a stop that does not exist");
  });
}

}  // namespace detail

Result<void> CrowdSystem::set_lift(const Lift& lift) {
  WITS_TRY(validate(lift));
  Crowd& crowd = *crowd_;
  Car* car = crowd.find_car(lift.id);
  if (car == nullptr && crowd.cars.size() == Lift::max_lifts)
    return Error(ErrorCode::limit_exceeded, "id", detail::concat("the limit is ", Lift::max_lifts, " lifts"));
  const Vector<NavLink> links = links_of(lift);
  for (const NavLink& link : links) {
    const NavLink* held = crowd.nav.links().find(link.id);
    if (held != nullptr && held->kind != LinkKind::lift)
      return Error(ErrorCode::duplicate, "id", "the lift needs the id of the link " + detail::quote(link.id));
  }
  WITS_TRY(crowd.nav.set_links(links));
  if (car != nullptr && car->lift.stops == lift.stops && car->lift.capacity <= lift.capacity &&
      car->is_games() == Car{lift}.is_games()) {
    car->lift = lift;
    return {};
  }

  const Vec3 start = lift.start ? *lift.start : lift.stops.front().car;
  Car made{.lift = lift, .position = start, .carried_to = start, .is_docked = !lift.start};
  if (car != nullptr) {
    turn_out(crowd, *car);
    remove_links(crowd.nav, car->lift, lift.stops.size());
    *car = std::move(made);
  } else {
    const auto at =
        std::ranges::partition_point(crowd.cars, [&](const Car& each) { return each.lift.id < lift.id; });
    crowd.cars.insert(at, std::move(made));
  }
  return {};
}

bool CrowdSystem::remove_lift(std::string_view id) {
  const Car* car = crowd_->find_car(id);
  if (car == nullptr) return false;
  turn_out(*crowd_, *car);
  remove_links(crowd_->nav, car->lift, 0);
  crowd_->cars.erase(crowd_->cars.begin() + (car - crowd_->cars.data()));
  return true;
}

Result<void> CrowdSystem::set_lift_locked(std::string_view id, bool locked) {
  const Result<Car*> car = car_named(*crowd_, id);
  WITS_TRY(car);
  Lift changed = (*car)->lift;
  changed.locked = locked;
  return set_lift(changed);
}

Result<void> CrowdSystem::move_lift(std::string_view id, Vec3 position) {
  const Result<Car*> car = car_named(*crowd_, id);
  WITS_TRY(car);
  if (!is_in_world(position)) WITS_TRY(validate("position", position, limits::coordinate));
  if (!(*car)->is_games())
    return Error(ErrorCode::wrong_state, "lift", "wits drives this car; set `moved_by_game` to move it");
  (*car)->position = position;
  return {};
}

Result<void> CrowdSystem::check_lift(std::string_view id) const {
  const Result<Car*> car = car_named(*crowd_, id);
  WITS_TRY(car);
  const Lift& lift = (*car)->lift;
  for (std::size_t stop = 1; stop < lift.stops.size(); ++stop) {
    const Result<void> joined = crowd_->nav.check_link(link_id(lift, stop - 1, stop).view());
    if (!joined) return Error(joined.error().code, "stops", joined.error().cause);
  }
  return {};
}

const Lift* CrowdSystem::find_lift(std::string_view id) const {
  const Car* car = crowd_->find_car(id);
  return car != nullptr ? &car->lift : nullptr;
}

std::optional<LiftStatus> CrowdSystem::lift_status(std::string_view id) const {
  const Car* car = crowd_->find_car(id);
  if (car == nullptr) return {};
  LiftStatus status{.position = car->position, .goal = car->goal};
  if (car->is_docked && !car->has_moved()) status.stop = car->stop;
  crowd_->walkers.for_each(crowd_->stage.entities(), [&](EntityId /*entity*/, const Walker& walker) {
    if (walker.ride->lift != car->lift.id) return;
    ++(walker.ride->is_queued() ? status.waiting : status.riders);
    status.calls |= walker.lift_call();
  });
  return status;
}

void Crowd::draw_lifts(DebugDraw& draw) const {
  for (const Car& car : cars) {
    const DrawStyle style{"links", car.lift.locked ? 0x808080U : 0x2EC4D6U};
    const Vec2 half = car.half_size();
    const auto corner = [&](float x, float z) { return car.position + Vec3{x * half.x, 0, z * half.y}; };
    draw.polyline(std::array{corner(-1, -1), corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)},
                  style);
    const Vector<LiftStop>& stops = car.lift.stops;
    for (std::size_t stop = 0; stop < stops.size(); ++stop) {
      if (stop > 0) draw.line(stops[stop - 1].car, stops[stop].car, style);
      draw.line(stops[stop].car, stops[stop].landing, style);
      draw.circle(stops[stop].landing, 0.25F, style);
    }
  }
}

}  // namespace wits
