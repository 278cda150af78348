#include "source.hpp"

#include <charconv>

namespace wits::detail::tiled {
namespace {

constexpr std::size_t max_properties = 1024;
constexpr std::uint64_t max_items = 1U << 23U;

Result<Value> parse(std::string_view bytes, std::string_view file, std::size_t max_bytes) {
  if (bytes.size() > max_bytes) {
    return Error(ErrorCode::limit_exceeded, place_in_text({}, 0, file),
                 concat("the file has ", bytes.size(), " bytes; max_bytes is ", max_bytes));
  }
  Result<std::string> text = decode_text(bytes, file);
  if (!text) return text.error();
  const std::size_t start = text->find_first_not_of(blanks);
  if (start != std::string::npos && (*text)[start] == '<') return parse_xml(std::move(*text), file);
  if (start == std::string::npos || (*text)[start] == '{' || (*text)[start] == '/')
    return parse_json(*text, {.file = file, .authored = true});
  return Error(ErrorCode::syntax, place_in_text(*text, start, file),
               "this is not a Tiled file, which is an XML element or a JSON object");
}

/// Drops each `.`, and each `..` with the folder before it, so that one file has one path.
std::string plain_path(std::string_view path) {
  Vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = path.find_first_of("/\\", start);
    const std::string_view part = path.substr(start, end - start);
    if (part == ".." && !parts.empty() && parts.back() != ".." && !parts.back().empty()) {
      parts.pop_back();
    } else if (part != "." && (!part.empty() || start < 2)) {
      parts.push_back(part);
    }
  }
  std::string plain;
  for (const std::string_view& part : parts) plain += concat(&part == parts.data() ? "" : "/", part);
  return plain;
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
  text.remove_prefix(math::smaller(text.find_first_not_of(" \t\r\n+"), text.size()));
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
#ifdef __cpp_lib_to_chars
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc{} && end == text.data() + text.size() && math::is_finite(number)) return number;
#else
  if (const Result<Value> number = parse_json(text); number && number->is_number())
    return number->as_number();
#endif
  return std::nullopt;
}

std::optional<double> to_number(const Value& value) {
  if (value.is_number()) return value.as_number();
  return value.is_string() ? to_number(value.as_string().view()) : std::nullopt;
}

std::string shown(const Value& value) {
  if (value.is_string()) return quote(value.as_string());
  return value.is_array() || value.is_object() ? std::string(value.type_name()) : value.to_json();
}

Source::Source(Reading& reading, std::string_view bytes, std::string_view file, std::string_view kind)
    : reading_(reading), file_(file) {
  Result<Value> tree = parse(bytes, file, reading.options.max_bytes);
  if (!tree) {
    if (ok()) reading_.outcome = tree.error();
    return;
  }
  root_ = std::move(*tree);
  const Name found = text(root_, "type");
  if (!root_.is_object() || (!found.empty() && found != kind)) {
    refuse(root_, concat("expected a Tiled ", kind, ", found ", found.empty() ? shown(root_) : quote(found)),
           ErrorCode::wrong_type);
  }
}

void Source::refuse(const Value& at, std::string cause, ErrorCode code) const {
  if (!ok()) return;
  reading_.outcome = Error(code, {.file = file_, .line = at.line(), .column = at.column()}, std::move(cause));
}

void Source::refuse_within(const Value& text, std::size_t offset, std::string cause) const {
  const SourcePlace inner = place_in_text(text.as_string(), offset);
  Value at;
  at.set_origin(text.line() + inner.line - 1, inner.column + (inner.line == 1 ? text.column() - 1 : 0));
  refuse(at, std::move(cause), ErrorCode::syntax);
}

bool Source::spend(const Value& at, std::size_t items) const {
  reading_.items += items;
  if (reading_.items > max_items) {
    refuse(at, concat("the map has more than ", max_items, " points and properties"),
           ErrorCode::limit_exceeded);
  }
  return ok();
}

double Source::number(const Value& node, std::string_view key, std::optional<double> fallback, double low,
                      double high) const {
  const Value& value = node[key];
  // A null is no default: it is how JavaScript writes NaN.
  if (node.find(key) == nullptr) {
    if (!fallback) refuse(node, concat(quote(key), " is missing"), ErrorCode::missing_key);
    return fallback.value_or(low);
  }
  const std::optional<double> number = to_number(value);
  if (number && *number >= low && *number <= high) return *number;
  refuse(value, concat(quote(key), " must be a number from ", low, " to ", high, ", not ", shown(value)));
  return low;
}

std::int64_t Source::whole(const Value& node, std::string_view key, std::optional<double> fallback,
                           double low, double high) const {
  const double value = number(node, key, fallback, low, high);
  if (value != std::floor(value))
    refuse(node[key], concat(quote(key), " must be a whole number, not ", value));
  return static_cast<std::int64_t>(value);
}

Name Source::text(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (value.is_string()) return value.as_string();
  if (!value.is_null())
    refuse(value, concat(quote(key), " must be text, not ", shown(value)), ErrorCode::wrong_type);
  return {};
}

bool Source::flag(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (value.is_bool() || value.is_null()) return value == Value(true);
  const std::string_view word = value.is_string() ? value.as_string().view() : "";
  if (same_key(word, "true") || to_number(value) == 1) return true;
  if (!same_key(word, "false") && to_number(value) != 0)
    refuse(value, concat(quote(key), " must be true or false, not ", shown(value)), ErrorCode::wrong_type);
  return false;
}

std::span<const Value> Source::list(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (!value.is_array() && !value.is_null())
    refuse(value, concat(quote(key), " must be an array, not ", shown(value)), ErrorCode::wrong_type);
  for (const Value& element : value.elements()) {
    if (element.is_object()) continue;
    refuse(element, concat("each of ", quote(key), " must be an object, not ", shown(element)),
           ErrorCode::wrong_type);
  }
  return ok() ? value.elements() : std::span<const Value>();
}

Name Source::class_of(const Value& node) const {
  const Name type = text(node, "type");
  return type.empty() ? text(node, "class") : type;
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

std::string Source::path_of(const Value& node, std::string_view key) const {
  const Name named = text(node, key);
  const std::string_view path = named;
  const bool is_absolute = path.starts_with('/') || path.starts_with('\\') || path.find(':') < 2;
  return plain_path(concat(is_absolute ? "" : file_.substr(0, file_.find_last_of("/\\") + 1), path));
}

std::optional<Source> Source::open(const Value& node, std::string_view key, std::string_view kind) const {
  const std::string path = path_of(node, key);
  // Paths that start with ":/" are built into the editor, for its own markers.
  if (!ok() || !reading_.options.external_files || path.starts_with(":/")) return std::nullopt;
  const Result<std::string> bytes =
      reading_.resolve ? reading_.resolve(path)
                       : Error(ErrorCode::not_found, SourcePlace{}, "no file resolver was given");
  if (!bytes) {
    refuse(node[key], concat("the map needs the ", kind, ' ', shown(node[key]), ": ", bytes.error().cause),
           bytes.error().code);
    return std::nullopt;
  }
  Source opened(reading_, *bytes, path, kind);
  if (!ok()) return std::nullopt;
  return opened;
}

}  // namespace wits::detail::tiled
