#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/archive.hpp>

namespace wits {

/// A game's own kinds of intent are `action`s with their own names.
enum class IntentKind : std::uint8_t { wait, stop, move_to, move_away, action, transfer_map };

constexpr std::array<std::string_view, 6> enum_names(IntentKind /*kind*/) {
  return {"wait", "stop", "move-to", "move-away", "action", "transfer-map"};
}

/// What an agent wants to do. The game decides whether it happens.
struct Intent {
  IntentKind kind = IntentKind::wait;
  Vec3 position{};                ///< metres: where to go, what to leave, or where to land on the other map
  std::optional<double> speed{};  ///< for a move, 0 to 10⁶; empty leaves it to the game
  Name name{};                    ///< the action, the map, or the reason for waiting
  Value payload{};                ///< for an action; null if it has none

  static Intent wait(Name reason = {}) { return {.name = std::move(reason)}; }
  static Intent stop() { return {.kind = IntentKind::stop}; }
  static Intent move_to(Vec3 target, std::optional<double> speed = {}) {
    return {.kind = IntentKind::move_to, .position = target, .speed = speed};
  }
  static Intent move_away(Vec3 from, std::optional<double> speed = {}) {
    return {.kind = IntentKind::move_away, .position = from, .speed = speed};
  }
  static Intent action(Name action, Value payload = {}) {
    return {.kind = IntentKind::action, .name = std::move(action), .payload = std::move(payload)};
  }
  static Intent transfer_map(Name map, Vec3 position) {
    return {.kind = IntentKind::transfer_map, .position = position, .name = std::move(map)};
  }

  friend bool operator==(const Intent&, const Intent&) = default;

  void fields(Archive& archive) {
    archive.field("kind", kind, limits::any.required());
    const bool needs_name = kind == IntentKind::action || kind == IntentKind::transfer_map;
    archive.field("position", position, limits::coordinate);
    archive.field("speed", speed, limits::speed);
    archive.field("name", name, needs_name ? limits::name.required() : limits::any);
    archive.field("payload", payload);
  }
};

/// An intent raised in a world, and by whom.
struct AgentIntent {
  EntityId agent{};
  Intent intent{};

  void fields(Archive& archive) {
    archive.field("agent", agent);
    archive.field("intent", intent);
  }
};

}  // namespace wits
