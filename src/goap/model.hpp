#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "compiled_actions.hpp"
#include "ordinal.hpp"

namespace wits::goap::detail {

using Word = std::uint64_t;
/// Thousandths. Sums stop at `max_cost`, so adding two never wraps.
using Cost = std::uint64_t;
inline constexpr Cost max_cost = INT64_MAX;
inline constexpr Cost no_way = UINT64_MAX;

/// Some bits of a packed state.
struct Field {
  Word mask = 0;
  Index word = 0;
  Index shift = 0;

  [[nodiscard]] Word read(const Word* state) const { return (state[word] >> shift) & mask; }
  void write(Word* state, Word value) const {
    state[word] = (state[word] & ~(mask << shift)) | (value << shift);
  }
};

/// What several fields within one byte of a state come to, worked out for each value of that byte.
template <class T>
struct ByteLookup {
  Index word = 0;
  Index shift = 0;
  std::array<T, 256> results{};

  static bool can_hold(const Field& field) { return field.mask <= 0xFF; }
  [[nodiscard]] bool holds(const Field& field) const {
    return field.word == word && field.shift / 8 * 8 == shift;
  }
  [[nodiscard]] T read(const Word* state) const { return results[(state[word] >> shift) & 0xFFU]; }

  /// Adds `share(value of the field)` to the result for each value of the byte, by `merge`.
  template <class Share, class Merge>
  void include(const Field& field, Share share, Merge merge) {
    word = field.word;
    shift = field.shift / 8 * 8;
    const Index run = 1U << (field.shift - shift);
    const auto period = static_cast<Index>(field.mask + 1) * run;
    for (Index value = 0; value <= field.mask; ++value) {
      const T part = share(value);
      for (Index first = value * run; part != 0 && first < results.size(); first += period) {
        for (Index byte = first; byte < first + run; ++byte) results[byte] = merge(results[byte], part);
      }
    }
  }
};

/// A key that matters to the goal. A counter, which some action adds to, is held as its ordinal and a
/// "missing" bit. Any other key is held as a cell: a range of values that no test tells apart. Cell 0
/// is a missing key, or a value in the range of no test.
struct Variable {
  Field value{};
  Field missing{};  ///< reads 0 unless this is a counter
  bool is_counter = false;
  bool is_decimal = false;
  Vector<Name> strings{};            ///< in order; a string's ordinal is its position here
  Vector<Ordinal> cuts{};            ///< in order; where the answer of some test changes
  Vector<Index> cells{};             ///< of the values from each cut up to the next
  Vector<const Fact*> set_values{};  ///< with a cost function, what steps set each cell to
  Index cell_count = 1;
  std::array<Word, 2> boolean_bits{};  ///< the cells of false and true, in place
  Vector<Index> writers{};             ///< the steps that change it

  [[nodiscard]] Ordinal ordinal_of(const Fact& fact) const;
  /// What `value` holds for an ordinal.
  [[nodiscard]] Word encode(Ordinal ordinal) const;
  /// Writes a fact into a state in which this variable is missing.
  void pack(const Fact& fact, Word* state) const {
    if (fact.type() == FactType::boolean) {
      state[value.word] |= boolean_bits[fact.code() != 0 ? 1 : 0];
    } else {
      value.write(state, encode(ordinal_of(fact)));
      missing.write(state, 0);
    }
  }
  /// An ordinal above 0, below which no test tells values apart.
  [[nodiscard]] Ordinal lowest_cut() const;
};

/// A condition on a packed state: the variable is present and within a range, or the opposite.
struct Test {
  Field value{};
  Field missing{};
  Word low = 0;
  Word high = 0;
  Index variable = 0;
  bool negated = false;

  [[nodiscard]] bool passes(Word held, bool present) const {
    return ((held >= low) & (held <= high) & present) != negated;
  }
  [[nodiscard]] WITS_INLINE bool holds(const Word* state) const {
    return passes(value.read(state), missing.read(state) == 0);
  }
};

/// An action that can matter to the goal.
struct Step {
  struct Change {
    Index variable = 0;
    bool is_move = false;
    Word value = 0;
    Move move{};
  };
  /// The changes again, merged by word.
  struct Edit {
    Index word = 0;
    Word keep = ~Word{0};
    Word bits = 0;
  };
  struct Sum {
    Index word = 0;
    Move move{};
  };

  const Action* action = nullptr;
  Cost cost = 0;         ///< for a cost function, its minimum
  Edit first_edit{};     ///< of word 0
  Vector<Edit> edits{};  ///< of the others
  Vector<Sum> sums{};
  Vector<Index> tests{};
  Vector<Change> changes{};
  Vector<Index> enables{};  ///< the tests that it may turn true

  WITS_INLINE void apply(const Word* state, Word* next, Index words) const {
    next[0] = (state[0] & first_edit.keep) | first_edit.bits;
    for (Index word = 1; word < words; ++word) next[word] = state[word];
    if (words == 1) return;
    for (const Edit& edit : edits) next[edit.word] = (state[edit.word] & edit.keep) | edit.bits;
    for (const Sum& sum : sums) next[sum.word] = sum.move.applied_to(state[sum.word]);
  }
};

/// A domain cut down to what can matter to one goal, over packed states. It holds nothing that depends on
/// the start, and it has the same cheapest plans as the domain.
struct Model {
  struct Key {
    Name name;
    Index variable = none;
    KeyType type{};
  };
  /// The steps, among 64, that a failed test rules out.
  struct Gate {
    Test test{};
    Index word = 0;
    Word steps = 0;

    [[nodiscard]] Word rules_out(const Word* state) const { return steps & (Word{test.holds(state)} - 1); }
  };

  /// The same for all the tests of one byte.
  struct ByteGate {
    Index word = 0;
    ByteLookup<Word> steps{};
  };
  /// A step of a model with at most 64 tests, as sets of them.
  struct SmallStep {
    Word tests = 0;
    Word enables = 0;
  };

  Vector<Key> keys;  ///< of the domain and the goal, in name order
  Vector<Variable> variables;
  Vector<Test> tests;  ///< the goal's come first
  Index goal_count = 0;
  Vector<Vector<Index>> users;  ///< for each test, the steps that need it
  Vector<Gate> gates;
  Vector<ByteGate> byte_gates;
  Vector<SmallStep> small_steps;  ///< empty unless there are under 64 steps and tests
  Vector<Step> steps;             ///< in id order
  Vector<Index> step_of_action;   ///< or `none`
  Vector<Word> blank;             ///< the state with every key missing
  /// A cost function may read any key, so then every action and value is kept.
  bool has_cost_function = false;

  /// `decimals` are facts of the start that give fractions to keys which otherwise have none.
  static Result<Model> build(const CompiledActions& actions, const Goal& goal, const State& decimals);

  /// With a cost function, turns a copy of the start into what a packed state stands for.
  void unpack(const Word* state, State& facts) const;

  [[nodiscard]] bool is_goal(const Word* state) const {
    for (Index test = 0; test < goal_count; ++test) {
      if (!tests[test].holds(state)) return false;
    }
    return true;
  }
};

}  // namespace wits::goap::detail
