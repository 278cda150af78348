#pragma once

#include <string>
#include <string_view>
#include <wits/core/serialize.hpp>

namespace wits {

/// Parses one YAML document, in any encoding that `decode_text` takes, under the limits of `options`. The
/// syntax is YAML 1.1's, and scalars mean what 1.2's core schema says. Each value knows its line and column.
Result<Value> parse_yaml(std::string_view bytes, const ParseOptions& options = {});

/// Reads a new object, as `from_json` does.
template <class T>
Result<T> from_yaml(std::string_view bytes, const ParseOptions& options = {.authored = true}) {
  const Result<Value> tree = parse_yaml(bytes, options);
  if (!tree) return tree.error();
  return from_value<T>(*tree, options);
}

/// Text for any wits call that reads JSON, whose errors then give the lines and columns of the YAML.
///
///     WITS_TRY(creatures.load_species(*wits::yaml_as_json(bytes, "farm.yaml"), "farm.yaml"));
Result<std::string> yaml_as_json(std::string_view bytes, std::string_view file = {});

/// Whether the name ends in `.yaml` or `.yml`, or else, unless it ends in `.json`, whether the text starts
/// with a YAML header or a `key:` line.
bool looks_like_yaml(std::string_view bytes, std::string_view file = {});

/// Gives the YAML files among those of `read_file` through `yaml_as_json`, and all others as they are.
FileResolver with_yaml(FileResolver read_file);

/// YAML that reads back as the same value. Non-finite numbers and malformed text go as in `Value::to_json`.
std::string to_yaml(const Value& value);

}  // namespace wits
