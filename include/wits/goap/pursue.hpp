#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/goap/planner.hpp>

namespace wits::goap {

/// An action whose work is one blocking call.
struct PursuitStep {
  Action action{};
  Function<Result<void>()> run{};  ///< an error ends the pursuit with that error
};

struct PursuitOptions {
  std::uint32_t max_steps = 100;
  std::uint32_t stall_limit = 3;  ///< steps in a row that leave the sensed state as it was; at least 1
  SearchOptions search{};
  /// Called after each step, with its id and the state sensed after it.
  Function<void(const Name&, const State&)> on_step{};
  /// Checked only when no step is under way.
  Function<bool()> aborted{};

  void fields(Archive& archive) {
    archive.field("max_steps", max_steps);
    archive.field("stall_limit", stall_limit, Limits::at_least(1));
    archive.field("search", search);
  }
};

enum class PursuitEnd : std::uint8_t { reached, no_plan, step_limit, stalled, aborted };

constexpr std::array<std::string_view, 5> enum_names(PursuitEnd /*end*/) {
  return {"reached", "no-plan", "step-limit", "stalled", "aborted"};
}

struct Pursuit {
  PursuitEnd end = PursuitEnd::reached;
  Vector<Name> steps{};  ///< the ids of those that ran
  State last{};          ///< as last sensed

  [[nodiscard]] bool reached() const { return end == PursuitEnd::reached; }
};

/// Works towards a goal without frames, as a test driver or a bot does: it plans afresh from what it senses
/// before each step, so nothing rests on a step having worked.
Result<Pursuit> pursue(const Goal& goal, std::span<const PursuitStep> steps, FunctionRef<State()> sense,
                       const PursuitOptions& options = {});

}  // namespace wits::goap
