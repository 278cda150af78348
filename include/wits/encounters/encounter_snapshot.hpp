#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/encounters/encounter_table.hpp>

namespace wits {

/// All of a director's state, in yuka-kit's JSON. Its checks accept only what some run of probes could
/// have led to.
struct EncounterDirectorSnapshot {
  static constexpr std::string_view schema = "arcade-ai-yuka-encounters";

  /// `[id, step]`.
  struct LastSpawn {
    Name id{};
    std::int64_t step = 0;

    void transfer(Archive& archive) {
      archive.as_tuple(2, [&](std::size_t part) {
        part == 0 ? archive.value(id, limits::name) : archive.value(step, detail::encounter_step_limits);
      });
    }
  };

  /// `[map_id, id, count]`.
  struct SpawnCount {
    Name map_id{};
    Name id{};
    std::int64_t count = 1;

    void transfer(Archive& archive) {
      archive.as_tuple(3, [&](std::size_t part) {
        if (part < 2) return archive.value(part == 0 ? map_id : id, limits::name);
        archive.value(count, Limits::between(1, detail::encounter_step_limits.high));
      });
    }
  };

  Random random{};
  std::int64_t last_probe_step = -1;
  std::optional<std::int64_t> last_encounter_step{};
  std::int64_t misses = 0;  ///< rolls lost since the last encounter
  Vector<Name> history{};   ///< newest first
  Vector<LastSpawn> last_spawn_steps{};
  Vector<SpawnCount> spawn_counts{};

  void fields(Archive& archive);
};

namespace detail {

/// Tries to lay every spawn that a snapshot implies on a step of its own.
class SpawnTimeline {
 public:
  /// The snapshot has a last encounter, and its lists hold no duplicates.
  SpawnTimeline(const EncounterDirectorSnapshot& state, Archive& archive) : state_(state), archive_(archive) {
    for (const auto& [id, step] : state.last_spawn_steps) spawns_.push_back({.id = id, .last_step = step});
    std::sort(spawns_.begin(), spawns_.end(), [](const Spawns& a, const Spawns& b) { return a.id < b.id; });
  }

  void lay_out() {
    std::int64_t latest = -1;
    for (const Spawns& spawns : spawns_) latest = math::larger(latest, spawns.last_step);
    archive_.require(latest == *state_.last_encounter_step, "lastSpawnSteps",
                     "the largest step must equal lastEncounterStep");
    if (archive_.ok()) lay_history();
    if (archive_.ok()) add_counts();
    if (archive_.ok()) lay_older_spawns();
  }

 private:
  struct Spawns {
    Name id{};
    std::int64_t last_step = 0;
    std::int64_t in_history = 0;
    std::int64_t counted = 0;
  };

  Spawns* find(const Name& id, std::string_view list) {
    const auto at = std::partition_point(spawns_.begin(), spawns_.end(),
                                         [&](const Spawns& spawns) { return spawns.id < id; });
    if (at != spawns_.end() && at->id == id) return &*at;
    archive_.refuse(ErrorCode::unknown_name, list, concat(quote(id), " is not in lastSpawnSteps"));
    return nullptr;
  }

  void refuse(std::string_view list, const Name& id, std::string_view cause) {
    archive_.refuse(ErrorCode::invalid_value, list, concat(quote(id), ' ', cause));
  }

  /// An id's newest mention is at its last step. An older one takes the latest step that is free.
  void lay_history() {
    free_below_ = *state_.last_encounter_step + 1;
    for (const Name& id : state_.history) {
      Spawns* spawns = find(id, "history");
      if (spawns == nullptr) return;
      const std::int64_t step = spawns->in_history == 0 ? spawns->last_step : free_below_ - 1;
      if (&id == state_.history.data() && step != *state_.last_encounter_step) {
        return refuse("history", id, "is first, but is not the latest encounter");
      }
      if (step < 0 || step >= free_below_)
        return refuse("history", id, "does not fit strictly falling steps");
      ++spawns->in_history;
      free_below_ = step;
    }
    for (const Spawns& spawns : spawns_) {
      if (spawns.in_history == 0 && spawns.last_step >= free_below_) {
        return refuse("history", spawns.id, "is left out, though older encounters are listed");
      }
    }
  }

  void add_counts() {
    // More than there are steps, and far from overflow.
    constexpr std::int64_t too_many = std::int64_t{1} << 54U;
    for (const auto& record : state_.spawn_counts) {
      Spawns* spawns = find(record.id, "spawnCounts");
      if (spawns == nullptr) return;
      spawns->counted = math::smaller(spawns->counted + record.count, too_many);
    }
  }

  /// What the history does not account for came before it. Those due earliest are laid first.
  void lay_older_spawns() {
    const auto due = [&](const Spawns& spawns) { return math::smaller(spawns.last_step, free_below_ - 1); };
    std::sort(spawns_.begin(), spawns_.end(),
              [](const Spawns& a, const Spawns& b) { return a.last_step < b.last_step; });
    std::int64_t steps_taken = 0;
    for (const Spawns& spawns : spawns_) {
      const std::int64_t all = math::larger<std::int64_t>(spawns.counted, 1);
      steps_taken += math::larger<std::int64_t>(all - spawns.in_history, 0);
      if (steps_taken > due(spawns) + 1) {
        return refuse("spawnCounts", spawns.id, "has more spawns than fit at one for each step");
      }
    }
  }

  const EncounterDirectorSnapshot& state_;
  Archive& archive_;
  Vector<Spawns> spawns_;
  std::int64_t free_below_ = 0;  ///< the history takes this step and some after it
};

}  // namespace detail

inline void EncounterDirectorSnapshot::fields(Archive& archive) {
  constexpr Limits list = limits::name.at_most_count(detail::max_encounter_records);
  archive.format(schema, 1);
  archive.field("rngState", random);
  archive.field("lastProbeStep", last_probe_step, Limits::between(-1, detail::encounter_step_limits.high));
  archive.field("lastEncounterStep", last_encounter_step, detail::encounter_step_limits);
  archive.field("misses", misses, detail::encounter_step_limits);
  archive.field("history", history, list);
  archive.field("lastSpawnSteps", last_spawn_steps, list);
  if (archive.source() != nullptr) spawn_counts.clear();
  archive.field("spawnCounts", spawn_counts, list.optional());
  if (!archive.is_validating() || !archive.ok()) return;

  const std::int64_t since = last_encounter_step.value_or(-1);
  archive.require(since <= last_probe_step, "lastEncounterStep", "must not be after lastProbeStep");
  archive.require(misses <= last_probe_step - since, "misses",
                  "is more than the steps since the last encounter");
  detail::require_unique(archive, "lastSpawnSteps", last_spawn_steps, &LastSpawn::id, "id");
  detail::require_unique(archive, "lastSpawnSteps", last_spawn_steps, &LastSpawn::step, "step");
  const auto budget = [](const SpawnCount& record) {
    return std::pair(record.map_id.view(), record.id.view());
  };
  detail::require_unique(archive, "spawnCounts", spawn_counts, budget, "map and id");
  if (last_encounter_step) {
    if (archive.ok()) detail::SpawnTimeline(*this, archive).lay_out();
    return;
  }
  constexpr std::string_view cause = "must be empty while lastEncounterStep is null";
  archive.require(history.empty(), "history", cause);
  archive.require(last_spawn_steps.empty(), "lastSpawnSteps", cause);
  archive.require(spawn_counts.empty(), "spawnCounts", cause);
}

inline Result<EncounterDirectorSnapshot> validate_encounter_director_snapshot(const Value& snapshot,
                                                                              std::string_view file = {}) {
  return from_value<EncounterDirectorSnapshot>(snapshot, {.file = file});
}

inline Result<EncounterDirectorSnapshot> validate_encounter_director_snapshot_json(
    std::string_view bytes, std::string_view file = {}) {
  return from_json<EncounterDirectorSnapshot>(bytes, {.file = file});
}

}  // namespace wits
