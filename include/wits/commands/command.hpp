#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/commands/detail/wire_fields.hpp>

namespace wits {

enum class CommandType : std::uint8_t { stop, move, action, transfer_map };

constexpr std::array<std::string_view, 4> enum_names(CommandType /*type*/) {
  return {"stop", "move", "action", "transfer-map"};
}

/// What crosses into the game, in the game's own 2D units. Its JSON is RPGJS Solo's, and its `source` is
/// always "ai". A member that the type does not use must keep its default.
struct GameCommand {
  CommandType type = CommandType::stop;
  Name entity_id{};
  Vec2 vector{};                  ///< move: the direction
  std::optional<double> speed{};  ///< move: 0 or more; empty leaves it to the game
  Name action{};                  ///< action
  Value payload{};                ///< action: null if it has none
  Name map_id{};                  ///< transfer-map
  Vec2 position{};                ///< transfer-map: where to land

  static GameCommand stop(Name entity) { return {.entity_id = std::move(entity)}; }
  static GameCommand move(Name entity, Vec2 direction, std::optional<double> speed = {}) {
    return {.type = CommandType::move, .entity_id = std::move(entity), .vector = direction, .speed = speed};
  }
  static GameCommand act(Name entity, Name action, Value payload = {}) {
    return {.type = CommandType::action,
            .entity_id = std::move(entity),
            .action = std::move(action),
            .payload = std::move(payload)};
  }
  static GameCommand transfer_map(Name entity, Name map, Vec2 position) {
    return {.type = CommandType::transfer_map,
            .entity_id = std::move(entity),
            .map_id = std::move(map),
            .position = position};
  }

  friend bool operator==(const GameCommand&, const GameCommand&) = default;

  void fields(Archive& archive);

 private:
  void refuse_extras(Archive& archive) const;
};

/// The game's answer to a command.
struct CommandResult {
  bool accepted = false;
  std::int64_t tick = 0;  ///< the game's tick
  Name reason{};          ///< why it was rejected

  friend bool operator==(const CommandResult&, const CommandResult&) = default;

  void fields(Archive& archive) {
    if (archive.is_loading()) reason = {};
    archive.field("accepted", accepted, limits::any.required());
    archive.field("tick", tick);
    detail::omissible_field(archive, "reason", !reason.empty(), reason, limits::any);
  }
};

/// Refuses all but a well-formed move, stop or action.
Result<void> validate_strict_command(GameCommand command);

/// The same for untrusted JSON, such as what a scripted compiler returns.
Result<GameCommand> validate_strict_command(const Value& json, const ParseOptions& options = {});

}  // namespace wits
