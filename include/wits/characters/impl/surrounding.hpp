#pragma once

// Where each of several attackers stands. They keep their order round the target, and slide apart until all
// have room, so that nobody has to pass another.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/characters/detail/reach.hpp>

namespace wits {
namespace detail {

/// Metres. Those who strike from farther have room enough.
inline constexpr float longest_crowded_reach = 4;
/// Metres beyond its reach within which an attacker is given a place.
inline constexpr float gathering_distance = 5;
inline constexpr double placing_seconds = 0.25;
inline constexpr auto full_circle = static_cast<float>(math::two_pi);

/// Bearings, in radians from the target, at which there is room to stand.
struct Arc {
  float start = 0;
  float length = full_circle;

  /// From the start. A bearing outside the arc gives less than 0, or more than the length.
  [[nodiscard]] float along(float bearing) const {
    return static_cast<float>(math::wrap_angle(bearing - start - length / 2)) + length / 2;
  }
  [[nodiscard]] float distance_to(float bearing) const {
    return math::larger(-along(bearing), along(bearing) - length);
  }
  [[nodiscard]] bool is_whole() const { return length == full_circle; }
};

/// The open parts of a ring round the target.
class OpenArcs {
 public:
  OpenArcs(const NavMap* map, Vec3 center, float ring, float radius) {
    if (map == nullptr || map->clearance(center, ring + radius) >= ring + radius) return;
    std::array<bool, sectors> is_open{};
    for (std::size_t sector = 0; sector < sectors; ++sector) {
      const Vec3 place = center + direction_of_yaw(step * static_cast<float>(sector)) * ring;
      const NavHit walk = map->clear_line(center, place);
      is_open[sector] = walk.fraction >= 1 && map->clearance(walk.point, radius) >= 0.95F * radius;
    }
    if (std::ranges::all_of(is_open, std::identity{})) return;
    count_ = 0;
    for (std::size_t first = 0; first < sectors; ++first) {
      if (!is_open[first] || is_open[(first + sectors - 1) % sectors]) continue;
      std::size_t more = 0;
      while (is_open[(first + more + 1) % sectors]) ++more;
      arcs_[count_++] = {step * static_cast<float>(first), step * static_cast<float>(more)};
    }
  }

  std::span<Arc> all() { return {arcs_.data(), count_}; }

 private:
  static constexpr std::size_t sectors = 24;
  static constexpr float step = full_circle / sectors;

  std::array<Arc, sectors / 2> arcs_{};
  std::size_t count_ = 1;
};

/// Has a whole circle start in the middle of the widest gap between attackers.
template <class Attacker>
void cut_circle(Arc& circle, std::span<Attacker> attackers) {
  std::ranges::sort(attackers, {}, [](const Attacker& one) { return std::tie(one.along, one.entity); });
  float widest = 0;
  float before = attackers.back().along - full_circle;
  for (const Attacker& one : attackers) {
    if (one.along - before > widest) circle.start = (one.along + before) / 2;
    widest = math::larger(widest, one.along - std::exchange(before, one.along));
  }
}

/// Moves each `along` as little as lets neighbours keep their widths apart, from `low` to `high`. Each run
/// of attackers that would overlap is centred on the mean of its wishes.
template <class Attacker>
void slide_apart(std::span<Attacker> in_order, float low, float high) {
  // `gap` holds the room that those before each one take.
  float taken = 0;
  for (std::size_t index = 0; index < in_order.size(); ++index) {
    if (index > 0) taken += (in_order[index - 1].width + in_order[index].width) / 2;
    in_order[index].gap = taken;
    in_order[index].along -= taken;
  }
  for (std::size_t last = 1; last < in_order.size(); ++last) {
    std::size_t first = last;
    float sum = in_order[last].along;
    while (first > 0 && in_order[first - 1].along * static_cast<float>(last - first + 1) > sum)
      sum += in_order[--first].along;
    for (std::size_t index = first; index <= last; ++index)
      in_order[index].along = sum / static_cast<float>(last - first + 1);
  }
  for (Attacker& one : in_order)
    one.along = math::clamp(one.along, low, math::larger(low, high - taken)) + one.gap;
}

/// The attackers come with those who have a place first, and then the nearest.
template <class Attacker>
void fill_arc(const Arc& arc, std::span<Attacker> attackers, float target_radius) {
  constexpr float elbow_room = 1.03F;
  constexpr float within_reach = 0.1F;  // metres
  float shoulders = 0;
  for (const Attacker& one : attackers) shoulders += 2.2F * one.radius;
  std::size_t admitted = 0;
  float taken = 0;
  for (Attacker& one : attackers) {
    Assault& assault = *one.assault;
    const float nearest = math::larger(one.radius + target_radius + 0.05F, 0.5F * assault.reach);
    assault.ring = math::larger(
        nearest, math::smaller(shoulders / math::larger(arc.length, 0.1F), assault.reach - within_reach));
    const float half = math::smaller(elbow_room * one.radius, 0.99F * assault.ring);
    one.width =
        2 * static_cast<float>(math::atan2(half, math::sqrt(assault.ring * assault.ring - half * half)));
    taken += one.width;
    // The ends of an arc are bearings of centres, so half of a body may be beyond each.
    const bool fits = admitted == 0 || taken <= arc.length + (arc.is_whole() ? 0 : one.width);
    assault.lacks_room = !fits || &one != &attackers[admitted];
    if (assault.lacks_room) assault.bearing.reset();
    admitted += assault.lacks_room ? 0 : 1;
  }

  const auto placed = attackers.first(admitted);
  for (Attacker& one : placed) one.along = arc.along(one.assault->bearing.value_or(one.bearing));
  std::ranges::sort(placed, {}, [](const Attacker& one) { return std::tie(one.along, one.entity); });
  for (Attacker& one : placed)
    one.along +=
        static_cast<float>(math::wrap_angle(one.bearing - one.assault->bearing.value_or(one.bearing)));
  slide_apart(placed, arc.is_whole() ? placed.front().width / 2 : 0,
              arc.length - (arc.is_whole() ? placed.back().width / 2 : 0));
  for (const Attacker& one : placed)
    one.assault->bearing = static_cast<float>(math::wrap_angle(arc.start + one.along));
}

}  // namespace detail

WITS_IMPL void CharacterSystem::give_out_places(std::span<Attacker> attackers) {
  const double now = stage_.now();
  const auto is_placed = [&](const Attacker& one) {
    return now - one.assault->placed_at < detail::placing_seconds;
  };
  if (std::ranges::all_of(attackers, is_placed)) return;

  const EntityManager& entities = stage_.entities();
  const Vehicle& target = entities[attackers[0].target];
  std::size_t count = 0;
  for (Attacker& one : attackers) {
    const Vehicle& body = entities[one.entity];
    detail::Assault& assault = *one.assault;
    assault.placed_at = now;
    assault.lacks_room = false;
    one.gap = ground_distance(body.position, target.position);
    one.radius = body.bounding_radius;
    one.bearing = static_cast<float>(yaw_of(body.position - target.position));
    one.along = assault.bearing.value_or(one.bearing);
    const bool gathers = assault.reach > 0 && one.gap <= assault.reach + detail::gathering_distance &&
                         std::abs(body.position.y - target.position.y) <= detail::arms_height &&
                         crowd_.is_line_clear(target.position, body.position);
    if (gathers) {
      std::swap(one, attackers[count++]);
    } else {
      assault.bearing.reset();
    }
  }
  const std::span<Attacker> gathered = attackers.first(count);
  const Attacker& first = attackers[0];
  detail::OpenArcs open(count > 1 ? crowd_.map() : nullptr, target.position, 0.9F * first.assault->reach,
                        first.radius);
  const std::span<detail::Arc> arcs = open.all();
  if (count < 2 || arcs.empty()) {
    for (const Attacker& one : gathered) one.assault->bearing.reset();
    return;
  }

  if (arcs[0].is_whole()) detail::cut_circle(arcs[0], gathered);
  for (Attacker& one : gathered) {
    const auto nearest = std::ranges::min_element(
        arcs, {}, [&](const detail::Arc& arc) { return arc.distance_to(one.along); });
    one.arc = static_cast<std::uint32_t>(nearest - arcs.begin());
  }
  std::ranges::sort(gathered, {}, [](const Attacker& one) {
    return std::tuple(one.arc, !one.assault->bearing, one.gap, one.entity);
  });
  for (std::uint32_t arc = 0; arc < arcs.size(); ++arc) {
    const auto in_arc = std::ranges::equal_range(gathered, arc, {}, &Attacker::arc);
    if (!in_arc.empty()) detail::fill_arc(arcs[arc], std::span<Attacker>(in_arc), target.bounding_radius);
  }
}

namespace detail {

/// The nearest of an attacker's fellows that is in its way to their target.
inline const Vehicle* next_in_queue(const CharacterSystem& characters, const Stage& stage, EntityId attacker,
                                    Vector<EntityId>& nearby) {
  constexpr float look_ahead = 5;  // metres
  const EntityManager& entities = stage.entities();
  const Assault& own = characters.find(attacker)->assault;
  const Vehicle& body = entities[attacker];
  const Vec3 target = entities[own.target].position;
  const Vehicle* nearest = nullptr;
  entities.find_near(body.position, look_ahead, nearby);
  for (const EntityId fellow : nearby) {
    const Character* one = fellow != attacker ? characters.find(fellow) : nullptr;
    if (one == nullptr || one->is_dead() || one->assault.target != own.target ||
        stage.now() - one->assault.pressed_at >= placing_seconds)
      continue;
    const Vehicle& its = entities[fellow];
    const bool is_in_the_way =
        distance(its.position, target) < distance(body.position, target) - body.bounding_radius &&
        distance(its.position, closest_point_on_segment(its.position, body.position, target)) <
            body.bounding_radius + its.bounding_radius;
    if (is_in_the_way && (nearest == nullptr ||
                          distance(its.position, body.position) < distance(nearest->position, body.position)))
      nearest = &its;
  }
  return nearest;
}

}  // namespace detail

WITS_IMPL std::optional<Stand> CharacterSystem::stand_for(EntityId attacker, EntityId target, float reach) {
  Character* character = edit(attacker);
  if (character == nullptr || !is_alive(attacker) || !is_alive(target) || attacker == target ||
      !(reach > 0 && reach <= detail::longest_crowded_reach)) {
    return std::nullopt;
  }
  press(*character, target);
  detail::Assault& assault = character->assault;
  assault.reach = reach;
  const Vehicle& body = std::as_const(stage_).entities()[attacker];
  const Vehicle& other = std::as_const(stage_).entities()[target];
  // One that is running away is not surrounded, but caught.
  if (length(other.velocity) > 0.5F * body.max_speed) return std::nullopt;
  const float outside = assault.ring + 2.3F * body.bounding_radius;
  // One with no place stops short of those ahead, since a route through them would have them make way.
  const auto behind = [&](Vec3 ahead, float gap) {
    return Stand{ahead + truncate(body.position - ahead, gap), body.bounding_radius, true};
  };
  if ((!assault.bearing || assault.lacks_room) && distance(body.position, other.position) > reach) {
    if (const Vehicle* ahead = detail::next_in_queue(*this, stage_, attacker, nearby_))
      return behind(ahead->position, 1.3F * (body.bounding_radius + ahead->bounding_radius));
  }
  if (assault.lacks_room) return behind(other.position, outside + body.bounding_radius);
  if (!assault.bearing) return std::nullopt;

  constexpr double widest_turn = 0.6;  // radians
  constexpr float tolerance = 0.08F;
  const double now_at = yaw_of(body.position - other.position);
  const double turn = math::wrap_angle(*assault.bearing - now_at);
  if (std::abs(turn) > widest_turn) {
    const Vec3 round_the_others =
        other.position + direction_of_yaw(now_at + std::copysign(widest_turn, turn)) * outside;
    if (crowd_.is_line_clear(other.position, round_the_others)) return Stand{round_the_others, tolerance};
  }
  return Stand{other.position + direction_of_yaw(*assault.bearing) * assault.ring, tolerance};
}

}  // namespace wits
