#pragma once

#include <cstddef>
#include <string_view>
#include <wits/commands/command.hpp>

namespace wits {
namespace detail {

/// A command as a binding compiler may give it.
struct StrictCommand {
  GameCommand& command;

  void fields(Archive& archive) const {
    command.fields(archive);
    archive.require(command.type != CommandType::transfer_map, "type",
                    "a strict command is a move, a stop or an action; only the game may transfer an entity");
    detail::check_identifier(archive, "entityId", command.entity_id);
    detail::check_identifier(archive, "action", command.action);
  }
};

}  // namespace detail

WITS_IMPL void GameCommand::fields(Archive& archive) {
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

WITS_IMPL void GameCommand::refuse_extras(Archive& archive) const {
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

WITS_IMPL Result<void> validate_strict_command(GameCommand command) {
  return validate(detail::StrictCommand{command});
}

WITS_IMPL Result<GameCommand> validate_strict_command(const Value& json, const ParseOptions& options) {
  GameCommand command;
  detail::StrictCommand strict{command};
  WITS_TRY(detail::read_tree(json, options, detail::visit_of(strict)));
  return command;
}

}  // namespace wits
