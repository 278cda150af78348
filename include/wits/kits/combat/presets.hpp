#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/kits/combat/boss_brain.hpp>
#include <wits/kits/combat/evaluators.hpp>

namespace wits {

/// Later versions may add types, so give a `switch` a default.
enum class AIType : std::uint8_t { melee, ranged, pack, ambush, boss, passive };

constexpr std::array<std::string_view, 6> enum_names(AIType /*type*/) {
  return {"melee", "ranged", "pack", "ambush", "boss", "passive"};
}

/// A type's evaluators and biases, to give goals to or to edit. It chooses again on every update.
ThinkOptions preset_options(AIType type);

/// The type's `Think`, or for a boss with phases a `BossBrain`. Other types ignore the phases.
Result<Task> create_brain_for_type(AIType type, Vector<BossPhase> boss_phases = {});

}  // namespace wits
