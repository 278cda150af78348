#pragma once

#include <wits/core/archive.hpp>

namespace wits {

/// Who a path is for. Labels are those of links and zones, such as "Ladder" or "Exposed".
struct NavProfile {
  static constexpr Limits radius_limits = Limits::between(0, 1000);

  float radius = 0.4F;           ///< metres, 0 to 1,000
  Vector<Named<float>> costs{};  ///< multipliers by label, 0.01 to 1,000; any other label costs 1
  Vector<Name> refuses{};        ///< labels that it never crosses
  /// 0 to 1,000: ground `wall_range` or more from any wall costs 1 + this, and nearer ground less.
  float exposure = 0;
  float wall_range = 2;            ///< metres beyond the radius, 0.01 to 100
  bool obeys_restrictions = true;  ///< keep-in and keep-out zones

  /// The label's multiplier; infinite if it is refused.
  [[nodiscard]] WITS_INLINE float cost_of(const Name& label) const {
    for (const Name& refused : refuses) {
      if (refused == label) return math::infinity;
    }
    for (const Named<float>& cost : costs) {
      if (cost.name == label) return cost.value;
    }
    return 1;
  }

  void fields(Archive& archive) {
    archive.field("radius", radius, radius_limits);
    archive.field("costs", costs, Limits::between(0.01F, 1000).at_most_count(256));
    archive.field("refuses", refuses, limits::name.at_most_count(256));
    archive.field("exposure", exposure, Limits::between(0, 1000));
    archive.field("wall_range", wall_range, Limits::between(0.01F, 100));
    archive.field("obeys_restrictions", obeys_restrictions);
  }
};

}  // namespace wits
