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
      archive.field("units_per_meter", units.units_per_meter, Limits::between(1e-6, 1e6));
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
  static Result<CommandAdapter> create(CommandPort port, CommandAdapterOptions options = {});

  /// The command for an entity at `position`, without sending it. A wait has none.
  Result<std::optional<GameCommand>> command_for(const Name& entity, Vec3 position,
                                                 const Intent& intent) const;

  Result<DispatchOutcome> dispatch(const Name& entity, Vec3 position, const Intent& intent) const;

  /// Moves along `direction`, of any length; one with no part on the ground is a stop.
  Result<DispatchOutcome> dispatch_move(const Name& entity, Vec3 position, Vec3 direction,
                                        std::optional<double> speed = {}) const;

  /// Runs `compile` only if the envelope is still fresh, and sends its command only if that is a move, a
  /// stop or a registered action. Staleness is an outcome; malformed input is an error.
  Result<DispatchOutcome> dispatch_envelope(const DispatchEnvelope& envelope, const DispatchContext& now,
                                            BindingCompiler compile) const;

  [[nodiscard]] Vec2 to_game(Vec3 metres) const {
    return options_.to_game_position ? options_.to_game_position(metres) : options_.units.to_2d(metres);
  }

  Result<Vec3> from_game(Vec2 position) const;

 private:
  CommandAdapter(CommandPort port, CommandAdapterOptions options)
      : port_(std::move(port)), options_(std::move(options)) {}

  [[nodiscard]] GameCommand translate(const Name& entity, Vec3 position, const Intent& intent) const;

  [[nodiscard]] GameCommand move_along(const Name& entity, Vec3 position, Vec3 direction,
                                       std::optional<double> speed) const;

  Result<void> check_registered(const Name& action) const;

  [[nodiscard]] DispatchOutcome send(GameCommand command) const;

  CommandPort port_;
  CommandAdapterOptions options_;
};

}  // namespace wits
