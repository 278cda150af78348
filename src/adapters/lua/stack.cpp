#include "stack.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "classes.hpp"

namespace wits::detail::lua {
namespace {

constexpr std::size_t max_table_depth = 32;
constexpr std::size_t max_table_values = std::size_t{1} << 22U;
constexpr std::array<const char*, 3> axes{"x", "y", "z"};

bool find_script_line(lua_State* state, lua_Debug& frame) {
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    if (lua_getinfo(state, "Sl", &frame) != 0 && frame.currentline > 0) return true;
  }
  return false;
}

/// Lua cuts a long path down in `short_src`.
std::string_view file_of(const lua_Debug& frame) {
  return frame.source[0] == '@' ? std::string_view(frame.source + 1) : std::string_view(frame.short_src);
}

/// The message handler. It gives `{message, file, short file, line}`, while the failed frames are still
/// there.
int note_place(lua_State* state) {
  lua_Debug frame{};
  const bool has_line = find_script_line(state, frame);
  lua_createtable(state, 4, 0);
  luaL_tolstring(state, 1, nullptr);
  lua_rawseti(state, -2, 1);
  if (!has_line) return 1;
  const std::string_view file = file_of(frame);
  lua_pushlstring(state, file.data(), file.size());
  lua_rawseti(state, -2, 2);
  lua_pushstring(state, frame.short_src);
  lua_rawseti(state, -2, 3);
  lua_pushinteger(state, frame.currentline);
  lua_rawseti(state, -2, 4);
  return 1;
}

/// Takes Lua's own `file:line: ` off the front of a message, and returns the line or 0.
std::uint32_t take_line(std::string_view& message, std::string_view file) {
  if (!message.starts_with(file) || !message.substr(file.size()).starts_with(':')) return 0;
  const std::string_view rest = message.substr(file.size() + 1);
  std::uint32_t line = 0;
  const auto digits = static_cast<std::size_t>(
      std::from_chars(rest.data(), rest.data() + rest.size(), line).ptr - rest.data());
  if (!rest.substr(digits).starts_with(": ")) return 0;
  message = rest.substr(digits + 2);
  return line;
}

/// From what a failed call left on top.
Error as_error(lua_State* state, int status) {
  if (status == LUA_ERRMEM) return {ErrorCode::limit_exceeded, "", "Lua is out of memory"};
  if (status != LUA_ERRRUN || !lua_istable(state, -1))
    return {ErrorCode::invalid_value, "", "the script failed, and so did the telling of its error"};
  const auto part = [&](int index) {
    const std::string_view text = lua_rawgeti(state, -1, index) == LUA_TSTRING ? text_at(state, -1) : "";
    lua_pop(state, 1);
    return text;
  };
  lua_rawgeti(state, -1, 4);
  auto line = static_cast<std::uint32_t>(lua_tointeger(state, -1));
  lua_pop(state, 1);
  std::string_view message = part(1);
  std::uint32_t own_line = take_line(message, part(2));
  if (own_line == 0) own_line = take_line(message, part(3));
  if (own_line != 0) line = own_line;
  return {ErrorCode::invalid_value, SourcePlace{.file = std::string(part(2)), .line = line},
          std::string(message)};
}

/// Holds all that has a destructor while a table is read.
class ValueBuilder {
 public:
  template <class Scalar>
  void add(Scalar scalar) {
    attach(Value(scalar));
  }
  void open(bool is_list) { open_.push_back({is_list ? Value::array() : Value::object(), {}}); }
  void key(std::string_view name) { open_.back().key = name; }
  void close() {
    Value container = std::move(open_.back().container);
    open_.pop_back();
    attach(container.is_array() ? container : sorted(container));
  }

  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const Value& root() const { return root_; }
  [[nodiscard]] std::string path() const {
    std::string joined;
    for (const Open& level : open_) {
      if (!level.key.empty()) joined += concat(joined.empty() ? "" : ".", level.key);
    }
    return joined;
  }

 private:
  struct Open {
    Value container;
    Name key;
  };

  /// Lua's order of keys changes from run to run.
  static Value sorted(const Value& object) {
    Vector<Value::Member> members(object.members().begin(), object.members().end());
    std::ranges::sort(members, [](const auto& a, const auto& b) { return a.name < b.name; });
    Value ordered = Value::object();
    for (Value::Member& member : members) ordered.append(std::move(member.name), std::move(member.value));
    return ordered;
  }

  void attach(Value value) {
    ++count_;
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Open& parent = open_.back(); parent.container.is_array()) {
      parent.container.push_back(std::move(value));
    } else {
      parent.container.append(std::exchange(parent.key, {}), std::move(value));
    }
  }

  Vector<Open> open_;
  std::size_t count_ = 0;
  Value root_;
};

// Each of these reads the value on top, and leaves it there.

void read_top(lua_State* state, ValueBuilder& builder);

std::string_view read_text(lua_State* state, int index) {
  const std::string_view text = text_at(state, index);
  if (!is_valid_utf8(text)) luaL_error(state, "a string must be UTF-8");
  return text;
}

/// The game's vector may be a table or a userdata, with its coordinates behind `__index`.
bool read_point(lua_State* state, ValueBuilder& builder) {
  if (!lua_istable(state, -1)) {
    if (luaL_getmetafield(state, -1, "__index") == LUA_TNIL) return false;
    lua_pop(state, 1);
  }
  const bool is_record = has_class(state);
  std::array<double, 3> point{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    lua_pushstring(state, axes[axis]);
    const bool is_number = (is_record ? lua_rawget(state, -2) : lua_gettable(state, -2)) == LUA_TNUMBER;
    point[axis] = lua_tonumber(state, -1);
    lua_pop(state, 1);
    if (!is_number) return false;
  }
  builder.open(true);
  for (const double coordinate : point) builder.add(coordinate);
  builder.close();
  return true;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_table_depth`.
void read_table(lua_State* state, ValueBuilder& builder) {
  if (builder.depth() == max_table_depth) luaL_error(state, "tables nest too deep, or one holds itself");
  luaL_checkstack(state, working_slots, nullptr);
  const auto length = static_cast<lua_Integer>(lua_rawlen(state, -1));
  lua_Integer keys = 0;
  lua_Integer names = 0;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    ++keys;
    names += lua_type(state, -2) == LUA_TSTRING ? 1 : 0;
  }
  if (names > 0 ? names != keys : keys != length)
    luaL_error(state, "a table must be a list with no gaps, or have only strings as keys");
  builder.open(names == 0);
  for (lua_Integer index = 1; names == 0 && index <= length; ++index) {
    lua_rawgeti(state, -1, index);
    read_top(state, builder);
    lua_pop(state, 1);
  }
  if (names > 0) {
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
      if (lua_type(state, -2) != LUA_TSTRING) luaL_error(state, "the table changed while it was read");
      builder.key(read_text(state, -2));
      read_top(state, builder);
    }
  }
  builder.close();
}

void read_handle(lua_State* state, ValueBuilder& builder) {
  if (lua_type(state, -1) != LUA_TUSERDATA || lua_getiuservalue(state, -1, 1) != LUA_TTABLE)
    luaL_error(state, "the handle is damaged");
  read_table(state, builder);
  lua_pop(state, 1);
}

void read_top(lua_State* state, ValueBuilder& builder) {
  if (builder.count() > max_table_values) luaL_error(state, "the table holds too many values");
  const int type = lua_type(state, -1);
  if (type == LUA_TNIL) return builder.add(nullptr);
  if (type == LUA_TBOOLEAN) return builder.add(lua_toboolean(state, -1) != 0);
  if (type == LUA_TSTRING) return builder.add(read_text(state, -1));
  if (lua_isinteger(state, -1) != 0) return builder.add(std::int64_t{lua_tointeger(state, -1)});
  if (type == LUA_TNUMBER) return builder.add(double{lua_tonumber(state, -1)});
  if (type != LUA_TTABLE && has_class(state)) return read_handle(state, builder);
  if (read_point(state, builder)) return;
  if (type != LUA_TTABLE) luaL_error(state, "a %s has no meaning here", lua_typename(state, type));
  read_table(state, builder);
}

bool is_point(const Value& value) {
  return std::ranges::equal(value.members(), axes, [](const Value::Member& member, const char* axis) {
    return member.name == axis && member.value.is_number();
  });
}

void push_object(lua_State* state, const Context& context, const Value& object) {
  if (is_point(object) && push_global(state, context.options.vector_function)) {
    for (const Value::Member& axis : object.members()) lua_pushnumber(state, axis.value.as_number());
    return lua_call(state, 3, 1);
  }
  lua_createtable(state, 0, static_cast<int>(object.members().size()));
  for (const Value::Member& member : object.members()) {
    if (is_class_key(member.name)) continue;
    push_text(state, member.name);
    push_value(state, context, member.value);
    lua_rawset(state, -3);
  }
  give_class(state, context, object);
}

}  // namespace

void push_value(lua_State* state, const Context& context, const Value& value) {
  luaL_checkstack(state, working_slots, nullptr);
  if (value.is_null()) return lua_pushnil(state);
  if (value.is_bool()) return lua_pushboolean(state, value.as_bool() ? 1 : 0);
  if (value.is_string()) return push_text(state, value.as_string());
  if (value.is_object()) return push_object(state, context, value);
  if (const std::optional<std::int64_t> whole = value.to_int64()) return lua_pushinteger(state, *whole);
  if (value.is_number()) return lua_pushnumber(state, value.as_number());
  lua_createtable(state, static_cast<int>(value.elements().size()), 0);
  lua_Integer index = 0;
  for (const Value& element : value.elements()) {
    push_value(state, context, element);
    lua_rawseti(state, -2, ++index);
  }
}
// NOLINTEND(misc-no-recursion)

// The first name is looked up raw, because a game may make it an error to read a global that is not set.
bool push_global(lua_State* state, std::string_view path) {
  lua_pushglobaltable(state);
  for (bool is_first = true; is_first || !path.empty(); is_first = false) {
    const std::size_t dot = std::min(path.find('.'), path.size());
    push_text(state, path.substr(0, dot));
    path.remove_prefix(std::min(dot + 1, path.size()));
    const int type = is_first ? lua_rawget(state, -2) : lua_gettable(state, -2);
    lua_remove(state, -2);
    if (type == LUA_TNIL || (!path.empty() && type != LUA_TTABLE && type != LUA_TUSERDATA)) {
      lua_pop(state, 1);
      return false;
    }
  }
  return true;
}

Result<void> protect(lua_State* state, int taken, int kept, FunctionRef<void()> body) {
  const int handler = lua_gettop(state) - taken + 1;
  lua_pushcfunction(state, note_place);
  lua_pushcfunction(state, [](lua_State* inner) {
    const auto* run = static_cast<const FunctionRef<void()>*>(lua_touserdata(inner, -1));
    lua_pop(inner, 1);
    (*run)();
    return lua_gettop(inner);
  });
  lua_rotate(state, handler, 2);
  lua_pushlightuserdata(state, &body);
  const int status = lua_pcall(state, taken + 1, kept, handler);
  const Result<void> outcome = status == LUA_OK ? Result<void>{} : as_error(state, status);
  if (status != LUA_OK) lua_pop(state, 1);
  lua_remove(state, handler);
  return outcome;
}

std::string_view text_at(lua_State* state, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(state, index, &size);
  return {text, size};
}

void push_refusal(lua_State* state, std::string_view what, const Error& error) {
  lua_Debug frame{};
  const std::string message =
      concat(find_script_line(state, frame) ? concat(file_of(frame), ':', frame.currentline, ": ") : "", what,
             ": ", error.place.path.empty() ? "" : error.place.path + ": ", error.cause);
  if (!protect(state, 0, 1, [&] { push_text(state, message); })) lua_pushnil(state);
}

int raise_refusal(lua_State* state) {
  if (lua_isnil(state, -1)) lua_pushliteral(state, "not enough memory");
  return lua_error(state);
}

Result<Value> read_value(lua_State* state, int index) {
  ValueBuilder builder;
  lua_pushvalue(state, index);
  const Result<void> read = protect(state, 1, 0, [&] { read_top(state, builder); });
  if (!read) return Error(read.error().code, builder.path(), read.error().cause);
  return builder.root();
}

}  // namespace wits::detail::lua
