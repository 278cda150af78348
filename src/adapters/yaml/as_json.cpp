#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <wits/adapters/yaml.hpp>

#include "adapters/sniff.hpp"
#include "core/origin_marks.hpp"

namespace wits {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): as deep as the reader's limit.
void append_with_origins(std::string& out, const Value& value) {
  out += detail::concat(detail::origin_mark, value.line(), ':', value.column(), "*/");
  if (!value.is_array() && !value.is_object()) {
    out += value.to_json();
    return;
  }
  out += value.is_array() ? '[' : '{';
  std::string_view separator;
  for (const Value& element : value.elements()) {
    out += std::exchange(separator, ",");
    append_with_origins(out, element);
  }
  for (const Value::Member& member : value.members()) {
    out += detail::concat(std::exchange(separator, ","), Value(member.name).to_json(), ':');
    append_with_origins(out, member.value);
  }
  out += value.is_array() ? ']' : '}';
}

bool is_named(std::string_view file, std::string_view extension) {
  return file.size() >= extension.size() &&
         detail::same_key(file.substr(file.size() - extension.size()), extension);
}

bool starts_with_key(std::string_view line) {
  if (line.starts_with("- ")) line.remove_prefix(2);
  const std::size_t colon = line.find(':');
  if (colon == 0 || colon == std::string_view::npos || line.find_first_of(" {[</") < colon) return false;
  return colon + 1 == line.size() || line[colon + 1] == ' ';
}

}  // namespace

Result<std::string> yaml_as_json(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_yaml(bytes, {.file = file});
  if (!tree) return tree.error();
  std::string json(detail::origins_header);
  append_with_origins(json, *tree);
  return json;
}

bool looks_like_yaml(std::string_view bytes, std::string_view file) {
  if (bytes.starts_with(detail::origins_header) || is_named(file, ".json")) return false;
  // The bytes of a glTF buffer can spell anything.
  if (is_named(file, ".bin") || is_named(file, ".glb")) return false;
  if (is_named(file, ".yaml") || is_named(file, ".yml")) return true;
  const std::string start = detail::ascii_start(bytes, 16384);
  std::string_view rest = start;
  while (rest.starts_with('#'))
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n", rest.find_first_of("\r\n")), rest.size()));
  return rest.starts_with("---") || rest.starts_with("%YAML") ||
         starts_with_key(rest.substr(0, rest.find_first_of("\r\n")));
}

FileResolver with_yaml(FileResolver read_file) {
  if (!read_file) return {};
  return [read_file = std::move(read_file)](std::string_view path) -> Result<std::string> {
    Result<std::string> bytes = read_file(path);
    if (!bytes || !looks_like_yaml(*bytes, path)) return bytes;
    return yaml_as_json(*bytes, path);
  };
}

}  // namespace wits
