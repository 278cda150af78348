#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/function.hpp>
#include <wits/core/time.hpp>

namespace wits::soldiers {

/// North is -z and east is +x, as on a screen seen from above.
enum class Compass : std::uint8_t { n, ne, e, se, s, sw, w, nw };

constexpr std::array<std::string_view, 8> enum_names(Compass /*compass*/) {
  return {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
}

/// South for one that stands still, or whose velocity is not finite.
inline Compass compass_of(Vec3 velocity) {
  constexpr float still = 0.01F / 32;           // metres a second
  constexpr float sector_slope = 0.414213562F;  // tan 22.5°
  const float east = std::abs(velocity.x);
  const float south = std::abs(velocity.z);
  if (!is_finite(velocity) || (east < still && south < still)) return Compass::s;
  if (east < south * sector_slope) return velocity.z > 0 ? Compass::s : Compass::n;
  if (south < east * sector_slope) return velocity.x > 0 ? Compass::e : Compass::w;
  if (velocity.x > 0) return velocity.z > 0 ? Compass::se : Compass::ne;
  return velocity.z > 0 ? Compass::sw : Compass::nw;
}

/// Keeps a direction until the velocity has changed by more than `tolerance` metres a second.
class DirectionCache {
 public:
  Compass resolve(Vec3 velocity, float tolerance = 0.0625F) {
    if (is_in_world(velocity) && ground_distance(velocity, last_) > tolerance) last_ = velocity;
    return compass_of(last_);
  }
  void transfer(Archive& archive) { archive.value(last_, limits::coordinate); }

 private:
  Vec3 last_{};
};

enum class AnimationLayer : std::uint8_t { legs, torso, head };

constexpr std::array<std::string_view, 3> enum_names(AnimationLayer /*layer*/) {
  return {"legs", "torso", "head"};
}

/// What one state plays.
struct AnimationClip {
  Name name{};             ///< the state's
  Name base{};             ///< the start of the key
  double frame_rate = 10;  ///< frames a second, 10⁻³ to 10⁶
  bool loop = true;
  AnimationLayer layer = AnimationLayer::legs;
  bool has_direction = true;
  std::uint32_t frames = 8;  ///< tells when one that plays once has ended; 1 to 10⁶

  void fields(Archive& archive) {
    archive.field("name", name, limits::name.required());
    archive.field("base", base, limits::name);
    archive.field("frame_rate", frame_rate, Limits::between(1e-3, 1e6));
    archive.field("loop", loop);
    archive.field("layer", layer);
    archive.field("has_direction", has_direction);
    archive.field("frames", frames, Limits::between(1, 1e6));
  }
};

struct AnimationRequest {
  Name key{};  ///< such as "walk_rifle_SE"
  bool loop = true;
  double frame_rate = 10;
  AnimationLayer layer = AnimationLayer::legs;
  double seconds = 1;  ///< of one pass, 0 to 10⁹

  void fields(Archive& archive) {
    archive.field("key", key);
    archive.field("loop", loop);
    archive.field("frame_rate", frame_rate, Limits::between(0, 1e6));
    archive.field("layer", layer);
    archive.field("seconds", seconds, Limits::between(0, 1e9));
  }
};

struct AnimationOptions {
  Vector<AnimationClip> clips = default_clips();  ///< a state without one plays the first
  /// Each weapon's word in a key. One who holds none asks for "unarmed".
  Vector<Named<Name>> weapons{{"pistol", "pistol"},  {"shotgun", "shotgun"}, {"rifle", "rifle"},
                              {"sniper", "sniper"},  {"grenade", "unarmed"}, {"medkit", "unarmed"},
                              {"unarmed", "unarmed"}};
  Name other_weapon = "rifle";
  std::array<std::int32_t, 3> priorities{0, 1, 2};  ///< of the legs, torso and head
  float turn_tolerance = 0.0625F;                   ///< as in `DirectionCache`

  /// Allocates only for a key of more than 23 bytes.
  [[nodiscard]] AnimationRequest request(std::string_view state, std::string_view weapon,
                                         Compass direction) const;

  static Vector<AnimationClip> default_clips();
  void fields(Archive& archive);
};

/// Stands in front of the game's animation calls, and says which requests are worth playing.
class AnimationController {
 public:
  /// Refuses a repeat, and a lower layer than that of a clip which has not ended. One that plays once
  /// ends by itself, and any ends with `finish`.
  bool request(const AnimationRequest& wanted, double now,
               const std::array<std::int32_t, 3>& priorities = {0, 1, 2}) {
    if (wanted.key == current_.key && wanted.layer == current_.layer) return false;
    const bool is_lower = priorities[static_cast<std::size_t>(wanted.layer)] <
                          priorities[static_cast<std::size_t>(current_.layer)];
    if (is_lower && !playing_.ready(now)) return false;
    force(wanted, now);
    return true;
  }

  /// Plays it whatever is playing.
  void force(const AnimationRequest& wanted, double now) {
    current_ = wanted;
    playing_.start(now, wanted.loop ? math::infinity : wanted.seconds);
  }

  void finish() { playing_.clear(); }
  void reset() { *this = {}; }
  [[nodiscard]] const AnimationRequest& current() const { return current_; }

  void fields(Archive& archive) {
    archive.field("current", current_);
    archive.field("ends", playing_);
  }

 private:
  AnimationRequest current_;
  Cooldown playing_;
};

}  // namespace wits::soldiers
