#pragma once

#include <initializer_list>
#include <utility>
#include <wits/actions/catalog.hpp>
#include <wits/actions/detail/conditions.hpp>
#include <wits/actions/hunting.hpp>
#include <wits/actions/obeying.hpp>
#include <wits/actions/places.hpp>
#include <wits/actions/signals.hpp>
#include <wits/characters/keys.hpp>

namespace wits {
namespace detail {

// A name that the game has taken is refused, and stays the game's.

inline void add_ready_tasks(BrainLibrary& library) {
  using namespace actions;
  const auto add = [&](const Task& task, const char* help) {
    (void)library.add_task(task.kind(), task, help);
  };
  add(GoTo{}, "Walks to its subject. Succeeds on getting there, and fails if it cannot.");
  add(Follow{}, "Keeps after its subject, and never succeeds.");
  add(Face{}, "Stands and turns to its subject.");
  add(FleeFrom{}, "Runs from its subject. Succeeds at a safe distance, and fails when it is cornered.");
  add(Roam{}, "Wanders from place to place, and never ends.");
  add(Patrol{}, "Walks a route in a loop, or with none roams round its home. It never ends.");
  add(LookAround{}, "Brakes, and sweeps its gaze to one side, to the other and back.");
  add(Wait{}, "Brakes, and succeeds when the time is up.");
  add(Chase{}, "Goes after its enemy. Succeeds in reach of it, and fails on losing it.");
  add(Investigate{}, "Goes to the newest sign of an enemy or a noise, looks around, and gives up.");
  add(StandDown{}, "Forgets an enemy that is out of view, and every noise so far.");
  add(Strike{}, "Closes in on its subject and strikes it, in turn with other attackers.");
  add(TakeCover{}, "Picks a place by a query, claims it, and succeeds on getting there.");
  add(UsePlace{}, "Claims the nearest free place of a kind, goes there, and stays for a time.");
  add(Obey{}, "Carries out its standing order.");
  add(Raise{}, "Raises an event for the game.");
  add(Send{}, "Sends a message.");
  add(AwaitMessage{}, "Succeeds once a message has come.");
  add(MakeNoise{}, "Makes a noise where it stands.");
  add(AlertFriends{}, "Tells the friends near it where its enemy is.");
}

inline void add_ready_conditions(BrainLibrary& library) {
  const auto add = [&](const char* name, auto condition, const char* help) {
    (void)library.add_condition(name, std::move(condition), help);
  };
  add("sees_enemy", SeesEnemy{}, "Its enemy is in view.");
  add("knows_enemy", KnowsEnemy{}, "It has an enemy in mind, in view or not.");
  add("hears_noise", HearsNoise{}, "It has heard a noise that it has not yet looked into.");
  add(
      "has_clue",
      [](const TaskContext& context) { return actions::Investigate::clue_of(context).has_value(); },
      "It has an enemy's last known place, or a noise, to look into.");
  add(
      "can_reach_enemy",
      [](const TaskContext& context) {
        return knowledge_of(context).enemy.position && !knowledge_of(context).is_out_of_reach();
      },
      "It has an enemy, and has not given up chasing that one.");
  add(
      "is_hidden",
      [](const TaskContext& context) {
        const Focus& enemy = knowledge_of(context).enemy;
        return !enemy.position ||
               !Sight{.nav = context.find<NavSystem>()}.sees(*enemy.position, context.body().position);
      },
      "It cannot be seen from its enemy's last known place, or has no enemy.");
  add("was_hit", WasHit{}, "The game has lately reported a hit on it.");
  add("is_hurt", IsHurt{}, "Its health is low.");
  add("has_order", HasOrder{}, "It has a standing order.");
  add("in_zone", InZone<false>{}, "It stands in a zone.");
  add("enemy_in_zone", InZone<true>{}, "Its enemy's last known place is in a zone.");
  add("entered_zone", CrossedZone<true>{}, "It has just entered a zone.");
  add("left_zone", CrossedZone<false>{}, "It has just left a zone.");
}

inline void add_ready_inputs(BrainLibrary& library) {
  // What stands for "none" or "never". Utility curves take infinity for 0, which would mean very near.
  static constexpr double far_off = 1e9;
  const auto add = [&](const char* name, auto input, const char* help) {
    (void)library.add_input(name, std::move(input), help);
  };
  add(
      "health",
      [](const TaskContext& context) {
        const Character* self = character_of(context);
        return self != nullptr ? self->health : 1;
      },
      "The share of its health that is left, from 0 to 1.");
  add(
      "enemy_distance",
      [](const TaskContext& context) { return math::smaller<double>(enemy_distance(context), far_off); },
      "Metres to its enemy's last known place, or 1e9 with no enemy.");
  add(
      "visible_enemies",
      [](const TaskContext& context) { return static_cast<double>(knowledge_of(context).visible_enemies); },
      "How many enemies are in view.");
  add(
      "unseen_for",
      [](const TaskContext& context) {
        return math::smaller(context.now - knowledge_of(context).seen_at, far_off);
      },
      "Seconds since an enemy was in view, or 1e9 if none ever was.");
  add(
      "home_distance",
      [](const TaskContext& context) {
        const Character* self = character_of(context);
        return self != nullptr ? double{distance(self->home, context.body().position)} : 0;
      },
      "Metres to where it was enlisted.");
  add(
      "danger",
      [](const TaskContext& context) {
        const auto* nav = context.find<NavSystem>();
        return nav != nullptr ? double{threat_at(nav->zones(), context.body().position)} : 0;
      },
      "The threat of the danger zones that it stands in.");
  add(
      "target_distance",
      [](const TaskContext& context, const UtilityTarget& target) {
        return double{distance(context.body().position, target.position)};
      },
      "Metres to the target that a utility action is being scored against.");
  (void)library.add_targets(
      "enemies",
      [](const TaskContext& context, FunctionRef<void(const UtilityTarget&)> offer) {
        auto* characters = context.find<CharacterSystem>();
        if (characters == nullptr) return;
        for (const VisibleTarget& seen : characters->perception().visible_targets(context.self)) {
          if (characters->is_foe(context.self, seen.entity)) offer({seen.entity, 0, seen.position});
        }
      },
      "The foes that are in view.");
}

}  // namespace detail

WITS_IMPL void actions::add_ready_made(BrainLibrary& library) {
  detail::add_ready_tasks(library);
  detail::add_ready_conditions(library);
  detail::add_ready_inputs(library);
  (void)library.declare_key(character_keys::enemy(), "Its present enemy.");
  (void)library.declare_key(character_keys::enemy_position(), "Where its enemy was last known to be.");
  (void)library.declare_key(character_keys::noise_position(), "Where the last noise came from.");
}

WITS_IMPL BrainLibrary actions::library() {
  BrainLibrary ready;
  add_ready_made(ready);
  return ready;
}

WITS_IMPL Result<void> actions::register_all(TaskRegistry& tasks) {
  TaskRegistry extended = tasks;
  for (const Task& task :
       std::initializer_list<Task>{GoTo{}, Follow{}, FleeFrom{}, Roam{}, LookAround{}, Strike{}, Wait{}}) {
    WITS_TRY(extended.add(task));
  }
  tasks = std::move(extended);
  return {};
}

}  // namespace wits
