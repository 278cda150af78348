#pragma once

#include <optional>
#include <string_view>
#include <wits/nav/map.hpp>

/// A danger is a `Zone` of the kind `danger`, whose tag is its type. Give it to a `NavSystem` if paths
/// should price it, or else keep it in a `ZoneSet` and call `remove_expired`.
namespace wits {

/// A place under this much threat or more is dangerous.
inline constexpr float dangerous_threat = 0.1F;

struct Danger {
  Name id{};    ///< setting the same id again replaces it
  Name type{};  ///< such as "grenade", "gunfire", "explosion", "corpse", "anomaly" or "attack_sound"
  Vec3 center{};
  float radius = 1;                  ///< metres, above 0 and up to 10⁶
  float threat = 1;                  ///< 0 to 10⁶
  double lifetime = math::infinity;  ///< seconds, 0 or more
};

/// The zone for a danger that begins at the game time `now`. Setting it checks the values.
inline Zone danger_zone(const Danger& danger, double now) {
  return {.id = danger.id,
          .kind = ZoneKind::danger,
          .center = danger.center,
          .radius = danger.radius,
          .tag = danger.type,
          .expires = now + danger.lifetime,
          .threat = danger.threat};
}

/// The sum of the threats that hold the point, edges included. An empty type means all.
float threat_at(const ZoneSet& zones, Vec3 point, std::string_view type = {});

inline bool is_threatened(const ZoneSet& zones, Vec3 point, std::string_view type = {}) {
  return threat_at(zones, point, type) >= dangerous_threat;
}

/// A level unit vector away from those threats, each by its weight; zero if there are none or they cancel.
Vec3 away_from_danger(const ZoneSet& zones, Vec3 point, std::string_view type = {});

struct EscapeOptions {
  float range = 18.75F;     ///< metres to look, 0.01 to 10⁶
  float radius = 0.4F;      ///< metres, 0 to 1,000: the room to leave from walls and from each zone's edge
  bool from_danger = true;  ///< false leaves only forbidden ground

  void fields(Archive& archive) {
    archive.field("range", range, Limits::between(0.01F, 1e6));
    archive.field("radius", radius, NavProfile::radius_limits);
    archive.field("from_danger", from_danger);
  }
};

/// A place nearby that is neither forbidden nor dangerous, or the point itself if it is such a place. From
/// outside a keep-in zone it leads back in, however far. On a map it prefers what a straight walk reaches.
/// Asserts that the options are valid.
std::optional<Vec3> escape_point(const ZoneSet& zones, Vec3 point, const NavMap* map = nullptr,
                                 const EscapeOptions& options = {});

}  // namespace wits
