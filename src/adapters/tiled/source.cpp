#include "source.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::tiled {
namespace {

constexpr std::size_t max_properties = 1024;

Result<Value> parse(std::string_view bytes, std::string_view file, std::size_t max_bytes) {
  WITS_TRY(check_size(bytes, file, max_bytes));
  Result<std::string> text = decode_text(bytes, file);
  if (!text) return text.error();
  const std::size_t start = text->find_first_not_of(blanks);
  if (start != std::string::npos && (*text)[start] == '<') return parse_xml(std::move(*text), file);
  if (start == std::string::npos || (*text)[start] == '{' || (*text)[start] == '/')
    return parse_json(*text, {.file = file, .authored = true});
  return Error(ErrorCode::syntax, place_in_text(*text, start, file),
               "this is not a Tiled file, which is an XML element or a JSON object");
}

}  // namespace

Source::Source(Reading& reading, std::string_view bytes, std::string_view file, std::string_view kind)
    : Document(reading, file, parse(bytes, file, reading.options.max_bytes)), reading_(reading) {
  const Name found = text(root(), "type");
  if (!root().is_object() || (!found.empty() && found != kind)) {
    refuse(root(),
           concat("expected a Tiled ", kind, ", found ", found.empty() ? shown(root()) : quote(found)),
           ErrorCode::wrong_type);
  }
}

Name Source::class_of(const Value& node) const {
  const Name type = text(node, "type");
  return type.empty() ? text(node, "class") : type;
}

Value Source::items_of(std::span<const Value> entries) const {
  Value items = Value::array();
  for (const Value& entry : entries) items.push_back(entry.is_object() ? property_value(entry) : entry);
  return items;
}

/// In JSON the members of a class are bare values, but the items of a list among them keep their types.
Value Source::members_of(const Value& instance) const {
  Value members = Value::object();
  members.set_origin(instance.line(), instance.column());
  for (const auto& [name, value] : instance.members()) {
    const bool is_list = value[0]["type"].is_string() && value[0].find("value") != nullptr;
    members.append(name, is_list             ? items_of(value.elements())
                         : value.is_object() ? members_of(value)
                                             : value);
  }
  return members;
}

Value Source::property_value(const Value& entry) const {
  const Name type = text(entry, "type");
  const Value& given = entry["value"];
  Value value = given.is_null() ? Value("") : given;
  if (type == "bool") {
    value = flag(entry, "value");
  } else if (type == "int" || type == "object") {
    value = whole(entry, "value", 0, -9e15, 9e15);
  } else if (type == "float") {
    value = number(entry, "value", 0, -1e308, 1e308);
  } else if (type == "class" && !given.is_object()) {
    value = properties(entry);
  } else if (type == "class") {
    value = members_of(given);
  } else if (type == "list") {
    value = items_of(array(entry, "value"));
  }
  const Value& place = given.is_null() ? entry : given;
  value.set_origin(place.line(), place.column());
  return value;
}

Value Source::properties(const Value& node) const {
  const Value& given = node["properties"];
  if (given.elements().size() + given.members().size() > max_properties)
    refuse(given, concat("there are more than ", max_properties, " properties"), ErrorCode::limit_exceeded);
  if (given.is_object()) return given;  // As Tiled wrote them before 1.2.
  Value found = Value::object();
  for (const Value& entry : list(node, "properties")) found.set(text(entry, "name"), property_value(entry));
  return found;
}

std::optional<Source> Source::open(const Value& node, std::string_view key, std::string_view kind) const {
  const std::string path = path_to(text(node, key).view());
  // Paths that start with ":/" are built into the editor, for its own markers.
  if (!reading_.options.external_files || path.starts_with(":/")) return std::nullopt;
  const std::optional<std::string> bytes = fetch(node[key], path, kind);
  if (!bytes) return std::nullopt;
  Source opened(reading_, *bytes, path, kind);
  if (!ok()) return std::nullopt;
  return opened;
}

}  // namespace wits::detail::tiled
