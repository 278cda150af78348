#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/detail/internals.hpp>
#include <wits/scenario/scenario_kinds.hpp>

namespace wits {

struct ScenarioOptions {
  std::string_view file{};  ///< named in errors; a map's path is joined to its folder
  FileResolver read_file{};
  LevelReader read_level{};              ///< empty means `read_grid_level`
  const ScenarioKinds* kinds = nullptr;  ///< null means the built-in ones
  std::optional<std::uint64_t> seed{};   ///< replaces the file's
  std::string_view map_file{};           ///< replaces the file's map; passed to `read_file` as it is
  ParallelFor parallel_for{};            ///< as in `WorldOptions`
  std::uint32_t max_vector_lanes = 0;    ///< as in `WorldOptions`
  std::uint32_t max_agents = 1000000;    ///< a file with more is refused; at most `Scenario::max_agents`
  /// How far it will be run, if that is beyond its `ticks`. A script line or `expect` after both is refused.
  std::uint64_t last_tick = 0;
};

enum class ExpectationStatus : std::uint8_t { undecided, met, failed };

constexpr std::array<std::string_view, 3> enum_names(ExpectationStatus /*status*/) {
  return {"undecided", "met", "failed"};
}

/// How one line of a scenario's `expect` stands.
struct ExpectationResult {
  ExpectationStatus status = ExpectationStatus::undecided;
  std::string description{};
  std::uint64_t count = 0;  ///< matching events, or agent-ticks, so far
  SourcePlace place{};
};

namespace detail {
class ScenarioReader;
class ScenarioSystem;
}  // namespace detail

/// A data file turned into a running world.
class Scenario {
 public:
  static constexpr std::string_view schema = "wits-scenario";
  static constexpr std::size_t max_bytes = std::size_t{256} << 20U;
  static constexpr std::uint32_t max_agents = 1000000;

  static Result<Scenario> read(std::string_view bytes, const ScenarioOptions& options = {});

  /// Runs the script's lines for the next tick, steps the world by `dt()`, and counts what is expected.
  Result<void> step();

  /// Its saves hold the scenario's progress too, and load into the same scenario.
  World& world() { return *world_; }
  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] const Name& title() const { return title_; }
  [[nodiscard]] double dt() const { return dt_; }
  /// How long the file asks to be run for.
  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }

  /// The living agents, in id order. Each body's `name` is its id in the file.
  [[nodiscard]] Vector<EntityId> agents() const;
  /// What the agent is doing; "moving" or "idle" if no system has a word for it.
  [[nodiscard]] Name state(EntityId agent) const;
  [[nodiscard]] Vector<ExpectationResult> expectations() const;

 private:
  friend class detail::ScenarioReader;
  friend struct detail::Internals;

  Scenario() = default;
  /// A recording's scenario is not reviewed, so that it plays whatever a later release would refuse.
  enum class Review : std::uint8_t { wanted, skipped };

  static Result<Scenario> build(std::string_view bytes, const ScenarioOptions& options, Review review);
  static Result<Scenario> read_keeping_source(std::string_view bytes, const ScenarioOptions& options,
                                              Review review);
  static Result<Scenario> from_source(const Value& source, ScenarioOptions options);

  Shared<Level> level_;
  Shared<World> world_;
  detail::ScenarioSystem* system_ = nullptr;
  Value source_;
  Name title_;
  double dt_ = 1.0 / 60;
  std::uint64_t ticks_ = 600;
};

}  // namespace wits
