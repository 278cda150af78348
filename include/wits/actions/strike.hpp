#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/actions/moving.hpp>

namespace wits {
namespace detail {

/// Walks the agent to its place round the subject, if others are attacking that one too.
std::optional<Stand> take_stand(const TaskContext& context, const Focus& focus, float reach, float pace = 1);

/// Tells, by its route, when a chase is going nowhere.
struct ChaseWatch {
  std::optional<float> least_left{};  ///< metres of route
  float stalled = 0;                  ///< seconds at the end of a route that falls short

  /// Call it after the agent has been sent on. A route of over `lose_range` metres is given up once it has
  /// grown by `slack` since its shortest. Giving up the character's enemy is noted there.
  bool gives_up(const TaskContext& context, const Focus& focus, float lose_range, float slack);

  void fields(Archive& archive) {
    archive.field("least_left", least_left, Limits::at_least(0));
    archive.field("stalled", stalled, limits::duration);
  }
};

}  // namespace detail

namespace actions {

/// Closes in on its subject, faces it, and deals a blow at once and after each cooldown, while the subject is
/// in view and in range, with no wall or floor between. Several attackers spread round it and take turns. The
/// game deals the damage. It fails when the subject is gone or dead, or is an enemy that it cannot reach.
struct Strike {
  static constexpr std::string_view kind = "attack";

  Subject subject{};
  float range = 2.5F;     ///< metres, 0 or more; height counts only beyond 2 m
  double cooldown = 1;    ///< seconds, 0 or more
  double wait = 0;        ///< seconds until the next blow
  bool closes_in = true;  ///< false leaves moving and turning to whatever else steers it
  double damage = 10;     ///< 0 or more
  Name weapon{};
  bool ranged = false;      ///< whether its blows are shots, which may miss
  bool takes_turns = true;  ///< whether each blow needs one of the target's attack tokens
  std::uint32_t blows = 0;  ///< it succeeds after this many; 0 is never
  std::uint32_t dealt = 0;
  /// Metres, if it is to stand nearer than its `range` among other attackers. No file sets it.
  std::optional<float> stands_at{};
  detail::ChaseWatch watch{};

  [[nodiscard]] bool can_start(const TaskContext& context) const;
  Status update(const TaskContext& context);
  static void stop(const TaskContext& context) {
    (void)context.get<CrowdSystem>().face(context.self, {});
    detail::stop_moving(context);
  }

  /// The parameters that say what its blows are like.
  void list_blows(Archive& archive);
  void parameters(Archive& archive);
  void fields(Archive& archive);

 private:
  [[nodiscard]] const char* obstacle(const TaskContext& context, const Focus& focus) const;
  [[nodiscard]] bool reaches(const TaskContext& context, const Focus& focus) const;
  /// Returns whether it is only waiting for room.
  bool close_in(const TaskContext& context, const Focus& focus, bool is_in_reach) const;
  [[nodiscard]] bool deal_blow(const TaskContext& context, const Focus& focus) const;
};

}  // namespace actions
}  // namespace wits
