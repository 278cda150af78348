#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/kits/creatures/species.hpp>
#include <wits/tactics/orders.hpp>
#include <wits/utility/drives.hpp>
#include <wits/utility/learned_policy.hpp>
#include <wits/utility/utility_selector.hpp>

namespace wits::detail::creature {

/// The four moods come first, in the order of a `Temperament`.
enum class Source : std::uint8_t {
  boldness,
  curiosity,
  aggression,
  sociability,
  fear,
  hostile,
  threat,
  prey,
  curious,
  alert,
  food,
  water,
  alone,
  restless,
  leader_far,
  order,
  declared,
};

inline constexpr std::size_t mood_count = 4;
inline constexpr std::array<std::string_view, 15> source_names{
    "boldness", "curiosity", "aggression", "sociability", "fear",  "hostile",  "threat",    "prey",
    "curious",  "alert",     "food",       "water",       "alone", "restless", "leader_far"};
/// In the order of `OrderKind`.
inline constexpr std::array<std::string_view, 7> order_inputs{
    "order_moveto", "order_follow",   "order_attack", "order_hold",
    "order_flee",   "order_interact", "order_custom"};

/// An input's name, and where its value comes from when neither the game nor a need gives one.
struct Input {
  Name name{};
  Source source = Source::declared;
  OrderKind order = OrderKind::hold;

  static Input named(std::string_view name) {
    for (std::size_t index = 0; index < source_names.size(); ++index) {
      if (same_key(name, source_names[index])) return {name, static_cast<Source>(index)};
    }
    for (std::size_t index = 0; index < order_inputs.size(); ++index) {
      if (same_key(name, order_inputs[index])) return {name, Source::order, static_cast<OrderKind>(index)};
    }
    return {name};
  }
};

enum class Manner : std::uint8_t {
  idle,
  wander,
  graze,
  drink,
  rest,
  visit,
  flee,
  fight,
  hunt,
  attack,
  investigate,
  watch,
  regroup,
  go_to,
  follow,
  hold,
  interact,
  games_own,
};

inline constexpr std::array<std::string_view, 17> behavior_names{
    "idle",   "wander",      "graze", "drink",   "rest", "visit",  "flee", "fight",   "hunt",
    "attack", "investigate", "watch", "regroup", "goto", "follow", "hold", "interact"};

inline Manner manner_of(std::string_view behavior) {
  std::size_t index = 0;
  while (index < behavior_names.size() && !same_key(behavior, behavior_names[index])) ++index;
  return static_cast<Manner>(index);
}

/// An action with all that it left to its behaviour filled in.
struct Plan {
  Name name{};
  Name behavior{};
  Manner manner = Manner::idle;
  std::optional<OrderKind> obeys{};
  Name need{};
  Vector<Name> places{};
  double relief = 0;
};

/// A species, ready to run. Its creatures point to it, and a reload replaces its contents.
struct Breed {
  Species species;
  std::uint64_t hash = 0;
  Name senses;         ///< its definition in perception
  Vector<Plan> plans;  ///< one for each of the selector's actions; the policy's come first
  UtilitySelector selector;
  DriveBank needs;
  Vector<Input> features;  ///< the policy's
  LearnedPolicy blank_policy;
  LearnedPolicy policy;  ///< state
  std::uint32_t members = 0;
};

}  // namespace wits::detail::creature
