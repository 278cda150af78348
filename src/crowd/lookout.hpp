#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "footing.hpp"

namespace wits::detail {

/// The room that two need to pass: how far the first one's centre must be free to move from side to side.
inline float breadth_to_pass(float radius, float other_radius) {
  return 1.15F * (radius + other_radius) + math::larger(other_radius - radius, 0.0F);
}

/// What an agent knows of the narrow places on its route. It measures the breadth at evenly spaced marks,
/// each once. Marks are numbered from the route's end, so they count down as it walks.
struct Lookout {
  static constexpr std::int32_t capacity = 64;
  /// Narrow places with fewer wide marks than this between them are one stretch.
  static constexpr std::int32_t apron = 6;
  static constexpr std::uint8_t wide = 255;

  std::int32_t nearest = -1;  ///< the marks from this one down to `farthest` are known
  std::int32_t farthest = 0;
  std::int32_t first_narrow = -1;  ///< the next that was narrow when it last looked
  /// By mark, in a ring: sixteenths of the agent's radius, or `wide` if anyone could pass there.
  std::array<std::uint8_t, capacity> breadths{};

  /// Metres between marks.
  static float spacing(float radius) { return 1.25F * math::larger(radius, 0.1F); }
  static std::int32_t mark_at(float left, float radius) {
    return static_cast<std::int32_t>(math::smaller(left / spacing(radius), 1e9F));
  }

  [[nodiscard]] bool is_blank() const { return nearest < farthest; }
  /// In metres. Infinite at a mark that is wide or not known.
  [[nodiscard]] float breadth(std::int32_t mark, float radius) const {
    const std::uint8_t known = code_at(mark);
    return known == wide ? math::infinity : static_cast<float>(known) * radius / 16;
  }
  /// The mark an apron's length beyond the stretch that begins at `first_narrow`, or the last that is known.
  [[nodiscard]] std::int32_t end_of_stretch() const;

  /// `left` is the metres from `position` to the end of `route`, and `widest` the radius of whoever it may
  /// meet.
  void look(const Footing& footing, Vec3 position, std::span<const RoutePoint> route, float left,
            float radius, float widest);

  void fields(Archive& archive);

 private:
  [[nodiscard]] std::uint8_t code_at(std::int32_t mark) const {
    return mark < farthest || mark > nearest ? wide : breadths[static_cast<std::size_t>(mark % capacity)];
  }
};

}  // namespace wits::detail
