#pragma once

#include <utility>
#include <wits/kits/creatures/species.hpp>

namespace wits {

/// The six actions that carry out orders. A species whose own list leaves one out is still given it.
inline Vector<CreatureAction> order_actions() {
  const auto obey = [](const char* name, const char* behavior) {
    return CreatureAction{name, behavior, {{.input = name, .curve = ResponseCurve::step()}}, 3};
  };
  return {obey("order_moveto", "goto"), obey("order_follow", "follow"), obey("order_attack", "attack"),
          obey("order_hold", "hold"),   obey("order_flee", "flee"),     obey("order_interact", "interact")};
}

/// What a species does if it has no `actions` of its own.
inline Vector<CreatureAction> default_actions(const Species& species) {
  const auto by = [](const char* input, ResponseCurve curve = {}) {
    return Consideration{.input = input, .curve = curve};
  };
  const auto past = [&](const char* input, double mid, double steepness) {
    return by(input, ResponseCurve::logistic(mid, steepness));
  };
  Vector<CreatureAction> actions = order_actions();
  const auto add = [&](const char* name, double weight, double momentum, Vector<Consideration> reasons) {
    actions.push_back({name, {}, std::move(reasons), weight, momentum});
  };
  add("flee", 2, 0.35, {past("fear", 0.3, 12)});
  add("fight", 1.8, 0.3, {past("hostile", 0.3, 12)});
  if (!species.relations.hunts.empty())
    add("hunt", 1.5, 0.3, {past("prey", 0.25, 12), by("hunger", ResponseCurve::linear(0.7, 0.3))});
  add("investigate", 0.9, 0.15, {past("curious", 0.3, 10), by("fear", ResponseCurve::inverse())});
  add("watch", 0.7, 0.15, {by("alert")});
  if (!species.eats.empty())
    add("graze", 1, 0.4, {past("hunger", 0.45, 10), by("food", ResponseCurve::step())});
  if (!species.drinks.empty())
    add("drink", 1, 0.4, {past("thirst", 0.5, 10), by("water", ResponseCurve::step())});
  add("rest", 0.9, 0.5, {past("tiredness", 0.7, 12)});
  if (species.flocks) add("regroup", 0.6, 0.15, {by("alone")});
  add("wander", 0.35, 0.15, {by("restless")});
  add("idle", 0.3, 0.15, {by("restless", ResponseCurve::inverse())});
  return actions;
}

/// Sheep, cow, pig, chicken, horse, goose, cat, dog, fox and farmer.
inline Vector<Species> built_in_species() {
  Vector<Species> all;
  const auto add = [&](Species species) { all.push_back(std::move(species)); };
  // clang-format off
  add({.id = "sheep", .walk_speed = 1.1F, .run_speed = 5.5F, .radius = 0.45F,
       .senses = {.sight_range = 22, .fov_degrees = 300, .hearing = 1.2F}, .temperament = {0.15, 0.35, 0, 0.95},
       .relations = {.friends = {"farmer"}, .fears = {"dog", "fox", "wolf"}},
       .fear_distance = 14, .flocks = true, .flock_radius = 7, .scent = 0});
  add({.id = "cow", .walk_speed = 1, .run_speed = 4, .acceleration = 4, .turn_rate_degrees = 150, .radius = 0.8F,
       .senses = {.fov_degrees = 300}, .temperament = {0.55, 0.75, 0.1, 0.7}, .relations = {.fears = {"wolf"}},
       .fear_distance = 8, .investigate_distance = 2.5F, .flocks = true, .flock_radius = 9,
       .flock = {.separation_distance = 1.5F}, .scent = 0});
  add({.id = "pig", .walk_speed = 0.9F, .run_speed = 3.5F, .radius = 0.5F,
       .senses = {.fov_degrees = 250, .smell = 2.5F}, .temperament = {0.4, 0.65, 0.05, 0.4},
       .relations = {.fears = {"dog", "wolf"}}, .eats = {"grain", "grass"}, .fear_distance = 8, .scent = 0});
  add({.id = "chicken", .walk_speed = 0.8F, .run_speed = 3.2F, .acceleration = 14, .turn_rate_degrees = 720,
       .radius = 0.2F, .senses = {.sight_range = 12, .fov_degrees = 300}, .temperament = {0.05, 0.3, 0, 0.6},
       .relations = {.fears = {"dog", "fox", "cat", "wolf"}}, .eats = {"grain"},
       .fear_distance = 6, .home_radius = 12, .flocks = true, .flock_radius = 4,
       .flock = {.separation_distance = 0.3F}, .footsteps_walk = 0.5F, .footsteps_run = 2, .scent = 0});
  add({.id = "horse", .walk_speed = 1.6F, .run_speed = 8, .acceleration = 5, .turn_rate_degrees = 180,
       .radius = 0.9F, .senses = {.sight_range = 30, .fov_degrees = 340}, .temperament = {0.35, 0.5, 0.1, 0.7},
       .relations = {.fears = {"dog", "wolf"}}, .flocks = true, .flock_radius = 12,
       .flock = {.separation_distance = 2}, .scent = 0});
  add({.id = "goose", .walk_speed = 0.9F, .run_speed = 2.8F, .radius = 0.3F, .senses = {.sight_range = 16},
       .temperament = {0.8, 0.3, 0.85, 0.7}, .relations = {.hostile_to = {"dog", "fox", "cat"}},
       .fear_distance = 7, .attack_range = 0.8F, .attack_cooldown = 1, .home_radius = 15, .flocks = true,
       .flock_radius = 5, .scent = 0});
  add({.id = "cat", .walk_speed = 1, .run_speed = 6, .acceleration = 16, .turn_rate_degrees = 720, .radius = 0.25F,
       .senses = {.fov_degrees = 200, .hearing = 1.5F, .smell = 1.5F}, .temperament = {0.3, 0.8, 0.2, 0},
       .relations = {.hunts = {"mouse"}, .fears = {"dog", "fox"}}, .eats = {"milk"},
       .fear_distance = 10, .home_radius = 30, .footsteps_walk = 0.3F, .footsteps_run = 1});
  add({.id = "dog", .walk_speed = 1.5F, .run_speed = 7, .acceleration = 14, .turn_rate_degrees = 540,
       .radius = 0.35F, .senses = {.sight_range = 25, .fov_degrees = 240, .hearing = 1.5F, .smell = 3},
       .temperament = {0.8, 0.7, 0.4, 0.5}, .relations = {.friends = {"farmer"}, .hostile_to = {"fox", "wolf"}},
       .eats = {"dogfood"}, .footsteps_run = 6});
  add({.id = "fox", .run_speed = 7, .acceleration = 14, .turn_rate_degrees = 540, .radius = 0.3F,
       .senses = {.sight_range = 25, .hearing = 1.5F, .smell = 3}, .temperament = {0.4, 0.5, 0.3, 0},
       .relations = {.hunts = {"chicken"}, .fears = {"dog", "farmer", "wolf"}}, .eats = {},
       .fear_distance = 18, .home_radius = 60, .footsteps_walk = 0.6F, .footsteps_run = 2.5F});
  add({.id = "farmer", .walk_speed = 1.4F, .radius = 0.35F,
       .senses = {.sight_range = 30, .fov_degrees = 180, .smell = 0}, .temperament = {0.9, 0.3, 0.3, 0.2},
       .relations = {.friends = {"dog", "sheep", "cow", "pig", "chicken", "horse", "cat"}, .hostile_to = {"fox"}},
       .eats = {}, .drinks = {}, .footsteps_walk = 2, .footsteps_run = 6, .needs = {{"tiredness", 1.0 / 900, 0.1}}});
  // clang-format on
  return all;
}

}  // namespace wits
