#pragma once

#include <string_view>
#include <wits/core/task.hpp>
#include <wits/crowd/crowd_system.hpp>

/// The actions that stay in one place. All actions need a world with `CrowdSystem`.
namespace wits::actions {

/// Brakes, and succeeds when the time is up.
struct Wait {
  static constexpr std::string_view kind = "wait";

  double seconds = 1;  ///< 0 to infinity
  double elapsed = 0;

  static void start(const TaskContext& context) { context.get<CrowdSystem>().stop(context.self); }
  Status update(const TaskContext& context) {
    elapsed += context.dt;
    return time_reached(elapsed, seconds) ? Status::succeeded : Status::running;
  }

  void parameters(Archive& archive) {
    archive.field("seconds", seconds, limits::duration.or_infinite().about("How long it stands."));
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("elapsed", elapsed, limits::duration);
  }
};

/// Brakes, and sweeps its gaze to one side, to the other and back.
struct LookAround {
  static constexpr std::string_view kind = "look_around";

  double seconds = 3;  ///< for the whole sweep, above 0
  double sweep = 2;    ///< radians to each side, 0 to π
  double elapsed = 0;
  double ahead = 0;  ///< the yaw at the start

  void start(const TaskContext& context) {
    context.get<CrowdSystem>().stop(context.self);
    ahead = yaw_of(context.body().heading);
  }
  Status update(const TaskContext& context) {
    elapsed += context.dt;
    if (time_reached(elapsed, seconds)) return Status::succeeded;
    // Far enough that braking barely shifts the bearing.
    constexpr float gaze_distance = 100;
    const Vec3 gaze = direction_of_yaw(ahead + sweep * math::sin(math::two_pi * elapsed / seconds));
    (void)context.get<CrowdSystem>().face(context.self, context.body().position + gaze * gaze_distance);
    return Status::running;
  }
  static void stop(const TaskContext& context) { (void)context.get<CrowdSystem>().face(context.self, {}); }

  void parameters(Archive& archive) {
    archive.field("seconds", seconds,
                  Limits::above(0).in("seconds").about("How long the whole sweep takes."));
    archive.field("sweep", sweep,
                  Limits::between(0, 3.1416).in("radians").about("How far it turns to each side."));
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("elapsed", elapsed, limits::duration);
    archive.field("ahead", ahead);
  }
};

}  // namespace wits::actions
