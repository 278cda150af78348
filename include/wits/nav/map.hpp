#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/debug_draw.hpp>
#include <wits/core/random.hpp>
#include <wits/core/serialize.hpp>
#include <wits/grid/grid.hpp>
#include <wits/nav/jumps.hpp>
#include <wits/nav/path.hpp>
#include <wits/nav/triangle_tree.hpp>
#include <wits/nav/zone.hpp>

namespace wits {

namespace detail {
class HoldingSearcher;
class KeptLevel;
}  // namespace detail

/// What a game lays over its maps while it runs.
struct NavOverlay {
  LinkSet links{};
  ZoneSet zones{};

  void fields(Archive& archive) {
    archive.field("links", links);
    archive.field("zones", zones);
  }
};

/// How far a straight walk gets.
struct NavHit {
  bool is_clear = false;
  float fraction = 0;  ///< of the way; 1 if it is clear, and also if it ends on another floor than the goal's
  Vec3 point{};        ///< where the centre stops, on the floor
  Vec3 normal{};       ///< level, and out of what was hit; zero if that is not known
};

/// A map kind's own search, which `NavSearch` drives. Its answer must depend only on the query and the
/// map's content, and not on how the work was sliced or on earlier searches.
class NavSearcher {
 public:
  virtual ~NavSearcher() = default;

  /// The query is valid, and stays where it is until the next `begin`.
  virtual void begin(const NavQuery& query) = 0;
  /// Goes on until the search ends or has made `limit` expansions since `begin`, and writes that count to
  /// `path`, which arrives empty and `searching`. At the end it writes the rest, bar the length.
  virtual void run(std::uint32_t limit, NavPath& path) = 0;

 private:
  friend class NavSearch;

  virtual detail::HoldingSearcher* as_holding() { return nullptr; }
};

/// Walkable ground of any kind. Positions are at the feet, and a position's height picks its floor. A
/// radius is in metres and must be a number, 0 or more; a kind that was baked for one radius ignores it.
///
/// Any number of threads may call the const members while none calls another. Obstacle zones count as
/// walls in every query but `height`. Only `find_path` allocates.
class NavMap {
 public:
  NavMap() = default;
  NavMap(const NavMap&) = delete;
  NavMap& operator=(const NavMap&) = delete;
  virtual ~NavMap() = default;

  /// Such as "grid", "waypoint", "multi_level" or "navmesh".
  [[nodiscard]] virtual std::string_view kind() const = 0;
  [[nodiscard]] virtual NavBounds bounds() const = 0;
  /// Of the walkable surface, however it came about. Takes constant time.
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
  /// The same with the links and zones. State that must resume bit for bit keeps this, not `changes`.
  [[nodiscard]] std::uint64_t content_hash() const { return hash() + overlay_hash_; }
  /// Goes up whenever the geometry, a link or a zone changes, by a load too.
  [[nodiscard]] std::uint64_t changes() const { return surface_changes() + overlay_changes_; }
  /// Holds all that has changed, by a rewind too, since `changes` gave this number; none if nothing has. It
  /// is the whole map where that is no longer known. For caches: state follows `NavSystem::changes`.
  [[nodiscard]] std::optional<NavBounds> changed_since(std::uint64_t count) const;

  /// One whole search. For many, or to slice one, keep a `NavSearch`, whose `find` this is.
  [[nodiscard]] NavPath find_path(Vec3 from, Vec3 to, const NavProfile& profile = {},
                                  const NavPathOptions& options = {}) const;

  /// Of the floor that something at `point` stands on or would fall to; none if there is no floor.
  [[nodiscard]] virtual std::optional<float> height(Vec3 point) const = 0;
  /// Metres to the nearest wall, drop or obstacle, up to `limit`; 0 off the floor.
  [[nodiscard]] float clearance(Vec3 point, float limit = 4) const;
  [[nodiscard]] bool is_walkable(Vec3 point, float radius = 0) const {
    return is_clear(point, point, radius);
  }
  /// The nearest place on the floor with room for the radius.
  [[nodiscard]] std::optional<Vec3> nearest_point(Vec3 point, float radius = 0,
                                                  float max_distance = math::infinity) const;
  /// A place within `range` metres of `center`, seen from above, that a disc there can walk to.
  [[nodiscard]] virtual std::optional<Vec3> random_point_near(Vec3 center, float range, Random& random,
                                                              float radius = 0) const;

  /// Whether a disc can walk straight from one place to the other. It may touch a wall.
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, float radius = 0) const {
    return surface_is_clear(from, to, radius) && !(has_obstacles() && obstacle_on_walk(from, to, radius));
  }
  /// The same, with how far it gets.
  [[nodiscard]] NavHit clear_line(Vec3 from, Vec3 to, float radius = 0) const;
  /// Where a disc ends that walks straight to a point seen from above, on any slope; none if it is stopped.
  [[nodiscard]] std::optional<Vec3> walk_straight(Vec3 from, Vec3 to, float radius = 0) const;
  /// Moves a disc towards `to`, sliding along walls, and returns where it ends, on the floor. One that
  /// starts off the floor is put on it; one that starts in an obstacle may move, but no deeper.
  [[nodiscard]] Vec3 slide(Vec3 from, Vec3 to, float radius = 0) const {
    return has_obstacles() ? slide_past_obstacles(from, to, radius) : surface_slide(from, to, radius);
  }

  /// Whether nothing hides one point from the other: no part of the level, obstacle zone or locked door.
  /// These are eyes and targets, not feet. Inside a step, ask the `NavSystem`, so that recordings play.
  [[nodiscard]] bool is_visible(Vec3 from, Vec3 to) const;
  /// The first thing that does.
  [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 to) const;
  /// The level's triangles as they are now; null if it has none. Valid until the level changes.
  [[nodiscard]] const TriangleTree* triangles() const;

  /// Copies the zones, and the links that name this map or none. Returns the areas where they differ from
  /// before, valid until the next call. A `NavSystem` does this for its maps.
  std::span<const NavBounds> apply(const NavOverlay& overlay, std::string_view map_name = {});
  /// Those, and the found jumps. A jump that an obstacle bars is locked here.
  [[nodiscard]] const LinkSet& links() const { return overlay_.links; }
  /// Finds where a body can leap a gap or drop off a ledge, now and after each change of level. Call it
  /// before the map is used. A map with no triangles refuses, and so does one of over 4 km².
  Result<void> find_jumps(const JumpOptions& options);
  [[nodiscard]] const JumpOptions& jump_options() const { return jump_options_; }
  /// What `find_jumps` has found. Valid until the level changes.
  [[nodiscard]] const LinkSet& jumps() const { return jumps_; }
  /// Links that are part of the geometry, such as a Detour mesh's off-mesh connections, in the order of their
  /// ids. Valid until the geometry changes.
  [[nodiscard]] virtual std::span<const NavLink> own_links() const { return {}; }
  /// With an obstacle across the doorway of each locked door.
  [[nodiscard]] const ZoneSet& zones() const { return overlay_.zones; }
  /// What each unlocked door would block when shut, with the door's id as its tag. Valid until the map
  /// changes.
  [[nodiscard]] const ZoneSet& swinging_leaves() const { return swinging_leaves_; }
  /// Says which end of the link has no walkable ground within its snap distance.
  [[nodiscard]] Result<void> check_link(const NavLink& link, float radius = 0) const;

  /// False until a bake that is spread over frames has ended.
  [[nodiscard]] virtual bool is_ready() const;
  /// Does one frame's share of any baking, and returns whether more remains. A `NavSystem` calls it.
  virtual bool update();
  /// Makes the level that of this mesh, and bakes again where it differs. `areas` is for a navmesh: empty,
  /// or a number for each triangle. A map that was not made from triangles refuses.
  Result<void> change_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas = {});
  /// The same for a map that was made from a grid.
  Result<void> change_level(const Grid& grid);
  /// The same from what the map was made of, which the game has changed: its raycast in this area, or the
  /// whole of its shared mesh or grid. A kind with no level to read refuses.
  virtual Result<void> rebake(const NavBounds& area);

  /// Covers the walkable surface with convex polygons, for a viewer to fill.
  virtual void for_each_polygon(FunctionRef<void(std::span<const Vec3> corners)> visit) const = 0;
  /// Visits straight lines that cover the rim of that surface, and may lie inside it too. `outward` is level.
  virtual void for_each_edge(FunctionRef<void(Vec3 from, Vec3 to, Vec3 outward)> visit) const;
  /// Lines on the layer "map": by default, the outlines of those polygons.
  virtual void draw(DebugDraw& draw) const;

  /// The level as it was first made, from which a playback rebuilds the map; null if the kind cannot give it.
  [[nodiscard]] virtual Value contents() const { return {}; }

  /// The searcher refers to this map.
  [[nodiscard]] virtual Shared<NavSearcher> make_searcher() const = 0;

 protected:
  // A kind supplies these, for its geometry alone. Positions may be anything, NaN included.
  [[nodiscard]] virtual std::uint64_t surface_changes() const = 0;
  [[nodiscard]] virtual float surface_clearance(Vec3 point, float limit) const = 0;
  /// Looks only among the places that `accepts` takes, which are those clear of obstacles.
  [[nodiscard]] virtual std::optional<Vec3> surface_nearest(Vec3 point, float radius, float max_distance,
                                                            FunctionRef<bool(Vec3)> accepts) const = 0;
  [[nodiscard]] virtual NavHit surface_line(Vec3 from, Vec3 to, float radius) const = 0;
  [[nodiscard]] virtual std::optional<Vec3> surface_walk(Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] virtual bool surface_is_clear(Vec3 from, Vec3 to, float radius) const {
    return surface_line(from, to, radius).is_clear;
  }
  [[nodiscard]] virtual Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const = 0;
  /// Visits, in order, the points between the ends of a clear walk that keep its legs near the floor.
  virtual void follow_ground(Vec3 /*from*/, Vec3 /*to*/, FunctionRef<void(Vec3)> /*visit*/) const {}
  /// What stops sight; with `any`, it need not be the first. Both ends are in the world. By default that is
  /// the level's triangles, or with none only the floors, because a wall cannot be told from a low rail.
  [[nodiscard]] virtual std::optional<RayHit> surface_ray(Vec3 from, Vec3 to, bool any) const;
  /// `links()` or `zones()` now differ in these areas.
  virtual void overlay_changed(std::span<const NavBounds> /*areas*/) {}

  /// For wits's own kinds: puts the changes to their level into checkpoints, saves and recordings.
  void keep_level(Shared<detail::KeptLevel> level) { kept_level_ = std::move(level); }

 private:
  friend class NavSearch;
  friend class NavSystem;
  friend class detail::HeldMap;
  friend class detail::JumpFinder;
  friend class detail::KeptLevel;
  friend struct detail::Footing;

  struct FoundJump {
    std::int32_t x = 0;  ///< of the tile that found it
    std::int32_t z = 0;
    NavLink link{};
  };

  struct Doorway {
    NavLink door{};
    std::optional<Zone> leaf{};
  };

  struct LoggedChange {
    std::uint64_t count = 0;  ///< `changes()` after it
    NavBounds area{};
  };

  /// Follows what was done to the surface behind the map's back.
  void catch_up();
  void note_level_change(const NavBounds& area);
  void log_change(const NavBounds& area);
  /// Fits `given_` to the surface, and makes that the overlay.
  std::span<const NavBounds> lay_given(bool is_new_surface);
  /// As `apply`, for an overlay that differs from the last only in the zone with this id.
  std::span<const NavBounds> apply_zone(const NavOverlay& overlay, const Name& id, std::string_view map_name);
  [[nodiscard]] bool may_bar_a_jump(const Zone* zone) const;
  [[nodiscard]] std::uint64_t hash_of_part(const Zone& zone);
  std::span<const NavBounds> announce_changed_areas();
  /// Joins the given links and the jumps, and fits each door to its doorway.
  void fit_links(const std::optional<NavBounds>& new_surface);
  [[nodiscard]] std::optional<Zone> leaf_of(const NavLink& door) const;
  /// `new_surface` is where the level has just changed, if it has.
  void hang_doors(const std::optional<NavBounds>& new_surface);
  void refind_jumps(const NavBounds& area);

  [[nodiscard]] bool has_obstacles() const { return zones().has(ZoneKind::obstacle); }
  [[nodiscard]] std::optional<ZoneHit> obstacle_on_walk(Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] Vec3 slide_past_obstacles(Vec3 from, Vec3 to, float radius) const;

  NavOverlay overlay_;
  std::uint64_t overlay_hash_ = 0;
  std::uint64_t overlay_changes_ = 0;
  NavOverlay given_;
  ZoneSet fitted_zones_;
  Vector<Doorway> doorways_;  ///< in id order
  Vector<Zone> door_leaves_;  ///< of the locked doors
  ZoneSet swinging_leaves_;   ///< of the others, each with its door's id as its tag
  JumpOptions jump_options_;
  NavBounds jump_bounds_;  ///< the map's, when they were last found
  Vector<FoundJump> found_jumps_;
  LinkSet jumps_;
  LinkSet fitted_links_;
  Shared<detail::KeptLevel> kept_level_;
  std::array<LoggedChange, 32> change_log_{};  ///< a ring
  std::size_t logged_ = 0;
  std::uint64_t logged_surface_ = 0;  ///< `surface_changes()` when the surface was last logged
  Vector<NavBounds> changed_areas_;
  Checkpoint hashed_;
  Shared<const char> identity_ = share('\0');  ///< tells a search when this map is gone
};

/// A flat map over a grid, with the grid's costs. It follows edits made to the grid between queries, and a
/// world's rewinds and loads edit the grid in turn. So a grid that the game edits serves one world.
Shared<NavMap> make_nav_map(Shared<const Grid> grid);

/// Draws links on the layer "links", and zones on "zones".
void draw_overlay(const NavOverlay& overlay, DebugDraw& draw);

}  // namespace wits
