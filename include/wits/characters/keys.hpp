#pragma once

#include <wits/core/blackboard.hpp>

/// What `CharacterSystem` keeps on each character's blackboard. An entry is unset while there is no such
/// thing.
namespace wits::character_keys {

inline BlackboardKey<EntityId> enemy() { return {"enemy"}; }
/// Metres: where the enemy was last known to be.
inline BlackboardKey<Vec3> enemy_position() { return {"enemy_position"}; }
/// Metres: where the last noise came from.
inline BlackboardKey<Vec3> noise_position() { return {"noise_position"}; }

}  // namespace wits::character_keys
