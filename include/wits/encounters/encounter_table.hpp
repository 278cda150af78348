#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/list_checks.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/encounters/formation.hpp>

namespace wits {

namespace detail {
inline constexpr std::array encounter_names{NameRule{"entries/*/maps/*", NameKind::map},
                                            NameRule{"entries/*/required_tags/*", NameKind::tag},
                                            NameRule{"entries/*/forbidden_tags/*", NameKind::tag}};
}  // namespace detail

namespace detail {
/// Whole numbers that JavaScript holds exactly.
inline constexpr Limits encounter_step_limits = Limits::between(0, 0x1p53 - 1);
/// The most entries of a table, and of each list in a snapshot.
inline constexpr std::size_t max_encounter_records = 100000;
}  // namespace detail

/// One step that the player has taken.
struct EncounterProbe {
  std::int64_t step = 0;  ///< counts up as the player moves, 0 to 2⁵³ - 1
  Name map_id{};          ///< not empty
  double level = 1;       ///< the player's; finite
  Vec3 player_position{};
  Vector<Name> tags{};
  bool safe = false;
  double danger = 1;  ///< scales the chance; finite, and 0 or less is safe
  bool encounter_active = false;

  void fields(Archive& archive) {
    archive.field("step", step, detail::encounter_step_limits);
    archive.field("map_id", map_id, limits::name.required());
    archive.field("level", level);
    archive.field("player_position", player_position, limits::coordinate);
    archive.field("tags", tags);
    archive.field("safe", safe);
    archive.field("danger", danger);
    archive.field("encounter_active", encounter_active);
  }
};

struct EncounterEntry {
  Name id{};                          ///< not empty, and unique in its table
  double weight = 1;                  ///< within ±10¹⁰⁰; 0 or less switches the entry off
  std::optional<double> min_level{};  ///< inclusive
  std::optional<double> max_level{};  ///< inclusive
  Vector<Name> maps{};                ///< empty means any
  Vector<Name> required_tags{};
  Vector<Name> forbidden_tags{};
  std::int64_t cooldown_steps = 0;                   ///< since its own last spawn, 0 to 2⁵³ - 1
  std::optional<std::int64_t> max_spawns_per_map{};  ///< 0 to 2⁵³ - 1
  SpawnFormation formation{};
  Value payload{};                                    ///< for the game: what to spawn
  Function<bool(const EncounterProbe&)> can_spawn{};  ///< the game's own gate, asked last

  void fields(Archive& archive) {
    archive.field("id", id, limits::name.required());
    archive.field("weight", weight, Limits::between(-1e100, 1e100));
    archive.field("min_level", min_level);
    archive.field("max_level", max_level);
    detail::list_or_any(archive, "maps", maps, limits::name);
    archive.field("required_tags", required_tags, limits::name);
    archive.field("forbidden_tags", forbidden_tags, limits::name);
    archive.field("cooldown_steps", cooldown_steps, detail::encounter_step_limits);
    archive.field("max_spawns_per_map", max_spawns_per_map, detail::encounter_step_limits);
    archive.field("formation", formation);
    archive.field("payload", payload);
    archive.require(!min_level || !max_level || *min_level <= *max_level, "max_level",
                    "must not be less than min_level");
  }
};

/// A checked list of what may be met. Any number of directors can use one.
class EncounterTable {
 public:
  static constexpr std::string_view schema = "wits-encounters";

  EncounterTable() = default;

  static Result<EncounterTable> create(Vector<EncounterEntry> entries) {
    EncounterTable table;
    table.entries_ = std::move(entries);
    WITS_TRY(validate(table));
    table.build_index();
    return table;
  }

  /// Reads an authored file, `{"entries": [...]}`.
  static Result<EncounterTable> read(std::string_view bytes, std::string_view file = {}) {
    return detail::read_with_names<EncounterTable>(bytes, file, detail::encounter_names);
  }

  /// Gives an entry the gate that a file cannot hold.
  Result<void> set_can_spawn(const Name& id, Function<bool(const EncounterProbe&)> can_spawn) {
    if (const std::optional<std::size_t> index = index_of(id)) {
      entries_[*index].can_spawn = std::move(can_spawn);
      return {};
    }
    NearestName nearest(id);
    for (const EncounterEntry& entry : entries_) nearest.consider(entry.id);
    return Error(ErrorCode::unknown_name, "id", nearest.unknown("encounter"));
  }

  [[nodiscard]] std::span<const EncounterEntry> entries() const { return entries_; }

  [[nodiscard]] std::optional<std::size_t> index_of(const Name& id) const {
    const auto at = std::partition_point(by_id_.begin(), by_id_.end(),
                                         [&](std::size_t index) { return entries_[index].id < id; });
    return at != by_id_.end() && entries_[*at].id == id ? std::optional(*at) : std::nullopt;
  }

  void fields(Archive& archive) {
    if (archive.source("schema") != nullptr) archive.format(schema, 1);
    archive.field("entries", entries_, limits::any.required().at_most_count(detail::max_encounter_records));
    detail::require_unique(archive, "entries", entries_, &EncounterEntry::id, "id");
    if (archive.is_loading()) build_index();
  }

 private:
  void build_index() {
    by_id_.resize(entries_.size());
    for (std::size_t index = 0; index < by_id_.size(); ++index) by_id_[index] = index;
    std::sort(by_id_.begin(), by_id_.end(),
              [&](std::size_t a, std::size_t b) { return entries_[a].id < entries_[b].id; });
  }

  Vector<EncounterEntry> entries_;
  Vector<std::size_t> by_id_;
};

}  // namespace wits
