#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/replay/detail/shot.hpp>

namespace wits::detail::live {

enum class BreakKind : std::uint8_t { state, node, event };
constexpr std::array<std::string_view, 3> enum_names(BreakKind /*kind*/) {
  return {"state", "node", "event"};
}

/// Pauses the game after a step in which an agent entered a state or a tree's node, or raised an event.
struct Breakpoint {
  BreakKind kind = BreakKind::state;
  Name name{};  ///< a node that has none goes by its type
  /// For a node with no name, its place among its siblings at each level under the root.
  std::optional<Vector<std::uint32_t>> path{};
  EntityId agent{};  ///< null for any

  void fields(Archive& archive);
  friend bool operator==(const Breakpoint&, const Breakpoint&) = default;
};

class Breakpoints {
 public:
  static constexpr std::size_t most = 64;

  struct Hit {
    Breakpoint breakpoint;
    EntityId agent;
  };

  /// One who is there already does not set it off until it comes again.
  Result<void> add(const Breakpoint& breakpoint, const World& world);
  void remove(const Breakpoint& breakpoint);
  void clear() { entries_.clear(); }

  /// Call before each step, to take note of a rewind.
  void catch_up(const World& world);
  /// Call after each step. Gives the first that was set off, unless a rollback has only come to it again.
  std::optional<Hit> check(const World& world);
  [[nodiscard]] Value list() const;

 private:
  struct Entry {
    Breakpoint breakpoint;
    Vector<EntityId> there;                                    ///< after the last step, in id order
    Vector<std::pair<std::uint64_t, EntityId>> recent_hits{};  ///< with their ticks
  };

  Vector<Entry> entries_;
  std::uint64_t tick_ = 0;  ///< of the last check
};

}  // namespace wits::detail::live
