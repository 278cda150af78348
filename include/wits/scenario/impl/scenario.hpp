#pragma once

#include <algorithm>
#include <cstddef>
#include <wits/core/ask.hpp>
#include <wits/core/detail/float_mode.hpp>
#include <wits/scenario/detail/scenario_system.hpp>

namespace wits {

WITS_IMPL Result<void> Scenario::step() {
  using Line = detail::ScenarioSystem::ScriptLine;
  const detail::StandardFloatMode mode;
  const auto run = [&]() -> Result<void> {
    for (const Line& line : std::ranges::equal_range(system_->script, world_->tick() + 1, {}, &Line::tick)) {
      if (const Result<void> done = line.action(); !done)
        return Error(done.error().code, line.place, done.error().message);
    }
    WITS_TRY(world_->step(dt_));
    for (std::size_t index = 0; index < system_->counts.size(); ++index) {
      system_->counts[index].value += system_->expectations[index].count_in_last_step(*this);
    }
    return {};
  };
  detail::Tape* const tape = detail::Internals::tape(*world_);
  return tape != nullptr ? tape->step(detail::Stepper::scenario, dt_, run) : run();
}

WITS_IMPL Vector<EntityId> Scenario::agents() const {
  Vector<EntityId> named;
  world().entities().for_each([&](EntityId id, const Vehicle& body) {
    if (!body.name.empty()) named.push_back(id);
  });
  return named;
}

WITS_IMPL Name Scenario::state(EntityId agent) const {
  Name word = world_->activity(agent);
  if (!word.empty()) return word;
  const Vehicle* body = world().entities().find(agent);
  return body != nullptr && length_squared(body->velocity) > 1e-6F ? "moving" : "idle";
}

WITS_IMPL Vector<ExpectationResult> Scenario::expectations() const {
  Vector<ExpectationResult> results;
  for (std::size_t index = 0; index < system_->counts.size(); ++index) {
    results.push_back(system_->expectations[index].judge(system_->counts[index].value, world_->tick()));
  }
  return results;
}

}  // namespace wits
