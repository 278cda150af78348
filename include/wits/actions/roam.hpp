#pragma once

#include <optional>
#include <string_view>
#include <wits/actions/moving.hpp>
#include <wits/actions/waiting.hpp>

namespace wits::actions {

/// Walks to one random place after another, and looks around at each. It never ends.
struct Roam {
  static constexpr std::string_view kind = "roam";

  std::optional<Vec3> center{};  ///< metres; empty means where it starts
  float radius = 10;             ///< metres, 0 or more
  float pace = 0.5F;             ///< the share of `max_speed`, above 0 and at most 1
  double pause = 2;              ///< seconds of looking around, above 0
  bool looks_first = false;
  std::optional<Vec3> heading_for{};  ///< empty while it looks around
  LookAround look{};

  void start(const TaskContext& context) {
    if (!center) center = context.body().position;
    looks_first ? start_looking(context) : pick_place(context);
  }

  Status update(const TaskContext& context) {
    if (heading_for) {
      if (detail::walk_to(context, *heading_for, {.tolerance = 0.5F, .pace = pace}) != Status::running)
        start_looking(context);
    } else if (look.update(context) != Status::running) {
      LookAround::stop(context);
      pick_place(context);
    }
    return Status::running;
  }

  static void stop(const TaskContext& context) {
    LookAround::stop(context);
    detail::stop_moving(context);
  }

  void parameters(Archive& archive) {
    archive.field("center", center, limits::coordinate);
    archive.field("radius", radius, limits::distance);
    archive.field("pace", pace, Limits::above(0, 1));
    archive.field("pause", pause, Limits::above(0));
    archive.field("looks_first", looks_first);
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("heading_for", heading_for, limits::coordinate);
    archive.field("look", look);
  }

 private:
  void start_looking(const TaskContext& context) {
    heading_for.reset();
    look = {.seconds = pause};
    look.start(context);
  }

  void pick_place(const TaskContext& context) {
    const Vec3 here = context.body().position;
    // In a corridor most draws end close by, so it takes the farthest of a few.
    constexpr int draws = 3;
    Vec3 farthest = here;
    for (int draw = 0; draw < draws; ++draw) {
      const Vec3 place = context.get<CrowdSystem>().random_point_near(context.self, center.value_or(here),
                                                                      radius, context.random());
      if (distance(place, here) > distance(farthest, here)) farthest = place;
    }
    heading_for = farthest;
  }
};

}  // namespace wits::actions
