#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/archive.hpp>

namespace wits::goap {

inline constexpr std::uint32_t unlimited = UINT32_MAX;

struct SearchOptions {
  static constexpr std::uint32_t megabyte_limit = 65536;
  static constexpr std::uint32_t table_size_limit = 1U << 20U;

  std::uint32_t max_expansions = 2048;  ///< states whose successors are tried; or `unlimited`
  std::uint32_t max_depth = unlimited;  ///< steps; the plan is the cheapest of those that are no longer
  std::uint32_t max_megabytes = 512;    ///< for the states that one search holds; 1 to 65,536
  /// The most entries in each table of estimates that is built for a goal, 0 to 2²⁰. Larger tables take
  /// longer on the goal's first use, and save expansions on every use. 0 builds none.
  std::uint32_t table_size = 16384;
  Vector<Name> without{};  ///< ids of actions that this search may not use

  void fields(Archive& archive) {
    archive.field("max_expansions", max_expansions);
    archive.field("max_depth", max_depth);
    archive.field("max_megabytes", max_megabytes, Limits::between(1, megabyte_limit));
    archive.field("table_size", table_size, Limits::between(0, table_size_limit));
    archive.field("without", without, limits::name);
  }
};

/// Later versions may add outcomes, so give a `switch` a default.
enum class Outcome : std::uint8_t {
  found,
  unreachable,  ///< proved: no sequence of the actions meets the goal
  expansion_limit,
  depth_limit,  ///< no plan is as short as `max_depth`
  memory_limit,
  searching,  ///< a `Search` has more to do
};

constexpr std::array<std::string_view, 6> enum_names(Outcome /*outcome*/) {
  return {"found", "unreachable", "expansion-limit", "depth-limit", "memory-limit", "searching"};
}

/// The cheapest way to a goal, or the reason that there is none.
struct Plan {
  Outcome outcome = Outcome::unreachable;
  Vector<Name> actions{};  ///< ids, first step first; empty if the goal holds already
  double cost = 0;         ///< the exact sum of the steps' costs
  std::uint32_t expanded = 0;
  std::uint32_t goal = 0;  ///< after `plan_by_priority`, the index of the goal that this is for

  [[nodiscard]] bool found() const { return outcome == Outcome::found; }

  void fields(Archive& archive) {
    archive.field("outcome", outcome);
    archive.field("actions", actions, limits::name);
    archive.field("cost", cost, Limits::at_least(0));
    archive.field("expanded", expanded);
    archive.field("goal", goal);
  }
};

}  // namespace wits::goap
