#pragma once

// The calls about single creatures and places.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/detail/spawn.hpp>
#include <wits/kits/creatures/detail/creatures.hpp>

namespace wits {
namespace detail {

inline Name place_tag(std::uint64_t user_id) { return detail::concat('#', user_id); }

inline Result<void> expect_need(const detail::creature::Mind& mind, std::string_view need) {
  if (detail::index_by_name(mind.species().needs, need) != detail::no_index) return {};
  return Error(ErrorCode::unknown_name, "need", detail::unknown_among(mind.species().needs, need, "need"));
}

}  // namespace detail

WITS_IMPL CreatureSystem::CreatureSystem(Stage& stage)
    : creatures_(make_shared_object<detail::Creatures>(stage)) {}

WITS_IMPL Result<void> CreatureSystem::set_map(const Shared<NavMap>& map, double sound_through_walls) {
  return creatures_->characters.set_map(map, sound_through_walls);
}

WITS_IMPL CrowdSystem& CreatureSystem::crowd() { return creatures_->crowd; }
WITS_IMPL PerceptionSystem& CreatureSystem::perception() { return creatures_->perception; }
WITS_IMPL Relations& CreatureSystem::relations() { return creatures_->relations; }
WITS_IMPL PlaceSystem& CreatureSystem::places() { return creatures_->places; }
WITS_IMPL OrderSystem& CreatureSystem::orders() { return creatures_->orders; }

WITS_IMPL Result<EntityId> CreatureSystem::spawn(std::string_view species, const CreatureOptions& options) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  WITS_TRY(breed);
  WITS_TRY(validate("yaw", options.yaw, limits::coordinate));
  WITS_TRY(creatures_->expect_unused(options.user_id, {}));
  WITS_TRY(creatures_->characters.can_enlist({}, {.faction = options.faction}));
  return detail::spawn(creatures_->stage.entities(),
                       {.position = options.position,
                        .heading = direction_of_yaw(options.yaw),
                        .max_speed = (*breed)->species.run_speed,
                        .moved_by_game = options.moved_by_game,
                        .user_id = options.user_id,
                        .name = options.name},
                       [&](EntityId entity) {
                         return creatures_->enlist(entity, **breed, options.is_actor, options.faction);
                       });
}

WITS_IMPL Result<void> CreatureSystem::add(EntityId entity, std::string_view species) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  WITS_TRY(breed);
  return creatures_->enlist(entity, **breed, false);
}

WITS_IMPL Result<void> CreatureSystem::add_actor(EntityId entity, std::string_view species) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  if (!breed && !species.empty() && relations().faction(entity) == species)
    return creatures_->characters.add_actor(entity);
  WITS_TRY(breed);
  return creatures_->enlist(entity, **breed, true);
}

WITS_IMPL Result<void> CreatureSystem::remove(EntityId entity) {
  WITS_TRY(creatures_->expect_creature(entity));
  return creatures_->characters.remove(entity);
}

WITS_IMPL const Creature* CreatureSystem::find(EntityId entity) const {
  const detail::creature::Mind* mind = creatures_->find_mind(entity);
  return mind != nullptr ? &mind->shown : nullptr;
}

WITS_IMPL EntityId CreatureSystem::find_by_user_id(std::uint64_t user_id) const {
  return creatures_->find_by_user_id(user_id);
}

WITS_IMPL void CreatureSystem::for_each(FunctionRef<void(EntityId, const Creature&)> visit) const {
  creatures_->minds.for_each(
      creatures_->entities(),
      [&](EntityId entity, const detail::creature::Mind& mind) { visit(entity, mind.shown); });
}

WITS_IMPL Result<void> CreatureSystem::set_transform(EntityId entity, Vec3 position, Vec3 velocity,
                                                     double yaw) {
  WITS_TRY(creatures_->expect_creature(entity));
  WITS_TRY(validate("position", position, limits::coordinate));
  WITS_TRY(validate("velocity", velocity, Limits::between(-1e6, 1e6)));
  WITS_TRY(validate("yaw", yaw, limits::coordinate));
  Vehicle& body = creatures_->stage.entities()[entity];
  body.position = position;
  body.velocity = velocity;
  body.heading = unit(direction_of_yaw(yaw));
  return {};
}

WITS_IMPL Result<void> CreatureSystem::set_enabled(EntityId entity, bool enabled) {
  WITS_TRY(creatures_->expect_creature(entity));
  Vehicle& body = creatures_->stage.entities()[entity];
  body.active = enabled;
  if (!enabled) body.velocity = {};
  return {};
}

WITS_IMPL Result<void> CreatureSystem::set_home(EntityId creature, Vec3 home) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_creature(creature);
  WITS_TRY(mind);
  WITS_TRY(validate("home", home, limits::coordinate));
  (*mind)->shown.home = home;
  return {};
}

WITS_IMPL Result<void> CreatureSystem::set_pose(EntityId creature, Animation animation,
                                                std::optional<Vec3> look_at) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  WITS_TRY(validate("animation", animation));
  WITS_TRY(validate("look_at", look_at, limits::coordinate));
  (*mind)->pose = animation;
  (*mind)->shown.look_at = look_at;
  return {};
}

WITS_IMPL Result<PlaceId> CreatureSystem::add_place(const Name& kind, Vec3 position, float radius,
                                                    std::uint64_t user_id) {
  return places().add({.kind = kind,
                       .position = position,
                       .radius = radius,
                       .capacity = Place::unlimited,
                       .tag = user_id != 0 ? detail::place_tag(user_id) : Name{}});
}

WITS_IMPL bool CreatureSystem::remove_place(std::uint64_t user_id) {
  return user_id != 0 && places().remove_tagged(detail::place_tag(user_id).view()) > 0;
}

WITS_IMPL Result<Name> CreatureSystem::add_obstacle(Vec3 position, float radius) {
  const ZoneSet& zones = creatures_->nav.zones();
  std::size_t number = zones.all().size();
  Name id;
  while (id.empty() || zones.find(id) != nullptr) id = detail::concat("obstacle-", ++number);
  WITS_TRY(
      creatures_->nav.set_zone({.id = id, .kind = ZoneKind::obstacle, .center = position, .radius = radius}));
  return id;
}

WITS_IMPL Result<void> CreatureSystem::order(EntityId creature, const Order& order) {
  WITS_TRY(creatures_->expect_thinker(creature));
  return orders().give(creature, order);
}

WITS_IMPL Result<void> CreatureSystem::clear_order(EntityId creature) {
  WITS_TRY(creatures_->expect_thinker(creature));
  orders().cancel(creature);
  return {};
}

WITS_IMPL Result<void> CreatureSystem::set_need(EntityId creature, std::string_view need, double level) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  WITS_TRY(detail::expect_need(**mind, need));
  return (*mind)->needs.set(need, level);
}

WITS_IMPL Result<double> CreatureSystem::need(EntityId creature, std::string_view need) const {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  WITS_TRY(detail::expect_need(**mind, need));
  return (*mind)->needs.level(need);
}

WITS_IMPL Result<void> CreatureSystem::set_mood(EntityId creature, std::string_view mood,
                                                std::optional<double> level) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  WITS_TRY(validate("level", level));
  NearestName nearest(mood);
  for (std::size_t index = 0; index < detail::creature::mood_count; ++index) {
    if (detail::same_key(mood, detail::creature::source_names[index])) {
      (*mind)->moods[index] = level ? std::optional(detail::creature::clamped(*level)) : std::nullopt;
      return {};
    }
    nearest.consider(detail::creature::source_names[index]);
  }
  return Error(ErrorCode::unknown_name, "mood", nearest.unknown("mood"));
}

WITS_IMPL Result<void> CreatureSystem::set_input(EntityId creature, const Name& input,
                                                 std::optional<double> value) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  WITS_TRY(validate("input", input, limits::name));
  WITS_TRY(validate("value", value, Limits::between(-1e6, 1e6)));
  Vector<Named<double>>& inputs = (*mind)->inputs;
  const auto known = std::ranges::find(inputs, input, &Named<double>::name);
  if (known == inputs.end() && detail::index_by_name((*mind)->breed->features, input) == detail::no_index)
    WITS_TRY(creatures_->names->vet(detail::NameKind::input, input, "input"));
  if (!value) {
    if (known != inputs.end()) inputs.erase(known);
  } else if (known != inputs.end()) {
    known->value = *value;
  } else if (inputs.size() < Species::max_inputs) {
    inputs.push_back({input, *value});
  } else {
    return Error(ErrorCode::limit_exceeded, "input",
                 detail::concat("a creature holds at most ", Species::max_inputs));
  }
  return {};
}

WITS_IMPL void CreatureSystem::commit() { creatures_->commit(); }
WITS_IMPL void CreatureSystem::forget(EntityId entity) { creatures_->dismiss(entity); }
WITS_IMPL void CreatureSystem::fields(Archive& archive) { creatures_->fields(archive); }

}  // namespace wits
