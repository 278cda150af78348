#pragma once

#include <wits/core/memory.hpp>

namespace wits::detail {

/// State that many worlds have no use for. It reads as its default, and takes no room, until it is edited.
template <class State>
class Boxed {
 public:
  const State& operator*() const { return state_ ? *state_ : blank(); }
  const State* operator->() const { return &**this; }
  /// The first call allocates.
  State& edit() {
    if (!state_) state_ = make_owned<State>();
    return *state_;
  }
  /// Keeps its memory.
  void reset() {
    if (state_) *state_ = {};
  }

 private:
  static const State& blank() {
    static const State state{};
    return state;
  }

  Owned<State> state_;
};

}  // namespace wits::detail
