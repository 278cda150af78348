#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/tactics/danger.hpp>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/query_parts.hpp>

namespace wits::query {
namespace detail {

using namespace wits::detail;

// In units of the budget, each about as dear as one simple test.
inline constexpr std::uint32_t ray_cost = 4;
inline constexpr std::uint32_t path_cost = 256;

inline void expect_length(std::string_view name, float metres) {
  validate(name, metres, Limits::above(0, 1e9)).value();
}

inline float nearest_threat(const Candidate& candidate, const QueryContext& context) {
  float nearest = math::infinity;
  for (const Vec3 threat : context.threats)
    nearest = math::smaller(nearest, ground_distance(candidate.position, threat));
  return nearest;
}

inline bool is_hidden(const Candidate& candidate, const QueryContext& context, float height,
                      float threat_eye) {
  return std::ranges::none_of(context.threats, [&](Vec3 threat) {
    return Sight{context.map, context.nav}.sees(threat, candidate.position, height, threat_eye);
  });
}

inline void expect_height(std::string_view name, float metres) {
  validate(name, metres, Limits::between(0, 1e6)).value();
}

}  // namespace detail

WITS_IMPL CandidateGenerator places(Name kind, float range) {
  validate("range", range, Limits::at_least(0).or_infinite()).value();
  return [kind = std::move(kind), range](const QueryContext& context, Vector<Candidate>& out) {
    if (context.places == nullptr) return;
    const auto before = static_cast<std::ptrdiff_t>(out.size());
    context.places->visit_near(context.origin, range, kind, [&](PlaceId place, const Place& spot) {
      out.push_back({spot.position, spot.facing, place});
    });
    const auto added = out.begin() + before;
    std::ranges::sort(added, out.end(), {}, &Candidate::place);
    out.erase(std::ranges::unique(added, out.end(), {}, &Candidate::place).begin(), out.end());
  };
}

WITS_IMPL CandidateGenerator ring(float radius, std::uint32_t count) {
  detail::expect_length("radius", radius);
  validate("count", count, Limits::between(1, 4096)).value();
  Vector<Vec3> offsets;
  for (std::uint32_t index = 0; index < count; ++index)
    offsets.push_back(direction_of_yaw(math::two_pi * index / count) * radius);
  return [offsets = std::move(offsets)](const QueryContext& context, Vector<Candidate>& out) {
    for (const Vec3 offset : offsets) out.push_back({detail::on_floor(context.map, context.origin + offset)});
  };
}

WITS_IMPL CandidateGenerator lattice(float range, float spacing) {
  detail::expect_length("range", range);
  detail::expect_length("spacing", spacing);
  WITS_ASSERT(range / spacing < 128, "spacing: gives more than 127 points to each side");
  return [range, spacing](const QueryContext& context, Vector<Candidate>& out) {
    const auto most = static_cast<int>(range / spacing);
    for (int row = -most; row <= most; ++row) {
      for (int column = -most; column <= most; ++column) {
        const Vec3 offset = Vec3{column, 0, row} * spacing;
        if (length(offset) <= range) out.push_back({detail::on_floor(context.map, context.origin + offset)});
      }
    }
  };
}

WITS_IMPL PositionFilter available() {
  return {"available", [](const Candidate& candidate, const QueryContext& context) {
            return !candidate.place || context.places == nullptr ||
                   context.places->is_available(candidate.place, context.self);
          }};
}

WITS_IMPL PositionFilter walkable() {
  return {"walkable", [](const Candidate& candidate, const QueryContext& context) {
            return context.map == nullptr || context.map->is_walkable(candidate.position, context.radius);
          }};
}

WITS_IMPL PositionFilter safe() {
  return {"safe", [](const Candidate& candidate, const QueryContext& context) {
            const ZoneSet* zones =
                context.zones == nullptr && context.map != nullptr ? &context.map->zones() : context.zones;
            return zones == nullptr || !zones->has_active() ||
                   (zones->is_accessible(candidate.position) && !is_threatened(*zones, candidate.position));
          }};
}

WITS_IMPL PositionFilter away_from_threats(float distance) {
  validate("distance", distance, limits::distance).value();
  return {"away_from_threats", [distance](const Candidate& candidate, const QueryContext& context) {
            return detail::nearest_threat(candidate, context) >= distance;
          }};
}

WITS_IMPL PositionFilter hidden(float height, float threat_eye) {
  detail::expect_height("height", height);
  detail::expect_height("threat_eye", threat_eye);
  const auto accepts = [height, threat_eye](const Candidate& candidate, const QueryContext& context) {
    return detail::is_hidden(candidate, context, height, threat_eye);
  };
  return {"hidden", accepts, detail::ray_cost};
}

WITS_IMPL PositionFilter hidden_in_cover() {
  const auto accepts = [](const Candidate& candidate, const QueryContext& context) {
    const Place* spot = context.places != nullptr ? context.places->find(candidate.place) : nullptr;
    const bool crouches = spot != nullptr && spot->is_low();
    return detail::is_hidden(candidate, context, crouches ? stature::crouching : stature::standing,
                             stature::eye);
  };
  return {"hidden", accepts, detail::ray_cost};
}

WITS_IMPL PositionFilter sees_threat(float eye, float threat_height) {
  detail::expect_height("eye", eye);
  detail::expect_height("threat_height", threat_height);
  const auto accepts = [eye, threat_height](const Candidate& candidate, const QueryContext& context) {
    return std::ranges::any_of(context.threats, [&](Vec3 threat) {
      return detail::Sight{context.map, context.nav}.sees(candidate.position, threat, threat_height, eye);
    });
  };
  return {"sees_threat", accepts, detail::ray_cost};
}

WITS_IMPL PositionFilter reachable(float max_length, NavProfile profile) {
  validate("max_length", max_length, Limits::at_least(0).or_infinite()).value();
  validate("profile", profile).value();
  auto accepts = [max_length, profile = std::move(profile), search = NavSearch()](
                     const Candidate& candidate, const QueryContext& context) mutable {
    if (context.map == nullptr) return distance(context.origin, candidate.position) <= max_length;
    profile.radius = context.radius;
    const NavPath& path =
        search.find(*context.map, context.origin, candidate.position, profile, {.partial = false});
    return path.status == PathStatus::found && path.length <= max_length;
  };
  return {"reachable", std::move(accepts), detail::path_cost};
}

WITS_IMPL PositionScorer close_to_self(float range, double weight) {
  detail::expect_length("range", range);
  const auto score = [range](const Candidate& candidate, const QueryContext& context) {
    return math::larger(0.0, 1 - double{ground_distance(candidate.position, context.origin)} / range);
  };
  return {"close_to_self", score, weight};
}

WITS_IMPL PositionScorer far_from_threats(float range, double weight) {
  detail::expect_length("range", range);
  const auto score = [range](const Candidate& candidate, const QueryContext& context) {
    return math::smaller(1.0, double{detail::nearest_threat(candidate, context)} / range);
  };
  return {"far_from_threats", score, weight};
}

WITS_IMPL PositionScorer close_to_walls(float range, double weight) {
  detail::expect_length("range", range);
  const auto score = [range](const Candidate& candidate, const QueryContext& context) {
    return context.map != nullptr ? 1 - double{context.map->clearance(candidate.position, range)} / range : 0;
  };
  return {"close_to_walls", score, weight, detail::ray_cost};
}

}  // namespace wits::query
