#pragma once

#include <string_view>
#include <utility>
#include <wits/actions/subject.hpp>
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
  return status == TripStatus::arrived ? Status::succeeded : fail(context, "there is no way there");
}

inline bool has_subject(const TaskContext& context, const Subject& subject) {
  if (subject.resolve(context).position) return true;
  context.note_failure(no_subject);
  return false;
}

}  // namespace detail

namespace actions {

/// Succeeds on getting there, and fails if it cannot.
struct GoTo {
  static constexpr std::string_view kind = "go_to";

  Subject subject{};
  TripOptions trip{};

  [[nodiscard]] bool can_start(const TaskContext& context) const {
    return detail::has_subject(context, subject);
  }
  [[nodiscard]] Status update(const TaskContext& context) const {
    const Focus focus = subject.resolve(context);
    return focus.position ? detail::walk_to(context, *focus.position, trip)
                          : detail::fail(context, detail::no_subject);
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

  [[nodiscard]] bool can_start(const TaskContext& context) const {
    return detail::has_subject(context, subject);
  }
  [[nodiscard]] Status update(const TaskContext& context) const {
    const Focus focus = subject.resolve(context);
    if (!focus.position) return detail::fail(context, detail::no_subject);
    if (context.get<CrowdSystem>().map() == nullptr && focus.is_known && focus.entity &&
        trip.tolerance == 0) {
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

/// Turns to its subject, and succeeds once it looks that way.
struct Face {
  static constexpr std::string_view kind = "face";

  Subject subject{};

  [[nodiscard]] bool can_start(const TaskContext& context) const {
    return detail::has_subject(context, subject);
  }
  [[nodiscard]] Status update(const TaskContext& context) const {
    const Focus focus = subject.resolve(context);
    if (!focus.position) return detail::fail(context, detail::no_subject);
    context.get<CrowdSystem>().stop(context.self);
    (void)context.get<CrowdSystem>().face(context.self, focus.position);
    constexpr double near_enough = 0.1;  // radians
    const Vec3 way = on_ground(*focus.position - context.body().position);
    return angle_between(on_ground(context.body().heading), way) <= near_enough ? Status::succeeded
                                                                                : Status::running;
  }
  static void stop(const TaskContext& context) { (void)context.get<CrowdSystem>().face(context.self, {}); }

  void fields(Archive& archive) { subject.list(archive); }
};

}  // namespace actions

}  // namespace wits
