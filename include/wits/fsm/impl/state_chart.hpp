#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/fsm/state_machine.hpp>

namespace wits {
namespace detail {

inline std::string path_of(std::string_view from, std::string_view name) {
  return concat("arrows[", quote(from), "][", quote(name), ']');
}

/// The index of the state that the arrow leads to.
inline Result<std::uint32_t> resolve(const StateChart& chart, const StateChart::Arrow& arrow) {
  const auto refusal = [&](const Name& state) {
    return Error(ErrorCode::unknown_name, path_of(arrow.from, arrow.name),
                 detail::unknown_among(chart.states(), state, "state"));
  };
  if (arrow.from != StateChart::any && detail::index_by_name(chart.states(), arrow.from) == no_index) {
    return refusal(arrow.from);
  }
  if (arrow.when && (arrow.name == "succeeded" || arrow.name == "failed")) {
    return Error(ErrorCode::invalid_value, path_of(arrow.from, arrow.name),
                 "an arrow for the end of a state takes no condition");
  }
  if (arrow.to.empty()) return no_index;
  if (arrow.to == StateChart::back) return BuiltChart::back;
  const std::uint32_t to = detail::index_by_name(chart.states(), arrow.to);
  if (to == no_index) return refusal(arrow.to);
  return to;
}

inline void add_routes(BuiltChart& built, std::uint32_t state, std::span<const std::uint32_t> targets) {
  const auto arrows = built.chart.arrows();
  const auto routes_from = [&](std::string_view from, bool polled, Vector<BuiltChart::Route>& routes) {
    for (std::uint32_t index = 0; index < arrows.size(); ++index) {
      // A condition from any state would otherwise enter its target again on every update.
      const bool loops = from == StateChart::any && targets[index] == state;
      if (arrows[index].from != from) continue;
      if (polled &&
          (!arrows[index].when || !arrows[index].message.empty() || targets[index] == no_index || loops))
        continue;
      routes.push_back({index, targets[index]});
    }
  };
  const Name& name = built.chart.states()[state].name;
  routes_from(StateChart::any, true, built.polled.emplace_back());
  routes_from(name, true, built.polled.back());
  routes_from(name, false, built.named.emplace_back());
  routes_from(StateChart::any, false, built.named.back());
}

inline Value outline_of(const StateChart& chart, std::uint32_t initial) {
  Value states = Value::array();
  Value arrows = Value::array();
  for (const Named<Task>& state : chart.states()) states.push_back(state.name);
  for (const StateChart::Arrow& arrow : chart.arrows()) {
    if (!arrow.to.empty()) arrows.push_back(Value::array({arrow.from, arrow.name, arrow.to}));
  }
  return Value::object({{"initial", chart.states()[initial].name}, {"states", states}, {"arrows", arrows}});
}

}  // namespace detail

WITS_IMPL void TransitionListeners::tell(const TaskContext& context, const Transition& transition) const {
  const std::uint64_t newest = last_handle_;
  for (std::uint64_t told = 0;;) {
    const auto next = std::partition_point(entries_.begin(), entries_.end(),
                                           [&](const Entry& entry) { return entry.handle <= told; });
    if (next == entries_.end() || next->handle > newest) return;
    told = next->handle;
    const TransitionListener kept_alive = next->listener;
    kept_alive(context, transition);
  }
}

WITS_IMPL StateChart& StateChart::refuse(ErrorCode code, std::string_view path, std::string cause) {
  if (first_mistake_) first_mistake_ = Error(code, path, std::move(cause));
  return *this;
}

WITS_IMPL StateChart& StateChart::state(Name name, Task task) {
  if (name.empty() || name == any || name == back || !is_valid_utf8(name)) {
    return refuse(ErrorCode::invalid_value, "states",
                  detail::concat("a state cannot be named ", detail::quote(name)));
  }
  if (detail::index_by_name(states_, name) != detail::no_index) {
    return refuse(ErrorCode::duplicate, "states",
                  detail::concat("the state ", detail::quote(name), " is given twice"));
  }
  states_.push_back({std::move(name), std::move(task)});
  return *this;
}

WITS_IMPL StateChart& StateChart::initial(Name state) {
  initial_ = std::move(state);
  return *this;
}

WITS_IMPL StateChart& StateChart::global(Task task) {
  global_ = std::move(task);
  return *this;
}

WITS_IMPL StateChart& StateChart::arrow(Name from, Name name, Name to, Condition when) {
  if (name.empty() || !is_valid_utf8(name) || to.empty()) {
    return refuse(ErrorCode::invalid_value, detail::path_of(from, name),
                  "an arrow needs a name in UTF-8 and a target");
  }
  for (const Arrow& other : arrows_) {
    if (other.from == from && other.name == name) {
      return refuse(ErrorCode::duplicate, detail::path_of(from, name), "the arrow is given twice");
    }
  }
  arrows_.push_back({std::move(from), std::move(name), std::move(to), std::move(when)});
  return *this;
}

WITS_IMPL StateChart& StateChart::on_message(Name from, Name name, Name message, Name to, Condition when) {
  if (message.empty())
    return refuse(ErrorCode::invalid_value, detail::path_of(from, name), "the message needs a name");
  const std::size_t index = arrows_.size();
  arrow(std::move(from), std::move(name), std::move(to), std::move(when));
  if (index < arrows_.size()) arrows_[index].message = std::move(message);
  return *this;
}

WITS_IMPL StateChart& StateChart::listen(TransitionListener listener) {
  if (!listener) return refuse(ErrorCode::invalid_value, "listener", "must not be empty");
  listeners_.push_back(std::move(listener));
  return *this;
}

WITS_IMPL StateChart& StateChart::replace(std::string_view state, Task task) {
  const std::uint32_t index = detail::index_by_name(states_, state);
  if (index == detail::no_index) {
    return refuse(ErrorCode::unknown_name, "states", detail::unknown_among(states_, state, "state"));
  }
  states_[index].value = std::move(task);
  return *this;
}

WITS_IMPL StateChart::Arrow* StateChart::expect_arrow(std::string_view from, std::string_view name) {
  NearestName nearest(name);
  for (Arrow& arrow : arrows_) {
    if (arrow.from != from) continue;
    if (arrow.name == name) return &arrow;
    nearest.consider(arrow.name);
  }
  const bool is_state = from == any || detail::index_by_name(states_, from) != detail::no_index;
  refuse(ErrorCode::unknown_name, detail::path_of(from, name),
         is_state ? nearest.unknown("arrow") : detail::unknown_among(states_, from, "state"));
  return nullptr;
}

WITS_IMPL StateChart& StateChart::reroute(std::string_view from, std::string_view name, Name to) {
  if (to.empty())
    return refuse(ErrorCode::invalid_value, detail::path_of(from, name), "an arrow needs a target");
  if (Arrow* arrow = expect_arrow(from, name)) arrow->to = std::move(to);
  return *this;
}

WITS_IMPL StateChart& StateChart::redirect(std::string_view old_to, const Name& new_to) {
  const Name old_name = old_to;
  if (detail::index_by_name(states_, old_name) == detail::no_index) {
    return refuse(ErrorCode::unknown_name, "arrows", detail::unknown_among(states_, old_name, "state"));
  }
  for (const Arrow& arrow : arrows_) {
    if (arrow.to == old_name) reroute(arrow.from, arrow.name, new_to);
  }
  return *this;
}

WITS_IMPL StateChart& StateChart::set_condition(std::string_view from, std::string_view name,
                                                Condition when) {
  if (Arrow* arrow = expect_arrow(from, name)) arrow->when = std::move(when);
  return *this;
}

WITS_IMPL StateChart& StateChart::disable(std::string_view from, std::string_view name) {
  if (Arrow* arrow = expect_arrow(from, name)) arrow->to = {};
  return *this;
}

WITS_IMPL Result<StateMachine> StateChart::build() const {
  WITS_TRY(first_mistake_);
  if (states_.empty()) return Error(ErrorCode::invalid_value, "states", "a machine needs at least one state");
  const std::uint32_t first = initial_.empty() ? 0 : detail::index_by_name(states_, initial_);
  if (first == detail::no_index) {
    return Error(ErrorCode::unknown_name, "initial", detail::unknown_among(states_, initial_, "state"));
  }

  detail::DefinitionHash hash;
  hash.add(first, global_.fingerprint());
  Vector<std::uint32_t> targets;
  for (const Arrow& arrow : arrows_) {
    const Result<std::uint32_t> to = detail::resolve(*this, arrow);
    WITS_TRY(to);
    targets.push_back(*to);
    hash.add(arrow.from, arrow.name, arrow.to);
    if (!arrow.message.empty()) hash.add(arrow.message);
  }
  detail::add_to_hash(file_, hash);
  detail::BuiltChart built{.chart = *this, .global_size = global_.size()};
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    add_routes(built, index, targets);
    built.state_size = math::larger(built.state_size, states_[index].value.size());
    hash.add(states_[index].name, states_[index].value.fingerprint());
  }
  built.hash = hash.value();
  built.initial = first;
  built.outline = detail::outline_of(*this, first);
  return StateMachine(share(std::move(built)));
}

}  // namespace wits
