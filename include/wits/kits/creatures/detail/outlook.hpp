#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/kits/creatures/detail/mind.hpp>

namespace wits::detail::creature {

inline double clamped(double x) { return math::clamp(x, 0.0, 1.0); }

/// The world as one creature sees it. Nothing here changes any state.
class Outlook {
 public:
  /// From this `fear` up, neither a lesson nor a meal sways it.
  static constexpr double strong_fear = 0.5;

  Outlook(Habitat& habitat, EntityId entity, const Mind& thinker, const Appraisal& judged)
      : world(habitat),
        self(entity),
        body(habitat.entities()[entity]),
        species(thinker.species()),
        appraisal(judged),
        mind_(thinker) {
    if (const Character* character = habitat.characters.find(entity)) knows_ = &character->knows;
  }

  [[nodiscard]] double now() const { return world.stage.now(); }

  [[nodiscard]] Attitude attitude_to(EntityId other) const {
    const auto [attitude, rule] = world.relations.relation(self, other);
    if (attitude <= Attitude::curious && was_hit_by(other)) return Attitude::fear;
    if (rule == AttitudeRule::listed && attitude == Attitude::fear && mind_.mood(Source::aggression) > 0.6)
      return Attitude::hostile;
    const bool is_stranger = rule == AttitudeRule::otherwise && attitude <= Attitude::curious;
    if (!is_stranger || !world.entities().contains(other)) return attitude;
    return mind_.mood(Source::curiosity) > 0.25 ? Attitude::curious : Attitude::ignore;
  }

  /// From what it knows now, and not from `appraisal`.
  [[nodiscard]] Appraisal appraise() const {
    Appraisal fresh;
    world.perception.for_each_awareness(self, [&](const Awareness& known) { weigh(known, fresh); });
    if (species.flocks && mind_.breed->members > 1) fresh.herd = survey_herd();
    return fresh;
  }

  /// What a creature that is not under orders would run from. It may be merely hostile.
  [[nodiscard]] EntityId threat() const {
    return appraisal.foe.level > 2 * appraisal.feared.level ? appraisal.foe.who : appraisal.feared.who;
  }

  [[nodiscard]] double fear() const {
    return clamped(1.4 * appraisal.feared.level * (1 - 0.8 * mind_.mood(Source::boldness)));
  }

  [[nodiscard]] double read(const Input& input) const {
    for (const auto levels : {std::span<const Named<double>>(mind_.inputs), mind_.needs.levels()}) {
      if (const double* value = value_among(levels, input.name)) return *value;
    }
    if (input.source == Source::order) return has_order(input.order) ? 1 : 0;
    if (input.source != Source::declared) return read_built_in(input.source);
    const double* start = value_among(species.inputs, input.name);
    if (start == nullptr) start = value_among(world.declared_inputs, input.name);
    return start != nullptr ? *start : 0;
  }

  [[nodiscard]] bool has_order(OrderKind kind) const {
    const Order* order = world.orders.current(self);
    return order != nullptr && order->kind == kind;
  }

  /// The nearest of those kinds that has room, and that it has not just failed to reach. With none about, it
  /// thinks of those round its home.
  [[nodiscard]] PlaceId nearest_place(std::span<const Name> kinds) const {
    const PlaceId nearby = nearest_place_round(body.position, 2 * species.home_radius, kinds);
    return nearby ? nearby : nearest_place_round(mind_.shown.home, 2 * species.home_radius, kinds);
  }

  /// In a world with no place of the kind "grass", it grows everywhere.
  [[nodiscard]] bool grazes_anywhere(std::span<const Name> kinds) const {
    constexpr std::string_view grass = "grass";
    return std::ranges::any_of(kinds, [&](const Name& kind) { return kind == grass; }) &&
           !world.places.has_kind(grass);
  }

  [[nodiscard]] bool knows_place(std::span<const Name> kinds) const {
    // Where there are many, a short look finds one.
    return grazes_anywhere(kinds) || nearest_place_round(body.position, species.home_radius / 4, kinds) ||
           nearest_place(kinds);
  }

  /// Whether the action has anything to act on. One that has not gets no score, whatever it was taught.
  [[nodiscard]] bool makes_sense(const Plan& plan) const {
    if (plan.obeys) return has_order(*plan.obeys);
    if (mind_.has_given_up(plan.name, {}, now())) return false;
    switch (plan.manner) {
      case Manner::graze:
      case Manner::drink:
        return knows_place(plan.places);
      case Manner::rest:
      case Manner::visit:
        return plan.places.empty() || knows_place(plan.places);
      case Manner::flee:
        return static_cast<bool>(threat());
      case Manner::fight:
      case Manner::attack:
        return static_cast<bool>(appraisal.foe.who);
      case Manner::hunt:
        return appraisal.prey.who && has_appetite(plan);
      case Manner::investigate:
        return static_cast<bool>(appraisal.novelty.who);
      case Manner::watch:
        return static_cast<bool>(appraisal.glimpse.who ? appraisal.glimpse.who : chief_concern());
      case Manner::regroup:
        return appraisal.herd.center.has_value();
      default:
        return true;
    }
  }

  [[nodiscard]] EntityId chief_concern() const {
    for (const Concern& concern : {appraisal.feared, appraisal.foe, appraisal.prey, appraisal.novelty}) {
      if (concern.who) return concern.who;
    }
    return appraisal.glimpse.who;
  }

  Habitat& world;
  EntityId self;
  const Vehicle& body;
  const Species& species;
  const Appraisal& appraisal;

 private:
  [[nodiscard]] bool was_hit_by(EntityId other) const {
    constexpr double fright_seconds = 20;
    return knows_ != nullptr && knows_->attacker == other && other && now() < knows_->hit_at + fright_seconds;
  }

  static const double* value_among(std::span<const Named<double>> values, const Name& name) {
    const auto found = std::ranges::find(values, name, &Named<double>::name);
    return found != values.end() ? &found->value : nullptr;
  }

  [[nodiscard]] PlaceId nearest_place_round(Vec3 center, float range, std::span<const Name> kinds) const {
    std::pair best{math::infinity, PlaceId{}};
    for (const Name& kind : kinds) {
      world.places.visit_near(center, range, kind, [&](PlaceId place, const Place& spot) {
        const std::pair rank{ground_distance(spot.position, body.position) - spot.radius, place};
        if (rank < best && world.places.is_available(place, self) && !mind_.has_given_up({}, place, now()))
          best = rank;
      });
    }
    return best.second;
  }

  /// A hunter that has fed leaves prey alone for a while.
  [[nodiscard]] bool has_appetite(const Plan& plan) const {
    const double* level = value_among(mind_.needs.levels(), plan.need);
    return level == nullptr || *level >= (mind_.shown.action == plan.name ? 0.05 : 0.25);
  }

  /// Turning to run hides a pursuer, which is no reason to feel safer.
  [[nodiscard]] bool is_on_its_heels(const Awareness& known) const {
    constexpr double seconds = 1.5;
    return known.target == mind_.shown.focus && known.target == mind_.appraisal.feared.who &&
           known.stimulus == 0 && now() < known.time + seconds;
  }

  void weigh(const Awareness& known, Appraisal& into) const {
    const Vehicle* other = world.entities().find(known.target);
    if (other == nullptr || !other->active) return;
    const Attitude attitude = attitude_to(known.target);
    if (attitude == Attitude::ignore || attitude == Attitude::friendly) return;
    if (!world.characters.is_alive(known.target)) return;
    const auto consider = [&](Concern& concern, double level) {
      if (level > concern.level) concern = {known.target, clamped(level)};
    };
    const float sight = species.senses.sight_range;
    const bool is_danger = attitude == Attitude::fear || attitude == Attitude::hostile;
    const double range = is_danger ? math::larger(1.5F * species.fear_distance, 0.7F * sight) : sight;
    double closeness = range > 0 ? clamped(1 - ground_distance(known.position, body.position) / range) : 0;
    // One that can hurt it from there is near enough.
    if (was_hit_by(known.target)) closeness = math::larger(closeness, 0.7);
    double novelty = 1;
    if (attitude == Attitude::curious) {
      novelty = mind_.novelty_of(world.kind_of(known.target), now());
      consider(into.novelty, known.level * closeness * novelty);
    } else {
      if (attitude == Attitude::fear && is_on_its_heels(known))
        consider(into.feared, mind_.appraisal.feared.level);
      Concern& danger = attitude == Attitude::fear ? into.feared : into.foe;
      consider(is_danger ? danger : into.prey, known.level * closeness);
    }
    if (!known.spotted && known.level > 0.05) consider(into.glimpse, known.level / 0.6 * novelty);
  }

  template <class Visit>
  void for_each_mate(float range, Visit visit) const {
    world.entities().find_near(body.position, range, world.near_entities);
    for (const EntityId other : world.near_entities) {
      const Mind* mate = world.minds.find(other);
      if (other != self && mate != nullptr && mate->breed == mind_.breed && !mate->is_dead)
        visit(world.entities()[other]);
    }
  }

  /// In a dense herd, the nearest few dozen stand for all.
  [[nodiscard]] Herd survey_herd() const {
    constexpr std::uint32_t enough = 16;
    const float farthest = 4 * species.flock_radius;
    for (float range = mind_.breed->members > 4 * enough ? farthest / 8 : farthest;; range *= 2) {
      auto [herd, mates] = survey_within(range);
      if (mates < enough && range < farthest) continue;
      if (!herd.is_near) herd.center = nearest_straggler();
      return herd;
    }
  }

  [[nodiscard]] std::pair<Herd, std::uint32_t> survey_within(float range) const {
    Herd herd;
    Vec3 offsets{};
    std::uint32_t mates = 0;
    float close_mates = 0;
    for_each_mate(range, [&](const Vehicle& mate) {
      offsets += mate.position - body.position;
      mates += 1;
      const Vec3 away = on_ground(body.position - mate.position);
      const float apart = length(away);
      if (apart > species.flock_radius) return;
      herd.velocity += on_ground(mate.velocity);
      close_mates += 1;
      const float gap = math::larger(apart - species.radius - mate.bounding_radius, 0.0F);
      herd.push += unit(away) * math::larger(species.flock.separation_distance - gap, 0.0F);
    });
    if (close_mates > 0) herd.velocity /= close_mates;
    herd.push = truncate(herd.push, species.flock_radius);
    herd.is_near = mates > 0;
    if (herd.is_near) herd.center = body.position + offsets / static_cast<float>(mates);
    return {herd, mates};
  }

  [[nodiscard]] std::optional<Vec3> nearest_straggler() const {
    std::optional<Vec3> nearest;
    for_each_mate(math::larger(16 * species.flock_radius, 2 * species.home_radius), [&](const Vehicle& mate) {
      if (!nearest ||
          distance_squared(mate.position, body.position) < distance_squared(*nearest, body.position))
        nearest = mate.position;
    });
    return nearest;
  }

  [[nodiscard]] double loneliness() const {
    if (!species.flocks || mind_.breed->members < 2) return 0;
    const Herd& herd = appraisal.herd;
    const double apart =
        herd.is_near && herd.center
            ? clamped(ground_distance(*herd.center, body.position) / species.flock_radius - 0.5)
            : 1;
    return mind_.mood(Source::sociability) * apart;
  }

  [[nodiscard]] double interest() const {
    const EntityId thing = appraisal.novelty.who;
    const std::optional<Awareness> known = world.perception.awareness(self, thing);
    if (!known) return 0;
    return clamped(1.6 * known->level * mind_.mood(Source::curiosity) *
                   mind_.novelty_of(world.kind_of(thing), now()));
  }

  [[nodiscard]] double leader_distance() const {
    const Order* order = world.orders.current(self);
    const Vehicle* leader = has_order(OrderKind::follow) ? world.entities().find(order->target) : nullptr;
    if (leader == nullptr) return 0;
    return clamped(ground_distance(leader->position, body.position) /
                   math::larger(2 * order->distance, 0.01F));
  }

  [[nodiscard]] double read_built_in(Source source) const {
    switch (source) {
      case Source::fear:
        return fear();
      case Source::hostile:
        return clamped(appraisal.foe.level * (0.4 + mind_.mood(Source::aggression)));
      case Source::threat:
        return math::larger(appraisal.feared.level, appraisal.foe.level);
      case Source::prey:
        return appraisal.prey.level;
      case Source::curious:
        return interest();
      case Source::alert:
        return appraisal.glimpse.level;
      case Source::food:
        return knows_place(species.eats) ? 1 : 0;
      case Source::water:
        return knows_place(species.drinks) ? 1 : 0;
      case Source::alone:
        return loneliness();
      case Source::restless:
        return mind_.restless;
      case Source::leader_far:
        return leader_distance();
      default:
        return mind_.mood(source);
    }
  }

  const Mind& mind_;
  const Knowledge* knows_ = nullptr;
};

/// An outlook on the present moment, for questions between one thought and the next.
struct Glance {
  Glance(Habitat& habitat, EntityId entity, const Mind& mind) : outlook(habitat, entity, mind, appraisal) {
    appraisal = outlook.appraise();
  }
  Glance(const Glance&) = delete;
  Glance& operator=(const Glance&) = delete;

  Appraisal appraisal;
  Outlook outlook;
};

}  // namespace wits::detail::creature
