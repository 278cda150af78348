#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "bindings.hpp"

namespace wits {
namespace detail::lua {
namespace {

constexpr std::array<std::string_view, 13> type_names{
    "wits.Thing", "wits.Thing", "wits.Thing", "wits.Map|string", "wits.Point", "wits.Thing|wits.Point",
    "number",     "integer",    "boolean",    "string",          "table",      "function",
    "any"};

std::string type_of(const Parameter& parameter) {
  if (parameter.shape != nullptr) return concat("wits.", parameter.shape->name);
  return std::string(type_names[static_cast<std::size_t>(parameter.type)]);
}

Value describe(const Binding& binding, const LuaOptions& options) {
  Value parameters = Value::array();
  for (const Parameter& parameter : binding.used_parameters().subspan(is_class(binding.owner) ? 1 : 0)) {
    Value entry = Value::object({{"name", parameter.bare_name()},
                                 {"type", type_of(parameter)},
                                 {"optional", parameter.is_optional()}});
    Value choices;
    for (const std::string_view choice : parameter.choices) choices.push_back(choice);
    if (!choices.is_null()) entry.append("choices", choices);
    parameters.push_back(entry);
  }
  return Value::object({{"name", full_name(binding, options)},
                        {"category", binding.category},
                        {"summary", binding.summary},
                        {"changes", binding.access == Access::changes},
                        {"parameters", parameters},
                        {"returns", name_or_nil(binding.returns)}});
}

Value describe(const EventBinding& event, const LuaOptions& options) {
  Value fields = Value::array();
  for (const EventField& field : event.fields)
    fields.push_back(Value::object({{"name", field.name}, {"type", field.type}}));
  return Value::object({{"name", event.name},
                        {"table", name_of(event.owner, options)},
                        {"summary", event.summary},
                        {"fields", fields}});
}

// The annotations are made from the catalogue, so the two cannot differ.

std::string_view text_in(const Value& entry, std::string_view key) { return entry[key].as_string(); }

std::string_view type_of_default(const Value& value) {
  if (value.is_bool()) return "boolean";
  if (value.is_number() || value == Value("inf")) return "number";
  if (value.is_string()) return "string";
  return value.is_object() ? "table" : "any";
}

std::string event_class(const Value& event) { return concat("wits.event.", text_in(event, "name")); }

void annotate_classes(std::string& out, const Value& catalog) {
  out += "\n---@class wits.Agent\n---@field id integer\n";
  for (const Value& field : catalog["agent_fields"].elements())
    out += concat("---@field ", text_in(field, "name"), ' ', text_in(field, "type"), '\n');
  out += "local Agent = {}\n";
  for (const Value::Member& shape : catalog["options"].members()) {
    out += concat("\n---@class ", shape.name, '\n');
    for (const auto& [key, value] : shape.value.members())
      out += concat("---@field ", key, "? ", type_of_default(value), '\n');
  }
  for (const Value& event : catalog["events"].elements()) {
    out += concat("\n---", text_in(event, "summary"), "\n---@class ", event_class(event), '\n');
    for (const Value& field : event["fields"].elements())
      out += concat("---@field ", text_in(field, "name"), ' ', text_in(field, "type"), '\n');
  }
}

void annotate_function(std::string& out, const Value& function, const Value& events) {
  out += concat("\n---", text_in(function, "summary"), '\n');
  std::string names;
  for (const Value& parameter : function["parameters"].elements()) {
    std::string choices;
    for (const Value& choice : parameter["choices"].elements())
      choices += concat(choices.empty() ? "" : "|", choice.to_json());
    out += concat("---@param ", text_in(parameter, "name"), parameter["optional"].as_bool() ? "? " : " ",
                  choices.empty() ? text_in(parameter, "type") : choices, '\n');
    names += concat(names.empty() ? "" : ", ", text_in(parameter, "name"));
  }
  if (function["returns"].is_string()) out += concat("---@return ", text_in(function, "returns"), '\n');
  for (const Value& event : events.elements()) {
    if (text_in(function, "name") != concat(text_in(event, "table"), ".on")) continue;
    out += concat("---@overload fun(event: ", event["name"].to_json(),
                  ", listener: fun(e: ", event_class(event), ")): wits.Connection\n");
  }
  out += concat("function ", text_in(function, "name"), '(', names, ") end\n");
}

constexpr std::string_view annotations_start = R"(---@meta wits

---The game's own id for it, or its name.
---@alias wits.Thing integer|string|wits.Agent
---@alias wits.Vec {x: number, y: number, z: number}
---@alias wits.Point wits.Vec|number[]|userdata

---@class wits.Map
---@field name string
---@field kind string
local Map = {}

---@class wits.Connection
local Connection = {}
)";

}  // namespace
}  // namespace detail::lua

Value lua_catalog(const LuaOptions& options) {
  namespace lua = detail::lua;
  Value functions = Value::array();
  Value shapes = Value::object();
  for (const std::span<const lua::Binding> table : lua::all_bindings()) {
    for (const lua::Binding& binding : table) {
      if (lua::name_of(binding.owner, options).empty()) continue;
      functions.push_back(lua::describe(binding, options));
      for (const lua::Parameter& parameter : binding.used_parameters()) {
        if (parameter.shape != nullptr)
          shapes.set(lua::type_of(parameter), lua::with_camel_keys(parameter.shape->defaults()));
      }
    }
  }
  Value events = Value::array();
  for (const lua::EventBinding& event : lua::event_bindings()) {
    if (!lua::name_of(event.owner, options).empty()) events.push_back(lua::describe(event, options));
  }
  Value agent_fields = Value::array();
  for (const lua::AgentField& field : lua::agent_fields()) {
    if (field.read == nullptr || options.nav_table.empty()) continue;
    agent_fields.push_back(
        Value::object({{"name", field.name}, {"type", field.type}, {"assignable", field.write != nullptr}}));
  }
  return Value::object({{"schema", "wits-lua-catalog"},
                        {"version", 1},
                        {"functions", functions},
                        {"events", events},
                        {"options", shapes},
                        {"agent_fields", agent_fields}});
}

std::string lua_annotations(const LuaOptions& options) {
  namespace lua = detail::lua;
  const Value catalog = lua_catalog(options);
  std::string out(lua::annotations_start);
  lua::annotate_classes(out, catalog);
  out += '\n';
  if (!options.ai_table.empty()) out += detail::concat(options.ai_table, " = {}\n");
  if (!lua::name_of(lua::Owner::brain, options).empty())
    out += detail::concat(options.brain_table, " = {}\n");
  if (!options.nav_table.empty()) {
    out += detail::concat(options.nav_table, " = {}\n");
    const Value constants = lua::nav_constants(nullptr);
    for (const auto& [name, value] : constants.members()) {
      out += detail::concat("---@type ", value.is_string() ? "string" : "string[]", '\n', options.nav_table,
                            '.', name, " = ", value.is_string() ? value.to_json() : "{}", '\n');
    }
  }
  for (const Value& function : catalog["functions"].elements())
    lua::annotate_function(out, function, catalog["events"]);
  return out;
}

}  // namespace wits
