#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/scenario/detail/agent_ids.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits::detail {

/// Counts events, or the ticks on which an agent is in a state or near a place, within a span of ticks.
struct Expectation {
  Name event{};
  Name detail{};
  Name link{};
  Name state{};
  std::optional<Vec3> near_place{};
  float within = 1;
  std::optional<AgentRange> agents{};
  std::uint64_t at_least = 1;
  std::optional<std::uint64_t> at_most{};
  std::uint64_t from_tick = 0;
  std::uint64_t by_tick = 0;
  SourcePlace place{};

  /// `find_agents(key)` reads the key that names agents, if it is given.
  void read(Archive& archive, FunctionRef<std::optional<AgentRange>(std::string_view)> find_agents);

  [[nodiscard]] std::uint64_t count_in_last_step(const Scenario& scenario) const;
  [[nodiscard]] ExpectationResult judge(std::uint64_t count, std::uint64_t tick) const;
  /// Also its name in saves.
  [[nodiscard]] std::string describe() const;
  /// Whether the expectation so described has counted the same as this one would have, up to `tick`.
  [[nodiscard]] bool counts_as(std::string_view described, std::uint64_t tick) const;

 private:
  [[nodiscard]] std::string describe_counted() const;
};

}  // namespace wits::detail
