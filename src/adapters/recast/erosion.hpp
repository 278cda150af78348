#pragma once

#include <Recast.h>

#include <wits/core/function.hpp>
#include <wits/core/vec.hpp>

namespace wits::detail::navmesh {

/// Takes the floor within `radius` cells of walls and drops out of `open`. Recast's own erosion rounds
/// against the agent on both sides of a passage, and so closes many that it fits; this rounds in its favour
/// there. With `has_border`, the floor is taken to go on beyond the field.
void erode_to_fit(const rcHeightfield& solid, rcCompactHeightfield& open, float radius, bool has_border);

/// Takes each separate floor out of `open` if a point over it, at half the agent's height, is in a solid.
void remove_buried_floors(rcCompactHeightfield& open, FunctionRef<bool(Vec3)> is_in_solid);

/// Whether the polygons that were made from the regions of `open` cover each separate floor in one piece. A
/// floor of a few cells may be lost.
bool keeps_floors_whole(const rcCompactHeightfield& open, const rcPolyMesh& mesh);

}  // namespace wits::detail::navmesh
