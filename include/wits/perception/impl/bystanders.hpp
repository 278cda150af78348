#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/perception/detail/bystanders.hpp>

namespace wits::detail {

WITS_IMPL void Bystanders::find_nearest(const SpatialIndex& all, Vec3 center, float reach, std::size_t enough,
                                        std::uint8_t& narrowings, Vector<std::uint32_t>& found) {
  constexpr std::uint8_t most_narrowings = 24;
  const auto holds_enough = [&](unsigned times, Vector<std::uint32_t>& within) {
    all.query(center, reach * (times % 2 == 0 ? 1 : 0.70710678F) / static_cast<float>(1U << (times / 2)),
              within);
    return within.size() >= enough;
  };
  if (!holds_enough(narrowings, found)) {
    while (narrowings > 0) {
      if (holds_enough(--narrowings, found)) break;
    }
    return;
  }
  for (; narrowings < most_narrowings && holds_enough(narrowings + 1U, hits_); ++narrowings) found = hits_;
}

WITS_IMPL void Bystanders::forget_targets() {
  targets_.clear();
  for (; kind_count_ > 0; --kind_count_) {
    Kind& kind = kinds_[kind_count_ - 1];
    kind.members.clear();
    kind.positions.clear();
    kind.is_indexed = false;
  }
}

WITS_IMPL void Bystanders::add_target(const Relations& relations, EntityId target, Vec3 position) {
  const Relations::Member& member = relations.member(target);
  const auto is_of = [&](const Kind& kind) {
    const Relations::Member& first = relations.member(targets_[kind.members.front()]);
    return first.team == member.team && first.species == member.species && first.group == member.group;
  };
  std::size_t kind = 0;
  while (kind < kind_count_ && kind + 1 < most_kinds && !is_of(kinds_[kind])) ++kind;
  kind_count_ = math::larger(kind_count_, kind + 1);
  if (kinds_.size() < kind_count_) kinds_.emplace_back();
  kinds_[kind].members.push_back(static_cast<std::uint32_t>(targets_.size()));
  kinds_[kind].positions.push_back(position);
  targets_.push_back(target);
}

/// Any member will tell, unless the observer has a feeling about it or it has just been removed.
WITS_IMPL Attitude Bystanders::attitude_to(const Relations& relations, EntityId observer,
                                           std::size_t kind) const {
  if (kind + 1 == most_kinds) return Attitude::hostile;
  for (const std::uint32_t member : kinds_[kind].members) {
    const Relation relation = relations.relation(observer, targets_[member]);
    if (relation.rule != AttitudeRule::personal && relations.stage_.entities().contains(targets_[member]))
      return relation.attitude;
  }
  return Attitude::ignore;
}

WITS_IMPL void Bystanders::add_those_who_matter(const Relations& relations, EntityId observer, Vec3 center,
                                                float reach, std::size_t enough, std::uint8_t narrowings,
                                                Vector<std::uint32_t>& found) {
  for (std::size_t number = 0; number < kind_count_; ++number) {
    const Attitude attitude = attitude_to(relations, observer, number);
    if (is_bystander(attitude)) continue;
    Kind& kind = kinds_[number];
    if (!std::exchange(kind.is_indexed, true)) kind.index.build(kind.positions);
    std::uint8_t hint = narrowings;
    attitude == Attitude::curious ? find_nearest(kind.index, center, reach, enough, hint, of_kind_)
                                  : kind.index.query(center, reach, of_kind_);
    for (const std::uint32_t hit : of_kind_) found.push_back(kind.members[hit]);
  }
  for (const Relations::Feeling& feeling : relations.member(observer).feelings) add_one(feeling.other, found);
}

WITS_IMPL void Bystanders::add_one(EntityId target, Vector<std::uint32_t>& found) const {
  const auto known = std::ranges::lower_bound(targets_, target);
  if (known != targets_.end() && *known == target)
    found.push_back(static_cast<std::uint32_t>(known - targets_.begin()));
}

}  // namespace wits::detail
