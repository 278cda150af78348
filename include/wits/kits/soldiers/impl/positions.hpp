#pragma once

// Where to take cover and where to search, as position queries.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/characters/detail/reach.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/tactics/query_parts.hpp>

namespace wits {
namespace detail {

inline bool is_wall_cover(const Place& spot, const soldiers::Kind& kind, const NavMap* map) {
  return map != nullptr && !spot.tag.empty() && spot.tag == kind.cover.wall_tag;
}

/// Whether the enemy is on the far side of it, by at least this cosine, and not upon it.
inline bool faces(const Place& spot, Vec3 enemy, const soldiers::Kind& kind, float cosine) {
  const Vec3 towards = on_ground(enemy - spot.position);
  return length(towards) >= kind.cover.overrun &&
         (length_squared(spot.facing) == 0 || dot(unit(spot.facing), unit(towards)) >= cosine);
}

/// Of where rays aim at a soldier who hides there.
inline float hiding_height(const Place& spot, const soldiers::Kind& kind) {
  return spot.is_low() ? math::smaller(kind.perceivable.height, stature::crouching) : kind.perceivable.height;
}

/// Stricter than what makes a soldier leave, so that the enemy's next step does not.
inline bool shields(const Place& spot, Vec3 enemy, const soldiers::Kind& kind, Sight sight) {
  if (!is_wall_cover(spot, kind, sight.map)) return faces(spot, enemy, kind, 0.3F);
  return faces(spot, enemy, kind, 0.7F) && !sight.sees(enemy, spot.position, hiding_height(spot, kind));
}

inline std::optional<Loophole> loophole_on(Vec3 enemy, PlaceId place, const Place& spot,
                                           const soldiers::Kind& kind, Sight sight) {
  const NavMap* map = sight.map;
  const NavSystem* nav = sight.nav;
  const float radius = kind.body.radius;
  if (is_wall_cover(spot, kind, map))
    return best_loophole(wall_loopholes(*map, spot, radius, kind.loopholes, nav), spot, enemy, map, radius,
                         nav);
  return best_loophole(make_loopholes(place, spot, 1, kind.loopholes), spot, enemy);
}

}  // namespace detail

// The first threat is always the soldier's own enemy.
WITS_IMPL void SoldierSystem::add_queries(Definition& definition) const {
  const soldiers::Kind& kind = definition.kind;
  const Wish& wish = wish_;
  const auto suits = [&kind, &wish](const Candidate& candidate, const QueryContext& asking) {
    const float gap = ground_distance(candidate.position, asking.threats[0]);
    if (candidate.place == wish.failed) return false;
    if (asking.threats.size() > 1 && ground_distance(asking.origin, candidate.position) > kind.cover.dash)
      return false;
    if (!wish.to_fight) return gap + 1 >= ground_distance(asking.origin, asking.threats[0]);
    return gap <= wish.reach &&
           (wish.hold == nullptr ||
            ground_distance(candidate.position, wish.hold->position) <= wish.hold->distance);
  };
  const auto is_shielded = [&kind](const Candidate& candidate, const QueryContext& asking) {
    return detail::shields(*asking.places->find(candidate.place), asking.threats[0], kind,
                           detail::Sight::for_cover(asking.map, asking.nav));
  };
  const auto can_fire = [&kind, &wish](const Candidate& candidate, const QueryContext& asking) {
    const Place& spot = *asking.places->find(candidate.place);
    return !wish.to_fight || !detail::is_wall_cover(spot, kind, asking.map) ||
           detail::loophole_on(asking.threats[0], candidate.place, spot, kind, {asking.map, asking.nav})
               .has_value();
  };
  for (std::size_t type = 0; type < definition.cover.size(); ++type) {
    PositionQuery& cover = definition.cover[type];
    cover = cover_query(static_cast<CoverType>(type), kind.cover_scores).value();
    cover.filters.push_back({"suits", suits});
    cover.filters.push_back({"shields", is_shielded, 2});
    cover.scorers.push_back(query::close_to_self(kind.cover_scores.search_range, kind.cover.nearness));
    cover.final_filters.insert(cover.final_filters.begin(), {"loophole", can_fire, 8});
  }

  const auto in_sector = [&wish](const Candidate& candidate, const QueryContext& asking) -> double {
    return dot(unit(on_ground(candidate.position - asking.origin)), wish.bearing);
  };
  const auto out_of_sight = [](const Candidate& candidate, const QueryContext& asking) -> double {
    return detail::Sight{asking.map, asking.nav}.sees(asking.origin, candidate.position) ? 0 : 1;
  };
  const float radius = kind.search.radius;
  definition.search = {.generators = {query::ring(radius, 16), query::ring(radius / 2, 8)},
                       .filters = {query::walkable(), query::safe()},
                       .scorers = {{"sector", in_sector},
                                   {"unseen", out_of_sight, 0.1, 2},
                                   query::far_from_threats(radius, 0.1)},
                       .final_filters = {query::reachable(3 * radius)}};
}

namespace soldiers {

WITS_IMPL QueryContext Self::query_from(Vec3 origin) const {
  return {.self = id,
          .origin = origin,
          .threats = system_.threats_,
          .places = &system_.places_,
          .map = system_.crowd_.map(),
          .zones = &system_.nav_.zones(),
          .radius = kind.body.radius,
          .nav = &system_.nav_};
}

// A query that starts is finished, and what it overspends is lost to those after it in this step.
WITS_IMPL const Candidate* Self::ask(const PositionQuery& query, const QueryContext& asking) const {
  constexpr std::int64_t most = 8192;
  std::int64_t left = most;
  PositionSearch& search = system_.characters_.position_search();
  if (!search.start(query, asking) || !search.resume(query, asking, left)) return nullptr;
  system_.query_budget_ -= most - left;
  return search.best();
}

WITS_IMPL bool Self::seek_cover(CoverUse use) const {
  if (soldier.cover) return true;
  if (!kind.uses.cover || !knows.enemy.position || system_.places_.size() == 0 ||
      !soldier.next.cover.ready(now) || system_.query_budget_ <= 0) {
    return false;
  }
  constexpr std::size_t most_threats = 8;
  Vector<Vec3>& threats = system_.threats_;
  threats.assign(1, *knows.enemy.position);
  scan_for_enemies(system_.stage_, system_.perception_, system_.relations_, id, system_.contacts_);
  for (const Contact& other : system_.contacts_) {
    if (other.entity != knows.enemy.entity && living(other.entity) != nullptr &&
        threats.size() < most_threats)
      threats.push_back(other.position);
  }
  const CoverSituation situation{health(), soldier.morale.value(), static_cast<std::uint32_t>(threats.size()),
                                 is_armed()};
  const CoverType type = use == CoverUse::hide && is_armed() ? CoverType::farthest
                                                             : recommend_cover(situation, kind.cover_scores);
  const float sight = kind.uses.senses ? kind.senses.sight.range : math::infinity;
  system_.wish_ = {.to_fight = use == CoverUse::fight,
                   .reach = math::smaller(reach(), sight),
                   .failed = soldier.failed_cover,
                   .hold = hold_order()};
  const Candidate* found = ask(definition_.cover[static_cast<std::size_t>(type)], query_from(body.position));
  const bool has_claimed = found != nullptr && system_.places_.claim(found->place, id);
  if (has_claimed) soldier.cover = found->place;
  soldier.next.cover.start(now, has_claimed ? kind.cover.search_interval : kind.cover.retry_interval);
  return has_claimed;
}

WITS_IMPL const Place* Self::cover() const {
  return soldier.cover && system_.places_.holds(soldier.cover, id) ? system_.places_.find(soldier.cover)
                                                                   : nullptr;
}

WITS_IMPL bool Self::is_flanked() const {
  const Place* spot = cover();
  return spot != nullptr && knows.enemy.position && !detail::faces(*spot, *knows.enemy.position, kind, 0.2F);
}

WITS_IMPL bool Self::is_exposed() const {
  const Place* spot = cover();
  if (spot == nullptr || !knows.enemy.in_view || !detail::is_wall_cover(*spot, kind, system_.crowd_.map()))
    return false;
  const Vehicle* enemy = living(knows.enemy.entity);
  const float eye = enemy != nullptr
                        ? detail::eye_of(system_.stage_, knows.enemy.entity).y - enemy->position.y
                        : stature::eye;
  return detail::Sight::for_cover(system_.crowd_.map(), &system_.nav_)
      .sees(*knows.enemy.position, spot->position, detail::hiding_height(*spot, kind), eye);
}

WITS_IMPL Vec3 Self::firing_place() const {
  const Place* spot = cover();
  if (spot == nullptr || !knows.enemy.position) return body.position;
  const Vec3 enemy = *knows.enemy.position;
  const NavMap* map = system_.crowd_.map();
  const std::optional<Loophole> loophole =
      detail::loophole_on(enemy, soldier.cover, *spot, kind, {map, &system_.nav_});
  const Vec3 place = loophole
                         ? loophole->position
                         : spot->position + unit(on_ground(enemy - spot->position)) * kind.loopholes.offset;
  return is_in_world(place) && (map == nullptr || map->is_walkable(place, kind.body.radius)) ? place
                                                                                             : spot->position;
}

WITS_IMPL void Self::leave_cover() const {
  if (soldier.cover) system_.places_.release(std::exchange(soldier.cover, {}), id);
  soldier.in_cover = false;
}

WITS_IMPL std::optional<Vec3> Self::search_place(std::uint32_t leg) const {
  const Vec3 lead = knows.enemy.position.value_or(body.position);
  const Squad* squad = kind.uses.squad ? system_.squads_.squad_of(id) : nullptr;
  const std::size_t searchers = squad != nullptr ? squad->members.size() : 1;
  // While a squadmate still sees the enemy, there is nothing to spread out for.
  if (leg == 0 && (searchers == 1 || pack_level() == PackLevel::combat)) return lead;
  if (system_.query_budget_ <= 0) return std::nullopt;
  const auto rank = squad != nullptr
                        ? std::ranges::find(squad->members, id, &SquadMember::entity) - squad->members.begin()
                        : 0;
  // Each later leg is another part of its own sector.
  constexpr double golden = 0.381966;
  const double turn = leg * golden - std::floor(leg * golden + 0.5);
  system_.wish_.bearing =
      direction_of_yaw(math::two_pi * (static_cast<double>(rank) + turn) / static_cast<double>(searchers));
  system_.threats_.assign(1, lead);
  const Candidate* found = ask(definition_.search, query_from(lead));
  return found != nullptr && is_in_world(found->position) ? found->position : lead;
}

}  // namespace soldiers
}  // namespace wits
