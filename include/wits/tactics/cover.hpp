#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/tactics/position_query.hpp>

namespace wits {

/// `best` scores as `balanced` does.
enum class CoverType : std::uint8_t { closest, farthest, balanced, best, ambush, safe };
constexpr std::array<std::string_view, 6> enum_names(CoverType /*type*/) {
  return {"close", "far", "balanced", "best", "ambush", "safe"};
}

/// Lengths are metres, above 0 and up to 10⁶, and are measured on the ground.
struct CoverOptions {
  float search_range = 12.5F;
  double min_score = 0.1;        ///< 0 to 1: a point must score strictly more
  float close_range = 6.25F;     ///< `closest` falls to 0 here
  float far_range = 18.75F;      ///< `farthest` reaches 1 here, as does `balanced`'s term for the enemy
  float balanced_range = 12.5F;  ///< `balanced`'s term for the walk falls to 0 here
  double safe_area = 4.8828125;  ///< m², 0 to 10¹²: `safe` loses this over each threat's squared distance
  float ambush_min_distance = 3.125F;
  float ambush_max_distance = 9.375F;
  double ambush_min_angle = math::pi / 3;      ///< radians at the enemy, above 0
  double ambush_max_angle = 2 * math::pi / 3;  ///< radians, from the minimum to under π
  float in_cover_reach = 0.9375F;              ///< this near a point is in cover, whatever its radius
  bool must_be_safe = true;                    ///< skips points in forbidden or dangerous zones
  bool must_hide = false;  ///< skips points that a threat sees; at low cover, one crouches
  /// Above 0, skips points that no path this short leads to; at most 10⁶.
  float max_path = 0;

  double critical_health = 0.2;         ///< 0 to 1, for `recommend_cover`
  double healthy = 0.6;                 ///< 0 to 1
  double demoralized = -0.5;            ///< -1 to 1
  std::uint32_t outnumbered_count = 3;  ///< enemies, 1 or more

  void fields(Archive& archive);
};

/// 0 to 1, for someone at `self`. `facing` leads from the point to its obstacle; zero is unknown. The
/// options must be valid.
double cover_score(CoverType type, Vec3 self, Vec3 point, Vec3 facing, std::span<const Vec3> threats,
                   const CoverOptions& options = {});

struct CoverSituation {
  double health = 1;  ///< 0 to 1
  double morale = 0;  ///< -1 to 1
  std::uint32_t enemies = 0;
  bool has_ammo = true;
};

/// The first that applies: `safe` with no ammunition, `closest` at critical health, `farthest` when
/// demoralized, `safe` when outnumbered, `ambush` when healthy, and otherwise `balanced`.
constexpr CoverType recommend_cover(const CoverSituation& situation, const CoverOptions& options = {}) {
  if (!situation.has_ammo) return CoverType::safe;
  if (situation.health <= options.critical_health) return CoverType::closest;
  if (situation.morale <= options.demoralized) return CoverType::farthest;
  if (situation.enemies >= options.outnumbered_count) return CoverType::safe;
  return situation.health >= options.healthy ? CoverType::ambush : CoverType::balanced;
}

/// The query for available places of the kind "cover". Add filters and scorers to it as you like.
Result<PositionQuery> cover_query(CoverType type, const CoverOptions& options = {});

/// The six queries, made once, for agents to share.
class CoverQueries {
 public:
  /// Asserts that the options are valid.
  explicit CoverQueries(const CoverOptions& options = {}) {
    for (std::size_t index = 0; index < queries_.size(); ++index)
      queries_[index] = cover_query(static_cast<CoverType>(index), options).value();
  }

  const PositionQuery& operator[](CoverType type) const {
    WITS_ASSERT(static_cast<std::size_t>(type) < queries_.size(), "no such type of cover");
    return queries_[static_cast<std::size_t>(type)];
  }

 private:
  std::array<PositionQuery, 6> queries_;
};

/// The cover that someone at the point is in, or null.
inline PlaceId cover_at(const PlaceRegistry& places, Vec3 point, const CoverOptions& options = {}) {
  return places.place_at(point, "cover", options.in_cover_reach);
}

}  // namespace wits
