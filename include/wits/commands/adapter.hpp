#pragma once

#include <optional>
#include <utility>
#include <wits/commands/command.hpp>
#include <wits/commands/envelope.hpp>
#include <wits/core/function.hpp>
#include <wits/core/intent.hpp>
#include <wits/core/units.hpp>

namespace wits {

/// The game's one way in for commands: the same that its keyboard input uses.
using CommandPort = Function<CommandResult(const GameCommand&)>;

/// Turns a proposal into a command, by looking up its binding and targets in the game's own catalogues.
using BindingCompiler = FunctionRef<Result<GameCommand>(const SemanticCommandProposal&)>;

struct CommandAdapterOptions {
  UnitConverter units{};            ///< for positions and speeds; 10⁻⁶ to 10⁶ units a metre
  float arrival_tolerance = 0.25F;  ///< metres, 0 to 10⁹: a move to a point this near is a stop
  /// Each of these three replaces `units`, for a game with an offset, a flipped axis or a speed per tick.
  Function<Vec2(Vec3)> to_game_position{};
  Function<Vec3(Vec2)> from_game_position{};
  Function<double(double)> to_game_speed{};
  /// The actions that a binding compiler may name. Without a list, the game alone decides.
  std::optional<Vector<Name>> registered_actions{};

  void fields(Archive& archive) {
    archive.object("units", [&] {
      archive.field("units_per_metre", units.units_per_metre, Limits::between(1e-6, 1e6));
    });
    archive.field("arrival_tolerance", arrival_tolerance, limits::distance);
    archive.field("registered_actions", registered_actions, limits::name);
  }
};

/// What came of an intent or an envelope.
struct DispatchOutcome {
  std::optional<GameCommand> command{};  ///< empty if nothing was sent: a wait, or a stale envelope
  std::optional<CommandResult> result{};
  Staleness staleness = Staleness::fresh;

  [[nodiscard]] bool accepted() const { return result && result->accepted; }
  [[nodiscard]] bool rejected() const { return result && !result->accepted; }

  void fields(Archive& archive) {
    archive.field("command", command);
    archive.field("result", result);
    archive.field("staleness", staleness);
  }
};

/// The boundary between wits's intents, in metres on the x-z plane, and a game's 2D commands. It holds no
/// state, and a refusal sends nothing.
class CommandAdapter {
 public:
  static Result<CommandAdapter> create(CommandPort port, CommandAdapterOptions options = {}) {
    if (!port) return Error(ErrorCode::invalid_value, "port", "must not be empty");
    WITS_TRY(validate(options));
    return CommandAdapter(std::move(port), std::move(options));
  }

  /// The command for an entity at `position`, without sending it. A wait has none.
  Result<std::optional<GameCommand>> command_for(const Name& entity, Vec3 position,
                                                 const Intent& intent) const {
    WITS_TRY(validate("position", position, limits::coordinate));
    WITS_TRY(validate("intent", intent));
    if (intent.kind == IntentKind::wait) return std::nullopt;
    GameCommand command = translate(entity, position, intent);
    WITS_TRY(validate("command", command));
    return command;
  }

  Result<DispatchOutcome> dispatch(const Name& entity, Vec3 position, const Intent& intent) const {
    Result<std::optional<GameCommand>> command = command_for(entity, position, intent);
    if (!command) return command.error();
    return *command ? send(std::move(**command)) : DispatchOutcome{};
  }

  /// Moves along `direction`, of any length; one with no part on the ground is a stop.
  Result<DispatchOutcome> dispatch_move(const Name& entity, Vec3 position, Vec3 direction,
                                        std::optional<double> speed = {}) const {
    WITS_TRY(validate("position", position, limits::coordinate));
    WITS_TRY(validate("direction", direction, limits::coordinate));
    WITS_TRY(validate("speed", speed, limits::speed));
    GameCommand command = move_along(entity, position, direction, speed);
    WITS_TRY(validate("command", command));
    return send(std::move(command));
  }

  /// Runs `compile` only if the envelope is still fresh, and sends its command only if that is a move, a
  /// stop or a registered action. Staleness is an outcome; malformed input is an error.
  Result<DispatchOutcome> dispatch_envelope(const DispatchEnvelope& envelope, const DispatchContext& now,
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

  [[nodiscard]] Vec2 to_game(Vec3 metres) const {
    return options_.to_game_position ? options_.to_game_position(metres) : options_.units.to_2d(metres);
  }

  Result<Vec3> from_game(Vec2 position) const {
    if (options_.to_game_position && !options_.from_game_position) {
      return Error(ErrorCode::wrong_state, "from_game_position", "is needed to undo to_game_position");
    }
    const Vec3 metres = options_.from_game_position ? options_.from_game_position(position)
                                                    : options_.units.from_2d(position);
    WITS_TRY(validate("position", metres, limits::coordinate));
    return metres;
  }

 private:
  CommandAdapter(CommandPort port, CommandAdapterOptions options)
      : port_(std::move(port)), options_(std::move(options)) {}

  [[nodiscard]] GameCommand translate(const Name& entity, Vec3 position, const Intent& intent) const {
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

  [[nodiscard]] GameCommand move_along(const Name& entity, Vec3 position, Vec3 direction,
                                       std::optional<double> speed) const {
    Vec2 along{direction.x, direction.z};
    if (options_.to_game_position) {
      // At least a metre ahead, so that rounding far from the origin does not swallow a slow movement.
      const Vec3 flat = on_ground(direction);
      along = to_game(position + (length_squared(flat) < 1 ? unit(flat) : flat)) - to_game(position);
    }
    const double x = along.x;
    const double y = along.y;
    const double size = std::sqrt(x * x + y * y);
    if (size == 0) return GameCommand::stop(entity);
    if (speed) {
      speed =
          options_.to_game_speed ? options_.to_game_speed(*speed) : *speed * options_.units.units_per_metre;
    }
    return GameCommand::move(entity, {static_cast<float>(x / size), static_cast<float>(y / size)}, speed);
  }

  Result<void> check_registered(const Name& action) const {
    if (!options_.registered_actions) return {};
    const Vector<Name>& known = *options_.registered_actions;
    if (std::find(known.begin(), known.end(), action) != known.end()) return {};
    NearestName nearest(action);
    for (const Name& name : known) nearest.consider(name);
    return Error(ErrorCode::unknown_name, "action", nearest.unknown("action"));
  }

  [[nodiscard]] DispatchOutcome send(GameCommand command) const {
    CommandResult result = port_(command);
    return {.command = std::move(command), .result = std::move(result)};
  }

  CommandPort port_;
  CommandAdapterOptions options_;
};

}  // namespace wits
