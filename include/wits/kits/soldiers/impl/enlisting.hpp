#pragma once

// Kinds, and how an entity becomes a soldier and stops being one.
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/detail/spawn.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/kits/soldiers/detail/names.hpp>

namespace wits {
namespace detail {

/// Frees cover and sets the veto here, so that they follow whatever chart the game has made.
inline void after_soldier_transition(const TaskContext& context, const Transition& transition) {
  const auto& self = context.get<soldiers::Self>();
  const bool keeps_cover = transition.to == "take_cover" || transition.to == "grenade" ||
                           (transition.from == "grenade" && transition.to == "combat");
  if (!keeps_cover) self.leave_cover();
  const bool refuses =
      transition.to == "dead" || transition.to == "wounded" || transition.to == "evade_grenade";
  if (refuses || transition.from == "wounded" || transition.from == "evade_grenade")
    (void)context.get<OrderSystem>().set_veto(self.id, refuses ? transition.to : Name{});
  if (transition.to != "idle" && transition.to != "patrol") self.soldier.settled_for.reset();
  self.soldier.animation.finish();
  self.announce(event_names::state_changed, self.knows.enemy.entity, {}, transition.to);
}

inline Result<void> check_loadout(const soldiers::Armory& armory, const soldiers::Loadout& loadout) {
  WITS_TRY(validate("loadout", loadout));
  for (const Name& weapon : {loadout.primary, loadout.secondary}) {
    if (!weapon.empty() && armory.find(weapon) == nullptr)
      return Error(ErrorCode::unknown_name, "loadout",
                   detail::unknown_among(armory.weapons, weapon, "weapon"));
  }
  return {};
}

inline soldiers::Inventory inventory_of(const soldiers::Armory& armory, const soldiers::Loadout& loadout) {
  const auto slot = [&](const Name& name) -> soldiers::WeaponSlot {
    const soldiers::Weapon* weapon = armory.find(name);
    if (weapon == nullptr) return {};
    return {name, weapon->magazine, weapon->magazine * armory.spare_magazines};
  };
  return {{slot(loadout.primary), slot(loadout.secondary)}, 0, loadout.grenades, loadout.medkits};
}

/// Noises and glimpses reach a soldier as suspicion, so it tracks no foe that it has not seen.
inline EnemyRules enemy_rules_of(const soldiers::Kind& kind, std::optional<Vec3> lair) {
  return {.sight_without_senses = 0,
          .commitment = static_cast<float>(kind.combat.target_lock),
          .memory = math::infinity,
          .news_lifetime = static_cast<float>(kind.search.intel_age),
          .loyalty = static_cast<float>(kind.rules.lost_sight),
          .share_interval = static_cast<float>(kind.search.share_interval),
          .tracks = false,
          .heeds_orders = kind.uses.orders,
          .heeds_squad = kind.uses.squad,
          .territory = lair,
          .territory_radius = kind.lair.chase};
}

}  // namespace detail

WITS_IMPL SoldierSystem::SoldierSystem(Stage& stage)
    : stage_(stage),
      names_(detail::NameBook::of(stage)),
      characters_(stage.add_system<CharacterSystem>()),
      perception_(stage.add_system<PerceptionSystem>()),
      relations_(stage.add_system<Relations>()),
      places_(stage.add_system<PlaceSystem>()),
      orders_(stage.add_system<OrderSystem>()),
      squads_(stage.add_system<SquadSystem>()),
      brains_(stage.add_system<BrainRegistry>()),
      crowd_(stage.add_system<CrowdSystem>()),
      nav_(stage.add_system<NavSystem>()) {
  characters_.add_kit(name(), *this);
  stage.keep_definitions(this, [this] {
    return [this, kinds = kinds_, hash = kinds_hash_, widest_witness = widest_witness_] {
      soldiers_.for_each(stage_.entities(), [](EntityId, Row& row) { row.definition = nullptr; });
      kinds_ = kinds;
      kinds_hash_ = hash;
      widest_witness_ = widest_witness;
    };
  });
  detail::enter_soldier_names(*names_);
  const detail::NameBook::Pause pause(*names_);
  for (const soldiers::Preset preset :
       {soldiers::Preset::human, soldiers::Preset::monster, soldiers::Preset::mutant})
    define_kind(soldiers::word_of(preset), soldiers::Kind::of(preset)).value();
}

WITS_IMPL Result<void> SoldierSystem::set_map(const Shared<NavMap>& map, double sound_through_walls) {
  return characters_.set_map(map, sound_through_walls);
}

WITS_IMPL Result<void> SoldierSystem::define_kind(const Name& name, const soldiers::Kind& kind) {
  const Shared<const Definition>* known = kinds_.find(name);
  if (known != nullptr && (*known)->hash == hash_of(kind)) return {};
  Result<StateChart> chart = soldiers::soldier_chart(kind);
  WITS_TRY(chart);
  return define_kind(name, kind, std::move(*chart));
}

WITS_IMPL Result<void> SoldierSystem::define_kind(const Name& name, const soldiers::Kind& kind,
                                                  StateChart chart) {
  WITS_TRY(validate("name", name, limits::name));
  WITS_TRY(validate(kind));
  const Name shared_name = detail::concat("soldiers/", name);
  if (kinds_.find(name) != nullptr && stage_.is_stepping())
    return Error(ErrorCode::wrong_state, "name", "a kind cannot be changed during a step");
  Result<StateMachine> machine = chart.listen(detail::after_soldier_transition).build();
  WITS_TRY(machine);
  if (detail::index_by_name(chart.states(), "dead") == detail::no_index)
    return Error(ErrorCode::invalid_value, "chart", "needs the state \"dead\"");
  if (names_->is_open()) {
    const Value figures = to_value(kind);
    detail::NameList names;
    names.note(detail::Trail(&figures), detail::soldier_kind_names);
    WITS_TRY(names_->admit(names, shared_name));
  }

  const auto definition = make_shared_object<Definition>(
      Definition{shared_name, kind, hash_of(kind), *machine, DriveBank::create(kind.conditions).value()});
  add_queries(*definition);
  WITS_TRY(brains_.define(shared_name, Brain{std::move(*machine)}));
  WITS_TRY(perception_.define_senses(shared_name, kind.senses));
  replace_kind(name, definition);
  return {};
}

WITS_IMPL void SoldierSystem::replace_kind(const Name& name, const Shared<const Definition>& definition) {
  const auto hash_with_name = [&](const Definition& of) {
    detail::DefinitionHash hash;
    hash.add(name, of.hash);
    return hash.value();
  };
  stage_.note_redefinition(this);
  kinds_hash_ += hash_with_name(*definition);
  widest_witness_ = math::larger(widest_witness_, definition->kind.morale.witness_radius);
  if (const Shared<const Definition>* old = kinds_.find(name)) {
    kinds_hash_ -= hash_with_name(**old);
    soldiers_.for_each(stage_.entities(), [&](EntityId entity, Row& row) {
      if (row.definition != old->get()) return;
      row.definition = definition.get();
      const DriveBank levels = std::exchange(row.soldier.conditions, definition->conditions);
      for (const Named<double>& level : levels.levels())
        (void)row.soldier.conditions.set(level.name, level.value);
      refit(entity, row);
    });
    kinds_.remove(name);
  }
  kinds_.add(name, definition).value();
}

WITS_IMPL Result<void> SoldierSystem::define_roster(const soldiers::Roster& roster) {
  for (const auto& [name, relations] : roster.factions) {
    WITS_TRY(validate("factions", name, limits::name));
    WITS_TRY(validate("factions", relations));
  }
  Registry<bool> listed("kind");
  for (const auto& [name, kind] : roster.kinds) {
    WITS_TRY(validate("kinds", name, limits::name));
    if (stage_.is_stepping() && find_kind(name) != nullptr && hash_of(*find_kind(name)) != hash_of(kind))
      return Error(ErrorCode::wrong_state, "kinds", "a kind cannot be changed during a step");
    WITS_TRY(listed.add(name, true));
    const Result<StateChart> chart = soldiers::soldier_chart(kind);
    WITS_TRY(chart);
    WITS_TRY(chart->build());
  }
  if (names_->is_open()) {
    const Value listing = Value::object({{"factions", to_value(roster.factions)},
                                         {"kinds", to_value(roster.kinds)},
                                         {"names", to_value(roster.names)}});
    detail::NameList names;
    detail::note_roster(names, detail::Trail(&listing));
    // A roster is known by its first entry, so that an edited one replaces it.
    const Name first = !roster.kinds.empty()      ? roster.kinds[0].name
                       : !roster.factions.empty() ? roster.factions[0].name
                                                  : "";
    WITS_TRY(names_->admit(names, detail::concat("roster/", first), [&](detail::NameList& in_play) {
      detail::note_groups_in_play(in_play, relations_, stage_.entities());
    }));
  }
  const detail::NameBook::Pause pause(*names_);
  for (const auto& [name, relations] : roster.factions) WITS_TRY(relations_.define_group(name, relations));
  for (const auto& [name, kind] : roster.kinds) WITS_TRY(define_kind(name, kind));
  return {};
}

WITS_IMPL const soldiers::Kind* SoldierSystem::find_kind(std::string_view name) const {
  const Shared<const Definition>* definition = kinds_.find(name);
  return definition != nullptr ? &(*definition)->kind : nullptr;
}

WITS_IMPL Result<void> SoldierSystem::expect_kind(std::string_view name) const {
  if (kinds_.find(name) != nullptr) return {};
  return Error(ErrorCode::unknown_name, "kind", kinds_.unknown(name));
}

WITS_IMPL Result<void> SoldierSystem::check_names(const soldiers::SoldierOptions& options,
                                                  const soldiers::Kind& kind) const {
  WITS_TRY(characters_.can_enlist({}, {name(), options.faction}));
  if (kind.preset == soldiers::Preset::mutant) {
    WITS_TRY(names_->vet(detail::NameKind::creature,
                         options.creature.empty() ? options.kind : options.creature, "creature"));
  }
  if (options.squad.empty() || squads_.find(options.squad) != nullptr) return {};
  for (const Squad& squad : squads_.squads())
    WITS_TRY(names_->check_against(detail::NameKind::squad, options.squad, squad.name, "squad"));
  return {};
}

WITS_IMPL Result<void> SoldierSystem::admit(const soldiers::SoldierOptions& options) const {
  WITS_TRY(validate(options));
  WITS_TRY(expect_kind(options.kind));
  const Definition& definition = **kinds_.find(options.kind);
  const soldiers::Armory& armory = definition.kind.armory;
  if (options.loadout) WITS_TRY(detail::check_loadout(armory, *options.loadout));
  if (!options.preference.empty() && armory.find(options.preference) == nullptr) {
    return Error(ErrorCode::unknown_name, "preference",
                 detail::unknown_among(armory.weapons, options.preference, "weapon"));
  }
  const auto states = definition.machine.chart().states();
  if (detail::index_by_name(states, options.state) == detail::no_index)
    return Error(ErrorCode::unknown_name, "state", detail::unknown_among(states, options.state, "state"));
  const Squad* squad = squads_.find(options.squad);
  if (squad != nullptr && squad->members.size() >= Squad::max_members)
    return Error(ErrorCode::limit_exceeded, "squad", detail::concat("holds at most ", Squad::max_members));
  if (crowd_.find_style(definition.kind.body.style) == nullptr)
    return Error(ErrorCode::unknown_name, "body.style",
                 "the crowd has no style " + detail::quote(definition.kind.body.style));
  return check_names(options, definition.kind);
}

WITS_IMPL Result<EntityId> SoldierSystem::spawn(const soldiers::SoldierOptions& options) {
  WITS_TRY(admit(options));
  return detail::spawn(stage_.entities(),
                       {.position = options.position,
                        .heading = options.heading,
                        .user_id = options.user_id,
                        .name = options.name},
                       [&](EntityId entity) { return add(entity, options); });
}

WITS_IMPL Result<void> SoldierSystem::give_body(EntityId entity, const soldiers::Kind& kind) {
  WITS_TRY(crowd_.add(entity, {.style = kind.body.style,
                               .speed = kind.body.speed,
                               .radius = kind.body.radius,
                               .turn_rate = kind.body.turn_rate,
                               .quiet = true}));
  Vehicle& body = stage_.entities()[entity];
  body.max_force = kind.body.acceleration * body.mass;
  return {};
}

WITS_IMPL void SoldierSystem::refit(EntityId entity, Row& row) {
  const soldiers::Kind& kind = row.definition->kind;
  const soldiers::Inventory issued =
      detail::inventory_of(kind.armory, kind.armory.loadout_for(row.soldier.rank));
  for (std::size_t index = 0; index < issued.slots.size(); ++index) {
    soldiers::WeaponSlot& slot = row.soldier.inventory.slots[index];
    if (!slot.weapon.empty() && kind.armory.find(slot.weapon) == nullptr) slot = issued.slots[index];
  }
  EnemyRules& rules = characters_.edit(entity)->rules;
  const EntityId target = rules.target;
  rules = detail::enemy_rules_of(kind, row.soldier.lair);
  rules.target = target;
  const NavAgent* agent = crowd_.find(entity);
  if (agent == nullptr) return;
  if (kind.uses.senses != perception_.is_observer(entity)) {
    kind.uses.senses ? (void)perception_.add_observer(entity, row.definition->name)
                     : (void)perception_.remove_observer(entity);
  }
  const NavAgentOptions& had = agent->options;
  if (had.speed != kind.body.speed || had.radius != kind.body.radius || had.turn_rate != kind.body.turn_rate)
    (void)give_body(entity, kind);
}

WITS_IMPL Result<void> SoldierSystem::add(EntityId entity, const soldiers::SoldierOptions& options) {
  WITS_TRY(admit(options));
  const Definition& definition = **kinds_.find(options.kind);
  const soldiers::Kind& kind = definition.kind;
  const detail::Enlisting how{
      name(), options.faction, {}, detail::enemy_rules_of(kind, options.lair), options.route};
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(characters_.can_enlist(entity, how));
  WITS_TRY(perception_.add_target(entity, kind.perceivable));
  characters_.enlist(entity, how);
  if (kind.uses.senses) WITS_TRY(perception_.add_observer(entity, definition.name, {.expected_targets = 2}));
  WITS_TRY(give_body(entity, kind));
  if (!options.squad.empty()) {
    if (squads_.find(options.squad) == nullptr)
      WITS_TRY(squads_.set_squad(options.squad, {.gives_orders = !kind.is_monster()}));
    WITS_TRY(squads_.join(options.squad, entity));
  }
  const soldiers::Loadout loadout =
      options.loadout.value_or(kind.armory.loadout_for(options.rank, options.preference));
  soldiers_.emplace(entity, Row{{.kind = options.kind,
                                 .creature = options.creature.empty() ? options.kind : options.creature,
                                 .rank = options.rank,
                                 .watch = options.watch,
                                 .lair = options.lair,
                                 .conditions = definition.conditions,
                                 .inventory = detail::inventory_of(kind.armory, loadout)},
                                &definition});
  WITS_TRY(detail::give_brain(brains_, entity, definition.name));
  Brain* brain = brains_.find<Brain>(entity);
  return brain != nullptr ? brain->machine.change_to(options.state, {}) : Result<void>{};
}

WITS_IMPL Result<void> SoldierSystem::equip(EntityId soldier, const soldiers::Loadout& loadout) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  const soldiers::Armory& armory = (*row)->definition->kind.armory;
  WITS_TRY(detail::check_loadout(armory, loadout));
  (*row)->soldier.inventory = detail::inventory_of(armory, loadout);
  return {};
}

// The brain stops here, while its states can still reach the soldier.
WITS_IMPL void SoldierSystem::forget(EntityId entity) {
  if (find(entity) != nullptr) brains_.remove(entity);
  soldiers_.erase(entity);
}

}  // namespace wits
