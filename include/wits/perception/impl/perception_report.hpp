#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <wits/perception/detail/sensing.hpp>
#include <wits/perception/perception_system.hpp>

namespace wits {
namespace detail {

inline constexpr std::size_t most_explained_targets = 8;
/// Metres, for a noise that carries without end.
inline constexpr double widest_noise_circle = 1000;

inline constexpr std::uint32_t watching_color = 0xF2C14E;
inline constexpr std::uint32_t seeing_color = 0xE5484D;
inline constexpr std::uint32_t noise_color = 0x4EA8F2;
inline constexpr std::uint32_t memory_color = 0xB07CF2;
inline constexpr std::uint32_t scent_color = 0x7CB342;

inline void draw_memory(DebugDraw& draw, EntityId entity, Vec3 from, const MemoryRecord& record,
                        bool is_seen) {
  const Vec3 known = record.last_known.position;
  if (record.awareness > 0) {
    draw.line(from, known,
              {"awareness", record.spotted ? seeing_color : watching_color,
               static_cast<float>(record.awareness), entity});
  }
  if (is_seen) return;
  const DrawStyle style{"memory", memory_color, static_cast<float>(record.confidence), entity};
  draw.line(from, known, style);
  draw.circle(known, 0.5F, style);
}

/// Heard outranks muffled, which outranks too far; then the higher level.
inline bool tells_more(const HearingReport& a, const HearingReport& b) {
  const auto rank = [](const HearingReport& report) {
    return std::tuple(report.verdict == SenseVerdict::sensed, report.verdict == SenseVerdict::wall,
                      report.transmission ? report.perceived : report.level);
  };
  return rank(a) >= rank(b);
}

}  // namespace detail

WITS_IMPL Result<PerceptionReport> PerceptionSystem::report(EntityId observer, EntityId target) const {
  const EntityManager& entities = stage_.entities();
  WITS_TRY(expect_observer(observer));
  WITS_TRY(entities.expect(target, "target"));
  const Observer& row = *observers_.find(observer);
  const Senses& senses = row.definition->senses;
  const Vehicle& body = entities[observer];
  const Vehicle& other = entities[target];
  WITS_TRY(validate("observer.position", body.position, limits::coordinate));
  WITS_TRY(validate("observer.heading", body.heading, limits::coordinate));
  WITS_TRY(validate("target.position", other.position, limits::coordinate));
  PerceptionReport found{.observer = observer,
                         .target = target,
                         .visible = sees(observer, target),
                         .memory = recall(observer, target)};

  // A callback may remove either, whose rows must last until the report is made.
  stage_.defer_removals([&] {
    const bool is_sought = target != observer && seeks(row, target);
    if (is_sought && body.active && other.active && senses.rate > 0) {
      const IndexedTarget indexed = as_indexed(target, other, *targets_.find(target));
      found.sight = test_sight(observer, body, row, indexed, other.position);
      found.touch = detail::nearness(found.sight.distance, senses.touch_range);
      if (indexed.footsteps > 0)
        found.footsteps = test_footsteps(observer, body, row, indexed, other.position);
    } else {
      found.sight = {.verdict = is_sought ? SenseVerdict::inactive : SenseVerdict::ignored,
                     .distance = distance(body.position, other.position),
                     .range = senses.sight.range,
                     .half_angle = senses.sight.half_angle};
      found.footsteps.verdict = found.sight.verdict;
    }
    // A trail outlasts its maker's going inactive.
    found.smell = is_sought && body.active && senses.rate > 0
                      ? trails_.explain(target, body.position, senses.smell)
                      : SmellReport{found.sight.verdict};
    if (is_sought && senses.smell <= 0) found.smell = {SenseVerdict::inactive};
    found.sight.angle = angle_between(body.heading, other.position - body.position);

    report_hearing(found, body, row);
  });
  return found;
}

WITS_IMPL void PerceptionSystem::report_hearing(PerceptionReport& found, const Vehicle& body,
                                                const Observer& row) const {
  found.hearing.threshold = row.definition->senses.hearing.threshold;
  if (!body.active || found.target == found.observer) {
    found.hearing.verdict = body.active ? SenseVerdict::ignored : SenseVerdict::inactive;
    return;
  }
  for (const NoiseEvent& noise : recent_) {
    if (noise.source.entity() != found.target) continue;
    const HearingReport hearing = test_hearing(found.observer, body, row, noise);
    if (found.noise && !detail::tells_more(hearing, found.hearing)) continue;
    found.hearing = hearing;
    found.noise = noise;
  }
}

WITS_IMPL Value PerceptionSystem::explain(EntityId entity) const {
  const EntityManager& entities = stage_.entities();
  const Observer* row = observers_.find(entity);
  if (row == nullptr || !entities.contains(entity)) return {};

  Vector<std::pair<float, EntityId>> nearest;
  targets_.for_each(entities, [&](EntityId target, const PerceivableOptions&) {
    const float apart = distance(entities[entity].position, entities[target].position);
    if (target != entity && seeks(*row, target) && math::is_finite(apart))
      nearest.emplace_back(apart, target);
  });
  const std::size_t count = math::smaller(nearest.size(), detail::most_explained_targets);
  std::ranges::partial_sort(nearest, nearest.begin() + static_cast<std::ptrdiff_t>(count));
  Vector<MemoryRecord> records;
  row->memory.recall(stage_.now(), records);
  Value reasons = Value::object({{"senses", row->definition->name},
                                 {"visible", to_value(row->visible)},
                                 {"memory", to_value(records)},
                                 {"last_heard", to_value(last_heard(entity))}});
  // Last, because a callback may remove the observer.
  Value reports = Value::array();
  for (const auto& [apart, target] : std::span(nearest).first(count)) {
    if (const Result<PerceptionReport> found = report(entity, target)) reports.push_back(to_value(*found));
  }
  reasons.append("targets", std::move(reports));
  return reasons;
}

WITS_IMPL void PerceptionSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  Vector<MemoryRecord> records;
  Vector<HearingOptions> ears;
  observers_.for_each(entities, [&](EntityId entity, const Observer& row) {
    const Vehicle& body = entities[entity];
    const Senses& senses = row.definition->senses;
    if (!body.active) return;
    if (std::ranges::find(ears, senses.hearing) == ears.end()) ears.push_back(senses.hearing);
    if (senses.rate > 0) {
      draw.cone(
          body.position, body.heading, senses.sight.range, static_cast<float>(senses.sight.half_angle),
          {"vision", row.visible.empty() ? detail::watching_color : detail::seeing_color, 0.25F, entity});
    }
    if (senses.rate > 0 && senses.touch_range > 0)
      draw.circle(body.position, senses.touch_range, {"touch", 0xF497C6, 0.25F, entity});
    row.memory.recall(stage_.now(), records);
    for (const MemoryRecord& record : records)
      detail::draw_memory(draw, entity, body.position, record, sees(entity, record.target.entity()));
  });
  targets_.for_each(entities, [&](EntityId entity, const PerceivableOptions& options) {
    for (const ScentMark& mark : trail(entity))
      draw.circle(mark.position, 0.2F, {"scent", detail::scent_color, mark.strength, entity});
    const Vehicle& body = entities[entity];
    const float steps = body.active ? as_indexed(entity, body, options).footsteps : 0;
    if (steps > 0) draw.circle(body.position, steps, {"footsteps", detail::noise_color, 0.25F, entity});
  });
  if (ears.empty()) ears.emplace_back();
  for (const NoiseEvent& noise : recent_) {
    double range = 0;
    for (const HearingOptions& ear : ears)
      range = math::larger(range, noise.range > 0 ? detail::carried_range(noise.range, ear)
                                                  : detail::audible_range(noise.loudness, ear));
    const double age = (stage_.now() - noise.time) / recent_noise_seconds;
    const EntityId source = entities.contains(noise.source.entity()) ? noise.source.entity() : EntityId{};
    draw.circle(noise.position, static_cast<float>(math::smaller(range, detail::widest_noise_circle)),
                {"noises", detail::noise_color, static_cast<float>(std::clamp(1 - age, 0.1, 1.0)), source});
  }
}

}  // namespace wits
