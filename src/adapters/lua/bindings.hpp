#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <wits/adapters/lua.hpp>
#include <wits/crowd/crowd_system.hpp>

namespace wits {
class CreatureSystem;
}  // namespace wits

/// What scripts can call and hear. A binding takes and gives `Value`s, and so never meets Lua's `longjmp`.
namespace wits::detail::lua {

/// What navKit keeps in an agent's fields and the crowd does not.
struct AgentNotes {
  // For the orders that it does not have now.
  Vec3 target{};
  float arrive_distance = TripOptions{}.tolerance;
  float follow_distance = 2;
  // Of the nav events that have been fired about it.
  std::int64_t event_count = 0;
  std::string_view last_event{};
  Name last_reason{};
  Name last_kind{};

  float& distance_for(MoveOrder order) {
    return order == MoveOrder::follow ? follow_distance : arrive_distance;
  }
};

/// How a script names an entity: by its `user_id` or its name. One with no `user_id` has a negative handle.
class Things {
 public:
  /// Null if there is none.
  EntityId find(const Stage& stage, const Value& thing);
  /// Null for no entity. It knows one that has been removed if a script has met it.
  Value id_of(const Stage& stage, EntityId entity);

  /// For an entity that exists. Valid until the next call about another.
  AgentNotes& notes_on(const Stage& stage, EntityId entity);

 private:
  struct Met {
    std::uint32_t generation = 0;
    std::int64_t id = 0;
    AgentNotes notes{};
  };

  EntityId find_by_id(const Stage& stage, std::int64_t id);

  std::map<std::int64_t, EntityId> by_id_;
  Vector<Met> met_;  ///< by entity index
};

/// Where a binding is: in one of the tables, or among the methods of a class.
enum class Owner : std::uint8_t { ai, nav, brain, map, agent, connection };
constexpr std::array<std::string_view, 6> enum_names(Owner /*owner*/) {
  return {"ai", "nav", "brain", "Map", "Agent", "Connection"};
}
constexpr bool is_class(Owner owner) { return owner >= Owner::map; }

struct Listener {
  std::int64_t serial = 0;
  int function = 0;  ///< a reference in Lua's registry
  Owner owner = Owner::ai;
  Name event{};
};

/// An event, as scripts get it.
struct Fired {
  Owner owner = Owner::ai;
  std::string_view name{};
  Value payload{};
};

struct Script;

struct Context : std::enable_shared_from_this<Context> {
  lua_State* state = nullptr;  ///< null once it has been closed
  Stage* stage = nullptr;      ///< null once the bridge has gone
  LuaOptions options{};
  CreatureSystem* creatures = nullptr;
  CrowdSystem* crowd = nullptr;
  NavSystem* nav = nullptr;
  Things things{};
  NavSearch search{};

  int anchor = -1;               ///< a reference to the userdata that shares this context; below 0 for none
  Vector<Listener> listeners{};  ///< by serial
  std::int64_t last_serial = 0;
  Vector<int> released{};  ///< functions that no listener has any longer
  Value event_counts = Value::object();
  Vector<Fired> recent_events{};

  Vector<Shared<const Script>> script_tasks{};
  Vector<int> script_functions{};
  const TaskContext* thinking = nullptr;  ///< while a script's task, condition or input runs
  Result<void> script_failure{};          ///< the first of theirs since `fire_events`

  [[nodiscard]] const EntityManager& entities() const { return stage->entities(); }
  Value id_of(EntityId entity) { return things.id_of(*stage, entity); }
  AgentNotes& notes_on(EntityId entity) { return things.notes_on(*stage, entity); }
};

enum class Type : std::uint8_t {
  thing,
  new_thing,  ///< one that the world need not have yet
  agent,      ///< a thing that the crowd moves
  map,        ///< or its name, which is what the argument becomes
  point,
  thing_or_point,
  number,
  integer,
  boolean,
  text,
  table,
  function,
  any,
};

/// A table of options, by the defaults of its keys.
struct Shape {
  std::string_view name;
  Value (*defaults)();
};

template <class Options>
Value defaults_of() {
  return to_value(Options{});
}

struct Parameter {
  std::string_view name{};  ///< ends in `?` if it may be left out
  Type type = Type::thing;
  std::span<const std::string_view> choices{};  ///< for text
  const Shape* shape = nullptr;                 ///< for a table

  [[nodiscard]] bool is_optional() const { return name.ends_with('?'); }
  [[nodiscard]] std::string_view bare_name() const { return name.substr(0, name.find('?')); }
};

/// It has been checked against its parameter.
struct Argument {
  Value value{};
  EntityId entity{};
  Vec3 point{};
  std::size_t choice = 0;

  [[nodiscard]] bool is_given() const { return !value.is_null(); }
  [[nodiscard]] const Name& text() const { return value.as_string(); }
  [[nodiscard]] Name text_or(const Name& otherwise) const { return is_given() ? text() : otherwise; }
  [[nodiscard]] double number() const { return value.as_number(); }
  [[nodiscard]] std::optional<double> maybe_number() const {
    return is_given() ? std::optional(number()) : std::nullopt;
  }
  [[nodiscard]] float metres_or(float otherwise) const {
    return is_given() ? static_cast<float>(number()) : otherwise;
  }
  [[nodiscard]] bool is_true() const { return value.is_bool() && value.as_bool(); }
};

inline constexpr std::size_t max_parameters = 5;
/// A method's first is its object.
using Arguments = std::array<Argument, max_parameters>;
using Answer = Result<Value>;

enum class Access : std::uint8_t { reads, changes };

struct Binding {
  Owner owner;
  std::string_view name;
  std::string_view category;
  Access access;
  std::string_view summary;
  std::array<Parameter, max_parameters> parameters;
  std::string_view returns;  ///< a type, as the language server writes it; empty for none
  Answer (*run)(Context& context, const Arguments& arguments);

  [[nodiscard]] std::span<const Parameter> used_parameters() const {
    std::size_t count = 0;
    while (count < parameters.size() && !parameters[count].name.empty()) ++count;
    return std::span(parameters).first(count);
  }
};

struct EventField {
  std::string_view name{};
  std::string_view type{};
  Value (*read)(Context& context, const Event& event) = nullptr;
};

struct EventBinding {
  Owner owner;
  std::string_view name;
  std::string_view raised_as;  ///< in the world
  std::string_view summary;
  std::span<const EventField> fields;
};

struct AgentField {
  std::string_view name{};
  std::string_view type{};  ///< as the language server writes it
  Value (*read)(Context& context, EntityId agent) = nullptr;
  /// Null for a field that cannot be assigned.
  Result<void> (*write)(Context& context, EntityId agent, std::string_view field,
                        const Value& value) = nullptr;
  std::string_view lacking{};  ///< for one of navKit's that cannot be read either: what replaces it
};

/// navKit's `debugDraw`. The game decides when to draw, so `on` is `automatic`.
enum class DebugDrawing : std::uint8_t { automatic, on, off };
constexpr std::array<std::string_view, 3> enum_names(DebugDrawing /*drawing*/) {
  return {"auto", "on", "off"};
}

std::span<const AgentField> agent_fields();
/// The first reads a field and the second assigns one. They have no names.
std::span<const Binding, 2> agent_accessors();
std::span<const Binding> creature_bindings();
std::span<const Binding> map_bindings();
std::span<const Binding> agent_bindings();
std::span<const Binding> style_bindings();
std::span<const Binding> listener_bindings();
std::span<const Binding> brain_bindings();
inline std::array<std::span<const Binding>, 6> all_bindings() {
  return {creature_bindings(), map_bindings(),      agent_bindings(),
          style_bindings(),    listener_bindings(), brain_bindings()};
}
std::span<const EventBinding> event_bindings();
/// `VERSION`, `STYLES` and the like, for the nav table.
Value nav_constants(const CrowdSystem* crowd);

/// The name that scripts know it by; empty if it is left out.
std::string_view name_of(Owner owner, const LuaOptions& options);
/// Such as "ai.add" or "Map:info".
std::string full_name(const Binding& binding, const LuaOptions& options);

/// Which of the choices the word is, in either style of case.
Result<std::size_t> choose(std::string_view what, std::string_view word,
                           std::span<const std::string_view> choices);
Result<void> check_argument(Context& context, const Parameter& parameter, Argument& argument);
/// The last step's events that scripts can hear.
Vector<Fired> gather_events(Context& context);

// What bindings give back.

/// An object with one of these members becomes a handle or a record of that class; see `classes.hpp`.
inline constexpr std::string_view handle_key = "__handle";
inline constexpr std::string_view record_key = "__record";
inline bool is_class_key(std::string_view key) { return key == handle_key || key == record_key; }
/// Every record of a class must have the same keys, if only as null.
inline Value record(std::string_view class_name, Value object) {
  object.append(record_key, class_name);
  return object;
}

inline Value point_value(Vec3 point) {
  return Value::object({{"x", point.x}, {"y", point.y}, {"z", point.z}});
}
inline Value point_value(const std::optional<Vec3>& point) { return point ? point_value(*point) : Value{}; }
inline Value name_or_nil(const Name& name) { return name.empty() ? Value{} : Value(name); }
inline Answer done(const Result<void>& result) { return result ? Answer(Value{}) : Answer(result.error()); }
template <class T>
Answer answer(const Result<T>& result) {
  return result ? Answer(Value(*result)) : Answer(result.error());
}
Name camel_case(std::string_view snake_case);
/// Only the object's own keys change.
Value with_camel_keys(const Value& object);
/// "walk", or the kind of link.
Name way_to(const RoutePoint& corner);
Value route_value(std::span<const RoutePoint> route);
Result<const MoveStyle*> style_named(const Context& context, std::string_view name);
Value map_info(std::string_view name, const NavMap& map);
/// "idle", "planning", "moving", "link", "arrived", "unreachable" or "paused".
Value agent_status(const Context& context, EntityId agent);
Value agent_state(Context& context, EntityId entity);

/// Refuses an agent that another peer moves, whose next word would undo any change.
Result<void> expect_own_agent(const Context& context, EntityId agent);
/// These three use the agent's order if that is `go_to`, or the one given, and otherwise its notes.
Vec3 target_of(Context& context, EntityId agent);
float distance_for(Context& context, EntityId agent, MoveOrder order);
Result<void> set_distance(Context& context, EntityId agent, MoveOrder order, float metres);
/// In navKit, a speed, radius or turn rate of 0 is the style's own.
Argument with_zeros_unset(const Argument& given);

/// Changes the fields that a table of options gives, and leaves the rest.
template <class Options>
Result<void> read_options(Context& context, const Argument& table, Options& options) {
  if (!table.is_given()) return {};
  const auto find = [&context](const Value& thing) -> Result<EntityId> {
    Argument argument{thing};
    WITS_TRY(check_argument(context, {"thing"}, argument));
    return argument.entity;
  };
  WITS_TRY(read_tree(table.value, {.authored = true, .find_entity = find}, visit_of(options)));
  return {};
}

/// The body for a thing that the world does not have yet.
Result<Vehicle> new_body(const Context& context, const Argument& thing, const std::optional<Vec3>& position);

}  // namespace wits::detail::lua
