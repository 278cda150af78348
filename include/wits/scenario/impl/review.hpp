#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/scenario/detail/review.hpp>

namespace wits::detail {

WITS_IMPL bool ScenarioReview::Entry::is(std::initializer_list<std::string_view> kinds) const {
  return std::ranges::find(kinds, kind.view()) != kinds.end();
}

WITS_IMPL ScenarioReview::ScenarioReview(const Trail& root, ScenarioSetup setup, FindAgents find_agents,
                                         std::span<const Named<BrainSummary>> brains)
    : root_(root),
      agents_(root.key("agents")),
      setup_(std::move(setup)),
      find_agents_(find_agents),
      book_(*NameBook::of(setup_.world)) {
  agents_.each("*", [&](const Trail& at) {
    const Name kind = at.key("kind").text();
    Entry& entry = entries_.emplace_back(
        Entry{at, kind.empty() ? Name("vehicle") : kind, find_agents_(at.key("id").value())});
    for_each_text(at.key("steps").value(), [&](const Name& text) {
      if (setup_.tasks->find(text) != nullptr) entry.tasks.push_back(text);
    });
    for (; !brains.empty() && brains.front().name == entry.range.id; brains = brains.subspan(1)) {
      const BrainSummary& brain = brains.front().value;
      entry.tasks.insert(entry.tasks.end(), brain.tasks.begin(), brain.tasks.end());
      if (entry.is({"agent"})) entry.activities = brain.activities;
    }
  });
}

WITS_IMPL const ScenarioReview::Entry* ScenarioReview::entry_of(const Trail& id) const {
  const AgentRange range = find_agents_(id.value());
  if (range.count == 0) return nullptr;
  return &*std::ranges::partition_point(entries_, [&](const Entry& entry) {
    return entry.range.first_index + entry.range.count <= range.first_index;
  });
}

WITS_IMPL EntityId ScenarioReview::first_of(const Entry& entry) const {
  return entry.range.count > 0 ? setup_.world.entities().id_at(entry.range.first_index) : EntityId{};
}

WITS_IMPL Result<void> ScenarioReview::check_each(const Trail& from, std::string_view pattern,
                                                  FunctionRef<Result<void>(const Trail&)> vet) {
  Result<void> checked;
  from.each(pattern, [&](const Trail& at) {
    if (checked) checked = vet(at);
  });
  return checked;
}

WITS_IMPL Result<void> ScenarioReview::check_ticks(std::uint64_t last_tick) const {
  const auto check = [&](const Trail& at) -> Result<void> {
    const Result<std::uint64_t> tick = from_value<std::uint64_t>(at.value(), {.authored = true});
    if (!tick || *tick <= last_tick) return {};
    return Error(ErrorCode::invalid_value, at.place(),
                 concat("tick ", *tick, " is past the end, which is tick ", last_tick, "; raise \"ticks\""));
  };
  WITS_TRY(check_each(root_, "script/*/tick", check));
  return check_each(root_, "expect/*/by_tick", check);
}

WITS_IMPL Result<void> ScenarioReview::check_order(const Trail& line) const {
  const Trail agent = line.key("agent");
  const Entry* entry =
      line.key("do").text() == "order" && !agent.value().is_null() ? entry_of(agent) : nullptr;
  if (entry == nullptr) return {};
  if (entry->is({"soldier"})) {
    const auto* troops = setup_.world.find<SoldierSystem>();
    const soldiers::Soldier* soldier = troops != nullptr ? troops->find(first_of(*entry)) : nullptr;
    if (soldier == nullptr || troops->find_kind(soldier->kind)->uses.orders) return {};
    return Error(ErrorCode::invalid_value, agent.place(),
                 "takes no orders, because its type turns \"orders\" off");
  }
  const bool has_no_use_for_one =
      entry->is({"scripted", "actor", "intruder"}) && std::ranges::count(entry->tasks, Name("obey")) == 0;
  if (!entry->is({"vehicle", "nav", "villager"}) && !has_no_use_for_one) return {};
  return Error(ErrorCode::invalid_value, agent.place(),
               concat("an agent of the kind ", quote(entry->kind), " takes no orders",
                      entry->is({"nav"})   ? ", and \"send\" moves this one"
                      : has_no_use_for_one ? ", unless one of its steps is \"obey\""
                                           : ""));
}

WITS_IMPL Result<void> ScenarioReview::run(std::uint64_t last_tick, bool has_own_map) {
  WITS_TRY(check_names());
  WITS_TRY(check_expectations());
  WITS_TRY(check_ticks(last_tick));
  WITS_TRY(check_each(root_, "script/*", [&](const Trail& line) { return check_order(line); }));
  return has_own_map ? check_positions() : Result<void>{};
}

}  // namespace wits::detail
