#pragma once

#include <wits/steering/steering_system.hpp>

#include "flock_survey.hpp"

namespace wits {

WITS_INLINE bool is_usable_force(Vec3 force) { return length_squared(force) < unusable_force_squared; }

WITS_INLINE Vec3 take(const MotionBatch::Vectors& columns, std::size_t lane) {
  return {columns[0][lane], columns[1][lane], columns[2][lane]};
}

/// Sums one step's forces without touching a body, and then applies them. It holds no state from one
/// step to the next, only memory.
class SteeringStep {
 public:
  explicit SteeringStep(Stage& stage)
      : stage_(stage), kernels_(choose_steering_kernels(stage.max_vector_lanes())) {}

  void plan(EntityTable<detail::Steered>& steered, float dt);
  void apply();

  /// Drops the planned motion of a vehicle that is released between `plan` and `apply`.
  void cancel(EntityId vehicle);
  void assert_idle() const { WITS_ASSERT(!planning_, "steering cannot be changed from inside a behavior"); }

  [[nodiscard]] const SteeringKernels& kernels() const { return kernels_; }
  detail::ObstacleSet& obstacles() { return obstacles_; }

 private:
  /// Without a row, the body is only somebody's neighbour.
  struct Motion {
    Vehicle* vehicle = nullptr;
    detail::Steered* row = nullptr;
  };
  using Members = std::array<std::uint32_t, detail::ForceRound::capacity>;

  static void prefetch_motion(const Motion& motion);
  void plan_range(std::size_t begin, std::size_t end, bool thread_safe);
  void sum_forces(detail::ForceRound& round, MotionBatch& batch, const Members& members,
                  std::size_t most_behaviors);
  void apply_range(std::size_t begin, std::size_t end) const;

  Stage& stage_;
  SteeringKernels kernels_;
  SteeringContext::Surroundings surroundings_;
  detail::ObstacleSet obstacles_;
  FlockSurvey survey_;
  Vector<std::uint32_t> slots_;  ///< of every active entity, in order
  Vector<Motion> motions_;
  Vector<std::uint8_t> bad_forces_;  ///< for each body, 1 + the place of a behaviour whose force was unusable
  std::size_t planned_ = 0;
  bool planning_ = false;
};

}  // namespace wits
