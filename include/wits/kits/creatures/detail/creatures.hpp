#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/layers.hpp>
#include <wits/kits/creatures/detail/species_file.hpp>
#include <wits/kits/creatures/detail/turn.hpp>

namespace wits::detail {

/// All that a `CreatureSystem` holds.
class Creatures final : public creature::Habitat, public Kit {
 public:
  using Breed = creature::Breed;
  using Mind = creature::Mind;

  /// The name of its brain, and of the owner of its minds.
  static constexpr std::string_view mind_name = "creatures";

  /// Has the brain registry run a creature. Its state is in the creature's row, which outlasts a change of
  /// species.
  struct Brain {
    static constexpr std::string_view kind = "creature";

    static Status update(const TaskContext& context);
    static void stop(const TaskContext& context);
    static bool receive(const TaskContext& context, const Message& message);
  };

  explicit Creatures(Stage& world);

  // definitions.cpp
  [[nodiscard]] creature::Vocabulary vocabulary() const;
  [[nodiscard]] Result<void> can_define() const;
  [[nodiscard]] creature::SpeciesSet present_species() const;
  /// Judges and enters the names of a species file, or of the same as data.
  Result<void> admit_names(const Trail& file, const Name& origin);
  /// The species must have passed the vocabulary's check.
  void install(const Species& species);
  void set_declared_inputs(Vector<Named<double>> inputs);
  [[nodiscard]] Breed* find_breed(std::string_view id) const;
  [[nodiscard]] Result<Breed*> expect_breed(std::string_view id) const;
  /// Gives the body, and the way that others perceive it, the species' figures.
  void fit_body(EntityId entity, const Mind& mind);

  // creatures.cpp
  Result<void> enlist(EntityId entity, Breed& breed, bool is_actor, const Name& faction = {});
  [[nodiscard]] Result<void> expect_unused(std::uint64_t user_id, EntityId claimant) const;
  /// Stops its task, and drops its row.
  void dismiss(EntityId entity) override;
  void note_hit(EntityId victim, EntityId attacker) override;
  void note_death(EntityId dead, EntityId killer) override;
  void lay_to_rest(EntityId dead) override;
  /// Null if the entity is gone or no creature.
  [[nodiscard]] Mind* find_mind(EntityId entity);
  [[nodiscard]] Result<Mind*> expect_creature(EntityId entity);
  /// Refuses an actor too.
  [[nodiscard]] Result<Mind*> expect_thinker(EntityId entity);
  [[nodiscard]] EntityId find_by_user_id(std::uint64_t user_id) const;
  /// Calls `run` with the context that the creature's tasks need.
  void with_context(creature::Turn& turn, double dt, FunctionRef<void(const TaskContext&)> run);
  void stop_task(EntityId entity, Mind& mind);
  /// What the species' policy reads. Valid until the next call.
  std::span<const double> features_of(const creature::Outlook& outlook, const Breed& breed);
  /// What its policy makes of those; empty if it is untrained. Valid until the next call.
  std::span<const double> lessons_for(const creature::Outlook& outlook, const Breed& breed);
  void commit();
  void fields(Archive& archive);

  Registry<Shared<Breed>> breeds{"species"};
  TaskRegistry behaviors;
  Shared<NameBook> names;
  Layers<creature::SpeciesSet> layers;
  std::uint64_t definitions_hash = 0;

 private:
  using KnownId = std::pair<std::uint64_t, EntityId>;

  RestoreDefinitions copy_definitions();
  void rehash();
  void carry_over(EntityId entity, Mind& mind, const Breed& next);
  void enrol(EntityId entity, const Mind& mind);
  void notice_orders(EntityId entity, Mind& mind);
  void notice_newcomers(EntityId entity, Mind& mind) const;
  void think(creature::Turn& turn);
  void act(EntityId entity, Mind& mind, double dt);
  void name_enemy(const creature::Turn& turn);
  void list_mind(Archive& archive, Mind& mind);
  void enlist_from_version_1(Archive& archive, EntityId entity, const Mind& mind);
  void list_lessons(Archive& archive);

  Vector<KnownId> by_user_id_;  ///< in order
  Vector<double> features_;
  Vector<double> lessons_;
};

}  // namespace wits::detail
