#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <wits/nav/detail/held_overlay.hpp>
#include <wits/nav/map.hpp>

namespace wits {

namespace detail {

class Airspace;
class FlightSearcher;

}  // namespace detail

/// Finds paths, one at a time, on any maps. It keeps its memory between searches, so share one among
/// agents; once warm it allocates nothing. A thread needs its own.
class NavSearch {
 public:
  static constexpr std::uint32_t unlimited = UINT32_MAX;

  /// A whole search. The answer lasts until the next call. An end that is NaN or beyond the world is
  /// unreachable. Asserts that the profile, the options and the tolls are valid.
  const NavPath& find(const NavMap& map, Vec3 from, Vec3 to, const NavProfile& profile = {},
                      const NavPathOptions& options = {}, std::span<const NavToll> tolls = {}) {
    if (is_in_world(from) && is_in_world(to)) {
      start(from, to, profile, options, tolls).value();
      return resume(map);
    }
    cancel();
    path_.reset(PathStatus::unreachable,
                is_in_world(from) ? PathReason::goal_outside : PathReason::start_outside);
    return path_;
  }

  /// Drops any search in progress and sets up another, for `resume` to run. It copies the tolls.
  Result<void> start(Vec3 from, Vec3 to, const NavProfile& profile = {}, const NavPathOptions& options = {},
                     std::span<const NavToll> tolls = {});
  /// Goes on for at most `budget` expansions. On a map of cells it carries on when links or zones change, and
  /// fits its route to them at the end. After any other change it starts over. So that it ends however often
  /// that happens, each time after the third doubles its budget. Does nothing once it has ended, or while the
  /// map is not ready.
  const NavPath& resume(const NavMap& map, std::uint32_t budget = unlimited);
  /// Back to the state before any `start`, keeping the memory.
  void cancel();

  [[nodiscard]] bool is_searching() const { return path_.status == PathStatus::searching; }
  /// Whether `resume` would have to start over.
  [[nodiscard]] bool is_stale(const NavMap& map) const {
    return is_searching() && path_.expansions > 0 && map_hash_ != detail::split_hash(map.content_hash()) &&
           !holds_overlay_of(map);
  }
  [[nodiscard]] const NavQuery& query() const { return query_; }
  [[nodiscard]] const NavPath& path() const { return path_; }

  /// Holds the query and how far it got. The next `resume` redoes that work outside its budget, so the
  /// search ends on the same call, with the same path, as one that was never interrupted.
  void fields(Archive& archive) {
    archive.field("query", query_);
    archive.field("map_hash", map_hash_);
    archive.field("path", path_);
    if (archive.is_loading()) work_.live = nullptr;
    if (archive.is_loading()) work_.is_flying = false;
    if (archive.is_loading()) restarts_ = 0;
    if (archive.seldom("restarts", restarts_ > 0))
      archive.field("restarts", restarts_, Limits::between(0, most_restarts));
    is_holding_ = archive.seldom("held", is_holding_);
    if (is_holding_) archive.field("held", held_);
  }

 private:
  friend class NavSystem;
  friend class detail::Airspace;

  static constexpr std::uint32_t restarts_within_budget = 3;
  static constexpr std::uint32_t most_restarts =
      restarts_within_budget + 32;  // by then any budget is unlimited

  /// Memory that can be worked out again, so a copy starts without it.
  struct Work {
    struct Bound {
      std::weak_ptr<const char> map;
      Shared<NavSearcher> searcher;
    };

    Work() = default;
    Work(const Work& /*other*/) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): nothing is copied.
    Work& operator=(const Work& /*other*/) {
      live = nullptr;
      is_flying = false;
      return *this;
    }

    Vector<Bound> searchers;
    NavSearcher* live = nullptr;  ///< the one that has begun this query
    Shared<detail::FlightSearcher> flight;
    bool is_flying = false;  ///< `flight` has done the work that the path counts
  };

  NavSearcher& searcher_for(const NavMap& map);
  [[nodiscard]] bool holds_overlay_of(const NavMap& map) const {
    return is_holding_ && held_.surface == detail::split_hash(map.hash());
  }
  /// Starts over unless `hash` is that of the content that it has been searching.
  void keep_to(std::uint64_t hash);
  /// Readies it for a slice of work on the map, and for one in the air with no map, `keep_to` does.
  void follow(const NavMap& map);
  [[nodiscard]] std::uint32_t after_restarts(std::uint32_t budget) const;
  /// One slice, always within the budget.
  const NavPath& advance(const NavMap& map, std::uint32_t budget);
  /// The same for a flight. With no map it goes round `zones`. It starts over when `hash` changes.
  const NavPath& advance_in_air(const NavMap* map, const ZoneSet& zones, std::uint64_t hash,
                                std::uint32_t budget);
  static bool asks_game(const NavMap& map);

  NavQuery query_;
  detail::SplitHash map_hash_{};
  NavPath path_;
  std::uint32_t restarts_ = 0;
  bool is_holding_ = false;
  detail::HeldOverlay held_;
  Work work_;
};

}  // namespace wits
