#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/entity_table.hpp>
#include <wits/core/names.hpp>
#include <wits/core/registry.hpp>
#include <wits/core/stage.hpp>
#include <wits/perception/detail/knowers.hpp>
#include <wits/perception/senses.hpp>

namespace wits {

class LevelOfDetail;
class Relations;

namespace detail {
struct SensesDefinition;
class Bystanders;
}  // namespace detail

/// Lets the entities of a world see, hear, feel, smell and remember. It raises "spotted", "lost" and "heard".
///
/// Its callbacks run one at a time, in id order. They may make noises and add or remove entities, but not
/// change who observes or is perceivable.
class PerceptionSystem final : public System {
 public:
  explicit PerceptionSystem(Stage& stage);

  /// Names a definition for `add_observer` and for saves. Defining a name again changes its observers.
  Result<void> define_senses(const Name& name, const Senses& senses);
  /// Null if there is no such definition.
  [[nodiscard]] const Senses* find_senses(std::string_view name) const;

  /// True if nothing is in the way. Without it, only the walls of `use_map` are.
  void set_line_of_sight(Function<bool(const SightLine&)> is_clear) { line_of_sight_ = std::move(is_clear); }
  /// The light on a target, clamped to [0, 1]; 0 if not finite. Without it, all is fully lit.
  void set_light(Function<double(Vec3)> light_at) { light_at_ = std::move(light_at); }
  /// A fraction that is not finite blocks. Without it, only those walls muffle.
  void set_occlusion(NoiseOcclusion occlusion) { occlusion_ = std::move(occlusion); }
  /// Promises that those three change nothing in the world, and that the first two may run on many threads at
  /// once. Sight then uses the world's threads, as it does when no callback is set.
  void set_callbacks_thread_safe(bool are_safe) { are_callbacks_thread_safe_ = are_safe; }

  /// Gives the entity senses: a named definition, or values that saves then hold. One that observes
  /// already keeps what it knows.
  Result<void> add_observer(EntityId entity, std::string_view senses, const ObserverOptions& options = {});
  Result<void> add_observer(EntityId entity, const Senses& senses = {}, const ObserverOptions& options = {});
  /// Makes the entity perceivable, or changes its options.
  Result<void> add_target(EntityId entity, const PerceivableOptions& options = {});
  /// Each returns false, and does nothing, if the entity was not one. Everyone forgets a removed target.
  bool remove_observer(EntityId entity);
  bool remove_target(EntityId entity);

  [[nodiscard]] bool is_observer(EntityId entity) const { return observers_.find(entity) != nullptr; }
  [[nodiscard]] bool is_target(EntityId entity) const { return targets_.find(entity) != nullptr; }
  /// Null if the entity is no observer.
  [[nodiscard]] const Senses* senses_of(EntityId observer) const;
  /// Null if the entity is no target.
  [[nodiscard]] const PerceivableOptions* target_options(EntityId target) const {
    return targets_.find(target);
  }

  /// Every observer but its maker gets one chance to hear it, in the next sense phase. Its `time` is set
  /// to now.
  Result<void> make_noise(NoiseEvent noise);

  /// The wind, and how scent trails are laid and fade. They are saved.
  Result<void> set_scent(const ScentOptions& options);
  Result<void> set_wind(Vec3 wind);
  [[nodiscard]] const ScentOptions& scent() const { return trails_.options; }
  /// Oldest first. Valid until the next step or change.
  [[nodiscard]] std::span<const ScentMark> trail(EntityId target) const { return trails_.marks(target); }

  /// What the observer's last look found, in id order. Valid until the next step or change.
  [[nodiscard]] std::span<const VisibleTarget> visible_targets(EntityId observer) const {
    const Observer* row = observers_.find(observer);
    return row != nullptr ? std::span<const VisibleTarget>(row->visible) : std::span<const VisibleTarget>();
  }
  [[nodiscard]] bool sees(EntityId observer, EntityId target) const {
    for (const VisibleTarget& visible : visible_targets(observer)) {
      if (visible.entity == target) return true;
    }
    return false;
  }

  /// Null if the entity is no observer.
  [[nodiscard]] const PerceptionMemory* memory(EntityId observer) const {
    const Observer* row = observers_.find(observer);
    return row != nullptr ? &row->memory : nullptr;
  }
  /// What the observer remembers of the target now.
  [[nodiscard]] std::optional<MemoryRecord> recall(EntityId observer, const TargetId& target) const {
    const PerceptionMemory* known = memory(observer);
    return known != nullptr ? known->get(target, stage_.now()) : std::nullopt;
  }
  /// Empty if the observer has no record of the target.
  [[nodiscard]] std::optional<Awareness> awareness(EntityId observer, EntityId target) const;
  /// Calls `visit` for each entity of which the observer's awareness is above 0, in id order. `visit` must
  /// not change perception.
  void for_each_awareness(EntityId observer, FunctionRef<void(const Awareness&)> visit) const;
  /// The loudest noise of the last step in which the observer heard any, whoever made it.
  [[nodiscard]] std::optional<HeardNoise> last_heard(EntityId observer) const;

  /// Has the observer remember a sighting that is not its own, such as a squadmate's. An entity must be
  /// perceivable, and `time` not in the future. Awareness rises to `confidence`.
  Result<void> tell(EntityId observer, const TargetId& target, Vec3 position, double time,
                    double confidence = 1);
  /// Deletes one record from the observer's memory. Returns false if there was none.
  bool forget_target(EntityId observer, const TargetId& target);

  /// Asks the callbacks afresh, and changes nothing.
  [[nodiscard]] Result<PerceptionReport> report(EntityId observer, EntityId target) const;

  [[nodiscard]] std::string_view name() const override { return "perception"; }
  void sense() override;
  void prefetch(EntityId entity) const override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  friend struct detail::Internals;
  using Definition = detail::SensesDefinition;
  using Stored = PerceptionMemory::Stored;

  struct Observer {
    Shared<Definition> definition;
    ObserverOptions options;
    Regulator regulator;
    Vector<VisibleTarget> visible;
    PerceptionMemory memory;
    std::optional<HeardNoise> last_heard;
    std::uint8_t narrowings = 0;  ///< a hint for `Bystanders`, which is no part of the state

    void prefetch_held() const {
      detail::prefetch_items(visible);
      detail::prefetch_items(memory.records_);
    }
  };

  struct IndexedTarget {
    EntityId entity;
    std::uint32_t mask;
    float height;
    float prominence;  ///< multiplies the range of graded sight
    float footsteps;   ///< metres that they carry now

    [[nodiscard]] bool is_sought_by(EntityId observer, const Observer& row) const {
      return entity != observer && (mask & row.options.looks_for) != 0;
    }
  };

  /// How strongly one look sensed one target.
  struct Stimulus {
    TargetId target{};
    Vec3 position{};
    bool is_seen = false;
    double sight = 0;
    double footsteps = 0;
    double touch = 0;
    double smell = 0;

    [[nodiscard]] double strongest() const;
  };

  /// The targets in reach of one look, which were tested on the world's threads.
  struct Sighting {
    EntityId observer;
    std::uint32_t target;  ///< in `indexed_targets_`
    SightReport report;
  };

  /// On a place in a full memory.
  struct Claim {
    TargetId target{};
    bool matters = false;
    double weight = 0;
  };

  /// Noises of like loudness or range, so that one explosion does not widen the search for every footstep.
  struct NoiseBand {
    double loudest = 0;
    Vector<std::uint32_t> noises;
    SpatialIndex index;
  };
  using NoiseBands = std::array<NoiseBand, 8>;

  static constexpr std::size_t max_pending_noises = 100000;
  static constexpr std::size_t max_recent_noises = 256;
  static constexpr double recent_noise_seconds = 1;
  static constexpr std::uint32_t removals_before_listing = 4;

  [[nodiscard]] Result<void> can_change(std::string_view call) const;
  [[nodiscard]] Result<void> expect_observer(EntityId entity) const;
  [[nodiscard]] bool seeks(const Observer& row, EntityId target) const;
  Shared<Definition> unnamed_definition(const Senses& senses);
  Result<void> observe(EntityId entity, Shared<Definition> definition, const ObserverOptions& options);
  static void fit_memory(Observer& row);
  void stagger(EntityId entity, Observer& row) const;
  void refit_observers(const Definition& definition);
  void list_knowers();
  void lose_removed(EntityId observer, Observer& row, EntityId target);
  void observer_fields(Archive& archive, EntityId entity, Observer& row);
  void senses_fields(Archive& archive, Observer& row);

  /// Returns whether a target may have become inactive while in sight.
  bool gather_targets();
  static IndexedTarget as_indexed(EntityId entity, const Vehicle& body, const PerceivableOptions& options);
  static void prefetch_memory(const Observer& row);
  [[nodiscard]] bool can_look_in_parallel() const;
  /// Fills `sightings_` for all the looks that are due.
  void look_in_parallel(const LevelOfDetail* slowing);
  /// `sightings` has the look's own at its front, or is null.
  void look(EntityId entity, const Vehicle& body, Observer& row, std::span<const Sighting>* sightings);
  void find_in_reach(EntityId entity, const Vehicle& body, Observer& row);
  [[nodiscard]] double reach_of(const Senses& senses) const;
  /// Adds to `stimuli_`, if any sense but smell finds the target.
  void sense_target(EntityId entity, const Vehicle& body, const Observer& row, const IndexedTarget& target,
                    Vec3 position, const SightReport& sight);
  void sniff(EntityId entity, const Vehicle& body, const Observer& row);
  [[nodiscard]] HearingReport test_footsteps(EntityId entity, const Vehicle& body, const Observer& row,
                                             const IndexedTarget& target, Vec3 position) const;
  SightReport test_sight(EntityId entity, const Vehicle& body, const Observer& row,
                         const IndexedTarget& target, Vec3 position) const;
  void lose(EntityId observer, const Observer& row, const VisibleTarget& target, std::string_view reason);
  void lose_inactive(EntityId entity, const Vehicle& body, Observer& row);

  /// Puts `stimuli_` into the observer's memory.
  void absorb(EntityId entity, const Vehicle& body, Observer& row);
  void weigh(EntityId entity, const Vehicle& body, Observer& row);
  void lose_awareness(EntityId observer, Stored& record, std::string_view reason);
  /// Drops records and `stimuli_` until the rest fit the memory.
  void make_room(EntityId entity, Observer& row);
  void drop_record(EntityId observer, Observer& row, const TargetId& target, std::string_view reason);
  bool admits(EntityId entity, Observer& row, const TargetId& target, double strength);
  void remember_noise(EntityId entity, Observer& row, const HeardNoise& heard);

  void index_noises();
  void fill_bands(NoiseBands& bands, bool by_range);
  void find_noises(const NoiseBands& bands, Vec3 listener, FunctionRef<double(double)> range_of);
  void retire_noises();
  void listen(EntityId entity, const Vehicle& body, Observer& row);
  HearingReport test_hearing(EntityId entity, const Vehicle& body, const Observer& row,
                             const NoiseEvent& noise) const;
  void report_hearing(PerceptionReport& found, const Vehicle& body, const Observer& row) const;

  Stage& stage_;
  Shared<detail::NameBook> names_;
  Registry<Shared<Definition>> definitions_{"senses definition"};
  Shared<Definition> last_unnamed_;
  Function<bool(const SightLine&)> line_of_sight_;
  Function<double(Vec3)> light_at_;
  NoiseOcclusion occlusion_;
  struct {
    Function<bool(const SightLine&)> line_of_sight;
    NoiseOcclusion occlusion;
    Function<bool()> share;  ///< readies them for any thread, if it can
  } walls_;
  bool are_callbacks_thread_safe_ = false;

  EntityTable<Observer> observers_;
  EntityTable<PerceivableOptions> targets_;
  detail::ScentTrails trails_;
  Vector<NoiseEvent> pending_;
  Vector<NoiseEvent> recent_;        ///< oldest first, for reports and drawing
  Vector<EntityId> known_inactive_;  ///< targets that are sure to be in no observer's `visible`
  std::uint32_t removals_ = 0;  ///< of targets since the last sense phase, up to `removals_before_listing`
  detail::Knowers knowers_;     ///< once there have been that many

  // Scratch for one sense phase.
  bool sensing_ = false;
  const Relations* relations_ = nullptr;
  SpatialIndex target_index_;
  Vector<IndexedTarget> indexed_targets_;
  Vector<Vec3> target_positions_;
  Shared<detail::Bystanders> bystanders_;
  float most_prominent_ = 0;
  float loudest_footsteps_ = 0;
  Vector<Sighting> sightings_;
  Vector<Stimulus> stimuli_;
  Vector<Stimulus> spare_stimuli_;
  Vector<Claim> claims_;
  Vector<EntityId> inactive_;
  Vector<VisibleTarget> was_visible_;
  Vector<NoiseEvent> sounding_;
  NoiseBands level_bands_;
  NoiseBands range_bands_;
  Vector<Vec3> noise_positions_;
  Vector<HeardNoise> heard_;
  Vector<std::uint32_t> hits_;
  Vector<std::uint32_t> near_noises_;
};

}  // namespace wits
