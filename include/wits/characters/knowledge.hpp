#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/archive.hpp>
#include <wits/core/time.hpp>

namespace wits {

/// What an agent believes about the one it is dealing with. Actions with no subject of their own act on it,
/// and never on the truth behind it. It is a character's enemy, unless `TaskContext::with` gives another.
struct Focus {
  EntityId entity{};
  std::optional<Vec3> position{};  ///< metres; empty if the agent has nobody in mind
  bool in_view = false;            ///< whether `position` is where it is now
  bool is_known = false;           ///< whether the agent may read its body, as one without senses does

  void fields(Archive& archive) {
    archive.field("entity", entity);
    archive.field("position", position, limits::coordinate);
    archive.field("in_view", in_view);
    archive.field("is_known", is_known);
  }
};

/// How a character came by what it believes of its enemy. Later versions may add sources.
enum class Lead : std::uint8_t { none, sight, memory, hit, suspicion, squad, order, game };

constexpr std::array<std::string_view, 8> enum_names(Lead /*lead*/) {
  return {"none", "sight", "memory", "hit", "suspicion", "squad", "order", "game"};
}

/// Whom a character may take for its enemy.
enum class Foes : std::uint8_t {
  hostile,           ///< those that `Relations` has it hostile to, or hunting
  hostile_factions,  ///< the same, among those who have a faction
  strangers,         ///< the hostile, and anyone that no rule of `Relations` speaks of
  none,              ///< nobody: whatever decides for it names its enemy
};

constexpr std::array<std::string_view, 4> enum_names(Foes /*foes*/) {
  return {"hostile", "hostile_factions", "strangers", "none"};
}

/// How a character picks its enemy and keeps it in mind. Times are seconds, from 0 to infinity.
struct EnemyRules {
  Foes foes = Foes::hostile;
  EntityId target{};  ///< if given, its one foe, whatever `Relations` says
  /// Where it has no senses, it knows where its enemy is, and sees it within this many metres. 0 is blind.
  float sight_without_senses = 25;
  float commitment =
      3;              ///< it keeps to an enemy in view for this long, and then until another is much nearer
  float memory = 30;  ///< with no news for this long, it forgets its enemy
  float news_lifetime =
      5;              ///< older word of an enemy, its own or its squad's, does not make it turn to that one
  float loyalty = 3;  ///< with no news of its enemy for this long, it takes up its squad's
  float share_interval = 0.5F;  ///< between its reports to its squad
  bool tracks = true;        ///< whether a foe that it has only heard, felt or been told of becomes its enemy
  bool heeds_orders = true;  ///< whether an order to attack names its enemy
  bool heeds_squad = true;   ///< whether it shares enemies with its squad
  std::optional<Vec3> territory{};  ///< metres: it has no enemy farther than `territory_radius` from here
  float territory_radius = 20;

  void fields(Archive& archive);
};

/// An enemy that it chased and could not reach.
struct LostChase {
  EntityId enemy{};
  std::uint64_t level = 0;   ///< the map's content hash then
  double until = 0;          ///< game time before which it does not try again
  Vec3 position{};           ///< metres: where that one was
  std::uint8_t count = 0;    ///< chases of this enemy given up in a row
  bool stands = false;       ///< false once something has changed that is worth another try
  bool was_outrun = false;   ///< there was a way, and it grew too long
  bool was_blocked = false;  ///< there was a way, and a body stood in it

  void fields(Archive& archive);
};

/// What a character knows of its enemies, brought up to date in each sense phase. Times are game time.
struct Knowledge {
  static constexpr double never = -1e9;

  Focus enemy{};  ///< its `position` is the last known one; its `entity` is null for a mere suspicion
  Lead lead = Lead::none;
  bool has_new_order = false;  ///< since the last sense phase
  bool is_posted = true;       ///< whether the blackboard has all of this
  std::uint32_t visible_enemies = 0;
  std::uint32_t order_serial = 0;
  std::optional<Vec3> noise{};  ///< metres: where the last noise that mattered came from
  EntityId attacker{};          ///< who last hit it
  double news_at = -1;          ///< of the evidence behind `enemy`
  double seen_at = never;       ///< when an enemy was last in view
  double noise_at = never;
  double hit_at = never;
  double gave_up_at = -1;  ///< evidence up to this has been dealt with
  Cooldown commitment{};   ///< until it may turn from one enemy in view to another
  Cooldown report{};       ///< until it next tells its squad
  LostChase lost_chase{};

  /// Makes this its enemy, as known at `time`. `who` may be null.
  void take(Lead source, EntityId who, Vec3 position, double time);
  void drop();
  /// Drops an enemy that is out of view, and counts all evidence so far as dealt with.
  void stand_down(double now);

  /// Whether it has given up chasing its present enemy, and nothing has changed since.
  [[nodiscard]] bool is_out_of_reach() const { return lost_chase.stands && lost_chase.enemy == enemy.entity; }
  [[nodiscard]] bool has_new_noise() const { return noise && noise_at > gave_up_at; }
  /// Where the newest evidence points, of an enemy or a noise, and when it came. None if all is dealt with.
  [[nodiscard]] std::optional<Vec3> clue() const;
  [[nodiscard]] double clue_time() const;

  /// The enemy, its source and its times.
  void list_enemy(Archive& archive);
  void fields(Archive& archive);
};

}  // namespace wits
