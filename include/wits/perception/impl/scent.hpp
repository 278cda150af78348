#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <wits/perception/detail/sensing.hpp>
#include <wits/perception/scent.hpp>

namespace wits::detail {

/// Metres that a fresh mark carries in still air, to a nose of keenness 1.
inline constexpr double still_air_reach = 6;
/// Metres a second beyond which more wind carries a scent no farther.
inline constexpr double strongest_useful_wind = 4;
inline constexpr double freshest_smell = 0.7;

inline Vec3 useful_wind(Vec3 wind) { return truncate(on_ground(wind), strongest_useful_wind); }

inline SmellReport test_mark(const ScentMark& mark, Vec3 nose, double keenness, Vec3 wind) {
  const Vec3 offset = on_ground(nose - mark.position);
  SmellReport report{.verdict = SenseVerdict::range, .position = mark.position, .distance = length(offset)};
  const double downwind = report.distance > 0 ? double{dot(wind, offset)} / report.distance : 0;
  report.range =
      static_cast<float>(still_air_reach * keenness * mark.strength * math::larger(1 + downwind / 2, 0.0));
  if (!(report.distance < report.range)) return report;
  report.strength = freshest_smell * mark.strength * fade(double{report.distance} / report.range);
  if (report.strength > 0) report.verdict = SenseVerdict::sensed;
  return report;
}

/// Marks come oldest first. The newest that smells nearly as strong as any gives the place, so that a hunter
/// who stands on one mark is led on to the next.
inline void follow_trail(SmellReport& best, const SmellReport& newer) {
  constexpr double nearly = 0.9;
  const double strongest = math::larger(best.strength, newer.strength);
  if (newer.strength >= nearly * strongest) best = newer;
  best.strength = strongest;
}

WITS_IMPL void ScentTrails::set_source(EntityId source, float scent) {
  Trail* trail = trails_.find(source);
  if (trail == nullptr && scent == 0) return;
  if (trail == nullptr) trail = &trails_.emplace(source, Trail{});
  trail->scent = scent;
  trail->marks.reserve(max_marks);
}

WITS_IMPL void ScentTrails::advance(const EntityManager& entities, double now, double dt) {
  if (!regulator_.ready(now, rate) || trails_.size() == 0) return;
  is_indexed_ = false;
  const double seconds = math::larger(1 / rate, dt);
  const Vec3 drift = options.wind * static_cast<float>(seconds);
  const auto loss = static_cast<float>(options.fade * seconds);
  trails_.for_each(entities, [&](EntityId source, Trail& trail) {
    Vector<ScentMark>& marks = trail.marks;
    for (ScentMark& mark : marks) mark = {mark.position + drift, mark.strength - loss};
    std::erase_if(marks,
                  [](const ScentMark& mark) { return mark.strength <= 0 || !is_in_world(mark.position); });
    const Vehicle& body = entities[source];
    if (!body.active || trail.scent == 0) return;
    if (!marks.empty() && distance(marks.back().position, body.position) < options.spacing) {
      marks.back().strength = math::larger(marks.back().strength, trail.scent);
      return;
    }
    if (marks.size() == max_marks) marks.erase(marks.begin());
    marks.push_back({body.position, trail.scent});
  });
}

WITS_IMPL void ScentTrails::index(const EntityManager& entities) {
  positions_.clear();
  heights_.clear();
  indexed_.clear();
  trails_.for_each(entities, [&](EntityId source, const Trail& trail) {
    for (const ScentMark& mark : trail.marks) {
      positions_.push_back(on_ground(mark.position));
      heights_.push_back(mark.position.y);
      indexed_.push_back({source, mark.strength});
    }
  });
  index_.build(positions_);
  is_indexed_ = true;
}

WITS_IMPL std::span<const ScentTrails::Whiff> ScentTrails::sniff(const EntityManager& entities, Vec3 nose,
                                                                 double keenness) {
  whiffs_.clear();
  if (trails_.size() == 0) return whiffs_;
  if (!is_indexed_) index(entities);
  const Vec3 wind = useful_wind(options.wind);
  index_.query(on_ground(nose), widened(still_air_reach * keenness * (1 + length(wind) / 2.0)), hits_);
  for (const std::uint32_t hit : hits_) {
    const auto [source, strength] = indexed_[hit];
    const ScentMark mark{{positions_[hit].x, heights_[hit], positions_[hit].z}, strength};
    const SmellReport report = test_mark(mark, nose, keenness, wind);
    if (report.verdict != SenseVerdict::sensed) continue;
    if (whiffs_.empty() || whiffs_.back().source != source) {
      whiffs_.push_back({source, report});
    } else {
      follow_trail(whiffs_.back().report, report);
    }
  }
  return whiffs_;
}

WITS_IMPL SmellReport ScentTrails::explain(EntityId source, Vec3 nose, double keenness) const {
  SmellReport best;
  for (const ScentMark& mark : marks(source)) {
    const SmellReport report = test_mark(mark, nose, keenness, useful_wind(options.wind));
    const bool is_closer =
        best.verdict == SenseVerdict::silent || report.range - report.distance >= best.range - best.distance;
    if (is_closer || report.strength > 0 || best.strength > 0) follow_trail(best, report);
  }
  return best;
}

WITS_IMPL void ScentTrails::fields(Archive& archive, const EntityManager& entities,
                                   FunctionRef<bool(EntityId)> is_target) {
  options.fields(archive);
  archive.field("next_drift", regulator_);
  trails_.fields(archive, "trails", entities, [&](EntityId source, Trail& trail) {
    archive.require(!archive.is_validating() || is_target(source), "entity", "must be a target");
    archive.field("scent", trail.scent, limits::fraction);
    archive.field("marks", trail.marks, limits::any.at_most_count(max_marks));
    if (archive.is_loading()) trail.marks.reserve(max_marks);
  });
  if (archive.is_loading()) is_indexed_ = false;
}

}  // namespace wits::detail
