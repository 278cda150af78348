#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/core/level_of_detail.hpp>
#include <wits/perception/detail/bystanders.hpp>
#include <wits/perception/detail/sensing.hpp>
#include <wits/perception/perception_system.hpp>

namespace wits {
namespace detail {

inline std::string_view word_for(SenseVerdict verdict) {
  return enum_names(verdict)[static_cast<std::size_t>(verdict)];
}

/// Metres a second.
inline constexpr float standing_speed = 0.2F;
inline constexpr float quietest_step_speed = 0.3F;
/// What footsteps count for, beside a noise of the same range.
inline constexpr double footstep_level = 0.8;

/// 1 within the sharp part of the cone, falling to a half at its edge.
inline double sharpness(const detail::SensesDefinition& definition, Vec3 forward, Vec3 offset) {
  if (length_squared(offset) == 0 || definition.sharp_cone.contains(forward, offset)) return 1;
  const double half_angle = definition.senses.sight.half_angle;
  const double sharp = half_angle * detail::sharp_share;
  return 1 - detail::fraction_or_zero((angle_between(forward, offset) - sharp) / (half_angle - sharp)) / 2;
}

}  // namespace detail

WITS_IMPL void PerceptionSystem::prefetch(EntityId entity) const {
  observers_.prefetch(entity, 2);
  const Observer* row = observers_.find(entity);
  if (row == nullptr) return;
  detail::prefetch_bytes(row->visible.data(), row->visible.size() * sizeof(VisibleTarget));
  if (row->visible.empty()) prefetch_memory(*row);
}

WITS_IMPL void PerceptionSystem::prefetch_memory(const Observer& row) {
  for (const Stored& record : row.memory.records_) {
    WITS_PREFETCH(&record.target);
    WITS_PREFETCH(&record.seen.time);
    WITS_PREFETCH(&record.stimulus);
  }
}

WITS_IMPL void PerceptionSystem::sense() {
  sensing_ = true;
  removals_ = 0;
  index_noises();
  const EntityManager& entities = stage_.entities();
  const double now = stage_.now();
  trails_.advance(entities, now, stage_.dt());
  const bool some_went_inactive = gather_targets();
  const LevelOfDetail* slowing = stage_.find<LevelOfDetail>();
  relations_ = stage_.find<Relations>();
  const bool is_parallel = can_look_in_parallel();
  if (is_parallel) look_in_parallel(slowing);
  std::span<const Sighting> sightings = sightings_;
  bool targets_are_indexed = is_parallel;
  observers_.for_each(entities, [&](EntityId entity, Observer& row) {
    observers_.prefetch(entity, 6);
    const Vehicle& body = entities[entity];
    const double rate = row.definition->senses.rate;
    if (some_went_inactive || !body.active || rate == 0) lose_inactive(entity, body, row);
    // An inactive observer lets its turns go by, so that a crowd woken together stays staggered.
    const bool is_due = LevelOfDetail::allows(slowing, entity) && row.regulator.ready(now, rate);
    if (!body.active) return;
    if (is_due) {
      if (!std::exchange(targets_are_indexed, true)) target_index_.build(target_positions_);
      look(entity, body, row, is_parallel ? &sightings : nullptr);
    }
    if (!sounding_.empty()) listen(entity, body, row);
  });
  retire_noises();
  sensing_ = false;
}

WITS_IMPL PerceptionSystem::IndexedTarget PerceptionSystem::as_indexed(EntityId entity, const Vehicle& body,
                                                                       const PerceivableOptions& options) {
  const float speed_squared = length_squared(on_ground(body.velocity));
  const bool runs = speed_squared > options.runs_above * options.runs_above;
  const float moving = runs ? 1.25F : 1;
  const float visibility = options.visibility.value_or(
      speed_squared < detail::standing_speed * detail::standing_speed ? 0.75F : moving);
  const float size = options.size.value_or(math::clamp(math::sqrt(body.bounding_radius / 0.4F), 0.7F, 1.4F));
  const float steps = runs ? options.footsteps_run : options.footsteps_walk;
  return {entity, options.mask, options.height, size * visibility,
          speed_squared < detail::quietest_step_speed * detail::quietest_step_speed ? 0 : steps};
}

WITS_IMPL bool PerceptionSystem::gather_targets() {
  const EntityManager& entities = stage_.entities();
  indexed_targets_.clear();
  target_positions_.clear();
  inactive_.clear();
  bystanders_->forget_targets();
  most_prominent_ = 0;
  loudest_footsteps_ = 0;
  targets_.for_each(entities, [&](EntityId entity, const PerceivableOptions& options) {
    const Vehicle& body = entities[entity];
    if (!body.active) return inactive_.push_back(entity);
    const IndexedTarget& target = indexed_targets_.emplace_back(as_indexed(entity, body, options));
    most_prominent_ = math::larger(most_prominent_, target.prominence);
    loudest_footsteps_ = math::larger(loudest_footsteps_, target.footsteps);
    target_positions_.push_back(body.position);
  });
  if (inactive_ == known_inactive_) return false;
  known_inactive_ = inactive_;
  return true;
}

WITS_IMPL void PerceptionSystem::lose(EntityId observer, const Observer& row, const VisibleTarget& target,
                                      std::string_view reason) {
  if (row.definition->senses.awareness) return;
  stage_.raise({event_names::lost, observer, target.entity, target.position, reason}).value();
}

WITS_IMPL void PerceptionSystem::lose_inactive(EntityId entity, const Vehicle& body, Observer& row) {
  const EntityManager& entities = stage_.entities();
  const bool is_blind = !body.active || row.definition->senses.rate == 0;
  std::size_t kept = 0;
  for (const VisibleTarget& target : row.visible) {
    if (is_blind || !entities[target.entity].active) {
      lose(entity, row, target, detail::word_for(SenseVerdict::inactive));
    } else {
      row.visible[kept++] = target;
    }
  }
  row.visible.resize(kept);
}

WITS_IMPL SightReport PerceptionSystem::test_sight(EntityId entity, const Vehicle& body, const Observer& row,
                                                   const IndexedTarget& target, Vec3 position) const {
  const Definition& definition = *row.definition;
  SightOptions sight = definition.senses.sight;
  if (sight.graded) {
    sight.range *= target.prominence;
    sight.min_range *= target.prominence;
  }
  SightReport report = detail::test_view(
      body.position, body.heading, position, sight, definition.cone,
      [&](Vec3 at) { return ask(stage_, {"light", entity, target.entity}, light_at_, at).value_or(1); });
  if (report.verdict != SenseVerdict::sensed || report.distance == 0) return report;
  const SightLine line{body.position + Vec3{0, definition.senses.eye_height, 0},
                       position + Vec3{0, target.height, 0}, entity, target.entity};
  const auto& is_clear = line_of_sight_ ? line_of_sight_ : walls_.line_of_sight;
  if (!ask(stage_, {"line_of_sight", entity, target.entity, !line_of_sight_}, is_clear, line)
           .value_or(true)) {
    report.verdict = SenseVerdict::wall;
    report.strength = 0;
  } else if (sight.graded) {
    report.strength = detail::nearness(report.distance, report.range) *
                      sharpness(definition, body.heading, position - body.position);
  }
  return report;
}

WITS_IMPL HearingReport PerceptionSystem::test_footsteps(EntityId entity, const Vehicle& body,
                                                         const Observer& row, const IndexedTarget& target,
                                                         Vec3 position) const {
  return test_hearing(
      entity, body, row,
      {position, detail::footstep_level, "footstep", stage_.now(), target.entity, target.footsteps});
}

WITS_IMPL void PerceptionSystem::sense_target(EntityId entity, const Vehicle& body, const Observer& row,
                                              const IndexedTarget& target, Vec3 position,
                                              const SightReport& sight) {
  const Senses& senses = row.definition->senses;
  const bool is_seen = sight.verdict == SenseVerdict::sensed;
  const double touch = detail::nearness(sight.distance, senses.touch_range);
  const bool may_be_heard = sight.distance < target.footsteps * senses.hearing.keenness;
  const double footsteps = may_be_heard ? test_footsteps(entity, body, row, target, position).perceived : 0;
  if (is_seen || touch > 0 || footsteps > 0)
    stimuli_.push_back({target.entity, position, is_seen, sight.strength, footsteps, touch});
}

WITS_IMPL void PerceptionSystem::sniff(EntityId entity, const Vehicle& body, const Observer& row) {
  const std::size_t found_otherwise = stimuli_.size();
  std::size_t at = 0;
  for (const auto& [source, smell] :
       trails_.sniff(stage_.entities(), body.position, row.definition->senses.smell)) {
    if (source == entity || !seeks(row, source)) continue;
    while (at < found_otherwise && stimuli_[at].target.entity() < source) ++at;
    if (at < found_otherwise && stimuli_[at].target.entity() == source) {
      stimuli_[at].smell = smell.strength;
    } else {
      stimuli_.push_back({.target = source, .position = smell.position, .smell = smell.strength});
    }
  }
}

WITS_IMPL double PerceptionSystem::reach_of(const Senses& senses) const {
  const double sight = senses.sight.graded ? senses.sight.range * most_prominent_ : senses.sight.range;
  return (std::max)(
      {sight, double{senses.touch_range}, detail::carried_range(loudest_footsteps_, senses.hearing)});
}

WITS_IMPL void PerceptionSystem::find_in_reach(EntityId entity, const Vehicle& body, Observer& row) {
  const Senses& senses = row.definition->senses;
  const float reach = detail::widened(reach_of(senses));
  if (!senses.awareness || relations_ == nullptr) return target_index_.query(body.position, reach, hits_);
  const std::size_t enough = detail::Bystanders::enough_for(senses.memory);
  bystanders_->find_nearest(target_index_, body.position, reach, enough, row.narrowings, hits_);
  if (row.narrowings == 0) return;
  if (!bystanders_->has_targets()) {
    for (std::size_t index = 0; index < indexed_targets_.size(); ++index)
      bystanders_->add_target(*relations_, indexed_targets_[index].entity, target_positions_[index]);
  }
  bystanders_->add_those_who_matter(*relations_, entity, body.position, reach, enough, row.narrowings, hits_);
  for (const Stored& record : row.memory.records_) bystanders_->add_one(record.target.entity(), hits_);
  std::ranges::sort(hits_);
  hits_.erase(std::unique(hits_.begin(), hits_.end()), hits_.end());
}

WITS_IMPL bool PerceptionSystem::can_look_in_parallel() const {
  constexpr std::size_t fewest_observers = 128;
  return stage_.parallel_for() && observers_.size() >= fewest_observers &&
         detail::Internals::tape(stage_) == nullptr &&
         (are_callbacks_thread_safe_ || !(line_of_sight_ || light_at_ || occlusion_)) &&
         (line_of_sight_ || !walls_.share || walls_.share());
}

WITS_IMPL void PerceptionSystem::look_in_parallel(const LevelOfDetail* slowing) {
  const EntityManager& entities = stage_.entities();
  target_index_.build(target_positions_);
  sightings_.clear();
  observers_.for_each(entities, [&](EntityId entity, Observer& row) {
    if (!entities[entity].active || !LevelOfDetail::allows(slowing, entity) ||
        !Regulator(row.regulator).ready(stage_.now(), row.definition->senses.rate))
      return;
    find_in_reach(entity, entities[entity], row);
    for (const std::uint32_t hit : hits_) sightings_.push_back({entity, hit, {SenseVerdict::ignored}});
  });
  constexpr std::size_t sightings_a_job = 512;
  for_each_chunk(stage_.parallel_for(), sightings_.size(), sightings_a_job,
                 [&](std::size_t begin, std::size_t end) {
                   for (auto& [entity, hit, report] : std::span(sightings_).subspan(begin, end - begin)) {
                     const Observer& row = *observers_.find(entity);
                     const IndexedTarget& target = indexed_targets_[hit];
                     if (target.is_sought_by(entity, row))
                       report = test_sight(entity, entities[entity], row, target, target_positions_[hit]);
                   }
                 });
}

// Walks the targets in range and those seen last time together, since both are in id order.
WITS_IMPL void PerceptionSystem::look(EntityId entity, const Vehicle& body, Observer& row,
                                      std::span<const Sighting>* sightings) {
  const Senses& senses = row.definition->senses;
  // In a large world they have left the cache since the last look, and can come back during the search.
  prefetch_memory(row);
  stimuli_.clear();
  was_visible_.assign(row.visible.begin(), row.visible.end());
  row.visible.clear();
  auto earlier = was_visible_.begin();
  const auto lose_those_before = [&](std::uint32_t index) {
    for (; earlier != was_visible_.end() && earlier->entity.index < index; ++earlier) {
      lose(entity, row, *earlier,
           stage_.entities().contains(earlier->entity) ? detail::word_for(SenseVerdict::range) : "removed");
    }
  };
  const auto take = [&](std::uint32_t hit, const SightReport* tested) {
    const IndexedTarget& target = indexed_targets_[hit];
    const Vec3 position = target_positions_[hit];
    lose_those_before(target.entity.index);
    const bool was_visible = earlier != was_visible_.end() && earlier->entity == target.entity;
    SightReport report{SenseVerdict::ignored};
    if (target.is_sought_by(entity, row)) {
      report = tested != nullptr ? *tested : test_sight(entity, body, row, target, position);
      sense_target(entity, body, row, target, position, report);
    }
    if (report.verdict == SenseVerdict::sensed) {
      row.visible.push_back({target.entity, position});
      if (!was_visible && !senses.awareness)
        stage_.raise({event_names::spotted, entity, target.entity, position, "sight", report.distance})
            .value();
    } else if (was_visible) {
      lose(entity, row, *earlier, detail::word_for(report.verdict));
    }
    if (was_visible) ++earlier;
  };
  if (sightings == nullptr) {
    find_in_reach(entity, body, row);
    for (const std::uint32_t hit : hits_) take(hit, nullptr);
  }
  for (; sightings != nullptr && !sightings->empty() && sightings->front().observer == entity;
       *sightings = sightings->subspan(1))
    take(sightings->front().target, &sightings->front().report);
  lose_those_before(EntityManager::max_entities);
  if (senses.smell > 0) sniff(entity, body, row);
  absorb(entity, body, row);
}

WITS_IMPL void PerceptionSystem::index_noises() {
  if (pending_.empty()) return;
  sounding_.assign(std::make_move_iterator(pending_.begin()), std::make_move_iterator(pending_.end()));
  pending_.clear();
  for (NoiseEvent& noise : sounding_) {
    if (noise.source.entity() && !stage_.entities().contains(noise.source.entity())) noise.source = {};
  }
  fill_bands(level_bands_, false);
  fill_bands(range_bands_, true);
}

// Each band spans a factor of four, down from the loudest noise; the last takes the rest.
WITS_IMPL void PerceptionSystem::fill_bands(NoiseBands& bands, bool by_range) {
  for (NoiseBand& band : bands) {
    band.loudest = 0;
    band.noises.clear();
  }
  const auto size_of = [&](const NoiseEvent& noise) {
    if ((noise.range > 0) != by_range) return -1.0;
    return by_range ? double{noise.range} : noise.loudness;
  };
  const double loudest = size_of(*std::ranges::max_element(sounding_, {}, size_of));
  for (std::uint32_t index = 0; index < sounding_.size(); ++index) {
    const double size = size_of(sounding_[index]);
    if (size < 0) continue;
    std::size_t rank = 0;
    for (double floor = loudest / 4; size < floor && rank + 1 < bands.size(); floor /= 4) ++rank;
    bands[rank].loudest = math::larger(bands[rank].loudest, size);
    bands[rank].noises.push_back(index);
  }
  for (NoiseBand& band : bands) {
    if (band.noises.empty()) continue;
    noise_positions_.clear();
    for (const std::uint32_t index : band.noises) noise_positions_.push_back(sounding_[index].position);
    band.index.build(noise_positions_);
  }
}

WITS_IMPL void PerceptionSystem::find_noises(const NoiseBands& bands, Vec3 listener,
                                             FunctionRef<double(double)> range_of) {
  for (const NoiseBand& band : bands) {
    if (band.noises.empty()) continue;
    const double range = range_of(band.loudest);
    if (range < 0) break;
    band.index.query(listener, detail::widened(range), hits_);
    for (const std::uint32_t hit : hits_) near_noises_.push_back(band.noises[hit]);
  }
}

WITS_IMPL void PerceptionSystem::retire_noises() {
  recent_.insert(recent_.end(), std::make_move_iterator(sounding_.begin()),
                 std::make_move_iterator(sounding_.end()));
  sounding_.clear();
  const auto newest =
      recent_.end() - static_cast<std::ptrdiff_t>(math::smaller(recent_.size(), max_recent_noises));
  const double since = stage_.now() - recent_noise_seconds;
  recent_.erase(recent_.begin(), std::find_if(newest, recent_.end(),
                                              [&](const NoiseEvent& noise) { return noise.time >= since; }));
}

WITS_IMPL HearingReport PerceptionSystem::test_hearing(EntityId entity, const Vehicle& body,
                                                       const Observer& row, const NoiseEvent& noise) const {
  const Senses& senses = row.definition->senses;
  return detail::test_noise(body.position, noise, senses.hearing, [&] {
    const Vec3 ear = body.position + Vec3{0, senses.eye_height, 0};
    const NoiseOcclusion& occlusion = occlusion_ ? occlusion_ : walls_.occlusion;
    return ask(stage_, {"occlusion", entity, noise.source.entity(), !occlusion_}, occlusion, noise.position,
               ear, noise)
        .value_or(1);
  });
}

WITS_IMPL void PerceptionSystem::listen(EntityId entity, const Vehicle& body, Observer& row) {
  const Senses& senses = row.definition->senses;
  near_noises_.clear();
  find_noises(level_bands_, body.position,
              [&](double level) { return detail::audible_range(level, senses.hearing); });
  find_noises(range_bands_, body.position,
              [&](double range) { return detail::carried_range(range, senses.hearing); });
  std::ranges::sort(near_noises_);
  heard_.clear();
  for (const std::uint32_t index : near_noises_) {
    const NoiseEvent& noise = sounding_[index];
    if (noise.source.entity() == entity) continue;
    const HearingReport report = test_hearing(entity, body, row, noise);
    if (report.verdict == SenseVerdict::sensed) heard_.push_back(detail::as_heard(noise, report));
  }
  if (heard_.empty()) return;
  detail::sort_loudest_first(heard_);
  row.last_heard = heard_.front();
  for (const HeardNoise& heard : heard_) {
    const NoiseEvent& noise = heard.event;
    stage_
        .raise(
            {event_names::heard, entity, noise.source.entity(), noise.position, noise.kind, heard.perceived})
        .value();
  }
  // Quietest first, so that of two noises made at once by one source the louder is kept.
  for (std::size_t index = heard_.size(); index-- > 0;) {
    const TargetId& source = heard_[index].event.source;
    if (source.entity() ? seeks(row, source.entity()) : static_cast<bool>(source)) {
      remember_noise(entity, row, heard_[index]);
    }
  }
}

}  // namespace wits
