#pragma once

#include <string_view>
#include <wits/actions/moving.hpp>
#include <wits/actions/reach.hpp>

namespace wits::actions {

/// Closes in on its subject, faces it, and raises an "attack" event at once and after each cooldown, while
/// the subject is in view and in range, with no wall or floor between. The game deals the damage. It fails
/// when the subject is gone.
struct Strike {
  static constexpr std::string_view kind = "attack";

  Subject subject{};
  float range = 2.5F;     ///< metres, 0 or more; height counts only between storeys
  double cooldown = 1;    ///< seconds, 0 or more
  double wait = 0;        ///< seconds until the next blow
  bool closes_in = true;  ///< false leaves moving and turning to whatever else steers it

  Status update(const TaskContext& context) {
    const Focus focus = subject.resolve(context);
    if (!focus.position) return Status::failed;
    const Vec3 here = context.body().position;
    const Vec3 level{focus.position->x, here.y, focus.position->z};
    if (closes_in) close_in(context, focus, level);

    wait = math::larger(wait - context.dt, 0.0);
    if (time_reached(0, wait) && context.dt > 0 && focus.in_view &&
        detail::blow_lands(*context.stage, context.self, focus.entity, *focus.position, range)) {
      (void)context.stage->raise(
          {.name = kind, .agent = context.self, .other = focus.entity, .position = *focus.position});
      wait = cooldown;
    }
    return Status::running;
  }

  static void stop(const TaskContext& context) {
    (void)context.get<CrowdSystem>().face(context.self, {});
    detail::stop_moving(context);
  }

  void parameters(Archive& archive) {
    subject.list(archive);
    archive.field("range", range, limits::distance);
    archive.field("cooldown", cooldown, limits::duration);
    archive.field("closes_in", closes_in);
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("wait", wait, limits::duration);
  }

 private:
  void close_in(const TaskContext& context, const Focus& focus, Vec3 level) const {
    const Vec3 here = context.body().position;
    if (context.get<CrowdSystem>().map() == nullptr && focus.is_known) {
      // It stops short of another agent, which it would otherwise push along.
      const bool is_solid = context.get<CrowdSystem>().find(focus.entity) != nullptr;
      const float touching = is_solid ? context.body().bounding_radius +
                                            context.get<EntityManager>()[focus.entity].bounding_radius
                                      : 0;
      detail::steer_by(context,
                       Arrive{.target = level + truncate(here - level, touching), .tolerance = 0.5F});
    } else {
      detail::walk_to(context, focus.position.value_or(level), {.tolerance = range * 0.5F});
    }
    (void)context.get<CrowdSystem>().face(context.self, level);
  }
};

}  // namespace wits::actions
