// Most of docs/schemas is made from the readers' own field lists. WITS_UPDATE_SCHEMAS=1 writes it afresh.
#include <cstdlib>
#include <fstream>
#include <ios>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/brains/detail/schema_probe.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/wits.hpp>

namespace wits::test {
namespace {

using detail::SchemaProbe;

Value json(std::string_view text) { return parse_json(text).value(); }

template <class T>
Value schema_of() {
  return SchemaProbe::schema_of([](Archive& archive) { T{}.fields(archive); });
}

Value list_of(const Value& item) { return Value::object({{"type", "array"}, {"items", item}}); }
Value dictionary_of(const Value& item) {
  return Value::object({{"type", "object"}, {"additionalProperties", item}});
}

Value with_keys(Value schema, const Value& keys) {
  Value properties = keys;
  for (const auto& [key, shape] : schema["properties"].members()) {
    if (keys.find(key) == nullptr) properties.set(key, shape);
  }
  return schema.set("type", "object").set("additionalProperties", false).set("properties", properties);
}

Value declared_names() { return list_of(json(R"({"type": "string"})")); }

Value header(std::string_view name) {
  return Value::object({{"schema", Value::object({{"const", name}})}, {"version", json(R"({"const": 1})")}});
}

template <class T>
std::vector<std::string> names_in(const Registry<T>& registry) {
  std::vector<std::string> names;
  for (const Named<T>& entry : registry.entries()) names.push_back(entry.name.str());
  return names;
}

Value species_schema() {
  const Value species = with_keys(schema_of<Species>(), Value::object({{"names", declared_names()}}));
  const Value entry = json(R"({"$ref": "#/definitions/species"})");
  Value keys = header(Species::schema);
  keys.set("$schema", json("{}")).set("description", json(R"({"type": "string"})"));
  keys.set("names", declared_names());
  keys.set("inputs", species["properties"]["inputs"])
      .set("behaviors", list_of(json(R"({"type": "string"})")));
  keys.set("species", Value::object({{"anyOf", Value::array({entry, list_of(entry)})}}));
  return Value::object({{"anyOf", Value::array({with_keys({}, keys), list_of(entry), entry})},
                        {"definitions", Value::object({{"species", species}})}});
}

Value soldiers_schema() {
  Value keys = header(soldiers::Roster::schema);
  keys.set("description", json(R"({"type": "string"})"))
      .set("names", declared_names())
      .set("factions", dictionary_of(schema_of<GroupRelations>()));
  keys.set("kinds",
           dictionary_of(with_keys(schema_of<soldiers::Kind>(), json(R"({"base": {"type": "string"}})"))));
  return with_keys(json(R"({"required": ["schema", "version"]})"), keys);
}

Value styles_schema() {
  const Value style = with_keys(schema_of<MoveStyle>(), json(R"({"base": {"type": "string"}})"));
  const Value keys = header(MoveStyle::schema).set("$schema", json("{}")).set("names", declared_names());
  return Value::object({{"allOf", Value::array({dictionary_of(style).set("properties", keys)})}});
}

/// Brains have schemas of their own.
Task pass_over_brain(Archive& archive) {
  Value any;
  archive.value(any);
  archive.refuse(ErrorCode::unsupported, {}, "is not read");
  return {};
}

Value with_brain_steps(Value kind) {
  Value keys = kind["properties"];
  if (keys["steps"].is_null()) return kind;
  const Value brain = json(R"({"type": "object", "required": ["do"],
                               "properties": {"do": {"enum": ["brain", "tree", "chart", "utility", "planner"]}}})");
  const Value step = Value::object({{"anyOf", Value::array({keys["steps"]["items"], brain})}});
  return kind.set("properties", keys.set("steps", Value(keys["steps"]).set("items", step)));
}

class ScenarioSchema {
 public:
  Value make() const {
    Value keys = header(Scenario::schema).set("names", declared_names());
    const Value rest = json(R"({
      "title": {"type": "string"}, "description": {"type": "string"}, "seed": {"type": "integer", "minimum": 0},
      "dt": {"type": "number", "exclusiveMinimum": 0}, "ticks": {"type": "integer", "minimum": 0},
      "map": {"type": ["object", "null"], "additionalProperties": false, "properties": {
        "file": {"type": "string"}, "rows": {"type": "array", "items": {"type": "string"}},
        "cell_size": {"type": "number", "minimum": 0.001}, "options": {}}},
      "species": {"type": ["string", "object", "array"]}, "styles": {"type": "object"},
      "obstacles": {"type": "array", "items": {"required": ["position", "radius"]}},
      "detail": {"required": ["viewers"], "additionalProperties": false, "properties": {
        "viewers": {"type": "array"}, "exempt": {"type": "array"},
        "levels": {"type": "array", "items": {"required": ["beyond", "rate"]}}}}})");
    for (const auto& [key, shape] : rest.members()) keys.set(key, shape);
    keys.set("factions", dictionary_of(schema_of<GroupRelations>()));
    keys.set("places", list_of(probe(detail::read_spot))).set("expect", list_of(expectation()));
    keys.set("agents", list_of(one_of(kinds_.agents, "kind", agent_keys(), json(R"(["id"])"))));
    keys.set("script",
             list_of(one_of(kinds_.script, "do", json(R"({"tick": {"type": "integer", "minimum": 0}})"),
                            json(R"(["tick", "do"])"))));
    return with_keys(probe(detail::read_links_and_zones).set("required", json(R"(["schema", "version"])")),
                     keys);
  }

 private:
  static Value agent_keys() {
    return json(R"({
      "id": {"type": ["string", "integer"]}, "count": {"type": "integer", "minimum": 0},
      "position": {"type": ["array", "string"]}, "heading": {"type": "array"},
      "scatter": {"type": "object", "additionalProperties": false, "properties": {
        "around": {"type": ["array", "string"]}, "radius": {"type": "number"}, "min_radius": {"type": "number"},
        "height": {"type": "number"}}}})");
  }
  static Value expectation() {
    return with_keys({}, json(R"({
      "event": {"type": "string"}, "detail": {"type": "string"}, "link": {"type": "string"},
      "state": {"type": "string"}, "near": {"type": "array"},
      "within": {"type": "number"}, "agent": {"type": ["string", "integer"]}, "at_least": {"type": "integer"},
      "at_most": {"type": "integer"}, "from_tick": {"type": "integer"}, "by_tick": {"type": "integer"}})"));
  }

  template <class Reader>
  Value probe(const Reader& reader, const SchemaProbe::Choices& choices = {}) const {
    return SchemaProbe::schema_of(
        [&](Archive& archive) {
          World world;
          const wits::Level level;
          (void)reader(archive, {.world = world,
                                 .level = level,
                                 .kinds = kinds_,
                                 .entry = "entry",
                                 .read_brain = pass_over_brain,
                                 .tasks = &tasks_,
                                 .maker_of = [](const Value&) { return BrainRegistry::Maker{}; }});
        },
        choices);
  }

  /// An object whose other keys depend on what `selector` names. Only an agent may leave that out.
  template <class Reader>
  Value one_of(const Registry<Reader>& readers, const Name& selector, Value common,
               const Value& needed) const {
    World world;
    Value names;
    Value cases;
    common.set(selector, json("{}"));
    for (const auto& [name, reader] : readers.entries()) {
      SchemaProbe::Choices choices{{"do", names_in(tasks_)}};
      if (name == "vehicle") choices["type"] = names_in(world.add_system<SteeringSystem>().behavior_kinds());
      Value test =
          Value::object({{"properties", Value::object({{selector, Value::object({{"const", name}})}})}});
      if (name != "vehicle") test.set("required", Value::array({selector}));
      names.push_back(name);
      cases.push_back(Value::object(
          {{"if", test}, {"then", with_keys(with_brain_steps(probe(reader, choices)), common)}}));
    }
    return Value::object({{"required", needed},
                          {"properties", Value::object({{selector, Value::object({{"enum", names}})}})},
                          {"allOf", cases}});
  }

  static TaskRegistry tasks_of(const ScenarioKinds& kinds) {
    BrainLibrary library;
    for (const auto& [name, task] : kinds.tasks.entries()) library.add_task(name, task).value();
    actions::add_ready_made(library);
    return library.tasks();
  }

  ScenarioKinds kinds_;
  TaskRegistry tasks_ = tasks_of(kinds_);
};

/// Whatever is short stays on one line.
std::string printed(const Value& value, const std::string& indent = "") {
  std::string text = value.to_json();
  if (text.size() < 200 || (value.is_array() && !value[0].is_object())) return text;
  const std::string deeper = indent + ' ';
  text.resize(1);
  for (const auto& [key, member] : value.members())
    text += '\n' + deeper + Value(key).to_json() + ": " + printed(member, deeper) + ',';
  for (const Value& element : value.elements()) text += '\n' + deeper + printed(element, deeper) + ',';
  text.back() = value.is_array() ? ']' : '}';
  return text;
}

void check_schema(const std::string& name, const Value& body) {
  Value schema =
      Value::object({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "wits " + name}});
  const Value whole = body["properties"].is_null() ? body : with_keys(body, json(R"({"$schema": {}})"));
  for (const auto& [key, member] : whole.members()) schema.set(key, member);
  const std::string path = source_folder() + "/docs/schemas/" + name + ".json";
  const std::string text = printed(schema) + '\n';
  if (std::getenv("WITS_UPDATE_SCHEMAS") != nullptr) std::ofstream(path, std::ios::binary) << text;
  INFO(path << " is out of date: run this test with WITS_UPDATE_SCHEMAS=1");
  CHECK((read_file(path) == text));
}

}  // namespace

TEST_CASE("the JSON Schemas say what the readers take") {
  check_schema("scenario", ScenarioSchema().make());
  check_schema("species", species_schema());
  check_schema("soldiers", soldiers_schema());
  for (const std::string format : {"tree", "chart", "utility", "planner"})
    check_schema(format, *actions::library().json_schema("wits-" + format, true));
  check_schema("schedule", with_keys(schema_of<RoutineSchedule>(),
                                     header(RoutineSchedule::schema).set("names", declared_names())));
  check_schema("encounters", with_keys(schema_of<EncounterTable>(),
                                       header(EncounterTable::schema).set("names", declared_names())));
  check_schema("styles", styles_schema());
}

}  // namespace wits::test
