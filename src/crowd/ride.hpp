#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/crowd/lift.hpp>

namespace wits::detail {

enum class RidePhase : std::uint8_t {
  none,
  waiting,
  called,  ///< it has a seat, and walks to the landing
  boarding,
  riding,
  leaving,
  standing,  ///< on the deck, though its route did not bring it there
};
constexpr std::array<std::string_view, 7> enum_names(RidePhase /*phase*/) {
  return {"none", "waiting", "called", "boarding", "riding", "leaving", "standing"};
}

/// One agent's dealings with a lift.
struct Ride {
  RidePhase phase = RidePhase::none;
  Name lift{};
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint64_t ticket = 0;  ///< the lower has waited longer
  std::uint32_t seat = 0;
  Vec3 spot{};                   ///< where it waits
  float seconds = 0;             ///< since it was called
  bool is_past_gate = false;     ///< the edge of the deck, on its way in or out
  bool was_left_behind = false;  ///< by a full car
  bool is_diverted = false;      ///< it leaves where its route does not

  [[nodiscard]] bool is_queued() const { return phase == RidePhase::waiting || phase == RidePhase::called; }
  [[nodiscard]] bool is_on_link() const {
    return phase >= RidePhase::boarding && phase <= RidePhase::leaving;
  }

  void fields(Archive& archive) {
    archive.field("phase", phase);
    archive.field("lift", lift, limits::name);
    archive.field("from", from);
    archive.field("to", to);
    archive.field("ticket", ticket, Limits::between(0, 0x1p62));
    archive.field("seat", seat, Limits::between(0, 255));
    archive.field("spot", spot, limits::coordinate);
    archive.field("seconds", seconds, limits::duration);
    archive.field("is_past_gate", is_past_gate);
    archive.field("was_left_behind", was_left_behind);
    archive.field("is_diverted", is_diverted);
  }
};

/// A lift and the state of its car.
struct Car {
  Lift lift{};
  Vec3 position{};
  Vec3 carried_to{};        ///< where it was when those on it last moved with it
  std::uint32_t stop = 0;   ///< the last that it stood at
  bool is_docked = false;   ///< it is still there
  bool goes_on = true;      ///< towards later stops
  bool is_closing = false;  ///< one that it called did not come, so it calls no more
  std::optional<std::uint32_t> goal{};
  float wait = 0;  ///< seconds before it may leave
  std::uint64_t next_ticket = 0;

  [[nodiscard]] bool is_games() const { return lift.moved_by_game || lift.stops.empty(); }
  [[nodiscard]] bool has_moved() const { return position != carried_to; }
  [[nodiscard]] Vec2 half_size() const;
  /// From the middle of the deck.
  [[nodiscard]] Vec3 seat(std::uint32_t number) const;
  /// The nearest offset from the middle at which a body is wholly on the deck.
  [[nodiscard]] Vec3 within(Vec3 offset, float radius) const;
  /// Where a body steps on and off, for this landing.
  [[nodiscard]] Vec3 gate(Vec3 landing, float radius) const {
    return position + within(landing - position, radius);
  }
  /// Whether feet at this offset from the middle stand on the deck.
  [[nodiscard]] bool bears(Vec3 offset) const;
  [[nodiscard]] std::uint32_t stop_nearest(Vec3 point) const;

  void fields(Archive& archive);
};

/// The lift's id, from that of one of its links.
inline std::string_view lift_of_link(std::string_view link) { return link.substr(0, link.rfind(':')); }

}  // namespace wits::detail
