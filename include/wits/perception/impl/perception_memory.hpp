#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/perception/detail/sensing.hpp>

namespace wits {
namespace detail {

inline Vec3 narrowed(const std::array<double, 3>& position) {
  return {static_cast<float>(position[0]), static_cast<float>(position[1]), static_cast<float>(position[2])};
}

inline Result<void> validate_evidence(const TargetId& target, double confidence) {
  if (!target) return Error(ErrorCode::invalid_value, "target", "must name someone");
  if (!is_valid_utf8(target.name())) return validate("target", target);
  if (!(confidence >= 0 && confidence <= 1)) return validate("confidence", confidence, limits::fraction);
  return {};
}

}  // namespace detail

WITS_IMPL Result<PerceptionMemory> PerceptionMemory::create(const MemoryOptions& options) {
  WITS_TRY(validate(options));
  PerceptionMemory memory;
  memory.options_ = options;
  return memory;
}

WITS_IMPL Result<void> PerceptionMemory::validate_sighting(const TargetId& target, Vec3 position, double time,
                                                           double confidence) {
  WITS_TRY(detail::validate_evidence(target, confidence));
  if (!is_in_world(position)) return validate("position", position, limits::coordinate);
  if (!math::is_finite(time)) return validate("time", time);
  return {};
}

WITS_IMPL Result<void> PerceptionMemory::record_sighting(const TargetId& target, Vec3 position, double time,
                                                         double confidence) {
  WITS_TRY(validate_sighting(target, position, time, confidence));
  note_sighting(target, position, time, confidence);
  evict();
  return {};
}

WITS_IMPL Result<void> PerceptionMemory::record_noise(const HeardNoise& heard,
                                                      const RecordNoiseOptions& options) {
  const TargetId& target = options.target ? options.target : heard.event.source;
  if (!target) return Error(ErrorCode::invalid_value, "target", "must be given for a noise with no source");
  const double confidence = options.confidence.value_or(options_.hearing_confidence);
  WITS_TRY(detail::validate_evidence(target, confidence));
  WITS_TRY(validate("heard", heard));
  note_noise(target, heard, confidence);
  evict();
  return {};
}

WITS_IMPL std::size_t PerceptionMemory::position_of(const TargetId& target) const {
  // Among a few records, counting those before an entity is quicker than halving. Names come before them all.
  if (const EntityId entity = target.entity(); entity && records_.size() <= 16) {
    const auto key = [](EntityId id) { return std::uint64_t{id.index} << 32U | id.generation; };
    std::size_t before = 0;
    for (const Stored& stored : records_) before += key(stored.target.entity()) < key(entity) ? 1U : 0U;
    return before;
  }
  const auto at =
      std::ranges::partition_point(records_, [&](const Stored& stored) { return stored.target < target; });
  return static_cast<std::size_t>(at - records_.begin());
}

WITS_IMPL const PerceptionMemory::Stored* PerceptionMemory::find(const TargetId& target) const {
  const std::size_t at = position_of(target);
  return at < records_.size() && records_[at].target == target ? &records_[at] : nullptr;
}

// Whole half-lives are taken apart from the rest, so that they halve exactly.
WITS_IMPL double PerceptionMemory::decayed(double confidence, double since, double now) const {
  if (!(now > since)) return confidence;
  constexpr double ln_2 = 0.6931471805599453;
  const double halvings = math::smaller((now - since) / options_.half_life, 2000.0);
  const int whole = static_cast<int>(halvings);
  const double part = confidence * math::exp((whole - halvings) * ln_2);
  return whole == 0 ? part : std::ldexp(part, -whole);
}

WITS_IMPL PerceptionMemory::Stored& PerceptionMemory::reinforce(const TargetId& target, double time,
                                                                double confidence) {
  const auto position = static_cast<std::ptrdiff_t>(position_of(target));
  const auto at = records_.begin() + position;
  if (at == records_.end() || at->target != target) {
    // Records are the largest part of an agent, so they grow by less than a vector would.
    if (records_.size() == records_.capacity())
      records_.reserve(records_.size() + math::larger<std::size_t>(2, records_.size() / 3));
    return *records_.insert(records_.begin() + position,
                            {.target = target, .confidence = confidence, .last_sensed_time = time});
  }
  if (time < at->last_sensed_time) {
    at->confidence = math::larger(at->confidence, decayed(confidence, time, at->last_sensed_time));
  } else {
    at->confidence =
        confidence >= at->confidence ? confidence : math::larger(confidence_of(*at, time), confidence);
    at->last_sensed_time = time;
    at->trace = Sense::sight;
  }
  return *at;
}

WITS_IMPL PerceptionMemory::Stored& PerceptionMemory::note_sighting(const TargetId& target, Vec3 position,
                                                                    double time, double confidence) {
  Stored& stored = reinforce(target, time, confidence);
  if (!stored.was_seen || time >= stored.seen.time)
    stored.seen = {{position.x, position.y, position.z}, time};
  stored.was_seen = true;
  return stored;
}

WITS_IMPL PerceptionMemory::Stored& PerceptionMemory::note_noise(const TargetId& target,
                                                                 const HeardNoise& heard, double confidence) {
  const NoiseEvent& event = heard.event;
  Stored& stored = reinforce(target, event.time, confidence);
  if (!stored.was_heard || event.time >= stored.heard.time) {
    stored.heard = {{event.position.x, event.position.y, event.position.z}, event.time};
    stored.loudness = heard.perceived;
    stored.kind = event.kind;
  }
  stored.was_heard = true;
  return stored;
}

WITS_IMPL PerceptionMemory::Stored& PerceptionMemory::note_trace(const TargetId& target, Sense sense,
                                                                 Vec3 position, double time,
                                                                 double confidence) {
  Stored& stored = reinforce(target, time, confidence);
  stored.trace = sense;
  stored.traced_at = position;
  return stored;
}

// Records are compared at the time of the newest, so that late evidence is not judged in its own past.
WITS_IMPL void PerceptionMemory::evict() {
  if (records_.size() <= options_.capacity) return;
  const double now = std::ranges::max_element(records_, {}, &Stored::last_sensed_time)->last_sensed_time;
  while (records_.size() > options_.capacity) {
    auto weakest = records_.end();
    std::pair<double, double> lowest;
    for (auto at = records_.begin(); at != records_.end(); ++at) {
      const std::pair strength{confidence_of(*at, now), at->last_sensed_time};
      if (weakest != records_.end() && strength >= lowest) continue;
      weakest = at;
      lowest = strength;
    }
    records_.erase(weakest);
  }
}

WITS_IMPL Awareness PerceptionMemory::awareness_in(const Stored& stored) {
  Awareness known{stored.target.entity(), stored.awareness,        stored.stimulus, stored.spotted,
                  stored.traced_at,       stored.last_sensed_time, stored.trace};
  if (stored.is_traced()) return known;
  const bool sight_is_newest =
      stored.was_seen && (!stored.was_heard || stored.seen.time >= stored.heard.time);
  const Evidence& newest = sight_is_newest ? stored.seen : stored.heard;
  known.position = detail::narrowed(newest.position);
  known.time = newest.time;
  known.sense = sight_is_newest ? Sense::sight : Sense::hearing;
  return known;
}

WITS_IMPL MemoryRecord PerceptionMemory::read(const Stored& stored, double confidence) {
  MemoryRecord record{.target = stored.target,
                      .confidence = confidence,
                      .last_sensed_time = stored.last_sensed_time,
                      .awareness = stored.awareness,
                      .stimulus = stored.stimulus,
                      .spotted = stored.spotted};
  if (stored.was_seen) record.last_seen = SensedAt{detail::narrowed(stored.seen.position), stored.seen.time};
  if (stored.was_heard) {
    record.last_heard = SensedAt{detail::narrowed(stored.heard.position), stored.heard.time, Sense::hearing,
                                 stored.loudness, stored.kind};
  }
  const Awareness newest = awareness_in(stored);
  record.last_known = newest.sense == Sense::hearing ? *record.last_heard
                                                     : SensedAt{newest.position, newest.time, newest.sense};
  return record;
}

WITS_IMPL std::optional<MemoryRecord> PerceptionMemory::get(const TargetId& target, double now) const {
  const Stored* stored = find(target);
  if (stored == nullptr) return {};
  const double confidence = confidence_of(*stored, now);
  if (is_hidden(*stored, confidence)) return {};
  return read(*stored, confidence);
}

WITS_IMPL std::optional<SensedAt> PerceptionMemory::last_known_position(const TargetId& target,
                                                                        double now) const {
  std::optional<MemoryRecord> record = get(target, now);
  if (!record) return {};
  return std::move(record->last_known);
}

WITS_IMPL std::optional<MemoryRecord> PerceptionMemory::strongest(double now) const {
  const Stored* best = nullptr;
  std::pair<double, double> highest;
  for (const Stored& stored : records_) {
    const std::pair strength{confidence_of(stored, now), stored.last_sensed_time};
    if (is_hidden(stored, strength.first) || (best != nullptr && strength <= highest)) continue;
    best = &stored;
    highest = strength;
  }
  if (best == nullptr) return {};
  return read(*best, highest.first);
}

WITS_IMPL void PerceptionMemory::for_each_since(double time, FunctionRef<bool(EntityId)> wants,
                                                FunctionRef<void(EntityId, const SensedAt&)> visit) const {
  for (const Stored& stored : records_) {
    const EntityId entity = stored.last_sensed_time > time ? stored.target.entity() : EntityId{};
    if (entity && wants(entity)) visit(entity, read(stored, stored.confidence).last_known);
  }
}

WITS_IMPL void PerceptionMemory::recall(double now, Vector<MemoryRecord>& found) const {
  found.clear();
  for (const Stored& stored : records_) {
    const double confidence = confidence_of(stored, now);
    if (!is_hidden(stored, confidence)) found.push_back(read(stored, confidence));
  }
  std::ranges::sort(found, [](const MemoryRecord& a, const MemoryRecord& b) {
    if (a.confidence != b.confidence) return a.confidence > b.confidence;
    if (a.last_sensed_time != b.last_sensed_time) return a.last_sensed_time > b.last_sensed_time;
    return a.target < b.target;
  });
}

WITS_IMPL std::size_t PerceptionMemory::prune(double now) {
  return std::erase_if(records_, [&](const Stored& stored) {
    // Within one half-life, confidence keeps over half of itself, which spares working it out.
    const bool is_fresh = now - stored.last_sensed_time < options_.half_life &&
                          stored.confidence > 2.001 * options_.forget_below;
    return !is_fresh && is_hidden(stored, confidence_of(stored, now));
  });
}

WITS_IMPL bool PerceptionMemory::forget(const TargetId& target) {
  const Stored* stored = find(target);
  if (stored == nullptr) return false;
  records_.erase(records_.begin() + (stored - records_.data()));
  return true;
}

}  // namespace wits
