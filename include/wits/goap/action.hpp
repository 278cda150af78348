#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/function.hpp>
#include <wits/goap/detail/condition_set.hpp>
#include <wits/goap/state.hpp>

namespace wits::goap {

/// The state that an agent wants: `Goal("rich").needs("gold", at_least(100))`.
class Goal {
 public:
  Goal() = default;
  explicit Goal(Name id) : id_(std::move(id)) {}

  /// Every condition on a key must hold; at most 64 to a key.
  Goal& needs(Name key, Condition condition) & {
    conditions_.add(std::move(key), std::move(condition));
    return *this;
  }
  /// Higher is tried first. The default is 0.
  Goal& priority(int rank) & {
    priority_ = rank;
    return *this;
  }

  // A temporary gives a value, so that a reference to the end of a chain cannot dangle.
  [[nodiscard]] Goal needs(Name key, Condition condition) && {
    return std::move(needs(std::move(key), std::move(condition)));
  }
  [[nodiscard]] Goal priority(int rank) && { return std::move(priority(rank)); }

  [[nodiscard]] const Name& id() const { return id_; }
  [[nodiscard]] int priority() const { return priority_; }
  [[nodiscard]] std::span<const Named<Condition>> conditions() const { return conditions_.entries(); }
  [[nodiscard]] bool is_met(const State& state) const;

  void fields(Archive& archive);
  /// Lists the conditions alone, under `key`, as a problem file has them.
  void conditions_field(Archive& archive, std::string_view key) {
    archive.field(key, conditions_, limits::any.required().about("What each fact must be."));
  }

 private:
  Name id_;
  int priority_ = 0;
  detail::ConditionSet conditions_;
};

/// Something that an agent can do: `Action("chop").cost(2).needs("has_axe", true).adds("wood", 3)`.
/// Every condition on a key must hold, and the effects on a key apply in the order given.
class Action {
 public:
  /// The cost in the state where the action starts. It must depend on nothing else.
  using CostFunction = Function<double(const State&)>;

  Action() = default;
  explicit Action(Name id) : id_(std::move(id)) {}

  /// From 0 to 9.2e15, rounded to 0.001. The default is 1.
  Action& cost(double constant) & { return cost(nullptr, constant); }
  /// A search that gets less than `minimum` from the function ends with an error. The closer the
  /// minimum is to the truth, the quicker the search.
  Action& cost(CostFunction function, double minimum = 0) & {
    cost_function_ = std::move(function);
    min_cost_ = minimum;
    return *this;
  }

  Action& needs(Name key, Condition condition) & {
    preconditions_.add(std::move(key), std::move(condition));
    return *this;
  }
  Action& sets(Name key, Fact value) & { return causes(std::move(key), {Operation::set, std::move(value)}); }
  Action& adds(Name key, const Numeric auto& amount) & {
    return causes(std::move(key), {Operation::add, amount});
  }
  Action& subtracts(Name key, const Numeric auto& amount) & {
    return causes(std::move(key), {Operation::subtract, amount});
  }
  /// The effects on a key are held as the one that they come to.
  Action& causes(Name key, Effect effect) &;

  // A temporary gives a value, so that a reference to the end of a chain cannot dangle.
  [[nodiscard]] Action cost(double constant) && { return std::move(cost(constant)); }
  [[nodiscard]] Action cost(CostFunction function, double minimum = 0) && {
    return std::move(cost(std::move(function), minimum));
  }
  [[nodiscard]] Action needs(Name key, Condition condition) && {
    return std::move(needs(std::move(key), std::move(condition)));
  }
  [[nodiscard]] Action sets(Name key, Fact value) && {
    return std::move(sets(std::move(key), std::move(value)));
  }
  [[nodiscard]] Action adds(Name key, const Numeric auto& amount) && {
    return std::move(adds(std::move(key), amount));
  }
  [[nodiscard]] Action subtracts(Name key, const Numeric auto& amount) && {
    return std::move(subtracts(std::move(key), amount));
  }
  [[nodiscard]] Action causes(Name key, Effect effect) && {
    return std::move(causes(std::move(key), std::move(effect)));
  }

  [[nodiscard]] const Name& id() const { return id_; }
  /// The constant cost, or the cost function's minimum.
  [[nodiscard]] double min_cost() const { return min_cost_; }
  [[nodiscard]] const CostFunction& cost_function() const { return cost_function_; }
  [[nodiscard]] std::span<const Named<Condition>> preconditions() const { return preconditions_.entries(); }
  [[nodiscard]] std::span<const Named<Effect>> effects() const { return effects_.entries(); }

  [[nodiscard]] bool can_run(const State& state) const;
  /// Applies the effects, whether or not the preconditions hold.
  void apply(State& state) const;

  /// All but the cost function.
  void fields(Archive& archive);

 private:
  Name id_;
  double min_cost_ = 1;
  CostFunction cost_function_;
  detail::ConditionSet preconditions_;
  detail::Dictionary<Effect> effects_;
  std::optional<Named<Effect>>
      misfit_;  ///< an effect that cannot follow its key's first, for `fields` to refuse
};

}  // namespace wits::goap
