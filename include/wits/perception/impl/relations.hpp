#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/definitions.hpp>
#include <wits/perception/detail/group_names.hpp>
#include <wits/perception/relations.hpp>

namespace wits {
namespace detail {

inline std::uint64_t hash_of_group(const Name& name, const GroupRelations& relations) {
  return hash_of(std::array{hash_of(name), hash_of(relations)});
}

}  // namespace detail

WITS_IMPL Relations::Relations(Stage& stage) : stage_(stage), names_(detail::NameBook::of(stage)) {
  stage.keep_definitions(this, [this] {
    return [this, groups = groups_, species = species_, hash = groups_hash_] {
      groups_ = groups;
      species_ = species;
      groups_hash_ = hash;
    };
  });
}

WITS_IMPL Result<void> Relations::check_group(const Name& group, std::string_view argument) const {
  return find_group(group) != nullptr ? Result<void>{}
                                      : names_->vet(detail::NameKind::group, group, argument);
}

WITS_IMPL Result<void> Relations::define_group(const Name& group, GroupRelations relations) {
  return define(groups_, group, std::move(relations));
}

WITS_IMPL Result<void> Relations::define_species(const Name& species, GroupRelations relations) {
  return define(species_, species, std::move(relations));
}

WITS_IMPL Result<void> Relations::define(Registry<GroupRelations>& among, const Name& group,
                                         GroupRelations relations) {
  WITS_TRY(validate("group", group, limits::name));
  WITS_TRY(validate(relations));
  const Value lists = to_value(relations);
  detail::NameList names;
  names.note(group, detail::NameKind::group, detail::NameRole::defines);
  detail::note_group_lists(names, detail::Trail(&lists));
  WITS_TRY(names_->admit(
      names, detail::concat(&among == &groups_ ? "group/" : "kin/", group),
      [&](detail::NameList& in_play) { detail::note_groups_in_play(in_play, *this, stage_.entities()); }));
  stage_.note_redefinition(this);
  // A sum, so that the order of definition does not count.
  if (const GroupRelations* old = among.find(group)) groups_hash_ -= detail::hash_of_group(group, *old);
  groups_hash_ += detail::hash_of_group(group, relations);
  among.remove(group);
  return among.add(group, std::move(relations));
}

WITS_IMPL Relations::Member& Relations::enrol(EntityId entity) {
  Member* found = members_.find(entity);
  return found != nullptr ? *found : members_.emplace(entity, Member{});
}

WITS_IMPL Result<void> Relations::set_group(EntityId entity, const Name& group) {
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(validate("group", group));
  WITS_TRY(check_group(group, "group"));
  enrol(entity).group = group;
  return {};
}

WITS_IMPL Result<void> Relations::set_species(EntityId entity, const Name& species) {
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(validate("species", species));
  WITS_TRY(check_group(species, "species"));
  enrol(entity).species = species;
  return {};
}

WITS_IMPL Result<void> Relations::set_team(EntityId entity, std::uint32_t team) {
  WITS_TRY(stage_.entities().expect(entity));
  enrol(entity).team = team;
  return {};
}

WITS_IMPL Result<void> Relations::set_attitude(EntityId entity, EntityId other,
                                               std::optional<Attitude> attitude) {
  const EntityManager& entities = stage_.entities();
  WITS_TRY(entities.expect(entity));
  WITS_TRY(entities.expect(other, "other"));
  WITS_TRY(validate("attitude", attitude));
  Vector<Feeling>& feelings = enrol(entity).feelings;
  std::erase_if(feelings,
                [&](const Feeling& old) { return old.other == other || !entities.contains(old.other); });
  if (attitude)
    feelings.insert(std::ranges::lower_bound(feelings, other, {}, &Feeling::other), {other, *attitude});
  return {};
}

WITS_IMPL std::size_t Relations::treaty_position(const Name& group, const Name& other) const {
  const auto at = std::ranges::partition_point(treaties_, [&](const Treaty& treaty) {
    return std::tie(treaty.group, treaty.other) < std::tie(group, other);
  });
  return static_cast<std::size_t>(at - treaties_.begin());
}

WITS_IMPL const Relations::Treaty* Relations::find_treaty(const Name& group, const Name& other) const {
  const std::size_t at = treaty_position(group, other);
  const bool exists = at < treaties_.size() && treaties_[at].group == group && treaties_[at].other == other;
  return exists ? &treaties_[at] : nullptr;
}

WITS_IMPL Result<void> Relations::set_group_attitude(const Name& group, const Name& other,
                                                     std::optional<Attitude> attitude) {
  WITS_TRY(validate("group", group, limits::name));
  WITS_TRY(validate("other", other, limits::name));
  WITS_TRY(validate("attitude", attitude));
  WITS_TRY(check_group(group, "group"));
  WITS_TRY(check_group(other, "other"));
  auto at = treaties_.begin() + static_cast<std::ptrdiff_t>(treaty_position(group, other));
  if (find_treaty(group, other) != nullptr) at = treaties_.erase(at);
  if (attitude) treaties_.insert(at, {group, other, *attitude});
  return {};
}

WITS_IMPL std::optional<Relation> Relations::feeling_of(const Name& group, const Member& other,
                                                        bool is_kin) const {
  for (const Name* theirs : {&other.group, &other.species}) {
    if (const Treaty* treaty = treaties_.empty() ? nullptr : find_treaty(group, *theirs))
      return Relation{treaty->attitude, AttitudeRule::between_groups};
  }
  if (group == other.group || group == other.species)
    return Relation{Attitude::friendly, AttitudeRule::same_group};
  for (const GroupRelations* lists : {groups_.find(group), species_.find(group)}) {
    if (lists == nullptr) continue;
    std::optional<Attitude> listed = other.group.empty() ? std::nullopt : lists->named(other.group);
    if (!listed && !other.species.empty()) listed = lists->named(other.species);
    if (!listed && !is_kin) listed = lists->unnamed();
    if (listed) return Relation{*listed, AttitudeRule::listed};
  }
  return std::nullopt;
}

WITS_IMPL Relation Relations::relation(EntityId entity, EntityId other) const {
  const EntityManager& entities = stage_.entities();
  if (!entities.contains(entity) || !entities.contains(other)) return {};
  const Member& one = member(entity);
  const auto feeling = std::ranges::lower_bound(one.feelings, other, {}, &Feeling::other);
  if (feeling != one.feelings.end() && feeling->other == other)
    return {feeling->attitude, AttitudeRule::personal};

  const Member& two = member(other);
  if (one.team != 0 && two.team != 0)
    return {one.team == two.team ? Attitude::friendly : Attitude::hostile, AttitudeRule::team};
  // "Anyone" leaves out one's own species, unless a faction comes between them.
  const bool is_kin = two.group.empty() && !two.species.empty() && two.species == one.species;
  for (const Name* group : {&one.group, &one.species}) {
    if (group->empty()) continue;
    if (const std::optional<Relation> felt = feeling_of(*group, two, is_kin)) return *felt;
  }
  for (const Name* group : {&one.group, &one.species}) {
    const GroupRelations* lists = group->empty() ? nullptr : find_group(*group);
    if (lists != nullptr && lists->otherwise != Attitude::ignore) return {lists->otherwise};
  }
  return {};
}

WITS_IMPL void Relations::Feeling::fields(Archive& archive) {
  archive.field("other", other, limits::any.not_empty());
  archive.field("attitude", attitude);
}

WITS_IMPL void Relations::Member::fields(Archive& archive) {
  archive.field("group", group);
  if (archive.seldom("species", !species.empty())) {
    archive.field("species", species);
  } else if (archive.is_loading()) {
    species = {};
  }
  archive.field("team", team);
  archive.field("feelings", feelings);
  archive.require(
      std::ranges::adjacent_find(feelings, std::ranges::greater_equal{}, &Feeling::other) == feelings.end(),
      "feelings", "must be listed once each, in id order");
}

WITS_IMPL void Relations::Treaty::fields(Archive& archive) {
  archive.field("group", group, limits::name);
  archive.field("other", other, limits::name);
  archive.field("attitude", attitude);
}

WITS_IMPL void Relations::fields(Archive& archive) {
  archive.definition("groups", groups_hash_);
  members_.fields(archive, "members", stage_.entities());
  archive.field("between_groups", treaties_);
  const auto is_out_of_order = [](const Treaty& a, const Treaty& b) {
    return std::tie(a.group, a.other) >= std::tie(b.group, b.other);
  };
  archive.require(std::ranges::adjacent_find(treaties_, is_out_of_order) == treaties_.end(), "between_groups",
                  "must be listed once each, in name order");
}

WITS_IMPL void Relations::definitions(Archive& archive) {
  if (!archive.is_validating()) return archive.value(groups_hash_);
  if (archive.is_loading()) names_->close();
  detail::list_definitions(
      archive, "groups", groups_, std::identity{},
      [&](const Name& named, const GroupRelations& lists) { return define_group(named, lists); });
  if (!archive.seldom("species", !species_.entries().empty())) return;
  detail::list_definitions(
      archive, "species", species_, std::identity{},
      [&](const Name& named, const GroupRelations& lists) { return define_species(named, lists); });
}

WITS_IMPL Value Relations::explain(EntityId entity) const {
  const Member* found = members_.find(entity);
  return found != nullptr ? to_value(*found) : Value{};
}

}  // namespace wits
