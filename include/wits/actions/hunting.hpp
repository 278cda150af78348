#pragma once

#include <optional>
#include <string_view>
#include <wits/actions/roam.hpp>
#include <wits/actions/strike.hpp>

/// The actions of a character that is after its enemy.
namespace wits::actions {

/// Goes after its enemy, and succeeds once that one is in view and in `reach`. It fails if it finds nobody
/// at the last known place, if there is no way, or if its route grows too long. After those last two it fails
/// at once, until something has changed.
struct Chase {
  static constexpr std::string_view kind = "chase";

  float reach = 2.5F;     ///< metres, 0 or more
  float pace = 1;         ///< the share of `max_speed`, above 0 and at most 1
  float lose_range = 25;  ///< metres, 0 to infinity: it keeps to any route that is shorter
  float slack = 10;       ///< metres, 0 or more, by which a longer route may grow before it gives up
  detail::ChaseWatch watch{};

  [[nodiscard]] static bool can_start(const TaskContext& context);
  Status update(const TaskContext& context);
  /// Takes it nearer, without ending. Returns false when it gives up.
  bool pursue(const TaskContext& context, const Focus& enemy);
  static void stop(const TaskContext& context) { detail::stop_moving(context); }

  void parameters(Archive& archive);
  void fields(Archive& archive);
};

/// Goes to the newest evidence, of an enemy or a noise, and looks around there. Each new piece starts it
/// again. It succeeds by giving up, which raises "gave_up" and forgets an enemy that is out of view. It fails
/// if there is no evidence.
struct Investigate {
  static constexpr std::string_view kind = "investigate";

  double seconds = 6;  ///< of looking around, 0 or more
  float radius = 4;    ///< metres round the place, 0 or more
  float pace = 1;      ///< the share of `max_speed` on the way there, above 0 and at most 1
  float search_pace = 0.5F;
  Vec3 place{};
  double evidence_time = 0;
  bool has_arrived = false;
  double searched_for = 0;  ///< seconds
  Roam roam{};

  /// Metres: where the newest evidence points. Empty if there is none.
  [[nodiscard]] static std::optional<Vec3> clue_of(const TaskContext& context);
  [[nodiscard]] static bool can_start(const TaskContext& context);
  void start(const TaskContext& context);
  Status update(const TaskContext& context);
  static void stop(const TaskContext& context) { Roam::stop(context); }

  void parameters(Archive& archive);
  void fields(Archive& archive);
};

/// Forgets an enemy that is out of view, and every noise so far.
struct StandDown {
  static constexpr std::string_view kind = "stand_down";

  static Status update(const TaskContext& context);
};

}  // namespace wits::actions
