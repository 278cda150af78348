#pragma once

#include <cstdint>
#include <wits/core/vehicle.hpp>
#include <wits/steering/steering_context.hpp>

namespace wits::detail {

/// What a vehicle's behaviours ask for in one step, apart from the one that guides it.
struct Blend {
  Vec3 push;             ///< newtons, from all but `OnPath`
  Vec3 on_path;          ///< newtons
  float on_path_weight;  ///< 0 unless `OnPath` gives a force
  bool is_contested;     ///< part of `push` comes from a behaviour that says where to go
};

/// Yuka's seek and arrive ask for the difference of two velocities as a force, whatever the vehicle's mass,
/// strength and step, and so they swing wide and overshoot. Guidance bounds the velocity that the summed
/// force would give: towards the goal, away from it and sideways. Within the bounds it leaves the force
/// alone.
class Guidance {
 public:
  enum class Goal : std::uint8_t { place, end_of_path, waypoint };

  struct Plan {
    Vec3 force{};                  ///< newtons, within `max_force`
    bool stops = false;            ///< the force brings the vehicle to rest in this step
    bool keeps_remainder = false;  ///< rounding its position would spoil the approach
  };

  /// `force` is the sum of the behaviours' forces, and `weight` is that of the guiding one.
  Guidance(const Vehicle& body, Vec3 remainder, Vec3 force, float weight, const Blend& blend, float dt);

  [[nodiscard]] Plan arrive(const Destination& end, Goal goal) const;
  /// Heads for the path's current waypoint, and advances past those that this step goes by.
  [[nodiscard]] Plan follow(Path& path, float next_waypoint_distance, const ObstacleSet& obstacles) const;

  /// What was given, or zero if the game has since moved the body so that it cannot be its remainder.
  [[nodiscard]] Vec3 remainder() const { return remainder_; }

 private:
  struct Bounds;

  [[nodiscard]] Vec3 offset_to(Vec3 point) const { return point - body_.position - remainder_; }
  [[nodiscard]] bool is_pushed() const { return blend_.push != Vec3{}; }
  [[nodiscard]] bool overcorrects() const { return (weight_ + blend_.on_path_weight) * dt_ > body_.mass; }
  /// Whether `OnPath` pulls away from the goal, as it does towards a nearer part of the path.
  [[nodiscard]] bool is_held_back(Vec3 offset) const;
  [[nodiscard]] Guidance without_on_path() const;
  [[nodiscard]] Vec3 velocity_after(Vec3 force) const;
  [[nodiscard]] Vec3 velocity_towards(Vec3 wanted) const;
  [[nodiscard]] Plan plan_for(Vec3 velocity) const;
  [[nodiscard]] Plan plain_plan() const;
  [[nodiscard]] float most_speed_aside(const Bounds& bounds, float closing) const;
  [[nodiscard]] Plan plan_within(const Bounds& bounds, Vec3 velocity, bool is_plain) const;

  const Vehicle& body_;
  Vec3 remainder_;
  Vec3 force_;
  float weight_;
  Blend blend_;
  float dt_;
  float acceleration_;  ///< the most that the force gives, in m/s², and always finite
  float lag_;           ///< seconds that the guiding force takes to change the velocity
  /// False if `force_` would overcorrect, or has a part that is to be left out.
  bool is_force_usable_;
};

}  // namespace wits::detail
