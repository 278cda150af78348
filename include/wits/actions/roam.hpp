#pragma once

#include <cstdint>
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
    archive.field("center", center,
                  limits::coordinate.about("What it keeps near. By default, where it starts."));
    archive.field("radius", radius, limits::distance.about("How far from the centre it goes."));
    archive.field("pace", pace, detail::pace_limits);
    archive.field("pause", pause,
                  Limits::above(0).in("seconds").about("How long it looks around at each place."));
    archive.field("looks_first", looks_first, limits::any.about("Whether it looks around before it walks."));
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

/// Walks a route in a loop: its own or else the character's. With neither, it roams round its home on a map
/// and wanders on open ground. It never ends.
struct Patrol {
  static constexpr std::string_view kind = "patrol";

  Shared<const Vector<Vec3>> route{};  ///< metres; null or empty for the character's
  float pace = 0.5F;                   ///< the share of `max_speed`, above 0 and at most 1
  double pause = 0;                    ///< seconds of looking around at each waypoint, 0 or more
  float radius = 10;                   ///< metres that it roams, 0 or more
  bool roams = false;
  bool is_pausing = false;
  std::uint32_t next = 0;  ///< on its own route
  Roam roam{};             ///< its `look` serves at waypoints too

  void start(const TaskContext& context);
  Status update(const TaskContext& context);
  static void stop(const TaskContext& context) { Roam::stop(context); }

  void parameters(Archive& archive);
  void fields(Archive& archive);

 private:
  void list_figures(Archive& archive);
  [[nodiscard]] bool has_own_route() const { return route && !route->empty(); }
};

}  // namespace wits::actions
