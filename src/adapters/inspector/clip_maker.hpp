#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>
#include <wits/replay/detail/shot.hpp>

#include "packing.hpp"
#include "reason_writer.hpp"
#include "track.hpp"

namespace wits::detail::inspector {

/// Turns shots into what a page reads: `Clip`s of viewer/types.ts. Each goes on from those before it.
class ClipMaker {
 public:
  /// `ticks` is how many shots will follow the first, over which a page's budgets are spread. A live page has
  /// none: it gets everything, and nothing is deflated.
  explicit ClipMaker(std::optional<std::uint64_t> ticks);

  /// The ground from the next shot on, as a camera's picture.
  void set_level(std::string_view picture);
  /// A shot that is no later than the last begins a new clip, as when a game rewinds. The last is always
  /// kept.
  void add(const Shot& shot, bool is_last = false);
  /// More reasons for the last shot's tick.
  void add_reasons(const Shot& shot, std::span<const Reasons> reasons);

  /// The clips since the last call.
  Value take();
  [[nodiscard]] bool deflates() const { return deflates_; }

 private:
  struct Agent {
    Identity who;
    Name label;
    Name role{};
    Name state{};  ///< empty while it is absent
    std::string open_block{};
    std::uint64_t open_block_tick = 0;
  };
  struct Clip {
    std::optional<std::uint64_t> from{};
    Value agents = Value::array();
    Value traits = Value::array();
    Value maps = Value::array();
    Value map_changes = Value::array();
    Value words = Value::array();
    Value styles = Value::array();
    Value states = Value::array();
    Value events = Value::array();
    Value reasons = Value::array();
    std::map<Name, std::int64_t> word_numbers{};
    std::map<std::tuple<Shape, Name, std::uint32_t>, std::int64_t> style_numbers{};
  };

  std::int64_t word(const Name& text);
  [[nodiscard]] std::int64_t number_of(EntityId entity) const;
  [[nodiscard]] Name label_of(EntityId entity) const;
  std::int64_t meet(const Identity& who);
  void note_traits(std::int64_t agent);
  void note_state(std::int64_t agent, const Name& state, std::uint64_t tick);
  void note_agents(const Shot& shot, bool notes_states);
  void note_events(const Shot& shot);
  std::vector<Track::Row>& begin_frame(Track& track, const Shot& shot) const;
  void add_drawing(const Shot& shot);
  void close_block(std::size_t agent);
  void end_clip();

  bool deflates_;
  bool is_live_;
  Allowance bodies_allowance_;
  Allowance drawings_allowance_;
  Allowance reasons_allowance_;
  std::size_t state_changes_ = 0;
  std::size_t events_ = 0;
  std::optional<std::uint64_t> last_tick_;

  std::vector<Agent> agents_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::int64_t> numbers_;  ///< by entity
  std::set<Name> labels_;
  std::vector<std::int64_t> in_slot_;  ///< the agent that each slot had in the last shot, or -1
  std::vector<std::size_t> with_open_blocks_;
  std::map<std::uint64_t, std::int64_t> map_numbers_;  ///< by the hash of the picture
  std::int64_t map_ = -1;
  bool is_map_new_ = false;

  Track bodies_;
  Track drawings_;
  ReasonWriter reason_writer_;
  Clip clip_;
  Value clips_ = Value::array();
};

}  // namespace wits::detail::inspector
