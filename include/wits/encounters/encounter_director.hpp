#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/encounters/encounter_decision.hpp>
#include <wits/encounters/encounter_snapshot.hpp>

namespace wits {

struct EncounterDirectorOptions {
  double base_chance = 0.08;                       ///< for each step; finite, and clamped to [0, 1]
  std::uint32_t pity_steps = 12;                   ///< misses that add the base chance again, 1 or more
  std::uint32_t min_steps_between_encounters = 5;  ///< 0 or more
  std::uint32_t history_size = 3;                  ///< encounters that count as recent; at most 100,000 do
  double repeat_penalty = 0.2;  ///< scales a recent one's weight; finite, clamped to [0, 1]

  void fields(Archive& archive) {
    archive.field("base_chance", base_chance);
    archive.field("pity_steps", pity_steps, Limits::at_least(1));
    archive.field("min_steps_between_encounters", min_steps_between_encounters);
    archive.field("history_size", history_size);
    archive.field("repeat_penalty", repeat_penalty);
  }
};

/// Decides, for each step that the player takes, whether something is met and what.
class EncounterDirector {
 public:
  /// The most history, encounter ids, and pairs of map and id that it keeps.
  static constexpr std::size_t max_records = detail::max_encounter_records;

  EncounterDirector() = default;

  static Result<EncounterDirector> create(Random random, const EncounterDirectorOptions& options = {}) {
    WITS_TRY(validate(options));
    EncounterDirector director;
    director.options_ = options;
    director.state_.random = random;
    return director;
  }

  /// Refuses a bad probe, and one that could add a record beyond `max_records`.
  Result<EncounterDecision> consider(const EncounterProbe& probe, const EncounterTable& table) {
    Random random = state_.random;
    Result<EncounterDecision> decision = decide(probe, table, random, candidates_);
    if (!decision || decision->outcome == EncounterOutcome::duplicate_step) return decision;
    state_.random = random;
    state_.last_probe_step = probe.step;
    if (decision->outcome == EncounterOutcome::roll) count_up(state_.misses);
    if (decision->plan) record(*decision->plan);
    return decision;
  }

  /// What `consider` would decide, and how each entry stands. Changes nothing.
  [[nodiscard]] Result<EncounterReport> explain(const EncounterProbe& probe,
                                                const EncounterTable& table) const {
    EncounterReport report;
    Random random = state_.random;
    Result<EncounterDecision> decision = decide(probe, table, random, report.candidates);
    if (!decision) return decision.error();
    report.decision = *std::move(decision);
    return report;
  }

  [[nodiscard]] const EncounterDirectorOptions& options() const { return options_; }

  /// `to_json(director.snapshot())` is yuka-kit's JSON.
  [[nodiscard]] EncounterDirectorSnapshot snapshot() const { return state_; }
  /// Drops the history beyond `history_size`.
  Result<void> restore(EncounterDirectorSnapshot snapshot) {
    WITS_TRY(validate(snapshot));
    state_ = std::move(snapshot);
    trim_history();
    return {};
  }

  /// The same shape as the snapshot. The options are not state.
  void fields(Archive& archive) {
    state_.fields(archive);
    if (archive.is_loading()) trim_history();
  }

 private:
  using Candidates = Vector<EncounterCandidate>;

  static void count_up(std::int64_t& count) {
    if (static_cast<double>(count) < detail::encounter_step_limits.high) ++count;
  }

  static bool holds(const Vector<Name>& names, const Name& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  }

  [[nodiscard]] std::optional<EncounterOutcome> shut_gate(const EncounterProbe& probe) const {
    if (probe.step <= state_.last_probe_step) return EncounterOutcome::duplicate_step;
    if (probe.safe || probe.danger <= 0) return EncounterOutcome::safe;
    if (probe.encounter_active) return EncounterOutcome::active_encounter;
    const std::optional<std::int64_t> last = state_.last_encounter_step;
    if (last && probe.step - *last < options_.min_steps_between_encounters) return EncounterOutcome::cooldown;
    return {};
  }

  static EncounterEligibility judge(const EncounterEntry& entry, const EncounterProbe& probe,
                                    EncounterCandidate& candidate) {
    using enum EncounterEligibility;
    if (entry.weight <= 0) return no_weight;
    if (probe.level < entry.min_level.value_or(probe.level) ||
        probe.level > entry.max_level.value_or(probe.level)) {
      return level;
    }
    if (!entry.maps.empty() && !holds(entry.maps, probe.map_id)) return map;
    if (entry.max_spawns_per_map && candidate.spawns_on_map >= *entry.max_spawns_per_map) return map_budget;
    for (const bool wanted : {true, false}) {
      for (const Name& tag : wanted ? entry.required_tags : entry.forbidden_tags) {
        if (holds(probe.tags, tag) == wanted) continue;
        candidate.tag = tag;
        return wanted ? missing_tag : forbidden_tag;
      }
    }
    if (candidate.last_spawn_step && probe.step - *candidate.last_spawn_step < entry.cooldown_steps)
      return cooldown;
    return !entry.can_spawn || entry.can_spawn(probe) ? eligible : can_spawn;
  }

  void list_candidates(const EncounterProbe& probe, const EncounterTable& table,
                       Candidates& candidates) const {
    candidates.resize(table.entries().size());
    for (const auto& [id, step] : state_.last_spawn_steps) {
      if (const auto index = table.index_of(id)) candidates[*index].last_spawn_step = step;
    }
    for (const auto& [map_id, id, count] : state_.spawn_counts) {
      if (map_id != probe.map_id) continue;
      if (const auto index = table.index_of(id)) candidates[*index].spawns_on_map = count;
    }
    for (const Name& id : state_.history) {
      if (const auto index = table.index_of(id)) candidates[*index].in_history = true;
    }
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      const EncounterEntry& entry = table.entries()[index];
      EncounterCandidate& candidate = candidates[index];
      candidate.id = entry.id;
      candidate.weight =
          entry.weight * (candidate.in_history ? math::clamp(options_.repeat_penalty, 0.0, 1.0) : 1);
      candidate.eligibility = judge(entry, probe, candidate);
    }
  }

  [[nodiscard]] Result<void> has_room_for(const EncounterCandidate& candidate) const {
    const bool ids_are_full = !candidate.last_spawn_step && state_.last_spawn_steps.size() >= max_records;
    const bool budgets_are_full = candidate.spawns_on_map == 0 && state_.spawn_counts.size() >= max_records;
    if (!ids_are_full && !budgets_are_full) return {};
    return Error(
        ErrorCode::limit_exceeded, "probe",
        detail::concat(detail::quote(candidate.id), " could spawn, but the director holds its limit of ",
                       max_records, ids_are_full ? " encounter ids" : " map budgets"));
  }

  /// Each eligible entry draws a score, so that it wins in proportion to its weight. The later wins a tie.
  static std::optional<std::size_t> draw_winner(Candidates& candidates, Random& random) {
    std::optional<std::size_t> winner;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      EncounterCandidate& candidate = candidates[index];
      if (candidate.eligibility != EncounterEligibility::eligible || candidate.weight <= 0) continue;
      candidate.score = candidate.weight / -math::log(random.next());
      if (!winner || *candidate.score >= *candidates[*winner].score) winner = index;
    }
    return winner;
  }

  Result<EncounterDecision> decide(const EncounterProbe& probe, const EncounterTable& table, Random& random,
                                   Candidates& candidates) const {
    WITS_TRY(validate("probe", probe));
    candidates.clear();
    if (const std::optional<EncounterOutcome> gate = shut_gate(probe)) return EncounterDecision{*gate};
    list_candidates(probe, table, candidates);
    bool any_is_eligible = false;
    for (const EncounterCandidate& candidate : candidates) {
      if (candidate.eligibility != EncounterEligibility::eligible) continue;
      WITS_TRY(has_room_for(candidate));
      any_is_eligible = true;
    }
    EncounterDecision decision{EncounterOutcome::no_eligible_entry};
    if (!any_is_eligible) return decision;

    const double pity = 1 + static_cast<double>(state_.misses) / options_.pity_steps;
    decision.chance = math::smaller(math::clamp(options_.base_chance, 0.0, 1.0) * probe.danger * pity, 1.0);
    decision.roll = random.next();
    if (*decision.roll >= *decision.chance) {
      decision.outcome = EncounterOutcome::roll;
    } else if (const std::optional<std::size_t> winner = draw_winner(candidates, random)) {
      const EncounterEntry& entry = table.entries()[*winner];
      decision.outcome = EncounterOutcome::spawned;
      decision.plan = SpawnPlan{entry.id,        probe.step,           probe.map_id, probe.player_position,
                                entry.formation, random.next_uint32(), entry.payload};
    }
    return decision;
  }

  /// Keeps yuka-kit's order: ids as first met, and budgets by map and then as first met.
  void record(const SpawnPlan& plan) {
    state_.misses = 0;
    state_.last_encounter_step = plan.step;
    state_.history.insert(state_.history.begin(), plan.encounter_id);
    trim_history();

    auto& steps = state_.last_spawn_steps;
    auto last = std::find_if(steps.begin(), steps.end(),
                             [&](const auto& spawn) { return spawn.id == plan.encounter_id; });
    if (last == steps.end()) last = steps.insert(last, {plan.encounter_id});
    last->step = plan.step;

    auto& counts = state_.spawn_counts;
    auto end_of_map = counts.end();
    for (auto at = counts.begin(); at != counts.end(); ++at) {
      if (at->map_id != plan.map_id) continue;
      if (at->id == plan.encounter_id) return count_up(at->count);
      end_of_map = at + 1;
    }
    counts.insert(end_of_map, {plan.map_id, plan.encounter_id});
  }

  void trim_history() {
    const std::size_t most = math::smaller<std::size_t>(options_.history_size, max_records);
    if (state_.history.size() > most) state_.history.resize(most);
  }

  EncounterDirectorOptions options_;
  EncounterDirectorSnapshot state_;
  Candidates candidates_;  ///< scratch
};

}  // namespace wits
