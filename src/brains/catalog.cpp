#include "catalog.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits {
namespace detail {
namespace {

/// In the order of `NodeType`.
constexpr std::array<std::string_view, enum_names(NodeType{}).size()> node_help{
    "Runs its children in turn until one fails.",
    "Runs its children in turn until one succeeds.",
    "A sequence that begins at its first child on every update, and interrupts a later one.",
    "A selector that begins at its first child on every update, and interrupts a later one.",
    "Runs its children in a random order until one succeeds.",
    "Runs its children in a random order, by their weights, until one succeeds.",
    "Runs its children together, and ends when enough have succeeded or too many have failed.",
    "Runs its child again after each success.",
    "Runs its child again after each failure.",
    "Fails if its child succeeds, and succeeds if it fails.",
    "Succeeds however its child ends.",
    "Fails however its child ends.",
    "Interrupts its child and fails if that runs for too long.",
    "Fails for a time after its child ends.",
    "Runs a task at an interval for as long as its child runs.",
    "Runs one of the file's subtrees.",
    "Succeeds after a time.",
    "Succeeds if a condition of the library holds.",
    "Succeeds if a key or an input passes a test.",
    "Changes a key of the blackboard.",
    "Runs a task of the library."};

void take_defaults(Shape& shape, const Value& written) {
  for (Shape& member : shape.members) {
    member.fallback = member.members.empty() && member.known_as != "task" && member.known_as != "condition"
                          ? written[member.key]
                          : Value{};
    take_defaults(member, written[member.key]);
  }
}

/// A probe cannot follow the planner's own readers through all the forms that they take.
void open_fact_values(Shape& part) {
  for (Shape& member : part.members) {
    if (!member.entries.empty()) member.entries = {Shape{.types = {"any"}}};
  }
}

/// The type that a person would name.
std::string_view type_in_words(const Shape& shape) {
  if (!shape.known_as.empty()) return shape.known_as;
  if (!shape.names.empty()) return "choice";
  if (!shape.entries.empty()) return "dictionary";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> words{{{"any", "any"},
                                                                                {"object", "object"},
                                                                                {"array", "list"},
                                                                                {"number", "number"},
                                                                                {"integer", "integer"},
                                                                                {"boolean", "boolean"},
                                                                                {"string", "text"}}};
  for (const auto& [type, word] : words) {
    if (shape.types.contains(type)) return word;
  }
  return "any";
}

Value describe_members(const Shape& shape);

Value describe(const Shape& shape, bool is_required) {
  const std::string_view type = type_in_words(shape);
  Value all = Value::object({{"type", type}});
  if (is_required) all.set("required", true);
  if (!is_required && !shape.fallback.is_null()) all.set("default", shape.fallback);
  if (!shape.unit.empty()) all.set("unit", shape.unit);
  const Limits& range = type == "vector" ? shape.items.front().range : shape.range;
  if (range.low > -1e18) all.set(range.low_excluded ? "above" : "minimum", range.low);
  if (range.high < 1e18) all.set("maximum", range.high);
  if (range.may_be_infinite) all.set("may_be_infinite", true);
  Value choices;
  for (const std::string& name : shape.names) choices.push_back(name);
  if (!choices.is_null()) all.set("choices", choices);
  if (!shape.help.empty()) all.set("help", shape.help);
  if (type == "list" && !shape.items.empty()) all.set("items", describe(shape.items.front(), true));
  if (type == "dictionary") all.set("items", describe(shape.entries.front(), true));
  if (type == "object") all.set("parameters", describe_members(shape));
  return all;
}

Value describe_members(const Shape& shape) {
  Value all = Value::object();
  for (const Shape& member : shape.members) all.append(member.key, describe(member, shape.needs(member)));
  return all;
}

}  // namespace

Vector<BrainReader::Part> BrainReader::other_parts() {
  Vector<Part> parts{
      {"key", "A key of the blackboard. Its type alone, as a string, will do.",
       [](BrainReader& reader, Archive& archive) { reader.read_key(archive, {}); }},
      {"parameter",
       "A parameter of a subtree or a file, which {\"parameter\": name} stands for anywhere in it.",
       [](BrainReader& /*reader*/, Archive& archive) { list_declared_parameter(archive); }},
      {"subtree", "A subtree with parameters. One with none is just its node.",
       [](BrainReader& reader, Archive& archive) { reader.read_subtree(archive); }},
      {"reference", "Where a value is found while the brain runs. It may stand for any plain parameter.",
       [](BrainReader& reader, Archive& archive) { reader.read_reference(archive, {}, ""); }},
      {"utility_action", "What a utility set can choose.",
       [](BrainReader& reader, Archive& archive) {
         UtilityAction action;
         archive.as_object([&] { reader.list_utility_action(archive, action); });
       }},
      {"consideration", "One reason for or against a utility action.",
       [](BrainReader& reader, Archive& archive) {
         Consideration consideration;
         archive.as_object([&] { reader.list_consideration(archive, consideration); });
       }}};
  for (const Part& part : chart_parts()) parts.push_back(part);
  for (const Part& part : planner_parts()) parts.push_back(part);
  return parts;
}

void BrainReader::for_each_entry(
    FunctionRef<void(std::string_view, const Name&, const Name&, Visit)> visit) const {
  for (const Named<Task>& task : library_.tasks().entries())
    visit("tasks", task.name, *library_.task_help_.find(task.name),
          [&](Archive& archive) { (void)task.value.configured(archive); });
  for (const auto* readings : {&library_.conditions_, &library_.inputs_}) {
    for (const auto& entry : readings->entries()) {
      const Reading& reading = entry.value.value;
      visit(readings == &library_.inputs_ ? "inputs" : "conditions", entry.name, entry.value.help,
            [&](Archive& archive) { reading.configure(reading.object.get(), archive); });
    }
  }
}

void BrainReader::describe_targets_and_keys(Value& catalog) const {
  Value targets = Value::object();
  for (const auto& [name, entry] : library_.targets_.entries())
    targets.append(name, Value::object({{"help", entry.help}}));
  Value keys = Value::object();
  for (const auto& [name, key] : library_.keys_.entries())
    keys.append(name, Value::object({{"help", key.help}, {"type", type_name(key.value)}}));
  catalog.set("targets", targets).set("keys", keys);
}

Catalog::Catalog(const BrainLibrary& library) {
  const BrainSource source;
  BrainReader reader(library, source, BrainReader::Mode::describing);
  const auto add = [&](std::string_view section, const BrainReader::Part& part) {
    entries.push_back({section, part.name, part.help,
                       SchemaProbe::shape_of([&](Archive& archive) { part.list(reader, archive); })});
    if (part.name == "goal" || part.name == "planner_action") open_fact_values(entries.back().shape);
  };
  for (const BrainReader::Part& part : BrainReader::formats()) add("formats", part);
  for (std::size_t index = 0; index < node_help.size(); ++index) {
    const auto type = static_cast<NodeType>(index);
    const auto list = [&](Archive& archive) {
      NodeSpec spec{.type = type};
      archive.as_object([&] { reader.list_node(archive, spec); });
    };
    entries.push_back({"nodes", type_name(type), node_help[index], SchemaProbe::shape_of(list)});
  }
  // A write takes one of its keys, so none but a flag has a default.
  for (Shape& member : std::ranges::find(entries, Name("set"), &Entry::name)->shape.members) {
    if (member.key != "erase") member.fallback = {};
  }
  for (const BrainReader::Part& part : BrainReader::untyped_nodes()) add("nodes", part);
  for (const BrainReader::Part& part : BrainReader::other_parts()) add("parts", part);
  reader.for_each_entry([&](std::string_view section, const Name& name, const Name& help, Visit list) {
    const auto list_object = [&](Archive& archive) { archive.as_object([&] { list(archive); }); };
    entries.push_back({section, name, help, SchemaProbe::shape_of(list_object)});
    take_defaults(entries.back().shape, write_tree(list_object, Notes::left_out));
  });
  reader.describe_targets_and_keys(names);
}

Value Catalog::to_value() const {
  Value all = Value::object({{"schema", "wits-catalog"}, {"version", 1}});
  for (const std::string_view section : {"formats", "nodes", "parts", "tasks", "conditions", "inputs"}) {
    Value described = Value::object();
    for (const Entry& entry : entries) {
      if (entry.section == section)
        described.append(
            entry.name, Value::object({{"help", entry.help}, {"parameters", describe_members(entry.shape)}}));
    }
    all.append(section, std::move(described));
  }
  for (const auto& [section, described] : names.members()) all.append(section, described);
  return all;
}

}  // namespace detail

Value BrainLibrary::catalog() const { return detail::Catalog(*this).to_value(); }

Result<Value> BrainLibrary::json_schema(std::string_view format, bool open) const {
  const auto formats = detail::BrainReader::formats();
  if (detail::index_by_name(formats, format) == detail::no_index)
    return Error(ErrorCode::unknown_name, "format", detail::unknown_among(formats, format, "kind of brain"));
  return detail::Catalog(*this).json_schema(format, open);
}

}  // namespace wits
