#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <wits/core/stage.hpp>

#include "nav/support.hpp"

namespace wits::test {

/// Runs a test's own code in the middle of a step.
struct Meddler final : System {
  static constexpr bool stateless = true;

  explicit Meddler(Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "meddler"; }
  void decide() override {
    if (on_decide) on_decide();
  }

  std::function<void()> on_decide;
};

/// "name:detail " for each event of the last step whose name begins with `prefix`.
inline std::string events_of(const Stage& stage, std::string_view prefix = {}) {
  std::string told;
  for (const Event& event : stage.events()) {
    if (event.name.view().starts_with(prefix)) told += event.name.str() + ":" + event.detail.str() + " ";
  }
  return told;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t found = text.find(from);
  REQUIRE(found != std::string::npos);
  return text.replace(found, from.size(), to);
}

}  // namespace wits::test
