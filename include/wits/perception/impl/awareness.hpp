#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/perception/detail/bystanders.hpp>
#include <wits/perception/detail/sensing.hpp>
#include <wits/perception/perception_system.hpp>

namespace wits {
namespace detail {

/// How long one noise counts as lasting.
inline constexpr double noise_seconds = 0.1;

/// A second.
inline double awareness_rise(double strength, const AwarenessOptions& options) {
  return options.gain * strength * strength * (1 + 4 * strength);
}

inline float as_fraction(double value) { return static_cast<float>(math::clamp(value, 0.0, 1.0)); }

}  // namespace detail

WITS_IMPL double PerceptionSystem::Stimulus::strongest() const {
  return (std::max)({sight, math::smaller(footsteps, 1.0), touch, smell});
}

WITS_IMPL void PerceptionSystem::absorb(EntityId entity, const Vehicle& body, Observer& row) {
  const Senses& senses = row.definition->senses;
  const double now = stage_.now();
  PerceptionMemory& memory = row.memory;
  if (senses.awareness) {
    for (Stored& record : memory.records_) record.stimulus = 0;
    make_room(entity, row);
  }
  for (const Stimulus& found : stimuli_) {
    const TargetId target = found.target;
    const double vague = senses.memory.hearing_confidence;
    Stored* record = nullptr;
    if (found.is_seen) record = &memory.note_sighting(target, found.position, now, 1);
    if (found.footsteps > 0) {
      record = &memory.note_noise(target, {{found.position, 1, "footstep", now}, found.footsteps},
                                  found.touch > 0 ? 1 : vague);
    }
    if (record == nullptr) {
      record = found.touch > 0 ? &memory.note_trace(target, Sense::touch, found.position, now, 1)
                               : &memory.note_trace(target, Sense::smell, found.position, now, vague);
    }
    if (senses.awareness) record->stimulus = detail::as_fraction(found.strongest());
    memory.evict();
  }
  if (senses.awareness) weigh(entity, body, row);
  memory.prune(now);
}

WITS_IMPL void PerceptionSystem::weigh(EntityId entity, const Vehicle& body, Observer& row) {
  const Senses& senses = row.definition->senses;
  const AwarenessOptions& options = *senses.awareness;
  const double seconds = math::clamp(1 / senses.rate, stage_.dt(), 1e15);
  const auto is_stale = [&](const Stored& record) {
    return stage_.now() - record.last_sensed_time > options.memory_seconds;
  };
  for (Stored& record : row.memory.records_) {
    const double strength = record.stimulus;
    const double change = detail::awareness_rise(strength, options) - options.decay * (1 - strength);
    // What a noise or a squadmate has added since the last look counts before it fades.
    const float before = record.awareness;
    record.awareness = detail::as_fraction(before + change * seconds);
    const bool is_faint = record.awareness < static_cast<float>(options.lost_below) || record.awareness == 0;
    if (record.spotted) {
      if (is_faint || is_stale(record)) lose_awareness(entity, record, is_faint ? "faded" : "unsensed");
    } else if (math::larger(before, record.awareness) >= static_cast<float>(options.spotted_at) &&
               !is_faint && !is_stale(record)) {
      record.spotted = true;
      const Awareness known = PerceptionMemory::awareness_in(record);
      const std::string_view sense = enum_names(known.sense)[static_cast<std::size_t>(known.sense)];
      stage_
          .raise({event_names::spotted, entity, known.target, known.position, sense,
                  distance(body.position, known.position)})
          .value();
    }
  }
  std::erase_if(row.memory.records_,
                [&](const Stored& record) { return record.awareness == 0 && is_stale(record); });
}

WITS_IMPL void PerceptionSystem::lose_awareness(EntityId observer, Stored& record, std::string_view reason) {
  if (!std::exchange(record.spotted, false)) return;
  const Awareness known = PerceptionMemory::awareness_in(record);
  stage_.raise({event_names::lost, observer, known.target, known.position, reason}).value();
}

// Those that the observer fears, hunts or wonders about stay first, so that a herd does not crowd out a wolf.
WITS_IMPL void PerceptionSystem::make_room(EntityId entity, Observer& row) {
  PerceptionMemory& memory = row.memory;
  const std::size_t capacity = memory.options_.capacity;
  if (memory.size() + stimuli_.size() <= capacity) return;
  const Relations* relations = stage_.find<Relations>();
  const auto matters = [&](EntityId target) {
    return relations == nullptr || !target || !detail::is_bystander(relations->attitude(entity, target));
  };
  claims_.clear();
  for (const Stored& record : memory.records_)
    claims_.push_back({record.target, matters(record.target.entity()), record.awareness});
  for (const Stimulus& found : stimuli_) {
    if (const Stored* record = memory.find(found.target)) {
      claims_[static_cast<std::size_t>(record - memory.records_.data())].weight += found.strongest();
    } else {
      claims_.push_back({found.target, matters(found.target.entity()), found.strongest()});
    }
  }
  if (claims_.size() <= capacity) return;
  const auto first_out = claims_.begin() + static_cast<std::ptrdiff_t>(capacity);
  std::nth_element(claims_.begin(), first_out, claims_.end(), [](const Claim& a, const Claim& b) {
    return std::tie(b.matters, b.weight, a.target) < std::tie(a.matters, a.weight, b.target);
  });
  claims_.erase(claims_.begin(), first_out);
  const auto by_target = [](const Claim& a, const Claim& b) { return a.target < b.target; };
  std::ranges::sort(claims_, by_target);
  for (const Claim& dropped : claims_) drop_record(entity, row, dropped.target, "crowded");
  std::erase_if(stimuli_, [&](const Stimulus& found) {
    return std::binary_search(claims_.begin(), claims_.end(), Claim{found.target}, by_target);
  });
}

WITS_IMPL void PerceptionSystem::drop_record(EntityId observer, Observer& row, const TargetId& target,
                                             std::string_view reason) {
  Stored* record = row.memory.find(target);
  if (record == nullptr) return;
  lose_awareness(observer, *record, reason);
  row.memory.forget(target);
}

WITS_IMPL bool PerceptionSystem::admits(EntityId entity, Observer& row, const TargetId& target,
                                        double strength) {
  if (!row.definition->senses.awareness || row.memory.find(target) != nullptr) return true;
  // A look in progress has its own stimuli, and its callbacks may call `tell`.
  stimuli_.swap(spare_stimuli_);
  stimuli_.assign(1, {.target = target, .sight = strength});
  make_room(entity, row);
  stimuli_.swap(spare_stimuli_);
  return !spare_stimuli_.empty();
}

WITS_IMPL void PerceptionSystem::remember_noise(EntityId entity, Observer& row, const HeardNoise& heard) {
  const Senses& senses = row.definition->senses;
  const NoiseEvent& noise = heard.event;
  const double strength = math::smaller(heard.perceived, 1.0);
  if (!admits(entity, row, noise.source, strength)) return;
  // A noise that is made again in every frame counts for the time that it lasts.
  const Stored* known = row.memory.find(noise.source);
  const bool repeats = known != nullptr && known->was_heard && known->kind == noise.kind;
  const double seconds = repeats ? math::clamp(noise.time - known->heard.time, 0.0, detail::noise_seconds)
                                 : detail::noise_seconds;
  Stored& record = row.memory.note_noise(noise.source, heard, senses.memory.hearing_confidence);
  if (senses.awareness)
    record.awareness =
        detail::as_fraction(record.awareness + detail::awareness_rise(strength, *senses.awareness) * seconds);
  row.memory.evict();
}

WITS_IMPL Result<void> PerceptionSystem::tell(EntityId observer, const TargetId& target, Vec3 position,
                                              double time, double confidence) {
  WITS_TRY(expect_observer(observer));
  if (target.entity() && !is_target(target.entity())) {
    return Error(ErrorCode::not_found, "target", "the entity is not perceivable: call add_target first");
  }
  if (time > stage_.now()) return Error(ErrorCode::invalid_value, "time", "must not be in the future");
  WITS_TRY(PerceptionMemory::validate_sighting(target, position, time, confidence));
  Observer& row = *observers_.find(observer);
  if (!admits(observer, row, target, confidence)) return {};
  if (removals_ == removals_before_listing) knowers_.add(target.entity(), observer);
  Stored& record = row.memory.note_sighting(target, position, time, confidence);
  if (row.definition->senses.awareness)
    record.awareness = math::larger(record.awareness, detail::as_fraction(confidence));
  row.memory.evict();
  return {};
}

}  // namespace wits
