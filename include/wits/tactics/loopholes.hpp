#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/tactics/places.hpp>
#include <wits/tactics/sight.hpp>

namespace wits {

/// Where one in cover steps out to fire.
struct Loophole {
  Vec3 position{};
  Vec3 direction{0, 0, 1};  ///< level, and of length 1: the middle of its arc
  float half_arc = 0;       ///< radians to each side
};

struct Loopholes {
  static constexpr std::uint32_t most = 8;

  std::array<Loophole, most> items{};
  std::uint32_t count = 0;

  [[nodiscard]] std::span<const Loophole> all() const { return std::span(items).first(count); }
};

struct LoopholeOptions {
  std::uint32_t max_count = 3;                         ///< 1 to 8
  float offset = 0.5F;                                 ///< metres from the point, 0 to 100
  float arc = static_cast<float>(math::radians(120));  ///< radians in all, 0 to 2π
  float max_step = 2;  ///< metres along a wall that `wall_loopholes` looks for its end, 0 to 100

  void fields(Archive& archive) {
    archive.field("max_count", max_count, Limits::between(1, Loopholes::most));
    archive.field("offset", offset, Limits::between(0, 100));
    archive.field("arc", arc, Limits::between(0, static_cast<float>(math::two_pi)));
    archive.field("max_step", max_step, Limits::between(0, 100));
  }
};

/// From 1 to `max_count`, spread round the point. The same place and seed always give the same ones, so
/// there is nothing to keep or save. This and the next assert that the options are valid.
Loopholes make_loopholes(PlaceId place, const Place& spot, std::uint64_t seed = 1,
                         const LoopholeOptions& options = {});

/// The spot itself, if one who stands there sees over the wall that it faces. Otherwise up to two, where a
/// disc can step along the wall and look past its end. Inside a step, give this and the next the world's
/// `nav`, so that a recording keeps their rays.
Loopholes wall_loopholes(const NavMap& map, const Place& spot, float radius = 0.4F,
                         const LoopholeOptions& options = {}, const NavSystem* nav = nullptr);

/// The one whose arc holds the enemy's bearing from the spot nearest its middle; there may be none. With a
/// map, a disc must be able to step to it, and one who stands there must see the enemy.
std::optional<Loophole> best_loophole(const Loopholes& loopholes, const Place& spot, Vec3 enemy,
                                      const NavMap* map = nullptr, float radius = 0.4F,
                                      const NavSystem* nav = nullptr);

}  // namespace wits
