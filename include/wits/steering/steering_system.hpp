#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/entity_table.hpp>
#include <wits/core/stage.hpp>
#include <wits/steering/detail/steered.hpp>

namespace wits {

/// Moves vehicles by the forces of their behaviours. Earlier behaviours have priority: each force is cut
/// to what is left of `max_force`. Every force reads the bodies as they were before the step.
///
/// A call about an entity that is gone is refused, or does nothing if it returns no `Result`. No call
/// that changes anything may be made from inside a behaviour's `force`.
class SteeringSystem final : public System {
 public:
  explicit SteeringSystem(Stage& stage);

  /// Lets saves and data files name a behaviour of the game's own. `add` does so too, but a world that is
  /// only loaded into needs this. Refuses a kind that another type has taken.
  Result<void> register_behavior(const Behavior& prototype);
  [[nodiscard]] const Registry<Behavior>& behavior_kinds() const { return kinds_; }

  /// Has the vehicle coast even without behaviours. Each call that gives it something does this too.
  Result<void> manage(EntityId vehicle);
  /// Drops the vehicle's behaviours and path, and stops moving it.
  bool release(EntityId vehicle);
  [[nodiscard]] bool manages(EntityId vehicle) const { return steered_.find(vehicle) != nullptr; }

  /// Adds a behaviour with the lowest priority: `add(bird, Seek{.target = nest}, 0.5F)`.
  Result<BehaviorId> add(EntityId vehicle, Behavior behavior);
  template <BehaviorType T>
  Result<BehaviorId> add(EntityId vehicle, const T& behavior, float weight) {
    return add(vehicle, Behavior(behavior, weight));
  }
  /// Gives new parameters to the first behaviour of the same kind, which keeps its id, weight and
  /// priority. Adds it if there is none.
  Result<BehaviorId> set(EntityId vehicle, Behavior behavior);
  Result<void> set_weight(EntityId vehicle, BehaviorId behavior, float weight);
  /// An inactive behaviour keeps its priority but gives no force.
  Result<void> set_active(EntityId vehicle, BehaviorId behavior, bool active);

  /// Returns false, and does nothing, if the vehicle has no such behaviour.
  bool remove(EntityId vehicle, BehaviorId behavior) {
    return remove_if(vehicle, [&](const Behavior& held) { return held.id() == behavior; }) > 0;
  }
  /// Returns how many it removed.
  std::size_t remove_if(EntityId vehicle, FunctionRef<bool(const Behavior&)> unwanted);

  /// Highest priority first. Valid until they are next changed or loaded.
  [[nodiscard]] std::span<const Behavior> behaviors(EntityId vehicle) const;
  /// The vehicle's first behaviour of this type, or null.
  template <class T>
  [[nodiscard]] const T* find(EntityId vehicle) const {
    for (const Behavior& held : behaviors(vehicle)) {
      if (const T* found = held.as<T>()) return found;
    }
    return nullptr;
  }

  /// The path that `FollowPath` and `OnPath` use; empty takes it away.
  Result<void> set_path(EntityId vehicle, std::optional<Path> path);
  [[nodiscard]] const Path* path(EntityId vehicle) const;

  /// Makes the heading that of the last `samples` velocities, up to 1,000; 0 turns it off.
  Result<void> set_smoothing(EntityId vehicle, std::uint32_t samples);
  /// Turns the vehicle to a point, at its `max_turn_rate`, whichever way it moves. Empty has it face its
  /// velocity again.
  Result<void> face(EntityId vehicle, std::optional<Vec3> point);

  /// Has `ObstacleAvoidance` avoid the entity's bounding sphere. To keep it out of flocks, make it inactive.
  Result<void> add_obstacle(EntityId entity);
  bool remove_obstacle(EntityId entity) { return obstacles_.erase(entity); }

  /// The total force of the last step, in newtons.
  [[nodiscard]] Vec3 force(EntityId vehicle) const;

  /// Moves every vehicle, for a `Stage` that no `World` steps.
  Result<void> update(double dt);

  /// The vector kernel in use, such as "AVX2" or "portable", and how many vehicles it takes at once.
  [[nodiscard]] std::string_view kernel_name() const;
  [[nodiscard]] std::uint32_t kernel_lanes() const;

  [[nodiscard]] std::string_view name() const override { return "steering"; }
  void move() override;
  /// Raises "bad_force" for a vehicle with a behaviour whose force was not finite, and so was left out.
  void commit() override;
  void forget(EntityId entity) override;
  void free_holdings(EntityId entity) override {
    remove_if(entity, [](const Behavior& behavior) { return behavior.is_directional(); });
  }
  void fields(Archive& archive) override;
  /// Each behaviour's parameters, the force that it asks for now, and how much of that fits the budget.
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  struct Obstacle {
    void fields(Archive& /*archive*/) {}
  };

  Result<void> admit(EntityId vehicle, Behavior& behavior);
  Result<Behavior*> held(EntityId vehicle, BehaviorId behavior);
  detail::Steered& row_for(EntityId vehicle);
  detail::SteeringExtras& extras_for(EntityId vehicle);
  void list_row(Archive& archive, EntityId vehicle, detail::Steered& row);
  void collect_obstacles(detail::ObstacleSet& into) const;
  void plan_motion(double dt);
  void sum_up(EntityId vehicle);

  Stage& stage_;
  Registry<Behavior> kinds_{"behavior"};
  EntityTable<detail::Steered> steered_;
  EntityTable<Obstacle> obstacles_;
  Shared<detail::SteeringStep> step_;
};

}  // namespace wits
