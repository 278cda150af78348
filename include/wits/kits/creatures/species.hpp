#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/detail/list_checks.hpp>
#include <wits/perception/relations.hpp>
#include <wits/utility/utility_options.hpp>

namespace wits {

struct CreatureSenses {
  float sight_range = 20;        ///< metres, 0 to 10⁴
  float fov_degrees = 220;       ///< the whole cone, 0 to 360
  float touch_range = 1.5F;      ///< metres, 0 to 10⁴
  float hearing = 1;             ///< multiplies the range of each noise, 0 to 1,000
  float smell = 1;               ///< multiplies the range of each scent, 0 to 1,000
  float eye_height = 0.8F;       ///< metres, 0 to 10⁴
  double awareness_gain = 2.5;   ///< a second, 0 to 10⁶
  double awareness_decay = 0.2;  ///< a second, 0 to 10⁶
  double memory_seconds = 12;    ///< 0 to 10⁶

  void fields(Archive& archive) {
    constexpr Limits reach = Limits::between(0, 1e4);
    constexpr Limits keenness = Limits::between(0, 1000);
    constexpr Limits amount = Limits::between(0, 1e6);
    archive.field("sight_range", sight_range, reach);
    if (archive.is_authored()) archive.field("fov", fov_degrees, Limits::between(0, 360));
    archive.require(archive.source("fov") == nullptr || archive.source("fov_degrees") == nullptr, "fov",
                    "means the same as \"fov_degrees\"");
    archive.field("fov_degrees", fov_degrees, Limits::between(0, 360));
    archive.field("touch_range", touch_range, reach);
    archive.field("hearing", hearing, keenness);
    archive.field("smell", smell, keenness);
    archive.field("eye_height", eye_height, reach);
    archive.field("awareness_gain", awareness_gain, amount);
    archive.field("awareness_decay", awareness_decay, amount);
    archive.field("memory_seconds", memory_seconds, amount);
  }
};

/// Each is 0 to 1. They are where a creature's moods start.
struct Temperament {
  double boldness = 0.3;
  double curiosity = 0.4;   ///< above 0.25, it is curious about strangers
  double aggression = 0.1;  ///< above 0.6, it is hostile to what it would fear
  double sociability = 0.6;

  void fields(Archive& archive) {
    archive.field("boldness", boldness, limits::fraction);
    archive.field("curiosity", curiosity, limits::fraction);
    archive.field("aggression", aggression, limits::fraction);
    archive.field("sociability", sociability, limits::fraction);
  }
};

/// How the herd bends where a member strolls or runs to. The weights are 0 to 100.
struct Herding {
  float separation = 1.6F;
  float alignment = 0.6F;
  float cohesion = 0.5F;
  float separation_distance = 0.8F;  ///< metres between bodies, 0 to 100

  void fields(Archive& archive) {
    constexpr Limits amount = Limits::between(0, 100);
    archive.field("separation", separation, amount);
    archive.field("alignment", alignment, amount);
    archive.field("cohesion", cohesion, amount);
    archive.field("separation_distance", separation_distance, amount);
  }
};

/// A level from 0 to 1 that rises by itself.
struct Need {
  Name name{};
  double per_second = 1.0 / 300;  ///< within ±1,000
  double start = 0.2;

  void fields(Archive& archive) {
    archive.field("name", name, limits::name.required());
    archive.field("per_second", per_second, Limits::between(-1000, 1000));
    archive.field("start", start, limits::fraction);
  }
};

/// Something that a species may want to do. It is scored as a `UtilityAction` is.
struct CreatureAction {
  static constexpr std::size_t max_considerations = 16;

  Name name{};
  Name behavior{};                         ///< empty is the action's name
  Vector<Consideration> considerations{};  ///< each names an input; its `read` is not used
  double weight = 1;                       ///< 0 to 10⁹
  double momentum = 0.15;                  ///< 0 to 10⁹
  double cooldown = 0;                     ///< seconds, 0 to 10¹⁵

  // For graze, drink, rest, visit and hunt. Each that is left empty is the behaviour's own.
  Name need{};                     ///< what it lowers
  Vector<Name> places{};           ///< the kinds of place where it does
  std::optional<double> relief{};  ///< by how much each second, or for hunt each bite; 0 to 1,000

  [[nodiscard]] const Name& behavior_name() const { return behavior.empty() ? name : behavior; }

  void fields(Archive& archive) {
    archive.field("name", name, limits::name.required());
    archive.field("behavior", behavior);
    archive.field("weight", weight, Limits::between(0, 1e9));
    archive.field("momentum", momentum, Limits::between(0, 1e9));
    archive.field("cooldown", cooldown, Limits::between(0, 1e15));
    archive.field("need", need);
    archive.field("places", places, limits::name.at_most_count(64));
    archive.field("relief", relief, Limits::between(0, 1000));
    archive.field("considerations", considerations, limits::any.at_most_count(max_considerations));
  }
};

/// A kind of creature, as data. Lengths are metres, 0 to 10⁴. Angles are degrees, as in its files.
struct Species {
  static constexpr std::string_view schema = "wits-species";
  static constexpr std::size_t max_actions = 100;  ///< in each of its two lists
  static constexpr std::size_t max_needs = 32;
  static constexpr std::size_t max_inputs = 64;

  Name id{};
  Name label{};                   ///< empty is the id
  float walk_speed = 1.2F;        ///< metres a second, 0 to 10⁴
  float run_speed = 5;            ///< metres a second, 0 to 10⁴
  float acceleration = 8;         ///< metres a second squared, 0.01 to 10⁴
  float turn_rate_degrees = 360;  ///< a second, above 0 and up to 10⁶; `turn_rate` in files
  float radius = 0.4F;            ///< up to 100
  CreatureSenses senses{};
  Temperament temperament{};
  GroupRelations relations{};  ///< in files, its four lists are keys of the species; `otherwise` is not used
  Vector<Name> eats{"grass"};  ///< kinds of place
  Vector<Name> drinks{"water"};  ///< kinds of place
  float fear_distance = 12;
  float investigate_distance = 3;
  float attack_range = 1.2F;     ///< between bodies
  double attack_cooldown = 1.5;  ///< seconds, 0 to 10⁶
  float home_radius = 25;
  bool flocks = false;
  float flock_radius = 6;  ///< above 0
  Herding flock{};
  float footsteps_walk = 1.5F;  ///< how far they carry
  float footsteps_run = 5;
  float scent = 1;  ///< 0 leaves no trail, and 1 or more the strongest; up to 1,000
  Vector<Need> needs{{"hunger", 1.0 / 240, 0.3}, {"thirst", 1.0 / 360, 0.2}, {"tiredness", 1.0 / 600, 0.1}};
  Vector<CreatureAction> actions{};        ///< empty is `default_actions`
  Vector<CreatureAction> extra_actions{};  ///< join those, or replace the ones of the same name
  Vector<Named<double>> inputs{};          ///< that the game sets, and what each reads until it does
  double learned_weight = 1.5;             ///< how far lessons sway it, 0 to 1,000
  double attack_damage = 10;               ///< hit points, 0 to 10⁹

  void fields(Archive& archive);
};

namespace detail {

/// An object of names and starting values or, in an authored file, a list of names that start at 0.
inline void list_declared_inputs(Archive& archive, Vector<Named<double>>& inputs) {
  constexpr Limits values = Limits::between(-1e6, 1e6).at_most_count(Species::max_inputs);
  const Value* given = archive.source("inputs");
  if (archive.is_authored() && given != nullptr && given->is_array()) {
    Vector<Name> names;
    archive.field("inputs", names, limits::name.at_most_count(Species::max_inputs));
    inputs.clear();
    for (const Name& name : names) inputs.push_back({name, 0});
  } else {
    archive.field("inputs", inputs, values);
  }
  require_unique(archive, "inputs", inputs, &Named<double>::name, "name");
  for (const Named<double>& input : inputs)
    archive.require(!input.name.empty(), "inputs", "each needs a name");
}

}  // namespace detail

inline void Species::fields(Archive& archive) {
  constexpr Limits size = Limits::between(0, 1e4);
  constexpr Limits kinds = limits::name.at_most_count(64);
  archive.field("id", id, limits::name.required());
  archive.field("label", label);
  archive.field("walk_speed", walk_speed, size);
  archive.field("run_speed", run_speed, size);
  archive.field("acceleration", acceleration, Limits::between(0.01, 1e4));
  archive.field("turn_rate", turn_rate_degrees, Limits::above(0, 1e6));
  archive.field("radius", radius, Limits::between(0, 100));
  archive.field("senses", senses);
  archive.field("temperament", temperament);
  relations.list_groups(archive);
  archive.field("eats", eats, kinds);
  archive.field("drinks", drinks, kinds);
  archive.field("fear_distance", fear_distance, size);
  archive.field("investigate_distance", investigate_distance, size);
  archive.field("attack_range", attack_range, size);
  archive.field("attack_cooldown", attack_cooldown, Limits::between(0, 1e6));
  archive.field("attack_damage", attack_damage, Limits::between(0, 1e9).optional());
  archive.field("home_radius", home_radius, size);
  archive.field("flocks", flocks);
  archive.field("flock_radius", flock_radius, Limits::above(0, 1e4));
  archive.field("flock", flock);
  archive.field("footsteps_walk", footsteps_walk, size);
  archive.field("footsteps_run", footsteps_run, size);
  archive.field("scent", scent, Limits::between(0, 1000));
  archive.field("needs", needs, limits::any.at_most_count(max_needs));
  detail::require_unique(archive, "needs", needs, &Need::name, "name");
  detail::list_declared_inputs(archive, inputs);
  archive.field("actions", actions, limits::any.at_most_count(max_actions));
  detail::require_unique(archive, "actions", actions, &CreatureAction::name, "name");
  archive.field("extra_actions", extra_actions, limits::any.at_most_count(max_actions));
  detail::require_unique(archive, "extra_actions", extra_actions, &CreatureAction::name, "name");
  archive.field("learned_weight", learned_weight, Limits::between(0, 1000));
}

}  // namespace wits
