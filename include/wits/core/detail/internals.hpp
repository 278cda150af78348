#pragma once

#include <utility>
#include <wits/core/detail/compiler.hpp>

namespace wits::detail {

/// The one friend through which a module reaches what is private to games.
struct Internals {
  /// Null unless the world is being recorded or played back; see `ask`.
  static auto& tape(auto& stage) { return stage.tape_; }
  /// Null for a checkpoint.
  static auto* backend(auto& archive) { return archive.backend_; }
  /// Where a checkpoint notes its parts, or null.
  static auto& marks(auto& archive) { return archive.marks_; }
  WITS_INLINE static void part(auto& archive, const void* owner, auto index, auto visit) {
    archive.part(owner, index, visit);
  }
  /// Of a task or a slot; null for an empty one.
  static const auto* ops(const auto& task) { return task.ops_; }
  static void* object(auto& slot) { return slot.memory_; }
  /// Null if it is unset.
  static const auto* entry(const auto& board, const auto& key) { return board.entry_of(key); }
  static const auto& entries(const auto& board) { return board.entries_; }
  static const auto& names(const auto& stage) { return stage.names_; }
  static auto& definitions(auto& checkpoint) { return checkpoint.definitions_; }
  static auto& systems(auto& stage) { return stage.systems_; }
  /// What perception asks where the game has set no callback.
  static auto& walls(auto& perception) { return perception.walls_; }
  /// The game's own callback, to be called through `ask`.
  static const auto& line_of_sight(const auto& perception) { return perception.line_of_sight_; }
  static const auto& storage(const auto& grid) { return grid.storage_; }
  static const auto& index(const auto& recording) { return recording.index_; }
  /// Every file that the scenario was made from.
  static const auto& source(const auto& scenario) { return scenario.source_; }
  template <class Scenario>
  static auto from_source(const auto& source, auto options) {
    return Scenario::from_source(source, std::move(options));
  }
};

}  // namespace wits::detail
