#include <algorithm>
#include <wits/goap/action.hpp>

namespace wits::goap {
namespace {

bool all_hold(std::span<const Named<Condition>> conditions, const State& state) {
  return std::all_of(conditions.begin(), conditions.end(),
                     [&](const Named<Condition>& each) { return each.value.holds(state.find(each.name)); });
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
  archive.field("id", id_);
  archive.field("priority", priority_);
  conditions_field(archive, "conditions");
}

bool Action::can_run(const State& state) const { return all_hold(preconditions(), state); }

void Action::apply(State& state) const {
  for (const auto& [key, effect] : effects()) state.set(key, effect.applied_to(state.find(key)));
}

void Action::fields(Archive& archive) {
  archive.field("id", id_, limits::name.required());
  archive.field("cost", min_cost_, Limits::between(0, detail::largest_decimal));
  archive.field("preconditions", preconditions_);
  archive.field("effects", effects_);
}

}  // namespace wits::goap
