#include "model.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <wits/core/serialize.hpp>

namespace wits::goap::detail {
namespace {

template <class T>
void sort_unique(Vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T>
Index position_in(const Vector<T>& sorted, const T& item) {
  return static_cast<Index>(std::lower_bound(sorted.begin(), sorted.end(), item) - sorted.begin());
}

/// Both ends are included, and it is empty when `low > high`.
struct Range {
  Ordinal low = 1;
  Ordinal high = 0;
};

Range range_of(const Variable& variable, const Condition& condition) {
  const Ordinal at = variable.ordinal_of(condition.value());
  switch (condition.comparison()) {
    case Comparison::lt:
      return at > 0 ? Range{0, at - 1} : Range{};
    case Comparison::lte:
      return {0, at};
    case Comparison::gt:
      return at < top_ordinal ? Range{at + 1, top_ordinal} : Range{};
    case Comparison::gte:
      return {at, top_ordinal};
    case Comparison::between:
      return {at, variable.ordinal_of(condition.upper())};
    default:
      return {at, at};
  }
}

/// Cuts the values of a variable wherever one of the ranges begins or ends.
void divide(Variable& variable, const Vector<Range>& ranges) {
  for (const Range& range : ranges) {
    variable.cuts.push_back(range.low);
    if (range.high < top_ordinal) variable.cuts.push_back(range.high + 1);
  }
  sort_unique(variable.cuts);
  if (variable.is_counter) return;
  Vector<int> opened(variable.cuts.size(), 0);
  for (const Range& range : ranges) {
    ++opened[position_in(variable.cuts, range.low)];
    if (range.high < top_ordinal) --opened[position_in(variable.cuts, range.high + 1)];
  }
  int open = 0;
  for (const int change : opened) {
    open += change;
    variable.cells.push_back(open > 0 ? variable.cell_count++ : 0);
  }
}

/// Turns gates into byte lookups, while those stay small enough for a cache.
void merge_gates(Model& model) {
  constexpr std::size_t max_byte_gates = 128;
  std::erase_if(model.gates, [&](const Model::Gate& gate) {
    const Field& field = gate.test.value;
    if (!ByteLookup<Word>::can_hold(field)) return false;
    auto merged = std::find_if(
        model.byte_gates.begin(), model.byte_gates.end(),
        [&](const Model::ByteGate& each) { return each.word == gate.word && each.steps.holds(field); });
    if (merged == model.byte_gates.end()) {
      if (model.byte_gates.size() == max_byte_gates) return false;
      merged = model.byte_gates.insert(merged, {gate.word});
    }
    merged->steps.include(
        field, [&](Word cell) { return gate.test.passes(cell, true) ? 0 : gate.steps; }, std::bit_or());
    return true;
  });
}

void list_small_steps(Model& model) {
  if (model.steps.size() >= 64 || model.tests.size() >= 64) return;
  for (const Step& step : model.steps) {
    Model::SmallStep& sets = model.small_steps.emplace_back();
    for (const Index test : step.tests) sets.tests |= Word{1} << test;
    for (const Index test : step.enables) sets.enables |= Word{1} << test;
  }
}

class ModelBuilder {
 public:
  ModelBuilder(const CompiledActions& actions, const Goal& goal) : actions_(actions), goal_(goal) {}

  Result<Model> build(const State& decimals) {
    WITS_TRY(list_keys(decimals));
    find_relevant();
    make_variables();
    lay_out();
    make_steps();
    make_tests();
    for (Index variable = 0; variable < model_.variables.size(); ++variable) add_changes(variable);
    merge_gates(model_);
    list_small_steps(model_);
    return std::move(model_);
  }

 private:
  struct Wanted {
    const Name* key;
    const Condition* condition;
    Vector<Index> achievers;
    Index variable = 0;
  };
  struct Source {
    Index key = none;  ///< in the domain
    Vector<Index> tests{};
    Vector<CompiledActions::Writer> writers{};
  };

  [[nodiscard]] auto position_of(const Name& name) {
    return std::partition_point(model_.keys.begin(), model_.keys.end(),
                                [&](const Model::Key& key) { return key.name < name; });
  }

  Result<void> list_keys(const State& decimals) {
    WITS_TRY(validate_in_place(
        [&](Archive& archive) { const_cast<Goal&>(goal_).conditions_field(archive, "goal"); }));
    model_.keys.reserve(actions_.keys.size());
    for (const CompiledActions::Key& key : actions_.keys) model_.keys.push_back({key.name, none, key.type});
    for (const auto& [name, condition] : goal_.conditions()) {
      auto key = position_of(name);
      if (key == model_.keys.end() || key->name != name) key = model_.keys.insert(key, {name});
      WITS_TRY(key->type.add(name, {"goal"}, condition));
    }
    for (const auto& [name, fact] : decimals)
      WITS_TRY(position_of(name)->type.add(name, {.part = "state", .fact = fact}));
    return {};
  }

  void want_action(Index action) {
    if (relevant_[action] != 0) return;
    relevant_[action] = 1;
    model_.has_cost_function |= static_cast<bool>(actions_.actions[action].cost_function());
    for (const Index index : actions_.needs_of_action[action]) {
      if (test_of_need_[index] != none) continue;
      test_of_need_[index] = count_of(wanted_);
      const CompiledActions::Need& need = actions_.needs[index];
      wanted_.push_back({&actions_.keys[need.key].name, need.condition, need.achievers});
    }
  }

  // An action matters if it can turn true a condition that matters, or changes a counter that one reads.
  // Taking every other action out of a plan leaves a plan, at no greater cost.
  void find_relevant() {
    relevant_.assign(actions_.actions.size(), 0);
    test_of_need_.assign(actions_.needs.size(), none);
    for (const auto& [name, condition] : goal_.conditions())
      wanted_.push_back({&name, &condition, actions_.achievers_of(actions_.key_named(name), condition)});
    model_.goal_count = count_of(wanted_);
    for (Index next = 0; next < wanted_.size();) {
      const Index test = next++;  // the list grows as it is walked
      const Index key = actions_.key_named(*wanted_[test].key);
      if (key != none && actions_.keys[key].has_arithmetic) {
        for (const auto& writer : actions_.keys[key].writers) want_action(writer.action);
      } else {
        for (const Index action : Vector<Index>(wanted_[test].achievers)) want_action(action);
      }
    }
    for (Index action = 0; action < relevant_.size() && model_.has_cost_function; ++action)
      want_action(action);
  }

  Index variable_for(const Name& name) {
    Model::Key& key = *position_of(name);
    if (key.variable != none) return key.variable;
    key.variable = count_of(sources_);
    Source& source = sources_.emplace_back();
    Variable& variable = model_.variables.emplace_back();
    source.key = actions_.key_named(name);
    variable.is_decimal = key.type.is_decimal();
    if (source.key == none) return key.variable;
    variable.is_counter = actions_.keys[source.key].has_arithmetic;
    for (const auto& writer : actions_.keys[source.key].writers) {
      if (relevant_[writer.action] != 0) source.writers.push_back(writer);
    }
    return key.variable;
  }

  void make_variables() {
    for (Index test = 0; test < wanted_.size(); ++test) {
      wanted_[test].variable = variable_for(*wanted_[test].key);
      sources_[wanted_[test].variable].tests.push_back(test);
    }
    for (const CompiledActions::Key& key : actions_.keys) {
      if (model_.has_cost_function && !key.writers.empty()) variable_for(key.name);
    }
    for (Index index = 0; index < sources_.size(); ++index)
      describe(model_.variables[index], sources_[index]);
  }

  void describe(Variable& variable, const Source& source) const {
    Vector<Condition> conditions;
    for (const Index test : source.tests) conditions.push_back(*wanted_[test].condition);
    if (model_.has_cost_function && !variable.is_counter) {
      for (const auto& writer : source.writers) conditions.emplace_back(writer.effect->value);
    }
    for (const Condition& condition : conditions) {
      if (condition.value().type() == FactType::string) variable.strings.push_back(condition.value().text());
    }
    sort_unique(variable.strings);
    Vector<Range> ranges;
    for (const Condition& condition : conditions) {
      if (const Range range = range_of(variable, condition); range.low <= range.high) ranges.push_back(range);
    }
    divide(variable, ranges);
    if (!model_.has_cost_function || variable.is_counter) return;
    variable.set_values.resize(variable.cell_count);
    for (const auto& writer : source.writers) {
      const Fact& value = writer.effect->value;
      variable.set_values[static_cast<std::size_t>(variable.encode(variable.ordinal_of(value)))] = &value;
    }
  }

  void lay_out() {
    Index word = 0;
    Index used = 0;
    const auto take = [&](Index bits) {
      if (used % 8 + bits > 8) used = (used + 7) / 8 * 8;
      if (used + bits > 64) {
        ++word;
        used = 0;
      }
      used += bits;
      return Field{(Word{1} << bits) - 1, word, used - bits};
    };
    for (Variable& variable : model_.variables) {
      if (variable.is_counter) {
        variable.missing = take(1);
      } else {
        variable.value = take(static_cast<Index>(std::bit_width((variable.cell_count - 1) | 1U)));
        variable.boolean_bits = {variable.encode(zero_ordinal) << variable.value.shift,
                                 variable.encode(zero_ordinal + 1) << variable.value.shift};
      }
    }
    model_.blank.assign(word + 1, 0);
    for (Variable& variable : model_.variables) {
      if (!variable.is_counter) continue;
      variable.value = {~Word{0}, count_of(model_.blank), 0};
      model_.blank.push_back(zero_ordinal);
      variable.missing.write(model_.blank.data(), 1);
    }
  }

  void make_steps() {
    model_.step_of_action.assign(relevant_.size(), none);
    model_.users.resize(wanted_.size());
    for (Index index = 0; index < relevant_.size(); ++index) {
      if (relevant_[index] == 0) continue;
      const Action& action = actions_.actions[index];
      model_.step_of_action[index] = count_of(model_.steps);
      Step step{&action, static_cast<Cost>(to_thousandths(action.min_cost()))};
      for (const Index need : actions_.needs_of_action[index]) {
        step.tests.push_back(test_of_need_[need]);
        model_.users[test_of_need_[need]].push_back(count_of(model_.steps));
      }
      model_.steps.push_back(std::move(step));
    }
  }

  void make_tests() {
    for (Index index = 0; index < wanted_.size(); ++index) {
      const Wanted& wanted = wanted_[index];
      const Variable& variable = model_.variables[wanted.variable];
      Range range = range_of(variable, *wanted.condition);
      if (range.low <= range.high) range = {variable.encode(range.low), variable.encode(range.high)};
      const bool negated = wanted.condition->comparison() == Comparison::neq;
      const Test test{variable.value, variable.missing, range.low, range.high, wanted.variable, negated};
      model_.tests.push_back(test);
      for (const Index action : wanted.achievers)
        model_.steps[model_.step_of_action[action]].enables.push_back(index);
      Index word = none;
      for (const Index step : model_.users[index]) {
        if (std::exchange(word, step / 64) != step / 64) model_.gates.push_back({test, word});
        model_.gates.back().steps |= Word{1} << (step % 64);
      }
    }
  }

  static void add_edit(Step& step, const Field& field, Word value) {
    if (field.mask == 0) return;
    Step::Edit* edit = &step.first_edit;
    for (Step::Edit& each : step.edits) edit = each.word == field.word ? &each : edit;
    if (edit->word != field.word) edit = &step.edits.emplace_back(Step::Edit{field.word});
    edit->keep &= ~(field.mask << field.shift);
    edit->bits |= value << field.shift;
  }

  void add_changes(Index index) {
    Variable& variable = model_.variables[index];
    Vector<Step::Change> changes;
    bool rises = false;
    bool falls = false;
    for (const auto& writer : sources_[index].writers) {
      const Effect& effect = *writer.effect;
      const Ordinal ordinal = variable.ordinal_of(effect.value);
      const Step::Change change{index, effect.operation != Operation::set, variable.encode(ordinal),
                                move_by(code_of(ordinal), effect.operation == Operation::subtract)};
      if (change.is_move) (change.move.down ? falls : rises) = true;
      changes.push_back(change);
      variable.writers.push_back(model_.step_of_action[writer.action]);
    }
    // A counter that moves only one way can stop where no test tells its values apart any more.
    const bool can_stop = rises != falls && !model_.has_cost_function && !variable.cuts.empty();
    for (std::size_t at = 0; at < changes.size(); ++at) {
      Step& step = model_.steps[variable.writers[at]];
      Step::Change& change = step.changes.emplace_back(changes[at]);
      if (can_stop) change.move.bound = rises ? variable.cuts.back() : variable.lowest_cut() - 1;
      add_edit(step, variable.missing, 0);
      if (change.is_move) {
        step.sums.push_back({variable.value.word, change.move});
      } else {
        add_edit(step, variable.value, change.value);
      }
    }
  }

  const CompiledActions& actions_;
  const Goal& goal_;
  Model model_;
  Vector<Wanted> wanted_;   ///< for each test
  Vector<Source> sources_;  ///< for each variable
  Vector<std::uint8_t> relevant_;
  Vector<Index> test_of_need_;
};

}  // namespace

Ordinal Variable::ordinal_of(const Fact& fact) const {
  if (fact.type() != FactType::string) return detail::ordinal_of(scaled_code(fact, is_decimal));
  if (strings.size() <= 8)
    return static_cast<Ordinal>(std::find(strings.begin(), strings.end(), fact.text()) - strings.begin());
  const Index at = position_in(strings, fact.text());
  return at < strings.size() && strings[at] == fact.text() ? at : strings.size();
}

Word Variable::encode(Ordinal ordinal) const {
  if (is_counter) return ordinal;
  const auto after = std::upper_bound(cuts.begin(), cuts.end(), ordinal);
  return after == cuts.begin() ? 0 : cells[static_cast<std::size_t>(after - cuts.begin()) - 1];
}

Ordinal Variable::lowest_cut() const {
  const auto cut = std::upper_bound(cuts.begin(), cuts.end(), Ordinal{0});
  return cut != cuts.end() ? *cut : zero_ordinal;
}

void Model::unpack(const Word* state, State& facts) const {
  for (const Key& key : keys) {
    if (key.variable == none) continue;
    const Variable& variable = variables[key.variable];
    const Word held = variable.value.read(state);
    if (variable.is_counter) {
      if (variable.missing.read(state) == 0) facts.set(key.name, key.type.number(code_of(held)));
    } else if (const Fact* value = variable.set_values[static_cast<std::size_t>(held)]) {
      facts.set(key.name, *value);
    }
  }
}

Result<Model> Model::build(const CompiledActions& actions, const Goal& goal, const State& decimals) {
  return ModelBuilder(actions, goal).build(decimals);
}

}  // namespace wits::goap::detail
