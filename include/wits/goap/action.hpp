#pragma once

#include <span>
#include <wits/core/function.hpp>
#include <wits/goap/condition.hpp>
#include <wits/goap/state.hpp>

namespace wits::goap {

/// The state that an agent wants: `Goal("rich").needs("gold", at_least(100))`.
class Goal {
 public:
  Goal() = default;
  explicit Goal(Name id) : id_(std::move(id)) {}

  /// A second condition on a key replaces the first.
  Goal& needs(Name key, Condition condition) {
    conditions_.set(std::move(key), std::move(condition));
    return *this;
  }
  /// Higher is tried first. The default is 0.
  Goal& priority(int rank) {
    priority_ = rank;
    return *this;
  }

  [[nodiscard]] const Name& id() const { return id_; }
  [[nodiscard]] int priority() const { return priority_; }
  [[nodiscard]] std::span<const Named<Condition>> conditions() const { return conditions_.entries(); }
  [[nodiscard]] bool is_met(const State& state) const;

  void fields(Archive& archive);
  /// Lists the conditions alone, under `key`, as a problem file has them.
  void conditions_field(Archive& archive, std::string_view key) {
    archive.field(key, conditions_, limits::any.required());
  }

 private:
  Name id_;
  int priority_ = 0;
  detail::Dictionary<Condition> conditions_;
};

/// Something that an agent can do: `Action("chop").cost(2).needs("has_axe", true).adds("wood", 3)`.
/// A second condition, or a second effect, on a key replaces the first.
class Action {
 public:
  /// The cost in the state where the action starts. It must depend on nothing else.
  using CostFunction = Function<double(const State&)>;

  Action() = default;
  explicit Action(Name id) : id_(std::move(id)) {}

  /// From 0 to 9.2e15, rounded to 0.001. The default is 1.
  Action& cost(double constant) { return cost(nullptr, constant); }
  /// A search that gets less than `minimum` from the function ends with an error. The closer the
  /// minimum is to the truth, the quicker the search.
  Action& cost(CostFunction function, double minimum = 0) {
    cost_function_ = std::move(function);
    min_cost_ = minimum;
    return *this;
  }

  Action& needs(Name key, Condition condition) {
    preconditions_.set(std::move(key), std::move(condition));
    return *this;
  }
  Action& sets(Name key, Fact value) { return causes(std::move(key), {Operation::set, std::move(value)}); }
  Action& adds(Name key, const Numeric auto& amount) {
    return causes(std::move(key), {Operation::add, amount});
  }
  Action& subtracts(Name key, const Numeric auto& amount) {
    return causes(std::move(key), {Operation::subtract, amount});
  }
  Action& causes(Name key, Effect effect) {
    effects_.set(std::move(key), std::move(effect));
    return *this;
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
  detail::Dictionary<Condition> preconditions_;
  detail::Dictionary<Effect> effects_;
};

}  // namespace wits::goap
