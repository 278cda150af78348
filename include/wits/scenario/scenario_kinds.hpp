#pragma once

#include <string>
#include <string_view>
#include <wits/brains/brain_library.hpp>
#include <wits/core/task.hpp>
#include <wits/scenario/level.hpp>
#include <wits/world/world.hpp>

namespace wits {

class ScenarioKinds;

/// What is there to build on while a scenario is read. Every agent's entity exists by then, so an
/// `EntityId` field can be given as an agent's id.
struct ScenarioSetup {
  World& world;
  const Level& level;
  const ScenarioKinds& kinds;
  Name entry{};              ///< the id of the agent or group being read; unique in the scenario
  std::string_view file{};   ///< the scenario's
  FileResolver read_file{};  ///< may be empty
  /// Reads a level file as the scenario's map was, or with other `options` if they are given. Only for use
  /// while the scenario is read.
  Function<Result<Level>(std::string_view relative, const Value* options)> read_level{};
  /// Reads the brain that the archive stands on, in place or in a file, with all that the scenario can name.
  /// Only for use while the scenario is read.
  Function<Task(Archive& archive)> read_brain{};
  /// The tasks among that.
  const TaskRegistry* tasks = nullptr;
  /// What reads that same brain again, at any later time, for `BrainRegistry::define_from_files`.
  Function<BrainRegistry::Maker(const Value& brain)> maker_of{};

  /// A path that the scenario gives, joined to its folder.
  [[nodiscard]] std::string path_of(std::string_view relative) const;
};

/// Turns one placed entity into an agent. A group calls it for each member.
using AgentMaker = Function<Result<void>(EntityId)>;
/// Lists the keys of one kind of agent, and returns what makes one. It is not used if `archive` refuses.
using AgentReader = Function<AgentMaker(Archive& archive, const ScenarioSetup& setup)>;

/// Runs just before the step of its tick.
using ScriptAction = Function<Result<void>()>;
using ScriptReader = Function<ScriptAction(Archive& archive, const ScenarioSetup& setup)>;

/// What an agent kind, a script action or a task can bring about, for a scenario to `expect`.
struct ScenarioOutcomes {
  Vector<Name> events{};
  Vector<Name> states{};  ///< as `Scenario::state` gives them
};

/// All that a scenario file can name. A game adds its own beside the built-in ones.
class ScenarioKinds {
 public:
  /// Holds the built-in kinds.
  ScenarioKinds();

  Registry<AgentReader> agents{"agent kind"};      ///< an agent's `kind`
  Registry<ScriptReader> script{"script action"};  ///< a script line's `do`
  TaskRegistry tasks;                              ///< a scripted agent's `do`, and a brain's tasks
  /// The game's own conditions, inputs, keys and further tasks. The ready ones take the names that are free.
  BrainLibrary library;
  /// By the name of a kind, a script action or a task. In a scenario that uses one with no entry here, an
  /// `expect` is refused only for a near miss.
  Registry<ScenarioOutcomes> outcomes{"kind, action or task"};
};

}  // namespace wits
