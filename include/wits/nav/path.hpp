#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/grid/path.hpp>
#include <wits/nav/link.hpp>

namespace wits {

/// A corner of a route, and how the leg that ends there is travelled.
struct RoutePoint {
  Vec3 position{};
  Name link{};                    ///< the id of the link that leads here; empty for a walk
  LinkKind via = LinkKind::ramp;  ///< that link's kind

  [[nodiscard]] bool ends_link() const { return !link.empty(); }

  friend bool operator==(const RoutePoint&, const RoutePoint&) = default;

  void fields(Archive& archive) {
    archive.field("position", position, Limits::between(-1e10, 1e10));
    archive.field("link", link);
    if (ends_link()) {
      archive.field("via", via);
    } else if (archive.is_loading()) {
      via = {};
    }
  }
};

struct NavPathOptions {
  bool partial = true;  ///< go to the nearest reachable point if the goal cannot be reached
  bool smooth = true;   ///< drop each corner that a straight walk can skip at no extra cost
  /// Metres, 0 to 10⁶: how far the start may be from walkable ground, and the goal above or below it.
  float snap_distance = 3;
  bool diagonal = true;  ///< false searches a map of cells by the four straight moves only
  /// Go through the air as a ball of the profile's radius, between the places given for its centre. The other
  /// options are not used, and no path is partial.
  bool flies = false;

  friend bool operator==(const NavPathOptions&, const NavPathOptions&) = default;

  void fields(Archive& archive) {
    archive.field("partial", partial);
    archive.field("smooth", smooth);
    archive.field("snap_distance", snap_distance, Limits::between(0, 1e6));
    archive.field("diagonal", diagonal);
    if (archive.is_loading()) flies = false;
    if (archive.seldom("flies", flies)) archive.field("flies", flies);
  }
};

/// A disc that one query's route pays to enter, such as a jam in a door.
struct NavToll {
  static constexpr std::size_t most = 16;  ///< in one query
  static constexpr float reach = 1.5F;     ///< metres above and below its centre

  Vec3 center{};
  float radius = 0;  ///< metres, 0 to 10⁶; it is the route's centre line that must stay outside
  float cost = 0;    ///< metres of plain ground for each entry, 0 to 10⁶

  /// Whether a straight leg enters the disc on its floor. One that starts inside does if it goes deeper.
  [[nodiscard]] bool is_entered_by(Vec3 from, Vec3 to) const;

  friend bool operator==(const NavToll&, const NavToll&) = default;

  void fields(Archive& archive) {
    archive.field("center", center, limits::coordinate);
    archive.field("radius", radius, Limits::between(0, 1e6));
    archive.field("cost", cost, Limits::between(0, 1e6));
  }
};

namespace detail {

inline void toll_fields(Archive& archive, Vector<NavToll>& tolls) {
  if (archive.is_loading()) tolls.clear();
  if (archive.seldom("tolls", !tolls.empty()))
    archive.field("tolls", tolls, limits::any.at_most_count(NavToll::most));
}

}  // namespace detail

struct NavQuery {
  Vec3 from{};
  Vec3 to{};
  NavProfile profile{};
  NavPathOptions options{};
  Vector<NavToll> tolls{};  ///< at most 16; flights ignore them

  void fields(Archive& archive) {
    archive.field("from", from, limits::coordinate);
    archive.field("to", to, limits::coordinate);
    detail::toll_fields(archive, tolls);
    archive.field("profile", profile);
    archive.field("options", options);
  }
};

/// The answer to a query, and its reasons.
struct NavPath {
  PathStatus status = PathStatus::unreachable;
  PathReason reason = PathReason::none;
  /// From the walkable point nearest the start to the end, both included; empty unless found or partial.
  Vector<RoutePoint> points{};
  double length = 0;  ///< metres along the points; a teleporter has none
  double cost = 0;    ///< of the route before smoothing, with its tolls, in metres of plain ground
  std::uint32_t expansions = 0;

  [[nodiscard]] bool has_route() const {
    return status == PathStatus::found || status == PathStatus::partial;
  }

  /// Empties it, keeping its memory.
  void reset(PathStatus new_status = PathStatus::unreachable, PathReason new_reason = PathReason::none) {
    points.clear();
    *this = {new_status, new_reason, std::move(points)};
  }

  /// Sets `length` from the points.
  void measure() {
    length = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
      if (points[index].ends_link() && points[index].via == LinkKind::teleporter) continue;
      length += distance(points[index - 1].position, points[index].position);
    }
  }

  void fields(Archive& archive) {
    archive.field("status", status);
    archive.field("reason", reason);
    archive.field("points", points);
    archive.field("length", length, Limits::at_least(0));
    archive.field("cost", cost, Limits::at_least(0));
    archive.field("expansions", expansions);
    archive.require(points.empty() != has_route(), "points",
                    "a found or partial path has points, and no other does");
  }
};

}  // namespace wits
