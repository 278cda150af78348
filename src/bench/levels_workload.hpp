#pragma once

#include <cstdint>
#include <string_view>
#include <wits/adapters/recast.hpp>

namespace wits::bench {

/// The bake that the `settings` of the levels' query file describe.
inline NavMeshOptions level_options(const Value& settings) {
  const auto number = [&](std::string_view key) { return static_cast<float>(settings[key].as_number()); };
  return {.agent_radius = number("agentRadius"),
          .agent_height = number("agentHeight"),
          .max_climb = number("maxClimb"),
          .max_slope = static_cast<float>(math::radians(number("maxSlopeDegrees"))),
          .cell_size = number("cellSize"),
          .cell_height = number("cellHeight"),
          .tile_cells = 0,
          .min_region_cells = static_cast<std::uint32_t>(number("minRegionCells")),
          .merge_region_cells = static_cast<std::uint32_t>(number("mergeRegionCells")),
          .max_edge_length = number("maxEdgeLength"),
          .max_edge_error = number("maxEdgeError"),
          .detail_spacing = number("detailSampleDistance"),
          .detail_error = number("detailMaxError"),
          .method = NavMeshMethod::plain_recast};
}

struct LevelTrip {
  Vec3 start{};
  Vec3 goal{};
  bool is_complete = false;
  double length = 0;
};

inline Vector<LevelTrip> level_trips(const Value& queries) {
  Vector<LevelTrip> trips;
  for (const Value& query : queries.elements()) {
    trips.push_back({from_value<Vec3>(query["start"]).value(), from_value<Vec3>(query["goal"]).value(),
                     query["complete"].as_bool(), query["length"].as_number()});
  }
  return trips;
}

}  // namespace wits::bench
