#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/nav/bounds.hpp>
#include <wits/nav/profile.hpp>
#include <wits/nav/triangle_tree.hpp>

namespace wits {

enum class ZoneKind : std::uint8_t {
  cost,      ///< each profile pays its price for the label, or refuses it
  obstacle,  ///< as solid as a wall
  keep_in,   ///< paths stay inside all of these
  keep_out,  ///< paths stay `margin` away
  danger,    ///< may be entered; priced as a cost zone, labelled "Danger" unless given another
};
constexpr std::array<std::string_view, 5> enum_names(ZoneKind /*kind*/) {
  return {"cost", "obstacle", "keep_in", "keep_out", "danger"};
}

/// An area with a meaning. From above it is a rectangle grown by `radius`: a circle, a box or a padded box.
struct Zone {
  /// A zone acts on floors up to this many metres below its underside.
  static constexpr float headroom = 1.5F;

  Name id{};
  ZoneKind kind = ZoneKind::cost;
  Vec3 center{};
  float radius = 0;                    ///< metres, 0 to 10⁶
  Vec2 half_size{};                    ///< metres along its own x and z, 0 to 10⁶
  float half_height = math::infinity;  ///< metres; infinite fills the storey that the centre is on
  float yaw = 0;                       ///< radians
  Name label{};
  Name tag{};  ///< for removing several at once
  bool active = true;
  float margin = 0.625F;            ///< metres round a keep-out zone, 0 to 10⁶
  double expires = math::infinity;  ///< seconds of game time
  /// In a `NavSystem`, the zone stays `offset` from this entity, and goes when the entity does.
  EntityId follows{};
  Vec3 offset{};
  float move_threshold = 0.2F;  ///< metres that the entity must move before the zone does
  float threat = 1;             ///< 0 to 10⁶: how bad a danger zone is

  static Zone box(Name id, ZoneKind kind, const NavBounds& box, float padding = 0) {
    const Vec3 half = (box.high - box.low) * 0.5F;
    return {std::move(id), kind, box.low + half, padding, {half.x, half.z}, half.y};
  }

  /// Holds all that the zone acts on, bar the outside of a keep-in zone.
  [[nodiscard]] NavBounds bounds() const;

  friend bool operator==(const Zone&, const Zone&) = default;

  void fields(Archive& archive);
};

/// Where a moving disc first touches an obstacle.
struct ZoneHit {
  float fraction = 0;  ///< of the move
  Vec3 normal{};       ///< level, and out of the obstacle
};

/// The heights that a zone fills, in metres. Either may be infinite.
struct ZoneHeights {
  double underside = -math::infinity;
  double top = math::infinity;

  friend bool operator==(const ZoneHeights&, const ZoneHeights&) = default;
};

namespace detail {

class HeldMap;
struct Footing;
struct ZoneShapes;

/// A zone, ready for queries.
struct ZoneShape {
  double sine = 0;
  double cosine = 1;
  double reach = 0;  ///< its radius, with its margin
  double bottom = 0;
  double top = 0;
  Name label{};
  ZoneHeights body{};
};

}  // namespace detail

/// Zones, in the order of their ids. It needs no map. Queries are thread-safe and allocate nothing.
class ZoneSet {
 public:
  static constexpr std::size_t max_zones = 65536;

  /// Adds the zone, or replaces the one with its id.
  Result<void> set(const Zone& zone);
  /// The same for many, all or none. It takes about as long as adding one.
  Result<void> set_all(std::span<const Zone> zones);
  /// Returns false, and does nothing, if there is no such zone.
  bool remove(std::string_view id);
  /// Each of these returns how many went.
  std::size_t remove_tagged(std::string_view tag);
  std::size_t remove_expired(double now);

  /// Null if there is none. Valid until the next change.
  [[nodiscard]] const Zone* find(std::string_view id) const;
  [[nodiscard]] std::span<const Zone> all() const { return zones_; }
  /// For a zone that `find` or `all` gave. One with no `half_height` gets the limits of its storey from the
  /// map or the `NavSystem` that holds this set.
  [[nodiscard]] ZoneHeights heights(const Zone& zone) const {
    return shapes_[static_cast<std::size_t>(&zone - zones_.data())].body;
  }
  /// Whether any active zone is of this kind.
  [[nodiscard]] bool has(ZoneKind kind) const { return (kinds_ >> static_cast<unsigned>(kind) & 1U) != 0; }
  [[nodiscard]] bool has_active() const { return kinds_ != 0; }

  /// Outside every obstacle and keep-out zone, and inside every keep-in zone.
  [[nodiscard]] bool is_accessible(Vec3 point) const;
  [[nodiscard]] bool is_dangerous(Vec3 point) const;
  /// Visits the active zones that hold the point, in id order.
  void for_each_at(Vec3 point, FunctionRef<void(const Zone&)> visit) const;
  /// Away from the nearest centre of the keep-out and danger zones that hold the point, and +x at that
  /// centre. None if no such zone holds it.
  [[nodiscard]] std::optional<Vec3> safe_direction(Vec3 point) const;
  /// Drops the waypoints that are not accessible.
  void filter(Vector<Vec3>& waypoints) const;

  /// The multiplier at a point: the dearest of the zones that hold it, or 1 outside them all. Infinite
  /// where the profile may not stand.
  [[nodiscard]] float cost_at(Vec3 point, const NavProfile& profile) const;
  /// No place has a lower multiplier.
  [[nodiscard]] float least_cost(const NavProfile& profile) const;
  /// Whether the profile may go straight from one place to the other. It may leave a zone that it should
  /// not be in, unless that is an obstacle.
  [[nodiscard]] bool allows(Vec3 from, Vec3 to, const NavProfile& profile) const;

  /// Metres to the nearest obstacle, from 0 up to `limit`.
  [[nodiscard]] float obstacle_distance(Vec3 point, float limit) const;
  /// A disc that starts in an obstacle hits it at once, unless it `may_leave` and is getting no deeper.
  [[nodiscard]] std::optional<ZoneHit> sweep(Vec3 from, Vec3 to, float radius, bool may_leave = false) const;

  /// The first obstacle that a ray passes through. One that follows an entity and holds either end is that
  /// entity's own body, and hides nothing.
  [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 to) const;

  void transfer(Archive& archive);

 private:
  friend class NavMap;
  friend class NavSystem;
  friend class detail::HeldMap;
  friend struct detail::Footing;
  friend struct detail::ZoneShapes;

  /// For 64 zones, which of them touch each of 64 repeating strips across x, and then across z.
  using Strips = std::array<std::uint64_t, 128>;

  template <class Visit>
  void for_each_near(Vec3 from, Vec3 to, float reach, Visit visit) const;
  template <class Goes>
  std::size_t remove_if(Goes goes);
  [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 to,
                                               FunctionRef<bool(const Zone&)> counts) const;
  /// As `sweep` for one that may leave, but it moves freely in the obstacles that hold its centre.
  [[nodiscard]] std::optional<ZoneHit> sweep_out(Vec3 from, Vec3 to, float radius) const;
  /// Where a point would first go out of bounds for the profile, or deeper if it is out already.
  [[nodiscard]] std::optional<ZoneHit> sweep_bounds(Vec3 from, Vec3 to, const NavProfile& profile) const;
  void place(std::size_t index);
  void place_all();
  void shift_strips(std::size_t index, bool is_up);
  void set_heights(std::size_t index, ZoneHeights heights);
  /// Becomes the zones of `given` and of `extra`, which is in id order.
  void merge(const ZoneSet& given, std::span<const Zone> extra);
  void note_kinds();

  Vector<Zone> zones_;
  Vector<detail::ZoneShape> shapes_;
  Vector<Strips> strips_;
  unsigned kinds_ = 0;
};

}  // namespace wits
