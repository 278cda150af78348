#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/nav/profile.hpp>

namespace wits {

namespace detail {
class HeldMap;
}

enum class LinkKind : std::uint8_t { ramp, stairs, ladder, jump, teleporter, door, lift };
constexpr std::array<std::string_view, 7> enum_names(LinkKind /*kind*/) {
  return {"ramp", "stairs", "ladder", "jump", "teleporter", "door", "lift"};
}

/// The label that a link has unless it is given another.
constexpr std::string_view default_label(LinkKind kind) {
  constexpr std::array<std::string_view, 7> labels{"Ramp",     "Stairs", "Ladder", "Jump",
                                                   "Teleport", "Door",   "Lift"};
  return labels[static_cast<std::size_t>(kind)];
}

/// A way between two places that a bake cannot see. Every map that can attach both ends uses it.
struct NavLink {
  Name id{};
  LinkKind kind = LinkKind::ramp;
  Vec3 from{};
  Vec3 to{};
  bool bidirectional = true;
  bool locked = false;  ///< no path uses it, and a door stops feet and sight
  bool enabled = true;  ///< false is as if it were not there
  /// In metres of plain ground, 0 to 10⁶. Unset, it is the link's length, or 1 for a teleporter.
  std::optional<float> cost{};
  Name label{};                       ///< empty is `default_label(kind)`
  Name map{};                         ///< if set, only the map of this name uses it
  float snap_distance = 2;            ///< metres that an end may move to reach walkable ground, 0 to 100
  float max_radius = math::infinity;  ///< metres; wider agents do not fit

  /// What crossing costs a profile; infinite if it cannot.
  [[nodiscard]] WITS_INLINE float cost_for(const NavProfile& profile) const {
    const float multiplier = profile.cost_of(label.empty() ? Name(default_label(kind)) : label);
    if (locked || !enabled || profile.radius > max_radius || !math::is_finite(multiplier))
      return math::infinity;
    return multiplier * cost.value_or(kind == LinkKind::teleporter ? 1 : distance(from, to));
  }

  friend bool operator==(const NavLink&, const NavLink&) = default;

  void fields(Archive& archive) {
    archive.field("id", id, limits::name.required());
    archive.field("kind", kind);
    archive.field("from", from, limits::coordinate.required());
    archive.field("to", to, limits::coordinate.required());
    archive.field("bidirectional", bidirectional);
    archive.field("locked", locked);
    archive.field("enabled", enabled);
    archive.field("cost", cost, Limits::between(0, 1e6));
    archive.field("label", label);
    archive.field("map", map);
    archive.field("snap_distance", snap_distance, Limits::between(0, 100));
    archive.field("max_radius", max_radius, Limits::at_least(0).or_infinite());
    archive.require(kind != LinkKind::lift || !archive.is_authored(), "kind",
                    "a lift lays its own links, so declare the lift instead");
  }
};

/// Links, in the order of their ids.
class LinkSet {
 public:
  static constexpr std::size_t max_links = 65536;

  /// Adds the link, or replaces the one with its id.
  Result<void> set(const NavLink& link);
  /// The same for many, all or none. It takes about as long as adding one.
  Result<void> set_all(std::span<const NavLink> links);
  /// Returns false, and does nothing, if there is no such link.
  bool remove(std::string_view id);

  /// Null if there is none. Valid until the next change.
  [[nodiscard]] const NavLink* find(std::string_view id) const;
  [[nodiscard]] std::span<const NavLink> all() const { return links_; }

  void transfer(Archive& archive);

 private:
  friend class NavMap;
  friend class detail::HeldMap;

  Vector<NavLink> links_;
};

}  // namespace wits
