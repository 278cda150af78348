#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <wits/crowd/crowd_system.hpp>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

struct AgentTable {
  NavAgentOptions options{};
  std::optional<Vec3> position{};
  std::optional<Vec3> target{};
  bool has_target = true;
  EntityId follow{};
  float follow_distance = AgentNotes{}.follow_distance;
  float arrive_distance = AgentNotes{}.arrive_distance;
  std::optional<DebugDrawing> debug_draw{};

  void fields(Archive& archive) {
    options.fields(archive);
    archive.field("position", position, limits::coordinate);
    archive.field("target", target, limits::coordinate);
    archive.field("has_target", has_target);
    archive.field("follow", follow);
    archive.field("follow_distance", follow_distance, limits::distance);
    archive.field("arrive_distance", arrive_distance, limits::distance);
    archive.field("debug_draw", debug_draw);
  }
};

struct ObstacleTable {
  std::optional<Vec3> position{};
  std::optional<Vec3> size{};
  float padding = 0;
  float move_threshold = Zone{}.move_threshold;
  bool active = true;

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("size", size, Limits::between(0, 1e6));
    archive.field("padding", padding, Limits::between(0, 1e6));
    archive.field("move_threshold", move_threshold, Limits::between(0, 1e6));
    archive.field("active", active);
  }
};

constexpr Shape agent_shape{"AgentOptions", defaults_of<AgentTable>};
constexpr Shape obstacle_shape{"ObstacleOptions", defaults_of<ObstacleTable>};

Value agent_object(Context& context, EntityId entity) {
  if (context.crowd->find(entity) == nullptr) return {};
  return Value::object({{handle_key, "Agent"}, {"id", context.id_of(entity)}});
}

/// Adds the thing to the world if need be. That cannot be undone, so all else is checked first.
Result<EntityId> ensure_body(Context& context, const Argument& thing, const std::optional<Vec3>& position) {
  if (thing.entity) return thing.entity;
  const Result<Vehicle> body = new_body(context, thing, position);
  WITS_TRY(body);
  return context.stage->entities().add(*body);
}

Result<void> give_table_order(Context& context, EntityId agent, const AgentTable& table,
                              const Argument& given) {
  const auto gives = [&](std::string_view key) {
    return std::ranges::any_of(given.value.members(),
                               [&](const Value::Member& member) { return same_key(member.name, key); });
  };
  if (table.target) context.notes_on(agent).target = *table.target;
  if (gives("follow_distance"))
    WITS_TRY(set_distance(context, agent, MoveOrder::follow, table.follow_distance));
  if (gives("arrive_distance"))
    WITS_TRY(set_distance(context, agent, MoveOrder::go_to, table.arrive_distance));
  CrowdSystem& crowd = *context.crowd;
  if (table.follow)
    return crowd.follow(agent, table.follow, {.tolerance = context.notes_on(agent).follow_distance});
  if (!table.has_target) {
    crowd.stop(agent);
  } else if (table.target || gives("has_target")) {
    const Vec3 target = table.target.value_or(target_of(context, agent));
    return crowd.go_to(agent, target, {.tolerance = context.notes_on(agent).arrive_distance});
  }
  return {};
}

Answer add_agent(Context& context, const Arguments& given) {
  CrowdSystem& crowd = *context.crowd;
  AgentTable table;
  if (const NavAgent* existing = crowd.find(given[0].entity)) table.options = existing->options;
  WITS_TRY(read_options(context, with_zeros_unset(given[1]), table));
  if (table.follow && table.follow == given[0].entity)
    return Error(ErrorCode::invalid_value, "follow", "must be another thing");
  if (table.debug_draw) table.options.drawn = *table.debug_draw != DebugDrawing::off;
  WITS_TRY(style_named(context, table.options.style));
  const Result<EntityId> agent = ensure_body(context, given[0], table.position);
  WITS_TRY(agent);
  WITS_TRY(crowd.add(*agent, table.options));
  if (table.position && given[0].entity) WITS_TRY(crowd.teleport(*agent, *table.position));
  WITS_TRY(give_table_order(context, *agent, table, given[1]));
  return agent_object(context, *agent);
}

Answer add_obstacle(Context& context, const Arguments& given) {
  ObstacleTable table;
  WITS_TRY(read_options(context, given[1], table));
  const float own_radius =
      given[0].entity && !table.size ? context.entities()[given[0].entity].bounding_radius : 0;
  if (!table.size && own_radius + table.padding == 0)
    return Error(ErrorCode::missing_key, "size", "must be given for a thing whose body has no radius");
  Zone zone{.id = "unnamed",
            .kind = ZoneKind::obstacle,
            .radius = own_radius + table.padding,
            .active = table.active,
            .move_threshold = table.move_threshold};
  if (table.size) {
    zone.half_size = {table.size->x / 2, table.size->z / 2};
    zone.half_height = table.size->y / 2;
  }
  WITS_TRY(validate(zone));
  const Result<EntityId> entity = ensure_body(context, given[0], table.position);
  WITS_TRY(entity);
  zone.id = concat("thing-", context.id_of(*entity).to_json());
  zone.follows = *entity;
  WITS_TRY(context.nav->set_zone(zone));
  return Value(zone.id);
}

Answer list_agents(Context& context, const Arguments& /*given*/) {
  Value agents = Value::array();
  context.crowd->for_each([&](EntityId entity, const NavAgent& agent) {
    if (!agent.options.quiet) agents.push_back(agent_object(context, entity));
  });
  return agents;
}

const NavAgent& agent_in(const Context& context, const Arguments& given) {
  return *context.crowd->find(given[0].entity);
}

Answer set_target(Context& context, const Arguments& given) {
  const EntityId agent = given[0].entity;
  WITS_TRY(expect_own_agent(context, agent));
  const float tolerance = given[2].metres_or(distance_for(context, agent, MoveOrder::go_to));
  return done(context.crowd->go_to(agent, given[1].point, {.tolerance = tolerance}));
}

Answer follow_thing(Context& context, const Arguments& given) {
  const EntityId agent = given[0].entity;
  WITS_TRY(expect_own_agent(context, agent));
  const float tolerance = given[2].metres_or(distance_for(context, agent, MoveOrder::follow));
  return done(context.crowd->follow(agent, given[1].entity, {.tolerance = tolerance}));
}

Answer stop_agent(Context& context, const Arguments& given) {
  WITS_TRY(expect_own_agent(context, given[0].entity));
  context.crowd->stop(given[0].entity);
  context.notes_on(given[0].entity).target = {};
  return Value{};
}

Answer set_style(Context& context, const Arguments& given) {
  WITS_TRY(expect_own_agent(context, given[0].entity));
  return done(context.crowd->set_style(given[0].entity, given[1].text()));
}

Answer set_paused(Context& context, const Arguments& given) {
  WITS_TRY(expect_own_agent(context, given[0].entity));
  return done(context.crowd->set_paused(given[0].entity, given[1].is_true()));
}

Answer position_of_agent(Context& context, const Arguments& given) {
  return point_value(context.entities()[given[0].entity].position);
}

Answer state_of_agent(Context& context, const Arguments& given) {
  return agent_state(context, given[0].entity);
}

Answer crowd_stats(Context& context, const Arguments& /*given*/) {
  const CrowdStats stats = context.crowd->stats();
  const NavSystem& nav = *context.nav;
  return record(
      "Stats",
      Value::object({{"agents", stats.agents},
                     {"authority", stats.agents - stats.remote},
                     {"maps", nav.maps().size()},
                     {"links", nav.links().all().size()},
                     {"obstacles", std::ranges::count(nav.zones().all(), ZoneKind::obstacle, &Zone::kind)},
                     {"plans", nav.stats().plans},
                     {"expansions", nav.stats().expansions},
                     {"queued", stats.planning}}));
}

constexpr Parameter an_agent{"agent", Type::agent};
constexpr Parameter this_agent{"self", Type::agent};
constexpr Parameter a_target{"target", Type::point};
constexpr Parameter a_distance{"distance?", Type::number};
constexpr Parameter a_style{"style", Type::text};
constexpr Parameter any_thing{"thing", Type::new_thing};
constexpr std::string_view go_summary = "Sends it to within a distance of a place, 0.3 m by default.";
constexpr std::string_view follow_summary = "Keeps it within a distance of a thing, 2 m by default.";
constexpr std::string_view stop_summary = "Has it stand still and forget its target.";
constexpr std::string_view style_summary = "Swaps its way of moving.";
constexpr std::string_view state_summary = "What it is doing, and its route.";
constexpr std::string_view state_type =
    "{status: string, style: string, target: wits.Vec?, follow: wits.Thing?, route: wits.Vec[], routeIndex: "
    "integer?, "
    "steer: wits.Vec?, link: string?, position: wits.Vec, velocity: wits.Vec, lastEvent: string?, reason: "
    "string?, "
    "authority: boolean}";

// clang-format off
constexpr std::array agent_table{
  Binding{Owner::nav, "addAgent", "Agents", Access::changes, "Makes a thing an agent, or changes the keys given of one.",
    {{any_thing, {"options?", Type::table, {}, &agent_shape}}}, "wits.Agent", add_agent},
  Binding{Owner::nav, "removeAgent", "Agents", Access::changes, "Stops moving a thing, and says whether it was an agent.",
    {{any_thing}}, "boolean", [](Context& c, const Arguments& a) -> Answer { return Value(c.crowd->remove(a[0].entity)); }},
  Binding{Owner::nav, "agent", "Agents", Access::reads, "The thing's agent, if it is one.", {{any_thing}}, "wits.Agent?",
    [](Context& c, const Arguments& a) -> Answer { return agent_object(c, a[0].entity); }},
  Binding{Owner::nav, "agents", "Agents", Access::reads, "Every agent but those that a kit moves.", {}, "wits.Agent[]", list_agents},
  Binding{Owner::nav, "setTarget", "Agents", Access::changes, go_summary, {{an_agent, a_target, a_distance}}, "", set_target},
  Binding{Owner::nav, "follow", "Agents", Access::changes, follow_summary, {{an_agent, {"target"}, a_distance}}, "", follow_thing},
  Binding{Owner::nav, "stop", "Agents", Access::changes, stop_summary, {{an_agent}}, "", stop_agent},
  Binding{Owner::nav, "setStyle", "Agents", Access::changes, style_summary, {{an_agent, a_style}}, "", set_style},
  Binding{Owner::nav, "setPaused", "Agents", Access::changes, "Holds it still without forgetting its target, or lets it go on.",
    {{an_agent, {"paused", Type::boolean}}}, "", set_paused},
  Binding{Owner::nav, "teleport", "Agents", Access::changes, "Puts it somewhere else, at rest.", {{an_agent, a_target}}, "",
    [](Context& c, const Arguments& a) { return done(c.crowd->teleport(a[0].entity, a[1].point)); }},
  Binding{Owner::nav, "finishLink", "Agents", Access::changes, "Says that the game has taken an agent with manualLinks across.",
    {{an_agent}}, "", [](Context& c, const Arguments& a) { return done(c.crowd->finish_link(a[0].entity)); }},
  Binding{Owner::nav, "state", "Agents", Access::reads, state_summary, {{an_agent}}, state_type, state_of_agent},
  Binding{Owner::nav, "isAuthority", "Agents", Access::reads, "Whether this peer moves it.", {{an_agent}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(!agent_in(c, a).options.remote); }},
  Binding{Owner::nav, "stats", "Agents", Access::reads, "Counts of agents, maps, links, obstacles and plans.", {},
    "table<string, integer>", crowd_stats},
  Binding{Owner::nav, "addObstacle", "Obstacles", Access::changes, "Has a thing block the maps wherever it goes, and gives the key.",
    {{any_thing, {"options?", Type::table, {}, &obstacle_shape}}}, "string", add_obstacle},

  Binding{Owner::agent, "setTarget", "Agents", Access::changes, go_summary, {{this_agent, a_target, a_distance}}, "", set_target},
  Binding{Owner::agent, "followEntity", "Agents", Access::changes, follow_summary, {{this_agent, {"target"}, a_distance}}, "", follow_thing},
  Binding{Owner::agent, "stop", "Agents", Access::changes, stop_summary, {{this_agent}}, "", stop_agent},
  Binding{Owner::agent, "setStyle", "Agents", Access::changes, style_summary, {{this_agent, a_style}}, "", set_style},
  Binding{Owner::agent, "getState", "Agents", Access::reads, state_summary, {{this_agent}}, state_type, state_of_agent},
  Binding{Owner::agent, "visualPosition", "Agents", Access::reads, "Where its body is.", {{this_agent}}, "wits.Vec", position_of_agent},
};
// clang-format on

}  // namespace

std::span<const Binding> agent_bindings() { return agent_table; }

Value agent_state(Context& context, EntityId entity) {
  const NavAgent& agent = *context.crowd->find(entity);
  const Vehicle& body = context.entities()[entity];
  const bool has_route = !agent.route.empty();
  const Value target = agent.has_goal() ? point_value(agent.goal) : Value{};
  const Value steer = has_route ? point_value(agent.route[agent.route_index].position) : target;
  return record("AgentState",
                Value::object({{"status", agent_status(context, entity)},
                               {"style", agent.options.style},
                               {"target", target},
                               {"follow", context.id_of(agent.followed)},
                               {"route", route_value(agent.route)},
                               {"routeIndex", has_route ? Value(agent.route_index + 1) : Value{}},
                               {"steer", agent.status == TripStatus::under_way ? steer : Value{}},
                               {"link", name_or_nil(agent.link)},
                               {"position", point_value(body.position)},
                               {"velocity", point_value(body.velocity)},
                               {"lastEvent", name_or_nil(context.notes_on(entity).last_event)},
                               {"reason", name_or_nil(agent.reason)},
                               {"authority", !agent.options.remote}}));
}

Result<void> expect_own_agent(const Context& context, EntityId agent) {
  if (!context.crowd->find(agent)->options.remote) return {};
  return Error(ErrorCode::wrong_state, "",
               "another peer moves this agent, so the game must send it a command");
}

Argument with_zeros_unset(const Argument& given) {
  Argument table = given;
  for (const Value::Member& member : given.value.members()) {
    const bool may_be_unset = same_key(member.name, "speed") || same_key(member.name, "radius") ||
                              same_key(member.name, "turn_rate");
    if (may_be_unset && member.value == Value(0)) table.value.set(member.name, {});
  }
  return table;
}

Value agent_status(const Context& context, EntityId agent) {
  return name_or_nil(context.crowd->activity(agent));
}

}  // namespace wits::detail::lua
