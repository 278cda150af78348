#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/archive.hpp>
#include <wits/core/event_names.hpp>

namespace wits {

/// Later versions may add kinds, so give a `switch` a default.
enum class BlowKind : std::uint8_t {
  melee,  ///< it has landed
  shot,   ///< it had a clear line, and the game decides whether it hits
  blast,  ///< it bursts at `position` after `delay`, over `radius`
};

constexpr std::array<std::string_view, 3> enum_names(BlowKind /*kind*/) { return {"melee", "shot", "blast"}; }

/// One attack by anyone, for the game to turn into damage.
struct Blow {
  EntityId attacker{};
  EntityId target{};  ///< null for a blow at a bare place
  BlowKind kind = BlowKind::melee;
  double damage = 0;  ///< in the game's own hit points, 0 or more
  Name weapon{};      ///< or how it was dealt, such as "rifle" or "leap"; may be empty
  Vec3 position{};    ///< metres: where the target was, or where a blast is aimed
  float radius = 0;   ///< metres, of a blast
  float delay = 0;    ///< seconds until a blast
  Name mind{};        ///< the attacker's `Character::mind`, which `strike` fills in

  void fields(Archive& archive) {
    archive.field("attacker", attacker);
    archive.field("target", target);
    archive.field("kind", kind);
    archive.field("damage", damage, Limits::at_least(0));
    archive.field("weapon", weapon);
    archive.field("position", position, limits::coordinate);
    archive.field("radius", radius, limits::distance);
    archive.field("delay", delay, limits::duration.or_infinite());
    archive.field("mind", mind);
  }
};

/// What it takes to deal a blow.
struct BlowRules {
  /// Metres between the two centres, 0 to infinity. Height counts where they differ by over 2 m.
  float reach = 2.5F;
  double recovery = 0;               ///< seconds before the attacker's next blow that has one; 0 or more
  bool takes_turns = false;          ///< whether it needs one of the target's attack tokens
  Name event = event_names::attack;  ///< raised beside the blow

  void fields(Archive& archive) {
    archive.field("reach", reach, Limits::at_least(0).or_infinite());
    archive.field("recovery", recovery, limits::duration);
    archive.field("event", event, limits::name);
  }
};

enum class BlowOutcome : std::uint8_t {
  struck,
  no_target,  ///< one of the two is gone, inactive or dead
  recovering,
  out_of_reach,
  stopped,  ///< by a wall or a floor
  waiting_for_turn,
};

constexpr std::array<std::string_view, 6> enum_names(BlowOutcome /*outcome*/) {
  return {"struck", "no_target", "recovering", "out_of_reach", "stopped", "waiting_for_turn"};
}

}  // namespace wits
