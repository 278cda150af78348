#pragma once

#include <array>
#include <cstdint>
#include <optional>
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

  void fields(Archive& archive) {
    if (archive.is_loading()) *this = {};
    archive.field("type", type, limits::any.required());
    archive.field("entityId", entity_id, limits::name.required());
    if (type == CommandType::move) {
      detail::xy_field(archive, "vector", vector);
      double given = speed.value_or(0);
      const bool has_speed =
          detail::omissible_field(archive, "speed", speed.has_value(), given, Limits::at_least(0));
      if (has_speed && archive.is_loading()) speed = given;
    } else if (type == CommandType::action) {
      archive.field("action", action, limits::name.required());
      detail::omissible_field(archive, "payload", !payload.is_null(), payload, limits::any);
    } else if (type == CommandType::transfer_map) {
      archive.field("mapId", map_id, limits::name.required());
      detail::xy_field(archive, "position", position);
    }
    detail::constant_field(archive, "source", "ai", ErrorCode::invalid_value);
    if (archive.is_validating()) refuse_extras(archive);
  }

 private:
  void refuse_extras(Archive& archive) const {
    const auto only_in = [&](CommandType owner, std::string_view key, bool is_set) {
      if (!is_set || type == owner) return;
      archive.refuse(ErrorCode::unknown_key, key,
                     detail::concat("belongs only to the type ",
                                    detail::quote(enum_names(owner)[static_cast<std::size_t>(owner)])));
    };
    only_in(CommandType::move, "vector", vector.x != 0 || vector.y != 0);
    only_in(CommandType::move, "speed", speed.has_value());
    only_in(CommandType::action, "action", !action.empty());
    only_in(CommandType::action, "payload", !payload.is_null());
    only_in(CommandType::transfer_map, "mapId", !map_id.empty());
    only_in(CommandType::transfer_map, "position", position.x != 0 || position.y != 0);
  }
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

namespace detail {

/// A command as a binding compiler may give it.
struct StrictCommand {
  GameCommand& command;

  void fields(Archive& archive) const {
    command.fields(archive);
    archive.require(command.type != CommandType::transfer_map, "type",
                    "a strict command is a move, a stop or an action; only the game may transfer an entity");
    check_identifier(archive, "entityId", command.entity_id);
    check_identifier(archive, "action", command.action);
  }
};

}  // namespace detail

/// Refuses all but a well-formed move, stop or action.
inline Result<void> validate_strict_command(GameCommand command) {
  return validate(detail::StrictCommand{command});
}

/// The same for untrusted JSON, such as what a scripted compiler returns.
inline Result<GameCommand> validate_strict_command(const Value& json, const ParseOptions& options = {}) {
  GameCommand command;
  detail::StrictCommand strict{command};
  WITS_TRY(detail::read_tree(json, options, detail::visit_of(strict)));
  return command;
}

}  // namespace wits
