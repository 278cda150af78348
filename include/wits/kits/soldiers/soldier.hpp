#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/characters/character.hpp>
#include <wits/kits/soldiers/kind.hpp>

namespace wits::soldiers {

struct SoldierOptions {
  Name name{};
  Vec3 position{};
  Vec3 heading{0, 0, 1};  ///< any length but 0
  Name kind = "human";
  Name faction{};  ///< as in `Relations`
  Name squad{};    ///< made with the defaults if it is new, and as a pack for a monster
  std::int32_t rank = 3;
  Name preference{};                 ///< the weapon that it takes where its rank has a choice
  std::optional<Loadout> loadout{};  ///< instead of its rank's
  Name creature{};                   ///< for the ability rules; empty is the kind's name
  Name state = "idle";               ///< the first
  Vector<Vec3> route{};              ///< walked in a loop; one point is a post
  std::optional<Vec3> watch{};       ///< what it faces when idle
  std::optional<Vec3> lair{};
  std::uint64_t user_id = 0;

  void fields(Archive& archive);
  /// The keys that say who it is, for files that give its name, kind, faction and places in their own way.
  void list_character(Archive& archive);
};

/// What a soldier has noticed beside its enemy, brought up to date before each decision.
struct Notices {
  EntityId wounded_enemy{};  ///< the nearest in view, if every enemy in view is wounded
  EntityId wounded_ally{};   ///< the nearest in view
  bool in_danger = false;    ///< from anything but a hazard
  bool near_grenade = false;
  bool near_hazard = false;  ///< a danger of the type "anomaly"
  bool found_body = false;   ///< in this step
  /// The highest `Character::death` numbers that it has seen, rising. Any below the first counts as seen.
  std::array<std::uint32_t, 8> bodies{};

  void fields(Archive& archive);
};

struct WeaponSlot {
  Name weapon{};  ///< empty if there is none
  std::uint32_t loaded = 0;
  std::uint32_t spare = 0;

  [[nodiscard]] std::uint32_t rounds() const { return loaded + spare; }

  void fields(Archive& archive) {
    archive.field("weapon", weapon);
    archive.field("loaded", loaded, Limits::between(0, 1e6));
    archive.field("spare", spare, Limits::between(0, 1e9));
  }
};

struct Inventory {
  std::array<WeaponSlot, 2> slots{};  ///< the primary and the secondary
  std::uint32_t held = 0;             ///< 0 or 1
  std::uint32_t grenades = 0;
  std::uint32_t medkits = 0;

  [[nodiscard]] bool has_rounds() const { return slots[0].rounds() > 0 || slots[1].rounds() > 0; }

  void fields(Archive& archive);
};

/// When a soldier may next do each thing.
struct Cooldowns {
  Cooldown attack, grenade, medkit, cover, walk, zones, report, help, execution, meal;

  void fields(Archive& archive);
};

/// One soldier's state, beside that of its `Character` and its machine.
struct Soldier {
  Name kind{};
  Name creature{};
  std::int32_t rank = 3;
  std::optional<Vec3> watch{};
  std::optional<Vec3> lair{};
  std::optional<Vec3> settled_for{};  ///< the place that it last got as near to as others let it

  Notices notices{};
  Morale morale{};
  MoraleState nerve = MoraleState::stable;  ///< that of `morale`
  Suspicion suspicion{};
  DriveBank conditions{};
  Inventory inventory{};
  Cooldowns next{};
  std::optional<double> wounded_at{};  ///< when it last entered that state

  PlaceId cover{};         ///< held or claimed
  PlaceId failed_cover{};  ///< the last that was no use, which it does not pick next
  bool in_cover = false;
  bool is_crouching = false;               ///< behind low cover
  std::optional<float> standing_height{};  ///< while it crouches: the metres at which rays aim otherwise

  VoiceTracker voice{};
  DirectionCache direction{};
  AnimationController animation{};
  double opacity = 1;

  /// All but `kind`, which its system lists first. Version 1 also had what now goes into `of_version_1`,
  /// which is null for any other.
  void list(Archive& archive, Character* of_version_1);
};

}  // namespace wits::soldiers
