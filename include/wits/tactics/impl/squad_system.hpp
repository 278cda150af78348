#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/list_checks.hpp>
#include <wits/tactics/places.hpp>
#include <wits/tactics/squad_system.hpp>

namespace wits {
namespace detail {

template <class Squads>
auto place_in_name_order(Squads& squads, std::string_view name) {
  return std::ranges::lower_bound(squads, name, {}, [](const Squad& squad) { return squad.name.view(); });
}

inline void note_enemy(Vector<SharedTarget>& enemies, const SharedTarget& word) {
  if (const auto known = std::ranges::find(enemies, word.target, &SharedTarget::target);
      known != enemies.end()) {
    *known = word;
    return;
  }
  if (enemies.size() >= Squad::max_enemies)
    enemies.erase(std::ranges::min_element(enemies, {}, &SharedTarget::time));
  enemies.insert(std::ranges::lower_bound(enemies, word.target, {}, &SharedTarget::target), word);
}

}  // namespace detail

WITS_IMPL void Squad::fields(Archive& archive) {
  archive.field("name", name, limits::name);
  archive.field("options", options);
  archive.field("members", members, limits::any.at_most_count(max_members));
  archive.field("target", target);
  archive.field("enemies", enemies, limits::any.at_most_count(max_enemies));
  archive.field("alert", alert);
  archive.field("level", level);
  archive.field("situation", situation);
  archive.field("command", command);
  archive.field("reason", reason);
  archive.field("is_forced", is_forced);
  archive.field("commanded_at", commanded_at, limits::duration);
  archive.field("next_assessment", next_assessment, limits::duration);
  archive.field("ordered_target", ordered_target);
  archive.field("goal", goal, limits::coordinate);
  archive.field("facing", facing, Limits::between(-2, 2));
  archive.field("pace", pace, limits::fraction);
  if (!archive.is_validating()) return;
  archive.require(facing.y == 0 && std::abs(length(facing) - 1) < 1e-3F, "facing",
                  "must be level, and 1 long");
  EntityId previous;
  for (const SharedTarget& enemy : enemies) {
    archive.require(enemy.target && previous < enemy.target, "enemies",
                    "must be entities, once each, in id order");
    previous = enemy.target;
  }
  for (const SquadMember& member : members)
    archive.require(member.slot < max_members, "members", "a slot is out of range");
}

WITS_IMPL const Squad* SquadSystem::find(std::string_view squad) const {
  const auto found = detail::place_in_name_order(squads_, squad);
  return found != squads_.end() && found->name == squad ? &*found : nullptr;
}

WITS_IMPL const Squad* SquadSystem::squad_of(EntityId member) const {
  const std::uint32_t* index = squad_index_.find(member);
  return index != nullptr ? &squads_[*index] : nullptr;
}

WITS_IMPL Result<Squad*> SquadSystem::expect(std::string_view squad) {
  if (const Squad* found = find(squad)) return const_cast<Squad*>(found);
  NearestName nearest(squad);
  for (const Squad& known : squads_) nearest.consider(known.name);
  return Error(ErrorCode::unknown_name, "squad", nearest.unknown("squad"));
}

WITS_IMPL void SquadSystem::index_members(std::size_t first_squad) {
  for (auto index = static_cast<std::uint32_t>(first_squad); index < squads_.size(); ++index) {
    for (const SquadMember& member : squads_[index].members) squad_index_.emplace(member.entity, index);
  }
}

WITS_IMPL Result<void> SquadSystem::set_squad(const Name& squad, const SquadOptions& options) {
  WITS_TRY(validate("squad", squad, limits::name));
  WITS_TRY(validate(options));
  auto at = detail::place_in_name_order(squads_, squad);
  if (at == squads_.end() || at->name != squad) {
    at = squads_.insert(at, Squad{.name = squad});
    index_members(static_cast<std::size_t>(at - squads_.begin()));
  }
  at->options = options;
  regroup(*at);
  return {};
}

WITS_IMPL bool SquadSystem::remove_squad(std::string_view squad) {
  const Squad* found = find(squad);
  if (found == nullptr) return false;
  for (const SquadMember& member : found->members) {
    dismiss(member.entity);
    squad_index_.erase(member.entity);
  }
  const std::ptrdiff_t index = found - squads_.data();
  squads_.erase(squads_.begin() + index);
  index_members(static_cast<std::size_t>(index));
  return true;
}

WITS_IMPL Result<void> SquadSystem::join(std::string_view squad, EntityId entity) {
  const Result<Squad*> found = expect(squad);
  WITS_TRY(found);
  WITS_TRY(stage_.entities().expect(entity));
  Squad& joined = **found;
  if (squad_of(entity) == &joined) return {};
  if (joined.members.size() >= Squad::max_members)
    return Error(ErrorCode::limit_exceeded, "squad",
                 detail::concat("has ", Squad::max_members, " members already"));
  leave(entity);
  const Vec3 heading = on_ground(std::as_const(stage_).entities()[entity].heading);
  if (joined.members.empty() && length(heading) > 1e-3F) joined.facing = unit(heading);
  joined.members.push_back({.entity = entity});
  squad_index_.emplace(entity, static_cast<std::uint32_t>(&joined - squads_.data()));
  if (joined.command == SquadCommand::follow) regroup(joined);
  return {};
}

WITS_IMPL bool SquadSystem::leave(EntityId member) {
  Squad* squad = own_squad(member);
  if (squad == nullptr) return false;
  const bool has_led = squad->leader() == member;
  dismiss(member);
  std::erase_if(squad->members, [&](const SquadMember& listed) { return listed.entity == member; });
  squad_index_.erase(member);
  if (has_led || squad->command == SquadCommand::follow) regroup(*squad);
  if (has_led) announce(event_names::squad_leader, *squad, squad->name);
  return true;
}

WITS_IMPL Result<void> SquadSystem::set_leader(EntityId member) {
  Squad* squad = own_squad(member);
  if (squad == nullptr) return Error(ErrorCode::not_found, "member", "is in no squad");
  if (squad->leader() == member) return {};
  const auto promoted = std::ranges::find(squad->members, member, &SquadMember::entity);
  std::rotate(squad->members.begin(), promoted, promoted + 1);
  regroup(*squad);
  announce(event_names::squad_leader, *squad, squad->name);
  return {};
}

WITS_IMPL Result<void> SquadSystem::command(std::string_view squad, std::optional<SquadCommand> forced) {
  const Result<Squad*> found = expect(squad);
  WITS_TRY(found);
  WITS_TRY(validate("command", forced));
  (*found)->is_forced = forced.has_value();
  (*found)->next_assessment = 0;
  if (forced) adopt(**found, {*forced, "commanded"});
  return {};
}

WITS_IMPL Result<void> SquadSystem::set_goal(std::string_view squad, std::optional<Vec3> goal) {
  const Result<Squad*> found = expect(squad);
  WITS_TRY(found);
  WITS_TRY(validate("goal", goal, limits::coordinate));
  Squad& led = **found;
  if (led.goal != goal && led.command == SquadCommand::follow && led.leader())
    led.members[0].needs_order = true;
  led.goal = goal;
  return {};
}

WITS_IMPL Result<void> SquadSystem::report(EntityId member, double morale, bool in_cover) {
  WITS_TRY(stage_.entities().expect(member, "member"));
  if (!(std::abs(morale) <= 1)) return validate("morale", morale, Limits::between(-1, 1));
  if (Squad* squad = own_squad(member)) {
    SquadMember& own = *std::ranges::find(squad->members, member, &SquadMember::entity);
    own.morale = morale;
    own.in_cover = in_cover;
  }
  return {};
}

WITS_IMPL Result<void> SquadSystem::report_enemy(EntityId member, EntityId enemy, Vec3 position) {
  WITS_TRY(stage_.entities().expect(enemy, "enemy"));
  return post({member, enemy, position});
}

WITS_IMPL Result<void> SquadSystem::share_target(EntityId member, EntityId enemy, Vec3 position) {
  if (enemy != EntityId{}) WITS_TRY(stage_.entities().expect(enemy, "enemy"));
  return post({member, enemy, position, true});
}

WITS_IMPL Result<void> SquadSystem::raise_alert(EntityId member, PackLevel level) {
  WITS_TRY(validate("level", level));
  return post({.member = member, .level = level});
}

WITS_IMPL Result<void> SquadSystem::post(const Report& report) {
  WITS_TRY(stage_.entities().expect(report.member, "member"));
  if (!is_in_world(report.position)) return validate("position", report.position, limits::coordinate);
  if (!is_collecting_) {
    apply(report);
  } else if (squad_of(report.member) != nullptr) {
    reports_.push_back(report);
    reports_.back().sequence = static_cast<std::uint32_t>(reports_.size());
  }
  return {};
}

WITS_IMPL void SquadSystem::apply(const Report& report) {
  Squad* squad = own_squad(report.member);
  if (squad == nullptr) return;
  const SharedTarget word{report.enemy, report.position, stage_.now(), squad->options.confidence};
  if (report.enemy) detail::note_enemy(squad->enemies, word);
  if (report.is_target) squad->target = word;
  squad->alert.raise(report.level, stage_.now(), squad->options.alert_duration);
  note_level(*squad);
}

WITS_IMPL void SquadSystem::note_level(Squad& squad) {
  const PackLevel level = squad.alert.level(stage_.now());
  if (std::exchange(squad.level, level) != level)
    announce(event_names::pack_alert, squad, enum_names(level)[static_cast<std::size_t>(level)]);
}

WITS_IMPL void SquadSystem::announce(std::string_view what, const Squad& squad, std::string_view detail) {
  const Vehicle* leader = std::as_const(stage_).entities().find(squad.leader());
  if (leader == nullptr) return;
  stage_.raise({what, squad.leader(), {}, is_in_world(leader->position) ? leader->position : Vec3{}, detail})
      .value();
}

WITS_IMPL bool SquadSystem::invalidate_target(std::string_view squad) {
  auto* found = const_cast<Squad*>(find(squad));
  return found != nullptr && std::exchange(found->target, std::nullopt).has_value();
}

WITS_IMPL void SquadSystem::forget_enemy(EntityId enemy) {
  if (!enemy) return;
  std::erase_if(reports_, [&](const Report& report) { return report.enemy == enemy; });
  for (Squad& squad : squads_) {
    std::erase_if(squad.enemies, [&](const SharedTarget& known) { return known.target == enemy; });
    if (squad.target && squad.target->target == enemy) squad.target.reset();
    if (squad.ordered_target == enemy) squad.next_assessment = 0;
  }
}

WITS_IMPL void SquadSystem::sense() {
  is_collecting_ = true;
  for (Squad& squad : squads_) {
    const auto has_lapsed = [&](const SharedTarget& word) {
      return !word.is_fresh(stage_.now(), squad.options.target_lifetime) ||
             (word.target && !stage_.entities().contains(word.target));
    };
    std::erase_if(squad.enemies, has_lapsed);
    if (squad.target && has_lapsed(*squad.target)) squad.target.reset();
    note_level(squad);
  }
}

WITS_IMPL void SquadSystem::commit() {
  is_collecting_ = false;
  std::ranges::sort(reports_, [](const Report& a, const Report& b) {
    return std::tie(b.member, a.sequence) < std::tie(a.member, b.sequence);
  });
  for (const Report& report : reports_) apply(report);
  reports_.clear();
}

WITS_IMPL void SquadSystem::forget(EntityId entity) {
  leave(entity);
  forget_enemy(entity);
}

WITS_IMPL void SquadSystem::check_members(Archive& archive) {
  Vector<EntityId> all;
  for (std::size_t index = 0; index < squads_.size(); ++index) {
    archive.require(index == 0 || squads_[index - 1].name < squads_[index].name, "squads",
                    "must be listed once each, in name order");
    for (const SquadMember& member : squads_[index].members) {
      archive.require(stage_.entities().contains(member.entity), "squads", "a member does not exist");
      all.push_back(member.entity);
    }
  }
  const std::size_t repeat = detail::first_repeat(all.size(), [&](std::size_t index) { return all[index]; });
  archive.require(repeat == all.size(), "squads", "an entity is a member twice");
}

WITS_IMPL void SquadSystem::fields(Archive& archive) {
  if (archive.is_loading()) {
    for (const Squad& squad : squads_) {
      for (const SquadMember& member : squad.members) squad_index_.erase(member.entity);
    }
  }
  archive.field("squads", squads_);
  if (archive.is_validating() && archive.ok()) check_members(archive);
  if (archive.is_loading() && archive.ok()) index_members(0);
}

WITS_IMPL Value SquadSystem::explain(EntityId entity) const {
  const Squad* squad = squad_of(entity);
  if (squad == nullptr) return {};
  Value told = Value::object({{"squad", squad->name},
                              {"is_leader", squad->leader() == entity},
                              {"alert", to_value(squad->level)},
                              {"target", to_value(squad->target)}});
  if (!squad->options.gives_orders) return told;
  told.append("command", to_value(squad->command));
  told.append("reason", squad->reason);
  told.append("situation", to_value(squad->situation));
  return told;
}

WITS_IMPL void SquadSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  for (const Squad& squad : squads_) {
    const Vehicle* leader = entities.find(squad.leader());
    if (leader == nullptr) continue;
    const DrawStyle style{"squads", 0x3E8EDE, 0.5F, squad.leader()};
    for (const SquadMember& member : std::span(squad.members).subspan(1)) {
      if (const Vehicle* body = entities.find(member.entity))
        draw.line(leader->position, body->position, style);
    }
    if (squad.options.gives_orders)
      draw.text(leader->position, enum_names(squad.command)[static_cast<std::size_t>(squad.command)], style);
    if (squad.target) draw.circle(squad.target->position, 0.6F, {"squads", 0xE5484D, 0.8F, squad.leader()});
  }
}

WITS_IMPL void report_death(Stage& stage, EntityId entity) {
  if (auto* places = stage.find<PlaceSystem>()) places->release_all(entity);
  if (auto* orders = stage.find<OrderSystem>()) {
    orders->cancel(entity, "died");
    orders->drop_target(entity);
  }
  if (auto* squads = stage.find<SquadSystem>()) squads->forget(entity);
}

}  // namespace wits
