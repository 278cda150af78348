#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/entity_table.hpp>
#include <wits/core/registry.hpp>
#include <wits/core/stage.hpp>
#include <wits/nav/search.hpp>

namespace wits {

namespace detail {
class MapEra;
}

struct NavOptions {
  std::uint32_t budget = 20000;  ///< expansions a step, 1 to 10⁹

  void fields(Archive& archive) { archive.field("budget", budget, Limits::between(1, 1e9)); }
};

struct PathRequest {
  Vec3 from{};
  Vec3 to{};
  Name profile{};                 ///< from `define_profile`; empty is `NavProfile{}`
  std::optional<float> radius{};  ///< metres, in place of the profile's
  Name map{};                     ///< empty is the map at `from`
  NavPathOptions options{};
  Vector<NavToll> tolls{};  ///< at most 16; flights ignore them

  friend bool operator==(const PathRequest&, const PathRequest&) = default;

  void fields(Archive& archive) {
    archive.field("from", from, limits::coordinate);
    archive.field("to", to, limits::coordinate);
    detail::toll_fields(archive, tolls);
    archive.field("profile", profile);
    archive.field("radius", radius, NavProfile::radius_limits);
    archive.field("map", map);
    archive.field("options", options);
  }
};

struct PathAnswer {
  NavPath path{};
  Name map{};   ///< the one searched
  Vec3 goal{};  ///< that of the request answered, which a later one may have replaced

  void fields(Archive& archive) {
    archive.field("path", path);
    archive.field("map", map);
    archive.field("goal", goal, limits::coordinate);
  }
};

enum class NavChangeKind : std::uint8_t { baked, link, zone };
constexpr std::array<std::string_view, 3> enum_names(NavChangeKind /*kind*/) {
  return {"baked", "link", "zone"};
}

/// Where routes may have been broken or bettered.
struct NavChange {
  NavChangeKind kind = NavChangeKind::baked;
  Name map{};
  NavBounds area{};

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("map", map, limits::name);
    archive.field("area", area);
  }
};

struct NavStats {
  std::uint64_t plans = 0;       ///< requests answered
  std::uint64_t expansions = 0;  ///< in all

  void fields(Archive& archive) {
    archive.field("plans", plans, Limits::between(0, 0x1p53));
    archive.field("expansions", expansions, Limits::between(0, 0x1p53));
  }
};

/// A world's named maps, its links and zones, and its queue of path requests. It raises "baked" and
/// "obstacle_moved". Without a `World`, add it to a bare `Stage` and call `update`.
///
/// The sense phase moves zones and publishes `changes`, and the move phase answers requests. So a system
/// added after this one can ask in its decide phase and have the answer in its move phase.
class NavSystem final : public System {
 public:
  explicit NavSystem(Stage& stage, const NavOptions& options = {});

  Result<void> set_options(const NavOptions& options);
  [[nodiscard]] const NavOptions& options() const { return options_; }

  /// Adds a map or replaces one. The system lays its links and zones on it, so it serves one world.
  Result<void> set_map(const Name& name, Shared<NavMap> map);
  /// Returns false, and does nothing, if there is no such map.
  bool remove_map(std::string_view name);
  /// Null if there is none. With no name: the only map, or else the one called "default".
  [[nodiscard]] const NavMap* find_map(std::string_view name = {}) const;
  /// The same, to change its level.
  [[nodiscard]] NavMap* find_map(std::string_view name = {}) {
    return const_cast<NavMap*>(std::as_const(*this).find_map(name));
  }
  /// The name of the smallest map that holds the point, or else of the nearest; empty if there are none.
  /// Valid until a map is added or removed.
  [[nodiscard]] const Name& map_at(Vec3 point) const;
  [[nodiscard]] std::span<const Named<Shared<NavMap>>> maps() const { return maps_.entries(); }

  /// Names a profile for requests and for saves. Defining a name again replaces it.
  Result<void> define_profile(const Name& name, const NavProfile& profile);
  /// Null if there is none.
  [[nodiscard]] const NavProfile* find_profile(std::string_view name) const;

  /// Adds a link, or replaces the one with its id. It works whenever both of its ends have ground.
  Result<void> set_link(const NavLink& link);
  /// The same for many, all or none. It takes about as long as adding one.
  Result<void> set_links(std::span<const NavLink> links);
  Result<void> set_locked(std::string_view link, bool locked);
  bool remove_link(std::string_view id);
  /// Says why no map can attach the link.
  [[nodiscard]] Result<void> check_link(std::string_view id, float radius = 0) const;
  [[nodiscard]] const LinkSet& links() const { return overlay_.links; }

  /// Adds a zone to every map, or replaces the one with its id.
  Result<void> set_zone(Zone zone);
  /// The same for many, all or none. It takes about as long as adding one.
  Result<void> set_zones(std::span<const Zone> zones);
  bool remove_zone(std::string_view id);
  std::size_t remove_zones_tagged(std::string_view tag);
  [[nodiscard]] const ZoneSet& zones() const { return overlay_.zones; }

  /// As on `NavMap`, for the default map or else the one at `from`; with no map, only obstacle zones hide
  /// anything. A recording keeps what the game's raycast answers, so call these on the thread that steps.
  [[nodiscard]] bool is_visible(Vec3 from, Vec3 to) const;
  [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 to) const;
  /// Lets any thread call those two, until a map next changes. Returns false if they would ask the game's
  /// raycast.
  [[nodiscard]] bool share_rays() const;
  /// Has those rays also stop at each door link for whose id this holds. A `CrowdSystem` sets it.
  void set_door_test(Function<bool(std::string_view link)> is_shut) { is_door_shut_ = std::move(is_shut); }

  /// What changed between the sense phase before last and the last one.
  [[nodiscard]] std::span<const NavChange> changes() const { return changes_; }

  /// Searches at once, outside the budget. The answer lasts until the next call.
  Result<const NavPath*> find_path(const PathRequest& request);

  /// Joins the queue, which is served in order. Asking again replaces the request and keeps its place;
  /// if its search has begun, that is finished and answered first.
  Result<void> request(EntityId agent, const PathRequest& request);
  /// Drops the agent's request, search and answer.
  void cancel(EntityId agent);
  /// Whether an answer is still to come.
  [[nodiscard]] bool is_pending(EntityId agent) const;
  /// Hands over the agent's newest answer, once; null if there is none. Valid until the queue next runs.
  const PathAnswer* take_answer(EntityId agent);
  /// Requests that have not begun.
  [[nodiscard]] std::size_t queued() const { return waiting_; }
  [[nodiscard]] const NavStats& stats() const { return stats_; }

  /// One step's work, for use without a `World`. `now` is the game time at which zones expire.
  void update(double now = 0);

  [[nodiscard]] std::string_view name() const override { return "nav"; }
  void sense() override { refresh(stage_.now()); }
  void move() override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  struct Client {
    std::uint64_t ticket = 0;  ///< its place in the queue; 0 if it has none
    PathRequest request;
    bool has_answer = false;
    PathAnswer answer;
  };

  struct Ticket {
    std::uint64_t number = 0;
    EntityId agent;
  };

  struct SeenMap {
    Name name;
    detail::SplitHash hash{};  ///< when "baked" was last raised for it
  };

  struct Profile {
    NavProfile profile;
    std::uint64_t hash = 0;
  };

  void refresh(double now);
  void follow_entities();
  [[nodiscard]] Result<void> center_on_followed(Zone& zone) const;
  void notice_bakes();
  [[nodiscard]] const NavMap* map_for_ray(Vec3 from) const;
  [[nodiscard]] std::optional<RayHit> shut_door_on(const NavMap& map, Vec3 from, Vec3 to) const;
  void take_storeys();
  void lay_overlay(NavChangeKind kind);
  void lay_zone(const Name& id);
  void take_storey(const Zone& zone);
  void note_change(const NavChange& change);
  void note_obstacle(const Zone& zone, bool is_there);
  template <class Goes, class Remove>
  std::size_t remove_zones(Goes goes, Remove remove);
  [[nodiscard]] Result<void> check_request(const PathRequest& request) const;
  [[nodiscard]] Name map_for(const PathRequest& request) const;
  void start(NavSearch& search, const PathRequest& request);
  void enqueue(EntityId agent, Client& client);
  bool begin_next(std::size_t& turns);
  void serve();
  void end_search();
  void rebuild_queue();
  void map_fields(Archive& archive);
  void seen_fields(Archive& archive, SeenMap& seen);
  void profile_fields(Archive& archive);
  void client_fields(Archive& archive, EntityId agent, Client& client);

  Stage& stage_;
  Name no_map_;  ///< empty
  Registry<Shared<NavMap>> maps_{"map"};
  Registry<Profile> profiles_{"nav profile"};
  Shared<detail::MapEra> era_;

  NavOptions options_;
  NavOverlay overlay_;
  Vector<SeenMap> seen_;  ///< in name order
  Vector<NavChange> changes_;
  Vector<NavChange> coming_changes_;
  Vector<Event> coming_events_;
  EntityTable<Client> clients_;
  std::uint64_t next_ticket_ = 1;
  EntityId served_;  ///< whose search is running
  Name served_map_;
  std::int64_t credit_ = 0;  ///< expansions; below 0 after a search that overran
  NavSearch search_;
  NavStats stats_;

  Vector<Ticket> queue_;  ///< from `head_` on; a ticket that its client no longer holds is skipped
  std::size_t head_ = 0;
  std::size_t waiting_ = 0;
  NavSearch direct_search_;
  NavProfile scratch_profile_;
  Vector<Vector<NavToll>> spare_tolls_;  ///< lent to requests while they wait, because few have any
  Function<bool(std::string_view)> is_door_shut_;
  Function<std::optional<RayHit>(const NavMap*, Vec3, Vec3)> cast_on_ =
      [](const NavMap* map, Vec3 from, Vec3 to) { return map->cast_ray(from, to); };
};

}  // namespace wits
