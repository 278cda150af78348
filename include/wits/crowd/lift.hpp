#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <wits/core/archive.hpp>

namespace wits {

/// A place where a lift's car halts. Both points are at the feet, in metres.
struct LiftStop {
  Vec3 car{};      ///< the middle of the car's deck; the map needs no floor there
  Vec3 landing{};  ///< on the map's floor, just outside the car

  friend bool operator==(const LiftStop&, const LiftStop&) = default;

  void fields(Archive& archive) {
    archive.field("car", car, limits::coordinate.required());
    archive.field("landing", landing, limits::coordinate.required());
  }
};

/// A car that carries agents straight from each of its stops to the next, in any direction. With no stops it
/// is a platform, which the game moves and no route uses.
struct Lift {
  static constexpr std::size_t max_stops = 64;
  static constexpr std::size_t max_lifts = 1024;

  Name id{};
  Vector<LiftStop> stops{};    ///< in the order that the car passes them; none, or 2 to `max_stops`
  std::uint32_t capacity = 4;  ///< agents, 1 to 256
  /// Of the deck, in metres along x and z, 0.1 to 1,000. Unset gives each rider a square metre.
  std::optional<Vec2> size{};
  float speed = 2;  ///< metres a second, 0.01 to 1,000
  float dwell = 1;  ///< seconds that it stays after the last agent is in or out, 0 to 1,000
  /// What a route pays for the wait, in metres of plain ground, 0 to 10⁵. Unset, it is how far a walker goes
  /// while the car covers half of its run and dwells once.
  std::optional<float> wait_cost{};
  bool locked = false;          ///< no route uses it, and its riders leave at the next stop
  bool moved_by_game = false;   ///< the car moves only by `CrowdSystem::move_lift`
  std::optional<Vec3> start{};  ///< where a car that the game moves begins; unset is the first stop
  Name label{};                 ///< for styles to price or refuse; empty is "Lift"

  friend bool operator==(const Lift&, const Lift&) = default;

  void fields(Archive& archive);
};

/// What a lift is doing. Stops are numbered from 0.
struct LiftStatus {
  Vec3 position{};                      ///< of the middle of the deck
  std::optional<std::uint32_t> stop{};  ///< the one that it stands at
  /// The stop to make for now. There is none while agents get in or out, or nobody wants it.
  std::optional<std::uint32_t> goal{};
  std::uint64_t calls = 0;    ///< bit n is set if an agent waits at stop n or rides to it
  std::uint32_t riders = 0;   ///< with those who are stepping in or out, or only stand on it
  std::uint32_t waiting = 0;  ///< at all of its stops
};

}  // namespace wits
