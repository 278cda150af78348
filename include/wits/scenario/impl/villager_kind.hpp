#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/crowd/crowd_system.hpp>
#include <wits/routines/routine_agent.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/scenario/detail/entry_rows.hpp>

namespace wits::detail {

struct VillagerEntry {
  Name id{};
  Shared<const RoutineSchedule> schedule{};
  RoutineObservation start{.minute_of_day = 360, .map_id = "world"};
  double minutes_per_second = 10;

  /// The day and minute at this game time.
  [[nodiscard]] RoutineObservation at(double now) const {
    const double minutes = std::floor(start.minute_of_day + now * minutes_per_second + 1e-6);
    RoutineObservation observation = start;
    observation.day = static_cast<std::uint32_t>(math::smaller(minutes / 1440, 4e9));
    observation.minute_of_day = static_cast<std::uint32_t>(std::fmod(minutes, 1440.0));
    return observation;
  }
};

struct Villager {
  Shared<const VillagerEntry> entry{};
  RoutineAgent agent{};
  Name map_id{};
  Name slot{};  ///< the one that it is following, or empty
  Name state = "dwell";
  std::uint32_t day = 0;

  static Villager of(const Shared<const VillagerEntry>& from) {
    return {.entry = from, .agent = *RoutineAgent::create(from->schedule), .map_id = from->start.map_id};
  }
};

/// Plays the game's part for routines: keeps the clock, walks agents to their slots, and grants what they
/// ask. All the maps of a schedule are parts of the scenario's one map.
class VillageSystem final : public System {
 public:
  explicit VillageSystem(Stage& stage) : stage_(stage), crowd_(stage.add_system<CrowdSystem>()) {}

  Result<void> add(EntityId entity, const Shared<const VillagerEntry>& entry) {
    villagers_.emplace(entity, Villager::of(entry));
    return crowd_.adopt(entity);
  }

  [[nodiscard]] std::string_view name() const override { return "routines"; }

  // A transfer writes a body, so all of this waits for the commit.
  void commit() override {
    villagers_.for_each(stage_.entities(), [&](EntityId entity, Villager& villager) {
      const RoutineObservation observation = observe(entity, villager);
      if (observation.day != villager.day)
        villager.agent.reset_day(std::exchange(villager.day, observation.day));
      const Result<RoutineDecision> decision = villager.agent.decide(observation);
      if (decision) return follow(entity, villager, *decision);
      if (villager.state != "unscheduled") tell(event_names::unscheduled, entity, decision.error().message);
      villager.state = "unscheduled";
      villager.slot = {};
      crowd_.stop(entity);
    });
  }

  void forget(EntityId entity) override { villagers_.erase(entity); }

  void fields(Archive& archive) override {
    villagers_.fields(archive, "villagers", stage_.entities(), [&](EntityId, Villager& villager) {
      if (!list_entry(archive, entries, villager)) return;
      archive.field("routine", villager.agent);
      archive.field("map_id", villager.map_id, limits::name);
      archive.field("slot", villager.slot);
      archive.field("state", villager.state, limits::name);
      archive.field("day", villager.day);
    });
  }

  [[nodiscard]] Name activity(EntityId entity) const override {
    const Villager* villager = villagers_.find(entity);
    return villager != nullptr ? villager->state : Name{};
  }

  [[nodiscard]] Value explain(EntityId entity) const override {
    const Villager* villager = villagers_.find(entity);
    if (villager == nullptr) return {};
    const RoutineObservation observation = observe(entity, *villager);
    const Result<RoutineReport> report = villager->agent.explain(observation);
    return Value::object({{"observation", to_value(observation)},
                          {"report", report ? to_value(*report) : Value(report.error().message)}});
  }

  /// The first villager's clock, by the origin.
  void draw(DebugDraw& draw) const override {
    if (entries.entries().empty()) return;
    const RoutineObservation time = entries.entries().front().value->at(stage_.now());
    const std::uint32_t minute = time.minute_of_day % 60;
    draw.text({4, 0, 2},
              concat("day ", time.day, ", ", time.minute_of_day / 60, minute < 10 ? ":0" : ":", minute),
              {.layer = "clock"});
  }

  Registry<Shared<const VillagerEntry>> entries{"villager"};

 private:
  [[nodiscard]] RoutineObservation observe(EntityId entity, const Villager& villager) const {
    RoutineObservation observation = villager.entry->at(stage_.now());
    observation.map_id = villager.map_id;
    observation.position = std::as_const(stage_).entities()[entity].position;
    return observation;
  }

  void tell(Name event, EntityId entity, Name detail) {
    (void)stage_.raise({.name = std::move(event),
                        .agent = entity,
                        .position = stage_.entities()[entity].position,
                        .detail = std::move(detail)});
  }

  void follow(EntityId entity, Villager& villager, const RoutineDecision& decision) {
    const RoutineTarget& target = decision.target;
    if (std::exchange(villager.slot, target.id) != target.id)
      tell(event_names::slot_changed, entity, target.id);
    if (decision.step == RoutineStep::travel) {
      villager.state = "travel";
      (void)crowd_.go_to(entity, target.position,
                         {.tolerance = villager.entry->schedule->arrival_radius / 2});
      return;
    }
    crowd_.stop(entity);
    villager.state = target.action.empty() ? Name("dwell") : target.action;
    if (decision.step == RoutineStep::transfer) {
      Vehicle& body = stage_.entities()[entity];
      body.position = target.position;
      body.velocity = {};
      villager.map_id = target.map_id;
      tell(event_names::transferred, entity, target.map_id);
    } else if (decision.step == RoutineStep::activity && villager.agent.acknowledge(decision, true)) {
      tell(event_names::activity, entity, target.action);
    }
  }

  Stage& stage_;
  CrowdSystem& crowd_;
  EntityTable<Villager> villagers_;
};

WITS_IMPL AgentMaker read_villager(Archive& archive, const ScenarioSetup& setup) {
  World& world = setup.world;
  auto& village = world.add_system<VillageSystem>();
  world.add_system<CrowdSystem>().set_map(setup.level.map);
  VillagerEntry entry{.id = setup.entry};
  RoutineSchedule schedule;
  float speed = 2;
  float radius = 0.4F;
  archive.field("speed", speed, limits::speed);
  archive.field("radius", radius, limits::distance);
  archive.field("schedule", schedule, limits::any.required());
  archive.field("start_minute", entry.start.minute_of_day, minute_limits);
  archive.field("minutes_per_second", entry.minutes_per_second, Limits::between(0, 1e6));
  archive.field("map_id", entry.start.map_id, limits::name);
  archive.field("phase_id", entry.start.phase_id);
  archive.field("cues", entry.start.active_cue_ids, limits::name);
  require_unique(archive, "cues", entry.start.active_cue_ids);
  if (!archive.ok()) return {};
  entry.schedule = share(std::move(schedule));
  const Shared<const VillagerEntry> shared = share(std::move(entry));
  village.entries.add(setup.entry, shared).value();
  return [=, &world, &village](EntityId entity) {
    Vehicle& body = world.entities()[entity];
    body.max_speed = speed;
    body.max_force = 4 * speed;
    body.bounding_radius = radius;
    return village.add(entity, shared);
  };
}

}  // namespace wits::detail
