#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/steering/steering_system.hpp>

#include "flock_survey.hpp"
#include "guidance.hpp"

namespace wits::detail {

WITS_INLINE bool is_usable_force(Vec3 force) { return length_squared(force) < unusable_force_squared; }

WITS_INLINE Vec3 take(const MotionBatch::Vectors& columns, std::size_t lane) {
  return {columns[0][lane], columns[1][lane], columns[2][lane]};
}

/// Sums one step's forces without touching a body, and then applies them, a page of slots at a time.
class SteeringStep {
 public:
  SteeringStep(Stage& stage, EntityTable<Steered>& steered)
      : stage_(stage), steered_(steered), kernels_(choose_steering_kernels(stage.max_vector_lanes())) {}

  void plan(float dt);
  void apply();

  /// The system keeps it in step with the vehicle's row.
  Recipe& recipe(EntityId vehicle) {
    if (vehicle.index >= recipes_.size()) recipes_.resize((vehicle.index / page_size + 1) * page_size);
    return recipes_[vehicle.index];
  }
  void forget_all() {
    for (Recipe& recipe : recipes_) recipe.flags = 0;
  }
  void assert_idle() const { WITS_ASSERT(!planning_, "steering cannot be changed from inside a behavior"); }

  [[nodiscard]] const SteeringKernels& kernels() const { return kernels_; }
  ObstacleSet& obstacles() { return obstacles_; }

 private:
  static constexpr std::size_t page_size = VehiclePages::page_size;
  static_assert(page_size == ForceRound::capacity);
  using Members = std::array<Recipe*, page_size>;

  /// A vehicle of a `ForceRound` that arrives or follows a path.
  struct Guided {
    std::size_t lane;
    Steered* row;
    const Behavior* guide;
    Blend blend;
  };

  [[nodiscard]] PageView view(std::size_t page);
  void add_rest(std::size_t page, std::uint32_t kind_of_rest);
  void sum_forces(ForceRound& round, MotionBatch& batch, const Members& members, std::span<Guided> guided,
                  std::size_t most_behaviors) const;
  void guide(const Guided& vehicle, const SteeringContext& context, Recipe& recipe) const;
  [[nodiscard]] bool integrate(std::size_t page);
  void turn_slowly(std::size_t page);
  void report_bad_forces(std::size_t page);

  Stage& stage_;
  EntityTable<Steered>& steered_;
  SteeringKernels kernels_;
  SteeringContext::Surroundings surroundings_;
  ObstacleSet obstacles_;
  FlockSurvey survey_;
  Vector<Recipe> recipes_;  ///< by slot
  std::size_t planned_pages_ = 0;
  bool planning_ = false;
};

}  // namespace wits::detail
