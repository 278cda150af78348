#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/characters/character_system.hpp>
#include <wits/kits/creatures/animation.hpp>
#include <wits/kits/creatures/species.hpp>
#include <wits/utility/learned_policy.hpp>

namespace wits {

namespace detail {
class Creatures;
}  // namespace detail

/// What a game needs to draw a creature, beside its body.
struct Creature {
  Name species{};
  bool is_actor = false;  ///< others perceive it, but the game decides for it and moves it
  Vec3 home{};            ///< metres
  Name action{};          ///< empty for an actor, and until its first step
  Animation animation = Animation::idle;
  EntityId focus{};               ///< what it flees, chases, follows or watches
  std::optional<Vec3> look_at{};  ///< where to turn its head, in metres
};

struct CreatureOptions {
  Vec3 position{};            ///< metres; also its home
  double yaw = 0;             ///< radians: 0 faces +z, and π/2 faces +x
  std::uint64_t user_id = 0;  ///< the game's own id, for `find_by_user_id`; 0 is none
  Name name{};                ///< for traces and explanations
  bool is_actor = false;
  bool moved_by_game = false;  ///< as in `Vehicle`
  Name faction{};              ///< beside its species
  Name species{};              ///< for the `spawn` that is given no other
};

/// Animals, companions and monsters that are described by a `Species`. It raises "scared", "calmed",
/// "attack", "arrived" and "action_changed"; perception raises "spotted", "lost" and "heard".
///
/// A call about an entity that is no creature is refused. An actor has no needs, moods, inputs or orders.
class CreatureSystem final : public System {
 public:
  /// It knows the built-in species.
  explicit CreatureSystem(Stage& stage);

  /// As `CharacterSystem::set_map`: walls stop feet and sight, and muffle sound. For fences, which hide
  /// nothing, set the crowd's map instead.
  Result<void> set_map(const Shared<NavMap>& map, double sound_through_walls = 0.5);

  /// What it is built on: for ground height; noises, line of sight and wind; teams and personal
  /// feelings; food and water; and orders.
  CrowdSystem& crowd();
  PerceptionSystem& perception();
  Relations& relations();
  PlaceSystem& places();
  OrderSystem& orders();

  // Species. These are definitions, so a save holds only their hashes. They may change between steps:
  // creatures keep their state, and a refusal keeps all of the old data.

  /// Adds a species, or replaces the one with its id.
  Result<void> define_species(const Species& species);
  /// Reads an authored file: one entry, a list, or `{"species": [...]}`. An entry with a known id changes
  /// only the keys that it gives. Returns the ids. `file` is named in errors, and a file that is loaded again
  /// under the same name replaces what it gave before.
  Result<Vector<Name>> load_species(std::string_view json, std::string_view file = {});
  /// The same for a parsed file or a script's table.
  Result<Vector<Name>> load_species_value(const Value& tree, std::string_view file = {});
  /// Every species and declared input, as a file for `load_species`.
  [[nodiscard]] std::string save_species() const;
  /// Null if there is none. Its contents change when the species does.
  [[nodiscard]] const Species* find_species(std::string_view id) const;
  /// In order.
  [[nodiscard]] Vector<Name> species_ids() const;
  /// Names an input that the game sets. It reads `start`, within ±10⁶, until then.
  Result<void> declare_input(const Name& input, double start = 0);
  /// Lets species name one of the game's tasks as a `behavior`. Its context has the creature's `Random`, and
  /// as its `Focus` whatever the creature is most concerned with.
  Result<void> define_behavior(const Name& behavior, Task task);

  // Creatures. Removing the entity removes the creature.

  /// Refuses a `user_id` that another creature has.
  Result<EntityId> spawn(std::string_view species, const CreatureOptions& options = {});
  Result<EntityId> spawn(const CreatureOptions& options) { return spawn(options.species, options); }
  /// Gives an entity a fresh mind, with its home where it stands. The species sets its body's size and
  /// speeds. Refuses one that another kit decides for.
  Result<void> add(EntityId entity, std::string_view species);
  /// As `CharacterSystem::add_actor`, with a species. One that was not yet perceivable takes the size and the
  /// footsteps of that species. Its own faction will do in place of a species.
  Result<void> add_actor(EntityId entity, std::string_view species);
  /// As `CharacterSystem::remove`, for a creature or one of its actors.
  Result<void> remove(EntityId entity);
  /// Null if the entity is no creature. Valid while it is one.
  [[nodiscard]] const Creature* find(EntityId entity) const;
  /// By the `user_id` that its body had when it was added; null if there is none. Logarithmic time.
  [[nodiscard]] EntityId find_by_user_id(std::uint64_t user_id) const;
  /// Actors too, in id order.
  void for_each(FunctionRef<void(EntityId, const Creature&)> visit) const;

  /// Writes the body of an actor, or of a creature that the game's physics moves. `yaw` is in radians.
  Result<void> set_transform(EntityId entity, Vec3 position, Vec3 velocity, double yaw);
  /// One that is disabled (carried, ragdolled) keeps its state, and is neither perceived nor kept clear of.
  /// This is its body's `active`.
  Result<void> set_enabled(EntityId entity, bool enabled);
  Result<void> set_home(EntityId creature, Vec3 home);
  /// For a game's own behaviour, each step: what to play in place of idle, walk or run, and where to look.
  Result<void> set_pose(EntityId creature, Animation animation, std::optional<Vec3> look_at = {});

  /// Food, water or a bed, with room for all; `places()` can limit that. `user_id` is for `remove_place`.
  Result<PlaceId> add_place(const Name& kind, Vec3 position, float radius = 1.5F, std::uint64_t user_id = 0);
  /// Returns false, and does nothing, if no place has that id.
  bool remove_place(std::uint64_t user_id);
  /// A tree or a post. Returns the id of its zone in the `NavSystem`.
  Result<Name> add_obstacle(Vec3 position, float radius);

  /// It outranks every want while it stands.
  Result<void> order(EntityId creature, const Order& order);
  Result<void> clear_order(EntityId creature);

  // What goes on in a mind. Needs and moods are 0 to 1, and a value beyond is clamped.

  Result<void> set_need(EntityId creature, std::string_view need, double level);
  [[nodiscard]] Result<double> need(EntityId creature, std::string_view need) const;
  /// "boldness", "curiosity", "aggression" or "sociability". None goes back to the species' temperament.
  Result<void> set_mood(EntityId creature, std::string_view mood, std::optional<double> level);
  /// Any name but a near miss of a known input, up to `Species::max_inputs` for each creature; within ±10⁶.
  /// It hides a need, mood or built-in input of that name, until none takes it away.
  Result<void> set_input(EntityId creature, const Name& input, std::optional<double> value);
  /// What a consideration would read now.
  [[nodiscard]] Result<double> input(EntityId creature, std::string_view input) const;
  /// As `relations()` has it, and then as its own curiosity and aggression bend that.
  [[nodiscard]] Attitude attitude(EntityId creature, EntityId other) const;
  /// 0 to 1; 0 if either is gone.
  [[nodiscard]] double awareness(EntityId creature, EntityId other) const;
  /// Whether it has spotted the other, and not lost it since.
  [[nodiscard]] bool knows(EntityId creature, EntityId other) const;
  /// Each action's score when it last thought, lean and momentum included.
  [[nodiscard]] Result<Vector<Named<double>>> action_scores(EntityId creature) const;
  /// One line, such as "sheep 12 flee 2.70 fear 0.90 hunger 0.31 thirst 0.21 tiredness 0.10 run".
  [[nodiscard]] Result<std::string> describe(EntityId entity) const;

  // Teaching by example. Examples and weights belong to a species, and are saved with the world.

  /// Records that with the creature's present inputs, its species should take this action.
  Result<void> teach(EntityId creature, std::string_view action);
  /// Trains on every example so far, and returns the share of them that it now gets right.
  Result<double> learn(std::string_view species);
  /// Drops the trained policy. The examples stay, for the next `learn`.
  Result<void> unlearn(std::string_view species);
  /// Null if there is no such species.
  [[nodiscard]] const LearnedPolicy* policy(std::string_view species) const;
  /// Refuses a policy whose features or actions are not exactly the species' own.
  Result<void> set_policy(std::string_view species, LearnedPolicy policy);

  /// Checks a parsed species file by itself, and gives a summary. The file must declare the game's behaviours
  /// that it uses.
  static Result<Value> check_species_value(const Value& tree, std::string_view file = {});

  [[nodiscard]] std::string_view name() const override { return "creatures"; }
  void commit() override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  /// Its action, or "paused".
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  /// On the layers "focus" and "homes".
  void draw(DebugDraw& draw) const override;

 private:
  Shared<detail::Creatures> creatures_;
};

}  // namespace wits
