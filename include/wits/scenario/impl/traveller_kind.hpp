#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/encounters/encounter_director.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/scenario/detail/entry_rows.hpp>
#include <wits/scenario/detail/fight_system.hpp>

namespace wits::detail {

struct SafePlace {
  Vec3 position{};
  float radius = 0;

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate.required());
    archive.field("radius", radius, limits::distance.required());
  }
};

struct TravellerEntry {
  Name id{};
  EncounterDirectorOptions director{};
  EncounterTable table{};  ///< each payload is the id of a fighter
  EncounterProbe probe{.map_id = "world"};
  Vector<SafePlace> safe{};
  float stride = 1;  ///< metres
};

struct Traveller {
  Shared<const TravellerEntry> entry{};
  EncounterDirector director{};
  std::uint32_t strides = 0;
  double walked = 0;  ///< metres since the last stride
  EncounterOutcome last_outcome = EncounterOutcome::safe;
  bool is_beset = false;

  static Traveller of(const Shared<const TravellerEntry>& from, Random random = {}) {
    return {.entry = from, .director = *EncounterDirector::create(random, from->director)};
  }
};

/// Asks each traveller's director at every stride, and has the fights spawn what it plans.
class TravelSystem final : public System {
 public:
  explicit TravelSystem(Stage& stage) : stage_(stage), fights_(stage.add_system<FightSystem>()) {}

  void add(EntityId entity, const Shared<const TravellerEntry>& entry) {
    travellers_.emplace(entity, Traveller::of(entry, stage_.random_for(entity, name())));
  }

  [[nodiscard]] std::string_view name() const override { return "encounters"; }

  void commit() override {
    travellers_.for_each(stage_.entities(), [&](EntityId entity, Traveller& traveller) {
      const Vehicle& body = std::as_const(stage_).entities()[entity];
      if (!body.active) return;
      if (traveller.is_beset && !has_foes(entity)) {
        traveller.is_beset = false;
        (void)stage_.raise(
            {.name = event_names::encounter_ended, .agent = entity, .position = body.position});
      }
      traveller.walked += static_cast<double>(length(body.velocity)) * stage_.dt();
      if (traveller.walked < traveller.entry->stride) return;
      traveller.walked = std::fmod(traveller.walked, static_cast<double>(traveller.entry->stride));
      take_stride(entity, traveller, body.position);
    });
  }

  void forget(EntityId entity) override { travellers_.erase(entity); }

  void fields(Archive& archive) override {
    travellers_.fields(archive, "travellers", stage_.entities(), [&](EntityId, Traveller& traveller) {
      if (!list_entry(archive, entries, traveller)) return;
      archive.field("director", traveller.director);
      archive.field("strides", traveller.strides);
      archive.field("walked", traveller.walked, limits::distance);
      archive.field("last_outcome", traveller.last_outcome);
      archive.field("is_beset", traveller.is_beset);
    });
  }

  [[nodiscard]] Value explain(EntityId entity) const override {
    const Traveller* traveller = travellers_.find(entity);
    if (traveller == nullptr) return {};
    const Vec3 here = std::as_const(stage_).entities()[entity].position;
    const Result<EncounterReport> next =
        traveller->director.explain(probe(*traveller, here), traveller->entry->table);
    return Value::object({{"strides", traveller->strides},
                          {"last_outcome", to_value(traveller->last_outcome)},
                          {"next_stride", next ? to_value(*next) : Value(next.error().message)}});
  }

  void draw(DebugDraw& draw) const override {
    for (const auto& [id, entry] : entries.entries()) {
      for (const SafePlace& place : entry->safe)
        draw.circle(place.position, place.radius, {.layer = "safe", .color = 0x66DD77, .opacity = 0.4F});
    }
  }

  Registry<Shared<const TravellerEntry>> entries{"traveller"};

 private:
  /// Foes that it has left far behind no longer count, so that they cannot hold off encounters for ever.
  [[nodiscard]] bool has_foes(EntityId entity) const {
    constexpr float left_behind = 30;
    const EntityManager& entities = stage_.entities();
    for (std::uint32_t index = 0; index < entities.slot_count(); ++index) {
      const EntityId id = entities.id_at(index);
      const Fighter* other = fights_.find(id);
      if (other == nullptr || other->owner != entity || other->state == state_names::dead) continue;
      if (distance(entities[id].position, entities[entity].position) <= left_behind) return true;
    }
    return false;
  }

  static EncounterProbe probe(const Traveller& traveller, Vec3 here) {
    EncounterProbe next = traveller.entry->probe;
    next.step = traveller.strides;
    next.player_position = here;
    next.encounter_active = traveller.is_beset;
    next.safe = std::ranges::any_of(traveller.entry->safe, [&](const SafePlace& place) {
      return ground_distance(here, place.position) <= place.radius;
    });
    return next;
  }

  void take_stride(EntityId entity, Traveller& traveller, Vec3 here) {
    const Result<EncounterDecision> decision =
        traveller.director.consider(probe(traveller, here), traveller.entry->table);
    ++traveller.strides;
    if (!decision) return;
    traveller.last_outcome = decision->outcome;
    if (!decision->plan) return;
    const SpawnPlan& plan = *decision->plan;
    traveller.is_beset = true;
    (void)stage_.raise(
        {.name = event_names::encounter, .agent = entity, .position = here, .detail = plan.encounter_id});
    fights_.spawn(*fights_.entries.find(plan.payload.as_string()), plan.formation, plan.formation_seed,
                  entity);
  }

  Stage& stage_;
  FightSystem& fights_;
  EntityTable<Traveller> travellers_;
};

inline void require_known_foes(Archive& archive, const EncounterTable& table, const FightSystem& fights) {
  for (const EncounterEntry& encounter : table.entries()) {
    const Name id = encounter.payload.is_string() ? encounter.payload.as_string() : Name{};
    if (fights.entries.find(id) != nullptr) continue;
    archive.refuse(ErrorCode::unknown_name, "encounters",
                   concat("the payload of ", quote(encounter.id),
                          " must name a fighter that is listed earlier: ", fights.entries.unknown(id)));
  }
}

WITS_IMPL AgentMaker read_traveller(Archive& archive, const ScenarioSetup& setup) {
  const Shared<const FighterEntry> fighter = read_fighter_entry(archive, setup);
  auto& fights = setup.world.add_system<FightSystem>();
  auto& travel = setup.world.add_system<TravelSystem>();
  TravellerEntry entry{.id = setup.entry};
  archive.field("encounters", entry.table, limits::any.required());
  archive.field("director", entry.director);
  archive.field("stride", entry.stride, Limits::between(0.01, 1e6));
  archive.field("safe", entry.safe, limits::any.at_most_count(1000));
  archive.field("map_id", entry.probe.map_id, limits::name);
  archive.field("level", entry.probe.level);
  archive.field("danger", entry.probe.danger);
  archive.field("tags", entry.probe.tags, limits::name);
  if (archive.ok()) require_known_foes(archive, entry.table, fights);
  if (!archive.ok()) return {};
  const Shared<const TravellerEntry> shared = share(std::move(entry));
  travel.entries.add(setup.entry, shared).value();
  return [fighter, shared, &fights, &travel](EntityId entity) {
    travel.add(entity, shared);
    return fights.enlist(entity, fighter);
  };
}

}  // namespace wits::detail
