#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/nav/map.hpp>

namespace wits {
namespace {

void draw_link(const NavLink& link, DebugDraw& draw) {
  constexpr std::array<std::uint32_t, 6> colors{0x7FD08A, 0x6FA8DC, 0xF2D43C, 0xF28C28, 0xA96FE8, 0xFFFFFF};
  const DrawStyle style{"links", link.locked ? 0x808080 : colors[static_cast<std::size_t>(link.kind)]};
  const bool is_leap = link.kind == LinkKind::jump || link.kind == LinkKind::teleporter;
  const float rise = is_leap ? math::smaller(distance(link.from, link.to), 12.0F) : 0;
  std::array<Vec3, 13> arc{};
  for (std::size_t index = 0; index < arc.size(); ++index) {
    const float fraction = static_cast<float>(index) / (arc.size() - 1);
    arc[index] = link.from + (link.to - link.from) * fraction + Vec3{0, rise * fraction * (1 - fraction), 0};
  }
  draw.polyline(arc, style);
  draw.circle(link.from, 0.25F, style);
  if (link.bidirectional) draw.circle(link.to, 0.25F, style);
}

void draw_zone(const Zone& zone, DebugDraw& draw) {
  constexpr std::array<std::uint32_t, 5> colors{0xD9B44A, 0xE5484D, 0x46A758, 0xD6409F, 0xF76B15};
  const DrawStyle style{"zones", colors[static_cast<std::size_t>(zone.kind)], 1, zone.follows};
  if (zone.half_size == Vec2{}) return draw.circle(zone.center, zone.radius, style);
  const LocalFrame frame = local_frame(direction_of_yaw(zone.yaw));
  const Vec3 base = zone.center - Vec3{0, math::is_finite(zone.half_height) ? zone.half_height : 0, 0};
  constexpr std::size_t per_corner = 4;
  std::array<Vec3, 4 * per_corner + 1> outline{};
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const std::size_t corner = index / per_corner % 4;
    const double quarters =
        static_cast<double>(corner) + static_cast<double>(index % per_corner) / (per_corner - 1);
    const Vec3 tip{corner < 2 ? zone.half_size.x : -zone.half_size.x, 0,
                   corner % 3 == 0 ? zone.half_size.y : -zone.half_size.y};
    outline[index] = base + frame.to_world(tip + direction_of_yaw(quarters * math::pi / 2) * zone.radius);
  }
  draw.polyline(outline, style);
}

}  // namespace

void NavMap::draw(DebugDraw& draw) const {
  for_each_polygon([&](std::span<const Vec3> corners) {
    const DrawStyle style{"map", 0x46A758, 0.5F};
    draw.polyline(corners, style);
    draw.line(corners.back(), corners.front(), style);
  });
}

void draw_overlay(const NavOverlay& overlay, DebugDraw& draw) {
  for (const NavLink& link : overlay.links.all()) {
    // The crowd draws a lift, with its car.
    if (link.enabled && link.kind != LinkKind::lift) draw_link(link, draw);
  }
  for (const Zone& zone : overlay.zones.all()) {
    if (zone.active) draw_zone(zone, draw);
  }
}

}  // namespace wits
