#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "level.hpp"

namespace wits::test {

enum class PassageKind : std::uint8_t { door, walled, cut_out, ledge };

/// A generated way between two rooms, at any angle and offset, with its outline to judge discs by.
struct Passage {
  Level level;
  Vector<std::array<Vec3, 2>> outline;
  Vector<Vec3> middle;  ///< a line along it from room to room
  Vec3 start{};
  Vec3 goal{};

  /// A door is in a wall of any thickness, down to none. The others bend. A walled one stands on open ground,
  /// one that is cut out has floor only between its walls, and a ledge has no walls.
  Passage(Random& random, PassageKind kind, float width) {
    const auto draw = [&](double low, double high) { return static_cast<float>(random.between(low, high)); };
    const float thickness = random.below(4) == 0 ? 0 : draw(0.02, 0.6);
    Vector<Vec3> left{{-width / 2, 0, 0}};
    Vector<Vec3> right{{width / 2, 0, 0}};
    middle = {{0, 0, -1}, {}};
    float yaw = 0;
    const std::uint32_t legs = kind == PassageKind::door ? 1 : 3 + random.below(3);
    for (std::uint32_t leg = 0; leg < legs; ++leg) {
      middle.push_back(middle.back() + direction_of_yaw(yaw) * (legs == 1 ? thickness : draw(1.5, 3)));
      const float sharp = random.below(3) == 0 ? 1.5707964F : draw(0, 1.5);
      const float next = leg + 2 >= legs ? 0
                                         : math::clamp(yaw + (random.below(2) == 0 ? sharp : -sharp),
                                                       -1.5707964F, 1.5707964F);
      const Vec3 side =
          direction_of_yaw((yaw + next + math::pi) / 2) * (width / 2 / std::cos((next - yaw) / 2));
      left.push_back(middle.back() - side);
      right.push_back(middle.back() + side);
      yaw = next;
    }
    const Vec3 end = middle.back();
    middle.push_back(end + Vec3{0, 0, 1});
    start = {draw(-2, 2), 0, -2.2F};
    goal = end + Vec3{draw(-2, 2), 0, 2.2F};
    const auto room = [&](Vec3 mouth, float way) {
      return std::array{mouth + Vec3{-3, 0, 0}, mouth + Vec3{-3, 0, 3 * way}, mouth + Vec3{3, 0, 3 * way},
                        mouth + Vec3{3, 0, 0}};
    };
    Vector<Vec3> round = left;
    for (const Vec3 corner : room(end, 1)) round.push_back(corner);
    round.insert(round.end(), right.rbegin(), right.rend());
    for (const Vec3 corner : std::array{room({}, -1)[3], room({}, -1)[2], room({}, -1)[1], room({}, -1)[0]})
      round.push_back(corner);
    for (std::size_t index = 0; index < round.size(); ++index) {
      const Vec3 from = round[index];
      const Vec3 to = round[(index + 1) % round.size()];
      if (from == to) continue;
      outline.push_back({from, to});
      if (kind != PassageKind::ledge) level.quad(from, from + Vec3{0, 2.8F, 0}, to + Vec3{0, 2.8F, 0}, to);
    }
    if (kind == PassageKind::door || kind == PassageKind::walled) {
      level.floor({math::smaller(end.x, 0.0F) - 8, 0, -4}, {math::larger(end.x, 0.0F) + 8, 0, end.z + 4});
    } else {
      level.floor({-3, 0, -3}, {3, 0, 0}).floor(end - Vec3{3, 0, 0}, end + Vec3{3, 0, 3});
      for (std::size_t leg = 0; leg < legs; ++leg)
        level.quad(left[leg], left[leg + 1], right[leg + 1], right[leg]);
    }
    place(random);
  }

  [[nodiscard]] float clearance(Vec3 point) const {
    float least = math::infinity;
    for (const auto& [from, to] : outline) {
      const float share = math::clamp(dot(point - from, to - from) / length_squared(to - from), 0.0F, 1.0F);
      least = math::smaller(least, ground_distance(point, from + (to - from) * share));
    }
    return least;
  }

 private:
  void place(Random& random) {
    const double yaw =
        random.below(4) == 0 ? random.below(8) * math::pi / 4 : random.between(0, math::two_pi);
    const LocalFrame frame = local_frame(direction_of_yaw(yaw));
    const Vec3 offset{random.between(-30, 30), random.between(-5, 5), random.between(-30, 30)};
    const auto move = [&](Vec3& point) { point = frame.to_world(point) + offset; };
    for (Vec3& vertex : level.mesh.vertices) move(vertex);
    for (auto& ends : outline) std::ranges::for_each(ends, move);
    std::ranges::for_each(middle, move);
    move(start);
    move(goal);
    // The columns are laid out from the level's lowest corner.
    const Vec3 corner = offset - Vec3{random.between(24, 25), 0, random.between(24, 25)};
    level.floor(corner, corner + Vec3{0.1F, 0, 0.1F});
  }
};

}  // namespace wits::test
