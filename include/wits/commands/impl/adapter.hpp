#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <wits/commands/adapter.hpp>

namespace wits {

WITS_IMPL Result<CommandAdapter> CommandAdapter::create(CommandPort port, CommandAdapterOptions options) {
  if (!port) return Error(ErrorCode::invalid_value, "port", "must not be empty");
  WITS_TRY(validate(options));
  return CommandAdapter(std::move(port), std::move(options));
}

WITS_IMPL Result<std::optional<GameCommand>> CommandAdapter::command_for(const Name& entity, Vec3 position,
                                                                         const Intent& intent) const {
  WITS_TRY(validate("position", position, limits::coordinate));
  WITS_TRY(validate("intent", intent));
  if (intent.kind == IntentKind::wait) return std::nullopt;
  GameCommand command = translate(entity, position, intent);
  WITS_TRY(validate("command", command));
  return command;
}

WITS_IMPL Result<DispatchOutcome> CommandAdapter::dispatch(const Name& entity, Vec3 position,
                                                           const Intent& intent) const {
  Result<std::optional<GameCommand>> command = command_for(entity, position, intent);
  if (!command) return command.error();
  return *command ? send(std::move(**command)) : DispatchOutcome{};
}

WITS_IMPL Result<DispatchOutcome> CommandAdapter::dispatch_move(const Name& entity, Vec3 position,
                                                                Vec3 direction,
                                                                std::optional<double> speed) const {
  WITS_TRY(validate("position", position, limits::coordinate));
  WITS_TRY(validate("direction", direction, limits::coordinate));
  WITS_TRY(validate("speed", speed, limits::speed));
  GameCommand command = move_along(entity, position, direction, speed);
  WITS_TRY(validate("command", command));
  return send(std::move(command));
}

WITS_IMPL Result<DispatchOutcome> CommandAdapter::dispatch_envelope(const DispatchEnvelope& envelope,
                                                                    const DispatchContext& now,
                                                                    BindingCompiler compile) const {
  const Result<DispatchEnvelope> checked = make_dispatch_envelope(envelope);
  if (!checked) return checked.error().within("envelope");
  WITS_TRY(validate("context", now));
  const Staleness staleness = staleness_of(*checked, now);
  if (staleness != Staleness::fresh) return DispatchOutcome{.staleness = staleness};

  Result<GameCommand> command = compile(checked->proposal);
  if (!command) return command.error().within("command");
  Result<void> allowed = validate_strict_command(*command);
  if (allowed && command->type == CommandType::action) allowed = check_registered(command->action);
  if (!allowed) return allowed.error().within("command");
  return send(std::move(*command));
}

WITS_IMPL Result<Vec3> CommandAdapter::from_game(Vec2 position) const {
  if (options_.to_game_position && !options_.from_game_position) {
    return Error(ErrorCode::wrong_state, "from_game_position", "is needed to undo to_game_position");
  }
  const Vec3 metres =
      options_.from_game_position ? options_.from_game_position(position) : options_.units.from_2d(position);
  WITS_TRY(validate("position", metres, limits::coordinate));
  return metres;
}

WITS_IMPL GameCommand CommandAdapter::translate(const Name& entity, Vec3 position,
                                                const Intent& intent) const {
  switch (intent.kind) {
    case IntentKind::move_to:
      if (ground_distance(position, intent.position) <= options_.arrival_tolerance) break;
      return move_along(entity, position, intent.position - position, intent.speed);
    case IntentKind::move_away:
      return move_along(entity, position, position - intent.position, intent.speed);
    case IntentKind::action:
      return GameCommand::act(entity, intent.name, intent.payload);
    case IntentKind::transfer_map:
      return GameCommand::transfer_map(entity, intent.name, to_game(intent.position));
    default:
      break;
  }
  return GameCommand::stop(entity);
}

WITS_IMPL GameCommand CommandAdapter::move_along(const Name& entity, Vec3 position, Vec3 direction,
                                                 std::optional<double> speed) const {
  Vec2 along{direction.x, direction.z};
  if (options_.to_game_position) {
    // At least a metre ahead, so that rounding far from the origin does not swallow a slow movement.
    const Vec3 flat = on_ground(direction);
    along = to_game(position + (length_squared(flat) < 1 ? unit(flat) : flat)) - to_game(position);
  }
  const double x = along.x;
  const double y = along.y;
  const double size = math::sqrt(x * x + y * y);
  if (size == 0) return GameCommand::stop(entity);
  if (speed) {
    speed = options_.to_game_speed ? options_.to_game_speed(*speed) : *speed * options_.units.units_per_meter;
  }
  return GameCommand::move(entity, {static_cast<float>(x / size), static_cast<float>(y / size)}, speed);
}

WITS_IMPL Result<void> CommandAdapter::check_registered(const Name& action) const {
  if (!options_.registered_actions) return {};
  const Vector<Name>& known = *options_.registered_actions;
  if (std::find(known.begin(), known.end(), action) != known.end()) return {};
  NearestName nearest(action);
  for (const Name& name : known) nearest.consider(name);
  return Error(ErrorCode::unknown_name, "action", nearest.unknown("action"));
}

WITS_IMPL DispatchOutcome CommandAdapter::send(GameCommand command) const {
  CommandResult result = port_(command);
  return {.command = std::move(command), .result = std::move(result)};
}

}  // namespace wits
