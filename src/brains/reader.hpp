#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/brains.hpp>
#include <wits/core/detail/authored.hpp>
#include <wits/fsm.hpp>
#include <wits/goap.hpp>
#include <wits/tree/detail/build.hpp>
#include <wits/utility.hpp>

#include "brain_keys.hpp"
#include "operand.hpp"

namespace wits::detail {

/// Reads one brain, with all that is nested in it. Its lists of fields also describe the formats, so each
/// visits all of its keys whatever the file has, and builds nothing unless `can_build`.
class BrainReader {
 public:
  enum class Mode : std::uint8_t {
    reading,
    checking,  ///< names that the library lacks are listed, and not refused
    describing,
  };
  /// A format, a node or another kind of object in a file.
  struct Part {
    std::string_view name;
    std::string_view help;
    void (*list)(BrainReader&, Archive&);
  };

  BrainReader(const BrainLibrary& library, const BrainSource& source, Mode mode = Mode::reading);

  /// A whole file, which must have this schema if one is given.
  Result<Task> read_file(const Value& brain, std::string_view schema = {});
  /// Any task, which stands at `path` in its file.
  Result<Task> read_in_place(const Value& brain, const std::string& path);
  [[nodiscard]] BrainSummary summary(const Task& brain) const;
  /// What `BrainLibrary::check` gives.
  [[nodiscard]] Value report(const Task& brain) const;

  /// For `TaskParameter` and `ConditionParameter`.
  Task read_task_parameter() { return read_task(*parameters_archive_); }
  TreeCondition read_condition_parameter() { return read_condition(*parameters_archive_); }

  static std::span<const Part> formats();
  /// Lists the keys of a node that has this type.
  void list_node(Archive& archive, NodeSpec& spec);
  static std::span<const Part> untyped_nodes();
  static Vector<Part> other_parts();
  /// Visits the tasks, conditions and inputs of the library, by those words.
  void for_each_entry(
      FunctionRef<void(std::string_view kind, const Name& name, const Name& help, Visit list)> visit) const;
  /// The sections `targets` and `keys` of the catalogue.
  void describe_targets_and_keys(Value& catalog) const;

 private:
  class ParameterReader;
  struct ChartLevel;
  struct PlannerDraft;

  /// What holds within one brain.
  struct Scope {
    Name file{};
    std::string path{};  ///< of the value that the archive at hand began at
    bool is_in_place = false;
    bool needs_declarations = true;
    Value subtrees{};
    std::string subtrees_path{};
    NameSet used_subtrees{};
    Vector<Name> open_subtrees{};
    Blackboard starting_values{};
    std::uint32_t nodes = 0;  ///< in the tree at hand
  };

  /// One more level of nesting while it lives. Refuses the archive if that is too deep, or one part too many.
  class Level {
   public:
    Level(BrainReader& reader, Archive& archive, bool is_brain = false);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

   private:
    BrainReader& reader_;
    bool is_brain_;
  };

  // reader.cpp
  static bool describes(Archive& archive, std::string_view shape) {
    return Internals::backend(archive)->note_shape(shape);
  }
  static void each_entry(Archive& archive, std::string_view key, const Limits& limits,
                         FunctionRef<void(const Name&)> read);
  static void each_element(Archive& archive, std::string_view key, const Limits& limits,
                           FunctionRef<void()> read);
  [[nodiscard]] bool can_build(const Archive& archive) const {
    return archive.ok() && mode_ != Mode::describing;
  }
  [[nodiscard]] SourcePlace place_of(const Archive& archive, std::string_view key = {}) const;
  /// Refuses with an error whose place is complete.
  void fail(Archive& archive, Error error);
  /// Reads a value that is not the archive's current node, and that stands at `path` in the scope's file.
  Result<void> read_apart(const Value& value, std::string path, Visit visit);
  Result<Task> read_whole(const Value& value, const std::string& path, FunctionRef<Task(Archive&)> read);
  /// `use` stands on the object that may give it `parameters`, unless it has none.
  Task read_brain(Archive& archive, const Value& brain, Scope scope, Archive* use);
  Task read_format(Archive& archive, std::string_view schema);
  void read_named_file(Archive& archive, NodeSpec& spec);
  Name read_header(Archive& archive, std::string_view schema);
  void read_key(Archive& archive, const Name& name);
  [[nodiscard]] Shared<const BrainFile> file_notes(const Value* hashed);
  void note_counts(const Value& counts);

  // templates.cpp
  static void list_declared_parameter(Archive& archive);
  /// The definition, with the arguments of `use` or its defaults in the place of each `{"parameter": …}`.
  Value instantiate(Archive& archive, Archive* use, const Value& definition, const Name& file);

  // parameters.cpp
  /// Empty for a key that is not declared.
  std::optional<EntryType> use_key(Archive& archive, std::string_view field, const Name& key,
                                   BrainKeys::Use use);
  template <class T>
  const T* look_up(Archive& archive, std::string_view field, const Name& name, const Registry<T>& registry,
                   Vector<Name>& used) {
    if (!can_build(archive)) return nullptr;
    used.push_back(name);
    const T* found = registry.find(name);
    if (found == nullptr && mode_ == Mode::reading)
      archive.refuse(ErrorCode::unknown_name, field, registry.unknown(name));
    return found;
  }
  /// Reads the current object's `parameters` through `list`, or passes over them if that is null.
  Vector<Binding> read_parameters(Archive& archive, const Name& owner, const Visit* list,
                                  std::string* text = nullptr);
  /// These two look up a name that was read under `field`, and read the current object's `parameters`.
  Task find_task(Archive& archive, std::string_view field, const Name& name);
  Measure find_measure(Archive& archive, std::string_view field, const Name& name, bool is_condition);
  /// Lists the keys by which the current object names a key or an input.
  Operand list_key_or_input(Archive& archive, bool is_plain);
  /// The current node says where to find a value. `subject` begins its reasons.
  Operand read_reference(Archive& archive, std::optional<EntryType> wanted, const std::string& subject);
  /// The current node is that, or a constant.
  Operand read_operand(Archive& archive, std::optional<EntryType> wanted);

  // conditions.cpp and writes.cpp
  TreeCondition read_condition(Archive& archive);
  TreeNode read_condition_node(Archive& archive);
  /// Returns false if the current object is none of `all`, `any` and `not`.
  bool list_any_logic(Archive& archive, NodeSpec& spec);
  void list_logic(Archive& archive, NodeSpec& spec, NodeType type);
  void list_named_condition(Archive& archive, NodeSpec& spec);
  void list_comparison(Archive& archive, NodeSpec& spec);
  void list_write(Archive& archive, NodeSpec& spec);

  // tree_format.cpp
  Task read_tree_file(Archive& archive);
  Task read_task(Archive& archive);
  TreeNode read_node(Archive& archive);
  void list_any_node(Archive& archive, NodeSpec& spec);
  void list_task_node(Archive& archive, NodeSpec& spec);
  void expand_subtree(Archive& archive, NodeSpec& spec, Archive* use);
  TreeNode read_subtree(Archive& archive);
  void check_unused_subtrees(Archive& archive);
  Task tree_of(Archive& archive, const TreeNode& root, const Shared<const BrainFile>& file,
               bool tells_all = false);

  // chart_format.cpp
  Task read_chart_file(Archive& archive);
  Task list_states(Archive& archive, const Name& name, ChartLevel* outer, const Task& global);
  Task read_state(Archive& archive, const Name& name, ChartLevel& level, bool is_region);
  void read_arrow(Archive& archive, const Name& from, ChartLevel& level);

  // utility_format.cpp
  Task read_utility_file(Archive& archive);
  void list_utility_action(Archive& archive, UtilityAction& action);
  void list_consideration(Archive& archive, Consideration& consideration);

  // planner_format.cpp
  Task read_planner_file(Archive& archive);
  void read_fact(Archive& archive, const Name& name, PlannerDraft& draft);
  void read_goal(Archive& archive, PlannerDraft& draft);
  void read_planner_action(Archive& archive, PlannerDraft& draft);
  static std::array<Part, 2> chart_parts();
  static std::array<Part, 2> planner_parts();

  const BrainLibrary& library_;
  const BrainSource& source_;
  Mode mode_;
  ParseOptions options_;
  Shared<const TaskRegistry> library_tasks_;
  BrainKeys keys_;
  Scope scope_;
  Result<void> error_;  ///< the first, once its place is complete
  BrainSummary used_;
  Value counts_;
  OrderedMap<Name, Value> files_;
  Vector<Name> open_files_;
  Archive* parameters_archive_ = nullptr;
  std::uint32_t parts_ = 0;
  std::uint32_t levels_ = 0;
  std::uint32_t brains_ = 0;
  std::size_t values_ = 0;
};

inline std::uint64_t hash_of_text(const Value& value) {
  const std::string text = value.to_json();
  return hash_bytes(std::as_bytes(std::span(text)));
}

/// Writes an entry of any type, as `Blackboard::set` does. Allocates only for a new key.
bool write_entry(Blackboard& board, const Name& key, const BoardEntry& value);
/// Reads the current node as a value of this type.
BoardEntry read_entry(Archive& archive, EntryType type);

}  // namespace wits::detail
