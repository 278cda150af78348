#pragma once

// Turns a species' actions into a utility selector.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/kits/creatures/detail/calm_behaviors.hpp>
#include <wits/kits/creatures/detail/ordered_behaviors.hpp>
#include <wits/kits/creatures/detail/species_file.hpp>
#include <wits/kits/creatures/presets.hpp>

namespace wits::detail::creature {

inline constexpr std::int32_t order_tier = 1;
inline constexpr std::int32_t fallback_tier = -1;

inline Vector<CreatureAction> listed_actions(const Species& species) {
  Vector<CreatureAction> actions = species.actions.empty() ? default_actions(species) : species.actions;
  for (const CreatureAction& extra : species.extra_actions) {
    const std::uint32_t known = index_by_name(actions, extra.name);
    (known != no_index ? actions[known] : actions.emplace_back()) = extra;
  }
  return actions;
}

/// An action carries out an order if it scores only under that order, or if its behaviour needs one.
inline std::optional<OrderKind> order_obeyed(const CreatureAction& action, Manner manner) {
  for (const Consideration& consideration : action.considerations) {
    const Input input = Input::named(consideration.input);
    if (input.source == Source::order && consideration.curve(0) == 0) return input.order;
  }
  if (manner == Manner::go_to) return OrderKind::move_to;
  if (manner == Manner::follow) return OrderKind::follow;
  if (manner == Manner::hold) return OrderKind::hold;
  if (manner == Manner::interact) return OrderKind::interact;
  return std::nullopt;
}

inline Plan plan_of(const CreatureAction& action, const Species& species) {
  const Manner manner = manner_of(action.behavior_name());
  Plan plan{action.name, action.behavior_name(), manner, order_obeyed(action, manner),
            action.need, action.places};
  const auto fill = [&](const char* need, double relief, const Vector<Name>& places) {
    if (plan.need.empty()) plan.need = need;
    if (plan.places.empty()) plan.places = places;
    plan.relief = action.relief.value_or(relief);
  };
  if (manner == Manner::graze || manner == Manner::visit)
    fill("hunger", 1.0 / 15, manner == Manner::graze ? species.eats : Vector<Name>{});
  if (manner == Manner::drink) fill("thirst", 1.0 / 15, species.drinks);
  if (manner == Manner::rest) fill("tiredness", 1.0 / 25, {});
  if (manner == Manner::hunt) fill("hunger", 0.5, {});
  return plan;
}

inline Task task_of(const Plan& plan, std::uint32_t index, const TaskRegistry& behaviors) {
  switch (plan.manner) {
    case Manner::idle:
      return Idle{{index}};
    case Manner::wander:
      return Stroll{{index}};
    case Manner::flee:
      return Bolt{{index}};
    case Manner::fight:
    case Manner::hunt:
    case Manner::attack:
      return Chase{{index}};
    case Manner::investigate:
      return Investigate{{index}};
    case Manner::watch:
      return Watch{{index}};
    case Manner::regroup:
      return Regroup{{index}};
    case Manner::go_to:
    case Manner::interact:
      return Errand{{index}};
    case Manner::follow:
      return Heel{{index}};
    case Manner::hold:
      return Stay{{index}};
    case Manner::games_own:
      return *behaviors.find(plan.behavior);
    default:
      return Satisfy{{index}};
  }
}

inline UtilityAction scored(const CreatureAction& action, const Plan& plan, std::uint32_t index,
                            const TaskRegistry& behaviors) {
  UtilityAction utility{
      action.name,     task_of(plan, index, behaviors), action.considerations, action.weight, action.momentum,
      action.cooldown, plan.obeys ? order_tier : 0};
  for (Consideration& consideration : utility.considerations) {
    consideration.read = [input = Input::named(consideration.input)](const TaskContext& context) {
      return context.get<Turn>().read(input);
    };
  }
  // The behaviour picks its own subject as it goes, so that turning to another does not restart it.
  utility.targets = [index](const TaskContext& context, FunctionRef<void(const UtilityTarget&)> offer) {
    const Turn& turn = context.get<Turn>();
    if (turn.makes_sense(turn.mind.breed->plans[index])) offer({});
  };
  return utility;
}

/// What lessons add to a score, and what keeps a creature at a meal or a flight once it has begun.
inline double lean(const TaskContext& context, const UtilityAction& action) {
  const Turn& turn = context.get<Turn>();
  if (action.tier != 0 || turn.fear() >= Outlook::strong_fear) return 0;
  const auto index =
      static_cast<std::size_t>(&action - context.get<UtilitySelector>().options().actions.data());
  const double taught = index < turn.lessons.size() ? turn.species.learned_weight * turn.lessons[index] : 0;
  return action.name == turn.mind.shown.action ? taught + turn.mind.persistence : taught;
}

inline Vector<Name> features_of(const Vector<CreatureAction>& actions) {
  Vector<Name> names;
  for (const CreatureAction& action : actions) {
    for (const Consideration& consideration : action.considerations) {
      if (Input::named(consideration.input).source != Source::order) names.push_back(consideration.input);
    }
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

inline DriveBank needs_of(const Species& species) {
  DriveBankOptions options{.other_per_second = 0};
  for (const Need& need : species.needs) options.drives.push_back({need.name, need.per_second, need.start});
  return DriveBank::create(std::move(options)).value();
}

WITS_IMPL Breed make_breed(const Species& species, const TaskRegistry& behaviors) {
  Vector<Plan> plans;
  UtilityOptions options{.interval = math::infinity, .lean = &lean};
  const auto add = [&](const CreatureAction& action) {
    const auto index = static_cast<std::uint32_t>(plans.size());
    plans.push_back(plan_of(action, species));
    options.actions.push_back(scored(action, plans.back(), index, behaviors));
  };
  const Vector<CreatureAction> actions = listed_actions(species);
  Vector<Name> names;
  for (const CreatureAction& action : actions) {
    add(action);
    names.push_back(action.name);
  }
  for (const CreatureAction& action : order_actions()) {
    const std::optional<OrderKind> kind = Input::named(action.name).order;
    if (std::ranges::find(plans, kind, &Plan::obeys) == plans.end() &&
        index_by_name(plans, action.name) == no_index)
      add(action);
  }
  if (index_by_name(plans, "idle") == no_index) {
    add({.name = "idle", .weight = 0.01});
    options.actions.back().tier = fallback_tier;
  }

  LearnedPolicy policy = LearnedPolicy::create(features_of(actions), std::move(names)).value();
  Vector<Input> features;
  for (const Name& feature : policy.features()) features.push_back(Input::named(feature));
  return {species,
          hash_of(species),
          concat("species/", species.id),
          std::move(plans),
          UtilitySelector::create(std::move(options)).value(),
          needs_of(species),
          std::move(features),
          policy,
          policy};
}

}  // namespace wits::detail::creature
