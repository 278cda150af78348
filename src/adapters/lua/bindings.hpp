#pragma once

#include <array>
#include <map>
#include <span>
#include <wits/adapters/lua.hpp>
#include <wits/crowd/crowd_system.hpp>

namespace wits {
class CreatureSystem;
}  // namespace wits

/// What scripts can call and hear. A binding takes and gives `Value`s, and so never meets Lua's `longjmp`.
namespace wits::detail::lua {

/// How a script names an entity: by its `user_id` or its name. One with no `user_id` has a negative handle.
class Things {
 public:
  /// Null if there is none.
  EntityId find(const Stage& stage, const Value& thing);
  /// Null for no entity. It knows one that has been removed if a script has met it.
  Value id_of(const Stage& stage, EntityId entity);

  /// The name of the last nav event that was fired about it. It is not copied.
  void set_last_event(const Stage& stage, EntityId entity, std::string_view event);
  [[nodiscard]] std::string_view last_event(EntityId entity) const {
    return entity.index < met_.size() && met_[entity.index].generation == entity.generation
               ? met_[entity.index].last_event
               : "";
  }

 private:
  struct Met {
    std::uint32_t generation = 0;
    std::int64_t id = 0;
    std::string_view last_event{};
  };

  EntityId find_by_id(const Stage& stage, std::int64_t id);

  std::map<std::int64_t, EntityId> by_id_;
  Vector<Met> met_;  ///< by entity index
};

/// Where a binding is: in one of the two tables, or among the methods of a class.
enum class Owner : std::uint8_t { ai, nav, map, agent, connection };
constexpr std::array<std::string_view, 5> enum_names(Owner /*owner*/) {
  return {"ai", "nav", "Map", "Agent", "Connection"};
}
constexpr bool is_class(Owner owner) { return owner != Owner::ai && owner != Owner::nav; }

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

struct Context {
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

  [[nodiscard]] const EntityManager& entities() const { return stage->entities(); }
  Value id_of(EntityId entity) { return things.id_of(*stage, entity); }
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

std::span<const Binding> creature_bindings();
std::span<const Binding> map_bindings();
std::span<const Binding> agent_bindings();
std::span<const Binding> style_bindings();
std::span<const Binding> listener_bindings();
inline std::array<std::span<const Binding>, 5> all_bindings() {
  return {creature_bindings(), map_bindings(), agent_bindings(), style_bindings(), listener_bindings()};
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

/// An object with this member becomes one of that class.
inline constexpr std::string_view class_key = "__class";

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
Value route_value(std::span<const RoutePoint> route);
Result<const MoveStyle*> style_named(const Context& context, std::string_view name);
Value map_info(std::string_view name, const NavMap& map);
/// "idle", "planning", "moving", "link", "arrived", "unreachable" or "paused".
Value agent_status(const Context& context, EntityId agent);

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
