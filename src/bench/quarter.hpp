#pragma once

#include <cstdint>
#include <vector>
#include <wits/world.hpp>

#include "streets.hpp"

namespace wits::bench {

enum class Folk : std::uint8_t { guards, soldiers, creatures, sentries };

/// Characters in a town, among foes who keep a good part of them fighting or fleeing. Nobody is hurt.
class Quarter {
 public:
  static constexpr double dt = 1.0 / 60;

  /// It has the default search budget for each thousand of `count` characters.
  Quarter(Streets town, std::uint32_t count, WorldOptions options = {});

  /// The `index`th of its folk: that tells its side, squad, rank or species.
  void spawn(Folk folk, std::uint32_t index, Vec3 position);
  /// One to 100 m², after five seconds.
  static Shared<Quarter> of(Folk folk, std::uint32_t count, WorldOptions options = {});

  void run(int steps);
  /// The share who have an enemy in mind, or who flee or hunt.
  [[nodiscard]] double roused() const;

  Streets streets;
  World world;
  std::vector<EntityId> characters;

 private:
  std::vector<EntityId> runners_;  ///< the foes of guards and sentries
};

}  // namespace wits::bench
