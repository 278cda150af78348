#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/random.hpp>
#include <wits/core/serialize.hpp>

namespace wits {

/// Later versions may add patterns, so give a `switch` a default.
enum class SpawnPattern : std::uint8_t { ring, ambush, line, wedge, scatter };

constexpr std::array<std::string_view, 5> enum_names(SpawnPattern /*pattern*/) {
  return {"ring", "ambush", "line", "wedge", "scatter"};
}

/// How a group stands round the player when it appears.
struct SpawnFormation {
  SpawnPattern pattern = SpawnPattern::ring;
  std::uint32_t count = 1;  ///< 0 to 1,024
  double radius = 6;        ///< metres from the origin, 0 to 10⁶; less than 0.5 counts as 0.5
  double spacing = 1.5;     ///< metres within a line or wedge, 0 to 10⁶; less than 0.25 counts as 0.25
  double facing = 0;        ///< radians from +x towards +z, within ±10⁶

  friend bool operator==(const SpawnFormation&, const SpawnFormation&) = default;

  void fields(Archive& archive) {
    archive.field("pattern", pattern);
    archive.field("count", count, Limits::between(0, 1024));
    archive.field("radius", radius, Limits::between(0, 1e6));
    archive.field("spacing", spacing, Limits::between(0, 1e6));
    const bool is_yuka_kit_key = archive.is_authored() && archive.source("facing_radians") != nullptr;
    archive.field(is_yuka_kit_key ? "facing_radians" : "facing", facing, Limits::between(-1e6, 1e6));
  }
};

struct FormationConstraints {
  Function<bool(Vec3)> is_walkable{};           ///< empty means everywhere
  Function<bool(Vec3)> is_visible{};            ///< whether the player can see the point
  bool avoid_visible = false;                   ///< needs `is_visible`
  double min_distance = 0;                      ///< metres from the origin on the ground, 0 or more
  double max_distance = math::infinity;         ///< metres, `min_distance` or more
  std::optional<std::uint32_t> max_attempts{};  ///< 0 to 100,000, raised to the count; empty is 12 × count

  void fields(Archive& archive) {
    archive.field("avoid_visible", avoid_visible);
    archive.field("min_distance", min_distance, Limits::at_least(0));
    archive.field("max_distance", max_distance, Limits::at_least(0).or_infinite());
    archive.field("max_attempts", max_attempts, Limits::between(0, 100000));
    archive.require(min_distance <= max_distance, "max_distance", "must not be less than min_distance");
  }
};

struct FormationResult {
  Vector<Vec3> positions{};
  bool complete = false;  ///< whether there are as many as were asked for
  /// How many points each constraint turned down, in the order they are tested.
  std::uint32_t out_of_range = 0;
  std::uint32_t unwalkable = 0;
  std::uint32_t visible = 0;
  std::uint32_t crowded = 0;  ///< under 0.1 m from a point already taken

  void fields(Archive& archive) {
    archive.field("positions", positions, limits::coordinate);
    archive.field("complete", complete);
    archive.field("out_of_range", out_of_range);
    archive.field("unwalkable", unwalkable);
    archive.field("visible", visible);
    archive.field("crowded", crowded);
  }
};

namespace detail {

/// Metres on the ground: `ahead` along the angle, and `aside` a quarter turn on from it.
struct FormationOffset {
  double angle = 0;
  double ahead = 0;
  double aside = 0;
};

/// Attempts go round the slots in turn, and each round stands a little farther out.
inline FormationOffset formation_offset(const SpawnFormation& formation, std::uint32_t attempt,
                                        Random& random) {
  const std::uint32_t rounds_done = attempt / formation.count;
  const double round = rounds_done;
  const double slot = attempt % formation.count;
  const double count = formation.count;
  const double radius = math::larger(0.5, formation.radius) * (1 + 0.15 * round);
  const double spacing = math::larger(0.25, formation.spacing);
  switch (formation.pattern) {
    case SpawnPattern::ring:
      return {formation.facing + math::two_pi * slot / count + 0.31 * round, radius};
    case SpawnPattern::ambush: {
      const double spread = formation.count > 1 ? 0.9 * math::pi * (slot / (count - 1) - 0.5) : 0;
      return {formation.facing + math::pi + spread + 0.17 * round, radius};
    }
    case SpawnPattern::line:
      return {formation.facing, radius, (slot - (count - 1) / 2) * spacing};
    case SpawnPattern::wedge: {
      const double rank = std::floor(math::sqrt(slot));
      return {formation.facing, radius + rank * spacing, (slot - rank * rank - rank) * spacing};
    }
    case SpawnPattern::scatter:
      break;
  }
  const double angle = math::two_pi * random.next();
  return {angle, radius * (0.55 + 0.65 * random.next())};
}

inline void try_formation_point(Vec3 origin, const FormationOffset& offset,
                                const FormationConstraints& constraints, FormationResult& result) {
  const double cos = math::cos(offset.angle);
  const double sin = math::sin(offset.angle);
  const Vec3 point{static_cast<float>(origin.x + (offset.ahead * cos - offset.aside * sin)), origin.y,
                   static_cast<float>(origin.z + (offset.ahead * sin + offset.aside * cos))};
  // Measured before the rounding of sine and float, so that a ring on a limit is wholly within it.
  const double apart = math::sqrt(offset.ahead * offset.ahead + offset.aside * offset.aside);
  const auto is_crowded = [&] {
    for (const Vec3 taken : result.positions) {
      if (distance_squared(taken, point) < 0.01F) return true;
    }
    return false;
  };
  if (apart < constraints.min_distance || apart > constraints.max_distance || !is_in_world(point)) {
    ++result.out_of_range;
  } else if (constraints.is_walkable && !constraints.is_walkable(point)) {
    ++result.unwalkable;
  } else if (constraints.avoid_visible && constraints.is_visible(point)) {
    ++result.visible;
  } else if (is_crowded()) {
    ++result.crowded;
  } else {
    result.positions.push_back(point);
  }
}

}  // namespace detail

/// Places a formation round `origin`, at its height. Only `scatter` uses `seed`. Reuses the memory of
/// `result`, and leaves it alone on a refusal.
inline Result<void> generate_formation(const SpawnFormation& formation, Vec3 origin, std::uint32_t seed,
                                       const FormationConstraints& constraints, FormationResult& result) {
  WITS_TRY(validate("formation", formation));
  WITS_TRY(validate("origin", origin, limits::coordinate));
  WITS_TRY(validate("constraints", constraints));
  if (constraints.avoid_visible && !constraints.is_visible) {
    return Error(ErrorCode::invalid_value, "constraints.is_visible", "must be set for avoid_visible");
  }
  result.positions.clear();
  result = {.positions = std::move(result.positions)};
  Random random(seed);
  const std::uint32_t attempts =
      math::larger(formation.count, constraints.max_attempts.value_or(12 * formation.count));
  for (std::uint32_t attempt = 0; attempt < attempts && result.positions.size() < formation.count;
       ++attempt) {
    detail::try_formation_point(origin, detail::formation_offset(formation, attempt, random), constraints,
                                result);
  }
  result.complete = result.positions.size() == formation.count;
  return {};
}

inline Result<FormationResult> generate_formation(const SpawnFormation& formation, Vec3 origin,
                                                  std::uint32_t seed,
                                                  const FormationConstraints& constraints = {}) {
  FormationResult result;
  WITS_TRY(generate_formation(formation, origin, seed, constraints, result));
  return result;
}

}  // namespace wits
