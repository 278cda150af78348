#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <wits/kits/creatures/creature_system.hpp>
#include <wits/kits/creatures/detail/breed.hpp>

namespace wits::detail::creature {

/// The one that a creature minds most, of those that it has some attitude to.
struct Concern {
  EntityId who{};
  double level = 0;  ///< 0 to 1

  void fields(Archive& archive) {
    archive.field("who", who);
    archive.field("level", level, limits::fraction);
  }
};

struct Herd {
  std::optional<Vec3> center{};  ///< of the others of its kind nearby, or else the nearest one's place
  bool is_near = false;
  Vec3 velocity{};  ///< the mean, of those within the flock's radius
  Vec3 push{};      ///< metres, away from those that crowd it

  void fields(Archive& archive) {
    archive.field("center", center, Limits::between(-4e9, 4e9));
    archive.field("is_near", is_near);
    archive.field("velocity", velocity, limits::coordinate);
    archive.field("push", push, limits::coordinate);
  }
};

/// What a creature makes of all that it knows.
struct Appraisal {
  Concern feared{};
  Concern foe{};
  Concern prey{};
  Concern novelty{};
  Concern glimpse{};
  Herd herd{};

  void fields(Archive& archive) {
    archive.field("feared", feared);
    archive.field("foe", foe);
    archive.field("prey", prey);
    archive.field("novelty", novelty);
    archive.field("glimpse", glimpse);
    archive.field("herd", herd);
  }
};

/// How long it has spent investigating one species.
struct Familiarity {
  static constexpr double wanes_from = 8;  ///< seconds of investigating
  static constexpr double bored_at = 16;
  static constexpr double lasts = 600;  ///< seconds after the last look

  Name species{};
  double seconds = 0;
  double until = 0;

  void fields(Archive& archive) {
    archive.field("species", species);
    archive.field("seconds", seconds, Limits::between(0, bored_at));
    archive.field("until", until, limits::duration);
  }
};

/// A place that it could not reach or, with no place, an action that got it nowhere.
struct Setback {
  Name action{};
  PlaceId place{};
  double until = 0;

  void fields(Archive& archive) {
    archive.field("action", action);
    archive.field("place", place);
    archive.field("until", until, limits::duration);
  }
};

struct Mind {
  static constexpr std::size_t max_familiar = 10;
  static constexpr std::size_t max_setbacks = 6;

  Creature shown;
  Breed* breed = nullptr;
  std::uint64_t user_id = 0;
  bool has_own_figures = false;  ///< an actor whose size and footsteps are not its species'
  bool is_dead = false;          ///< as its character has it

  // The rest is unused for an actor.
  std::optional<UtilitySelector> selector;
  DriveBank needs;
  std::array<std::optional<double>, mood_count> moods;
  Vector<Named<double>> inputs;
  Random random;
  Regulator thinking;
  bool must_think = true;
  std::optional<std::uint32_t> order_serial;  ///< of the standing order, when it last looked
  std::uint32_t spotted = 0;                  ///< how many others it had spotted, when it last looked
  double restless = 0;
  Cooldown restless_for;
  Appraisal appraisal;
  Vector<Familiarity> familiar;
  Vector<Setback> setbacks;
  Cooldown attack_pose;
  std::optional<Animation> pose;  ///< asked for by this step's behaviour
  double persistence = 0;         ///< what the running behaviour adds to its own score, 0 to 1

  [[nodiscard]] const Species& species() const { return breed->species; }

  [[nodiscard]] double mood(Source which) const {
    const Temperament& born = species().temperament;
    const auto index = static_cast<std::size_t>(which);
    return moods[index].value_or(
        std::array{born.boldness, born.curiosity, born.aggression, born.sociability}[index]);
  }

  /// From 1 for a species that is new to it, to 0.
  [[nodiscard]] double novelty_of(const Name& other, double now) const {
    const auto known = std::ranges::find(familiar, other, &Familiarity::species);
    if (known == familiar.end() || now >= known->until) return 1;
    return math::smaller(
        (Familiarity::bored_at - known->seconds) / (Familiarity::bored_at - Familiarity::wanes_from), 1.0);
  }

  void grow_familiar(const Name& other, double seconds, double now) {
    auto known = std::ranges::find(familiar, other, &Familiarity::species);
    Familiarity& entry = known != familiar.end() ? *known : make_room(familiar, max_familiar);
    const double before = entry.species == other && now < entry.until ? entry.seconds : 0;
    entry = {other, math::smaller(before + seconds, Familiarity::bored_at), now + Familiarity::lasts};
  }

  [[nodiscard]] bool has_given_up(const Name& action, PlaceId place, double now) const {
    return std::ranges::any_of(setbacks, [&](const Setback& setback) {
      return now < setback.until && setback.place == place && (place || setback.action == action);
    });
  }

  void give_up(const Name& action, PlaceId place, double until) {
    make_room(setbacks, max_setbacks) = {action, place, until};
  }

  /// The lists never outgrow this, so no step allocates for them.
  void reserve() {
    familiar.reserve(max_familiar);
    setbacks.reserve(max_setbacks);
  }

  void list_thoughts(Archive& archive) {
    archive.field("needs", needs);
    archive.object("moods", [&] {
      for (std::size_t index = 0; index < mood_count; ++index)
        archive.field(source_names[index], moods[index], limits::fraction);
    });
    archive.field("inputs", inputs, Limits::between(-1e6, 1e6).at_most_count(Species::max_inputs));
    archive.field("random", random);
    archive.field("thinking", thinking);
    archive.field("must_think", must_think);
    archive.field("order_serial", order_serial);
    archive.field("spotted", spotted);
    archive.field("restless", restless, limits::fraction);
    archive.field("restless_for", restless_for);
    archive.field("appraisal", appraisal);
    archive.field("familiar", familiar, limits::any.at_most_count(max_familiar));
    archive.field("setbacks", setbacks, limits::any.at_most_count(max_setbacks));
    archive.field("attack_pose", attack_pose);
    archive.field("pose", pose);
    archive.field("persistence", persistence, limits::fraction);
    if (selector) archive.field("selector", *selector);
  }

 private:
  /// A new entry or, in a full list, the one that runs out soonest.
  template <class Entry>
  static Entry& make_room(Vector<Entry>& entries, std::size_t most) {
    return entries.size() < most ? entries.emplace_back()
                                 : *std::ranges::min_element(entries, {}, &Entry::until);
  }
};

/// What the creatures of one world share.
struct Habitat {
  explicit Habitat(Stage& world)
      : stage(world),
        characters(world.add_system<CharacterSystem>()),
        relations(world.add_system<Relations>()),
        perception(world.add_system<PerceptionSystem>()),
        places(world.add_system<PlaceSystem>()),
        orders(world.add_system<OrderSystem>()),
        nav(world.add_system<NavSystem>()),
        crowd(world.add_system<CrowdSystem>()) {}

  [[nodiscard]] const EntityManager& entities() const { return stage.entities(); }
  /// Its species or, for one with none, its faction.
  [[nodiscard]] const Name& kind_of(EntityId other) const {
    const Name& species = relations.species(other);
    return species.empty() ? relations.faction(other) : species;
  }

  Stage& stage;
  CharacterSystem& characters;
  Relations& relations;
  PerceptionSystem& perception;
  PlaceSystem& places;
  OrderSystem& orders;
  NavSystem& nav;
  CrowdSystem& crowd;

  EntityTable<Mind> minds;
  Vector<Named<double>> declared_inputs;

  // Scratch.
  Vector<EntityId> near_entities;
};

}  // namespace wits::detail::creature
