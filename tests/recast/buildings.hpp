#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <wits/crowd.hpp>
#include <wits/world.hpp>

#include "nav/level.hpp"
#include "support.hpp"

/// Generated levels, with a trip through each.
namespace wits::test {

struct Building {
  TriangleMesh mesh;
  Vec3 start{};
  Vec3 goal{};
  std::string description;

  /// Turns it about the origin, and then moves it.
  Building& place(double yaw, Vec3 offset) {
    const auto moved = [&](Vec3 point) {
      return direction_of_yaw(yaw) * point.z + direction_of_yaw(yaw + math::pi / 2) * point.x +
             Vec3{0, point.y, 0} + offset;
    };
    for (Vec3& vertex : mesh.vertices) vertex = moved(vertex);
    start = moved(start);
    goal = moved(goal);
    description += detail::concat(", turned by ", yaw, " and moved by ", to_json(offset));
    return *this;
  }
};

enum class StairShape : std::uint8_t { straight, quarter_turn, half_turn, spiral };

/// Lays treads and landings end to end. The way up is between `left` and `right`.
class StairBuilder {
 public:
  StairBuilder(Random& random, float width)
      : width_(width),
        riser_(static_cast<float>(random.between(0.13, 0.24))),
        tread_(static_cast<float>(random.between(0.22, 0.34))),
        thickness_(std::array{0.05F, riser_, 0.6F}[random.below(3)]),
        walls_(random.below(3)),
        left_{0, 0, 0},
        right_{0, 0, width} {}

  void flight(std::uint32_t steps) {
    for (std::uint32_t step = 0; step < steps; ++step)
      lay(left_ + ahead() * tread_, right_ + ahead() * tread_, riser_);
  }

  /// A level quarter turn to the left.
  void turn_left() {
    const Vec3 across = ahead() * width_;
    slab({left_, right_, right_ + across, left_ + across});
    if (walls_ > 0) wall(right_, right_ + across);
    if (walls_ > 0) wall(right_ + across, left_ + across);
    right_ = left_ + across;
  }

  /// To the left, round a well of this radius.
  void wind(float well, double turns) {
    const Vec3 center = left_ + unit(left_ - right_) * well;
    const double angle = tread_ / (well + width_ / 2);
    const double first = yaw_of(right_ - left_);
    // Each turn must clear the heads of those on the one below.
    const auto rise =
        static_cast<float>(math::larger<double>(riser_, (2.3 + thickness_) * angle / math::two_pi));
    for (int step = 1; step * angle <= turns * math::two_pi; ++step) {
      const Vec3 out = direction_of_yaw(first + step * angle);
      lay(center + out * well, center + out * (well + width_), rise);
    }
  }

  void walk(float metres) { lay(left_ + ahead() * metres, right_ + ahead() * metres, 0); }

  Building finish() {
    walk(1);
    const Vec3 out = unit(right_ - left_) * 0.6F;
    slab({left_ - out, right_ + out, right_ + out + ahead() * 2.2F, left_ - out + ahead() * 2.2F});
    level_.floor({-3, 0, -1.5F}, {1.5F, 0, width_ + 1.5F});
    return {level_.mesh,
            {-2, 0, width_ / 2},
            (left_ + right_) / 2.0F + ahead() * 1.1F + Vec3{0, height_, 0},
            detail::concat(width_, " m wide, risers of ", riser_, ", treads of ", tread_, ", ", walls_,
                           " walls")};
  }

 private:
  [[nodiscard]] Vec3 ahead() const { return unit(Vec3{right_.z - left_.z, 0, left_.x - right_.x}); }

  void prism(const std::array<Vec3, 4>& outline, float low, float high) {
    const auto at = [&](std::size_t corner, float y) { return outline[corner % 4] + Vec3{0, y, 0}; };
    level_.quad(at(0, high), at(1, high), at(2, high), at(3, high));
    level_.quad(at(3, low), at(2, low), at(1, low), at(0, low));
    for (std::size_t side = 0; side < 4; ++side)
      level_.quad(at(side, low), at(side + 1, low), at(side + 1, high), at(side, high));
  }
  void slab(const std::array<Vec3, 4>& outline) { prism(outline, height_ - thickness_, height_); }
  /// A parapet, whose solid is on the right of one who goes from `from` to `to`.
  void wall(Vec3 from, Vec3 to) {
    const Vec3 out = unit(Vec3{from.z - to.z, 0, to.x - from.x}) * 0.1F;
    prism({from, from + out, to + out, to}, height_ - thickness_, height_ + 1.1F);
  }

  void lay(Vec3 left, Vec3 right, float rise) {
    height_ += rise;
    slab({left_, right_, right, left});
    if (walls_ > 0) wall(right_, right);
    if (walls_ > 1) wall(left, left_);
    left_ = left;
    right_ = right;
  }

  Level level_;
  float width_;
  float riser_;
  float tread_;
  float thickness_;
  std::uint32_t walls_;
  Vec3 left_;
  Vec3 right_;
  float height_ = 0;
};

/// Open or between parapets, of planks or blocks, along an axis or at any angle.
inline Building make_stairs(Random& random, StairShape shape, float width) {
  StairBuilder stairs(random, width);
  if (shape == StairShape::spiral) {
    stairs.flight(2);
    const auto well = static_cast<float>(random.between(0.15, 1.2));
    stairs.wind(well, random.between(1, 2.2));
    stairs.flight(1);
  } else {
    stairs.flight(7 + random.below(5));
    if (shape != StairShape::straight) stairs.turn_left();
    if (shape == StairShape::half_turn) stairs.walk(0.3F);
    if (shape == StairShape::half_turn) stairs.turn_left();
    stairs.flight(9 + random.below(4));
  }
  const double yaw = random.below(3) == 0 ? random.below(4) * math::pi / 2 : random.between(0, math::two_pi);
  return stairs.finish().place(yaw,
                               {random.between(-20, 20), random.between(-5, 5), random.between(-20, 20)});
}

/// Storeys of 16 by 12 m with a few walls on each, joined by stairs along alternate sides.
inline Building make_storeys(Random& random, int count) {
  constexpr float storey = 3;
  constexpr int steps = 16;
  Level level;
  level.floor({0, 0, 0}, {16, 0, 12});
  for (int floor = 0; floor < count; ++floor) {
    const float y = storey * static_cast<float>(floor);
    for (int wall = 0; wall < 3; ++wall) {
      const Vec3 low{random.between(2, 12), y, random.between(4, 6)};
      level.box(low, low + (random.below(2) == 0 ? Vec3{2.5F, 2.8F, 0.3F} : Vec3{0.3F, 2.8F, 2}));
    }
    if (floor + 1 == count) break;
    const float side = floor % 2 == 0 ? 0 : 9.5F;
    const auto foot = static_cast<float>(random.between(2.5, 7));
    for (int step = 1; step <= steps; ++step) {
      const Vec3 low{foot + 0.35F * static_cast<float>(step - 1), y, side};
      level.box(low, low + Vec3{0.35F, storey * static_cast<float>(step) / steps, 2.5F});
    }
    level.box({foot + 0.35F * steps, y + 2.8F, side}, {16, y + storey, side + 2.5F});
    level.box({0, y + 2.8F, side == 0 ? 2.5F : 0}, {16, y + storey, side == 0 ? 12 : 9.5F});
  }
  return {level.mesh, {1, 0, 3}, {15, storey * static_cast<float>(count - 1), 3.2F}, "storeys"};
}

/// Steps until the agent's trip ends, and returns the seconds that took; `limit` if it did not.
inline double seconds_to_end(World& world, const CrowdSystem& crowd, EntityId agent, double dt,
                             double limit) {
  double seconds = 0;
  while (seconds < limit && crowd.status(agent) == TripStatus::under_way) {
    world.step(dt).value();
    seconds += dt;
  }
  return seconds;
}

struct Walked {
  bool has_arrived = false;
  double seconds = 0;
  Vec3 end{};
};

inline Walked walk(const Shared<NavMap>& map, Vec3 start, Vec3 goal, double dt = 0.05, float pace = 1) {
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(map);
  const EntityId agent = crowd.spawn(start).value();
  crowd.go_to(agent, goal, {.pace = pace}).value();
  const double seconds = seconds_to_end(world, crowd, agent, dt, 90);
  return {crowd.status(agent) == TripStatus::arrived, seconds, world.entities()[agent].position};
}

}  // namespace wits::test
