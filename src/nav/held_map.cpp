#include "held_map.hpp"

#include <cstddef>
#include <cstdint>

namespace wits::detail {

void HeldOverlay::take_from(const NavMap& map) {
  surface = split_hash(map.hash());
  links.assign(map.links().all().begin(), map.links().all().end());
  zones.assign(map.zones().all().begin(), map.zones().all().end());
  heights.clear();
  for (const Zone& zone : map.zones().all())
    heights.insert(heights.end(), {map.zones().heights(zone).underside, map.zones().heights(zone).top});
  // The entity may go before the search ends.
  for (Zone& zone : zones) zone.follows = {};
}

void HeldOverlay::fields(Archive& archive) {
  archive.field("surface", surface);
  archive.field("links", links);
  archive.field("zones", zones);
  archive.field("heights", heights, limits::any.or_infinite());
  archive.require(heights.size() == 2 * zones.size(), "heights", "must have two numbers for each zone");
}

void HeldMap::hold(const HeldOverlay& held, SplitHash content) {
  if (held_content_ == content) return;
  held_content_ = content;
  overlay_hash_ = (std::uint64_t{content[0]} << 32U | content[1]) - hash();
  overlay_.links.links_ = held.links;
  overlay_.zones.zones_ = held.zones;
  overlay_.zones.place_all();
  for (std::size_t index = 0; index < held.zones.size(); ++index)
    overlay_.zones.set_heights(index, {held.heights[2 * index], held.heights[2 * index + 1]});
}

}  // namespace wits::detail
