#pragma once

// How an entity becomes a character, and stops being one.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/characters/impl/character.hpp>
#include <wits/characters/walls.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/core/detail/spawn.hpp>

namespace wits {

WITS_IMPL CharacterSystem::CharacterSystem(Stage& stage)
    : stage_(stage),
      names_(detail::NameBook::of(stage)),
      perception_(stage.add_system<PerceptionSystem>()),
      relations_(stage.add_system<Relations>()),
      places_(stage.add_system<PlaceSystem>()),
      orders_(stage.add_system<OrderSystem>()),
      squads_(stage.add_system<SquadSystem>()),
      brains_(stage.add_system<BrainRegistry>()),
      crowd_(stage.add_system<CrowdSystem>()),
      nav_(stage.add_system<NavSystem>()) {
  constexpr std::size_t usual_fight = 16;
  blows_.reserve(usual_fight);
  pending_blows_.reserve(usual_fight);
  attackers_.reserve(usual_fight);
  sieges_.reserve(usual_fight);
  in_view_.reserve(usual_fight);
}

WITS_IMPL Result<void> CharacterSystem::set_map(const Shared<NavMap>& map, double sound_through_walls) {
  return use_map(stage_, map, sound_through_walls);
}

WITS_IMPL Result<Character*> CharacterSystem::expect(EntityId entity, std::string_view argument) {
  WITS_TRY(stage_.entities().expect(entity, argument));
  if (Character* found = characters_.find(entity)) return found;
  return Error(ErrorCode::not_found, argument, "the entity is no character or actor");
}

WITS_IMPL detail::Kit* CharacterSystem::kit_of(const Character& character) const {
  const auto found = std::ranges::find(kits_, character.mind, &Named<detail::Kit*>::name);
  return found != kits_.end() ? found->value : nullptr;
}

WITS_IMPL void CharacterSystem::for_each(FunctionRef<void(EntityId, const Character&)> visit) const {
  characters_.for_each(stage_.entities(), visit);
}

WITS_IMPL void CharacterSystem::for_each_friend(EntityId character, float range,
                                                FunctionRef<void(EntityId)> visit) {
  const Vehicle* body = std::as_const(stage_).entities().find(character);
  if (body == nullptr) return;
  stage_.entities().find_near(body->position, range, nearby_);
  for (const EntityId other : nearby_) {
    if (other != character && find(other) != nullptr && is_alive(other) &&
        relations_.is_friendly(other, character)) {
      visit(other);
    }
  }
}

WITS_IMPL Result<void> CharacterSystem::check_side(const Name& faction, const Name& species) const {
  for (const auto& [group, argument] : {std::pair(&faction, "faction"), std::pair(&species, "species")}) {
    WITS_TRY(validate(argument, *group));
    if (relations_.find_group(*group) == nullptr)
      WITS_TRY(names_->vet(detail::NameKind::group, *group, argument));
  }
  return {};
}

WITS_IMPL Result<void> CharacterSystem::can_enlist(EntityId entity, const detail::Enlisting& how) const {
  if (entity) WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(check_side(how.faction, how.species));
  if (how.rules.target != EntityId{}) WITS_TRY(stage_.entities().expect(how.rules.target, "target"));
  const Character* known = characters_.find(entity);
  if (known == nullptr) return {};
  if (known->is_dead()) return Error(ErrorCode::wrong_state, "entity", "is dead; remove its character first");
  if (known->mind.empty() || how.mind.empty()) return {};
  return Error(known->mind == how.mind ? ErrorCode::duplicate : ErrorCode::conflict, "entity",
               detail::concat("has a mind already, which ", detail::quote(known->mind),
                              " owns; remove its character first"));
}

WITS_IMPL Character& CharacterSystem::restore(EntityId entity, const Name& mind) {
  Character* known = characters_.find(entity);
  Character& character =
      known != nullptr ? *known
                       : characters_.emplace(entity, Character{.home = stage_.entities()[entity].position,
                                                               .rules = {.foes = Foes::none}});
  if (!mind.empty()) character.mind = mind;
  return character;
}

WITS_IMPL Character& CharacterSystem::enlist(EntityId entity, const detail::Enlisting& how) {
  Character& character = restore(entity, how.mind);
  if (!how.faction.empty()) relations_.set_group(entity, how.faction).value();
  if (!how.species.empty()) relations_.set_species(entity, how.species).value();
  if (how.mind.empty()) return character;
  character.home = stage_.entities()[entity].position;
  character.rules = how.rules;
  character.route.assign(how.route.begin(), how.route.end());
  character.next_waypoint = 0;
  character.zones.clear();
  return character;
}

WITS_IMPL Result<void> CharacterSystem::show(EntityId entity,
                                             const std::optional<PerceivableOptions>& perceivable) {
  if (!perceivable && perception_.is_target(entity)) return {};
  return perception_.add_target(entity, perceivable.value_or(PerceivableOptions{}));
}

WITS_IMPL Result<void> CharacterSystem::admit(const CharacterOptions& options) const {
  WITS_TRY(validate(options));
  WITS_TRY(brains_.expect_defined(options.brain));
  if (crowd_.find_style(options.style) == nullptr)
    return Error(ErrorCode::unknown_name, "style", "the crowd has no style " + detail::quote(options.style));
  const Squad* squad = squads_.find(options.squad);
  if (squad != nullptr && squad->members.size() >= Squad::max_members)
    return Error(ErrorCode::limit_exceeded, "squad", detail::concat("holds at most ", Squad::max_members));
  for (const Squad& other : squad == nullptr ? squads_.squads() : std::span<const Squad>{})
    WITS_TRY(names_->check_against(detail::NameKind::squad, options.squad, other.name, "squad"));
  return can_enlist({}, {own_mind, options.faction, options.species, {.target = options.target}});
}

WITS_IMPL Result<EntityId> CharacterSystem::spawn(const CharacterOptions& options) {
  WITS_TRY(admit(options));
  return detail::spawn(stage_.entities(),
                       {.position = options.position,
                        .heading = options.heading,
                        .user_id = options.user_id,
                        .name = options.name},
                       [&](EntityId entity) { return add(entity, options); });
}

WITS_IMPL Result<void> CharacterSystem::add(EntityId entity, const CharacterOptions& options) {
  const detail::Enlisting how{
      own_mind, options.faction, options.species, {.target = options.target}, options.route};
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(admit(options));
  WITS_TRY(can_enlist(entity, how));
  // Perception refuses while it is sensing, and then nothing has changed yet.
  if (options.senses) WITS_TRY(perception_.add_observer(entity, *options.senses));
  WITS_TRY(show(entity, options.perceivable));
  if (options.target && options.senses) WITS_TRY(show(options.target, {}));
  if (crowd_.find(entity) == nullptr) {
    WITS_TRY(crowd_.add(
        entity, {.style = options.style, .speed = options.speed, .radius = options.radius, .quiet = true}));
  }
  if (options.moved_by_game) stage_.entities()[entity].moved_by_game = true;
  if (!options.squad.empty()) {
    if (squads_.find(options.squad) == nullptr) WITS_TRY(squads_.set_squad(options.squad));
    WITS_TRY(squads_.join(options.squad, entity));
  }
  enlist(entity, how).zones.reserve(2);
  return detail::give_brain(brains_, entity, options.brain);
}

WITS_IMPL Result<void> CharacterSystem::add_actor(EntityId entity, const ActorOptions& options) {
  const detail::Enlisting how{{}, options.faction, options.species};
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(validate(options));
  WITS_TRY(can_enlist(entity, how));
  const Name& faction = relations_.faction(entity);
  if (!faction.empty() && !options.faction.empty() && faction != options.faction) {
    return Error(ErrorCode::conflict, "entity",
                 detail::concat("is in the faction ", detail::quote(faction),
                                ", and can be in only one; use that name, or change it with "
                                "Relations::set_group"));
  }
  WITS_TRY(show(entity, options.perceivable));
  const bool is_new = find(entity) == nullptr;
  Character& character = enlist(entity, how);
  if (!is_new) return {};
  character.health = options.health;
  character.food = options.food;
  character.zones.reserve(2);
  return crowd_.find(entity) == nullptr && !crowd_.has_body(entity) ? crowd_.add_body(entity)
                                                                    : Result<void>{};
}

WITS_IMPL Result<void> CharacterSystem::remove(EntityId entity) {
  const Result<Character*> character = expect(entity, "entity");
  WITS_TRY(character);
  if (std::ranges::any_of(kits_, [](const auto& kit) { return kit.value->running_brains > 0; }))
    return Error(ErrorCode::wrong_state, "remove", "cannot be called from inside a kit's state or behaviour");
  const bool had_mind = !(*character)->mind.empty();
  stage_.defer_removals([&] {
    if (had_mind) brains_.remove(entity);
    for (const Named<detail::Kit*>& kit : kits_) kit.value->dismiss(entity);
    characters_.erase(entity);
    perception_.remove_target(entity);
    (void)relations_.set_group(entity, {});
    (void)relations_.set_species(entity, {});
    if (had_mind || crowd_.find(entity) == nullptr) crowd_.remove(entity);
    if (!had_mind) return;
    places_.release_all(entity);
    squads_.leave(entity);
    orders_.cancel(entity);
    (void)orders_.set_veto(entity, {});
    perception_.remove_observer(entity);
  });
  return {};
}

// The brain stops here, while its tasks can still reach the character.
WITS_IMPL void CharacterSystem::forget(EntityId entity) {
  if (find(entity) == nullptr) return;
  brains_.remove(entity);
  characters_.erase(entity);
}

WITS_IMPL Result<void> CharacterSystem::set_rules(EntityId character, const EnemyRules& rules) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  WITS_TRY(validate(rules));
  if (rules.target != EntityId{}) WITS_TRY(stage_.entities().expect(rules.target, "target"));
  if (rules.target && perception_.is_observer(character)) WITS_TRY(show(rules.target, {}));
  if (rules.target != (*found)->rules.target && rules.target != (*found)->knows.enemy.entity)
    (*found)->knows.drop();
  (*found)->rules = rules;
  return {};
}

WITS_IMPL Result<void> CharacterSystem::set_route(EntityId character, std::span<const Vec3> route) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  Vector<Vec3> waypoints(route.begin(), route.end());
  WITS_TRY(validate("route", waypoints, detail::route_limits));
  (*found)->route = std::move(waypoints);
  (*found)->next_waypoint = 0;
  return {};
}

WITS_IMPL void CharacterSystem::fields(Archive& archive) {
  archive.field("deaths", deaths_);
  characters_.fields(archive, "characters", stage_.entities());
  archive.field("blows", blows_);
  archive.field("pending_blows", pending_blows_);
}

}  // namespace wits
