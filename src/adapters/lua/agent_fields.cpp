// The fields of navKit's NavAgent, which a script reads and assigns on an agent.
#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

const NavAgent& state_of(const Context& context, EntityId agent) { return *context.crowd->find(agent); }

template <auto member>
Value read_option(Context& context, EntityId agent) {
  return state_of(context, agent).options.*member;
}

template <auto member>
Value read_option_or_zero(Context& context, EntityId agent) {
  return (state_of(context, agent).options.*member).value_or(0);
}

Result<void> write_option(Context& context, EntityId agent, std::string_view field, const Value& value) {
  NavAgentOptions options = state_of(context, agent).options;
  WITS_TRY(read_options(context, with_zeros_unset({Value::object({{field, value}})}), options));
  return context.crowd->add(agent, options);
}

Result<Argument> checked_as(Context& context, const Parameter& parameter, const Value& value) {
  Argument argument{value};
  const Result<void> checked = check_argument(context, parameter, argument);
  if (!checked) return checked.error().within(parameter.bare_name());
  return argument;
}

bool has_order(const Context& context, EntityId agent, MoveOrder order) {
  return state_of(context, agent).order == order;
}

Result<void> write_target(Context& context, EntityId agent, std::string_view field, const Value& value) {
  const Result<Argument> target = checked_as(context, {field, Type::point}, value);
  WITS_TRY(target);
  if (has_order(context, agent, MoveOrder::go_to))
    WITS_TRY(context.crowd->go_to(agent, target->point, TripOptions(state_of(context, agent).trip)));
  context.notes_on(agent).target = target->point;
  return {};
}

Result<void> write_has_target(Context& context, EntityId agent, std::string_view field, const Value& value) {
  const Result<Argument> wanted = checked_as(context, {field, Type::boolean}, value);
  WITS_TRY(wanted);
  if (wanted->is_true() == has_order(context, agent, MoveOrder::go_to)) return {};
  const Vec3 target = target_of(context, agent);
  context.notes_on(agent).target = target;
  if (wanted->is_true())
    return context.crowd->go_to(agent, target, {.tolerance = distance_for(context, agent, MoveOrder::go_to)});
  context.crowd->stop(agent);
  return {};
}

Result<void> write_follow(Context& context, EntityId agent, std::string_view /*field*/, const Value& value) {
  const Result<Argument> leader = checked_as(context, {"follow?"}, value);
  WITS_TRY(leader);
  if (leader->is_given()) {
    return context.crowd->follow(agent, leader->entity,
                                 {.tolerance = distance_for(context, agent, MoveOrder::follow)});
  }
  if (has_order(context, agent, MoveOrder::follow)) context.crowd->stop(agent);
  return {};
}

template <MoveOrder order>
Value read_distance(Context& context, EntityId agent) {
  return distance_for(context, agent, order);
}

template <MoveOrder order>
Result<void> write_distance(Context& context, EntityId agent, std::string_view field, const Value& value) {
  const Result<Argument> given = checked_as(context, {field, Type::number}, value);
  WITS_TRY(given);
  WITS_TRY(validate(field, given->number(), limits::distance));
  return set_distance(context, agent, order, given->metres_or(0));
}

Result<void> write_debug_draw(Context& context, EntityId agent, std::string_view field, const Value& value) {
  static constexpr auto choices = enum_names(DebugDrawing{});
  const Result<Argument> given = checked_as(context, {field, Type::text, choices}, value);
  WITS_TRY(given);
  return write_option(context, agent, "drawn", static_cast<DebugDrawing>(given->choice) != DebugDrawing::off);
}

/// What `nav.state` gives under this key.
template <const std::string_view& key>
Value read_state(Context& context, EntityId agent) {
  return agent_state(context, agent)[key];
}
constexpr std::string_view steer_key = "steer";
constexpr std::string_view route_index_key = "routeIndex";

Value read_route_data(Context& context, EntityId agent) {
  std::string text;
  for (const RoutePoint& corner : state_of(context, agent).route) {
    text += concat(text.empty() ? "" : ";", corner.position.x, ',', corner.position.y, ',', corner.position.z,
                   ',', way_to(corner));
  }
  return text;
}

Value read_event_data(Context& context, EntityId agent) {
  const AgentNotes& notes = context.notes_on(agent);
  if (notes.event_count == 0) return "";
  return concat(notes.event_count, '|', notes.last_event, '|', notes.last_reason, '|', notes.last_kind);
}

constexpr std::string_view from_replication = "wits sets this for all agents at once, in ReplicationOptions";
using Options = NavAgentOptions;

// clang-format off
constexpr std::array agent_field_table{
  AgentField{"style", "string", read_option<&Options::style>, write_option},
  AgentField{"target", "wits.Vec", [](Context& c, EntityId a) { return point_value(target_of(c, a)); }, write_target},
  AgentField{"hasTarget", "boolean", [](Context& c, EntityId a) { return Value(has_order(c, a, MoveOrder::go_to)); }, write_has_target},
  AgentField{"follow", "wits.Thing?", [](Context& c, EntityId a) { return c.id_of(state_of(c, a).followed); }, write_follow},
  AgentField{"followDistance", "number", read_distance<MoveOrder::follow>, write_distance<MoveOrder::follow>},
  AgentField{"arriveDistance", "number", read_distance<MoveOrder::go_to>, write_distance<MoveOrder::go_to>},
  AgentField{"map", "string", read_option<&Options::map>, write_option},
  AgentField{"speed", "number", read_option_or_zero<&Options::speed>, write_option},
  AgentField{"radius", "number", read_option_or_zero<&Options::radius>, write_option},
  AgentField{"turnRate", "number", read_option_or_zero<&Options::turn_rate>, write_option},
  AgentField{"group", "string", read_option<&Options::group>, write_option},
  AgentField{"avoidance", "boolean", read_option<&Options::avoidance>, write_option},
  AgentField{"retry", "boolean", read_option<&Options::retry>, write_option},
  AgentField{"paused", "boolean", read_option<&Options::paused>, write_option},
  AgentField{"debugDraw", "string", [](Context& c, EntityId a) { return Value(state_of(c, a).options.drawn ? "auto" : "off"); }, write_debug_draw},
  AgentField{"manualLinks", "boolean", read_option<&Options::manual_links>, write_option},
  AgentField{"remote", "boolean", read_option<&Options::remote>, write_option},
  AgentField{"ownBody", "boolean", read_option<&Options::own_body>, write_option},
  AgentField{"quiet", "boolean", read_option<&Options::quiet>, write_option},

  AgentField{"status", "string", [](Context& c, EntityId a) { return agent_status(c, a); }},
  AgentField{"route", "wits.Vec[]", [](Context& c, EntityId a) { return route_value(state_of(c, a).route); }},
  AgentField{"routeData", "string", read_route_data},
  AgentField{"routeIndex", "integer?", read_state<route_index_key>},
  AgentField{"steerPoint", "wits.Vec?", read_state<steer_key>},
  AgentField{"currentLink", "string?", [](Context& c, EntityId a) { return name_or_nil(state_of(c, a).link); }},
  AgentField{"eventSeq", "integer", [](Context& c, EntityId a) { return Value(c.notes_on(a).event_count); }},
  AgentField{"lastEvent", "string?", [](Context& c, EntityId a) { return name_or_nil(c.notes_on(a).last_event); }},
  AgentField{"lastReason", "string?", [](Context& c, EntityId a) { return name_or_nil(c.notes_on(a).last_reason); }},
  AgentField{"eventData", "string", read_event_data},

  AgentField{.name = "look", .lacking = "wits draws no bodies, so an agent's look is the game's"},
  AgentField{.name = "events", .lacking = "listen with the nav table's on"},
  AgentField{.name = "netRate", .lacking = from_replication},
  AgentField{.name = "netError", .lacking = from_replication},
  AgentField{.name = "smooth", .lacking = from_replication},
};
// clang-format on

Result<const AgentField*> field_named(const Name& name) {
  const auto found =
      std::ranges::find(agent_field_table, name.view(), &AgentField::name);  // NOLINT(*-qualified-auto)
  if (found == agent_field_table.end()) return Error(ErrorCode::unknown_key, name, "is no field of an agent");
  if (found->read == nullptr) return Error(ErrorCode::unsupported, name, std::string(found->lacking));
  return &*found;
}

Answer read_field(Context& context, const Arguments& given) {
  const Result<const AgentField*> field = field_named(given[1].text());
  WITS_TRY(field);
  return (*field)->read(context, given[0].entity);
}

Answer assign_field(Context& context, const Arguments& given) {
  const Name& name = given[1].text();
  const Result<const AgentField*> field = field_named(name);
  WITS_TRY(field);
  if ((*field)->write == nullptr) return Error(ErrorCode::wrong_state, name, "cannot be assigned");
  if (name != "remote" && name != "debugDraw") WITS_TRY(expect_own_agent(context, given[0].entity));
  return done((*field)->write(context, given[0].entity, name, given[2].value));
}

// clang-format off
constexpr std::array accessor_table{
  Binding{Owner::agent, "", "", Access::reads, "", {{{"agent", Type::agent}, {"field", Type::text}}}, "", read_field},
  Binding{Owner::agent, "", "", Access::changes, "", {{{"agent", Type::agent}, {"field", Type::text}, {"value?", Type::any}}}, "", assign_field},
};
// clang-format on

}  // namespace

std::span<const AgentField> agent_fields() { return agent_field_table; }
std::span<const Binding, 2> agent_accessors() { return accessor_table; }

Vec3 target_of(Context& context, EntityId agent) {
  return has_order(context, agent, MoveOrder::go_to) ? state_of(context, agent).goal
                                                     : context.notes_on(agent).target;
}

float distance_for(Context& context, EntityId agent, MoveOrder order) {
  return has_order(context, agent, order) ? state_of(context, agent).trip.tolerance
                                          : context.notes_on(agent).distance_for(order);
}

Result<void> set_distance(Context& context, EntityId agent, MoveOrder order, float metres) {
  const NavAgent& state = state_of(context, agent);
  const TripOptions trip{metres, state.trip.pace};
  if (state.order == order && state.trip != trip) {
    WITS_TRY(order == MoveOrder::follow ? context.crowd->follow(agent, state.followed, trip)
                                        : context.crowd->go_to(agent, state.goal, trip));
  }
  context.notes_on(agent).distance_for(order) = metres;
  return {};
}

}  // namespace wits::detail::lua
