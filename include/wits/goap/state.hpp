#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/goap/detail/dictionary.hpp>
#include <wits/goap/fact.hpp>

namespace wits::goap {

/// What an agent knows, as facts by key: `State{{"gold", 10}, {"at", "camp"}}`. Iterates in key order.
class State {
 public:
  State() = default;
  /// Asserts that no key is given twice.
  State(std::initializer_list<Named<Fact>> facts) {
    merge(facts);
    WITS_ASSERT(size() == facts.size(), "a key of the state is given twice");
  }

  State& set(Name key, Fact fact) & {
    facts_.set(std::move(key), std::move(fact));
    return *this;
  }

  /// Sets every fact of another state, or of any range of key and value pairs.
  template <class Pairs>
  State& merge(const Pairs& pairs) & {
    for (const auto& [key, fact] : pairs) set(key, fact);
    return *this;
  }

  // A temporary gives a value, so that a reference to the end of a chain cannot dangle.
  [[nodiscard]] State set(Name key, Fact fact) && { return std::move(set(std::move(key), std::move(fact))); }
  template <class Pairs>
  [[nodiscard]] State merge(const Pairs& pairs) && {
    return std::move(merge(pairs));
  }

  /// Returns whether the key was there.
  bool erase(std::string_view key) { return facts_.erase(key); }
  /// Keeps the memory, so that sensing afresh allocates nothing.
  void clear() { facts_.clear(); }

  /// Null if the key is missing.
  [[nodiscard]] const Fact* find(std::string_view key) const { return facts_.find(key); }
  [[nodiscard]] bool contains(std::string_view key) const { return find(key) != nullptr; }

  /// Empty if the key is missing or holds another type. An integer can be read as a `double`.
  template <class T>
  [[nodiscard]] std::optional<T> get(std::string_view key) const {
    const Fact* fact = find(key);
    return fact != nullptr ? fact->as<T>() : std::nullopt;
  }

  [[nodiscard]] std::size_t size() const { return facts_.entries().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const Named<Fact>* begin() const { return facts_.entries().data(); }
  [[nodiscard]] const Named<Fact>* end() const { return begin() + size(); }

  friend bool operator==(const State& a, const State& b);

  /// A plain JSON object, for showing.
  [[nodiscard]] Value to_value() const;
  void transfer(Archive& archive) { facts_.transfer(archive); }

 private:
  detail::Dictionary<Fact> facts_;
};

}  // namespace wits::goap
