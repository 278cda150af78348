#include "conduct.hpp"

#include <cstddef>
#include <cstdint>

namespace wits::detail {

void Detour::fields(Archive& archive) {
  archive.field("kind", kind);
  archive.field("is_cut", is_cut);
  archive.list(
      "points", count, [&](std::size_t size) { count = static_cast<std::uint8_t>(size); },
      [&](std::size_t at) { archive.value(points[at], limits::coordinate); },
      limits::any.at_most_count(capacity));
  archive.field("index", index, Limits::between(0, count));
  if (archive.seldom("link_end", link_end != 0)) {
    archive.field("link_end", link_end, Limits::between(1, math::larger(count - 1, 1)));
    archive.field("via", via);
    archive.require(link_end < count && via != LinkKind::lift, "link_end", "is no link that a detour takes");
  } else if (archive.is_loading()) {
    link_end = 0;
  }
  archive.field("rejoins_at", rejoins_at);
  archive.field("since", since);
  archive.field("least_left", least_left, Limits::at_least(0));
  archive.field("beyond", beyond, Limits::at_least(0));
  archive.field("held", held, limits::duration);
  archive.require(kind != DetourKind::none && count > 0, "points", "a detour has a kind and some points");
}

void Conduct::fields(Archive& archive) {
  constexpr Limits brief = Limits::between(0, 1000);
  archive.field("turn", turn);
  list_if(archive, "homing", homing != Homing::straight, homing);
  archive.field("has_yielded", has_yielded);
  archive.field("asks_way_home", asks_way_home);
  archive.field("waited", waited, brief);
  archive.field("since", since);
  archive.field("insists", insists, brief);
  archive.field("backs_off", backs_off, brief);
  archive.field("cornered", cornered, brief);
  archive.field("search_wait", search_wait, brief);
  archive.field("reroute_wait", reroute_wait, brief);
  archive.field("speed_limit", speed_limit, Limits::at_least(0).or_infinite());
  list_if(archive, "detour", detour.kind != DetourKind::none, detour);
}

}  // namespace wits::detail
