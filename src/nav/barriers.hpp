#pragma once

#include <wits/nav/map.hpp>

namespace wits::detail {

/// Whether an obstacle zone is in the way of a body of this radius, along the arc of a found jump.
bool bars_found_jump(const ZoneSet& zones, const NavLink& jump, float radius);

/// The same for a jump that the game laid, which may be meant to vault whatever is lower than a head.
bool bars_given_jump(const ZoneSet& zones, const NavLink& jump);

}  // namespace wits::detail
