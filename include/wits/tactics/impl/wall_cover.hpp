#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/tactics/detail/wall_watch.hpp>
#include <wits/tactics/impl/wall_survey.hpp>

namespace wits {
namespace detail {

inline Result<void> check_survey(const NavMap& map, const WallCoverOptions& options, bool is_whole) {
  WITS_TRY(validate(options));
  if (!map.is_ready()) return Error(ErrorCode::wrong_state, "map", "is still being baked");
  constexpr int most_kilometres = 20'000;
  if (is_whole && length_of_edges(map) > most_kilometres * 1000.0)
    return Error(ErrorCode::limit_exceeded, "map",
                 concat("has more than ", most_kilometres, " km of edges to search for wall cover"));
  return {};
}

inline Result<void> check_room_for_cover(std::size_t staying, std::size_t coming) {
  if (staying + coming <= PlaceRegistry::max_places) return {};
  return Error(ErrorCode::limit_exceeded, "places", concat("has no room for ", coming, " more"));
}

inline bool covers_map(const NavBounds& area, const NavMap& map) {
  return area.covers(map.bounds().low) && area.covers(map.bounds().high);
}

/// Returns how many places came, went or changed their height.
inline Result<std::size_t> survey_again(PlaceRegistry& places, const NavMap& map, const NavBounds& changed,
                                        const WallCoverOptions& options, const NavSystem* nav) {
  WITS_TRY(validate("area", changed));
  WallSurvey survey(map, options, nav);
  const NavBounds area{changed.low - Vec3{survey.influence()}, changed.high + Vec3{survey.influence()}};
  const bool is_whole = covers_map(area, map);
  WITS_TRY(check_survey(map, options, is_whole));

  // Every storey counts, and so do the points just outside that new ones must keep away from.
  NavBounds column = area;
  column.include({area.low.x, map.bounds().low.y, area.low.z});
  column.include({area.low.x, map.bounds().high.y, area.low.z});
  Vector<PlaceId> nearby;
  places.find_near((column.low + column.high) * 0.5F,
                   distance(column.low, column.high) / 2 + survey.spacing() + survey.influence(), {}, nearby);
  Vector<PlaceId> gone;
  Vector<Place> staying;
  Vector<std::pair<PlaceId, Place>> altered;
  for (const PlaceId place : nearby) {
    Place spot = *places.find(place);
    if (spot.tag != options.tag) continue;
    if (area.covers(spot.position)) {
      const std::optional<WallSurvey::Found> found = survey.judge_again(spot);
      if (!found) {
        gone.push_back(place);
        continue;
      }
      if (std::exchange(spot.height, found->spot.height) != found->spot.height)
        altered.emplace_back(place, spot);
    }
    staying.push_back(std::move(spot));
  }
  is_whole ? survey.whole_map() : survey.within(area);
  const Vector<Place> coming = survey.thin_out(staying);
  WITS_TRY(check_room_for_cover(places.size() - gone.size(), coming.size()));

  places.remove_all(gone);
  for (const auto& [place, spot] : altered) WITS_TRY(places.set(place, spot));
  for (const Place& spot : coming) WITS_TRY(places.add(spot));
  return gone.size() + altered.size() + coming.size();
}

WITS_IMPL void WallWatch::start(PlaceRegistry& places, const NavMap& map, const WallCoverOptions& options) {
  if (places.stage_ == nullptr) return;
  Vector<Walls>& watched = places.stage_->find<PlaceSystem>()->walls_->watched;
  std::erase_if(watched, [&](const Walls& walls) { return walls.options.tag == options.tag; });
  if (!options.follows_level) return;
  watched.push_back({.surveyed = split_hash(map.hash()),
                     .options = options,
                     .asks_game = static_cast<bool>(options.is_solid)});
  const NavSystem* nav = places.stage_->find<NavSystem>();
  if (nav == nullptr) return;
  for (const auto& [name, held] : nav->maps()) {
    if (held.get() == &map) watched.back().map = name;
  }
}

WITS_IMPL void WallWatch::follow(PlaceSystem& places) {
  const Stage& stage = *places.stage_;
  const NavSystem* nav = places.walls_->watched.empty() ? nullptr : stage.find<NavSystem>();
  if (nav == nullptr) return;
  for (const NavChange& change : nav->changes()) {
    const NavMap* map = change.kind == NavChangeKind::baked ? nav->find_map(change.map) : nullptr;
    for (const Walls& walls : places.walls_->watched) {
      if (map == nullptr || map != nav->find_map(walls.map)) continue;
      // A map's first step announces the whole of it.
      if (!places.has_followed_ && covers_map(change.area, *map) && walls.surveyed == split_hash(map->hash()))
        continue;
      WallCoverOptions options = walls.options;
      if (walls.asks_game) {
        options.is_solid = [&](Vec3 from, Vec3 to) {
          return ask(stage, {"is_solid"}, walls.options.is_solid, from, to).value_or(true);
        };
      }
      const bool casts_on_map = nav->find_map() == nullptr || nav->find_map() == map;
      const Result<std::size_t> count =
          survey_again(places, *map, change.area, options, casts_on_map ? nav : nullptr);
      places.has_followed_ = places.has_followed_ || (count && *count > 0);
    }
  }
}

}  // namespace detail

WITS_IMPL PlaceSystem::PlaceSystem(Stage& stage)
    : PlaceRegistry(stage), walls_(make_shared_object<detail::WallWatch>()) {}

WITS_IMPL void PlaceSystem::commit() {
  detail::WallWatch::follow(*this);
  settle();
}

WITS_IMPL void PlaceSystem::fields(Archive& archive) {
  PlaceRegistry::fields(archive);
  if (archive.seldom("has_followed_level", has_followed_)) {
    archive.field("has_followed_level", has_followed_);
  } else {
    has_followed_ = false;
  }
}

WITS_IMPL void PlaceSystem::definitions(Archive& archive) {
  if (archive.seldom("wall_cover", !walls_->watched.empty())) {
    archive.field("wall_cover", walls_->watched);
  } else {
    walls_->watched.clear();
  }
}

WITS_IMPL Result<Vector<Place>> find_wall_cover(const NavMap& map, const WallCoverOptions& options) {
  WITS_TRY(detail::check_survey(map, options, true));
  detail::WallSurvey survey(map, options);
  survey.whole_map();
  return survey.thin_out();
}

WITS_IMPL Result<std::size_t> add_wall_cover(PlaceRegistry& places, const NavMap& map,
                                             const WallCoverOptions& options) {
  const Result<Vector<Place>> found = find_wall_cover(map, options);
  WITS_TRY(found);
  std::size_t staying = 0;
  places.for_each([&](PlaceId, const Place& spot) { staying += spot.tag == options.tag ? 0 : 1; });
  WITS_TRY(detail::check_room_for_cover(staying, found->size()));
  places.remove_tagged(options.tag);
  for (const Place& spot : *found) WITS_TRY(places.add(spot));
  detail::WallWatch::start(places, map, options);
  return found->size();
}

WITS_IMPL Result<std::size_t> update_wall_cover(PlaceRegistry& places, const NavMap& map,
                                                const NavBounds& area, const WallCoverOptions& options) {
  return detail::survey_again(places, map, area, options, nullptr);
}

}  // namespace wits
