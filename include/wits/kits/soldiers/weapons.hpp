#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/detail/decider.hpp>
#include <wits/core/detail/list_checks.hpp>

namespace wits::soldiers {

struct Weapon {
  Name name{};
  float min_range = 0;          ///< metres that its bearer likes to keep; it fires nearer too
  float max_range = 12.5F;      ///< metres, at least `min_range`
  double damage = 25;           ///< reported with each shot; 0 to 10⁹
  double rate = 1;              ///< shots a second, 10⁻⁶ to 10⁶
  std::uint32_t magazine = 30;  ///< rounds, 1 to 10⁶
  double reload_time = 2;       ///< seconds, 0 to 10⁶
  /// How well it suits a distance: `[metres, score]` in rising metres, straight between and level beyond.
  Vector<std::array<double, 2>> suits{};
  /// What multiplies that score, each 0 to 10⁶.
  double against_many = 1;
  double when_hurt = 1;
  double when_healthy = 1;

  [[nodiscard]] double score_at(double distance) const {
    if (suits.empty()) return 0;
    std::size_t next = 0;
    while (next < suits.size() && suits[next][0] <= distance) ++next;
    if (next == 0 || next == suits.size()) return suits[next == 0 ? 0 : next - 1][1];
    const auto& [from, low] = suits[next - 1];
    const auto& [to, high] = suits[next];
    return low + (high - low) * (distance - from) / (to - from);
  }

  void fields(Archive& archive) {
    constexpr Limits factor = Limits::between(0, 1e6);
    archive.field("name", name, limits::name.required());
    archive.field("min_range", min_range, limits::distance);
    archive.field("max_range", max_range, limits::distance);
    archive.require(min_range <= max_range, "min_range", "must not be more than max_range");
    archive.field("damage", damage, Limits::between(0, 1e9));
    archive.field("rate", rate, Limits::between(1e-6, 1e6));
    archive.field("magazine", magazine, Limits::between(1, 1e6));
    archive.field("reload_time", reload_time, factor);
    archive.field("suits", suits, limits::distance.at_most_count(64));
    for (std::size_t index = 1; index < suits.size(); ++index)
      archive.require(suits[index - 1][0] < suits[index][0], "suits", "the distances must rise");
    archive.field("against_many", against_many, factor);
    archive.field("when_hurt", when_hurt, factor);
    archive.field("when_healthy", when_healthy, factor);
  }
};

/// What a soldier starts with. An empty name is an empty slot.
struct Loadout {
  Name primary{};
  Name secondary{};
  std::uint32_t grenades = 0;  ///< up to 10⁶
  std::uint32_t medkits = 0;   ///< up to 10⁶

  friend bool operator==(const Loadout&, const Loadout&) = default;

  void fields(Archive& archive) {
    archive.field("primary", primary);
    archive.field("secondary", secondary);
    archive.field("grenades", grenades, Limits::between(0, 1e6));
    archive.field("medkits", medkits, Limits::between(0, 1e6));
  }
};

/// The loadout from one rank up to the next that is listed.
struct LoadoutRecipe {
  std::int32_t rank = 1;
  Loadout loadout{};
  Name if_preferred{};  ///< the primary of one who prefers this weapon

  void fields(Archive& archive) {
    archive.field("rank", rank, limits::any.required());
    loadout.fields(archive);
    archive.field("if_preferred", if_preferred);
  }
};

/// One slot's weapon, or null, and the rounds left for it.
struct Carried {
  const Weapon* weapon = nullptr;
  std::uint32_t rounds = 0;
};

/// The weapons of a game, who gets which, and when each is used.
struct Armory {
  Vector<Weapon> weapons{
      {"pistol", 0, 7.8125F, 15, 1.5, 15, 2, {{0, 0.4}}, 1, 0.9, 1.1},
      {"shotgun", 0, 4.6875F, 40, 1, 8, 2, {{3.09375, 1}, {6.1875, 0}}, 1.5, 0.7, 1.2},
      {"rifle", 3.125F, 12.5F, 25, 2, 30, 2, {{0, 0.6}, {3.125, 1}, {12.5, 1}, {17.5, 0.2}}, 1.3, 1.2, 1},
      {"sniper", 9.375F, 25, 60, 0.5, 10, 2, {{0, 0.1}, {9.375, 1}}, 0.6, 1.3, 0.9}};
  Vector<LoadoutRecipe> loadouts{{1, {"pistol"}},
                                 {2, {"pistol", "", 0, 1}},
                                 {3, {"rifle", "pistol", 0, 1}, "shotgun"},
                                 {4, {"rifle", "pistol", 1, 2}, "shotgun"},
                                 {5, {"rifle", "shotgun", 1, 2}},
                                 {6, {"rifle", "shotgun", 2, 2}, "sniper"},
                                 {7, {"sniper", "rifle", 3, 3}}};
  std::uint32_t spare_magazines = 2;  ///< for each weapon, up to 1,000
  std::uint32_t many = 3;             ///< enemies from which `against_many` applies
  double hurt = 0.3;                  ///< the health under which `when_hurt` applies, 0 to 1
  double healthy = 0.7;               ///< and over which `when_healthy` does

  /// Null if there is none.
  [[nodiscard]] const Weapon* find(std::string_view name) const {
    const std::uint32_t index = detail::index_by_name(weapons, name);
    return index != detail::no_index ? &weapons[index] : nullptr;
  }

  /// By the highest recipe not above `rank`, or else by the lowest.
  [[nodiscard]] Loadout loadout_for(std::int32_t rank, std::string_view preference = {}) const {
    const LoadoutRecipe* best = nullptr;
    for (const LoadoutRecipe& recipe : loadouts) {
      if (best == nullptr ||
          (best->rank > rank ? recipe.rank < best->rank : recipe.rank <= rank && recipe.rank > best->rank)) {
        best = &recipe;
      }
    }
    if (best == nullptr) return {};
    Loadout loadout = best->loadout;
    if (!preference.empty() && best->if_preferred == preference) loadout.primary = preference;
    return loadout;
  }

  [[nodiscard]] double score(const Weapon& weapon, double distance, std::uint32_t enemies,
                             double health) const {
    double total = weapon.score_at(distance);
    if (enemies >= many) total *= weapon.against_many;
    if (health < hurt) total *= weapon.when_hurt;
    if (health > healthy) total *= weapon.when_healthy;
    return total;
  }

  /// The slot with rounds left that scores best, and the earliest of equals.
  [[nodiscard]] std::optional<std::size_t> choose(std::span<const Carried> slots, double distance,
                                                  std::uint32_t enemies, double health) const {
    std::optional<std::size_t> best;
    double highest = 0;
    for (std::size_t index = 0; index < slots.size(); ++index) {
      if (slots[index].weapon == nullptr || slots[index].rounds == 0) continue;
      const double value = score(*slots[index].weapon, distance, enemies, health);
      if (best && value <= highest) continue;
      best = index;
      highest = value;
    }
    return best;
  }

  /// Refuses, under `key`, a weapon that is not here.
  void require_known(Archive& archive, std::string_view key, const Name& name) const {
    if (!archive.is_validating() || name.empty() || find(name) != nullptr) return;
    archive.refuse(ErrorCode::unknown_name, key, detail::unknown_among(weapons, name, "weapon"));
  }

  void fields(Archive& archive);
};

struct GrenadeOptions {
  std::uint32_t min_enemies = 2;
  float min_range = 3.125F;  ///< metres
  float max_range = 12.5F;   ///< metres, at least `min_range`
  double damage = 80;        ///< reported with each throw; 0 to 10⁹
  double interval = 5;       ///< seconds between one soldier's throws, 0 to 10⁶
  double wind_up = 1;        ///< seconds, 0 to 10⁶
  double fuse = 2;           ///< seconds for which the place is dangerous, 0 to 10⁶
  float radius = 3;          ///< metres of that danger, 0 to 10⁶

  [[nodiscard]] bool should_throw(std::uint32_t grenades, std::uint32_t enemies, float distance) const {
    return grenades > 0 && enemies >= min_enemies && distance >= min_range && distance <= max_range;
  }

  void fields(Archive& archive) {
    constexpr Limits seconds = Limits::between(0, 1e6);
    archive.field("min_enemies", min_enemies);
    archive.field("min_range", min_range, limits::distance);
    archive.field("max_range", max_range, limits::distance);
    archive.require(min_range <= max_range, "min_range", "must not be more than max_range");
    archive.field("damage", damage, Limits::between(0, 1e9));
    archive.field("interval", interval, seconds);
    archive.field("wind_up", wind_up, seconds);
    archive.field("fuse", fuse, seconds);
    archive.field("radius", radius, Limits::between(0, 1e6));
  }
};

struct MedkitOptions {
  double emergency = 0.2;  ///< the health under which one is always used, 0 to 1
  double at_ease = 0.5;    ///< and under which one is used outside combat
  double heals = 0.5;      ///< the share of full health, 0 to 1
  double interval = 3;     ///< seconds between two, 0 to 10⁶

  [[nodiscard]] bool should_use(std::uint32_t medkits, double health, bool in_combat) const {
    return medkits > 0 && (health < emergency || (!in_combat && health < at_ease));
  }

  void fields(Archive& archive) {
    archive.field("emergency", emergency, limits::fraction);
    archive.field("at_ease", at_ease, limits::fraction);
    archive.field("heals", heals, limits::fraction);
    archive.field("interval", interval, Limits::between(0, 1e6));
  }
};

}  // namespace wits::soldiers
