#pragma once

#include <optional>
#include <utility>
#include <wits/commands/adapter.hpp>
#include <wits/core/vehicle.hpp>

namespace wits {

/// What the game says of one of its entities.
struct GameEntityState {
  Name id{};
  Vec2 position{};  ///< in the game's units
  double hp = 1;    ///< dead at 0 or below
  bool moving = false;

  void fields(Archive& archive) {
    archive.field("id", id, limits::name.required());
    archive.field("position", position);
    archive.field("hp", hp);
    archive.field("moving", moving);
  }
};

struct SteeringBridgeOptions {
  float stop_speed = 1e-4F;  ///< metres a second, 0 to 10⁶: this slow is standing still
  bool send_speed = false;   ///< whether a move carries the vehicle's speed, or leaves it to the game
  /// Called when an active vehicle is found dead; the place to put its state machine in `dead`.
  Function<void(Vehicle&, const GameEntityState&)> on_death{};

  void fields(Archive& archive) {
    archive.field("stop_speed", stop_speed, limits::speed);
    archive.field("send_speed", send_speed);
  }
};

/// Steers a game's entity through its command boundary: `sync_from_game`, step, `dispatch_to_game`.
class SteeringBridge {
 public:
  static Result<SteeringBridge> create(CommandAdapter adapter, SteeringBridgeOptions options = {}) {
    WITS_TRY(validate(options));
    return SteeringBridge(std::move(adapter), std::move(options));
  }

  /// Takes the game's position as the true one. A dead entity's vehicle stops and becomes inactive.
  Result<void> sync_from_game(Vehicle& vehicle, const GameEntityState& entity) const {
    WITS_TRY(validate("entity", entity));
    const Result<Vec3> position = adapter_.from_game(entity.position);
    if (!position) return position.error();
    vehicle.position = *position;
    if (entity.hp > 0) return {};
    vehicle.velocity = {};
    if (std::exchange(vehicle.active, false) && options_.on_death) options_.on_death(vehicle, entity);
    return {};
  }

  /// Sends the vehicle's velocity as a move. An entity that should stand still, or may not move, is sent
  /// a stop if it is moving and nothing otherwise. A dead one is sent nothing.
  Result<DispatchOutcome> dispatch_to_game(const Vehicle& vehicle, const GameEntityState& entity,
                                           bool can_move = true) const {
    WITS_TRY(validate("entity", entity));
    WITS_TRY(validate("vehicle.velocity", vehicle.velocity, limits::coordinate));
    if (entity.hp <= 0) return DispatchOutcome{};
    const float speed = length(on_ground(vehicle.velocity));
    if (!can_move || !vehicle.active || speed <= options_.stop_speed) {
      return adapter_.dispatch(entity.id, vehicle.position, entity.moving ? Intent::stop() : Intent::wait());
    }
    return adapter_.dispatch_move(entity.id, vehicle.position, vehicle.velocity,
                                  options_.send_speed ? std::optional<double>(speed) : std::nullopt);
  }

 private:
  SteeringBridge(CommandAdapter adapter, SteeringBridgeOptions options)
      : adapter_(std::move(adapter)), options_(std::move(options)) {}

  CommandAdapter adapter_;
  SteeringBridgeOptions options_;
};

}  // namespace wits
