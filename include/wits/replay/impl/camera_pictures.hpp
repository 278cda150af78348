#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <wits/nav/detail/level.hpp>
#include <wits/nav/nav_system.hpp>
#include <wits/replay/detail/camera.hpp>

// The systems' drawing, and the ground.
namespace wits::detail {

class DrawingTaker final : public DebugDraw {
 public:
  explicit DrawingTaker(Shot& shot) : shot_(shot), drawing_(shot.drawing) { drawing_.clear(); }

  [[nodiscard]] bool wants(std::string_view layer) const override { return layer != "map"; }
  void line(Vec3 from, Vec3 to, const DrawStyle& style) override { polyline(std::array{from, to}, style); }
  void polyline(std::span<const Vec3> points, const DrawStyle& style) override {
    if (!wants(style.layer) || points.size() < 2) return;
    begin(Shape::polyline, style, 3 * points.size());
    for (const Vec3 point : points) add({point.x, point.y, point.z});
  }
  void circle(Vec3 center, float radius, const DrawStyle& style) override {
    begin(Shape::circle, style, 4);
    add({center.x, center.y, center.z, radius});
  }
  void cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) override {
    begin(Shape::cone, style, 6);
    add({apex.x, apex.y, apex.z, yaw_of(forward), range, half_angle});
  }
  void text(Vec3 position, std::string_view text, const DrawStyle& style) override {
    begin(Shape::text, style, 4);
    add({position.x, position.y, position.z});
    drawing_.numbers.push_back(std::ssize(drawing_.texts));
    drawing_.texts.emplace_back(text);
  }

 private:
  void add(std::initializer_list<double> numbers) {
    for (const double number : numbers) drawing_.numbers.push_back(hundredths(number));
  }

  void begin(Shape shape, const DrawStyle& style, std::size_t count) {
    // A game may give every shape a colour of its own, so only the latest styles are searched.
    constexpr std::size_t searched = 32;
    Vector<Drawing::Style>& styles = drawing_.styles;
    const std::span latest = std::span(styles).last(math::smaller(styles.size(), searched));
    const auto known = std::ranges::find_if(latest, [&](const Drawing::Style& one) {
      return one.color == (style.color & 0xFFFFFFU) && one.shape == shape && one.layer == style.layer;
    });
    const std::size_t index = styles.size() - static_cast<std::size_t>(latest.end() - known);
    if (index == styles.size()) styles.push_back({shape, style.layer, style.color & 0xFFFFFFU});
    drawing_.figures.push_back(
        {shot_.find(style.entity) != nullptr ? style.entity.index + 1 : 0, static_cast<std::uint32_t>(index),
         static_cast<std::uint32_t>(count),
         static_cast<std::uint8_t>(math::clamp<std::int64_t>(hundredths(style.opacity), 0, 100))});
  }

  const Shot& shot_;
  Drawing& drawing_;
};

WITS_IMPL void Camera::look_at_drawing(const World& world, const Effort& effort) {
  drawing_credit_ = math::smaller(drawing_credit_, 0.0) + effort.drawn_numbers +
                    2.0 * static_cast<double>(shot_.bodies.size());
  const bool is_too_soon =
      drawn_at_ && *drawn_at_ <= shot_.now && !time_reached(shot_.now - *drawn_at_, effort.drawing_gap);
  shot_.has_drawing = !drawn_at_ || (!is_too_soon && drawing_credit_ > 0);
  if (!shot_.has_drawing) return;
  DrawingTaker taker(shot_);
  world.draw(taker);
  drawing_credit_ -= static_cast<double>(shot_.drawing.numbers.size() + 3 * shot_.drawing.figures.size());
  drawn_at_ = shot_.now;
}

inline void put_cells(ByteWriter& out, const Grid& grid) {
  out.put(Ground::grid);
  out.put(grid.placement().origin);
  out.put(grid.cell_size());
  out.put_count(static_cast<std::uint64_t>(grid.width()));
  out.put_count(static_cast<std::uint64_t>(grid.height()));
  bool is_open = false;
  std::uint64_t run = 0;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x, ++run) {
      if (grid.is_walkable({x, y}) == is_open) continue;
      out.put_count(std::exchange(run, 0));
      is_open = !is_open;
    }
  }
  out.put_count(run);
}

inline void put_polygons(ByteWriter& out, std::span<const NavMap* const> maps) {
  NavBounds bounds = maps.front()->bounds();
  for (const NavMap* map : maps) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = math::smaller(bounds.low[axis], map->bounds().low[axis]);
      bounds.high[axis] = math::larger(bounds.high[axis], map->bounds().high[axis]);
    }
  }
  out.put(Ground::polygons);
  out.put(bounds.low);
  out.put(bounds.high);
  std::array<std::int64_t, 3> last{};
  for (const NavMap* map : maps) {
    map->for_each_polygon([&](std::span<const Vec3> corners) {
      out.put_count(corners.size());
      for (const Vec3 corner : corners) {
        const std::array at{hundredths(corner.x), hundredths(corner.y), hundredths(corner.z)};
        for (std::size_t axis = 0; axis < at.size(); ++axis) out.put_signed(at[axis] - last[axis]);
        last = at;
      }
    });
  }
}

WITS_IMPL void Camera::look_at_level(const World& world) {
  // Bytes, or eighths of a grid's cells. A level that changes all the time is taken less often.
  constexpr double spare_credit = 8e6;
  constexpr double credit_for_each_tick = 4e3;
  const auto* const nav = world.find<NavSystem>();
  const std::span named = nav != nullptr ? nav->maps() : std::span<const Named<Shared<NavMap>>>{};
  std::uint64_t hash = named.empty() && ground_ ? ground_->hash() : 0;
  for (const auto& [name, map] : named) hash = 31 * hash + map->hash() + (map->is_ready() ? 0 : 1);
  level_credit_ = math::smaller(level_credit_ + credit_for_each_tick, spare_credit);
  is_level_new_ = level_hash_ != hash && level_credit_ > 0;
  if (!is_level_new_) return;

  Vector<const NavMap*> maps;
  for (const auto& [name, map] : named) maps.push_back(map.get());
  if (maps.empty() && ground_) maps.push_back(ground_.get());
  const KeptLevel* kept = maps.size() == 1 ? KeptLevel::of(*maps.front()) : nullptr;
  const Shared<const Grid> grid = kept != nullptr ? kept->geometry().grid : nullptr;
  level_hash_ = hash;
  level_.shrink_to(0);
  if (grid) {
    put_cells(level_, *grid);
    level_credit_ -= static_cast<double>(grid->width()) * grid->height() / 8;
  } else if (!maps.empty()) {
    put_polygons(level_, maps);
  }
  level_credit_ -= static_cast<double>(level_.size());
}

}  // namespace wits::detail
