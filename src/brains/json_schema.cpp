// The catalogue as JSON Schema, draft 7.
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <wits/tree/tree_node.hpp>

#include "catalog.hpp"

namespace wits::detail {
namespace {

Value one(Name key, Value value) { return Value::object({{std::move(key), std::move(value)}}); }
Value defined_as(std::string_view name) { return one("$ref", concat("#/definitions/", name)); }
Value any_of(std::initializer_list<Value> shapes) { return one("anyOf", Value::array(shapes)); }
Value has_key(std::string_view key) {
  return Value::object({{"type", "object"}, {"required", Value::array({key})}});
}
Value has_value(std::string_view key, const Value& value) {
  return has_key(key).set("properties", one(key, one("const", value)));
}
Value if_then(const Value& test, const Value& shape) {
  return Value::object({{"if", test}, {"then", shape}});
}

/// The shape that goes with the first test to pass, so that an editor reports the errors of that one alone.
Value first_of(std::initializer_list<std::pair<Value, Value>> cases, Value otherwise) {
  for (const auto* at = cases.end(); at != cases.begin();) {
    --at;
    otherwise = if_then(at->first, at->second).set("else", otherwise);
  }
  return otherwise;
}

Value with_property(Value schema, const Name& key, const Value& shape) {
  Value properties = schema["properties"];
  return schema.set("properties", properties.set(key, shape));
}

/// `plain` is what may stand in the place of any value.
Value schema_for(const Shape& shape, std::string_view plain) {
  const bool is_part = shape.types.contains("any") && !shape.known_as.empty();
  Value schema = is_part ? defined_as(concat("any_", shape.known_as))
                         : shape.schema([&](const Shape& inner) { return schema_for(inner, plain); });
  if (!is_part && !schema.members().empty()) schema = any_of({schema, defined_as(plain)});
  if (shape.help.empty() && shape.unit.empty()) return schema;
  const std::string unit =
      shape.unit.empty() ? "" : concat(shape.help.empty() ? "" : " ", "In ", shape.unit, '.');
  return (is_part ? one("allOf", Value::array({schema})) : schema)
      .set("description", concat(shape.help, unit));
}

class SchemaWriter {
 public:
  SchemaWriter(const Catalog& catalog, bool open) : catalog_(catalog), open_(open) {}

  Value write(std::string_view format) {
    for (const Catalog::Entry& entry : catalog_.entries) {
      if (entry.section == "formats") define(entry.name, with_header(object_for(entry, "given"), entry.name));
      if (entry.section == "nodes")
        define(entry.name, with_property(object_for(entry, "given"), "type", one("const", entry.name)));
      if (entry.section == "parts") define_part(entry);
    }
    define_library();
    define_unions();
    return Value::object(
        {{"$schema", "http://json-schema.org/draft-07/schema#"},
         {"allOf", Value::array({defined_as(format), one("required", Value::array({"schema", "version"}))})},
         {"definitions", definitions_}});
  }

 private:
  void define(const Name& name, const Value& schema) { definitions_.set(name, schema); }

  static Value object_for(const Catalog::Entry& entry, std::string_view plain) {
    Value schema = entry.shape.schema([&](const Shape& inner) { return schema_for(inner, plain); });
    schema.set("type", "object").set("additionalProperties", false);
    return entry.help.empty() ? schema : schema.set("description", entry.help);
  }

  static Value with_header(const Value& schema, const Name& format) {
    const Value named =
        with_property(with_property(schema, "schema", one("const", format)), "version", one("const", 1));
    return with_property(named, "$schema", Value::object());
  }

  void define_part(const Catalog::Entry& entry) {
    Value schema = object_for(entry, "given");
    if (entry.name == "key") {
      Catalog::Entry in_full = entry;
      in_full.shape.names.clear();
      schema = any_of({schema["properties"]["type"], object_for(in_full, "given")});
    }
    if (entry.name == "subtree")
      schema = first_of({{has_key("schema"), defined_as("any_task")}, {has_key("root"), schema}},
                        defined_as("any_task"));
    if (entry.name == "utility_action")
      schema = with_property(with_property(schema, "parameters", defined_as("any_parameters")), "targets",
                             names_in(catalog_.names["targets"]));
    define(concat("any_", entry.name), schema);
  }

  [[nodiscard]] Value names_in(const Value& section) const {
    Value names = Value::array();
    for (const Value::Member& member : section.members()) names.push_back(member.name);
    if (open_) return any_of({one("type", "string"), defined_as("given")}).set("examples", names);
    return names.elements().empty() ? defined_as("given") : any_of({one("enum", names), defined_as("given")});
  }

  /// Has the object that is `definition` name an entry of `section` under `key`, with that one's parameters.
  void name_entries(const Name& definition, std::string_view key, std::string_view section) {
    Value schema = with_property(definitions_[definition.view()], key, defined_as(concat(section, "_name")));
    definitions_.set(definition,
                     schema.set("allOf", Value::array({defined_as(concat(section, "_parameters"))})));
  }

  void define_section(std::string_view section, std::string_view key) {
    Value names;
    Value cases = Value::array({true});
    const auto add = [&](const Name& name, const Value& parameters) {
      names.set(name, true);
      cases.push_back(if_then(has_value(key, name), one("properties", one("parameters", parameters))));
    };
    for (const Catalog::Entry& entry : catalog_.entries) {
      if (entry.section == section) add(entry.name, object_for(entry, "bound"));
    }
    if (section == "tasks" && names.find("set") == nullptr) add("set", defined_as("set"));
    define(concat(section, "_name"), names_in(names));
    define(concat(section, "_parameters"), one("allOf", cases));
  }

  void define_library() {
    define_section("tasks", "name");
    define_section("conditions", "name");
    define_section("inputs", "input");
    name_entries("task", "name", "tasks");
    name_entries("condition", "name", "conditions");
    for (const char* reads_input : {"compare", "any_reference", "any_consideration"})
      name_entries(reads_input, "input", "inputs");
  }

  void define_unions() {
    define("given", with_property(has_key("parameter"), "parameter", one("type", "string"))
                        .set("additionalProperties", false));
    define("bound", any_of({defined_as("given"), defined_as("any_reference")}));
    define("any_any", Value::object());
    define("any_parameters", one("type", "object"));
    define("any_value", if_then(one("type", "object"), defined_as("bound")));

    const Value compares = any_of({has_key("key"), has_key("input")});
    const auto logic_or = [&](const Value& otherwise) {
      return first_of({{has_key("parameter"), defined_as("given")},
                       {has_key("all"), defined_as("all")},
                       {has_key("any"), defined_as("any")},
                       {has_key("not"), defined_as("not")},
                       {compares, defined_as("compare")}},
                      otherwise);
    };
    define("any_condition", first_of({{one("type", "string"), defined_as("conditions_name")}},
                                     logic_or(defined_as("condition"))));

    const auto by_value = [&](std::string_view key, const auto& names) {
      Value known;
      Value cases;
      for (const std::string_view name : names) {
        known.push_back(name);
        cases.push_back(if_then(has_value(key, name), defined_as(name)));
      }
      return one("properties", one(key, one("enum", known))).set("allOf", cases);
    };
    Vector<std::string_view> formats;
    for (const Catalog::Entry& entry : catalog_.entries) {
      if (entry.section == "formats") formats.push_back(entry.name.view());
    }
    // Null is for the actions that may have no task.
    define("any_task", first_of({{one("type", "null"), true},
                                 {one("type", "string"), defined_as("tasks_name")},
                                 {has_key("schema"), by_value("schema", formats)},
                                 {has_key("type"), by_value("type", enum_names(NodeType{}))},
                                 {has_key("file"), defined_as("file")}},
                                logic_or(defined_as("task"))));
  }

  const Catalog& catalog_;
  bool open_;
  Value definitions_;
};

}  // namespace

Value Catalog::json_schema(std::string_view format, bool open) const {
  return SchemaWriter(*this, open).write(format);
}

}  // namespace wits::detail
