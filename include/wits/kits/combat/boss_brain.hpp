#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/goals/think.hpp>
#include <wits/kits/combat/combat_observation.hpp>

namespace wits {

/// Later versions may add behaviours, so give a `switch` a default.
enum class BossBehavior : std::uint8_t {
  circle_strafe,
  aggressive_chase,
  retreat_and_summon,
  ranged_barrage,
  enrage,
};

constexpr std::array<std::string_view, 5> enum_names(BossBehavior /*behavior*/) {
  return {"circle-strafe", "aggressive-chase", "retreat-and-summon", "ranged-barrage", "enrage"};
}

struct BossAttack {
  static constexpr std::array<std::string_view, 3> shaping_types{"melee", "ranged", "summon"};

  Name type{};  ///< not empty; "melee", "ranged" and "summon" shape the brain, and others are the game's

  void fields(Archive& archive) { archive.field("type", type, limits::name.required()); }
};

struct BossPhase {
  double health_threshold = 1;  ///< it begins at or under this share of health, 0 to 1
  Vector<BossAttack> attacks{};

  void fields(Archive& archive) {
    archive.field("health_threshold", health_threshold, limits::fraction.required());
    archive.field("attacks", attacks, limits::any.at_most_count(1024));
  }
};

/// Phases count from 0, and one heavy blow may skip some.
using BossPhaseCallback = Function<void(const TaskContext&, std::uint32_t from, std::uint32_t to)>;

struct BossBrainOptions {
  Vector<BossPhase> phases{};  ///< 1 to 64, with thresholds that fall
  /// Seconds after which it chooses again though a goal still runs; 0 for every update.
  double interval = 0;
  Vector<Named<Task>> goals{};                  ///< what runs for a behaviour, by its name
  Vector<BossPhaseCallback> on_phase_change{};  ///< each is called once for a change, in order
  Vector<Name> names{};  ///< types of attack that are meant, though each is a near miss of one of the three

  void fields(Archive& archive);
};

/// A task that chooses among the boss behaviours by distance, health and phase. The phase follows health
/// down and never goes back. Goals and callbacks reach it with `context.get<BossBrain>()`.
class BossBrain {
 public:
  static constexpr std::string_view kind = "boss_brain";

  static Result<BossBrain> create(BossBrainOptions options);

  /// Reads `observe_combat(context)`. A new phase calls the callbacks, and has it choose again at once.
  Status update(const TaskContext& context);
  void stop(const TaskContext& context) { think_.stop(context.with(*this)); }
  bool receive(const TaskContext& context, const Message& message) {
    return think_.receive(context.with(*this), message);
  }

  /// From 0.
  [[nodiscard]] std::uint32_t phase() const { return phase_; }
  /// Empty before the first update, and while nothing scores above 0.
  [[nodiscard]] std::optional<BossBehavior> active_behavior() const;
  /// For scores, and for biases of this boss alone. Its evaluators have the names of the behaviours.
  Think& think() { return think_; }
  [[nodiscard]] const Think& think() const { return think_; }
  [[nodiscard]] const BossBrainOptions& options() const { return definition_->options; }

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  [[nodiscard]] Value explain() const;
  [[nodiscard]] Name activity() const { return active_behavior() ? think_.choice() : Name("dormant"); }

  [[nodiscard]] std::size_t nested_size() const { return think_.nested_size(); }
  void lend(std::span<std::byte> memory) { think_.lend(memory); }

 private:
  struct Definition {
    BossBrainOptions options;
    std::uint64_t hash = 0;
  };

  BossBrain(Shared<const Definition> definition, const Think& think)
      : definition_(std::move(definition)), think_(think) {}

  Shared<const Definition> definition_;
  Think think_;
  std::uint32_t phase_ = 0;
};

}  // namespace wits
