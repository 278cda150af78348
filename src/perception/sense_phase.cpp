#include <algorithm>
#include <wits/core/ask.hpp>
#include <wits/perception/perception_system.hpp>

#include "sensing.hpp"

namespace wits {
namespace {

std::string_view word_for(SenseVerdict verdict) {
  return enum_names(verdict)[static_cast<std::size_t>(verdict)];
}

/// A radius for the index, which measures in floats, that misses nothing within `range`.
float widened(double range) {
  return static_cast<float>(std::min(range * 1.0001 + 1e-6, 4.0 * world_extent));
}

}  // namespace

void PerceptionSystem::sense() {
  sensing_ = true;
  index_noises();
  const EntityManager& entities = stage_.entities();
  const double now = stage_.now();
  const bool some_went_inactive = gather_targets();
  bool targets_are_indexed = false;
  observers_.for_each(entities, [&](EntityId entity, Observer& row) {
    const Vehicle& body = entities[entity];
    const double rate = row.definition->senses.rate;
    if (some_went_inactive || !body.active || rate == 0) lose_inactive(entity, body, row);
    // An inactive observer lets its turns go by, so that a crowd woken together stays staggered.
    const bool is_due = row.regulator.ready(now, rate);
    if (!body.active) return;
    if (is_due) {
      if (!std::exchange(targets_are_indexed, true)) target_index_.build(target_positions_);
      look(entity, body, row);
    }
    if (!sounding_.empty()) listen(entity, body, row);
  });
  retire_noises();
  sensing_ = false;
}

bool PerceptionSystem::gather_targets() {
  const EntityManager& entities = stage_.entities();
  indexed_targets_.clear();
  target_positions_.clear();
  inactive_.clear();
  targets_.for_each(entities, [&](EntityId entity, const PerceivableOptions& options) {
    const Vehicle& body = entities[entity];
    if (!body.active) return inactive_.push_back(entity);
    indexed_targets_.push_back({entity, options});
    target_positions_.push_back(body.position);
  });
  if (inactive_ == known_inactive_) return false;
  known_inactive_ = inactive_;
  return true;
}

void PerceptionSystem::lose(EntityId observer, const VisibleTarget& target, std::string_view reason) {
  stage_.raise({"lost", observer, target.entity, target.position, reason}).value();
}

void PerceptionSystem::lose_inactive(EntityId entity, const Vehicle& body, Observer& row) {
  const EntityManager& entities = stage_.entities();
  const bool is_blind = !body.active || row.definition->senses.rate == 0;
  std::size_t kept = 0;
  for (const VisibleTarget& target : row.visible) {
    if (is_blind || !entities[target.entity].active) {
      lose(entity, target, word_for(SenseVerdict::inactive));
    } else {
      row.visible[kept++] = target;
    }
  }
  row.visible.resize(kept);
}

SightReport PerceptionSystem::test_sight(EntityId entity, const Vehicle& body, const Observer& row,
                                         const IndexedTarget& target, Vec3 position) const {
  const Definition& definition = *row.definition;
  SightReport report = detail::test_view(
      body.position, body.heading, position, definition.senses.sight, definition.cone,
      [&](Vec3 at) { return ask(stage_, {"light", entity, target.entity}, light_at_, at).value_or(1); });
  if (report.verdict != SenseVerdict::sensed || report.distance == 0) return report;
  const SightLine line{body.position + Vec3{0, definition.senses.eye_height, 0},
                       position + Vec3{0, target.options.height, 0}, entity, target.entity};
  if (!ask(stage_, {"line_of_sight", entity, target.entity}, line_of_sight_, line).value_or(true))
    report.verdict = SenseVerdict::wall;
  return report;
}

// Walks the targets in range and those seen last time together, since both are in id order.
void PerceptionSystem::look(EntityId entity, const Vehicle& body, Observer& row) {
  const double now = stage_.now();
  was_visible_.assign(row.visible.begin(), row.visible.end());
  row.visible.clear();
  auto earlier = was_visible_.begin();
  const auto lose_those_before = [&](std::uint32_t index) {
    for (; earlier != was_visible_.end() && earlier->entity.index < index; ++earlier) {
      lose(entity, *earlier,
           stage_.entities().contains(earlier->entity) ? word_for(SenseVerdict::range) : "removed");
    }
  };
  target_index_.query(body.position, widened(row.definition->senses.sight.range), hits_);
  for (const std::uint32_t hit : hits_) {
    const IndexedTarget& target = indexed_targets_[hit];
    const Vec3 position = target_positions_[hit];
    lose_those_before(target.entity.index);
    const bool was_visible = earlier != was_visible_.end() && earlier->entity == target.entity;
    const bool is_sought = target.entity != entity && (target.options.mask & row.options.looks_for) != 0;
    const SightReport report =
        is_sought ? test_sight(entity, body, row, target, position) : SightReport{SenseVerdict::ignored};
    if (report.verdict == SenseVerdict::sensed) {
      row.visible.push_back({target.entity, position});
      row.memory.note_sighting(target.entity, position, now, 1);
      if (!was_visible)
        stage_.raise({"spotted", entity, target.entity, position, "sight", report.distance}).value();
    } else if (was_visible) {
      lose(entity, *earlier, word_for(report.verdict));
    }
    if (was_visible) ++earlier;
  }
  lose_those_before(EntityManager::max_entities);
  row.memory.prune(now);
}

// Each band spans a factor of four in loudness, down from the loudest noise; the last takes the rest.
void PerceptionSystem::index_noises() {
  if (pending_.empty()) return;
  sounding_.assign(std::make_move_iterator(pending_.begin()), std::make_move_iterator(pending_.end()));
  pending_.clear();
  for (NoiseBand& band : bands_) {
    band.loudest = 0;
    band.noises.clear();
  }
  const double loudest = std::ranges::max_element(sounding_, {}, &NoiseEvent::loudness)->loudness;
  for (std::uint32_t index = 0; index < sounding_.size(); ++index) {
    NoiseEvent& noise = sounding_[index];
    if (noise.source.entity() && !stage_.entities().contains(noise.source.entity())) noise.source = {};
    std::size_t rank = 0;
    for (double floor = loudest / 4; noise.loudness < floor && rank + 1 < bands_.size(); floor /= 4) ++rank;
    bands_[rank].loudest = std::max(bands_[rank].loudest, noise.loudness);
    bands_[rank].noises.push_back(index);
  }
  for (NoiseBand& band : bands_) {
    if (band.noises.empty()) continue;
    noise_positions_.clear();
    for (const std::uint32_t index : band.noises) noise_positions_.push_back(sounding_[index].position);
    band.index.build(noise_positions_);
  }
}

void PerceptionSystem::retire_noises() {
  recent_.insert(recent_.end(), std::make_move_iterator(sounding_.begin()),
                 std::make_move_iterator(sounding_.end()));
  sounding_.clear();
  const auto newest =
      recent_.end() - static_cast<std::ptrdiff_t>(std::min(recent_.size(), max_recent_noises));
  const double since = stage_.now() - recent_noise_seconds;
  recent_.erase(recent_.begin(), std::find_if(newest, recent_.end(),
                                              [&](const NoiseEvent& noise) { return noise.time >= since; }));
}

HearingReport PerceptionSystem::test_hearing(EntityId entity, const Vehicle& body, const Observer& row,
                                             const NoiseEvent& noise) const {
  const Senses& senses = row.definition->senses;
  return detail::test_noise(body.position, noise, senses.hearing, [&] {
    const Vec3 ear = body.position + Vec3{0, senses.eye_height, 0};
    return ask(stage_, {"occlusion", entity, noise.source.entity()}, occlusion_, noise.position, ear, noise)
        .value_or(1);
  });
}

void PerceptionSystem::listen(EntityId entity, const Vehicle& body, Observer& row) {
  const Senses& senses = row.definition->senses;
  near_noises_.clear();
  for (const NoiseBand& band : bands_) {
    if (band.noises.empty()) continue;
    const double range = detail::audible_range(band.loudest, senses.hearing);
    if (range < 0) break;
    band.index.query(body.position, widened(range), hits_);
    for (const std::uint32_t hit : hits_) near_noises_.push_back(band.noises[hit]);
  }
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
    stage_.raise({"heard", entity, noise.source.entity(), noise.position, noise.kind, heard.perceived})
        .value();
  }
  // Quietest first, so that of two noises made at once by one source the louder is kept.
  for (std::size_t index = heard_.size(); index-- > 0;) {
    const TargetId& source = heard_[index].event.source;
    if (source.entity() ? seeks(row, source.entity()) : static_cast<bool>(source)) {
      row.memory.note_noise(source, heard_[index], senses.memory.hearing_confidence);
    }
  }
}

}  // namespace wits
