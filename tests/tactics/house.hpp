#pragma once

#include <array>

#include "nav/level.hpp"

namespace wits::test {

/// A yard with a 0.9 m crate, a wall with a window, a rail of two bars, and a deck 3 m up with no stair.
inline test::Level house_level() {
  test::Level level;
  level.floor({0, 0, 0}, {30, 0, 20});
  level.box({4, 0, 4}, {8, 0.9F, 6});
  level.box({2, 0, 14}, {5, 3, 14.25F}).box({7, 0, 14}, {10, 3, 14.25F});
  level.box({5, 0, 14}, {7, 1, 14.25F}).box({5, 2.2F, 14}, {7, 3, 14.25F});
  level.box({12, 0.45F, 4}, {16, 0.5F, 4.25F}).box({12, 0.95F, 4}, {16, 1, 4.25F});
  return level.box({20, 2.8F, 4}, {28, 3, 16});
}

inline Shared<NavMap> storeys_of(const test::Level& level) {
  return bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value();
}

/// Baked once, and shared by worlds that come one after another and leave its level alone.
inline Shared<NavMap> house() {
  static const Shared<NavMap> map = storeys_of(house_level());
  map->apply({});
  return map;
}

/// Where two stand in the house, and whether the first sees the second.
struct View {
  const char* what;
  Vec3 from;
  Vec3 to;
  bool is_seen;
};

inline constexpr std::array<View, 6> house_views{{{"over the crate", {6, 0, 1}, {6, 0, 7}, true},
                                                  {"on the crate", {6, 0, 1}, {6, 0.9F, 5}, true},
                                                  {"down from the deck", {20.6F, 3, 10}, {15, 0, 10}, true},
                                                  {"through the window", {6, 0, 12}, {6, 0, 17}, true},
                                                  {"through the wall", {3.5F, 0, 13}, {3.5F, 0, 15}, false},
                                                  {"through the deck", {24, 0, 10}, {24, 3, 11}, false}}};

}  // namespace wits::test
