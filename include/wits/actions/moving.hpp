#pragma once

#include <string_view>
#include <utility>
#include <wits/actions/focus.hpp>
#include <wits/core/task.hpp>
#include <wits/crowd/crowd_system.hpp>
#include <wits/steering/helpers.hpp>
#include <wits/steering/target_behaviors.hpp>

/// The actions that move to or from a subject. Each fails if its subject is gone.
namespace wits {

namespace detail {

/// Hands the agent to one plain steering behaviour, for open ground.
inline void steer_by(const TaskContext& context, Behavior behavior) {
  context.get<CrowdSystem>().let_go(context.self);
  (void)context.get<SteeringSystem>().set(context.self, std::move(behavior));
}

/// Takes away what any action left steering the agent.
inline void stop_moving(const TaskContext& context) {
  clear_directional_behaviors(context.get<SteeringSystem>(), context.self);
  context.get<CrowdSystem>().stop(context.self);
}

inline Status walk_to(const TaskContext& context, Vec3 goal, const TripOptions& trip) {
  auto& crowd = context.get<CrowdSystem>();
  if (!crowd.go_to(context.self, goal, trip)) return Status::failed;
  const TripStatus status = crowd.status(context.self);
  if (status == TripStatus::under_way) return Status::running;
  return status == TripStatus::arrived ? Status::succeeded : Status::failed;
}

}  // namespace detail

namespace actions {

/// Succeeds on getting there, and fails if it cannot.
struct GoTo {
  static constexpr std::string_view kind = "go_to";

  Subject subject{};
  TripOptions trip{};

  [[nodiscard]] Status update(const TaskContext& context) const {
    const Focus focus = subject.resolve(context);
    return focus.position ? detail::walk_to(context, *focus.position, trip) : Status::failed;
  }
  static void stop(const TaskContext& context) { detail::stop_moving(context); }

  void fields(Archive& archive) {
    subject.list(archive);
    trip.fields(archive);
  }
};

/// Keeps after its subject, and never succeeds. With no map, a `trip.tolerance` of 0 and a subject whose
/// body it may read, it is Yuka's pursuit.
struct Follow {
  static constexpr std::string_view kind = "follow";

  Subject subject{};
  TripOptions trip{.tolerance = 1.5F};

  [[nodiscard]] Status update(const TaskContext& context) const {
    const Focus focus = subject.resolve(context);
    if (!focus.position) return Status::failed;
    if (context.get<CrowdSystem>().map() == nullptr && focus.is_known && trip.tolerance == 0) {
      detail::steer_by(context, Pursuit{focus.entity});
    } else {
      detail::walk_to(context, *focus.position, trip);
    }
    return Status::running;
  }
  static void stop(const TaskContext& context) { detail::stop_moving(context); }

  void fields(Archive& archive) {
    subject.list(archive);
    trip.fields(archive);
  }
};

/// Succeeds once it is farther than `safe_distance` over the ground. On a map it runs for the best of a few
/// places, and thinks again as it goes.
struct FleeFrom {
  static constexpr std::string_view kind = "flee";

  Subject subject{};
  float safe_distance = 20;  ///< metres, 0 or more
  Regulator rethink{};

  Status update(const TaskContext& context) {
    const Focus focus = subject.resolve(context);
    if (!focus.position) return Status::failed;
    const Vec3 here = context.body().position;
    if (ground_distance(here, *focus.position) > safe_distance) return Status::succeeded;
    auto& crowd = context.get<CrowdSystem>();
    if (crowd.map() == nullptr) {
      const Vec3 level{focus.position->x, here.y, focus.position->z};
      detail::steer_by(context, Flee{.target = level, .panic_distance = safe_distance});
    } else if (rethink.ready(context.now, 0.5) || crowd.status(context.self) != TripStatus::under_way) {
      (void)crowd.go_to(context.self, refuge(context, *focus.position));
    }
    return Status::running;
  }
  static void stop(const TaskContext& context) { detail::stop_moving(context); }

  void parameters(Archive& archive) {
    subject.list(archive);
    archive.field("safe_distance", safe_distance, limits::distance);
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("rethink", rethink);
  }

 private:
  /// Far from the threat, and not on its other side.
  [[nodiscard]] Vec3 refuge(const TaskContext& context, Vec3 threat) const {
    constexpr int tries = 12;
    const Vec3 here = context.body().position;
    const auto safety = [&](Vec3 place) {
      return ground_distance(place, threat) - 0.5F * ground_distance(place, here);
    };
    Vec3 best = here;
    for (int attempt = 0; attempt < tries; ++attempt) {
      const Vec3 bearing = direction_of_yaw(context.random().between(0, math::two_pi));
      const Vec3 drawn =
          here + bearing * (safe_distance * static_cast<float>(context.random().between(0.3, 1.1)));
      const Vec3 place = context.get<CrowdSystem>()
                             .map()
                             ->nearest_point(drawn, context.body().bounding_radius)
                             .value_or(here);
      if (safety(place) > safety(best)) best = place;
    }
    return best;
  }
};

}  // namespace actions

}  // namespace wits
