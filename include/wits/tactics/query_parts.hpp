#pragma once

#include <cstdint>
#include <wits/tactics/position_query.hpp>

/// Ready parts of a `PositionQuery`. Lengths are metres, and an argument out of range asserts.
namespace wits::query {

/// The registry's places of a kind within `range` of the asker, in id order.
CandidateGenerator places(Name kind, float range);
/// `count` points, 1 to 4,096, round the asker, from +z. On a map they are put on the floor.
CandidateGenerator ring(float radius, std::uint32_t count);
/// A square lattice within `range` of the asker, at most 127 points to each side.
CandidateGenerator lattice(float range, float spacing);

/// Not a place that is full without the asker.
PositionFilter available();
PositionFilter walkable();
/// In no forbidden zone, and under less threat than `dangerous_threat`.
PositionFilter safe();
/// At least this far from every threat.
PositionFilter away_from_threats(float distance);
/// No threat's eye has a clear ray to `height` above it. Open ground hides nothing.
PositionFilter hidden(float height = stature::standing, float threat_eye = stature::eye);
/// The same for one who crouches at a place that is low, and stands anywhere else.
PositionFilter hidden_in_cover();
/// An eye this high above it has a clear ray to `threat_height` above some threat.
PositionFilter sees_threat(float eye = stature::eye, float threat_height = stature::standing);
/// A path of at most `max_length` leads there. It keeps a search, so it serves one thread at a time.
PositionFilter reachable(float max_length = math::infinity, NavProfile profile = {});

/// 1 at the asker, falling to 0 at `range`.
PositionScorer close_to_self(float range, double weight = 1);
/// 0 at the nearest threat, rising to 1 at `range`; 1 with none.
PositionScorer far_from_threats(float range, double weight = 1);
/// 1 against a wall, falling to 0 at `range` from it.
PositionScorer close_to_walls(float range, double weight = 1);

}  // namespace wits::query
