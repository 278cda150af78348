#pragma once

#include <optional>
#include <string_view>
#include <wits/steering/forces.hpp>
#include <wits/steering/steering_context.hpp>

/// Behaviours that steer by a place or by other entities. One whose entity is gone gives no force.
namespace wits {

namespace detail {

inline constexpr Limits deceleration_limits = Limits::between(1e-6, 1e6);
inline constexpr Limits prediction_limits = Limits::between(0, 1e3);
inline constexpr Limits other_limits = limits::any.not_empty().required();

/// `other`'s position if one is named, or else `target`; null if `other` is gone.
WITS_INLINE const Vec3* aim(const SteeringContext& context, const Vec3& target, EntityId other) {
  if (!other) return &target;
  const Vehicle* found = context.entities().find(other);
  return found != nullptr ? &found->position : nullptr;
}

WITS_INLINE Vec3 arrive_at(const SteeringContext& context, const std::optional<Destination>& end) {
  return end ? arrive_force(context.vehicle(), end->point, end->deceleration, end->tolerance) : Vec3{};
}

inline void list_aim(Archive& archive, Vec3& target, EntityId& other) {
  archive.field("other", other);
  archive.field("target", target, other ? limits::coordinate : limits::coordinate.required());
}

}  // namespace detail

/// Heads for the target at top speed.
struct Seek {
  static constexpr std::string_view kind = "seek";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  Vec3 target{};     ///< metres
  EntityId other{};  ///< if set, the target is wherever this entity is

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vec3* point = detail::aim(context, target, other);
    return point != nullptr ? seek_force(context.vehicle(), *point) : Vec3{};
  }
  void fields(Archive& archive) { detail::list_aim(archive, target, other); }
};

/// Runs from the target while it is near.
struct Flee {
  static constexpr std::string_view kind = "flee";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  Vec3 target{};              ///< metres
  EntityId other{};           ///< if set, the target is wherever this entity is
  float panic_distance = 10;  ///< metres, 0 to infinity

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vec3* point = detail::aim(context, target, other);
    return point != nullptr ? flee_force(context.vehicle(), *point, panic_distance) : Vec3{};
  }
  void fields(Archive& archive) {
    detail::list_aim(archive, target, other);
    archive.field("panic_distance", panic_distance, Limits::at_least(0).or_infinite());
  }
};

/// Heads for the target, slows as it nears, and comes to rest there.
struct Arrive {
  static constexpr std::string_view kind = "arrive";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  Vec3 target{};           ///< metres
  EntityId other{};        ///< if set, the target is wherever this entity is
  float deceleration = 3;  ///< seconds to the target at the wanted speed, 10⁻⁶ to 10⁶
  float tolerance = 0;     ///< metres within which it only brakes, 0 or more

  [[nodiscard]] std::optional<Destination> destination(const SteeringContext& context) const {
    if (!other) return Destination{target, {}, deceleration, tolerance};
    const Vehicle* found = context.entities().find(other);
    if (found == nullptr) return {};
    return Destination{found->position, found->velocity, deceleration, tolerance};
  }
  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    return detail::arrive_at(context, destination(context));
  }
  void fields(Archive& archive) {
    detail::list_aim(archive, target, other);
    archive.field("deceleration", deceleration, detail::deceleration_limits);
    archive.field("tolerance", tolerance, limits::distance);
  }
};

/// Heads for where another entity will be.
struct Pursuit {
  static constexpr std::string_view kind = "pursuit";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  EntityId other{};
  float prediction_factor = 1;  ///< scales the time looked ahead, 0 to 1,000

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const Vehicle* quarry = context.entities().find(other);
    if (quarry == nullptr) return {};
    const bool head_on = dot(quarry->position - self.position, self.heading) > 0 &&
                         dot(self.heading, quarry->heading) < -0.95F;
    return seek_force(self,
                      predict_position(self, quarry->position, *quarry, head_on ? 0 : prediction_factor));
  }
  void fields(Archive& archive) {
    archive.field("other", other, detail::other_limits);
    archive.field("prediction_factor", prediction_factor, detail::prediction_limits);
  }
};

/// Runs from where another entity will be.
struct Evade {
  static constexpr std::string_view kind = "evade";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  EntityId other{};
  float panic_distance = 10;    ///< metres from the predicted point, 0 to infinity
  float prediction_factor = 1;  ///< scales the time looked ahead, 0 to 1,000

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const Vehicle* pursuer = context.entities().find(other);
    if (pursuer == nullptr) return {};
    return flee_force(self, predict_position(self, pursuer->position, *pursuer, prediction_factor),
                      panic_distance);
  }
  void fields(Archive& archive) {
    archive.field("other", other, detail::other_limits);
    archive.field("panic_distance", panic_distance, Limits::at_least(0).or_infinite());
    archive.field("prediction_factor", prediction_factor, detail::prediction_limits);
  }
};

/// Keeps a place in a leader's formation.
struct OffsetPursuit {
  static constexpr std::string_view kind = "offset_pursuit";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  EntityId other{};
  Vec3 offset{};  ///< metres in the leader's frame, where +z is ahead

  [[nodiscard]] std::optional<Destination> destination(const SteeringContext& context) const {
    const Vehicle* leader = context.entities().find(other);
    if (leader == nullptr) return {};
    const Vec3 place = leader->position + local_frame(leader->heading).to_world(offset);
    return Destination{predict_position(context.vehicle(), place, *leader, 1), leader->velocity, 1.5F};
  }
  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    return detail::arrive_at(context, destination(context));
  }
  void fields(Archive& archive) {
    archive.field("other", other, detail::other_limits);
    archive.field("offset", offset, limits::coordinate);
  }
};

/// Gets midway between two entities.
struct Interpose {
  static constexpr std::string_view kind = "interpose";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  EntityId first{};
  EntityId second{};
  float deceleration = 3;  ///< as in `Arrive`

  [[nodiscard]] std::optional<Destination> destination(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const Vehicle* a = context.entities().find(first);
    const Vehicle* b = context.entities().find(second);
    if (a == nullptr || b == nullptr) return {};
    const Vec3 middle = (a->position + b->position) * 0.5F;
    const float seconds = self.max_speed > 1e-6F ? distance(middle, self.position) / self.max_speed : 0;
    const Vec3 both = a->velocity + b->velocity;
    return Destination{middle + both * (seconds * 0.5F), both * 0.5F, deceleration};
  }
  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    return detail::arrive_at(context, destination(context));
  }
  void fields(Archive& archive) {
    archive.field("first", first, detail::other_limits);
    archive.field("second", second, detail::other_limits);
    archive.field("deceleration", deceleration, detail::deceleration_limits);
  }
};

}  // namespace wits
