#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/fsm/state_machine.hpp>

namespace wits {

WITS_IMPL Result<void> StateMachine::force(std::uint32_t state, const Name& reason,
                                           const TaskContext& context) {
  if (!started_) {
    if (depth_ == 0) state_ = state;
    return {};
  }
  return run(context, [&](const TaskContext&) { ask(Request::forced, state, reason); }) ? Result<void>{}
                                                                                        : runaway();
}

WITS_IMPL Result<void> StateMachine::change_to(std::string_view state, const TaskContext& context) {
  const std::uint32_t index = detail::index_by_name(chart().states_, state);
  if (index == detail::no_index) {
    return Error(ErrorCode::unknown_name, "state", detail::unknown_among(chart().states_, state, "state"));
  }
  return force(index, "forced", context);
}

WITS_IMPL Result<void> StateMachine::revert(const TaskContext& context) {
  if (previous_ == detail::no_index)
    return Error(ErrorCode::wrong_state, "revert", "there is no previous state");
  return force(previous_, "revert", context);
}

WITS_IMPL Result<void> StateMachine::restore(const FsmSnapshot& snapshot, const TaskContext& context) {
  const std::uint32_t index = detail::index_by_name(chart().states_, snapshot.state);
  if (index == detail::no_index) return change_to(snapshot.state, context);
  return index == state_ ? Result<void>{} : force(index, "restore", context);
}

WITS_IMPL Result<void> StateMachine::fire(std::string_view arrow, const TaskContext& context) {
  if (!started_ && depth_ == 0) return Error(ErrorCode::wrong_state, "fire", "the machine has not started");
  if (const Route* route = find_route(arrow)) {
    return run(context, [&](const TaskContext&) { take(*route); }) ? Result<void>{} : runaway();
  }
  // From outside this machine, the machines in the context are not known to enclose it.
  bool encloses = false;
  const auto has_arrow = [&](const StateMachine& outer) {
    return std::exchange(encloses, encloses || &outer == this) && outer.find_route(arrow) != nullptr;
  };
  if (auto* const outer = context.objects.find<StateMachine>(has_arrow)) {
    outer->take(*outer->find_route(arrow));
    return {};
  }
  NearestName nearest(arrow);
  for (const Route& route : built_->named[state_]) nearest.consider(chart().arrows_[route.arrow].name);
  return Error(ErrorCode::unknown_name, detail::concat("arrows[", detail::quote(state()), ']'),
               nearest.unknown("arrow"));
}

WITS_IMPL bool StateMachine::take_arrow_for(const Message& message, const TaskContext& inner) {
  if (!started_) return false;
  return std::ranges::any_of(built_->named[state_], [&](const Route& route) {
    const StateChart::Arrow& arrow = chart().arrows_[route.arrow];
    return !arrow.message.empty() && arrow.message == message.name && (!arrow.when || arrow.when(inner)) &&
           take(route);
  });
}

WITS_IMPL void StateMachine::make_transition(const TaskContext& inner) {
  const std::uint32_t to = asked_state_;
  const Name reason = asked_reason_;
  request_ = Request::none;
  state_slot_.stop(inner);
  previous_ = std::exchange(state_, to);
  reason_ = reason;
  time_in_state_ = 0;
  status_ = Status::running;
  state_slot_.start(chart().states_[to].value, inner);

  const auto* const subscribed = inner.find<TransitionListeners>();
  if (subscribed == nullptr && chart().listeners_.empty()) return;
  const Transition transition = *last_transition();
  for (const TransitionListener& listener : chart().listeners_) listener(inner, transition);
  if (subscribed != nullptr) subscribed->tell(inner, transition);
}

WITS_IMPL bool StateMachine::settle(const TaskContext& inner) {
  const auto wants_change = [&] {
    return started_ && (request_ == Request::arrow || request_ == Request::forced);
  };
  for (int made = 0; made < max_chained_transitions && wants_change(); ++made) make_transition(inner);
  ran_away_ = wants_change();
  if (request_ == Request::stop) {
    started_ = false;
    state_slot_.stop(inner);
    global_slot_.stop(inner);
  }
  request_ = Request::none;
  if (ran_away_ && inner.stage != nullptr) {
    inner.stage->raise({.name = event_names::state_runaway, .agent = inner.self, .detail = state()}).value();
  }
  return !ran_away_;
}

WITS_IMPL Result<void> StateMachine::runaway() const {
  if (!ran_away_) return {};
  return Error(ErrorCode::limit_exceeded, "state",
               detail::concat("hooks still asked for a change after ", max_chained_transitions,
                              " in a row, the last from ", detail::quote(previous_state().view()), " to ",
                              detail::quote(state())));
}

WITS_IMPL void StateMachine::fields(Archive& archive) {
  WITS_ASSERT(depth_ == 0, "a state machine cannot be saved or loaded from inside itself");
  const bool patched = archive.definition("definition", built_->hash) && archive.is_validating();
  dropped_.fields(archive);
  if (archive.is_loading()) failure_ = {};
  archive.field("started", started_);
  const Name gone =
      detail::list_by_name(archive, "state", state_, chart().states_, "state", patched, limits::name);
  if (!gone.empty()) state_ = built_->initial;
  detail::list_by_name(archive, "previous", previous_, chart().states_, "state", patched);
  archive.field("reason", reason_);
  archive.field("status", status_);
  archive.field("time_in_state", time_in_state_, limits::duration);
  archive.field("runaway", ran_away_);
  if (gone.empty()) {
    dropped_.list_slot(archive, "task", state_slot_, chart().states_[state_].value, state(), patched);
  } else {
    dropped_.drop(archive, "task", gone);
    state_slot_ = TaskSlot{};
    if (started_) state_slot_.prepare(chart().states_[state_].value);
    status_ = Status::running;
    time_in_state_ = 0;
  }
  dropped_.list_slot(archive, "global", global_slot_, chart().global_, "global", patched);
  if (patched && started_ && chart().global_ && global_slot_.is_empty())
    global_slot_.prepare(chart().global_);
  archive.require(state_slot_.is_empty() != (started_ && status_ == Status::running), "task",
                  "must be given exactly when the machine is running");
  archive.require(started_ || global_slot_.is_empty(), "global", "cannot run before the machine starts");
}

WITS_IMPL void StateMachine::for_each_task(detail::TaskVisitor visit) const {
  for (const Named<Task>& state : chart().states_) visit(state.name, state.value);
  visit("global", chart().global_);
  detail::visit_library(chart().file_, visit);
}

WITS_IMPL Value StateMachine::explain() const {
  Value why = Value::object({{"state", state()}, {"time_in_state", time_in_state_}});
  if (!chart().name().empty()) why.append("machine", chart().name());
  if (status_ != Status::running) why.append("ended", to_value(status_));
  if (previous_ != detail::no_index) {
    why.append("last_transition",
               Value::object({{"from", previous_state()}, {"to", state()}, {"reason", reason_}}));
  }
  Value exits = Value::object();
  for (const Route& route : built_->named[state_]) {
    const StateChart::Arrow& arrow = chart().arrows_[route.arrow];
    if (route.to != detail::no_index && exits.find(arrow.name) == nullptr) exits.append(arrow.name, arrow.to);
  }
  why.append("arrows", std::move(exits));
  failure_.explain(why);
  if (ran_away_) why.append("error", runaway().error().cause);
  if (Value task = state_slot_.explain(); !task.is_null()) why.append("task", std::move(task));
  if (Value task = global_slot_.explain(); !task.is_null()) why.append("global", std::move(task));
  return why.append("outline", built_->outline);
}

}  // namespace wits
