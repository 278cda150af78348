#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/nav/search.hpp>

#include "held_map.hpp"

namespace wits {
namespace {

Result<void> check_tolls(std::span<const NavToll> tolls) {
  if (tolls.size() > NavToll::most) {
    return Error(ErrorCode::limit_exceeded, "tolls",
                 detail::concat("there are ", tolls.size(), "; the limit is ", NavToll::most));
  }
  for (std::size_t index = 0; index < tolls.size(); ++index) {
    if (const Result<void> valid = validate(tolls[index]); !valid)
      return valid.error().within(detail::concat("tolls[", index, "]"));
  }
  return {};
}

/// Whether a link differs, or a zone that may have stood in a search's way has gone or is far from where it
/// was.
bool has_new_opening(const detail::HeldOverlay& held, const NavMap& map) {
  return !std::ranges::equal(held.links, map.links().all()) ||
         std::ranges::any_of(held.zones, [&](const Zone& zone) {
           const Zone* now = map.zones().find(zone.id);
           return zone.active && (now == nullptr || !now->active ||
                                  distance(now->center, zone.center) >
                                      zone.radius + length(Vec3{zone.half_size.x, 0, zone.half_size.y}));
         });
}

}  // namespace

NavSearcher& NavSearch::searcher_for(const NavMap& map) {
  for (const Work::Bound& bound : work_.searchers) {
    if (!bound.map.owner_before(map.identity_) && !map.identity_.owner_before(bound.map))
      return *bound.searcher;
  }
  work_.live = nullptr;
  std::erase_if(work_.searchers, [](const Work::Bound& bound) { return bound.map.expired(); });
  work_.searchers.push_back({map.identity_, map.make_searcher()});
  return *work_.searchers.back().searcher;
}

Result<void> NavSearch::start(Vec3 from, Vec3 to, const NavProfile& profile, const NavPathOptions& options,
                              std::span<const NavToll> tolls) {
  if (!is_in_world(from)) WITS_TRY(validate("from", from, limits::coordinate));
  if (!is_in_world(to)) WITS_TRY(validate("to", to, limits::coordinate));
  WITS_TRY(validate("profile", profile));
  if (options != query_.options) WITS_TRY(validate("options", options));
  WITS_TRY(check_tolls(tolls));
  if (!tolls.empty()) query_.tolls.reserve(NavToll::most);
  // They may be this search's own.
  std::array<NavToll, NavToll::most> given;
  query_.tolls.assign(given.begin(), std::ranges::copy(tolls, given.begin()).out);
  query_.from = from;
  query_.to = to;
  query_.profile = profile;
  query_.options = options;
  map_hash_ = {};
  restarts_ = 0;
  is_holding_ = false;
  path_.reset(PathStatus::searching);
  work_.live = nullptr;
  return {};
}

void NavSearch::cancel() {
  const NavQuery blank;
  query_ = blank;
  map_hash_ = {};
  restarts_ = 0;
  is_holding_ = false;
  path_.reset();
  work_.live = nullptr;
}

void NavSearch::keep_to(std::uint64_t hash) {
  if (detail::split_hash(hash) == map_hash_) return;
  if (path_.expansions > 0) restarts_ = math::smaller(restarts_ + 1, most_restarts);
  map_hash_ = detail::split_hash(hash);
  path_.expansions = 0;
  is_holding_ = false;
  work_.live = nullptr;
}

void NavSearch::follow(const NavMap& map) {
  if (!holds_overlay_of(map) || query_.options.flies || searcher_for(map).as_holding() == nullptr)
    keep_to(map.content_hash());
}

std::uint32_t NavSearch::after_restarts(std::uint32_t budget) const {
  const std::uint32_t doublings = restarts_ - math::smaller(restarts_, restarts_within_budget);
  return static_cast<std::uint32_t>(
      math::smaller<std::uint64_t>(std::uint64_t{budget} << doublings, unlimited));
}

const NavPath& NavSearch::resume(const NavMap& map, std::uint32_t budget) {
  while (is_searching() && map.is_ready()) {
    follow(map);
    advance(map, after_restarts(budget));
    if (budget != unlimited) break;
  }
  return path_;
}

const NavPath& NavSearch::advance(const NavMap& map, std::uint32_t budget) {
  if (query_.options.flies) return advance_in_air(&map, map.zones(), map.content_hash(), budget);
  NavSearcher& searcher = searcher_for(map);
  detail::HoldingSearcher* const holder = searcher.as_holding();
  const bool is_outdated = map_hash_ != detail::split_hash(map.content_hash());
  if (holder != nullptr) holder->search_under(is_outdated ? &held_ : nullptr, map_hash_);
  if (work_.live != &searcher) searcher.begin(query_);
  work_.live = &searcher;
  const std::uint32_t limit = path_.expansions + math::smaller(budget, unlimited - path_.expansions);
  path_.reset(PathStatus::searching);
  searcher.run(limit, path_);
  const bool holds = holder != nullptr && is_searching() && path_.expansions > 0;
  if (holds && !is_holding_) held_.take_from(map);
  is_holding_ = holds;
  // What stood in its way may have gone, so it has a few more tries.
  const auto may_get_further = [&] {
    return path_.status != PathStatus::found &&
           (restarts_ == 0 || (restarts_ < restarts_within_budget && has_new_opening(held_, map)));
  };
  if (holder != nullptr && is_outdated && !is_searching() && (may_get_further() || !holder->mend(path_))) {
    const std::uint32_t expansions = path_.expansions;
    path_.reset(PathStatus::searching);
    path_.expansions = expansions;
    map_hash_ = {};
  }
  path_.measure();
  return path_;
}

}  // namespace wits
