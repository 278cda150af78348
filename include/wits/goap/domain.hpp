#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <wits/goap/action.hpp>

namespace wits::goap {

namespace detail {
struct CompiledActions;
}

/// A set of actions, checked and compiled once. It never changes, and copies share it, so any number of
/// agents and threads can use one.
class Domain {
 public:
  /// No actions.
  Domain();

  /// Refuses an empty or repeated id, a bad cost, a malformed condition or effect, and a key that is
  /// used with two types.
  static Result<Domain> compile(std::span<const Action> actions);
  static Result<Domain> compile(std::initializer_list<Action> actions) {
    return compile(std::span(actions.begin(), actions.size()));
  }

  /// In id order, by UTF-16 code units.
  [[nodiscard]] std::span<const Action> actions() const;
  /// Null if there is no such action.
  [[nodiscard]] const Action* find(std::string_view id) const;
  /// The same whatever order the actions were given in. A cost function counts only by its minimum.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  friend struct detail::CompiledActions;

  explicit Domain(Shared<const detail::CompiledActions> compiled) : compiled_(std::move(compiled)) {}

  Shared<const detail::CompiledActions> compiled_;
};

}  // namespace wits::goap
