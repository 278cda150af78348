#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/goap/planner.hpp>

namespace wits::goap {

/// Why a condition cannot be met. Later versions may add causes.
enum class Cause : std::uint8_t {
  no_action,    ///< no action's effect could make it true
  unavailable,  ///< the only actions that could are in `SearchOptions::without`
  blocked,      ///< none of the actions that could can ever run; deeper blockers say why
  falls_short,  ///< actions that move the number can run, but never bring it to such a value
  conflict,     ///< the conditions cannot all hold at once
};

constexpr std::array<std::string_view, 5> enum_names(Cause /*cause*/) {
  return {"no-action", "unavailable", "blocked", "falls-short", "conflict"};
}

struct Blocker {
  std::uint32_t depth = 0;  ///< 0 for the goal's; one more than the blocker that it explains
  Name needed_by{};         ///< the action with this precondition, or empty for the goal
  Cause cause = Cause::no_action;
  Vector<Named<Condition>> conditions{};  ///< one, or for a conflict, those that exclude each other
  State start{};                          ///< what the keys of those conditions start as
  Vector<Name> actions{};                 ///< those whose effects could help

  /// One sentence.
  [[nodiscard]] std::string describe() const;
};

struct Explanation {
  Outcome outcome = Outcome::found;
  std::uint32_t expanded = 0;
  /// Empty unless the goal is unreachable. Each blocker is followed by those that explain it.
  Vector<Blocker> blockers{};

  /// Lines for people, indented by depth.
  [[nodiscard]] std::string describe() const;
  /// The same as data.
  [[nodiscard]] Value to_value() const;
};

/// Searches, and if the goal is unreachable, finds which condition cannot be met and why. That takes
/// further searches: at most 1,024, with four times `max_expansions` between them.
Result<Explanation> explain(const Domain& domain, const State& start, const Goal& goal,
                            const SearchOptions& options = {});

}  // namespace wits::goap
