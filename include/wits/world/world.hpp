#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/stage.hpp>

namespace wits {

/// Runs systems through the phases on one clock, and saves, loads and hashes all of their state.
class World : public Stage {
 public:
  static constexpr std::string_view schema = "wits-world";

  explicit World(WorldOptions options = {}) : Stage(std::move(options)) {}

  /// Sense, decide, move, commit. `dt` is 0 to 10⁶ seconds; 0 counts a tick and moves nothing. Refuses
  /// a bad `dt`, or a vehicle that the game has put out of range, before anything changes. The error's
  /// `entity` is then that vehicle. It works in the standard floating-point mode, and restores the game's.
  Result<void> step(double dt);

  /// The whole state as JSON. Maps, definitions and callbacks are not state. Not during a step.
  [[nodiscard]] std::string save() const;

  /// Needs a world with the systems and named definitions that the save refers to. Calls no task hook.
  /// `file` is named in errors. A refusal changes nothing.
  Result<LoadReport> load(std::string_view bytes, std::string_view file = {});

  /// As `save` and `load`, in memory and much faster. A rewind also puts back the maps and definitions
  /// that this world had. Another world needs the same systems and definitions.
  void checkpoint(Checkpoint& into) const;
  void rewind(const Checkpoint& to);

  /// Equal for two worlds exactly when their saves would be, barring `Event::link` and a 64-bit collision.
  [[nodiscard]] std::uint64_t hash() const;

  /// What the entity is doing, in the word of the newest system that has one. Those that only carry out
  /// what others decide are asked last.
  [[nodiscard]] Name activity(EntityId entity) const;
  /// Each system's reasons for what the entity is doing, by system name.
  [[nodiscard]] Value explain(EntityId entity) const;
  void draw(DebugDraw& draw) const;

  void fields(Archive& archive);
  /// Each system's `definitions`, by its name.
  void definitions(Archive& archive);

 private:
  struct Stored;

  mutable Checkpoint hashed_;
  Vector<Name> unlike_save_;  ///< what the last load found of the systems themselves
};

}  // namespace wits
