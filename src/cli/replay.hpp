#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <wits/scenario.hpp>

#include "replay_frames.hpp"
#include "replay_map.hpp"

namespace wits::cli {

/// Gathers what a run looks like and why, and makes a page that plays it. viewer/types.ts describes the data.
class Replay {
 public:
  /// Records the first tick. `ticks` is how many will follow, over which the page's budgets are spread.
  Replay(const Scenario& scenario, std::string_view file, std::uint64_t ticks);

  /// Call after each step.
  void record();

  /// One self-contained HTML file.
  [[nodiscard]] std::string page() const;

 private:
  struct Agent {
    EntityId entity;
    Name id;
    bool has_mind;
    Allowance reasons_allowance;
    Name state{};  ///< empty while it is absent
    Value states = Value::array();
    bool has_new_state = false;  ///< on this tick
    bool has_event = false;
    Value reason_blocks = Value::array();
    std::string open_block{};
    std::uint64_t open_block_tick = 0;
  };

  /// The agent's place in the page's list, which it joins if it is new; or -1.
  std::int64_t agent_index(EntityId entity);
  void record_events();
  void record_agents();
  void record_state(Agent& agent);
  void record_reasons(Agent& agent, Allowance& payer);

  const Scenario& scenario_;
  std::string title_;
  std::uint64_t ticks_;
  std::uint64_t last_tick_;
  ReplayFrames frames_;
  ReplayMaps maps_;
  Allowance news_allowance_;
  WordList words_;

  std::vector<Agent> agents_;
  std::vector<std::int64_t> agent_in_slot_;
  std::size_t state_changes_ = 0;
  Value events_ = Value::array();
  std::size_t events_left_out_ = 0;
};

}  // namespace wits::cli
