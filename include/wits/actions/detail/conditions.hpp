#pragma once

#include <algorithm>
#include <optional>
#include <wits/actions/subject.hpp>
#include <wits/characters/detail/reach.hpp>
#include <wits/tactics/danger.hpp>

/// The conditions and inputs that have parameters. For an agent that is no character, none holds.
namespace wits::detail {

inline const Knowledge& knowledge_of(const TaskContext& context) {
  static constexpr Knowledge nothing{};
  const Character* self = character_of(context);
  return self != nullptr ? self->knows : nothing;
}

/// Infinite with no enemy.
inline float enemy_distance(const TaskContext& context) {
  const Focus& enemy = knowledge_of(context).enemy;
  return enemy.position ? reach_between(context.body().position, *enemy.position) : math::infinity;
}

struct SeesEnemy {
  float within = math::infinity;
  double grace = 0;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const Knowledge& knows = knowledge_of(context);
    const bool sees = knows.enemy.in_view || (knows.enemy.entity && context.now - knows.seen_at < grace);
    return sees && enemy_distance(context) <= within;
  }
  void parameters(Archive& archive) {
    archive.field("within", within, limits::distance.or_infinite().about("The enemy must be this near."));
    archive.field("grace", grace,
                  limits::duration.about("It still holds for this long after the enemy is hidden."));
  }
};

struct KnowsEnemy {
  float within = math::infinity;
  double newer_than = math::infinity;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const Knowledge& knows = knowledge_of(context);
    return knows.enemy.entity && context.now - knows.news_at <= newer_than &&
           enemy_distance(context) <= within;
  }
  void parameters(Archive& archive) {
    archive.field("within", within,
                  limits::distance.or_infinite().about("Its last known place must be this near."));
    archive.field("newer_than", newer_than,
                  limits::duration.or_infinite().about("The news of it must be this new."));
  }
};

struct HearsNoise {
  double newer_than = 30;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const Knowledge& knows = knowledge_of(context);
    return knows.has_new_noise() && context.now - knows.noise_at <= newer_than;
  }
  void parameters(Archive& archive) {
    archive.field("newer_than", newer_than,
                  limits::duration.or_infinite().about("The noise must be this new."));
  }
};

struct WasHit {
  double newer_than = 1;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const double hit_at = knowledge_of(context).hit_at;
    return hit_at != Knowledge::never && context.now - hit_at <= newer_than;
  }
  void parameters(Archive& archive) {
    archive.field("newer_than", newer_than,
                  limits::duration.or_infinite().about("The hit must be this new."));
  }
};

struct IsHurt {
  double below = 0.5;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const Character* self = character_of(context);
    return self != nullptr && self->health < below;
  }
  void parameters(Archive& archive) {
    archive.field("below", below, limits::fraction.about("The share of its health that it must be under."));
  }
};

struct HasOrder {
  std::optional<OrderKind> kind{};
  Name name{};

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const auto* orders = context.find<OrderSystem>();
    const Order* order = orders != nullptr ? orders->current(context.self) : nullptr;
    return order != nullptr && (!kind || order->kind == kind) && (name.empty() || order->name == name);
  }
  void parameters(Archive& archive) {
    archive.field("kind", kind, limits::any.about("The kind of order. By default, any."));
    archive.field("name", name, limits::any.about("The order's name, such as that of a custom one."));
  }
};

inline constexpr Limits zone_limits = limits::name.required().about("The id or the label of a zone.");

/// `OfEnemy` asks about the enemy's last known place.
template <bool OfEnemy>
struct InZone {
  Name zone = "zone";

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const auto* nav = context.find<NavSystem>();
    const std::optional<Vec3> place =
        OfEnemy ? knowledge_of(context).enemy.position : context.body().position;
    bool is_inside = false;
    if (nav != nullptr && place) {
      nav->zones().for_each_at(
          *place, [&](const Zone& at) { is_inside = is_inside || at.id == zone || at.label == zone; });
    }
    return is_inside;
  }
  void parameters(Archive& archive) { archive.field("zone", zone, zone_limits); }
};

template <bool Entered>
struct CrossedZone {
  Name zone = "zone";
  double newer_than = 0;

  [[nodiscard]] bool holds(const TaskContext& context) const {
    const Character* self = character_of(context);
    return self != nullptr && std::ranges::any_of(self->zones, [&](const ZoneStay& stay) {
             const bool is_since_last_update = !time_reached(context.now - context.dt, stay.since);
             return stay.is_inside == Entered && (stay.zone == zone || stay.label == zone) &&
                    (is_since_last_update || context.now - stay.since <= newer_than);
           });
  }
  void parameters(Archive& archive) {
    archive.field("zone", zone, zone_limits);
    archive.field(
        "newer_than", newer_than,
        limits::duration.or_infinite().about("How long it goes on holding. By default, for one update."));
  }
};

}  // namespace wits::detail
