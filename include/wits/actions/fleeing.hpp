#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/actions/moving.hpp>

namespace wits {
namespace detail {

/// Finds a way out on a map. It tries one place after another on a ring round the threat, and judges each by
/// the route that the crowd finds to it, so it makes no search of its own.
class Escape {
 public:
  /// Returns false once it is cornered: it has got as far as it can, and that is under `safe_distance`.
  bool run(const TaskContext& context, Vec3 threat, float safe_distance, float pace);
  void fields(Archive& archive);

 private:
  struct Flight;

  void try_next(const Flight& flight);
  void judge(const Flight& flight);
  void note(Vec3 place, float cost);
  void settle(Vec3 place);

  std::optional<Vec3> refuge_;
  std::optional<Vec3> best_;  ///< of those turned down
  Vec3 threat_was_{};
  float best_cost_ = 0;
  float cornered_for_ = 0;  ///< seconds
  std::uint8_t tried_ = 0;
  std::uint8_t routes_seen_ = 0;
  bool is_settled_ = false;
};

}  // namespace detail

namespace actions {

/// Succeeds once it is farther than `safe_distance` over the ground. On a map it takes a route that keeps
/// clear of its subject if there is one, and fails when it is cornered.
struct FleeFrom {
  static constexpr std::string_view kind = "flee";

  Subject subject{};
  float safe_distance = 20;  ///< metres, 0 or more
  detail::Escape escape{};

  [[nodiscard]] bool can_start(const TaskContext& context) const {
    return detail::has_subject(context, subject);
  }
  Status update(const TaskContext& context);
  static void stop(const TaskContext& context) { detail::stop_moving(context); }

  void parameters(Archive& archive) {
    subject.list(archive);
    archive.field("safe_distance", safe_distance, limits::distance.about("How far away it must get."));
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("escape", escape);
  }
};

}  // namespace actions
}  // namespace wits
