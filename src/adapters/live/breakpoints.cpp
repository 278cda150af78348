#include "breakpoints.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/goals.hpp>
#include <wits/tree.hpp>

#include "recent_edits.hpp"

namespace wits::detail::live {
namespace {

/// A condition counts while it holds, and a task also in the update in which it ends.
bool is_active(const Value& node) {
  if (node["status"] == Value("running")) return true;
  const bool has_run = node["status"] == Value("succeeded") ||
                       (node["status"] == Value("failed") && node["type"] == Value("task"));
  return has_run && node["ago"] == Value(0);
}

bool is_at(const Value& reason, const Breakpoint& breakpoint) {
  const Value name = breakpoint.name;
  if (breakpoint.kind == BreakKind::state) {
    if (reason["state"] == name && reason["time_in_state"].is_number()) return true;
  } else if (!breakpoint.path) {
    if (reason["name"] == name && is_active(reason)) return true;
  } else if (reason["outline"].is_object()) {
    const Value* node = &reason;
    for (const std::uint32_t child : *breakpoint.path) node = &(*node)["children"][std::size_t{child}];
    if ((*node)["type"] == name && is_active(*node)) return true;
  }
  return std::ranges::any_of(reason.elements(), [&](const Value& part) { return is_at(part, breakpoint); }) ||
         std::ranges::any_of(reason.members(), [&](const Value::Member& part) {
           return part.name != "outline" && is_at(part.value, breakpoint);
         });
}

Vector<EntityId> agents_at(const Breakpoint& breakpoint, const World& world) {
  Vector<EntityId> found;
  if (breakpoint.kind == BreakKind::event) return found;
  const auto* const brains = world.find<BrainRegistry>();
  const auto look_at = [&](EntityId agent, const Vehicle& /*body*/) {
    if ((breakpoint.kind == BreakKind::state && world.activity(agent) == breakpoint.name) ||
        (brains != nullptr && is_at(brains->explain(agent), breakpoint)))
      found.push_back(agent);
  };
  if (!breakpoint.agent) world.entities().for_each(look_at);
  if (const Vehicle* body = world.entities().find(breakpoint.agent)) look_at(breakpoint.agent, *body);
  return found;
}

}  // namespace

void Breakpoint::fields(Archive& archive) {
  archive.field("kind", kind, limits::any.required());
  archive.field("name", name, limits::name.required());
  archive.field("path", path, limits::any.at_most_count(BehaviorTree::max_depth));
  archive.field("agent", agent);
}

Result<void> Breakpoints::add(const Breakpoint& breakpoint, const World& world) {
  if (breakpoint.agent) WITS_TRY(world.entities().expect(breakpoint.agent, "agent"));
  remove(breakpoint);
  if (entries_.size() == most)
    return Error(ErrorCode::limit_exceeded, "breakpoint", concat("there are at most ", most));
  entries_.push_back({breakpoint, agents_at(breakpoint, world)});
  return {};
}

void Breakpoints::remove(const Breakpoint& breakpoint) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.breakpoint == breakpoint; });
}

void Breakpoints::catch_up(const World& world) {
  if (world.tick() == tick_) return;
  for (Entry& entry : entries_) {
    entry.there = agents_at(entry.breakpoint, world);
    if (world.tick() + longest_rollback < tick_) entry.recent_hits.clear();
  }
}

std::optional<Breakpoints::Hit> Breakpoints::check(const World& world) {
  tick_ = world.tick();
  std::optional<Hit> hit;
  for (Entry& entry : entries_) {
    const Breakpoint& breakpoint = entry.breakpoint;
    std::erase_if(entry.recent_hits,
                  [&](const auto& recent) { return recent.first + longest_rollback < tick_; });
    const auto note = [&](EntityId agent) {
      if (std::ranges::find(entry.recent_hits, std::pair(tick_, agent)) != entry.recent_hits.end()) return;
      entry.recent_hits.emplace_back(tick_, agent);
      if (!hit) hit = {breakpoint, agent};
    };
    const Vector<EntityId> before = std::exchange(entry.there, agents_at(breakpoint, world));
    for (const EntityId agent : entry.there) {
      if (!std::ranges::binary_search(before, agent.index, {}, &EntityId::index)) note(agent);
    }
    if (breakpoint.kind != BreakKind::event) continue;
    for (const Event& event : world.events()) {
      if (event.name == breakpoint.name && (!breakpoint.agent || event.agent == breakpoint.agent))
        note(event.agent);
    }
  }
  return hit;
}

Value Breakpoints::list() const {
  Value listed = Value::array();
  for (const Entry& entry : entries_) listed.push_back(to_value(entry.breakpoint));
  return listed;
}

}  // namespace wits::detail::live
