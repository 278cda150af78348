#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <wits/characters/knowledge.hpp>
#include <wits/perception/senses.hpp>

namespace wits {

/// One that wits decides for, by a brain of the game's.
struct CharacterOptions {
  Name name{};
  Vec3 position{};        ///< metres; also its home
  Vec3 heading{0, 0, 1};  ///< any length but 0
  Name brain{};           ///< as defined in the `BrainRegistry`
  Name faction{};
  Name species{};
  std::optional<Senses> senses = Senses{};  ///< without them, it knows only its `target`
  EntityId target{};                        ///< if given, its one foe
  Vector<Vec3> route{};                     ///< metres; for the action "patrol"
  Name squad{};                             ///< made with the defaults if it is new
  /// These three are as in `NavAgentOptions`. An entity that is in the crowd already keeps its own.
  Name style = "walker";
  std::optional<float> speed{};
  std::optional<float> radius{};
  std::optional<PerceivableOptions> perceivable{};  ///< empty keeps those it has, or else the defaults
  bool moved_by_game = false;                       ///< as in `Vehicle`
  std::uint64_t user_id = 0;

  void fields(Archive& archive);
};

/// One that the game decides for, such as the player.
struct ActorOptions {
  Name faction{};
  Name species{};
  double health = 1;                                ///< above 0 and at most 1
  double food = 0.25;                               ///< the health that eating its body gives, 0 to 1
  std::optional<PerceivableOptions> perceivable{};  ///< empty keeps those it has, or else the defaults

  void fields(Archive& archive);
};

/// A zone that a character is in, or has lately left.
struct ZoneStay {
  Name zone{};
  Name label{};
  double since = 0;  ///< the game time at which it entered or left
  bool is_inside = true;

  void fields(Archive& archive);
};

namespace detail {

/// A character's part in an attack on one target.
struct Assault {
  EntityId target{};
  float reach = 0;                 ///< metres from which it means to strike; 0 if it stands where it likes
  float ring = 0;                  ///< metres from the target at which it is to stand
  std::optional<float> bearing{};  ///< the yaw of its place, as seen from the target
  bool lacks_room = false;         ///< it waits behind the others
  bool has_turn = false;           ///< it holds a token that it has not used
  double pressed_at = 0;           ///< when it last asked for a place or a turn
  double placed_at = Knowledge::never;
  std::optional<double> waiting_since{};
  Cooldown token{};  ///< until it gives its token back

  void fields(Archive& archive);
};

}  // namespace detail

/// What every character has, whoever decides for it.
struct Character {
  static constexpr std::uint32_t default_attack_tokens = 3;
  /// It keeps track of this many zones at once.
  static constexpr std::size_t max_zones = 8;

  /// The name of the system that decides for it: a kit's, or "characters" for a brain of the game's. Empty
  /// for an actor.
  Name mind{};
  double health = 1;        ///< 0 to 1
  double food = 0.25;       ///< the health that eating its body gives, 0 to 1
  std::uint32_t death = 0;  ///< 0 while it lives, and then its number among the dead
  std::uint32_t attack_tokens = default_attack_tokens;  ///< how many may strike it in any one second
  Vec3 home{};                                          ///< metres
  std::uint32_t next_waypoint = 0;
  Vector<Vec3> route{};  ///< metres; walked in a loop
  EnemyRules rules{};
  Knowledge knows{};
  Cooldown recovery{};  ///< until its next blow
  Cooldown search{};    ///< until it looks again for a place that it did not find
  detail::Assault assault{};
  Vector<ZoneStay> zones{};  ///< kept only for actors, and for brains of the game's

  [[nodiscard]] bool is_dead() const { return death != 0; }

  /// Its health, food and death.
  void list_health(Archive& archive);
  /// Its route, and its place on that.
  void list_route(Archive& archive);
  void fields(Archive& archive);
};

}  // namespace wits
