#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/replay/playback.hpp>

namespace wits {

/// Where in a tick two recordings part. Later versions may add more.
enum class Parting : std::uint8_t {
  start,   ///< at the first tick that they share
  input,   ///< in what the game changed before the step, or in its `dt`
  answer,  ///< in the step, where a callback of the game's answered otherwise
  step,    ///< in the step, from the same state and answers
  length,  ///< only one of them has the tick
};

constexpr std::array<std::string_view, 5> enum_names(Parting /*parting*/) {
  return {"start", "input", "answer", "step", "length"};
}

struct FieldDifference {
  EntityId entity{};    ///< null for a field of no entity
  Name entity_name{};   ///< its body's `name`
  std::string field{};  ///< a path in the save, `dt`, or the name of a callback
  Value a{};            ///< null where it is absent
  Value b{};
};

struct Difference {
  static constexpr std::size_t max_fields = 16;

  std::uint64_t tick = 0;
  Parting parting = Parting::step;
  /// The first that differ: an answer if one does, and then in the save's order.
  Vector<FieldDifference> fields{};
  /// The tick of the states that were compared. If a recording does not play back here as it was recorded,
  /// and shows no difference at `tick` itself, this is the next at which both have a checkpoint, or empty if
  /// there is none.
  std::optional<std::uint64_t> compared_at{};
  /// The systems whose states differ at `tick`, if both recordings say.
  Vector<Name> systems{};
};

/// Where two recordings first part; empty if they never do.
std::optional<Difference> diff(const Recording& a, const Recording& b, const PlaybackOptions& options = {});

}  // namespace wits
