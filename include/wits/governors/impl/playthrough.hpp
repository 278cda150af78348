#pragma once

#include <cstdint>
#include <utility>
#include <wits/governors/playthrough.hpp>

namespace wits {

WITS_IMPL Result<PlaythroughReport> run_governed_playthrough(ClassGovernor& governor,
                                                             const CommandAdapter& adapter,
                                                             const PlaythroughOptions& options) {
  WITS_TRY(validate(options));
  PlaythroughReport report;
  GovernorObservation& observation = report.last_observation;
  const auto finish = [&](PlaythroughOutcome outcome) {
    report.outcome = outcome;
    return std::move(report);
  };
  const auto at_this_step = [&](const Error& error) {
    return error.within(detail::concat("steps[", report.steps, ']'));
  };

  std::uint64_t last_key = 0;
  std::uint64_t repeats = 0;
  for (;; ++report.steps) {
    options.observe(observation);
    if (options.is_complete(observation)) return finish(PlaythroughOutcome::complete);
    if (options.progress_key) {
      const std::uint64_t key = options.progress_key(observation);
      repeats = report.steps > 0 && key == last_key ? repeats + 1 : 0;
      last_key = key;
      if (repeats >= options.stall_limit) return finish(PlaythroughOutcome::stalled);
    }
    if (report.steps == options.max_steps) return finish(PlaythroughOutcome::max_steps);

    report.last_step.reset();  // Lets go of the last payload, so the governor can reuse its memory.
    Result<GovernorDecision> decision = governor.decide(observation);
    if (!decision) return at_this_step(decision.error());
    Result<DispatchOutcome> sent =
        adapter.dispatch(options.entity_id, observation.actor.position, decision->intent);
    if (!sent) return at_this_step(sent.error());

    if (sent->command) ++report.commands;
    report.last_step = PlaythroughStep{report.steps, std::move(*decision), std::move(*sent)};
    if (options.on_step) options.on_step(observation, *report.last_step);
    if (report.last_step->dispatch.rejected()) return finish(PlaythroughOutcome::command_rejected);
    options.advance();
  }
}

}  // namespace wits
