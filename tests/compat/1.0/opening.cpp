// Opens a file of each format that 1.0 stores or reads.
#include <wits/wits.hpp>

#include "worlds.hpp"

namespace {

void open_recording() {
  const wits::Recording recording = wits::Recording::read(stored("guards.wits")).value();
  EXPECT(recording.end() == wits::RecordingEnd::whole && recording.last_tick() == 200);
  EXPECT(recording.hash_at(0) != recording.hash_at(200));
  wits::Playback playback = wits::Playback::start(recording).value();
  playback.seek(recording.last_tick() - 1).value();
  const auto intruder = [&] {
    const wits::EntityManager& bodies = playback.world().entities();
    return bodies[bodies.find_by_name("intruder")].position;
  };
  const wits::Vec3 played = intruder();
  playback.seek(recording.last_tick()).value();
  EXPECT(wits::distance(played, intruder()) < 2);
  expect_as_seen(playback.world(), "guards.seen.json");
}

void open_snapshots() {
  EXPECT(wits::validate_fsm_snapshot_json(stored("fsm.snapshot.json"))->state == "chase");
  EXPECT(wits::goap::validate_plan_snapshot_json(stored("plan.snapshot.json"))->step == 1);
  const auto memory = wits::from_json<wits::PerceptionMemory>(stored("memory.snapshot.json")).value();
  EXPECT(memory.get("thief", 4)->last_known.position == wits::Vec3{1, 0, 2});

  auto smith =
      wits::RoutineAgent::create(wits::share(wits::RoutineSchedule::read(stored("schedule.json")).value()))
          .value();
  smith.restore(wits::validate_routine_agent_snapshot_json(stored("routine.snapshot.json")).value()).value();
  EXPECT(smith.has_completed(2, "keep-work"));

  auto director = wits::EncounterDirector::create(wits::Random(1)).value();
  director
      .restore(wits::from_json<wits::EncounterDirectorSnapshot>(stored("encounters.snapshot.json")).value())
      .value();
  EXPECT(!director.snapshot().history.empty());
}

void open_definitions() {
  EXPECT(wits::EncounterTable::read(stored("encounters.json"))->entries().size() == 2);
  EXPECT(wits::goap::read_problem(stored("problem.json"))->domain.actions().size() == 1);
  EXPECT(wits::BehaviorTree::check_json(stored("tree.json")));
  EXPECT(wits::UtilitySelector::check_json(stored("utility.json")));
  EXPECT(wits::LearnedPolicy::read(stored("policy.json"))->actions().size() == 2);
  EXPECT(wits::validate_dispatch_envelope(wits::parse_json(stored("envelope.json")).value()));

  wits::World world;
  auto& creatures = world.add_system<wits::CreatureSystem>();
  creatures.crowd().load_styles(stored("styles.json")).value();
  EXPECT(creatures.crowd().spawn({}, {.style = "porter"}));
  EXPECT(creatures.load_species(stored("species.json"))->size() == 10);
}

}  // namespace

int main() {
  for (const char* name : {"arena", "farm", "guards", "squad", "stealth", "town"}) open_world(name);
  open_recording();
  open_snapshots();
  open_definitions();
}
