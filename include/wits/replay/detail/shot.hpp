#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <wits/replay/detail/bytes.hpp>
#include <wits/world/world.hpp>

namespace wits::detail {

/// What tells one body from the others, and seldom changes.
struct Identity {
  EntityId entity{};  ///< null for a slot that is empty, or that holds only scenery
  Name name{};
  std::uint64_t user_id = 0;
  Name group{};           ///< its faction, or else its species
  float radius = 0;       ///< metres
  bool has_mind = false;  ///< whether a system has had a word for what it does

  /// Its name, the game's id for it, or `#index.generation`.
  [[nodiscard]] Name label() const;
  friend bool operator==(const Identity&, const Identity&) = default;
};

struct SeenBody {
  Identity who{};
  Name state{};
  Vec3 position{};  ///< metres
  Vec3 heading{};   ///< to a hundredth, once it has been through a film
};

struct Reasons {
  EntityId entity{};
  Value why{};  ///< what `World::explain` gave
};

enum class Shape : std::uint8_t { polyline, circle, cone, text };

/// All that the systems drew, bar the map.
struct Drawing {
  struct Style {
    Shape shape = Shape::polyline;
    Name layer{};
    std::uint32_t color = 0;
  };
  /// Its numbers are hundredths: x, y and z of each point, and then a circle's radius, or a cone's yaw, range
  /// and half angle. A text's point is followed by its place in `texts`.
  struct Figure {
    std::uint32_t owner = 0;  ///< one more than the entity's slot, or 0 for nobody
    std::uint32_t style = 0;
    std::uint32_t count = 0;   ///< of its numbers
    std::uint8_t opacity = 0;  ///< hundredths
  };

  Vector<Style> styles{};
  Vector<Name> texts{};
  Vector<Figure> figures{};
  Vector<std::int64_t> numbers{};

  void clear() {
    styles.clear();
    texts.clear();
    figures.clear();
    numbers.clear();
  }
};

/// What a world looked like as a tick ended.
struct Shot {
  std::uint64_t tick = 0;
  double now = 0;             ///< seconds
  Vector<SeenBody> bodies{};  ///< by slot
  Vector<Event> events{};
  Vector<Reasons> reasons{};  ///< of those whose turn it was
  bool has_drawing = false;
  Drawing drawing{};

  /// Null if the entity is not there.
  [[nodiscard]] const SeenBody* find(EntityId entity) const {
    return entity && entity.index < bodies.size() && bodies[entity.index].who.entity == entity
               ? &bodies[entity.index]
               : nullptr;
  }
  [[nodiscard]] Name label_of(EntityId entity) const {
    return (find(entity) != nullptr ? find(entity)->who : Identity{entity}).label();
  }
};

/// 0 for a number that is not finite.
inline std::int64_t hundredths(double number) {
  if (!math::is_finite(number)) return 0;
  return static_cast<std::int64_t>(math::clamp(number, -1e12, 1e12) * 100 + (number < 0 ? -0.5 : 0.5));
}

}  // namespace wits::detail
