#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/archive.hpp>

#include "route_walk.hpp"

namespace wits::detail {

/// Lists state under a key that is left out while the state has its default value.
template <class State>
void list_if(Archive& archive, std::string_view key, bool is_there, State& state) {
  if (archive.seldom(key, is_there)) {
    archive.field(key, state);
  } else if (archive.is_loading()) {
    state = {};
  }
}

enum class DetourKind : std::uint8_t {
  none,
  aside,   ///< out of another's way
  escape,  ///< the same, but the other must let it by first
  past,    ///< round what cannot move, and onto its own route again
  back,    ///< to its post
};
constexpr std::array<std::string_view, 5> enum_names(DetourKind /*kind*/) {
  return {"none", "aside", "escape", "past", "back"};
}

/// A short walk that the crowd gives an agent, for which its order is put off.
struct Detour {
  static constexpr std::uint8_t capacity = 8;

  DetourKind kind = DetourKind::none;
  bool is_cut = false;  ///< it goes on beyond its last point
  std::uint8_t count = 0;
  std::uint8_t index = 0;         ///< the point that it is heading for; `count` once it is there
  std::uint8_t link_end = 0;      ///< the point that its one link leads to from the point before; 0 for none
  LinkKind via = LinkKind::ramp;  ///< that link's kind
  std::uint32_t rejoins_at = 0;   ///< the point of the route to head for after going `past`
  double since = 0;               ///< places an escape among the turns
  float least_left = 0;           ///< metres
  float beyond = 0;               ///< metres more, where that is known of one that is cut
  float held = 0;                 ///< seconds since that was less
  std::array<Vec3, capacity> points{};

  [[nodiscard]] bool makes_way() const { return kind == DetourKind::aside || kind == DetourKind::escape; }
  [[nodiscard]] bool is_done() const { return index == count; }
  [[nodiscard]] std::span<const Vec3> ahead() const { return std::span(points).first(count).subspan(index); }
  [[nodiscard]] bool nears_link() const { return index + 1 == link_end; }
  [[nodiscard]] bool is_on_link() const { return link_end != 0 && index == link_end; }
  /// It must not be done.
  [[nodiscard]] RouteWalk<Vec3> walk_from(Vec3 position) const {
    return {position, ahead(), link_end >= index && link_end != 0 && hops(via) ? link_end - index : -1};
  }

  void fields(Archive& archive);
};

/// Where an agent stands with the narrow stretch that is next on its way.
enum class Turn : std::uint8_t { none, going, waiting };
constexpr std::array<std::string_view, 3> enum_names(Turn /*turn*/) { return {"none", "going", "waiting"}; }

/// What an idle agent that is away from its post is trying, in the order in which it tries them.
enum class Homing : std::uint8_t {
  straight,  ///< the shortest way
  round,     ///< a way on which nobody stands
  asking,    ///< the shortest way, with a turn for which those who stand on it make way
  closing,   ///< the shortest way, as far as it is free
  stranded,  ///< nothing, until whoever stopped it has gone
};
constexpr std::array<std::string_view, 5> enum_names(Homing /*homing*/) {
  return {"straight", "round", "asking", "closing", "stranded"};
}

/// One agent's dealings with the others: taking turns and making way. Times are in seconds.
struct Conduct {
  Turn turn = Turn::none;
  Homing homing = Homing::straight;
  bool has_yielded = false;    ///< in this turn, so that it is not asked to change places with another again
  bool asks_way_home = false;  ///< of the `NavSystem`
  float waited = 0;            ///< for those who have the turn, or else on its way back
  double since = 0;            ///< when it asked for the turn; the earlier goes first
  float insists = 0;           ///< time left in which it takes its next steps for narrow, wherever it is
  float backs_off = 0;         ///< time left in which it does so, to free one that it has wedged
  float cornered = 0;          ///< time left in which others plan round it, because it found nowhere to go
  float search_wait = 0;       ///< until it may look for a detour again
  float reroute_wait = 0;      ///< until it may think of another door again
  float speed_limit = math::infinity;  ///< metres a second, behind another in single file
  Detour detour{};

  [[nodiscard]] bool is_plain() const {
    return turn == Turn::none && detour.kind == DetourKind::none && since == 0 && !has_yielded &&
           !asks_way_home && homing == Homing::straight && speed_limit == math::infinity &&
           waited + insists + backs_off + cornered + search_wait + reroute_wait == 0;
  }
  void end_turn() {
    turn = Turn::none;
    has_yielded = false;
    waited = insists = 0;
    since = 0;
  }

  void fields(Archive& archive);
};

}  // namespace wits::detail
