#pragma once

#include <utility>
#include <wits/steering/group_behaviors.hpp>
#include <wits/steering/obstacle_avoidance.hpp>
#include <wits/steering/path_behaviors.hpp>
#include <wits/steering/steering_system.hpp>

/// yuka-kit's bundles of behaviours, with its weights. Each adds all of its behaviours or none.
namespace wits {

/// Each weight is within ±10⁶.
struct BaseWeights {
  float separation = 0.6F;
  float obstacle_avoidance = 0.3F;

  void fields(Archive& archive) {
    archive.field("separation", separation, Behavior::weight_limits);
    archive.field("obstacle_avoidance", obstacle_avoidance, Behavior::weight_limits);
  }
};

inline Result<void> add_base_behaviors(SteeringSystem& steering, EntityId vehicle,
                                       const BaseWeights& weights = {}) {
  WITS_TRY(validate(weights));
  WITS_TRY(steering.add(vehicle, Separation{}, weights.separation));
  WITS_TRY(steering.add(vehicle, ObstacleAvoidance{}, weights.obstacle_avoidance));
  return {};
}

/// Each weight is within ±10⁶.
struct FlockingWeights {
  float alignment = 0.3F;
  float cohesion = 0.4F;

  void fields(Archive& archive) {
    archive.field("alignment", alignment, Behavior::weight_limits);
    archive.field("cohesion", cohesion, Behavior::weight_limits);
  }
};

inline Result<void> add_flocking_behaviors(SteeringSystem& steering, EntityId vehicle,
                                           const FlockingWeights& weights = {}) {
  WITS_TRY(validate(weights));
  WITS_TRY(steering.add(vehicle, Alignment{}, weights.alignment));
  WITS_TRY(steering.add(vehicle, Cohesion{}, weights.cohesion));
  return {};
}

/// Drops the behaviours that say where to go, and keeps flocking and obstacle avoidance.
inline void clear_directional_behaviors(SteeringSystem& steering, EntityId vehicle) {
  steering.remove_if(vehicle, [](const Behavior& behavior) { return behavior.is_directional(); });
}

struct WaypointOptions {
  bool loop = false;
  float next_waypoint_distance = 0.45F;  ///< metres, 0 or more
  float path_radius = 0.75F;             ///< metres that it may stray, 0 or more
  float prediction_factor = 1.4F;        ///< seconds looked ahead for straying, 0 to 1,000
  float on_path_weight = 1;              ///< up to 10⁶; 0 or less leaves `OnPath` out

  void fields(Archive& archive) {
    archive.field("loop", loop);
    archive.field("next_waypoint_distance", next_waypoint_distance, limits::distance);
    archive.field("path_radius", path_radius, limits::distance);
    archive.field("prediction_factor", prediction_factor, Limits::between(0, 1e3));
    archive.field("on_path_weight", on_path_weight, Behavior::weight_limits);
  }
};

/// Takes away the vehicle's path, and the behaviours that follow it.
inline void clear_waypoints(SteeringSystem& steering, EntityId vehicle) {
  steering.remove_if(
      vehicle, [](const Behavior& behavior) { return behavior.as<FollowPath>() || behavior.as<OnPath>(); });
  if (steering.path(vehicle) != nullptr) (void)steering.set_path(vehicle, {});
}

/// Replaces the vehicle's path. `steering.path(vehicle)` tells how far along it is.
inline Result<void> follow_waypoints(SteeringSystem& steering, EntityId vehicle, Vector<Vec3> waypoints,
                                     const WaypointOptions& options = {}) {
  Path path{.waypoints = std::move(waypoints), .loop = options.loop};
  WITS_TRY(validate(options));
  WITS_TRY(validate(path));
  clear_waypoints(steering, vehicle);
  WITS_TRY(steering.set_path(vehicle, std::move(path)));
  WITS_TRY(steering.add(vehicle, FollowPath{options.next_waypoint_distance}));
  if (options.on_path_weight > 0) {
    WITS_TRY(steering.add(vehicle, OnPath{options.path_radius, options.prediction_factor},
                          options.on_path_weight));
  }
  return {};
}

}  // namespace wits
