#include <wits/crowd/catalog.hpp>

#include "walker.hpp"

namespace wits {

Vector<CatalogEntry> catalog(const CrowdSystem& crowd, const CatalogQuery& query) {
  Vector<CatalogEntry> entries;
  for (const Name& name : crowd.style_names()) {
    const MoveStyle& style = *crowd.find_style(name);
    entries.push_back({CatalogKind::style, name, style.label, detail::name_of(style.family),
                       style.description, style.tags});
  }
  const auto add_map = [&](const Name& id, const Name& label, const Name& description,
                           const Vector<Name>& tags) {
    entries.push_back({CatalogKind::map, id, label, {}, description, tags});
  };
  add_map("grid", "Walkable grid", "Cells over one floor.",
          {"precise", "single-floor", "indoor", "arena", "default"});
  add_map("waypoint", "Waypoint network", "A few points joined by clear walks.",
          {"light", "open-world", "large", "fast-search", "outdoor"});
  add_map("multi_level", "Multi-level map", "Cells over every floor.",
          {"multi-floor", "buildings", "vertical", "balconies", "precise"});
  add_map("navmesh", "Navigation mesh", "Polygons, from the Recast adapter.",
          {"multi-floor", "large", "fast-search"});
  const auto add_link = [&](LinkKind kind, const Name& label, const Name& description,
                            const Vector<Name>& tags) {
    entries.push_back({CatalogKind::link, detail::name_of(kind), label, {}, description, tags});
  };
  add_link(LinkKind::ramp, "Ramp", "Walked.", {"slope", "walk", "vehicle-friendly"});
  add_link(LinkKind::stairs, "Stairs", "Walked at 70% of the speed.", {"steps", "walk", "building"});
  add_link(LinkKind::ladder, "Ladder", "Climbed above its lower end.", {"vertical", "climb", "building"});
  add_link(LinkKind::jump, "Jump", "Leapt on an arc.", {"gap", "parkour", "leap"});
  add_link(LinkKind::teleporter, "Teleporter", "Left at one pad and entered at the other.",
           {"warp", "portal", "sci-fi", "instant"});
  add_link(LinkKind::door, "Door", "Walked once it has opened.", {"building", "gate", "lockable"});
  add_link(LinkKind::lift, "Lift", "Called, waited for and ridden.", {"vertical", "platform", "elevator"});
  std::erase_if(entries, [&](const CatalogEntry& entry) { return !query.matches(entry); });
  return entries;
}

}  // namespace wits
