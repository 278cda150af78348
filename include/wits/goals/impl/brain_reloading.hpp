#pragma once

#include <algorithm>
#include <utility>
#include <wits/core/detail/float_mode.hpp>
#include <wits/core/detail/internals.hpp>
#include <wits/core/detail/reloading.hpp>
#include <wits/goals/brain_registry.hpp>

/// How the registry replaces a brain under the agents that run it.
namespace wits {

WITS_IMPL void BrainRegistry::replace(Brain brain) {
  const detail::StandardFloatMode mode;
  const Shared<const Brain> old = *brains_.find(brain.name);
  brain.retired = old->retired;
  brain.retired.insert(brain.retired.begin(), old->task);
  const Shared<Brain> fresh = make_shared_object<Brain>(std::move(brain));
  brains_.remove(old->name);
  brains_.add(old->name, fresh).value();
  brains_hash_ += fresh->hash - old->hash;
  stage_.note_redefinition(this);

  const detail::KnownTasks known{[&](detail::TaskVisitor visit) { visit_retired(*fresh, visit); },
                                 &known_tasks_};
  detail::Leftovers needed;
  agents_.for_each(stage_.entities(), [&](EntityId entity, Agent& agent) {
    if (agent.brain != old) return;
    const detail::Leftovers left =
        detail::carry_over(agent.slot, agent.dropped, old->task, fresh->task, old->name, known);
    needed = {needed.of_last || left.of_last, needed.of_earlier || left.of_earlier};
    agent.brain = fresh;
    if (fresh->options.rate != old->options.rate) stagger(entity, agent);
    if (fresh->options.repeat && agent.slot.is_empty()) agent.slot.prepare(fresh->task);
  });
  if (!needed.of_earlier) fresh->retired.resize(1);
  if (!needed.of_last) fresh->retired.erase(fresh->retired.begin());
}

WITS_IMPL void BrainRegistry::visit_retired(const Brain& brain, detail::TaskVisitor visit) const {
  for (const Task& task : brain.retired) visit(brain.name, task);
  // A playback may come to a reload by a seek, and not from the version before it.
  if (detail::Internals::tape(stage_) == nullptr) return;
  for (const Brain& version : versions_) {
    if (version.name == brain.name) visit(brain.name, version.task);
  }
}

WITS_IMPL void BrainRegistry::keep_version(const Brain& brain) {
  std::erase_if(versions_, [&](const Brain& version) { return version.hash == brain.hash; });
  versions_.push_back({brain.name, brain.task, brain.options, brain.hash});
}

// A brain is code, so a recording carries only which version of each was in force.
WITS_IMPL void BrainRegistry::definitions(Archive& archive) {
  if (!archive.is_validating()) return archive.value(brains_hash_);
  Vector<Name> in_force;
  if (!archive.is_loading()) {
    for (const Named<Shared<const Brain>>& brain : brains_.entries())
      in_force.emplace_back(detail::to_hex(brain.value->hash));
  }
  archive.field("versions", in_force, limits::any.optional());
  if (!archive.is_loading() || !archive.ok()) return;
  for (const Brain& version : versions_) {
    const Shared<const Brain>* held = brains_.find(version.name);
    const bool is_wanted = std::ranges::find(in_force, Name(detail::to_hex(version.hash))) != in_force.end();
    if (is_wanted && held != nullptr && (*held)->hash != version.hash) replace(version);
  }
}

}  // namespace wits
