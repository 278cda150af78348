#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/crowd/crowd_system.hpp>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

/// navKit's keys, with the slope in degrees.
struct BakeTable {
  Name name = "default";
  Name kind = "grid";
  std::optional<Vec3> min{};
  std::optional<Vec3> max{};
  std::optional<Vec3> center{};
  std::optional<Vec3> size{};
  NavBakeOptions bake{};
  double max_slope = 42;
  bool terrain = true;
  bool spread = false;
  Vector<Vec3> vertices{};
  Vector<std::array<std::uint32_t, 3>> triangles{};  ///< counted from 1

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("kind", kind);
    archive.field("min", min, limits::coordinate);
    archive.field("max", max, limits::coordinate);
    archive.field("center", center, limits::coordinate);
    archive.field("size", size, limits::distance);
    archive.field("cell_size", bake.cell_size);
    archive.field("agent_radius", bake.agent_radius);
    archive.field("agent_height", bake.agent_height);
    archive.field("max_step", bake.max_step);
    archive.field("max_slope", max_slope, Limits::between(0, 85));
    archive.field("spacing", bake.spacing);
    archive.field("exclude", bake.exclude);
    archive.field("terrain", terrain);
    archive.field("spread", spread);
    archive.field("vertices", vertices, limits::coordinate);
    archive.field("triangles", triangles, Limits::between(1, static_cast<double>(vertices.size())));
    archive.require(min.has_value() == max.has_value(), {}, "min and max go together");
    archive.require(size || !center, "center", "needs a size");
    archive.require(!size || !min, "size", "cannot be given with min and max");
    archive.require(vertices.empty() == triangles.empty(), {}, "vertices and triangles go together");
  }
};

struct PathTable {
  Name map{};
  Name style = "walker";
  NavProfile profile{};
  NavPathOptions options{};

  void fields(Archive& archive) {
    archive.field("map", map);
    archive.field("style", style);
    if (archive.is_authored()) archive.field("refuse", profile.refuses, limits::name.at_most_count(256));
    profile.fields(archive);
    options.fields(archive);
  }
};

constexpr Shape bake_shape{"BakeOptions", defaults_of<BakeTable>};
constexpr Shape path_shape{"PathOptions", defaults_of<PathTable>};
constexpr Shape link_shape{"Link", defaults_of<NavLink>};
constexpr Shape zone_shape{"Zone", defaults_of<Zone>};

Value map_object(const Context& context, std::string_view name) {
  const NavMap* map = context.nav->find_map(name);
  for (const auto& [named, each] : context.nav->maps()) {
    if (each.get() == map)
      return Value::object({{handle_key, "Map"}, {"name", named}, {"kind", camel_case(map->kind())}});
  }
  return {};
}

Result<NavMapKind> map_kind_named(std::string_view name) {
  if (name == "layered") return NavMapKind::multi_level;
  const Result<std::size_t> kind = choose("kind", name, enum_names(NavMapKind{}));
  WITS_TRY(kind);
  return static_cast<NavMapKind>(*kind);
}

Result<Shared<NavMap>> bake_level(const LuaOptions& host, BakeTable& table) {
  if (!table.triangles.empty()) {
    for (auto& corners : table.triangles) corners = {corners[0] - 1, corners[1] - 1, corners[2] - 1};
    return bake_nav_map(TriangleMesh{table.vertices, table.triangles}, table.bake);
  }
  if (host.level_mesh) return bake_nav_map(host.level_mesh, table.bake);
  if (!host.level_rays.raycast && !host.level_rays.terrain)
    return Error(ErrorCode::not_found, "", "the game has given no level, so pass vertices and triangles");
  if (!table.bake.bounds) table.bake.bounds = host.level_bounds;
  if (!table.bake.bounds)
    return Error(ErrorCode::missing_key, "", "give the box to bake: min and max, or center and size");
  return bake_nav_map(LevelRays{host.level_rays.raycast, table.terrain ? host.level_rays.terrain : nullptr},
                      table.bake);
}

Answer bake_map(Context& context, const Arguments& given) {
  constexpr std::uint32_t columns_a_step = 1024;
  BakeTable table;
  WITS_TRY(read_options(context, given[0], table));
  const Result<NavMapKind> kind = map_kind_named(table.kind);
  WITS_TRY(kind);
  table.bake.kind = *kind;
  table.bake.max_slope = static_cast<float>(math::radians(table.max_slope));
  table.bake.spread = table.spread ? columns_a_step : 0;
  if (table.min) table.bake.bounds = {*table.min, *table.max};
  if (table.size) table.bake.bounds = NavBounds::around(table.center.value_or(Vec3{}), *table.size);
  const Result<Shared<NavMap>> map = bake_level(context.options, table);
  WITS_TRY(map);
  WITS_TRY(context.nav->set_map(table.name, *map));
  return map_object(context, table.name);
}

Answer list_maps(Context& context, const Arguments& /*given*/) {
  Value maps = Value::array();
  for (const auto& [name, map] : context.nav->maps()) maps.push_back(map_object(context, name));
  return maps;
}

Answer map_holding(Context& context, const Arguments& given) {
  const Name name = context.nav->map_at(given[0].point);
  const NavMap* map = context.nav->find_map(name);
  return map != nullptr && map->bounds().covers(given[0].point) ? map_object(context, name) : Value{};
}

/// With no name, the map at the point.
Result<const NavMap*> map_for(const Context& context, const Name& name, Vec3 point) {
  if (const NavMap* map = context.nav->find_map(name.empty() ? context.nav->map_at(point) : name)) return map;
  if (name.empty()) return Error(ErrorCode::not_found, "", "no map has been baked");
  NearestName nearest(name);
  for (const auto& known : context.nav->maps()) nearest.consider(known.name);
  return Error(ErrorCode::unknown_name, "", nearest.unknown("map"));
}

Result<PathTable> read_path_table(Context& context, const Argument& given) {
  PathTable table;
  WITS_TRY(read_options(context, given, table));
  const Result<const MoveStyle*> style = style_named(context, table.style);
  WITS_TRY(style);
  table.profile = (*style)->profile;
  WITS_TRY(read_options(context, given, table));
  // Prices add to the style's own.
  for (const Named<float>& cost : (*style)->profile.costs) {
    if (std::ranges::count(table.profile.costs, cost.name, &Named<float>::name) == 0)
      table.profile.costs.push_back(cost);
  }
  return table;
}

Answer find_path_on(Context& context, const Name& own_map, Vec3 from, Vec3 to, const Argument& options) {
  Result<PathTable> table = read_path_table(context, options);
  WITS_TRY(table);
  Name name = own_map.empty() ? table->map : own_map;
  if (name.empty()) name = context.nav->map_at(from);
  const Result<const NavMap*> map = map_for(context, name, from);
  WITS_TRY(map);
  if (!(*map)->is_ready()) return Error(ErrorCode::wrong_state, "", "the map is still being baked");
  WITS_TRY(context.search.start(from, to, table->profile, table->options));
  const NavPath& path = context.search.resume(**map);
  return record(
      "Path",
      Value::object({{"status", path.status == PathStatus::found ? Value("ok") : to_value(path.status)},
                     {"reason", path.reason == PathReason::none ? Value{} : to_value(path.reason)},
                     {"points", route_value(path.points)},
                     {"length", path.length},
                     {"cost", path.cost},
                     {"expanded", path.expansions},
                     {"map", name}}));
}

/// Runs a query at a point, on the named map or the one there.
template <class Query>
Answer ask_map(const Context& context, const Name& name, Vec3 point, const Argument& radius, Query query) {
  const float metres = radius.metres_or(0);
  WITS_TRY(validate("radius", metres, NavProfile::radius_limits));
  const Result<const NavMap*> map = map_for(context, name, point);
  WITS_TRY(map);
  return Value(query(**map, point, metres));
}

bool is_walkable(const NavMap& map, Vec3 point, float radius) { return map.is_walkable(point, radius); }
Value nearest_point(const NavMap& map, Vec3 point, float radius) {
  return point_value(map.nearest_point(point, radius));
}
float clearance_at(const NavMap& map, Vec3 point, float /*radius*/) { return map.clearance(point); }
Value height_at(const NavMap& map, Vec3 point, float /*radius*/) {
  const std::optional<float> height = map.height(point);
  return height ? Value(*height) : Value{};
}

/// Changes the keys that the table gives, all but the id.
Answer put_link(Context& context, NavLink link, Value table) {
  WITS_TRY(read_options(context, {table.is_object() ? table.set("id", link.id) : table}, link));
  WITS_TRY(context.nav->set_link(link));
  return Value(link.id);
}

Answer add_link(Context& context, const Arguments& given) {
  const LinkSet& links = context.nav->links();
  if (const Value& id = given[0].value["id"]; !id.is_null()) {
    const Result<Name> name = from_value<Name>(id);
    return name ? put_link(context, {*name}, given[0].value) : name.error().within("id");
  }
  std::size_t number = links.all().size() + 1;
  while (links.find(concat("link-", number)) != nullptr) ++number;
  return put_link(context, {concat("link-", number)}, given[0].value);
}

Answer update_link(Context& context, const Arguments& given) {
  const NavLink* link = context.nav->links().find(given[0].text());
  if (link == nullptr) return Value(false);
  Value table = given[1].value;
  if (table.is_object() && table.find("from") == nullptr) table.set("from", link->from);
  if (table.is_object() && table.find("to") == nullptr) table.set("to", link->to);
  WITS_TRY(put_link(context, *link, table));
  return Value(true);
}

Answer list_links(Context& context, const Arguments& /*given*/) {
  Value links = Value::array();
  for (const NavLink& link : context.nav->links().all()) {
    links.push_back(record("Link", with_camel_keys(to_value(link)))
                        .set("from", point_value(link.from))
                        .set("to", point_value(link.to))
                        .set("maxRadius", link.max_radius));
  }
  return links;
}

Answer set_blocked(Context& context, const Arguments& given) {
  if (!given[1].is_given()) {
    context.nav->remove_zone(given[0].text());
    return Value{};
  }
  if (!given[2].is_given()) return Error(ErrorCode::missing_key, "max", "must be given with min");
  NavBounds box{given[1].point, given[1].point};
  box.include(given[2].point);
  return done(context.nav->set_zone(Zone::box(given[0].text(), ZoneKind::obstacle, box)));
}

Answer set_zone(Context& context, const Arguments& given) {
  Zone zone;
  WITS_TRY(read_options(context, given[0], zone));
  return done(context.nav->set_zone(zone));
}

Answer describe_map(Context& context, const Arguments& given) {
  const Result<const NavMap*> map = map_for(context, given[0].text(), {});
  WITS_TRY(map);
  return map_info(given[0].text(), **map);
}

constexpr Parameter a_map{"self", Type::map};
constexpr Parameter a_point{"at", Type::point};
constexpr Parameter a_radius{"radius?", Type::number};
constexpr Parameter a_map_name{"map?", Type::map};
constexpr Parameter a_start{"from", Type::point};
constexpr Parameter a_goal{"to", Type::point};
constexpr Parameter path_options{"options?", Type::table, {}, &path_shape};
constexpr std::string_view path_type =
    "{status: \"ok\"|\"partial\"|\"unreachable\", reason: string?, points: wits.Vec[], length: number, cost: "
    "number, "
    "expanded: integer, map: string}";

// clang-format off
constexpr std::array map_table{
  Binding{Owner::nav, "bake", "Maps", Access::changes, "Bakes a map from the level, or replaces the one of that name.",
    {{{"options?", Type::table, {}, &bake_shape}}}, "wits.Map", bake_map},
  Binding{Owner::nav, "map", "Maps", Access::reads, "A map by name; with none, the only one or \"default\".",
    {{{"name?", Type::text}}}, "wits.Map?",
    [](Context& c, const Arguments& a) -> Answer { return map_object(c, a[0].text_or({}).view()); }},
  Binding{Owner::nav, "maps", "Maps", Access::reads, "Every map, in the order of their names.", {}, "wits.Map[]", list_maps},
  Binding{Owner::nav, "mapAt", "Maps", Access::reads, "The smallest map that holds a point.", {{a_point}}, "wits.Map?", map_holding},
  Binding{Owner::nav, "removeMap", "Maps", Access::changes, "Forgets a map, and says whether there was one.",
    {{{"map", Type::map}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.nav->remove_map(a[0].text())); }},
  Binding{Owner::nav, "findPath", "Maps", Access::reads, "A path, with no agent.", {{a_start, a_goal, path_options}}, path_type,
    [](Context& c, const Arguments& a) { return find_path_on(c, {}, a[0].point, a[1].point, a[2]); }},
  Binding{Owner::nav, "isWalkable", "Maps", Access::reads, "Whether there is floor here, with room for the radius.",
    {{a_point, a_radius, a_map_name}}, "boolean",
    [](Context& c, const Arguments& a) { return ask_map(c, a[2].text_or({}), a[0].point, a[1], is_walkable); }},
  Binding{Owner::nav, "nearestPoint", "Maps", Access::reads, "The nearest place with room for the radius.",
    {{a_point, a_radius, a_map_name}}, "wits.Vec?",
    [](Context& c, const Arguments& a) { return ask_map(c, a[2].text_or({}), a[0].point, a[1], nearest_point); }},
  Binding{Owner::nav, "vec", "Maps", Access::reads, "Any form of point, or where a thing is, as a vector.",
    {{{"from", Type::thing_or_point}}}, "wits.Vec",
    [](Context& c, const Arguments& a) -> Answer { return point_value(a[0].entity ? c.entities()[a[0].entity].position : a[0].point); }},

  Binding{Owner::map, "findPath", "Maps", Access::reads, "A path on this map.", {{a_map, a_start, a_goal, path_options}}, path_type,
    [](Context& c, const Arguments& a) { return find_path_on(c, a[0].text(), a[1].point, a[2].point, a[3]); }},
  Binding{Owner::map, "heightAt", "Maps", Access::reads, "The height of the floor under a point.", {{a_map, a_point}}, "number?",
    [](Context& c, const Arguments& a) { return ask_map(c, a[0].text(), a[1].point, {}, height_at); }},
  Binding{Owner::map, "clearanceAt", "Maps", Access::reads, "Metres to the nearest wall or drop, up to 4.", {{a_map, a_point}}, "number",
    [](Context& c, const Arguments& a) { return ask_map(c, a[0].text(), a[1].point, {}, clearance_at); }},
  Binding{Owner::map, "isWalkable", "Maps", Access::reads, "Whether there is floor here, with room for the radius.",
    {{a_map, a_point, a_radius}}, "boolean",
    [](Context& c, const Arguments& a) { return ask_map(c, a[0].text(), a[1].point, a[2], is_walkable); }},
  Binding{Owner::map, "nearestPoint", "Maps", Access::reads, "The nearest place with room for the radius.",
    {{a_map, a_point, a_radius}}, "wits.Vec?",
    [](Context& c, const Arguments& a) { return ask_map(c, a[0].text(), a[1].point, a[2], nearest_point); }},
  Binding{Owner::map, "clearLine", "Maps", Access::reads, "Whether a body can walk straight from one place to the other.",
    {{a_map, a_start, a_goal, a_radius}}, "boolean",
    [](Context& c, const Arguments& a) {
      return ask_map(c, a[0].text(), a[1].point, a[3],
                     [&](const NavMap& map, Vec3 from, float radius) { return map.is_clear(from, a[2].point, radius); });
    }},
  Binding{Owner::map, "info", "Maps", Access::reads, "Its name, kind and box, and whether it is baked yet.", {{a_map}},
    "{name: string, kind: string, min: wits.Vec, max: wits.Vec, ready: boolean}", describe_map},

  Binding{Owner::nav, "addLink", "Links", Access::changes, "Joins two places by a ladder, jump, door or the like, and gives its id.",
    {{{"link", Type::table, {}, &link_shape}}}, "string", add_link},
  Binding{Owner::nav, "updateLink", "Links", Access::changes, "Changes the keys given, and says whether there is such a link.",
    {{{"id", Type::text}, {"changes", Type::table, {}, &link_shape}}}, "boolean", update_link},
  Binding{Owner::nav, "removeLink", "Links", Access::changes, "Removes a link, and says whether there was one.",
    {{{"id", Type::text}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.nav->remove_link(a[0].text())); }},
  Binding{Owner::nav, "links", "Links", Access::reads, "Every link, in the order of their ids.", {}, "wits.Link[]", list_links},

  Binding{Owner::nav, "setBlocked", "Obstacles", Access::changes, "Blocks a box; with no box, frees it again.",
    {{{"key", Type::text}, {"min?", Type::point}, {"max?", Type::point}}}, "", set_blocked},
  Binding{Owner::nav, "setZone", "Obstacles", Access::changes, "Adds or replaces a zone, such as one with a cost label.",
    {{{"zone", Type::table, {}, &zone_shape}}}, "", set_zone},
  Binding{Owner::nav, "removeZone", "Obstacles", Access::changes, "Removes a zone or obstacle, and says whether there was one.",
    {{{"key", Type::text}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.nav->remove_zone(a[0].text())); }},
};
// clang-format on

}  // namespace

std::span<const Binding> map_bindings() { return map_table; }

Value map_info(std::string_view name, const NavMap& map) {
  return record("MapInfo", Value::object({{"name", name},
                                          {"kind", camel_case(map.kind())},
                                          {"min", point_value(map.bounds().low)},
                                          {"max", point_value(map.bounds().high)},
                                          {"ready", map.is_ready()}}));
}

Name way_to(const RoutePoint& corner) {
  return corner.ends_link() ? to_value(corner.via).as_string() : Name("walk");
}

Value route_value(std::span<const RoutePoint> route) {
  Value points = Value::array();
  for (const RoutePoint& corner : route) {
    points.push_back(record("RoutePoint", point_value(corner.position))
                         .append("via", way_to(corner))
                         .append("link", name_or_nil(corner.link)));
  }
  return points;
}

}  // namespace wits::detail::lua
