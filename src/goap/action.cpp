#include <algorithm>
#include <span>
#include <utility>
#include <wits/goap/action.hpp>

#include "key_type.hpp"

namespace wits::goap {
namespace {

bool all_hold(std::span<const Named<Condition>> conditions, const State& state) {
  return std::all_of(conditions.begin(), conditions.end(),
                     [&](const Named<Condition>& each) { return each.value.holds(state.find(each.name)); });
}

bool is_well_formed(const Effect& effect) {
  return effect.operation == Operation::set || effect.value.is_number();
}

/// What one effect and then another come to. They are well formed, and can share a key.
Effect in_sequence(const Effect& first, const Effect& second) {
  if (second.operation == Operation::set) return second;
  const bool is_opposed =
      (first.operation == Operation::subtract) != (second.operation == Operation::subtract);
  return {first.operation, is_opposed ? first.value.minus(second.value) : first.value.plus(second.value)};
}

}  // namespace

bool operator==(const State& a, const State& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Named<Fact>& x, const Named<Fact>& y) {
    return x.name == y.name && x.value == y.value;
  });
}

Value State::to_value() const {
  Value object = Value::object();
  for (const auto& [key, fact] : *this) object.append(key, fact.to_value());
  return object;
}

bool Goal::is_met(const State& state) const { return all_hold(conditions(), state); }

void Goal::fields(Archive& archive) {
  archive.field("id", id_, limits::any.about("What saves and explanations call it."));
  archive.field("priority", priority_, limits::any.about("A higher one is tried first."));
  conditions_field(archive, "conditions");
}

Action& Action::causes(Name key, Effect effect) & {
  const Effect* first = effects_.find(key);
  if (first == nullptr) {
    effects_.set(std::move(key), std::move(effect));
  } else if (is_well_formed(*first) && is_well_formed(effect) &&
             detail::can_share_key(first->value, effect.value)) {
    effects_.set(std::move(key), in_sequence(*first, effect));
  } else {
    misfit_ = {std::move(key), std::move(effect)};
  }
  return *this;
}

bool Action::can_run(const State& state) const { return all_hold(preconditions(), state); }

void Action::apply(State& state) const {
  for (const auto& [key, effect] : effects()) state.set(key, effect.applied_to(state.find(key)));
}

void Action::fields(Archive& archive) {
  archive.field("id", id_, limits::name.required().about("What plans call it."));
  archive.field("cost", min_cost_,
                Limits::between(0, detail::largest_decimal).about("The cheapest plan is chosen."));
  archive.field("preconditions", preconditions_, limits::any.about("What each fact must be before it."));
  archive.field("effects", effects_, limits::any.about("What it does to each fact."));
  if (archive.is_loading()) misfit_.reset();
  if (!misfit_) return;
  archive.refuse(
      ErrorCode::wrong_type, "effects",
      detail::concat(detail::quote(misfit_->name), " has ", detail::typed_text(misfit_->value.value),
                     " after ", detail::typed_text(effects_.find(misfit_->name)->value),
                     "; a key has one type, and only a number is added to"));
}

}  // namespace wits::goap
