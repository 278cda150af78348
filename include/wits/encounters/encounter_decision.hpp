#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/encounters/formation.hpp>

namespace wits {

/// What to spawn and where. The game makes the entities.
struct SpawnPlan {
  Name encounter_id{};
  std::int64_t step = 0;
  Name map_id{};
  Vec3 origin{};  ///< the player's position
  SpawnFormation formation{};
  std::uint32_t formation_seed = 0;
  Value payload{};

  void fields(Archive& archive) {
    archive.field("encounter_id", encounter_id, limits::name);
    archive.field("step", step, Limits::at_least(0));
    archive.field("map_id", map_id, limits::name);
    archive.field("origin", origin, limits::coordinate);
    archive.field("formation", formation);
    archive.field("formation_seed", formation_seed);
    archive.field("payload", payload);
  }
};

inline Result<FormationResult> generate_formation(const SpawnPlan& plan,
                                                  const FormationConstraints& constraints = {}) {
  return generate_formation(plan.formation, plan.origin, plan.formation_seed, constraints);
}

/// A spawn, or the first gate that stopped one, in the order they are tested.
enum class EncounterOutcome : std::uint8_t {
  spawned,
  duplicate_step,
  safe,
  active_encounter,
  cooldown,
  no_eligible_entry,
  roll,
};

constexpr std::array<std::string_view, 7> enum_names(EncounterOutcome /*outcome*/) {
  return {"spawned", "duplicate-step", "safe", "active-encounter", "cooldown", "no-eligible-entry", "roll"};
}

struct EncounterDecision {
  EncounterOutcome outcome = EncounterOutcome::safe;
  std::optional<SpawnPlan> plan{};  ///< set exactly when the outcome is `spawned`
  std::optional<double> chance{};   ///< 0 to 1; set if it came to a roll
  std::optional<double> roll{};     ///< the draw, which had to be under `chance`

  void fields(Archive& archive) {
    archive.field("outcome", outcome);
    archive.field("plan", plan);
    archive.field("chance", chance, limits::fraction);
    archive.field("roll", roll, limits::fraction);
  }
};

/// The first of an entry's gates that is shut.
enum class EncounterEligibility : std::uint8_t {
  eligible,
  no_weight,
  level,
  map,
  map_budget,
  missing_tag,
  forbidden_tag,
  cooldown,
  can_spawn,
};

constexpr std::array<std::string_view, 9> enum_names(EncounterEligibility /*eligibility*/) {
  return {"eligible",    "no-weight",     "level",    "map",      "map-budget",
          "missing-tag", "forbidden-tag", "cooldown", "can-spawn"};
}

/// How one entry of the table stood for one probe.
struct EncounterCandidate {
  Name id{};
  EncounterEligibility eligibility = EncounterEligibility::eligible;
  Name tag{};                                     ///< the one that is missing or forbidden
  std::optional<std::int64_t> last_spawn_step{};  ///< on any map
  std::int64_t spawns_on_map = 0;
  bool in_history = false;
  double weight = 0;              ///< after the repeat penalty
  std::optional<double> score{};  ///< set if it was drawn for; the highest wins

  void fields(Archive& archive) {
    archive.field("id", id);
    archive.field("eligibility", eligibility);
    archive.field("tag", tag);
    archive.field("last_spawn_step", last_spawn_step);
    archive.field("spawns_on_map", spawns_on_map);
    archive.field("in_history", in_history);
    archive.field("weight", weight);
    archive.field("score", score);
  }
};

struct EncounterReport {
  EncounterDecision decision{};
  Vector<EncounterCandidate> candidates{};  ///< in table order; empty if an earlier gate was shut

  void fields(Archive& archive) {
    archive.field("decision", decision);
    archive.field("candidates", candidates);
  }
};

}  // namespace wits
