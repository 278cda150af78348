#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/actions/fleeing.hpp>
#include <wits/characters/detail/reach.hpp>

namespace wits {
namespace detail {

inline constexpr std::uint8_t escape_bearings = 16;
inline constexpr std::uint8_t escape_tries = 3 * escape_bearings;
/// Metres: the cost of a route that never gets to safety, before what it falls short by.
inline constexpr float unsafe_cost = 1e6F;

struct Escape::Flight {
  CrowdSystem& crowd;
  EntityId self;
  const Vehicle& body;
  Vec3 threat;
  float safe;

  [[nodiscard]] float gap(Vec3 place) const { return ground_distance(place, threat); }
  [[nodiscard]] float shortfall_cost(Vec3 end) const { return unsafe_cost + 100 * (safe - gap(end)); }

  /// Metres by which a walk comes nearer to the threat than is wise from here.
  [[nodiscard]] float daring(Vec3 from, Vec3 to) const {
    constexpr float wide_berth = 6;
    if (std::abs(closest_point_on_segment(threat, from, to).y - threat.y) > arms_height) return 0;
    const Vec3 nearest = closest_point_on_segment(on_ground(threat), on_ground(from), on_ground(to));
    return math::larger(0.7F * math::smaller(gap(body.position), wide_berth) - gap(nearest), 0.0F);
  }
};

WITS_IMPL void Escape::note(Vec3 place, float cost) {
  if (best_ && cost >= best_cost_) return;
  best_ = place;
  best_cost_ = math::clamp(cost, 0.0F, 1e12F);
}

WITS_IMPL void Escape::settle(Vec3 place) {
  refuge_ = place;
  is_settled_ = true;
}

// Straight away first, and then to either side in turn. Each later ring is wider, and turned a little.
WITS_IMPL void Escape::try_next(const Flight& flight) {
  const NavMap& map = *flight.crowd.map();
  const Vec3 here = flight.body.position;
  const float radius = flight.body.bounding_radius;
  const double away = yaw_of(flight.gap(here) > 0 ? here - flight.threat : flight.body.heading);
  constexpr std::uint8_t routes_enough = 4;
  const auto has_seen_enough = [&] {
    return routes_seen_ >= routes_enough && best_ && best_cost_ < unsafe_cost;
  };
  while (tried_ < escape_tries && !has_seen_enough()) {
    const int ring = tried_ / escape_bearings;
    const int turn = tried_++ % escape_bearings;
    const int steps = (turn + 1) / 2 * (turn % 2 == 0 ? -1 : 1);
    const float range = flight.safe * (1.1F + 0.35F * static_cast<float>(ring)) + 1;
    const Vec3 drawn = Vec3{flight.threat.x, here.y, flight.threat.z} +
                       direction_of_yaw(away + (steps + ring / 3.0) * math::two_pi / escape_bearings) * range;
    const std::optional<Vec3> place = is_in_world(drawn) ? map.nearest_point(drawn, radius) : std::nullopt;
    if (!place) continue;
    const bool is_straight = map.is_clear(here, *place, 0.9F * radius);
    if (flight.gap(*place) <= flight.safe + 0.5F) {
      // One that it cannot walk straight to may be beyond a wall, and no use.
      note(*place,
           flight.shortfall_cost(*place) + (is_straight ? 0.0F : 100.0F) + 200 * flight.daring(here, *place));
      continue;
    }
    refuge_ = place;
    is_settled_ = is_straight && flight.daring(here, *place) == 0;
    return;
  }
  settle(best_.value_or(here));
}

WITS_IMPL void Escape::judge(const Flight& flight) {
  const Vec3 goal = refuge_.value_or(flight.body.position);
  Vec3 from = flight.body.position;
  float length = 0;
  float daring = 0;
  const auto walk = [&](Vec3 to) {
    if (flight.gap(from) > flight.safe) return;
    length += distance(from, to);
    daring = math::larger(daring, flight.daring(from, to));
    from = to;
  };
  for (const RoutePoint& point : flight.crowd.route(flight.self)) walk(point.position);
  if (flight.crowd.status(flight.self) != TripStatus::unreachable) walk(goal);
  ++routes_seen_;
  const bool is_safe = flight.gap(from) > flight.safe;
  if (is_safe && daring == 0 && length <= 2 * flight.safe) return settle(goal);
  note(is_safe ? goal : from, is_safe ? length + 10 * daring : flight.shortfall_cost(from) + 200 * daring);
  try_next(flight);
}

WITS_IMPL bool Escape::run(const TaskContext& context, Vec3 threat, float safe_distance, float pace) {
  const Flight flight{context.get<CrowdSystem>(), context.self, context.body(), threat, safe_distance};
  constexpr float threat_moved = 2;  // metres
  constexpr float patience = 3;      // seconds
  const Vec3 here = flight.body.position;
  const bool has_ended = flight.crowd.status(context.self) != TripStatus::under_way;
  const std::span<const RoutePoint> ahead = flight.crowd.route(context.self);
  const Vec3 next = ahead.empty() ? refuge_.value_or(here) : ahead[0].position;
  // A threat that it cannot get past corners it as a wall does.
  constexpr float arms_length = 1.5F;  // metres
  const bool is_barred = distance(here, threat) < flight.body.bounding_radius + arms_length &&
                         dot(next - here, threat - here) > 0 && cornered_for_ < patience;
  const float barred_for = cornered_for_ + math::smaller(static_cast<float>(context.dt), patience);
  if (is_settled_ && refuge_ && distance(threat, threat_was_) > threat_moved) {
    // A way that still leads well away is kept.
    const bool still_serves = !has_ended && flight.gap(*refuge_) > flight.gap(here) + 2 * threat_moved &&
                              flight.daring(here, next) == 0;
    if (!still_serves) refuge_.reset();
  }
  // Something else has stopped it, or sent it elsewhere, since the last update.
  const NavAgent* agent = flight.crowd.find(context.self);
  const bool was_called_off =
      cornered_for_ < patience && (agent == nullptr || agent->goal != refuge_ || !agent->has_goal());
  if (!refuge_ || was_called_off) {
    *this = {};
    threat_was_ = threat;
    try_next(flight);
  } else if (!is_settled_ && !flight.crowd.is_planning(context.self)) {
    judge(flight);
  } else if (is_settled_ && has_ended) {
    cornered_for_ = math::smaller(cornered_for_ + static_cast<float>(context.dt), 1e6F);
  }
  if (is_barred) cornered_for_ = barred_for;
  if (cornered_for_ >= 4 * patience) refuge_.reset();  // A door may have opened.
  if (cornered_for_ >= patience) return false;
  (void)flight.crowd.go_to(context.self, refuge_.value_or(here), {.pace = pace});
  return true;
}

WITS_IMPL void Escape::fields(Archive& archive) {
  archive.field("refuge", refuge_, limits::coordinate);
  archive.field("best", best_, limits::coordinate);
  archive.field("best_cost", best_cost_);
  archive.field("threat_was", threat_was_, limits::coordinate);
  archive.field("cornered_for", cornered_for_, limits::duration);
  archive.field("tried", tried_);
  archive.field("routes_seen", routes_seen_);
  archive.field("is_settled", is_settled_);
}

}  // namespace detail

WITS_IMPL Status actions::FleeFrom::update(const TaskContext& context) {
  const Focus focus = subject.resolve(context);
  if (!focus.position) return detail::fail(context, detail::no_subject);
  const Vec3 here = context.body().position;
  if (ground_distance(here, *focus.position) > safe_distance) {
    escape = {};
    return Status::succeeded;
  }
  if (context.get<CrowdSystem>().map() != nullptr) {
    return escape.run(context, *focus.position, safe_distance, 1) ? Status::running
                                                                  : detail::fail(context, "it is cornered");
  }
  const Vec3 level{focus.position->x, here.y, focus.position->z};
  detail::steer_by(context, Flee{.target = level, .panic_distance = safe_distance});
  return Status::running;
}

}  // namespace wits
